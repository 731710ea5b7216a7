//! Laying out the state of a fight in the first slots, each with the value that it starts at.

use index_vec::IndexVec;
use indexmap::IndexMap;

use super::change::ChangeSchedule;
use super::deck_state::DeckState;
use super::leader_cache::LeaderCache;
use super::ranges::Place;
use super::referee::NO_VERDICT;
use super::standing::Standing;
use super::{Binder, Job};
use crate::dice::Bounds;
use crate::fight::build::{Value, Written};
use crate::fight::resolve::{Holding, ResolvedScenario};
use crate::fight::value_set::ValueSet;
use crate::fight::{Array, Slot};
use crate::rules::VariableId;

/// Where the state of a fight is kept.
pub struct State<'a> {
    /// A slot for each figure or side, or one for the fight. A variable that never changes has none.
    pub variables: IndexVec<VariableId, Option<Array>>,
    /// For each variable, whether `out` depends on it.
    pub decides_out: IndexVec<VariableId, bool>,
    pub standing: Standing<'a>,
    pub round: Slot,
    /// The rounds of the whole trial, up to one past the last `[[change]]`.
    pub rounds_begun: Slot,
    /// With a `wins when`, the ending that it has brought about, or [`NO_VERDICT`].
    pub verdict: Option<Slot>,
    pub decks: Vec<DeckState>,
    /// By the local that holds the members of a pick.
    pub leaders: IndexMap<usize, LeaderCache>,
}

impl<'a> State<'a> {
    pub fn empty(resolved: &'a ResolvedScenario) -> Self {
        Self {
            variables: IndexVec::new(),
            decides_out: resolved.rules.program.decides_out(),
            standing: Standing::new(resolved),
            round: 0,
            rounds_begun: 0,
            verdict: None,
            decks: Vec::new(),
            leaders: IndexMap::new(),
        }
    }
}

impl<'a> Binder<'a> {
    /// Works out the starting values and lays out the state. It gives the changes that are to be made later.
    pub(super) fn prepare(&mut self, job: Job) -> Written<ChangeSchedule<'a>> {
        let holdings = self.holdings_needed(job);
        self.refuse_ungiven(&holdings)?;
        let mut starts = IndexMap::new();
        for holding in holdings {
            starts.insert(holding, self.start(holding)?);
        }
        let changes = self.plan_changes(&mut starts)?;
        self.find_who_starts_out()?;
        for (holding, value) in starts {
            // Drawing can bring any count of a deck down to 0.
            let is_of_a_deck = self.program().deck_of(holding.variable).is_some();
            let lowest = if is_of_a_deck { 0 } else { value };
            self.ranges.add(
                Place::Variable(holding),
                Bounds::new(lowest, value).into(),
                None,
            );
        }
        self.lay_out()?;
        for counter in std::mem::take(&mut self.starts.cells_read) {
            self.builder.tally(&counter.into(), &Value::ONE);
        }
        Ok(changes)
    }

    /// A question does without a setting that has no default, unless it reads it.
    fn holdings_needed(&self, job: Job) -> Vec<Holding> {
        let mut holdings = Vec::new();
        for (variable, declared) in self.program().variables.iter_enumerated() {
            if matches!(job, Job::Fight) || declared.start.is_some() {
                let holders = 0..self.resolved.holders(declared.owner);
                holdings.extend(holders.map(|holder| Holding { variable, holder }));
            }
        }
        holdings
    }

    fn find_who_starts_out(&mut self) -> Written {
        let conditions = &self.program().out;
        for (at, unit) in self.resolved.forces.units.iter_enumerated() {
            let is_out =
                self.evaluate(unit.figures.start, |binder| binder.any_holds(conditions))?;
            self.ranges
                .add(Place::Standing(at), ValueSet::only(1 - is_out), None);
            if self.state.standing.is_visitor(at) {
                self.ranges
                    .add(Place::Standing(at), Bounds::FLAG.into(), None);
            }
            if is_out == 1 {
                self.findings.start_out.push(at);
            }
        }
        Ok(())
    }

    fn lay_out(&mut self) -> Written {
        self.builder.begin_state();
        for (variable, declared) in self.program().variables.iter_enumerated() {
            if declared.place == 0 {
                self.lay_out_family(variable)?;
            }
        }
        self.state
            .standing
            .lay_out(&mut self.builder, &self.findings.start_out);
        self.state.round = self.builder.fresh();
        self.state.rounds_begun = self.builder.fresh();
        if !self.program().wins.is_empty() {
            self.state.verdict = Some(self.builder.array([NO_VERDICT]).first);
        }
        for deck in 0..self.program().decks.len() {
            let state = self.lay_out_deck(deck)?;
            self.state.decks.push(state);
        }
        self.state.leaders = self.lay_out_leader_caches();
        self.lay_out_recordings();
        self.lay_out_open_cells();
        self.builder.end_state();
        Ok(())
    }

    /// If one of its variables can change they all get slots, so that any label is found by its place.
    fn lay_out_family(&mut self, first: VariableId) -> Written {
        let mut varies = !self.builder.style.folds || self.program().deck_of(first).is_some();
        for variable in self.program().family_of(first) {
            varies |= self.can_change(variable);
        }
        for variable in self.program().family_of(first) {
            let array = varies.then(|| self.lay_out_variable(variable));
            self.state.variables.push(array.transpose()?);
        }
        Ok(())
    }

    fn can_change(&mut self, variable: VariableId) -> bool {
        let kind = self.program().variables[variable].owner;
        let mut changes = false;
        for holder in 0..self.resolved.holders(kind) {
            let range = self
                .ranges
                .get(Place::Variable(Holding { variable, holder }));
            changes |= range.bounds.constant().is_none();
        }
        changes
    }

    fn lay_out_variable(&mut self, variable: VariableId) -> Written<Array> {
        let kind = self.program().variables[variable].owner;
        let mut values = Vec::new();
        for owner in 0..self.resolved.owners(kind) {
            let holder = self.resolved.holder_of(kind, owner as i64);
            values.push(self.start(Holding { variable, holder })?);
        }
        Ok(self.builder.array(values))
    }
}
