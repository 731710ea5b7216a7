//! Reading the text of a cell as a value of its kind.

use super::list::{is_dash, is_nothing};
use super::{CellKind, CellValue, CellWords, Choice, Contest, Mark, band, number};
use crate::dice::{Bounds, Dice};
use crate::source::{Diagnostic, Result, Source, names};

const LONGEST_CHAIN: usize = 8;
/// What stands between two needed rolls, as it is typed and as it is printed.
const THEN: [char; 3] = ['*', '∗', '×'];

impl CellKind {
    /// `N/A` is read as `-`, and that as the label `none`, unless they are values in their own right.
    pub fn parse(&self, text: &str) -> Result<CellValue> {
        let text = &names::plain(text);
        self.parse_literally(text).or_else(|error| {
            let nothing = is_nothing(text).then(|| self.nothing()).flatten();
            nothing.ok_or(error)
        })
    }

    /// What a cell of this kind means by saying that there is nothing here.
    fn nothing(&self) -> Option<CellValue> {
        match self {
            Self::Several(kinds) => self.parse_literally(&vec!["-"; kinds.len()].join("/")).ok(),
            Self::Code(..) => self
                .parse_literally("-")
                .or(self.parse_literally("none"))
                .ok(),
            _ => self.parse_literally("-").ok(),
        }
    }

    /// Whether this text is a sign of a cell, where it is not known yet what is table and what is notes.
    /// `N/A` is none, and nor is a list of labels that nobody has named, which any remark would pass for.
    pub(super) fn recognises(&self, text: &str) -> bool {
        match self {
            Self::List(kind) => kind.recognises(text),
            _ => self.parse_literally(text).is_ok(),
        }
    }

    fn parse_literally(&self, text: &str) -> Result<CellValue> {
        let one = |value: i64| CellValue::Parts(vec![value]);
        let may_look_like_a_date = matches!(
            self,
            Self::Several(_) | Self::Code(..) | Self::OrWords(..) | Self::List(_)
        );
        if !may_look_like_a_date && number::is_date(text) {
            return Err(number::date_error(text));
        }
        match self {
            Self::Number => plain_number(text).map(one),
            Self::MarkedNumber(marks) => marked_number(text, marks).map(CellValue::Parts),
            Self::List(kind) => kind.parse(text).map(CellValue::List),
            Self::Flag => flag(text).map(one),
            Self::Dice => dice(text).map(CellValue::Dice),
            Self::Code(choice, marks) => code(text, choice, marks).map(CellValue::Parts),
            Self::Several(kinds) => several(text, kinds).map(CellValue::Several),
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
        self.parse_literally(text).map_err(|error| {
            let offer = format!("a cell may also say: {}", names::list(words.spellings()));
            error.suggest(text, words.spellings()).note(offer)
        })
    }
}

impl Contest {
    /// `14`, `19*13`, or `-` for a roll that cannot be met.
    fn needed_roll(&self, text: &str) -> Result<Vec<i64>> {
        if is_dash(text) {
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

fn plain_number(text: &str) -> Result<i64> {
    let digits = text.strip_suffix('%').unwrap_or(text).trim();
    whole(digits, text, "a whole number")
}

/// A value of each kind, with `/` between them. Among numbers, a dash is 0.
fn several(text: &str, kinds: &[CellKind]) -> Result<Vec<CellValue>> {
    if number::is_date(text) && !may_be_numbers(text) {
        return Err(number::date_error(text));
    }
    let are_numbers = kinds.iter().all(|kind| matches!(kind, CellKind::Number));
    let what = if are_numbers {
        "whole numbers"
    } else {
        "values"
    };
    let wanted = format!("{} {what} with `/` between them", kinds.len());
    if text.split('/').count() != kinds.len() {
        return Err(unreadable(text, &wanted));
    }
    let read = |(part, kind): (&str, &CellKind)| match kind {
        CellKind::Number if is_dash(part) => Ok(CellValue::Parts(vec![0])),
        CellKind::Number if are_numbers && part.starts_with(char::is_alphabetic) => {
            let fix = "for labels, give each part its choice in the rules, as in `(attacker: Result, defender: Result)`";
            Err(unreadable(text, &wanted).note(fix))
        }
        CellKind::Number => whole(part, text, &wanted).map(|it| CellValue::Parts(vec![it])),
        _ => kind.parse(part),
    };
    text.split('/')
        .map(str::trim)
        .zip(kinds)
        .map(read)
        .collect()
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
    let label = |text: &str| choice.find(text).map(|label| label as i64);
    if let Some(parts) = with_marks(text, marks, label) {
        return Ok(parts);
    }
    if number::is_date(text) {
        return Err(number::date_error(text));
    }
    Err(offering_marks(choice.refuse(choice.name(), text), marks))
}

fn marked_number(text: &str, marks: &[Mark]) -> Result<Vec<i64>> {
    with_marks(text, marks, |text| plain_number(text).ok()).ok_or_else(|| {
        let cause = plain_number(text).err();
        offering_marks(cause.unwrap_or(unreadable(text, "a whole number")), marks)
    })
}

/// The value that `read` finds before the marks, and then a flag for each mark.
fn with_marks(text: &str, marks: &[Mark], read: impl Fn(&str) -> Option<i64>) -> Option<Vec<i64>> {
    let mut parts = vec![0; 1 + marks.len()];
    let lower = text.to_lowercase();
    let mut rest = lower.as_str();
    loop {
        if let Some(value) = read(rest) {
            parts[0] = value;
            return Some(parts);
        }
        let unused = marks
            .iter()
            .enumerate()
            .filter(|(at, _)| parts[at + 1] == 0);
        let found = unused
            .filter_map(|(at, mark)| Some((at, rest.strip_suffix(&mark.letters.to_lowercase())?)));
        let (at, before) = found.min_by_key(|(_, before)| before.len())?;
        parts[at + 1] = 1;
        rest = before.trim_end();
    }
}

fn offering_marks(error: Diagnostic, marks: &[Mark]) -> Diagnostic {
    if marks.is_empty() {
        return error;
    }
    let letters = names::list(marks.iter().map(|mark| &mark.letters));
    error.note(format!("it may be followed by: {letters}"))
}
