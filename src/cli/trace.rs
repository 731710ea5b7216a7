//! `simulate trace`

use std::path::PathBuf;

use serde_json::json;

use super::console;
use super::flags::{Changes, Display, Work};
use super::session::{Command, Done};
use crate::engine::trace;
use crate::fight::{Fight, Style};
use crate::outcome::{document, pretty};
use crate::source::{Files, Result, printable};

/// Tell one fight roll by roll, with each table cell that is read
#[derive(clap::Args)]
#[command(after_help = "Example:\n  simulate trace scenarios/sniper.toml --seed 7")]
pub struct Trace {
    /// A .toml file
    scenario: PathBuf,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    display: Display,
}

impl Command for Trace {
    fn flags(&self) -> (Option<&Work>, Display) {
        (None, self.display)
    }

    fn execute(&self, files: &Files) -> Result<Done> {
        let scenario = self.changes.load(files, &self.scenario)?;
        console::warn(&Fight::bind(&scenario, Style::FAST)?.warnings);
        let (lines, ended) = trace(&Fight::bind(&scenario, Style::TOLD)?, scenario.seed);
        if self.display.json {
            let lines: Vec<_> = lines
                .iter()
                .map(|line| json!({ "depth": line.depth, "text": line.text }))
                .collect();
            console::print(&pretty(&document([
                json!({ "name": scenario.name, "seed": scenario.seed, "lines": lines }),
            ])))?;
        } else {
            let bold = anstyle::Style::new().bold();
            let told = lines.iter().map(|line| match line.depth {
                0 => format!("\n{bold}{}{bold:#}\n", printable(&line.text)),
                depth => format!("{}{}\n", "  ".repeat(depth), printable(&line.text)),
            });
            console::print(&format!(
                "{}: one fight, with seed {}\n{}",
                printable(&scenario.name),
                scenario.seed,
                told.collect::<String>()
            ))?;
        }
        ended.map(|()| Done::quietly())
    }
}
