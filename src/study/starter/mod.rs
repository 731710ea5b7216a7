//! A new folder for a designer: a built-in game, with their own tables in it if they bring any.

mod folder;
mod likeness;
mod matching;
mod offered;
mod scenario;
mod support;

use std::path::PathBuf;

use indexmap::IndexSet;
use serde::Serialize;

use self::folder::{GameFiles, NewFiles};
use self::scenario::{Example, LabelGuess};
use super::{Answer, Context, Plan, Study};
use crate::outcome::pretty;
use crate::rules::{self, Program, Replacement};
use crate::scenario::{Scenario, schema};
use crate::source::{
    Diagnostic, ErrorKind, Files, Location, Result, Span, built_in_games, built_in_scenarios, names,
};
use crate::table::{SheetRef, Table};

const SCHEMA: &str = "scenario.schema.json";
const WORKFLOW: &str = ".github/workflows/balance.yml";

pub struct StarterRequest {
    /// It has to be empty, or not exist yet.
    pub folder: PathBuf,
    pub game: Span,
    /// Each is a file, a part of one, or `TABLE=FILE`.
    pub tables: Vec<Span>,
}

#[derive(Serialize)]
pub struct StarterAnswer {
    pub game: &'static str,
    pub rules_file: String,
    pub scenarios: Vec<String>,
    pub own_tables: Vec<OwnTable>,
    pub left_built_in: Vec<String>,
    pub unused_sheets: Vec<String>,
    pub guessed_labels: IndexSet<LabelGuess>,
    #[serde(skip)]
    pub folder: PathBuf,
    /// Every file to write, by its path within the folder.
    #[serde(skip)]
    pub files: Vec<(String, Vec<u8>)>,
    #[serde(skip)]
    pub warnings: Vec<Diagnostic>,
}

/// A table that the designer brought.
#[derive(Serialize)]
pub struct OwnTable {
    pub table: String,
    pub sheet: String,
}

impl Study for StarterRequest {
    type Answer = StarterAnswer;

    fn run(&self, context: &Context) -> Result<StarterAnswer> {
        let files = context.files;
        self.refuse_a_folder_in_use(files)?;
        let game = built_in_game(&self.game)?;
        let rules = Location::of_game(game);
        let built_in = rules::load(files, &rules, &[])?;
        let matches = matching::find(files, &built_in, &self.tables);
        let matches = matches.map_err(|misfit| self.with_a_better_game(files, misfit))?;
        let replacements = &matches.replacements;
        let program = rules::load(files, &rules, replacements)?;
        let mut warnings = matches.warnings;
        warnings.extend(program.tables.iter().flat_map(|it| it.warnings.clone()));
        let rules_file = format!("{game}.rules");
        context.progress.ready(&Plan::default())?;

        let mut new_files = NewFiles::default();
        let mut scenarios = Vec::new();
        let mut guessed_labels = IndexSet::new();
        for example in examples_of(files, &rules)? {
            let name = example.location.file_name();
            if let Some((SheetRef { location, .. }, _)) = &example.roster.file {
                new_files.add(&location.file_name(), files.bytes(location)?.to_vec());
            }
            let rewritten = scenario::example(&example, &rules_file, replacements, context);
            context.cancel.check()?;
            match rewritten {
                Ok(Example { text, guesses }) => {
                    guessed_labels.extend(guesses);
                    new_files.add(&name, format!("#:schema {SCHEMA}\n{text}"));
                    scenarios.push(name);
                }
                Err(cause) => warnings.push(left_out(&name, &cause)),
            }
        }
        new_files.add(SCHEMA, pretty(&schema(&[(rules_file.clone(), &program)])));
        new_files.add(WORKFLOW, include_bytes!("balance.yml"));
        let game_files = GameFiles {
            files,
            rules: &rules,
            program: &program,
        };
        new_files.add_rules(&rules_file, &game_files)?;
        Ok(StarterAnswer {
            game,
            rules_file,
            scenarios,
            own_tables: own_tables(&program, replacements),
            left_built_in: left_built_in(&program, replacements),
            unused_sheets: matches.unused.iter().map(SheetRef::short).collect(),
            guessed_labels,
            folder: self.folder.clone(),
            files: new_files.into_list(),
            warnings,
        })
    }
}

