//! The trace: one fight walked, with each roll, table cell and change told in a designer's words.

use super::interpret::{self, Host};
use super::walk::{TrialRng, WalkHost};
use crate::dice::Roller;
use crate::fight::{Counters, Fight, Note};
use crate::rules::{ListColumn, Owner, Type, Variable};
use crate::source::{Result, names};

/// A longer fight is played to its end, but not told.
const MOST_LINES: usize = 200_000;

#[derive(serde::Serialize)]
pub struct TraceLine {
    /// 0 for a round, 1 for a figure's turn, and 2 for what it does.
    pub depth: usize,
    pub text: String,
}

struct Tracer<'a> {
    fight: &'a Fight,
    host: WalkHost<'a>,
    lines: Vec<TraceLine>,
    /// The values for the next note.
    shown: Vec<i64>,
    turn: Option<FigureTurn>,
    /// The figure whose tallies the last line lists, so that more can join it.
    tallying: Option<i64>,
    /// Whether the next die is one that the rules never name.
    is_choosing: bool,
}

/// A figure's turn gets its heading only once something happens in it.
#[derive(Clone, Copy)]
struct FigureTurn {
    figure: i64,
    has_heading: bool,
}

/// Keeps each die of a roll.
struct RecordingRoller<'a> {
    rng: &'a mut TrialRng,
    dice: Vec<i64>,
}

impl Roller for RecordingRoller<'_> {
    fn die(&mut self, faces: i64) -> i64 {
        self.rng.die(faces)
    }

    fn landed(&mut self, value: i64) {
        self.dice.push(value);
    }
}

/// The lines of a fight that was bound to be told, and the mistake in the rules that cut it short, if one did.
pub fn trace(fight: &Fight, seed: u64) -> (Vec<TraceLine>, Result<()>) {
    let mut tracer = Tracer {
        fight,
        host: WalkHost::new(fight, seed),
        lines: Vec::new(),
        shown: Vec::new(),
        turn: None,
        tallying: None,
        is_choosing: false,
    };
    let mut slots = fight.code.slots.clone();
    let ended = interpret::run(fight, &mut slots, &mut tracer, 0);
    if tracer.is_full() {
        tracer.add_line(0, "The rest is too long to tell.".to_owned());
    }
    if let Err(trap) = ended {
        return (tracer.lines, Err(trap.diagnostic(fight)));
    }
    tracer.add_line(0, tracer.ending());
    (tracer.lines, Ok(()))
}

