//! What a cell can hold.

use super::{CellWords, Choice, band, number};
use crate::dice::{Bounds, Dice};
use crate::source::{Diagnostic, Result, Source, names};

/// Enough work to find the mean of any dice that a table is likely to hold.
const WORK_FOR_A_MEAN: u64 = 1_000_000_000;
const LONGEST_CHAIN: usize = 8;
/// What stands between two needed rolls, as it is typed and as it is printed.
const THEN: [char; 3] = ['*', '∗', '×'];

#[derive(Clone, Debug)]
pub enum CellKind {
    Number,
    Flag,
    Dice,
    /// A label, perhaps followed by some of these marks, as in `MK`.
    Code(Choice, Vec<Mark>),
    /// So many numbers with `/` between them.
    Several(usize),
    Needed(Contest),
    /// A needed roll that is always one number, so that rules can count with it.
    NeededOnce(Contest),
    /// Dice or a number, or else one of these words.
    OrWords(Box<CellKind>, CellWords),
}

/// `knockdown = "K"`.
#[derive(Clone, Debug)]
pub struct Mark {
    pub name: String,
    pub letters: String,
}

/// How a needed roll is met.
#[derive(Clone, Debug)]
pub struct Contest {
    pub dice: Dice,
    /// Whether the dice must come to the number or less, and not the number or more.
    pub under: bool,
}

/// The numbers to meet, one roll after another. With none, it cannot be met.
pub type NeededRoll = Vec<i64>;

#[derive(Clone, Debug)]
pub enum CellValue {
    /// The number, flag or label first. Then the marks of a code, or the further numbers of the cell.
    Parts(Vec<i64>),
    Dice(Dice),
    Needed(NeededRoll),
    /// By its place among the named words of its kind.
    Word(usize),
}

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
            Self::Number => whole(
                text.strip_suffix('%').unwrap_or(text).trim(),
                text,
                "a whole number",
            )
            .map(one),
            Self::Flag => (number::flag(text)
                .map(i64::from)
                .or(text.parse().ok().filter(|n| Bounds::FLAG.contains(*n))))
            .map(one)
            .ok_or_else(|| unreadable(text, "`yes` or `no`")),
            Self::Dice => dice(text).map(CellValue::Dice),
            Self::Code(choice, marks) => code(text, choice, marks).map(CellValue::Parts),
            Self::Several(_) if number::is_date(text) && !may_be_numbers(text) => {
                Err(number::date_error(text))
            }
            Self::Several(count) => {
                let wanted = format!("{count} whole numbers with `/` between them");
                let parts: Vec<i64> = text
                    .split('/')
                    .map(|part| whole(part.trim(), text, &wanted))
                    .collect::<Result<_>>()?;
                if parts.len() == *count {
                    Ok(CellValue::Parts(parts))
                } else {
                    Err(unreadable(text, &wanted))
                }
            }
            Self::Needed(_) if matches!(text.as_str(), "-" | "--" | "---") => {
                Ok(CellValue::Needed(Vec::new()))
            }
            Self::Needed(contest) => {
                let wanted = "a needed roll such as `14`, two rolls such as `19*13`, or `-`";
                if text.split(THEN).count() > LONGEST_CHAIN {
                    return Err(Diagnostic::new(format!(
                        "this is past the limit of {LONGEST_CHAIN} rolls in a cell"
                    )));
                }
                text.split(THEN)
                    .map(|part| contest.number(part, text, wanted))
                    .collect::<Result<_>>()
                    .map(CellValue::Needed)
            }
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

    /// The kind, apart from any words that it allows.
    pub fn plain(&self) -> &Self {
        match self {
            Self::OrWords(plain, _) => plain,
            _ => self,
        }
    }

    pub fn text(&self, value: &CellValue) -> String {
        let joined = |numbers: &[i64], mark| {
            numbers
                .iter()
                .map(i64::to_string)
                .collect::<Vec<_>>()
                .join(mark)
        };
        match (self, value) {
            (Self::OrWords(_, words), CellValue::Word(word)) => words.named[*word].name.clone(),
            (_, CellValue::Word(_)) => String::new(),
            (_, CellValue::Dice(dice)) => dice.to_string(),
            (_, CellValue::Needed(rolls)) if rolls.is_empty() => "-".to_owned(),
            (_, CellValue::Needed(rolls)) => joined(rolls, "*"),
            (Self::Flag, CellValue::Parts(parts)) => {
                if parts[0] == 1 { "yes" } else { "no" }.to_owned()
            }
            (Self::Code(choice, marks), CellValue::Parts(parts)) => {
                let marks = marks
                    .iter()
                    .zip(&parts[1..])
                    .filter(|(_, has)| **has == 1)
                    .map(|(mark, _)| mark.letters.as_str());
                [choice.label(parts[0] as usize)]
                    .into_iter()
                    .chain(marks)
                    .collect()
            }
            (_, CellValue::Parts(parts)) => joined(parts, "/"),
        }
    }

    /// A needed roll's chance, the mean of dice, or a number itself.
    pub fn worth(&self, value: &CellValue) -> Option<f64> {
        match (self.plain(), value) {
            (Self::Needed(contest), CellValue::Needed(rolls))
            | (Self::NeededOnce(contest), CellValue::Parts(rolls)) => contest.chance(rolls),
            (_, CellValue::Dice(dice)) => {
                Some(dice.odds(&mut { WORK_FOR_A_MEAN })?.distribution.mean())
            }
            (Self::Number, CellValue::Parts(parts)) => Some(parts[0] as f64),
            _ => None,
        }
    }

    /// What an intended order compares: the worth, or else a code's place among its labels.
    pub fn rank(&self, value: &CellValue) -> Option<f64> {
        self.worth(value)
            .or(if let CellValue::Parts(parts) = value {
                Some(parts[0] as f64)
            } else {
                None
            })
    }

    pub fn is_chance(&self) -> bool {
        matches!(self, Self::Needed(_) | Self::NeededOnce(_))
    }

    /// The value after `+=`.
    pub fn plus(&self, value: &CellValue, amount: i64) -> Result<CellValue> {
        let first_moved = |numbers: &[i64]| {
            let mut numbers = numbers.to_vec();
            if let Some(first) = numbers.first_mut() {
                *first = first
                    .checked_add(amount)
                    .ok_or_else(|| Diagnostic::new("this makes the cell overflow"))?;
            }
            Ok(numbers)
        };
        match (self, value) {
            (Self::Code(..) | Self::Flag, _) => {
                let error = Diagnostic::new(format!(
                    "cannot add a number to the code `{}`",
                    self.text(value)
                ));
                Err(error.hint("give the new code with `=`"))
            }
            (_, CellValue::Word(_)) => Ok(value.clone()),
            (_, CellValue::Dice(dice)) => dice.plus(amount).map(CellValue::Dice),
            (_, CellValue::Needed(rolls)) => first_moved(rolls).map(CellValue::Needed),
            (_, CellValue::Parts(parts)) => first_moved(parts).map(CellValue::Parts),
        }
    }

    /// The value one step up. `None` at the last label, for `-`, and for a word.
    pub fn step_up(&self, value: &CellValue) -> Option<CellValue> {
        match (self, value) {
            (Self::Code(choice, _), CellValue::Parts(parts)) => {
                let next = [&[parts[0] + 1], &parts[1..]].concat();
                (next[0] < choice.labels().len() as i64).then_some(CellValue::Parts(next))
            }
            (_, CellValue::Needed(rolls)) if rolls.is_empty() => None,
            (_, CellValue::Word(_)) => None,
            _ => self.plus(value, 1).ok(),
        }
    }
}

