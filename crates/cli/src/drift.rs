//! `k8s-types drift`.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use k8s_types::drift::{Reason, Verdict};
use k8s_types::patch::apply::ApplyConfiguration;
use k8s_types_validate::Validator;
use serde_json::Value;

use crate::check::read_definitions;
use crate::definitions::{Definition, Definitions};
use crate::kept::{self, Kept};
use crate::objects::check_usage;
use crate::report::{Report, printable};
use crate::twins::Twins;
use crate::{cores, input};

#[derive(clap::Args)]
pub struct Arguments {
    /// The objects as they should be: a file or a folder; `-` is standard input
    wanted: PathBuf,
    /// The objects as a server has them; `-` is standard input
    live: PathBuf,
    /// Apply as this field manager, such as `kubectl`, and count changes of ownership too; LIVE then needs its managedFields
    #[arg(long, value_name = "NAME")]
    manager: Option<String>,
    /// A file or a folder with CustomResourceDefinitions, which win over those among the objects; may be repeated
    #[arg(long, value_name = "PATH")]
    crd: Vec<PathBuf>,
    /// Also list the live objects that are not among the wanted ones, as drift
    #[arg(long)]
    extra: bool,
}

pub fn run(arguments: &Arguments, out: &mut impl Write, report: &mut Report) -> io::Result<()> {
    check_usage(&arguments.wanted, &arguments.live);
    let wanted = kept::decodable(&arguments.wanted, report);
    if wanted.is_empty() && report.error_count() == 0 {
        report.error(&input::name(&arguments.wanted), None, "the input has no object");
    }
    let errors_before = report.error_count();
    let live = Twins::new(kept::decodable(&arguments.live, report));
    let ranks = [read_definitions(&arguments.crd, report), definitions(&wanted), definitions(&live.all)];
    let validator = Definitions::new(ranks, report).to_validator(report);
    // An object that could not be read would pass for a missing one.
    if report.error_count() > errors_before {
        return Ok(());
    }
    let judge = |position: usize| {
        let Kept { identity, .. } = &wanted[position];
        let twin = live.find(identity);
        let lines = match twin {
            _ if identity.name.is_empty() => Err("it has no name to find the live object by".into()),
            Err(problem) => Err(problem.into()),
            Ok(None) => Ok(vec![format!("{identity}: there is no live object")]),
            Ok(Some(at)) => {
                let [ours, theirs] = [&wanted[position], &live.all[at]].map(Kept::to_value);
                let lines = changes(&validator, ours, &theirs, arguments.manager.as_deref());
                lines.map(|lines| lines.iter().map(|line| format!("{}: {line}", live.all[at].identity)).collect())
            }
        };
        (&wanted[position], twin.ok().flatten(), lines)
    };
    let (mut is_wanted, mut written) = (vec![false; live.all.len()], Ok(()));
    cores::in_order("objects", wanted.len(), judge, |(Kept { identity, file, location, .. }, twin, lines)| {
        twin.into_iter().for_each(|at| is_wanted[at] = true);
        match lines {
            Ok(lines) => written = print(&lines, out, report),
            Err(problem) => report.error(file, location.as_ref(), format_args!("{identity}: {problem}")),
        }
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    written?;
    // After an error, one that is wanted may not have been paired.
    let others = live
        .all
        .iter()
        .zip(is_wanted)
        .filter(|(_, is_wanted)| arguments.extra && !is_wanted && report.error_count() == 0);
    let lines: Vec<String> =
        others.map(|(it, _)| format!("{}: it is not among the wanted objects", it.identity)).collect();
    print(&lines, out, report)
}

fn print(lines: &[String], out: &mut impl Write, report: &mut Report) -> io::Result<()> {
    if !lines.is_empty() {
        report.has_drift = true;
        crate::progress::clear();
    }
    lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))
}

fn definitions(objects: &[Kept]) -> Vec<Definition> {
    let read = |it: &Kept| {
        let crd = it.document.as_ref()?.decode().ok()?;
        Some(Definition { crd, file: it.file.clone(), location: it.location.clone() })
    };
    objects.iter().filter_map(read).collect()
}

/// What would change, and then why a server would refuse that.
fn changes(validator: &Validator, wanted: Value, live: &Value, manager: Option<&str>) -> Result<Vec<String>, String> {
    let (version, live_version) = (&wanted["apiVersion"], &live["apiVersion"]);
    if version != live_version {
        return Err(format!("the live object is in {live_version}; get it in {version}"));
    }
    let configuration = ApplyConfiguration::from_manifest(wanted).map_err(|error| error.to_string())?;
    let changes = match validator.schemas().drift(&configuration, live, manager).map_err(|error| error.to_string())? {
        Verdict::InSync => return Ok(Vec::new()),
        Verdict::Drift(changes) => changes,
        Verdict::Unknown(reason @ Reason::NoManagedFields) => {
            return Err(format!(
                "the values match, but {reason}; get it with --show-managed-fields, or leave out --manager"
            ));
        }
        Verdict::Unknown(reason) => return Err(reason.to_string()),
    };
    let report = validator.validate_apply(live, &configuration, manager);
    let refusals =
        report.errors().map(|it| format!("a server refuses this: {}", crate::secrets::safely(it, &live["kind"])));
    Ok(changes.iter().map(ToString::to_string).chain(refusals).collect())
}
