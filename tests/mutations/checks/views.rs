//! A view reads any bytes without a panic, and gives the decoder's values for those that the decoder accepts.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Debug;

use k8s_types::api::apiextensions::v1::{CustomResourceDefinition, CustomResourceDefinitionView, JSONSchemaPropsView};
use k8s_types::api::apps::v1::{Deployment, DeploymentView};
use k8s_types::api::core::v1::{ConfigMap, ConfigMapView, Pod, PodSpecView, PodView, Service, ServiceView};
use k8s_types::api::meta::v1::ObjectMetaView;
use k8s_types::api::{apiextensions, core, meta};
use k8s_types::view::{ListView, MapView, View};
use k8s_types::{Error, Map, protobuf};

use crate::support::{binaries, files};

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = [files(&["pb", "value"]), binaries("manifest", "proto")].concat();
    seeds.retain(|seed| check(seed));
    seeds
}

/// Compares a view with what the decoder made of the same bytes, if it accepted them.
macro_rules! same {
    ($view:expr, $decoded:expr, |$it:ident| $expected:expr) => {
        match ($view, $decoded) {
            (seen, Some($it)) => {
                assert!(
                    seen.as_ref().is_ok_and(|seen| *seen == $expected),
                    "{} is the decoder's\n{seen:?}",
                    stringify!($view)
                )
            }
            (seen, None) => _ = seen.map_err(|error: Error| error.to_string()),
        }
    };
}

pub fn check(input: &[u8]) -> bool {
    kind::<PodView>(input, protobuf::from_slice(input).ok(), |view, pod: Option<&Pod>| {
        inner(view.metadata(), pod.map(|it| &it.metadata), metadata);
        inner(view.spec(), pod.map(|it| &it.spec), pod_spec);
    }) | kind::<DeploymentView>(input, protobuf::from_slice(input).ok(), |view, deployment: Option<&Deployment>| {
        inner(view.metadata(), deployment.map(|it| &it.metadata), metadata);
        inner(view.spec(), deployment.map(|it| &it.spec), |view, spec| {
            same!(view.replicas(), spec, |it| it.replicas);
            same!(view.paused(), spec, |it| it.paused);
            inner(view.template().and_then(|view| view.spec()), spec.map(|it| &it.template.spec), pod_spec);
        });
    }) | kind::<ServiceView>(input, protobuf::from_slice(input).ok(), |view, service: Option<&Service>| {
        each(view.spec().and_then(|view| view.ports()), service.map(|it| &it.spec.ports), |view, port| {
            same!(view.port(), port, |it| it.port);
            same!(view.target_port(), port, |it| it.target_port);
        });
    }) | kind::<ConfigMapView>(input, protobuf::from_slice(input).ok(), |view, map: Option<&ConfigMap>| {
        same!(view.immutable(), map, |it| it.immutable);
        entries(view.binary_data(), map.map(|it| &it.binary_data), |seen, value| *seen == value.as_slice());
    }) | kind::<CustomResourceDefinitionView>(input, protobuf::from_slice(input).ok(), definition)
}

fn definition(view: &CustomResourceDefinitionView<'_>, decoded: Option<&CustomResourceDefinition>) {
    each(view.spec().and_then(|view| view.versions()), decoded.map(|it| &it.spec.versions), |view, version| {
        pointer(view.schema(), version.map(|it| &it.schema), |view, validation| {
            pointer(view.open_api_v3_schema(), validation.map(|it| &it.open_api_v3_schema), schema);
        });
    });
}

fn schema(view: &JSONSchemaPropsView<'_>, decoded: Option<&apiextensions::v1::JSONSchemaProps>) {
    same!(view.maximum().map(|it| it.map(f64::to_bits)), decoded, |it| it.maximum.map(f64::to_bits));
    entries(view.properties(), decoded.map(|it| &it.properties), |view, value| {
        schema(view, Some(value));
        view.decode().is_ok_and(|seen| seen == *value)
    });
}

