use k8s_types::api::apps::v1::Deployment;
use k8s_types::yaml::{self, Documents};
use k8s_types::{AnyObject, DecodeOptions, Error, json};

use crate::support::place;

const STRICT: DecodeOptions = DecodeOptions::new().strict(true);

fn findings<T>(outcome: Result<T, Error>) -> Vec<String> {
    match outcome {
        Ok(_) => Vec::new(),
        Err(Error::Strict(all)) => all.iter().map(|it| format!("{}: {}", place(&it.location), it.problem)).collect(),
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn yaml_gets_every_finding_in_the_order_of_the_text() {
    let text = "apiVersion: apps/v1
kind: Deployment
spec:
  template:
    spec:
      containers:
      - name: a
        imagePullpolicy: Always
        name: b
  replica: 2
metadata:
  labels: {é: a, é: b}
  colour: red
";
    let expected = [
        "1:8:9 spec.template.spec.containers[0].imagePullpolicy: unknown field; did you mean `imagePullPolicy`?",
        "1:9:9 spec.template.spec.containers[0].name: duplicate field",
        "1:10:3 spec.replica: unknown field; did you mean `replicas`?",
        "1:12:18 metadata.labels[\"é\"]: duplicate field",
        "1:13:3 metadata.colour: unknown field",
    ];
    assert_eq!(findings(yaml::from_str_with::<Deployment>(text, &STRICT)), expected);
    assert_eq!(findings(AnyObject::from_slice_with(text.as_bytes(), &STRICT)), expected);
    assert_eq!(yaml::from_str::<Deployment>(text).unwrap().spec.template.spec.containers[0].name, "b");
}

#[test]
fn json_gets_the_same_findings_from_either_module() {
    let text = "{\"spec\": {\n  \"replica\": 2,\n  \"paused\": true, \"paused\": false\n}}";
    let expected =
        ["1:2:3 spec.replica: unknown field; did you mean `replicas`?", "1:3:19 spec.paused: duplicate field"];
    assert_eq!(findings(json::from_str_with::<Deployment>(text, &STRICT)), expected);
    assert_eq!(findings(yaml::from_str_with::<Deployment>(text, &STRICT)), expected);
}

#[test]
fn an_overridden_merge_is_no_duplicate_and_an_alias_is_placed_at_its_anchor() {
    let text =
        "spec:\n  template:\n    spec:\n      containers:\n      - &a {name: a, imgae: x}\n      - {<<: *a, name: b}\n";
    let at =
        |index| format!("1:5:22 spec.template.spec.containers[{index}].imgae: unknown field; did you mean `image`?");
    assert_eq!(findings(yaml::from_str_with::<Deployment>(text, &STRICT)), [at(0), at(1)]);
}

#[test]
fn each_item_of_a_list_gets_its_own_findings() {
    let text = format!(
        "{{apiVersion: v1, kind: Pod}}\n---\napiVersion: v1\nkind: PodList\nitems:\n- {{}}\n- {{sepc: {{}}}}\n{}\
        - {{spec: {{}}, spec: {{}}}}\n",
        "- {}\n".repeat(8)
    );
    let items = Documents::with_options(text.as_bytes(), &STRICT).flatten_lists();
    let mut expected = vec![vec![]; 12];
    expected[2].push("2:7:4 items[1].sepc: unknown field; did you mean `spec`?");
    expected[11].push("2:16:14 items[10].spec: duplicate field");
    assert_eq!(items.map(|item| findings(item.unwrap().decode::<AnyObject>())).collect::<Vec<_>>(), expected);
}

#[test]
fn a_custom_resource_has_duplicates_but_no_unknown_fields() {
    let text = "apiVersion: example.com/v1\nkind: Gadget\nspec: {any: 1, any: 2}\n";
    assert_eq!(findings(yaml::from_str_with::<AnyObject>(text, &STRICT)), ["1:3:16 spec.any: duplicate field"]);
}

#[test]
fn a_users_struct_is_checked_too() {
    #[derive(serde::Deserialize)]
    struct Settings {
        colour: Option<String>,
    }
    assert_eq!(yaml::from_str::<Settings>("color: red").unwrap().colour, None);
    let expected = ["1:1:1 color: unknown field; did you mean `colour`?"];
    assert_eq!(findings(yaml::from_str_with::<Settings>("color: red", &STRICT)), expected);
}
