//! Curves over two axes, as lines or as columns.

use plotters::prelude::DrawingBackend;

use super::geometry::{Extent, Size, Spot, spot};
use super::pen::Pen;
use super::text_style::TextStyle;
use super::{ChartAxis, Colour};
use crate::stats::Interval;

/// A curve with more points than this is a line without dots.
const MOST_DOTS: usize = 45;
const WIDEST_TICK_LABEL: f64 = 150.0;
/// The width of a label that reads upward.
const UPRIGHT_LABEL: f64 = 12.0;
/// How much of their room the columns at one value fill.
const COLUMN_SHARE: f64 = 0.84;

pub struct CurvePlot {
    pub x: ChartAxis,
    pub y: ChartAxis,
    pub curves: Vec<Curve>,
    /// The room along `x` that the columns at one value share. Without it, the curves are lines.
    pub column_room: Option<f64>,
    pub goal: Option<Goal>,
}

/// A range of `y` to shade, and the point that was chosen for it.
pub struct Goal {
    pub range: Interval,
    pub chosen: Option<(f64, f64)>,
}

impl Goal {
    pub const BAND: Colour = Colour::SERIES[2];
    pub const MARK: Colour = Colour::SERIES[4];

    /// The colour that its band comes out in, for a legend.
    pub fn swatch() -> Colour {
        Self::BAND.toward(Colour::PAPER, 0.8)
    }
}

pub struct Curve {
    pub colour: Colour,
    /// In rising order of `x`.
    pub points: Vec<Point>,
}

pub struct Point {
    pub x: f64,
    pub y: f64,
    pub interval: Interval,
    pub tip: String,
}

impl CurvePlot {
    pub fn draw<B: DrawingBackend>(&self, pen: &mut Pen<B>, size: Size) {
        let across = self.across(size.width);
        let upright_labels = self.room_for_upright_labels(across);
        let placed = PlacedPlot {
            plot: self,
            across,
            up: Extent {
                start: size.height - 46.0 - upright_labels.unwrap_or(0.0),
                end: 10.0,
            },
            upright_labels,
        };
        placed.draw_ticks(pen);
        placed.draw_titles(pen);
        if let Some(goal) = &self.goal {
            placed.draw_range(pen, goal.range);
        }
        placed.draw_marks(pen);
        for (number, curve) in self.curves.iter().enumerate() {
            match self.column_room {
                Some(room) => placed.draw_columns(pen, number, room),
                None => placed.draw_line(pen, curve),
            }
        }
        if let Some((x, y)) = self.goal.as_ref().and_then(|goal| goal.chosen) {
            pen.dot(placed.spot(x, y), 6.0, Goal::MARK);
        }
        placed.add_tips(pen);
    }

    pub fn height(&self, width: f64) -> f64 {
        let labels = self.room_for_upright_labels(self.across(width));
        (width * 0.66).min(380.0) + labels.unwrap_or(0.0)
    }

    fn across(&self, width: f64) -> Extent {
        Extent {
            start: TextStyle::QUIET.widest(self.y.labels()) + 30.0,
            end: width - 12.0,
        }
    }

    /// The height that the labels of `x` need, if they are too wide to lie side by side.
    fn room_for_upright_labels(&self, across: Extent) -> Option<f64> {
        let widest = TextStyle::QUIET.widest(self.x.labels());
        let widest = widest.min(WIDEST_TICK_LABEL);
        let is_crowded = (widest + 6.0) * self.x.ticks.len() as f64 > across.length();
        (self.x.is_of_labels && is_crowded).then_some(widest)
    }
}

/// A plot, with where its axes run.
struct PlacedPlot<'a> {
    plot: &'a CurvePlot,
    across: Extent,
    up: Extent,
    upright_labels: Option<f64>,
}

