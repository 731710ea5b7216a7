//! Which of some sorted dice count.

use std::ops::Range;

/// `kh3`, `dl1`. Where there are too few dice, it keeps or drops all of them.
#[derive(Clone, Copy, Debug)]
pub struct Selection {
    pub kind: SelectionKind,
    pub amount: usize,
}

#[derive(Clone, Copy, Debug)]
pub enum SelectionKind {
    KeepHighest,
    KeepLowest,
    DropHighest,
    DropLowest,
}

impl Selection {
    /// The places that count among so many dice, sorted from the lowest.
    pub fn kept(selections: &[Self], dice: usize) -> Range<usize> {
        selections
            .iter()
            .fold(0..dice, |kept, selection| selection.of(kept))
    }

    /// What it leaves of these places.
    pub fn of(self, places: Range<usize>) -> Range<usize> {
        let amount = self.amount.min(places.len());
        match self.kind {
            SelectionKind::KeepHighest => places.end - amount..places.end,
            SelectionKind::KeepLowest => places.start..places.start + amount,
            SelectionKind::DropHighest => places.start..places.end - amount,
            SelectionKind::DropLowest => places.start + amount..places.end,
        }
    }
}
