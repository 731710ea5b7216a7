//! The command line. Only this folder prints, or ends the process.

mod advice;
mod audit;
mod check;
mod command;
mod compare;
mod console;
mod flags;
mod interrupt;
mod invocation;
mod matchups;
mod new;
mod odds;
mod open;
mod price;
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

use self::command::Status;
use self::session::{Command, run_once};
use crate::source::{Files, Result};
use crate::study::on_threads;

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
    after_help = "Examples:\n  simulate open my_game\n  simulate new my_game\n  simulate my_game/first_fight.toml\n  simulate sweep --help"
)]
struct Arguments {
    #[command(subcommand)]
    command: Commands,
}

#[derive(Subcommand)]
enum Commands {
    Open(open::OpenCommand),
    Run(run::RunCommand),
    Trace(trace::TraceCommand),
    Odds(odds::OddsCommand),
    Table(table::TableCommand),
    Check(check::CheckCommand),
    Compare(compare::CompareCommand),
    Sweep(sweep::SweepCommand),
    Matchups(matchups::MatchupsCommand),
    Price(price::PriceCommand),
    Audit(audit::AuditCommand),
    Tune(tune::TuneCommand),
    New(new::NewCommand),
    Schema(schema::SchemaCommand),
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

impl Commands {
    fn execute(&self) -> Result<Status> {
        match self {
            Self::Open(command) => command.execute(),
            Self::Run(command) => {
                command.refuse_misspelt(&command_names())?;
                execute(command)
            }
            Self::Trace(command) => execute(command),
            Self::Odds(command) => execute(command),
            Self::Table(command) => execute(command),
            Self::Check(command) => execute(command),
            Self::Compare(command) => execute(command),
            Self::Sweep(command) => execute(command),
            Self::Matchups(command) => execute(command),
            Self::Price(command) => execute(command),
            Self::Audit(command) => execute(command),
            Self::Tune(command) => execute(command),
            Self::New(command) => execute(command),
            Self::Schema(command) => execute(command),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut Arguments::command(), "simulate", &mut script);
                console::print(&String::from_utf8_lossy(&script)).map(|()| Status::Success)
            }
        }
    }
}

fn execute(command: &dyn Command) -> Result<Status> {
    interrupt::handle_ctrl_c();
    let flags = command.flags();
    let threads = match flags.work {
        Some(work) => work.threads()?,
        None => None,
    };
    on_threads(threads, || {
        if flags.printing.watch {
            return watch::watch(command);
        }
        Ok(run_once(command, &Files::default())?.status)
    })
}
