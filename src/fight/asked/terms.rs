//! What the names in a metric's expression mean: the fight's metrics, its ratios, and its stats and variables.

use std::ops::Range;

use indexmap::IndexMap;

use crate::dice::{Bounds, Operator};
use crate::fight::resolve::ResolvedScenario;
use crate::fight::{Counters, Readout, Series, Style, possible, series};
use crate::outcome::{Formula, MetricExpression, MetricKey, SideId, UnitId, Vocabulary};
use crate::rules::{Count, Owner, Type, Variable, VariableId};
use crate::source::{Diagnostic, Result, names};

/// A variable with more values than this is most likely given its upper end only to have one.
const MOST_MEANT_VALUES: u64 = 1_000;

#[derive(Clone, Debug)]
pub struct MetricTerm {
    pub source: TermSource,
    pub possible: Bounds,
}

#[derive(Clone, Debug)]
pub enum TermSource {
    Counters(Series),
    Variables(VariableSum),
}

/// Some variables as the trial ends, added up over some figures or sides.
#[derive(Clone, Debug, PartialEq)]
pub struct VariableSum {
    pub variables: Vec<VariableId>,
    pub owners: Vec<Range<usize>>,
}

/// What stands before the dot of a name. A unit that is given no side is a side too.
#[derive(Default)]
struct NamedForce {
    name: String,
    side: Option<SideId>,
    units: Vec<UnitId>,
}

/// Its maps go by the [`names::key`] of a name.
pub struct MetricTerms<'a> {
    resolved: &'a ResolvedScenario,
    pub counters: Counters,
    series: Vec<Series>,
    readouts: IndexMap<String, Readout>,
    forces: IndexMap<String, NamedForce>,
    /// One that has labels is also under its bare name, with all the others of that name.
    variables: IndexMap<String, Vec<VariableId>>,
}

impl<'a> MetricTerms<'a> {
    pub fn of(resolved: &'a ResolvedScenario) -> Self {
        let counters = Counters::new(resolved, Style::FAST);
        let (series, readouts) =
            series::plan(&resolved.forces, &counters, &vec![true; counters.count]);
        let by_key = |readout: Readout| (names::key(readout.key.as_str()), readout);
        Self {
            resolved,
            counters,
            series,
            readouts: readouts.into_iter().map(by_key).collect(),
            forces: named_forces(resolved),
            variables: named_variables(resolved),
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = &MetricKey> + Clone {
        self.readouts.values().map(|readout| &readout.key)
    }

    fn declared(&self, variable: VariableId) -> &'a Variable {
        &self.resolved.rules.program.variables[variable]
    }

    fn find_key(&self, key: &str) -> Option<Result<MetricExpression<MetricTerm>>> {
        if let Some(readout) = self.readouts.get(key) {
            return Some(Ok(self.of_readout(readout)));
        }
        if let Some(of_fight) = self.variables_called(key, Owner::Fight) {
            return Some(self.of_variables(of_fight, std::iter::once(0..1).collect()));
        }
        let (force, part) = key.split_once('.')?;
        self.find_of_force(self.forces.get(force)?, part)
    }

    fn find_of_force(
        &self,
        force: &NamedForce,
        key: &str,
    ) -> Option<Result<MetricExpression<MetricTerm>>> {
        let ratios = &self.resolved.rules.program.ratios;
        if let Some(ratio) = ratios.iter().find(|ratio| names::key(&ratio.name) == key) {
            return Some(Ok(MetricExpression {
                per: Some(self.sum_of(force, &ratio.per)?),
                is_event: ratio.is_percent,
                ..MetricExpression::number(self.sum_of(force, &ratio.value)?)
            }));
        }
        if let Some(of_figures) = self.variables_called(key, Owner::Figure) {
            let units = &self.resolved.forces.units;
            let figures = force.units.iter().map(|unit| units[*unit].figures.clone());
            return Some(self.of_variables(of_figures, figures.collect()));
        }
        let of_side = self.variables_called(key, Owner::Side)?;
        let side = force.side?.index();
        Some(self.of_variables(of_side, std::iter::once(side..side + 1).collect()))
    }

    fn sum_of(&self, force: &NamedForce, counts: &[Count]) -> Option<Formula<MetricTerm>> {
        let of_count = |count: &Count| {
            let key = names::key(MetricKey::of_count(&force.name, count).as_str());
            self.of_readout(&self.readouts[&key]).value
        };
        let parts = counts.iter().map(of_count);
        parts.reduce(|sum, next| sum.then(Operator::Add, next))
    }

    fn variables_called(&self, key: &str, owner: Owner) -> Option<Vec<VariableId>> {
        let mut variables = self.variables.get(key)?.clone();
        variables.retain(|variable| self.declared(*variable).owner == owner);
        (!variables.is_empty()).then_some(variables)
    }

    fn of_readout(&self, readout: &Readout) -> MetricExpression<MetricTerm> {
        let series = &self.series[readout.series];
        let forces = &self.resolved.forces;
        let rounds = self.resolved.most_rounds();
        let sum = Formula::Term(MetricTerm {
            source: TermSource::Counters(series.clone()),
            possible: possible::sums(series, &self.counters, forces, rounds),
        });
        match readout.equals {
            Some(value) => MetricExpression::condition(sum.then_number(Operator::Equal, value)),
            None => MetricExpression::number(sum),
        }
    }

    fn of_variables(
        &self,
        variables: Vec<VariableId>,
        owners: Vec<Range<usize>>,
    ) -> Result<MetricExpression<MetricTerm>> {
        let declared = self.declared(variables[0]);
        let count = variables.len() * owners.iter().map(Range::len).sum::<usize>();
        let each = self.values_of(declared)?;
        let (possible, _) = each.after(Operator::Multiply, Bounds::only(count as i64));
        let sum = Formula::Term(MetricTerm {
            source: TermSource::Variables(VariableSum { variables, owners }),
            possible,
        });
        if declared.ty == Type::Flag && count == 1 {
            return Ok(MetricExpression::condition(
                sum.then_number(Operator::Differs, 0),
            ));
        }
        Ok(MetricExpression::number(sum))
    }

    fn values_of(&self, declared: &Variable) -> Result<Bounds> {
        match declared.ty {
            Type::Flag => Ok(Bounds::FLAG),
            Type::Number if declared.bounds.size() <= MOST_MEANT_VALUES => Ok(declared.bounds),
            Type::Number if declared.bounds.low >= 0 => Ok(Bounds::new(0, i64::MAX)),
            Type::Number => Ok(Bounds::ANY),
            other => {
                let kind = self.resolved.rules.program.describe(other);
                let message = format!(
                    "`{}` is {kind}, and a metric has to be a number",
                    declared.name
                );
                Err(Diagnostic::new(message)
                    .hint("count what you want in a tally, in the rules' `finish`"))
            }
        }
    }

    /// The names of the variables that can follow this force's name, or stand alone.
    fn variable_names(&self, force: Option<&NamedForce>) -> Vec<String> {
        let name = |declared: &Variable| match (declared.owner, force) {
            (Owner::Fight, None) => Some(declared.name.clone()),
            (Owner::Side, Some(NamedForce { side: None, .. })) | (Owner::Fight, _) | (_, None) => {
                None
            }
            (_, Some(force)) => Some(format!("{}.{}", force.name, declared.name)),
        };
        let variables = self.resolved.rules.program.variables.iter();
        variables
            .filter(|declared| matches!(declared.ty, Type::Number | Type::Flag))
            .filter_map(name)
            .collect()
    }

    /// The fix for a name whose last part exists, but not for what stands before it.
    fn whose_it_is(&self, force: Option<&NamedForce>, part: &str) -> Option<String> {
        let sides = &self.resolved.forces.sides;
        let of_sides = || names::list(sides.iter().map(|side| format!("{side}.{part}")));
        let of_first_side = names::key(&format!("{}.{part}", sides.first()?));
        self.find_key(&of_first_side)?.ok()?;
        Some(match force {
            Some(_) if part == "wins" => format!("a side wins, not a unit: {}", of_sides()),
            Some(_) => format!("a side has this, not a unit: {}", of_sides()),
            None => format!("say whose: {}", of_sides()),
        })
    }
}

impl Vocabulary for MetricTerms<'_> {
    type Term = MetricTerm;

