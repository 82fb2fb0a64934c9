//! `check` and `validate` in a pipeline.

use serde_json::{Value, json};

use crate::support::{Folder, run};

const GOOD: &str = "apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n";
const PATCH: &str = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - {name: a, $patch: delete}\n";

#[test]
fn a_folder_skips_and_counts_what_is_no_manifest() {
    let folder = Folder::with(&[
        ("r/a.yaml", GOOD),
        ("r/kustomization.yaml", "patches: [{path: p/less.yaml}]\npatchesStrategicMerge: [p/no-kind.yaml]"),
        ("r/p/less.yaml", PATCH),
        ("r/p/no-kind.yaml", "spec: {replicas: 1}"),
        ("r/ops.json", r#"[{"op": "remove", "path": "/a"}]"#),
        ("r/config.yaml", "apiVersion: v1\nkind: Config\nclusters: []"),
        ("r/kind.yaml", "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster"),
        ("r/kubelet.yaml", "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration"),
        ("r/labels.yaml", "apiVersion: builtin\nkind: LabelTransformer\nmetadata: {name: a}"),
        ("r/dashboards.yaml", "apiVersion: 1\nproviders: []"),
        ("r/chart/Chart.yaml", "apiVersion: v2"),
        ("r/chart/values-small.yaml", "kind: DaemonSet"),
        ("r/chart/templates/a.yaml", "{{ if }}"),
        ("r/chart/crds/a.yaml", GOOD),
    ]);
    for command in ["check", "validate"] {
        assert_eq!(folder.run(&format!("{command} r"), "").warnings(), "skipped 11 files that are no manifest\n");
        assert_eq!(folder.run(&format!("{command} r/p/less.yaml"), "").text(), "");
    }
    for name in ["r/config.yaml", "r/ops.json", "r/chart/Chart.yaml", "r/kustomization.yaml"] {
        folder.run(&format!("check {name}"), "").assert_refused(name);
    }
}

#[test]
fn a_folder_skips_no_mistake() {
    for (text, words) in [
        ("apiVersion: v1\nmetadata: {name: a}", "has no `kind`"),
        ("metadata: {name: a}\ndata: {}", "has no `kind`"),
        (&format!("{GOOD}---\nstray: 1"), "has no `kind`"),
        ("a: [", "a.yaml:"),
        (PATCH, "$patch: unknown field"),
    ] {
        let folder = Folder::with(&[("r/old/a.yaml", text), ("r/b.yaml", GOOD)]);
        folder.run("check r", "").assert_refused(words);
        for pattern in ["old", "a.*", "old/*.yaml", "r/**/a.yaml"] {
            assert_eq!(folder.run(&format!("check r --exclude {pattern}"), "").text(), "");
        }
    }
    let files = [("r/kustomization.yaml", "patches: [{path: a.yaml}]"), ("r/a.yaml", &*PATCH.replace("name", "nam"))];
    Folder::with(&files).run("check r", "").assert_refused("nam: unknown field");
}

#[test]
fn the_order_is_that_of_the_files() {
    let names: Vec<String> = (100..200).map(|number| format!("{number}.yaml")).collect();
    let folder = Folder::with(&names.iter().map(|name| (&**name, "kind: Pod")).collect::<Vec<_>>());
    assert!(folder.run("check .", "").errors().lines().map(|line| &line[2..10]).eq(&names));
}

#[test]
fn a_release_makes_what_it_does_not_serve_an_error() {
    let check = |api_version: &str, release: &str| {
        run(&format!("check --kube-version {release}"), format!("apiVersion: {api_version}\nkind: CronJob"))
    };
    check("batch/v1beta1", "1.25").assert_refused("was removed in Kubernetes 1.25");
    assert!(check("batch/v1beta1", "v1.24.3").warnings().contains("goes in 1.25"));
    assert_eq!(check("batch/v1beta1", "1.20").text() + &check("batch/v1", "1.21").text(), "");
    check("batch/v1", "1.20").assert_refused("is not served before Kubernetes 1.21");
    assert_eq!(check("batch/v1", "34").code, Some(2));
}

#[cfg(unix)]
#[test]
fn each_output_keeps_text_as_text() {
    let folder = Folder::with(&[(
        "r/a,%\n::b.yaml",
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  '{0}%': a",
    )]);
    let output = |format: &str| {
        let outcome = folder.run(&format!("validate r --output {format}"), "");
        assert_eq!((outcome.code, &*outcome.stderr), (Some(1), ""));
        String::from_utf8(outcome.stdout).unwrap()
    };
    let message = "a key must be made of letters, digits, '-', '_' and '.'";
    let expected = json!({
        "file": "r/a,%\n::b.yaml", "line": 5, "column": 3, "document": 1, "level": "error", "path": "data[\"{0}%\"]",
        "message": message, "field": "data[{0}%]", "reason": "FieldValueInvalid",
    });
    assert_eq!(serde_json::from_str::<Value>(&output("json")).unwrap(), expected);
    assert_eq!(
        output("github"),
        format!("::error file=r/a%2C%25%0A%3A%3Ab.yaml,line=5,col=3::data[\"{{0}}%25\"]: {message}\n")
    );
    let result = &serde_json::from_str::<Value>(&output("sarif")).unwrap()["runs"][0]["results"][0];
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "r/a%2C%25%0A%3A%3Ab.yaml");
    assert_eq!(result["message"]["text"], format!("data[\"{{{{0}}}}%\"]: {message}"));
}

