//! A stream of manifests, one document at a time.

use std::fmt;
use std::io::BufRead;
use std::ops::Range;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::codecs::json::type_meta;
use crate::codecs::yaml::read::{Converted, Limits, Splitter, place_in_stream};
use crate::objects::{Error, json};
use crate::schema::{DecodeOptions, TypeName};
use crate::syntax::json::locate;
use crate::syntax::location::{Finding, Location, Place};
use crate::syntax::text::offset_in;
use crate::syntax::{Node, path};

/// The documents of a YAML or JSON stream, as `kubectl apply -f` reads them, in the memory of one document.
///
/// Empty and comment-only documents are skipped. A bad document is an error item, and those after it still come.
///
/// ```
/// use k8s_types::{AnyObject, yaml};
///
/// let bundle = "
/// apiVersion: v1
/// kind: Namespace
/// ---
/// apiVersion: v1
/// kind: PodList
/// items:
/// - metadata: {name: web}
/// ";
/// let mut kinds = Vec::new();
/// for document in yaml::Documents::new(bundle.as_bytes()).flatten_lists() {
///     let object: AnyObject = document?.decode()?;
///     kinds.push(object.kind().to_owned());
/// }
/// assert_eq!(kinds, ["Namespace", "Pod"]);
/// # Ok::<(), k8s_types::Error>(())
/// ```
pub struct Documents<R> {
    /// `None` when the input was refused at once.
    splitter: Option<Splitter<R>>,
    refusal: Option<Error>,
    options: DecodeOptions,
    flattens_lists: bool,
    /// The items of a list that are still to come, last first.
    items: Vec<Document>,
}

impl<R: BufRead> Documents<R> {
    /// Reads with the default options.
    pub fn new(reader: R) -> Self {
        Self::with_options(reader, &DecodeOptions::new())
    }

    /// Reads with these options, which apply to each document and to its [`Document::decode`].
    pub fn with_options(mut reader: R, options: &DecodeOptions) -> Self {
        let refusal = match reader.fill_buf() {
            Err(error) if error.kind() != std::io::ErrorKind::Interrupted => Some(error.into()),
            start => start.ok().and_then(super::refuse_binary),
        };
        let splitter = refusal.is_none().then(|| Splitter::new(reader, options.max_decoded_size.unwrap_or(usize::MAX)));
        Self { splitter, refusal, options: *options, flattens_lists: false, items: Vec::new() }
    }

    /// Yields the items of each `List`, `PodList` and so on in the list's place, as kubectl applies them.
    #[must_use]
    pub fn flatten_lists(mut self) -> Self {
        self.flattens_lists = true;
        self
    }

    fn read(&mut self) -> Option<Result<Document, Error>> {
        loop {
            let splitter = self.splitter.as_mut()?;
            let source = match splitter.next()? {
                Ok(source) => source,
                Err(fault) => return Some(Err(fault.into())),
            };
            // The limit follows the text as written, not what its aliases expand to.
            let max_bytes = self.options.size_limit(source.text.len());
            let options = self.options.max_decoded_size(max_bytes);
            match source.to_json(Limits { max_depth: options.max_depth, max_bytes }) {
                Ok(None) => {}
                Ok(Some(converted)) => {
                    return Some(Ok(Document {
                        range: 0..converted.json.len(),
                        converted: Arc::new(converted),
                        typed: None,
                        number: source.document,
                        path: String::new(),
                        options,
                        may_be_malformed: splitter.has_replaced_characters(),
                    }));
                }
                Err(fault) => return Some(Err(fault.into())),
            }
        }
    }
}

impl<R: BufRead> Iterator for Documents<R> {
    type Item = Result<Document, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(error) = self.refusal.take() {
            return Some(Err(error));
        }
        loop {
            let document = match self.items.pop().map(Ok).or_else(|| self.read())? {
                Ok(document) if self.flattens_lists => document,
                other => return Some(other),
            };
            match document.items() {
                Some(items) => self.items.extend(items.into_iter().rev()),
                None => return Some(Ok(document)),
            }
        }
    }
}

/// One document of a stream, or one item of a list in it: well-formed, and not yet decoded.
#[derive(Clone)]
pub struct Document {
    converted: Arc<Converted>,
    range: Range<usize>,
    /// An item's JSON with the kind of its list added, if it had none.
    typed: Option<Vec<u8>>,
    number: usize,
    path: String,
    options: DecodeOptions,
    /// The stream had bytes that became U+FFFD.
    may_be_malformed: bool,
}

impl Document {
    /// The document as JSON, as given: no field is added or dropped, but a repeated key has only its last value. The
    /// item of a typed list gets its kind.
    pub fn as_json(&self) -> &[u8] {
        self.typed.as_deref().unwrap_or(&self.converted.json[self.range.clone()])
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

    /// What the document says it is, whether or not it decodes.
    pub fn type_name(&self) -> TypeName {
        let (api_version, kind) = type_meta(self.as_json());
        TypeName::new(&api_version, &kind)
    }

    /// The options of [`Self::decode`]: the stream's, with the size limit that this document's text earns.
    pub fn options(&self) -> DecodeOptions {
        self.options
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
        let replaced = self.may_be_malformed.then(|| memchr::memmem::find(self.as_json(), "\u{FFFD}".as_bytes()));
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
        self.decode_with(&self.options)
    }

    /// [`Self::decode`] with other options than the stream's. Unless they set a size limit, the document's holds.
    pub fn decode_with<T: DeserializeOwned>(&self, options: &DecodeOptions) -> Result<T, Error> {
        if options.strict {
            self.check_encoding()?;
        }
        // The default limit would follow the JSON, which aliases may have made far longer than the text.
        let max_decoded_size = options.max_decoded_size.or(self.options.max_decoded_size);
        let outcome = json::from_slice_with(
            self.as_json(),
            &DecodeOptions { max_decoded_size, takes_whole_floats: true, ..*options },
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
        let list = self.as_json();
        let (items, (api_version, kind)) = (Node::of(list).get("items")?, type_meta(list));
        // As kubectl does, take any object with a list of items for a list.
        if !(items.is_list() || items.is_null() && kind.ends_with("List")) {
            return None;
        }
        let head = serde_json::json!({"apiVersion": api_version, "kind": kind}).to_string();
        let start_of = |item: Node<'_>| self.range.start + offset_in(list, item.text);
        let items = items.items().enumerate().map(|(index, item)| Self {
            converted: Arc::clone(&self.converted),
            range: start_of(item)..start_of(item) + item.text.len(),
            typed: json::items::with_type_of_list(item.text, head.as_bytes()),
            number: self.number,
            path: path::join(&self.path, &format!("items[{index}]")),
            options: self.options,
            may_be_malformed: self.may_be_malformed,
        });
        Some(items.collect())
    }

    /// Moves a place in this document's JSON to the text of the stream.
    fn locate(&self, place: Place) -> Place {
        let offset = place.offset.filter(|offset| *offset < self.range.len()).unwrap_or(0);
        let point = self.converted.position(self.range.start + offset);
        place_in_stream(self.number, point, path::join(&self.path, &place.path))
    }

    /// The repeated keys, which the JSON no longer has.
    fn duplicate_keys(&self) -> Vec<Finding> {
        let all = &self.converted.duplicates;
        let from_here = &all[all.partition_point(|duplicate| duplicate.location.path() < self.path.as_str())..];
        from_here.iter().take_while(|duplicate| duplicate.location.path().starts_with(&self.path)).cloned().collect()
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Document({}, {} bytes)", self.location(), self.range.len())
    }
}

impl<R> fmt::Debug for Documents<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Documents").finish_non_exhaustive()
    }
}
