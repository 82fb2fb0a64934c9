//! `Api::edit` sends only the edit.

use k8s_types::Format;
use serde_json::{Value, json};

use crate::custom::{Queue, queue, queues};
use crate::objects::*;
use crate::server::{Reply, Server};

fn deepen(depth: u32, version: &str) -> Value {
    json!([
        {"op": "replace", "path": "/spec/depth", "value": depth},
        {"op": "add", "path": "/metadata/resourceVersion", "value": version},
    ])
}

#[tokio::test(start_paused = true)]
async fn what_was_not_edited_is_not_sent() {
    let mut stored = queue("a", "1", 1);
    stored["spec"] = json!({"depth": 1, "ports": [{"port": 80}], "memory": "1024Mi", "newer": true});
    let server = Server::new([&stored, &stored, &queue("a", "2", 2)].map(Reply::json));
    let (api, params) = (queues(&server), Default::default());
    assert_eq!(api.edit("a", &params, |queue| queue.spec.depth = 1).await.unwrap().spec.ports[0].port, 80);
    assert_eq!(server.seen().len(), 1);
    assert_eq!(api.edit("a", &params, |queue| queue.spec.depth = 2).await.unwrap().spec.depth, 2);
    assert_eq!(server.seen()[2].json(), deepen(2, "1"));
    assert_eq!(server.seen()[2].header("content-type"), "application/json-patch+json");
}

#[tokio::test(start_paused = true)]
async fn a_built_in_kind_can_be_set_to_false_also_in_its_status() {
    let stored = json!({"metadata": {"name": "a", "resourceVersion": "1"}, "spec": {"hostPID": true}, "status": {}});
    let reply = || one(Format::Protobuf, &pod("a", "2"));
    let server = Server::new([Reply::json(&stored), reply(), Reply::json(&stored), reply()]);
    let (api, params) = (server.pods(), Default::default());
    assert_eq!(api.edit("a", &params, |pod| pod.spec.host_pid = false).await.unwrap(), pod("a", "2"));
    api.edit_status("a", &params, |pod| pod.status.reason = "Why".into()).await.unwrap();
    assert_eq!(server.seen()[1].json()[0], json!({"op": "remove", "path": "/spec/hostPID"}));
    assert_eq!(server.seen()[3].json()[0], json!({"op": "add", "path": "/status/reason", "value": "Why"}));
    assert_eq!(server.calls()[3], "PATCH /api/v1/namespaces/shop/pods/a/status");
}

#[tokio::test(start_paused = true)]
async fn after_someone_elses_write_it_edits_their_version() {
    for refused in [refusal(409, "Conflict"), refusal(422, "Invalid")] {
        let stored = |version, depth| Reply::json(&queue("a", version, depth));
        let server = Server::new([stored("1", 1), refused, stored("2", 5), stored("3", 6)]);
        let api = queues(&server);
        let task = tokio::spawn(async move { api.edit("a", &Default::default(), |queue| queue.spec.depth += 1).await });
        assert_eq!(task.await.unwrap().unwrap().spec.depth, 6);
        assert_eq!([1, 3].map(|at| server.seen()[at].json()), [deepen(2, "1"), deepen(6, "2")]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_refusal_that_lasts_is_the_error() {
    for (code, requests) in [(409, 20), (422, 3), (403, 2)] {
        let server = Server::new((0..20).flat_map(|_| [Reply::json(&queue("a", "1", 1)), refusal(code, "")]));
        let outcome = queues(&server).edit("a", &Default::default(), |queue| queue.spec.depth += 1).await;
        assert!(matches!(&outcome, Err(kube::Error::Api(status)) if status.code == code), "{outcome:?}");
        assert_eq!(server.seen().len(), requests);
    }
}

#[tokio::test(start_paused = true)]
async fn it_never_runs_on_its_own_result() {
    let stored = |version, depth| Reply::json(&queue("a", version, depth));
    for (after, expected) in [(2, Some(2)), (7, None)] {
        let script = [stored("1", 1), refusal(504, "Timeout"), refusal(409, "Conflict"), stored("2", after)];
        let (server, mut runs) = (Server::new(script).resending(), 0);
        let deepen = |queue: &mut Queue| (runs, queue.spec.depth) = (runs + 1, queue.spec.depth + 1);
        let outcome = queues(&server).edit("a", &Default::default(), deepen).await;
        assert_eq!((outcome.ok().map(|queue| queue.spec.depth), runs, server.seen().len()), (expected, 1, 4));
    }
    // Without a resend, the same change is someone else's.
    let server = Server::new([stored("1", 1), refusal(409, "Conflict"), stored("2", 2), stored("3", 3)]).resending();
    let queue = queues(&server).edit("a", &Default::default(), |queue| queue.spec.depth += 1).await.unwrap();
    assert_eq!(queue.spec.depth, 3);
}

#[tokio::test(start_paused = true)]
async fn an_edit_that_the_server_would_ignore_is_an_error() {
    let server = Server::new([(); 2].map(|()| one(Format::Json, &pod("a", "1"))));
    let (api, params) = (server.pods(), Default::default());
    let error = api.edit("a", &params, |pod| pod.status.reason = "Why".into()).await.unwrap_err();
    assert!(error.to_string().contains("use `edit_status`"), "{error}");
    let error = api.edit_status("a", &params, |pod| pod.spec.host_pid = true).await.unwrap_err();
    assert!(error.to_string().contains("use `edit`"), "{error}");
    assert_eq!(server.seen().len(), 2);
}
