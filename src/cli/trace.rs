//! `simulate trace`

use std::path::PathBuf;

use super::command::{Done, SharedFlags};
use super::console;
use super::flags::{self, Changes, Printing};
use super::session::{Command, Session};
use crate::engine::TraceDetail;
use crate::fight::Style;
use crate::outcome::{MetricName, pretty, to_json};
use crate::report;
use crate::scenario::Scenario;
use crate::source::Result;
use crate::study::listing::{listing, optimised_listing};
use crate::study::trace::TraceRequest;

/// Tell one fight roll by roll, with each table cell that is read
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  simulate trace scenarios/sniper.toml --seed 7\n  simulate trace scenarios/sniper.toml --where 'red.wins and rounds <= 2' --brief"
)]
pub struct TraceCommand {
    /// A .toml file
    scenario: PathBuf,
    /// Find a fight in which this holds: 'red.wins', 'blue.kills >= 3 and rounds <= 2'
    #[arg(long = "where", value_name = "METRIC", allow_hyphen_values = true)]
    condition: Option<String>,
    /// Tell each action in one line, without its rolls and table cells
    #[arg(long)]
    brief: bool,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    printing: Printing,
    /// Verify and list the IR instead, for work on this program
    #[arg(long, hide = true, conflicts_with = "json", num_args = 0..=1, default_missing_value = "fast")]
    ir: Option<IrFlag>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum IrFlag {
    /// What is solved and sampled
    Fast,
    /// What is walked
    Literal,
    /// What is traced
    Told,
    /// What a long sampled run plays
    Optimised,
}

impl IrFlag {
    fn listing(self, scenario: &Scenario) -> Result<String> {
        match self {
            Self::Fast => listing(scenario, Style::FAST),
            Self::Literal => listing(scenario, Style::LITERAL),
            Self::Told => listing(scenario, Style::TOLD),
            Self::Optimised => optimised_listing(scenario),
        }
    }
}

impl Command for TraceCommand {
    fn flags(&self) -> SharedFlags<'_> {
        SharedFlags {
            printing: self.printing,
            ..SharedFlags::default()
        }
    }

    fn execute(&self, session: &Session) -> Result<Done> {
        if let Some(code) = self.ir {
            let overrides = self.changes.overrides()?;
            let scenario = overrides.load(session.files, &self.scenario)?;
            console::print(&code.listing(&scenario)?)?;
            return Ok(Done::default());
        }
        let answer = session.ask(&TraceRequest {
            scenario: self.scenario.clone(),
            overrides: self.changes.overrides()?,
            condition: flags::spans("--where", self.condition.as_slice())
                .first()
                .map(MetricName::new),
            detail: if self.brief {
                TraceDetail::Brief
            } else {
                TraceDetail::Full
            },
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
