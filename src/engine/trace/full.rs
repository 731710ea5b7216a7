//! A line for each roll, table cell and change, under the name of the figure whose turn it is.

use super::event::{Event, OwnedTally};
use super::wording::Wording;
use super::{Narrator, Transcript};
use crate::fight::Fight;

pub struct FullNarrator<'a> {
    wording: Wording<'a>,
    /// A figure's turn gets its heading only once something happens in it.
    unheaded: Option<i64>,
    /// The figure whose tallies the last line lists, so that more can join it.
    tallying: Option<i64>,
}

impl<'a> FullNarrator<'a> {
    pub fn new(fight: &'a Fight) -> Self {
        Self {
            wording: Wording::new(fight),
            unheaded: None,
            tallying: None,
        }
    }

    fn begin_turn(&mut self, figure: Option<i64>) {
        self.wording.acting = figure;
        self.unheaded = figure;
        self.tallying = None;
    }

    fn say(&mut self, text: String, transcript: &mut Transcript) {
        if let Some(figure) = self.unheaded.take() {
            transcript.add(1, self.wording.figure(figure));
        }
        let depth = if self.wording.acting.is_some() { 2 } else { 1 };
        transcript.add(depth, text);
        self.tallying = None;
    }

    fn count(&mut self, tally: &OwnedTally, amount: i64, transcript: &mut Transcript) {
        let text = self.wording.tally(tally, amount);
        if self.tallying == Some(tally.figure) {
            transcript.add_to_last(&format!(", {text}"));
        } else {
            self.say(format!("counts {text}"), transcript);
        }
        self.tallying = Some(tally.figure);
    }
}

impl Narrator for FullNarrator<'_> {
    fn tell(&mut self, event: Event, transcript: &mut Transcript) {
        let wording = &self.wording;
        match event {
            Event::Part(heading) => {
                self.begin_turn(None);
                transcript.add(0, heading);
            }
            Event::Turn(figure) | Event::RollForOrder(figure) => self.begin_turn(Some(figure)),
            Event::TurnEnds => self.begin_turn(None),
            Event::Needed(text) => transcript.add_to_last(&text),
            Event::Roll(text)
            | Event::Working(text)
            | Event::Pick { text, .. }
            | Event::Fact(text) => self.say(text, transcript),
            Event::Deck(words, deck) => self.say(wording.deck(&words, deck), transcript),
            Event::Change(changed, change) => self.say(wording.change(changed, change), transcript),
            Event::Standing(figure, change) => {
                self.say(wording.standing(figure, change), transcript)
            }
            Event::Tally(tally, amount) => self.count(&tally, amount, transcript),
        }
    }
}
