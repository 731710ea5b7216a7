//! One expression, read as dice where it is dice and otherwise as rules, and its odds.

use std::sync::Arc;

use super::RollOdds;
use crate::dice::Dice;
use crate::engine::Budget;
use crate::fight::Fight;
use crate::outcome::{Method, Metric, MetricKey};
use crate::rules::{Type, check_question, reads_as_rules};
use crate::scenario::{Rules, Scenario};
use crate::source::{Diagnostic, ErrorKind, Result, Span, limits, names};
use crate::study::{Context, Effort, RunSpec};

pub enum Question {
    Dice { dice: Dice, text: Span },
    Rule(Box<RuleQuestion>),
}

pub struct RuleQuestion {
    scenario: Scenario,
    fight: Fight,
    /// Of its value.
    ty: Type,
}

impl Question {
    pub fn new(text: Span, scenario: Scenario) -> Result<Self> {
        if scenario.rules.is_some() {
            return Self::of_rules(&text, scenario.rules()?, scenario);
        }
        match Dice::parse(&text) {
            Ok(dice) => Ok(Self::Dice { dice, text }),
            Err(error) if error.kind() == ErrorKind::NotDice && reads_as_rules(&text) => {
                Self::of_rules(&text, Rules::of_no_game(), scenario).map_err(needing_rules)
            }
            Err(error) => Err(error),
        }
    }

    fn of_rules(text: &Span, mut rules: Rules, scenario: Scenario) -> Result<Self> {
        let known = rules.program.warnings.len();
        let (program, body) = check_question((*rules.program).clone(), text)?;
        rules.warnings.extend_from_slice(&program.warnings[known..]);
        rules.program = Arc::new(program);
        let mut fight = Fight::question(&scenario, rules, &[], &body)?;
        fight.name = text.text().trim().to_owned();
        Ok(Self::Rule(Box::new(RuleQuestion {
            scenario,
            fight,
            ty: body.ty,
        })))
    }

    pub fn is_plain_dice(&self) -> bool {
        matches!(self, Self::Dice { .. })
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        match self {
            Self::Dice { dice, .. } => dice.warnings().to_vec(),
            Self::Rule(question) => question.fight.rules.warnings.clone(),
        }
    }

    /// Questions that are sampled on different streams share no random numbers.
    pub fn solve(&self, effort: Effort, stream: u64, context: &Context) -> Result<RollOdds> {
        context.cancel.check()?;
        match self {
            Self::Dice { dice, text } => odds_of_dice(dice).ok_or_else(|| too_large(text)),
            Self::Rule(question) => question.solve(effort, stream, context),
        }
    }
}

impl RuleQuestion {
    fn solve(&self, effort: Effort, stream: u64, context: &Context) -> Result<RollOdds> {
        let spec = RunSpec::new(&self.scenario, &self.fight).on_stream(stream);
        let outcome = effort.outcome(spec, context)?;
        let mut metric = outcome.metrics[&MetricKey::value()].clone();
        metric.is_event = self.ty == Type::Flag;
        let labels = match self.ty {
            Type::Choice(choice) => Some(self.fight.rules.program.choices[choice].clone()),
            _ => None,
        };
        Ok(RollOdds {
            method: outcome.method,
            metric,
            labels,
            warnings: effort.warnings_about(&outcome, &self.fight),
        })
    }
}

fn odds_of_dice(dice: &Dice) -> Option<RollOdds> {
    let mut work = Budget::MOST.work;
    let odds = dice.odds(&mut work)?;
    Some(RollOdds {
        method: Method::Exact { cut: odds.cut },
        metric: Metric {
            is_event: dice.is_test(),
            ..Metric::of(odds.distribution.normalized(), None)
        },
        labels: None,
        warnings: Vec::new(),
    })
}

/// With no game, a name that means nothing is most likely one of some game's.
fn needing_rules(error: Diagnostic) -> Diagnostic {
    match error.kind() {
        ErrorKind::UnknownName => error.of_kind(ErrorKind::NeedsRules),
        _ => error,
    }
}

fn too_large(dice: &Span) -> Diagnostic {
    let most = names::grouped(limits::VALUES.most);
    Budget::refusal("this roll")
        .at(dice)
        .hint("use fewer dice, or fewer faces")
        .note(format!(
            "it may also be past the limit of {most} distinct values"
        ))
}