fn metadata(view: &ObjectMetaView<'_>, decoded: Option<&meta::v1::ObjectMeta>) {
    same!(view.name(), decoded, |it| it.name.as_str());
    same!(view.generation(), decoded, |it| it.generation);
    same!(view.creation_timestamp(), decoded, |it| it.creation_timestamp);
    same!(view.deletion_timestamp(), decoded, |it| it.deletion_timestamp);
    same!(all(view.finalizers()), decoded, |it| it.finalizers.iter().map(|name| name.as_str()).collect::<Vec<_>>());
    entries(view.labels(), decoded.map(|it| &it.labels), |seen, value| seen == value.as_str());
    each(view.managed_fields(), decoded.map(|it| &it.managed_fields), |view, entry| {
        let raw = view.fields_v1().map(|raw| raw.filter(|raw| *raw != b"null").unwrap_or_default());
        same!(raw, entry, |it| it
            .fields_v1
            .as_ref()
            .map(|raw| raw.as_bytes())
            .filter(|raw| *raw != b"null")
            .unwrap_or_default());
    });
}

fn pod_spec(view: &PodSpecView<'_>, decoded: Option<&core::v1::PodSpec>) {
    pointer(view.security_context(), decoded.map(|it| &it.security_context), |view, context| {
        same!(all(view.supplemental_groups()), context, |it| it.supplemental_groups);
    });
    each(view.volumes(), decoded.map(|it| &it.volumes), |view, volume| {
        pointer(view.empty_dir(), volume.map(|it| &it.empty_dir), |view, directory| {
            same!(view.size_limit(), directory, |it| it.size_limit);
        });
        pointer(view.config_map(), volume.map(|it| &it.config_map), |view, source| {
            same!(view.name(), source, |it| it.name.as_str());
        });
    });
    each(view.containers(), decoded.map(|it| &it.containers), |view, container| {
        same!(view.image(), container, |it| it.image.as_str());
        let limits = view.resources().and_then(|view| view.limits());
        entries(limits, container.map(|it| &it.resources.limits), |seen, value| seen == value);
        pointer(view.readiness_probe(), container.map(|it| &it.readiness_probe), |view, probe| {
            pointer(view.http_get(), probe.map(|it| &it.http_get), |view, get| same!(view.port(), get, |it| it.port));
        });
    });
}

fn kind<'a, V: View<'a, Message: k8s_types::Kind>>(
    input: &'a [u8],
    decoded: Option<V::Message>,
    fields: impl Fn(&V, Option<&V::Message>),
) -> bool {
    fields(&V::from_bare(input), None);
    inner(V::from_slice(input), decoded.as_ref(), fields);
    decoded.is_some()
}

fn inner<'a, V: View<'a>>(
    view: Result<V, Error>,
    decoded: Option<&V::Message>,
    fields: impl Fn(&V, Option<&V::Message>),
) {
    let Ok(view) = view else { return assert!(decoded.is_none(), "a view reads what the decoder accepts") };
    same!(view.decode(), decoded, |it| *it);
    fields(&view, decoded);
}

fn pointer<'a, V: View<'a>>(
    view: Result<Option<V>, Error>,
    decoded: Option<&Option<Box<V::Message>>>,
    fields: impl Fn(&V, Option<&V::Message>),
) {
    let view = view.transpose();
    assert!(decoded.is_none_or(|it| it.is_some() == view.is_some()), "a pointer is set in both or neither");
    view.into_iter().for_each(|view| inner(view, decoded.and_then(Option::as_deref), &fields));
}

fn all<T>(list: Result<ListView<'_, T>, Error>) -> Result<Vec<T>, Error> {
    list?.collect()
}

fn each<'a, V: View<'a>>(
    list: Result<ListView<'a, V>, Error>,
    decoded: Option<&Vec<V::Message>>,
    fields: impl Fn(&V, Option<&V::Message>),
) {
    let views: Vec<_> = list.into_iter().flatten().collect();
    assert!(decoded.is_none_or(|it| it.len() == views.len()), "a list has the decoder's length");
    views.into_iter().enumerate().for_each(|(at, view)| inner(view, decoded.map(|it| &it[at]), &fields));
}

fn entries<V: Debug, T>(
    map: Result<MapView<'_, V>, Error>,
    decoded: Option<&Map<T>>,
    is_same: impl Fn(&V, &T) -> bool,
) {
    let Ok(map) = map else { return assert!(decoded.is_none(), "a view reads the maps that the decoder accepts") };
    for (key, value) in decoded.into_iter().flatten() {
        assert!(map.get(key).unwrap().is_some_and(|seen| is_same(&seen, value)), "a map has the decoder's values");
    }
    let keys = map.collect::<Result<BTreeMap<Cow<'_, str>, V>, _>>().map(|seen| seen.len());
    same!(keys, decoded, |it| it.len());
}
