//! Counts of whole numbers.

use rustc_hash::FxHashMap;

use super::Distribution;

/// Values below this are counted in an array. Nearly all metrics stay there.
const DENSE: i64 = 4_096;

#[derive(Clone, Debug, Default)]
pub struct Histogram {
    dense: Vec<u64>,
    sparse: FxHashMap<i64, u64>,
}

impl Histogram {
    #[inline]
    pub fn add(&mut self, value: i64, times: u64) {
        match self.dense.get_mut(value as usize) {
            Some(count) => *count += times,
            None => self.add_new(value, times),
        }
    }

    /// Counts the value at each of so many places.
    #[inline]
    pub fn add_each(&mut self, count: usize, value: impl Fn(usize) -> i64) {
        // Finding eight values first lets their counts be fetched together.
        for first in (0..count / 8).map(|eighth| 8 * eighth) {
            let values: [i64; 8] = std::array::from_fn(|at| value(first + at));
            let dense = &mut self.dense[..];
            if values.iter().all(|value| (*value as usize) < dense.len()) {
                for value in values {
                    dense[value as usize] += 1;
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

    #[cold]
    fn add_new(&mut self, value: i64, times: u64) {
        if (0..DENSE).contains(&value) {
            self.dense.resize(value as usize, 0);
            self.dense.push(times);
        } else {
            *self.sparse.entry(value).or_default() += times;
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
        let dense = (0..).zip(self.dense.iter().copied());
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
