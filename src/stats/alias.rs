//! The alias method, which draws one of many outcomes from a single 64-bit word, in a time that does not grow with them.
//!
//! The 2^64 words are cut into equal columns, and each column is split between at most two outcomes. The method is
//! Walker's (1977), and the table is built as by Vose (1991), in whole numbers so that no word is lost to rounding.
//!
//! Bias: an outcome's share is rounded down to whole words, but to no fewer than one, and the likeliest outcome makes
//! up the difference. So each chance is right to within the rounding of an `f64` and one part in 2^64 for each outcome.

/// A word's top bits choose a column. The whole word, held against the threshold, chooses one of its two outcomes.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Column {
    pub threshold: u64,
    /// For a word below the threshold, and for any other.
    pub outcomes: [u32; 2],
}

impl Column {
    #[inline(always)]
    pub fn outcome(&self, word: u64) -> u32 {
        self.outcomes[usize::from(word >= self.threshold)]
    }
}

/// Adds the columns for some outcomes with their chances, and gives the shift that turns a word into one of them.
pub fn add_table(columns: &mut Vec<Column>, outcomes: &[(u32, f64)]) -> u32 {
    add_wide_table(columns, outcomes, 0)
}

/// The same, with no fewer than so many columns.
pub fn add_wide_table(columns: &mut Vec<Column>, outcomes: &[(u32, f64)], fewest: usize) -> u32 {
    let count = outcomes.len().max(fewest).max(2).next_power_of_two();
    let shift = 64 - count.ilog2();
    let full = 1 << shift;
    let mut words = shares_of_words(outcomes, count);
    // The columns past the outcomes have no words of their own, so any outcome will do for them.
    let outcome = |at: usize| {
        let listed = outcomes.get(at).or(outcomes.first());
        listed.map_or(0, |(outcome, _)| *outcome)
    };
    let first = columns.len();
    columns.extend((0..count).map(|at| Column {
        threshold: 0,
        outcomes: [outcome(at); 2],
    }));
    let (mut short, mut tall): (Vec<usize>, Vec<usize>) =
        (0..count).partition(|at| words[*at] < full);
    while let Some(at) = short.pop()
        && let Some(&donor) = tall.last()
    {
        columns[first + at] = Column {
            threshold: ((at as u64) << shift) + words[at] as u64,
            outcomes: [outcome(at), outcome(donor)],
        };
        words[donor] -= full - words[at];
        if words[donor] < full {
            short.extend(tall.pop());
        }
    }
    shift
}

/// How many of the 2^64 words each outcome gets, followed by zeros up to `count`.
fn shares_of_words(outcomes: &[(u32, f64)], count: usize) -> Vec<u128> {
    const ALL: u128 = 1 << 64;
    let chances = outcomes.iter().map(|(_, chance)| chance);
    let scale = ALL as f64 / chances.clone().sum::<f64>();
    let share = |chance: &f64| ((chance * scale) as u128).max(1);
    let mut words: Vec<u128> = chances.map(share).collect();
    let total: u128 = words.iter().sum();
    let likeliest = (0..words.len()).max_by_key(|at| words[*at]).unwrap_or(0);
    words.resize(count, 0);
    words[likeliest] = words[likeliest] + ALL - total;
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_outcome_gets_its_share_of_the_words_and_a_tiny_one_is_kept() {
        let chances = [0.5, 0.3, 0.15, 0.05, 1e-40];
        let mut columns = Vec::new();
        let shift = add_table(&mut columns, &(0..).zip(chances).collect::<Vec<_>>());
        let mut words = [0_u128; 5];
        for (at, column) in (0_u64..).zip(&columns) {
            let below = u128::from(column.threshold.saturating_sub(at << shift));
            words[column.outcomes[0] as usize] += below;
            words[column.outcomes[1] as usize] += (1 << shift) - below;
        }
        for (words, chance) in words.iter().zip(chances) {
            assert!((*words as f64 / 2_f64.powi(64) - chance).abs() < 1e-15);
        }
        assert_eq!(words[4], 1);
    }
}
