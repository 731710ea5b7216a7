//! Reading the text of a cell as a value of its kind.

use super::{CellKind, CellValue, CellWords, Choice, Contest, Mark, band, number};
use crate::dice::{Bounds, Dice};
use crate::source::{Diagnostic, Result, Source, names};

const LONGEST_CHAIN: usize = 8;
/// What stands between two needed rolls, as it is typed and as it is printed.
const THEN: [char; 3] = ['*', '∗', '×'];

impl CellKind {
    pub fn parse(&self, text: &str) -> Result<CellValue> {
        let text = &names::plain(text);
        let one = |value: i64| CellValue::Parts(vec![value]);
        if !matches!(self, Self::Several(_) | Self::Code(..) | Self::OrWords(..))
            && number::is_date(text)
        {
            return Err(number::date_error(text));
        }
        match self {
            Self::Number => {
                let digits = text.strip_suffix('%').unwrap_or(text).trim();
                whole(digits, text, "a whole number").map(one)
            }
            Self::Flag => flag(text).map(one),
            Self::Dice => dice(text).map(CellValue::Dice),
            Self::Code(choice, marks) => code(text, choice, marks).map(CellValue::Parts),
            Self::Several(count) => several(text, *count).map(CellValue::Parts),
            Self::Needed(contest) => contest.needed_roll(text).map(CellValue::Needed),
            Self::NeededOnce(contest) => contest
                .number(text, text, "a single needed roll such as `14`")
                .map(one),
            Self::OrWords(plain, words) => plain.parse_or_word(text, words),
        }
    }

    fn parse_or_word(&self, text: &str, words: &CellWords) -> Result<CellValue> {
        if let Some(word) = words.named_by(text) {
            return Ok(CellValue::Word(word));
        }
        if let Some(number) = words.number_of(text) {
            return self.parse(&number.to_string());
        }
        self.parse(text).map_err(|error| {
            let offer = format!("a cell may also say: {}", names::list(words.spellings()));
            error.suggest(text, words.spellings()).note(offer)
        })
    }
}

impl Contest {
    /// `14`, `19*13`, or `-` for a roll that cannot be met.
    fn needed_roll(&self, text: &str) -> Result<Vec<i64>> {
        if matches!(text, "-" | "--" | "---") {
            return Ok(Vec::new());
        }
        if text.split(THEN).count() > LONGEST_CHAIN {
            let message = format!("this is past the limit of {LONGEST_CHAIN} rolls in a cell");
            return Err(Diagnostic::new(message));
        }
        let wanted = "a needed roll such as `14`, two rolls such as `19*13`, or `-`";
        text.split(THEN)
            .map(|part| self.number(part, text, wanted))
            .collect()
    }

    fn number(&self, part: &str, cell: &str, wanted: &str) -> Result<i64> {
        let part = part.trim();
        let is_percentile = self.dice.as_plain_die() == Some(100);
        let without = |before: [&str; 2], after: &[&str]| {
            let bare = before.into_iter().find_map(|sign| part.strip_prefix(sign));
            bare.or(after.iter().find_map(|words| part.strip_suffix(words)))
        };
        let or_more = without([">=", "≥"], &band::OR_MORE);
        let bare = if !self.under {
            or_more
        } else if is_percentile && part.ends_with('%') {
            part.strip_suffix('%')
        } else {
            without(["<=", "≤"], &band::OR_LESS)
        };
        if bare.is_none() && or_more.is_some() {
            let wanted = "a roll to stay under, because the rules say `or under`";
            return Err(unreadable(cell, wanted));
        }
        let digits = bare.unwrap_or(part).trim();
        if is_percentile && digits == "00" {
            return Ok(100);
        }
        whole(digits, cell, wanted)
    }
}

fn flag(text: &str) -> Result<i64> {
    let as_digit = text.parse().ok().filter(|n| Bounds::FLAG.contains(*n));
    let value = number::flag(text).map(i64::from).or(as_digit);
    value.ok_or_else(|| unreadable(text, "`yes` or `no`"))
}

