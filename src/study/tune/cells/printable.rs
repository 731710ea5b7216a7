//! The values that a designer would print in a cell.

use indexmap::{IndexMap, IndexSet};

use crate::dice::Bounds;
use crate::study::order::LEAST_RISE;
use crate::table::{CellKind, CellValue, Contest, Table};

/// Every number within so many steps of a cell's own is offered. Beyond that the gaps grow.
const NEAR_STEPS: i64 = 100;
/// A cell may take so many of the values that its table has elsewhere.
const MOST_BORROWED: usize = 8;
/// The distance to a value of the same rank, such as `2d6` from `d6+d4+1`.
const LEAST_DISTANCE: f64 = 0.01;

#[derive(Clone)]
pub struct PrintableValue {
    pub text: String,
    /// What an order compares.
    pub rank: f64,
    /// From the cell's own value, in steps. For a needed roll, a step is the chance of one face.
    pub distance: f64,
    /// Values of one family differ only in one number, so the effect of each lies between those of its neighbours.
    family: usize,
}

impl PrintableValue {
    pub fn is_kin(&self, other: &Self) -> bool {
        self.family == other.family
    }
}

/// What the cells of one kind in a table hold now, which shows what would suit them.
pub struct Column<'a> {
    kind: &'a CellKind,
    /// A label in a row of facts, such as a weapon's chart, has no order.
    has_ordered_labels: bool,
    present: IndexMap<String, &'a CellValue>,
}

type Family = Vec<CellValue>;

impl<'a> Column<'a> {
    /// One for each kind of the table.
    pub fn all(table: &'a Table) -> Vec<Self> {
        let kinds = table.kinds.len();
        let column = |(place, kind)| {
            let cells = (place..table.cells.len()).step_by(kinds);
            Self {
                kind,
                has_ordered_labels: kinds == 1,
                present: cells
                    .map(|cell| (table.text(cell), &table.cells[cell].value))
                    .collect(),
            }
        };
        table.kinds.iter().enumerate().map(column).collect()
    }

    /// In rising order of rank, with `own` among them. None for a word, a flag or a list.
    pub fn values_for(&self, own: &CellValue) -> Vec<PrintableValue> {
        let Some(own_rank) = self.kind.rank(own) else {
            return Vec::new();
        };
        let own_text = self.kind.text(own);
        let mut families = self.families(self.kind, own);
        families.push(vec![own.clone()]);
        let mut values = IndexMap::new();
        for (family, members) in families.iter().enumerate() {
            for value in members {
                let text = self.kind.text(value);
                let Some(rank) = self.kind.rank(value) else {
                    continue;
                };
                let steps = (rank - own_rank).abs() * self.steps_in_a_rank();
                let distance = if text == own_text {
                    0.0
                } else {
                    steps.max(LEAST_DISTANCE)
                };
                values.entry(text.clone()).or_insert(PrintableValue {
                    text,
                    rank,
                    distance,
                    family,
                });
            }
        }
        let mut values: Vec<PrintableValue> = values.into_values().collect();
        values.sort_by(|a, b| a.rank.total_cmp(&b.rank));
        values
    }

    fn steps_in_a_rank(&self) -> f64 {
        match self.kind {
            CellKind::Needed(contest) | CellKind::NeededOnce(contest) => {
                contest.dice.bounds().size().min(NEAR_STEPS as u64) as f64
            }
            _ => 1.0,
        }
    }

    /// `kind` is that of the column, or of one part of a pair.
    fn families(&self, kind: &CellKind, own: &CellValue) -> Vec<Family> {
        match (kind.plain(), own) {
            (CellKind::Needed(contest), CellValue::Needed(rolls)) => {
                self.needed_rolls(contest, rolls)
            }
            (CellKind::NeededOnce(contest), CellValue::Parts(parts)) => {
                vec![with_each_first(parts, on_the_die(contest, parts[0]))]
            }
            (CellKind::Number | CellKind::MarkedNumber(_), CellValue::Parts(parts)) => {
                vec![with_each_first(parts, self.numbers(parts[0]))]
            }
            (CellKind::Code(choice, _), CellValue::Parts(parts)) if self.has_ordered_labels => {
                vec![with_each_first(parts, 0..choice.labels().len() as i64)]
            }
            (CellKind::Dice, CellValue::Dice(_)) => {
                let mut families = self.borrowed(own);
                families.insert(0, with_modifiers(kind, own));
                families
            }
            (CellKind::Several(_), _) => self.borrowed(own),
            _ => Vec::new(),
        }
    }

