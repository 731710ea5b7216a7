//! The distribution of dice, or of one rule.

use std::sync::Arc;

use super::{Effort, Progress};
use crate::dice::Dice;
use crate::engine::Budget;
use crate::fight::Fight;
use crate::outcome::{Method, Metric};
use crate::rules::{Type, check_question};
use crate::scenario::Scenario;
use crate::source::{Result, Span, limits, names};
use crate::table::Choice;

pub struct Odds {
    pub name: String,
    pub method: Method,
    pub metric: Metric,
    /// What each value stands for, when the outcomes have names.
    pub labels: Option<Choice>,
}

pub fn of_dice(text: &Span) -> Result<Odds> {
    let dice = Dice::parse(text)?;
    let odds = dice.odds(&mut Budget::MOST.work.clone()).ok_or_else(|| {
        let values = format!(
            "it may also be past the limit of {} distinct values",
            names::grouped(limits::VALUES.most)
        );
        Budget::refusal("this roll")
            .at(text)
            .hint("use fewer dice, or fewer faces")
            .note(values)
    })?;
    let metric = Metric {
        distribution: odds.distribution.normalized(),
        trials: None,
        is_event: dice.is_test(),
    };
    Ok(Odds {
        name: dice.to_string(),
        method: Method::Exact { cut: odds.cut },
        metric,
        labels: None,
    })
}

/// The scenario gives the rules, the tables and the settings.
pub fn of_rule(
    scenario: &Scenario,
    text: &Span,
    effort: Effort,
    progress: &dyn Progress,
) -> Result<Odds> {
    let mut rules = scenario.rules()?;
    let (program, body) = check_question((*rules.program).clone(), text)?;
    let labels = if let Type::Choice(choice) = body.ty {
        Some(program.choices[choice].clone())
    } else {
        None
    };
    rules.program = Arc::new(program);
    let fight = Fight {
        name: text.text().trim().to_owned(),
        ..Fight::question(scenario, rules, &[], &body)?
    };
    let outcome = effort
        .answer(scenario, &fight, (0, &[]), progress)
        .map_err(|error| match error.message().contains("too large") {
            true => error.hint("sample it instead: add `--sample`"),
            false => error,
        })?;
    let metric = Metric {
        is_event: body.ty == Type::Flag,
        ..outcome.metrics[0].clone()
    };
    Ok(Odds {
        name: fight.name,
        method: outcome.method,
        metric,
        labels,
    })
}
