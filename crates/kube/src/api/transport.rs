//! Sending a request, and reading its reply in whichever encoding the server chose.

use std::collections::VecDeque;
use std::io;

use bytes::Bytes;
use http::header::{ACCEPT, CONTENT_TYPE};
use http::{HeaderName, HeaderValue, Request, Response};
use http_body_util::BodyExt;
use k8s_types::api::meta::v1::{ListMeta, ObjectMeta, Status};
use k8s_types::{DecodeOptions, Error, Format, WatchEvent, json, protobuf};
use kube::client::Body;
use serde::de::DeserializeOwned;

use crate::convert;

/// The values of `Accept` for one form of reply.
#[derive(Clone, Copy)]
pub(crate) struct Accept {
    /// Protobuf, and JSON from a server that has none.
    pub(super) either: &'static str,
    pub(super) json: &'static str,
}

macro_rules! accept {
    ($form:literal) => {
        Accept {
            either: concat!("application/vnd.kubernetes.protobuf", $form, ", application/json", $form),
            json: concat!("application/json", $form),
        }
    };
}

pub(crate) const WHOLE: Accept = accept!("");
pub(crate) const METADATA: Accept = accept!(";as=PartialObjectMetadata;g=meta.k8s.io;v=v1");
pub(crate) const METADATA_LIST: Accept = accept!(";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1");

/// What a proxy's error page may add to a message.
const QUOTED_ERROR_LEN: usize = 200;
/// The reason that kube gives such a page, which callers may match.
const NOT_A_STATUS: &str = "Failed to parse error data";

pub(crate) type Built = Result<Request<Vec<u8>>, kube::core::request::Error>;

pub(crate) trait Readable: protobuf::Decode + DeserializeOwned + Send + 'static {}
impl<T: protobuf::Decode + DeserializeOwned + Send + 'static> Readable for T {}

pub(crate) fn with_header(request: Built, name: HeaderName, value: &'static str) -> Built {
    request.map(|mut request| {
        request.headers_mut().insert(name, HeaderValue::from_static(value));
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
        mut request: Request<Vec<u8>>,
        accept: &'static str,
        options: DecodeOptions,
    ) -> kube::Result<Self> {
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
        Items { received: VecDeque::new(), rest: Some(self.body), decoder }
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
    let ours = decode::<Status>(&body, &DecodeOptions::new()).ok();
    let mut status = match ours.filter(|status| status.code != 0 || status.status == "Failure") {
        Some(status) => convert::status(&status),
        None => {
            let text = String::from_utf8_lossy(&body[..body.len().min(QUOTED_ERROR_LEN)]);
            let message = format!("{code}: {text}");
            kube::core::Status::failure(message.trim_end().trim_end_matches(':'), NOT_A_STATUS).boxed()
        }
    };
    if status.code == 0 {
        status.code = code.as_u16();
    }
    kube::Error::Api(status)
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
        let metadata = metadata.filter(|metadata| !metadata.name.is_empty());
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

async fn next_chunk(body: &mut Body) -> kube::Result<Option<Bytes>> {
    Ok(body.frame().await.transpose()?.map(|frame| frame.into_data().unwrap_or_default()))
}

fn cut_short(error: Error) -> Setback {
    Setback::Stream(kube::Error::ReadEvents(io::Error::new(io::ErrorKind::UnexpectedEof, error)))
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
            match next_chunk(&mut self.body).await {
                Ok(Some(chunk)) => decoder.push(&chunk),
                Ok(None) => return decoder.finish().map(|()| None).map_err(cut_short),
                Err(error) => return Err(Setback::Stream(kube::Error::ReadEvents(io::Error::other(error)))),
            }
        })
    }
}

pub(crate) struct Items<T> {
    received: VecDeque<Bytes>,
    rest: Option<Body>,
    decoder: Decoder<protobuf::ListDecoder<T>, json::ListDecoder<T>>,
}

impl<T: Readable> Items<T> {
    /// Takes the rest of the reply off the connection, without decoding it.
    pub(crate) async fn receive_all(&mut self) -> kube::Result<()> {
        if let Some(mut body) = self.rest.take() {
            while let Some(chunk) = next_chunk(&mut body).await? {
                self.received.push_back(chunk);
            }
        }
        Ok(())
    }

    pub(crate) async fn next(&mut self) -> Result<Option<T>, Setback> {
        either_decoder!(&mut self.decoder, decoder => loop {
            match decoder.next_item() {
                Ok(None) => {}
                Ok(item) => return Ok(item),
                Err(error) if decoder.has_failed() => return Err(Setback::Stream(convert::error(error))),
                Err(error) => return Err(Setback::object(error, decoder.failed_object(), false)),
            }
            let chunk = match &mut self.rest {
                Some(body) => next_chunk(body).await.map_err(Setback::Stream)?,
                None => self.received.pop_front(),
            };
            match chunk {
                Some(chunk) => decoder.push(&chunk),
                None => return decoder.finish().map(|()| None).map_err(cut_short),
            }
        })
    }

    pub(crate) fn metadata(&self) -> &ListMeta {
        either_decoder!(&self.decoder, decoder => decoder.metadata())
    }
}
