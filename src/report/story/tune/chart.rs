//! What was tried, or each scenario before and after, beside each target.

use indexmap::IndexMap;

use super::range;
use crate::report::Reading;
use crate::report::chart::{Bar, Bars, Chart, ChartAxis, Colour, CurvePlot, Goal, Panel, Plot};
use crate::report::story::bar;
use crate::report::story::sweep::{axis_of, curve};
use crate::report::story::titles::metric_title;
use crate::source::names;
use crate::stats::Interval;
use crate::study::Input;
use crate::study::tune::{
    GridFindings, Target, TargetResult, TuneAnswer, TuneCandidate, TunedTarget,
};

const MOST_BARS: usize = 12;
/// So many targets are drawn.
const MOST_TARGETS: usize = 24;
/// The targets may be of any side, so it is the colour of none.
const TRIED: Colour = Colour::QUIET;
const BEFORE: Colour = Colour::GREY;

/// What the candidates give for one target.
struct TargetPanel<'a> {
    answer: &'a TuneAnswer,
    found: &'a GridFindings,
    tuned: &'a TunedTarget<'a>,
    /// The target's place among all of them.
    place: usize,
}

/// The chances share a panel. Any other metric has its own.
pub fn before_and_after(answer: &TuneAnswer, finding: String) -> Chart {
    let targets = answer.targets();
    let mut groups = IndexMap::<String, Vec<&TunedTarget>>::new();
    for tuned in targets.iter().take(MOST_TARGETS) {
        let measure = if tuned.after.metric.is_event {
            "Chance".to_owned()
        } else {
            metric_words(tuned)
        };
        groups.entry(measure).or_default().push(tuned);
    }
    let panel = |(measure, group): (&String, &Vec<&TunedTarget>)| {
        let bars: Vec<Bar> = group
            .iter()
            .flat_map(|tuned| pair_of_bars(answer, tuned))
            .collect();
        let axis = axis(measure, &bars, group[0].after.metric.is_event);
        Plot::Bars(Bars { axis, bars }).into()
    };
    let title = format!("{}: before and after tuning", answer.name);
    Chart {
        legend: legend(answer, [("before", BEFORE), ("after", TRIED)]),
        note: finding + &targets_left_out(&targets),
        ..Chart::new("tune", title, groups.iter().map(panel).collect())
    }
}

fn metric_words(tuned: &TunedTarget) -> String {
    let typed = tuned.target.metric.as_typed();
    let mut keys = tuned.outcome.metrics.keys();
    match keys.find(|key| key.as_str() == typed) {
        Some(key) => metric_title(&tuned.outcome.forces, key),
        None => typed.to_owned(),
    }
}

/// A target's metric, with its scenario if there are several.
fn title(answer: &TuneAnswer, tuned: &TunedTarget) -> String {
    match answer.scenarios.len() {
        1 => metric_words(tuned),
        _ => format!("{} in {}", metric_words(tuned), tuned.stem),
    }
}

fn pair_of_bars(answer: &TuneAnswer, tuned: &TunedTarget) -> Vec<Bar> {
    let before = tuned
        .before
        .map(|it| result_bar(title(answer, tuned), it, tuned.target, BEFORE));
    let after = result_bar(String::new(), tuned.after, tuned.target, TRIED);
    before.into_iter().chain([after]).collect()
}

fn result_bar(label: String, result: &TargetResult, target: &Target, colour: Colour) -> Bar {
    Bar {
        goal: target.has_range().then(|| target.range()),
        ..bar(label, Reading::from(&result.metric), colour)
    }
}

/// It has room for each bar and its target.
fn axis(title: &str, bars: &[Bar], is_event: bool) -> ChartAxis {
    let ranges = bars
        .iter()
        .flat_map(|bar| bar.goal.into_iter().chain([bar.interval]));
    let ends = ranges.flat_map(|range| [range.low, range.high]);
    ChartAxis::of_readings(title, ends.filter(|end| end.is_finite()), is_event)
}

fn legend(answer: &TuneAnswer, keys: [(&str, Colour); 2]) -> Vec<(String, Colour)> {
    let has_range = answer
        .targets()
        .iter()
        .any(|tuned| tuned.target.has_range());
    let target = has_range.then(|| ("the target", Goal::swatch()));
    let keys = keys.into_iter().chain(target);
    keys.map(|(label, colour)| (label.to_owned(), colour))
        .collect()
}

