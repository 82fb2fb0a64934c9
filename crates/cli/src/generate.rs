//! `k8s-types generate`.

use std::path::PathBuf;

use k8s_types_generate::{Code, Error};

use crate::report::{self, Report};
use crate::{input, kept};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and folders with CustomResourceDefinitions; other objects are passed over
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// The folder for `mod.rs` and a module for each group
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(arguments: &Arguments, report: &mut Report) {
    let Some((objects, values)) = kept::as_trees(&arguments.paths, report) else { return };
    let code = Code::new(&values);
    match code.and_then(|code| code.write_to(&arguments.out).map(|()| code)) {
        Ok(code) => {
            report::note(format_args!("the code needs k8s-types with the features {:?}", Vec::from_iter(code.features)))
        }
        Err(Error::Definition { index, pointer, message, .. }) => {
            let object = &objects[index];
            let location = object.document.as_ref().and_then(|it| it.locations_of(&[&pointer]).pop());
            report.error(&object.file, location.as_ref(), message)
        }
        Err(Error::File { place, message, .. }) => report.error(&place, None, message),
        Err(other) => report.error(&input::name(&arguments.paths[0]), None, other),
    }
}
