//! Reading the labels of a table, and checking that each row and column is there once.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Arrangement;
use crate::dice::Bounds;
use crate::source::{Diagnostic, Mistakes, Result, names};
use crate::table::sheet::SheetCell;
use crate::table::{Axis, AxisShape, Choice, Keys, band, number, ratio};

/// The rows, or the columns: the labels that each one has.
pub(super) struct Lines<'a> {
    pub word: &'static str,
    pub axes: &'a [usize],
    pub labels: Vec<Vec<&'a SheetCell>>,
    /// Whether single numbers such as `2, 4, 8` may leave others out.
    pub may_have_gaps: bool,
}

/// The axis that some labels make, and the place of each on it.
struct Settled {
    axis: Axis,
    places: Vec<usize>,
}

impl Arrangement<'_> {
    /// Settles the axes of some lines, and gives each line's place on them.
    pub(super) fn keys(&self, lines: &Lines, axes: &mut [Axis]) -> Result<Vec<Vec<usize>>> {
        let settled = self.gathered((0..lines.axes.len()).map(|at| self.settle(lines, at)))?;
        let mut keys = vec![Vec::new(); lines.labels.len()];
        for (&axis, settled) in lines.axes.iter().zip(settled) {
            axes[axis] = settled.axis;
            for (keys, place) in keys.iter_mut().zip(settled.places) {
                keys.push(place);
            }
        }
        let own: Vec<&Axis> = lines.axes.iter().map(|axis| &axes[*axis]).collect();
        let mut mistakes = Mistakes::default();
        mistakes.keep(self.refuse_repeats(lines, &own, &keys));
        mistakes.keep(self.refuse_omissions(lines, &own, &keys));
        mistakes.finish()?;
        Ok(keys)
    }

    fn refuse_repeats(&self, lines: &Lines, axes: &[&Axis], keys: &[Vec<usize>]) -> Result<()> {
        let mut seen = FxHashMap::default();
        self.refuse_all(keys.iter().zip(&lines.labels).filter_map(|(keys, labels)| {
            let entry = labels.last()?;
            let first = seen.insert(keys, entry.address)?;
            let error = Diagnostic::new(format!(
                "the {} `{}` is here twice",
                lines.word,
                name(axes, keys)
            ));
            let error = error.hint(format!("it is also at {first}; remove one"));
            Some(self.at(entry, error.note(super::NAME_A_RANGE)))
        }))
    }

    fn refuse_omissions(&self, lines: &Lines, axes: &[&Axis], keys: &[Vec<usize>]) -> Result<()> {
        let present: FxHashSet<&Vec<usize>> = keys.iter().collect();
        let next = |keys: &Vec<usize>| {
            let last = (0..axes.len())
                .rev()
                .find(|at| keys[*at] + 1 < axes[*at].labels.len())?;
            let mut next = keys.clone();
            next[last] += 1;
            next[last + 1..].fill(0);
            Some(next)
        };
        let wanted = std::iter::successors(Some(vec![0; axes.len()]), next);
        let absent = wanted.filter(|keys| !present.contains(keys));
        self.refuse_all(absent.map(|keys| self.missing(lines, &name(axes, &keys), &keys)))
    }

    fn missing(&self, lines: &Lines, name: &str, wanted: &[usize]) -> Diagnostic {
        let mut error = Diagnostic::new(format!(
            "`{}` has no {} for `{name}`",
            self.sheet.name, lines.word
        ));
        for (axis, key) in lines.axes.iter().zip(wanted) {
            let Keys::Labels(choice) = &self.axis(*axis).keys else {
                continue;
            };
            let entries = || self.sheet.rows.values().flat_map(|row| row.values());
            let unknown = entries()
                .filter(|entry| choice.find(&entry.text).is_none())
                .take(1_000)
                .map(|entry| &entry.text);
            let misspelt = names::nearest(choice.label(*key), unknown)
                .and_then(|text| entries().find(|entry| entry.text == text));
            if let Some(entry) =
                misspelt.filter(|_| !entries().any(|entry| choice.find(&entry.text) == Some(*key)))
            {
                error = self.at(
                    entry,
                    error.hint(format!("did you mean `{}`?", choice.label(*key))),
                );
            }
            error = error.note(format!(
                "{} give `{}` these labels: {}",
                choice.origin(),
                choice.name(),
                names::list(choice.labels())
            ));
        }
        error.note(format!("add the {}: every label needs one", lines.word))
    }

    /// Settles the axis that is number `at` among those of the lines.
    fn settle(&self, lines: &Lines, at: usize) -> Result<Settled> {
        let shape = self.axis(lines.axes[at]);
        let entries: Vec<&SheetCell> = lines.labels.iter().map(|labels| labels[at]).collect();
        let choice = match &shape.keys {
            Keys::Bands(cover) => {
                return self.settle_bands(shape, &entries, *cover, lines);
            }
            Keys::Labels(choice) => choice.clone(),
            Keys::Defining(known) => {
                known.as_found(entries.iter().map(|entry| entry.text.as_str()))
            }
        };
        let is_odds = |entry: &&SheetCell| {
            ratio(&entry.text).is_some() || number::is_share_of_a_day(&entry.text)
        };
        let has_odds =
            entries.iter().all(is_odds) || choice.labels().iter().any(|it| ratio(it).is_some());
        let place = |entry: &&SheetCell| {
            self.refuse_spoiled_label(shape, entry)?;
            if has_odds && number::is_share_of_a_day(&entry.text) {
                return Err(self.at(entry, number::date_error(&entry.text)));
            }
            choice
                .find(&entry.text)
                .ok_or_else(|| self.at(entry, unknown_label(&choice, &entry.text, lines.word)))
        };
        let places = self.gathered(entries.iter().map(place))?;
        let labels = choice.labels().to_vec();
        let written = as_written(&labels, &entries, &places);
        Ok(Settled {
            axis: Axis {
                name: shape.name.clone(),
                labels,
                written,
                bands: None,
            },
            places,
        })
    }

    /// Refuses a label that a spreadsheet has made into a date or an error.
    fn refuse_spoiled_label(&self, shape: &AxisShape, entry: &SheetCell) -> Result<()> {
        if shape.recognises(entry) && entry.flaw.is_none() {
            return Ok(());
        }
        let checked = if number::is_date(&entry.text) {
            Err(number::date_error(&entry.text))
        } else {
            entry.check()
        };
        checked.map_err(|error| self.at(entry, error))
    }

    fn settle_bands(
        &self,
        shape: &AxisShape,
        entries: &[&SheetCell],
        cover: Option<Bounds>,
        lines: &Lines,
    ) -> Result<Settled> {
        let printed = self.printed_bands(shape, entries)?;
        let mut bands = printed.clone();
        bands.sort_by_key(|band| (band.low, band.high));
        bands.dedup();
        let place = |band: &Bounds| {
            bands.partition_point(|other| (other.low, other.high) < (band.low, band.high))
        };
        let places: Vec<usize> = printed.iter().map(place).collect();
        let labels: Vec<String> = bands.iter().copied().map(band::label).collect();
        let written = as_written(&labels, entries, &places);

        let day = lost_date(entries, &printed);
        let are_single = band::are_single_numbers(&bands);
        let gaps_are_meant = lines.may_have_gaps && are_single && cover.is_none() && day.is_none();
        let faults =
            band::faults(&bands, &written, cover).filter(|fault| !(fault.is_gap && gaps_are_meant));
        self.refuse_all(faults.map(|fault| {
            if let Some(day) = day {
                return self.at(day, number::date_error(&day.text));
            }
            let entry = entries[places
                .iter()
                .position(|place| *place == fault.band)
                .unwrap_or(0)];
            let error = self.at(entry, fault.error);
            if fault.is_gap && are_single && cover.is_some() {
                return error.note(format!(
                    "if the gaps are meant, write `{}: number` in the rules",
                    shape.name
                ));
            }
            error
        }))?;
        Ok(Settled {
            axis: Axis {
                name: shape.name.clone(),
                labels,
                written,
                bands: Some(bands),
            },
            places,
        })
    }

    /// The numbers that each entry stands for.
    fn printed_bands(&self, shape: &AxisShape, entries: &[&SheetCell]) -> Result<Vec<Bounds>> {
        let read = |entry: &&SheetCell| {
            self.refuse_spoiled_label(shape, entry)?;
            band::read(&entry.text, &shape.name).ok_or_else(|| {
                let error = Diagnostic::new(format!("`{}` is not a number or a band", entry.text));
                self.at(
                    entry,
                    error.hint("write it like `7`, `1-4`, `20+` or `3 or less`"),
                )
            })
        };
        let printed = self.gathered(entries.iter().map(read))?;
        let mut measured = entries
            .iter()
            .zip(&printed)
            .filter(|(_, band)| band.unit.is_some());
        if let Some((first, usual)) = measured.next() {
            let others = measured.filter(|(_, band)| band.unit != usual.unit);
            self.refuse_all(others.map(|(entry, _)| self.other_unit(entry, first)))?;
        }
        let mut bands: Vec<Bounds> = printed.iter().map(|band| band.bounds).collect();
        band::settle_hundreds(
            &entries
                .iter()
                .map(|entry| entry.text.as_str())
                .collect::<Vec<_>>(),
            &mut bands,
        );
        Ok(bands)
    }
}

