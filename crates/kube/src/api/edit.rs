//! Read, edit, and send only the edit.

use std::time::Duration;

use http::StatusCode;
use k8s_types::patch::edit::Editor;
use kube::api::{GetParams, PatchParams};
use kube::{Error, Result};

use super::Api;
use super::forms::JSON;
use crate::{ApiObject, convert};

const ATTEMPTS: u32 = 10;
/// It doubles, so that all the pauses come to five seconds.
const FIRST_PAUSE: Duration = Duration::from_millis(10);

impl<T: ApiObject> Api<T> {
    /// Reads an object, runs `edit` on it, and sends only what that changed, or nothing. Returns the stored object.
    ///
    /// All else stays as the server has it: fields that your type does not know, absent ones, and the spelling of
    /// quantities. If someone else writes in between, it starts over with their version, so `edit` may run up to ten
    /// times; after that the conflict is the error. For the status, use [`Self::edit_status`].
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

    /// [`Self::edit`] through the `status` subresource.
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
            // The patch applies to the server's JSON, so that is what it has to be made from.
            let request = self.request("get", |url| url.get(name, &GetParams::default()));
            let text = self.send(request, JSON).await?.bytes().await?;
            let stored = (T::HANDLING.single.decode)(&text, &self.options).map_err(convert::error)?;
            let version = (T::HANDLING.streamed.version)(&stored).into_owned();
            if let Some((_, error)) = refused.take().filter(|(at, _)| *at == version) {
                return Err(error);
            }
            let mut editor = Editor::<T>::from_slice(&text).map_err(convert::error)?;
            edit(&mut editor);
            let patch = editor.to_patch().map_err(convert::unwritable)?;
            if patch.is_empty() {
                return Ok(stored);
            }
            let request =
                self.patch_request("patch", subresource, name, params, &patch.with_resource_version(&version));
            match self.fetch(request, T::HANDLING.single).await {
                outcome if attempt == ATTEMPTS => return outcome,
                Err(Error::Api(status)) if status.code == StatusCode::CONFLICT => {}
                // A server runs the operations before it compares versions, and one fails if its place is gone.
                // Whether that is the cause shows when the object is read again.
                Err(Error::Api(status)) if status.code == StatusCode::UNPROCESSABLE_ENTITY => {
                    refused = Some((version, Error::Api(status)));
                }
                outcome => return outcome,
            }
            tokio::time::sleep(FIRST_PAUSE * 2u32.pow(attempt - 1)).await;
            attempt += 1;
        }
    }
}
