//! Who does what to whom, such as who puts out whom.

use super::colours::side_colours;
use super::course::own_method;
use crate::outcome::{MetricKey, Outcome, UnitId};
use crate::report::Reading;
use crate::report::chart::{Chart, Colour, Heat, Patch};
use crate::report::csv::CsvTable;
use crate::source::names;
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

impl TargetStory<'_> {
    /// Side by side.
    fn units(&self) -> Vec<UnitId> {
        let units = &self.outcome.forces.units;
        let mut ordered: Vec<UnitId> = units.indices().collect();
        ordered.sort_by_key(|unit| units[*unit].side);
        ordered
    }

    fn rows_of<'g>(&self, grid: &'g TargetGrid) -> Vec<TargetRow<'g>> {
        let units = self.units();
        let mut rows = Vec::new();
        for &unit in &units {
            // What the run knows to be impossible is not merely unseen.
            let whole = &self.outcome.metrics[&MetricKey::tally(self.name(unit), &grid.tally)];
            let is_impossible = whole.is_always_zero() && whole.possible.width() == 0.0;
            rows.extend(units.iter().map(|&target| TargetRow {
                tally: &grid.tally,
                unit,
                target,
                mean: if is_impossible {
                    Estimate::exactly(0.0)
                } else {
                    grid.means[unit][target]
                },
            }));
        }
        rows
    }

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
        let rows = self
            .unfolding
            .targets
            .iter()
            .flat_map(|grid| self.rows_of(grid));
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
        let cells = self.rows_of(grid);
        let most = cells
            .iter()
            .map(|row| row.mean.mean.abs())
            .fold(0.0, f64::max);
        let words = grid.tally.replace('_', " ");
        let frame = Frame::standard(vec![
            self.axis(&format!("{words} by")),
            self.axis("against"),
        ]);
        let colours = side_colours(&self.outcome.forces);
        let panels = Heat::panels(&frame, |cell| self.patch(&cells[cell], most, &colours));
        let title = format!("{}: {words}, by whom and against whom", self.outcome.name);
        (most > 0.0).then(|| Chart {
            note: "The mean in one fight, over all figures of the two units.".to_owned(),
            own_method: own_method(self.unfolding),
            ..Chart::new(file, title, panels)
        })
    }

    fn axis(&self, name: &str) -> Axis {
        let units = self.units().into_iter();
        let labels: Vec<String> = units.map(|unit| names::spaced(self.name(unit))).collect();
        Axis {
            name: name.to_owned(),
            written: labels.clone(),
            labels,
            bands: None,
        }
    }

    fn patch(&self, row: &TargetRow, most: f64, side_colours: &[Colour]) -> Patch {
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
        let colour = side_colours[self.outcome.forces.units[row.unit].side.index()];
        let fill =
            Colour::shade(0.0).toward(colour, row.mean.mean.abs() / most.max(f64::MIN_POSITIVE));
        Patch::new(reading.value(), String::new(), tip, fill)
    }
}
