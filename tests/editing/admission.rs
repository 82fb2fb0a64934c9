use k8s_types::admission::{AdmissionError, Request, Response};
use k8s_types::api::admission::v1::AdmissionReview;
use k8s_types::api::core::v1::{Pod, Secret};
use k8s_types::api::meta::v1::Status;
use k8s_types::patch::edit::Editor;
use k8s_types::{Error, json};
use serde_json::{Value, json};

fn review(object: Value, old_object: Value) -> AdmissionReview {
    json::from_str(&json!({"request": {"uid": "u1", "object": object, "oldObject": old_object}}).to_string()).unwrap()
}

fn pod() -> Value {
    json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p"},
           "spec": {"containers": [{"name": "c", "future": {"x": 1}}]}})
}

fn sent(response: Response) -> Value {
    let mut review = serde_json::to_value(response.into_review()).unwrap();
    let response = review.as_object_mut().unwrap().remove("response").unwrap();
    assert_eq!(review, json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview"}));
    response
}

#[test]
fn a_first_label_is_one_operation() {
    let review = review(pod(), Value::Null);
    let request = Request::new(&review).unwrap();
    let mut pod = request.edit::<Pod>().unwrap();
    pod.metadata.labels.insert("a/b", "c".into());
    let response = request.allow_edited(&pod).unwrap().into_review().response.unwrap();
    assert_eq!((response.allowed, response.uid.as_str()), (true, "u1"));
    assert_eq!(response.patch_type.as_deref(), Some("JSONPatch"));
    assert_eq!(
        json::from_slice::<Value>(response.patch.as_slice()).unwrap(),
        json!([{"op": "add", "path": "/metadata/labels", "value": {"a/b": "c"}}])
    );
}

#[test]
fn no_edit_gives_no_patch() {
    let review = review(pod(), Value::Null);
    let request = Request::new(&review).unwrap();
    let response = request.allow_edited(&request.edit::<Pod>().unwrap()).unwrap();
    assert_eq!(sent(response), json!({"uid": "u1", "allowed": true}));
}

#[test]
fn a_denial_carries_its_status_and_warnings() {
    let review = review(pod(), Value::Null);
    let request = Request::new(&review).unwrap();
    assert_eq!(
        sent(request.deny("no").warn("w").audit_annotation("k", "v")),
        json!({"uid": "u1", "allowed": false, "warnings": ["w"], "auditAnnotations": {"k": "v"},
               "status": {"status": "Failure", "reason": "Forbidden", "message": "no", "code": 403}})
    );
    assert_eq!(sent(request.deny_with(Status { code: 422, ..Default::default() }))["status"]["code"], 422);
}

#[test]
fn what_is_missing_is_named() {
    assert!(matches!(Request::new(&AdmissionReview::default()), Err(AdmissionError::MissingRequest)));
    let (delete, create) = (review(Value::Null, pod()), review(pod(), Value::Null));
    let (delete, create) = (Request::new(&delete).unwrap(), Request::new(&create).unwrap());
    assert!(matches!(delete.object::<Pod>(), Err(AdmissionError::MissingObject)));
    assert!(matches!(delete.edit::<Pod>(), Err(AdmissionError::MissingObject)));
    assert!(matches!(create.old_object::<Pod>(), Err(AdmissionError::MissingOldObject)));
    assert_eq!(delete.old_object::<Pod>().unwrap(), create.object::<Pod>().unwrap());
    assert!(matches!(create.edit::<Secret>(), Err(AdmissionError::Decode(Error::WrongKind { .. }))));
    let foreign = Editor::<Pod>::from_slice(b"{}").unwrap();
    assert!(matches!(create.allow_edited(&foreign), Err(AdmissionError::ForeignEditor)));
}

#[test]
fn errors_are_located_and_show_no_values() {
    let review = review(json!({"stringData": {}}), json!({"data": {"key": "hunter2!"}}));
    let request = Request::new(&review).unwrap();
    let error = request.old_object::<Secret>().unwrap_err();
    assert!(error.to_string().starts_with("request.oldObject.data.key: "), "{error}");
    let mut secret = request.edit::<Secret>().unwrap();
    secret.string_data.insert("key", "hunter2".into());
    assert!(!format!("{request:?} {error:?} {:?}", request.allow_edited(&secret).unwrap()).contains("hunter2"));
}

#[test]
fn warnings_and_audit_keys_are_ones_that_a_server_keeps() {
    let review = review(pod(), Value::Null);
    let mut response = Request::new(&review).unwrap().allow().warn("two\nlines\u{85}é");
    for key in ["example.com/why", "/a é/", "", &format!("{}-x", "k".repeat(62)), "Plain_1.x-y"] {
        response = response.audit_annotation(key, "v");
    }
    let response = response.into_review().response.unwrap();
    assert_eq!(response.warnings, ["two lines é"]);
    let keys: Vec<&str> = response.audit_annotations.keys().map(|key| key.as_str()).collect();
    assert_eq!(keys, ["Plain_1.x-y", "a", "example.com_why", &"k".repeat(62), "unnamed"]);
}
