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
    Requirement(String),
    /// The limit of steps was reached within a `while`.
    Endless,
    /// It was reached in a loop that does end.
    TooManySteps,
}

impl Fault {
    /// `value` is the number that was refused.
    pub fn diagnostic(&self, value: i64) -> Diagnostic {
        let (message, hint): (String, String) = match &self.cause {
            Cause::Division if value == 0 => (
                "this divides by zero".into(),
                "test the divisor first, or use `max(1, ...)`".into(),
            ),
            Cause::Overflow | Cause::Division => (
                "this overflows: the result has more than 18 digits".into(),
                "hold it down with `min(...)`".into(),
            ),
            Cause::Range(what, range) => (
                format!("{what} would be {value}, and has to be {range:#}"),
                "keep it in range with `min`, `max` or `clamp`".into(),
            ),
            Cause::Band(table, range) => (
                format!("no band of `{table}` holds {value}"),
                format!("its bands cover {range}: widen one, or use `clamp`"),
            ),
            Cause::Gap { table, numbers } => (
                format!("`{table}` has no cell for {value}"),
                format!("it has only {numbers}: add {value} to it"),
            ),
            Cause::Label(axis) => {
                let label = if value < 0 { off_axis(value) } else { value };
                return axis
                    .lacks(label as usize)
                    .at(&self.span)
                    .note(format!("in {}", self.within));
            }
            Cause::Word(words) => {
                let word = &words[(value as usize).clamp(1, words.len()) - 1];
                (
                    format!("this cell says `{word}`, which is not a number"),
                    format!("test `.{word}` of the cell first"),
                )
            }
            Cause::Pool => (
                format!("this pool has no die number {value}"),
                "test `size(...)` first".into(),
            ),
            Cause::EmptyDeck(deck) => (
                format!("the deck `{deck}` has no card left"),
                format!("`shuffle({deck})` when `size({deck})` is 0"),
            ),
            Cause::Nobody => (
                "this is nobody, because no figure or side fitted".into(),
                "add `else skip` where it is picked".into(),
            ),
            Cause::Requirement(message) => (message.clone(), "the rules require this".into()),
            Cause::Endless => {
                let most = names::grouped(limits::STEPS.most);
                (
                    format!("this loop does not end within the limit of {most} steps in one trial"),
                    "give it a way to end; if it has one, use fewer figures or rounds".into(),
                )
            }
            Cause::TooManySteps => {
                let most = names::grouped(limits::STEPS.most);
                (
                    format!("this takes one trial past the limit of {most} steps"),
                    "use fewer figures, fewer repeats or a lower `max_rounds`".into(),
                )
            }
        };
        Diagnostic::new(message)
            .at(&self.span)
            .hint(hint)
            .note(format!("in {}", self.within))
    }
}
