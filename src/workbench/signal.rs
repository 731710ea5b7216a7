//! Waking the page's request for the status, when there is something new to show.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use crate::source::locked;

/// A browser gives up on a request that is never answered.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// A count of the changes so far. Its clones share it.
#[derive(Clone, Default)]
pub struct Signal(Arc<Version>);

#[derive(Default)]
struct Version {
    number: Mutex<u64>,
    changed: Condvar,
}

impl Signal {
    pub fn raise(&self) {
        *locked(&self.0.number) += 1;
        self.0.changed.notify_all();
    }

    /// Waits a while for a version other than the one that was seen, and gives the latest.
    pub fn wait_past(&self, seen: u64) -> u64 {
        let Version { number, changed } = &*self.0;
        let waited = changed.wait_timeout_while(locked(number), LONGEST_WAIT, |now| *now == seen);
        let (version, _) = waited.unwrap_or_else(PoisonError::into_inner);
        *version
    }
}
