//! `answers/` has some of kube-apiserver 1.37.3's answers, from `cargo xtask oracle SUITE --write-vectors`.

use k8s_types::api::core::v1::PodTemplateSpec;
use k8s_types::patch::apply::ApplyConfiguration;
use k8s_types::{AnyObject, json, yaml};
use k8s_types_validate::{DefinitionError, Finding, Level, Reason, Report, Validator, validate, validate_pod_template};
use serde_json::{Value, json};

fn check(text: &str) -> Report {
    validate(yaml::from_str::<AnyObject>(text).unwrap())
}

fn reasons(report: &Report) -> Vec<(&str, Reason)> {
    report.findings().iter().map(|finding| (finding.path(), finding.reason())).collect()
}

fn define(spec: Value) -> Result<Validator, DefinitionError> {
    let version = json!({"name": "v1", "served": true, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}});
    let definition = json!({"spec": {"group": "a.b", "names": {"kind": "Hive"}, "versions": [version]}});
    let mut validator = Validator::new();
    validator.add_crd(&json::from_str(&definition.to_string()).unwrap()).map(|()| validator)
}

fn custom(schema: Value, spec: Value) -> Report {
    let object = json!({"apiVersion": "a.b/v1", "kind": "Hive", "metadata": {"name": "a"}, "spec": spec});
    define(schema).unwrap().validate(json::from_str::<AnyObject>(&object.to_string()).unwrap())
}

fn rule(text: &str, spec: Value) -> Vec<Reason> {
    let mut schema = match &spec {
        Value::Array(_) => json!({"type": "array", "items": {"type": "integer"}}),
        Value::Object(_) => json!({"type": "object", "properties": {"a": {"type": "integer"}}}),
        _ => json!({"x-kubernetes-int-or-string": true}),
    };
    schema["x-kubernetes-validations"] = json!([{"rule": text}]);
    custom(schema, spec).findings().iter().map(Finding::reason).collect()
}

fn answers(suite: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(format!("{}/tests/answers/{suite}.jsonl", env!("CARGO_MANIFEST_DIR"))).unwrap();
    Vec::from_iter(text.lines().map(|line| serde_json::from_str(line).unwrap()))
}

/// The misses are pinned too, so one that is mended asks for new vectors.
#[test]
fn the_servers_answers_are_ours_but_for_the_known_misses() {
    for (suite, least) in [("validate", 500), ("updates", 60), ("definitions", 30)] {
        let (lines, mut validator) = (answers(suite), Validator::new());
        for definition in lines.iter().filter_map(|line| line.get("definition")) {
            validator.add_crd(&json::from_str(&definition.to_string()).unwrap()).unwrap();
        }
        assert!(lines.len() > least, "{suite}");
        for case in lines.iter().filter(|line| line.get("sent").is_some()) {
            let (sent, causes) = (&case["sent"], case["causes"].as_array().unwrap());
            let report = match case.get("old") {
                None => validator.validate(json::from_str::<AnyObject>(&sent.to_string()).unwrap()),
                Some(old) if case["is_apply"] == false => validator.validate_update(old, sent),
                Some(old) => {
                    validator.validate_apply(old, &ApplyConfiguration::from_manifest(sent.clone()).unwrap(), None)
                }
            };
            let has_cause =
                report.errors().any(|it| causes.contains(&format!("{} {}", it.field(), it.reason()).into()));
            let verdicts: &[&str] = if has_cause {
                &["caught"]
            } else if report.is_refused() {
                &["another cause"]
            } else {
                &["taken", "missed"]
            };
            assert!(verdicts.iter().any(|it| case["verdict"] == *it), "{case}\n{report:?}");
        }
    }
}

#[test]
fn rules_give_the_servers_verdicts() {
    let cases = answers("rules");
    assert!(cases.len() > 200);
    for case in cases {
        let object =
            |spec: &Value| json!({"apiVersion": "a.b/v1", "kind": "Hive", "metadata": {"name": "a"}, "spec": spec});
        let report = match &case["old"] {
            Value::Null => custom(case["schema"].clone(), case["new"].clone()),
            old => define(case["schema"].clone()).unwrap().validate_update(&object(old), &object(&case["new"])),
        };
        assert_eq!(report.is_refused(), case["verdict"] == "caught", "{case}\n{report:?}");
    }
}

