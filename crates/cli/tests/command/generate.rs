//! `generate`.

use std::process::Command;

use crate::support::{BINARY, feed};

const DEFINITIONS: &str = include_str!("../../../generate-test/crds/hives.yaml");

#[test]
fn it_writes_formatted_code_or_says_where_it_cannot() {
    let out = tempfile::tempdir().unwrap();
    let run =
        |input: &str| feed(Command::new(BINARY).args(["generate", "-", "--out"]).arg(out.path()), input.as_bytes());
    run(&DEFINITIONS.replace("weight: {type: number}", "weight: {type: float}"))
        .assert_refused(":25:24: spec.versions[0]");
    assert!(run(DEFINITIONS).warnings().contains(r#"features ["core"]"#));
    assert!(out.path().join("bee_keeping_example_com/v1beta1.rs").exists());
    feed(Command::new("rustfmt").arg("--check").arg(out.path().join("mod.rs")), b"").text();
}
