//! A document that may be too long to convert at once.

use std::fmt;
use std::ops::Range;

use super::document::Document;
use crate::codecs::yaml::read::long_list::LongList;
use crate::codecs::yaml::read::{Limits, Source};
use crate::objects::Error;
use crate::schema::DecodeOptions;

/// A document, with the items of a long list set apart. It comes from [`Documents::in_pieces`](super::Documents::in_pieces).
///
/// A list is long from 1 MiB on. One in YAML also has to be in block style, with no alias from one item to another.
///
/// ```
/// use k8s_types::yaml::Documents;
///
/// let text = format!("apiVersion: v1\nkind: PodList\nitems:\n{}", "- metadata: {name: web}\n".repeat(50_000));
/// let list = Documents::new(text.as_bytes()).in_pieces().next().unwrap()?;
/// let mut count = list.head().items().unwrap().len();
/// for part in list.parts() {
///     count += part?.items().unwrap().len();
/// }
/// assert_eq!(count, 50_000);
/// # Ok::<(), k8s_types::Error>(())
/// ```
pub struct Pieces {
    head: Document,
    /// With the list's apiVersion and kind.
    items: Option<(LongList, [String; 2])>,
    options: DecodeOptions,
    may_be_malformed: bool,
}

impl Pieces {
    pub(super) fn new(source: Source, options: DecodeOptions, may_be_malformed: bool) -> Result<Option<Self>, Error> {
        let limits = Limits { max_depth: options.max_depth, max_bytes: options.size_limit(source.text.len()) };
        let source = match LongList::new(source) {
            Ok(list) => {
                let (frame, shift) = list.frame();
                let head = Document::new(frame, Some(shift), options, may_be_malformed).ok().flatten();
                if let Some(head) = head.filter(|head| head.items().is_some_and(|items| items.is_empty())) {
                    let name = head.type_name();
                    let members = [("apiVersion", name.api_version()), ("kind", name.kind())];
                    let members = members.map(|(key, text)| format!("\"{key}\": {}", serde_json::Value::from(text)));
                    if name.kind().ends_with("List") && list.has_sound_parts(&members, limits) {
                        return Ok(Some(Self { head, items: Some((list, members)), options, may_be_malformed }));
                    }
                }
                list.into_source()
            }
            Err(source) => *source,
        };
        let head = Document::new(source, None, options, may_be_malformed)?;
        Ok(head.map(|head| Self { head, items: None, options, may_be_malformed }))
    }

    /// The whole document, or a long list with no items.
    pub fn head(&self) -> &Document {
        &self.head
    }

    /// Whether the items are set apart.
    pub fn is_long_list(&self) -> bool {
        self.items.is_some()
    }

    /// The whole document after all.
    pub fn into_document(self) -> Result<Document, Error> {
        let Some((list, _)) = self.items else { return Ok(self.head) };
        Ok(Document::new(list.into_source(), None, self.options, self.may_be_malformed)?.unwrap_or(self.head))
    }

    /// A long list's items, as short lists of its kind. Their locations are those in the stream.
    ///
    /// Each part is parsed when it is reached. Bad syntax in one is an error, after which no more come.
    pub fn parts(&self) -> impl Iterator<Item = Result<Document, Error>> {
        let mut left = 0..self.part_count();
        std::iter::from_fn(move || {
            let at = left.next()?;
            let rest = |_| self.part(at..std::mem::take(&mut left).end);
            Some(self.part(at..at + 1).or_else(rest))
        })
    }

    /// How many parts there are for [`Self::part`]. Any other document has none.
    pub fn part_count(&self) -> usize {
        self.items.as_ref().map_or(0, |(list, _)| list.part_count())
    }

    /// The parts at some positions as one list, for work on several threads.
    ///
    /// # Errors
    /// A part fails if a quoted text runs on into the next one. So after an error, ask for the parts from there to the
    /// end instead, as [`Self::parts`] does. An error in those is one in the list.
    pub fn part(&self, positions: Range<usize>) -> Result<Document, Error> {
        let missing =
            || Error::InvalidValue { message: "the list has no such part".into(), location: self.head.location() };
        let part = self.items.as_ref().and_then(|(list, members)| list.part(positions, members));
        let (source, shift) = part.ok_or_else(missing)?;
        Document::new(source, Some(shift), self.options, self.may_be_malformed)?.ok_or_else(missing)
    }
}

impl fmt::Debug for Pieces {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pieces").field("head", &self.head).finish_non_exhaustive()
    }
}
