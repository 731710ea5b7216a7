//! Who does what to whom, such as who puts out whom.

use super::course::about_its_trials;
use crate::outcome::{Outcome, UnitId};
use crate::report::Reading;
use crate::report::chart::{Chart, Colour, Heat, Patch};
use crate::report::csv::CsvTable;
use crate::stats::Estimate;
use crate::study::course::{TargetGrid, Unfolding};
use crate::table::{Axis, Frame};

pub struct TargetStory<'a> {
    pub outcome: &'a Outcome,
    pub unfolding: &'a Unfolding,
}

/// The mean of a tally of one unit against another.
struct TargetRow<'a> {
    tally: &'a str,
    unit: UnitId,
    target: UnitId,
    mean: Estimate,
}

fn rows_of(grid: &TargetGrid) -> impl Iterator<Item = TargetRow<'_>> {
    grid.means.iter_enumerated().flat_map(move |(unit, means)| {
        means
            .iter_enumerated()
            .map(move |(target, mean)| TargetRow {
                tally: &grid.tally,
                unit,
                target,
                mean: *mean,
            })
    })
}

impl TargetStory<'_> {
    fn name(&self, unit: UnitId) -> &str {
        &self.outcome.forces.units[unit].name
    }

    /// Between enemies it is told even if it never came about.
    fn is_told(&self, row: &TargetRow) -> bool {
        let units = &self.outcome.forces.units;
        units[row.unit].side != units[row.target].side || row.mean.mean != 0.0
    }

    /// `None` if the rules count nothing against a figure.
    pub fn sheet(&self) -> Option<CsvTable> {
        let rows = self.unfolding.targets.iter().flat_map(rows_of);
        let rows: Vec<TargetRow> = rows.filter(|row| self.is_told(row)).collect();
        let sheet = CsvTable::new("against")
            .text("tally", rows.iter().map(|row| row.tally))
            .text("unit", rows.iter().map(|row| self.name(row.unit)))
            .text("against", rows.iter().map(|row| self.name(row.target)))
            .decimal("mean", rows.iter().map(|row| row.mean.mean))
            .decimal("low", rows.iter().map(|row| row.mean.interval().low))
            .decimal("high", rows.iter().map(|row| row.mean.interval().high));
        (!rows.is_empty()).then_some(sheet)
    }

    /// `None` for a tally that was always 0.
    pub fn chart(&self, file: &str, grid: &TargetGrid) -> Option<Chart> {
        let cells: Vec<TargetRow> = rows_of(grid).collect();
        let most = cells
            .iter()
            .map(|row| row.mean.mean.abs())
            .fold(0.0, f64::max);
        let words = grid.tally.replace('_', " ");
        let frame = Frame::standard(vec![
            self.axis(&format!("{words} by")),
            self.axis("against"),
        ]);
        let panels = Heat::panels(&frame, |cell| self.patch(&cells[cell], most));
        let title = format!("{}: {words}, by whom and against whom", self.outcome.name);
        let note = format!(
            "The mean in one fight, over all figures of the two units. {}",
            about_its_trials(self.outcome, self.unfolding)
        );
        (most > 0.0).then(|| Chart {
            note: note.trim_end().to_owned(),
            ..Chart::new(file, title, panels)
        })
    }

    fn axis(&self, name: &str) -> Axis {
        let units = self.outcome.forces.units.iter();
        let labels: Vec<String> = units.map(|unit| unit.name.clone()).collect();
        Axis {
            name: name.to_owned(),
            written: labels.clone(),
            labels,
            bands: None,
        }
    }

    fn patch(&self, row: &TargetRow, most: f64) -> Patch {
        if !self.is_told(row) {
            return Patch::new("·".to_owned(), String::new(), String::new(), Colour::PAPER);
        }
        let reading = Reading {
            estimate: row.mean,
            is_event: false,
        };
        let tip = format!(
            "{} against {}: {}",
            self.name(row.unit),
            self.name(row.target),
            reading.text()
        );
        let colour = Colour::series(self.outcome.forces.units[row.unit].side.index());
        let fill =
            Colour::shade(0.0).toward(colour, row.mean.mean.abs() / most.max(f64::MIN_POSITIVE));
        Patch::new(reading.value(), String::new(), tip, fill)
    }
}
