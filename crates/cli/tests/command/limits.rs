use k8s_types::api::core::v1::Container;

use crate::support::{Folder, envelope, field, run};

const TOO_DEEP: &str = "the nesting is over the limit of 128 levels";
const TOO_LARGE: &str = "the decoded size is over the limit of 67108864 bytes";
const POD: &str = "apiVersion: v1\nkind: Pod\n";
const EVERY_WAY_IN: [&str; 5] =
    ["convert --to yaml", "check", "diff pod.yaml -", "patch - pod.yaml", "patch pod.yaml - --type merge"];

fn folder() -> Folder {
    Folder::with(&[("pod.yaml", POD)])
}

/// A Pod with this many levels, its own included, as YAML and as JSON.
fn nested_text(levels: usize) -> [String; 2] {
    let value = "[".repeat(levels - 4) + &"]".repeat(levels - 4);
    [
        format!("{POD}metadata:\n  managedFields:\n  - fieldsV1: {value}"),
        format!(r#"{{"apiVersion":"v1","kind":"Pod","metadata":{{"managedFields":[{{"fieldsV1":{value}}}]}}}}"#),
    ]
}

/// A CRD with this many levels of messages: four of its own, then schemas under `not`.
fn nested_protobuf(levels: usize) -> Vec<u8> {
    let schema = (5..levels).fold(Vec::new(), |inner, _| field(28, &inner));
    envelope("apiextensions.k8s.io/v1", "CustomResourceDefinition", &field(2, &field(7, &field(4, &field(1, &schema)))))
}

/// A Pod with this many empty containers, in each format.
fn containers(count: usize) -> [Vec<u8>; 3] {
    let list = vec!["{}"; count].join(",");
    [
        envelope("v1", "Pod", &field(2, &field(2, b"").repeat(count))),
        format!(r#"{{"apiVersion":"v1","kind":"Pod","spec":{{"containers":[{list}]}}}}"#).into(),
        format!("{POD}spec:\n  containers: [{list}]").into(),
    ]
}

/// Each alias stands for 1,024 values, at 32 bytes each.
fn aliases(count: usize) -> String {
    format!("apiVersion: example.com/v1\nkind: Gadget\na: &a [{}]\nb: [{}]", "1,".repeat(1023), "*a,".repeat(count))
}

#[test]
fn text_may_nest_128_levels_and_no_more() {
    let folder = folder();
    for arguments in EVERY_WAY_IN {
        for (under, over) in nested_text(128).into_iter().zip(nested_text(129)) {
            assert_eq!(folder.run(arguments, under).warnings(), "", "{arguments}");
            folder.run(arguments, over).assert_refused(TOO_DEEP);
        }
    }
}

#[test]
fn a_json_patch_may_add_a_value_up_to_the_nesting_limit() {
    let patch =
        |levels| format!(r#"[{{"op":"add","path":"/a","value":{}{}}}]"#, "[".repeat(levels), "]".repeat(levels));
    assert!(folder().run("patch pod.yaml - --type json", patch(127)).text().contains(&"[".repeat(127)));
    folder().run("patch pod.yaml - --type json", patch(128)).assert_refused(TOO_DEEP);
}

#[test]
fn protobuf_may_nest_128_levels_and_no_more() {
    for arguments in ["convert --to protobuf", "convert --to yaml", "check"] {
        assert_eq!(run(arguments, nested_protobuf(128)).warnings(), "");
        run(arguments, nested_protobuf(129)).assert_refused(TOO_DEEP);
    }
    run("diff - crd.pb", nested_protobuf(129)).assert_refused(TOO_DEEP);
}

#[test]
fn an_object_may_decode_to_64_mib_and_no_more() {
    let fitting = (64 << 20) / size_of::<Container>();
    for (under, over) in containers(fitting - 10).into_iter().zip(containers(fitting + 1)) {
        assert_eq!(run("check", under).text(), "");
        run("check", &over).assert_refused("the decoded size is over the limit");
        run("convert --to json", &over).assert_refused("the decoded size is over the limit");
    }
}

#[test]
fn aliases_may_expand_to_64_mib_and_no_more() {
    assert_eq!(run("convert --to json", aliases(2048)).text().matches('[').count(), 2050);
    for arguments in EVERY_WAY_IN {
        folder().run(arguments, aliases(2049)).assert_refused(TOO_LARGE);
    }
}

#[test]
fn a_bundle_of_thousands_of_documents_passes() {
    let bundle = format!("{POD}metadata: {{labels: &l {{a: b}}, annotations: *l}}\n---\n").repeat(5000);
    assert_eq!(run("convert --to json", bundle).text().lines().count(), 5000);
}

// macOS refuses to set this limit.
#[cfg(target_os = "linux")]
#[test]
fn input_far_over_a_limit_is_refused_within_a_gibibyte() {
    use crate::support::{BINARY, Outcome, feed};

    let folder = folder();
    let capped = |arguments: &str, input: &[u8]| -> Outcome {
        let mut command = std::process::Command::new("sh");
        command.args(["-c", r#"ulimit -v 1048576 && exec "$@""#, "sh", BINARY]).args(arguments.split(' '));
        feed(command.current_dir(&folder.0), input)
    };
    let laughs = (1..10).map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(10)));
    let laughs = format!("{POD}a0: &a0 {{a: 1}}\n{}", laughs.collect::<String>());
    let levels = (1..6).map(|level| format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(10)));
    let small_mappings = format!("{POD}a0: &a0 {{a: {{b: {{c: 1}}}}}}\n{}", levels.collect::<String>());
    let long_text = format!("{POD}a: &a {}\nb: [{}]", "x".repeat(100_000), "*a,".repeat(100_000));
    for arguments in EVERY_WAY_IN.into_iter().chain(["drift - pod.yaml", "drift pod.yaml -", "validate"]) {
        for input in [&laughs, &long_text, &aliases(30_000)] {
            capped(arguments, input.as_bytes()).assert_refused(TOO_LARGE);
        }
        // Small mappings cost far more as a tree than as text, so only the commands with trees refuse them.
        if arguments.contains("pod.yaml") || arguments == "validate" {
            let custom = small_mappings.replace(POD, "apiVersion: example.com/v1\nkind: Gadget\n");
            capped(arguments, small_mappings.as_bytes()).assert_refused(TOO_LARGE);
            capped(arguments, custom.as_bytes()).assert_refused(TOO_LARGE);
        }
        for input in nested_text(100_000) {
            capped(arguments, input.as_bytes()).assert_refused(TOO_DEEP);
        }
    }
    capped("convert --to json", &nested_protobuf(10_000)).assert_refused(TOO_DEEP);
    // Decoded whole, these would take more than the cap.
    let [protobuf, json, _] = containers((1 << 30) / size_of::<Container>() + 1);
    for (arguments, input) in [("convert --to json", &protobuf), ("diff - pod.yaml", &protobuf), ("check", &json)] {
        capped(arguments, input).assert_refused("the decoded size is over the limit");
    }
}

#[test]
fn a_command_that_holds_every_object_as_a_tree_limits_them_together() {
    let (ten, hundred) = (["*one"; 10].join(","), ["*ten"; 100].join(","));
    let document =
        format!("apiVersion: example.com/v1\nkind: Gadget\na: &one {{b: 1}}\nc: &ten [{ten}]\nd: [{hundred}]\n---\n");
    run("generate - --out unused", document.repeat(40)).assert_refused("the decoded size is over the limit");
}
