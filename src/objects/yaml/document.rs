//! One manifest of a stream.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::de::DeserializeOwned;

use crate::codecs::json::type_meta;
use crate::codecs::yaml::read::long_list::Shift;
use crate::codecs::yaml::read::{Converted, Limits, Source, place_in_stream};
use crate::objects::{Error, json};
use crate::schema::{DecodeOptions, TypeName};
use crate::syntax::json::{locate, pointers};
use crate::syntax::location::{Finding, Location, Place};
use crate::syntax::{Node, path, text::offset_in};

/// What a document shares with its parts.
pub(crate) struct Whole {
    pub(crate) source: Source,
    pub(crate) converted: Converted,
    pub(crate) limits: Limits,
    /// For a piece of a long list.
    shift: Option<Shift>,
    options: DecodeOptions,
    /// The stream had bytes that became U+FFFD.
    may_be_malformed: bool,
}

/// One document of a stream, or one item of a list in it: well-formed, and not yet decoded.
#[derive(Clone)]
pub struct Document {
    pub(crate) whole: Arc<Whole>,
    pub(crate) range: Range<usize>,
    /// An item's JSON with the kind of its list added, if it had none.
    typed: Option<Vec<u8>>,
    /// Finding it may take a pass over the whole text.
    type_name: OnceLock<TypeName>,
    path: String,
}

impl Document {
    /// `None` for an empty document.
    pub(super) fn new(
        source: Source,
        shift: Option<Shift>,
        options: DecodeOptions,
        may_be_malformed: bool,
    ) -> Result<Option<Self>, Error> {
        // The limit follows the text as written, not what its aliases expand to.
        let limits = Limits { max_depth: options.max_depth, max_bytes: options.size_limit(source.text.len()) };
        let shifted = |fault| Error::from(fault).relocate(|place| shift.iter().for_each(|shift| shift.apply(place)));
        Ok(source.to_json(limits).map_err(shifted)?.map(|converted| {
            let (range, options) = (0..converted.json.len(), options.max_decoded_size(limits.max_bytes));
            let whole = Arc::new(Whole { source, converted, limits, shift, options, may_be_malformed });
            Self { whole, range, typed: None, type_name: OnceLock::new(), path: String::new() }
        }))
    }

    /// The document as JSON, as given: no field is added or dropped, but a repeated key has only its last value. The
    /// item of a typed list gets its kind.
    pub fn as_json(&self) -> &[u8] {
        self.typed.as_deref().unwrap_or(&self.whole.converted.json[self.range.clone()])
    }

    /// The document's number and first line, and for an item its path, such as `items[2]`.
    pub fn location(&self) -> Location {
        self.locate(Place::default()).into()
    }

    /// The location of a top-level field's value, such as `apiVersion`.
    pub fn location_of(&self, field: &str) -> Option<Location> {
        let offset = Some(offset_in(self.as_json(), Node::of(self.as_json()).first(field)?.text));
        Some(self.locate(Place { path: field.into(), offset, ..Place::default() }).into())
    }

    /// The locations of JSON pointers, found in one pass. A field is located at its key, and one that the document
    /// lacks at the nearest that it has.
    ///
    /// ```
    /// let document = k8s_types::yaml::Documents::new(&b"spec:\n  ports:\n  - port: 0"[..]).next().unwrap()?;
    /// let found = document.locations_of(&["/spec/ports/0/port", "/spec/type"]);
    /// assert_eq!((found[0].path(), found[0].line()), ("spec.ports[0].port", Some(3)));
    /// assert_eq!((found[1].path(), found[1].line()), ("spec.type", Some(1)));
    /// # Ok::<(), k8s_types::Error>(())
    /// ```
    pub fn locations_of(&self, pointers: &[&str]) -> Vec<Location> {
        // An item that was given its list's kind has it at the end, so the offsets are the same.
        pointers::find(self.as_json(), pointers).into_iter().map(|place| self.locate(place).into()).collect()
    }

    /// The line of one of this document's locations as it was written, and the column in that text. Other documents on
    /// the same line are left out. It is `None` in a piece of a long list.
    ///
    /// ```
    /// let document = k8s_types::yaml::Documents::new(&b"a: 1\n---\nkind: Pod # one"[..]).nth(1).unwrap()?;
    /// assert_eq!(document.line_of(&document.location_of("kind").unwrap()), Some(("kind: Pod # one", 7)));
    /// # Ok::<(), k8s_types::Error>(())
    /// ```
    pub fn line_of(&self, location: &Location) -> Option<(&str, usize)> {
        let source = self.whole.shift.is_none().then_some(&self.whole.source)?;
        let (line, column) = (location.line()?.checked_sub(source.line)?, location.column()?);
        Some((source.text.lines().nth(line)?, if line == 0 { column.checked_sub(source.column)? + 1 } else { column }))
    }

    /// What the document says it is, whether or not it decodes.
    pub fn type_name(&self) -> TypeName {
        let find = || {
            let (api_version, kind) = type_meta(self.as_json());
            TypeName::new(&api_version, &kind)
        };
        self.type_name.get_or_init(find).clone()
    }

    /// The options of [`Self::decode`]: the stream's, with the size limit that this document's text earns.
    pub fn options(&self) -> DecodeOptions {
        self.whole.options
    }

