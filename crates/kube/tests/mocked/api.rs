//! What `Api` sends, and what it makes of replies.

use std::time::Duration;

use futures::{StreamExt, TryStreamExt};
use k8s_types::api::core::v1::{Binding, Node, Pod};
use k8s_types::api::meta::v1::{Status, StatusCause};
use k8s_types::patch::{Patch, PatchType};
use k8s_types::prost::Message;
use k8s_types::{DecodeOptions, Format, WatchEvent, json, protobuf};
use k8s_types_kube::Api;
use kube::api::{ListParams, PatchParams};
use serde_json::{Value, json};

use crate::objects::*;
use crate::server::{Reply, Server};

const PROTOBUF: &str = Format::Protobuf.content_type();
const JSON: &str = Format::Json.content_type();

fn api_error<T: std::fmt::Debug>(outcome: kube::Result<T>) -> Box<kube::core::Status> {
    match outcome {
        Err(kube::Error::Api(status)) => status,
        other => panic!("{other:?}"),
    }
}

fn headers(server: &Server, name: &str) -> Vec<String> {
    server.seen().iter().map(|seen| seen.header(name).into()).collect()
}

/// A Pod with field 99, which no release has.
fn from_newer_protobuf() -> Pod {
    Pod::decode(&[&pod("a", "1").encode_to_vec()[..], b"\x98\x06\x01"].concat()[..]).unwrap()
}

