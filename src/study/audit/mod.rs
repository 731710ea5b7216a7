//! Which cells are odd, out of reach or decisive.

mod answer;
mod json;

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;

pub use self::answer::{AuditAnswer, AuditedCell, CellFinding, MetricEffects, NOT_REACHED};
use self::answer::{AuditedTable, CellWeight, Subject};
use super::effects::{Effects, EffectsQuestion, Emphasis, SingleChange};
use super::order::TableOrder;
use super::{CellPattern, Context, Effort, Overrides, Plan, Prefer, RunSpec, Study};
use crate::fight::{CellId, Fight};
use crate::outcome::{Method, MetricName};
use crate::rules::TableId;
use crate::scenario::{Rules, Scenario};
use crate::source::{Diagnostic, Result};
use crate::stats::Estimate;
use crate::table::Table;

/// Each trial is played again for many cells, so there are fewer unless more are asked for.
const USUAL_TRIALS: u64 = 20_000;

pub struct AuditRequest {
    /// Files, or folders of them.
    pub scenarios: Vec<PathBuf>,
    pub overrides: Overrides,
    /// A cell's effect is measured on each. With none, on the first side's wins.
    pub metrics: Vec<MetricName>,
    /// The cells to look at. With none, all of them.
    pub only: Vec<CellPattern>,
    pub effort: Effort,
}

struct AuditedScenario {
    scenario: Scenario,
    fight: Fight,
    /// Each of its tables that is looked at, with its place among those of the answer.
    tables: IndexMap<TableId, usize>,
}

impl Study for AuditRequest {
    type Answer = AuditAnswer;

    fn run(&self, context: &Context) -> Result<AuditAnswer> {
        let mut warnings = context.warnings();
        let mut inputs = Vec::new();
        let mut tables = Vec::new();
        let mut scenarios = Vec::new();
        for mut scenario in self.overrides.load_all(context.files, &self.scenarios)? {
            scenario.ask_for(&self.metrics);
            let fight = self.effort.bind(&scenario)?;
            fight.keys_of(&self.metrics)?;
            warnings.add_new(&fight.warnings);
            inputs.push((scenario.name.clone(), fight.inputs(&scenario)?));
            scenarios.push(AuditedScenario {
                tables: self.add_tables(&mut tables, &fight.rules)?,
                scenario,
                fight,
            });
        }
        for pattern in &self.only {
            pattern.check(scenarios.iter().map(|it| &it.fight.rules))?;
        }
        let plan = Plan::of_all(scenarios.iter().map(|it| &it.scenario), "audit");
        context.progress.ready(&plan)?;

        let asked = distinct(&self.metrics, &scenarios[0].fight)?;
        let mut all_effects = vec![MetricEffects::unmeasured(&tables); asked.len().max(1)];
        for audited in &scenarios {
            let metrics = match &asked[..] {
                [] => vec![MetricName::from(&audited.fight.forces.usual_metric())],
                asked => asked.to_vec(),
            };
            let method = self.measure(audited, &metrics, &tables, &mut all_effects, context)?;
            warnings.add_new(&self.warnings_of_play(audited, &metrics, method, context)?);
        }
        Ok(AuditAnswer {
            tables,
            effects: all_effects.remove(0),
            other_effects: all_effects,
            inputs,
            warnings: warnings.into_vec(),
        })
    }
}

impl AuditRequest {
    /// Adds those of a scenario's tables that are looked at and new, and gives the place of each.
    fn add_tables(
        &self,
        known: &mut Vec<AuditedTable>,
        rules: &Rules,
    ) -> Result<IndexMap<TableId, usize>> {
        let mut places = IndexMap::new();
        for (at, table) in rules.tables.iter_enumerated() {
            let is_wanted = self.wanted_cells(rules, at)?;
            if !is_wanted.contains(&true) {
                continue;
            }
            let place = known.iter().position(|it| is_same(&it.table, table));
            places.insert(at, place.unwrap_or(known.len()));
            if place.is_none() {
                known.push(check_order(rules, at, is_wanted));
            }
        }
        Ok(places)
    }

    fn wanted_cells(&self, rules: &Rules, table: TableId) -> Result<Vec<bool>> {
        let whole = &rules.tables[table];
        let mut is_wanted = vec![self.only.is_empty(); whole.cells.len()];
        let patterns = self
            .only
            .iter()
            .filter(|it| it.table_in(rules) == Some(table));
        for pattern in patterns {
            for cell in pattern.cells_of(whole)? {
                is_wanted[cell] = true;
            }
        }
        Ok(is_wanted)
    }

