//! Calls of the rules that every game has, such as `min` and `meets`.

use super::Checker;
use super::pool::is_pool;
use crate::dice::{self, Bounds, Operator};
use crate::rules::syntax::{ExprText, Form};
use crate::rules::{DeckUse, Expr, Kind, Reference, Type};
use crate::source::{Diagnostic, Result, Span, limits};
use crate::table::ratio;

/// Each name, with the ways to use it.
const USES: [(&str, &[&str]); 22] = [
    ("abs", &["abs(x)"]),
    ("any", &["any(foe in enemies of me where foe.health < 3)"]),
    ("clamp", &["clamp(x, lowest, highest)"]),
    (
        "count",
        &[
            "count(8d6 >= 5)",
            "count(enemies of me)",
            "count(standing of me.unit)",
        ],
    ),
    ("default", &["default(stat)"]),
    ("die", &["die(faces)"]),
    ("draw", &["draw(deck)"]),
    ("first", &["first(enemies of me)"]),
    ("highest", &["highest(pool)"]),
    ("lowest", &["lowest(pool)"]),
    ("max", &["max(a, b)", "max(foe.skill for foe in standing)"]),
    ("meets", &["meets(needed)", "meets(needed, bonus)"]),
    ("min", &["min(a, b)", "min(foe.skill for foe in standing)"]),
    (
        "pool",
        &["pool(3d6)", "pool(how_many, d6)", "pool({d4, d8})"],
    ),
    ("random", &["random(enemies of me)"]),
    ("ratio", &["ratio(Choice, attack, defense)"]),
    ("roll", &["roll(dice)", "roll(how_many, dice)"]),
    ("shift", &["shift(label, places)"]),
    ("shuffle", &["shuffle(deck)"]),
    ("size", &["size(pool)", "size(deck)"]),
    ("starting", &["starting(figure.stat)"]),
    ("sum", &["sum(pool)", "sum(foe.health for foe in standing)"]),
];

pub(super) fn names<'a>() -> impl Iterator<Item = &'a str> {
    USES.iter().map(|(name, _)| *name)
}

/// `name(values)`.
pub(super) struct CallText<'a> {
    pub name: &'a Span,
    pub values: &'a [ExprText],
    pub span: &'a Span,
}

impl CallText<'_> {
    fn misuse(&self) -> Diagnostic {
        let name = self.name.text();
        let own = USES.iter().find(|(known, _)| *known == name);
        let uses = own.map_or(String::new(), |(_, uses)| uses.join("` or `"));
        Diagnostic::new(format!("`{name}` cannot be used like this"))
            .at(self.span)
            .hint(format!("write `{uses}`"))
    }
}

/// A label that reads as odds, such as `3:2`.
struct OddsLabel {
    label: i64,
    attack: i64,
    defense: i64,
}

