//! Text whose parts are struck out, raised or lowered.

use super::grid::Content;

/// A stretch of text in one font.
#[derive(Clone, Debug, Default)]
pub(super) struct TextRun {
    pub text: String,
    pub font: Font,
}

/// As much of a font as changes what a text means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Font {
    pub is_struck: bool,
    pub position: Position,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Position {
    #[default]
    OnTheLine,
    Raised,
    Lowered,
}

/// The text of a cell. What is struck out is dropped, unless nothing else is there.
pub(super) fn content(runs: &[TextRun]) -> Content {
    let mut visible = runs.iter().filter(|run| !run.text.trim().is_empty());
    let is_struck = visible.all(|run| run.font.is_struck);
    let mut text = String::new();
    for run in runs.iter().filter(|run| is_struck || !run.font.is_struck) {
        // A raised or lowered digit is a mark: `14` with a footnote's `1` is not 141. But `d` with a lowered `6` is a die.
        let follows_a_digit = text.ends_with(char::is_numeric);
        match run.font.position {
            Position::Raised => text.extend(with_digits(&run.text, "⁰¹²³⁴⁵⁶⁷⁸⁹")),
            Position::Lowered if follows_a_digit => {
                text.extend(with_digits(&run.text, "₀₁₂₃₄₅₆₇₈₉"))
            }
            Position::Lowered | Position::OnTheLine => text.push_str(&run.text),
        }
    }
    Content {
        is_struck,
        ..Content::plain(text.trim())
    }
}

fn with_digits(text: &str, digits: &str) -> impl Iterator<Item = char> {
    let replaced = |letter: char| digits.chars().nth(letter.to_digit(10)? as usize);
    text.chars()
        .map(move |letter| replaced(letter).unwrap_or(letter))
}
