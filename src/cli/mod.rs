//! The command line. Only this folder prints, or ends the process.

mod audit;
mod check;
mod compare;
mod console;
mod flags;
mod matchups;
mod new;
mod odds;
mod run;
mod schema;
mod session;
mod sweep;
mod table;
mod trace;
mod tune;
mod watch;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::session::Status;
use crate::source::Result;

/// Plays millions of tabletop fights through your own rules and tables, and shows what they add up to.
#[derive(Parser)]
#[command(
    name = "simulate",
    version,
    arg_required_else_help = true,
    max_term_width = 100
)]
#[command(override_usage = "simulate SCENARIO... [OPTIONS]\n       simulate COMMAND [OPTIONS]")]
#[command(
    after_help = "Examples:\n  simulate new my_game\n  simulate my_game/first_fight.toml\n  simulate sweep --help"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Trace(trace::Trace),
    Odds(odds::Odds),
    Table(table::Table),
    Check(check::Check),
    Compare(compare::Compare),
    Sweep(sweep::Sweep),
    Matchups(matchups::Matchups),
    Audit(audit::Audit),
    Tune(tune::Tune),
    New(new::New),
    Schema(schema::Schema),
    /// Print a script that makes your shell complete these commands
    #[command(after_help = "Example:\n  simulate completions bash >> ~/.bash_completion")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs `simulate` with the arguments of this process.
pub fn main() -> ExitCode {
    let Arguments { command } =
        Arguments::parse_from(with_a_command(std::env::args_os().collect()));
    let status = command.execute().unwrap_or_else(|error| {
        console::error(&error);
        Status::BadInput
    });
    ExitCode::from(status as u8)
}

fn command_names() -> Vec<String> {
    Arguments::command()
        .get_subcommands()
        .map(|command| command.get_name().to_owned())
        .collect()
}

/// `simulate SCENARIO` is `simulate run SCENARIO`.
fn with_a_command(mut words: Vec<OsString>) -> Vec<OsString> {
    let is_known = |word: &OsString| {
        ["help", "-h", "--help", "-V", "--version"]
            .iter()
            .any(|it| word == it)
            || command_names().iter().any(|it| word == it.as_str())
    };
    if words.get(1).is_some_and(|first| !is_known(first)) {
        words.insert(1, "run".into());
    }
    words
}

impl Command {
    fn execute(&self) -> Result<Status> {
        match self {
            Self::Run(command) => session::conduct(command),
            Self::Trace(command) => session::conduct(command),
            Self::Odds(command) => session::conduct(command),
            Self::Table(command) => session::conduct(command),
            Self::Check(command) => session::conduct(command),
            Self::Compare(command) => session::conduct(command),
            Self::Sweep(command) => session::conduct(command),
            Self::Matchups(command) => session::conduct(command),
            Self::Audit(command) => session::conduct(command),
            Self::Tune(command) => session::conduct(command),
            Self::New(command) => session::conduct(command),
            Self::Schema(command) => session::conduct(command),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Arguments::command(), "simulate", &mut script);
                console::print(&String::from_utf8_lossy(&script)).map(|()| Status::Success)
            }
        }
    }
}
