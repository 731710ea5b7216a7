//! Counting states that are too many to list, by mark and recapture.
//!
//! Two beams go through a fight, each following a random few of the states. If one finds `n` states, of which the other
//! finds `both`, it has found about the share `both / n` of all that are like them (Lincoln and Petersen). States that
//! are easier to find than others make the count too low, so they are counted in groups: by when they were first found.

use std::ops::AddAssign;

use super::graph::NodeId;

/// The least that something is thought to take.
#[derive(Clone, Copy, Default)]
pub struct Need {
    pub work: f64,
    pub bytes: f64,
}

impl Need {
    pub fn times(self, count: f64) -> Self {
        Self {
            work: self.work * count,
            bytes: self.bytes * count,
        }
    }
}

impl AddAssign for Need {
    fn add_assign(&mut self, other: Self) {
        self.work += other.work;
        self.bytes += other.bytes;
    }
}

/// States that the first beam has found.
#[derive(Clone, Copy)]
pub struct Catch {
    pub found: usize,
    /// Those of them that the second has found too.
    pub in_both: usize,
    /// So many more are taken to be in both, in case of bad luck.
    pub margin: f64,
}

impl Catch {
    /// How many states there are like them.
    pub fn states(self) -> f64 {
        let found = self.found as f64;
        found * (found / (self.in_both as f64 + self.margin)).max(1.0)
    }
}

#[derive(Clone, Copy, Default)]
struct Marks {
    /// Its group, once the first beam has found it.
    group: Option<u32>,
    is_found_by_second: bool,
}

/// What it takes to open all the states that the beams have shown so far.
#[derive(Default)]
pub struct Census {
    pub need: Need,
    /// For each node.
    marks: Vec<Marks>,
    /// Each with what one of its states needs.
    groups: Vec<(Catch, Need)>,
}

impl Census {
    fn marks(&mut self, node: NodeId) -> &mut Marks {
        let length = self.marks.len().max(node as usize + 1);
        self.marks.resize(length, Marks::default());
        &mut self.marks[node as usize]
    }

    /// Makes a group of those among the first beam's nodes that are new to it.
    pub fn add_of_first(&mut self, nodes: impl Iterator<Item = NodeId>, margin: f64, each: Need) {
        let group = self.groups.len() as u32;
        let mut catch = Catch {
            found: 0,
            in_both: 0,
            margin,
        };
        for node in nodes {
            let marks = self.marks(node);
            if marks.group.is_none() {
                marks.group = Some(group);
                catch.found += 1;
                catch.in_both += usize::from(marks.is_found_by_second);
            }
        }
        self.need += each.times(catch.states());
        self.groups.push((catch, each));
    }

    pub fn add_of_second(&mut self, nodes: impl Iterator<Item = NodeId>) {
        for node in nodes {
            let marks = self.marks(node);
            let is_new = !std::mem::replace(&mut marks.is_found_by_second, true);
            if is_new && let Some(group) = marks.group {
                let (catch, each) = &mut self.groups[group as usize];
                let before = catch.states();
                catch.in_both += 1;
                self.need += each.times(catch.states() - before);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of the numbers below 10,000, a tenth end in 3, and a tenth have 7 tens. They have 100 in common.
    #[test]
    fn two_tenths_that_are_drawn_apart_show_the_whole() {
        let mut census = Census::default();
        let each = Need {
            work: 1.0,
            bytes: 8.0,
        };
        let second = |nodes: std::ops::Range<NodeId>| nodes.filter(|it| it / 10 % 10 == 7);
        census.add_of_second(second(0..5_000));
        for _ in 0..2 {
            census.add_of_first((3..10_000).step_by(10), 1e-9, each);
            census.add_of_second(second(5_000..10_000));
        }
        assert_eq!(census.need.work.round(), 10_000.0);
        assert_eq!(census.need.bytes.round(), 80_000.0);
    }
}
