//! Sending a request, and reading its reply in whichever encoding the server chose.

use http::header::{ACCEPT, CONTENT_TYPE};
use http::{HeaderValue, Request, Response};
use http_body_util::BodyExt;
use k8s_types::api::meta::v1::{ListMeta, ObjectMeta, Status};
use k8s_types::{DecodeOptions, Error, Format, WatchEvent, json, protobuf};
use kube::client::Body;
use serde::de::DeserializeOwned;

use crate::convert;

/// Each asks for protobuf first, and takes JSON from a server that has none.
pub(crate) const WHOLE: &str = "application/vnd.kubernetes.protobuf, application/json";
pub(crate) const METADATA: &str = "application/vnd.kubernetes.protobuf;as=PartialObjectMetadata;g=meta.k8s.io;v=v1, \
    application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1";
pub(crate) const METADATA_LIST: &str = "application/vnd.kubernetes.protobuf;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1, \
    application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";

/// What a proxy's error page may add to a message.
const QUOTED_ERROR_LEN: usize = 200;

pub(crate) type Built = Result<Request<Vec<u8>>, kube::core::request::Error>;

pub(crate) trait Readable: protobuf::Decode + DeserializeOwned + Send + 'static {}
impl<T: protobuf::Decode + DeserializeOwned + Send + 'static> Readable for T {}

pub(crate) fn with_content_type(request: Built, content_type: &'static str) -> Built {
    request.map(|mut request| {
        request.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
        request
    })
}

/// A successful reply whose body is still to be read.
pub(crate) struct Reply {
    body: Body,
    is_protobuf: bool,
    options: DecodeOptions,
}

impl Reply {
    pub(crate) async fn to(
        client: &kube::Client,
        request: Built,
        accept: &'static str,
        options: DecodeOptions,
    ) -> kube::Result<Self> {
        let mut request = request.map_err(kube::Error::BuildRequest)?;
        request.headers_mut().insert(ACCEPT, HeaderValue::from_static(accept));
        let response = client.send(request.map(Body::from)).await?;
        if !response.status().is_success() {
            return Err(failure(response).await);
        }
        let content_type = response.headers().get(CONTENT_TYPE).map(HeaderValue::as_bytes).unwrap_or_default();
        let is_protobuf = content_type.starts_with(Format::Protobuf.content_type().as_bytes());
        Ok(Self { body: response.into_body(), is_protobuf, options })
    }

    /// The inner result is the codec's, so that a caller can take a Status for an answer.
    pub(crate) async fn decode<T: Readable>(self) -> kube::Result<Result<T, Error>> {
        Ok(decode(&self.body.collect_bytes().await?, &self.options))
    }

    pub(crate) fn events<T: Readable>(self) -> Events<T> {
        let decoder = match self.is_protobuf {
            true => Decoder::Protobuf(protobuf::WatchDecoder::with_options(&self.options)),
            false => Decoder::Json(json::WatchDecoder::with_options(&self.options)),
        };
        Events { body: self.body, decoder }
    }

    pub(crate) fn items<T: Readable>(self) -> Items<T> {
        let decoder = match self.is_protobuf {
            true => Decoder::Protobuf(protobuf::ListDecoder::with_options(&self.options)),
            false => Decoder::Json(json::ListDecoder::with_options(&self.options)),
        };
        Items { body: self.body, decoder }
    }
}

fn decode<T: Readable>(body: &[u8], options: &DecodeOptions) -> Result<T, Error> {
    match Format::detect(body) {
        Format::Protobuf => protobuf::from_slice_with(body, options),
        _ => json::from_slice_with(body, options),
    }
}

