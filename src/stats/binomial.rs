//! Exact tails of counts, which stay right for rare events where the normal curve does not.

use super::quantile::normal_tails;

/// With a variance above this a count is normal far into its tails, and summing them would be slow.
const NORMAL_VARIANCE: f64 = 1e7;

/// So many of so many trials.
#[derive(Clone, Copy)]
pub struct Successes {
    pub count: f64,
    pub trials: f64,
}

impl Successes {
    pub fn failures(self) -> Self {
        let count = self.trials - self.count;
        Self { count, ..self }
    }
}

/// The chance of at least so many successes.
pub fn at_least(Successes { count, trials }: Successes, chance: f64) -> f64 {
    if count <= 0.0 || chance >= 1.0 {
        return 1.0;
    }
    if chance <= 0.0 {
        return 0.0;
    }
    let odds = chance / (1.0 - chance);
    let counts = Counts {
        mean: trials * chance,
        variance: trials * chance * (1.0 - chance),
        least: 0.0,
        most: trials,
    };
    counts.at_least(count, |k| (trials - k) / (k + 1.0) * odds)
}

/// The chance that at least so many of all the successes fall in the first sample, if the two do not differ.
pub fn share_at_least(first: Successes, second: Successes) -> f64 {
    let successes = first.count + second.count;
    let all = first.trials + second.trials;
    let mean = successes * first.trials / all;
    let counts = Counts {
        mean,
        variance: mean * second.trials / all * (all - successes) / all,
        least: (successes - second.trials).max(0.0),
        most: successes.min(first.trials),
    };
    counts.at_least(first.count, |k| {
        (successes - k) * (first.trials - k) / ((k + 1.0) * (second.trials - successes + k + 1.0))
    })
}

struct Counts {
    mean: f64,
    variance: f64,
    least: f64,
    most: f64,
}

impl Counts {
    /// Sums outward from the mean. `ratio(k)` is the chance of `k + 1` over the chance of `k`.
    fn at_least(&self, count: f64, ratio: impl Fn(f64) -> f64) -> f64 {
        if self.variance > NORMAL_VARIANCE {
            let z = (count - 0.5 - self.mean) / self.variance.sqrt();
            return if z > 0.0 {
                normal_tails(z) / 2.0
            } else {
                1.0 - normal_tails(z) / 2.0
            };
        }
        let start = self.mean.round().clamp(self.least, self.most);
        // Each weight is the chance of a count over the chance of `start`.
        let mut total = 1.0;
        let mut tail = f64::from(start >= count);
        for (step, end) in [(1.0, self.most), (-1.0, self.least)] {
            let mut k = start;
            let mut weight = 1.0;
            while k != end && weight > 1e-30 {
                weight *= if step > 0.0 {
                    ratio(k)
                } else {
                    1.0 / ratio(k - 1.0)
                };
                k += step;
                total += weight;
                if k >= count {
                    tail += weight;
                }
            }
        }
        tail / total
    }
}
