//! What a change did.

use indexmap::IndexSet;

use super::colours::{faded, metric_colour};
use super::line_up::{LineUpOf, introduce};
use super::spread::{Spread, SpreadChart};
use super::titles::{metric_subject, metric_title, side_title};
use super::{bar, headline, method_of, readings_of};
use crate::outcome::{MetricKey, Outcome, SideId};
use crate::report::chart::{Bars, Chart, ChartAxis, Colour, Plot};
use crate::report::csv::CsvTable;
use crate::report::{Block, Reading, Report, Shown, TextTable, number};
use crate::source::names;
use crate::study::compare::{CompareAnswer, Difference};

const MOST_IN_TERMINAL: usize = 14;
const MOST_SIDES_DRAWN: usize = 4;

/// The fight before the change, or after it.
struct Version<'a> {
    word: &'static str,
    outcome: &'a Outcome,
    /// What it makes of the colour of a side.
    shade: fn(Colour) -> Colour,
}

fn versions(answer: &CompareAnswer) -> [Version<'_>; 2] {
    [
        Version {
            word: "before",
            outcome: &answer.before,
            shade: faded,
        },
        Version {
            word: "after",
            outcome: &answer.after,
            shade: std::convert::identity,
        },
    ]
}

pub fn compare(answer: &CompareAnswer) -> Report {
    let mut methods = vec![answer.before.method];
    if !answer.is_same_fight {
        methods.push(answer.after.method);
    }
    let mut report = Report {
        stem: "compare",
        title: title(answer),
        finding: finding(answer),
        method: method_of(methods),
        sheets: vec![sheet(answer)],
        readings: readings_of(&answer.after),
        inputs: vec![
            ("before".to_owned(), answer.inputs_before.clone()),
            ("after".to_owned(), answer.inputs_after.clone()),
        ],
        ..Report::default()
    };
    let edits = answer.edits.iter().map(ToString::to_string);
    report.add_list("What was changed", edits.collect());
    report.add(with_edits(endings_chart(answer), answer));
    let notable = answer.notable();
    let first_few = notable.iter().copied().take(MOST_IN_TERMINAL);
    report.add_to(Shown::InTerminal, Block::Grid(grid(first_few)));
    if notable.len() > MOST_IN_TERMINAL {
        let note = "The report has the smaller changes too.".to_owned();
        report.add_to(Shown::InTerminal, Block::Text(note));
    }
    for (word, only) in [
        ("before", answer.only_before()),
        ("after", answer.only_after()),
    ] {
        if !only.is_empty() {
            report.add(Block::Text(format!("Only {word}: {}.", names::list(only))));
        }
    }
    for chart in spread_charts(answer) {
        report.add(with_edits(chart, answer));
    }
    let heading = "Every metric that is not always 0".to_owned();
    let is_telling = |it: &&Difference| !(it.before.is_always_zero() && it.after.is_always_zero());
    let telling = answer.differences.iter().filter(is_telling);
    report.add_to(Shown::OnPage, Block::Heading(heading));
    report.add_to(Shown::OnPage, Block::Grid(grid(telling)));
    introduce(&mut report, &answer.inputs_after, LineUpOf::Changed);
    report
}

fn title(answer: &CompareAnswer) -> String {
    let before = &answer.before.name;
    let after = &answer.after.name;
    if before == after {
        format!("{before}: before and after")
    } else {
        format!("From {before} to {after}")
    }
}

fn finding(answer: &CompareAnswer) -> String {
    let finding = match answer.lead() {
        _ if answer.is_same_fight && answer.edits.is_empty() => {
            "These are the same fight, with the same inputs, so every difference is exactly 0."
        }
        _ if answer.is_same_fight => {
            "These are the same fight, so every difference is exactly 0: \
             no rule that is played depends on what was changed."
        }
        Some(lead) => return finding_about(lead, answer),
        None if answer.before.trials().is_none() => "No mean changed.",
        None => {
            "No difference is larger than luck would explain. More trials could show a smaller one."
        }
    };
    finding.to_owned()
}

fn finding_about(lead: &Difference, answer: &CompareAnswer) -> String {
    let metric = metric_subject(&answer.after.forces, &lead.metric);
    let [_, before, after, shift] = texts(lead);
    let all = &answer.differences;
    let real = all.iter().filter(|difference| difference.is_real).count();
    let metrics = names::counted(all.len(), "metric");
    format!("{metric} goes from {before} to {after} ({shift}). {real} of {metrics} really changed.")
}

/// The metric, its mean before and after, and the change.
fn texts(difference: &Difference) -> [String; 4] {
    let before = Reading::from(&difference.before);
    let after = Reading::from(&difference.after);
    let shift = number::shift(difference.shift, before.is_event);
    [
        difference.metric.to_string(),
        before.value(),
        after.value(),
        shift,
    ]
}

