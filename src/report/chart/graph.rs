//! Curves over two axes, as lines or as columns.

use plotters::prelude::DrawingBackend;

use super::pen::{Pen, Spot, TextStyle};
use super::{ChartAxis, Colour};
use crate::stats::Interval;

/// A curve with more points than this is a line without dots.
const MOST_DOTS: usize = 45;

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
    pub chosen: Option<Spot>,
}

impl Goal {
    pub const BAND: Colour = Colour::SERIES[2];
    pub const MARK: Colour = Colour::SERIES[1];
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
    pub fn draw<B: DrawingBackend>(&self, pen: &mut Pen<B>, (width, height): Spot) {
        let labels = self
            .y
            .ticks
            .iter()
            .map(|(_, label)| TextStyle::QUIET.width(label))
            .fold(0.0, f64::max);
        let (across, up) = ((labels + 30.0, width - 12.0), (height - 46.0, 10.0));
        let spot = |x: f64, y: f64| (self.x.place(x, across), self.y.place(y, up));
        self.draw_axes(pen, across, up);
        if let Some(Goal {
            range: Interval { low, high },
            ..
        }) = self.goal
        {
            pen.band(
                &[
                    spot(self.x.low, low),
                    spot(self.x.high, low),
                    spot(self.x.high, high),
                    spot(self.x.low, high),
                ],
                Goal::BAND,
            );
        }
        for (number, Curve { colour, points }) in self.curves.iter().enumerate() {
            if let Some(room) = self.column_room {
                let each = 0.84 * room / self.curves.len() as f64;
                for point in points.iter().filter(|point| point.y > 0.0) {
                    let left = point.x - 0.42 * room + number as f64 * each;
                    let (top, (right, bottom)) = (spot(left, point.y), spot(left + each, 0.0));
                    pen.rectangle(top, (right - 0.5, bottom), *colour);
                }
                continue;
            }
            let edge =
                |end: fn(&Point) -> f64| points.iter().map(move |point| spot(point.x, end(point)));
            if points
                .iter()
                .any(|point| point.interval.high > point.interval.low)
            {
                pen.band(
                    &edge(|point| point.interval.low)
                        .chain(edge(|point| point.interval.high).rev())
                        .collect::<Vec<_>>(),
                    *colour,
                );
            }
            pen.line(&edge(|point| point.y).collect::<Vec<_>>(), 2.0, *colour);
            edge(|point| point.y)
                .filter(|_| points.len() <= MOST_DOTS)
                .for_each(|centre| pen.dot(centre, 3.0, *colour));
        }
        if let Some(Goal {
            chosen: Some((x, y)),
            ..
        }) = self.goal
        {
            pen.dot(spot(x, y), 6.0, Goal::MARK);
        }
        self.add_tips(pen, across, up);
    }

    fn draw_axes<B: DrawingBackend>(&self, pen: &mut Pen<B>, across: Spot, up: Spot) {
        for (tick, label) in &self.y.ticks {
            let y = self.y.place(*tick, up);
            pen.line(
                &[(across.0, y), (across.1, y)],
                1.0,
                if *tick == 0.0 {
                    Colour::GREY
                } else {
                    Colour::RULE
                },
            );
            pen.text((across.0 - 6.0, y), label, TextStyle::QUIET.at(1.0));
        }
        let room = (across.1 - across.0) / self.x.ticks.len().max(1) as f64;
        let widest = self
            .x
            .ticks
            .iter()
            .map(|(_, label)| TextStyle::QUIET.width(label))
            .fold(0.0, f64::max)
            .min(110.0);
        for (tick, label) in self
            .x
            .ticks
            .iter()
            .step_by(((widest + 6.0) / room).ceil().max(1.0) as usize)
        {
            let x = self.x.place(*tick, across);
            pen.line(&[(x, up.0), (x, up.0 + 4.0)], 1.0, Colour::GREY);
            pen.text(
                (x, up.0 + 14.0),
                &TextStyle::QUIET.fit(label, 110.0),
                TextStyle::QUIET.at(0.5),
            );
        }
        let title = TextStyle::PLAIN.at(0.5);
        pen.text(
            (across.0.midpoint(across.1), up.0 + 35.0),
            &title.fit(&self.x.title, across.1 - across.0),
            title,
        );
        pen.text(
            (8.0, up.0.midpoint(up.1)),
            &title.fit(&self.y.title, up.0 - up.1),
            TextStyle {
                is_turned: true,
                ..title
            },
        );
    }

    /// A strip for each value of `x`, which tells of every curve there.
    fn add_tips<B: DrawingBackend>(&self, pen: &mut Pen<B>, across: Spot, up: Spot) {
        let mut points: Vec<&Point> = self.curves.iter().flat_map(|curve| &curve.points).collect();
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        let strips: Vec<&[&Point]> = points.chunk_by(|a, b| a.x == b.x).collect();
        for (at, strip) in strips.iter().enumerate() {
            let edge = |other: Option<&&[&Point]>, end: f64| {
                self.x.place(
                    other.map_or(end, |other| other[0].x.midpoint(strip[0].x)),
                    across,
                )
            };
            let (left, right) = (
                edge(strips.get(at.wrapping_sub(1)), self.x.low),
                edge(strips.get(at + 1), self.x.high),
            );
            pen.tip(
                (left, up.1),
                (right, up.0),
                strip
                    .iter()
                    .map(|point| point.tip.as_str())
                    .collect::<Vec<_>>()
                    .join("\n"),
            );
        }
    }
}
