//! Sharing a fixed number of replays among the changes, so that the work does not grow with their number.

/// For each trial of the run, so many replays may be made.
const REPLAYS_FOR_A_TRIAL: f64 = 40.0;
/// No effect rests on fewer trials, unless the run does.
const FEWEST_TRIALS: u64 = 100;

/// Where the replays go, if there are not enough for every trial of every change.
#[derive(Clone, Copy, PartialEq)]
pub enum Emphasis {
    Even,
    /// Half are shared evenly. The rest go to the changes that may then have the largest effects.
    Largest,
}

pub struct Allowance {
    pub trials: u64,
    /// For each change, the replays that it takes for each trial, which is the share of trials that read its cell.
    pub costs: Vec<f64>,
}

impl Allowance {
    pub fn of_run(trials: u64) -> u64 {
        (trials as f64 * REPLAYS_FOR_A_TRIAL) as u64
    }

    /// The trials of each change at first. Those whose cells are seldom read get them all.
    pub fn first_trials(&self, emphasis: Emphasis) -> Vec<u64> {
        let is_enough = self.costs.iter().sum::<f64>() <= REPLAYS_FOR_A_TRIAL;
        let most_for_one = self.level(match emphasis {
            Emphasis::Largest if !is_enough => REPLAYS_FOR_A_TRIAL / 2.0,
            _ => REPLAYS_FOR_A_TRIAL,
        });
        let trials = |cost: &f64| {
            let share = (most_for_one / cost).min(1.0);
            let trials = (share * self.trials as f64) as u64;
            trials.max(FEWEST_TRIALS).min(self.trials)
        };
        self.costs.iter().map(trials).collect()
    }

    /// The cost to which the dearer changes have to be cut, for all to come to `total`.
    fn level(&self, mut total: f64) -> f64 {
        let mut costs = self.costs.clone();
        costs.sort_by(f64::total_cmp);
        for (done, cost) in costs.iter().enumerate() {
            let even_share = total / (costs.len() - done) as f64;
            if *cost > even_share {
                return even_share;
            }
            total -= cost;
        }
        f64::INFINITY
    }

    /// The trials of each change once what is left has gone to those at the head of `ranking`.
    pub fn final_trials(&self, so_far: &[u64], ranking: &[usize]) -> Vec<u64> {
        let spent = so_far.iter().zip(&self.costs);
        let spent: f64 = spent.map(|(trials, cost)| *trials as f64 * cost).sum();
        let mut left = Self::of_run(self.trials) as f64 - spent;
        let mut trials = so_far.to_vec();
        for &change in ranking {
            left -= (self.trials - so_far[change]) as f64 * self.costs[change];
            if left < 0.0 {
                break;
            }
            trials[change] = self.trials;
        }
        trials
    }
}
