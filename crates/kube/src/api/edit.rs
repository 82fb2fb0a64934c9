//! Read, edit, and send only the edit.

use std::time::Duration;

use bytes::Bytes;
use k8s_types::json;
use k8s_types::patch::{Patch, edit::Editor};
use kube::api::{GetParams, PatchParams};
use kube::{Error, Result};
use serde_json::Value;

use super::Api;
use super::forms::JSON;
use super::resend::{self, Attempts};
use crate::controller::own_writes::Write;
use crate::convert;
use crate::object::Object;

const CONFLICT: u16 = 409;
const INVALID: u16 = 422;
const ATTEMPTS: u32 = 10;
/// It doubles, so that all the pauses come to five seconds.
const FIRST_PAUSE: Duration = Duration::from_millis(10);

impl<T: Object> Api<T> {
    /// Reads an object, runs `edit` on it, and sends only what that changed, or nothing. Returns the stored object.
    ///
    /// All else stays as the server has it: fields that your type does not know, absent ones, and the spelling of
    /// quantities. If someone else writes in between, it starts over with their version, so `edit` may run up to ten
    /// times; after that the conflict is the error. It never runs on its own result: if kube had to resend the write
    /// and the object does not show the edit, the conflict is the error at once.
    ///
    /// It is an error to edit the status of a kind that has that subresource. Use [`Self::edit_status`].
    ///
    /// ```no_run
    /// use k8s_types::api::apps::v1::Deployment;
    ///
    /// # async fn run(deployments: k8s_types_kube::Api<Deployment>) -> kube::Result<()> {
    /// deployments.edit("web", &Default::default(), |web| web.spec.paused = false).await?;
    /// # Ok(())
    /// # }
    /// ```
    pub async fn edit(&self, name: &str, params: &PatchParams, edit: impl FnMut(&mut T)) -> Result<T> {
        self.edit_through(None, name, params, edit).await
    }

    /// [`Self::edit`] through the `status` subresource. It is an error to edit anything else.
    pub async fn edit_status(&self, name: &str, params: &PatchParams, edit: impl FnMut(&mut T)) -> Result<T> {
        self.edit_through(Some("status"), name, params, edit).await
    }

    async fn edit_through(
        &self,
        subresource: Option<&str>,
        name: &str,
        params: &PatchParams,
        mut edit: impl FnMut(&mut T),
    ) -> Result<T> {
        let (mut attempt, mut refused) = (1, None);
        loop {
            let text = self.get_json(name).await?;
            let stored = (self.handling.single.decode)(&text, &self.options).map_err(convert::error)?;
            let version = (self.handling.streamed.version)(&stored).into_owned();
            if let Some((_, error)) = refused.take().filter(|(at, _)| *at == version) {
                return Err(error);
            }
            let mut editor = Editor::<T>::from_slice(&text).map_err(convert::error)?;
            edit(&mut editor);
            let patch = editor.to_patch().map_err(convert::unwritable)?;
            if patch.is_empty() {
                return Ok(stored);
            }
            self.check_is_writable(&patch, subresource).await?;
            let guarded = patch.clone().with_resource_version(&version);
            let mut request = self.patch_request("patch", subresource, name, params, &guarded);
            let attempts = request.as_mut().map(Attempts::of).unwrap_or_default();
            let status = match self.send_patch(params, request).await {
                Err(Error::Api(status)) if matches!(status.code, CONFLICT | INVALID) => status,
                outcome => return outcome,
            };
            if attempts.are_several() {
                let edited = editor.to_value().map_err(convert::unwritable)?;
                let landed = self.landed(name, &patch, &edited).await?.ok_or(Error::Api(status));
                return landed.inspect(|it| self.note_object(params.dry_run, it, Write::Whole));
            }
            if attempt == ATTEMPTS {
                return Err(Error::Api(status));
            }
            // A server runs the operations before it compares versions, and one fails if its place is gone.
            // Whether that is the cause shows when the object is read again.
            if status.code == INVALID {
                refused = Some((version, Error::Api(status)));
            }
            tokio::time::sleep(FIRST_PAUSE * 2u32.pow(attempt - 1)).await;
            attempt += 1;
        }
    }

    /// The patch applies to the server's JSON, so that is what it has to be made from.
    async fn get_json(&self, name: &str) -> Result<Bytes> {
        self.send(self.request("get", |url| url.get(name, &GetParams::default())), JSON).await?.bytes().await
    }

    /// The stored object, if it shows the edit.
    async fn landed(&self, name: &str, patch: &Patch, edited: &Value) -> Result<Option<T>> {
        let text = self.get_json(name).await?;
        if !resend::shows(patch, edited, &json::from_slice(&text).map_err(convert::error)?) {
            return Ok(None);
        }
        (self.handling.single.decode)(&text, &self.options).map(Some).map_err(convert::error)
    }

    /// A server answers a write on the wrong side of the status with success, and ignores it.
    async fn check_is_writable(&self, patch: &Patch, subresource: Option<&str>) -> Result<()> {
        let is_in_status = |place: &str| place == "/status" || place.starts_with("/status/");
        let Some(place) = resend::places(patch).find(|place| is_in_status(place) != subresource.is_some()) else {
            return Ok(());
        };
        if subresource.is_none() && !self.has_status_subresource().await? {
            return Ok(());
        }
        let call = if subresource.is_some() { "edit" } else { "edit_status" };
        let problem = format!("the server would ignore the edit of {place}; use `{call}` for that");
        Err(Error::BuildRequest(kube::core::request::Error::Validation(problem)))
    }
}
