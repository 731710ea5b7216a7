//! Loading the tables, and the choices that they define.

mod agreement;
mod cells;
mod choices;
mod listed_choices;
mod lists;

use std::sync::Arc;

use self::listed_choices::ListedChoices;
pub(super) use self::listed_choices::NamedLabels;
use super::{Replacement, distinct, unused_step};
use crate::rules::syntax::{AxisText, CellText, RulesText, TableText, TypeText};
use crate::rules::{Program, TableAxis, Type};
use crate::source::{Diagnostic, Files, Mistakes, Result, Span, limits, names};
use crate::table::{AxisShape, Choice, Keys, Shape, SheetRef, Table};

/// A program that has its choices and tables, and nothing else yet.
pub(super) struct LoadedTables {
    pub program: Program,
    /// For each choice, whether its rules may name labels that no table has.
    pub takes_any_label: Vec<bool>,
    pub listed_choices: ListedChoices,
}

pub(super) fn load(
    file: &RulesText,
    files: &Files,
    replacements: &[Replacement],
) -> Result<LoadedTables> {
    distinct("choice", file.choices.iter().map(|choice| &choice.name))?;
    let table_names = || file.tables.iter().map(|table| &table.name);
    distinct(
        "table or view",
        table_names().chain(file.views.iter().map(|view| &view.name)),
    )?;
    let mut mistakes = Mistakes::default();
    for new in replacements {
        let known = || table_names().map(Span::text);
        if names::position(known(), &new.table).is_none() {
            mistakes.add(names::unknown("table", &new.table, known()).at(&new.span));
        }
    }
    let mut loader = Loader {
        file,
        files,
        replacements,
        choices: vec![None; file.choices.len()],
        tables: vec![None; file.tables.len()],
        waiting: Vec::new(),
        program: Program::default(),
    };
    for table in 0..file.tables.len() {
        mistakes.keep(loader.table(table));
    }
    for choice in &file.choices {
        mistakes.keep(loader.choice(&choice.name));
    }
    mistakes.finish()?;
    loader.finish()
}

#[derive(Clone)]
struct LoadedTable {
    table: Arc<Table>,
    shape: Shape,
    key_types: Vec<Type>,
    cell_types: Vec<Type>,
}

struct Loader<'a> {
    file: &'a RulesText,
    files: &'a Files,
    replacements: &'a [Replacement],
    choices: Vec<Option<Choice>>,
    tables: Vec<Option<Result<LoadedTable>>>,
    /// The tables that wait for a choice from another.
    waiting: Vec<usize>,
    program: Program,
}

/// An axis as the rules declare it.
struct DeclaredAxis {
    shape: AxisShape,
    ty: Type,
    /// If the table may have other labels than those of `shape`, the labels that help to find it.
    hints: Option<Choice>,
}

