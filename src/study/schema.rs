//! The JSON Schema of a scenario file, for the built-in games and any others.

use serde::Serialize;

use super::{Answer, Context, Study};
use crate::rules;
use crate::scenario::schema;
use crate::source::{Diagnostic, Location, Result, Source, Span, built_in_games};

pub struct SchemaRequest {
    /// Rules files, each spelt as a scenario spells it.
    pub rules: Vec<Span>,
}

#[derive(Serialize)]
pub struct SchemaAnswer(serde_json::Value);

impl Study for SchemaRequest {
    type Answer = SchemaAnswer;

    fn run(&self, context: &Context) -> Result<SchemaAnswer> {
        let built_in = built_in_games()
            .into_iter()
            .map(|game| Source::line("the game", game));
        let games: Vec<Span> = built_in.chain(self.rules.iter().cloned()).collect();
        let working_folder = Location::Disk("-".into());
        let mut programs = Vec::new();
        for game in &games {
            let location = rules::locate_rules(context.files, &working_folder, game)?;
            programs.push(rules::load(context.files, &location, &[])?);
        }
        let names = games.iter().map(|game| game.text().to_owned());
        let named: Vec<_> = names.zip(&programs).collect();
        Ok(SchemaAnswer(schema(&named)))
    }
}

impl Answer for SchemaAnswer {
    fn warnings(&self) -> &[Diagnostic] {
        &[]
    }
}
