//! `convert --defaults` and `convert --neat`.

use k8s_types::defaults::{self, SetDefaults};
use k8s_types::{AnyObject, Location};

use crate::report::Report;

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Form {
    /// Write what a server would store: with its defaults, and `stringData` folded into `data`
    #[arg(long)]
    defaults: bool,
    /// Write the shortest manifest that recreates a live object; implies --tidy
    #[arg(long)]
    pub neat: bool,
}

impl Form {
    pub fn is_asked_for(&self) -> bool {
        self.defaults || self.neat
    }

    pub fn give_to(&self, object: &mut AnyObject, file: &str, location: Option<&Location>, report: &mut Report) {
        if self.defaults
            && let Err(error) = object.set_defaults()
        {
            report.warning(file, location, format_args!("{error}; it is written without them"));
        } else if self.neat
            && let Err(error) = defaults::neat(object)
        {
            defaults::strip_server_fields(object);
            report.warning(file, location, format_args!("{error}; any that it has stay"));
        }
    }
}
