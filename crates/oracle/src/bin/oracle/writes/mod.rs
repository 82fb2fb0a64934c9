//! The model of a write against what the server stores.

#[path = "../../../../../../tests/defaults/replay.rs"]
mod replay;
mod sequences;

use anyhow::{Result, ensure};
use k8s_types::server::Schemas;
use k8s_types_oracle::text;

use crate::problems::{Problems, first_difference};
use crate::{Options, vectors};

pub fn run(options: &Options) -> Result<()> {
    let (mut schemas, mut problems, mut kept) = (Schemas::new(), Problems::default(), Vec::new());
    let (mut count, mut conflicts, mut differing) = (0, 0, 0);
    for line in options.answers(sequences::ask)? {
        if let Some(definition) = line.get("definition") {
            schemas.add_crd(definition)?;
            kept.extend((definition["spec"]["group"] == "example.com").then(|| (line.clone(), vec![line.to_string()])));
            continue;
        }
        let (ours, theirs) = replay::outcomes(&schemas, &line);
        let way = format!("{}{}", text(&line["verb"]), text(&line["subresource"]));
        let (kind, place) =
            (text(&line["sent"]["kind"]).max(text(&line["live"]["kind"])), first_difference(&ours, &theirs));
        (count, conflicts, differing) =
            (count + 1, conflicts + usize::from(line["code"] == 409), differing + usize::from(place.is_some()));
        if let Some((path, ours, theirs)) = &place {
            let verdict = if path.starts_with("/conflicts") { "WRONG CONFLICT" } else { "differs" };
            problems.add(
                verdict,
                &format!("{kind} {path}"),
                format!(
                    "{way}: ours {ours}, theirs {theirs}\n    {} {}\n    {}",
                    line["manager"], line["sent"], line["live"]
                ),
            );
        }
        if line["ours"] == true && !text(&line["live"]["apiVersion"]).contains("beta") {
            let traits = match &place {
                Some((path, ..)) => vec![path.clone()],
                None => vec![
                    format!("{kind} {}", line["subresource"]),
                    format!("{way} {} {} {}", line["code"], line["force"], kind == "Gadget"),
                ],
            };
            let mut case = line.clone();
            case["is_known_miss"] = place.is_some().into();
            kept.push((case, traits));
        }
    }
    problems.print();
    println!(
        "{count} replies, {conflicts} of them conflicts; {differing} differ ({:.2}%)",
        100.0 * differing as f64 / count as f64
    );
    ensure!(!problems.has("WRONG CONFLICT"), "a conflict is wrong");
    ensure!(differing * 200 <= count, "over 0.5% of the replies differ");
    if options.write_vectors { vectors::write("tests/data/server/writes.jsonl", kept) } else { Ok(()) }
}