impl PlacedPlot<'_> {
    fn spot(&self, x: f64, y: f64) -> Spot {
        spot(
            self.plot.x.place(x, self.across),
            self.plot.y.place(y, self.up),
        )
    }

    fn draw_ticks<B: DrawingBackend>(&self, pen: &mut Pen<B>) {
        let CurvePlot { x, y, .. } = self.plot;
        let style = TextStyle::QUIET;
        for tick in &y.ticks {
            let left = spot(self.across.start, y.place(tick.value, self.up));
            pen.rule(left, spot(self.across.end, left.y), tick.colour());
            pen.text(left.moved(-6.0, 0.0), &tick.label, style.right_aligned());
        }
        let room = self.across.length() / x.ticks.len().max(1) as f64;
        let (width, style, below) = match self.upright_labels {
            Some(_) => (UPRIGHT_LABEL, style.upward().right_aligned(), 8.0),
            None => {
                let widest = style.widest(x.labels()).min(WIDEST_TICK_LABEL);
                (widest + 6.0, style.centred(), 14.0)
            }
        };
        let every = (width / room).ceil().max(1.0) as usize;
        for tick in x.ticks.iter().step_by(every) {
            let top = spot(x.place(tick.value, self.across), self.up.start);
            pen.rule(top, top.moved(0.0, 4.0), Colour::GREY);
            pen.text_within(top.moved(0.0, below), &tick.label, style, WIDEST_TICK_LABEL);
        }
    }

    fn draw_marks<B: DrawingBackend>(&self, pen: &mut Pen<B>) {
        let CurvePlot { x, y, .. } = self.plot;
        let style = TextStyle::QUIET;
        for mark in &y.marks {
            let right = self.spot(x.high, mark.value);
            pen.dashed_rule(self.spot(x.low, mark.value), right, Colour::QUIET);
            pen.text(right.moved(0.0, 9.0), &mark.label, style.right_aligned());
        }
        for mark in &x.marks {
            let top = self.spot(mark.value, y.high);
            pen.dashed_rule(self.spot(mark.value, y.low), top, Colour::QUIET);
            pen.text(top.moved(0.0, -5.0), &mark.label, style.centred());
        }
    }

    fn draw_titles<B: DrawingBackend>(&self, pen: &mut Pen<B>) {
        let style = TextStyle::PLAIN.centred();
        let below_labels = self.up.start + self.upright_labels.unwrap_or(0.0);
        let below = spot(self.across.middle(), below_labels + 35.0);
        pen.text_within(below, &self.plot.x.title, style, self.across.length());
        let beside = spot(8.0, self.up.middle());
        pen.text_within(beside, &self.plot.y.title, style.upward(), self.up.length());
    }

    fn draw_range<B: DrawingBackend>(&self, pen: &mut Pen<B>, range: Interval) {
        let x = &self.plot.x;
        let corners = [
            self.spot(x.low, range.low),
            self.spot(x.high, range.low),
            self.spot(x.high, range.high),
            self.spot(x.low, range.high),
        ];
        pen.band(&corners, Goal::BAND);
    }

    fn draw_columns<B: DrawingBackend>(&self, pen: &mut Pen<B>, number: usize, room: f64) {
        let curve = &self.plot.curves[number];
        let width = COLUMN_SHARE * room / self.plot.curves.len() as f64;
        for point in curve.points.iter().filter(|point| point.y > 0.0) {
            let left = point.x - COLUMN_SHARE / 2.0 * room + number as f64 * width;
            let bottom_right = self.spot(left + width, 0.0).moved(-0.5, 0.0);
            pen.rectangle(self.spot(left, point.y), bottom_right, curve.colour);
        }
    }

    fn draw_line<B: DrawingBackend>(&self, pen: &mut Pen<B>, curve: &Curve) {
        let points = &curve.points;
        let along =
            |y: fn(&Point) -> f64| points.iter().map(move |point| self.spot(point.x, y(point)));
        if points.iter().any(|point| point.interval.width() > 0.0) {
            let lows = along(|point| point.interval.low);
            let highs = along(|point| point.interval.high);
            let outline: Vec<Spot> = lows.chain(highs.rev()).collect();
            pen.band(&outline, curve.colour);
        }
        let spots: Vec<Spot> = along(|point| point.y).collect();
        pen.line(&spots, 2.0, curve.colour);
        if spots.len() <= MOST_DOTS {
            for centre in spots {
                pen.dot(centre, 3.0, curve.colour);
            }
        }
    }

    /// A strip for each value of `x`, which tells of every curve there.
    fn add_tips<B: DrawingBackend>(&self, pen: &mut Pen<B>) {
        let CurvePlot { x, curves, .. } = self.plot;
        let mut points: Vec<&Point> = curves.iter().flat_map(|curve| &curve.points).collect();
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        let strips: Vec<&[&Point]> = points.chunk_by(|a, b| a.x == b.x).collect();
        let mut left = x.low;
        for (at, strip) in strips.iter().enumerate() {
            let next = strips.get(at + 1);
            let right = next.map_or(x.high, |next| next[0].x.midpoint(strip[0].x));
            let lines: Vec<&str> = strip.iter().map(|point| point.tip.as_str()).collect();
            let top_left = spot(x.place(left, self.across), self.up.end);
            let bottom_right = spot(x.place(right, self.across), self.up.start);
            pen.tip(top_left, bottom_right, lines.join("\n"));
            left = right;
        }
    }
}
