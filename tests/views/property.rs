use fastrand::Rng;
use k8s_types::api::apiextensions::v1::CustomResourceDefinition;
use k8s_types::api::core::v1::{ConfigMap, Event, PodList, PodView};
use k8s_types::prost::Message;
use k8s_types::view::{View, Viewable};
use k8s_types::{json, protobuf};

use crate::agreement::Agrees;
use crate::mutate::{damage, mutate};
use crate::support::{capture, pod};

const CASES: u64 = 2000;

fn check<T: Viewable + Message>(original: &T, also: impl Fn(&T::View<'_>, &T))
where
    for<'a> T::View<'a>: Agrees<T>,
{
    let (mut changed, mut refused) = (0, 0);
    for seed in 0..CASES {
        let mut rng = Rng::with_seed(seed);
        let mut bytes = (0..rng.u8(1..8)).fold(original.encode_to_vec(), |bytes, _| mutate(&bytes, &mut rng));
        match rng.u8(..8) {
            0 => bytes.extend(mutate(&original.encode_to_vec(), &mut rng)),
            1 => bytes = damage(&bytes, &mut rng),
            _ => {}
        }
        let (view, decoded) = (<T::View<'_>>::from_bare(&bytes), T::decode(&bytes[..]).ok());
        // It reads everything in either case, and must not panic.
        let agrees = view.clone().agrees(decoded.as_ref());
        assert_eq!(view.decode().ok(), decoded, "seed {seed}");
        let Some(decoded) = decoded else {
            refused += 1;
            continue;
        };
        assert!(agrees, "seed {seed}: {bytes:02x?}");
        also(&view, &decoded);
        changed += u64::from(decoded != *original);
    }
    assert!(changed > CASES / 5 && refused > CASES / 20, "{changed} changed, {refused} refused");
}

#[test]
fn a_view_of_a_pod_gives_the_decoders_values() {
    check(&pod(), |view: &PodView<'_>, pod| {
        assert_eq!(view.metadata().unwrap().decode().unwrap(), pod.metadata);
        assert_eq!(view.spec().unwrap().decode().unwrap(), pod.spec);
    });
}

#[test]
fn a_view_of_a_pods_parts_gives_the_decoders_values() {
    let pod = pod();
    check(&pod.metadata, |_, _| {});
    check(&pod.spec.containers[0], |_, _| {});
    check(&pod.spec.volumes[1], |_, _| {});
    check(&pod.spec.ephemeral_containers[0], |_, _| {});
    check(&*pod.spec.security_context.unwrap(), |_, _| {});
}

#[test]
fn a_view_of_a_list_gives_the_decoders_values() {
    let list = r#"{"metadata":{"continue":"c","remainingItemCount":4},"items":[{"metadata":{"name":"a"}},{}]}"#;
    check(&json::from_str::<PodList>(list).unwrap(), |view, list| {
        assert!(view.items().unwrap().map(|item| item.unwrap().decode().unwrap()).eq(list.items.clone()));
    });
}

#[test]
fn a_view_of_bytes_and_times_gives_the_decoders_values() {
    check(&protobuf::from_slice::<ConfigMap>(&capture("configmap.pb")).unwrap(), |_, _| {});
    let event = r#"{"firstTimestamp":"2031-07-09T14:05:33Z","count":2,"eventTime":"2031-07-09T14:05:33.250001Z"}"#;
    check(&json::from_str::<Event>(event).unwrap(), |_, _| {});
}

#[test]
fn a_view_of_a_schema_gives_the_decoders_values() {
    let mut definition: CustomResourceDefinition = protobuf::from_slice(&capture("crd.pb")).unwrap();
    let schema = definition.spec.versions.remove(0).schema.unwrap().open_api_v3_schema.unwrap();
    check(&schema.properties["spec"], |_, _| {});
}
