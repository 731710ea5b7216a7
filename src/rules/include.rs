//! Reading a rules file together with the files that it includes.

use std::path::PathBuf;
use std::sync::Arc;

use super::parse;
use super::syntax::RulesText;
use crate::source::{
    Diagnostic, Files, Location, Result, Source, Span, built_in_games, limits, names, real_path,
};

/// One of the files that a game's rules are written in.
#[derive(Clone, Debug)]
pub struct RulesFile {
    pub location: Location,
    pub source: Arc<Source>,
    pub includes: Vec<Include>,
}

#[derive(Clone, Debug)]
pub struct Include {
    /// The text between the quotes.
    pub path: Span,
    /// A place among the game's files.
    pub file: usize,
}

impl RulesFile {
    /// Whether something was written in this file.
    pub fn holds(&self, span: &Span) -> bool {
        Arc::ptr_eq(&self.source, &span.source)
    }

    /// Its text, with other text in some places of it.
    pub fn text_with(&self, mut changes: Vec<(&Span, String)>) -> String {
        changes.sort_by_key(|(span, _)| span.range.start);
        let mut text = self.source.text.clone();
        for (span, new) in changes.iter().rev() {
            text.replace_range(span.range.clone(), new);
        }
        text
    }
}

impl RulesText {
    /// The file in which something was written, from whose folder its paths start.
    pub fn location_of(&self, span: &Span) -> &Location {
        let file = self.sources.iter().find(|file| file.holds(span));
        &file.unwrap_or(&self.sources[0]).location
    }
}

/// A built-in game, or a file beside `from`.
pub fn locate_rules(files: &Files, from: &Location, name: &Span) -> Result<Location> {
    let games = built_in_games();
    let file = from.beside(name.text());
    match names::position(&games, name.text()) {
        Some(game) => Ok(Location::of_game(games[game])),
        None if name.text().contains(['.', '/', '\\']) || files.is_file(file.path()) => Ok(file),
        None => Err(names::unknown("built-in game", name.text(), games)
            .at(name)
            .note("or give the path of a `.rules` file")),
    }
}

/// The declarations of a file, with those of each file that it includes where its first `include` stands.
pub fn read(files: &Files, location: &Location) -> Result<RulesText> {
    let mut text = RulesText::default();
    RulesReader::new(files).read(location, &mut text)?;
    Ok(text)
}

/// A rules file and those that it includes, up to the one with the first slip of syntax.
pub fn rules_files(files: &Files, location: &Location) -> Vec<Location> {
    let mut text = RulesText::default();
    _ = RulesReader::new(files).read(location, &mut text);
    text.sources.into_iter().map(|file| file.location).collect()
}

struct RulesReader<'a> {
    files: &'a Files,
    /// For each file so far, what every path to it has in common.
    identities: Vec<PathBuf>,
    /// The files that have been begun and not ended, the outermost first.
    open: Vec<usize>,
    /// The words and signs of all files so far.
    words: usize,
}

impl<'a> RulesReader<'a> {
    fn new(files: &'a Files) -> Self {
        Self {
            files,
            identities: Vec::new(),
            open: Vec::new(),
            words: 0,
        }
    }

    fn read(&mut self, location: &Location, text: &mut RulesText) -> Result<()> {
        let source = self.files.text(location)?;
        let number = text.sources.len();
        let whole = Span::new(&source, 0..source.text.len());
        text.sources.push(RulesFile {
            location: location.clone(),
            source,
            includes: Vec::new(),
        });
        self.identities.push(identity(location));
        self.open.push(number);
        let mut parser = parse::RulesParser::new(&whole)?;
        self.words += parser.words();
        limits::WORDS
            .check(self.words)
            .map_err(|error| error.at(&whole.part(0..0)))?;
        while let Some(path) = parser.declarations_up_to_include(text)? {
            let file = self.include(location, &path, text)?;
            text.sources[number].includes.push(Include { path, file });
        }
        self.open.pop();
        Ok(())
    }

    /// Reads the file at `path`, unless that has been done, and gives its number.
    fn include(&mut self, from: &Location, path: &Span, text: &mut RulesText) -> Result<usize> {
        let location = locate_rules(self.files, from, path)?;
        let identity = identity(&location);
        if let Some(known) = self.identities.iter().position(|it| *it == identity) {
            self.refuse_circle(known, text)
                .map_err(|error| error.at(path))?;
            return Ok(known);
        }
        let number = text.sources.len();
        limits::RULES_FILES
            .check(number + 1)
            .map_err(|error| error.at(path))?;
        self.files
            .bytes(&location)
            .map_err(|error| with_game_of_that_name(error, &location).at(path))?;
        self.read(&location, text)?;
        Ok(number)
    }

    fn refuse_circle(&self, file: usize, text: &RulesText) -> Result<()> {
        let Some(start) = self.open.iter().position(|open| *open == file) else {
            return Ok(());
        };
        let name = |file: &usize| text.sources[*file].location.file_name();
        let circle: Vec<String> = self.open[start..].iter().chain([&file]).map(name).collect();
        let error = Diagnostic::new(format!("`{}` ends up including itself", name(&file)))
            .hint("remove this line: a file can use all that the others declare")
            .note(format!("the circle is {}", circle.join(" → ")));
        Err(error)
    }
}

fn identity(location: &Location) -> PathBuf {
    match location {
        Location::Disk(path) => real_path(path),
        Location::BuiltIn(path) => path.clone(),
    }
}

/// Tells someone who wrote `firefight.rules` how to name the built-in game.
fn with_game_of_that_name(error: Diagnostic, missing: &Location) -> Diagnostic {
    let stem = missing.path().file_stem().unwrap_or_default();
    let games = built_in_games();
    match names::position(&games, &stem.to_string_lossy()) {
        Some(game) => error.hint(format!(
            "for the built-in game, write `include \"{}\"`",
            games[game]
        )),
        None => error,
    }
}
