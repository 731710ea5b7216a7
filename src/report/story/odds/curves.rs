//! How the odds of some rolls move as inputs vary: lines for one input, and maps or families of lines for more.

use std::collections::BTreeSet;

use super::{chance_of, key, written};
use crate::report::chart::{Chart, Colour, Heat, Patch};
use crate::report::csv::CsvTable;
use crate::report::story::lines::{AxisRoles, GridForm, LineFamily};
use crate::report::story::shade_key;
use crate::report::story::sweep::map_axis;
use crate::report::{Block, Reading, Report, Shown};
use crate::study::odds::{AskedRoll, OddsAnswer};
use crate::study::{Grid, Input};
use crate::table::{Axis, Frame};

/// Means that are closer than this differ only by rounding.
const ROUNDING: f64 = 1e-12;

/// One number at each point: a roll's mean, the chance that it is true, or the chance of one of its labels.
struct RollSeries<'a> {
    name: String,
    roll: &'a AskedRoll,
    /// As a CSV file spells it.
    label: Option<String>,
    readings: Vec<Reading>,
}

pub fn tell(report: &mut Report, answer: &OddsAnswer, form: GridForm) {
    let grid = &answer.grid;
    let all: Vec<RollSeries> = answer
        .rolls
        .iter()
        .flat_map(|it| series(it, answer))
        .collect();
    let inputs: Vec<String> = grid.inputs.iter().map(Input::label).collect();
    let inputs = inputs.join(" and ");
    report.title = format!("{}, by {inputs}", report.title);
    report.finding = finding(&all[0], grid);
    report.sheets = vec![sheet(&all, grid)];
    for series in &all {
        let place = |point: usize| format!("{} at {}", series.name, place(grid, point));
        let places = (0..grid.size).map(place);
        report.readings.extend(places.zip(series.readings.clone()));
    }
    if grid.inputs.len() == 1 {
        let (chances, means): (Vec<_>, Vec<_>) = all.iter().partition(|it| it.is_chance());
        for group in [chances, means].iter().filter(|group| !group.is_empty()) {
            add_lines(report, group, &grid.inputs[0]);
        }
        return;
    }
    let frame = Frame::standard(grid.inputs.iter().map(map_axis).collect());
    for series in &all {
        if all.len() > 1 {
            report.add_to(Shown::InTerminal, Block::Heading(series.name.clone()));
        }
        let title = format!("{}, by {inputs}", series.name);
        match form {
            GridForm::Map => report.add(Block::Chart(series.map(title, &frame, grid))),
            GridForm::Lines => series.family(title, &frame).add_to(report),
        }
    }
}

fn series<'a>(roll: &'a AskedRoll, answer: &OddsAnswer) -> Vec<RollSeries<'a>> {
    let points = || roll.points.iter();
    let first = &roll.points[0];
    if points().any(|odds| odds.labels.is_none()) {
        return vec![RollSeries {
            name: roll.name.clone(),
            roll,
            label: None,
            readings: points().map(|odds| Reading::from(&odds.metric)).collect(),
        }];
    }
    let outcomes = points().flat_map(|odds| odds.metric.distribution());
    let values: BTreeSet<i64> = outcomes.map(|(value, _)| *value).collect();
    let of_label = |value: i64| RollSeries {
        name: match answer.rolls.len() {
            1 => written(first, value),
            _ => format!("{}: {}", roll.name, written(first, value)),
        },
        roll,
        label: Some(key(first, value)),
        readings: points().map(|odds| chance_of(odds, value)).collect(),
    };
    values.into_iter().map(of_label).collect()
}

fn place(grid: &Grid, point: usize) -> String {
    grid.written_settings(point).join(" and ")
}

fn finding(series: &RollSeries, grid: &Grid) -> String {
    let what = series.what().to_lowercase();
    let name = &series.name;
    let [least, most] = series.extremes();
    if series.spread() < ROUNDING {
        let value = series.readings[least].text();
        return format!("The {what} of {name} is {value} at every point.");
    }
    let [least, most] = [least, most].map(|point| {
        let value = series.readings[point].value();
        format!("{value} with {}", place(grid, point))
    });
    format!("The {what} of {name} runs from {least} to {most}.")
}

