use crate::support::{Folder, envelope, run};

const GOOD: &str = "apiVersion: v1\nkind: Namespace\n";
const BAD: &str = "apiVersion: apps/v1\nkind: Deployment\nspec:\n  replica: 2\n";

#[test]
fn good_files_of_any_format_pass_in_silence() {
    assert_eq!(run("check deployment.json crd.pb - empty-list.json", GOOD).text(), "");
    assert_eq!(run("check", "{apiVersion: example.com/v1, kind: Gadget, anything: 1}").text(), "");
}

#[test]
fn every_problem_of_every_file_is_a_line() {
    let bundle = format!("{BAD}  paused: true\n  paused: no\n---\na:\n\tb: 1\n---\n{GOOD}---\nkind: Pod\n");
    let folder = Folder::with(&[("a.yaml", &bundle), ("b.txt", BAD)]);
    assert_eq!(
        folder.run("check a.yaml b.txt", "").errors().lines().collect::<Vec<_>>(),
        [
            "a.yaml:4:3: spec.replica: unknown field; did you mean `replicas`?",
            "a.yaml:6:3: spec.paused: duplicate field",
            "a.yaml:9:1: a: a tab cannot indent YAML; use spaces (document 2)",
            "a.yaml:14:1: the object has no `apiVersion`; add one, as in `apiVersion: apps/v1` and `kind: Deployment` \
            (document 4)",
            "b.txt:4:3: spec.replica: unknown field; did you mean `replicas`?",
        ]
    );
    assert_eq!(folder.run("check absent.yaml b.txt", "").errors().lines().count(), 2);
}

#[test]
fn folders_are_searched_in_order_for_manifests() {
    let names = ["app/z.yaml", "app/b/c.YML", "app/a.json", "app/.git/d.yaml", "app/README.md", "notes/todo.txt"];
    let folder = Folder::with(&names.map(|name| (name, BAD)));
    let errors = folder.run("check app", "").errors().replace('\\', "/");
    let files: Vec<_> = errors.lines().filter_map(|line| line.split(':').next()).collect();
    assert_eq!(files, ["app/a.json", "app/b/c.YML", "app/z.yaml"]);
    assert_eq!(folder.run("check notes", "").errors(), "notes: the folder has no .yaml, .yml or .json file\n");
}

#[cfg(unix)]
#[test]
fn a_link_back_to_the_folder_is_not_followed() {
    let folder = Folder::with(&[("a.yaml", BAD)]);
    std::os::unix::fs::symlink(&folder.0, folder.0.join("again")).unwrap();
    assert_eq!(folder.run("check .", "").errors().lines().count(), 1);
}

#[test]
fn an_empty_file_among_others_is_a_warning() {
    assert_eq!(run("check - deployment.pb", "# nothing\n").warnings(), "<stdin>: warning: the input has no document\n");
}

#[test]
fn a_list_and_its_items_are_each_checked_once() {
    let text = "apiVersion: v1
kind: PodList
items: []
metdata: {}
items:
- {sepc: {}}
- {spec: {}, spec: {}}
---
apiVersion: v1
kind: PodList
items: [{spec: 1}, {spec: 2}]
";
    assert_eq!(
        run("check", text).errors().lines().collect::<Vec<_>>(),
        [
            "<stdin>:4:1: metdata: unknown field; did you mean `metadata`?",
            "<stdin>:5:1: items: duplicate field",
            "<stdin>:6:4: items[0].sepc: unknown field; did you mean `spec`?",
            "<stdin>:7:14: items[1].spec: duplicate field",
            "<stdin>:11:16: items[0].spec: expected an object, found a number (document 2)",
            "<stdin>:11:27: items[1].spec: expected an object, found a number (document 2)",
        ]
    );
}

