//! The course of a fight: how it stands after each round, as if it had stopped there.
//!
//! The count of rounds is kept out of the state. At each [`Op::Round`](crate::fight::Op::Round), `stop` takes the way
//! out that the limit of rounds would take, and sees what the referee counts. `sampled` does that in trials of its own,
//! and `exact::course` for each state that probability has reached.

mod sampled;
mod stop;

use index_vec::IndexVec;

pub use self::sampled::{SampledCourse, sample_course};
pub(super) use self::stop::EarlyStop;
use crate::fight::Fight;
use crate::outcome::UnitId;
use crate::stats::Estimate;

/// No more rounds than this are followed, nor so many that their figures come to more than that.
const MOST_ROUNDS: usize = 1_000;
const MOST_FIGURES: usize = 200_000;

/// From the first round up to the longest fight's last, or as far as there is room.
pub type Course = Vec<AfterRound>;

/// Endings are in the order of [`Forces::endings`](crate::outcome::Forces::endings).
pub struct AfterRound {
    /// The chance of each ending, had the fight stopped here.
    pub endings: Vec<Estimate>,
    /// The chance that the fight does end in this round, in each way.
    pub ends_now: Vec<Estimate>,
    /// How many figures would be out.
    pub out: IndexVec<UnitId, Estimate>,
}

pub(super) fn rounds_followed(fight: &Fight) -> usize {
    let figures = fight.forces.endings().len() + fight.forces.units.len();
    (MOST_FIGURES / figures)
        .min(MOST_ROUNDS)
        .min(fight.max_rounds as usize)
}
