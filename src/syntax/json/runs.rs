//! Copying the plain text between the escapes of a string.

use std::ops::ControlFlow;

use super::window::{BLOCK, in_block, stops};

/// Appends `text` from `at` on. At each stop, `at_stop` gets the position, writes what belongs there, and says where
/// to go on. `None` means that the text ended first. One search of a block serves all the stops in it.
#[inline(always)]
pub(crate) fn copy_between_stops<const FOR_WRITING: bool, End>(
    text: &[u8],
    mut at: usize,
    out: &mut Vec<u8>,
    mut at_stop: impl FnMut(usize, &mut Vec<u8>) -> ControlFlow<End, usize>,
) -> Option<End> {
    let mut padded;
    while let Some(rest @ [_, ..]) = text.get(at..) {
        // With a second block behind it, every copy can be of a fixed size and then be cut back.
        let block: &[u8; 2 * BLOCK] = match rest.first_chunk() {
            Some(block) => block,
            None => {
                padded = [b' '; 2 * BLOCK];
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            }
        };
        let copy = |from: usize, to: usize, out: &mut Vec<u8>| {
            let end = out.len() + to - from;
            out.extend_from_slice(&block[from..from + BLOCK]);
            out.truncate(end);
        };
        let (mut marks, mut from) = (in_block(block.first_chunk()?, stops::<FOR_WRITING>), 0);
        while marks != 0 {
            let stop = marks.trailing_zeros() as usize;
            marks &= marks - 1;
            if stop >= from {
                copy(from, stop, out);
                match at_stop(at + stop, out) {
                    ControlFlow::Continue(next) => from = next - at,
                    ControlFlow::Break(end) => return Some(end),
                }
            }
        }
        let len = rest.len().min(BLOCK);
        if from < len {
            copy(from, len, out);
        }
        at += from.max(len);
    }
    None
}
