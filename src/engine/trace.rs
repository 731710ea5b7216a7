//! One fight, told in a designer's words.

use super::interpret::{self, Host};
use super::walk::{Cup, Table};
use crate::dice::Roller;
use crate::fight::{Counters, Fight, Note};
use crate::rules::{Owner, Type};
use crate::source::{Result, names};

/// A longer fight is played to its end, but not told.
const MOST_LINES: usize = 200_000;

pub struct TraceLine {
    /// 0 for a round, 1 for a figure's turn, and 2 for what it does.
    pub depth: usize,
    pub text: String,
}

struct Teller<'a> {
    table: Table<'a>,
    lines: Vec<TraceLine>,
    shown: Vec<i64>,
    /// The figure whose turn it is, and whether it has been named yet.
    turn: Option<(i64, bool)>,
    /// The figure whose tallies the last line lists, so that more can join it.
    tallying: Option<i64>,
    /// Whether the next die is one that the rules never name.
    is_choosing: bool,
}

/// Hears each die of a roll.
struct Listener<'a>(&'a mut Cup, Vec<i64>);

impl Roller for Listener<'_> {
    fn die(&mut self, faces: i64) -> i64 {
        self.0.die(faces)
    }

    fn landed(&mut self, value: i64) {
        self.1.push(value);
    }
}

/// The lines of a fight that was bound to be told, and the mistake in the rules that cut it short, if one did.
pub fn trace(fight: &Fight, seed: u64) -> (Vec<TraceLine>, Result<()>) {
    let mut teller = Teller {
        table: Table::new(fight, seed),
        lines: Vec::new(),
        shown: Vec::new(),
        turn: None,
        tallying: None,
        is_choosing: false,
    };
    let ended = interpret::run(fight, &mut fight.code.slots.clone(), &mut teller, 0);
    if teller.lines.len() >= MOST_LINES {
        teller.lines.push(TraceLine {
            depth: 0,
            text: "The rest is too long to tell.".to_owned(),
        });
    }
    if ended.is_ok() {
        let (ending, sides) = (
            teller.table.counters[Counters::ENDING] as usize,
            &fight.forces.sides,
        );
        let rounds = names::counted(teller.rounds_played() as usize, "round");
        let text = match sides.get(ending) {
            Some(side) => format!("{side} wins after {rounds}."),
            None if ending == sides.len() => format!("A draw after {rounds}: nobody stands."),
            None => format!("Undecided after {rounds}."),
        };
        teller.lines.push(TraceLine { depth: 0, text });
    }
    (
        teller.lines,
        ended.map(drop).map_err(|stumble| stumble.diagnostic(fight)),
    )
}

