//! Whether a kind's status is written apart from the rest.

use k8s_types::KindInfo;
use k8s_types::api::meta::v1::APIResourceList;
use kube::{Resource, Result};

use super::Api;
use super::forms::{JSON, Single};
use crate::{ApiObject, Kube};

impl<T: ApiObject> Api<T> {
    /// For a custom resource it asks discovery, which every user may read.
    pub(super) async fn has_status_subresource(&self) -> Result<bool> {
        let api_version = Kube::<T>::api_version(&());
        if let Some(info) = KindInfo::find(&api_version, &self.kind) {
            return Ok(info.subresources.contains(&"status"));
        }
        let request = http::Request::get(format!("/apis/{api_version}")).body(Vec::new());
        let request = request.map_err(kube::core::request::Error::BuildRequest);
        let served: APIResourceList = self.fetch(request, Single { accept: JSON, ..Single::OURS }).await?;
        let wanted = format!("{}/status", Kube::<T>::plural(&()));
        Ok(served.resources.iter().any(|resource| resource.name == wanted))
    }
}
