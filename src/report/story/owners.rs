//! What each side and unit does in a fight: its tallies and its ratios.

use indexmap::IndexSet;

use super::colours::side_colours;
use super::{bar, headline};
use crate::outcome::{Metric, MetricKey, Outcome};
use crate::report::chart::{Bars, Chart, ChartAxis, Colour, Panel, Plot};
use crate::report::csv::CsvTable;
use crate::report::{Block, Reading, Report, Shown, TextTable};
use crate::rules::Total;
use crate::source::names;

/// A longer grid would scroll the finding off the terminal, so it has the sides only. More bars could not be read.
const MOST_IN_TERMINAL: usize = 40;
const MOST_BARS: usize = 40;
/// With more rows than this, the terminal has ratios for the sides only.
const MOST_WITH_RATIOS: usize = 6;
const MOST_RATIOS_IN_TERMINAL: usize = 4;

/// A side or a unit, as a row of a grid.
struct OwnerRow<'a> {
    name: &'a str,
    label: String,
    is_side: bool,
    colour: Colour,
}

/// A tally, a total or a ratio, as a column.
struct CountColumn<'a> {
    name: &'a str,
    title: String,
}

impl<'a> CountColumn<'a> {
    fn of_tally(name: &'a str) -> Self {
        Self {
            name,
            title: name.replace('_', " "),
        }
    }
}

pub struct Owners<'a> {
    outcome: &'a Outcome,
    /// Each side, and under it each of its units if it has several.
    rows: Vec<OwnerRow<'a>>,
}

impl<'a> Owners<'a> {
    pub fn of(outcome: &'a Outcome) -> Self {
        let forces = &outcome.forces;
        let colours = side_colours(forces);
        let mut rows = Vec::new();
        for (side, name) in forces.sides.iter_enumerated() {
            let colour = colours[side.index()];
            let units: Vec<&String> = forces.units_on(side).map(|(_, unit)| &unit.name).collect();
            let label = match units[..] {
                [only] if only != name => format!("{name} ({only})"),
                _ => name.clone(),
            };
            rows.push(OwnerRow {
                name,
                label,
                is_side: true,
                colour,
            });
            if units.len() > 1 {
                rows.extend(units.into_iter().map(|name| OwnerRow {
                    name,
                    label: format!("· {name}"),
                    is_side: false,
                    colour,
                }));
            }
        }
        Self { outcome, rows }
    }

