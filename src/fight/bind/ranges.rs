//! All that each variable has been seen to hold.

use rustc_hash::FxHashMap;

use super::ValueSet;
use crate::dice::Bounds;
use crate::fight::resolve::Holding;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Variable(Holding),
    Local(usize),
    /// Whether the figures of this unit stand.
    Standing(usize),
}

#[derive(Default)]
pub struct Ranges {
    ranges: FxHashMap<Place, Range>,
    /// Whether this pass relied on a range that then grew.
    is_stale: bool,
}

struct Range {
    known: ValueSet,
    is_relied_on: bool,
    has_grown: bool,
    /// The earlier passes in which it grew.
    growths: u32,
}

/// How far a range that keeps growing may leap, so that the passes end.
#[derive(Clone, Copy)]
pub struct Leap {
    pub to: Bounds,
    pub after_passes: u32,
}

impl Ranges {
    pub fn get(&mut self, place: Place) -> ValueSet {
        let Some(range) = self.ranges.get_mut(&place) else {
            return ValueSet::only(0);
        };
        range.is_relied_on = true;
        range.known
    }

    pub fn add(&mut self, place: Place, known: ValueSet, leap: Option<Leap>) {
        let range = self.ranges.entry(place).or_insert(Range {
            known,
            is_relied_on: false,
            has_grown: false,
            growths: 0,
        });
        let (old, mut new) = (range.known.bounds, range.known.join(known));
        if new == range.known {
            return;
        }
        if let Some(Leap { to, .. }) = leap.filter(|leap| range.growths >= leap.after_passes) {
            let floor = if new.bounds.low >= 0 {
                to.low.max(0)
            } else {
                to.low
            };
            let low = if new.bounds.low < old.low {
                floor
            } else {
                old.low
            };
            new = Bounds::new(
                low,
                if new.bounds.high > old.high {
                    to.high
                } else {
                    old.high
                },
            )
            .join(new.bounds)
            .into();
        }
        range.known = new;
        range.has_grown |= range.is_relied_on;
        self.is_stale |= range.is_relied_on;
    }

    /// Whether another pass is needed.
    pub fn end_pass(&mut self) -> bool {
        for range in self.ranges.values_mut() {
            range.growths += u32::from(std::mem::take(&mut range.has_grown));
            range.is_relied_on = false;
        }
        std::mem::take(&mut self.is_stale)
    }
}
