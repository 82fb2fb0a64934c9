//! Bare protobuf messages.

pub(crate) mod locate;
pub(crate) mod prost_glue;
pub(crate) mod reader;
pub(crate) mod writer;

use self::reader::{OldFields, Reader};
use crate::schema::{DecodeOptions, reflect, reflect::Mut, reflect::Reflect, reflect::unknown};
use crate::syntax::{Finding, Location, Problem, fault::Fault, fault::refuse_findings};

/// After a fault the message is empty, and never a mix of old and new.
pub(crate) fn read(
    body: &[u8],
    message: &mut dyn Reflect,
    old_fields: OldFields,
    options: &DecodeOptions,
) -> Result<(), Fault> {
    let mut reader = Reader::new(body, options);
    let outcome = match reader.read_all(Mut::Message(message), old_fields) {
        Err(fault) => Err(locate::place(fault, body, message.message_info())),
        Ok(()) if options.strict && reader.has_unknown_fields() => refuse_unknown_fields(body, message, options),
        Ok(()) => Ok(()),
    };
    outcome.inspect_err(|_| reflect::clear(Mut::Message(message)))
}

fn refuse_unknown_fields(body: &[u8], message: &dyn Reflect, options: &DecodeOptions) -> Result<(), Fault> {
    let max = options.size_limit(body.len());
    let mut findings = unknown::list_up_to(message, max).into_iter().map(|field| Finding {
        problem: Problem::UnknownField { suggestion: None },
        location: Location::at_path(field.path),
    });
    refuse_findings(&mut findings, max)
}
