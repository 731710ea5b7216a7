//! Bars that lie on their side, each with its interval and its number.

use plotters::prelude::DrawingBackend;

use super::pen::{Pen, Spot, TextStyle};
use super::{ChartAxis, Colour};
use crate::stats::Interval;

const ROW: f64 = 28.0;
/// The line that a label has to itself, when it is too long to stand beside its bar.
const LABEL_LINE: f64 = 16.0;
const BELOW: f64 = 46.0;

pub struct Bars {
    pub axis: ChartAxis,
    pub bars: Vec<Bar>,
}

pub struct Bar {
    pub label: String,
    pub value: f64,
    pub interval: Interval,
    pub text: String,
    pub colour: Colour,
}

impl Bars {
    fn widest(&self, text: fn(&Bar) -> &String) -> f64 {
        self.bars
            .iter()
            .map(|bar| TextStyle::PLAIN.width(text(bar)))
            .fold(0.0, f64::max)
    }

    /// The room that labels take: to the left of the bars, or above each.
    fn label_room(&self, width: f64) -> Spot {
        let widest = self.widest(|bar| &bar.label);
        if widest > width * 0.42 {
            (0.0, LABEL_LINE)
        } else {
            (widest, 0.0)
        }
    }

    pub fn height(&self, width: f64) -> f64 {
        self.bars.len() as f64 * (ROW + self.label_room(width).1) + BELOW + 6.0
    }

    pub fn draw<B: DrawingBackend>(&self, pen: &mut Pen<B>, (width, height): Spot) {
        let ((beside, above), bottom) = (self.label_room(width), height - BELOW);
        let across = (beside + 12.0, width - self.widest(|bar| &bar.text) - 14.0);
        let x = |value: f64| self.axis.place(value, across);
        let tick_room = self
            .axis
            .ticks
            .iter()
            .map(|(_, label)| TextStyle::QUIET.width(label) + 8.0)
            .sum::<f64>();
        let every = (tick_room / (across.1 - across.0)).ceil().max(1.0) as usize;
        for (at, (tick, label)) in self.axis.ticks.iter().enumerate() {
            pen.line(
                &[(x(*tick), 2.0), (x(*tick), bottom)],
                1.0,
                if *tick == 0.0 {
                    Colour::GREY
                } else {
                    Colour::RULE
                },
            );
            if at % every == 0 {
                pen.text((x(*tick), bottom + 12.0), label, TextStyle::QUIET.at(0.5));
            }
        }
        pen.text(
            (width / 2.0, bottom + 33.0),
            &TextStyle::QUIET.fit(&self.axis.title, width),
            TextStyle::QUIET.at(0.5),
        );
        for (row, bar) in self.bars.iter().enumerate() {
            let y = 4.0 + (row + 1) as f64 * (ROW + above) - ROW / 2.0;
            if above > 0.0 {
                pen.text(
                    (0.0, y - above - 3.0),
                    &TextStyle::PLAIN.fit(&bar.label, width),
                    TextStyle::PLAIN,
                );
            } else {
                pen.text((beside + 2.0, y), &bar.label, TextStyle::PLAIN.at(1.0));
            }
            pen.rectangle(
                (x(bar.value.min(0.0)), y - 9.0),
                (x(bar.value.max(0.0)), y + 9.0),
                bar.colour,
            );
            let (low, high) = (x(bar.interval.low), x(bar.interval.high));
            if high - low > 2.0 {
                pen.line(&[(low, y), (high, y)], 1.0, Colour::INK);
                [low, high]
                    .into_iter()
                    .for_each(|end| pen.line(&[(end, y - 4.0), (end, y + 4.0)], 1.0, Colour::INK));
            }
            pen.text((width - 2.0, y), &bar.text, TextStyle::PLAIN.at(1.0));
            pen.tip(
                (0.0, y - ROW / 2.0 - above),
                (width, y + ROW / 2.0),
                format!("{} {}", bar.label, bar.text).trim().to_owned(),
            );
        }
    }
}