#[test]
fn a_policys_expressions_name_only_what_there_is() {
    for (expression, problem) in [
        ("object.a == variables.first && request.userInfo.username != ''", None),
        ("params.a", Some("there is no variable `params` here")),
        ("variables.second", Some("there is no field `second` here")),
        ("request.user == 'a'", Some("there is no field `user` here")),
        ("object.a.length() > 1", Some("there is no function `length`")),
    ] {
        let spec =
            json!({"variables": [{"name": "first", "expression": "1"}], "validations": [{"expression": expression}]});
        let report = check(&format!(
            "{{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, spec: {spec}}}"
        ));
        assert_eq!(report.errors().find(|it| it.path().ends_with("expression")).map(Finding::message), problem);
    }
}

#[test]
fn a_finding_has_the_servers_field_and_the_true_path() {
    let template: PodTemplateSpec = yaml::from_str(
        "spec: {volumes: [{name: a}], containers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: /a, subPath: /b}]}]}",
    )
    .unwrap();
    let report = validate_pod_template(&template, "spec.workers[1]");
    let [finding] = report.findings() else { panic!("{report:?}") };
    assert_eq!(finding.field(), "spec.workers[1].spec.containers[0].volumeMounts.subPath");
    assert_eq!(finding.path(), "spec.workers[1].spec.containers[0].volumeMounts[0].subPath");
    assert_eq!(finding.pointer(), "/spec/workers/1/spec/containers/0/volumeMounts/0/subPath");
    let status = report.to_status().unwrap();
    assert_eq!((status.code, &*status.cause("FieldValueInvalid").unwrap().field), (422, finding.field()));
}

#[test]
fn an_events_fields_are_reported_under_their_names_in_the_core_group() {
    let report = check(
        "{apiVersion: events.k8s.io/v1, kind: Event, metadata: {name: a, namespace: shop}, deprecatedCount: 1, action: a,
        eventTime: '2031-07-09T14:05:33.000250Z', reason: a, reportingController: example.com/a, reportingInstance: a, type: Normal}",
    );
    let names = Vec::from_iter(report.findings().iter().map(|it| (it.field(), it.path())));
    assert_eq!(names, [("involvedObject.namespace", "regarding.namespace"), ("count", "deprecatedCount")]);
}

#[test]
fn what_is_not_checked_is_said() {
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a, ";
    for (text, path, reason) in [
        ("{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: a}}", "", Reason::NoRules),
        ("{apiVersion: a.b/v1, kind: Hive, metadata: {name: a}}", "", Reason::NoDefinition),
        (
            &format!("{pod}securityContext: {{privileged: true}}}}]}}}}"),
            "spec.containers[0].securityContext.privileged",
            Reason::DependsOnCluster,
        ),
        (
            &format!("{pod}lifecycle: {{stopSignal: x}}}}]}}}}"),
            "spec.containers[0].lifecycle.stopSignal",
            Reason::FeatureGate,
        ),
    ] {
        let report = check(text);
        assert_eq!(reasons(&report), [(path, reason)]);
        assert!(!report.is_refused() && report.to_status().is_none() && reason.level() != Level::Error);
        assert_eq!(report.is_valid(), reason.level() == Level::Warning);
    }
}

#[test]
fn no_message_has_a_secrets_data() {
    let report = check(
        "{apiVersion: v1, kind: Secret, type: kubernetes.io/dockercfg, stringData: {.dockercfg: hunter2, a b: hunter2}}",
    );
    assert_eq!(report.errors().count(), 3);
    assert!(!format!("{report:?} {:?}", report.to_status()).contains("hunter2"));
}

