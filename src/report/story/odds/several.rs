//! Several rolls side by side.

use std::collections::BTreeSet;

use super::{chance_of, key, title, written};
use crate::dice::Bounds;
use crate::report::chart::{Bars, Chart, ChartAxis, Colour, Plot};
use crate::report::csv::CsvTable;
use crate::report::number::exact;
use crate::report::story::bar;
use crate::report::story::spread::{Bins, Spread, SpreadChart, chance_within, range_label};
use crate::report::{Block, Reading, Report, Shown, TextTable};
use crate::study::odds::{AskedRoll, RollOdds};

const MOST_ROWS: usize = 40;
/// So much of each tail may be left out of the tables.
const RARE: f64 = 0.000_05;

#[derive(Clone, Copy)]
struct NamedOdds<'a> {
    name: &'a str,
    odds: &'a RollOdds,
}

/// The chance of something that a roll may come to.
struct NamedChance {
    name: String,
    chance: Reading,
    /// The place of its roll.
    roll: usize,
}

pub fn tell(report: &mut Report, rolls: &[AskedRoll]) {
    let rolls = rolls.iter().map(|roll| NamedOdds {
        name: &roll.name,
        odds: &roll.points[0],
    });
    let rolls: Vec<NamedOdds> = rolls.collect();
    report.sheets = vec![sheet(&rolls)];
    let (numbers, others): (Vec<NamedOdds>, Vec<NamedOdds>) = rolls
        .iter()
        .partition(|roll| roll.odds.labels.is_none() && !roll.odds.metric.is_event);
    let chances = chances(&others);
    let means: Vec<(String, Reading)> = numbers
        .iter()
        .map(|roll| (roll.name.to_owned(), Reading::from(&roll.odds.metric)))
        .collect();
    let of_chances = chances.iter().map(|it| (it.name.clone(), it.chance));
    let of_chances: Vec<(String, Reading)> = of_chances.collect();
    let findings = [range("mean", &means), range("chance", &of_chances)];
    report.finding = findings.into_iter().flatten().collect::<Vec<_>>().join(" ");
    report.readings = [means, of_chances].concat();
    if !numbers.is_empty() {
        add_numbers(report, &numbers);
    }
    if !chances.is_empty() {
        add_chances(report, &chances);
    }
}

/// A sentence on the least and the greatest of some readings.
fn range(what: &str, readings: &[(String, Reading)]) -> Option<String> {
    let by_mean = |a: &&(String, Reading), b: &&(String, Reading)| {
        a.1.estimate.mean.total_cmp(&b.1.estimate.mean)
    };
    let (lowest, least) = readings.iter().min_by(by_mean)?;
    let (highest, most) = readings.iter().max_by(by_mean)?;
    let [least, most] = [least, most].map(|reading| reading.text());
    Some(match readings {
        [_] => format!("The {what} of {lowest} is {least}."),
        _ if least == most => format!("The {what} of each is {least}."),
        _ => format!("The {what} runs from {least} for {lowest} to {most} for {highest}."),
    })
}

fn add_numbers(report: &mut Report, rolls: &[NamedOdds]) {
    let head = ["roll", "mean", "median", "standard deviation"];
    let summary = rolls.iter().map(|roll| {
        let metric = &roll.odds.metric;
        vec![
            roll.name.to_owned(),
            Reading::from(metric).text(),
            metric.distribution.quantile(0.5).to_string(),
            exact(metric.sd()),
        ]
    });
    report.add(Block::Grid(TextTable::new(head, summary)));
    let charts = rolls.len().div_ceil(Colour::SERIES.len());
    for rolls in rolls.chunks(rolls.len().div_ceil(charts)) {
        report.add(Block::Chart(spread_chart(rolls)));
        let rows = rows(rolls);
        let at_least = rows.iter().map(|row| {
            let tail = Bounds::new(row.low, i64::MAX);
            (row.low.to_string(), tail)
        });
        report.add(Block::Grid(table("at least", rolls, at_least)));
        let exactly = rows.iter().map(|row| (range_label(*row), *row));
        report.add_to(Shown::OnPage, Block::Grid(table("exactly", rolls, exactly)));
    }
}

