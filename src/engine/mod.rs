//! The engines, which turn a `Fight` into an `Outcome`: by walking it roll by roll, solving it exactly, or sampling it.
//!
//! A *place* is the index of an operation in the code, and a *series* is a sum of counters that a metric is read from.

// A new operation has to be handled wherever operations are told apart.
#![warn(clippy::wildcard_enum_match_arm)]

mod budget;
mod course;
mod exact;
mod interpret;
mod metrics;
mod ratios;
mod sample;
mod trace;
mod walk;

pub use budget::Budget;
pub use course::{AfterRound, Course, SampledCourse, sample_course};
pub use exact::{Solution, solve};
pub use sample::{Backend, ReplayWorker, Replayer, RowListener, Sampler, Stream, TrialRows};
pub use trace::{SeedSearch, TraceDetail, TraceLine, trace};
