use std::borrow::Cow;

use k8s_types::api::apps::v1::{Deployment, DeploymentView};
use k8s_types::api::core::v1::{ConfigMap, ConfigMapView, Pod, PodList, PodListView, PodView};
use k8s_types::prost::Message;
use k8s_types::view::View;
use k8s_types::{DecodeOptions, Error, Packed, protobuf};

use crate::agreement::Agrees;
use crate::support::wire::{entry, field, nested, number};
use crate::support::{capture, heap, path_of, pod};

#[test]
fn reading_what_a_server_writes_allocates_nothing() {
    let list = PodList { items: vec![pod(), Pod::default()], ..Default::default() };
    let (list_body, map_body, body) = (protobuf::to_vec(&list), capture("configmap.pb"), capture("deployment.pb"));
    let map: ConfigMap = protobuf::from_slice(&map_body).unwrap();
    let deployment: Deployment = protobuf::from_slice(&body).unwrap();
    let packed = Packed::new(&list.items[0]);
    let ((), usage) = heap::measure(|| {
        assert!(PodListView::from_slice(&list_body).agrees(Some(&list)));
        assert!(ConfigMapView::from_slice(&map_body).agrees(Some(&map)));
        assert!(packed.view().agrees(Some(&list.items[0])));
        let view = DeploymentView::from_slice(&body).unwrap();
        assert!(view.metadata().agrees(Some(&deployment.metadata)));
        assert!(view.spec().unwrap().template().agrees(Some(&deployment.spec.template)));
    });
    assert_eq!(usage.allocations, 0);
}

#[test]
fn the_comparison_notices_a_difference_of_each_shape() {
    let bytes = pod().encode_to_vec();
    let edits: [fn(&mut Pod); 6] = [
        |pod| pod.spec.priority = None,
        |pod| pod.spec.containers[1].name.clear(),
        |pod| pod.metadata.finalizers.push("more".into()),
        |pod| _ = pod.metadata.finalizers.pop(),
        |pod| _ = pod.metadata.labels.insert("tier", "other".into()),
        |pod| _ = pod.metadata.labels.insert("zone", "".into()),
    ];
    for edit in edits {
        let mut other = pod();
        edit(&mut other);
        assert!(!PodView::from_bare(&bytes).agrees(Some(&other)));
    }
}

#[test]
fn inline_structs_are_flat_and_any_part_decodes() -> Result<(), Error> {
    let (pod, bytes) = (pod(), pod().encode_to_vec());
    let spec = PodView::from_bare(&bytes).spec()?;
    let volume = spec.volumes()?.nth(1).unwrap()?;
    assert!(volume.empty_dir()?.is_none());
    assert_eq!(volume.config_map()?.unwrap().name()?, "web");
    assert_eq!(volume.decode()?, pod.spec.volumes[1]);
    let probe = spec.containers()?.next().unwrap()?.liveness_probe()?.unwrap();
    assert_eq!(probe.http_get()?.unwrap().decode()?.path, "/healthz");
    let lean = PodView::from_bare(&bytes).metadata()?.decode_with(&DecodeOptions::new().skip_managed_fields(true))?;
    assert!(lean.managed_fields.is_empty() && lean.name == "web-0");
    Ok(())
}

#[test]
fn maps_come_in_wire_order_and_the_later_entry_wins() -> Result<(), Error> {
    let bytes = [entry(2, "b", "1"), entry(2, "a", b"\xff"), entry(2, "b", "2"), field(2, "")].concat();
    let data = ConfigMapView::from_bare(&bytes).data()?;
    let entries: Vec<_> = data.clone().collect::<Result<_, _>>()?;
    let expected = [("b", "1"), ("a", "\u{fffd}"), ("b", "2"), ("", "")];
    assert_eq!(entries, expected.map(|(key, value)| (Cow::from(key), Cow::from(value))));
    assert!(matches!((data.get("b")?, data.get("c")?), (Some(Cow::Borrowed("2")), None)));
    Ok(())
}

#[test]
fn a_view_checks_the_kind_and_only_what_it_reads() {
    assert!(matches!(PodView::from_slice(&capture("service.pb")), Err(Error::WrongKind { .. })));
    assert!(matches!(PodView::from_slice(&capture("status-not-found.pb")), Err(Error::Status(_))));

    let bytes = [nested(&[1, 1], "web"), field(2, number(10, 1)), field(3, b"\x12\x00\x12\x7f")].concat();
    let view = PodView::from_bare(&bytes);
    assert_eq!(view.metadata().unwrap().name().unwrap(), "web");
    assert_eq!(path_of(&view.spec().unwrap().node_name().unwrap_err()), "PodSpec.nodeName");
    let conditions: Vec<_> = view.status().unwrap().conditions().unwrap().collect();
    assert!(matches!(conditions[..], [Ok(_), Err(Error::Syntax { .. })]));
}
