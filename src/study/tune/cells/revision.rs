//! A set of changed cells, and how large a change it is.

use rustc_hash::FxHashSet;

use super::varied::VariedCells;

/// A varied cell and one of its values, each by its place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CellSetting {
    pub cell: usize,
    pub value: usize,
}

/// The cells that differ from the tables as they stand, in order.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Revision(Vec<CellSetting>);

/// Fewer cells are a smaller change, however far they move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RevisionSize {
    pub cells: usize,
    /// Rounded, so that sums in a different order are equal.
    millionths_of_steps: u64,
}

impl Revision {
    pub fn settings(&self) -> &[CellSetting] {
        &self.0
    }

    pub fn cells(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|setting| setting.cell)
    }

    /// Just its settings of the wanted cells.
    pub fn only(&self, is_wanted: impl Fn(usize) -> bool) -> Self {
        Self(
            self.0
                .iter()
                .copied()
                .filter(|it| is_wanted(it.cell))
                .collect(),
        )
    }

    pub fn changes(&self, cell: usize) -> bool {
        self.place(cell).is_ok()
    }

    pub fn value_of(&self, cell: usize, varied: &VariedCells) -> usize {
        self.place(cell)
            .map_or(varied.cells[cell].own, |place| self.0[place].value)
    }

    pub fn size(&self, varied: &VariedCells) -> RevisionSize {
        let steps: f64 = self.0.iter().map(|it| varied.value(*it).distance).sum();
        RevisionSize {
            cells: self.0.len(),
            millionths_of_steps: (steps * 1e6).round() as u64,
        }
    }

    /// With one more setting, and with each neighbour that would then be out of order moved just far enough.
    /// `None` if a neighbour has no such value, or is one of the `settled` cells.
    pub fn with(&self, new: CellSetting, settled: &[usize], varied: &VariedCells) -> Option<Self> {
        let mut revision = self.clone();
        revision.set(new, varied);
        let mut moved = vec![new.cell];
        // Every neighbour moves the way that the first cell did, so this comes to an end.
        while let Some(cell) = moved.pop() {
            let rank = revision.rank_of(cell, varied);
            for link in &varied.cells[cell].links {
                let cell = link.neighbour;
                if link.allows(rank, revision.rank_of(cell, varied)) {
                    continue;
                }
                if cell == new.cell || settled.contains(&cell) {
                    return None;
                }
                let value = link.nearest_allowed(rank, &varied.cells[cell].values)?;
                revision.set(CellSetting { cell, value }, varied);
                moved.push(cell);
            }
        }
        Some(revision)
    }

    /// How many of its cells have to change for another to stay in order.
    pub fn taken_along(&self, varied: &VariedCells) -> usize {
        let mut pushed = FxHashSet::default();
        for cell in self.cells() {
            let rank = self.rank_of(cell, varied);
            for link in &varied.cells[cell].links {
                let neighbour = &varied.cells[link.neighbour];
                if !link.allows(rank, neighbour.values[neighbour.own].rank) {
                    pushed.insert(link.neighbour);
                }
            }
        }
        pushed.len()
    }

    fn rank_of(&self, cell: usize, varied: &VariedCells) -> f64 {
        varied.cells[cell].values[self.value_of(cell, varied)].rank
    }

    fn set(&mut self, new: CellSetting, varied: &VariedCells) {
        let is_own = new.value == varied.cells[new.cell].own;
        match self.place(new.cell) {
            Ok(place) if is_own => _ = self.0.remove(place),
            Ok(place) => self.0[place] = new,
            Err(_) if is_own => {}
            Err(place) => self.0.insert(place, new),
        }
    }

    fn place(&self, cell: usize) -> Result<usize, usize> {
        self.0.binary_search_by_key(&cell, |setting| setting.cell)
    }
}

impl RevisionSize {
    pub fn steps(self) -> f64 {
        self.millionths_of_steps as f64 / 1e6
    }

    /// A size that only changes to fewer cells are below.
    pub fn without_steps(self) -> Self {
        Self {
            millionths_of_steps: 0,
            ..self
        }
    }
}
