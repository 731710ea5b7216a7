//! Loading the tables, and the choices that they define.

use std::sync::Arc;

use super::{Replacement, distinct};
use crate::dice::Bounds;
use crate::rules::syntax::{AxisText, CellText, File, TypeText};
use crate::rules::{Compound, Program, Type};
use crate::source::{Diagnostic, Files, Location, Result, Span, limits, names};
use crate::table::{AxisShape, CellKind, Choice, Contest, Keys, Mark, Shape, SheetRef, Table};

/// A program that has its choices and tables, and nothing else yet.
pub(super) fn load(file: &File, files: &Files, location: &Location, replacements: &[Replacement]) -> Result<Program> {
    distinct("choice", file.choices.iter().map(|choice| &choice.name))?;
    distinct(
        "table or view",
        file.tables.iter().map(|table| &table.name).chain(file.views.iter().map(|view| &view.name)),
    )?;
    let table_names = || file.tables.iter().map(|table| table.name.text());
    if let Some(stray) = replacements.iter().find(|new| names::position(table_names(), &new.table).is_none()) {
        return Err(names::unknown("table", &stray.table, table_names()).at(&stray.span));
    }
    let (choices, tables) = (vec![None; file.choices.len()], vec![None; file.tables.len()]);
    let mut loader =
        Loader { file, files, location, replacements, choices, tables, open: Vec::new(), program: Program::default() };
    (0..file.tables.len()).try_for_each(|table| loader.table(table))?;
    file.choices.iter().try_for_each(|choice| loader.choice(&choice.name).map(drop))?;
    let mut program = loader.program;
    program.files = file.tables.iter().map(|table| table.file.text().to_owned()).collect();
    program.choices = loader.choices.into_iter().flatten().collect();
    for (table, keys, cells) in loader.tables.into_iter().flatten() {
        program.tables.push(table);
        program.key_types.push(keys);
        program.cell_types.push(cells);
    }
    Ok(program)
}

/// A table, with the types of its keys and of its cells.
type Loaded = (Arc<Table>, Vec<Type>, Vec<Type>);

struct Loader<'a> {
    file: &'a File,
    files: &'a Files,
    location: &'a Location,
    replacements: &'a [Replacement],
    choices: Vec<Option<Choice>>,
    tables: Vec<Option<Loaded>>,
    /// The tables that wait for a choice from another.
    open: Vec<usize>,
    program: Program,
}

