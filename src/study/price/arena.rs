//! Plays any two units against each other at whole numbers of figures, each time on fresh dice.

use std::collections::{BTreeMap, HashMap};

use crate::scenario::{Scenario, UnitSpec};
use crate::source::Result;
use crate::study::matchups::duel::{ActingOrder, Duel, DuelOdds};
use crate::study::matchups::entrants;
use crate::study::threads::in_order;
use crate::study::{Context, Effort, Prefer};

/// So many figures of one of the arena's units.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Force {
    pub unit: usize,
    pub figures: u64,
}

/// Two forces, to be played in both acting orders.
#[derive(Clone, Copy)]
pub struct Meeting {
    pub own: Force,
    pub other: Force,
    /// For each order.
    pub trials: u64,
}

/// As the meeting's own force sees them, acting first and then second.
#[derive(Clone, Copy)]
pub struct MeetingOdds(pub [DuelOdds; 2]);

impl MeetingOdds {
    pub fn margin(self) -> f64 {
        self.0[0].margin().midpoint(self.0[1].margin())
    }

    pub fn squared_error(self) -> f64 {
        (self.0[0].squared_error() + self.0[1].squared_error()) / 4.0
    }
}

pub struct Arena<'a> {
    pub scenario: &'a Scenario,
    pub units: Vec<UnitSpec>,
    effort: Effort,
    streams_used: u64,
    /// By the force that acts first, and the other.
    solved: HashMap<[Force; 2], DuelOdds>,
    /// The first that each two units fought, for its warnings.
    pub first_duels: BTreeMap<ActingOrder, Duel>,
    /// How many trials have been played in all.
    pub trials: u64,
}

impl<'a> Arena<'a> {
    pub fn new(scenario: &'a Scenario, units: Vec<UnitSpec>, effort: Effort) -> Self {
        Self {
            scenario,
            effort: Effort {
                precision: None,
                shared_by: 4 * (units.len() * (units.len() - 1)) as u64,
                ..effort
            },
            units,
            streams_used: 0,
            solved: HashMap::new(),
            first_duels: BTreeMap::new(),
            trials: 0,
        }
    }

    /// Trying in vain to solve each fight would take longer than sampling it, so one large fight answers for all.
    pub fn sample_unless_solvable(&mut self, largest: [Force; 2], context: &Context) -> Result<()> {
        if self.effort.prefer != Prefer::Either {
            return Ok(());
        }
        if self.duel(largest, 1, 0, context)?.odds.trials.is_some() {
            self.effort.prefer = Prefer::Sample;
        }
        Ok(())
    }

    pub fn only_samples(&self) -> bool {
        self.effort.prefer == Prefer::Sample
    }

    /// The scenario of one force acting before another.
    pub fn scenario_of(&self, forces: [Force; 2]) -> Scenario {
        let [first, second] = forces.map(|force| {
            let mut unit = self.units[force.unit].clone();
            unit.count = force.figures;
            unit
        });
        entrants::duel(self.scenario, &first, &second)
    }

    pub fn play(&mut self, meetings: &[Meeting], context: &Context) -> Result<Vec<MeetingOdds>> {
        let forces = |at: usize| match (meetings[at / 2], at % 2) {
            (meeting, 0) => [meeting.own, meeting.other],
            (meeting, _) => [meeting.other, meeting.own],
        };
        let duels = in_order(2 * meetings.len(), |at| {
            let stream = self.streams_used + at as u64;
            let is_known = self.known(forces(at)).is_some();
            let play = || self.duel(forces(at), meetings[at / 2].trials, stream, context);
            let duel = (!is_known).then(play).transpose();
            context.progress.advance(1);
            duel
        })?;
        self.streams_used += duels.len() as u64;
        let mut odds = Vec::new();
        for (at, duel) in duels.into_iter().enumerate() {
            odds.extend(match duel {
                Some(duel) => Some(self.record(forces(at), duel)),
                None => self.known(forces(at)),
            });
        }
        let of_meeting = |both: &[DuelOdds]| MeetingOdds([both[0], both[1].reversed()]);
        Ok(odds.chunks(2).map(of_meeting).collect())
    }

    /// A side with no figures loses, unless the other has none either.
    fn known(&self, forces: [Force; 2]) -> Option<DuelOdds> {
        let [first, second] = forces.map(|force| force.figures > 0);
        if first && second {
            return self.solved.get(&forces).copied();
        }
        Some(DuelOdds {
            wins: f64::from(first),
            losses: f64::from(second),
            ..DuelOdds::default()
        })
    }

    fn duel(
        &self,
        forces: [Force; 2],
        trials: u64,
        stream: u64,
        context: &Context,
    ) -> Result<Duel> {
        let effort = Effort {
            trials: Some(trials),
            ..self.effort
        };
        Duel::play(&self.scenario_of(forces), effort, stream, context).map_err(|error| {
            let title = |it: Force| format!("{} × {}", it.figures, self.units[it.unit].name.text());
            error.note(format!(
                "in {} against {}",
                title(forces[0]),
                title(forces[1])
            ))
        })
    }

    fn record(&mut self, forces: [Force; 2], duel: Duel) -> DuelOdds {
        let odds = duel.odds;
        match odds.trials {
            Some(trials) => self.trials += trials,
            None => _ = self.solved.insert(forces, odds),
        }
        let order = ActingOrder {
            first: forces[0].unit,
            second: forces[1].unit,
        };
        self.first_duels.entry(order).or_insert(duel);
        odds
    }
}
