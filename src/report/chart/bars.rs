//! Bars that lie on their side, each with its interval and its number.

use plotters::prelude::DrawingBackend;

use super::geometry::{Extent, Size, spot};
use super::pen::Pen;
use super::text_style::TextStyle;
use super::{ChartAxis, Colour, Goal};
use crate::stats::Interval;

const ROW: f64 = 28.0;
/// The line that a label has to itself, when it is too long to stand beside its bar.
const LABEL_LINE: f64 = 16.0;
/// The room for the ticks and the title of the axis.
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
    /// The range that its value should be in, which is shaded.
    pub goal: Option<Interval>,
}

#[derive(Clone, Copy)]
enum LabelPlace {
    Beside { width: f64 },
    Above,
}

impl LabelPlace {
    fn width(self) -> f64 {
        match self {
            Self::Beside { width } => width,
            Self::Above => 0.0,
        }
    }

    fn height(self) -> f64 {
        match self {
            Self::Beside { .. } => 0.0,
            Self::Above => LABEL_LINE,
        }
    }
}

impl Bars {
    pub fn height(&self, width: f64) -> f64 {
        let row = ROW + self.label_place(width).height();
        self.bars.len() as f64 * row + BELOW + 6.0
    }

    pub fn draw<B: DrawingBackend>(&self, pen: &mut Pen<B>, size: Size) {
        let labels = self.label_place(size.width);
        let numbers = TextStyle::PLAIN.widest(self.bars.iter().map(|bar| &bar.text));
        let across = Extent {
            start: labels.width() + 12.0,
            end: size.width - numbers - 14.0,
        };
        self.draw_axis(pen, across, size);
        for (row, bar) in self.bars.iter().enumerate() {
            let y = 4.0 + (row + 1) as f64 * (ROW + labels.height()) - ROW / 2.0;
            let plain = TextStyle::PLAIN;
            match labels {
                LabelPlace::Above => pen.text_within(
                    spot(0.0, y - LABEL_LINE - 3.0),
                    &bar.label,
                    plain,
                    size.width,
                ),
                LabelPlace::Beside { width } => {
                    pen.text(spot(width + 2.0, y), &bar.label, plain.right_aligned())
                }
            }
            self.draw_bar(pen, bar, across, y);
            pen.text(spot(size.width - 2.0, y), &bar.text, plain.right_aligned());
            let tip = format!("{} {}", bar.label, bar.text).trim().to_owned();
            let top = y - ROW / 2.0 - labels.height();
            pen.tip(spot(0.0, top), spot(size.width, y + ROW / 2.0), tip);
        }
        for mark in &self.axis.marks {
            let x = self.axis.place(mark.value, across);
            pen.dashed_rule(spot(x, 2.0), spot(x, size.height - BELOW), Colour::INK);
        }
    }

    fn label_place(&self, room: f64) -> LabelPlace {
        let width = TextStyle::PLAIN.widest(self.bars.iter().map(|bar| &bar.label));
        if width > room * 0.42 {
            LabelPlace::Above
        } else {
            LabelPlace::Beside { width }
        }
    }

    fn draw_axis<B: DrawingBackend>(&self, pen: &mut Pen<B>, across: Extent, size: Size) {
        let style = TextStyle::QUIET.centred();
        let bottom = size.height - BELOW;
        let labels = self.axis.labels();
        let needed: f64 = labels.map(|label| style.width(label) + 8.0).sum();
        let every = (needed / across.length()).ceil().max(1.0) as usize;
        for (number, tick) in self.axis.ticks.iter().enumerate() {
            let x = self.axis.place(tick.value, across);
            pen.rule(spot(x, 2.0), spot(x, bottom), tick.colour());
            if number % every == 0 {
                pen.text(spot(x, bottom + 12.0), &tick.label, style);
            }
        }
        let title = spot(size.width / 2.0, bottom + 33.0);
        pen.text_within(title, &self.axis.title, style, size.width);
    }

    fn draw_bar<B: DrawingBackend>(&self, pen: &mut Pen<B>, bar: &Bar, across: Extent, y: f64) {
        let at = |value: f64| spot(self.axis.place(value, across), y);
        let top_left = at(bar.value.min(0.0)).moved(0.0, -9.0);
        let bottom_right = at(bar.value.max(0.0)).moved(0.0, 9.0);
        pen.rectangle(top_left, bottom_right, bar.colour);
        if let Some(goal) = bar.goal {
            let edge = |value: f64| {
                let middle = at(value.clamp(self.axis.low, self.axis.high));
                [-ROW / 2.0, ROW / 2.0].map(|down| middle.moved(0.0, down))
            };
            let [low, high] = [goal.low, goal.high].map(edge);
            pen.band(&[low[0], high[0], high[1], low[1]], Goal::BAND);
            for [top, bottom] in [low, high] {
                pen.rule(top, bottom, Goal::BAND);
            }
        }
        let low = at(bar.interval.low);
        let high = at(bar.interval.high);
        if high.x - low.x > 2.0 {
            pen.rule(low, high, Colour::INK);
            for end in [low, high] {
                pen.rule(end.moved(0.0, -4.0), end.moved(0.0, 4.0), Colour::INK);
            }
        }
    }
}