impl Tracer<'_> {
    fn is_full(&self) -> bool {
        self.lines.len() >= MOST_LINES
    }

    fn is_acting(&self, figure: i64) -> bool {
        self.turn.is_some_and(|turn| turn.figure == figure)
    }

    fn text(&self, value: i64, ty: Type) -> String {
        let fight = self.fight;
        fight
            .interned
            .text(value, ty, &fight.rules.program, &fight.forces)
    }

    fn add_line(&mut self, depth: usize, text: String) {
        self.lines.push(TraceLine { depth, text });
    }

    fn add_to_last(&mut self, text: &str) {
        if let Some(last) = self.lines.last_mut() {
            last.text += text;
        }
    }

    /// Adds a line about something that happens, under the headings that it needs.
    fn say(&mut self, text: String) {
        if self.lines.is_empty() {
            self.add_line(0, "Before the first round".to_owned());
        }
        if let Some(turn) = &mut self.turn
            && !turn.has_heading
        {
            turn.has_heading = true;
            let figure = turn.figure;
            self.add_line(1, self.text(figure, Type::Figure));
        }
        let depth = if self.turn.is_some() { 2 } else { 1 };
        self.add_line(depth, text);
        self.tallying = None;
    }

    fn ending(&self) -> String {
        let ending = self.host.counters[Counters::ENDING] as usize;
        let sides = &self.fight.forces.sides;
        let rounds = names::counted(self.rounds_played() as usize, "round");
        match sides.get(ending) {
            Some(side) => format!("{side} wins after {rounds}."),
            None if ending > sides.len() => format!("Undecided after {rounds}."),
            None if self.fight.rules.program.wins.is_empty() => {
                format!("A draw after {rounds}: nobody stands.")
            }
            None => format!("A draw after {rounds}."),
        }
    }

    /// Each kind of [`Note`] says which values it is shown.
    fn tell(&mut self, note: &Note, values: &[i64]) {
        let fight = self.fight;
        let program = &fight.rules.program;
        match note {
            Note::Round => self.begin_part(format!("Round {}", values[0])),
            Note::Encounter => {
                let number = values[0] as usize;
                let mut titles = fight.counters.encounters.iter().flat_map(|it| &it.titles);
                let title = titles.nth(number).map_or("", String::as_str);
                self.begin_part(format!("Encounter {}: {title}", number + 1));
            }
            Note::Between => self.begin_part("Between encounters".to_owned()),
            Note::Finish => self.begin_part("As the trial ends".to_owned()),
            Note::Wins(side) => {
                let side = &fight.forces.sides[*side];
                self.say(format!("{side} has what it needs to win"));
            }
            Note::Turn => self.begin_turn(Some(values[0])),
            Note::TurnEnds => self.begin_turn(None),
            Note::Cell(table) => {
                let table = &fight.rules.tables[*table];
                let cell = values[0] as usize;
                let title = table.cell_title(cell);
                let aside = table.frame.aside(cell);
                self.say(format!("reads {title}: {}{aside}", table.text(cell)));
            }
            Note::Listed(list) => {
                let ListColumn { table, column, .. } = program.lists[*list];
                let table = &fight.rules.tables[table];
                let cell = values[0] as usize * table.kinds.len() + column;
                self.say(format!(
                    "reads {}",
                    table.listed_text(cell, values[1] as usize)
                ));
            }
            Note::Meets => self.tell_needed(values[0], values[1], values[2]),
            Note::Pick(name, ty) => self.say(format!("{name} is {}", self.text(values[0], *ty))),
            Note::Set(variable) => {
                let variable = &program.variables[*variable + values[3] as usize];
                self.tell_change(variable, values[0], values[1], values[2]);
            }
            Note::Standing => self.tell_standing(values[0], values[1], values[2]),
            Note::Tally(tally) => {
                let name = program.tallies[*tally].title_at(values[2] as usize);
                self.tell_tally(&name, values[0], values[1]);
            }
            Note::AtRandom => {
                self.is_choosing = true;
                if let [count @ (2..)] = values {
                    self.say(format!("picks one of {count} at random"));
                }
            }
            Note::Pool => {
                let dice = values[1..].iter().take(values[0] as usize);
                self.say(format!(
                    "the pool is {}",
                    names::list(dice.map(i64::to_string))
                ));
            }
            Note::Draw(deck) => {
                let card = self.card_name(*deck, values[1]);
                self.say(format!(
                    "draws {card} from {}",
                    self.deck_name(*deck, values[0])
                ));
            }
            Note::Shuffle(deck) if values[1] > 0 => {
                let cards = names::counted(values[1] as usize, "card");
                self.say(format!(
                    "shuffles {cards} back into {}",
                    self.deck_name(*deck, values[0])
                ));
            }
            Note::Remove(deck) if values[2] == 0 => {
                let card = self.card_name(*deck, values[1]);
                self.say(format!(
                    "removes {card} from {}",
                    self.deck_name(*deck, values[0])
                ));
            }
            Note::Shuffle(_) | Note::Remove(_) => {}
            Note::Break(side) => {
                let side = &fight.forces.sides[*side];
                self.say(format!("{side} breaks, and leaves the fight"));
            }
            Note::Say(parts) => self.say(self.filled_in(parts, values)),
        }
    }

    fn begin_part(&mut self, heading: String) {
        self.begin_turn(None);
        self.add_line(0, heading);
    }

    fn begin_turn(&mut self, figure: Option<i64>) {
        self.turn = figure.map(|figure| FigureTurn {
            figure,
            has_heading: false,
        });
        self.tallying = None;
    }

    fn tell_needed(&mut self, needed: i64, bonus: i64, met: i64) {
        self.add_to_last(&format!(", needing {needed}"));
        if bonus != 0 {
            self.add_to_last(&format!(" (after a bonus of {bonus})"));
        }
        self.add_to_last(if met == 1 { ": met" } else { ": not met" });
    }

    /// What follows a variable's name, unless it is the fight's or the acting figure's.
    fn whose(&self, variable: &Variable, owner: i64) -> String {
        match variable.owner {
            Owner::Fight => String::new(),
            Owner::Figure if self.is_acting(owner) => String::new(),
            Owner::Figure => format!(" of {}", self.text(owner, Type::Figure)),
            Owner::Side => format!(" of {}", self.text(owner, Type::Side)),
        }
    }

    fn deck_name(&self, deck: usize, owner: i64) -> String {
        let program = &self.fight.rules.program;
        let variable = &program.variables[program.decks[deck].variable];
        format!("{}{}", variable.family.name, self.whose(variable, owner))
    }

    fn card_name(&self, deck: usize, place: i64) -> String {
        let program = &self.fight.rules.program;
        let family = &program.variables[program.decks[deck].variable].family;
        family.written_at(place as usize).concat()
    }

    fn tell_change(&mut self, variable: &Variable, owner: i64, old: i64, new: i64) {
        if old == new {
            return;
        }
        let whose = self.whose(variable, owner);
        let old = self.text(old, variable.ty);
        let new = self.text(new, variable.ty);
        let name = variable.family.title_at(variable.place);
        self.say(format!("{name}{whose}: {old} → {new}"));
    }

    fn tell_standing(&mut self, figure: i64, stood: i64, stands: i64) {
        if stood == stands {
            return;
        }
        let change = if stands == 1 {
            "stands again"
        } else {
            "is out"
        };
        self.say(format!("{} {change}", self.text(figure, Type::Figure)));
    }

    fn tell_tally(&mut self, name: &str, figure: i64, amount: i64) {
        if amount == 0 {
            return;
        }
        let mut text = format!("{name} {amount:+}");
        if !self.is_acting(figure) {
            text += &format!(" for {}", self.text(figure, Type::Figure));
        }
        if self.tallying == Some(figure) {
            self.add_to_last(&format!(", {text}"));
        } else {
            self.say(format!("counts {text}"));
        }
        self.tallying = Some(figure);
    }

    /// The text of a `say`, with the next value in place of each part that has a type.
    fn filled_in(&self, parts: &[(String, Option<Type>)], values: &[i64]) -> String {
        let mut values = values.iter();
        let mut sentence = String::new();
        for (text, ty) in parts {
            if let Some(ty) = ty
                && let Some(value) = values.next()
            {
                sentence += &self.text(*value, *ty);
            } else {
                sentence += text;
            }
        }
        sentence
    }
}

