//! A list of 1 MiB or more goes item by item, with the output of the library's whole decode.

use k8s_types::api::apps::v1::{Deployment, DeploymentList};
use k8s_types::{AnyObject, EncodeOptions, json, protobuf, yaml};
use serde_json::json;

use crate::support::{Folder, capture, run};

fn deployments() -> DeploymentList {
    let mut item: Deployment = protobuf::from_slice(&capture("deployment.pb")).unwrap();
    item.metadata.managed_fields.clear();
    item.metadata.annotations.set("long", "]\n  ]\nkind: x\n\n".to_owned() + &"a".repeat(9000) + "\n\n");
    let mut list = DeploymentList { items: vec![item; 120], ..Default::default() };
    list.items.iter_mut().zip(0..).for_each(|(item, number)| item.metadata.name = format!("web-{number}").into());
    list.metadata.resource_version = "7".into();
    list
}

fn whole(input: &[u8], arguments: &str) -> Vec<u8> {
    let object = AnyObject::from_slice(input).unwrap();
    let options = EncodeOptions::new().pretty(arguments.contains("pretty")).tidy(arguments.contains("tidy"));
    match arguments.split(' ').next().unwrap() {
        "json" => (json::to_string_with(&object, &options).unwrap() + "\n").into(),
        "yaml" => yaml::to_string_with(&object, &options).unwrap().into(),
        _ => object.to_protobuf().unwrap(),
    }
}

#[test]
fn every_direction_has_the_output_of_a_whole_decode() {
    let list = deployments();
    let untyped = json!({"apiVersion": "v1", "kind": "List", "items": list.items, "zone": [{"items": []}]});
    let custom =
        json!({"apiVersion": "a.b/v1", "items": list.items, "kind": "GadgetList", "metadata": {"continue": "a"}});
    let directions = ["json", "json --pretty", "yaml", "yaml --tidy", "json --tidy", "protobuf"];
    for (input, directions) in [
        (protobuf::to_vec(&list), &directions[..]),
        (json::to_vec_pretty(&list).unwrap(), &directions),
        (yaml::to_string(&list).unwrap().into(), &directions[2..]),
        (untyped.to_string().into(), &directions[..3]),
        (custom.to_string().into(), &directions[..3]),
    ] {
        assert!(input.len() > 1 << 20);
        for arguments in directions {
            assert!(
                run(&format!("convert --to {arguments}"), &input).bytes() == whole(&input, arguments),
                "{arguments}"
            );
        }
    }
    assert!(
        run("convert --to json --as-written", untyped.to_string()).text() == json::to_string(&untyped).unwrap() + "\n"
    );
}

#[test]
fn a_bad_item_is_located_and_nothing_is_written() {
    let mut list = deployments();
    list.items[100].spec.template.spec.overhead.insert("cpu", "7654321m".parse().unwrap());
    let spoil = |mut bytes: Vec<u8>| {
        let at = bytes.windows(8).position(|text| text == b"7654321m").unwrap();
        bytes[at + 7] = b'?';
        bytes
    };
    for input in [protobuf::to_vec(&list), json::to_vec_pretty(&list).unwrap(), yaml::to_string(&list).unwrap().into()]
        .map(spoil)
    {
        let error = AnyObject::from_slice(&input).unwrap_err();
        let place = error.location().unwrap();
        let point = place.line().map_or(format!(" byte {}", place.offset().unwrap_or(0)), |line| {
            format!("{line}:{}", place.column().unwrap())
        });
        let expected = format!("<stdin>:{point}: items[100].spec.template.spec.overhead.cpu: {}\n", error.message());
        assert_eq!(run("convert --to yaml", &input).errors(), expected);
        assert_eq!(run("check", &input).errors(), expected);
    }
}

#[test]
fn validate_reaches_every_item() {
    let mut list = deployments();
    list.items[110].spec.replicas = Some(-1);
    for input in [protobuf::to_vec(&list), json::to_vec(&list).unwrap()] {
        let errors = run("validate", input).errors();
        assert!(errors.lines().count() == 1 && errors.contains("110]") && errors.contains("spec.replicas"), "{errors}");
    }
}

#[test]
fn a_duplicate_is_found_across_parts_at_the_later_item() {
    let mut list = deployments();
    list.items[115].metadata.name = "web-2".into();
    let outcome = run("check", json::to_vec(&list).unwrap());
    assert_eq!(outcome.warnings().lines().count(), 1);
    assert!(outcome.warnings().contains("items[115]: warning: Deployment") && outcome.warnings().contains("/web-2 is"));
}

#[test]
fn yaml_reads_the_same_where_a_quoted_text_or_an_alias_crosses_a_cut() {
    let item = |name: &str, data: &str| format!("- metadata: {{name: {name}}}\n  data: {data}\n");
    let filler = |from| {
        String::from_iter((from..from + 70).map(|at| item(&format!("m{at}"), &format!("{{a: {}}}", "x".repeat(9000)))))
    };
    let quoted = item("quoted", &format!("{{a: \"{}\"}}", "\n- no item".repeat(600)));
    for [first, middle, last] in [
        ["".into(), quoted.clone(), "".into()],
        ["".into(), "".into(), quoted],
        [item("anchor", "&shared {a: b}"), item("alias", "*shared"), "".into()],
    ] {
        let text =
            format!("apiVersion: v1\nitems:\n{first}{}{middle}{}{last}kind: ConfigMapList\n", filler(0), filler(100));
        assert!(run("convert --to json", &text).bytes() == whole(text.as_bytes(), "json"));
        assert_eq!(run("check", &text).bytes(), b"");
        let list = yaml::Documents::new(text.as_bytes()).in_pieces().next().unwrap().unwrap();
        let pieces = [Ok(list.head().clone())].into_iter().chain(list.parts());
        let count: usize = pieces.map(|piece| piece.unwrap().items().unwrap().len()).sum();
        assert_eq!(count, text.matches("- metadata").count());
    }
}

#[test]
fn bad_syntax_in_the_middle_of_yaml_is_located_and_nothing_is_written() {
    let text = yaml::to_string(&deployments()).unwrap().replace("name: web-60\n", "name: web-60: [\n");
    let error = AnyObject::from_slice(text.as_bytes()).unwrap_err();
    let place = error.location().unwrap();
    let start = format!("<stdin>:{}:{}: {}: ", place.line().unwrap(), place.column().unwrap(), place.path());
    for command in ["convert --to json", "check"] {
        assert_eq!(run(command, &text).errors(), format!("{start}{}\n", error.message()));
    }
}

#[test]
fn diff_and_drift_pair_the_items() {
    let (old, mut new) = (deployments(), deployments());
    new.items[77].spec.replicas = Some(9);
    new.items.reverse();
    let folder = Folder::with(&[("old.json", &json::to_string(&old).unwrap())]);
    for input in [protobuf::to_vec(&new), yaml::to_string(&new).unwrap().into()] {
        let patch: serde_json::Value = json::from_slice(&folder.run("diff old.json -", &input).bytes()).unwrap();
        assert_eq!((&patch["metadata"]["name"], &patch["spec"]), (&json!("web-77"), &json!({"replicas": 9})));
        let drift = String::from_utf8(folder.run("drift - old.json", &input).stdout).unwrap();
        assert!(drift.lines().count() == 1 && drift.contains("web-77: change spec.replicas"), "{drift}");
    }
}