#[cfg(unix)]
fn on_a_terminal(input: &str) -> String {
    after_a_pause(std::time::Duration::ZERO, input).replace('\r', "")
}

#[cfg(unix)]
fn after_a_pause(pause: std::time::Duration, input: &str) -> String {
    use std::io::{Read, Write};
    use std::process::{Command, Stdio};

    let terminal = nix::pty::openpty(None, None).unwrap();
    let mut command = Command::new(crate::support::BINARY);
    let mut child =
        command.arg("validate").env("NO_COLOR", "1").stdin(Stdio::piped()).stderr(terminal.slave).spawn().unwrap();
    drop(command);
    let (mut stdin, (first, second)) = (child.stdin.take().unwrap(), input.as_bytes().split_at(input.len() / 2));
    stdin.write_all(first).unwrap();
    std::thread::sleep(pause);
    stdin.write_all(second).unwrap();
    drop(stdin);
    let mut shown = Vec::new();
    // The end of a terminal's output is an error on Linux.
    _ = std::fs::File::from(terminal.master).read_to_end(&mut shown);
    assert_eq!(child.wait().unwrap().code(), Some(1));
    String::from_utf8(shown).unwrap()
}

#[cfg(unix)]
#[test]
fn a_terminal_shows_progress_after_a_second_and_wipes_it_before_the_findings() {
    let items = vec![format!(r#"{{"metadata":{{"generateName":"a"}},"data":{{"a":"{}"}}}}"#, "x".repeat(300_000)); 4];
    let list = format!(r#"{{"apiVersion":"v1","kind":"ConfigMapList","future":1,"items":[{}]}}"#, items.join(","));
    let shown = after_a_pause(std::time::Duration::from_millis(1100), &list);
    let (progress, findings) = shown.rsplit_once("            \r").unwrap();
    assert!(progress.contains(" of 4 parts\r") && findings.contains("unknown field") && !findings.contains("parts"));
}

#[cfg(unix)]
#[test]
fn a_terminal_gets_the_source_line_and_a_summary() {
    let shown = on_a_terminal(&format!("{GOOD}spce: {{}} # here"));
    assert!(shown.contains("--> <stdin>:4:1") && shown.contains("4 | spce: {} # here\n  | ^^^^\n"), "{shown}");
    assert!(shown.contains("1 file checked: 1 error, 0 warnings\n"), "{shown}");
}

#[cfg(unix)]
#[test]
fn a_terminal_gets_no_line_that_may_be_secret() {
    let copy = "kubectl.kubernetes.io/last-applied-configuration";
    for text in [
        "apiVersion: v1\nkind: Secret\nstringData: {'a b': hunter2}",
        "apiVersion: v1\nkind: secret\nmetadata: {name: a, x: hunter2}\n---\nkind: Pod",
        "apiVersion: v1\nstringData: {a: hunter2}",
        "stringData: {a: hunter2",
        "apiVersion: v1\nkind: Secret\ndata: {a: hunter2}\napiVersion: v1\nkind: Pod",
        "apiVersion: v1\nkind: Secret\ndata: {a: [hunter2]}\napiVersion: v1\nkind: ConfigMap",
        "apiVersion: v1\nkind: Secert\ndata: {a: hunter2, a: b}",
        "apiVersion: a.b/v1\nkind: Template\nobjects: [{kind: Secret, data: {a: hunter2, a: b}}]",
        r#"{"apiVersion":"v1","kind":"List","items":[{"apiVersion":"v1","kind":"Pod"},{"apiVersion":"v1","kind":"Secret","stringData":{"a":"hunter2"}}]}"#,
        &format!("apiVersion: v1\nkind: Pod\nmetadata: {{annotations: {{{copy}:\n  hunter2}}, name: A}}"),
    ] {
        let shown = on_a_terminal(text);
        assert!(shown.contains("error") && !shown.contains("hunter2"), "{shown}");
    }
}

#[test]
fn completions_name_the_commands() {
    assert!(run("completions bash", "").text().contains("validate"));
}

#[test]
fn an_alpha_version_without_dates_ends_with_its_successor() {
    let old = "apiVersion: rbac.authorization.k8s.io/v1alpha1\nkind: Role";
    assert!(run("check", old).warnings().contains("superseded"));
    run("check --kube-version 1.34", old).assert_refused("use rbac.authorization.k8s.io/v1 Role");
}
