//! The chart of each tally and total of a run.

use super::colours::side_colours;
use super::spread::{Spread, SpreadChart};
use super::titles::side_title;
use super::{by_label, headline};
use crate::outcome::{MetricKey, Outcome, SideId};
use crate::report::chart::Chart;
use crate::report::file_names;
use crate::rules::Total;
use crate::source::names;

/// A headline tally that leaves out something of its kind gives its place and its file to the total of them all.
pub fn charts(outcome: &Outcome, totals: &[&Total]) -> Vec<Chart> {
    let headline = headline(&outcome.forces);
    let mut others = totals.to_vec();
    let mut charts = Vec::new();
    for tally in &outcome.forces.tallies {
        let name = tally.name.as_str();
        let is_headline = headline.contains(&name);
        let whole = others.iter().position(|total| total.parts[0] == name);
        if let Some(total) = whole.filter(|_| is_headline).map(|at| others.remove(at)) {
            charts.push(total_chart(outcome, total, name));
            charts.extend(is_ever_counted(outcome, name).then(|| part_chart(outcome, total)));
        } else if is_headline || is_ever_counted(outcome, name) {
            charts.push(by_side(outcome, name, name));
        }
        charts.extend(by_label::chart(outcome, tally));
    }
    let own_chart = |total: &Total| total_chart(outcome, total, &total.name);
    charts.extend(others.into_iter().map(own_chart));
    charts
}

fn is_ever_counted(outcome: &Outcome, tally: &str) -> bool {
    let mut sides = outcome.forces.sides.iter();
    sides.any(|side| !outcome.metrics[&MetricKey::tally(side, tally)].is_always_zero())
}

fn total_chart(outcome: &Outcome, total: &Total, file: &str) -> Chart {
    let mut chart = by_side(outcome, &total.name, file);
    chart.note = format!("It adds up: {}. {}", in_words(&total.parts), chart.note);
    chart
}

/// Of the tally that a total starts with.
fn part_chart(outcome: &Outcome, total: &Total) -> Chart {
    let tally = &total.parts[0];
    let mut chart = by_side(outcome, tally, &format!("{tally}_alone"));
    chart.note = format!(
        "It leaves out: {}. {}",
        in_words(&total.parts[1..]),
        chart.note
    );
    chart
}

fn in_words(tallies: &[String]) -> String {
    names::list(tallies).replace('_', " ")
}

fn by_side(outcome: &Outcome, tally: &str, file: &str) -> Chart {
    let colours = side_colours(&outcome.forces);
    let spread = |(at, side): (usize, &String)| Spread {
        label: side_title(&outcome.forces, SideId::new(at)),
        metric: &outcome.metrics[&MetricKey::tally(side, tally)],
        colour: colours[at],
    };
    let words = tally.replace('_', " ");
    let chart = SpreadChart {
        file: file_names::of_tally(file),
        title: format!("{}: {words} by side", outcome.name),
        what: format!("{words} in one fight"),
        spreads: outcome
            .forces
            .sides
            .iter()
            .enumerate()
            .map(spread)
            .collect(),
    };
    chart.draw()
}