    fn metric(&self, owner: &OwnerRow, count: &str) -> &'a Metric {
        let key = MetricKey::tally(owner.name, count);
        let ratio = self.outcome.ratios.get(&key).map(|ratio| &ratio.metric);
        ratio.unwrap_or_else(|| &self.outcome.metrics[&key])
    }

    /// Nobody has a ratio that is over nothing.
    fn has_any(&self, owner: &OwnerRow, columns: &[CountColumn]) -> bool {
        let mut metrics = columns.iter().map(|column| self.metric(owner, column.name));
        metrics.any(Metric::is_defined)
    }

    fn is_ever_counted(&self, count: &str) -> bool {
        self.rows
            .iter()
            .any(|owner| !self.metric(owner, count).is_always_zero())
    }

    /// The totals that say more in this fight than the tally that each starts with.
    pub fn telling_totals(&self) -> Vec<&'a Total> {
        let totals = self.outcome.forces.totals.iter();
        totals
            .filter(|total| {
                total.parts[1..]
                    .iter()
                    .any(|part| self.is_ever_counted(part))
            })
            .collect()
    }

    /// The headline tallies. Where one leaves out something of its kind, the total of them all stands in its place.
    fn headline(&self) -> Vec<&'a str> {
        let totals = self.telling_totals();
        let whole = |tally: &'a str| {
            let total = totals.iter().find(|total| total.parts[0] == tally);
            total.map_or(tally, |total| total.name.as_str())
        };
        headline(&self.outcome.forces)
            .into_iter()
            .map(whole)
            .collect()
    }

    /// Those that some side or unit has, without any that only repeats an earlier one in this fight.
    fn ratios(&self) -> Vec<CountColumn<'a>> {
        let mut seen = IndexSet::new();
        let mut columns = Vec::new();
        let all = self.outcome.ratios.values();
        let declared: IndexSet<(&str, &str)> = all.map(|it| (&*it.name, &*it.title)).collect();
        for (name, title) in declared {
            let metrics = || self.rows.iter().map(|owner| self.metric(owner, name));
            let means: Vec<u64> = metrics().map(|metric| metric.mean().to_bits()).collect();
            if metrics().any(Metric::is_defined) && seen.insert(means) {
                let title = title.to_owned();
                columns.push(CountColumn { name, title });
            }
        }
        columns
    }

    fn grid(&self, corner: &str, rows: &[&OwnerRow], columns: &[CountColumn]) -> Block {
        let row = |owner: &&OwnerRow| {
            let reading = |column: &CountColumn| Reading::from(self.metric(owner, column.name));
            let mut cells = vec![names::shortened(&owner.label, 28)];
            cells.extend(columns.iter().map(|column| reading(column).text()));
            cells
        };
        let titles = columns.iter().map(|column| column.title.as_str());
        Block::Grid(TextTable::new(
            [corner].into_iter().chain(titles),
            rows.iter().map(row),
        ))
    }

    pub fn add_to_terminal(&self, report: &mut Report) {
        let mut rows: Vec<&OwnerRow> = self.rows.iter().collect();
        if rows.len() > MOST_IN_TERMINAL {
            rows.retain(|owner| owner.is_side);
        }
        let tallies = self.headline().into_iter().chain(["out"]);
        let tallies: Vec<CountColumn> = tallies.map(CountColumn::of_tally).collect();
        report.add_to(
            Shown::InTerminal,
            self.grid("mean a fight", &rows, &tallies),
        );
        if let more @ 1.. = self.rows.len() - rows.len() {
            let note = format!(
                "The report has a row for each of {}.",
                names::counted(more, "unit")
            );
            report.add_to(Shown::InTerminal, Block::Text(note));
        }
        let mut ratios = self.ratios();
        ratios.truncate(MOST_RATIOS_IN_TERMINAL);
        if rows.len() > MOST_WITH_RATIOS {
            rows.retain(|owner| owner.is_side);
        }
        if let Some(grid) = self.ratio_grid(rows, &ratios) {
            report.add_to(Shown::InTerminal, grid);
        }
    }

    /// It leaves out those who have none of the ratios.
    fn ratio_grid(&self, mut rows: Vec<&OwnerRow>, ratios: &[CountColumn]) -> Option<Block> {
        rows.retain(|owner| self.has_any(owner, ratios));
        (!rows.is_empty()).then(|| self.grid("", &rows, ratios))
    }

    pub fn add_to_page(&self, report: &mut Report) {
        let rows: Vec<&OwnerRow> = self.rows.iter().collect();
        let others = self
            .outcome
            .forces
            .tallies
            .iter()
            .map(|tally| tally.name.as_str());
        let mut tallies: IndexSet<&str> = self.headline().into_iter().chain(["out"]).collect();
        tallies.extend(others.filter(|tally| self.is_ever_counted(tally)));
        let tallies: Vec<CountColumn> = tallies.into_iter().map(CountColumn::of_tally).collect();
        report.add_to(Shown::OnPage, self.grid("mean a fight", &rows, &tallies));
        if let Some(grid) = self.ratio_grid(rows, &self.ratios()) {
            report.add_to(Shown::OnPage, grid);
        }
        if !self.outcome.ratios.is_empty() {
            report.sheets.push(self.ratio_sheet());
        }
    }

    /// Who carries a side. `None` if no side has several units.
    pub fn tally_chart(&self, file: &str) -> Option<Chart> {
        if self.rows.iter().all(|owner| owner.is_side) {
            return None;
        }
        let tallies = self
            .headline()
            .into_iter()
            .filter(|tally| self.is_ever_counted(tally));
        let mut columns: Vec<CountColumn> = tallies.map(CountColumn::of_tally).collect();
        columns.push(CountColumn {
            name: "out",
            title: "figures out".to_owned(),
        });
        let title = format!("{}: what each unit does", self.outcome.name);
        Some(self.chart(
            file,
            title,
            &columns,
            "Mean in one fight, over all its figures",
        ))
    }

    /// `None` if the rules declare no ratio that anyone has.
    pub fn ratio_chart(&self, file: &str) -> Option<Chart> {
        let ratios = self.ratios();
        let what = match &ratios[..] {
            [] => return None,
            [only] => only.title.to_lowercase(),
            [first, second] => format!("{}, and {}", first.title, second.title).to_lowercase(),
            _ => "the rates of each unit".to_owned(),
        };
        let title = format!("{}: {what}", self.outcome.name);
        Some(self.chart(file, title, &ratios, "Over all fights"))
    }

    /// A panel for each column, with a bar for each unit.
    fn chart(&self, file: &str, title: String, columns: &[CountColumn], axis: &str) -> Chart {
        let has_units_below = |at: usize| self.rows.get(at + 1).is_some_and(|next| !next.is_side);
        let rows = self.rows.iter().enumerate();
        let mut units: Vec<&OwnerRow> = rows
            .filter(|(at, owner)| !(owner.is_side && has_units_below(*at)))
            .map(|(_, owner)| owner)
            .collect();
        units.retain(|owner| self.has_any(owner, columns));
        let drawn = &units[..units.len().min(MOST_BARS)];
        let panels = columns.iter().map(|column| self.panel(drawn, column, axis));
        let mut chart = Chart::new(file, title, panels.collect());
        let sides = &self.outcome.forces.sides;
        if sides.len() <= Colour::SERIES.len() {
            let labels = sides.iter().map(|side| names::spaced(side));
            chart.legend = labels.zip(side_colours(&self.outcome.forces)).collect();
            let is_drawn = |colour: Colour| drawn.iter().any(|owner| owner.colour == colour);
            chart.legend.retain(|(_, colour)| is_drawn(*colour));
        }
        if drawn.len() < units.len() {
            chart.note = format!(
                "The first {MOST_BARS} of {} units are drawn: the CSV has all.",
                units.len()
            );
        }
        chart
    }

    fn panel(&self, units: &[&OwnerRow], column: &CountColumn, axis: &str) -> Panel {
        let mut bars = Vec::new();
        let mut is_event = false;
        for owner in units {
            let metric = self.metric(owner, column.name);
            if metric.is_defined() {
                is_event = metric.is_event;
                bars.push(bar(
                    names::spaced(self.unit_name(owner)),
                    metric.into(),
                    owner.colour,
                ));
            }
        }
        let ends = bars
            .iter()
            .flat_map(|bar| [bar.interval.low, bar.interval.high]);
        let axis = ChartAxis::of_readings(axis, ends, is_event);
        Panel {
            title: column.title.clone(),
            plot: Plot::Bars(Bars { axis, bars }),
        }
    }

    /// A side that is one unit goes by that unit's name.
    fn unit_name(&self, owner: &OwnerRow<'a>) -> &'a str {
        let forces = &self.outcome.forces;
        let mut units = forces.units.iter();
        let only = units.find(|unit| forces.sides[unit.side] == owner.name);
        only.map_or(owner.name, |unit| &unit.name)
    }

    fn ratio_sheet(&self) -> CsvTable {
        let ratios = &self.outcome.ratios;
        let metrics = || ratios.values().map(|ratio| &ratio.metric);
        CsvTable::new("ratios")
            .text("ratio", ratios.keys())
            .text("title", ratios.values().map(|ratio| &ratio.title))
            .decimal("mean", metrics().map(Metric::mean))
            .decimal("low", metrics().map(|metric| metric.interval().0))
            .decimal("high", metrics().map(|metric| metric.interval().1))
    }
}
