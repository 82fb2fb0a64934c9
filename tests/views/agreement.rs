//! Walks a view beside a decoded value. The fields below cover every type and shape that a view can give.

use std::borrow::Cow;

use k8s_types::api::apiextensions::v1::*;
use k8s_types::api::core::v1::*;
use k8s_types::api::meta::v1::*;
use k8s_types::view::{ListView, MapView};
use k8s_types::{ByteString, Error, IntOrString, Map, MicroTime, Quantity, Str, Time};

pub trait Agrees<T> {
    /// Reads everything, and compares it with `expected` if there is one. It allocates nothing of its own.
    fn agrees(self, expected: Option<&T>) -> bool;
}

impl<V: Agrees<T>, T> Agrees<T> for Result<V, Error> {
    fn agrees(self, expected: Option<&T>) -> bool {
        self.is_ok_and(|value| value.agrees(expected))
    }
}

macro_rules! leaves {
    ($($viewed:ty, $decoded:ty, $same:expr;)*) => {$(
        impl Agrees<$decoded> for $viewed {
            fn agrees(self, expected: Option<&$decoded>) -> bool {
                let same: fn(&Self, &$decoded) -> bool = $same;
                expected.is_some_and(|expected| same(&self, expected))
            }
        }
    )*};
}

leaves! {
    bool, bool, PartialEq::eq;
    i32, i32, PartialEq::eq;
    i64, i64, PartialEq::eq;
    f64, f64, |left, right| left.to_bits() == right.to_bits();
    Time, Time, PartialEq::eq;
    MicroTime, MicroTime, PartialEq::eq;
    Quantity, Quantity, PartialEq::eq;
    IntOrString, IntOrString, PartialEq::eq;
    Cow<'_, str>, Str, |left, right| left == right;
    &[u8], ByteString, |left, right| *left == &right[..];
    &[u8], FieldsV1, |left, right| *left == right.as_bytes();
    &[u8], JSON, |left, right| *left == right.as_bytes();
}

impl<V: Agrees<T>, T> Agrees<Option<T>> for Option<V> {
    fn agrees(self, expected: Option<&Option<T>>) -> bool {
        match self {
            Some(value) => value.agrees(expected.and_then(Option::as_ref)),
            None => matches!(expected, Some(None)),
        }
    }
}

impl<V: Agrees<T>, T> Agrees<Vec<T>> for ListView<'_, V> {
    fn agrees(self, expected: Option<&Vec<T>>) -> bool {
        let mut items = expected.into_iter().flatten();
        let mismatches = self.map(|item| item.agrees(items.next())).filter(|agrees| !agrees).count();
        mismatches == 0 && items.next().is_none()
    }
}

impl<V: Agrees<T> + Clone, T> Agrees<Map<T>> for MapView<'_, V> {
    fn agrees(self, expected: Option<&Map<T>>) -> bool {
        let (mut entries, mut keys, mut agrees) = (self.clone(), 0, true);
        while let Some(entry) = entries.next() {
            let Ok((key, value)) = entry else { return false };
            let expected = expected.and_then(|map| map.get(&key));
            // Of two entries with one key, the later counts.
            if !matches!(entries.get(&key), Ok(Some(_))) {
                keys += 1;
                agrees &= value.agrees(expected);
            }
        }
        let finds = |(key, value): (&Str, &T)| {
            self.get(key).is_ok_and(|found| found.is_some_and(|found| found.agrees(Some(value))))
        };
        agrees && expected.is_some_and(|map| map.len() == keys && map.iter().take(1).all(finds))
    }
}

macro_rules! messages {
    ($($view:ident $message:ident: $($field:ident)*;)*) => {$(
        impl Agrees<$message> for $view<'_> {
            fn agrees(self, expected: Option<&$message>) -> bool {
                true $(& self.$field().agrees(expected.map(|message| &message.$field)))*
            }
        }

        impl Agrees<Box<$message>> for $view<'_> {
            fn agrees(self, expected: Option<&Box<$message>>) -> bool {
                Agrees::<$message>::agrees(self, expected.map(|message| &**message))
            }
        }
    )*};
}

messages! {
    PodListView PodList: metadata items;
    ListMetaView ListMeta: resource_version continue_ remaining_item_count;
    PodView Pod: metadata spec status;
    ObjectMetaView ObjectMeta: name namespace uid resource_version generation creation_timestamp deletion_timestamp
        labels annotations finalizers managed_fields;
    ManagedFieldsEntryView ManagedFieldsEntry: manager time fields_v1;
    PodSpecView PodSpec: volumes containers ephemeral_containers node_name host_network priority
        termination_grace_period_seconds security_context overhead;
    VolumeView Volume: name empty_dir config_map;
    EmptyDirVolumeSourceView EmptyDirVolumeSource: medium size_limit;
    ConfigMapVolumeSourceView ConfigMapVolumeSource: name default_mode optional;
    ContainerView Container: name image args ports resources liveness_probe;
    EphemeralContainerView EphemeralContainer: name target_container_name args liveness_probe;
    ContainerPortView ContainerPort: name container_port;
    ResourceRequirementsView ResourceRequirements: limits requests;
    ProbeView Probe: http_get period_seconds;
    HTTPGetActionView HTTPGetAction: path port;
    PodSecurityContextView PodSecurityContext: run_as_non_root supplemental_groups;
    PodStatusView PodStatus: phase start_time conditions;
    PodConditionView PodCondition: type_ status last_probe_time last_transition_time;
    PodTemplateSpecView PodTemplateSpec: metadata spec;
    ConfigMapView ConfigMap: metadata immutable data binary_data;
    EventView Event: first_timestamp count event_time;
    JSONSchemaPropsView JSONSchemaProps: type_ default maximum minimum multiple_of enum_ required items properties
        additional_properties;
    JSONSchemaPropsOrArrayView JSONSchemaPropsOrArray: schema;
    JSONSchemaPropsOrBoolView JSONSchemaPropsOrBool: allows schema;
}