/// A line for each of these, which are all chances or all means.
fn add_lines(report: &mut Report, group: &[&RollSeries], input: &Input) {
    let names: Vec<String> = group.iter().map(|series| series.name.clone()).collect();
    let of_series = Axis {
        name: String::new(),
        labels: names.clone(),
        written: names,
        bands: None,
    };
    let frame = Frame::standard(vec![of_series, map_axis(input)]);
    let readings = group.iter().flat_map(|series| &series.readings);
    let family = LineFamily {
        file: "odds",
        title: report.title.clone(),
        what: group[0].what().to_owned(),
        frame: &frame,
        readings: readings.copied().map(Some).collect(),
        roles: AxisRoles::with_first_as_lines(&frame),
    };
    family.add_to(report);
}

impl RollSeries<'_> {
    fn is_chance(&self) -> bool {
        self.readings.iter().all(|reading| reading.is_event)
    }

    fn what(&self) -> &'static str {
        if self.is_chance() { "Chance" } else { "Mean" }
    }

    fn mean(&self, point: usize) -> f64 {
        self.readings[point].estimate.mean
    }

    /// The first points at which it is least and greatest.
    fn extremes(&self) -> [usize; 2] {
        let points = || 0..self.readings.len();
        let by_mean = |a: &usize, b: &usize| self.mean(*a).total_cmp(&self.mean(*b));
        let ends = [points().min_by(by_mean), points().rev().max_by(by_mean)];
        ends.map(Option::unwrap_or_default)
    }

    fn spread(&self) -> f64 {
        let [least, most] = self.extremes();
        self.mean(most) - self.mean(least)
    }

    fn family<'a>(&self, title: String, frame: &'a Frame) -> LineFamily<'a> {
        LineFamily {
            file: "odds",
            title,
            what: self.what().to_owned(),
            frame,
            readings: self.readings.iter().copied().map(Some).collect(),
            roles: AxisRoles::chosen_for(frame),
        }
    }

    fn map(&self, title: String, frame: &Frame, grid: &Grid) -> Chart {
        let [least, most] = self.extremes();
        let spread = self.spread().max(ROUNDING);
        let patch = |point: usize| {
            let reading = self.readings[point];
            let tip = format!("{}: {}", place(grid, point), reading.text());
            let shade = Colour::shade((self.mean(point) - self.mean(least)) / spread);
            Patch::new(reading.value(), String::new(), tip, shade)
        };
        let [least, most] = [least, most].map(|point| self.readings[point].value());
        Chart {
            note: format!(
                "Each cell is the {}. Darker is higher.{}",
                self.what().to_lowercase(),
                Heat::caveat(frame)
            ),
            legend: shade_key([(least, 0.0), (most, 1.0)]),
            ..Chart::new("odds", title, Heat::panels(frame, patch))
        }
    }
}

/// A row for each series at each point, with the columns of a sweep's sheet.
fn sheet(all: &[RollSeries], grid: &Grid) -> CsvTable {
    let rows = || {
        let each = all.iter();
        each.flat_map(|series| (0..grid.size).map(move |point| (series, point)))
    };
    let estimates = || rows().map(|(series, point)| series.readings[point].estimate);
    let mut sheet = CsvTable::new("odds");
    for (number, input) in grid.inputs.iter().enumerate() {
        let values = rows().map(|(_, point)| &input.values[grid.places(point)[number]]);
        sheet = sheet.text(&input.label(), values);
    }
    let labels = rows().map(|(series, _)| series.label.as_deref().unwrap_or_default());
    let methods = rows().map(|(series, point)| series.roll.points[point].method.name());
    sheet
        .text("roll", rows().map(|(series, _)| &series.roll.name))
        .text("label", labels)
        .decimal("mean", estimates().map(|it| it.mean))
        .decimal("low", estimates().map(|it| it.interval().low))
        .decimal("high", estimates().map(|it| it.interval().high))
        .text("method", methods)
}