    fn find(&self, name: &str) -> Option<Result<MetricExpression<MetricTerm>>> {
        let key = names::key(name);
        self.find_key(&key)
            .or_else(|| self.find_key(&without_quotes(&key)?))
            .or_else(|| self.find_key(&format!("{}.{key}", self.resolved.usual_owner?)))
    }

    fn unknown(&self, name: &str) -> Diagnostic {
        let (force, part) = match name.rsplit_once('.') {
            Some((owner, part)) => match self.forces.get(&names::key(owner)) {
                Some(force) => (Some(force), part),
                None => (None, name),
            },
            None => (None, name),
        };
        let variables = self.variable_names(force);
        let ratios = self.resolved.rules.program.ratios.iter();
        let ratios: Vec<String> = ratios
            .filter_map(|ratio| Some(format!("{}.{}", force?.name, ratio.name)))
            .collect();
        let metrics = self.keys().map(MetricKey::as_str);
        let metrics = metrics.chain(ratios.iter().map(String::as_str));
        let all = metrics.clone().chain(variables.iter().map(String::as_str));
        let mut error = names::unknown("metric", name, metrics).suggest(name, all);
        if !variables.is_empty() {
            error = error.note(format!(
                "or, as the fight ends: {}",
                names::list(&variables)
            ));
        }
        match self.whose_it_is(force, part) {
            Some(hint) => error.hint(hint),
            None => error,
        }
    }
}

/// A key without the quotes that its parts stand in, or spaces inside its brackets. `None` if a quote is left open.
fn without_quotes(key: &str) -> Option<String> {
    let key = key.replace(['“', '”'], "\"");
    let quote = if key.contains('"') { '"' } else { '\'' };
    let is_closed = key.matches(quote).count().is_multiple_of(2);
    is_closed.then(|| {
        key.replace(quote, "")
            .replace("[_", "[")
            .replace("_]", "]")
            .replace(",_", ",")
    })
}

fn named_forces(resolved: &ResolvedScenario) -> IndexMap<String, NamedForce> {
    let mut named: IndexMap<String, NamedForce> = IndexMap::new();
    for (at, unit) in resolved.forces.units.iter_enumerated() {
        let side_name = &resolved.forces.sides[unit.side];
        let own = (unit.name != *side_name).then_some((&unit.name, None));
        for (name, side) in [(side_name, Some(unit.side))].into_iter().chain(own) {
            let force = named.entry(names::key(name)).or_default();
            force.name.clone_from(name);
            force.side = side;
            force.units.push(at);
        }
    }
    named
}

fn named_variables(resolved: &ResolvedScenario) -> IndexMap<String, Vec<VariableId>> {
    let mut named: IndexMap<String, Vec<VariableId>> = IndexMap::new();
    for (variable, declared) in resolved.rules.program.variables.iter_enumerated() {
        let bare = declared
            .family
            .has_labels()
            .then_some(declared.family.name.as_str());
        for name in bare.into_iter().chain([declared.name.as_str()]) {
            named.entry(names::key(name)).or_default().push(variable);
        }
    }
    named
}
