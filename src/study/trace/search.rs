//! Finding the seed of a fight in which a condition holds, or saying soon that there is none to find.
//!
//! Only the walk can be told, and it is slow. So after a first look, a faster engine finds the chance of the condition,
//! and the search goes on only if it is likely to end.

use crate::engine::SeedSearch;
use crate::fight::Fight;
use crate::outcome::{MetricName, Outcome};
use crate::scenario::Scenario;
use crate::source::{Diagnostic, Result, names};
use crate::study::{Context, Effort, RunSpec};

// In operations of the walk, of which one core does some 300 million a second.
const FIRST_LOOK: u64 = 10_000_000;
const BETWEEN_REPORTS: u64 = 50_000_000;
/// The most that a search may be expected to take.
const REACH: u64 = 1_000_000_000;
/// A search with bad luck goes on for so many times the reach.
const PATIENCE: u64 = 10;

pub struct Search<'a> {
    pub scenario: &'a Scenario,
    pub condition: &'a MetricName,
    pub fast: &'a Fight,
    pub told: &'a Fight,
}

pub struct FoundFight {
    pub seed: u64,
    /// How many fights were played, with this one.
    pub tried: u64,
}

/// Refuses a metric that is neither true nor false of one fight.
pub fn check_condition(condition: &MetricName, fight: &Fight) -> Result<()> {
    let metric = fight.asked_metric(condition)?;
    let typed = condition.as_typed();
    let (message, hint) = if metric.is_ratio() {
        let hint = "compare two counts, as in `2 * a.hits > a.shots`";
        ("is a ratio over all fights", hint.to_owned())
    } else if !metric.is_true_or_false() {
        let hint = format!("compare it with something, as in `{typed} >= 3`");
        ("is a number", hint)
    } else {
        return Ok(());
    };
    let error = Diagnostic::new(format!(
        "`{typed}` {message}, and not something that holds in one fight"
    ));
    Err(error.at(condition.span()).hint(hint))
}

impl Search<'_> {
    pub fn run(&self, context: &Context) -> Result<FoundFight> {
        let seeds = SeedSearch {
            fight: self.told,
            condition: self.told.asked_metric(self.condition)?,
            first_seed: self.scenario.seed,
        };
        let found = |number: u64| FoundFight {
            seed: seeds.seed_of(number),
            tried: number + 1,
        };
        let look = seeds.first_look(FIRST_LOOK);
        if look.has_found {
            return Ok(found(look.fights - 1));
        }

        let fights_in = |operations: u64| (operations * look.fights).div_ceil(look.operations);
        let reach = fights_in(REACH);
        let expected = self.fights_for_one(reach, context)?;
        context.progress.begin(expected, "fights");
        let batch = fights_in(BETWEEN_REPORTS);
        let mut tried = look.fights;
        while tried < PATIENCE * reach {
            context.cancel.check()?;
            if let Some(number) = seeds.first_among(tried..tried + batch) {
                return Ok(found(number));
            }
            tried += batch;
            context.progress.advance(batch);
        }
        Err(self.in_none_of(tried))
    }

    /// About how many fights it takes to find one. More than `reach` is refused.
    fn fights_for_one(&self, reach: u64, context: &Context) -> Result<u64> {
        let outcome = self.outcome(reach, context)?;
        let key = self.fast.key_of(self.condition)?;
        let chance = outcome.metrics[&key].mean();
        // After `given`, the mean is over fewer fights than all, and is no number if that is none.
        if chance > 0.0 {
            let fights = (1.0 / chance).round() as u64;
            if fights > reach {
                return Err(self.too_rare(fights));
            }
            return Ok(fights);
        }
        Err(match outcome.trials() {
            Some(trials) => self.in_none_of(trials),
            None => self.error("never holds: worked out exactly, its chance is 0"),
        })
    }

    fn outcome(&self, trials: u64, context: &Context) -> Result<Outcome> {
        let mut fight = self.fast.clone();
        fight.keep_only(std::slice::from_ref(self.condition))?;
        let effort = Effort {
            trials: Some(trials),
            ..Effort::default()
        };
        effort.outcome(RunSpec::new(self.scenario, &fight), &context.quiet())
    }

    fn too_rare(&self, fights: u64) -> Diagnostic {
        let fights = names::grouped(fights);
        self.error(&format!(
            "holds in 1 fight of {fights}, which is too rare to search for"
        ))
    }

    fn in_none_of(&self, fights: u64) -> Diagnostic {
        self.error(&format!(
            "held in none of {} fights",
            names::grouped(fights)
        ))
    }

    fn error(&self, what: &str) -> Diagnostic {
        Diagnostic::new(format!("`{}` {what}", self.condition.as_typed()))
            .at(self.condition.span())
            .hint("ask for less: a run of the scenario shows how far each metric goes")
    }
}