impl Checker<'_> {
    pub(super) fn call(&mut self, call: &CallText, hint: Option<Type>) -> Result<Expr> {
        let name = call.name.text();
        let span = call.span;
        // A rule of the designer's may be called `last`, `guess` or `remove`, and then keeps that name.
        let is_own = self.rule_names().any(|rule| rule == name);
        match (name, call.values) {
            ("first", [value]) if !is_own && let Some(choice) = self.named_choice(value) => {
                Ok(self.constant(0, Type::Choice(choice), span))
            }
            ("last", [value]) if !is_own && let Some(choice) = self.named_choice(value) => {
                Ok(self.constant(self.last_label(choice), Type::Choice(choice), span))
            }
            ("guess", [value]) if !is_own => self.guess(value, hint, span),
            ("remove", [_, _]) if !is_own => self.use_deck(DeckUse::Remove, call),
            ("die", [faces]) => self.die(faces, span),
            ("pool", [dice]) if !matches!(dice.form, Form::Binary(..)) => self.pool(dice),
            ("pool", [size, dice]) if !is_pool(size) => self.pool_of(size, dice, span),
            ("pool", dice @ [first, _, ..]) if !matches!(first.form, Form::Number(_)) => {
                self.pool_of_unlike(dice, span)
            }
            ("first" | "random" | "count" | "any", [group]) if self.means_units(group) => {
                self.ask_of_units(call.name, &group.span, span)
            }
            _ if names().any(|known| known == name) => {
                let mut steps = Vec::new();
                let value = self.built_in(call, hint, &mut steps)?;
                steps.push(value);
                Ok(self.sequence(steps, span))
            }
            _ if !is_own && let Some(advice) = dice::advice_on_rounding(name) => {
                self.rounding(call, advice)
            }
            _ => self.call_rule(call),
        }
    }

    /// The value of a call. What has to be worked out before it is added to `steps`.
    fn built_in(
        &mut self,
        call: &CallText,
        hint: Option<Type>,
        steps: &mut Vec<Expr>,
    ) -> Result<Expr> {
        let span = call.span;
        match (call.name.text(), call.values) {
            ("min", [first, rest @ ..]) if !rest.is_empty() => {
                self.extreme(Operator::Min, first, rest, hint)
            }
            ("max", [first, rest @ ..]) if !rest.is_empty() => {
                self.extreme(Operator::Max, first, rest, hint)
            }
            ("clamp", [value, low, high]) => {
                let value = self.number(value)?;
                let low = self.number(low)?;
                let high = self.number(high)?;
                let raised = self.math(Operator::Max, value, low, span);
                Ok(self.math(Operator::Min, raised, high, span))
            }
            ("abs", [value]) => {
                let value = self.number(value)?;
                let value = self.hold(value, steps);
                let negative = self.math_with(Operator::Multiply, value.clone(), -1);
                Ok(self.math(Operator::Max, value, negative, span))
            }
            ("roll", [dice]) if matches!(dice.form, Form::Counted(..) | Form::Kept(..)) => {
                self.number(dice)
            }
            ("roll", [dice]) => {
                let dice = self.check(dice, Some(Type::Dice))?;
                Ok(self.rolled(dice))
            }
            ("roll", [times, dice]) => self.roll_many(times, dice, span),
            ("meets", [needed]) => self.meets(call, needed, None),
            ("meets", [needed, bonus]) => self.meets(call, needed, Some(bonus)),
            ("size", [deck_or_pool]) => self.size(deck_or_pool, steps, span),
            ("highest", [pool]) => {
                let pool = self.held_pool(pool, steps)?;
                let first = self.constant(1, Type::Number, span);
                Ok(self.pool_at(pool, first, span))
            }
            ("lowest", [pool]) => {
                let pool = self.held_pool(pool, steps)?;
                let last = self.pool_size(pool.clone(), span);
                Ok(self.pool_at(pool, last, span))
            }
            ("sum", [pool]) => {
                let pool = self.held_pool(pool, steps)?;
                self.pool_total(pool, span, &|_, die| die)
            }
            ("count", [test])
                if let Form::Binary(operator, dice, needed) = &test.form
                    && operator.compares() =>
            {
                self.successes(dice, *operator, needed, steps, span)
            }
            ("draw", [_]) => self.use_deck(DeckUse::Draw, call),
            ("shuffle", [_]) => self.use_deck(DeckUse::Shuffle, call),
            ("starting", [variable]) => {
                let value = self.check(variable, None)?;
                let Kind::Variable(reference) = value.kind else {
                    return Err(call.misuse());
                };
                Ok(self.make(Kind::Starting(reference), value.ty, span))
            }
            ("default", [stat])
                if let (subject, keys) = stat.without_brackets()
                    && let Some(name) = subject.name() =>
            {
                let stat = self.variable_of(Type::Figure, name)?;
                let reference = self.with_labels(Reference::new(stat, None), keys, span)?;
                Ok(self.make(
                    Kind::Default(reference),
                    self.program.variables[stat].ty,
                    span,
                ))
            }
            ("shift", [label, places]) => self.shift(call, label, places, hint),
            ("ratio", [choice, attack, defense])
                if let Some(choice) = self.named_choice(choice) =>
            {
                let attack = self.number(attack)?;
                let defense = self.number(defense)?;
                let attack = self.hold(attack, steps);
                let defense = self.hold(defense, steps);
                self.odds_column(choice, &attack, &defense, span)
            }
            _ => Err(call.misuse()),
        }
    }

    fn die(&mut self, faces: &ExprText, span: &Span) -> Result<Expr> {
        let faces = self.number(faces)?;
        let allowed = Bounds::new(1, limits::FACES.most as i64);
        let faces = self.within(faces, allowed, "the number of faces");
        Ok(self.make(Kind::Die(Box::new(faces)), Type::Number, span))
    }

    fn meets(
        &mut self,
        call: &CallText,
        needed: &ExprText,
        bonus: Option<&ExprText>,
    ) -> Result<Expr> {
        let needed = self.check(needed, None)?;
        if !matches!(needed.ty, Type::Needed(_)) {
            let note =
                "it needs a cell of a table that is declared with `-> needed d20` or the like";
            return Err(call.misuse().note(note));
        }
        let bonus = match bonus {
            Some(bonus) => self.number(bonus)?,
            None => self.constant(0, Type::Number, call.span),
        };
        let kind = Kind::Meets(Box::new(needed), Box::new(bonus));
        Ok(self.make(kind, Type::Flag, call.span))
    }

    /// The label so many places on, stopping at either end.
    fn shift(
        &mut self,
        call: &CallText,
        label: &ExprText,
        places: &ExprText,
        hint: Option<Type>,
    ) -> Result<Expr> {
        let label = self.comparable(label, hint)?;
        let places = self.number(places)?;
        let ty @ Type::Choice(choice) = label.ty else {
            return Err(call.misuse());
        };
        let moved = self.math(Operator::Add, label, places, call.span);
        let moved = self.math_with(Operator::Max, moved, 0);
        let moved = self.math_with(Operator::Min, moved, self.last_label(choice));
        Ok(Expr { ty, ..moved })
    }

    /// The label with the best odds that the strengths reach, or else the one with the worst.
    fn odds_column(
        &self,
        choice: usize,
        attack: &Expr,
        defense: &Expr,
        span: &Span,
    ) -> Result<Expr> {
        let mut columns = Vec::new();
        for (label, text) in (0..).zip(self.program.choices[choice].labels()) {
            let Some((attack, defense)) = ratio(text) else {
                let error = Diagnostic::new(format!("the label `{text}` is not odds")).at(span);
                return Err(error.hint("odds are written like `3:2`"));
            };
            columns.push(OddsLabel {
                label,
                attack,
                defense,
            });
        }
        columns.sort_by(|a, b| (a.attack * b.defense).cmp(&(b.attack * a.defense)));
        let label = |column: &OddsLabel| self.constant(column.label, Type::Choice(choice), span);
        let mut best = label(&columns[0]);
        for column in &columns[1..] {
            let ours = self.math_with(Operator::Multiply, attack.clone(), column.defense);
            let theirs = self.math_with(Operator::Multiply, defense.clone(), column.attack);
            let is_reached = self.math(Operator::AtLeast, ours, theirs, span);
            best = self.bounded(self.branch(is_reached, label(column), best, span))?;
        }
        Ok(best)
    }

    fn extreme(
        &mut self,
        operator: Operator,
        first: &ExprText,
        rest: &[ExprText],
        hint: Option<Type>,
    ) -> Result<Expr> {
        let first = self.comparable(first, hint.filter(|ty| matches!(ty, Type::Choice(_))))?;
        let ty = if let Type::Choice(_) = first.ty {
            first.ty
        } else {
            Type::Number
        };
        let mut best = self.coerce(first, ty)?;
        for node in rest {
            let next = self.check(node, Some(ty))?;
            let better = self.math(operator, best, next, &node.span);
            best = self.bounded(Expr { ty, ..better })?;
        }
        Ok(best)
    }
}
