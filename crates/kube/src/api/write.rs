//! Create, replace, patch and delete.

use std::sync::atomic::Ordering::Relaxed;

use either::Either;
use http::StatusCode;
use http::header::CONTENT_TYPE;
use k8s_types::api::autoscaling::v1::Scale;
use k8s_types::api::meta::v1::{ObjectMeta, PartialObjectMetadata, Status};
use k8s_types::patch::{Patch, PatchType};
use k8s_types::{ApiMessage, Error, Format, Kind, prost};
use kube::Result;
use kube::api::{DeleteParams, ListParams, PatchParams, PostParams};
use kube::core::Request;
use serde::Serialize;

use super::forms::{ONLY_METADATA, Outgoing, Single};
use super::transport::{Built, with_header};
use super::{Api, dropped, if_found};
use crate::ListableObject;
use crate::controller::own_writes::{self, Write};
use crate::convert::{self, unwritable};
use crate::object::Object;

impl<T: Object> Api<T> {
    /// Creates an object. One that carries unknown fields from JSON is sent as JSON, so that they are kept.
    ///
    /// Where the server only reports success, as for a `Binding`, the result is the object that was sent.
    pub async fn create(&self, params: &PostParams, object: &T) -> Result<T> {
        match self.write("create", params, object, |url, body| url.create(params, body)).await {
            Err(kube::Error::Api(status)) if status.is_success() && status.code < 300 => Ok(object.clone()),
            outcome => outcome,
        }
    }

    /// Replaces an object. One that carries unknown fields from JSON is sent as JSON, so that they are kept.
    ///
    /// It is a full write, so a custom resource loses the fields that your type does not know.
    /// [`Self::edit`] changes nothing but your edit.
    pub async fn replace(&self, name: &str, params: &PostParams, object: &T) -> Result<T> {
        self.write("replace", params, object, |url, body| url.replace(name, params, body)).await
    }

    /// Replaces the `status` subresource.
    pub async fn replace_status(&self, name: &str, params: &PostParams, object: &T) -> Result<T> {
        self.write("replace_status", params, object, |url, body| url.replace_subresource("status", name, params, body))
            .await
    }

    /// Replaces the `scale` subresource.
    pub async fn replace_scale(&self, name: &str, params: &PostParams, scale: &Scale) -> Result<Scale> {
        let build = |url: &Request, body| url.replace_subresource("scale", name, params, body);
        self.write_part("replace_scale", scale, build)
            .await
            .inspect(|it| self.note(params.dry_run, &it.metadata, Write::Part))
    }

    /// Sends a patch of any type.
    pub async fn patch(&self, name: &str, params: &PatchParams, patch: &Patch) -> Result<T> {
        self.send_patch(params, self.patch_request("patch", None, name, params, patch)).await
    }

    /// [`Self::patch`], with only the metadata in the reply.
    pub async fn patch_metadata(
        &self,
        name: &str,
        params: &PatchParams,
        patch: &Patch,
    ) -> Result<PartialObjectMetadata> {
        let outcome = self.fetch(self.patch_request("patch_metadata", None, name, params, patch), ONLY_METADATA).await;
        outcome.inspect(|it| self.note(params.dry_run, &it.metadata, Write::Whole))
    }

    /// Patches the `status` subresource.
    pub async fn patch_status(&self, name: &str, params: &PatchParams, patch: &Patch) -> Result<T> {
        self.send_patch(params, self.patch_request("patch_status", Some("status"), name, params, patch)).await
    }

    /// Patches the `scale` subresource.
    pub async fn patch_scale(&self, name: &str, params: &PatchParams, patch: &Patch) -> Result<Scale> {
        let outcome =
            self.fetch(self.patch_request("patch_scale", Some("scale"), name, params, patch), Single::OURS).await;
        outcome.inspect(|it: &Scale| self.note(params.dry_run, &it.metadata, Write::Part))
    }

    /// Deletes an object. The answer is the object while its deletion is under way, and else often a Status.
    pub async fn delete(&self, name: &str, params: &DeleteParams) -> Result<Either<T, Status>> {
        let reply =
            self.object_or_status(self.request("delete", |url| url.delete(name, params)), self.handling.single).await?;
        match &reply {
            Either::Left(object) => self.note_object(params.dry_run, object, Write::Deletion),
            Either::Right(status) => {
                let uid = status.details.as_ref().map(|details| details.uid.clone()).unwrap_or_default();
                let gone = ObjectMeta {
                    uid,
                    namespace: self.namespace().unwrap_or_default().into(),
                    ..ObjectMeta::named(name)
                };
                self.note(params.dry_run, &gone, Write::Deletion);
            }
        }
        Ok(reply)
    }

    /// [`Self::delete`], with `None` for an object that does not exist.
    pub async fn delete_opt(&self, name: &str, params: &DeleteParams) -> Result<Option<Either<T, Status>>> {
        if_found(self.delete(name, params).await)
    }

    /// Deletes the objects that `selection` matches.
    pub async fn delete_collection<Side>(
        &self,
        params: &DeleteParams,
        selection: &ListParams,
    ) -> Result<Either<T::List, Status>>
    where
        T: ListableObject<Side>,
    {
        let request = self.request("delete_collection", |url| url.delete_collection(params, selection));
        let reply = self.object_or_status(request, T::LIST).await?;
        for object in reply.as_ref().left().map_or(&[][..], T::listed) {
            self.note_object(params.dry_run, object, Write::Deletion);
        }
        Ok(reply)
    }

    /// Tells the controller whose reconciler this is, if any.
    pub(super) fn note(&self, is_dry: bool, metadata: &ObjectMeta, write: Write) {
        if !is_dry {
            own_writes::note(&self.resource, metadata, write);
        }
    }

    pub(super) fn note_object(&self, is_dry: bool, object: &T, write: Write) {
        self.note(is_dry, &(self.handling.metadata)(object), write);
    }

    pub(super) async fn send_patch(&self, params: &PatchParams, request: Built) -> Result<T> {
        self.fetch(request, self.handling.single).await.inspect(|it| self.note_object(params.dry_run, it, Write::Whole))
    }

    async fn object_or_status<R>(&self, request: Built, form: Single<R>) -> Result<Either<R, Status>> {
        let body = self.send(request, form.accept).await?.bytes().await?;
        match (form.decode)(&body, &self.options) {
            Ok(object) => Ok(Either::Left(object)),
            Err(Error::Status(status)) if status.status != "Failure" => Ok(Either::Right(*status)),
            Err(error) => Err(convert::error(error)),
        }
    }

    async fn write(
        &self,
        verb: &'static str,
        params: &PostParams,
        object: &T,
        build: impl Fn(&Request, Vec<u8>) -> Built,
    ) -> Result<T> {
        let outcome = self.write_as(verb, object, (self.handling.outgoing)(object), self.handling.single, build).await;
        outcome.inspect(|it| self.note_object(params.dry_run, it, Write::Whole))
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
            match self.fetch(request, reply).await {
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
