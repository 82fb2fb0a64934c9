//! The tests against a real API server. An argument runs only those whose name contains it.

mod controllers;
mod custom;
mod kinds;
#[allow(dead_code, reason = "its `main` is for users")]
#[path = "../../../../kube/examples/operator.rs"]
mod operator;
mod patches;
mod recovery;
mod tap;
mod verbs;

use anyhow::{Result, ensure};
use k8s_types_live::Cluster;

async fn run_tests(filter: &str) -> Result<()> {
    let cluster = &mut Cluster::start(&[]).await?;
    let (mut passed, mut failed) = (0, 0);
    macro_rules! tests {
        ($($test:path),* $(,)?) => {$(
            if stringify!($test).contains(filter) {
                let outcome = $test(cluster).await;
                println!("{} ... {}", stringify!($test), outcome.as_ref().map_or_else(|error| format!("FAILED: {error:#}"), |()| "ok".into()));
                *(if outcome.is_ok() { &mut passed } else { &mut failed }) += 1;
            }
        )*};
    }
    tests![
        kinds::seed,
        verbs::seven_groups_over_protobuf,
        verbs::subresources,
        verbs::pages_metadata_and_collections,
        verbs::errors_are_kubes,
        patches::strategic_merge_predicts_the_server,
        patches::an_apply_owns_only_what_was_set,
        patches::stock_patches_with_a_partial_object,
        custom::nothing_is_pruned,
        controllers::the_operator_converges,
        controllers::stock_runtime_takes_the_wrapper,
        kinds::protobuf_and_json_read_the_same,
        recovery::streaming_lists_and_packed_objects,
        recovery::the_cache_equals_the_list,
    ];
    println!("{passed} passed, {failed} failed");
    ensure!(passed > 0 && failed == 0, "the live tests failed");
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let filter = std::env::args().nth(1).unwrap_or_default();
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    // Leaving the `select` drops the cluster, which stops both servers.
    tokio::select! {
        outcome = run_tests(&filter) => outcome,
        _ = tokio::signal::ctrl_c() => anyhow::bail!("interrupted"),
        _ = terminate.recv() => anyhow::bail!("terminated"),
    }
}
