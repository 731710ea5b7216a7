//! An error or a warning: what is wrong, where, and what to do.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::{Span, names, printable};

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// Something wrong with the input. Displaying it shows the place, an excerpt and a fix.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Parts>);

/// What a caller may need to tell apart.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ErrorKind {
    /// A table was read at a label that it lacks.
    MissingLabel,
    /// A table was found, and a cell of it cannot be read.
    Cell,
    /// A new value was to be written into a cell that holds a formula.
    Formula,
    /// A new value was to be written into a part of a merged cell.
    Merged,
    /// The work was stopped through its [`Cancel`](super::Cancel).
    Cancelled,
    /// An exact answer was asked for, and only sampling can give one.
    TooLargeToSolve,
    /// Sampling stopped at the cap on trials, short of the precision that was asked for.
    Imprecise,
    /// Too few trials lie behind a mean for its interval to be trusted.
    FewTrials,
    /// The way of sampling that was forced cannot take this fight.
    BackendUnavailable,
    /// The system would not start as many threads as were asked for.
    Threads,
    /// Text does not have the form of dice, and may be something else.
    NotDice,
    /// Nothing has the name that was used.
    UnknownName,
    /// A question that names no game has a word that only some game's rules could give a meaning.
    NeedsRules,
    /// A designer's sheets do not have the tables of the game that was named, and do have some of another.
    FitsAnotherGame,
    /// A scenario has neither a baseline nor an expectation.
    NothingToCheck,
    DamagedBaseline,
    VariedTwice,
    /// A tuning has no target, no objective and no expectation.
    NoTarget,
    /// No rule reads a stat that one unit is given.
    UnreadStat,
    /// No rule reads a setting, an edited cell or a replaced table.
    UnreadInput,
    /// No rule can ever put a side out.
    CannotBeWon,
    /// Every fight ended undecided, although it could have been won.
    NeverWon,
    #[default]
    Other,
}

#[derive(Clone, Debug, Default)]
struct Parts {
    kind: ErrorKind,
    message: String,
    span: Option<Span>,
    hint: Option<String>,
    notes: Vec<String>,
    /// Further mistakes that the same run found.
    others: Vec<Diagnostic>,
}

impl Diagnostic {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Parts {
            message: message.into(),
            ..Parts::default()
        }))
    }

    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    pub(crate) fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Gives the place, unless a closer one is known already.
    pub(crate) fn at(mut self, span: &Span) -> Self {
        self.0.span.get_or_insert_with(|| span.with_quotes());
        self
    }

    /// A few words to stand beside the marked text.
    pub(crate) fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// Hints at the known name nearest to `name`, if any is near.
    pub(crate) fn suggest<S: AsRef<str>>(
        self,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        match names::nearest(name, known) {
            Some(nearest) => self.hint(format!("did you mean `{nearest}`?")),
            None => self,
        }
    }

    /// Moves the diagnostic to a place that shows more of what surrounds it.
    pub(crate) fn moved_to(mut self, span: &Span) -> Self {
        self.0.span = Some(span.clone());
        self
    }

    pub(super) fn followed_by(mut self, others: impl IntoIterator<Item = Self>) -> Self {
        self.0.others.extend(others);
        self
    }

    /// This mistake and those that came with it, each by itself.
    pub(crate) fn into_each(mut self) -> Vec<Self> {
        let others = std::mem::take(&mut self.0.others);
        [self].into_iter().chain(others).collect()
    }

    /// Whether the two say the same of the same place.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let place = |diagnostic: &Self| diagnostic.0.span.as_ref().map(Span::place);
        self.0.message == other.0.message && place(self) == place(other)
    }

    /// The first line, without the place or the fix.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub(crate) fn span(&self) -> Option<&Span> {
        self.0.span.as_ref()
    }

    pub(crate) fn fix(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    pub(crate) fn notes(&self) -> impl Iterator<Item = &str> {
        self.0.notes.iter().map(String::as_str)
    }

    fn write_excerpt(&self, out: &mut fmt::Formatter, span: &Span, number: &str) -> fmt::Result {
        let Excerpt {
            before,
            marked,
            after,
        } = Excerpt::of(span);
        let margin = " ".repeat(number.len());
        let indent = " ".repeat(before.width());
        let marks = "^".repeat(marked.width().max(1));
        write!(out, "\n{margin}┌─ {}", printable(&span.place()))?;
        write!(out, "\n{number}│ {before}{marked}{after}")?;
        write!(out, "\n{margin}│ {indent}{marks}")?;
        if let Some(hint) = &self.0.hint {
            write!(out, " {}", bounded(hint))?;
        }
        Ok(())
    }
}

/// The line on which a span starts, as far as there is room to show it.
struct Excerpt {
    before: String,
    marked: String,
    after: String,
}

impl Excerpt {
    const MOST_LETTERS: usize = 90;

    fn of(span: &Span) -> Self {
        let text = &span.source.text;
        let first_line = |text: &str| {
            let line = text.lines().next().unwrap_or("");
            printable(&names::shortened(line, Self::MOST_LETTERS))
        };
        let before = text[..span.range.start].rsplit('\n').next().unwrap_or("");
        let before = match before.char_indices().nth_back(Self::MOST_LETTERS) {
            Some((cut, _)) => format!("…{}", &before[cut..]),
            None => before.to_owned(),
        };
        let is_one_line = !span.text().contains('\n');
        let after = if is_one_line {
            &text[span.range.end..]
        } else {
            ""
        };
        Self {
            before: printable(&before),
            marked: first_line(span.text()),
            after: first_line(after),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parts = &self.0;
        let number = match &parts.span {
            Some(span) if span.source.has_lines => format!("{:>2}", span.line_and_column().0),
            _ => "  ".to_owned(),
        };
        out.write_str(&bounded(&parts.message))?;
        if let Some(span) = &parts.span {
            self.write_excerpt(out, span, &number)?;
        }
        let margin = " ".repeat(number.len());
        let unplaced_hint = parts.hint.iter().filter(|_| parts.span.is_none());
        for note in unplaced_hint.chain(&parts.notes) {
            write!(out, "\n{margin}= {}", bounded(note))?;
        }
        for other in &parts.others {
            write!(out, "\n{other}")?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostic {}

fn bounded(text: &str) -> String {
    printable(&names::shortened(text, 1_000))
}