#[test]
fn outdated_versions_are_warnings_that_name_the_replacement() {
    for (name, problem) in [
        ("extensions/v1beta1 Ingress", "was removed in Kubernetes 1.22; use networking.k8s.io/v1 Ingress"),
        ("extensions/v1beta1 Deployment", "was removed in Kubernetes 1.16; use apps/v1 Deployment"),
        ("batch/v1beta1 CronJob", "was removed in Kubernetes 1.25; use batch/v1 CronJob"),
        (
            "autoscaling/v2beta2 HorizontalPodAutoscaler",
            "was removed in Kubernetes 1.26; use autoscaling/v2 HorizontalPodAutoscaler",
        ),
        ("events.k8s.io/v1beta1 Event", "was removed in Kubernetes 1.25; use events.k8s.io/v1 Event"),
        ("policy/v1beta1 PodSecurityPolicy", "was removed in Kubernetes 1.25"),
        (
            "node.k8s.io/v1alpha1 RuntimeClass",
            "is a prerelease version that has been superseded; use node.k8s.io/v1 RuntimeClass",
        ),
        ("v1 Endpoints", "is deprecated since Kubernetes 1.33; use discovery.k8s.io/v1 EndpointSlice"),
    ] {
        let (api_version, kind) = name.split_once(' ').unwrap();
        let outcome = run("check", format!("apiVersion: {api_version}\nkind: {kind}\n"));
        assert_eq!(outcome.warnings(), format!("<stdin>:1:13: apiVersion: warning: {name} {problem}\n"));
        let outcome = run("check", envelope(api_version, kind, b""));
        assert_eq!(outcome.warnings(), format!("<stdin>: warning: {name} {problem}\n"));
    }
}

#[test]
fn a_group_that_kubernetes_dropped_is_no_custom_resource() {
    let warnings = run("check", "apiVersion: settings.k8s.io/v1alpha1\nkind: PodPreset\n").warnings().to_owned();
    assert!(warnings.contains("PodPreset is not a kind of Kubernetes"), "{warnings}");
}

#[test]
fn an_outdated_item_is_warned_of_even_if_it_has_errors() {
    let text = "apiVersion: v1\nkind: List\nitems:\n- {apiVersion: batch/v1beta1, kind: CronJob, spec: 1}\n";
    let errors = run("check", text).errors();
    assert!(errors.starts_with("<stdin>:4:16: items[0].apiVersion: warning: batch/v1beta1 CronJob was removed"));
    assert!(errors.ends_with("items[0].spec: expected an object, found a number\n"), "{errors}");
}

#[test]
fn a_kind_that_no_server_has_is_not_taken_for_a_custom_resource() {
    let check = |api_version, kind| run("check", format!("apiVersion: {api_version}\nkind: {kind}\n"));
    for (api_version, kind) in [("v1", "Deployment"), ("app/v1", "Deployment"), ("apps/v1", "deployment")] {
        check(api_version, kind).assert_refused("; use apps/v1 Deployment");
    }
    check("networking.k8s.io/v1", "Ingres").assert_refused("networking.k8s.io/v1 Ingres is not a kind of Kubernetes");
    assert!(check("batch/v2alpha1", "CronJob").warnings().ends_with("; use batch/v1 CronJob\n"));
    assert_eq!(check("serving.example.com/v1", "Service").text(), "");
}

#[test]
fn a_custom_resource_has_its_metadata_checked() {
    let check =
        |metadata| run("check", format!("apiVersion: example.com/v1\nkind: Gadget\nmetadata: {metadata}\nany: 1"));
    assert_eq!(
        check("{lables: {}}").errors(),
        "<stdin>:3:12: metadata.lables: unknown field; did you mean `labels`?\n"
    );
    assert_eq!(
        check("{name: 7}").errors(),
        "<stdin>:3:18: metadata.name: expected a string, found a number; quote it\n"
    );
    assert_eq!(check("{name: g1}").text(), "");
}

#[cfg(unix)]
#[test]
fn control_characters_in_a_file_name_are_escaped() {
    let errors = Folder::with(&[("d/a\n\x1b[2J.yaml", BAD)]).run("check d", "").errors();
    assert!(errors.starts_with(r"d/a\n\u{1b}[2J.yaml:") && errors.lines().count() == 1, "{errors:?}");
}

#[test]
fn advice_stays_with_the_same_resource() {
    let advice =
        |api_version: &str, kind: &str| run("check", format!("apiVersion: {api_version}\nkind: {kind}\n")).stderr;
    assert_eq!(advice("lifecycle.k8s.io/v1alpha1", "Eviction"), "");
    assert!(advice("lifecycle.k8s.io/v1", "Eviction").ends_with("use lifecycle.k8s.io/v1alpha1 Eviction\n"));
    assert!(advice("policy/v1beta1", "Eviction").ends_with("use policy/v1 Eviction\n"));
    assert!(advice("extensions/v1beta1", "Ingress").ends_with("use networking.k8s.io/v1 Ingress\n"));
    for (group, kind) in [("admission.k8s.io", "AdmissionReview"), ("apiextensions.k8s.io", "ConversionReview")] {
        let advice = advice(&format!("{group}/v1beta1"), kind);
        assert!(
            advice.contains("is deprecated since") && !advice.contains("removed") && !advice.contains("goes"),
            "{advice}"
        );
    }
}
