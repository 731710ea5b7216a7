//! The odds of dice or of rules: one roll, several side by side, or curves as some inputs vary.

mod curves;
mod one;
mod several;

use super::spread::chance_within;
use super::{GridForm, method_of};
use crate::dice::Bounds;
use crate::report::{Reading, Report};
use crate::study::odds::{OddsAnswer, RollOdds};

pub fn odds(answer: &OddsAnswer, form: GridForm) -> Report {
    let names: Vec<&str> = answer.rolls.iter().map(|roll| &*roll.name).collect();
    let points = answer.rolls.iter().flat_map(|roll| &roll.points);
    let mut report = Report {
        stem: "odds",
        title: title(&names),
        method: method_of(points.map(|odds| odds.method)),
        ..Report::default()
    };
    match &answer.rolls[..] {
        _ if !answer.grid.inputs.is_empty() => curves::tell(&mut report, answer, form),
        [roll] => one::tell(&mut report, &roll.name, &roll.points[0]),
        rolls => several::tell(&mut report, rolls),
    }
    report
}

/// The rolls by name, if they fit on a line.
fn title(names: &[&str]) -> String {
    const LONGEST: usize = 60;
    let listed = match names {
        [only] => return (*only).to_owned(),
        [first @ .., last] => format!("{} and {last}", first.join(", ")),
        [] => String::new(),
    };
    if listed.chars().count() > LONGEST {
        return format!("{} rolls compared", names.len());
    }
    listed
}

/// A value as the designer would write it.
fn written(odds: &RollOdds, value: i64) -> String {
    match &odds.labels {
        Some(labels) => labels.written_label(value as usize).to_owned(),
        None if odds.metric.is_event => (value != 0).to_string(),
        None => value.to_string(),
    }
}

/// A value as a CSV file spells it.
fn key(odds: &RollOdds, value: i64) -> String {
    match &odds.labels {
        Some(labels) => labels.label(value as usize).to_owned(),
        None => written(odds, value),
    }
}

fn chance_of(odds: &RollOdds, value: i64) -> Reading {
    chance_within(&odds.metric, Bounds::only(value))
}