impl Teller<'_> {
    fn text(&self, value: i64, ty: Type) -> String {
        let fight = self.table.fight;
        fight
            .interned
            .text(value, ty, &fight.rules.program, &fight.forces)
    }

    fn say(&mut self, text: impl FnOnce(&Self) -> String) {
        if self.lines.len() >= MOST_LINES {
            return;
        }
        if self.lines.is_empty() {
            self.lines.push(TraceLine {
                depth: 0,
                text: "Before the first round".to_owned(),
            });
        }
        if let Some((figure, false)) = self.turn {
            self.lines.push(TraceLine {
                depth: 1,
                text: self.text(figure, Type::Figure),
            });
            self.turn = Some((figure, true));
        }
        self.lines.push(TraceLine {
            depth: 1 + usize::from(self.turn.is_some()),
            text: text(self),
        });
        self.tallying = None;
    }

    fn add_to_last(&mut self, text: &str) {
        if let Some(last) = self.lines.last_mut() {
            last.text += text;
        }
    }

    fn tell(&mut self, note: &Note, values: &[i64]) {
        let (fight, program) = (self.table.fight, &self.table.fight.rules.program);
        match (note, values) {
            (Note::Round, &[number]) => {
                (self.turn, self.tallying) = (None, None);
                self.lines.push(TraceLine {
                    depth: 0,
                    text: format!("Round {number}"),
                });
            }
            (Note::Turn | Note::TurnEnds, _) => {
                (self.turn, self.tallying) = (values.first().map(|figure| (*figure, false)), None)
            }
            (Note::Cell(table), &[cell]) => {
                let table = &fight.rules.tables[*table];
                let aside = table.frame.aside(cell as usize);
                self.say(|_| {
                    format!(
                        "reads {}: {}{aside}",
                        table.cell_title(cell as usize),
                        table.text(cell as usize)
                    )
                });
            }
            (Note::Meets, &[needed, bonus, met]) => {
                let bonus = if bonus == 0 {
                    String::new()
                } else {
                    format!(" (after a bonus of {bonus})")
                };
                self.add_to_last(&format!(
                    ", needing {needed}{bonus}: {}",
                    if met == 1 { "met" } else { "not met" }
                ));
            }
            (Note::Pick(name, ty), &[picked]) => {
                self.say(|teller| format!("{name} is {}", teller.text(picked, *ty)))
            }
            (Note::Set(variable), &[owner, old, new]) if old != new => self.say(|teller| {
                let variable = &program.variables[*variable];
                let whose = match variable.owner {
                    Owner::Fight => String::new(),
                    Owner::Figure if teller.turn.is_some_and(|(actor, _)| actor == owner) => {
                        String::new()
                    }
                    kind => format!(
                        " of {}",
                        teller.text(
                            owner,
                            if kind == Owner::Side {
                                Type::Side
                            } else {
                                Type::Figure
                            }
                        )
                    ),
                };
                format!(
                    "{}{whose}: {} → {}",
                    variable.name,
                    teller.text(old, variable.ty),
                    teller.text(new, variable.ty)
                )
            }),
            (Note::Standing, &[figure, stood, stands]) if stood != stands => {
                self.say(|teller| {
                    format!(
                        "{} {}",
                        teller.text(figure, Type::Figure),
                        if stands == 1 {
                            "stands again"
                        } else {
                            "is out"
                        }
                    )
                });
            }
            (Note::Tally(tally), &[figure, amount]) if amount != 0 => {
                let is_own = self.turn.is_some_and(|(actor, _)| actor == figure);
                let whose = if is_own {
                    String::new()
                } else {
                    format!(" for {}", self.text(figure, Type::Figure))
                };
                let text = format!("{} {amount:+}{whose}", program.tallies[*tally]);
                if self.tallying == Some(figure) {
                    self.add_to_last(&format!(", {text}"))
                } else {
                    self.say(|_| format!("counts {text}"))
                }
                self.tallying = Some(figure);
            }
            (Note::AtRandom, _) => {
                self.is_choosing = true;
                values
                    .iter()
                    .filter(|count| **count > 1)
                    .for_each(|count| self.say(|_| format!("picks one of {count} at random")));
            }
            (Note::Pool, &[size, ref dice @ ..]) => {
                self.say(|_| {
                    format!(
                        "the pool is {}",
                        names::list(dice.iter().take(size as usize).map(i64::to_string))
                    )
                });
            }
            (Note::Draw(deck), &[card]) => {
                let deck = &program.decks[*deck];
                let cards = &program.tables[deck.table].frame.axes[0].written;
                self.say(|_| format!("draws {} from {}", cards[card as usize], deck.name));
            }
            (Note::Break(side), _) => {
                self.say(|_| format!("{} breaks, and leaves the fight", fight.forces.sides[*side]))
            }
            (Note::Say(parts), _) => self.say(|teller| {
                let mut values = values.iter();
                parts
                    .iter()
                    .map(|(text, ty)| {
                        ty.and_then(|ty| Some(teller.text(*values.next()?, ty)))
                            .unwrap_or(text.clone())
                    })
                    .collect()
            }),
            _ => {}
        }
    }
}

impl Host for Teller<'_> {
    fn die(&mut self, faces: i64) -> i64 {
        let result = self.table.die(faces);
        if !std::mem::take(&mut self.is_choosing) {
            self.say(|_| format!("rolls d{faces}: {result}"));
        }
        result
    }

    fn roll(&mut self, dice: i64) -> i64 {
        let (dice, mut listener) = (
            self.table.fight.interned.dice_at(dice),
            Listener(&mut self.table.cup, Vec::new()),
        );
        let (result, each) = (dice.roll(&mut listener), listener.1);
        if !each.is_empty() {
            let detail = if each == [result] {
                String::new()
            } else {
                format!(" (from {})", names::list(each.iter().map(i64::to_string)))
            };
            self.say(|_| format!("rolls {dice}: {result}{detail}"));
        }
        result
    }

    fn tally(&mut self, counter: usize, amount: i64) {
        self.table.tally(counter, amount);
    }

    fn rounds_played(&self) -> i64 {
        self.table.rounds_played()
    }

    fn show(&mut self, value: i64) {
        self.shown.push(value);
    }

    fn note(&mut self, note: usize) {
        let (values, fight) = (std::mem::take(&mut self.shown), self.table.fight);
        if self.lines.len() < MOST_LINES {
            self.tell(&fight.notes[note], &values);
        }
    }
}
