//! Work on all cores, with results in the order of the input.

use std::ops::ControlFlow;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use k8s_types::Error;
use k8s_types::yaml::{Document, Pieces};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::progress;

/// For each thread, how many results may wait to be taken.
const BATCH: usize = 32;

/// Each thread has as much stack as the main one, for input at the limit of nesting. `None` if none can be started.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| ThreadPoolBuilder::new().stack_size(8 << 20).build().ok());

/// `noun` is what the line of progress calls the items.
pub fn each<T: Send>(noun: &str, items: &mut [T], work: impl Fn(&mut T) + Sync) {
    let total = items.len();
    run(items, work, (noun, 0, total));
    progress::clear();
}

/// Hands `take` the result for each position up to `total`, until it breaks off.
pub fn in_order<T: Send>(
    noun: &str,
    total: usize,
    work: impl Fn(usize) -> T + Sync,
    mut take: impl FnMut(T) -> ControlFlow<()>,
) {
    let batch_len = BATCH * if total > BATCH { POOL.as_ref().map_or(1, ThreadPool::current_num_threads) } else { 1 };
    for start in (0..total).step_by(batch_len) {
        let mut batch = Vec::from_iter((start..total.min(start + batch_len)).map(|at| (at, None)));
        run(&mut batch, |(at, result)| *result = Some(work(*at)), (noun, start, total));
        if batch.into_iter().filter_map(|(_, result)| result).try_for_each(&mut take).is_break() {
            break;
        }
    }
    progress::clear();
}

/// [`in_order`] for what [`Pieces::parts`] gives.
pub fn over_parts<T: Send>(
    list: &Pieces,
    work: impl Fn(Result<Document, Error>) -> T + Sync,
    mut take: impl FnMut(T) -> ControlFlow<()>,
) {
    let work_on_part = |at: usize| list.part(at..at + 1).map(|part| work(Ok(part))).map_err(|_| at);
    in_order("parts", list.part_count(), work_on_part, |outcome| match outcome {
        Ok(result) => take(result),
        Err(at) => {
            _ = take(work(list.part(at..list.part_count())));
            ControlFlow::Break(())
        }
    });
}

fn run<T: Send>(items: &mut [T], work: impl Fn(&mut T) + Sync, (noun, done, total): (&str, usize, usize)) {
    let done = AtomicUsize::new(done);
    let step = |item: &mut T| {
        work(item);
        let done = done.fetch_add(1, Relaxed) + 1;
        if total > 1 {
            progress::show(format_args!("{done} of {total} {noun}"));
        }
    };
    match (items.len() > 1).then(|| POOL.as_ref()).flatten() {
        Some(pool) => pool.install(|| items.par_iter_mut().for_each(step)),
        None => items.iter_mut().for_each(step),
    }
}
