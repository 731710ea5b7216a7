//! Taking a lock.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic on another thread has been reported there, and is no reason for a second one here.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
