//! Which cells are odd, out of reach or decisive.

mod answer;
mod effect;
mod inferred;
mod json;
mod order;
mod replay;
mod step;

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;

pub use self::answer::{AuditAnswer, AuditedCell, CellFinding, MetricEffects, NOT_REACHED};
use self::answer::{AuditedTable, CellWeight, Subject};
pub use self::order::{OddityKind, what_is_ordered};
use self::step::Measurement;
use super::{Context, Effort, Overrides, Plan, Prefer, RunSpec, Study};
use crate::fight::Fight;
use crate::outcome::{Method, MetricName};
use crate::rules::TableId;
use crate::scenario::{Rules, Scenario};
use crate::source::{Diagnostic, Result};
use crate::table::Table;

pub struct AuditRequest {
    /// Files, or folders of them.
    pub scenarios: Vec<PathBuf>,
    pub overrides: Overrides,
    /// A cell's effect is measured on each. With none, on the first side's wins.
    pub metrics: Vec<MetricName>,
    pub effort: Effort,
}

struct AuditedScenario {
    scenario: Scenario,
    fight: Fight,
    /// For each of its tables, the place among those of the answer.
    tables: Vec<usize>,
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
                tables: add_tables(&mut tables, &fight.rules),
                scenario,
                fight,
            });
        }
        context.progress.ready(&plan(&scenarios))?;

        let effects_on = |metric| self.effects_on(metric, &scenarios, &tables, context);
        let metrics = distinct(&self.metrics, &scenarios[0].fight)?;
        let mut metrics = metrics.into_iter();
        let effects = effects_on(metrics.next())?;
        let other_effects = metrics
            .map(|metric| effects_on(Some(metric)))
            .collect::<Result<_>>()?;
        for (audited, subject) in scenarios.iter().zip(&effects.subjects) {
            warnings.add_new(&self.warnings_of_play(audited, subject.method, context)?);
        }
        Ok(AuditAnswer {
            tables,
            effects,
            other_effects,
            inputs,
            warnings: warnings.into_vec(),
        })
    }
}

impl AuditRequest {
    /// From a plain run that works as hard as the audit did.
    fn warnings_of_play(
        &self,
        AuditedScenario {
            scenario, fight, ..
        }: &AuditedScenario,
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
        let usual = [MetricName::from(&fight.forces.usual_metric())];
        let metrics = match &self.metrics[..] {
            [] => &usual[..],
            asked => asked,
        };
        effort.warnings_of_run(RunSpec::new(scenario, fight), metrics, context)
    }

    fn effects_on(
        &self,
        metric: Option<&MetricName>,
        scenarios: &[AuditedScenario],
        tables: &[AuditedTable],
        context: &Context,
    ) -> Result<MetricEffects> {
        let unweighed = |it: &AuditedTable| vec![CellWeight::default(); it.table.cells.len()];
        let mut weights: Vec<Vec<CellWeight>> = tables.iter().map(unweighed).collect();
        let mut subjects = Vec::new();
        for audited in scenarios {
            let AuditedScenario {
                scenario, fight, ..
            } = audited;
            let usual = MetricName::from(&fight.forces.usual_metric());
            let metric = metric.unwrap_or(&usual);
            let found = effect::measure(Measurement { scenario, metric }, self.effort, context)?;
            for (table, influences) in audited.tables.iter().zip(found.tables) {
                for (weight, influence) in weights[*table].iter_mut().zip(influences) {
                    weight.add(influence, subjects.len());
                }
            }
            subjects.push(Subject {
                stem: scenario.stem(),
                metric: fight.key_of(metric)?,
                is_event: fight.is_event(metric)?,
                method: found.method,
            });
        }
        Ok(MetricEffects { subjects, weights })
    }
}

/// Without those that name the same metric as an earlier one.
fn distinct<'a>(metrics: &'a [MetricName], fight: &Fight) -> Result<Vec<&'a MetricName>> {
    let mut by_key = IndexMap::new();
    for (key, metric) in fight.keys_of(metrics)?.into_iter().zip(metrics) {
        by_key.entry(key).or_insert(metric);
    }
    Ok(by_key.into_values().collect())
}

/// Several scenarios share one report.
fn plan(scenarios: &[AuditedScenario]) -> Plan {
    match scenarios {
        [only] => Plan::of(&only.scenario),
        _ => Plan {
            stems: vec!["audit".to_owned()],
            ..Plan::default()
        },
    }
}

/// Adds those of a scenario's tables that are new, and gives the place of each.
fn add_tables(known: &mut Vec<AuditedTable>, rules: &Rules) -> Vec<usize> {
    let mut places = Vec::new();
    for (at, table) in rules.tables.iter_enumerated() {
        let place = known.iter().position(|it| is_same(&it.table, table));
        places.push(place.unwrap_or(known.len()));
        if place.is_none() {
            known.push(check_order(rules, at));
        }
    }
    places
}

fn check_order(rules: &Rules, table: TableId) -> AuditedTable {
    let inferred = inferred::orders(&rules.program, table);
    let declared = rules.program.orders.iter().filter(|it| it.table == table);
    AuditedTable {
        table: Arc::clone(&rules.tables[table]),
        oddities: order::oddities(&rules.tables[table], declared.chain(&inferred)),
        inferred,
    }
}

fn is_same(a: &Table, b: &Table) -> bool {
    let is_same_cell =
        |cell| a.cell_name(cell) == b.cell_name(cell) && a.text(cell) == b.text(cell);
    a.cells.len() == b.cells.len() && (0..a.cells.len()).all(is_same_cell)
}
