//! Files, places in them, and what we say when they are wrong.

mod cancel;
mod diagnostic;
mod encoding;
mod file;
pub mod limits;
mod location;
mod lock;
mod mistakes;
pub mod names;
mod printable;
mod shell;
mod span;

pub use cancel::Cancel;
pub use diagnostic::{Diagnostic, ErrorKind, Result};
pub use encoding::{SavedAs, decode};
pub use file::{Files, real_path};
pub use location::{Location, built_in_games, built_in_scenarios, reason};
pub use lock::locked;
pub use mistakes::Mistakes;
pub use printable::{printable, printable_json};
pub use span::{Source, Span};
