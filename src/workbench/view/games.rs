//! The built-in games to start from, and how well the designer's sheets fit each.

use serde::Serialize;

use crate::rules;
use crate::source::{ErrorKind, Location, Result, Source, Span, built_in_games};
use crate::study::starter::fitting_tables;
use crate::workbench::drafts::Drafts;
use crate::workbench::message::Message;

#[derive(Serialize)]
pub struct StartChoices {
    sheets: Vec<String>,
    /// The best fit first.
    games: Vec<GameChoice>,
    /// Why the sheets fit no game, if they do not.
    mistakes: Vec<Message>,
}

#[derive(Serialize)]
struct GameChoice {
    name: &'static str,
    about: String,
    tables: usize,
    /// The tables that the sheets have.
    fitting: Vec<String>,
}

pub fn games(drafts: &Drafts) -> Result<StartChoices> {
    let files = drafts.files();
    let sheets = drafts.sheets();
    let given: Vec<Span> = sheets
        .iter()
        .map(|it| Source::line("your tables", it))
        .collect();
    let mut games = Vec::new();
    let mut misfits = Vec::new();
    for name in built_in_games() {
        let location = Location::of_game(name);
        let program = rules::load(&files, &location, &[])?;
        let fitting = fitting_tables(&files, &program, &given).unwrap_or_else(|misfit| {
            misfits.push(misfit);
            Vec::new()
        });
        games.push(GameChoice {
            name,
            about: first_sentence(&*files.text(&location)?),
            tables: program.tables.len(),
            fitting,
        });
    }
    games.sort_by_key(|game| std::cmp::Reverse(game.fitting.len()));
    let has_a_fit = games.iter().any(|game| !game.fitting.is_empty());
    // A mistyped cell says more than a game that is simply another.
    let nearest = misfits
        .iter()
        .find(|misfit| misfit.kind() == ErrorKind::Cell);
    let misfit = nearest.or(misfits.first().filter(|_| !has_a_fit));
    Ok(StartChoices {
        sheets,
        games,
        mistakes: Message::all(misfit),
    })
}

/// Of the comment that the rules open with.
fn first_sentence(rules: &Source) -> String {
    let comment = rules.opening_comment().unwrap_or_default();
    let mut sentences = comment.split_inclusive(". ");
    sentences.next().unwrap_or_default().trim().to_owned()
}
