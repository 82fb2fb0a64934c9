use k8s_types::api::core::v1::{ConfigMap, Pod};
use k8s_types::yaml::{self, Documents};
use k8s_types::{AnyObject, DecodeOptions, Error, Limit};
use serde_json::Value;

use crate::support::{documents, objects, summary};

const MIB: usize = 1 << 20;

#[track_caller]
fn limit_of<T>(outcome: Result<T, Error>) -> (Limit, usize) {
    match outcome.map(drop) {
        Err(Error::Limit { limit, max, .. }) => (limit, max),
        other => panic!("{other:?}"),
    }
}

/// An object with this many levels, its own included, in block style, flow style and JSON.
fn nested(api_version: &str, kind: &str, levels: usize) -> [String; 3] {
    let head = format!("apiVersion: {api_version}\nkind: {kind}\n");
    let brackets = "[".repeat(levels - 1) + &"]".repeat(levels - 1);
    [
        head.clone() + &(0..levels).map(|level| " ".repeat(level) + "a:\n").collect::<String>(),
        format!("{head}a: {brackets}"),
        format!(r#"{{"a":{brackets},"apiVersion":"{api_version}","kind":"{kind}"}}"#),
    ]
}

#[test]
fn nesting_passes_at_128_levels_on_a_small_stack_and_stops_at_129() {
    let check = || {
        for (api_version, kind) in [("v1", "Pod"), ("example.com/v1", "Gadget")] {
            for text in nested(api_version, kind, 128) {
                let object: AnyObject = yaml::from_str(&text).unwrap();
                assert!(format!("{:?}", object.clone()).contains(kind));
                assert_eq!(yaml::from_str::<AnyObject>(&yaml::to_string(&object).unwrap()).unwrap(), object);
                let value: Value = yaml::from_str(&text).unwrap();
                assert_eq!(yaml::from_str::<Value>(&yaml::to_string(&value).unwrap()).unwrap(), value);
            }
            for text in nested(api_version, kind, 129) {
                assert_eq!(limit_of(yaml::from_str::<AnyObject>(&text)), (Limit::Depth, 128));
                assert!(yaml::from_str_with::<AnyObject>(&text, &DecodeOptions::new().max_depth(129)).is_ok());
            }
        }
    };
    std::thread::Builder::new().stack_size(2 * MIB).spawn(check).unwrap().join().unwrap();
}

/// A list with a value and that many aliases of it.
fn aliased(value: &str, aliases: usize) -> String {
    format!("- &a {value}\n{}", "- *a\n".repeat(aliases))
}

#[test]
fn aliased_text_may_expand_to_the_decoded_size() {
    let options = DecodeOptions::new().max_decoded_size(MIB);
    // With its quotes and comma, each copy is 1 KiB of JSON.
    let read = |aliases| yaml::from_str_with::<Vec<String>>(&aliased(&"x".repeat(1021), aliases), &options);
    assert_eq!(read(1022).unwrap().len(), 1023);
    assert_eq!(limit_of(read(1023)), (Limit::DecodedSize, MIB));
}

#[test]
fn each_aliased_value_counts_32_bytes_of_the_default_64_mib() {
    let list = format!("[{}]", ["1"; 1023].join(","));
    let read = |aliases| Documents::new(aliased(&list, aliases).as_bytes()).next().unwrap();
    assert_eq!(read(2048).unwrap().as_json().len(), 2049 * 2048 + 1);
    assert_eq!(limit_of(read(2049)), (Limit::DecodedSize, 64 * MIB));
}

#[test]
fn a_billion_laughs_are_refused_and_hide_no_other_document() {
    let levels: String =
        (1..10).map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(10))).collect();
    let text = format!("a0: &a0 ha\n{levels}---\n{{apiVersion: v1, kind: Pod}}\n");
    let mut outcomes = objects(text).into_iter();
    assert_eq!(limit_of(outcomes.next().unwrap()), (Limit::DecodedSize, 64 * MIB));
    assert_eq!(outcomes.next().unwrap().unwrap().kind(), "Pod");
}

#[test]
fn what_aliases_expand_to_earns_no_higher_limit() {
    let ports = format!("[{}]", ["{}"; 1000].join(","));
    let padding = format!("a: &a {}\nb: [{}]", "x".repeat(10_000), "*a,".repeat(1000));
    let text = format!("{padding}\nspec:\n  containers: [&c {{env: {ports}}}, {}]", "*c,".repeat(1500));
    let document = &documents(&text)[0];
    assert_eq!(limit_of(document.decode_with::<Pod>(&DecodeOptions::new())), (Limit::DecodedSize, 64 * MIB));
}

#[test]
fn a_document_may_be_as_long_as_the_size_limit() {
    let text = format!("data:\n  a: b\n# {}\n", "x".repeat(1000));
    let read = |bytes| yaml::from_str_with::<ConfigMap>(&text, &DecodeOptions::new().max_decoded_size(bytes));
    assert!(read(text.len()).is_ok());
    assert_eq!(limit_of(read(text.len() - 1)), (Limit::DecodedSize, text.len() - 1));
}

#[test]
fn thousands_of_documents_with_aliases_pass_because_limits_are_for_each() {
    let pod = |at| {
        format!("---\napiVersion: v1\nkind: Pod\nmetadata: {{name: p{at}, labels: &l {{a: b}}, annotations: *l}}\n")
    };
    let bundle: String = (0..5000).map(pod).collect();
    assert_eq!(summary(&bundle), (0..5000).map(|at| format!("Pod/p{at}")).collect::<Vec<_>>());
    let documents = Documents::with_options(bundle.as_bytes(), &DecodeOptions::new().max_decoded_size(4096));
    assert_eq!(documents.flat_map(|document| document?.decode::<Pod>()).count(), 5000);
}
