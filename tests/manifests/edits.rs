use k8s_types::AnyObject;
use k8s_types::api::apps::v1::Deployment;
use k8s_types::patch::edit::{Bundle, EditError, Editor};
use k8s_types::yaml::Documents;
use serde_json::{Value, json};

use crate::edit_laws;

const BY_HAND: &str = r#"# The shop.
--- # first
apiVersion: apps/v1
kind: Deployment
metadata:
    name: 'web'   # short

    labels: {app: web}
spec:
    template:
        spec:
            volumes:
              - name: keys
                secret: {defaultMode: 0440, secretName: "keys"}
            containers:
              # The main one.
              - name: web
                image: "web:1"
                args: [--a,
                   --b]  # two
                command:
                - |
                  echo

                - >-
                  folded
                  text
              -   name: log
                  env:
...
---
{"kind": "ConfigMap", "metadata": {"name": "a"},
 "data": {"a": "1"}}
---
metadata:
  labels:
  ? name
  : !!str 1
list:
- - a
  - b
-
- |+
  kept

last: plain
  and long"#;
const ANCHORED: &str =
    "base: &base\n  size: 1 # one\n  tags: &tags [a, b]\nsame: *base\nmore:\n  <<: *base\n  own: *tags\n";
const JSON: &str =
    "{\n    \"metadata\": {\n        \"name\": \"a\"\n    },\n    \"list\": [1.50, {\"a\": null}]\n}\n{\"a\":[]}";

fn edit(text: &str, pointer: &str, new: Value) -> String {
    let mut bundle = Bundle::new(text).unwrap();
    let document = bundle.documents()[0].clone();
    let mut value: Value = document.decode().unwrap();
    *value.pointer_mut(pointer).unwrap() = new;
    bundle.set(&document, &value).unwrap();
    String::from_utf8(bundle.to_vec().unwrap()).unwrap()
}

#[test]
fn seeded_edits_keep_the_laws() {
    let mut rng = fastrand::Rng::with_seed(1);
    for text in [BY_HAND, ANCHORED, JSON, include_str!("../../examples/data/bundle.yaml")] {
        for text in [text.to_owned(), text.replace('\n', "\r\n")] {
            let count = edit_laws::check(&text, 150, &mut rng).unwrap_or_else(|breach| panic!("{breach}"));
            assert!(count >= 150);
        }
    }
}

#[test]
fn an_edit_through_the_type_changes_only_its_lines() {
    let mut bundle = Bundle::new(BY_HAND).unwrap();
    let document = bundle.objects().remove(0);
    let mut web = Editor::<Deployment>::from_document(&document).unwrap();
    web.spec.template.spec.containers[0].image = "web:2".into();
    web.metadata.labels.set("tier", "front");
    web.spec.replicas = Some(2);
    bundle.set(&document, &web).unwrap();
    let expected = BY_HAND.replace("web:1", "web:2").replace("{app: web}", "{app: web, tier: front}");
    let text = String::from_utf8(bundle.to_vec().unwrap()).unwrap();
    assert_eq!(text.replace("    replicas: 2\n", ""), expected);
    assert_eq!(text.len(), expected.len() + "    replicas: 2\n".len());
}

#[test]
fn an_edit_never_reaches_another_place_through_an_anchor() {
    let text = edit(ANCHORED, "/base/size", json!(2));
    let value: Value = k8s_types::yaml::from_str(&text).unwrap();
    assert_eq!([&value["base"]["size"], &value["same"]["size"], &value["more"]["size"]], [2, 1, 1]);
    assert!(text.contains("size: 2 # one") && text.contains("own: *tags"), "{text}");
    let text = edit(ANCHORED, "/same/size", json!(2));
    assert!(text.starts_with("base: &base\n  size: 1 # one\n") && text.contains("<<: *base"), "{text}");
}

#[test]
fn a_file_keeps_its_encoding_and_line_ends() {
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let mut bundle = Bundle::new(utf16("a: é\r\n")).unwrap();
    bundle.set(&bundle.documents()[0].clone(), &json!({"a": "é", "b": 1})).unwrap();
    assert_eq!(bundle.to_vec().unwrap(), utf16("a: é\r\nb: 1\r\n"));
    assert!(Bundle::new(b"a: 1 # \xe9\n").unwrap_err().to_string().contains("save the file as UTF-8"));
}

#[test]
fn an_item_of_a_typed_list_gains_no_kind() {
    let text = "apiVersion: v1\nkind: PodList\nitems:\n- metadata: {name: a}\n- metadata: {name: b}\n";
    let mut bundle = Bundle::new(text).unwrap();
    let item = bundle.objects().remove(1);
    let mut pod = Editor::<AnyObject>::from_document(&item).unwrap();
    pod.metadata_mut().unwrap().name = "c".into();
    bundle.set(&item, &pod).unwrap();
    assert_eq!(bundle.to_vec().unwrap(), text.replace("name: b", "name: c").as_bytes());
    assert!(matches!(Bundle::new(text).unwrap().set(&item, &pod), Err(EditError::StrayDocument)));
}

#[test]
fn the_pieces_of_a_long_list_have_its_items_in_their_places() {
    let item = format!("{{\"metadata\": {{\"name\": \"{}\"}}}}", "a".repeat(500));
    let yaml = format!("a: 1\n---\napiVersion: v1\nitems:\n{}kind: PodList\n", format!("- {item}\n").repeat(2500));
    let json =
        format!("{{\"kind\": \"PodList\", \"items\": [{}], \"apiVersion\": \"v1\"}}", vec![item; 2500].join(",\n "));
    let shown = |item: &k8s_types::yaml::Document| (item.location_of("metadata"), item.decode::<Value>().unwrap());
    for text in [&yaml, &json] {
        let whole = Documents::new(text.as_bytes()).last().unwrap().unwrap();
        let pieces = Documents::new(text.as_bytes()).in_pieces().last().unwrap().unwrap();
        let items: Vec<_> = pieces.parts().flat_map(|part| part.unwrap().items().unwrap()).collect();
        assert!(pieces.is_long_list() && items.iter().map(shown).eq(whole.items().unwrap().iter().map(shown)));
        assert_eq!(pieces.head().location_of("kind"), whole.location_of("kind"));
        assert_eq!(pieces.into_document().unwrap().as_json(), whole.as_json());
    }
    let aliased = yaml.replacen("- {", "- &first {", 1).replace("kind:", "- *first\nkind:");
    let pieces = Documents::new(aliased.as_bytes()).in_pieces().last().unwrap().unwrap();
    assert_eq!((pieces.is_long_list(), pieces.head().items().unwrap().len()), (false, 2501));
}
