//! Tables that have nearly the same labels, where the difference is more likely a slip than meant.

use crate::rules::{Program, TableAxis};
use crate::source::{Diagnostic, Location, Mistakes, Result, names};
use crate::table::Table;

/// The labels along one axis of a table.
#[derive(Clone, Copy)]
struct Labels<'a> {
    program: &'a Program,
    choice: usize,
    on: TableAxis,
}

/// Refuses a misspelt label, and warns of a file that has just the labels of another but for a few.
pub(super) fn check(program: &Program) -> Result<Vec<Diagnostic>> {
    let mut mistakes = Mistakes::default();
    let mut warnings = Vec::new();
    for choice in 0..program.choices.len() {
        let mut axes = program.axes_of(choice).map(|on| Labels {
            program,
            choice,
            on,
        });
        let Some(first) = axes.next() else { continue };
        for other in axes {
            match (&first.lacking_in(other)[..], &other.lacking_in(first)[..]) {
                ([], []) => {}
                (&[usual], &[odd]) if is_slip(first.written(usual), other.written(odd)) => {
                    let is_other_at_fault = first.is_built_in() || !other.is_built_in();
                    mistakes.add(match is_other_at_fault {
                        true => other.misspelt(odd, first, usual),
                        false => first.misspelt(usual, other, odd),
                    });
                }
                (lacking, []) => warnings.extend(other.lacks(lacking, first)),
                ([], lacking) => warnings.extend(first.lacks(lacking, other)),
                _ => {}
            }
        }
    }
    mistakes.finish()?;
    Ok(warnings)
}

/// `level 1` and `level 2` are near too, and are two labels.
pub(super) fn is_slip(one: &str, other: &str) -> bool {
    let digits = |label: &str| {
        label
            .chars()
            .filter(char::is_ascii_digit)
            .collect::<String>()
    };
    let one = names::key(one);
    let other = names::key(other);
    let most_edits = one.len().min(other.len()) / 4;
    digits(&one) == digits(&other) && strsim::damerau_levenshtein(&one, &other) <= most_edits.min(2)
}

impl<'a> Labels<'a> {
    fn table(self) -> &'a Table {
        &self.program.tables[self.on.table]
    }

    fn is_built_in(self) -> bool {
        matches!(self.table().origin.location, Location::BuiltIn(_))
    }

    fn written(self, label: usize) -> &'a str {
        let written = &self.table().frame.axes[self.on.axis].written;
        self.program
            .place_on(self.on, label)
            .map_or("", |place| &written[place])
    }

    /// Those of these labels that the other axis does not have.
    fn lacking_in(self, other: Self) -> Vec<usize> {
        let has = |labels: Self, label: usize| self.program.place_on(labels.on, label).is_some();
        let all = 0..self.program.choices[self.choice].labels().len();
        all.filter(|label| has(self, *label) && !has(other, *label))
            .collect()
    }

    fn misspelt(self, odd: usize, other: Self, usual: usize) -> Diagnostic {
        let word = self.table().frame.line_word(self.on.axis);
        let odd = self.written(odd);
        let usual = other.written(usual);
        let file = self.table().origin.short();
        Diagnostic::new(format!(
            "`{file}` has a {word} `{odd}` where `{}` has `{usual}`",
            other.table().origin.short()
        ))
        .hint(format!("did you mean `{usual}`?"))
        .note("spell it the same way in both")
    }

    fn lacks(self, labels: &[usize], other: Self) -> Option<Diagnostic> {
        if self.is_built_in() {
            return None;
        }
        let word = self.table().frame.line_word(self.on.axis);
        let labels = names::list(
            labels
                .iter()
                .map(|label| format!("`{}`", other.written(*label))),
        );
        let file = self.table().origin.short();
        let message = format!(
            "`{file}` has no {word} for {labels}, which `{}` has",
            other.table().origin.short()
        );
        Some(Diagnostic::new(message).hint("a fight that needs one will stop with an error"))
    }
}
