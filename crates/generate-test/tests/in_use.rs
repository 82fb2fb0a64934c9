//! A generated kind works as a built-in one does.

use std::sync::Arc;

use futures::StreamExt;
use k8s_types::api::core::v1::{SecretKeySelector, Service, Toleration};
use k8s_types::api::meta::v1::{Condition, LabelSelector, ObjectMeta};
use k8s_types::{AnyObject, Time, json, new, prelude::*, protobuf, yaml};
use k8s_types_generate_test::bee_keeping_example_com::{v1, v1::*, v1beta1};
use k8s_types_kube::{Action, Api, CacheWriter, Cached, Controller};
use k8s_types_testing::Server;
use k8s_types_validate::validate;
use kube::api::PatchParams;
use serde_json::{Value, json};

fn hive() -> Hive {
    new!(Hive {
        metadata: ObjectMeta::named("north"),
        spec: HiveSpec { frames: 0, open: Some(false), visitors: vec![] }
    })
}

#[test]
fn parts_are_shared_and_built_in_ones_are_ours() {
    let HiveSpec { selector, password_secret, lock, tolerations, keeper, mut visitors, .. } = hive().spec;
    let _: (Option<Box<LabelSelector>>, Option<Box<SecretKeySelector>>, Vec<Toleration>) =
        (selector, password_secret, tolerations);
    // Nothing says that this one is about a Secret.
    let _: Option<Box<Lock>> = lock;
    visitors.extend(keeper.map(|keeper| *keeper));
    let older = v1beta1::Hive { spec: hive().spec, ..Default::default() };
    assert_eq!((v1beta1::Hive::API_VERSION, older.spec), ("bee-keeping.example.com/v1beta1", hive().spec));
}

#[test]
fn zeros_nulls_and_the_unknown_come_back() {
    let spec = json!({"type": "Newer", "frames": 0, "open": false, "weight": 0.5, "queen": null, "notes": null, "newer": {"a": null},
        "gaps": [null, ""], "grid": [[], [0]], "routes": {"a": []}, "3 \"é\"": "", "keeper": {}, "wide": {"f00": "", "f65": ""},
        "guest": {"apiVersion": "v1", "kind": "Pod"}, "selector": {"matchLabels": {}}, "tolerations": [{"key": ""}], "port": 0});
    let sent = json!({"apiVersion": Hive::API_VERSION, "kind": "Hive", "metadata": {"name": "a"}, "spec": spec});
    let mut hive: Hive = serde_json::from_value(sent.clone()).unwrap();
    assert_eq!(json!(hive), sent);
    assert_eq!(yaml::from_str::<Value>(&yaml::to_string(&hive).unwrap()).unwrap(), sent);
    assert_eq!(hive.list_unknown_fields()[0].path, "spec.newer");
    hive.spec.queen = "Ada".into();
    assert_eq!(json!(hive)["spec"]["queen"], "Ada");
    assert!(protobuf::try_to_vec(&hive).is_err() && AnyObject::from(hive).kind_info().is_none());
}

#[test]
fn the_literal_sends_what_it_names() {
    assert_eq!(json::to_string(&hive().spec).unwrap(), r#"{"frames":0,"open":false,"visitors":[]}"#);
    assert_eq!(json!(new!(Wide { f65: "".into() })), json!({"f65": ""}));
}

#[test]
fn it_has_its_defaults_and_its_rules() {
    let mut hive = hive();
    assert!(hive.set_defaults().unwrap() && !hive.set_defaults().unwrap());
    assert_eq!((&*hive.spec.type_, hive.spec.open), ("Box", Some(false)));
    assert!(validate(hive.clone()).is_valid());
    hive.spec.frames = -1;
    assert_eq!(validate(hive).errors().next().unwrap().field(), "spec.frames");
}

#[test]
fn a_condition_of_its_own_has_the_helpers() {
    let mut map = MapKind::default();
    assert!(
        map.set_condition(v1::Condition::new("Drawn", true, "", ""), Time::from_unix_seconds(0))
            && map.is_condition_true("Drawn")
    );
    let expected = json!({"type": "Drawn", "status": "True", "message": "", "lastUpdateTime": "1970-01-01T00:00:00Z"});
    assert_eq!(json!(map.status.conditions), json!([expected]));
}

#[tokio::test(start_paused = true)]
async fn the_api_the_cache_and_the_controller_take_it() {
    let server = Server::new();
    server.load_objects([Hive::crd()]).unwrap();
    let (api, params) = (Api::<Hive>::default_namespaced(server.client()), PatchParams::apply("test"));
    let stored = api.apply(&params, &hive()).await.unwrap();
    assert!(api.apply_if_changed(&params, &hive(), Some(&stored)).await.unwrap().is_none());
    assert!(Service::default().set_controller(&stored).unwrap());
    api.edit("north", &params, |hive| _ = hive.add_finalizer("example.com/honey")).await.unwrap();
    let ready = |hive: &mut Hive| _ = hive.set_condition(Condition::new("Ready", true, "Humming", ""), Time::now());
    let stored = api.edit_status("north", &params, ready).await.unwrap();
    assert!(stored.is_condition_true("Ready") && stored.has_finalizer("example.com/honey"));
    assert_eq!(api.list(&Default::default()).await.unwrap().items, std::slice::from_ref(&stored));

    let reconcile = async |hive: Arc<Cached<Hive>>, stored: Arc<Hive>| {
        assert_eq!(hive.decode()?, *stored);
        kube::Result::<_>::Ok(Action::await_change())
    };
    let outcomes = Controller::cached(api, Default::default(), CacheWriter::new()).run(
        reconcile,
        |_, _, _| Action::await_change(),
        Arc::new(stored),
    );
    assert_eq!(Box::pin(outcomes).next().await.unwrap().unwrap().0.name, "north");
}

#[test]
fn a_time_keeps_its_text_and_a_required_number_can_become_zero() {
    for built in ["2031-07-09T14:05:33.123456Z", "0001-01-01T00:00:00Z"] {
        let mut spec: HiveSpec = serde_json::from_value(json!({"built": built, "frames": 3})).unwrap();
        spec.frames = 0;
        assert_eq!(json!(spec), json!({"built": built, "frames": 0}));
        spec.built = Time::from_unix_seconds(0);
        assert_eq!(json!(spec)["built"], "1970-01-01T00:00:00Z");
    }
}
