//! Charts: a title, a legend, and panels that a PNG lays side by side and a page lets flow.

mod axis;
mod bars;
mod colour;
mod curves;
mod font;
mod geometry;
mod heat;
mod pen;
mod picture;
mod svg;
mod text_style;

pub use axis::ChartAxis;
pub use bars::{Bar, Bars};
pub use colour::Colour;
pub use curves::{Curve, CurvePlot, Goal, Point};
pub use heat::{HeaderSpan, Heat, Patch};
use plotters::prelude::DrawingBackend;

use self::geometry::Size;
use self::pen::Pen;

pub struct Chart {
    /// Without `.png`.
    pub file: String,
    pub title: String,
    /// Who fights. Only a picture says so, since a page opens with that.
    pub line_up: String,
    pub note: String,
    /// How it was worked out, if not as the rest of its report was.
    pub own_method: Option<String>,
    pub legend: Vec<(String, Colour)>,
    pub panels: Vec<Panel>,
}

pub struct Panel {
    pub title: String,
    pub plot: Plot,
}

pub enum Plot {
    Bars(Bars),
    Graph(CurvePlot),
    Heat(Heat),
}

impl Chart {
    /// Only the letters and digits of `file` are kept, so no name leads out of the folder.
    pub fn new(file: &str, title: String, panels: Vec<Panel>) -> Self {
        let file = file
            .chars()
            .take(50)
            .map(|letter| {
                if letter.is_alphanumeric() {
                    letter
                } else {
                    '_'
                }
            })
            .collect();
        Self {
            file,
            title,
            line_up: String::new(),
            note: String::new(),
            own_method: None,
            legend: Vec::new(),
            panels,
        }
    }
}

impl From<Plot> for Panel {
    fn from(plot: Plot) -> Self {
        Self {
            title: String::new(),
            plot,
        }
    }
}

impl Plot {
    /// `width` is what it may take, if it has none of its own.
    fn size(&self, width: f64) -> Size {
        let height = match self {
            Self::Bars(bars) => bars.height(width),
            Self::Graph(graph) => graph.height(width),
            Self::Heat(heat) => return heat.size(),
        };
        Size { width, height }
    }

    fn draw<B: DrawingBackend>(&self, pen: &mut Pen<B>, size: Size) {
        match self {
            Self::Bars(bars) => bars.draw(pen, size),
            Self::Graph(graph) => graph.draw(pen, size),
            Self::Heat(heat) => heat.draw(pen),
        }
    }
}
