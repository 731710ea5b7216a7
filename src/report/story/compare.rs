//! What a change did.

use serde_json::{Map, json};

use super::{bar, ending_label, headline, method_of, spread};
use crate::outcome::{Outcome, ROUNDS, document};
use crate::report::chart::{Bars, Chart, ChartAxis, Colour, Plot};
use crate::report::csv::CsvTable;
use crate::report::{Block, Reading, Report, Shown, TextTable, number};
use crate::source::names;
use crate::study::compare::{Comparison, Difference};

const MOST_IN_TERMINAL: usize = 14;
const MOST_SIDES_DRAWN: usize = 4;

/// `asked` are the metrics to lead with.
pub fn compare(comparison: &Comparison, asked: &[String]) -> Report {
    let Comparison {
        before,
        after,
        differences,
        ..
    } = comparison;
    let lead = differences
        .iter()
        .filter(|it| asked.contains(&it.metric))
        .chain(differences.iter().filter(|it| it.is_real))
        .next();
    let mut report = Report {
        stem: "compare",
        title: if before.name == after.name {
            format!("{}: before and after", before.name)
        } else {
            format!("From {} to {}", before.name, after.name)
        },
        finding: finding(comparison, lead),
        method: method_of(
            [before.method, after.method]
                .into_iter()
                .take(if comparison.is_same_fight { 1 } else { 2 }),
        ),
        sheets: vec![sheet(comparison)],
        json: to_json(comparison),
        readings: after
            .metrics
            .iter()
            .map(|(name, metric)| (name.clone(), metric.into()))
            .collect(),
        inputs: ["before", "after"]
            .map(String::from)
            .into_iter()
            .zip(comparison.inputs.clone())
            .collect(),
        ..Report::default()
    };
    report.add_list(
        "What was changed",
        comparison.edits.iter().map(ToString::to_string).collect(),
    );
    let note = match &comparison.edits[..] {
        [] => String::new(),
        [only] => format!("Changed: {only}."),
        [first, rest @ ..] => format!("Changed: {first}, and {} more.", rest.len()),
    };
    report.add(Block::Chart(Chart {
        note,
        ..endings_chart(before, after)
    }));
    let endings = before.forces.endings();
    let is_news = |it: &&Difference| {
        it.is_real
            || asked.contains(&it.metric)
            || endings[..before.forces.sides.len()].contains(&it.metric)
    };
    let mut news: Vec<&Difference> = differences.iter().filter(is_news).collect();
    news.retain(|it| asked.contains(&it.metric) || !before.forces.is_twin(&it.metric));
    let rank = |it: &Difference| match (
        asked.contains(&it.metric),
        endings[..before.forces.sides.len()].contains(&it.metric),
    ) {
        (true, _) => f64::INFINITY,
        (_, true) => f64::MAX,
        _ => before.metrics[&it.metric].distance(&after.metrics[&it.metric]),
    };
    news.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
    let rest = news.split_off(news.len().min(MOST_IN_TERMINAL)).len();
    report.add_to(Shown::InTerminal, Block::Grid(grid(comparison, news)));
    if rest > 0 {
        report.add_to(
            Shown::InTerminal,
            Block::Text("The report has the smaller changes too.".to_owned()),
        );
    }
    for (own, other, side) in [(before, after, "before"), (after, before, "after")] {
        let only: Vec<&String> = own
            .metrics
            .keys()
            .filter(|name| !other.metrics.contains_key(*name))
            .collect();
        if !only.is_empty() {
            report.add(Block::Text(format!("Only {side}: {}.", names::list(only))));
        }
    }
    spreads(before, after).for_each(|chart| report.add(Block::Chart(chart)));
    report.add_to(Shown::OnPage, Block::Heading("Every metric".to_owned()));
    report.add_to(
        Shown::OnPage,
        Block::Grid(grid(comparison, differences.iter().collect())),
    );
    report
}

fn finding(comparison: &Comparison, lead: Option<&Difference>) -> String {
    let real = comparison
        .differences
        .iter()
        .filter(|it| it.is_real)
        .count();
    let count = format!(
        "{real} of {} really changed",
        names::counted(comparison.differences.len(), "metric")
    );
    match lead {
        _ if comparison.is_same_fight && comparison.edits.is_empty() => "These are the same fight, with the same inputs, so every difference is exactly 0.".to_owned(),
        _ if comparison.is_same_fight => "These are the same fight, so every difference is exactly 0: no rule that is played depends on what was changed.".to_owned(),
        Some(Difference { metric, shift, .. }) => {
            let [old, new] = [&comparison.before, &comparison.after].map(|outcome| Reading::from(&outcome.metrics[metric]));
            format!("{metric} goes from {} to {} ({}). {count}.", old.value(), new.value(), number::shift(*shift, old.is_event))
        }
        None if comparison.before.trials().is_none() => "No mean changed.".to_owned(),
        None => "No difference is larger than luck would explain. More trials could show a smaller one.".to_owned(),
    }
}

