//! The distribution of dice, or of a rule.

use serde_json::json;

use super::spread::{self, Bins, span_label};
use super::{bar, method_of};
use crate::fight::VALUE;
use crate::outcome::{Method, document};
use crate::report::chart::{Bars, Chart, ChartAxis, Colour, Plot};
use crate::report::csv::CsvTable;
use crate::report::number::exact;
use crate::report::{Block, Reading, Report, TextTable, terminal};
use crate::stats::Estimate;
use crate::study::odds::Odds;

/// A longer list, or one without an end, loses its rarest ends, and then has its values grouped.
const MOST_ROWS: usize = 60;
const RARE: f64 = 0.000_05;

pub fn odds(odds: &Odds) -> Report {
    let (metric, points) = (&odds.metric, odds.metric.distribution());
    let name = |value: i64| match &odds.labels {
        Some(labels) => labels.written_label(value as usize).to_owned(),
        None if metric.is_event => (value != 0).to_string(),
        None => value.to_string(),
    };
    let key = |value: i64| {
        odds.labels
            .as_ref()
            .map_or_else(|| name(value), |it| it.label(value as usize).to_owned())
    };
    let chance = |test: &dyn Fn(i64) -> bool| {
        Reading::chance(Estimate::chance(
            metric.distribution.chance(test),
            metric.trials,
        ))
    };
    let likeliest = points
        .iter()
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map_or(0, |point| point.0);
    let (finding, value) = match &odds.labels {
        Some(_) => (
            format!(
                "The likeliest outcome is {}, at {}.",
                name(likeliest),
                chance(&|value| value == likeliest).text()
            ),
            json!({ "distribution": points.iter().map(|(value, chance)| json!([key(*value), chance])).collect::<Vec<_>>() }),
        ),
        None if metric.is_event => (
            format!(
                "It is true with a chance of {}.",
                Reading::from(metric).text()
            ),
            metric.to_json(),
        ),
        None => {
            let (mean, median) = (
                Reading::from(metric).text(),
                metric.distribution.quantile(0.5),
            );
            (
                format!(
                    "The mean is {mean}, the median {median}, and the standard deviation {}.",
                    exact(metric.sd())
                ),
                metric.to_json(),
            )
        }
    };
    let sheet = CsvTable::new("odds")
        .text(VALUE, points.iter().map(|point| key(point.0)))
        .decimal("probability", points.iter().map(|point| point.1));
    let mut report = Report {
        stem: "odds",
        title: odds.name.clone(),
        finding,
        method: method_of([odds.method]),
        sheets: vec![
            sheet
                .decimal("at_least", metric.distribution.at_least())
                .decimal("at_most", metric.distribution.at_most()),
        ],
        json: document([
            json!({ "name": odds.name }),
            odds.method.to_json(),
            json!({ "metrics": { VALUE: value } }),
        ]),
        readings: points
            .iter()
            .take(MOST_ROWS)
            .map(|point| (name(point.0), chance(&|value| value == point.0)))
            .collect(),
        ..Report::default()
    };
    let rows = rows(odds);
    let exactly: Vec<Reading> = rows
        .iter()
        .map(|&(first, last)| chance(&|value| first <= value && value <= last))
        .collect();
    let tallest = exactly
        .iter()
        .map(|reading| reading.estimate.mean)
        .fold(0.0, f64::max);
    let label = |(first, last): (i64, i64)| {
        if first == last {
            name(first)
        } else {
            span_label((first, last))
        }
    };
    let chart = if odds.labels.is_some() || metric.is_event {
        let bars = rows
            .iter()
            .zip(&exactly)
            .map(|(row, reading)| bar(label(*row), *reading, Colour::series(0)))
            .collect();
        Chart::new(
            "odds",
            odds.name.clone(),
            vec![
                Plot::Bars(Bars {
                    axis: ChartAxis::of_readings("Chance", [tallest], true),
                    bars,
                })
                .into(),
            ],
        )
    } else {
        spread::chart(
            "odds",
            (odds.name.clone(), "the result"),
            vec![(odds.name.clone(), metric, Colour::series(0))],
        )
    };
    report.add(Block::Chart(chart));
    let lines = rows.iter().zip(&exactly).map(|(&(first, last), reading)| {
        let tails = [
            chance(&|value| value >= first).text(),
            chance(&|value| value <= last).text(),
        ];
        [label((first, last)), reading.text()]
            .into_iter()
            .chain(tails)
            .chain([terminal::bar(reading.estimate.mean / tallest, 36)])
            .collect()
    });
    let mut grid = TextTable {
        words: vec![4],
        ..TextTable::new([VALUE, "exactly", "at least", "at most", ""], lines)
    };
    if metric.is_event {
        grid.head
            .iter_mut()
            .chain(&mut grid.rows)
            .for_each(|row| _ = row.drain(2..4));
        grid.words = vec![2];
    }
    report.add(Block::Grid(grid));
    if rows
        .first()
        .is_some_and(|row| row.0 > metric.distribution.min())
        || rows
            .last()
            .is_some_and(|row| row.1 < metric.distribution.max())
    {
        report.add(Block::Text(
            "Rarer values at the ends are not listed. `--json` gives them all.".to_owned(),
        ));
    }
    report
}

/// The first and the last value of each row.
fn rows(odds: &Odds) -> Vec<(i64, i64)> {
    let distribution = &odds.metric.distribution;
    let is_short = distribution.points().len() <= MOST_ROWS
        && odds.method == (Method::Exact { cut: 0.0 })
        || distribution.points().len() <= 2
        || odds.labels.is_some();
    let (low, high) = if is_short {
        (distribution.min(), distribution.max())
    } else {
        (
            distribution.quantile(RARE),
            distribution.quantile(1.0 - RARE),
        )
    };
    let singles: Vec<(i64, i64)> = distribution
        .points()
        .iter()
        .filter(|point| (low..=high).contains(&point.0))
        .map(|point| (point.0, point.0))
        .collect();
    if is_short || singles.len() <= MOST_ROWS {
        singles
    } else {
        Bins::covering(low, high, MOST_ROWS as i128)
            .ends()
            .collect()
    }
}
