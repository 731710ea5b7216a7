//! Lists in cells, which give a value for each label: `2x spear, sling`, or `heavy 2, anti-armour 4+`.

use indexmap::IndexMap;

use super::{Choice, number, unit};
use crate::dice::starts_roll;
use crate::source::{Diagnostic, Result, names};

const FORMS: &str = "a list reads like `2x spear, sling`, `knife x2` or `heavy 2, long reach`";

/// One label of a list, as it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct ListItem {
    pub label: String,
    pub amount: Amount,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Amount {
    /// `2x spear` or `knife x2`. A bare label counts once.
    Count(i64),
    /// The `2` of `heavy 2`, the `4+` of `anti-armour 4+`, or the `d3` of `sustained d3`.
    Value(String),
}

/// The labels that a list names, each once. They need not be among the `known` ones,
/// which only settle that `lrm 20` is a label, and not 20 of `lrm`.
pub fn items(text: &str, known: &Choice) -> Result<Vec<ListItem>> {
    let mut items: IndexMap<String, ListItem> = IndexMap::new();
    let says_none =
        |entry: &&str| entry.eq_ignore_ascii_case("none") && known.find(entry).is_none();
    for entry in entries(text).filter(|entry| !says_none(entry)) {
        let item = ListItem::parse(&names::plain(unit::without_footnote_mark(entry)), known)?;
        let key = names::key(&item.label);
        match items.get_mut(&key) {
            Some(earlier) => earlier.add(&item)?,
            None => drop(items.insert(key, item)),
        }
    }
    Ok(items.into_values().collect())
}

/// The text between the commas, semicolons and line ends that stand outside brackets.
pub(super) fn entries(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let separates = move |letter: char| {
        match letter {
            '(' | '{' => depth += 1,
            ')' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && ",;\n，；、".contains(letter)
    };
    text.split(separates)
        .map(str::trim)
        .filter(|entry| !names::plain(entry).is_empty() && !is_nothing(&names::plain(entry)))
}

/// Whether this is how a sheet says that there is nothing here: a dash, or `N/A`.
pub(super) fn is_nothing(text: &str) -> bool {
    is_dash(text) || text.eq_ignore_ascii_case("n/a")
}

pub(super) fn is_dash(text: &str) -> bool {
    matches!(text, "-" | "--" | "---")
}

impl ListItem {
    /// Where its label stands in the choice.
    pub fn place(&self, choice: &Choice, owner: &str) -> Result<usize> {
        choice.find(&self.label).ok_or_else(|| {
            let message = format!("`{owner}` has no label `{}`", self.short_label());
            Diagnostic::new(message)
                .hint(FORMS)
                .suggest(&self.label, choice.written())
                .note(choice.offer())
        })
    }

    /// Its amount as a whole number. `4+` is 4, and so are `4%` and `4"`.
    pub fn number(&self) -> Result<i64> {
        let value = match &self.amount {
            Amount::Count(count) => return Ok(*count),
            Amount::Value(value) => value,
        };
        let digits = value.strip_suffix(['+', '%', '"', '″', '”']);
        number::whole(digits.unwrap_or(value)).unwrap_or_else(|| {
            let value = names::shortened(value, 60);
            let message = format!("cannot read `{value}` after `{}`", self.short_label());
            Err(Diagnostic::new(message).hint("expected a whole number"))
        })
    }

    fn short_label(&self) -> String {
        names::shortened(&self.label, 60)
    }

    fn parse(entry: &str, known: &Choice) -> Result<Self> {
        let item = |label: &str, amount| Self {
            label: label.trim().to_owned(),
            amount,
        };
        if known.find_even_absent(entry).is_some() {
            return Ok(item(entry, Amount::Count(1)));
        }
        let spaced = entry.replace('×', " x ");
        let words: Vec<&str> = spaced.split_whitespace().collect();
        let text = words.join(" ");
        let item = if let Some((count, label)) = counted(&text, known) {
            let count = number::whole(count).unwrap_or(Ok(1))?;
            item(label, Amount::Count(count))
        } else if let Some((label, value)) = valued(&text) {
            item(label, Amount::Value(value.to_owned()))
        } else {
            item(entry, Amount::Count(1))
        };
        if known.find_even_absent(&item.label).is_none() {
            item.check_new_label(entry)?;
        }
        Ok(item)
    }

    fn check_new_label(&self, entry: &str) -> Result<()> {
        let entry = names::shortened(entry, 60);
        if !self.label.contains(char::is_alphabetic) || starts_roll(&self.label) {
            return Err(Diagnostic::new(format!("`{entry}` names no label")).hint(FORMS));
        }
        let words: Vec<&str> = self.label.split(' ').collect();
        let inner = words.get(1..words.len() - 1).unwrap_or_default();
        if inner
            .iter()
            .any(|word| word.starts_with(|letter: char| letter.is_ascii_digit()))
        {
            let error = Diagnostic::new(format!("`{entry}` seems to be more than one label"));
            return Err(error.hint("put a comma between them"));
        }
        Ok(())
    }

    /// `knife, knife` is two knives, but `heavy 2, heavy 3` has no one reading.
    fn add(&mut self, again: &Self) -> Result<()> {
        let (Amount::Count(count), Amount::Count(more)) = (&self.amount, &again.amount) else {
            let message = format!("`{}` is listed twice", self.short_label());
            return Err(Diagnostic::new(message).hint("keep one of them"));
        };
        let too_many = || Diagnostic::new(format!("there are too many of `{}`", self.label));
        self.amount = Amount::Count(count.checked_add(*more).ok_or_else(too_many)?);
        Ok(())
    }
}

/// The digits and the label of `2x spear`, `2 spear`, `knife x2` or `knife (x2)`.
fn counted<'a>(text: &'a str, known: &Choice) -> Option<(&'a str, &'a str)> {
    let is_label = |label: &str| known.find_even_absent(label).is_some();
    let after = count_after(text);
    let before = count_before(text, is_label);
    // In `10 mm pistol x2` and `10 mm pistol: 2`, the first number is part of the label.
    after.or(before.filter(|_| !valued(text).is_some_and(|(label, _)| is_label(label))))
}

