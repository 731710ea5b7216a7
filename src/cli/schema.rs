//! `simulate schema`

use super::command::Done;
use super::session::{Command, Session};
use super::{console, flags};
use crate::outcome::{pretty, to_json};
use crate::source::Result;
use crate::study::schema::SchemaRequest;

/// Print a JSON Schema, from which an editor completes and checks a scenario
#[derive(clap::Args)]
#[command(after_help = "Example:\n  simulate schema --rules my_game.rules > scenario.schema.json")]
pub struct SchemaCommand {
    /// Also know the stats, settings and tables of these rules, spelt as the scenario spells them
    #[arg(long, value_name = "FILE")]
    rules: Vec<String>,
}

impl Command for SchemaCommand {
    fn execute(&self, session: &Session) -> Result<Done> {
        let rules = flags::spans("--rules", &self.rules);
        let answer = session.ask(&SchemaRequest { rules })?;
        console::print(&pretty(&to_json(&answer)))?;
        Ok(Done::default())
    }
}
