//! A mistake in the rules that only shows in play.

use super::labelled_axis::{LabelledAxis, off_axis};
use crate::dice::Bounds;
use crate::source::{Diagnostic, Span, limits, names};

#[derive(Clone, Debug)]
pub struct Fault {
    pub span: Span,
    /// Such as ``the rule `wound` ``.
    pub within: String,
    pub cause: Cause,
}

#[derive(Clone, Debug)]
pub enum Cause {
    Overflow,
    /// Only a divisor of 0, or of -1 with the least number, can fail.
    Division,
    /// What is out of range, and the range.
    Range(String, Bounds),
    /// The table, and the numbers that its bands hold.
    Band(String, String),
    /// A number between the single numbers that a table has.
    Gap {
        table: String,
        numbers: String,
    },
    /// The value is the number of the label, or else [`off_axis`] of that.
    Label(LabelledAxis),
    /// The words that the cell may hold.
    Word(Vec<String>),
    Pool,
    EmptyDeck(String),
    Nobody,
    EmptyGroup,
    Requirement(String),
    /// The limit of steps was reached within a `while`.
    Endless,
    /// It was reached in a loop that does end.
    TooManySteps,
}

impl Fault {
    /// `value` is the number that was refused.
    pub fn diagnostic(&self, value: i64) -> Diagnostic {
        let error = self.cause.error(value);
        error.at(&self.span).note(format!("in {}", self.within))
    }
}

impl Cause {
    fn error(&self, value: i64) -> Diagnostic {
        match self {
            Self::Division if value == 0 => Diagnostic::new("this divides by zero")
                .hint("test the divisor first, or use `max(1, ...)`"),
            Self::Overflow | Self::Division => {
                Diagnostic::new("this overflows: the result has more than 18 digits")
                    .hint("hold it down with `min(...)`")
            }
            Self::Range(what, range) => {
                Diagnostic::new(format!("{what} would be {value}, and has to be {range:#}"))
                    .hint("keep it in range with `min`, `max` or `clamp`")
            }
            Self::Band(table, range) => {
                Diagnostic::new(format!("no band of `{table}` holds {value}")).hint(format!(
                    "its bands cover {range}: widen one, or use `clamp`"
                ))
            }
            Self::Gap { table, numbers } => {
                Diagnostic::new(format!("`{table}` has no cell for {value}"))
                    .hint(format!("it has only {numbers}: add {value} to it"))
            }
            Self::Label(axis) => {
                let label = if value < 0 { off_axis(value) } else { value };
                axis.lacks(label as usize)
            }
            Self::Word(words) => {
                let word = &words[(value as usize).clamp(1, words.len()) - 1];
                Diagnostic::new(format!("this cell says `{word}`, which is not a number"))
                    .hint(format!("test `.{word}` of the cell first"))
            }
            Self::Pool => Diagnostic::new(format!("this pool has no die number {value}"))
                .hint("test `size(...)` first"),
            Self::EmptyDeck(deck) => Diagnostic::new(format!("the deck `{deck}` has no card left"))
                .hint(format!("`shuffle({deck})` when `size({deck})` is 0")),
            Self::Nobody => Diagnostic::new("this is nobody, because no figure or side fitted")
                .hint("add `else skip` where it is picked"),
            Self::EmptyGroup => Diagnostic::new("this group has no member")
                .hint("say what to do then, as in `max(...) else 0`"),
            Self::Requirement(message) => Diagnostic::new(message).hint("the rules require this"),
            Self::Endless => {
                let most = names::grouped(limits::STEPS.most);
                let message =
                    format!("this loop does not end within the limit of {most} steps in one trial");
                Diagnostic::new(message)
                    .hint("give it a way to end; if it has one, use fewer figures or rounds")
            }
            Self::TooManySteps => {
                let most = names::grouped(limits::STEPS.most);
                let message = format!("this takes one trial past the limit of {most} steps");
                Diagnostic::new(message)
                    .hint("use fewer figures, fewer repeats or a lower `max_rounds`")
            }
        }
    }
}
