//! Calls: of the designer's rules, and of those that every game has.

use super::Checker;
use crate::dice::{Bounds, Dice, Operator};
use crate::rules::syntax::{Form, Node};
use crate::rules::{Expr, Kind, TableAxis, Type};
use crate::source::{Diagnostic, Result, Span, limits, names};
use crate::table::ratio;

const USES: [(&str, &str); 22] = [
    ("abs", "abs(x)"),
    ("any", "any(foe in enemies of me where foe.health < 3)"),
    ("clamp", "clamp(x, lowest, highest)"),
    ("count", "count(8d6 >= 5)` or `count(enemies of me)"),
    ("default", "default(stat)"),
    ("die", "die(faces)"),
    ("draw", "draw(deck)"),
    ("first", "first(enemies of me)"),
    ("highest", "highest(pool)"),
    ("lowest", "lowest(pool)"),
    ("max", "max(a, b)"),
    ("meets", "meets(needed)` or `meets(needed, bonus)"),
    ("min", "min(a, b)"),
    ("pool", "pool(3d6)` or `pool(how_many, d6)"),
    ("random", "random(enemies of me)"),
    ("ratio", "ratio(Choice, attack, defense)"),
    ("roll", "roll(dice)` or `roll(how_many, dice)"),
    ("shift", "shift(label, places)"),
    ("shuffle", "shuffle(deck)"),
    ("size", "size(pool)` or `size(deck)"),
    ("starting", "starting(figure.stat)"),
    ("sum", "sum(pool)` or `sum(foe.health for foe in standing)"),
];

