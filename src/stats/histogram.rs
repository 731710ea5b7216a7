//! Counts of whole numbers.

use rustc_hash::FxHashMap;

use super::Distribution;

/// Values nearer to 0 than this are counted in an array. Nearly all metrics stay there.
const DENSE: i64 = 4_096;

#[derive(Clone, Debug, Default)]
pub struct Histogram {
    dense: Vec<u64>,
    /// The value that the array starts with, which is 0 until a lower one is met.
    lowest: i64,
    sparse: FxHashMap<i64, u64>,
}

impl Histogram {
    #[inline]
    pub fn add(&mut self, value: i64, times: u64) {
        match self.dense.get_mut(value.wrapping_sub(self.lowest) as usize) {
            Some(count) => *count += times,
            None => self.add_new(value, times),
        }
    }

    /// Counts 0, 1 and so on, each so many times.
    #[inline]
    pub fn add_from_zero(&mut self, times: [u8; 8]) {
        let zero = -self.lowest as usize;
        if self.dense.len() < zero + times.len() {
            self.dense.resize(zero + times.len(), 0);
        }
        let counts = &mut self.dense[zero..zero + times.len()];
        for at in 0..times.len() {
            counts[at] += u64::from(times[at]);
        }
    }

    /// Counts the value at each of so many places.
    #[inline]
    pub fn add_each(&mut self, count: usize, value: impl Fn(usize) -> i64) {
        // Finding eight values first lets their counts be fetched together.
        for first in (0..count / 8).map(|eighth| 8 * eighth) {
            let values: [i64; 8] = std::array::from_fn(|at| value(first + at));
            let places = values.map(|value| value.wrapping_sub(self.lowest) as usize);
            let dense = &mut self.dense[..];
            if places.iter().all(|place| *place < dense.len()) {
                for place in places {
                    dense[place] += 1;
                }
            } else {
                for value in values {
                    self.add(value, 1);
                }
            }
        }
        for at in count / 8 * 8..count {
            self.add(value(at), 1);
        }
    }

    #[inline(never)]
    fn add_new(&mut self, value: i64, times: u64) {
        if !(-DENSE..DENSE).contains(&value) {
            *self.sparse.entry(value).or_default() += times;
        } else if value < self.lowest {
            let added = std::iter::repeat_n(0, (self.lowest - value) as usize);
            self.dense.splice(..0, added);
            self.dense[0] = times;
            self.lowest = value;
        } else {
            self.dense.resize((value - self.lowest) as usize, 0);
            self.dense.push(times);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        for (value, times) in other.counts() {
            self.add(value, times);
        }
    }

    /// How many distinct values lie outside the array.
    pub fn outliers(&self) -> usize {
        self.sparse.len()
    }

    fn counts(&self) -> impl Iterator<Item = (i64, u64)> {
        let dense = (self.lowest..).zip(self.dense.iter().copied());
        dense
            .chain(self.sparse.iter().map(|(value, times)| (*value, *times)))
            .filter(|(_, times)| *times > 0)
    }

    pub fn distribution(&self) -> Distribution {
        let total: u64 = self.counts().map(|(_, times)| times).sum();
        self.counts()
            .map(|(value, times)| (value, times as f64 / total as f64))
            .collect()
    }
}