async fn failure(response: Response<Body>) -> kube::Error {
    let code = response.status();
    let body = response.into_body().collect_bytes().await.unwrap_or_default();
    let status = decode::<Status>(&body, &DecodeOptions::new()).ok().filter(|status| status.code != 0);
    kube::Error::Api(status.map(|status| convert::status(&status)).unwrap_or_else(|| {
        let text = String::from_utf8_lossy(&body[..body.len().min(QUOTED_ERROR_LEN)]);
        kube::core::Status::failure(format!("{code}: {text}").trim_end_matches([':', ' ', '\n']), "")
            .with_code(code.as_u16())
            .boxed()
    }))
}

enum Decoder<P, J> {
    Protobuf(P),
    Json(J),
}

macro_rules! either_decoder {
    ($decoder:expr, $name:ident => $call:expr) => {
        match $decoder {
            Decoder::Protobuf($name) => $call,
            Decoder::Json($name) => $call,
        }
    };
}

/// Why a stream yielded no object.
pub(crate) enum Setback {
    /// One object could not be decoded, and the stream goes on.
    Object { error: kube::Error, metadata: Option<Box<ObjectMeta>>, was_deleted: bool },
    /// The stream is over.
    Stream(kube::Error),
}

impl Setback {
    fn object(error: Error, metadata: Option<&ObjectMeta>, was_deleted: bool) -> Self {
        let error = match metadata {
            Some(metadata) => {
                let name = format!("{}/{}", metadata.namespace, metadata.name);
                convert::undecodable(format_args!("cannot decode {}: {error}", name.trim_start_matches('/')))
            }
            None => convert::error(error),
        };
        Self::Object { error, metadata: metadata.cloned().map(Box::new), was_deleted }
    }

    pub(crate) fn into_error(self) -> kube::Error {
        match self {
            Self::Object { error, .. } | Self::Stream(error) => error,
        }
    }
}

/// Hands over the next chunk, and says whether there was one.
async fn read(body: &mut Body, push: impl FnOnce(&[u8])) -> Result<bool, Setback> {
    let Some(frame) = body.frame().await.transpose().map_err(Setback::Stream)? else { return Ok(false) };
    frame.data_ref().inspect(|chunk| push(chunk));
    Ok(true)
}

fn cut_short(error: Error) -> Setback {
    Setback::Stream(kube::Error::ReadEvents(std::io::Error::new(std::io::ErrorKind::UnexpectedEof, error)))
}

pub(crate) struct Events<T> {
    body: Body,
    decoder: Decoder<protobuf::WatchDecoder<T>, json::WatchDecoder<T>>,
}

impl<T: Readable> Events<T> {
    pub(crate) async fn next(&mut self) -> Result<Option<WatchEvent<T>>, Setback> {
        either_decoder!(&mut self.decoder, decoder => loop {
            match decoder.next_event() {
                Ok(None) => {}
                Ok(event) => return Ok(event),
                Err(error) => return Err(Setback::object(error, decoder.failed_object(), decoder.failed_object_was_deleted())),
            }
            if !read(&mut self.body, |chunk| decoder.push(chunk)).await? {
                return decoder.finish().map(|()| None).map_err(cut_short);
            }
        })
    }
}

pub(crate) struct Items<T> {
    body: Body,
    decoder: Decoder<protobuf::ListDecoder<T>, json::ListDecoder<T>>,
}

impl<T: Readable> Items<T> {
    pub(crate) async fn next(&mut self) -> Result<Option<T>, Setback> {
        either_decoder!(&mut self.decoder, decoder => loop {
            match decoder.next_item() {
                Ok(None) => {}
                Ok(item) => return Ok(item),
                Err(error) if decoder.has_failed() => return Err(Setback::Stream(convert::error(error))),
                Err(error) => return Err(Setback::object(error, decoder.failed_object(), false)),
            }
            if !read(&mut self.body, |chunk| decoder.push(chunk)).await? {
                return decoder.finish().map(|()| None).map_err(cut_short);
            }
        })
    }

    pub(crate) fn metadata(&self) -> &ListMeta {
        either_decoder!(&self.decoder, decoder => decoder.metadata())
    }
}
