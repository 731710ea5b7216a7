//! The distribution of dice, or of one rule.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use super::{Answer, Context, Effort, Overrides, Plan, RunSpec, Study};
use crate::dice::Dice;
use crate::engine::Budget;
use crate::fight::Fight;
use crate::outcome::{Document, Method, Metric, MetricKey};
use crate::rules::{Type, check_question};
use crate::scenario::{Assignment, Scenario};
use crate::source::{Diagnostic, ErrorKind, Files, Location, Result, Source, Span, limits, names};
use crate::table::Choice;

pub struct OddsRequest {
    /// Dice, or anything that the rules of the game can say.
    pub expression: Span,
    /// `None` for plain dice, which are always worked out exactly.
    pub game: Option<OddsGame>,
}

pub struct OddsGame {
    /// A built-in game, a rules file, or a scenario whose rules, tables and settings to use.
    pub rules: Span,
    pub overrides: Overrides,
    pub effort: Effort,
}

pub struct OddsAnswer {
    pub name: String,
    pub method: Method,
    pub metric: Metric,
    /// What each value stands for, when the outcomes have names.
    pub labels: Option<Choice>,
    pub warnings: Vec<Diagnostic>,
}

impl Study for OddsRequest {
    type Answer = OddsAnswer;

    fn run(&self, context: &Context) -> Result<OddsAnswer> {
        match &self.game {
            Some(game) => odds_of_rule(&self.expression, game, context),
            None => odds_of_dice(&self.expression, context),
        }
    }
}

fn odds_of_dice(text: &Span, context: &Context) -> Result<OddsAnswer> {
    let dice = match Dice::parse(text) {
        Err(error) if is_like_a_call(text.text()) => {
            return Err(error.of_kind(ErrorKind::NeedsRules));
        }
        parsed => parsed?,
    };
    context.progress.ready(&Plan::default())?;
    context.cancel.check()?;
    let mut work = Budget::MOST.work;
    let odds = dice.odds(&mut work).ok_or_else(|| too_large(text))?;
    Ok(OddsAnswer {
        name: dice.to_string(),
        method: Method::Exact { cut: odds.cut },
        metric: Metric {
            is_event: dice.is_test(),
            ..Metric::of(odds.distribution.normalized(), None)
        },
        labels: None,
        warnings: Vec::new(),
    })
}

/// The functions of dice notation have short names with no underscore.
fn is_like_a_call(text: &str) -> bool {
    let Some((name, _)) = text.split_once('(') else {
        return false;
    };
    name.contains('_') || (name.len() > 5 && name.chars().all(char::is_alphabetic))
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

fn odds_of_rule(text: &Span, game: &OddsGame, context: &Context) -> Result<OddsAnswer> {
    let scenario = game.scenario(context.files)?;
    let mut rules = scenario.rules()?;
    let (program, body) = check_question((*rules.program).clone(), text)?;
    let labels = match body.ty {
        Type::Choice(choice) => Some(program.choices[choice].clone()),
        _ => None,
    };
    rules.program = Arc::new(program);
    let mut fight = Fight::question(&scenario, rules, &[], &body)?;
    fight.name = text.text().trim().to_owned();
    let mut warnings = context.warnings();
    warnings.add(&fight.rules.warnings);
    context.progress.ready(&Plan::default())?;

    let outcome = game
        .effort
        .outcome(RunSpec::new(&scenario, &fight), context)?;
    let mut metric = outcome.metrics[&MetricKey::value()].clone();
    metric.is_event = body.ty == Type::Flag;
    warnings.add(&game.effort.warnings_about(&outcome, &fight));
    Ok(OddsAnswer {
        name: fight.name,
        method: outcome.method,
        metric,
        labels,
        warnings: warnings.into_vec(),
    })
}

impl OddsGame {
    fn scenario(&self, files: &Files) -> Result<Scenario> {
        let location = Location::Disk(self.rules.text().into());
        if location.extension() == "toml" {
            return self.overrides.load(files, location.path());
        }
        let mut scenario = Scenario::blank(files, &Location::Disk("odds".into()));
        let key = Source::line(&self.rules.source.name, "rules");
        scenario.assign(&Assignment::new(&key, self.rules.clone())?)?;
        self.overrides.apply(&mut scenario)?;
        Ok(scenario)
    }
}

impl OddsAnswer {
    pub fn likeliest(&self) -> i64 {
        let points = self.metric.distribution().iter();
        let likeliest = points.max_by(|(_, a), (_, b)| a.total_cmp(b));
        likeliest.map_or(0, |(value, _)| *value)
    }
}

impl Answer for OddsAnswer {
    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

#[derive(Serialize)]
struct OddsJson<'a> {
    name: &'a str,
    #[serde(flatten)]
    method: Method,
    metrics: IndexMap<MetricKey, ValueJson<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ValueJson<'a> {
    Numbers(&'a Metric),
    Labels { distribution: Vec<(&'a str, f64)> },
}

impl Serialize for OddsAnswer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = match &self.labels {
            Some(labels) => {
                let points = self.metric.distribution().iter();
                let labelled =
                    points.map(|(value, chance)| (labels.label(*value as usize), *chance));
                ValueJson::Labels {
                    distribution: labelled.collect(),
                }
            }
            None => ValueJson::Numbers(&self.metric),
        };
        let json = OddsJson {
            name: &self.name,
            method: self.method,
            metrics: [(MetricKey::value(), value)].into(),
        };
        Document::of(json).serialize(serializer)
    }
}
