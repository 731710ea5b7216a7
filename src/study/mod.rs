//! Questions that take one run or many.
//!
//! Each is a request that implements [`Study`]. A front end fills one in, runs it in a [`Context`], and shows its [`Answer`].

pub mod audit;
mod cell_pattern;
pub mod check;
pub mod compare;
mod context;
pub mod course;
mod edits;
mod effects;
mod effort;
pub mod encounters;
pub mod listing;
pub mod matchups;
pub mod odds;
pub mod order;
mod overrides;
pub mod price;
pub mod rows;
pub mod run;
pub mod schema;
pub mod starter;
pub mod sweep;
pub mod tabulate;
#[cfg(test)]
mod tests;
mod threads;
pub mod trace;
pub mod tune;
mod vary;

pub use cell_pattern::CellPattern;
pub use context::{Context, Plan, Progress};
pub use edits::{Edit, edits};
pub use effort::{Effort, Prefer, RunSpec};
pub use overrides::{Overrides, is_scenario};
pub use threads::on_threads;
pub use vary::{Grid, Input};

use crate::source::{Diagnostic, Result};

/// A request for one study.
pub trait Study {
    type Answer: Answer;

    /// Reads and checks all the inputs, tells [`Progress::ready`], and only then does the long work.
    fn run(&self, context: &Context) -> Result<Self::Answer>;
}

/// What a study found. It serialises as the study's JSON.
pub trait Answer: serde::Serialize {
    /// What a designer should know before trusting it.
    fn warnings(&self) -> &[Diagnostic];
}
