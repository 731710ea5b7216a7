//! `simulate odds`

use super::command::{Done, SharedFlags};
use super::flags::{self, Changes, Drawing, Output, Work};
use super::session::{Command, Session};
use crate::report::story;
use crate::source::{Diagnostic, ErrorKind, Result, Source, Span, names};
use crate::study::odds::OddsRequest;
use crate::study::{Prefer, Progress};

/// The exact odds of dice or of a rule, side by side or as a curve
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  simulate odds 4d6dl1\n  simulate odds 3d6 4d6dl1 2d6+6 --out charts\n  simulate odds 'd20 + x >= 15' '2d20kh1 + x >= 15' --vary x=0..10\n  simulate odds --rules cryptworld 'skill_check(65)'"
)]
pub struct OddsCommand {
    /// Dice, or anything that rules can say without a figure
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    /// Others, to set beside it
    // Apart from the first, since a list whose words may start with a hyphen would take in the flags after it.
    #[arg(value_name = "EXPR")]
    others: Vec<String>,
    /// A built-in game, a .rules file, or a scenario whose rules, tables and settings to use
    #[arg(long, value_name = "R")]
    rules: Option<String>,
    /// A name in EXPR, or an input of the game, and its values: 1..20, 0..100:10 or d4,d6,d8
    #[arg(long, value_name = "NAME=VALUES")]
    vary: Vec<String>,
    #[command(flatten)]
    drawing: Drawing,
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
        let request = OddsRequest {
            effort: self.work.effort(Prefer::Exact)?,
            expressions: self.expressions()?,
            game: self.rules.as_ref().map(|it| Source::line("--rules", it)),
            vary: flags::spans("--vary", &self.vary),
            overrides: self.changes.overrides()?,
        };
        session.warn(&self.idle_flags());
        let answer = session.ask(&request).map_err(advise_sampling)?;
        let report = story::odds(&answer, self.drawing.form());
        Ok(Done::of(&answer, [report]))
    }
}

impl OddsCommand {
    /// Refuses one roll that the shell has split at its spaces, whose parts could pass for rolls of their own.
    fn expressions(&self) -> Result<Vec<Span>> {
        let words = [std::slice::from_ref(&self.expression), &self.others].concat();
        let signs = ['+', '-', '*', '/', '<', '>', '=', ','];
        let is_bare = |word: &str| !word.contains(' ');
        let is_split = |pair: &[String]| {
            let ends_early = is_bare(&pair[0]) && pair[0].ends_with(signs);
            let starts_late = is_bare(&pair[1]) && pair[1].starts_with(signs);
            ends_early || starts_late
        };
        if !words.windows(2).any(is_split) {
            return Ok(flags::spans("the roll", &words));
        }
        let whole = names::for_a_shell(&words.join(" "));
        let error = Diagnostic::new("a roll with spaces in it needs quotes");
        Err(error.hint(format!("write {whole}")))
    }

    fn idle_flags(&self) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        if self.rules.is_none() && !self.changes.set.is_empty() {
            let warning = Diagnostic::new("`--set` cannot affect plain dice");
            warnings.push(warning.hint("name a game with `--rules`"));
        }
        if self.drawing.lines && self.vary.is_empty() {
            let warning = Diagnostic::new("`--lines` changes nothing where nothing varies");
            warnings.push(warning.hint("add inputs with `--vary`"));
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
