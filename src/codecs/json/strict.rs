//! Strict mode's findings, in the order of the text.

use std::collections::HashMap;

use super::suggest::nearest;
use crate::schema::{DecodeOptions, MessageInfo};
use crate::syntax::json::{locate, locate::Locator, repeats, scan::Depth};
use crate::syntax::{Finding, Problem, fault::Fault, fault::refuse_findings};
use crate::values::Str;

pub(super) fn check(
    input: &[u8],
    options: &DecodeOptions,
    mut problems: Vec<(usize, Problem)>,
    unplaced_keys: &[(Str, &'static MessageInfo)],
) -> Result<(), Fault> {
    // Serde buffers the input of a flattened or tagged type, so those keys are found by their text.
    let offsets = if unplaced_keys.is_empty() { HashMap::new() } else { locate::first_offsets_of_keys(input) };
    for (key, info) in unplaced_keys {
        let suggestion = nearest(key, info.fields.iter().map(|field| field.json_name));
        problems.push((offsets.get(key.as_str()).copied().unwrap_or(0), Problem::UnknownField { suggestion }));
    }
    if !options.has_unique_keys {
        let repeats = repeats::repeated_keys(input, Depth::UNLIMITED)?;
        problems.extend(repeats.into_iter().map(|repeat| (repeat.offset, Problem::DuplicateField)));
    }
    problems.sort_by_key(|(offset, _)| *offset);
    let mut locator = Locator::new(input);
    let mut findings =
        problems.into_iter().map(|(offset, problem)| Finding { problem, location: locator.locate(offset).into() });
    refuse_findings(&mut findings, options.size_limit(input.len()))
}
