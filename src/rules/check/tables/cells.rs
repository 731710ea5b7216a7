//! What the rules say that the cells of a table hold.

use super::Loader;
use crate::dice::Bounds;
use crate::rules::check::distinct;
use crate::rules::syntax::{
    CellText, ColumnText, MarkText, PartText, TableText, TypeText, WordMeaning, WordText,
};
use crate::rules::{Compound, CompoundKind, Type};
use crate::source::{Diagnostic, Result, Span};
use crate::table::{CellKind, CellValue, CellWords, Contest, Mark, NamedWord, NumberWord};

/// What the cells of a whole table hold, or those of one named column.
pub(super) struct DeclaredCells {
    pub kind: CellKind,
    pub ty: Type,
    pub default: Option<CellValue>,
}

impl DeclaredCells {
    fn new((kind, ty): (CellKind, Type), default: Option<&Span>) -> Result<Self> {
        let parse = |text: &Span| {
            kind.parse(text.text()).map_err(|error| {
                error
                    .moved_to(text)
                    .note("a default is written as a cell is")
            })
        };
        let default = default.map(parse).transpose()?;
        Ok(Self { kind, ty, default })
    }
}

impl Loader<'_> {
    /// One for the whole table, or one for each named column.
    pub(super) fn cells(&mut self, text: &TableText) -> Result<Vec<DeclaredCells>> {
        let CellText::Record(columns) = &text.cells else {
            let cell = self.cell(&text.cells, &text.name)?;
            return Ok(vec![DeclaredCells::new(cell, text.default.as_ref())?]);
        };
        if columns.is_empty() {
            let error = Diagnostic::new("this table has no columns").at(&text.name);
            return Err(error.hint("name one, as in `{ range: number }`"));
        }
        if let Some(default) = &text.default {
            let error = Diagnostic::new("each named column has a default of its own").at(default);
            return Err(error.hint("move it between the braces, as in `{ range: number = 0 }`"));
        }
        distinct("column", columns.iter().map(|column| &column.name))?;
        let columns = columns.iter().enumerate();
        columns
            .map(|(at, column)| self.column(text, at, column))
            .collect()
    }

    fn column(&mut self, table: &TableText, at: usize, text: &ColumnText) -> Result<DeclaredCells> {
        let mut cell = self.cell(&text.cell, &table.name)?;
        if let Some(axis) = &text.axis {
            cell = self.list_cell(table, at, &text.name, axis, cell)?;
        }
        DeclaredCells::new(cell, text.default.as_ref())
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
            CellText::Several(parts) if !parts.is_empty() => self.cell_of_several(parts, table),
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

    fn cell_of_several(&mut self, parts: &[PartText], table: &Span) -> Result<(CellKind, Type)> {
        let is_nested = |part: &&PartText| matches!(part.cell, CellText::Several(_));
        if let Some(nested) = parts.iter().find(is_nested) {
            let error = Diagnostic::new("a part of a cell cannot have parts of its own");
            return Err(error
                .at(&nested.name)
                .hint("name them all between one pair of brackets"));
        }
        let cells = parts.iter().map(|part| self.cell(&part.cell, table));
        let (kinds, types) = cells.collect::<Result<_>>()?;
        let ty = self.compound(Compound {
            kind: CompoundKind::Several(types),
            fields: texts(parts.iter().map(|part| &part.name)),
        });
        Ok((CellKind::Several(kinds), ty))
    }

    fn marked_cell(&mut self, name: &Span, declared: &[MarkText]) -> Result<(CellKind, Type)> {
        let marks = declared.iter().map(|mark| Mark {
            name: mark.name.text().into(),
            letters: mark.letters.text().into(),
        });
        let (plain, base) = self.plain_cell(name)?;
        let kind = match plain {
            CellKind::Code(choice, _) => CellKind::Code(choice, marks.collect()),
            CellKind::Number => CellKind::MarkedNumber(marks.collect()),
            _ => {
                let error = Diagnostic::new("marks can only follow a number or a label").at(name);
                return Err(error.hint("give the mark a column of its own, as a `flag`"));
            }
        };
        let ty = self.compound(Compound {
            kind: CompoundKind::Marked(base),
            fields: texts(declared.iter().map(|mark| &mark.name)),
        });
        Ok((kind, ty))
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
                kind: CompoundKind::Worded(base),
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
