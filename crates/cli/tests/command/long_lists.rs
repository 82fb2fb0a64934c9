//! A list of 1 MiB or more goes item by item, with the output of the library's whole decode.

use k8s_types::api::apps::v1::{Deployment, DeploymentList};
use k8s_types::{AnyObject, EncodeOptions, json, protobuf, yaml};
use serde_json::json;

use crate::support::{capture, run};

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