fn spread_chart(rolls: &[NamedOdds]) -> Chart {
    let names: Vec<&str> = rolls.iter().map(|roll| roll.name).collect();
    let spreads = rolls.iter().enumerate().map(|(at, roll)| Spread {
        label: roll.name.to_owned(),
        metric: &roll.odds.metric,
        colour: Colour::series(at),
    });
    let chart = SpreadChart {
        file: "odds".to_owned(),
        title: title(&names),
        what: "the result".to_owned(),
        spreads: spreads.collect(),
    };
    chart.draw()
}

/// Each value that any of the rolls has, but for the rarest. Too many are grouped.
fn rows(rolls: &[NamedOdds]) -> Vec<Bounds> {
    let mut values = BTreeSet::new();
    for roll in rolls {
        let distribution = &roll.odds.metric.distribution;
        let usual = distribution.quantile(RARE)..=distribution.quantile(1.0 - RARE);
        let all = distribution.points().iter().map(|(value, _)| *value);
        values.extend(all.filter(|value| usual.contains(value)));
    }
    match Bounds::of(values.iter().copied()) {
        Some(all) if values.len() > MOST_ROWS => {
            let bins = Bins::covering(all.low, all.high, MOST_ROWS as i128);
            bins.ranges().collect()
        }
        _ => values.into_iter().map(Bounds::only).collect(),
    }
}

/// The chance of each row's values, with a column for each roll.
fn table(
    corner: &str,
    rolls: &[NamedOdds],
    rows: impl Iterator<Item = (String, Bounds)>,
) -> TextTable {
    let row = |(label, values): (String, Bounds)| {
        let chances = rolls
            .iter()
            .map(|it| chance_within(&it.odds.metric, values));
        let mut cells = vec![label];
        cells.extend(chances.map(Reading::text));
        cells
    };
    let names = rolls.iter().map(|roll| roll.name);
    TextTable::new([corner].into_iter().chain(names), rows.map(row)).with_words_in([])
}

/// That each test is true, and that of each label.
fn chances(rolls: &[NamedOdds]) -> Vec<NamedChance> {
    let mut chances = Vec::new();
    for (roll, NamedOdds { name, odds }) in rolls.iter().enumerate() {
        let mut add = |name: String, chance| chances.push(NamedChance { name, chance, roll });
        if odds.labels.is_none() {
            add((*name).to_owned(), Reading::from(&odds.metric));
            continue;
        }
        for &(value, _) in odds.metric.distribution() {
            let label = written(odds, value);
            add(format!("{name}: {label}"), chance_of(odds, value));
        }
    }
    chances
}

fn add_chances(report: &mut Report, chances: &[NamedChance]) {
    let bars = chances
        .iter()
        .map(|it| bar(it.name.clone(), it.chance, Colour::series(it.roll)));
    let heights = chances.iter().map(|it| it.chance.estimate.mean);
    let plot = Plot::Bars(Bars {
        axis: ChartAxis::of_readings("Chance", heights, true),
        bars: bars.collect(),
    });
    let chart = Chart::new("odds", report.title.clone(), vec![plot.into()]);
    report.add(Block::Chart(chart));
    let row = |it: &NamedChance| vec![it.name.clone(), it.chance.text()];
    let table = TextTable::new(["roll", "chance"], chances.iter().map(row));
    report.add(Block::Grid(table));
}

/// The columns of one roll's sheet, and then the roll.
fn sheet(rolls: &[NamedOdds]) -> CsvTable {
    let rows = || {
        rolls.iter().flat_map(|roll| {
            let points = roll.odds.metric.distribution().iter();
            points.map(move |point| (roll, point))
        })
    };
    let distributions = || rolls.iter().map(|roll| &roll.odds.metric.distribution);
    CsvTable::new("odds")
        .text("value", rows().map(|(roll, it)| key(roll.odds, it.0)))
        .decimal("probability", rows().map(|(_, point)| point.1))
        .decimal("at_least", distributions().flat_map(|it| it.at_least()))
        .decimal("at_most", distributions().flat_map(|it| it.at_most()))
        .text("roll", rows().map(|(roll, _)| roll.name))
}