/// So many numbers, with `/` between them.
fn several(text: &str, count: usize) -> Result<Vec<i64>> {
    if number::is_date(text) && !may_be_numbers(text) {
        return Err(number::date_error(text));
    }
    let wanted = format!("{count} whole numbers with `/` between them");
    let parts: Vec<i64> = text
        .split('/')
        .map(|part| whole(part.trim(), text, &wanted))
        .collect::<Result<_>>()?;
    if parts.len() != count {
        return Err(unreadable(text, &wanted));
    }
    Ok(parts)
}

/// `10/20/30` may be meant. `1/2/2003` is what a spreadsheet makes of `1/2/3`.
fn may_be_numbers(text: &str) -> bool {
    let is_year = |part: &str| {
        part.trim()
            .parse()
            .is_ok_and(|year: u32| (1930..2100).contains(&year))
    };
    let is_small = |part: &&str| {
        part.trim()
            .parse()
            .is_ok_and(|day: u32| (1..=31).contains(&day))
    };
    let has_year = text.split('/').any(is_year) && text.split('/').filter(is_small).count() == 2;
    text.contains('/') && !text.contains(char::is_alphabetic) && !has_year
}

fn unreadable(text: &str, wanted: &str) -> Diagnostic {
    Diagnostic::new(format!("cannot read `{}`", names::shortened(text, 60)))
        .hint(format!("expected {wanted}"))
}

fn whole(part: &str, cell: &str, wanted: &str) -> Result<i64> {
    number::whole(part).unwrap_or_else(|| Err(unreadable(cell, wanted)))
}

/// Dice as a cell or a stat gives them, where `1-4` and `4/5` are refused for having two readings.
pub fn dice(text: &str) -> Result<Dice> {
    if let Some(number) = number::whole(text) {
        return number.map(Dice::number);
    }
    if text.starts_with('=') {
        return Err(unreadable(
            text,
            "dice, and not a formula; save the values of the cells",
        ));
    }
    let two_ways =
        |fix: String| Err(Diagnostic::new(format!("`{text}` can be read two ways")).hint(fix));
    let numbers = |mark: char| {
        text.split(mark)
            .map(|part| part.trim().parse::<u32>().ok())
            .collect::<Option<Vec<_>>>()
    };
    if let Some(faces) = numbers('/') {
        let faces = faces
            .iter()
            .map(u32::to_string)
            .collect::<Vec<_>>()
            .join(",");
        return two_ways(format!(
            "write `d{{{faces}}}` for one or the other, or the result of the division"
        ));
    }
    if let Some(&[low, high]) = numbers('-').as_deref().filter(|ends| ends.is_sorted()) {
        let dice = Dice::from_text(&format!("d{}", u64::from(high - low) + 1))?
            .plus(i64::from(low) - 1)?;
        return two_ways(format!(
            "write `{dice}` for any number from {low} to {high}, or the result of the subtraction"
        ));
    }
    if text.contains('/')
        && text
            .split('/')
            .all(|part| crate::dice::starts_roll(part.trim()))
    {
        return two_ways(
            "to divide by a roll, put it in brackets; for one roll or another, use two columns"
                .to_owned(),
        );
    }
    Dice::parse(&Source::line("the cell", text))
}

fn code(text: &str, choice: &Choice, marks: &[Mark]) -> Result<Vec<i64>> {
    let mut parts = vec![0; 1 + marks.len()];
    let lower = text.to_lowercase();
    let mut rest = lower.as_str();
    loop {
        if let Some(label) = choice.find(rest) {
            parts[0] = label as i64;
            return Ok(parts);
        }
        let unused = marks
            .iter()
            .enumerate()
            .filter(|(at, _)| parts[at + 1] == 0);
        let found = unused
            .filter_map(|(at, mark)| Some((at, rest.strip_suffix(&mark.letters.to_lowercase())?)));
        let Some((at, before)) = found.min_by_key(|(_, before)| before.len()) else {
            break;
        };
        parts[at + 1] = 1;
        rest = before.trim_end();
    }
    if number::is_date(text) {
        return Err(number::date_error(text));
    }
    let error = choice.refuse(choice.name(), text);
    let letters = names::list(marks.iter().map(|mark| &mark.letters));
    Err(if marks.is_empty() {
        error
    } else {
        error.note(format!("it may be followed by: {letters}"))
    })
}
