//! What happens in a scenario.

use super::line_up::LineUp;
use super::{RUN, bar, ending_label, headline, method_of, spread};
use crate::outcome::{Inputs, Metric, Outcome, ROUNDS};
use crate::report::chart::{Bars, Chart, ChartAxis, Colour, Plot};
use crate::report::csv::CsvTable;
use crate::report::{Block, Reading, Report, Shown, TextTable, terminal};
use crate::source::names;

/// The most endings, and the most sides and units, that fit on one screen.
const MOST_ENDINGS: usize = 6;
const MOST_OWNERS: usize = 9;
const QUANTILES: [(&str, f64); 3] = [("p5", 0.05), ("median", 0.5), ("p95", 0.95)];

pub fn run(outcome: &Outcome, inputs: Inputs) -> Report {
    let line_up = LineUp {
        forces: &outcome.forces,
        stats: &inputs.line_up,
    };
    let who_fights = line_up.grid();
    let caption = line_up.caption();
    let captioned = |chart: Chart| {
        let note = caption
            .iter()
            .chain([&chart.note])
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join(" ");
        Block::Chart(Chart {
            note: note.trim_end().to_owned(),
            ..chart
        })
    };
    let mut report = Report {
        stem: RUN,
        title: outcome.name.clone(),
        finding: finding(outcome),
        method: method_of([outcome.method]),
        sheets: vec![summary(outcome), distributions(outcome)],
        json: outcome.to_json(&inputs),
        readings: outcome
            .metrics
            .iter()
            .map(|(name, metric)| (name.clone(), metric.into()))
            .collect(),
        inputs: vec![(outcome.name.clone(), inputs)],
        ..Report::default()
    };
    report.add_to(Shown::InTerminal, Block::Grid(endings_grid(outcome)));
    report.add(captioned(endings_chart(outcome)));
    report.add_to(Shown::OnPage, Block::Heading("Who fights".to_owned()));
    report.add_to(Shown::OnPage, Block::Grid(who_fights));
    report.add_to(
        Shown::OnPage,
        Block::Heading("The mean in one fight".to_owned()),
    );
    report.add(Block::Grid(owners_grid(outcome)));
    let rounds = vec![("rounds".to_owned(), &outcome.metrics[ROUNDS], Colour::QUIET)];
    report.add(Block::Chart(spread::chart(
        ROUNDS,
        (
            format!("{}: how long it lasts", outcome.name),
            "rounds played",
        ),
        rounds,
    )));
    tally_charts(outcome).for_each(|chart| report.add(captioned(chart)));
    report.add_to(
        Shown::OnPage,
        Block::Heading("Every metric that is not always 0".to_owned()),
    );
    report.add_to(Shown::OnPage, Block::Grid(full_grid(outcome)));
    report
}

/// How the fight can end, with the likeliest first among the sides.
fn endings(outcome: &Outcome) -> Vec<(usize, String, &Metric)> {
    let mut endings: Vec<_> = outcome
        .forces
        .endings()
        .into_iter()
        .enumerate()
        .map(|(at, name)| (at, ending_label(&name), &outcome.metrics[&name]))
        .collect();
    endings[..outcome.forces.sides.len()].sort_by(|a, b| b.2.mean().total_cmp(&a.2.mean()));
    endings
}

fn finding(outcome: &Outcome) -> String {
    let (endings, rounds) = (endings(outcome), &outcome.metrics[ROUNDS]);
    let share = |metric: &Metric| Reading::from(metric).value();
    let lead = match &endings[..] {
        [(_, _, most), .., (_, _, draw), (_, _, open)] if most.is_always_zero() => {
            match draw.mean() > open.mean() {
                true => format!("No side won: {} of fights are drawn", share(draw)),
                false => format!("No side won: {} of fights are undecided", share(open)),
            }
        }
        [
            (first, _, most),
            (second, _, next),
            ..,
            (_, _, draw),
            (_, _, open),
        ] => {
            let sides = &outcome.forces.sides;
            let common = [(draw, "drawn"), (open, "undecided")]
                .into_iter()
                .filter(|(it, _)| it.mean() > next.mean());
            let rest: String = common
                .map(|(it, word)| format!(". {} are {word}", share(it)))
                .collect();
            format!(
                "{} of fights go to {}, and {} to {}{rest}",
                share(most),
                sides[*first],
                share(next),
                sides[*second]
            )
        }
        _ => String::new(),
    };
    let length = match (
        rounds.distribution.quantile(0.05),
        rounds.distribution.quantile(0.95),
    ) {
        (only, _) if rounds.distribution.is_constant() => {
            format!("Each lasts {}", names::counted(only as usize, "round"))
        }
        ends => format!(
            "A fight lasts {} rounds on average, and nine in ten last {}",
            Reading::from(rounds).text(),
            spread::span_label(ends)
        ),
    };
    format!("{lead}. {length}.")
}

fn endings_grid(outcome: &Outcome) -> TextTable {
    let (mut endings, sides) = (endings(outcome), outcome.forces.sides.len());
    endings.drain(sides.min(MOST_ENDINGS - 2)..sides);
    let tests = outcome
        .metrics
        .iter()
        .filter(|(name, _)| name.contains(['<', '>', '=']));
    let rows = endings
        .into_iter()
        .map(|(_, label, metric)| (label, metric))
        .chain(tests.map(|(name, metric)| (name.clone(), metric)));
    let rows = rows.map(|(label, metric)| {
        vec![
            label,
            Reading::from(metric).text(),
            terminal::bar(metric.mean(), 40),
        ]
    });
    TextTable {
        words: vec![0, 2],
        ..TextTable::new([""; 0], rows)
    }
}

