//! How a piece of text is set, and how much room it takes.

use super::Colour;
use super::font::{Typeface, Weight};
use crate::source::{names, printable};

/// No text on a chart has room for more.
const MOST_LETTERS: usize = 200;

#[derive(Clone, Copy)]
pub struct TextStyle {
    pub face: Typeface,
    pub colour: Colour,
    pub anchor: Anchor,
    pub direction: TextDirection,
}

/// Which part of the text is at its spot.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy)]
pub enum TextDirection {
    Across,
    Upward,
}

impl TextStyle {
    pub const PLAIN: Self = Self::new(12.0, Weight::Regular);
    pub const QUIET: Self = Self::PLAIN.coloured(Colour::QUIET);

    pub const fn new(size: f64, weight: Weight) -> Self {
        Self {
            face: Typeface { size, weight },
            colour: Colour::INK,
            anchor: Anchor::Start,
            direction: TextDirection::Across,
        }
    }

    pub const fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub fn centred(self) -> Self {
        let anchor = Anchor::Middle;
        Self { anchor, ..self }
    }

    pub fn right_aligned(self) -> Self {
        let anchor = Anchor::End;
        Self { anchor, ..self }
    }

    pub fn upward(self) -> Self {
        let direction = TextDirection::Upward;
        Self { direction, ..self }
    }

    pub fn width(self, text: &str) -> f64 {
        self.face.width(&printable(text))
    }

    pub fn widest<'a>(self, texts: impl IntoIterator<Item = &'a String>) -> f64 {
        let widths = texts.into_iter().map(|text| self.width(text));
        widths.fold(0.0, f64::max)
    }

    /// The text, cut short with an ellipsis if it is wider than there is room for.
    pub fn fit(self, text: &str, room: f64) -> String {
        let longest = text.chars().count().min(MOST_LETTERS);
        (2..=longest)
            .rev()
            .map(|letters| names::shortened(text, letters))
            .find(|short| self.width(short) <= room)
            .unwrap_or_else(|| names::shortened(text, 2))
    }
}
