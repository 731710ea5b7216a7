//! The threads that work is done on.

use std::num::NonZero;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use crate::source::{Diagnostic, Result};

/// Room for the deepest rules that the limits allow.
const STACK_BYTES: usize = 32 << 20;
/// More threads than there are cores gain nothing, but a few are allowed so that tests can vary the count anywhere.
const ALWAYS_ALLOWED: usize = 8;

/// Does the work with so many threads at its call, or one for each core.
pub fn on_threads<T: Send>(
    threads: Option<usize>,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(cores).min(cores.max(ALWAYS_ALLOWED)))
        .stack_size(STACK_BYTES);
    pool.build()
        .map_err(|error| {
            Diagnostic::new(format!("cannot start threads: {error}"))
                .hint("ask for fewer with `--threads`")
        })?
        .install(work)
}

/// Does jobs on all threads. If any fail, the error is that of the first, whichever failed soonest.
pub fn in_order<T: Send>(count: usize, job: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
    let first_failure = AtomicUsize::new(usize::MAX);
    let attempt = |at: usize| {
        (at < first_failure.load(Relaxed))
            .then(|| job(at).inspect_err(|_| _ = first_failure.fetch_min(at, Relaxed)))
    };
    (0..count)
        .into_par_iter()
        .with_max_len(1)
        .filter_map(attempt)
        .collect::<Vec<_>>()
        .into_iter()
        .collect()
}
