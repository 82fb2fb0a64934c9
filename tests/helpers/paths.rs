use std::collections::HashMap;

use k8s_types::KindInfo;
use k8s_types::api::core::v1::{Namespace, Node, Pod};
use k8s_types::url::{PathError, ResourcePath, object_path};
use serde_json::json;

use crate::{awkward_text, read};

#[test]
fn paths_follow_the_scope() {
    let (pods, nodes) = (ResourcePath::of::<Pod>(), ResourcePath::of::<Node>());
    assert_eq!(pods.subresource(Some("shop"), "web", "log").unwrap(), "/api/v1/namespaces/shop/pods/web/log");
    assert_eq!(nodes.object(None, "a:b?c#é").unwrap(), "/api/v1/nodes/a:b%3Fc%23%C3%A9");
    assert!(matches!(pods.object(None, "web"), Err(PathError::MissingNamespace { .. })));
    assert!(matches!(nodes.collection(Some("shop")), Err(PathError::UnexpectedNamespace { .. })));
    let stray = json!({"metadata": {"name": "a", "namespace": "shop"}});
    assert_eq!(object_path(&read::<Node>(&stray)).unwrap(), "/api/v1/nodes/a");
    assert_eq!(object_path(&read::<Pod>(&stray)).unwrap(), "/api/v1/namespaces/shop/pods/a");
}

#[test]
fn no_part_can_lead_to_another_resource() {
    let pods = ResourcePath::of::<Pod>();
    for bad in ["", ".", "..", "a/b", "%2e%2e"] {
        let outcomes = [
            ("name", pods.object(Some("shop"), bad)),
            ("namespace", pods.collection(Some(bad))),
            ("subresource", pods.subresource(Some("shop"), "web", bad)),
            ("version", ResourcePath::new("a.io", bad, "things", false).collection(None)),
            ("plural", ResourcePath::new("a.io", "v1", bad, false).collection(None)),
        ];
        for (expected, outcome) in outcomes {
            assert!(matches!(outcome, Err(PathError::Segment { part, .. }) if part == expected), "{expected} {bad:?}");
        }
    }
    assert!(ResourcePath::new("..", "v1", "things", false).collection(None).is_err());
    let namespaces = ResourcePath::of::<Namespace>();
    assert!(matches!(namespaces.subresource(None, "shop", "secrets"), Err(PathError::NamespaceSubresource { .. })));
}

#[test]
fn different_names_have_different_paths_of_one_shape() {
    let (rng, mut seen) = (&mut fastrand::Rng::with_seed(5), HashMap::new());
    for _ in 0..10_000 {
        let names = (awkward_text(rng), awkward_text(rng));
        let Ok(path) = ResourcePath::of::<Pod>().object(Some(&names.0), &names.1) else { continue };
        assert!(path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/%.".contains(&byte)), "{path}");
        assert_eq!(path.split('/').filter(|segment| !["", ".", ".."].contains(segment)).count(), 6, "{path}");
        assert_eq!(*seen.entry(path).or_insert(names.clone()), names);
    }
    assert!(seen.len() > 1000);
}

#[test]
fn every_kind_with_a_plural_has_paths_for_all_its_subresources() {
    for info in KindInfo::all() {
        let Some(plural) = info.plural else {
            assert!(matches!(ResourcePath::from_kind(info), Err(PathError::NoUrl { kind, .. }) if kind == info.kind));
            continue;
        };
        let (resource, namespace) = (ResourcePath::from_kind(info).unwrap(), info.namespaced.then_some("n"));
        assert!(resource.collection(None).unwrap().ends_with(&format!("/{}/{plural}", info.api_version)));
        for name in info.subresources {
            assert!(resource.subresource(namespace, "x", name).unwrap().ends_with(&format!("/{plural}/x/{name}")));
        }
    }
}
