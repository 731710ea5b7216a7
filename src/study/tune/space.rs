//! What may be changed: inputs whose values were given, or cells whose values are to be chosen.

use super::cells::CellSpace;
use crate::fight::Fight;
use crate::outcome::Inputs;
use crate::scenario::Scenario;
use crate::source::{Diagnostic, Result, Span};
use crate::study::{CellPattern, Effort, Grid};

pub enum SearchSpace {
    Grid(Grid),
    Cells(CellSpace),
}

/// What is known before any trial.
pub struct SpacePreview {
    pub space: SearchSpace,
    /// For each scenario, a fight that has all its metrics.
    pub fights: Vec<Fight>,
    pub inputs: Vec<(String, Inputs)>,
    pub warnings: Vec<Diagnostic>,
}

impl SpacePreview {
    pub fn of(vary: &[Span], scenarios: &[Scenario], effort: Effort) -> Result<Self> {
        let (with_values, without): (Vec<&Span>, Vec<&Span>) =
            vary.iter().partition(|it| has_values(it));
        let patterns: Vec<CellPattern> = without.into_iter().map(pattern).collect::<Result<_>>()?;
        match (with_values.first(), patterns.is_empty()) {
            (_, true) => Self::of_grid(Grid::parse(vary, &scenarios[0])?, scenarios, effort),
            (None, false) => Self::of_cells(&patterns, scenarios, effort),
            (Some(span), false) => {
                let error =
                    Diagnostic::new("this has values, and a table is to be tuned without any");
                Err(error
                    .at(span)
                    .hint("give values for everything that is varied, or for nothing"))
            }
        }
    }

    fn of_grid(grid: Grid, scenarios: &[Scenario], effort: Effort) -> Result<Self> {
        let mut fights = Vec::new();
        let mut inputs = Vec::new();
        let mut warnings = Vec::new();
        for scenario in scenarios {
            let preview = grid.preview(scenario, effort)?;
            fights.push(preview.fight);
            inputs.push((scenario.name.clone(), preview.inputs));
            warnings.push(preview.warnings);
        }
        // An input that one scenario does not read may be there for another.
        let is_of_all = |warning: &Diagnostic| {
            let mut lists = warnings.iter();
            lists.all(|others| others.iter().any(|other| other.is_same_as(warning)))
        };
        let mut kept = warnings.concat();
        kept.retain(|warning| {
            !grid.inputs.iter().any(|input| input.is_place_of(warning)) || is_of_all(warning)
        });
        Ok(Self {
            space: SearchSpace::Grid(grid),
            fights,
            inputs,
            warnings: kept,
        })
    }

    fn of_cells(patterns: &[CellPattern], scenarios: &[Scenario], effort: Effort) -> Result<Self> {
        let mut fights = Vec::new();
        let mut inputs = Vec::new();
        let mut warnings = Vec::new();
        for scenario in scenarios {
            let fight = effort.bind(scenario)?;
            inputs.push((scenario.name.clone(), fight.inputs(scenario)?));
            warnings.extend_from_slice(&fight.warnings);
            fights.push(fight);
        }
        let space = CellSpace::of(patterns, &fights)?;
        warnings.extend_from_slice(&space.warnings);
        Ok(Self {
            space: SearchSpace::Cells(space),
            fights,
            inputs,
            warnings,
        })
    }
}

/// A label may hold an `=` too, as in `[<=1]`.
fn has_values(span: &Span) -> bool {
    let text = span.text().trim_end();
    match text.find('[') {
        Some(open) if text.ends_with(']') => {
            text[..open].contains('=') || text[open..].contains("]=")
        }
        _ => text.contains('='),
    }
}

fn pattern(span: &Span) -> Result<CellPattern> {
    CellPattern::parse(span).map_err(|_| {
        let error = Diagnostic::new("this has no `=`, and names no cells").at(span);
        error.hint("give its values, as in `units.patrol.count=1..8`, or name a table, as in `tables.NAME[row,*]`")
    })
}
