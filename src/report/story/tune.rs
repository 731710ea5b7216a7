//! Which values give the balance that was asked for.

use serde_json::json;

use super::method_of;
use super::sweep::{axis_of, curve};
use crate::outcome::{Inputs, document};
use crate::report::chart::{Bars, Chart, ChartAxis, Colour, CurvePlot, Goal, Panel, Plot};
use crate::report::csv::CsvTable;
use crate::report::{Block, Reading, Report, Shown, TextTable, number};
use crate::source::names;
use crate::stats::Interval;
use crate::study::check::Verdict;
use crate::study::tune::{Candidate, Target, Tuning};

const MOST_BARS: usize = 12;
const MOST_ROWS: usize = 200;

pub fn tune(name: &str, tuning: &Tuning, inputs: Inputs) -> Report {
    let Tuning {
        grid,
        targets,
        candidates,
        outcome,
        is_reached,
        ..
    } = tuning;
    let point = candidates.get(tuning.best).map_or(0, |best| best.point);
    let results: Vec<(&Target, Reading)> = targets
        .iter()
        .filter_map(|target| Some((target, (&outcome.measure(&target.metric).ok()?).into())))
        .collect();
    let (values, gives) = (
        grid.written_settings(point).join(" and "),
        names::list(
            results
                .iter()
                .map(|(target, it)| format!("{} {}", target.metric, it.text())),
        ),
    );
    let nearest: Vec<&Candidate> = if *is_reached {
        Vec::new()
    } else {
        nearest(tuning)
    };
    let of_candidate = |it: &&Candidate| {
        let metrics = targets
            .iter()
            .zip(&it.metrics)
            .map(|(target, metric)| (target.metric.to_string(), json!(metric)));
        json!({ "set": grid.to_json(it.point), "metrics": metrics.collect::<serde_json::Map<_, _>>() })
    };
    let rest = json!({ "nearest": nearest.iter().map(of_candidate).collect::<Vec<_>>(), "metrics": outcome.metrics });
    let (reaches, fresh) = if outcome.trials().is_some() {
        (
            "can be shown to reach",
            " The result is from a run of its own.",
        )
    } else {
        ("reaches", "")
    };
    let mut report = Report {
        stem: "tune",
        title: format!("{name}: tuning"),
        finding: match is_reached {
            true => format!(
                "The smallest change that reaches the target is {values}, which gives {gives}."
            ),
            false => {
                format!(
                    "None of these values {reaches} the target. The nearest is {values}, which gives {gives}."
                )
            }
        },
        method: format!(
            "{} tried.{fresh} {}",
            names::counted(candidates.len(), "candidate"),
            method_of([outcome.method])
        ),
        sheets: vec![sheet(tuning)],
        json: document([
            json!({ "name": name, "reached": is_reached, "set": grid.to_json(point) }),
            json!(outcome.method),
            rest,
        ]),
        readings: results
            .iter()
            .map(|(target, reading)| (target.metric.to_string(), *reading))
            .collect(),
        inputs: vec![(name.to_owned(), inputs)],
        ..Report::default()
    };
    let rows = results.iter().map(|(target, it)| {
        vec![
            target.metric.to_string(),
            number::range(target.low, target.high, it.is_event),
            it.text(),
        ]
    });
    report.add(Block::Grid(TextTable::new(
        ["metric", "target", "found"],
        rows,
    )));
    if *is_reached {
        let flags: Vec<String> = grid
            .settings(point)
            .iter()
            .map(|setting| format!("--set {}", names::for_a_shell(setting)))
            .collect();
        report.add(Block::Text(format!("Try it with {}", flags.join(" "))));
    } else {
        report.add(Block::Heading("The nearest on each side".to_owned()));
        report.add(Block::Grid(listing(tuning, nearest)));
        report.add(Block::Text(
            "Widen the target or the values, or vary another input.".to_owned(),
        ));
    }
    let panels = (0..targets.len())
        .map(|target| panel(tuning, target))
        .collect();
    report.add(Block::Chart(Chart {
        legend: legend(tuning),
        note: report.finding.clone(),
        ..Chart::new(
            "tune",
            format!("{name}: the values that were tried"),
            panels,
        )
    }));
    report.add_to(
        Shown::OnPage,
        Block::Heading("Every candidate, from the smallest change up".to_owned()),
    );
    report.add_to(
        Shown::OnPage,
        Block::Grid(listing(tuning, candidates.iter().take(MOST_ROWS).collect())),
    );
    report
}

fn legend(tuning: &Tuning) -> Vec<(String, Colour)> {
    let chosen = if tuning.is_reached {
        "the smallest change"
    } else {
        "the nearest"
    };
    let keys = match tuning.grid.inputs.len() {
        1 => vec![
            ("tried", Colour::series(0)),
            (chosen, Goal::MARK),
            ("the target", Goal::BAND.toward(Colour::PAPER, 0.8)),
        ],
        _ => vec![
            ("within the target", Colour::series(2)),
            ("outside it", Colour::series(0)),
        ],
    };
    keys.into_iter()
        .map(|(label, colour)| (label.to_owned(), colour))
        .collect()
}

/// For each target, the candidates that come closest from below and from above.
fn nearest(tuning: &Tuning) -> Vec<&Candidate> {
    let mut found = indexmap::IndexSet::from([tuning.best]);
    for (at, target) in tuning.targets.iter().enumerate() {
        for side in [-1.0, 1.0] {
            let misses = tuning
                .candidates
                .iter()
                .map(|it| side * target.miss(it.metrics[at].mean()))
                .enumerate();
            found.extend(
                misses
                    .filter(|(_, miss)| *miss > 0.0)
                    .min_by(|a, b| a.1.total_cmp(&b.1))
                    .map(|(candidate, _)| candidate),
            );
        }
    }
    found
        .into_iter()
        .filter_map(|at| tuning.candidates.get(at))
        .collect()
}