fn count_before(text: &str, is_label: impl Fn(&str) -> bool) -> Option<(&str, &str)> {
    let text = text.strip_prefix(['x', 'X']).unwrap_or(text);
    let rest = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let digits = &text[..text.len() - rest.len()];
    let after_times = rest.trim_start().strip_prefix(['x', 'X', '*']);
    let label = match after_times {
        Some(label) if label.starts_with(' ') || is_label(label) => label,
        _ => rest.strip_prefix(' ')?,
    };
    (!digits.is_empty()).then_some((digits, label))
}

fn count_after(text: &str) -> Option<(&str, &str)> {
    let (label, last) = split_last(text)?;
    let is_digits =
        |text: &&str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let beside_times = last
        .strip_prefix(['x', 'X'])
        .or(last.strip_suffix(['x', 'X']));
    if let Some(digits) = beside_times.map(str::trim).filter(is_digits) {
        return Some((digits, label));
    }
    let label = label.strip_suffix(" x").or(label.strip_suffix(" X"))?;
    is_digits(&last).then_some((last, label))
}

/// The label and the value of `heavy 2`, `heavy: 2`, `heavy (2)`, `anti-armour 4+` or `sustained d3`.
fn valued(text: &str) -> Option<(&str, &str)> {
    let (label, value) = split_last(text)?;
    let unsigned = value.strip_prefix(['+', '-']).unwrap_or(value);
    let is_value =
        unsigned.starts_with(|letter: char| letter.is_ascii_digit()) || starts_roll(unsigned);
    is_value.then_some((label, value))
}

/// What stands in brackets at the end, or after a colon, or else the last word; and what stands before that.
fn split_last(text: &str) -> Option<(&str, &str)> {
    let bracketed = text
        .strip_suffix(')')
        .and_then(|open| open.rsplit_once('('));
    let (before, last) = bracketed
        .or(text.rsplit_once([':', '=']))
        .or(text.rsplit_once(' '))?;
    Some((before.trim_end(), last.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<i64>> {
        let labels = ["spear", "long_reach", "anti_armour", "lrm_20"];
        let choice = Choice::new("Kit", labels.map(String::from).into(), "the rules".into());
        let mut numbers = vec![0; choice.size()];
        for item in items(text, &choice)? {
            numbers[item.place(&choice, "kit")?] = item.number()?;
        }
        Ok(numbers)
    }

    #[test]
    fn a_count_may_stand_on_either_side_of_its_label() {
        let spellings = "2x spear|2 x Spear|2×spear|2xspear|2 spear|x2 spear|spear x2|spear ×2|\
            spear (x2)|spear 2|spear: 2|spear=2|spear (2)|spear, spear|spear 2x";
        for text in spellings.split('|') {
            assert_eq!(read(text).unwrap(), [2, 0, 0, 0], "{text}");
        }
    }

    #[test]
    fn a_bare_label_is_one_and_an_unlisted_one_is_zero() {
        assert_eq!(read("Long reach; anti-armour 4+,").unwrap(), [0, 1, 4, 0]);
        assert_eq!(read("spear -1\nlong reach").unwrap(), [-1, 1, 0, 0]);
        for nothing in ["", " ", "-", "—", "N/A", "None"] {
            assert_eq!(read(nothing).unwrap(), [0; 4]);
        }
    }

    #[test]
    fn a_label_may_end_in_a_number() {
        assert_eq!(read("LRM 20").unwrap(), [0, 0, 0, 1]);
        for text in ["2x LRM 20", "LRM 20 x2", "LRM 20 2"] {
            assert_eq!(read(text).unwrap(), [0, 0, 0, 2], "{text}");
        }
    }

    #[test]
    fn a_list_with_no_one_reading_is_refused() {
        for (text, message) in [
            ("spear 2, spear 3", "`spear` is listed twice"),
            ("spear 1,5", "`5` names no label"),
            (
                "spear 2 long reach",
                "`spear 2 long reach` seems to be more than one label",
            ),
            ("spear 1.5", "`1.5` is not a whole number"),
            ("spear d3", "cannot read `d3` after `spear`"),
            ("2x spears", "`kit` has no label `spears`"),
        ] {
            assert_eq!(read(text).unwrap_err().message(), message);
        }
    }
}
