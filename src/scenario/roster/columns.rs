//! What each column of a roster may give, and the heading to look for it under.

use super::{RosterSpec, has_unit_cost_stat};
use crate::rules::{Owner, Program, Type, Variable};
use crate::scenario::Assignment;
use crate::scenario::unit::UnitKey;
use crate::source::{Diagnostic, Mistakes, Result, Span, names};
use crate::table::{Field, FieldKind};

/// The key of `columns` for the column of names, unless the rules have a stat of this name.
const NAME: &str = "name";

/// Of a stat with more labels than this, only those that `columns` names are looked for in columns of their own.
const MOST_LABELS_TO_LOOK_FOR: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Side,
    Count,
    Cost,
    UnitCost,
    Stat,
}

/// A key of a unit that a column may give.
pub(super) struct ColumnKey {
    pub name: String,
    /// Those of the one value that it gives, of a stat that has a value for each label.
    pub labels: Vec<String>,
    pub purpose: Purpose,
    /// The heading that `columns` gives it.
    pub renamed: Option<Span>,
    /// Whether its own name is a heading that `columns` gives to another key.
    pub is_displaced: bool,
}

pub(super) struct Columns {
    pub keys: Vec<ColumnKey>,
    /// One for each key.
    pub fields: Vec<Field>,
    pub names_under: Option<Span>,
}

impl RosterSpec {
    pub(super) fn columns(&self, program: &Program) -> Result<Columns> {
        let mut columns = Columns {
            keys: Vec::new(),
            fields: Vec::new(),
            names_under: None,
        };
        columns.add("side", Purpose::Side, FieldKind::Name);
        columns.add("count", Purpose::Count, FieldKind::Number);
        columns.add("cost", Purpose::Cost, FieldKind::Decimal);
        if !has_unit_cost_stat(program) {
            columns.add(UnitKey::UNIT_COST, Purpose::UnitCost, FieldKind::Decimal);
        }
        for stat in program.inputs(Owner::Figure) {
            columns.add_stat(stat, program);
        }
        let renamings = self.columns.iter();
        Mistakes::collect(renamings.map(|each| columns.rename(each, program)))?;
        columns.give_up_renamed_headings();
        Ok(columns)
    }
}

impl ColumnKey {
    /// With its labels, as in `armour[head]`.
    pub fn title(&self) -> String {
        match self.labels.is_empty() {
            true => self.name.clone(),
            false => format!("{}[{}]", self.name, self.labels.join(",")),
        }
    }
}

impl Columns {
    fn add(&mut self, name: &str, purpose: Purpose, kind: FieldKind) {
        self.add_with_labels(name, &[], purpose, kind);
    }

    fn add_stat(&mut self, stat: &Variable, program: &Program) {
        let family = &stat.family;
        let takes_a_list = family.has_labels() && matches!(stat.ty, Type::Number | Type::Flag);
        let kind = match takes_a_list {
            true => FieldKind::List,
            false => kind_of(stat, program),
        };
        self.add(&family.name, Purpose::Stat, kind);
        if family.has_labels() && family.size() <= MOST_LABELS_TO_LOOK_FOR {
            for place in 0..family.size() {
                self.add_label(stat, &family.labels_at(place), program);
            }
        }
    }

    fn add_label(&mut self, stat: &Variable, labels: &[&str], program: &Program) {
        let kind = kind_of(stat, program);
        self.add_with_labels(&stat.family.name, labels, Purpose::Stat, kind);
    }

    fn add_with_labels(&mut self, name: &str, labels: &[&str], purpose: Purpose, kind: FieldKind) {
        let key = ColumnKey {
            name: name.to_owned(),
            labels: labels.iter().copied().map(str::to_owned).collect(),
            purpose,
            renamed: None,
            is_displaced: false,
        };
        let other_headings: &[&str] = match purpose {
            Purpose::Cost => &["cost per figure", "cost per model", "cost each"],
            Purpose::UnitCost => &["cost per unit", "cost (unit)", "cost (squad)"],
            Purpose::Side | Purpose::Count | Purpose::Stat => &[],
        };
        let mut headings = vec![key.title()];
        headings.extend(other_headings.iter().copied().map(str::to_owned));
        self.fields.push(Field {
            headings,
            kind,
            may_be_names: false,
        });
        self.keys.push(key);
    }

    fn rename(&mut self, renaming: &Assignment, program: &Program) -> Result<()> {
        let name = &renaming.path[0];
        let heading = &renaming.value;
        let whole = self.keys.iter().filter(|key| key.labels.is_empty());
        let known: Vec<&str> = whole.map(|key| key.name.as_str()).collect();
        if names::position(&known, name.text()).is_none() {
            if names::key(name.text()) == NAME {
                self.names_under = Some(heading.clone());
                return Ok(());
            }
            let error = names::unknown("stat", name.text(), &known).at(name);
            return Err(match names::position(&known, heading.text()) {
                Some(_) => error.hint("the stat comes first, and then the column's heading"),
                None => error,
            });
        }
        let at = self.key_for(renaming, program)?;
        self.fields[at].headings = vec![heading.text().to_owned()];
        self.fields[at].may_be_names = true;
        self.keys[at].renamed = Some(heading.clone());
        Ok(())
    }

    /// The place of the key that a line of `columns` names. One for some labels is added if need be.
    fn key_for(&mut self, renaming: &Assignment, program: &Program) -> Result<usize> {
        let titles = self.keys.iter().map(ColumnKey::title);
        if let Some(at) = names::position(titles, &renaming.path_text()) {
            return Ok(at);
        }
        let name = &renaming.path[0];
        let Some(stat) = program.variable(Owner::Figure, name.text()) else {
            return Err(Diagnostic::new(format!("`{}` has no labels", name.text())).at(name));
        };
        let stat = &program.variables[stat];
        let labels = renaming.pattern.as_deref().unwrap_or_default();
        stat.family.places(labels)?;
        self.add_label(
            stat,
            &labels.iter().map(Span::text).collect::<Vec<_>>(),
            program,
        );
        Ok(self.keys.len() - 1)
    }

    /// With `count = "Strength"`, that column is not also the stat `strength`.
    fn give_up_renamed_headings(&mut self) {
        let renamed = self.keys.iter().filter_map(|key| key.renamed.clone());
        let renamed: Vec<Span> = renamed.collect();
        for (key, field) in self.keys.iter_mut().zip(&mut self.fields) {
            let headings = renamed.iter().map(Span::text);
            if key.renamed.is_none() && names::position(headings, &key.title()).is_some() {
                key.is_displaced = true;
                field.headings.clear();
            }
        }
    }
}

fn kind_of(stat: &Variable, program: &Program) -> FieldKind {
    match stat.ty {
        Type::Flag => FieldKind::Flag,
        Type::Dice => FieldKind::Dice,
        Type::Choice(choice) => FieldKind::Label(program.choices[choice].clone()),
        _ => FieldKind::Number,
    }
}
