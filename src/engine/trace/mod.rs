//! The trace: one fight walked, and told in a designer's words.
//!
//! Each roll and each note of the code is an `Event`. A `Narrator` makes lines of them, `full` or `brief`.

mod brief;
mod event;
mod full;
mod search;
mod wording;

pub use self::search::SeedSearch;

use self::brief::BriefNarrator;
use self::event::Event;
use self::full::FullNarrator;
use super::interpret::{self, Host};
use super::walk::{TrialRng, WalkHost};
use crate::dice::Roller;
use crate::fight::{Counters, Fight, Note};
use crate::source::{Result, names};

/// A longer fight is played to its end, but not told.
const MOST_LINES: usize = 200_000;
const MOST_EVENTS: usize = 10 * MOST_LINES;

/// How much a trace tells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum TraceDetail {
    /// A line for each roll, table cell and change.
    #[default]
    Full,
    /// A line for each action, with what came of it.
    Brief,
}

#[derive(serde::Serialize)]
pub struct TraceLine {
    /// 0 for a round, 1 for a figure's turn, and 2 for what it does.
    pub depth: usize,
    pub text: String,
}

/// The lines so far.
#[derive(Default)]
struct Transcript {
    lines: Vec<TraceLine>,
}

impl Transcript {
    /// What comes before any heading gets one.
    fn add(&mut self, depth: usize, text: String) {
        if self.lines.is_empty() && depth > 0 {
            self.add(0, "Before the first round".to_owned());
        }
        self.lines.push(TraceLine { depth, text });
    }

    fn add_to_last(&mut self, text: &str) {
        if let Some(last) = self.lines.last_mut() {
            last.text += text;
        }
    }
}

trait Narrator {
    fn tell(&mut self, event: Event, transcript: &mut Transcript);
}

struct Tracer<'a> {
    host: WalkHost<'a>,
    narrator: Box<dyn Narrator + 'a>,
    transcript: Transcript,
    events: usize,
    /// The values for the next note.
    shown: Vec<i64>,
    /// Whether the next die is one that the rules never name.
    is_choosing: bool,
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
pub fn trace(fight: &Fight, seed: u64, detail: TraceDetail) -> (Vec<TraceLine>, Result<()>) {
    let mut tracer = Tracer {
        host: WalkHost::new(fight, seed),
        narrator: match detail {
            TraceDetail::Full => Box::new(FullNarrator::new(fight)),
            TraceDetail::Brief => Box::new(BriefNarrator::new(fight)),
        },
        transcript: Transcript::default(),
        events: 0,
        shown: Vec::new(),
        is_choosing: false,
    };
    let mut slots = fight.code.slots.clone();
    let ended = interpret::run(fight, &mut slots, &mut tracer, 0);
    let is_cut = tracer.is_full();
    let mut transcript = tracer.transcript;
    tracer.narrator.tell(Event::TurnEnds, &mut transcript);
    if is_cut {
        transcript.add(0, "The rest is too long to tell.".to_owned());
    }
    if let Err(trap) = ended {
        return (transcript.lines, Err(trap.diagnostic(fight)));
    }
    transcript.add(0, ending(fight, &tracer.host.counters));
    (transcript.lines, Ok(()))
}

fn ending(fight: &Fight, counters: &[i64]) -> String {
    let ending = counters[Counters::ENDING] as usize;
    let sides = &fight.forces.sides;
    let rounds = names::counted(counters[Counters::ROUNDS] as usize, "round");
    match sides.get(ending) {
        Some(side) => format!("{side} wins after {rounds}."),
        None if ending > sides.len() => format!("Undecided after {rounds}."),
        None if fight.rules.program.wins.is_empty() => {
            format!("A draw after {rounds}: nobody stands.")
        }
        None => format!("A draw after {rounds}."),
    }
}

impl Tracer<'_> {
    fn is_full(&self) -> bool {
        self.transcript.lines.len() >= MOST_LINES || self.events >= MOST_EVENTS
    }

    fn tell(&mut self, event: Event) {
        self.events += 1;
        self.narrator.tell(event, &mut self.transcript);
    }
}

impl Host for Tracer<'_> {
    fn die(&mut self, faces: i64) -> i64 {
        let result = self.host.die(faces);
        let is_choosing = std::mem::take(&mut self.is_choosing);
        if !is_choosing && !self.is_full() {
            self.tell(Event::Roll(format!("rolls d{faces}: {result}")));
        }
        result
    }

    fn roll(&mut self, dice: i64) -> i64 {
        let dice = self.host.fight.interned.dice_at(dice);
        let mut roller = RecordingRoller {
            rng: &mut self.host.rng,
            dice: Vec::new(),
        };
        let result = dice.roll(&mut roller);
        let each = roller.dice;
        if each.is_empty() || self.is_full() {
            return result;
        }
        let mut text = format!("rolls {dice}: {result}");
        if each != [result] {
            text += &format!(" (from {})", names::list(each.iter().map(i64::to_string)));
        }
        self.tell(Event::Roll(text));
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
        let fight = self.host.fight;
        let note = &fight.notes[note];
        self.is_choosing |= matches!(note, Note::AtRandom);
        if !self.is_full()
            && let Some(event) = Event::of(note, &values, fight)
        {
            self.tell(event);
        }
    }
}
