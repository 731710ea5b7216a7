//! Which sheet of a designer's files holds which of a game's tables.
//!
//! A sheet has to read as the table, and something has to speak for it: its name, its headers, its labels, or a shape
//! that is rare enough. The best-supported pair is matched first.

use index_vec::{IndexVec, index_vec};

use crate::rules::{Program, Replacement, TableId, Type};
use crate::source::{
    Diagnostic, ErrorKind, Files, Location, Mistakes, Result, Span, limits, names,
};
use crate::table::{CellValue, Heading, SheetRef, Table};

/// Each weight is above all those after it together.
const FOR_THE_NAME: f64 = 1_000.0;
const FOR_KNOWN_LABELS: f64 = 20.0;
const FOR_A_HEADER: f64 = 4.0;
const FOR_A_RARE_SHAPE: f64 = 1.0;

pub struct Matches {
    pub replacements: Vec<Replacement>,
    pub unused: Vec<SheetRef>,
    pub warnings: Vec<Diagnostic>,
}

struct Sheet {
    origin: SheetRef,
    /// Where its file was named.
    span: Span,
    heading: Heading,
    /// For each table of the game, the sheet read as that one.
    readings: IndexVec<TableId, Result<Table>>,
}

struct Matcher<'a> {
    program: &'a Program,
    sheets: Vec<Sheet>,
    /// For each table, its sheet.
    matched: IndexVec<TableId, Option<usize>>,
}

#[derive(Clone, Copy)]
struct Pair {
    table: TableId,
    sheet: usize,
}

pub fn find(files: &Files, program: &Program, given: &[Span]) -> Result<Matches> {
    let mut matcher = Matcher {
        program,
        sheets: Vec::new(),
        matched: index_vec![None; program.tables.len()],
    };
    Mistakes::collect(given.iter().map(|span| matcher.add(files, span)))?;
    let mut warnings = matcher.match_all();
    let mut mistakes = Mistakes::default();
    for (pair, error) in matcher.named_misfits() {
        let is_meant =
            error.kind() == ErrorKind::Cell || matcher.matched.iter().all(Option::is_none);
        if is_meant {
            mistakes.add(error);
        } else {
            warnings.push(matcher.misfit(pair, &error));
        }
    }
    mistakes.finish()?;
    if let Some(first) = given
        .first()
        .filter(|_| matcher.matched.iter().all(Option::is_none))
    {
        return Err(matcher.nothing_matched().at(first));
    }
    Ok(matcher.finish(warnings))
}

