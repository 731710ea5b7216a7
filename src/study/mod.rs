//! Questions that take one run or many.

pub mod audit;
pub mod check;
pub mod compare;
mod edits;
mod effort;
pub mod matchups;
pub mod odds;
pub mod starter;
pub mod sweep;
pub mod tabulate;
mod threads;
pub mod tune;
mod vary;

pub use edits::{Edit, edits};
pub use effort::{Effort, Prefer, Progress};
pub use threads::on_threads;
pub use vary::{Grid, Input};
