//! What `odds` varies: names that stand in the expressions, and inputs of the game.

use super::substitute::{NamedValue, substitute};
use crate::rules::Owner;
use crate::scenario::{Assignment, Scenario};
use crate::source::{Diagnostic, ErrorKind, Result, Source, Span};
use crate::study::Grid;

/// Refuses a name that no expression has.
pub fn grid(vary: &[Span], expressions: &[Span], scenario: &Scenario) -> Result<Grid> {
    let mut inputs = Vec::new();
    for span in vary {
        inputs.push(with_full_path(span, scenario)?);
    }
    let grid = Grid::parse(&inputs, scenario)?;
    let first = grid.assignments(0);
    for varied in first.iter().filter(|each| is_bare_name(each)) {
        // A name such as the `n` of `ndx` is only seen beside the others.
        let with_value = |value: &'static str| {
            let mut values = named_values(&first);
            for each in &mut values {
                let is_varied = each.name == varied.path[0].text();
                each.value = if is_varied { value } else { "1" };
            }
            let texts = expressions.iter();
            Vec::from_iter(texts.map(|text| substitute(text.text(), &values)))
        };
        if with_value("1") == with_value("2") {
            let name = varied.label();
            let error = Diagnostic::new(format!("`{name}` is not in the roll")).at(&varied.span);
            return Err(error.hint(format!("use it there, as in `d20 + {name} >= 15`")));
        }
    }
    Ok(grid)
}

/// The expression and the scenario as they are at a point.
pub fn apply(
    grid: &Grid,
    point: usize,
    expression: &Span,
    scenario: &Scenario,
) -> Result<(Span, Scenario)> {
    let assignments = grid.assignments(point);
    let mut scenario = scenario.clone();
    for assignment in assignments.iter().filter(|each| !is_bare_name(each)) {
        scenario.assign(assignment)?;
    }
    let text = substitute(expression.text(), &named_values(&assignments));
    Ok((Source::line(&expression.source.name, text), scenario))
}

/// The bare name of a setting means that setting, so that the rules see the same value as the expression.
fn with_full_path(span: &Span, scenario: &Scenario) -> Result<Span> {
    let assignment = Assignment::parse(span)?;
    if scenario.rules.is_none() {
        if is_bare_name(&assignment) {
            return Ok(span.clone());
        }
        let error = Diagnostic::new("with no game, only a name in the roll can be varied");
        let error = error.at(&assignment.span).hint("write it like `x=1..20`");
        return Err(error.of_kind(ErrorKind::NeedsRules));
    }
    let program = scenario.rules()?.program;
    let mut settings = program.inputs(Owner::Fight);
    if !settings.any(|setting| setting.name == assignment.span.text().trim()) {
        return Ok(span.clone());
    }
    let path = format!("settings.{}", span.text().trim());
    Ok(Source::line(&span.source.name, path))
}

fn is_bare_name(assignment: &Assignment) -> bool {
    assignment.path.len() == 1 && assignment.pattern.is_none() && !assignment.is_relative()
}

fn named_values(assignments: &[Assignment]) -> Vec<NamedValue<'_>> {
    let named = assignments.iter().filter(|each| is_bare_name(each));
    named
        .map(|each| NamedValue {
            name: each.path[0].text(),
            value: each.value.text(),
        })
        .collect()
}
