//! The values that were tried, beside each target.

use crate::report::chart::{Bars, Chart, ChartAxis, Colour, CurvePlot, Goal, Panel, Plot};
use crate::report::story::bar;
use crate::report::story::sweep::{axis_of, curve};
use crate::report::{Reading, number};
use crate::source::names;
use crate::stats::Interval;
use crate::study::Input;
use crate::study::tune::{Target, TuneAnswer, TuneCandidate};

const MOST_BARS: usize = 12;

/// What the candidates give for one target.
struct TargetPanel<'a> {
    answer: &'a TuneAnswer,
    target: &'a Target,
    /// The target's place among all of them.
    place: usize,
}

pub fn chart(answer: &TuneAnswer, note: String) -> Chart {
    let panel = |(place, target)| {
        let panel = TargetPanel {
            answer,
            target,
            place,
        };
        panel.draw()
    };
    let panels = answer.targets.iter().enumerate().map(panel).collect();
    let title = format!("{}: the values that were tried", answer.name);
    Chart {
        legend: legend(answer),
        note,
        ..Chart::new("tune", title, panels)
    }
}

fn legend(answer: &TuneAnswer) -> Vec<(String, Colour)> {
    let key = |label: &str, colour: Colour| (label.to_owned(), colour);
    if answer.grid.inputs.len() > 1 {
        return vec![
            key("within the target", Colour::series(2)),
            key("outside it", Colour::series(0)),
        ];
    }
    let chosen = if answer.chosen.is_reached {
        "the smallest change"
    } else {
        "the nearest"
    };
    vec![
        key("tried", Colour::series(0)),
        key(chosen, Goal::MARK),
        key("the target", Goal::BAND.toward(Colour::PAPER, 0.8)),
    ]
}

impl TargetPanel<'_> {
    /// A line for one input, and otherwise a bar for each of the nearest candidates.
    fn draw(&self) -> Panel {
        let Target { metric, low, high } = self.target;
        let candidates = self.answer.candidates.iter();
        let readings: Vec<Reading> = candidates.map(|it| self.reading(it)).collect();
        let is_event = readings.first().is_some_and(|reading| reading.is_event);
        let values = readings
            .iter()
            .flat_map(|reading| [reading.estimate.mean, reading.estimate.interval().high])
            .chain(*low)
            .chain(*high);
        let axis = ChartAxis::of_readings(&metric.to_string(), values, is_event);
        let range = number::range(*low, *high, is_event);
        Panel {
            title: format!("{metric}: the target is {range}"),
            plot: match &self.answer.grid.inputs[..] {
                [input] => self.line(input, axis),
                _ => self.bars(axis),
            },
        }
    }

    fn reading(&self, candidate: &TuneCandidate) -> Reading {
        Reading::from(&candidate.metrics[self.place])
    }

    fn line(&self, input: &Input, y: ChartAxis) -> Plot {
        let (x, places) = axis_of(input);
        let readings = self.answer.candidates.iter().map(|candidate| {
            let setting = self.answer.grid.settings(candidate.point).concat();
            (places[candidate.point], setting, self.reading(candidate))
        });
        let chosen = self.answer.chosen_candidate();
        let goal = Goal {
            range: Interval {
                low: self.target.low.unwrap_or(y.low),
                high: self.target.high.unwrap_or(y.high),
            },
            chosen: chosen.map(|it| (places[it.point], self.reading(it).estimate.mean)),
        };
        let metric = self.target.metric.to_string();
        Plot::Graph(CurvePlot {
            x,
            y,
            curves: vec![curve(&metric, readings, Colour::series(0))],
            column_room: None,
            goal: Some(goal),
        })
    }

    fn bars(&self, axis: ChartAxis) -> Plot {
        let bar = |candidate: &TuneCandidate| {
            let reading = self.reading(candidate);
            let is_within = self.target.miss(reading.estimate.mean) == 0.0;
            let colour = Colour::series(if is_within { 2 } else { 0 });
            let label = names::list(self.answer.written_values(candidate));
            bar(label, reading, colour)
        };
        let inputs = names::list(self.answer.grid.inputs.iter().map(Input::label));
        let nearest = self.answer.by_nearness().into_iter().take(MOST_BARS);
        Plot::Bars(Bars {
            axis: ChartAxis {
                title: format!("{}, by {inputs}", self.target.metric),
                ..axis
            },
            bars: nearest.map(bar).collect(),
        })
    }
}
