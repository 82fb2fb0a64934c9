//! Reading a reply off the connection, in whichever encoding the server chose.

use std::collections::VecDeque;
use std::io;

use bytes::Bytes;
use http::header::CONTENT_TYPE;
use http::{HeaderName, HeaderValue, Request, Response};
use http_body_util::BodyExt;
use k8s_types::api::meta::v1::{ListMeta, Status};
use k8s_types::{DecodeOptions, Error, Format, WatchEvent};
use kube::client::Body;

use super::decoders::{Decoder, ListDecoder, Setback};
use super::forms::{Single, Streamed};
use crate::convert;

/// What a proxy's error page may add to a message.
const QUOTED_ERROR_LEN: usize = 200;
/// The reason that kube gives such a page, which callers may match.
const NOT_A_STATUS: &str = "Failed to parse error data";

pub(crate) type Built = Result<Request<Vec<u8>>, kube::core::request::Error>;

pub(crate) fn with_header(request: Built, name: HeaderName, value: &'static str) -> Built {
    request.map(|mut request| {
        request.headers_mut().insert(name, HeaderValue::from_static(value));
        request
    })
}

/// A successful reply whose body is still to be read.
pub(crate) struct Reply {
    body: Body,
    format: Format,
    options: DecodeOptions,
}

impl Reply {
    pub(crate) async fn new(response: Response<Body>, options: DecodeOptions) -> kube::Result<Self> {
        if !response.status().is_success() {
            return Err(failure(response).await);
        }
        let content_type = response.headers().get(CONTENT_TYPE).map(HeaderValue::as_bytes).unwrap_or_default();
        let is_protobuf = content_type.starts_with(Format::Protobuf.content_type().as_bytes());
        Ok(Self {
            body: response.into_body(),
            format: if is_protobuf { Format::Protobuf } else { Format::Json },
            options,
        })
    }

    pub(crate) async fn bytes(self) -> kube::Result<Bytes> {
        self.body.collect_bytes().await
    }

    pub(crate) fn events<R>(self, form: Streamed<R>) -> Events<R> {
        Events { body: self.body, decoder: (form.events)(self.format, &self.options) }
    }

    pub(crate) fn items<R>(self, form: Streamed<R>) -> Items<R> {
        Items { received: VecDeque::new(), rest: Some(self.body), decoder: (form.items)(self.format, &self.options) }
    }
}

async fn failure(response: Response<Body>) -> kube::Error {
    let code = response.status();
    let body = response.into_body().collect_bytes().await.unwrap_or_default();
    let ours = (Single::<Status>::OURS.decode)(&body, &DecodeOptions::new()).ok();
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

async fn next_chunk(body: &mut Body) -> kube::Result<Option<Bytes>> {
    Ok(body.frame().await.transpose()?.map(|frame| frame.into_data().unwrap_or_default()))
}

fn cut_short(error: Error) -> Setback {
    Setback::Stream(kube::Error::ReadEvents(io::Error::new(io::ErrorKind::UnexpectedEof, error)))
}

pub(crate) struct Events<R> {
    body: Body,
    decoder: Box<dyn Decoder<WatchEvent<R>>>,
}

impl<R> Events<R> {
    pub(crate) async fn next(&mut self) -> Result<Option<WatchEvent<R>>, Setback> {
        loop {
            if let Some(event) = self.decoder.next()? {
                return Ok(Some(event));
            }
            match next_chunk(&mut self.body).await {
                Ok(Some(chunk)) => self.decoder.push(&chunk),
                Ok(None) => return self.decoder.finish().map(|()| None).map_err(cut_short),
                Err(error) => return Err(Setback::Stream(kube::Error::ReadEvents(io::Error::other(error)))),
            }
        }
    }
}

pub(crate) struct Items<R> {
    received: VecDeque<Bytes>,
    rest: Option<Body>,
    decoder: Box<dyn ListDecoder<R>>,
}

impl<R> Items<R> {
    /// Takes the rest of the reply off the connection, without decoding it.
    pub(crate) async fn receive_all(&mut self) -> kube::Result<()> {
        if let Some(mut body) = self.rest.take() {
            while let Some(chunk) = next_chunk(&mut body).await? {
                self.received.push_back(chunk);
            }
        }
        Ok(())
    }

    pub(crate) async fn next(&mut self) -> Result<Option<R>, Setback> {
        loop {
            if let Some(item) = self.decoder.next()? {
                return Ok(Some(item));
            }
            let chunk = match &mut self.rest {
                Some(body) => next_chunk(body).await.map_err(Setback::Stream)?,
                None => self.received.pop_front(),
            };
            match chunk {
                Some(chunk) => self.decoder.push(&chunk),
                None => return self.decoder.finish().map(|()| None).map_err(cut_short),
            }
        }
    }

    pub(crate) fn metadata(&self) -> &ListMeta {
        self.decoder.metadata()
    }
}
