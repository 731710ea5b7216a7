//! The flag that mends each kind of error. The folders below this one know of no flags.

use crate::source::{Diagnostic, ErrorKind};

pub fn with_flag(diagnostic: Diagnostic) -> Diagnostic {
    match diagnostic.kind() {
        ErrorKind::TooLargeToSolve => diagnostic.hint("sample it instead: leave out `--exact`"),
        ErrorKind::Imprecise | ErrorKind::FewTrials => diagnostic.hint("raise `--trials`"),
        ErrorKind::BackendUnavailable => diagnostic.hint("leave out `--engine`"),
        ErrorKind::Threads => diagnostic.hint("ask for fewer with `--threads`"),
        ErrorKind::NeedsRules => diagnostic.note("to use the names of a game, add `--rules GAME`; to give a name some values, add `--vary x=1..20`"),
        ErrorKind::FitsAnotherGame => diagnostic.hint("name a game that they fit, with `--from`"),
        ErrorKind::NothingToCheck => {
            diagnostic.hint("run `simulate check --update` on it, or add an `[[expect]]`")
        }
        ErrorKind::DamagedBaseline => diagnostic.note(
            "restore it from version control, or make it again with `simulate check --update`",
        ),
        ErrorKind::VariedTwice => diagnostic.hint("give all its values in one `--vary`"),
        ErrorKind::NoTarget => {
            diagnostic.hint("say what you want, as in `--target blue.wins=0.45..0.55`")
        }
        _ => diagnostic,
    }
}
