//! The server's `Warning` headers.

use std::sync::{Arc, Mutex};

use k8s_types::Format;
use k8s_types::api::core::v1::Container;
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Level, Metadata, Subscriber};

use crate::objects::*;
use crate::server::Server;

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<String>>>);

impl Log {
    fn push(&self, text: impl Into<String>) {
        self.0.lock().unwrap().push(text.into());
    }

    fn lines(&self) -> Vec<String> {
        self.0.lock().unwrap().clone()
    }
}

impl Subscriber for Log {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        *metadata.level() == Level::WARN
    }

    fn event(&self, event: &Event<'_>) {
        event.record(&mut |_: &Field, message: &dyn std::fmt::Debug| self.push(format!("{message:?}")));
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[tokio::test(start_paused = true)]
async fn by_default_they_are_logged() {
    let log = Log::default();
    let _guard = tracing::subscriber::set_default(log.clone());
    let reply = one(Format::Protobuf, &pod("a", "1")).warning(r#"299 - "v1 Pod is old""#);
    Server::new([reply]).pods().get("a").await.unwrap();
    assert_eq!(log.lines(), ["the server warns: v1 Pod is old"]);
}

#[tokio::test(start_paused = true)]
async fn a_handler_gets_each_text_also_from_a_refusal_and_a_watcher() {
    let server = Server::new([
        refusal(422, "Invalid").warning(r#"299 - "unknown field \"a,b\\\"""#).warning(r#"299 - """#),
        list("1", &[]).warning(r#"299 - "one" "Sat, 25 Aug 2012 23:34:45 GMT", 299 - "two""#),
        watch(&[bookmark("2"), error_event(410, "")]).warning("no quotes").warning(r#"299 - "cut"#),
    ]);
    let log = Log::default();
    let writer = log.clone();
    let api = server.pods().on_warning(move |text| writer.push(text));
    api.get("a").await.unwrap_err();
    expect(k8s_types_kube::watcher(api.clone(), Default::default()), &["init", "done", "error event: 410"]).await;
    assert_eq!(log.lines(), [r#"unknown field "a,b\""#, "", "one", "two", "no quotes", r#"299 - "cut"#]);
}

#[tokio::test(start_paused = true)]
async fn a_field_that_a_protobuf_write_loses_is_named() {
    let mut stored = pod("a", "1");
    stored.spec.containers = vec![Container::new("injected", "i"), Container::new("a", "a")];
    let mut sent = pod("a", "");
    sent.spec.containers = vec![Container { host_cgroup_namespace: Some(false), ..Container::new("a", "a") }];
    sent.status.reason = "the server's own".into();
    let log = Log::default();
    let writer = log.clone();
    let api = Server::new([one(Format::Protobuf, &stored)]).pods().on_warning(move |text| writer.push(text));
    api.create(&Default::default(), &sent).await.unwrap();
    assert!(matches!(&log.lines()[..], [only] if only.contains(r#""spec.containers[0].hostCgroupNamespace""#)));
}