/// A label that is a spreadsheet's count of days. Among other large numbers, as in a table of experience, it is none.
fn lost_date<'a>(entries: &[&'a SheetCell], bands: &[Bounds]) -> Option<&'a SheetCell> {
    const LARGE: i64 = 1_000;
    let is_day = |entry: &SheetCell| number::is_day_number(&entry.text);
    let has_large = entries
        .iter()
        .zip(bands)
        .any(|(entry, band)| band.low >= LARGE && !is_day(entry));
    entries
        .iter()
        .copied()
        .find(|entry| !has_large && is_day(entry))
}

/// A row or a column, by its labels as they were written.
fn name(axes: &[&Axis], keys: &[usize]) -> String {
    names::list(axes.iter().zip(keys).map(|(axis, key)| &axis.written[*key]))
}

/// Each label as the sheet first spells it. `places` has the label of each entry.
fn as_written(labels: &[String], entries: &[&SheetCell], places: &[usize]) -> Vec<String> {
    let mut written = labels.to_vec();
    for (entry, place) in entries.iter().zip(places).rev() {
        written[*place] = entry.text.split_whitespace().collect::<Vec<_>>().join(" ");
    }
    written
}

fn unknown_label(choice: &Choice, label: &str, word: &str) -> Diagnostic {
    if choice.find_even_absent(label).is_some() {
        let error = Diagnostic::new(format!(
            "{} lack `{label}`, which this table has",
            choice.origin()
        ));
        return error.hint(format!("add it there, or remove this {word}"));
    }
    choice
        .refuse(choice.name(), label)
        .note("a new label goes there too, and in every table that has these labels")
}
