//! Playing many trials side by side, so that the processor seldom has to guess which way a roll will send play.
//!
//! A wrong guess costs as much as some fifty operations, and a fight is full of branches that no one can guess. So the
//! code is cut at those branches into *segments*. Each trial of a batch has a *lane*, and waits in the queue of the
//! segment that it has come to. A *sweep* plays one segment for all the lanes in its queue, and sorts them into the
//! next queues without a branch. Each trial plays just the operations that it would alone, with dice of its own.

mod counting;
mod cuts;
mod interpreted;
mod measure;
mod plan;
mod queues;
mod sweep;
mod worker;

pub use self::interpreted::InterpretedLanes;
pub use self::plan::{BatchPlan, OptimisingEffort, Segment};
pub use self::sweep::{ENDED, Lanes, Sweep};
pub use self::worker::BatchWorker;
