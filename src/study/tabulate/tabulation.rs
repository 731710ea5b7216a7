//! A table or a view with the meaning of each cell, and its JSON.

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use crate::stats::digits;
use crate::table::{CellKind, Frame, Table};

pub struct Tabulation {
    pub name: String,
    pub title: String,
    pub frame: Frame,
    pub cells: Vec<TabulatedCell>,
    /// Whether each value is one table's less another's.
    pub is_difference: bool,
    /// How many kinds of cell it has, side by side. Only those of one kind can be compared.
    pub kinds: usize,
}

#[derive(Clone)]
pub struct TabulatedCell {
    /// As it is printed. A view has none.
    pub text: String,
    /// A chance or a mean. A code has none.
    pub value: Option<f64>,
    /// The value, or else a code's place among its labels.
    pub rank: Option<f64>,
    pub is_chance: bool,
}

/// The cells with the least and the greatest rank. Of several that are equal, each is the first.
#[derive(Clone, Copy)]
pub struct RankExtremes {
    pub lowest: RankedCell,
    pub highest: RankedCell,
}

#[derive(Clone, Copy)]
pub struct RankedCell {
    pub cell: usize,
    pub rank: f64,
}

/// Without the last digits, which only hold the error of adding chances up.
pub(super) fn rounded(value: f64) -> f64 {
    format!("{value:.13e}").parse().unwrap_or(value)
}

impl Tabulation {
    pub fn of_table(table: &Table) -> Self {
        // Working out a roll's odds is slow, and a table repeats its rolls.
        let mut known = FxHashMap::default();
        let mut cells = Vec::new();
        for cell in 0..table.cells.len() {
            let key = (cell % table.kinds.len(), table.text(cell));
            let meaning = known.entry(key).or_insert_with(|| meaning_of(table, cell));
            cells.push(meaning.clone());
        }
        Self {
            name: table.name.clone(),
            title: title_of(table),
            frame: table.frame.clone(),
            cells,
            is_difference: false,
            kinds: table.kinds.len(),
        }
    }

    /// A cell's value as people read it, or its text if it has none. A difference of chances is in percentage points.
    pub fn shown(&self, cell: usize) -> String {
        let cell = &self.cells[cell];
        let Some(value) = cell.value else {
            return cell.text.clone();
        };
        match (self.is_difference, cell.is_chance) {
            (true, true) => digits::exact_change(value, 100.0),
            (true, false) => digits::exact_change(value, 1.0),
            (false, true) => digits::percent(value),
            (false, false) => digits::exact(value),
        }
    }

    /// Among the cells of one kind.
    pub fn extremes_of_kind(&self, kind: usize) -> Option<RankExtremes> {
        let ranked = || {
            (kind..self.cells.len())
                .step_by(self.kinds)
                .filter_map(|cell| {
                    let rank = self.cells[cell].rank?;
                    Some(RankedCell { cell, rank })
                })
        };
        let by_rank = |a: &RankedCell, b: &RankedCell| a.rank.total_cmp(&b.rank);
        Some(RankExtremes {
            lowest: ranked().min_by(by_rank)?,
            highest: ranked().rev().max_by(by_rank)?,
        })
    }

    /// Among all the cells, if they can all be compared.
    pub fn extremes(&self) -> Option<RankExtremes> {
        self.extremes_of_kind(0).filter(|_| self.kinds == 1)
    }
}

fn meaning_of(table: &Table, cell: usize) -> TabulatedCell {
    let kind = table.kind(cell);
    TabulatedCell {
        text: table.text(cell),
        value: table.worth(cell).map(rounded),
        rank: kind.rank(&table.cells[cell].value),
        is_chance: kind.is_chance(),
    }
}

fn title_of(table: &Table) -> String {
    match &table.kinds[..] {
        [CellKind::Needed(contest) | CellKind::NeededOnce(contest)] => {
            format!("Chance to meet each needed roll on {}", contest.dice)
        }
        [kind] if matches!(kind.plain(), CellKind::Dice) => "Mean of each roll".to_owned(),
        _ => "Each cell as it is read".to_owned(),
    }
}

#[derive(Serialize)]
struct TabulationJson<'a> {
    name: &'a str,
    title: &'a str,
    cells: Vec<TabulatedCellJson<'a>>,
}

#[derive(Serialize)]
struct TabulatedCellJson<'a> {
    cell: Vec<&'a str>,
    text: String,
    value: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    remarks: Vec<RemarkJson<'a>>,
}

#[derive(Serialize)]
struct RemarkJson<'a> {
    heading: &'a str,
    text: &'a str,
}

impl Serialize for Tabulation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cells = (0..self.cells.len()).map(|cell| TabulatedCellJson::of(self, cell));
        let json = TabulationJson {
            name: &self.name,
            title: &self.title,
            cells: cells.collect(),
        };
        json.serialize(serializer)
    }
}

impl<'a> TabulatedCellJson<'a> {
    fn of(table: &'a Tabulation, cell: usize) -> Self {
        let text = match table.cells[cell].text.as_str() {
            "" => table.shown(cell),
            printed => printed.to_owned(),
        };
        let remarks = table.frame.remarks_on(cell).into_iter();
        Self {
            cell: table.frame.labels(cell),
            text,
            value: table.cells[cell].value,
            remarks: remarks
                .map(|(heading, text)| RemarkJson { heading, text })
                .collect(),
        }
    }
}
