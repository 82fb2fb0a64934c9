//! Bare protobuf messages.

pub(crate) mod locate;
pub(crate) mod prost_glue;
pub(crate) mod reader;
pub(crate) mod writer;

use crate::schema::{DecodeOptions, reflect::Mut, reflect::Reflect, reflect::unknown};
use crate::syntax::{Finding, Location, Problem, fault::Fault, fault::refuse_findings};

pub(crate) fn read(body: &[u8], message: &mut dyn Reflect, options: &DecodeOptions) -> Result<(), Fault> {
    let outcome = reader::Reader::new(body, options).read_all(Mut::Message(message));
    outcome.map_err(|fault| locate::place(fault, body, message.message_info()))?;
    if !options.strict {
        return Ok(());
    }
    let max = options.size_limit(body.len());
    let mut findings = unknown::list_up_to(message, max).into_iter().map(|field| Finding {
        problem: Problem::UnknownField { suggestion: None },
        location: Location::at_path(field.path),
    });
    refuse_findings(&mut findings, max)
}
