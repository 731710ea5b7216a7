//! A scenario's rules, with its own tables and cells in them.

use std::sync::{Arc, Mutex};

use super::Scenario;
use crate::rules::{self, Program, Replacement, TableId};
use crate::source::{Diagnostic, Location, Mistakes, Result, Span, built_in_games, locked, names};
use crate::table::{CellEdit, EditedCells, Table};
use index_vec::IndexVec;

#[derive(Clone, Debug)]
pub struct Rules {
    pub location: Location,
    pub program: Arc<Program>,
    /// The program's tables, after the scenario's edits.
    pub tables: IndexVec<TableId, Arc<Table>>,
    /// Each edit's place, with its table and the cells that it named.
    pub edited: Vec<(Span, TableId, Vec<usize>)>,
    /// The place of each file that stands in for a table, with that table.
    pub replaced: Vec<(Span, TableId)>,
    pub warnings: Vec<Diagnostic>,
}

/// The program that was loaded last. Copies of a scenario share it, so a sweep reads its sheets once.
#[derive(Clone, Debug, Default)]
pub(super) struct Cache(Arc<Mutex<Option<CachedProgram>>>);

#[derive(Debug)]
struct CachedProgram {
    location: Location,
    replacements: Vec<Replacement>,
    program: Arc<Program>,
}

impl CachedProgram {
    fn is_from(&self, location: &Location, replacements: &[Replacement]) -> bool {
        let own = self.replacements.iter().map(|it| (&it.table, &it.sheet));
        let wanted = replacements.iter().map(|it| (&it.table, &it.sheet));
        self.location == *location && own.eq(wanted)
    }
}

impl Scenario {
    pub(crate) fn rules(&self) -> Result<Rules> {
        let Some((location, span)) = &self.rules else {
            let error = Diagnostic::new(format!(
                "`{}` does not say which rules to use",
                self.location
            ));
            return Err(error.hint(format!(
                "add `rules = \"my_game.rules\"`, or name one of: {}",
                names::list(built_in_games())
            )));
        };
        let program = self.program(location, span)?;
        let tables = program.tables.clone();
        let replaced = self
            .replacements
            .iter()
            .filter_map(|new| Some((new.span.clone(), program.table(&new.table)?)))
            .collect();
        let warnings = tables
            .iter()
            .flat_map(|table| table.warnings.clone())
            .chain(program.warnings.clone())
            .collect();
        let mut rules = Rules {
            location: location.clone(),
            program,
            tables,
            replaced,
            edited: Vec::new(),
            warnings,
        };
        Mistakes::collect(
            self.edits
                .iter()
                .map(|(name, edit)| rules.apply(name, edit)),
        )?;
        let doubts = rules.tables.iter().flat_map(|it| it.doubts_about_dice());
        rules.warnings.extend(doubts);
        Ok(rules)
    }

    fn program(&self, location: &Location, span: &Span) -> Result<Arc<Program>> {
        let mut cache = locked(&self.loaded.0);
        if let Some(cached) = cache.as_ref()
            && cached.is_from(location, &self.replacements)
        {
            return Ok(Arc::clone(&cached.program));
        }
        self.files.bytes(location).map_err(|error| error.at(span))?;
        let program = Arc::new(rules::load(&self.files, location, &self.replacements)?);
        *cache = Some(CachedProgram {
            location: location.clone(),
            replacements: self.replacements.clone(),
            program: Arc::clone(&program),
        });
        Ok(program)
    }
}

impl Rules {
    /// For a question that needs only what every game has.
    pub fn of_no_game() -> Self {
        Self {
            location: Location::Disk("".into()),
            program: Arc::default(),
            tables: IndexVec::new(),
            edited: Vec::new(),
            replaced: Vec::new(),
            warnings: Vec::new(),
        }
    }

    fn apply(&mut self, name: &Span, edit: &CellEdit) -> Result<()> {
        let number = self.table(name)?;
        let table = Arc::make_mut(&mut self.tables[number]);
        let EditedCells {
            cells,
            made_impossible,
        } = table.apply(edit)?;
        if let Some(first) = made_impossible.first() {
            let message = format!(
                "this makes {} impossible to meet",
                names::counted(made_impossible.len(), "cell")
            );
            let example = format!(
                "{} now needs {}",
                table.cell_title(*first),
                table.text(*first)
            );
            self.warnings
                .push(Diagnostic::new(message).at(&edit.span).hint(example));
        }
        self.edited.push((edit.span.clone(), number, cells));
        Ok(())
    }

    pub fn table(&self, name: &Span) -> Result<TableId> {
        let known = self.tables.iter().map(|table| &table.name);
        self.program
            .table(name.text())
            .ok_or_else(|| names::unknown("table", name.text(), known).at(name))
    }

    /// The game's name or the file's, without any folder.
    pub fn name(&self) -> String {
        match &self.location {
            Location::BuiltIn(path) => path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            file => file.file_name(),
        }
    }
}
