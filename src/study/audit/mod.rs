//! Which cells are odd, out of reach or decisive.

mod effect;
mod inferred;
mod order;

use std::sync::Arc;

pub use effect::Weight;
pub use order::{Oddity, OddityKind};

use super::{Context, Effort};
use crate::fight::Fight;
use crate::outcome::{Method, MetricName};
use crate::rules::Order;
use crate::scenario::Scenario;
use crate::source::Result;
use crate::table::Table;

pub struct Audit {
    pub tables: Vec<Audited>,
    pub subjects: Vec<Subject>,
}

/// A scenario, and what was measured in it.
pub struct Subject {
    pub stem: String,
    pub metric: String,
    pub is_event: bool,
    pub method: Method,
}

/// A table that one or more of the scenarios use.
pub struct Audited {
    pub table: Arc<Table>,
    pub oddities: Vec<Oddity>,
    /// The orders that were taken from the table itself.
    pub inferred: Vec<Order>,
    /// For each cell. Reads are the mean over those scenarios, and the effect is the largest in any.
    pub weights: Vec<Weight>,
    scenarios: usize,
}

pub fn audit(
    cases: &[(Scenario, Fight)],
    metric: Option<&MetricName>,
    effort: Effort,
    context: &Context,
) -> Result<Audit> {
    let metric_of = |fight: &Fight| {
        metric
            .cloned()
            .unwrap_or_else(|| MetricName::from(&fight.forces.usual_metric()))
    };
    let spelt: Vec<String> = cases
        .iter()
        .map(|(_, fight)| {
            metric_of(fight)
                .key(fight.metric_keys())
                .map(|key| key.to_string())
        })
        .collect::<Result<_>>()?;
    let mut audit = Audit {
        tables: Vec::new(),
        subjects: Vec::new(),
    };
    for ((scenario, fight), name) in cases.iter().zip(spelt) {
        let metric = metric_of(fight);
        let (method, weights) =
            effect::weigh(scenario, (&metric, audit.subjects.len()), effort, context)?;
        let is_event = fight.is_event(&metric)?;
        audit.subjects.push(Subject {
            stem: scenario.stem(),
            metric: name,
            is_event,
            method,
        });
        for ((at, table), weights) in fight.rules.tables.iter_enumerated().zip(weights) {
            match audit
                .tables
                .iter_mut()
                .find(|known| is_same(&known.table, table))
            {
                Some(known) => known.absorb(weights),
                None => {
                    let program = &fight.rules.program;
                    let inferred = inferred::orders(program, at);
                    let declared = program.orders.iter().filter(|order| order.table == at);
                    let oddities = order::oddities(table, declared.chain(&inferred));
                    audit.tables.push(Audited {
                        table: Arc::clone(table),
                        oddities,
                        inferred,
                        weights,
                        scenarios: 1,
                    });
                }
            }
        }
    }
    Ok(audit)
}

fn is_same(a: &Table, b: &Table) -> bool {
    a.cells.len() == b.cells.len()
        && (0..a.cells.len())
            .all(|cell| (a.cell_name(cell), a.text(cell)) == (b.cell_name(cell), b.text(cell)))
}

impl Audited {
    fn absorb(&mut self, weights: Vec<Weight>) {
        self.scenarios += 1;
        for (old, new) in self.weights.iter_mut().zip(weights) {
            let reads = old.reads + (new.reads - old.reads) / self.scenarios as f64;
            let is_larger = new.reads > 0.0 && (old.reads == 0.0 || new.size() > old.size());
            *old = Weight {
                reads,
                ..if is_larger { new } else { *old }
            };
        }
    }
}
