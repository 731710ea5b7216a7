//! What a note of the code means, with the values that were shown to it.

use crate::fight::{Fight, Note};
use crate::rules::{ListColumn, NOBODY, TableId, Type, VariableId};
use crate::source::names;

use super::wording::value_text;

pub enum Event {
    /// A round, an encounter or the like begins, with this heading.
    Part(String),
    Turn(i64),
    /// This figure rolls for its place in an order.
    RollForOrder(i64),
    TurnEnds,
    Roll(String),
    /// What the last roll needed, and whether it met that.
    Needed(String),
    /// A step on the way to a result, such as reading a cell.
    Working(String),
    Pick {
        text: String,
        is_somebody: bool,
    },
    /// What the rules say, or what happens to a side.
    Fact(String),
    /// These words come before the name of the deck.
    Deck(String, OwnedVariable),
    Change(OwnedVariable, Change),
    /// Of whether this figure stands.
    Standing(i64, Change),
    Tally(OwnedTally, i64),
}

/// A variable of one figure, one side or the fight.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct OwnedVariable {
    pub variable: VariableId,
    pub owner: i64,
}

#[derive(PartialEq, Eq, Hash)]
pub struct OwnedTally {
    pub name: String,
    pub figure: i64,
}

#[derive(Clone, Copy)]
pub struct Change {
    pub old: i64,
    pub new: i64,
}

impl Change {
    fn between(old: i64, new: i64) -> Option<Self> {
        (old != new).then_some(Self { old, new })
    }
}

impl Event {
    /// Each kind of [`Note`] says which values it is shown. `None` if nothing happened.
    pub fn of(note: &Note, values: &[i64], fight: &Fight) -> Option<Self> {
        let program = &fight.rules.program;
        let sides = &fight.forces.sides;
        let of_deck = |words: String, deck: usize| {
            let variable = program.decks[deck].variable;
            let owner = values[0];
            Self::Deck(words, OwnedVariable { variable, owner })
        };
        let card = |deck: usize| {
            let family = &program.variables[program.decks[deck].variable].family;
            family.written_at(values[1] as usize).concat()
        };
        Some(match note {
            Note::Round => Self::Part(format!("Round {}", values[0])),
            Note::Encounter => Self::Part(encounter_heading(fight, values[0] as usize)),
            Note::Between => Self::Part("Between encounters".to_owned()),
            Note::Finish => Self::Part("As the trial ends".to_owned()),
            Note::Turn => Self::Turn(values[0]),
            Note::RollForOrder => Self::RollForOrder(values[0]),
            Note::TurnEnds => Self::TurnEnds,
            Note::Cell(table) => Self::Working(cell_read(fight, *table, values[0] as usize)),
            Note::Listed(list) => Self::Working(list_read(fight, *list, values[0], values[1])),
            Note::Meets => Self::Needed(needed(values[0], values[1], values[2])),
            Note::AtRandom => {
                let count = values.first().filter(|count| **count > 1)?;
                Self::Working(format!("picks one of {count} at random"))
            }
            Note::Pool => {
                let dice = values[1..].iter().take(values[0] as usize);
                let dice = names::list(dice.map(i64::to_string));
                Self::Working(format!("the pool is {dice}"))
            }
            Note::Pick(name, ty) => Self::Pick {
                text: format!("{name} is {}", value_text(fight, values[0], *ty)),
                is_somebody: values[0] != NOBODY,
            },
            Note::Set(first) => {
                let variable = *first + values[3] as usize;
                let owner = values[0];
                let change = Change::between(values[1], values[2])?;
                Self::Change(OwnedVariable { variable, owner }, change)
            }
            Note::Standing => Self::Standing(values[0], Change::between(values[1], values[2])?),
            Note::Tally(tally) if values[1] != 0 => {
                let name = program.tallies[*tally].title_at(values[2] as usize);
                let figure = values[0];
                Self::Tally(OwnedTally { name, figure }, values[1])
            }
            Note::Draw(deck) => of_deck(format!("draws {} from", card(*deck)), *deck),
            Note::Shuffle(deck) if values[1] > 0 => {
                let cards = names::counted(values[1] as usize, "card");
                of_deck(format!("shuffles {cards} back into"), *deck)
            }
            Note::Remove(deck) if values[2] == 0 => {
                of_deck(format!("removes {} from", card(*deck)), *deck)
            }
            Note::Tally(_) | Note::Shuffle(_) | Note::Remove(_) => return None,
            Note::Wins(side) => Self::Fact(format!("{} has what it needs to win", sides[*side])),
            Note::Break(side) => {
                Self::Fact(format!("{} breaks, and leaves the fight", sides[*side]))
            }
            Note::Say(parts) => Self::Fact(filled_in(fight, parts, values)),
        })
    }
}

fn encounter_heading(fight: &Fight, number: usize) -> String {
    let mut titles = fight.counters.encounters.iter().flat_map(|it| &it.titles);
    let title = titles.nth(number).map_or("", String::as_str);
    format!("Encounter {}: {title}", number + 1)
}

fn cell_read(fight: &Fight, table: TableId, cell: usize) -> String {
    let table = &fight.rules.tables[table];
    let title = table.cell_title(cell);
    let aside = table.frame.aside(cell);
    format!("reads {title}: {}{aside}", table.text(cell))
}

fn list_read(fight: &Fight, list: usize, row: i64, label: i64) -> String {
    let ListColumn { table, column, .. } = fight.rules.program.lists[list];
    let table = &fight.rules.tables[table];
    let cell = row as usize * table.kinds.len() + column;
    format!("reads {}", table.listed_text(cell, label as usize))
}

fn needed(needed: i64, bonus: i64, met: i64) -> String {
    let mut text = format!(", needing {needed}");
    if bonus != 0 {
        text += &format!(" (after a bonus of {bonus})");
    }
    text + if met == 1 { ": met" } else { ": not met" }
}

/// The text of a `say`, with the next value in place of each part that has a type.
fn filled_in(fight: &Fight, parts: &[(String, Option<Type>)], values: &[i64]) -> String {
    let mut values = values.iter();
    let mut sentence = String::new();
    for (text, ty) in parts {
        if let Some(ty) = ty
            && let Some(value) = values.next()
        {
            sentence += &value_text(fight, *value, *ty);
        } else {
            sentence += text;
        }
    }
    sentence
}