    /// Fails if a key or a value had bytes that are not valid Unicode, as in a file saved as Windows-1252.
    ///
    /// kubectl reads those as U+FFFD, and so does [`Self::decode`] outside strict mode.
    ///
    /// ```
    /// let document = k8s_types::yaml::Documents::new(&b"city: Orl\xe9ans"[..]).next().unwrap()?;
    /// assert_eq!(document.check_encoding().unwrap_err().location().unwrap().path(), "city");
    /// # Ok::<(), k8s_types::Error>(())
    /// ```
    pub fn check_encoding(&self) -> Result<(), Error> {
        let replaced = self.whole.may_be_malformed.then(|| memchr::memmem::find(self.as_json(), "\u{FFFD}".as_bytes()));
        let Some(offset) = replaced.flatten() else { return Ok(()) };
        let place = Place { path: locate::path_at(self.as_json(), offset), offset: Some(offset), ..Place::default() };
        let message = "this text is not valid UTF-8, so characters are lost; save the file as UTF-8".into();
        Err(Error::Syntax { message, location: self.locate(place).into() })
    }

    /// Decodes it, for example as an [`AnyObject`](crate::AnyObject).
    ///
    /// # Errors
    /// Those of [`json::from_slice_with`], with the document's number and the line and column in the stream.
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, Error> {
        self.decode_with(&self.whole.options)
    }

    /// [`Self::decode`] with other options than the stream's. Unless they set a size limit, the document's holds.
    pub fn decode_with<T: DeserializeOwned>(&self, options: &DecodeOptions) -> Result<T, Error> {
        if options.strict {
            self.check_encoding()?;
        }
        // The default limit would follow the JSON, which aliases may have made far longer than the text.
        let max_decoded_size = options.max_decoded_size.or(self.whole.options.max_decoded_size);
        let outcome = json::from_slice_with(
            self.as_json(),
            &DecodeOptions { max_decoded_size, takes_whole_floats: true, has_unique_keys: true, ..*options },
        );
        let outcome = outcome.map_err(|error| error.relocate(|place| *place = self.locate(std::mem::take(place))));
        let mut findings = if options.strict { self.duplicate_keys() } else { Vec::new() };
        match outcome {
            Ok(value) if findings.is_empty() => return Ok(value),
            Ok(_) => {}
            Err(Error::Strict(others)) => findings.extend(others),
            Err(error) => return Err(error),
        }
        findings.sort_by_key(|finding| finding.location.0.line_and_column);
        Err(Error::Strict(findings))
    }

    /// The items, if this is a `List` or a typed list such as a `PodList`.
    pub fn items(&self) -> Option<Vec<Self>> {
        // Of a repeated key, only the last value is left in the JSON.
        let (items, name) = (Node::of(self.as_json()).first("items")?, self.type_name());
        let (api_version, kind) = (name.api_version(), name.kind());
        // As kubectl does, take any object with a list of items for a list.
        if !(items.is_list() || items.is_null() && kind.ends_with("List")) {
            return None;
        }
        let head = serde_json::json!({"apiVersion": api_version, "kind": kind}).to_string();
        let items = items.items().enumerate().map(|(index, item)| Self {
            typed: json::items::with_type_of_list(item.text, head.as_bytes()),
            ..self.part(item, &format!("items[{index}]"))
        });
        Some(items.collect())
    }

    /// The value of a top-level field as a document of its own, such as the `object` of a watch event.
    pub fn field(&self, name: &str) -> Option<Self> {
        Some(self.part(Node::of(&self.whole.converted.json[self.range.clone()]).first(name)?, name))
    }

    fn part(&self, node: Node<'_>, path: &str) -> Self {
        let is_typed = |typed: &&Vec<u8>| typed.as_ptr_range().contains(&node.text.as_ptr());
        let start = match self.typed.as_ref().filter(is_typed) {
            Some(typed) => self.range.start + offset_in(typed, node.text),
            None => offset_in(&self.whole.converted.json, node.text),
        };
        let (whole, path) = (Arc::clone(&self.whole), path::join(&self.path, path));
        Self { whole, range: start..start + node.text.len(), typed: None, type_name: OnceLock::new(), path }
    }

    /// Whether it was written as JSON.
    pub fn is_json(&self) -> bool {
        self.whole.source.is_json
    }

    /// Whether it was written as YAML, and is no part of another document.
    pub(crate) fn is_whole_yaml(&self) -> bool {
        !self.is_json() && self.path.is_empty()
    }

    /// Moves a place in this document's JSON to the text of the stream.
    fn locate(&self, place: Place) -> Place {
        let offset = place.offset.filter(|offset| *offset < self.range.len()).unwrap_or(0);
        let point = self.whole.converted.position(self.range.start + offset);
        self.shifted(place_in_stream(self.whole.source.document, point, path::join(&self.path, &place.path)))
    }

    fn shifted(&self, mut place: Place) -> Place {
        self.whole.shift.iter().for_each(|shift| shift.apply(&mut place));
        place
    }

    /// The repeated keys, which the JSON no longer has.
    fn duplicate_keys(&self) -> Vec<Finding> {
        let all = &self.whole.converted.duplicates;
        let from_here = &all[all.partition_point(|duplicate| duplicate.location.path() < self.path.as_str())..];
        let own = from_here.iter().take_while(|duplicate| duplicate.location.path().starts_with(&self.path));
        own.map(|it| Finding { location: self.shifted(*it.location.0.clone()).into(), ..it.clone() }).collect()
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Document({}, {} bytes)", self.location(), self.range.len())
    }
}
