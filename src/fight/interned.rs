//! Values that are not numbers, each under a number of its own.

use indexmap::{IndexMap, IndexSet};

use crate::dice::Dice;
use crate::outcome::Forces;
use crate::rules::{NOBODY, Program, Type};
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
    pub(super) fn add(&mut self, value: &CellValue, ty: Type) -> i64 {
        match (value, ty) {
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
        let joined = |mark: &str| {
            self.list(value)
                .iter()
                .map(i64::to_string)
                .collect::<Vec<_>>()
                .join(mark)
        };
        match ty {
            Type::Figure | Type::Side if value == NOBODY => "nobody".to_owned(),
            Type::Figure => forces.figure_name(value as usize),
            Type::Side => forces.sides[value as usize].clone(),
            Type::Flag => (value != 0).to_string(),
            Type::Choice(choice) => program.choices[choice]
                .written_label(value as usize)
                .to_owned(),
            Type::Dice => self.dice_at(value).to_string(),
            Type::Needed(_) if self.list(value).is_empty() => "-".to_owned(),
            Type::Needed(_) => joined("*"),
            Type::Compound(compound) => {
                let compound = &program.compounds[compound];
                let parts = self.list(value);
                let Some(base) = compound.base else {
                    return joined("/");
                };
                let plain = self.text(parts[0], base, program, forces);
                let flags = compound
                    .fields
                    .iter()
                    .zip(&parts[1..])
                    .filter(|(_, has)| **has == 1);
                let mut flags = flags.map(|(name, _)| name);
                match base {
                    Type::Choice(_) => {
                        flags.fold(plain, |text, mark| format!("{text} with {mark}"))
                    }
                    _ => flags.next().cloned().unwrap_or(plain),
                }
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