fn endings_chart(outcome: &Outcome) -> Chart {
    let sides = &outcome.forces.sides;
    let colour = |at: usize| {
        if at < sides.len() {
            Colour::series(at)
        } else {
            Colour::GREY
        }
    };
    let bars = endings(outcome)
        .into_iter()
        .map(|(at, label, metric)| bar(label, metric.into(), colour(at)))
        .collect();
    let plot = Plot::Bars(Bars {
        axis: ChartAxis::of_readings("Share of fights", [1.0], true),
        bars,
    });
    let legend = sides
        .iter()
        .cloned()
        .chain(["no winner".to_owned()])
        .enumerate()
        .map(|(at, label)| (label, colour(at)));
    Chart {
        note: "A draw leaves nobody standing. An undecided fight reached the limit of rounds."
            .to_owned(),
        legend: legend
            .filter(|_| sides.len() <= Colour::SERIES.len())
            .collect(),
        ..Chart::new(
            "outcomes",
            format!("{}: who wins", outcome.name),
            vec![plot.into()],
        )
    }
}

/// Each side, and under it each of its units if it has several.
fn owners_grid(outcome: &Outcome) -> TextTable {
    let forces = &outcome.forces;
    let columns: Vec<&str> = headline(forces)
        .iter()
        .map(String::as_str)
        .chain(["out"])
        .collect();
    let has_room = forces.sides.len() + forces.units.len() <= MOST_OWNERS;
    let mut owners = Vec::new();
    for (side, name) in forces.sides.iter().enumerate().take(MOST_OWNERS) {
        let units: Vec<&String> = forces.units_on(side).map(|(_, unit)| &unit.name).collect();
        owners.push((
            name,
            if units.len() == 1 && units[0] != name {
                format!("{name} ({})", units[0])
            } else {
                name.clone()
            },
        ));
        owners.extend(
            units
                .iter()
                .filter(|_| has_room && units.len() > 1)
                .map(|unit| (*unit, format!("· {unit}"))),
        );
    }
    let row = |(owner, label): (&String, String)| {
        let means = columns
            .iter()
            .map(|what| Reading::from(&outcome.metrics[&format!("{owner}.{what}")]).text());
        [names::shortened(&label, 28)]
            .into_iter()
            .chain(means)
            .collect()
    };
    TextTable::new(
        ["mean a fight"].iter().chain(&columns),
        owners.into_iter().map(row),
    )
}

fn tally_charts(outcome: &Outcome) -> impl Iterator<Item = Chart> {
    let forces = &outcome.forces;
    forces.tallies.iter().filter_map(move |tally| {
        let of_side = |(at, side): (usize, &String)| {
            (
                side.clone(),
                &outcome.metrics[&format!("{side}.{tally}")],
                Colour::series(at),
            )
        };
        let sides: Vec<_> = forces.sides.iter().enumerate().map(of_side).collect();
        let is_worth_seeing = headline(forces).contains(tally)
            || sides.iter().any(|(_, metric, _)| !metric.is_always_zero());
        let file = if names::position(["outcomes", ROUNDS], tally).is_some() {
            format!("{tally}_tally")
        } else {
            tally.clone()
        };
        let what = tally.replace('_', " ");
        is_worth_seeing.then(|| {
            spread::chart(
                &file,
                (
                    format!("{}: {what} by side", outcome.name),
                    &format!("{what} in one fight"),
                ),
                sides,
            )
        })
    })
}

fn full_grid(outcome: &Outcome) -> TextTable {
    let row = |(name, metric): (&String, &Metric)| {
        let quantiles = QUANTILES.map(|(_, share)| {
            if metric.is_event {
                String::new()
            } else {
                metric.distribution.quantile(share).to_string()
            }
        });
        [name.clone(), Reading::from(metric).text()]
            .into_iter()
            .chain(quantiles)
            .collect()
    };
    TextTable::new(
        ["metric", "mean", "5%", "median", "95%"],
        outcome
            .metrics
            .iter()
            .filter(|(_, metric)| metric.is_event || !metric.is_always_zero())
            .map(row),
    )
}

fn summary(outcome: &Outcome) -> CsvTable {
    let metrics = || outcome.metrics.values();
    let sheet = CsvTable::new("summary")
        .text("metric", outcome.metrics.keys())
        .decimal("mean", metrics().map(Metric::mean))
        .decimal("low", metrics().map(|metric| metric.interval().0))
        .decimal("high", metrics().map(|metric| metric.interval().1))
        .decimal("sd", metrics().map(Metric::sd))
        .whole("min", metrics().map(|metric| metric.distribution.min()));
    let sheet = QUANTILES.into_iter().fold(sheet, |sheet, (name, share)| {
        sheet.whole(
            name,
            metrics().map(|metric| metric.distribution.quantile(share)),
        )
    });
    sheet.whole("max", metrics().map(|metric| metric.distribution.max()))
}

fn distributions(outcome: &Outcome) -> CsvTable {
    let points = || {
        outcome
            .metrics
            .iter()
            .flat_map(|(name, metric)| metric.distribution().iter().map(move |point| (name, point)))
    };
    CsvTable::new("distributions")
        .text("metric", points().map(|(name, _)| name))
        .whole("value", points().map(|(_, point)| point.0))
        .decimal("probability", points().map(|(_, point)| point.1))
        .decimal(
            "at_least",
            outcome
                .metrics
                .values()
                .flat_map(|metric| metric.distribution.at_least()),
        )
}