fn targets_left_out(targets: &[TunedTarget]) -> String {
    if targets.len() <= MOST_TARGETS {
        return String::new();
    }
    format!(
        " Only the first {MOST_TARGETS} of {} targets are drawn.",
        targets.len()
    )
}

pub fn candidates(answer: &TuneAnswer, found: &GridFindings, finding: &str) -> Chart {
    let targets = answer.targets();
    let panel = |(place, tuned)| {
        TargetPanel {
            answer,
            found,
            tuned,
            place,
        }
        .draw()
    };
    let panels = targets
        .iter()
        .take(MOST_TARGETS)
        .enumerate()
        .map(panel)
        .collect();
    let chosen = match (answer.is_reached, &answer.objective) {
        (false, _) => "the nearest",
        (true, None) => "the smallest change",
        (true, Some(_)) => "the best",
    };
    let title = format!("{}: the values that were tried", answer.name);
    Chart {
        legend: legend(answer, [("tried", TRIED), (chosen, Goal::MARK)]),
        note: format!(
            "{finding}{}{}",
            candidates_left_out(answer, found),
            targets_left_out(&targets)
        ),
        ..Chart::new("tune", title, panels)
    }
}

fn candidates_left_out(answer: &TuneAnswer, found: &GridFindings) -> String {
    let tried = found.candidates.len();
    let mut text = String::new();
    if only_numbers(found).is_none() && tried > MOST_BARS {
        text += &format!(
            " Of the {} that were tried, the nearest {MOST_BARS} are drawn.",
            names::grouped(tried as u64)
        );
    }
    if answer.is_reached && answer.objective.is_none() && tried < found.grid.size {
        text += &format!(
            " The search ended there, with {} not tried.",
            names::counted(found.grid.size - tried, "larger change")
        );
    }
    text
}

/// The one input that was varied, if its values are numbers.
fn only_numbers(found: &GridFindings) -> Option<&Input> {
    match &found.grid.inputs[..] {
        [input] if input.numbers().is_some() => Some(input),
        _ => None,
    }
}

impl TargetPanel<'_> {
    /// A line for one input of numbers, and otherwise a bar for each of the nearest candidates.
    fn draw(&self) -> Panel {
        let mut title = title(self.answer, self.tuned);
        if self.tuned.target.has_range() {
            title += &format!(": the target is {}", range(self.tuned));
        }
        let plot = match only_numbers(self.found) {
            Some(input) => self.line(input),
            None => self.bars(),
        };
        Panel { title, plot }
    }

    fn bar(&self, candidate: &TuneCandidate) -> Bar {
        let colour = if candidate.point == self.found.chosen {
            Goal::MARK
        } else {
            TRIED
        };
        let label = names::list(self.found.written_values(candidate));
        result_bar(
            label,
            &candidate.results[self.place],
            self.tuned.target,
            colour,
        )
    }

    fn line(&self, input: &Input) -> Plot {
        let metric = metric_words(self.tuned);
        let bars: Vec<Bar> = self
            .found
            .candidates
            .iter()
            .map(|it| self.bar(it))
            .collect();
        let y = axis(&metric, &bars, self.tuned.after.metric.is_event);
        let (x, places) = axis_of(input);
        let reading =
            |candidate: &TuneCandidate| Reading::from(&candidate.results[self.place].metric);
        let readings = self.found.candidates.iter().map(|candidate| {
            let setting = self.found.grid.settings(candidate.point).concat();
            (places[candidate.point], setting, reading(candidate))
        });
        let chosen = self.found.candidate(self.found.chosen);
        let Target { low, high, .. } = *self.tuned.target;
        let goal = Goal {
            range: Interval {
                low: low.unwrap_or(y.low),
                high: high.unwrap_or(if low.is_some() { y.high } else { y.low }),
            },
            chosen: chosen.map(|it| (places[it.point], reading(it).estimate.mean)),
        };
        Plot::Graph(CurvePlot {
            x,
            y,
            curves: vec![curve(&metric, readings, TRIED)],
            column_room: None,
            goal: Some(goal),
        })
    }

    fn bars(&self) -> Plot {
        let nearest = self.found.by_nearness().into_iter().take(MOST_BARS);
        let bars: Vec<Bar> = nearest.map(|candidate| self.bar(candidate)).collect();
        let inputs = names::list(self.found.grid.inputs.iter().map(Input::title));
        let title = format!("{}, by {inputs}", metric_words(self.tuned));
        let axis = axis(&title, &bars, self.tuned.after.metric.is_event);
        Plot::Bars(Bars { axis, bars })
    }
}
