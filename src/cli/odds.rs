//! `simulate odds`

use super::command::{Done, SharedFlags};
use super::flags::{Changes, Output, Work};
use super::session::{Command, Session};
use crate::report::story;
use crate::source::{Diagnostic, ErrorKind, Result, Source};
use crate::study::odds::{OddsGame, OddsRequest};
use crate::study::{Effort, Prefer, Progress};

/// The exact distribution of dice, or of a rule of a game
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  simulate odds 4d6dl1\n  simulate odds 'count(8d6>=5)' --out charts\n  simulate odds --rules cryptworld 'skill_check(65)'"
)]
pub struct OddsCommand {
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

impl Command for OddsCommand {
    fn flags(&self) -> SharedFlags<'_> {
        SharedFlags::new(&self.work, &self.output)
    }

    fn execute(&self, session: &Session) -> Result<Done> {
        let effort = self.work.effort(Prefer::Exact)?;
        let game = match &self.rules {
            Some(rules) => Some(OddsGame {
                rules: Source::line("--rules", rules),
                overrides: self.changes.overrides()?,
                effort,
            }),
            None => {
                session.warn(&self.flags_that_dice_ignore(effort));
                None
            }
        };
        let expression = Source::line("the roll", &self.expression);
        let request = OddsRequest { expression, game };
        let answer = session.ask(&request).map_err(advise_sampling)?;
        Ok(Done::of(&answer, [story::odds(&answer)]))
    }
}

impl OddsCommand {
    fn flags_that_dice_ignore(&self, effort: Effort) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        if !self.changes.set.is_empty() {
            let warning = Diagnostic::new("`--set` cannot affect plain dice");
            warnings.push(warning.hint("name a game with `--rules`"));
        }
        if effort.prefer == Prefer::Sample {
            warnings.push(Diagnostic::new(
                "plain dice are always worked out exactly, so nothing is sampled",
            ));
        }
        warnings
    }
}

/// This command solves exactly without being told to, so the usual advice, to leave out `--exact`, would not help.
fn advise_sampling(error: Diagnostic) -> Diagnostic {
    match error.kind() {
        ErrorKind::TooLargeToSolve => error
            .of_kind(ErrorKind::Other)
            .hint("sample it instead: add `--sample`"),
        _ => error,
    }
}
