//! A line for each action, with what came of it and none of the working.
//!
//! An action is a figure's turn, or all that happens between two turns. What changes twice in one is told once.

use indexmap::IndexMap;

use super::event::{Change, Event, OwnedTally, OwnedVariable};
use super::wording::Wording;
use super::{Narrator, Transcript};
use crate::fight::Fight;

pub struct BriefNarrator<'a> {
    wording: Wording<'a>,
    action: Action,
}

#[derive(Default)]
struct Action {
    /// In the order in which each first came up.
    topics: IndexMap<Topic, History>,
    tallies: IndexMap<OwnedTally, i64>,
    has_rolled: bool,
    /// Its rolls only settle who acts first.
    is_for_order: bool,
}

#[derive(PartialEq, Eq, Hash)]
enum Topic {
    Pick(String),
    Fact(String),
    Variable(OwnedVariable),
    Standing(i64),
}

/// How often a topic came up, and its first value and its last, if it has values.
struct History {
    times: usize,
    change: Option<Change>,
}

impl Action {
    fn note(&mut self, topic: Topic, change: Option<Change>) {
        let first = History { times: 0, change };
        let history = self.topics.entry(topic).or_insert(first);
        history.times += 1;
        if let Some((whole, latest)) = history.change.as_mut().zip(change) {
            whole.new = latest.new;
        }
    }

    fn clauses(&self, wording: &Wording) -> Vec<String> {
        let topics = self.topics.iter();
        let mut clauses: Vec<String> = topics
            .filter_map(|(topic, history)| history.clause(topic, wording))
            .collect();
        let tallies: Vec<String> = (self.tallies.iter())
            .map(|(tally, amount)| wording.tally(tally, *amount))
            .collect();
        if !tallies.is_empty() {
            clauses.push(tallies.join(", "));
        }
        let picks = self.topics.keys().filter(|it| matches!(it, Topic::Pick(_)));
        if clauses.len() == picks.count() {
            if !self.has_rolled || self.is_for_order {
                return Vec::new();
            }
            clauses.push("nothing comes of it".to_owned());
        }
        clauses
    }
}

impl History {
    fn clause(&self, topic: &Topic, wording: &Wording) -> Option<String> {
        let change = self.change.filter(|change| change.old != change.new);
        Some(match topic {
            Topic::Fact(text) if self.times > 1 => format!("{text} ({} times)", self.times),
            Topic::Pick(text) | Topic::Fact(text) => text.clone(),
            Topic::Variable(changed) => wording.change(*changed, change?),
            Topic::Standing(figure) => wording.standing(*figure, change?),
        })
    }
}

impl<'a> BriefNarrator<'a> {
    pub fn new(fight: &'a Fight) -> Self {
        Self {
            wording: Wording::new(fight),
            action: Action::default(),
        }
    }

    /// Tells the action so far, and begins that of a figure, or of nobody.
    fn begin_action(&mut self, figure: Option<i64>, transcript: &mut Transcript) {
        let clauses = std::mem::take(&mut self.action).clauses(&self.wording);
        if !clauses.is_empty() {
            let actor = self.wording.acting.map(|it| self.wording.figure(it) + ": ");
            transcript.add(1, actor.unwrap_or_default() + &clauses.join("; "));
        }
        self.wording.acting = figure;
    }
}

impl Narrator for BriefNarrator<'_> {
    fn tell(&mut self, event: Event, transcript: &mut Transcript) {
        let action = &mut self.action;
        match event {
            Event::Part(heading) => {
                self.begin_action(None, transcript);
                transcript.add(0, heading);
            }
            Event::Turn(figure) => self.begin_action(Some(figure), transcript),
            Event::RollForOrder(figure) => {
                self.begin_action(Some(figure), transcript);
                self.action.is_for_order = true;
            }
            Event::TurnEnds => self.begin_action(None, transcript),
            Event::Roll(_) => action.has_rolled = true,
            Event::Pick { text, is_somebody } if is_somebody => {
                action.note(Topic::Pick(text), None)
            }
            Event::Needed(_) | Event::Working(_) | Event::Pick { .. } => {}
            Event::Fact(text) => action.note(Topic::Fact(text), None),
            Event::Deck(words, deck) => {
                action.note(Topic::Fact(self.wording.deck(&words, deck)), None)
            }
            Event::Change(changed, change) => action.note(Topic::Variable(changed), Some(change)),
            Event::Standing(figure, change) => action.note(Topic::Standing(figure), Some(change)),
            Event::Tally(tally, amount) => *action.tallies.entry(tally).or_default() += amount,
        }
    }
}
