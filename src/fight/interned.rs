//! Values that are not numbers, each under a number of its own.

use indexmap::{IndexMap, IndexSet};

use crate::dice::Dice;
use crate::outcome::Forces;
use crate::rules::{Compound, CompoundKind, NOBODY, Program, Type};
use crate::table::CellValue;

#[derive(Clone, Debug, Default)]
pub struct Interned {
    dice: IndexMap<String, Dice>,
    /// Needed rolls, and cells with several values.
    lists: IndexSet<Vec<i64>>,
}

impl Interned {
    pub(super) fn add_dice(&mut self, dice: &Dice) -> i64 {
        self.dice
            .insert_full(dice.text().to_owned(), dice.clone())
            .0 as i64
    }

    /// The number that stands for a cell's value.
    pub(super) fn add(&mut self, value: &CellValue, ty: Type, program: &Program) -> i64 {
        match (value, ty) {
            (CellValue::Several(values), Type::Compound(compound)) => {
                let compound = &program.compounds[compound];
                let parts = values.iter().enumerate();
                let parts = parts.map(|(at, part)| self.add(part, compound.type_of(at), program));
                let parts = parts.collect();
                self.add_list(parts)
            }
            (CellValue::Several(_) | CellValue::List(_), _) => {
                unreachable!("a list is read label by label, and several values are a compound")
            }
            (CellValue::Dice(dice), Type::Compound(_)) => {
                let dice = self.add_dice(dice);
                self.add_list(vec![dice])
            }
            (CellValue::Dice(dice), _) => self.add_dice(dice),
            (CellValue::Word(word), _) => {
                // The first part is never used, but has to be valid as dice.
                let mut parts = vec![0; word + 2];
                parts[0] = self.add_dice(&Dice::number(0));
                parts[word + 1] = 1;
                self.add_list(parts)
            }
            (CellValue::Needed(list), _) | (CellValue::Parts(list), Type::Compound(_)) => {
                self.add_list(list.clone())
            }
            (CellValue::Parts(parts), _) => parts[0],
        }
    }

    /// Makes known every value that a cell can give.
    pub(super) fn add_all_of(&mut self, cell: &CellValue, ty: Type, program: &Program) {
        let (CellValue::List(listed), Type::List(list)) = (cell, ty) else {
            self.add(cell, ty, program);
            return;
        };
        let unlisted = program.list_kind(list).unlisted();
        for value in listed.values().chain([&unlisted]) {
            self.add(value, program.lists[list].item, program);
        }
    }

    fn add_list(&mut self, list: Vec<i64>) -> i64 {
        self.lists.insert_full(list).0 as i64
    }

    pub fn dice(&self) -> impl ExactSizeIterator<Item = &Dice> {
        self.dice.values()
    }

    #[inline]
    pub fn dice_at(&self, number: i64) -> &Dice {
        &self.dice[number as usize]
    }

    pub(super) fn list(&self, number: i64) -> &[i64] {
        &self.lists[number as usize]
    }

    pub(super) fn lists(&self) -> usize {
        self.lists.len()
    }

    /// A value as a designer would write it.
    pub fn text(&self, value: i64, ty: Type, program: &Program, forces: &Forces) -> String {
        match ty {
            _ if ty.may_be_nobody() && value == NOBODY => "nobody".to_owned(),
            Type::Figure => forces.figure_name(value as usize),
            Type::Unit => forces.units[value as usize].name.clone(),
            Type::Side => forces.sides[value as usize].clone(),
            Type::Flag => (value != 0).to_string(),
            Type::Choice(choice) => program.choices[choice]
                .written_label(value as usize)
                .to_owned(),
            Type::Dice => self.dice_at(value).to_string(),
            Type::Needed(_) if self.list(value).is_empty() => "-".to_owned(),
            Type::Needed(_) => {
                let rolls: Vec<String> = self.list(value).iter().map(i64::to_string).collect();
                rolls.join("*")
            }
            Type::Compound(compound) => {
                let text_of = |part, ty| self.text(part, ty, program, forces);
                compound_text(&program.compounds[compound], self.list(value), text_of)
            }
            Type::List(list) => {
                let row = self.text(value, Type::Row(program.lists[list].table), program, forces);
                format!("the {} of {row}", program.list_kind(list).column)
            }
            Type::Row(table) => {
                let table = &program.tables[table];
                let labels = table
                    .frame
                    .written_labels(value as usize * table.kinds.len());
                labels[..labels.len() - 1].join(", ")
            }
            _ => value.to_string(),
        }
    }
}

fn compound_text(
    compound: &Compound,
    parts: &[i64],
    text_of: impl Fn(i64, Type) -> String,
) -> String {
    let flags = compound.fields.iter().zip(&parts[1..]);
    let mut flags = flags.filter(|(_, has)| **has == 1).map(|(name, _)| name);
    match &compound.kind {
        CompoundKind::Marked(base) => {
            let plain = text_of(parts[0], *base);
            flags.fold(plain, |text, mark| format!("{text} with {mark}"))
        }
        CompoundKind::Worded(base) => {
            let word = flags.next().cloned();
            word.unwrap_or_else(|| text_of(parts[0], *base))
        }
        CompoundKind::Several(types) => {
            let parts = parts.iter().zip(types);
            let texts: Vec<String> = parts.map(|(part, ty)| text_of(*part, *ty)).collect();
            texts.join("/")
        }
    }
}