    /// Each face of the die. Then two rolls, after each number that is followed by a second roll somewhere in the table.
    fn needed_rolls(&self, contest: &Contest, own: &[i64]) -> Vec<Family> {
        let faces = on_the_die(contest, own.first().copied().unwrap_or(1));
        let singles: Family = faces
            .iter()
            .map(|face| CellValue::Needed(vec![*face]))
            .collect();
        let chances: Vec<f64> = singles.iter().filter_map(|it| self.kind.rank(it)).collect();
        let is_new = |value: &CellValue| {
            let chance = self.kind.rank(value).unwrap_or(0.0);
            chances
                .iter()
                .all(|single| (single - chance).abs() > LEAST_RISE)
        };
        let first_of_two = |value: &&CellValue| match value {
            CellValue::Needed(rolls) if rolls.len() == 2 => Some(rolls[0]),
            _ => None,
        };
        let mut firsts: IndexSet<i64> = self.present.values().filter_map(first_of_two).collect();
        firsts.retain(|first| contest.dice.bounds().contains(*first));
        let mut families = vec![singles];
        for first in firsts.into_iter().take(MOST_BORROWED) {
            let pairs = faces
                .iter()
                .map(|second| CellValue::Needed(vec![first, *second]));
            families.push(pairs.filter(is_new).collect());
        }
        families
    }

    /// Somewhat beyond those of the column. One that has no negative number or no zero gets none, and fives stay fives.
    fn numbers(&self, own: i64) -> Vec<i64> {
        let first_part = |value: &&CellValue| match value {
            CellValue::Parts(parts) => Some(parts[0]),
            _ => None,
        };
        let present = self.present.values().filter_map(first_part);
        let held = Bounds::of(present.clone()).unwrap_or(Bounds::only(own));
        let beyond = (held.size() / 2).max(own.unsigned_abs()).max(2);
        let floor = if held.low < 0 {
            i64::MIN
        } else {
            held.low.min(1)
        };
        let low = held.low.saturating_sub_unsigned(beyond).max(floor);
        let high = held.high.saturating_add_unsigned(beyond);
        let is_in_fives = present.clone().count() > 2 && present.clone().all(|it| it % 5 == 0);
        numbers_around(own, Bounds::new(low, high), if is_in_fives { 5 } else { 1 })
    }

    /// The values of other cells that are nearest in rank, each a family of its own.
    fn borrowed(&self, own: &CellValue) -> Vec<Family> {
        let gap = |value: &CellValue| Some((self.kind.rank(value)? - self.kind.rank(own)?).abs());
        let present = self.present.values();
        let mut others: Vec<_> = present
            .filter_map(|value| Some((gap(value)?, *value)))
            .collect();
        others.sort_by(|a, b| a.0.total_cmp(&b.0));
        let nearest = others.into_iter().take(MOST_BORROWED + 1);
        nearest.map(|(_, value)| vec![value.clone()]).collect()
    }
}

fn on_the_die(contest: &Contest, own: i64) -> Vec<i64> {
    let faces = contest.dice.bounds();
    numbers_around(own.clamp(faces.low, faces.high), faces, 1)
}

/// The marks stay as they are.
fn with_each_first(parts: &[i64], firsts: impl IntoIterator<Item = i64>) -> Family {
    let with = |first: i64| CellValue::Parts([&[first], &parts[1..]].concat());
    firsts.into_iter().map(with).collect()
}

/// The same dice with up to their mean added or taken away. Those that cannot roll below zero stay so.
fn with_modifiers(kind: &CellKind, own: &CellValue) -> Family {
    let CellValue::Dice(dice) = own else {
        return Vec::new();
    };
    let most = (kind.rank(own).unwrap_or(0.0).abs() as i64).max(3);
    let lowest = dice.bounds().low;
    let least = if lowest < 0 { -most } else { -lowest.min(most) };
    let amounts = numbers_around(0, Bounds::new(least, most), 1).into_iter();
    let plus = |amount: i64| {
        if amount == 0 {
            Ok(own.clone())
        } else {
            kind.plus(own, amount)
        }
    };
    amounts.filter_map(|amount| plus(amount).ok()).collect()
}

/// `own` and numbers on both sides of it, within the bounds.
fn numbers_around(own: i64, bounds: Bounds, step: i64) -> Vec<i64> {
    let next = |steps: &i64| steps.checked_add(if *steps < NEAR_STEPS { 1 } else { steps / 16 });
    let mut numbers = vec![own];
    for direction in [-step, step] {
        let number = |steps: i64| own.checked_add(steps.checked_mul(direction)?);
        let outward = std::iter::successors(Some(1), next).map_while(number);
        numbers.extend(outward.take_while(|number| bounds.contains(*number)));
    }
    numbers
}
