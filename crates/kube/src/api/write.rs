//! Create, replace, patch and delete.

use std::sync::atomic::Ordering::Relaxed;

use either::Either;
use http::StatusCode;
use http::header::CONTENT_TYPE;
use k8s_types::api::autoscaling::v1::Scale;
use k8s_types::api::meta::v1::{PartialObjectMetadata, Status};
use k8s_types::patch::{Patch, PatchType};
use k8s_types::{ApiMessage, Error, Format, Kind, prost};
use kube::Result;
use kube::api::{DeleteParams, ListParams, PatchParams, PostParams};
use kube::core::Request;
use serde::Serialize;

use super::forms::{ONLY_METADATA, Outgoing, Single};
use super::transport::{Built, with_header};
use super::{Api, dropped, if_found};
use crate::convert::{self, unwritable};
use crate::{ApiObject, ListableObject};

impl<T: ApiObject> Api<T> {
    /// Creates an object. One that carries unknown fields from JSON is sent as JSON, so that they are kept.
    ///
    /// Where the server only reports success, as for a `Binding`, the result is the object that was sent.
    pub async fn create(&self, params: &PostParams, object: &T) -> Result<T> {
        match self.write("create", object, |url, body| url.create(params, body)).await {
            Err(kube::Error::Api(status)) if status.is_success() && status.code < 300 => Ok(object.clone()),
            outcome => outcome,
        }
    }

    /// Replaces an object. One that carries unknown fields from JSON is sent as JSON, so that they are kept.
    ///
    /// It is a full write, so a custom resource loses the fields that your type does not know.
    /// [`Self::edit`] changes nothing but your edit.
    pub async fn replace(&self, name: &str, params: &PostParams, object: &T) -> Result<T> {
        self.write("replace", object, |url, body| url.replace(name, params, body)).await
    }

    /// Replaces the `status` subresource.
    pub async fn replace_status(&self, name: &str, params: &PostParams, object: &T) -> Result<T> {
        self.write("replace_status", object, |url, body| url.replace_subresource("status", name, params, body)).await
    }

    /// Replaces the `scale` subresource.
    pub async fn replace_scale(&self, name: &str, params: &PostParams, scale: &Scale) -> Result<Scale> {
        self.write_part("replace_scale", scale, |url, body| url.replace_subresource("scale", name, params, body)).await
    }

    /// Sends a patch of any type.
    pub async fn patch(&self, name: &str, params: &PatchParams, patch: &Patch) -> Result<T> {
        self.fetch(self.patch_request("patch", None, name, params, patch), T::HANDLING.single).await
    }

    /// [`Self::patch`], with only the metadata in the reply.
    pub async fn patch_metadata(
        &self,
        name: &str,
        params: &PatchParams,
        patch: &Patch,
    ) -> Result<PartialObjectMetadata> {
        self.fetch(self.patch_request("patch_metadata", None, name, params, patch), ONLY_METADATA).await
    }

    /// Patches the `status` subresource.
    pub async fn patch_status(&self, name: &str, params: &PatchParams, patch: &Patch) -> Result<T> {
        self.fetch(self.patch_request("patch_status", Some("status"), name, params, patch), T::HANDLING.single).await
    }

    /// Patches the `scale` subresource.
    pub async fn patch_scale(&self, name: &str, params: &PatchParams, patch: &Patch) -> Result<Scale> {
        self.fetch(self.patch_request("patch_scale", Some("scale"), name, params, patch), Single::OURS).await
    }

    /// Deletes an object. The answer is the object while its deletion is under way, and else often a Status.
    pub async fn delete(&self, name: &str, params: &DeleteParams) -> Result<Either<T, Status>> {
        self.object_or_status(self.request("delete", |url| url.delete(name, params)), T::HANDLING.single).await
    }

    /// [`Self::delete`], with `None` for an object that does not exist.
    pub async fn delete_opt(&self, name: &str, params: &DeleteParams) -> Result<Option<Either<T, Status>>> {
        if_found(self.delete(name, params).await)
    }

    /// Deletes the objects that `selection` matches.
    pub async fn delete_collection(
        &self,
        params: &DeleteParams,
        selection: &ListParams,
    ) -> Result<Either<T::List, Status>>
    where
        T: ListableObject,
    {
        self.object_or_status(
            self.request("delete_collection", |url| url.delete_collection(params, selection)),
            T::LIST,
        )
        .await
    }

    async fn object_or_status<R>(&self, request: Built, form: Single<R>) -> Result<Either<R, Status>> {
        let body = self.send(request, form.accept).await?.bytes().await?;
        match (form.decode)(&body, &self.options) {
            Ok(object) => Ok(Either::Left(object)),
            Err(Error::Status(status)) if status.status != "Failure" => Ok(Either::Right(*status)),
            Err(error) => Err(convert::error(error)),
        }
    }

    async fn write(&self, verb: &'static str, object: &T, build: impl Fn(&Request, Vec<u8>) -> Built) -> Result<T> {
        self.write_as(verb, object, (T::HANDLING.outgoing)(object), T::HANDLING.single, build).await
    }

    /// Writes a subresource that has a kind of its own.
    pub(super) async fn write_part<B: Kind + ApiMessage + prost::Message>(
        &self,
        verb: &'static str,
        part: &B,
        build: impl Fn(&Request, Vec<u8>) -> Built,
    ) -> Result<B> {
        self.write_as(verb, part, Outgoing::of(part), Single::OURS, build).await
    }

    async fn write_as<B: Serialize>(
        &self,
        verb: &'static str,
        object: &B,
        mut outgoing: Outgoing,
        reply: Single<B>,
        build: impl Fn(&Request, Vec<u8>) -> Built,
    ) -> Result<B> {
        if let Some(body) = outgoing.protobuf.take().filter(|_| !self.json_only.load(Relaxed)) {
            let request = self.request(verb, |url| build(url, body));
            let request = with_header(request, CONTENT_TYPE, Format::Protobuf.content_type());
            match self.fetch(request, Single { ..reply }).await {
                Err(kube::Error::Api(status)) if status.code == StatusCode::UNSUPPORTED_MEDIA_TYPE => {
                    self.json_only.store(true, Relaxed)
                }
                Ok(stored) => {
                    dropped::fields(object, &stored, verb == "replace_status").iter().for_each(|text| self.warn(text));
                    return Ok(stored);
                }
                Err(error) => return Err(error),
            }
        }
        if let Some(field) = &outgoing.lost_in_json {
            return Err(unwritable(format_args!(
                "the object has to go as JSON, which would lose the unknown protobuf field {field}; patch it instead"
            )));
        }
        let body = outgoing.to_json(object).map_err(unwritable)?;
        self.fetch(self.request(verb, |url| build(url, body)), reply).await
    }

    pub(super) fn patch_request(
        &self,
        verb: &'static str,
        subresource: Option<&str>,
        name: &str,
        params: &PatchParams,
        patch: &Patch,
    ) -> Built {
        // kube checks the parameters against these two sorts; the content type then says which patch it really is.
        let body = match patch.patch_type() {
            PatchType::Apply => kube::api::Patch::Apply(patch.as_value()),
            _ => kube::api::Patch::Merge(patch.as_value()),
        };
        let request = self.request(verb, |url| match subresource {
            Some(subresource) => url.patch_subresource(subresource, name, params, &body),
            None => url.patch(name, params, &body),
        });
        with_header(request, CONTENT_TYPE, patch.content_type())
    }
}
