//! Drawing on a plotters area, in points, with the same calls for a PNG and for SVG.

use std::fmt::Display;
use std::ops::RangeInclusive;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Colour;
use super::font::{Typeface, Weight};
use super::geometry::{Size, Spot, spot};
use super::text_style::{Anchor, TextDirection, TextStyle};
use crate::source::{Diagnostic, Result, printable};

/// Pixels to a point, so that a chart is sharp on a fine screen and in print.
const SCALE: f64 = 2.0;
/// Plotters divides the size of SVG text by this.
const SVG_TEXT: f64 = 1.24;
/// How far the baseline is below the middle of the letters, as a share of their size.
const BASELINE: f64 = 0.36;

/// As plotters has it: across, then down.
type Pixel = (i32, i32);

pub struct Pen<B: DrawingBackend> {
    area: DrawingArea<B, Shift>,
    surface: Surface,
    /// Every spot is counted from here.
    pub origin: Spot,
    tips: Vec<Tip>,
    has_failed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Surface {
    /// Plotters has one font and no smooth thick line, so here we work out those pixels ourselves.
    Bitmap,
    Svg,
}

/// A rectangle, with what hovering over it shows.
pub struct Tip {
    pub top_left: Pixel,
    pub bottom_right: Pixel,
    pub text: String,
}

pub fn cannot_draw(reason: impl Display) -> Diagnostic {
    Diagnostic::new(format!("cannot draw a chart: {reason}"))
}

pub fn in_pixels(size: Size) -> (u32, u32) {
    ((size.width * SCALE) as u32, (size.height * SCALE) as u32)
}

fn rgb(Colour(red, green, blue): Colour) -> RGBColor {
    RGBColor(red, green, blue)
}

impl<B: DrawingBackend> Pen<B> {
    pub fn new(backend: B, surface: Surface) -> Self {
        Self {
            area: backend.into_drawing_area(),
            surface,
            origin: Spot::default(),
            tips: Vec::new(),
            has_failed: false,
        }
    }

    /// Ends the drawing, and gives its tips.
    pub fn finish(self) -> Result<Vec<Tip>> {
        if self.has_failed {
            return Err(cannot_draw("plotters refused a shape"));
        }
        Ok(self.tips)
    }

    pub fn rectangle(&mut self, from: Spot, to: Spot, colour: Colour) {
        let corners = [self.pixel(from), self.pixel(to)];
        let shape = Rectangle::new(corners, rgb(colour).filled());
        self.has_failed |= self.area.draw(&shape).is_err();
    }

    /// It lets what is under it show through.
    pub fn band(&mut self, corners: &[Spot], colour: Colour) {
        let shape = Polygon::new(self.pixels(corners), rgb(colour).mix(0.2).filled());
        self.has_failed |= self.area.draw(&shape).is_err();
    }

    pub fn line(&mut self, spots: &[Spot], width: f64, colour: Colour) {
        if self.surface == Surface::Bitmap {
            for ends in spots.windows(2) {
                self.paint_segment(ends[0], ends[1], width, colour);
            }
            return;
        }
        let style = rgb(colour).stroke_width((width * SCALE) as u32);
        let shape = PathElement::new(self.pixels(spots), style);
        self.has_failed |= self.area.draw(&shape).is_err();
    }

    /// A thin, straight line.
    pub fn rule(&mut self, from: Spot, to: Spot, colour: Colour) {
        self.line(&[from, to], 1.0, colour);
    }

    pub fn dashed_rule(&mut self, from: Spot, to: Spot, colour: Colour) {
        const DASH_AND_GAP: f64 = 10.0;
        let across = to.x - from.x;
        let down = to.y - from.y;
        let dashes = (across.hypot(down) / DASH_AND_GAP).ceil();
        let after = |done: f64| from.moved(across * done / dashes, down * done / dashes);
        for dash in 0..dashes as u32 {
            let start = f64::from(dash);
            self.rule(after(start), after(start + 0.6), colour);
        }
    }

    pub fn dot(&mut self, centre: Spot, radius: f64, colour: Colour) {
        if self.surface == Surface::Bitmap {
            return self.paint_segment(centre, centre, 2.0 * radius, colour);
        }
        let radius = (radius * SCALE) as u32;
        let shape = Circle::new(self.pixel(centre), radius, rgb(colour).filled());
        self.has_failed |= self.area.draw(&shape).is_err();
    }

