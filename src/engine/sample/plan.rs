//! The code that a sampled run plays: the fight's own, or what the optimiser has made of it.

use super::dice_tables::DiceTables;
use super::measure;
use super::random_words::Stream;
use crate::engine::interpret::Trap;
use crate::fight::Fight;
use crate::fight::optimise::profile::BlockCounts;
use crate::fight::optimise::{Optimiser, Proven};

/// Fewer trials say too little of a branch.
const FEWEST_PROFILED: usize = 16;

pub struct CodePlan {
    pub fight: Fight,
    pub dice: DiceTables,
    pub proven: Proven,
    /// For each block, or empty if the code was not profiled.
    pub counts: Vec<BlockCounts>,
}

/// What a run is long enough to pay for.
pub struct OptimisingEffort {
    /// To profile the code with.
    pub trials: usize,
    /// That the code may grow to.
    pub most_ops: usize,
}

impl CodePlan {
    /// The code as it is.
    pub fn plain(fight: Fight, dice: DiceTables) -> Self {
        Self {
            proven: Proven::at_a_glance(&fight.code),
            counts: Vec::new(),
            fight,
            dice,
        }
    }

    pub fn optimised(
        fight: &Fight,
        dice: DiceTables,
        stream: Stream,
        OptimisingEffort { trials, most_ops }: OptimisingEffort,
    ) -> Result<Self, Trap> {
        let mut optimiser = Optimiser::new(fight);
        optimiser.unroll_loops(most_ops);
        optimiser.rotate_loops();
        let measure = |fight: &Fight| measure::block_counts(fight, &dice, stream, trials);
        let mut counts = Vec::new();
        if trials >= FEWEST_PROFILED {
            optimiser.remove_branches(&measure(optimiser.fight())?);
            counts = measure(optimiser.fight())?;
        }
        let (fight, proven) = optimiser.finish();
        Ok(Self {
            fight,
            dice,
            proven,
            counts,
        })
    }
}
