//! The threads that work is done on.

use std::num::NonZero;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use crate::source::{Diagnostic, ErrorKind, Result};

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
    let count = threads.unwrap_or(cores).min(cores.max(ALWAYS_ALLOWED));
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(count)
        .stack_size(STACK_BYTES)
        .build()
        .map_err(|error| {
            Diagnostic::new(format!("cannot start threads: {error}")).of_kind(ErrorKind::Threads)
        })?;
    pool.install(work)
}

/// Does jobs on all threads. If any fail, the error is that of the first, whichever failed soonest.
pub fn in_order<T: Send>(count: usize, job: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
    let first_failure = AtomicUsize::new(usize::MAX);
    let attempt = |at: usize| {
        if at > first_failure.load(Relaxed) {
            return None;
        }
        let result = job(at);
        if result.is_err() {
            first_failure.fetch_min(at, Relaxed);
        }
        Some(result)
    };
    let jobs = (0..count).into_par_iter().with_max_len(1);
    let results: Vec<Result<T>> = jobs.filter_map(attempt).collect();
    results.into_iter().collect()
}