fn grid(comparison: &Comparison, differences: Vec<&Difference>) -> TextTable {
    let row = |Difference {
                   metric,
                   shift,
                   is_real,
               }: &Difference| {
        let [old, new] = [&comparison.before, &comparison.after]
            .map(|outcome| Reading::from(&outcome.metrics[metric]));
        let verdict = if *is_real {
            "real"
        } else if shift.interval.low == shift.interval.high {
            "same"
        } else {
            "could be luck"
        };
        vec![
            metric.clone(),
            old.value(),
            new.value(),
            number::shift(*shift, old.is_event),
            verdict.to_owned(),
        ]
    };
    TextTable {
        words: vec![0, 4],
        ..TextTable::new(
            ["metric", "before", "after", "difference", ""],
            differences.into_iter().map(row),
        )
    }
}

const SHADES: [(&str, Colour); 2] = [("before", Colour::GREY), ("after", Colour::SERIES[0])];

fn endings_chart(before: &Outcome, after: &Outcome) -> Chart {
    let endings: indexmap::IndexSet<String> = after
        .forces
        .sides
        .iter()
        .map(|side| format!("{side}.wins"))
        .chain(before.forces.endings())
        .collect();
    let happens = |name: &&String| {
        name.ends_with(".wins")
            || [before, after]
                .iter()
                .any(|it| it.metrics.get(*name).is_some_and(|it| it.mean() > 0.0))
    };
    let bars = endings.iter().filter(happens).flat_map(|name| {
        let both = [before, after].into_iter().zip(SHADES);
        both.filter_map(move |(outcome, (side, colour))| {
            Some(bar(
                format!("{}, {side}", ending_label(name)),
                outcome.metrics.get(name)?.into(),
                colour,
            ))
        })
    });
    let plot = Plot::Bars(Bars {
        axis: ChartAxis::of_readings("Share of fights", [1.0], true),
        bars: bars.collect(),
    });
    Chart {
        legend: SHADES
            .map(|(side, colour)| (side.to_owned(), colour))
            .into(),
        ..Chart::new(
            "compare",
            format!("{}: who wins, before and after", after.name),
            vec![plot.into()],
        )
    }
}

/// Rounds, and each headline tally with a pair of panels for each side.
fn spreads(before: &Outcome, after: &Outcome) -> impl Iterator<Item = Chart> {
    let pair = move |metric: &str, what: &str| {
        let both = [before, after]
            .into_iter()
            .zip(SHADES)
            .map(|(outcome, (side, colour))| {
                Some((
                    format!("{metric} {side}"),
                    outcome.metrics.get(metric)?,
                    colour,
                ))
            });
        let title = format!("{}: {what}, before and after", after.name);
        Some(spread::chart(
            &format!("compare_{what}"),
            (title, &format!("{what} in one fight")),
            both.collect::<Option<_>>()?,
        ))
    };
    let tallies = headline(&after.forces)
        .iter()
        .filter(|tally| *tally != ROUNDS)
        .filter_map(move |tally| {
            let of_side = |side: &String| {
                let mut chart = pair(&format!("{side}.{tally}"), tally)?;
                chart.panels.iter_mut().for_each(|panel| {
                    panel.title = format!("{side}: {}", panel.title.replacen('C', "c", 1))
                });
                Some(chart)
            };
            after
                .forces
                .sides
                .iter()
                .take(MOST_SIDES_DRAWN)
                .filter_map(of_side)
                .reduce(|mut all, next| {
                    all.panels.extend(next.panels);
                    all.legend.extend(next.legend);
                    Chart {
                        note: if all.note == next.note {
                            all.note
                        } else {
                            "Rare values, and a side that is always at 0, may not be drawn."
                                .to_owned()
                        },
                        ..all
                    }
                })
        });
    pair(ROUNDS, ROUNDS).into_iter().chain(tallies)
}

fn sheet(comparison: &Comparison) -> CsvTable {
    let all = || comparison.differences.iter();
    CsvTable::new("compare")
        .text("metric", all().map(|it| &it.metric))
        .decimal(
            "before",
            all().map(|it| comparison.before.metrics[&it.metric].mean()),
        )
        .decimal(
            "after",
            all().map(|it| comparison.after.metrics[&it.metric].mean()),
        )
        .decimal("difference", all().map(|it| it.shift.by))
        .decimal("low", all().map(|it| it.shift.interval.low))
        .decimal("high", all().map(|it| it.shift.interval.high))
        .text("real", all().map(|it| it.is_real.to_string()))
}

fn to_json(comparison: &Comparison) -> serde_json::Value {
    let Comparison { before, after, .. } = comparison;
    let metrics = comparison.differences.iter().map(|Difference { metric, shift, is_real }| {
        let (old, new, interval) = (before.metrics[metric].mean(), after.metrics[metric].mean(), shift.interval);
        (metric.clone(), json!({ "before": old, "after": new, "difference": shift.by, "low": interval.low, "high": interval.high, "real": is_real }))
    });
    let side = |outcome: &Outcome| json!({ "name": outcome.name, "trials": outcome.trials() });
    let rest = json!({
        "before": side(before),
        "after": side(after),
        "same_fight": comparison.is_same_fight,
        "edits": comparison.edits,
        "metrics": metrics.collect::<Map<_, _>>(),
    });
    document([after.method.to_json(), rest])
}
