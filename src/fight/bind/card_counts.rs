//! How many there are of each card, with sums over them, so that a draw need not look at every card.
//!
//! Level 0 has a count for each card. A node of each level above is the sum of up to [`FAN_OUT`] nodes below it, and the top
//! level has one node, the total. The sums follow from the counts, so they add no state for the exact engine to tell apart.
//! Each level has that many nodes for every owner, at `node * owners + owner`.

use crate::dice::{Bounds, Operator};
use crate::fight::Array;
use crate::fight::build::{Builder, LoopSize, Value, WriteLoops, Writer, Written};
use crate::source::Span;

const FAN_OUT: usize = 8;
/// The weights of a loop over cards, which is written out, and of one over sums, which is not.
const WEIGHT_OF_CARDS: u64 = 10;
const WEIGHT_OF_SUMS: u64 = 1_000;

#[derive(Clone)]
pub struct CardCounts {
    levels: Vec<Array>,
    owners: usize,
}

/// The counts of one owner.
pub struct Pile {
    counts: CardCounts,
    owner: Value,
    /// All that a count or a sum can be.
    pub sizes: Bounds,
}

/// Hears of each count that is about to be stored, with its level.
pub type CountCheck<'c> = &'c dyn Fn(&mut Builder, usize, Value) -> Written<Value>;

impl CardCounts {
    /// Lays out the sums over `cards`, whose slots start at `starts`.
    pub fn over(builder: &mut Builder, cards: Array, mut starts: Vec<i64>, owners: usize) -> Self {
        let mut levels = vec![cards];
        while starts.len() > owners {
            let sum_for = |block: &[i64], owner| block[owner..].iter().step_by(owners).sum();
            let blocks = starts.chunks(FAN_OUT * owners);
            let sums = blocks.flat_map(|block| (0..owners).map(move |owner| sum_for(block, owner)));
            starts = sums.collect();
            levels.push(builder.array(starts.iter().copied()));
        }
        Self { levels, owners }
    }

    /// Lays out counts of the same cards, which start at 0.
    pub fn empty_copy(&self, builder: &mut Builder) -> Self {
        let zeros = |level: &Array| builder.array(vec![0; level.length as usize]);
        Self {
            levels: self.levels.iter().map(zeros).collect(),
            owners: self.owners,
        }
    }

    pub fn of(&self, owner: &Value, sizes: Bounds) -> Pile {
        Pile {
            counts: self.clone(),
            owner: owner.clone(),
            sizes,
        }
    }
}

impl Pile {
    pub fn top_level(&self) -> usize {
        self.counts.levels.len() - 1
    }

    fn nodes_in(&self, level: usize) -> usize {
        self.counts.levels[level].length as usize / self.counts.owners
    }

    fn index(&self, builder: &mut Builder, node: &Value) -> Value {
        let start = builder.math_with(Operator::Multiply, node, self.counts.owners as i64);
        builder.math(Operator::Add, &start, &self.owner)
    }

    fn load(&self, builder: &mut Builder, level: usize, node: &Value) -> Value {
        let index = self.index(builder, node);
        builder.load(self.counts.levels[level], &index, self.sizes)
    }

    fn store(&self, builder: &mut Builder, level: usize, node: &Value, count: &Value) {
        let index = self.index(builder, node);
        builder.store(self.counts.levels[level], &index, count);
    }

    pub fn size(&self, builder: &mut Builder) -> Value {
        self.load(builder, self.top_level(), &Value::ZERO)
    }

    pub fn copies(&self, builder: &mut Builder, card: &Value) -> Value {
        self.load(builder, 0, card)
    }

    pub fn add(&self, builder: &mut Builder, card: &Value, amount: &Value) {
        let mut node = card.clone();
        for level in 0..=self.top_level() {
            let old = self.load(builder, level, &node);
            let new = builder.math(Operator::Add, &old, amount);
            self.store(builder, level, &node, &new);
            node = builder.math_with(Operator::Divide, &node, FAN_OUT as i64);
        }
    }

    /// The card at a place among all that there are, counted from 1.
    pub fn card_at(&self, builder: &mut Builder, place: &Value) -> Value {
        let mut place = place.clone();
        let mut node = Value::ZERO;
        for level in (0..self.top_level()).rev() {
            let first = builder.math_with(Operator::Multiply, &node, FAN_OUT as i64);
            // The sums need not wait for the roll that gives the place.
            let mut so_far = Value::ZERO;
            let mut passed = Value::ZERO;
            node = first.clone();
            // A node past the end reads another count, after the sum has reached the place for good.
            for child in 0..self.nodes_in(level).min(FAN_OUT) - 1 {
                let child = builder.math_with(Operator::Add, &first, child as i64);
                let count = self.load(builder, level, &child);
                so_far = builder.math(Operator::Add, &so_far, &count);
                let is_later = builder.math(Operator::Greater, &place, &so_far);
                node = builder.math(Operator::Add, &node, &is_later);
                if level > 0 {
                    passed = builder.select(&is_later, &so_far, &passed);
                }
            }
            place = builder.math(Operator::Subtract, &place, &passed);
        }
        node
    }

    /// Moves all its cards to another pile. It looks only below the sums that are not 0.
    pub fn move_to(
        &self,
        builder: &mut Builder,
        to: &Self,
        check: CountCheck,
        span: &Span,
    ) -> Written {
        let transfer = Transfer {
            from: self,
            to,
            check,
            span,
        };
        transfer.move_node(builder, self.top_level(), &Value::ZERO)
    }
}

struct Transfer<'t> {
    from: &'t Pile,
    to: &'t Pile,
    check: CountCheck<'t>,
    span: &'t Span,
}

impl Transfer<'_> {
    fn move_node(&self, builder: &mut Builder, level: usize, node: &Value) -> Written {
        let moved = self.from.load(builder, level, node);
        let old = self.to.load(builder, level, node);
        let new = builder.math(Operator::Add, &old, &moved);
        let new = (self.check)(builder, level, new)?;
        self.to.store(builder, level, node, &new);
        self.from.store(builder, level, node, &Value::ZERO);
        if level == 0 {
            return Ok(());
        }
        builder.when(&moved, |builder| {
            self.move_children(builder, level - 1, node)
        })
    }

    fn move_children(&self, builder: &mut Builder, level: usize, parent: &Value) -> Written {
        let first = builder.math_with(Operator::Multiply, parent, FAN_OUT as i64);
        let last = builder.math_with(Operator::Add, &first, FAN_OUT as i64 - 1);
        let last = builder.math_with(Operator::Min, &last, self.from.nodes_in(level) as i64 - 1);
        let weight = if level == 0 {
            WEIGHT_OF_CARDS
        } else {
            WEIGHT_OF_SUMS
        };
        let size = LoopSize::new(weight, self.span);
        builder.counting(&first, &last, size, |builder, child| {
            self.move_node(builder, level, &child)
        })
    }
}
