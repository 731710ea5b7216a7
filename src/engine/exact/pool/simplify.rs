//! Building formulas in their simplest form.
//!
//! Whatever the bounds decide is folded away, and sums and maxima gather their constants into one, in whichever order
//! the rules added them up. That is what lets the many ways in which some dice can fall come to one state.

use super::formula::{Formula, Formulas, NodeKind};
use crate::dice::{Bounds, Operator};

impl Formulas<'_> {
    /// A node of any kind but a die, from operands that may now be simpler.
    pub fn rebuild(&mut self, kind: NodeKind, operands: &[Formula]) -> Formula {
        match kind {
            NodeKind::Sum => self.sum(operands),
            NodeKind::Max => self.max(operands),
            NodeKind::Positive => self.positive(operands[0]),
            NodeKind::IsNotNegative => self.is_not_negative(operands[0]),
            NodeKind::IsZero => self.is_zero(operands[0]),
            NodeKind::Select => self.select(operands[0], operands[1], operands[2]),
            NodeKind::Math(operator) => self.math(operator, operands[0], operands[1]),
            NodeKind::Item { list } => self.item(list, operands[0]),
            NodeKind::Branch if operands[1] == operands[2] => operands[1],
            NodeKind::Exit(_) => self.exit(kind, operands),
            NodeKind::Branch | NodeKind::Die { .. } => self.intern(kind, operands, Bounds::FLAG),
        }
    }

    /// The offset of the last value stays outside, so that all the sums so far of a total share one node.
    fn exit(&mut self, kind: NodeKind, values: &[Formula]) -> Formula {
        let mut inside = std::mem::take(&mut self.gathered);
        values.clone_into(&mut inside);
        let offset = match inside.last_mut() {
            Some(last) if i32::try_from(last.offset).is_ok() => std::mem::take(&mut last.offset),
            _ => 0,
        };
        let exit = self.intern(kind, &inside, Bounds::FLAG);
        self.gathered = inside;
        Formula { offset, ..exit }
    }

    /// An operation that fails, which only happens where play does not get to it, gives 0.
    pub fn math(&mut self, operator: Operator, a: Formula, b: Formula) -> Formula {
        if let (Some(a), Some(b)) = (a.as_constant(), b.as_constant()) {
            return Formula::constant(operator.apply(a, b).unwrap_or_default());
        }
        let are_flags = Bounds::FLAG.covers(self.bounds(a).join(self.bounds(b)));
        match operator {
            Operator::Add => self.sum(&[a, b]),
            Operator::Subtract => self.difference(a, b),
            Operator::Multiply if let Some(factor) = a.as_constant() => self.scaled(b, factor, 0),
            Operator::Multiply if let Some(factor) = b.as_constant() => self.scaled(a, factor, 0),
            Operator::Max => self.max(&[a, b]),
            Operator::Min => self.min(a, b),
            Operator::Or if are_flags => self.max(&[a, b]),
            Operator::And if are_flags => self.min(a, b),
            Operator::AtLeast => self.exceeds_by(a, b, 0),
            Operator::Greater => self.exceeds_by(a, b, 1),
            Operator::AtMost => self.exceeds_by(b, a, 0),
            Operator::Less => self.exceeds_by(b, a, 1),
            Operator::Equal => {
                let difference = self.difference(a, b);
                self.is_zero(difference)
            }
            Operator::Differs => {
                let difference = self.difference(a, b);
                self.is_not_zero(difference)
            }
            Operator::Multiply
            | Operator::Divide
            | Operator::Remainder
            | Operator::And
            | Operator::Or
            | Operator::Xor
            | Operator::NthBit
            | Operator::SharedBits => {
                let (bounds, _) = self.bounds(a).after(operator, self.bounds(b));
                self.intern(NodeKind::Math(operator), &[a, b], bounds)
            }
        }
    }

    pub fn difference(&mut self, a: Formula, b: Formula) -> Formula {
        let negative = self.scaled(b, -1, 0);
        self.sum(&[a, negative])
    }

    pub fn sum(&mut self, parts: &[Formula]) -> Formula {
        let mut terms = std::mem::take(&mut self.gathered);
        terms.clear();
        let mut total = Formula::ZERO;
        for &part in parts {
            total = self.scaled(total, 1, part.offset);
        }
        let mut unknown = parts.iter().filter(|part| part.scale != 0);
        let sum = match (unknown.next(), unknown.next()) {
            (None, _) => Formula::ZERO,
            (Some(only), None) => only.without_offset(),
            _ => {
                for &part in parts {
                    self.gather_terms(part, &mut terms);
                }
                self.sum_of_terms(&mut terms)
            }
        };
        self.gathered = terms;
        self.scaled(sum, 1, total.offset)
    }

    /// Adds the terms of a formula, but not its offset.
    fn gather_terms(&mut self, formula: Formula, terms: &mut Vec<Formula>) {
        let start = terms.len();
        match self.operands_if(formula, NodeKind::Sum) {
            Some(own) => terms.extend_from_slice(own),
            None => return terms.extend(formula.node().map(|_| formula.without_offset())),
        }
        for term in &mut terms[start..] {
            *term = self.scaled(*term, formula.scale.into(), 0);
        }
    }

    fn sum_of_terms(&mut self, terms: &mut Vec<Formula>) -> Formula {
        terms.sort_by_key(|term| term.node);
        terms.dedup_by(|next, kept| {
            let is_like = next.node == kept.node;
            if is_like {
                let (scale, overflows) = kept.scale.overflowing_add(next.scale);
                self.has_overflowed |= overflows;
                kept.scale = scale;
            }
            is_like
        });
        terms.retain(|term| term.scale != 0);
        let sign = match terms[..] {
            [] => return Formula::ZERO,
            [only] => return only,
            [first, ..] => first.scale.signum().into(),
        };
        // A sum and its negative are one node.
        let mut bounds = Bounds::only(0);
        for term in terms.iter_mut() {
            *term = self.scaled(*term, sign, 0);
            let own = self.bounds(*term);
            bounds.low = bounds.low.saturating_add(own.low);
            bounds.high = bounds.high.saturating_add(own.high);
        }
        let sum = self.intern(NodeKind::Sum, terms, bounds);
        self.scaled(sum, sign, 0)
    }

    pub fn min(&mut self, a: Formula, b: Formula) -> Formula {
        let negatives = [a, b].map(|each| self.scaled(each, -1, 0));
        let max = self.max(&negatives);
        self.scaled(max, -1, 0)
    }

    pub fn max(&mut self, parts: &[Formula]) -> Formula {
        let lows = parts.iter().map(|part| self.bounds(*part).low);
        let floor = lows.max().unwrap_or_default();
        let mut items = std::mem::take(&mut self.gathered);
        items.clear();
        for &part in parts {
            self.gather_above(floor, part, &mut items);
        }
        items.sort_by_key(|item| (item.node, item.scale, std::cmp::Reverse(item.offset)));
        items.dedup_by_key(|item| item.without_offset());
        let bounds = items.iter().map(|item| self.bounds(*item));
        let bounds = bounds.reduce(|a, b| Bounds::new(a.low.max(b.low), a.high.max(b.high)));
        let greatest = match (bounds, &items[..]) {
            (None, _) => Formula::constant(floor),
            (_, [only]) => *only,
            (Some(bounds), all) => self.intern(NodeKind::Max, all, bounds),
        };
        self.gathered = items;
        if self.bounds(greatest).low >= floor {
            return greatest;
        }
        let above = self.scaled(greatest, 1, floor.saturating_neg());
        let above = self.positive(above);
        self.scaled(above, 1, floor)
    }

    /// Adds those of the things that a formula is the greatest of which can exceed a floor. It cannot be below that.
    fn gather_above(&mut self, floor: i64, formula: Formula, items: &mut Vec<Formula>) {
        if self.bounds(formula).high <= floor {
            return;
        }
        let node = formula.node as usize;
        if formula.scale != 1 || !matches!(self.kind(node), NodeKind::Max | NodeKind::Positive) {
            return items.push(formula);
        }
        for at in 0..self.operands(node).len() {
            let item = self.scaled(self.operands(node)[at], 1, formula.offset);
            self.gather_above(floor, item, items);
        }
    }

    fn positive(&mut self, formula: Formula) -> Formula {
        let Bounds { low, high } = self.bounds(formula);
        if low >= 0 {
            return formula;
        }
        if high <= 0 {
            return Formula::ZERO;
        }
        let operand = match self.operands_if(formula, NodeKind::Positive) {
            Some(&[inner]) if formula.scale == 1 => self.scaled(inner, 1, formula.offset),
            _ => formula,
        };
        self.intern(NodeKind::Positive, &[operand], Bounds::new(0, high))
    }

    /// Whether `a` is at least so much more than `b`.
    pub fn exceeds_by(&mut self, a: Formula, b: Formula, margin: i64) -> Formula {
        let difference = self.difference(a, b);
        let difference = self.scaled(difference, 1, -margin);
        self.is_not_negative(difference)
    }

    fn is_not_negative(&mut self, formula: Formula) -> Formula {
        let Bounds { low, high } = self.bounds(formula);
        if low >= 0 || high < 0 {
            return Formula::constant((low >= 0).into());
        }
        if (low, high) == (-1, 0) {
            return self.scaled(formula, 1, 1);
        }
        if formula.scale > 0 {
            return self.intern(NodeKind::IsNotNegative, &[formula], Bounds::FLAG);
        }
        let opposite = self.scaled(formula, -1, -1);
        let is_negative = self.intern(NodeKind::IsNotNegative, &[opposite], Bounds::FLAG);
        self.not(is_negative)
    }

    fn is_zero(&mut self, formula: Formula) -> Formula {
        let bounds = self.bounds(formula);
        if !bounds.contains(0) {
            return Formula::ZERO;
        }
        if bounds.high == 0 {
            return self.is_not_negative(formula);
        }
        let negative = self.scaled(formula, -1, 0);
        if bounds.low == 0 {
            return self.is_not_negative(negative);
        }
        let operand = if formula.scale > 0 { formula } else { negative };
        self.intern(NodeKind::IsZero, &[operand], Bounds::FLAG)
    }

    pub fn is_not_zero(&mut self, formula: Formula) -> Formula {
        let is_zero = self.is_zero(formula);
        self.not(is_zero)
    }

    pub fn not(&mut self, flag: Formula) -> Formula {
        self.scaled(flag, -1, 1)
    }

    /// The test is 0 or 1.
    fn select(&mut self, test: Formula, yes: Formula, no: Formula) -> Formula {
        match test.as_constant() {
            Some(0) => return no,
            Some(_) => return yes,
            None if test.scale < 0 => {
                let opposite = self.not(test);
                return self.select(opposite, no, yes);
            }
            None => {}
        }
        let yes = self.scaled(yes, 1, no.offset.saturating_neg());
        if yes.without_offset() == no.without_offset() {
            let extra = self.scaled(test, yes.offset, 0);
            return self.sum(&[extra, no]);
        }
        let operands = [test, yes, no.without_offset()];
        let bounds = self.bounds(operands[1]).join(self.bounds(operands[2]));
        let choice = self.intern(NodeKind::Select, &operands, bounds);
        self.scaled(choice, 1, no.offset)
    }

    /// As [`Self::select`], but it sees the sum in `if hit { total += x }` and the maximum in `if x > best { best = x }`.
    pub fn choose(&mut self, test: Formula, yes: Formula, no: Formula) -> Formula {
        if yes == no || test.as_constant().is_some() {
            return self.select(test, yes, no);
        }
        if test.scale < 0 {
            let opposite = self.not(test);
            return self.choose(opposite, no, yes);
        }
        if let Some(&[tested]) = self.operands_if(test, NodeKind::IsNotNegative) {
            for (operator, more, less) in [(Operator::Max, yes, no), (Operator::Min, no, yes)] {
                let gain = self.difference(more, less);
                if let Some(-1 | 0) = self.difference(tested, gain).as_constant() {
                    return self.math(operator, yes, no);
                }
            }
        }
        let common = self.common_terms(yes, no);
        let [yes, no] = [yes, no].map(|arm| self.difference(arm, common));
        let rest = self.select(test, yes, no);
        self.sum(&[common, rest])
    }

    fn common_terms(&mut self, a: Formula, b: Formula) -> Formula {
        let [mut common, others] = [a, b].map(|formula| {
            let mut terms = Vec::new();
            self.gather_terms(formula, &mut terms);
            terms
        });
        common.retain(|term| {
            let found = others.binary_search_by_key(&term.node, |other| other.node);
            found.is_ok_and(|at| others[at] == *term)
        });
        self.sum(&common)
    }

    /// The item of a list. An index outside it gives the last, as in the IR.
    pub fn item(&mut self, list: u32, index: Formula) -> Formula {
        let items = &self.lists[list as usize];
        let places = Bounds::new(0, items.len() as i64 - 1);
        let wanted = self.bounds(index);
        let inside = wanted.meet(places).into_iter().flat_map(Bounds::values);
        let outside = (!places.covers(wanted)).then_some(places.high);
        let possible = inside.chain(outside).map(|place| items[place as usize]);
        let bounds = Bounds::of(possible).unwrap_or(Bounds::ANY);
        self.work += wanted.size().min(places.size()) as usize;
        self.intern(NodeKind::Item { list }, &[index], bounds)
    }
}
