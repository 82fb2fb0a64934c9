//! Whether a kind's status is written apart from the rest.

use k8s_types::KindInfo;
use k8s_types::api::meta::v1::APIResourceList;
use kube::Result;

use super::Api;
use super::forms::{JSON, Single};
use crate::object::Object;

impl<T: Object> Api<T> {
    /// For a custom resource it asks discovery, which every user may read.
    pub(super) async fn has_status_subresource(&self) -> Result<bool> {
        let api_version = &self.resource.api_version;
        if let Some(info) = KindInfo::find(api_version, &self.resource.kind) {
            return Ok(info.subresources.contains(&"status"));
        }
        let request = http::Request::get(format!("/apis/{api_version}")).body(Vec::new());
        let request = request.map_err(kube::core::request::Error::BuildRequest);
        let served: APIResourceList = self.fetch(request, Single { accept: JSON, ..Single::OURS }).await?;
        let wanted = format!("{}/status", self.resource.plural);
        Ok(served.resources.iter().any(|resource| resource.name == wanted))
    }
}
