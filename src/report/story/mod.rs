//! Each study, told as a [`Report`](super::Report).

mod audit;
mod by_label;
mod check;
mod colours;
mod compare;
mod course;
mod encounters;
mod glance;
mod index;
mod line_up;
mod lines;
mod matchups;
mod moved;
mod odds;
mod owners;
mod pairs;
mod price;
mod run;
mod spread;
mod starter;
mod sweep;
mod table;
mod tallies;
mod targets;
mod titles;
mod tune;

pub use audit::{audit, effect_of_a_step};
pub use check::check;
pub use compare::compare;
pub use glance::{CheckGlance, Glance};
pub use index::{INDEX_PAGE, index};
pub use lines::GridForm;
pub use matchups::matchups;
pub use moved::moved;
pub use odds::odds;
pub use price::price;
pub use run::run;
pub use starter::starter;
pub use sweep::sweep;
pub use table::{shades, table};
pub use tune::tune;

use super::Reading;
use super::chart::{Bar, Colour};
use crate::outcome::{Forces, Method, MetricKey, Outcome};
use crate::source::names;

/// A game's first few tallies are its headline: they are always shown. Others are shown where they are not always zero.
const HEADLINE: usize = 3;

fn headline(forces: &Forces) -> Vec<&str> {
    let tallies = forces.tallies.iter().take(HEADLINE);
    tallies.map(|tally| tally.name.as_str()).collect()
}

/// How some results were worked out, in a sentence or two.
fn method_of(methods: impl IntoIterator<Item = Method>) -> String {
    let methods: Vec<Method> = methods.into_iter().collect();
    let trials: Vec<u64> = methods
        .iter()
        .filter_map(|method| method.trials())
        .collect();
    let Some(seed) = methods.iter().find_map(|method| method.seed()) else {
        return "Solved exactly.".to_owned();
    };
    let size = format!("{}, seed {seed}", sample_sizes(&trials));
    let sampled = trials.len();
    match methods.len() - sampled {
        0 => format!("Sampled: {size}. ± is the 95% interval."),
        exact => {
            format!("{exact} solved exactly, and {sampled} sampled: {size}. ± is the 95% interval.")
        }
    }
}

/// Such as `1,000 trials`, or `1,000 to 5,000 trials each`.
fn sample_sizes(trials: &[u64]) -> String {
    let fewest = trials.iter().copied().min().unwrap_or(0);
    let most = trials.iter().copied().max().unwrap_or(0);
    let mut text = names::counted(most as usize, "trial");
    if fewest < most {
        text = format!("{} to {text}", names::grouped(fewest));
    }
    if trials.len() > 1 {
        text.push_str(" each");
    }
    text
}

/// The metrics for `--watch` to follow.
fn readings_of(outcome: &Outcome) -> Vec<(String, Reading)> {
    let metrics = outcome.metrics.iter();
    metrics
        .filter(|(key, _)| !outcome.is_total_of_one_tally(key))
        .map(|(key, metric)| (key.to_string(), metric.into()))
        .collect()
}

fn bar(label: String, reading: Reading, colour: Colour) -> Bar {
    Bar {
        label,
        value: reading.estimate.mean,
        interval: reading.estimate.interval(),
        text: reading.text(),
        colour,
        goal: None,
    }
}

/// `blue.wins` as `blue wins`.
fn ending_label(metric: &MetricKey) -> String {
    metric.as_str().replace('.', " ")
}

/// Swatches for the two ends of a scale of shades.
fn shade_key(ends: [(String, f64); 2]) -> Vec<(String, Colour)> {
    ends.into_iter()
        .map(|(label, level)| (label, Colour::shade(level)))
        .collect()
}
