//! What the rules say that the cells of a table hold.

use super::Loader;
use crate::dice::Bounds;
use crate::rules::check::distinct;
use crate::rules::syntax::{CellText, MarkText, TableText, TypeText, WordMeaning, WordText};
use crate::rules::{Compound, Type};
use crate::source::{Diagnostic, Result, Span};
use crate::table::{CellKind, CellWords, Contest, Mark, NamedWord, NumberWord};

impl Loader<'_> {
    /// One kind and type for the whole table, or one for each named column.
    pub(super) fn cells(&mut self, text: &TableText) -> Result<(Vec<CellKind>, Vec<Type>)> {
        let CellText::Record(fields) = &text.cells else {
            let (kind, ty) = self.cell(&text.cells, &text.name)?;
            return Ok((vec![kind], vec![ty]));
        };
        if fields.is_empty() {
            let error = Diagnostic::new("this table has no columns").at(&text.name);
            return Err(error.hint("name one, as in `{ range: number }`"));
        }
        distinct("column", fields.iter().map(|field| &field.name))?;
        fields
            .iter()
            .map(|field| self.cell(&field.cell, &text.name))
            .collect()
    }

    fn cell(&mut self, cell: &CellText, table: &Span) -> Result<(CellKind, Type)> {
        match cell {
            CellText::Plain(TypeText::Range(Bounds::ANY)) => Ok((CellKind::Number, Type::Number)),
            CellText::Plain(TypeText::Named(name)) => self.plain_cell(name),
            CellText::Marked(name, marks)
                if marks
                    .iter()
                    .all(|mark| !mark.letters.text().trim().is_empty()) =>
            {
                self.marked_cell(name, marks)
            }
            CellText::OrWords(name, words) => self.worded_cell(name, words),
            CellText::Several(parts) if !parts.is_empty() => {
                let ty = self.compound(Compound {
                    base: None,
                    fields: texts(parts),
                });
                Ok((CellKind::Several(parts.len()), ty))
            }
            CellText::Needed { dice, under, once } => {
                let contest = Contest {
                    dice: dice.clone(),
                    under: *under,
                };
                if *once {
                    return Ok((CellKind::NeededOnce(contest), Type::Number));
                }
                let is_same =
                    |other: &Contest| other.dice.text() == dice.text() && other.under == *under;
                let number = place(&mut self.program.contests, contest.clone(), is_same);
                Ok((CellKind::Needed(contest), Type::Needed(number)))
            }
            _ => {
                let error =
                    Diagnostic::new("cannot tell what the cells of this table hold").at(table);
                Err(error
                    .hint("after `->`, write `number`, `flag`, `dice`, `needed d20` or a choice"))
            }
        }
    }

    fn plain_cell(&mut self, name: &Span) -> Result<(CellKind, Type)> {
        match name.text() {
            "number" => Ok((CellKind::Number, Type::Number)),
            "flag" => Ok((CellKind::Flag, Type::Flag)),
            "dice" => Ok((CellKind::Dice, Type::Dice)),
            _ => {
                let (at, choice) = self.choice(name)?;
                Ok((CellKind::Code(choice, Vec::new()), Type::Choice(at)))
            }
        }
    }

    fn marked_cell(&mut self, name: &Span, marks: &[MarkText]) -> Result<(CellKind, Type)> {
        let (at, choice) = self.choice(name)?;
        let fields = texts(marks.iter().map(|mark| &mark.name));
        let ty = self.compound(Compound {
            base: Some(Type::Choice(at)),
            fields,
        });
        let marks = marks.iter().map(|mark| Mark {
            name: mark.name.text().into(),
            letters: mark.letters.text().into(),
        });
        Ok((CellKind::Code(choice, marks.collect()), ty))
    }

    fn worded_cell(&mut self, name: &Span, declared: &[WordText]) -> Result<(CellKind, Type)> {
        let (plain, base) = self.plain_cell(name)?;
        if !matches!(base, Type::Dice | Type::Number) {
            let error = Diagnostic::new("words can only stand beside `dice` or `number`").at(name);
            return Err(error.hint("make them labels of a choice"));
        }
        let mut words = CellWords::default();
        let mut every_spelling = Vec::new();
        for word in declared {
            let spellings = texts(&word.spellings);
            every_spelling.extend(&word.spellings);
            match &word.meaning {
                WordMeaning::Number(number) => words.numbers.push(NumberWord {
                    number: *number,
                    spellings,
                }),
                WordMeaning::Named(name) => {
                    every_spelling.push(name);
                    words.named.push(NamedWord {
                        name: name.text().to_owned(),
                        spellings,
                    });
                }
            }
        }
        distinct("word", every_spelling)?;
        let fields: Vec<String> = words.named.iter().map(|word| word.name.clone()).collect();
        let ty = if fields.is_empty() {
            base
        } else {
            self.compound(Compound {
                base: Some(base),
                fields,
            })
        };
        Ok((CellKind::OrWords(Box::new(plain), words), ty))
    }

    fn compound(&mut self, compound: Compound) -> Type {
        Type::Compound(place(
            &mut self.program.compounds,
            compound.clone(),
            |other| *other == compound,
        ))
    }
}

fn texts<'a>(spans: impl IntoIterator<Item = &'a Span>) -> Vec<String> {
    spans
        .into_iter()
        .map(|span| span.text().to_owned())
        .collect()
}

/// Where an item is in a list, which gains it if it is new.
fn place<T>(list: &mut Vec<T>, item: T, is_same: impl Fn(&T) -> bool) -> usize {
    list.iter().position(is_same).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
