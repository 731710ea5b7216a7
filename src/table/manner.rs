//! Spelling a new value as its table spells the others: `3+` among `5+`, `1d8 stab` for `1d6 stab`.
//!
//! Each spelling is a guess, and is only taken if it reads back as the new value.

use std::ops::Range;

use indexmap::IndexSet;

use super::layout::suffix;
use super::unit::{self, FOOTNOTE_MARKS};
use super::{CellKind, CellValue, ListKind, ListValue, list};
use crate::source::names;

/// So many different cells show how a table is written.
const MOST_EXAMPLES: usize = 200;
/// No more than so many letters after a value are a unit or a mark.
const LONGEST_SUFFIX: usize = 80;

/// How the cells of one kind are written.
pub(super) struct Manner<'a> {
    kind: &'a CellKind,
    examples: Vec<Printed<'a>>,
}

/// A cell as its file has it.
#[derive(Clone)]
struct Printed<'a> {
    /// The value as the designer spells it, and as we do.
    written: &'a str,
    plain: String,
    /// What follows it, with any space before that.
    suffix: &'a str,
}

impl<'a> Manner<'a> {
    pub fn of(kind: &'a CellKind, cells: impl Iterator<Item = &'a str>) -> Self {
        let distinct: IndexSet<&str> = cells.collect();
        let examples = distinct
            .into_iter()
            .filter_map(|text| Printed::read(kind, text));
        Self {
            kind,
            examples: examples.take(MOST_EXAMPLES).collect(),
        }
    }

    /// The text for a cell that now has the text `old`.
    pub fn write(&self, value: &CellValue, old: &str) -> String {
        let plain = plain_text(self.kind, value);
        let own = Printed::read(self.kind, old);
        if own.as_ref().is_some_and(|own| own.plain == plain) {
            return old.to_owned();
        }
        let written = own.as_ref().map_or("", |own| own.written);
        let guesses = match (self.kind, value) {
            (CellKind::List(kind), CellValue::List(list)) => vec![self.list(kind, list, written)],
            (CellKind::Several(kinds), CellValue::Several(values)) => {
                vec![self.parts(kinds, values, written)]
            }
            _ => self.spellings(&plain, own.as_ref()),
        };
        let spelt = guesses
            .into_iter()
            .find(|guess| self.reads_as(guess, &plain));
        let spelt = spelt.unwrap_or_else(|| self.kind.text(value));
        let mut whole = self
            .suffixes(own.as_ref())
            .map(|suffix| format!("{spelt}{suffix}"));
        whole
            .find(|text| self.reads_as(text, &plain))
            .unwrap_or(spelt.clone())
    }

    /// Like the cell itself, like another with the same value, or like another of the same form.
    fn spellings(&self, plain: &str, own: Option<&Printed>) -> Vec<String> {
        let same = self.examples.iter().filter(|it| it.plain == plain);
        let models = own.into_iter().chain(same).chain(&self.examples);
        let mut spellings: Vec<String> = models.filter_map(|model| model.respelt(plain)).collect();
        if let (CellKind::Flag, Some(own)) = (self.kind, own) {
            spellings.insert(0, opposite_flag(own.written));
        }
        spellings
    }

