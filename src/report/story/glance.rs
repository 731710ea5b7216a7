//! A scenario's result and its verdict in a few lines, beside the result that it had before some edits.

use serde::Serialize;

use super::colours::side_colours;
use super::{ending_label, method_of};
use crate::outcome::{Metric, MetricKey};
use crate::report::chart::Colour;
use crate::report::{Reading, number};
use crate::stats::{are_real, difference};
use crate::study::check::{Checked, Expected, Verdict};
use crate::study::run::Run;

/// A draw, or an undecided fight, is listed once it is this likely.
const WORTH_A_LINE: f64 = 0.0005;

#[derive(Serialize)]
pub struct Glance {
    method: String,
    /// In the order of the sides, so that no edit moves them about.
    endings: Vec<GlanceLine>,
    rounds: GlanceLine,
}

#[derive(Serialize)]
struct GlanceLine {
    label: String,
    colour: Option<Colour>,
    value: f64,
    text: String,
    saved: Option<SavedLine>,
}

#[derive(Serialize)]
struct SavedLine {
    value: f64,
    text: String,
    /// `None` where luck would explain the difference.
    change: Option<String>,
}

#[derive(Serialize)]
pub struct CheckGlance {
    verdict: Option<Verdict>,
    expectations: Vec<ExpectedGlance>,
    baseline: BaselineGlance,
}

#[derive(Serialize)]
struct ExpectedGlance {
    metric: String,
    range: String,
    value: String,
    verdict: Verdict,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum BaselineGlance {
    Missing,
    Held,
    Moved,
}

impl Glance {
    pub fn of(run: &Run, saved: Option<&Run>) -> Self {
        let line = |key: &MetricKey, now: &Metric| {
            let before = saved.and_then(|saved| saved.outcome.metrics.get(key));
            GlanceLine {
                label: ending_label(key),
                colour: None,
                value: now.mean(),
                text: Reading::from(now).text(),
                saved: before.map(|before| SavedLine::of(before, now)),
            }
        };
        let colours = side_colours(&run.outcome.forces);
        let mut all = run.endings();
        all.sort_by_key(|ending| ending.winner.unwrap_or(usize::MAX));
        let mut endings = Vec::new();
        for ending in all {
            let mut line = line(ending.key, ending.chance);
            line.colour = Some(ending.winner.map_or(Colour::GREY, |side| colours[side]));
            let before = line.saved.as_ref().map_or(0.0, |saved| saved.value);
            if ending.winner.is_some() || line.value.max(before) >= WORTH_A_LINE {
                endings.push(line);
            }
        }
        let rounds = MetricKey::rounds();
        Self {
            method: method_of([run.outcome.method]),
            endings,
            rounds: line(&rounds, &run.outcome.metrics[&rounds]),
        }
    }
}

impl SavedLine {
    fn of(before: &Metric, now: &Metric) -> Self {
        let shift = difference(&before.estimate(), &now.estimate());
        let is_real = are_real([shift]) == [true];
        Self {
            value: before.mean(),
            text: Reading::from(before).value(),
            change: is_real.then(|| number::shift(shift, now.is_event)),
        }
    }
}

impl CheckGlance {
    /// `None` is a scenario with nothing to check.
    pub fn of(checked: Option<&Checked>) -> Self {
        let baseline = match checked {
            Some(checked) if checked.fails_by_drift() => BaselineGlance::Moved,
            Some(checked) if checked.drift.is_some() => BaselineGlance::Held,
            _ => BaselineGlance::Missing,
        };
        let expected = checked.iter().flat_map(|checked| &checked.expected);
        Self {
            verdict: checked.map(Checked::verdict),
            expectations: expected.map(ExpectedGlance::of).collect(),
            baseline,
        }
    }
}

impl ExpectedGlance {
    fn of(expected: &Expected) -> Self {
        let wanted = &expected.expectation;
        let reading = Reading::from(&expected.metric);
        Self {
            metric: wanted.metric.as_typed().to_owned(),
            range: number::range(wanted.min, wanted.max, reading.is_event),
            value: reading.text(),
            verdict: expected.verdict,
        }
    }
}
