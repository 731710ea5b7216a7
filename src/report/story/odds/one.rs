//! The distribution of one roll.

use super::{chance_of, key, written};
use crate::dice::Bounds;
use crate::outcome::{Method, MetricKey};
use crate::report::chart::{Bars, Chart, ChartAxis, Colour, Plot};
use crate::report::csv::CsvTable;
use crate::report::number::exact;
use crate::report::story::bar;
use crate::report::story::spread::{Bins, Spread, SpreadChart, chance_within, range_label};
use crate::report::{Block, Reading, Report, Shown, TextTable, terminal};
use crate::study::odds::RollOdds;

/// A longer list, or one without an end, loses its rarest ends, and then has its values grouped.
const MOST_ROWS: usize = 60;
const RARE: f64 = 0.000_05;

struct OddsRow {
    values: Bounds,
    label: String,
    chance: Reading,
}

pub fn tell(report: &mut Report, name: &str, odds: &RollOdds) {
    let followed = odds.metric.distribution().iter().take(MOST_ROWS);
    let reading = |(value, _): &(i64, f64)| (written(odds, *value), chance_of(odds, *value));
    report.finding = finding(odds);
    report.sheets = vec![sheet(odds)];
    report.readings = followed.map(reading).collect();
    let rows = rows(odds);
    report.add(Block::Chart(chart(name, odds, &rows)));
    let with_bars = with_bars(grid(odds, &rows), &rows);
    report.add_to(Shown::InTerminal, Block::Grid(with_bars));
    report.add_to(Shown::OnPage, Block::Grid(grid(odds, &rows)));
    let distribution = &odds.metric.distribution;
    let lacks_least = rows
        .first()
        .is_some_and(|row| row.values.low > distribution.min());
    let lacks_most = rows
        .last()
        .is_some_and(|row| row.values.high < distribution.max());
    if lacks_least || lacks_most {
        let note = "Rarer values at the ends are not listed. The CSV and the JSON have them all.";
        report.add(Block::Text(note.to_owned()));
    }
}

fn finding(odds: &RollOdds) -> String {
    if odds.labels.is_some() {
        let likeliest = odds.likeliest();
        let chance = chance_of(odds, likeliest).text();
        return format!(
            "The likeliest outcome is {}, at {chance}.",
            written(odds, likeliest)
        );
    }
    let mean = Reading::from(&odds.metric).text();
    if odds.metric.is_event {
        return format!("It is true with a chance of {mean}.");
    }
    let median = odds.metric.distribution.quantile(0.5);
    let sd = exact(odds.metric.sd());
    format!("The mean is {mean}, the median {median}, and the standard deviation {sd}.")
}

fn sheet(odds: &RollOdds) -> CsvTable {
    let distribution = &odds.metric.distribution;
    let points = || distribution.points().iter();
    CsvTable::new("odds")
        .text(
            MetricKey::value().as_str(),
            points().map(|(value, _)| key(odds, *value)),
        )
        .decimal("probability", points().map(|(_, chance)| *chance))
        .decimal("at_least", distribution.at_least())
        .decimal("at_most", distribution.at_most())
}

fn rows(odds: &RollOdds) -> Vec<OddsRow> {
    let row = |values: Bounds| OddsRow {
        values,
        label: if values.low == values.high {
            written(odds, values.low)
        } else {
            range_label(values)
        },
        chance: chance_within(&odds.metric, values),
    };
    row_ranges(odds).into_iter().map(row).collect()
}

fn row_ranges(odds: &RollOdds) -> Vec<Bounds> {
    let distribution = &odds.metric.distribution;
    let points = distribution.points();
    let mut singles: Vec<Bounds> = points
        .iter()
        .map(|(value, _)| Bounds::new(*value, *value))
        .collect();
    let has_an_end = odds.method == Method::Exact { cut: 0.0 };
    if (has_an_end && points.len() <= MOST_ROWS) || points.len() <= 2 || odds.labels.is_some() {
        return singles;
    }
    let low = distribution.quantile(RARE);
    let high = distribution.quantile(1.0 - RARE);
    singles.retain(|single| (low..=high).contains(&single.low));
    if singles.len() <= MOST_ROWS {
        return singles;
    }
    Bins::covering(low, high, MOST_ROWS as i128)
        .ranges()
        .collect()
}

fn tallest(rows: &[OddsRow]) -> f64 {
    rows.iter()
        .map(|row| row.chance.estimate.mean)
        .fold(0.0, f64::max)
}

fn chart(name: &str, odds: &RollOdds, rows: &[OddsRow]) -> Chart {
    let colour = Colour::series(0);
    if odds.labels.is_some() || odds.metric.is_event {
        let bars = rows
            .iter()
            .map(|row| bar(row.label.clone(), row.chance, colour));
        let plot = Plot::Bars(Bars {
            axis: ChartAxis::of_readings("Chance", [tallest(rows)], true),
            bars: bars.collect(),
        });
        return Chart::new("odds", name.to_owned(), vec![plot.into()]);
    }
    let chart = SpreadChart {
        file: "odds".to_owned(),
        title: name.to_owned(),
        what: "the result".to_owned(),
        spreads: vec![Spread {
            label: name.to_owned(),
            metric: &odds.metric,
            colour,
        }],
    };
    chart.draw()
}

fn grid(odds: &RollOdds, rows: &[OddsRow]) -> TextTable {
    let has_tails = !odds.metric.is_event;
    let line = |row: &OddsRow| {
        let mut cells = vec![row.label.clone(), row.chance.text()];
        if has_tails {
            let at_least = Bounds::new(row.values.low, i64::MAX);
            let at_most = Bounds::new(i64::MIN, row.values.high);
            cells.extend([at_least, at_most].map(|tail| chance_within(&odds.metric, tail).text()));
        }
        cells
    };
    let value = MetricKey::value();
    let mut head = vec![value.as_str(), "exactly"];
    if has_tails {
        head.extend(["at least", "at most"]);
    }
    TextTable::new(head, rows.iter().map(line)).with_words_in([])
}

fn with_bars(mut grid: TextTable, rows: &[OddsRow]) -> TextTable {
    let tallest = tallest(rows);
    for (cells, row) in grid.rows.iter_mut().zip(rows) {
        cells.push(terminal::bar(row.chance.estimate.mean / tallest, 36));
    }
    let bar_column = grid.head[0].len();
    grid.with_words_in([bar_column])
}
