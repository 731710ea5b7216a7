//! What a cell can hold.

use super::{CellWords, Choice, ListKind, ListValue};
use crate::dice::Dice;
use crate::source::{Diagnostic, Result};

/// Enough work to find the mean of any dice that a table is likely to hold.
const WORK_FOR_A_MEAN: u64 = 1_000_000_000;

#[derive(Clone, Debug)]
pub enum CellKind {
    Number,
    Flag,
    Dice,
    /// A label, perhaps followed by some of these marks, as in `MK`.
    Code(Choice, Vec<Mark>),
    /// A number, perhaps followed by some of these marks, as in `9T`.
    MarkedNumber(Vec<Mark>),
    /// A value of each of these kinds, with `/` between them.
    Several(Vec<CellKind>),
    /// A value for each label, as in `heavy 2, brutal`.
    List(Box<ListKind>),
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
    /// The number, flag or label first. Then a flag for each mark.
    Parts(Vec<i64>),
    Several(Vec<CellValue>),
    List(ListValue),
    Dice(Dice),
    Needed(NeededRoll),
    /// By its place among the named words of its kind.
    Word(usize),
}

impl CellKind {
    /// The kind, apart from any words that it allows.
    pub fn plain(&self) -> &Self {
        match self {
            Self::OrWords(plain, _) => plain,
            _ => self,
        }
    }

    /// The marks that may follow its label or its number.
    pub fn marks(&self) -> &[Mark] {
        match self {
            Self::Code(_, marks) | Self::MarkedNumber(marks) => marks,
            _ => &[],
        }
    }

    pub fn text(&self, value: &CellValue) -> String {
        match (self, value) {
            (Self::OrWords(_, words), CellValue::Word(word)) => words.named[*word].name.clone(),
            (Self::List(kind), CellValue::List(list)) => kind.text(list),
            (Self::Several(kinds), CellValue::Several(values)) => {
                let parts = kinds.iter().zip(values);
                let texts: Vec<String> = parts.map(|(kind, value)| kind.text(value)).collect();
                texts.join("/")
            }
            (_, CellValue::Word(_) | CellValue::List(_) | CellValue::Several(_)) => String::new(),
            (_, CellValue::Dice(dice)) => dice.to_string(),
            (_, CellValue::Needed(rolls)) if rolls.is_empty() => "-".to_owned(),
            (_, CellValue::Needed(rolls)) => {
                let texts: Vec<String> = rolls.iter().map(i64::to_string).collect();
                texts.join("*")
            }
            (_, CellValue::Parts(parts)) => self.text_of_parts(parts),
        }
    }

    fn text_of_parts(&self, parts: &[i64]) -> String {
        let mut text = match self {
            Self::Flag if parts[0] == 1 => "yes".to_owned(),
            Self::Flag => "no".to_owned(),
            Self::Code(choice, _) => choice.label(parts[0] as usize).to_owned(),
            _ => parts[0].to_string(),
        };
        let marks = self.marks().iter().zip(&parts[1..]);
        let present = marks.filter(|(_, has)| **has == 1);
        text.extend(present.map(|(mark, _)| mark.letters.as_str()));
        text
    }

    /// A needed roll's chance, the mean of dice, or a number itself.
    pub fn worth(&self, value: &CellValue) -> Option<f64> {
        match (self.plain(), value) {
            (Self::Needed(contest), CellValue::Needed(rolls))
            | (Self::NeededOnce(contest), CellValue::Parts(rolls)) => contest.chance(rolls),
            (_, CellValue::Dice(dice)) => {
                Some(dice.odds(&mut { WORK_FOR_A_MEAN })?.distribution.mean())
            }
            (Self::Number | Self::MarkedNumber(_), CellValue::Parts(parts)) => {
                Some(parts[0] as f64)
            }
            _ => None,
        }
    }

    /// What an intended order compares: the worth, or else a code's place among its labels. Of a pair, the first.
    pub fn rank(&self, value: &CellValue) -> Option<f64> {
        match (self, value) {
            (Self::Several(kinds), CellValue::Several(values)) => kinds[0].rank(&values[0]),
            (_, CellValue::Parts(parts)) => self.worth(value).or(Some(parts[0] as f64)),
            _ => self.worth(value),
        }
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
            (Self::Several(kinds), CellValue::Several(values)) => {
                let first = kinds[0].plus(&values[0], amount)?;
                Ok(with_first(values, first))
            }
            (Self::List(kind), CellValue::List(list)) => {
                kind.plus(list, amount).map(CellValue::List)
            }
            (_, CellValue::Word(_) | CellValue::List(_) | CellValue::Several(_)) => {
                Ok(value.clone())
            }
            (_, CellValue::Dice(dice)) => dice.plus(amount).map(CellValue::Dice),
            (_, CellValue::Needed(rolls)) => first_moved(rolls).map(CellValue::Needed),
            (_, CellValue::Parts(parts)) => first_moved(parts).map(CellValue::Parts),
        }
    }

    /// The value one step up. `None` at the last label, for `-`, for a word and for an empty list.
    pub fn step_up(&self, value: &CellValue) -> Option<CellValue> {
        match (self, value) {
            (Self::Code(choice, _), CellValue::Parts(parts)) => {
                let next = [&[parts[0] + 1], &parts[1..]].concat();
                (next[0] < choice.labels().len() as i64).then_some(CellValue::Parts(next))
            }
            (_, CellValue::Needed(rolls)) if rolls.is_empty() => None,
            (Self::Several(kinds), CellValue::Several(values)) => {
                Some(with_first(values, kinds[0].step_up(&values[0])?))
            }
            (_, CellValue::List(list)) if list.labels().next().is_none() => None,
            (_, CellValue::Word(_)) => None,
            _ => self.plus(value, 1).ok(),
        }
    }
}

fn with_first(values: &[CellValue], first: CellValue) -> CellValue {
    CellValue::Several([&[first], &values[1..]].concat())
}

impl Contest {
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
