//! Files, places in them, and what we say when they are wrong.

mod diagnostic;
mod encoding;
mod file;
pub mod limits;
mod mistakes;
pub mod names;
mod span;

pub use diagnostic::{Diagnostic, ErrorKind, Result, printable};
pub use encoding::decode;
pub use file::{Files, Location, built_in_games, built_in_scenarios, reason};
pub use mistakes::Mistakes;
pub use span::{Source, Span};