impl Answer for StarterAnswer {
    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl StarterRequest {
    /// Adds the game that the designer's sheets fit best, unless they are only mistyped.
    fn with_a_better_game(&self, files: &Files, misfit: Diagnostic) -> Diagnostic {
        if misfit.kind() == ErrorKind::Cell {
            return misfit;
        }
        let fit = |game: &'static str| {
            let program = rules::load(files, &Location::of_game(game), &[]).ok()?;
            Some((fitting_tables(files, &program, &self.tables).ok()?, game))
        };
        let fits = built_in_games().into_iter().filter_map(fit);
        let Some((tables, game)) = fits.max_by_key(|(tables, _)| tables.len()) else {
            return misfit;
        };
        let note = format!("they fit the game `{game}`, as its {}", names::list(tables));
        misfit.of_kind(ErrorKind::FitsAnotherGame).note(note)
    }

    fn refuse_a_folder_in_use(&self, files: &Files) -> Result<()> {
        if files.list(&self.folder).is_none_or(|held| held.is_empty()) {
            return Ok(());
        }
        let message = format!("the folder `{}` is not empty", self.folder.display());
        Err(Diagnostic::new(message).hint("name a new one, so that nothing is overwritten"))
    }
}

/// The names of those of a game's tables that some files have.
pub fn fitting_tables(files: &Files, game: &Program, given: &[Span]) -> Result<Vec<String>> {
    let replacements = matching::find(files, game, given)?.replacements;
    Ok(replacements.into_iter().map(|new| new.table).collect())
}

/// Built-in rules under this name, and their tables, each by its path within a new folder.
pub fn copy_of_rules(
    files: &Files,
    rules: &Location,
    name: &str,
) -> Result<Vec<(String, Vec<u8>)>> {
    let program = &rules::load(files, rules, &[])?;
    let mut new_files = NewFiles::default();
    new_files.add_rules(
        name,
        &GameFiles {
            files,
            rules,
            program,
        },
    )?;
    Ok(new_files.into_list())
}

fn built_in_game(name: &Span) -> Result<&'static str> {
    let games = built_in_games();
    match names::position(&games, name.text()) {
        Some(game) => Ok(games[game]),
        None => Err(names::unknown("built-in game", name.text(), &games).at(name)),
    }
}

/// The built-in scenarios that play these rules.
fn examples_of(files: &Files, rules: &Location) -> Result<Vec<Scenario>> {
    let mut examples: Vec<Scenario> = built_in_scenarios()
        .map(|location| Scenario::read(files, &location))
        .collect::<Result<_>>()?;
    examples.retain(|it| it.rules.as_ref().is_some_and(|(own, _)| own == rules));
    Ok(examples)
}

fn left_out(example: &str, cause: &Diagnostic) -> Diagnostic {
    let message =
        format!("the example `{example}` is left out, because it does not fit your tables");
    Diagnostic::new(message).note(cause.message())
}

fn is_replaced(table: &Table, replacements: &[Replacement]) -> bool {
    replacements.iter().any(|new| new.table == table.name)
}

fn own_tables(program: &Program, replacements: &[Replacement]) -> Vec<OwnTable> {
    let tables = program.tables.iter();
    tables
        .filter(|table| is_replaced(table, replacements))
        .map(|table| OwnTable {
            table: table.name.clone(),
            sheet: table.origin.short(),
        })
        .collect()
}

fn left_built_in(program: &Program, replacements: &[Replacement]) -> Vec<String> {
    let tables = program.tables.iter();
    tables
        .filter(|table| !is_replaced(table, replacements))
        .map(|table| table.name.clone())
        .collect()
}
