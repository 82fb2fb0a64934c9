//! Server-side apply, and skipping one that would change nothing.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::ops::Deref;

use k8s_types::KindInfo;
use k8s_types::drift::{Action, Change, Reason, Verdict};
use k8s_types::patch::apply::ApplyConfiguration;
use kube::Result;
use kube::api::PatchParams;

use super::Api;
use super::residue::Residue;
use crate::convert::unwritable;
use crate::object::Object;

/// What [`Api::apply`] takes: a `T`, an [`ApplyConfiguration`], or a pointer to one. `Form` is inferred; it only keeps
/// the impls apart.
pub trait Applicable<T, Form>: Sync {
    #[doc(hidden)]
    fn configuration(&self) -> Result<Cow<'_, ApplyConfiguration>>;
}

impl<T: Object> Applicable<T, ()> for T {
    fn configuration(&self) -> Result<Cow<'_, ApplyConfiguration>> {
        ApplyConfiguration::new(self).map(Cow::Owned).map_err(unwritable)
    }
}

impl<T> Applicable<T, Self> for ApplyConfiguration {
    fn configuration(&self) -> Result<Cow<'_, ApplyConfiguration>> {
        Ok(Cow::Borrowed(self))
    }
}

impl<T, Form, P: Deref<Target: Applicable<T, Form>> + Sync> Applicable<T, PhantomData<Form>> for P {
    fn configuration(&self) -> Result<Cow<'_, ApplyConfiguration>> {
        (**self).configuration()
    }
}

/// What [`Api::apply_if_changed`] wrote, and why. It dereferences to the object.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Applied<T> {
    /// The server's reply.
    pub object: T,
    /// What had drifted, or why that could not be known.
    pub verdict: Verdict,
}

impl<T> Applied<T> {
    /// What had drifted. It is empty if that could not be known, as for a new object.
    pub fn changes(&self) -> &[Change] {
        self.verdict.changes()
    }
}

impl<T> Deref for Applied<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.object
    }
}

impl<T: Object> Api<T> {
    /// Server-side apply of the fields that [are set](k8s_types::new), or of an [`ApplyConfiguration`].
    ///
    /// If the object has a `resourceVersion` or a `uid`, the apply fails unless the stored object has the same.
    pub async fn apply<Form>(&self, params: &PatchParams, object: &impl Applicable<T, Form>) -> Result<T> {
        self.send_apply(params, object.configuration()?.into_owned()).await
    }

    /// [`Self::apply`] of the status.
    pub async fn apply_status(&self, params: &PatchParams, object: &T) -> Result<T> {
        self.send_apply(params, ApplyConfiguration::status(object).map_err(unwritable)?).await
    }

    /// [`Self::apply`], unless the `cached` object is [in sync](k8s_types::drift) for the field manager of `params`.
    ///
    /// It gives the server's reply with what had drifted, or `None` if it wrote nothing. With no cached object it
    /// always applies. If the cached one has the right values but no managedFields, it reads the object to see those.
    /// A cache that lags can hide an edit only until that edit's event comes, so reconcile on those.
    ///
    /// A custom resource needs no definition. The defaults that a server adds to it are learnt from the reply to an
    /// apply, or for an object that this process has not applied, from one dry run.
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
    ///     for change in applied.iter().flat_map(|applied| applied.changes()) {
    ///         println!("{change}");
    ///     }
    ///     Ok(applied.as_deref().or(cached).map_or(0, |live| live.status.ready_replicas))
    /// }
    /// ```
    pub async fn apply_if_changed<Form>(
        &self,
        params: &PatchParams,
        object: &impl Applicable<T, Form>,
        cached: Option<&T>,
    ) -> Result<Option<Applied<T>>> {
        const OWNERS_UNKNOWN: Verdict = Verdict::Unknown(Reason::NoManagedFields);
        let configuration = object.configuration()?;
        let manager = params.field_manager.as_deref().unwrap_or_default();
        let mut verdict = self.verdict(&configuration, cached, manager)?;
        let whole = || self.clone().with_decode_options(self.options.skip_managed_fields(false));
        if verdict == OWNERS_UNKNOWN
            && let Ok(live) = whole().get_opt(metadata(&configuration, "name")).await
        {
            verdict = self.verdict(&configuration, live.as_ref(), manager)?;
        }
        if verdict == OWNERS_UNKNOWN {
            let (kind, name) = (&self.resource.kind, metadata(&configuration, "name"));
            self.warn(&format!("the managedFields of {kind} {name:?} cannot be read, so it is applied again"));
        }
        if verdict.is_in_sync() {
            return Ok(None);
        }
        let [api_version, kind] =
            ["apiVersion", "kind"].map(|it| configuration.as_value()[it].as_str().unwrap_or_default());
        if KindInfo::find(api_version, kind).is_some() {
            return Ok(Some(Applied { object: self.send_apply(params, configuration.into_owned()).await?, verdict }));
        }
        let learn = |reply: &T| {
            let left = configuration.drift(reply, manager).unwrap_or(OWNERS_UNKNOWN);
            Residue { uid: &(self.handling.streamed.uid)(reply), manager, configuration: &configuration }.keep(&left);
        };
        if let (Some(cached), Verdict::Drift(changes)) = (cached, &verdict) {
            let uid = (self.handling.streamed.uid)(cached);
            let residue = Residue { uid: &uid, manager, configuration: &configuration };
            // A value that differs is no default.
            if residue.is(&verdict).is_none() && changes.iter().all(|change| change.action != Action::Change) {
                learn(&whole().send_apply(&params.clone().dry_run(), configuration.clone().into_owned()).await?);
            }
            if residue.is(&verdict) == Some(true) {
                return Ok(None);
            }
        }
        let object = self.send_apply(params, configuration.clone().into_owned()).await?;
        learn(&object);
        Ok(Some(Applied { object, verdict }))
    }

    fn verdict(&self, configuration: &ApplyConfiguration, live: Option<&T>, manager: &str) -> Result<Verdict> {
        let Some(live) = live else { return Ok(Verdict::Unknown(Reason::NoLiveObject)) };
        let uid = metadata(configuration, "uid");
        let own = (self.handling.metadata)(live);
        let is_same_object = own.name == metadata(configuration, "name")
            && own.namespace == self.namespace().unwrap_or_default()
            && (uid.is_empty() || own.uid == uid);
        if !is_same_object {
            return Ok(Verdict::Unknown(Reason::OtherObject));
        }
        configuration.drift(live, manager).map_err(unwritable)
    }

    async fn send_apply(&self, params: &PatchParams, configuration: ApplyConfiguration) -> Result<T> {
        let name = metadata(&configuration, "name").to_owned();
        if configuration.is_status() {
            self.patch_status(&name, params, &configuration.into_patch()).await
        } else {
            self.patch(&name, params, &configuration.into_patch()).await
        }
    }
}

fn metadata<'a>(configuration: &'a ApplyConfiguration, field: &str) -> &'a str {
    configuration.as_value()["metadata"][field].as_str().unwrap_or_default()
}