fn grid<'a>(differences: impl IntoIterator<Item = &'a Difference>) -> TextTable {
    let row = |difference: &Difference| {
        let interval = difference.shift.interval;
        let verdict = if difference.is_real {
            "real"
        } else if interval.low == interval.high {
            "same"
        } else {
            "could be luck"
        };
        let mut cells = texts(difference).to_vec();
        cells.push(verdict.to_owned());
        cells
    };
    let head = ["metric", "before", "after", "difference", ""];
    TextTable::new(head, differences.into_iter().map(row)).with_words_in([0, 4])
}

fn endings_chart(answer: &CompareAnswer) -> Chart {
    let versions = versions(answer);
    let wins = answer
        .after
        .forces
        .sides
        .iter()
        .map(|side| MetricKey::wins(side));
    let endings: IndexSet<MetricKey> = wins.chain(answer.before.forces.endings()).collect();
    let mut bars = Vec::new();
    for ending in &endings {
        let colour = metric_colour(&answer.after.forces, ending);
        let mut pair = Vec::new();
        for version in &versions {
            if let Some(chance) = version.outcome.metrics.get(ending) {
                let title = metric_title(&version.outcome.forces, ending);
                let label = format!("{title}, {}", version.word);
                pair.push(bar(label, chance.into(), (version.shade)(colour)));
            }
        }
        if ending.is_win() || pair.iter().any(|bar| bar.value > 0.0) {
            bars.append(&mut pair);
        }
    }
    let axis = ChartAxis::of_readings("Share of fights", [1.0], true);
    let plot = Plot::Bars(Bars { axis, bars });
    let title = format!("{}: who wins, before and after", answer.after.name);
    Chart::new("compare", title, vec![plot.into()])
}

/// It opens its note with what was changed.
fn with_edits(mut chart: Chart, answer: &CompareAnswer) -> Block {
    let edits = match &answer.edits[..] {
        [] => return Block::Chart(chart),
        [only] => only.in_words(),
        [first, rest @ ..] => format!("{}, and {} more", first.in_words(), rest.len()),
    };
    chart.note = format!("Changed: {edits}. {}", chart.note)
        .trim_end()
        .to_owned();
    Block::Chart(chart)
}

/// Rounds, and each headline tally.
fn spread_charts(answer: &CompareAnswer) -> Vec<Chart> {
    let rounds = spread_chart(answer, &MetricKey::rounds(), "rounds");
    let tallies = headline(&answer.after.forces)
        .into_iter()
        .filter(|tally| *tally != "rounds");
    let tallies = tallies.filter_map(|tally| tally_chart(answer, tally));
    rounds.into_iter().chain(tallies).collect()
}

/// `None` unless both versions have the metric.
fn spread_chart(answer: &CompareAnswer, key: &MetricKey, what: &str) -> Option<Chart> {
    let forces = &answer.after.forces;
    let owner = match forces.side_of(key) {
        Some(side) => format!("{}, ", names::spaced(&forces.sides[side])),
        None => String::new(),
    };
    let mut spreads = Vec::new();
    for version in versions(answer) {
        spreads.push(Spread {
            label: format!("{owner}{}", version.word),
            metric: version.outcome.metrics.get(key)?,
            colour: (version.shade)(metric_colour(forces, key)),
        });
    }
    let words = names::spaced(what);
    let chart = SpreadChart {
        file: format!("compare_{what}"),
        title: format!("{}: {words}, before and after", answer.after.name),
        what: format!("{words} in one fight"),
        spreads,
    };
    Some(chart.draw())
}

/// A pair of panels for each side.
fn tally_chart(answer: &CompareAnswer, tally: &str) -> Option<Chart> {
    let forces = &answer.after.forces;
    let of_side = |side: SideId| {
        let mut chart = spread_chart(answer, &MetricKey::tally(&forces.sides[side], tally), tally)?;
        let side = side_title(forces, side);
        for panel in &mut chart.panels {
            panel.title = format!("{side}: {}", panel.title.replacen('C', "c", 1));
        }
        Some(chart)
    };
    let sides = forces.sides.indices().take(MOST_SIDES_DRAWN);
    sides.filter_map(of_side).reduce(joined)
}

fn joined(mut chart: Chart, next: Chart) -> Chart {
    chart.panels.extend(next.panels);
    chart.legend.extend(next.legend);
    if chart.note != next.note {
        chart.note = "Rare values, and a side that is always at 0, may not be drawn.".to_owned();
    }
    chart
}

fn sheet(answer: &CompareAnswer) -> CsvTable {
    let rows = || answer.differences.iter();
    CsvTable::new("compare")
        .text("metric", rows().map(|row| &row.metric))
        .decimal("before", rows().map(|row| row.before.mean()))
        .decimal("after", rows().map(|row| row.after.mean()))
        .decimal("difference", rows().map(|row| row.shift.by))
        .decimal("low", rows().map(|row| row.shift.interval.low))
        .decimal("high", rows().map(|row| row.shift.interval.high))
        .text("real", rows().map(|row| row.is_real.to_string()))
}
