//! How large a change each point of a grid is.

use serde_json::Value;

use crate::fight::{Fight, Style};
use crate::scenario::{Assignment, Scenario};
use crate::source::names;
use crate::study::edits::text_of;
use crate::study::{Grid, Input};

/// The points in groups of equal change, the smallest first. A change is the sum of the steps that its inputs move.
pub fn ranks(scenario: &Scenario, grid: &Grid) -> Vec<Vec<usize>> {
    let steps: Vec<Vec<f64>> = grid
        .inputs
        .iter()
        .map(|input| steps(input, &present(scenario, &input.assignment)))
        .collect();
    let change = |point: usize| {
        let each = || {
            grid.places(point)
                .into_iter()
                .zip(&steps)
                .map(|(place, steps)| steps[place])
        };
        (
            (each().sum::<f64>() * 1e6) as u64,
            each().filter(|steps| *steps > 0.0).count(),
        )
    };
    let mut points: Vec<_> = (0..grid.size).map(|point| (change(point), point)).collect();
    points.sort_unstable();
    points
        .chunk_by(|a, b| a.0 == b.0)
        .map(|equals| equals.iter().map(|(_, point)| *point).collect())
        .collect()
}

/// For each value of an input, how many of its steps that is from what it is now.
fn steps(input: &Input, now: &[String]) -> Vec<f64> {
    let stride = input.numbers().and_then(|numbers| {
        numbers
            .windows(2)
            .map(|pair| pair[0].abs_diff(pair[1]))
            .filter(|gap| *gap > 0)
            .min()
    });
    let numbers = |text: &str| {
        text.split('*')
            .map(|part| part.parse().ok())
            .collect::<Option<Vec<f64>>>()
    };
    let from = |(at, value): (usize, &String), old: &String| match (
        numbers(value),
        numbers(old),
        names::position(&input.values, old),
    ) {
        (_, _, Some(place)) if place == at => 0.0,
        (Some(new), Some(old), _) => {
            // A second roll that is not there is one that needs a 1.
            let roll = |rolls: &[f64], at: usize| rolls.get(at).copied().unwrap_or(1.0);
            let gaps =
                (0..new.len().max(old.len())).map(|at| (roll(&new, at) - roll(&old, at)).abs());
            gaps.sum::<f64>() / stride.unwrap_or(1) as f64
        }
        (_, _, Some(place)) => place.abs_diff(at) as f64,
        _ => 1.0,
    };
    let mean =
        |value| now.iter().map(|old| from(value, old)).sum::<f64>() / now.len().max(1) as f64;
    input.values.iter().enumerate().map(mean).collect()
}

/// What a path holds now: one value, or one for each cell of a pattern.
fn present(scenario: &Scenario, assignment: &Assignment) -> Vec<String> {
    let found = || match &assignment.pattern {
        _ if assignment.is_relative() => Some(vec!["0".to_owned()]),
        Some(pattern) => {
            let rules = scenario.rules().ok()?;
            let table = &rules.tables[rules.table(assignment.path.last()?).ok()?];
            Some(
                table
                    .matching(pattern)
                    .ok()?
                    .into_iter()
                    .map(|cell| table.text(cell))
                    .collect(),
            )
        }
        _ => {
            let resolved = Fight::bind(scenario, Style::FAST)
                .ok()?
                .inputs(scenario)
                .ok()?
                .scenario;
            Some(vec![text_of(look_up(&resolved, assignment)?)])
        }
    };
    // A unit that is left out has nothing to look up.
    found().unwrap_or_else(|| vec!["0".to_owned()])
}

/// The value at an assignment's path in a resolved scenario.
pub fn look_up<'a>(resolved: &'a Value, assignment: &Assignment) -> Option<&'a Value> {
    assignment.path.iter().try_fold(resolved, |within, key| {
        let fields = within.as_object()?;
        fields
            .values()
            .nth(names::position(fields.keys(), key.text())?)
    })
}