    /// Adds what the cells do in one scenario to the effects on each metric.
    fn measure(
        &self,
        audited: &AuditedScenario,
        metrics: &[MetricName],
        tables: &[AuditedTable],
        all_effects: &mut [MetricEffects],
        context: &Context,
    ) -> Result<Method> {
        let changes = audited.steps_up(tables);
        let mut scenario = audited.scenario.clone();
        scenario.ask_for(metrics);
        let question = EffectsQuestion {
            scenario: &scenario,
            metrics,
            changes: &changes,
            effort: self.effort,
            trials: self.trials(&audited.scenario),
            emphasis: Emphasis::Largest,
        };
        let found = question.measure(context)?;
        for (at, (effects, metric)) in all_effects.iter_mut().zip(metrics).enumerate() {
            let moves = changes.iter().zip(&found.moves);
            let moves =
                moves.filter_map(|(change, moves)| Some((change.cell, moves.as_ref()?[at])));
            audited.add_weights(effects, &found, &moves.collect());
            effects.subjects.push(Subject {
                stem: audited.scenario.stem(),
                metric: audited.fight.key_of(metric)?,
                is_event: audited.fight.is_event(metric)?,
                method: found.method,
            });
        }
        Ok(found.method)
    }

    /// How many trials an audit plays, where it samples.
    fn trials(&self, scenario: &Scenario) -> u64 {
        if self.effort.trials.is_some() || self.effort.precision.is_some() {
            self.effort.size(scenario)
        } else {
            scenario.trials.min(USUAL_TRIALS)
        }
    }

    /// From a plain run that works as hard as the audit did.
    fn warnings_of_play(
        &self,
        audited: &AuditedScenario,
        metrics: &[MetricName],
        method: Method,
        context: &Context,
    ) -> Result<Vec<Diagnostic>> {
        let mut effort = self.effort;
        if let Some(trials) = method.trials() {
            effort.prefer = Prefer::Sample;
            if effort.precision.is_none() {
                effort.trials = Some(trials);
            }
        }
        let spec = RunSpec::new(&audited.scenario, &audited.fight);
        effort.warnings_of_run(spec, metrics, context)
    }
}

impl AuditedScenario {
    /// One for each cell that is looked at and has a step up.
    fn steps_up(&self, tables: &[AuditedTable]) -> Vec<SingleChange> {
        let mut changes = Vec::new();
        for (&table, &place) in &self.tables {
            let audited = &tables[place];
            for cell in (0..audited.is_wanted.len()).filter(|cell| audited.is_wanted[*cell]) {
                let text = self.fight.rules.tables[table].stepped_up(cell);
                let cell = CellId { table, cell };
                changes.extend(text.map(|text| SingleChange { cell, text }));
            }
        }
        changes
    }

    fn add_weights(
        &self,
        effects: &mut MetricEffects,
        found: &Effects,
        moves: &IndexMap<CellId, Estimate>,
    ) {
        let subject = effects.subjects.len();
        for (&table, &place) in &self.tables {
            for (cell, weight) in effects.weights[place].iter_mut().enumerate() {
                let reads = found.reads[table][cell];
                let of_unread = (reads == 0.0).then(|| Estimate::exactly(0.0));
                let effect = moves.get(&CellId { table, cell }).copied().or(of_unread);
                let effect = effect.filter(|effect| !effect.mean.is_nan());
                weight.add(reads, effect, subject);
            }
        }
    }
}

impl MetricEffects {
    fn unmeasured(tables: &[AuditedTable]) -> Self {
        let weights = |it: &AuditedTable| vec![CellWeight::default(); it.table.cells.len()];
        Self {
            subjects: Vec::new(),
            weights: tables.iter().map(weights).collect(),
        }
    }
}

/// Without those that name the same metric as an earlier one.
fn distinct(metrics: &[MetricName], fight: &Fight) -> Result<Vec<MetricName>> {
    let mut by_key = IndexMap::new();
    for (key, metric) in fight.keys_of(metrics)?.into_iter().zip(metrics) {
        by_key.entry(key).or_insert(metric.clone());
    }
    Ok(by_key.into_values().collect())
}

fn check_order(rules: &Rules, table: TableId, is_wanted: Vec<bool>) -> AuditedTable {
    let order = TableOrder::of(&rules.program, table);
    let mut oddities = order.oddities(&rules.tables[table]);
    oddities.retain(|oddity| {
        let mut cells = [oddity.cells.before, oddity.cells.after].into_iter();
        cells.any(|cell| is_wanted[cell] && oddity.concerns(cell))
    });
    AuditedTable {
        table: Arc::clone(&rules.tables[table]),
        is_wanted,
        oddities,
        inferred: order.inferred,
    }
}

fn is_same(a: &Table, b: &Table) -> bool {
    let is_same_cell =
        |cell| a.cell_name(cell) == b.cell_name(cell) && a.text(cell) == b.text(cell);
    a.cells.len() == b.cells.len() && (0..a.cells.len()).all(is_same_cell)
}
