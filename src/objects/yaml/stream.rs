//! A stream of manifests, one document at a time.

use std::fmt;
use std::io::BufRead;

use super::document::Document;
use super::pieces::Pieces;
use crate::codecs::yaml::read::{Source, Splitter};
use crate::objects::Error;
use crate::schema::DecodeOptions;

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
        let (taken, refusal) =
            look_at_start(&mut reader).map_or_else(|error| (Vec::new(), Some(error)), |taken| (taken, None));
        let max_bytes = options.max_decoded_size.unwrap_or(usize::MAX);
        let splitter = refusal.is_none().then(|| Splitter::new(reader, max_bytes).after(taken));
        Self { splitter, refusal, options: *options, flattens_lists: false, items: Vec::new() }
    }

    /// Yields the items of each `List`, `PodList` and so on in the list's place, as kubectl applies them.
    #[must_use]
    pub fn flatten_lists(mut self) -> Self {
        self.flattens_lists = true;
        self
    }

    /// Yields each document as [`Pieces`], which go through a long list in little more memory than its text takes.
    /// Lists are not flattened.
    pub fn in_pieces(mut self) -> impl Iterator<Item = Result<Pieces, Error>> {
        std::iter::from_fn(move || self.read(Pieces::new))
    }

    fn read<T>(
        &mut self,
        convert: fn(Source, DecodeOptions, bool) -> Result<Option<T>, Error>,
    ) -> Option<Result<T, Error>> {
        if let Some(error) = self.refusal.take() {
            return Some(Err(error));
        }
        loop {
            let splitter = self.splitter.as_mut()?;
            let source = splitter.next()?.map_err(Error::from);
            let converted = source.and_then(|source| convert(source, self.options, splitter.has_replaced_characters()));
            if let Some(outcome) = converted.transpose() {
                return Some(outcome);
            }
        }
    }
}

/// Refuses what is no text at all. Gives the bytes that it had to take, since they were too few to tell by.
fn look_at_start(reader: &mut impl BufRead) -> Result<Vec<u8>, Error> {
    const ENOUGH: usize = 32;
    let mut taken = Vec::new();
    loop {
        let piece = match reader.fill_buf() {
            Err(error) if error.kind() == std::io::ErrorKind::Interrupted => continue,
            piece => piece?,
        };
        let (len, start) = (piece.len(), [&taken, &piece[..piece.len().min(ENOUGH)]].concat());
        if len == 0 || !Error::may_be_wrapped(&start) {
            return super::refuse_binary(&start).map_or(Ok(taken), Err);
        }
        reader.consume(len);
        taken = start;
    }
}

impl<R: BufRead> Iterator for Documents<R> {
    type Item = Result<Document, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let whole = |source, options, may_be_malformed| Document::new(source, None, options, may_be_malformed);
        loop {
            let document = match self.items.pop().map(Ok).or_else(|| self.read(whole))? {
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

impl<R> fmt::Debug for Documents<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Documents").finish_non_exhaustive()
    }
}