#[test]
fn rules_on_the_old_object_are_skipped_and_those_that_cannot_run_are_said() {
    assert_eq!(rule("self == oldSelf", json!(1)), []);
    assert_eq!(rule("self.a > 1", json!({"a": 1})), [Reason::Invalid]);
    assert_eq!(rule("self.a > 1", json!({})), [Reason::Invalid]);
    for text in [
        "self.unheardOf()",
        "self +",
        &"1 + ".repeat(3000),
        &format!("{}1 > 0", "1 + ".repeat(2000)),
        &"(".repeat(4000),
    ] {
        assert_eq!(rule(text, json!(1)), [Reason::CannotRun], "{}", &text[..6]);
    }
}

#[test]
fn a_rules_work_is_bounded_by_the_real_sizes() {
    let cubic = "self.all(a, self.all(b, self.all(c, a + b + c >= 0)))";
    assert_eq!(rule(cubic, (0..10).collect()), []);
    assert_eq!(rule(cubic, (0..1000).collect()), [Reason::CannotRun]);
    assert_eq!(rule("self.all(a, a >= 0)", (0..1000).collect()), []);
    let growing = format!("self{}.size() > 0", ".replace('a', self)".repeat(8));
    for text in [
        &*growing,
        "lists.range(self.size() * 99999999).size() > 0",
        "self.split('').all(a, self.split('').all(b, self.split('').all(c, true)))",
    ] {
        assert_eq!(rule(text, "a".repeat(1000).into()), [Reason::CannotRun], "{text}");
    }
}

#[test]
fn patterns_are_gos_and_have_a_limit() {
    let matches = |pattern: &str, text: &str| custom(json!({"type": "string", "pattern": pattern}), text.into());
    for (pattern, good, bad) in
        [(r"^\d\w$", "1a", "1é"), (r"^[\w-.[]+$", "a-.[", "]"), ("^{a}$", "{a}", "a"), ("^[a&&b]$", "&", "c")]
    {
        assert!(matches(pattern, good).findings().is_empty() && matches(pattern, bad).is_refused(), "{pattern}");
    }
    for pattern in [r"(\pL{1000}){1000}", &"a".repeat(20_000)] {
        assert_eq!(reasons(&matches(pattern, "a")), [("spec", Reason::CannotRun)]);
    }
}

#[test]
fn a_schema_and_its_defaults_have_limits() {
    let deep = (0..60).fold(json!({}), |inner, _| json!({"items": inner}));
    assert!(define(deep).unwrap_err().to_string().contains("nests more than 60 levels"));
    let doubling =
        (0..12).fold(json!({"default": 1}), |inner, _| json!({"items": inner, "default": vec![Value::Null; 10]}));
    assert_eq!(reasons(&custom(doubling, Value::Null)), [("", Reason::CannotRun)]);
    let wide = json!({"items": {"anyOf": vec![json!({"type": "integer"}); 5000]}});
    assert!(custom(wide, (0..5000).collect()).findings().iter().any(|finding| finding.reason() == Reason::CannotRun));
}

#[test]
fn fields_that_are_newer_than_the_server_get_their_gates_warning() {
    let context = "{cgroupOptions: {}, seccompProfile: {type: RuntimeDefault, oci: {ref: a}}}";
    let pod = format!("{{podNetwork: A, containers: [{{hostCgroupNamespace: true, securityContext: {context}}}]}}");
    let gated = |kind: &str, spec: &str| {
        let report = check(&format!("{kind}\nspec: {{{spec}, template: {{spec: {pod}}}}}"));
        let gated = report.findings().iter().filter(|finding| finding.reason() == Reason::FeatureGate);
        let mut names: Vec<_> = gated.filter_map(|finding| finding.path().rsplit('.').next()).collect();
        names.sort_unstable();
        names.join(" ")
    };
    assert_eq!(
        gated("apiVersion: apps/v1\nkind: Deployment", "scheduling: {}"),
        "cgroupOptions hostCgroupNamespace oci podNetwork scheduling"
    );
    assert_eq!(
        gated("apiVersion: batch/v1\nkind: Job", "podFailurePolicy: {rules: [{name: a}]}"),
        "cgroupOptions hostCgroupNamespace name oci podNetwork"
    );
}
