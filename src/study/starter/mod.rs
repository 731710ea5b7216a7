//! A new folder for a designer: a built-in game, with their own tables in it if they bring any.

mod matching;
mod relabel;
mod scenario;

use indexmap::IndexMap;

use self::matching::Matches;
use crate::outcome::pretty;
use crate::rules::{self, Program, Replacement};
use crate::scenario::{Scenario, schema};
use crate::source::{
    Diagnostic, Files, Location, Result, Span, built_in_games, built_in_scenarios, names,
};
use crate::table::SheetRef;

const SCHEMA: &str = "scenario.schema.json";
const WORKFLOW: &str = ".github/workflows/balance.yml";

pub struct StarterRequest {
    pub game: Span,
    /// Each is a file, a part of one, or `TABLE=FILE`.
    pub tables: Vec<Span>,
}

pub struct Starter {
    pub game: &'static str,
    pub rules_file: String,
    /// Every file to write, by its path within the folder.
    pub files: Vec<(String, Vec<u8>)>,
    pub scenarios: Vec<String>,
    /// Each table that the designer brought, with its sheet.
    pub matched: Vec<(String, String)>,
    pub left_built_in: Vec<String>,
    pub unused_sheets: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

pub fn starter(request: &StarterRequest, files: &Files) -> Result<Starter> {
    let game = built_in_game(&request.game)?;
    let location = Location::of_game(game);
    let original = rules::load(files, &location, &[])?;
    let Matches {
        replacements,
        unused,
        mut warnings,
    } = matching::find(files, &original, &request.tables)?;
    let program = rules::load(files, &location, &replacements)?;
    warnings.extend(
        program
            .tables
            .iter()
            .flat_map(|table| table.warnings.clone()),
    );

    let rules_file = format!("{game}.rules");
    let mut made = IndexMap::new();
    for built_in in built_in_scenarios() {
        let scenario = Scenario::read(files, &built_in)?;
        if scenario
            .rules
            .as_ref()
            .is_none_or(|(rules, _)| *rules != location)
        {
            continue;
        }
        match scenario::text(&scenario, &rules_file, &replacements) {
            Ok(text) => {
                _ = made.insert(
                    built_in.file_name(),
                    format!("#:schema {SCHEMA}\n{text}").into_bytes(),
                )
            }
            Err(error) => warnings.push(left_out(&built_in, &error)),
        }
    }
    let scenarios: Vec<String> = made.keys().cloned().collect();
    made.insert(
        SCHEMA.to_owned(),
        pretty(&schema(&[(rules_file.clone(), &program)])).into_bytes(),
    );
    made.insert(WORKFLOW.to_owned(), include_bytes!("balance.yml").to_vec());
    made.insert(rules_file.clone(), Vec::new());
    let copies = copy_tables(files, &program, &mut made)?;
    made.insert(
        rules_file.clone(),
        rules_text(files, &location, &program, &copies)?.into_bytes(),
    );

    let (matched, left_built_in) = sources(&program, &replacements);
    Ok(Starter {
        game,
        rules_file,
        files: made.into_iter().collect(),
        scenarios,
        matched,
        left_built_in,
        unused_sheets: unused.iter().map(SheetRef::short).collect(),
        warnings,
    })
}

fn built_in_game(name: &Span) -> Result<&'static str> {
    let games = built_in_games();
    let found = names::position(&games, name.text());
    found
        .map(|game| games[game])
        .ok_or_else(|| names::unknown("built-in game", name.text(), &games).at(name))
}

fn left_out(scenario: &Location, cause: &Diagnostic) -> Diagnostic {
    Diagnostic::new(format!(
        "the example `{}` is left out, because it does not fit your tables",
        scenario.file_name()
    ))
    .note(cause.message())
}

/// Adds the file of each table under a name that is free, and gives those names.
fn copy_tables(
    files: &Files,
    program: &Program,
    made: &mut IndexMap<String, Vec<u8>>,
) -> Result<IndexMap<Location, String>> {
    let mut locations: Vec<&Location> = program
        .tables
        .iter()
        .map(|table| &table.origin.location)
        .collect();
    // The designer's files have the first claim to their names.
    locations.sort_by_key(|location| matches!(location, Location::BuiltIn(_)));
    let mut copies = IndexMap::new();
    for location in locations {
        if copies.contains_key(location) {
            continue;
        }
        // The rules put it between quotes.
        let wanted = location.file_name().replace(['"', '\n'], "_");
        let is_free = |name: &String| {
            made.keys()
                .all(|taken| taken.to_lowercase() != name.to_lowercase())
        };
        let numbered = (2..).map(|number| format!("{number}_{wanted}"));
        let name = [wanted.clone()]
            .into_iter()
            .chain(numbered)
            .find(is_free)
            .unwrap_or_default();
        made.insert(name.clone(), files.bytes(location)?.to_vec());
        copies.insert(location.clone(), name);
    }
    Ok(copies)
}

/// The rules, with each table read from its copy.
fn rules_text(
    files: &Files,
    rules: &Location,
    program: &Program,
    copies: &IndexMap<Location, String>,
) -> Result<String> {
    let mut text = files.text(rules)?.text.clone();
    for (file, table) in program.files.iter().zip(&program.tables).rev() {
        let part = table.origin.suffix().replace('\n', " ");
        if part.contains('"') {
            let error = Diagnostic::new(format!(
                "the name of the sheet `{}` has a `\"` in it",
                table.origin.short()
            ));
            return Err(error.hint("rename the sheet, since rules cannot name it"));
        }
        text.replace_range(
            file.range.clone(),
            &format!("{}{part}", copies[&table.origin.location]),
        );
    }
    Ok(text)
}

/// The designer's tables with their sheets, and the names of the others.
fn sources(
    program: &Program,
    replacements: &[Replacement],
) -> (Vec<(String, String)>, Vec<String>) {
    let mut matched = Vec::new();
    let mut built_in = Vec::new();
    for table in &program.tables {
        if replacements.iter().any(|new| new.table == table.name) {
            matched.push((table.name.clone(), table.origin.short()));
        } else {
            built_in.push(table.name.clone());
        }
    }
    (matched, built_in)
}
