//! Each study, told as a [`Report`](super::Report).

mod audit;
mod check;
mod compare;
mod line_up;
mod matchups;
mod moved;
mod odds;
mod run;
mod spread;
mod sweep;
mod table;
mod tune;

pub use audit::audit;
pub use check::check;
pub use compare::compare;
pub use matchups::matchups;
pub use moved::moved;
pub use odds::odds;
pub use run::run;
pub use sweep::sweep;
pub use table::table;
pub use tune::tune;

use super::Reading;
use super::chart::{Bar, Colour};
use crate::outcome::{Forces, Method};
use crate::source::names;

/// The stem of the files of `run`.
pub(super) const RUN: &str = "report";

/// A game's first few tallies are its headline: they are always shown. Others are shown where they are not always zero.
const HEADLINE: usize = 3;

fn headline(forces: &Forces) -> &[String] {
    &forces.tallies[..forces.tallies.len().min(HEADLINE)]
}

/// How some results were worked out, in a sentence or two.
fn method_of(methods: impl IntoIterator<Item = Method>) -> String {
    let methods: Vec<Method> = methods.into_iter().collect();
    let sampled: Vec<Method> = methods
        .iter()
        .copied()
        .filter(|method| method.trials().is_some())
        .collect();
    let (Some(&Method::Sample { seed, .. }), Some(trials)) = (
        sampled.first(),
        crate::dice::Bounds::of(sampled.iter().filter_map(|it| Some(it.trials()? as i64))),
    ) else {
        return "Solved exactly.".to_owned();
    };
    let least = if trials.low < trials.high {
        format!("{} to ", names::grouped(trials.low as u64))
    } else {
        String::new()
    };
    let size = format!(
        "{least}{}{}, seed {seed}",
        names::counted(trials.high as usize, "trial"),
        if sampled.len() > 1 { " each" } else { "" }
    );
    match methods.len() - sampled.len() {
        0 => format!("Sampled: {size}. ± is the 95% interval."),
        exact => format!(
            "{exact} solved exactly, and {} sampled: {size}. ± is the 95% interval.",
            sampled.len()
        ),
    }
}

fn bar(label: String, reading: Reading, colour: Colour) -> Bar {
    Bar {
        label,
        value: reading.estimate.mean,
        interval: reading.estimate.interval(),
        text: reading.text(),
        colour,
    }
}

/// `blue.wins` as `blue wins`.
fn ending_label(metric: &str) -> String {
    metric.replace('.', " ")
}

/// Swatches for the two ends of a scale of shades.
fn shade_key(ends: [(String, f64); 2]) -> Vec<(String, Colour)> {
    ends.into_iter()
        .map(|(label, level)| (label, Colour::shade(level)))
        .collect()
}
