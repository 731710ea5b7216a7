//! How large a change each point of a grid is.

use std::collections::BTreeMap;

use crate::fight::{Fight, Style};
use crate::scenario::{Assignment, Scenario};
use crate::source::names;
use crate::study::edits::text_of;
use crate::study::tune::assignments::look_up;
use crate::study::{Grid, Input};

/// Changes are ordered by their steps, and then by how many inputs they move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ChangeSize {
    /// Rounded, so that sums in a different order are equal.
    millionths_of_steps: u64,
    inputs_moved: usize,
}

/// The points in groups of equal change, the smallest first. A change is the sum of the steps that its inputs move.
pub fn groups(scenario: &Scenario, grid: &Grid) -> Vec<Vec<usize>> {
    let steps_of_inputs: Vec<Vec<f64>> = grid
        .inputs
        .iter()
        .map(|input| steps_to_each_value(input, &present(scenario, &input.assignment)))
        .collect();
    let mut groups = BTreeMap::<ChangeSize, Vec<usize>>::new();
    for point in 0..grid.size {
        let places = grid.places(point).into_iter().zip(&steps_of_inputs);
        let steps: Vec<f64> = places.map(|(place, steps)| steps[place]).collect();
        let size = ChangeSize {
            millionths_of_steps: (steps.iter().sum::<f64>() * 1e6) as u64,
            inputs_moved: steps.iter().filter(|steps| **steps > 0.0).count(),
        };
        groups.entry(size).or_default().push(point);
    }
    groups.into_values().collect()
}

/// For each value of an input, how many of its steps that is from what it is now. For several cells, the mean.
fn steps_to_each_value(input: &Input, now: &[String]) -> Vec<f64> {
    let stride = stride(input);
    let steps = |place: usize, old: &str| {
        let old_place = names::position(&input.values, old);
        if old_place == Some(place) {
            return 0.0;
        }
        if let Some(gap) = gap_between_numbers(&input.values[place], old) {
            return gap / stride;
        }
        old_place.map_or(1.0, |old_place| old_place.abs_diff(place) as f64)
    };
    let mean_steps = |place: usize| {
        let total: f64 = now.iter().map(|old| steps(place, old)).sum();
        total / now.len().max(1) as f64
    };
    (0..input.values.len()).map(mean_steps).collect()
}

/// The size of an input's step: the least gap between two neighbours among its numbers.
fn stride(input: &Input) -> f64 {
    let numbers = input.numbers().unwrap_or_default();
    let gaps = numbers.windows(2).map(|pair| pair[0].abs_diff(pair[1]));
    gaps.filter(|gap| *gap > 0).min().unwrap_or(1) as f64
}

/// Between two numbers, or two needed rolls such as `20*13`.
fn gap_between_numbers(new: &str, old: &str) -> Option<f64> {
    let rolls = |text: &str| -> Option<Vec<f64>> {
        text.split('*').map(|roll| roll.parse().ok()).collect()
    };
    let new = rolls(new)?;
    let old = rolls(old)?;
    // A second roll that is not there is one that needs a 1.
    let needed = |rolls: &[f64], at: usize| rolls.get(at).copied().unwrap_or(1.0);
    let gaps = (0..new.len().max(old.len())).map(|at| (needed(&new, at) - needed(&old, at)).abs());
    Some(gaps.sum())
}

/// What a path holds now: one value, or one for each cell or label of a pattern.
fn present(scenario: &Scenario, assignment: &Assignment) -> Vec<String> {
    let found = match (
        names::key(assignment.path[0].text()).as_str(),
        &assignment.path[1..],
    ) {
        _ if assignment.is_relative() => None,
        ("tables", _) if assignment.pattern.is_some() => present_cells(scenario, assignment),
        ("encounter", [_, _, ..]) => present_in_encounter(scenario, assignment),
        _ => present_values(scenario, assignment),
    };
    // Nothing has been added yet, and a unit that is left out has no figures.
    found.unwrap_or_else(|| vec!["0".to_owned()])
}

fn present_cells(scenario: &Scenario, assignment: &Assignment) -> Option<Vec<String>> {
    let rules = scenario.rules().ok()?;
    let table = &rules.tables[rules.table(assignment.path.last()?).ok()?];
    let cells = table.matching(assignment.pattern.as_ref()?).ok()?;
    Some(cells.into_iter().map(|cell| table.text(cell)).collect())
}

fn present_values(scenario: &Scenario, assignment: &Assignment) -> Option<Vec<String>> {
    let fight = Fight::bind(scenario, Style::FAST).ok()?;
    if let Some(starts) = fight.labelled_starts(assignment) {
        return Some(starts.iter().map(|(_, start)| text_of(start)).collect());
    }
    let resolved = fight.inputs(scenario).ok()?.scenario;
    look_up(&resolved, assignment).map(|value| vec![text_of(value)])
}

/// The line that the encounter has for it, or else what it is as the trial starts.
fn present_in_encounter(scenario: &Scenario, assignment: &Assignment) -> Option<Vec<String>> {
    let inner = assignment.within_encounter();
    let encounter = &scenario.encounters[scenario.encounter(&assignment.path[1]).ok()?];
    let mut lines = encounter.assignments.iter();
    match lines.rfind(|line| names::key(&line.path_text()) == names::key(&inner.path_text())) {
        Some(line) => Some(vec![line.value.text().to_owned()]),
        None => present_values(scenario, &inner),
    }
}