impl Matcher<'_> {
    /// Takes in `FILE`, `FILE#Sheet` or `TABLE=FILE`.
    fn add(&mut self, files: &Files, span: &Span) -> Result<()> {
        let here = Location::Disk("-".into());
        let whole = SheetRef::new(files, &here, span.text());
        let named = span
            .text()
            .split_once('=')
            .filter(|_| !whole.location.path().is_file());
        if let Some((name, file)) = named {
            return self.add_named(files, name, SheetRef::new(files, &here, file), span);
        }
        files
            .bytes(&whole.location)
            .map_err(|error| error.at(span))?;
        let parts = if whole.part.is_some() {
            vec![whole]
        } else {
            SheetRef::parts(files, &whole.location)?
        };
        limits::SHEETS
            .check(self.sheets.len() + parts.len())
            .map_err(|error| error.at(span))?;
        let is_alone = parts.len() == 1;
        for origin in parts {
            match self.read(files, origin, span) {
                Ok(sheet) if self.sheets.iter().any(|known| known.origin == sheet.origin) => {}
                Ok(sheet) => self.sheets.push(sheet),
                Err(error) if is_alone => return Err(error),
                // An empty sheet, say, beside others that hold the tables.
                Err(_) => {}
            }
        }
        Ok(())
    }

    fn add_named(
        &mut self,
        files: &Files,
        name: &str,
        origin: SheetRef,
        span: &Span,
    ) -> Result<()> {
        let known = self.program.tables.iter().map(|table| &table.name);
        let table = self
            .program
            .table(name)
            .ok_or_else(|| names::unknown("table", name, known).at(span))?;
        files
            .bytes(&origin.location)
            .map_err(|error| error.at(span))?;
        let sheet = self.read(files, origin, span)?;
        sheet.readings[table].as_ref().map_err(Diagnostic::clone)?;
        let number = self
            .sheets
            .iter()
            .position(|known| known.origin == sheet.origin)
            .unwrap_or_else(|| {
                self.sheets.push(sheet);
                self.sheets.len() - 1
            });
        self.matched[table] = Some(number);
        Ok(())
    }

    fn read(&self, files: &Files, origin: SheetRef, span: &Span) -> Result<Sheet> {
        let heading = Heading::read(files, &origin)?;
        let readings = self
            .program
            .shapes
            .iter()
            .map(|shape| Table::read(files, &origin, shape))
            .collect();
        Ok(Sheet {
            origin,
            span: span.clone(),
            heading,
            readings,
        })
    }

    /// The pairs of which neither is matched yet.
    fn free_pairs(&self) -> impl Iterator<Item = Pair> {
        let tables = self
            .matched
            .indices()
            .filter(|table| self.matched[*table].is_none());
        tables.flat_map(move |table| {
            let sheets =
                (0..self.sheets.len()).filter(|sheet| !self.matched.contains(&Some(*sheet)));
            sheets.map(move |sheet| Pair { table, sheet })
        })
    }

    /// A table for which two sheets fit equally well gets neither, and a warning.
    fn match_all(&mut self) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        let mut given_up = Vec::new();
        loop {
            let open = self.free_pairs().filter(|pair| {
                !given_up.contains(&pair.table) && !self.is_named_for_another(*pair)
            });
            let scored: Vec<(Pair, f64)> = open.map(|pair| (pair, self.support(pair))).collect();
            let most = scored
                .iter()
                .map(|(_, support)| *support)
                .fold(0.0, f64::max);
            let mut best = scored
                .iter()
                .filter(|(_, support)| *support == most && most > 0.0)
                .map(|(pair, _)| *pair);
            let Some(first) = best.next() else {
                return warnings;
            };
            match best.find(|other| other.table == first.table) {
                Some(other) => {
                    warnings.push(self.either(first, other.sheet));
                    given_up.push(first.table);
                }
                None => self.matched[first.table] = Some(first.sheet),
            }
        }
    }

    /// A sheet with a mistyped cell is still the table that it is named after, and not one that it happens to fit.
    fn is_named_for_another(&self, pair: Pair) -> bool {
        let mut others = self.free_pairs().filter(|other| other.sheet == pair.sheet);
        others.any(|other| {
            let has_a_bad_cell = self
                .reading(other)
                .as_ref()
                .is_err_and(|error| error.kind() == ErrorKind::Cell);
            has_a_bad_cell && self.share_of_name(other) > self.share_of_name(pair)
        })
    }

    fn reading(&self, pair: Pair) -> &Result<Table> {
        &self.sheets[pair.sheet].readings[pair.table]
    }

    /// 0 unless the sheet reads as the table.
    fn support(&self, pair: Pair) -> f64 {
        let Ok(table) = self.reading(pair) else {
            return 0.0;
        };
        // Two rows of any list can pass for the headers of a table with one column.
        let is_flat = table.frame.axes.len() > 2
            && table.frame.axes.iter().any(|axis| axis.labels.len() == 1);
        if is_flat && self.share_of_name(pair) <= 0.5 {
            return 0.0;
        }
        let headers = &self.sheets[pair.sheet].heading.header_words;
        let is_headed = |name: &str| {
            names::words(name)
                .split(' ')
                .any(|word| word.len() > 2 && mentions(headers, word))
        };
        let headed = table
            .frame
            .axes
            .iter()
            .filter(|axis| is_headed(&axis.name))
            .count();
        let labels: f64 = (0..table.frame.axes.len())
            .map(|axis| self.share_of_labels(pair.table, table, axis))
            .sum();
        let has_dice = table
            .cells
            .iter()
            .any(|cell| matches!(&cell.value, CellValue::Dice(dice) if dice.as_number().is_none()));
        let is_rare = table.frame.axes.len() > 2 || (table.frame.axes.len() == 2 && has_dice);
        FOR_THE_NAME * self.share_of_name(pair)
            + FOR_KNOWN_LABELS * labels
            + FOR_A_HEADER * headed as f64
            + if is_rare { FOR_A_RARE_SHAPE } else { 0.0 }
    }

    /// How much of the table's name the sheet's title has. A word that several tables share says less.
    fn share_of_name(&self, pair: Pair) -> f64 {
        let words_of = |table: &Table| {
            names::words(&table.name)
                .split(' ')
                .map(str::to_owned)
                .collect::<Vec<_>>()
        };
        let weight = |word: &String| {
            1.0 / self
                .program
                .tables
                .iter()
                .filter(|table| words_of(table).contains(word))
                .count() as f64
        };
        let title = &self.sheets[pair.sheet].heading.title_words;
        let words = words_of(&self.program.tables[pair.table]);
        let found: f64 = words
            .iter()
            .filter(|word| mentions(title, word))
            .map(weight)
            .sum();
        found / words.iter().map(weight).sum::<f64>()
    }

    /// How many of the labels along an axis the rules know, or a sheet that is matched already has.
    fn share_of_labels(&self, number: TableId, table: &Table, axis: usize) -> f64 {
        let Some(known) = self.program.shapes[number].axes[axis].keys.choice() else {
            return 0.0;
        };
        let brought: Vec<&String> = match self.program.key_types[number].get(axis) {
            Some(Type::Choice(choice)) => self.brought_labels(*choice).collect(),
            _ => Vec::new(),
        };
        let labels = &table.frame.axes[axis].labels;
        let is_known = |label: &&String| known.find(label).is_some() || brought.contains(label);
        labels.iter().filter(is_known).count() as f64 / labels.len() as f64
    }

    fn brought_labels(&self, choice: usize) -> impl Iterator<Item = &String> {
        let axes = self.program.axes_of(choice).filter_map(|on| {
            let table = self
                .reading(Pair {
                    table: on.table,
                    sheet: self.matched[on.table]?,
                })
                .as_ref()
                .ok()?;
            Some(&table.frame.axes[on.axis])
        });
        axes.flat_map(|axis| &axis.labels)
    }

    /// Each unused sheet that has the name of a table which is still built in, with why it does not read as that.
    fn named_misfits(&self) -> Vec<(Pair, Diagnostic)> {
        let named = self
            .free_pairs()
            .filter(|pair| self.share_of_name(*pair) > 0.5);
        named
            .filter_map(|pair| Some((pair, self.reading(pair).as_ref().err()?.clone())))
            .collect()
    }

    fn misfit(&self, pair: Pair, cause: &Diagnostic) -> Diagnostic {
        let sheet = self.sheets[pair.sheet].origin.short();
        let table = &self.program.tables[pair.table].name;
        Diagnostic::new(format!(
            "`{sheet}` does not read as `{table}`, so the built-in table stays"
        ))
        .note(cause.message())
        .note(format!(
            "to see all that is wrong, add {} to the files",
            self.naming(pair)
        ))
    }

    fn either(&self, pair: Pair, other: usize) -> Diagnostic {
        let table = &self.program.tables[pair.table].name;
        let first = self.sheets[pair.sheet].origin.short();
        let second = self.sheets[other].origin.short();
        Diagnostic::new(format!(
            "`{table}` could be `{first}` or `{second}`, so the built-in table stays"
        ))
        .hint(format!(
            "say which, by adding {} to the files",
            self.naming(pair)
        ))
    }

    /// What to type to match a pair by hand.
    fn naming(&self, pair: Pair) -> String {
        let origin = &self.sheets[pair.sheet].origin;
        names::for_a_shell(&format!(
            "{}={}{}",
            self.program.tables[pair.table].name,
            origin.location,
            origin.suffix()
        ))
    }

    fn nothing_matched(&self) -> Diagnostic {
        let tables = names::list(self.program.tables.iter().map(|table| &table.name));
        Diagnostic::new("no table of this game was recognised in these files")
            .hint(
                "name each sheet after its table, or say which is which, as in `TABLE=FILE#Sheet`",
            )
            .note(format!("the game has: {tables}"))
            .note(format!(
                "the files have: {}",
                names::list(self.sheets.iter().map(|sheet| sheet.origin.short()))
            ))
    }

    fn finish(self, warnings: Vec<Diagnostic>) -> Matches {
        let replacements =
            self.program
                .tables
                .iter()
                .zip(&self.matched)
                .filter_map(|(table, sheet)| {
                    let sheet = &self.sheets[(*sheet)?];
                    Some(Replacement {
                        table: table.name.clone(),
                        sheet: sheet.origin.clone(),
                        span: sheet.span.clone(),
                    })
                });
        let unused = self
            .sheets
            .iter()
            .enumerate()
            .filter(|(at, _)| !self.matched.contains(&Some(*at)));
        Matches {
            replacements: replacements.collect(),
            unused: unused.map(|(_, sheet)| sheet.origin.clone()).collect(),
            warnings,
        }
    }
}

/// `Shotguns` mentions `shotgun`, and `Weapon` mentions `weapons`.
fn mentions(words: &[String], wanted: &str) -> bool {
    let singular = |word: &str| word.strip_suffix('s').unwrap_or(word).to_owned();
    words.iter().any(|word| singular(word) == singular(wanted))
}
