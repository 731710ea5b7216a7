//! Counting a series of a batch into its histogram. Most are small numbers, which are counted many at a time.

use crate::stats::Histogram;

/// A count of so many fits in a byte.
const BLOCK: usize = 128;

pub fn count_into(histogram: &mut Histogram, values: &[i64]) {
    for block in values.chunks(BLOCK) {
        let Some(counts) = small_counts(block) else {
            histogram.add_each(block.len(), |at| block[at]);
            continue;
        };
        histogram.add_from_zero(counts.to_le_bytes());
    }
}

/// A byte for each number from 0 to 7, with how often it comes. `None` if there is any other.
fn small_counts(block: &[i64]) -> Option<u64> {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512f")]
        fn with_avx512(block: &[i64]) -> Option<u64> {
            sum_bytes(block)
        }
        #[target_feature(enable = "avx2")]
        fn with_avx2(block: &[i64]) -> Option<u64> {
            sum_bytes(block)
        }
        if is_x86_feature_detected!("avx512f") {
            // SAFETY: the processor has the feature that the function was compiled for.
            return unsafe { with_avx512(block) };
        }
        if is_x86_feature_detected!("avx2") {
            // SAFETY: as above.
            return unsafe { with_avx2(block) };
        }
    }
    sum_bytes(block)
}

#[inline(always)]
fn sum_bytes(block: &[i64]) -> Option<u64> {
    let mut counts = 0_u64;
    let mut bits = 0;
    for &value in block {
        counts += 1 << (8 * (value & 7));
        bits |= value;
    }
    (0..8).contains(&bits).then_some(counts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counting_many_at_a_time_gives_what_counting_singly_does() {
        for odd_one in [0, 7, 8, -1, i64::MAX] {
            let mut values = vec![7; 300];
            values.extend((0..301).map(|at| at * at % 7));
            values[450] = odd_one;
            let mut together = Histogram::default();
            count_into(&mut together, &values);
            let mut singly = Histogram::default();
            for value in values {
                singly.add(value, 1);
            }
            assert_eq!(
                together.distribution().points(),
                singly.distribution().points()
            );
        }
    }
}
