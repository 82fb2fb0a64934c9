//! An apply that is skipped when it would change nothing.

use k8s_types::patch::apply::ApplyConfiguration;
use kube::Result;
use kube::api::PatchParams;

use super::Api;
use crate::ApiObject;
use crate::convert::unwritable;

impl<T: ApiObject> Api<T> {
    /// [`Self::apply`], unless the `cached` object is [in sync](k8s_types::drift) for the field manager of `params`.
    ///
    /// It gives the server's reply, or `None` if it sent nothing. With no cached object, or one without managedFields,
    /// it always applies. A cache that lags can hide an edit only until that edit's event comes, so reconcile on those.
    ///
    /// ```
    /// use k8s_types::api::apps::v1::Deployment;
    /// use k8s_types_kube::{Api, Kube};
    /// use kube::api::PatchParams;
    /// use kube::runtime::reflector::{ObjectRef, Store};
    ///
    /// async fn ready(api: &Api<Deployment>, store: &Store<Kube<Deployment>>, wanted: &Deployment) -> kube::Result<i32> {
    ///     let cached = store.get(&ObjectRef::new(&wanted.metadata.name).within(&wanted.metadata.namespace));
    ///     let cached = cached.as_ref().map(|cached| &***cached);
    ///     let applied = api.apply_if_changed(&PatchParams::apply("shop").force(), wanted, cached).await?;
    ///     Ok(applied.as_ref().or(cached).map_or(0, |live| live.status.ready_replicas))
    /// }
    /// ```
    pub async fn apply_if_changed(&self, params: &PatchParams, object: &T, cached: Option<&T>) -> Result<Option<T>> {
        let configuration = ApplyConfiguration::new(object).map_err(unwritable)?;
        let (name, place) = ((T::HANDLING.streamed.name)(object), self.namespace().unwrap_or_default());
        let is_in_sync = |(cached, manager): (&T, &str)| {
            (T::HANDLING.streamed.name)(cached) == name
                && (T::HANDLING.namespace)(cached) == place
                && configuration.drift(cached, manager).is_ok_and(|verdict| verdict.is_in_sync())
        };
        if cached.zip(params.field_manager.as_deref()).is_some_and(is_in_sync) {
            return Ok(None);
        }
        self.patch(&name, params, &configuration.into_patch()).await.map(Some)
    }
}
