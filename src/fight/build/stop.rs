//! Why a piece of code gives no value.

use crate::source::Diagnostic;

#[derive(Debug)]
pub enum Stop {
    /// Play never gets past it: it jumps away, or is a fault. The code after it is not written.
    Unreachable,
    /// The whole fight cannot be played.
    Refused(Diagnostic),
    /// The code has grown too long with its loops written out, and has to be begun again.
    TooLong,
}

/// The result of writing a piece of code.
pub type Written<T = ()> = Result<T, Stop>;

impl From<Diagnostic> for Stop {
    fn from(error: Diagnostic) -> Self {
        Self::Refused(error)
    }
}

/// For where play goes on by another way: `None` if it does not get past this piece.
pub fn if_reached<T>(written: Written<T>) -> Written<Option<T>> {
    match written {
        Ok(value) => Ok(Some(value)),
        Err(Stop::Unreachable) => Ok(None),
        Err(stop @ (Stop::Refused(_) | Stop::TooLong)) => Err(stop),
    }
}
