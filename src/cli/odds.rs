//! `simulate odds`

use super::console::{self, ProgressMeter};
use super::flags::{Changes, Display, Output, Work};
use super::session::{Command, Done};
use crate::report::story;
use crate::scenario::{Assignment, Scenario};
use crate::source::{Diagnostic, Files, Location, Result, Source};
use crate::study::{Prefer, odds};

/// The exact distribution of dice, or of a rule of a game
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  simulate odds 4d6dl1\n  simulate odds 'count(8d6>=5)' --out charts\n  simulate odds --rules cryptworld 'skill_check(65)'"
)]
pub struct Odds {
    /// Dice, or with --rules anything that those rules can say
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    /// A built-in game, a .rules file, or a scenario whose rules, tables and settings to use
    #[arg(long, value_name = "R")]
    rules: Option<String>,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    output: Output,
}

impl Command for Odds {
    fn flags(&self) -> (Option<&Work>, Display) {
        (Some(&self.work), self.output.display)
    }

    fn execute(&self, files: &Files) -> Result<Done> {
        let (text, effort) = (
            Source::line("the roll", &self.expression),
            self.work.effort(Prefer::Exact)?,
        );
        let folder = || {
            self.output
                .out
                .as_deref()
                .map(|path| self.output.open(path))
                .transpose()
        };
        let Some(rules) = &self.rules else {
            if !self.changes.set.is_empty() {
                console::warn(&[Diagnostic::new("`--set` cannot affect plain dice")
                    .hint("name a game with `--rules`")]);
            }
            if effort.prefer == Prefer::Sample {
                console::warn(&[Diagnostic::new(
                    "plain dice are always worked out exactly, so nothing is sampled",
                )]);
            }
            let is_call = text.text().split_once('(').is_some_and(|(name, _)| {
                name.contains('_') || name.len() > 5 && name.chars().all(char::is_alphabetic)
            });
            let odds = odds::of_dice(&text).map_err(|error| {
                if is_call {
                    error.note("to use a rule of a game, add `--rules GAME`")
                } else {
                    error
                }
            })?;
            return Ok(Done::of(story::odds(&odds), folder()?));
        };
        let mut scenario = Scenario::blank(files, &Location::Disk("odds".into()));
        if Location::Disk(rules.into()).extension() == "toml" {
            scenario = Scenario::read(files, &Location::Disk(rules.into()))?;
        } else {
            scenario.assign(&Assignment::new(
                &Source::line("--rules", "rules"),
                Source::line("--rules", rules),
            )?)?;
        }
        self.changes.apply(&mut scenario)?;
        let odds = odds::of_rule(&scenario, &text, effort, &ProgressMeter::new())?;
        Ok(Done::of(story::odds(&odds), folder()?))
    }
}
