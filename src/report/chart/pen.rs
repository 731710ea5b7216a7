//! Drawing on a plotters area, in points, with the same calls for a PNG and for SVG.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Colour, font};
use crate::source::printable;

/// Pixels to a point, so that a chart is sharp on a fine screen and in print.
pub const SCALE: f64 = 2.0;
/// Plotters divides the size of SVG text by this.
const SVG_TEXT: f64 = 1.24;

pub type Spot = (f64, f64);

pub struct Pen<B: DrawingBackend> {
    area: DrawingArea<B, Shift>,
    /// Plotters has one font and no smooth thick line, so on a bitmap we work out those pixels ourselves.
    is_bitmap: bool,
    pub origin: Spot,
    /// Rectangles in pixels, each with what hovering over it shows.
    pub tips: Vec<([(i32, i32); 2], String)>,
    pub has_failed: bool,
}

#[derive(Clone, Copy)]
pub struct TextStyle {
    pub size: f64,
    pub colour: Colour,
    pub is_bold: bool,
    /// Which part of the text is at the spot: 0 its start, 0.5 its middle, 1 its end.
    pub anchor: f64,
    /// Whether it reads from the bottom up.
    pub is_turned: bool,
}

impl TextStyle {
    pub const PLAIN: Self = Self {
        size: 12.0,
        colour: Colour::INK,
        is_bold: false,
        anchor: 0.0,
        is_turned: false,
    };
    pub const QUIET: Self = Self {
        colour: Colour::QUIET,
        ..Self::PLAIN
    };

    pub fn at(self, anchor: f64) -> Self {
        Self { anchor, ..self }
    }

    pub fn width(self, text: &str) -> f64 {
        font::width(text, self.size, self.is_bold)
    }

    pub fn fit(self, text: &str, room: f64) -> String {
        font::fitted(text, room, self.size, self.is_bold)
    }
}

fn rgb(Colour(red, green, blue): Colour) -> RGBColor {
    RGBColor(red, green, blue)
}

impl<B: DrawingBackend> Pen<B> {
    pub fn new(backend: B, is_bitmap: bool) -> Self {
        Self {
            area: backend.into_drawing_area(),
            is_bitmap,
            origin: (0.0, 0.0),
            tips: Vec::new(),
            has_failed: false,
        }
    }

    fn exactly(&self, (x, y): Spot) -> Spot {
        ((self.origin.0 + x) * SCALE, (self.origin.1 + y) * SCALE)
    }

    fn pixel(&self, spot: Spot) -> (i32, i32) {
        let (x, y) = self.exactly(spot);
        (x.round() as i32, y.round() as i32)
    }

    fn cover(&mut self, pixel: (i32, i32), colour: Colour, share: f64) {
        if share > 0.0 {
            self.has_failed |= self
                .area
                .draw_pixel(pixel, &rgb(colour).mix(share.min(1.0)))
                .is_err();
        }
    }

    pub fn rectangle(&mut self, from: Spot, to: Spot, colour: Colour) {
        self.has_failed |= self
            .area
            .draw(&Rectangle::new(
                [self.pixel(from), self.pixel(to)],
                rgb(colour).filled(),
            ))
            .is_err();
    }

    /// It lets what is under it show through.
    pub fn band(&mut self, corners: &[Spot], colour: Colour) {
        let corners: Vec<_> = corners.iter().map(|spot| self.pixel(*spot)).collect();
        self.has_failed |= self
            .area
            .draw(&Polygon::new(corners, rgb(colour).mix(0.2).filled()))
            .is_err();
    }

    pub fn line(&mut self, spots: &[Spot], width: f64, colour: Colour) {
        if self.is_bitmap {
            return spots
                .windows(2)
                .for_each(|ends| self.stroke(ends[0], ends[1], width, colour));
        }
        let path: Vec<_> = spots.iter().map(|spot| self.pixel(*spot)).collect();
        self.has_failed |= self
            .area
            .draw(&PathElement::new(
                path,
                rgb(colour).stroke_width((width * SCALE) as u32),
            ))
            .is_err();
    }

    pub fn dot(&mut self, spot: Spot, radius: f64, colour: Colour) {
        if self.is_bitmap {
            return self.stroke(spot, spot, 2.0 * radius, colour);
        }
        self.has_failed |= self
            .area
            .draw(&Circle::new(
                self.pixel(spot),
                (radius * SCALE) as u32,
                rgb(colour).filled(),
            ))
            .is_err();
    }

    /// Covers each pixel by how near it is to the segment.
    fn stroke(&mut self, from: Spot, to: Spot, width: f64, colour: Colour) {
        let ((ax, ay), (bx, by), reach) = (
            self.exactly(from),
            self.exactly(to),
            width * SCALE / 2.0 + 0.5,
        );
        let (dx, dy) = (bx - ax, by - ay);
        let around =
            |a: f64, b: f64| (a.min(b) - reach).floor() as i32..=(a.max(b) + reach).ceil() as i32;
        for (x, y) in around(ax, bx).flat_map(|x| around(ay, by).map(move |y| (x, y))) {
            let (px, py) = (f64::from(x) - ax, f64::from(y) - ay);
            let along = ((px * dx + py * dy) / (dx * dx + dy * dy).max(1e-9)).clamp(0.0, 1.0);
            self.cover(
                (x, y),
                colour,
                reach - ((px - along * dx).powi(2) + (py - along * dy).powi(2)).sqrt(),
            );
        }
    }

    /// The spot is level with the middle of the letters.
    pub fn text(&mut self, spot: Spot, text: &str, style: TextStyle) {
        let (text, (x, y), size) = (printable(text), self.pixel(spot), style.size * SCALE);
        if self.is_bitmap {
            let (back, down) = (
                (style.width(&text) * SCALE * style.anchor) as i32,
                (size * 0.36) as i32,
            );
            return font::paint(&text, (size, style.is_bold), |along, across, share| {
                let (along, across) = (along - back, across + down);
                self.cover(
                    if style.is_turned {
                        (x + across, y - along)
                    } else {
                        (x + along, y + across)
                    },
                    style.colour,
                    share,
                );
            });
        }
        let font = FontDesc::new(
            "DejaVu Sans, Verdana, sans-serif".into(),
            size * SVG_TEXT,
            if style.is_bold {
                FontStyle::Bold
            } else {
                FontStyle::Normal
            },
        );
        let font = font.transform(if style.is_turned {
            FontTransform::Rotate270
        } else {
            FontTransform::None
        });
        let side = [HPos::Left, HPos::Center, HPos::Right][(style.anchor * 2.0) as usize];
        self.has_failed |= self
            .area
            .draw_text(
                &text,
                &font
                    .color(&rgb(style.colour))
                    .pos(Pos::new(side, VPos::Center)),
                (x, y),
            )
            .is_err();
    }

    pub fn tip(&mut self, from: Spot, to: Spot, text: String) {
        self.tips.push(([self.pixel(from), self.pixel(to)], text));
    }
}