    /// The cell's own, or else the unit of the others if it had no number to put one after.
    fn suffixes(&self, own: Option<&Printed<'a>>) -> impl Iterator<Item = &'a str> {
        let had_number = own.is_some_and(|own| !numbers(own.written).is_empty());
        let is_unit = |suffix: &&str| unit::find(&suffix.trim().to_lowercase()).is_some();
        let usual = self.examples.iter().map(|it| it.suffix).find(is_unit);
        let own = own
            .map(|own| own.suffix)
            .filter(|suffix| !suffix.is_empty());
        own.into_iter().chain(usual.filter(|_| !had_number))
    }

    fn parts(&self, kinds: &[CellKind], values: &[CellValue], old: &str) -> String {
        let part_of = |text: &'a str, at: usize| text.split('/').nth(at).map(str::trim);
        let part = |(at, (kind, value)): (usize, (&CellKind, &CellValue))| {
            let others = || {
                self.examples
                    .iter()
                    .filter_map(|it| part_of(it.written, at))
            };
            let is_zero = matches!(kind, CellKind::Number) && kind.text(value) == "0";
            if let Some(dash) = others().find(|text| is_zero && list::is_dash(text)) {
                return dash.to_owned();
            }
            let old = old.split('/').nth(at).unwrap_or_default();
            Manner::of(kind, others()).write(value, old.trim())
        };
        let parts: Vec<String> = kinds.iter().zip(values).enumerate().map(part).collect();
        let is_spaced = old.contains(" / ");
        parts.join(if is_spaced { " / " } else { "/" })
    }

    /// Each label is written as it was in this list, or as it is in another.
    fn list(&self, kind: &ListKind, new: &ListValue, old: &str) -> String {
        let lists = [old]
            .into_iter()
            .chain(self.examples.iter().map(|it| it.written));
        let entries = lists.flat_map(list::entries);
        let models: Vec<(&str, ListValue)> = entries
            .filter_map(|it| Some((it, kind.parse(it).ok()?)))
            .collect();
        let entry = |(label, value): (&str, &CellValue)| {
            let plain = kind.entry_text(label, value)?;
            let wanted = kind.item.text(value);
            let mut respelt = models.iter().filter_map(|(written, model)| {
                let plain = kind.item.text(model.get(label)?);
                Printed {
                    written,
                    plain,
                    suffix: "",
                }
                .respelt(&wanted)
            });
            let gives_it = |text: &String| {
                let list = kind.parse(text).unwrap_or_default();
                list.get(label)
                    .is_some_and(|value| kind.item.text(value) == wanted)
            };
            Some(respelt.find(gives_it).unwrap_or(plain))
        };
        let entries: Vec<String> = new.labels().zip(new.values()).filter_map(entry).collect();
        if entries.is_empty() {
            return self
                .spellings("-", None)
                .into_iter()
                .next()
                .unwrap_or("-".to_owned());
        }
        entries.join(if old.contains(';') { "; " } else { ", " })
    }

    /// Whether a table would take the text for this value.
    fn reads_as(&self, text: &str, plain: &str) -> bool {
        // `19*` may be what is left of `19*13`.
        let unmarked =
            text.trim_end_matches(|letter| letter != '*' && FOOTNOTE_MARKS.contains(letter));
        let with_suffix = || suffix::split(self.kind, unmarked).map(|(value, _)| value);
        let value = self.kind.parse(unmarked).ok().or_else(with_suffix);
        value.is_some_and(|value| names::key(&plain_text(self.kind, &value)) == names::key(plain))
    }
}

impl<'a> Printed<'a> {
    /// The value is the longest start of the text that is one.
    fn read(kind: &CellKind, text: &'a str) -> Option<Self> {
        let ends = text
            .char_indices()
            .map(|(at, letter)| at + letter.len_utf8());
        let mut starts = ends
            .rev()
            .take(LONGEST_SUFFIX)
            .map(|end| text[..end].trim_end());
        starts.find_map(|written| {
            Some(Self {
                written,
                plain: plain_text(kind, &kind.parse(written).ok()?),
                suffix: &text[written.len()..],
            })
        })
    }