impl Loader<'_> {
    fn table(&mut self, at: usize) -> Result<()> {
        let text = &self.file.tables[at];
        if let Some(loaded) = &self.tables[at] {
            return loaded.as_ref().map(drop).map_err(Diagnostic::clone);
        }
        if self.waiting.contains(&at) {
            let error = Diagnostic::new(
                "this table needs a choice that cannot be known until it has been read",
            );
            return Err(error
                .at(&text.name)
                .hint("list the labels of one of its choices in the rules"));
        }
        limits::NESTING
            .check(self.waiting.len() + 1)
            .map_err(|error| error.at(&text.name))?;
        self.waiting.push(at);
        let loaded = self.load_table(text);
        self.waiting.pop();
        self.tables[at] = Some(loaded.clone());
        loaded.map(drop)
    }

    fn load_table(&mut self, text: &TableText) -> Result<LoadedTable> {
        let axes = Mistakes::collect(text.axes.iter().map(|axis| self.axis(axis, &text.name)))?;
        let cells = self.cells(text)?;
        let cell_types: Vec<Type> = cells.iter().map(|cells| cells.ty).collect();
        let mut shape = Shape {
            name: text.name.text().to_owned(),
            axes: axes
                .iter()
                .map(|axis| axis.shape.clone())
                .chain(named_columns(text))
                .collect(),
            kinds: cells.iter().map(|cells| cells.kind.clone()).collect(),
            defaults: cells.into_iter().map(|cells| cells.default).collect(),
        };
        let table = self.read(text, &shape, &axes)?;
        for (at, axis) in axes.iter().enumerate() {
            if let Type::Choice(choice) = axis.ty
                && self.file.choices[choice].from.is_some()
            {
                self.take_labels(choice, &table, at);
                shape.axes[at] = opened(&axis.shape);
            }
        }
        self.take_listed_labels(&table, &cell_types);
        let key_types = axes.iter().map(|axis| axis.ty).collect();
        Ok(LoadedTable {
            table: Arc::new(table),
            shape,
            key_types,
            cell_types,
        })
    }

    fn replacement(&self, table: &str) -> Option<&Replacement> {
        self.replacements
            .iter()
            .rfind(|new| names::key(&new.table) == names::key(table))
    }

    /// Reads the table or its replacement: with the labels that are known if it has just those, and else with its own.
    fn read(&self, text: &TableText, shape: &Shape, axes: &[DeclaredAxis]) -> Result<Table> {
        let (sheet, span) = match self.replacement(&shape.name) {
            Some(new) => (new.sheet.clone(), &new.span),
            None => (
                SheetRef::new(
                    self.files,
                    self.file.location_of(&text.file),
                    text.file.text(),
                ),
                &text.file,
            ),
        };
        self.files
            .bytes(&sheet.location)
            .map_err(|error| error.at(span))?;
        let with_known_labels = Table::read(self.files, &sheet, shape);
        let fits = with_known_labels
            .as_ref()
            .is_ok_and(|table| table.warnings.is_empty());
        if fits || axes.iter().all(|axis| axis.hints.is_none()) {
            return with_known_labels;
        }
        let mut open = shape.clone();
        for (shape, axis) in open.axes.iter_mut().zip(axes) {
            if let Some(hints) = &axis.hints {
                shape.keys = Keys::Defining(hints.clone());
            }
        }
        let with_own_labels = Table::read(self.files, &sheet, &open);
        if with_own_labels.is_err() && with_known_labels.is_ok() {
            with_known_labels
        } else {
            with_own_labels
        }
    }

    fn axis(&mut self, axis: &AxisText, table: &Span) -> Result<DeclaredAxis> {
        let shape = |keys| AxisShape {
            name: axis.name.text().to_owned(),
            keys,
        };
        let of_bands = |cover| DeclaredAxis {
            shape: shape(Keys::Bands(cover)),
            ty: Type::Number,
            hints: None,
        };
        let name = match &axis.kind {
            TypeText::Range(bounds) => return Ok(of_bands(Some(*bounds))),
            TypeText::Named(name) if ["number", "band"].contains(&name.text()) => {
                return Ok(of_bands(None));
            }
            TypeText::Named(name) => name,
        };
        let choice = self.choice_number(name)?;
        let keys = self.keys_of(choice, table)?;
        let hints = match &keys {
            Keys::Labels(known) if self.is_open(choice) => Some(self.hints(choice, known)),
            _ => None,
        };
        Ok(DeclaredAxis {
            shape: shape(keys),
            ty: Type::Choice(choice),
            hints,
        })
    }

    fn finish(self) -> Result<LoadedTables> {
        let takes_any_label = (0..self.choices.len())
            .map(|choice| self.takes_any_label(choice) || self.is_from_lists(choice))
            .collect();
        let listed_choices = self.listed_choices();
        let choices: Vec<Choice> = (0..self.choices.len())
            .filter_map(|choice| self.finished_choice(choice))
            .collect();
        let mut program = Program {
            choices,
            ..self.program
        };
        program.files = self
            .file
            .tables
            .iter()
            .map(|table| table.file.clone())
            .collect();
        for loaded in self.tables.into_iter().flatten().flatten() {
            program.tables.push(loaded.table);
            program.shapes.push(loaded.shape);
            program.key_types.push(loaded.key_types);
            program.cell_types.push(loaded.cell_types);
        }
        for choice in 0..program.choices.len() {
            for on in program.axes_of(choice).collect::<Vec<_>>() {
                place_labels(&mut program, choice, on);
            }
        }
        let warnings = agreement::check(&program)?;
        program.warnings.extend(warnings);
        let axes = self.file.tables.iter().flat_map(|table| &table.axes);
        program.warnings.extend(axes.filter_map(unused_step));
        Ok(LoadedTables {
            program,
            takes_any_label,
            listed_choices,
        })
    }
}

/// The last axis of a table whose columns have names.
fn named_columns(text: &TableText) -> Option<AxisShape> {
    let CellText::Record(fields) = &text.cells else {
        return None;
    };
    let labels = fields
        .iter()
        .map(|field| field.name.text().to_owned())
        .collect();
    let keys = Keys::Labels(Choice::new(
        AxisShape::FIELDS,
        labels,
        "the rules".to_owned(),
    ));
    Some(AxisShape {
        name: AxisShape::FIELDS.to_owned(),
        keys,
    })
}

/// The axis with its labels as no more than hints.
fn opened(axis: &AxisShape) -> AxisShape {
    let keys = axis
        .keys
        .choice()
        .map_or(axis.keys.clone(), |known| Keys::Defining(known.clone()));
    AxisShape {
        name: axis.name.clone(),
        keys,
    }
}

fn place_labels(program: &mut Program, choice: usize, on: TableAxis) {
    let choice = &program.choices[choice];
    let labels = &program.tables[on.table].frame.axes[on.axis].labels;
    if choice.labels().starts_with(labels) {
        return;
    }
    let mut places = vec![None; choice.labels().len()];
    for (place, label) in labels.iter().enumerate() {
        if let Some(label) = choice.find(label) {
            places[label] = Some(place);
        }
    }
    program.label_places.insert(on, places);
}