fn standing(tuning: &Tuning, candidate: &Candidate) -> &'static str {
    let miss = tuning
        .targets
        .iter()
        .zip(&candidate.metrics)
        .map(|(target, metric)| target.miss(metric.mean()))
        .find(|miss| *miss != 0.0);
    match (candidate.verdict, miss) {
        (Verdict::Pass, _) => "within",
        (Verdict::Fail, Some(miss)) if miss < 0.0 => "too low",
        (Verdict::Fail, _) => "too high",
        (Verdict::Inconclusive, _) => "too near the edge to tell",
    }
}

fn listing(tuning: &Tuning, candidates: Vec<&Candidate>) -> TextTable {
    let head = tuning.grid.inputs.iter().map(|input| input.label()).chain(
        tuning
            .targets
            .iter()
            .map(|target| target.metric.to_string()),
    );
    let row = |candidate: &Candidate| {
        let values = tuning
            .grid
            .inputs
            .iter()
            .zip(tuning.grid.places(candidate.point))
            .map(|(input, place)| input.written[place].clone());
        values
            .chain(
                candidate
                    .metrics
                    .iter()
                    .map(|metric| Reading::from(metric).text()),
            )
            .chain([standing(tuning, candidate).to_owned()])
            .collect()
    };
    TextTable {
        words: vec![tuning.grid.inputs.len() + tuning.targets.len()],
        ..TextTable::new(head.chain([String::new()]), candidates.into_iter().map(row))
    }
}

/// A line for one input, and otherwise a bar for each of the nearest candidates.
fn panel(tuning: &Tuning, at: usize) -> Panel {
    let (target, grid) = (&tuning.targets[at], &tuning.grid);
    let (metric, reading) = (target.metric.to_string(), |candidate: &Candidate| {
        Reading::from(&candidate.metrics[at])
    });
    let is_event = tuning
        .candidates
        .first()
        .is_some_and(|candidate| reading(candidate).is_event);
    let values = tuning
        .candidates
        .iter()
        .map(|candidate| reading(candidate).estimate.interval().high)
        .chain(target.low)
        .chain(target.high);
    let axis = ChartAxis::of_readings(
        &metric,
        values.chain(
            tuning
                .candidates
                .iter()
                .map(|candidate| reading(candidate).estimate.mean),
        ),
        is_event,
    );
    let plot = if let [input] = &grid.inputs[..] {
        let (x, places) = axis_of(input);
        let readings = tuning.candidates.iter().map(|it| {
            (
                places[it.point],
                grid.settings(it.point).concat(),
                reading(it),
            )
        });
        let range = Interval {
            low: target.low.unwrap_or(axis.low),
            high: target.high.unwrap_or(axis.high),
        };
        let chosen = tuning
            .candidates
            .get(tuning.best)
            .map(|best| (places[best.point], reading(best).estimate.mean));
        let goal = Some(Goal { range, chosen });
        Plot::Graph(CurvePlot {
            x,
            y: axis,
            curves: vec![curve(&metric, readings, Colour::series(0))],
            column_room: None,
            goal,
        })
    } else {
        let mut near: Vec<&Candidate> = tuning.candidates.iter().collect();
        near.sort_by(|a, b| a.miss(&tuning.targets).total_cmp(&b.miss(&tuning.targets)));
        let bar = |it: &Candidate| {
            let values = grid
                .inputs
                .iter()
                .zip(grid.places(it.point))
                .map(|(input, place)| &input.written[place]);
            super::bar(
                names::list(values),
                reading(it),
                Colour::series(if target.miss(reading(it).estimate.mean) == 0.0 {
                    2
                } else {
                    0
                }),
            )
        };
        let axis = ChartAxis {
            title: format!(
                "{metric}, by {}",
                names::list(grid.inputs.iter().map(|input| input.label()))
            ),
            ..axis
        };
        Plot::Bars(Bars {
            axis,
            bars: near.into_iter().take(MOST_BARS).map(bar).collect(),
        })
    };
    Panel {
        title: format!(
            "{metric}: the target is {}",
            number::range(target.low, target.high, is_event)
        ),
        plot,
    }
}

/// A row for each target of each candidate.
fn sheet(tuning: &Tuning) -> CsvTable {
    let rows = || {
        tuning.candidates.iter().flat_map(|it| {
            tuning
                .targets
                .iter()
                .zip(&it.metrics)
                .map(move |(target, metric)| (it, target, metric))
        })
    };
    let mut sheet = CsvTable::new("tune");
    for (number, input) in tuning.grid.inputs.iter().enumerate() {
        sheet = sheet.text(
            &input.label(),
            rows().map(|(it, ..)| &input.values[tuning.grid.places(it.point)[number]]),
        );
    }
    sheet
        .text(
            "metric",
            rows().map(|(_, target, _)| target.metric.to_string()),
        )
        .decimal("mean", rows().map(|(.., metric)| metric.mean()))
        .decimal("low", rows().map(|(.., metric)| metric.interval().0))
        .decimal("high", rows().map(|(.., metric)| metric.interval().1))
        .text("standing", rows().map(|(it, ..)| standing(tuning, it)))
}