    /// This spelling with the numbers of another value, if that differs in nothing else.
    fn respelt(&self, plain: &str) -> Option<String> {
        if self.plain == plain {
            return Some(self.written.to_owned());
        }
        if without_numbers(&self.plain) != without_numbers(plain) {
            return None;
        }
        let mut text = self.written.to_owned();
        // From the right, since `1d6` has a number that `d6` lacks.
        let mut places = numbers(self.written).into_iter().rev();
        for (old, new) in numbers(&self.plain).into_iter().zip(numbers(plain)).rev() {
            let is_old = |place: &Range<usize>| {
                is_same_number(&self.written[place.clone()], &self.plain[old.clone()])
            };
            text.replace_range(places.find(is_old)?, &plain[new]);
        }
        Some(text)
    }
}

/// One text for all the ways to write a value. Dice would otherwise keep theirs, such as `1D6 + 1`.
fn plain_text(kind: &CellKind, value: &CellValue) -> String {
    let text = kind.text(value);
    if !matches!(value, CellValue::Dice(_)) {
        return text;
    }
    let text = text.to_lowercase().replace(' ', "");
    let one_die = text.strip_prefix('1').filter(|rest| rest.starts_with('d'));
    one_die.unwrap_or(&text).to_owned()
}

/// Where each run of digits is.
fn numbers(text: &str) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (at, _) in text.match_indices(|letter: char| letter.is_ascii_digit()) {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    runs
}

fn is_same_number(one: &str, other: &str) -> bool {
    one.trim_start_matches('0') == other.trim_start_matches('0')
}

/// The text with a `#` for each number.
fn without_numbers(text: &str) -> String {
    let mut form = text.to_owned();
    for run in numbers(text).into_iter().rev() {
        form.replace_range(run, "#");
    }
    form
}

/// `FALSE` for `TRUE`, and `No` for `Yes`.
fn opposite_flag(old: &str) -> String {
    let pairs = [
        "yes no",
        "Yes No",
        "YES NO",
        "true false",
        "True False",
        "TRUE FALSE",
        "1 0",
    ];
    let words = pairs.into_iter().filter_map(|pair| pair.split_once(' '));
    let mut either_way = words.flat_map(|(yes, no)| [(yes, no), (no, yes)]);
    either_way
        .find(|(word, _)| *word == old)
        .map_or("", |(_, other)| other)
        .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Dice;
    use crate::table::{Choice, Contest, ListLabels};

    /// What takes the place of the first of these cells.
    fn written(kind: &CellKind, cells: &str, new: &str) -> String {
        let old = cells.split('|').next().unwrap();
        Manner::of(kind, cells.split('|')).write(&kind.parse(new).unwrap(), old)
    }

    #[test]
    fn a_new_value_keeps_the_signs_units_and_marks_of_the_old_one() {
        let needed = CellKind::Needed(Contest {
            dice: Dice::from_text("d20").unwrap(),
            under: false,
        });
        let pair = CellKind::Several(vec![CellKind::Number; 2]);
        for (kind, cells, new, right) in [
            (&needed, "5+", "3", "3+"),
            (&needed, "N/A|5 or more", "12", "12 or more"),
            (&needed, "5+†|N/A", "-", "N/A†"),
            (&needed, "14|19×13", "18*2", "18×2"),
            (&CellKind::Number, "-1|+2", "3", "+3"),
            (&CellKind::Number, "+2", "-1", "-1"),
            (&CellKind::Number, "4¹", "10", "10¹"),
            (&CellKind::Number, "|5 ft", "10", "10 ft"),
            (&CellKind::Number, "45%", "50", "50%"),
            (&CellKind::Dice, "1d6 stab", "d8", "1d8 stab"),
            (
                &CellKind::Dice,
                "4 stab|1D6 + 1 cut",
                "d8+2",
                "1D8 + 2 stab",
            ),
            (&CellKind::Flag, "TRUE", "no", "FALSE"),
            (&pair, "1 / 2|-/1", "0/3", "- / 3"),
        ] {
            assert_eq!(written(kind, cells, new), right, "{cells}");
        }
    }

    #[test]
    fn a_list_keeps_the_spelling_of_each_label() {
        let list = CellKind::List(Box::new(ListKind {
            column: "kit".to_owned(),
            choice: Choice::new("Kit", Vec::new(), String::new()),
            labels: ListLabels::Any,
            item: CellKind::Number,
        }));
        let cells = "2x Spear; Anti-armour 4+; sling|knife x3";
        let new = "spear 3, anti_armour 5, knife 2";
        assert_eq!(
            written(&list, cells, new),
            "3x Spear; Anti-armour 5+; knife x2"
        );
    }
}
