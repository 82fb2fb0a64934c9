//! The protobuf decoder.
//!
//! A generated decoder expects what servers write: each field in the order of its number. It takes those records
//! through [`Fields`], which reports no errors and leaves alone whatever it does not expect. `any_order` reads the
//! rest of such a message by the tables, and defines what is valid.

mod any_order;
mod in_order;
mod recent_maps;
mod runs;
mod scalars;
mod value_types;

pub use in_order::Fields;
use recent_maps::RecentMaps;

use crate::schema::{DecodeOptions, Mut, Reflect};
use crate::syntax::{Fault, Limit, text::offset_in};
use crate::values::string::Strings;

/// The state of one decode. The first fault is kept and uses up the size limit, so that little is done after it.
pub struct Reader<'a> {
    input: &'a [u8],
    levels_left: usize,
    /// `levels_left` inside the metadata that the options skip parts of. A template's is deeper, and is part of a spec.
    own_metadata_level: usize,
    bytes_left: usize,
    options: DecodeOptions,
    strings: Strings,
    recent_maps: Option<Box<RecentMaps<'a>>>,
    has_unknown_fields: bool,
    fault: Option<Fault>,
}

/// What becomes of the fields that a message has before it is read into.
#[derive(Clone, Copy)]
pub(crate) enum OldFields {
    Replaced,
    Merged,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(input: &'a [u8], options: &DecodeOptions) -> Self {
        Self {
            input,
            levels_left: options.max_depth,
            own_metadata_level: 0,
            bytes_left: options.size_limit(input.len()),
            options: *options,
            strings: Strings::default(),
            recent_maps: RecentMaps::for_input(input),
            has_unknown_fields: false,
            fault: None,
        }
    }

    /// Reads the whole input as the fields of one message, or merges it into a value type.
    pub(crate) fn read_all(&mut self, slot: Mut<'_>, old_fields: OldFields) -> Result<(), Fault> {
        self.levels_left = self.levels_left.checked_sub(1).ok_or_else(|| self.too_deep().at(0))?;
        match slot {
            Mut::Message(message) => {
                if self.options.skips_parts() {
                    let levels = message.message_info().levels_to_own_metadata();
                    self.own_metadata_level = self.levels_left.saturating_sub(levels);
                }
                match old_fields {
                    OldFields::Replaced => message.read_protobuf_fields(self, self.input),
                    OldFields::Merged => self.remaining_fields(self.input, message, 0),
                }
            }
            slot => self.value_type(self.input, slot)?,
        }
        self.fault.take().map_or(Ok(()), Err)
    }

    pub(crate) fn has_unknown_fields(&self) -> bool {
        self.has_unknown_fields
    }

    /// The caller has checked that a level is left.
    #[inline]
    fn descend_into(&mut self, body: &'a [u8], message: &mut dyn Reflect) {
        self.levels_left -= 1;
        message.read_protobuf_fields(self, body);
        self.levels_left += 1;
    }

    /// Counts bytes towards the size limit, unless they would pass it.
    #[inline]
    fn reserve(&mut self, bytes: usize) -> Option<()> {
        self.bytes_left = self.bytes_left.checked_sub(bytes)?;
        Some(())
    }

    fn charge(&mut self, bytes: usize) -> Result<(), Fault> {
        self.reserve(bytes).ok_or_else(|| Fault::limit(Limit::DecodedSize, self.options.size_limit(self.input.len())))
    }

    fn too_deep(&self) -> Fault {
        Fault::limit(Limit::Depth, self.options.max_depth)
    }

    fn skips_managed_fields(&self) -> bool {
        self.options.skip_managed_fields && self.levels_left >= self.own_metadata_level
    }

    fn skips_last_applied(&self) -> bool {
        self.options.skip_last_applied && self.levels_left >= self.own_metadata_level
    }

    /// How much of the input follows the start of `part`, which bounds the text still to come.
    fn bytes_from(&self, part: &[u8]) -> usize {
        self.input.len() - offset_in(self.input, part)
    }
}