#[tokio::test(start_paused = true)]
async fn reads_ask_for_protobuf_and_take_either_format() {
    for format in FORMATS {
        let (pods, added) = ([pod("a", "1")], [WatchEvent::Added(pod("a", "1"))]);
        let server = Server::new([one(format, &pods[0]), page(format, "1", "", &pods), watch_in(format, &added)]);
        assert_eq!(server.pods().get("a").await.unwrap(), pods[0]);
        assert_eq!(server.pods().list(&Default::default()).await.unwrap().items, pods);
        let events = server.pods().watch(&Default::default(), "1").await.unwrap();
        assert_eq!(events.try_collect::<Vec<_>>().await.unwrap(), added);
        assert_eq!(headers(&server, "accept"), vec![format!("{PROTOBUF}, {JSON}"); 3]);
        assert_eq!(headers(&server, "accept-encoding"), ["", "", "identity"]);
        let spans: Vec<&str> = server.seen().iter().map(|seen| *seen.head.extensions.get::<&str>().unwrap()).collect();
        assert_eq!(spans, ["get", "list", "watch"]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_create_that_is_answered_with_success_gives_the_object_that_was_sent() {
    let mut binding = Binding::default();
    binding.target.name = "node-1".into();
    for format in FORMATS {
        let reply = |code, status: &str| {
            Reply::new(code, format, encode(format, &Status { status: status.into(), ..Default::default() }))
        };
        let server = Server::new([reply(201, "Success"), reply(201, "Failure"), reply(502, "Success")]);
        let api = Api::<Binding>::default_namespaced(server.client.clone());
        assert_eq!(api.create(&Default::default(), &binding).await.unwrap(), binding);
        assert!(api_error(api.create(&Default::default(), &binding).await).is_failure());
        assert_eq!(api_error(api.create(&Default::default(), &binding).await).code, 502);
    }
}

#[tokio::test(start_paused = true)]
async fn after_406_a_read_is_repeated_for_json_and_a_write_is_not() {
    let (pod, refused) = (pod("a", "1"), || refusal(406, "NotAcceptable"));
    let server = Server::new([refused(), refused(), one(Format::Json, &pod), one(Format::Json, &pod)]);
    let api = server.pods();
    assert_eq!(api_error(api.create(&Default::default(), &pod).await).code, 406);
    assert_eq!(api.get("a").await.unwrap(), pod);
    api.create(&Default::default(), &pod).await.unwrap();
    assert_eq!(headers(&server, "accept")[2..], [JSON, JSON]);
    assert_eq!(headers(&server, "content-type"), [PROTOBUF, "", "", JSON]);
}

#[tokio::test(start_paused = true)]
async fn after_415_writes_go_as_json_from_every_clone() {
    let pod = pod("a", "1");
    let server = Server::new([refusal(415, "UnsupportedMediaType"), one(Format::Json, &pod), one(Format::Json, &pod)]);
    let (api, params) = (server.pods(), Default::default());
    let clone = api.clone();
    assert_eq!(api.create(&params, &pod).await.unwrap(), pod);
    clone.replace("a", &params, &pod).await.unwrap();
    assert_eq!(headers(&server, "content-type"), [PROTOBUF, JSON, JSON]);
    assert_eq!(server.seen()[0].body, protobuf::to_vec(&pod));
    assert_eq!(server.seen()[1].body, json::to_vec(&pod).unwrap());
}

#[tokio::test(start_paused = true)]
async fn unknown_fields_go_back_in_the_format_they_came_in() {
    let from_json: Pod = json::from_str(r#"{"metadata":{"name":"a"},"spec":{"newer":[1]}}"#).unwrap();
    let server = Server::new([(); 2].map(|()| one(Format::Protobuf, &pod("a", "2"))));
    let api = server.pods();
    api.replace("a", &Default::default(), &from_json).await.unwrap();
    api.replace("a", &Default::default(), &from_newer_protobuf()).await.unwrap();
    assert_eq!(headers(&server, "content-type"), [JSON, PROTOBUF]);
    assert_eq!(serde_json::from_slice::<Value>(&server.seen()[0].body).unwrap()["spec"]["newer"], json!([1]));
    assert_eq!(protobuf::from_slice::<Pod>(&server.seen()[1].body).unwrap(), from_newer_protobuf());
}

#[tokio::test(start_paused = true)]
async fn a_write_that_would_lose_unknown_fields_is_not_sent() {
    let server = Server::new([refusal(415, "UnsupportedMediaType")]);
    let error = server.pods().replace("a", &Default::default(), &from_newer_protobuf()).await.unwrap_err();
    assert!(error.to_string().contains("patch it instead"), "{error}");
    assert_eq!(server.seen().len(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_status_in_either_format_is_kubes_api_error() {
    let mut invalid = status(422, "Invalid");
    let details = invalid.details.get_or_insert_default();
    details.causes.push(StatusCause { field: "metadata.name".into(), ..Default::default() });
    details.retry_after_seconds = 3;
    for format in FORMATS {
        let server = Server::new([Reply::new(422, format, encode(format, &invalid))]);
        let status = api_error(server.pods().get("a").await);
        assert!(status.is_invalid() && status.is_failure() && status.code == 422 && status.message == "no");
        let details = status.details.unwrap();
        assert_eq!((&*details.causes[0].field, details.retry_after_seconds), ("metadata.name", 3));
    }
}

#[tokio::test(start_paused = true)]
async fn any_other_error_body_is_an_api_error_with_the_http_code() {
    let long = "é".repeat(5000);
    for (body, start) in [
        (&b"<html>upstream is down</html>\n"[..], "502 Bad Gateway: <html>upstream is down</html>"),
        (b"", "502 Bad Gateway"),
        (br#"{"error":"no route"}"#, r#"502 Bad Gateway: {"error":"no route"}"#),
        (br#"{"kind":"Status","status":"Failure","message":"no code"}"#, "no code"),
        (b"k8s\0\xff", "502 Bad Gateway"),
        (long.as_bytes(), "502 Bad Gateway: é"),
    ] {
        let status = api_error(Server::new([Reply::new(502, Format::Json, body)]).pods().get("a").await);
        assert!(status.code == 502 && status.message.starts_with(start) && status.message.len() < 300, "{status:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn only_not_found_is_none() {
    let missing = || refusal(404, "NotFound");
    let bare = Reply::new(404, Format::Json, "404 page not found");
    let api = Server::new([missing(), missing(), missing(), bare, refusal(403, "Forbidden")]).pods();
    assert!(api.get_opt("a").await.unwrap().is_none());
    assert!(api.get_metadata_opt("a").await.unwrap().is_none());
    assert!(api.delete_opt("a", &Default::default()).await.unwrap().is_none());
    assert!(api.get_opt("a").await.unwrap().is_none());
    assert!(api_error(api.get_opt("a").await).is_forbidden());
}

#[tokio::test(start_paused = true)]
async fn a_delete_answers_with_the_object_or_a_status() {
    let success = Status { status: "Success".into(), ..Default::default() };
    for format in FORMATS {
        let reply = |status: &Status| Reply::new(200, format, encode(format, status));
        let api = Server::new([one(format, &pod("a", "1")), reply(&success), reply(&status(409, "Conflict"))]).pods();
        assert_eq!(api.delete("a", &Default::default()).await.unwrap().left(), Some(pod("a", "1")));
        assert_eq!(api.delete("a", &Default::default()).await.unwrap().right(), Some(success.clone()));
        assert!(api_error(api.delete("a", &Default::default()).await).is_conflict());
    }
}

#[tokio::test(start_paused = true)]
async fn each_patch_goes_with_its_own_content_type() {
    for (patch_type, body, content_type) in [
        (PatchType::Json, json!([{"op": "remove", "path": "/a"}]), "application/json-patch+json"),
        (PatchType::Merge, json!({"a": null}), "application/merge-patch+json"),
        (PatchType::Strategic, json!({"a": null}), "application/strategic-merge-patch+json"),
        (PatchType::Apply, json!({"a": 1}), "application/apply-patch+yaml"),
    ] {
        let server = Server::new([one(Format::Protobuf, &pod("a", "1"))]);
        server
            .pods()
            .patch_status("a", &PatchParams::apply("me"), &Patch::new(patch_type, body.clone()))
            .await
            .unwrap();
        let seen = &server.seen()[0];
        assert_eq!(seen.head.uri.path(), "/api/v1/namespaces/shop/pods/a/status");
        assert_eq!((seen.header("content-type"), seen.query("fieldManager")), (content_type, Some("me")));
        assert_eq!(serde_json::from_slice::<Value>(&seen.body).unwrap(), body);
    }
}

#[tokio::test(start_paused = true)]
async fn a_paged_list_follows_the_tokens_past_an_empty_page() {
    for format in FORMATS {
        let pods = [pod("a", "1"), pod("b", "2"), pod("c", "3")];
        let server = Server::new([
            page(format, "5", "x", &pods[..2]),
            page(format, "5", "y", &[]),
            page(format, "5", "", &pods[2..]),
        ]);
        let all: Vec<_> = server.pods().list_paged(&ListParams::default().limit(2)).try_collect().await.unwrap();
        assert_eq!(all, pods);
        assert_eq!(server.reads(), ["list", "list from x", "list from y"]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_slow_consumer_does_not_run_a_page_into_the_servers_timeout() {
    let server = Server::new([list("5", &[pod("a", "1"), pod("b", "2"), pod("c", "3")]).expiring(60)]);
    let mut pods = server.pods().list_paged(&ListParams::default().limit(3));
    for name in ["a", "b", "c"] {
        assert_eq!(pods.next().await.unwrap().unwrap().metadata.name, name);
        tokio::time::sleep(Duration::from_secs(100)).await;
    }
    assert!(pods.next().await.is_none());
}

#[tokio::test(start_paused = true)]
async fn a_list_that_is_cut_short_ends_in_an_error() {
    for (format, limit) in FORMATS.into_iter().flat_map(|format| [(format, None), (format, Some(5))]) {
        let body = page_body(format, "5", "", &[pod("a", "1"), pod("b", "2")]);
        let server = Server::new([Reply::new(200, format, &body[..body.len() - 20])]);
        let items: Vec<_> = server.pods().list_paged(&ListParams { limit, ..Default::default() }).collect().await;
        assert!(matches!(items[..], [Ok(_), Err(kube::Error::ReadEvents(_))]), "{items:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn decode_options_apply_to_replies() {
    let mut managed = pod("a", "1");
    managed.metadata.managed_fields.push(Default::default());
    let api = Server::new([one(Format::Protobuf, &managed)]).pods();
    let api = api.with_decode_options(DecodeOptions::new().skip_managed_fields(true));
    assert_eq!(api.get("a").await.unwrap(), pod("a", "1"));
}

#[tokio::test(start_paused = true)]
async fn odd_names_and_selectors_stay_text() {
    let server = Server::new([one(Format::Protobuf, &pod("a", "1")), list("1", &[])]);
    let api = Api::<Pod>::namespaced(server.client.clone(), "n?x#");
    api.get("a b?watch=true#é").await.unwrap();
    api.list(&ListParams::default().labels("a=b&limit=1#")).await.unwrap();
    let seen = server.seen();
    assert_eq!(seen[0].head.uri, "/api/v1/namespaces/n%3Fx%23/pods/a%20b%3Fwatch=true%23%C3%A9");
    assert_eq!((seen[1].query("labelSelector"), seen[1].query("limit")), (Some("a%3Db%26limit%3D1%23"), None));
}

#[tokio::test(start_paused = true)]
async fn a_name_or_namespace_that_would_be_another_path_is_refused() {
    let server = Server::new([]);
    for odd in ["", ".", "..", "a/status", "a%2Fb"] {
        let in_odd = Api::<Pod>::namespaced(server.client.clone(), odd);
        assert!(matches!(in_odd.list(&Default::default()).await, Err(kube::Error::BuildRequest(_))), "{odd}");
        assert!(matches!(server.pods().get(odd).await, Err(kube::Error::BuildRequest(_))), "{odd}");
        assert!(matches!(server.pods().delete(odd, &Default::default()).await, Err(kube::Error::BuildRequest(_))));
    }
    assert!(server.seen().is_empty());
}

#[tokio::test(start_paused = true)]
async fn the_stock_api_is_for_the_same_objects() {
    let server = Server::new([one(Format::Json, &pod("a", "1"))]);
    assert_eq!(*server.pods().to_stock().get("a").await.unwrap(), pod("a", "1"));
    assert_eq!(server.seen()[0].head.uri, "/api/v1/namespaces/shop/pods/a");
    assert_eq!(Api::<Pod>::all(server.client.clone()).to_stock().resource_url(), "/api/v1/pods");
    assert_eq!(Api::<Node>::all(server.client).to_stock().resource_url(), "/api/v1/nodes");
}

#[tokio::test(start_paused = true)]
async fn json_only_holds_for_reads_writes_and_watchers_but_not_for_earlier_clones() {
    let pod = pod("a", "1");
    let reply = || one(Format::Json, &pod);
    let server = Server::new([reply(), reply(), page(Format::Json, "1", "", &[]), reply()]);
    let plain = server.pods();
    let api = plain.clone().json_only();
    api.get("a").await.unwrap();
    api.create(&Default::default(), &pod).await.unwrap();
    expect(k8s_types_kube::watcher(api, Default::default()), &["init", "done"]).await;
    plain.get("a").await.unwrap();
    assert_eq!(headers(&server, "accept"), [JSON, JSON, JSON, &format!("{PROTOBUF}, {JSON}")]);
    assert_eq!(server.seen()[1].body, json::to_vec(&pod).unwrap());
}
