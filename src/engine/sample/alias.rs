//! Walker's alias method, with one 64-bit word for a draw.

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
/// Each outcome gets at least one of the 2^64 words, however rare it is.
pub fn add_table(columns: &mut Vec<Column>, outcomes: &[(u32, f64)]) -> u32 {
    let count = outcomes.len().max(2).next_power_of_two();
    let (shift, all) = (64 - count.ilog2(), 1_u128 << 64);
    let scale = all as f64 / outcomes.iter().map(|outcome| outcome.1).sum::<f64>();
    let mut words: Vec<u128> = outcomes
        .iter()
        .map(|outcome| ((outcome.1 * scale) as u128).max(1))
        .collect();
    let (total, likeliest) = (
        words.iter().sum::<u128>(),
        (0..words.len()).max_by_key(|at| words[*at]).unwrap_or(0),
    );
    words.resize(count, 0);
    words[likeliest] = words[likeliest] + all - total;
    let outcome = |at: usize| {
        outcomes
            .get(at)
            .or(outcomes.first())
            .map_or(0, |outcome| outcome.0)
    };
    let first = columns.len();
    columns.extend((0..count).map(|at| Column {
        threshold: 0,
        outcomes: [outcome(at); 2],
    }));
    let (mut short, mut tall): (Vec<usize>, Vec<usize>) =
        (0..count).partition(|at| words[*at] < 1 << shift);
    while let (Some(at), Some(&donor)) = (short.pop(), tall.last()) {
        columns[first + at] = Column {
            threshold: ((at as u64) << shift) + words[at] as u64,
            outcomes: [outcome(at), outcome(donor)],
        };
        words[donor] -= (1 << shift) - words[at];
        if words[donor] < 1 << shift {
            short.extend(tall.pop());
        }
    }
    shift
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