impl Host for Tracer<'_> {
    fn die(&mut self, faces: i64) -> i64 {
        let result = self.host.die(faces);
        let is_choosing = std::mem::take(&mut self.is_choosing);
        if !is_choosing && !self.is_full() {
            self.say(format!("rolls d{faces}: {result}"));
        }
        result
    }

    fn roll(&mut self, dice: i64) -> i64 {
        let dice = self.fight.interned.dice_at(dice);
        let mut roller = RecordingRoller {
            rng: &mut self.host.rng,
            dice: Vec::new(),
        };
        let result = dice.roll(&mut roller);
        let each = roller.dice;
        if each.is_empty() || self.is_full() {
            return result;
        }
        self.say(format!("rolls {dice}: {result}"));
        if each != [result] {
            let each = names::list(each.iter().map(i64::to_string));
            self.add_to_last(&format!(" (from {each})"));
        }
        result
    }

    fn tally(&mut self, counter: usize, amount: i64) {
        self.host.tally(counter, amount);
    }

    fn rounds_played(&self) -> i64 {
        self.host.rounds_played()
    }

    fn show(&mut self, value: i64) {
        self.shown.push(value);
    }

    fn note(&mut self, note: usize) {
        let values = std::mem::take(&mut self.shown);
        if !self.is_full() {
            self.tell(&self.fight.notes[note], &values);
        }
    }
}