pub(super) const NAMES: [&str; USES.len()] = {
    let (mut names, mut at) = ([""; USES.len()], 0);
    while at < USES.len() {
        names[at] = USES[at].0;
        at += 1;
    }
    names
};

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        name: &Span,
        values: &[Node],
        hint: Option<Type>,
        span: &Span,
    ) -> Result<Expr> {
        // A rule of the designer's may have one of these names, and then keeps it.
        let is_own = self.rule_names().any(|rule| rule == name.text());
        match (name.text(), values) {
            (end @ ("first" | "last"), [value])
                if !is_own && let Some(choice) = self.named_choice(value) =>
            {
                return Ok(self.end_label(end, choice, span));
            }
            ("guess", [value]) if !is_own => return self.guess(value, hint, span),
            _ => {}
        }
        let Some((_, usage)) = USES.iter().find(|(known, _)| *known == name.text()) else {
            return self.call_rule(name, values, span);
        };
        let misuse = || {
            Diagnostic::new(format!("`{}` cannot be used like this", name.text()))
                .at(span)
                .hint(format!("write `{usage}`"))
        };
        let (mut steps, boxed) = (Vec::new(), Box::new);
        let value = match (name.text(), values) {
            ("min", [first, rest @ ..]) if !rest.is_empty() => {
                self.extreme(Operator::Min, first, rest, hint)?
            }
            ("max", [first, rest @ ..]) if !rest.is_empty() => {
                self.extreme(Operator::Max, first, rest, hint)?
            }
            ("clamp", [value, low, high]) => {
                let (value, low, high) =
                    (self.number(value)?, self.number(low)?, self.number(high)?);
                self.math(
                    Operator::Min,
                    self.math(Operator::Max, value, low, span),
                    high,
                    span,
                )
            }
            ("abs", [value]) => {
                let value = self.number(value)?;
                let value = self.hold(value, &mut steps);
                self.math(
                    Operator::Max,
                    value.clone(),
                    self.math_with(Operator::Multiply, value, -1),
                    span,
                )
            }
            ("die", [faces]) => {
                let faces = self.number(faces)?;
                let faces = self.within(
                    faces,
                    Bounds::new(1, limits::FACES.most as i64),
                    "the number of faces",
                );
                return Ok(self.make(Kind::Die(boxed(faces)), Type::Number, span));
            }
            ("roll", [dice]) => self
                .check(dice, Some(Type::Dice))
                .map(|dice| self.rolled(dice))?,
            ("roll", [times, dice]) => {
                let (times, dice) = self.handful(times, dice, &mut steps)?;
                self.total(span, |checker, add| {
                    Ok(checker.repeated(times, add(checker, checker.rolled(dice)), span))
                })?
            }
            ("meets", [needed, bonus @ ..]) if bonus.len() <= 1 => {
                let needed = self.check(needed, None)?;
                let Type::Needed(_) = needed.ty else {
                    return Err(
                        misuse().note("it needs a cell of a table that is declared with `-> needed d20` or the like")
                    );
                };
                let bonus = bonus
                    .first()
                    .map_or(Ok(self.constant(0, Type::Number, span)), |bonus| {
                        self.number(bonus)
                    })?;
                self.make(Kind::Meets(boxed(needed), boxed(bonus)), Type::Flag, span)
            }
            ("pool", [dice]) => return self.pool(dice),
            ("pool", [size, dice]) => {
                let size = self.dice_count(size)?;
                let dice = match &dice.form {
                    Form::Call(name, _) if name.text() == "die" => self.number(dice)?,
                    _ => self.check(dice, Some(Type::Dice))?,
                };
                return Ok(self.make(Kind::Pool(boxed(size), boxed(dice)), Type::Pool, span));
            }
            ("size", [deck]) if self.deck_named(deck).is_ok() => {
                self.make(Kind::CardsLeft(self.deck_named(deck)?), Type::Number, span)
            }
            ("size" | "highest" | "lowest" | "sum", [pool]) => {
                let pool = self.pool(pool)?;
                let pool = self.hold(pool, &mut steps);
                self.of_pool(name.text(), pool, span)?
            }
            (
                "count",
                [
                    Node {
                        form: Form::Binary(operator, dice, needed),
                        ..
                    },
                ],
            ) if operator.compares() => match Dice::parse(span) {
                Ok(whole) => self.rolled(self.make(Kind::Dice(whole), Type::Dice, span)),
                Err(_) => self.successes(dice, *operator, needed, &mut steps, span)?,
            },
            ("draw", [deck]) => {
                let deck = self.deck_named(deck)?;
                self.drawn_card(deck, span)
            }
            ("shuffle", [deck]) => {
                self.make(Kind::Shuffle(self.deck_named(deck)?), Type::Nothing, span)
            }
            ("starting", [variable]) => match self.check(variable, None)? {
                Expr {
                    kind: Kind::Variable(variable, owner),
                    ty,
                    ..
                } => self.make(Kind::Starting(variable, owner), ty, span),
                _ => return Err(misuse()),
            },
            (
                "default",
                [
                    Node {
                        form: Form::Name { name, .. },
                        ..
                    },
                ],
            ) => {
                let stat = self.variable_of(Type::Figure, name)?;
                self.make(Kind::Default(stat), self.program.variables[stat].ty, span)
            }
            ("shift", [label, places]) => {
                let (label, places) = (self.comparable(label, hint)?, self.number(places)?);
                let ty @ Type::Choice(choice) = label.ty else {
                    return Err(misuse());
                };
                let moved = self.math_with(
                    Operator::Max,
                    self.math(Operator::Add, label, places, span),
                    0,
                );
                Expr {
                    ty,
                    ..self.math_with(
                        Operator::Min,
                        moved,
                        self.program.choices[choice].labels().len() as i64 - 1,
                    )
                }
            }
            ("ratio", [choice, attack, defense]) => {
                let choice = self.named_choice(choice).ok_or_else(misuse)?;
                let (attack, defense) = (self.number(attack)?, self.number(defense)?);
                let strengths = (
                    self.hold(attack, &mut steps),
                    self.hold(defense, &mut steps),
                );
                self.odds_column(choice, strengths, span)?
            }
            _ => return Err(misuse()),
        };
        steps.push(value);
        Ok(self.sequence(steps, span))
    }

    fn call_rule(&mut self, name: &Span, values: &[Node], span: &Span) -> Result<Expr> {
        let rule = self.rule(name)?;
        let parameters = self.program.rules[rule].parameters.clone();
        if values.len() != parameters.len() {
            let error = Diagnostic::new(format!(
                "`{}` takes {}",
                name.text(),
                names::counted(parameters.len(), "value")
            ));
            let wanted = names::list(
                parameters
                    .iter()
                    .map(|(_, ty, _)| self.program.describe(*ty)),
            );
            return Err(error
                .at(span)
                .hint(format!("write `{}({wanted})`", name.text())));
        }
        let what = format!("this value for `{}`", name.text());
        let mut given = Vec::new();
        for (node, (_, ty, bounds)) in values.iter().zip(parameters) {
            let value = self.check(node, Some(ty))?;
            given.push(self.within(value, bounds, &what));
        }
        self.bounded(self.make(
            Kind::Call(rule, given),
            self.program.rules[rule].body.ty,
            span,
        ))
    }

    fn extreme(
        &mut self,
        operator: Operator,
        first: &Node,
        rest: &[Node],
        hint: Option<Type>,
    ) -> Result<Expr> {
        let first = self.comparable(first, hint.filter(|ty| matches!(ty, Type::Choice(_))))?;
        let ty = if let Type::Choice(_) = first.ty {
            first.ty
        } else {
            Type::Number
        };
        rest.iter().try_fold(self.coerce(first, ty)?, |best, node| {
            let next = self.check(node, Some(ty))?;
            self.bounded(Expr {
                ty,
                ..self.math(operator, best, next, &node.span)
            })
        })
    }

    fn dice_count(&mut self, node: &Node) -> Result<Expr> {
        let count = self.number(node)?;
        Ok(self.within(
            count,
            Bounds::new(0, limits::DICE.most as i64),
            "the number of dice in a roll",
        ))
    }

    fn handful(
        &mut self,
        count: &Node,
        dice: &Node,
        steps: &mut Vec<Expr>,
    ) -> Result<(Expr, Expr)> {
        let (count, dice) = (self.dice_count(count)?, self.check(dice, Some(Type::Dice))?);
        Ok((self.hold(count, steps), self.hold(dice, steps)))
    }

    /// A pool, or dice such as `8d6` rolled as one.
    pub(super) fn pool(&mut self, node: &Node) -> Result<Expr> {
        let (Form::Dice(dice), span) = (&node.form, &node.span) else {
            return self.check(node, Some(Type::Pool));
        };
        let refusal = || {
            Diagnostic::new("these dice cannot be a pool")
                .at(span)
                .hint("roll like dice and keep them all, as in `8d6`")
        };
        let (size, one) = dice.as_handful().ok_or_else(refusal)?;
        let (size, one) = (
            self.constant(size, Type::Number, span),
            self.make(Kind::Dice(one), Type::Dice, span),
        );
        Ok(self.make(Kind::Pool(Box::new(size), Box::new(one)), Type::Pool, span))
    }

    fn of_pool(&mut self, question: &str, pool: Expr, span: &Span) -> Result<Expr> {
        let size = self.make(Kind::PoolSize(Box::new(pool.clone())), Type::Number, span);
        let at = |checker: &Self, place| {
            checker.make(
                Kind::PoolAt(Box::new(pool.clone()), Box::new(place)),
                Type::Number,
                span,
            )
        };
        match question {
            "size" => Ok(size),
            "highest" => Ok(at(self, self.constant(1, Type::Number, span))),
            "lowest" => Ok(at(self, size)),
            _ => self.pool_total(pool, span, |_, die| die),
        }
    }

    fn pool_total(
        &mut self,
        pool: Expr,
        span: &Span,
        score: impl Fn(&Self, Expr) -> Expr,
    ) -> Result<Expr> {
        let (place, pool) = (self.new_local(), Box::new(pool));
        let ends = (
            self.constant(1, Type::Number, span),
            self.make(Kind::PoolSize(pool.clone()), Type::Number, span),
        );
        let die = self.make(
            Kind::PoolAt(
                pool,
                Box::new(self.make(Kind::Local(place), Type::Number, span)),
            ),
            Type::Number,
            span,
        );
        self.total(span, |checker, add| {
            Ok(checker.counting(place, ends, add(checker, score(checker, die)), span))
        })
    }

    /// `count(dice >= needed)`.
    fn successes(
        &mut self,
        dice: &Node,
        operator: Operator,
        needed: &Node,
        steps: &mut Vec<Expr>,
        span: &Span,
    ) -> Result<Expr> {
        let pool = self.pool(dice)?;
        let needed = self.number(needed)?;
        let needed = self.hold(needed, steps);
        let passes = |checker: &Self, die| checker.math(operator, die, needed.clone(), span);
        let (size, one) = match pool.kind {
            Kind::Pool(size, one) if one.ty == Type::Dice => (size, one),
            _ => {
                let pool = self.hold(pool, steps);
                return self.pool_total(pool, span, passes);
            }
        };
        // Dice that are only counted need not be kept.
        let (size, one) = (self.hold(*size, steps), self.hold(*one, steps));
        self.total(span, |checker, add| {
            Ok(checker.repeated(
                size,
                add(checker, passes(checker, checker.rolled(one))),
                span,
            ))
        })
    }

    /// A deck gives a row of its table, which may not list the labels in the order of their choice.
    fn drawn_card(&self, deck: usize, span: &Span) -> Expr {
        let table = self.program.decks[deck].table;
        let ty = self.program.key_types[table][0];
        let row = self.make(Kind::Draw(deck), ty, span);
        let Some(places) = self.program.label_places.get(&TableAxis { table, axis: 0 }) else {
            return row;
        };
        let mut labels = vec![0; self.program.tables[table].cells.len()];
        for (label, place) in (0..).zip(places) {
            if let Some(place) = place {
                labels[*place] = label;
            }
        }
        self.make(Kind::Lookup(labels, Box::new(row)), ty, span)
    }

    fn deck_named(&self, node: &Node) -> Result<usize> {
        let (known, name) = (
            || self.program.decks.iter().map(|deck| &deck.name),
            node.span.text(),
        );
        names::position(known(), name)
            .ok_or_else(|| names::unknown("deck", name, known()).at(&node.span))
    }

    /// The label with the best odds that the strengths reach, or else the one with the worst.
    fn odds_column(
        &self,
        choice: usize,
        (attack, defense): (Expr, Expr),
        span: &Span,
    ) -> Result<Expr> {
        let mut columns = Vec::new();
        for (at, label) in (0..).zip(self.program.choices[choice].labels()) {
            let refusal = || {
                Diagnostic::new(format!("the label `{label}` is not odds"))
                    .at(span)
                    .hint("odds are written like `3:2`")
            };
            columns.push((ratio(label).ok_or_else(refusal)?, at));
        }
        columns.sort_by(|((a, b), _), ((c, d), _)| (a * d).cmp(&(c * b)));
        let label = |at: i64| self.constant(at, Type::Choice(choice), span);
        columns[1..]
            .iter()
            .try_fold(label(columns[0].1), |worse, &((more, less), at)| {
                let ours = self.math_with(Operator::Multiply, attack.clone(), less);
                let theirs = self.math_with(Operator::Multiply, defense.clone(), more);
                self.bounded(self.branch(
                    self.math(Operator::AtLeast, ours, theirs, span),
                    label(at),
                    worse,
                    span,
                ))
            })
    }
}
