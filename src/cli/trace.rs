//! `simulate trace`

use std::path::PathBuf;

use super::command::{Done, SharedFlags};
use super::console;
use super::flags::{Changes, Printing};
use super::session::{Command, Session};
use crate::outcome::{pretty, to_json};
use crate::report;
use crate::source::Result;
use crate::study::trace::TraceRequest;

/// Tell one fight roll by roll, with each table cell that is read
#[derive(clap::Args)]
#[command(after_help = "Example:\n  simulate trace scenarios/sniper.toml --seed 7")]
pub struct TraceCommand {
    /// A .toml file
    scenario: PathBuf,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    printing: Printing,
}

impl Command for TraceCommand {
    fn flags(&self) -> SharedFlags<'_> {
        SharedFlags {
            printing: self.printing,
            ..SharedFlags::default()
        }
    }

    fn execute(&self, session: &Session) -> Result<Done> {
        let answer = session.ask(&TraceRequest {
            scenario: self.scenario.clone(),
            overrides: self.changes.overrides()?,
        })?;
        let text = if self.printing.json {
            pretty(&to_json(&answer))
        } else {
            report::trace::text(&answer)
        };
        console::print(&text)?;
        match answer.fault {
            Some(fault) => Err(fault),
            None => Ok(Done::default()),
        }
    }
}