impl Contest {
    fn number(&self, part: &str, cell: &str, wanted: &str) -> Result<i64> {
        let part = part.trim();
        let without = |before: [&str; 2], after: &[&str]| {
            let bare = before.into_iter().find_map(|sign| part.strip_prefix(sign));
            bare.or(after.iter().find_map(|words| part.strip_suffix(words)))
        };
        let bare = match self.under {
            true if self.dice.as_plain_die() == Some(100) && part.ends_with('%') => {
                part.strip_suffix('%')
            }
            true => without(["<=", "≤"], &band::OR_LESS),
            false => without([">=", "≥"], &band::OR_MORE),
        };
        if self.under && bare.is_none() && without([">=", "≥"], &band::OR_MORE).is_some() {
            return Err(unreadable(
                cell,
                "a roll to stay under, because the rules say `or under`",
            ));
        }
        let value = whole(bare.unwrap_or(part).trim(), cell, wanted)?;
        Ok(
            if bare.unwrap_or(part).trim() == "00" && self.dice.as_plain_die() == Some(100) {
                100
            } else {
                value
            },
        )
    }

    fn chance(&self, rolls: &[i64]) -> Option<f64> {
        let odds = self.dice.odds(&mut { WORK_FOR_A_MEAN })?.distribution;
        let meets = |needed: &i64| {
            odds.chance(|roll| {
                if self.under {
                    roll <= *needed
                } else {
                    roll >= *needed
                }
            })
        };
        Some(if rolls.is_empty() {
            0.0
        } else {
            rolls.iter().map(meets).product::<f64>().min(1.0)
        })
    }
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
        (parts[at + 1], rest) = (1, before.trim_end());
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