impl Loader<'_> {
    fn choice_number(&self, name: &Span) -> Result<usize> {
        let known = || self.file.choices.iter().map(|choice| choice.name.text());
        known().position(|known| known == name.text()).ok_or_else(|| {
            let (name, error) = (name.text(), names::unknown("choice", name.text(), known()).at(name));
            error.note(format!(
                "declare it as `choice {name} = a, b, c`, or write `{name}: number` for bands of numbers"
            ))
        })
    }

    fn choice(&mut self, name: &Span) -> Result<(usize, Choice)> {
        let at = self.choice_number(name)?;
        let text = &self.file.choices[at];
        if let (None, Some(from)) = (&self.choices[at], &text.from) {
            let known = || self.file.tables.iter().map(|table| table.name.text());
            let table = names::position(known(), from.text());
            self.table(table.ok_or_else(|| names::unknown("table", from.text(), known()).at(from))?)?;
        } else if self.choices[at].is_none() {
            distinct("label", &text.labels)?;
            let labels = text.labels.iter().map(|label| label.text().to_owned()).collect();
            self.choices[at] = Some(Choice::new(name.text(), labels, "the rules".to_owned()));
        }
        let missing = || {
            let error = Diagnostic::new(format!("this table has no `{}` among its labels", name.text()));
            error
                .at(text.from.as_ref().unwrap_or(name))
                .hint(format!("put `{}` between its square brackets", name.text()))
        };
        self.choices[at].clone().map(|choice| (at, choice)).ok_or_else(missing)
    }

    fn table(&mut self, at: usize) -> Result<()> {
        let text = &self.file.tables[at];
        if self.tables[at].is_some() {
            return Ok(());
        }
        if self.open.contains(&at) {
            let error = Diagnostic::new("this table needs a choice that cannot be known until it has been read");
            return Err(error.at(&text.name).hint("list the labels of one of its choices in the rules"));
        }
        self.open.push(at);
        limits::NESTING.check(self.open.len()).map_err(|error| error.at(&text.name))?;
        let (mut axes, keys): (Vec<_>, Vec<_>) =
            text.axes.iter().map(|axis| self.axis(axis, &text.name)).collect::<Result<_>>()?;
        let (kinds, types) = match &text.cells {
            CellText::Record(fields) if fields.is_empty() => {
                return Err(Diagnostic::new("this table has no columns")
                    .at(&text.name)
                    .hint("name one, as in `{ range: number }`"));
            }
            CellText::Record(fields) => {
                distinct("column", fields.iter().map(|(name, _)| name))?;
                let labels = fields.iter().map(|(name, _)| name.text().to_owned()).collect();
                let keys = Keys::Labels(Choice::new(AxisShape::FIELDS, labels, "the rules".to_owned()));
                axes.push(AxisShape { name: AxisShape::FIELDS.to_owned(), keys });
                fields.iter().map(|(_, cell)| self.cell(cell, &text.name)).collect::<Result<_>>()?
            }
            cell => self.cell(cell, &text.name).map(|(kind, ty)| (vec![kind], vec![ty]))?,
        };
        let mut shape = Shape { name: text.name.text().to_owned(), axes, kinds };
        let table = self.read(&mut shape, &text.file)?;
        for (axis, key) in shape.axes.into_iter().zip(&keys) {
            if let (Keys::Defining(choice), Type::Choice(at)) = (axis.keys, key) {
                self.choices[*at] = Some(choice);
            }
        }
        self.tables[at] = Some((Arc::new(table), keys, types));
        self.open.pop();
        Ok(())
    }

    /// Reads the table or its replacement. The rules' own file is read first if it gives a choice its order.
    fn read(&self, shape: &mut Shape, file: &Span) -> Result<Table> {
        let own = (SheetRef::new(self.location, file.text()), file);
        let new = self.replacements.iter().rfind(|new| names::key(&new.table) == names::key(&shape.name));
        let defines = shape.axes.iter().any(|axis| matches!(axis.keys, Keys::Defining(_)));
        let mut read = |(sheet, span): (SheetRef, &Span)| {
            self.files.bytes(&sheet.location).map_err(|error| error.at(span))?;
            let table = Table::read(self.files, &sheet, shape)?;
            for (at, (axis, found)) in shape.axes.iter_mut().zip(&table.frame.axes).enumerate() {
                if let Keys::Defining(choice) = &mut axis.keys {
                    let place = if table.frame.left.contains(&at) { "rows" } else { "columns" };
                    *choice = choice.redefined(found.labels.clone(), format!("the {place} of {}", sheet.short()));
                }
            }
            Ok(table)
        };
        match new {
            None => read(own),
            Some(new) if defines => read(own).and_then(|_| read((new.sheet.clone(), &new.span))),
            Some(new) => read((new.sheet.clone(), &new.span)),
        }
    }

    fn axis(&mut self, axis: &AxisText, table: &Span) -> Result<(AxisShape, Type)> {
        let (keys, ty) = match &axis.kind {
            TypeText::Range(bounds) => (Keys::Bands(Some(*bounds)), Type::Number),
            TypeText::Named(name) if ["number", "band"].contains(&name.text()) => (Keys::Bands(None), Type::Number),
            TypeText::Named(name) => {
                let at = self.choice_number(name)?;
                let from = self.file.choices[at].from.as_ref();
                let keys = match from.is_some_and(|from| names::key(from.text()) == names::key(table.text())) {
                    true => Keys::Defining(Choice::new(name.text(), Vec::new(), String::new())),
                    false => Keys::Labels(self.choice(name)?.1),
                };
                (keys, Type::Choice(at))
            }
        };
        Ok((AxisShape { name: axis.name.text().to_owned(), keys }, ty))
    }

    fn cell(&mut self, cell: &CellText, table: &Span) -> Result<(CellKind, Type)> {
        let texts =
            |spans: &mut dyn Iterator<Item = &Span>| spans.map(|span| span.text().to_owned()).collect::<Vec<_>>();
        Ok(match cell {
            CellText::Plain(TypeText::Range(Bounds::ANY)) => (CellKind::Number, Type::Number),
            CellText::Plain(TypeText::Named(name)) => match name.text() {
                "number" => (CellKind::Number, Type::Number),
                "flag" => (CellKind::Flag, Type::Flag),
                "dice" => (CellKind::Dice, Type::Dice),
                _ => self.choice(name).map(|(at, choice)| (CellKind::Code(choice, Vec::new()), Type::Choice(at)))?,
            },
            CellText::Marked(name, marks) if marks.iter().all(|(_, letters)| !letters.text().trim().is_empty()) => {
                let (at, choice) = self.choice(name)?;
                let compound = Compound { code: Some(at), fields: texts(&mut marks.iter().map(|(name, _)| name)) };
                let marks = marks
                    .iter()
                    .map(|(name, letters)| Mark { name: name.text().into(), letters: letters.text().into() });
                (CellKind::Code(choice, marks.collect()), self.compound(compound))
            }
            CellText::Several(parts) if !parts.is_empty() => (
                CellKind::Several(parts.len()),
                self.compound(Compound { code: None, fields: texts(&mut parts.iter()) }),
            ),
            CellText::Needed { dice, under, once } => {
                let contest = Contest { dice: dice.clone(), under: *under };
                if *once {
                    return Ok((CellKind::NeededOnce(contest), Type::Number));
                }
                let same = |other: &Contest| other.dice.text() == dice.text() && other.under == *under;
                (CellKind::Needed(contest.clone()), Type::Needed(place(&mut self.program.contests, contest, same)))
            }
            _ => {
                let error = Diagnostic::new("cannot tell what the cells of this table hold").at(table);
                return Err(error.hint("after `->`, write `number`, `flag`, `dice`, `needed d20` or a choice"));
            }
        })
    }

    fn compound(&mut self, compound: Compound) -> Type {
        Type::Compound(place(&mut self.program.compounds, compound.clone(), |other| *other == compound))
    }
}

/// Where an item is in a list, which gains it if it is new.
fn place<T>(list: &mut Vec<T>, item: T, same: impl Fn(&T) -> bool) -> usize {
    list.iter().position(same).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
