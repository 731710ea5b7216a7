//! `simulate audit`

use std::path::PathBuf;

use super::command::{Done, SharedFlags};
use super::flags::{self, Changes, Output, Work};
use super::session::{Command, Session};
use crate::report::story;
use crate::source::Result;
use crate::study::audit::AuditRequest;
use crate::study::{CellPattern, Prefer};

/// Which cells are odd, out of reach or decisive?
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  simulate audit scenarios/sniper.toml\n  simulate audit scenarios/sniper.toml scenarios/rifles.toml --metric rounds\n  simulate audit scenarios/squads.toml --only 'tables.regular_hit[full_cover,*,*]'"
)]
pub struct AuditCommand {
    /// .toml files, or folders of them
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    /// What a cell's effect is measured on. It may be repeated [default: the first side's wins]
    #[arg(long, value_name = "M")]
    metric: Vec<String>,
    /// Look at just these cells, such as tables.NAME or 'tables.NAME[prone,*,*]'. It may be repeated
    #[arg(long, value_name = "PATTERN")]
    only: Vec<String>,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    work: Work,
    #[command(flatten)]
    output: Output,
}

impl Command for AuditCommand {
    fn flags(&self) -> SharedFlags<'_> {
        SharedFlags::new(&self.work, &self.output)
    }

    fn execute(&self, session: &Session) -> Result<Done> {
        let only = flags::spans("--only", &self.only);
        let answer = session.ask(&AuditRequest {
            scenarios: self.scenarios.clone(),
            effort: self.work.effort(Prefer::Either)?,
            metrics: flags::metrics(&self.metric),
            only: only.iter().map(CellPattern::parse).collect::<Result<_>>()?,
            overrides: self.changes.overrides()?,
        })?;
        Ok(Done::of(&answer, [story::audit(&answer)]))
    }
}
