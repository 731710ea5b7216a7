//! The flag that stops long work early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Diagnostic, ErrorKind, Result};

/// Its clones share one flag, so any thread can stop the work of the others.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// An error of kind [`ErrorKind::Cancelled`], once the flag is set.
    pub fn check(&self) -> Result<()> {
        if self.is_set() {
            return Err(Diagnostic::new("the work was cancelled").of_kind(ErrorKind::Cancelled));
        }
        Ok(())
    }
}