    /// The spot is level with the middle of the letters.
    pub fn text(&mut self, at: Spot, text: &str, style: TextStyle) {
        let text = printable(text);
        match self.surface {
            Surface::Bitmap => self.paint_text(at, &text, style),
            Surface::Svg => self.svg_text(at, &text, style),
        }
    }

    /// Text that is cut short where it is wider than `room`.
    pub fn text_within(&mut self, at: Spot, text: &str, style: TextStyle, room: f64) {
        self.text(at, &style.fit(text, room), style);
    }

    pub fn tip(&mut self, from: Spot, to: Spot, text: String) {
        self.tips.push(Tip {
            top_left: self.pixel(from),
            bottom_right: self.pixel(to),
            text,
        });
    }

    fn scaled(&self, at: Spot) -> Spot {
        spot(
            (self.origin.x + at.x) * SCALE,
            (self.origin.y + at.y) * SCALE,
        )
    }

    fn pixel(&self, at: Spot) -> Pixel {
        let Spot { x, y } = self.scaled(at);
        (x.round() as i32, y.round() as i32)
    }

    fn pixels(&self, spots: &[Spot]) -> Vec<Pixel> {
        spots.iter().map(|at| self.pixel(*at)).collect()
    }

    fn cover(&mut self, pixel: Pixel, colour: Colour, share: f64) {
        if share > 0.0 {
            let colour = rgb(colour).mix(share.min(1.0));
            self.has_failed |= self.area.draw_pixel(pixel, &colour).is_err();
        }
    }

    /// Covers each pixel by how near it is to the segment.
    fn paint_segment(&mut self, from: Spot, to: Spot, width: f64, colour: Colour) {
        let from = self.scaled(from);
        let to = self.scaled(to);
        let reach = width * SCALE / 2.0 + 0.5;
        for x in pixels_around(from.x, to.x, reach) {
            for y in pixels_around(from.y, to.y, reach) {
                let distance = distance_to_segment(spot(x.into(), y.into()), from, to);
                self.cover((x, y), colour, reach - distance);
            }
        }
    }

    fn paint_text(&mut self, at: Spot, text: &str, style: TextStyle) {
        let (x, y) = self.pixel(at);
        let size = style.face.size * SCALE;
        let share_before = match style.anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => 0.5,
            Anchor::End => 1.0,
        };
        let back = (style.width(text) * SCALE * share_before) as i32;
        let baseline = (size * BASELINE) as i32;
        let face = Typeface { size, ..style.face };
        face.paint(text, |right, down, share| {
            let along = right - back;
            let below = down + baseline;
            let pixel = match style.direction {
                TextDirection::Across => (x + along, y + below),
                TextDirection::Upward => (x + below, y - along),
            };
            self.cover(pixel, style.colour, share);
        });
    }

    fn svg_text(&mut self, at: Spot, text: &str, style: TextStyle) {
        let weight = match style.face.weight {
            Weight::Regular => FontStyle::Normal,
            Weight::Bold => FontStyle::Bold,
        };
        let turn = match style.direction {
            TextDirection::Across => FontTransform::None,
            TextDirection::Upward => FontTransform::Rotate270,
        };
        let side = match style.anchor {
            Anchor::Start => HPos::Left,
            Anchor::Middle => HPos::Center,
            Anchor::End => HPos::Right,
        };
        let family = "DejaVu Sans, Verdana, sans-serif".into();
        let font = FontDesc::new(family, style.face.size * SCALE * SVG_TEXT, weight)
            .transform(turn)
            .color(&rgb(style.colour))
            .pos(Pos::new(side, VPos::Center));
        self.has_failed |= self.area.draw_text(text, &font, self.pixel(at)).is_err();
    }
}

fn pixels_around(one: f64, other: f64, reach: f64) -> RangeInclusive<i32> {
    let first = (one.min(other) - reach).floor() as i32;
    let last = (one.max(other) + reach).ceil() as i32;
    first..=last
}

fn distance_to_segment(at: Spot, from: Spot, to: Spot) -> f64 {
    let segment = to.moved(-from.x, -from.y);
    let offset = at.moved(-from.x, -from.y);
    let squared_length = (segment.x * segment.x + segment.y * segment.y).max(1e-9);
    let projection = offset.x * segment.x + offset.y * segment.y;
    let along = (projection / squared_length).clamp(0.0, 1.0);
    let gap = offset.moved(-along * segment.x, -along * segment.y);
    (gap.x.powi(2) + gap.y.powi(2)).sqrt()
}
