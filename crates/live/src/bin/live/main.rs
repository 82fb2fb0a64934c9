//! The tests against the in-memory API server, and then against a real one. An argument runs only those whose name contains it.

mod cluster;
mod controllers;
mod custom;
mod custom_api;
mod kinds;
mod obvious;
#[allow(dead_code, reason = "its `main` is for users")]
#[path = "../../../../kube/examples/operator.rs"]
mod operator;
mod partial;
mod patches;
mod recovery;
mod replicas;
mod replies;
mod special;
mod tap;
mod values;
mod verbs;
mod whole_operator;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use cluster::Cluster;
use tokio::signal::unix::{SignalKind, signal};

/// Ends a test that hangs.
const LONGEST_TEST: Duration = Duration::from_secs(400);

/// The tests that need what the in-memory server does not model, each with what that is.
const ONLY_REAL: &[(&str, &str)] = &[
    ("replies::a_binding_and_an_eviction_get_a_status", "bindings and evictions"),
    ("replies::every_other_reply_has_the_kind_that_we_expect", "reviews"),
    ("special::pods_without_a_kubelet", "logs and evictions"),
    ("special::restarts_cordons_and_tokens", "tokens"),
    ("partial::one_label_changes_nothing_else", "an object in several versions"),
    ("kinds::protobuf_and_json_read_the_same", "an object in several versions"),
    ("values::whatever_is_stored_decodes", "a key that serde_json keeps for itself"),
    ("recovery::a_server_without_streaming_lists_is_listed_in_pages", "feature gates"),
    ("replicas::own_writes_shards_and_leaders", "feature gates; `cargo test` has its scenes"),
];

/// Says whether it passed.
async fn run_test(name: &str, test: impl Future<Output = Result<()>>) -> bool {
    let start = Instant::now();
    let outcome = tokio::time::timeout(LONGEST_TEST, Box::pin(test)).await.context("it hangs").flatten();
    match &outcome {
        Ok(()) => println!("{name} ... ok ({:.1?})", start.elapsed()),
        Err(error) => println!("{name} ... FAILED: {error:#}"),
    }
    outcome.is_ok()
}

async fn run_on_both(filter: &str) -> Result<()> {
    let server = k8s_types_testing::Server::new();
    // The real one has no controllers either.
    server.stop_collecting();
    println!("in memory");
    let in_memory = run_tests(&mut Cluster::InMemory(server), filter).await?;
    println!("on kube-apiserver");
    let (passed, failed) = run_tests(&mut Cluster::real(&[]).await?, filter).await?;
    ensure!(passed > 0 && failed + in_memory.1 == 0, "the live tests failed");
    Ok(())
}

/// Gives how many passed, and how many failed.
async fn run_tests(cluster: &mut Cluster, filter: &str) -> Result<(usize, usize)> {
    let exceptions = if matches!(cluster, Cluster::InMemory(_)) { ONLY_REAL } else { &[] };
    kinds::seed(cluster).await.context("seeding")?;
    let (mut passed, mut failed) = (0, 0);
    macro_rules! tests {
        ($($test:path),* $(,)?) => {$(
            if let Some((name, need)) = exceptions.iter().find(|(name, _)| *name == stringify!($test)) {
                println!("{name} ... left out: it needs {need}");
            } else if stringify!($test).contains(filter) {
                *(if run_test(stringify!($test), $test(cluster)).await { &mut passed } else { &mut failed }) += 1;
            }
        )*};
    }
    tests![
        verbs::seven_groups_over_protobuf,
        verbs::subresources,
        verbs::pages_metadata_and_collections,
        verbs::errors_are_kubes,
        replies::a_binding_and_an_eviction_get_a_status,
        replies::every_other_reply_has_the_kind_that_we_expect,
        special::pods_without_a_kubelet,
        special::restarts_cordons_and_tokens,
        special::warnings_arrive,
        patches::strategic_merge_predicts_the_server,
        patches::an_apply_owns_only_what_was_set,
        patches::stock_patches_with_a_partial_object,
        partial::one_label_changes_nothing_else,
        custom::nothing_is_pruned,
        custom::whole_objects_embed,
        custom_api::every_call_works,
        custom_api::an_edit_changes_nothing_else,
        custom_api::edits_at_the_same_time_are_all_kept,
        custom_api::one_bad_object_stops_nothing,
        values::whatever_is_stored_decodes,
        values::all_that_we_write_is_accepted,
        obvious::a_written_zero_undoes_anothers_write,
        obvious::a_stale_object_is_refused,
        obvious::a_field_that_the_server_lacks_is_a_warning,
        obvious::a_controller_and_a_wait_outlast_a_restart,
        whole_operator::the_operator_converges,
        controllers::stock_runtime_takes_the_wrapper,
        kinds::protobuf_and_json_read_the_same,
        recovery::streaming_lists_and_packed_objects,
        recovery::metadata_is_watched_over_protobuf,
        recovery::a_server_without_streaming_lists_is_listed_in_pages,
        recovery::a_watch_from_a_version_ahead_of_the_server_is_silent,
        recovery::the_cache_equals_the_list,
        replicas::own_writes_shards_and_leaders,
    ];
    println!("{passed} passed, {failed} failed");
    Ok((passed, failed))
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let filter = std::env::args().nth(1).unwrap_or_default();
    // These are caught before a server starts. Leaving the `select` drops the cluster, which stops both servers.
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let mut hang_up = signal(SignalKind::hangup())?;
    tokio::select! {
        outcome = run_on_both(&filter) => outcome,
        _ = interrupt.recv() => bail!("interrupted"),
        _ = terminate.recv() => bail!("terminated"),
        _ = hang_up.recv() => bail!("the terminal closed"),
    }
}
