//! The `k8s\0` envelope, which names the kind of the message inside it.

use std::borrow::Cow;

use crate::codecs::protobuf::writer::Writer;
use crate::messages::meta::v1::{ObjectMeta, Status};
use crate::objects::Error;
use crate::schema::{DecodeOptions, Format, KindInfo, MAGIC, Ref, Reflect, TypeName};
use crate::syntax::{Location, text::lossy, text::offset_in, wire, wire::DELIMITED, wire::Records};

pub(crate) const SECOND_BODY: &str = "another protobuf body starts here; only one was expected";

pub struct Envelope<'a> {
    pub(crate) api_version: Cow<'a, str>,
    pub(crate) kind: Cow<'a, str>,
    pub(crate) body: &'a [u8],
    /// Where the body starts in the input.
    pub(crate) body_offset: usize,
}

/// The error for input that does not start with the magic bytes.
pub(crate) fn not_protobuf(input: &[u8]) -> Error {
    Error::for_wrapped(input).unwrap_or_else(|| {
        let message = match Format::detect(input) {
            _ if input.is_empty() => "the input is empty",
            Format::Json => "this is JSON, not protobuf",
            _ => "this is not Kubernetes protobuf: it does not start with `k8s\\0`",
        };
        Error::syntax(message, 0)
    })
}

/// Hands over fields 1 to `N` of `message`, which must be length-delimited. `message` is a part of `input`.
pub(crate) fn delimited_fields<'a, const N: usize>(
    input: &[u8],
    message: &'a [u8],
    mut each: impl FnMut(u32, &'a [u8]) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut records = Records::new(message);
    loop {
        let offset = offset_in(input, message) + records.offset();
        match records.next() {
            None => return Ok(()),
            Some(Err(_)) if input[offset..].starts_with(MAGIC) => return Err(Error::syntax(SECOND_BODY, offset)),
            Some(Err(message)) => return Err(Error::syntax(message, offset)),
            Some(Ok(record)) if record.number as usize > N => {}
            Some(Ok(record)) if record.wire_type == DELIMITED => each(record.number, record.contents)?,
            Some(Ok(_)) => return Err(Error::syntax(wire::WRONG_WIRE_TYPE, offset)),
        }
    }
}

impl<'a> Envelope<'a> {
    /// For a bare message.
    pub(crate) fn around(body: &'a [u8]) -> Self {
        Self { api_version: "".into(), kind: "".into(), body, body_offset: 0 }
    }

    pub(crate) fn open(input: &'a [u8]) -> Result<Self, Error> {
        let fields = input.strip_prefix(MAGIC).ok_or_else(|| not_protobuf(input))?;
        if fields.is_empty() {
            return Err(Error::syntax("nothing follows the `k8s\\0` prefix", MAGIC.len()));
        }
        let mut envelope = Self::around(&[]);
        delimited_fields::<4>(input, fields, |number, contents| {
            match number {
                1 => envelope.read_type(input, contents)?,
                2 => (envelope.body, envelope.body_offset) = (contents, offset_in(input, contents)),
                _ => {}
            }
            Ok(())
        })?;
        // Go writes the body even when it is empty.
        if envelope.body_offset == 0 { Err(Error::syntax(wire::CUT_SHORT, input.len())) } else { Ok(envelope) }
    }

    pub(crate) fn read_type(&mut self, input: &[u8], type_meta: &'a [u8]) -> Result<(), Error> {
        delimited_fields::<2>(input, type_meta, |number, text| {
            *(if number == 1 { &mut self.api_version } else { &mut self.kind }) = lossy(text);
            Ok(())
        })
    }

    /// Fails unless the envelope holds the kind `expected`. A Status becomes the error.
    pub(crate) fn expect(&self, expected: &KindInfo, options: &DecodeOptions) -> Result<(), Error> {
        if expected.accepts(&self.api_version, &self.kind) {
            return Ok(());
        }
        if self.kind == "Status" {
            return Err(self.status_error(options));
        }
        let found = TypeName::new(&self.api_version, &self.kind);
        Err(Error::WrongKind { expected: expected.type_name(), found, location: Location::default() })
    }

    pub(crate) fn status_error(&self, options: &DecodeOptions) -> Error {
        let mut status = Box::<Status>::default();
        self.read_into(&mut *status, &options.strict(false)).err().unwrap_or(Error::Status(status))
    }

    /// Reads only field 1, which is the metadata of every stored kind.
    pub(crate) fn metadata(&self, options: &DecodeOptions) -> Result<ObjectMeta, Error> {
        // Pieces are joined, so that the limits count them together.
        let (mut joined, mut offset) = (Cow::Borrowed(&[][..]), 0);
        let found = delimited_fields::<1>(self.body, self.body, |_, piece| {
            if joined.is_empty() {
                (joined, offset) = (Cow::Borrowed(piece), offset_in(self.body, piece));
            } else {
                joined.to_mut().extend_from_slice(piece);
            }
            Ok(())
        });
        found.map_err(|error| error.within("", self.body_offset))?;
        let mut metadata = ObjectMeta::default();
        let outcome = super::read_bare(&joined, &mut metadata, options);
        outcome.map(|()| metadata).map_err(|error| error.within("metadata", self.body_offset + offset))
    }

    /// Names an object that could not be decoded.
    pub(crate) fn salvage_metadata(&self, options: &DecodeOptions) -> Option<Box<ObjectMeta>> {
        self.metadata(&options.for_salvage()).ok().map(Box::new)
    }

    pub(crate) fn read_into(&self, message: &mut dyn Reflect, options: &DecodeOptions) -> Result<(), Error> {
        super::read_bare(self.body, message, options).map_err(|error| error.within("", self.body_offset))?;
        if let Some(kind) = message.message_info().kind {
            kind.keep_version(message.unknown_fields_slot(), &self.api_version);
        }
        Ok(())
    }
}

/// Appends an envelope around what `write_body` writes.
pub(crate) fn seal<'a>(
    writer: &mut Writer<'a>,
    api_version: &'a str,
    kind: &'a str,
    likely_len: usize,
    write_body: impl FnOnce(&mut Writer<'a>),
) {
    writer.raw(MAGIC);
    let type_meta = writer.open(10);
    writer.bytes(10, api_version.as_bytes());
    writer.bytes(18, kind.as_bytes());
    writer.close(type_meta);
    writer.delimited(18, likely_len, write_body);
    // Go always writes the empty contentEncoding and contentType.
    writer.raw(b"\x1a\x00\x22\x00");
}

pub(crate) fn seal_message<'a>(writer: &mut Writer<'a>, message: &'a dyn Reflect) {
    let (api_version, kind) = message
        .message_info()
        .kind
        .map_or(("", ""), |kind| (kind.written_version(message.unknown_fields()), kind.kind));
    seal(writer, api_version, kind, likely_len(message), |writer| message.write_protobuf_fields(writer));
}

fn likely_len(message: &dyn Reflect) -> usize {
    const OF_AN_OBJECT: usize = 1024;
    if let [_, field] = message.message_info().fields
        && field.json_name == "items"
        && let Ref::List(items) = message.field_at(1)
        && let Some(len) = Writer::estimate_items(items)
    {
        return len;
    }
    OF_AN_OBJECT
}
