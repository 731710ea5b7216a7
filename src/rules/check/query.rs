//! Going through a group: `for`, `first`, `random`, `count`, `any` and `sum`.

use super::Checker;
use super::scope::{Access, ValueKind};
use crate::dice::Operator;
use crate::rules::syntax::{ExprText, Extreme, Form, GroupText, QueryText};
use crate::rules::{Expr, Group, Kind, NOBODY, Pick, Query, Type};
use crate::source::{Diagnostic, Result, Span};

const GROUPS: &str = "a group is `figures`, `standing`, `enemies of x`, `allies of x`, `sides`, a range, a choice or a pool";

impl Checker<'_> {
    pub(super) fn ask(
        &mut self,
        name: &Span,
        text: &QueryText,
        each: Option<&ExprText>,
        span: &Span,
    ) -> Result<Expr> {
        let of_numbers = matches!(text.group, GroupText::Range(..) | GroupText::Other(_));
        let misuse = |hint: &str| {
            Err(
                Diagnostic::new(format!("`{}` cannot be used like this", name.text()))
                    .at(span)
                    .hint(hint),
            )
        };
        let pick = match (name.text(), each) {
            ("sum", Some(each)) => {
                return self.total(span, |checker, add| {
                    checker.each(text, span, |checker| {
                        let amount = checker.number(each)?;
                        Ok(add(checker, amount))
                    })
                });
            }
            ("sum", None) => {
                return misuse("say what to add up, as in `sum(foe.health for foe in standing)`");
            }
            (_, Some(_)) => return misuse("only `sum` has a value before `for`"),
            ("first" | "random", _) if of_numbers => return misuse("it picks a figure or a side"),
            ("random" | "count" | "any", _) if text.by.is_some() => {
                return misuse("an order makes no difference to it");
            }
            (word, _) if of_numbers => {
                let one = self.constant(1, Type::Number, span);
                let count = self.total(span, |checker, add| {
                    checker.each(text, span, |checker| Ok(add(checker, one)))
                })?;
                return Ok(if word == "any" {
                    self.math_with(Operator::Greater, count, 0)
                } else {
                    count
                });
            }
            ("random", _) => Pick::Random,
            ("count", _) => Pick::Count,
            _ => Pick::First,
        };
        let outer = self.scope.locals.len();
        let (query, member) = self.query(text)?;
        self.scope.locals.truncate(outer);
        let picked = self.make(
            Kind::Pick(pick, Box::new(query)),
            if pick == Pick::Count {
                Type::Number
            } else {
                member
            },
            span,
        );
        Ok(if name.text() == "any" {
            self.math_with(Operator::Differs, picked, NOBODY)
        } else {
            picked
        })
    }

    /// A loop over a group, with the member in scope for `body`.
    pub(super) fn each(
        &mut self,
        text: &QueryText,
        span: &Span,
        body: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let outer = self.scope.locals.len();
        let whole = if let GroupText::Range(..) | GroupText::Other(_) = text.group {
            self.each_number(text, span, body)?
        } else {
            let (query, _) = self.query(text)?;
            let body = body(self)?;
            self.make(
                Kind::For(Box::new(query), Box::new(body)),
                Type::Nothing,
                span,
            )
        };
        self.scope.locals.truncate(outer);
        Ok(whole)
    }

    /// A loop over a range, the labels of a choice, or the dice of a pool.
    fn each_number(
        &mut self,
        text: &QueryText,
        span: &Span,
        body: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        if let Some(by) = &text.by {
            return Err(
                Diagnostic::new("only figures and sides can be put in order")
                    .at(&by.key.span)
                    .hint("remove the `by`"),
            );
        }
        let mut before = Vec::new();
        let counter = self.new_local();
        let counted = |checker: &Self, ty| checker.make(Kind::Local(counter), ty, span);
        let number = |checker: &Self, value| checker.constant(value, Type::Number, span);
        let (range, member) = match &text.group {
            GroupText::Range(low, high) => {
                let range = Group::Range(self.number(low)?, self.number(high)?);
                (range, counted(self, Type::Number))
            }
            GroupText::Other(node) if let Some(choice) = self.named_choice(node) => {
                let range = Group::Range(number(self, 0), number(self, self.last_label(choice)));
                (range, counted(self, Type::Choice(choice)))
            }
            GroupText::Other(node) => {
                let pool = self
                    .held_pool(node, &mut before)
                    .map_err(|error| error.note(GROUPS))?;
                let range = Group::Range(number(self, 1), self.pool_size(pool.clone(), span));
                (range, self.pool_at(pool, counted(self, Type::Number), span))
            }
            _ => return Err(Diagnostic::new("this is not a group of numbers").at(span)),
        };
        let local = self.member(text, member.ty);
        let name = self.make(Kind::Let(local, Box::new(member)), Type::Nothing, span);
        let filter = text
            .filter
            .as_ref()
            .map(|node| self.read_only(node, Type::Flag))
            .transpose()?;
        let body = body(self)?;
        let body = self.branch(
            filter.unwrap_or(self.constant(1, Type::Flag, span)),
            body,
            self.nothing(span),
            span,
        );
        let body = self.sequence(vec![name, body], span);
        before.push(self.counting(counter, range, body, span));
        Ok(self.sequence(before, span))
    }

    fn member(&mut self, text: &QueryText, ty: Type) -> usize {
        match &text.member {
            Some(name) => self.name_local(name, ValueKind::any(ty), Access::ReadOnly),
            None => self.new_local(),
        }
    }

    /// A query of figures or sides, and the type of its members. The member stays in scope.
    fn query(&mut self, text: &QueryText) -> Result<(Query, Type)> {
        let group = match &text.group {
            GroupText::Figures { standing, on } => Group::Figures {
                standing: *standing,
                on: on
                    .as_ref()
                    .map(|node| self.check(node, Some(Type::Side)))
                    .transpose()?,
            },
            GroupText::Enemies(node) => {
                let of = self.check(node, None)?;
                let side = if of.ty == Type::Figure {
                    self.make(Kind::SideOf(Box::new(of)), Type::Side, &node.span)
                } else {
                    of
                };
                Group::Enemies(self.coerce(side, Type::Side)?)
            }
            GroupText::Allies(node) => Group::Allies(self.check(node, Some(Type::Figure))?),
            _ => Group::Sides,
        };
        let ty = if let Group::Sides = group {
            Type::Side
        } else {
            Type::Figure
        };
        let member = self.member(text, ty);
        let conditions = text.filter.iter().flat_map(conjuncts);
        let filters = conditions
            .map(|node| self.read_only(node, Type::Flag))
            .collect::<Result<_>>()?;
        let mut rank = None;
        if let Some(by) = &text.by {
            let key = self.comparable(&by.key, None)?;
            let key = self.read_only(&by.key, key.ty)?;
            rank = Some(match by.first {
                Extreme::Highest => key,
                Extreme::Lowest => self.math_with(Operator::Multiply, key, -1),
            });
        }
        let query = Query {
            member,
            group,
            filters,
            rank,
        };
        Ok((query, ty))
    }

    /// A `where` or a `by`, which may roll but may not change anything.
    fn read_only(&mut self, node: &ExprText, ty: Type) -> Result<Expr> {
        let in_loop = std::mem::take(&mut self.scope.in_loop);
        let gives = self.scope.gives.take();
        let value = self.check(node, Some(ty))?;
        self.scope.in_loop = in_loop;
        self.scope.gives = gives;
        let mut changes = value.effects.changes;
        let is_named = |id: &usize| self.scope.locals.iter().any(|local| local.id == *id);
        value.visit(&mut |part| {
            changes |= matches!(&part.kind, Kind::SetLocal(id, _) if is_named(id))
        });
        if changes {
            return Err(
                Diagnostic::new("a `where` or a `by` cannot change anything")
                    .at(&node.span)
                    .hint("do that inside the loop"),
            );
        }
        Ok(value)
    }
}

/// The parts of `a and b and c`.
fn conjuncts(node: &ExprText) -> Vec<&ExprText> {
    match &node.form {
        Form::Binary(Operator::And, a, b) => [conjuncts(a), conjuncts(b)].concat(),
        _ => vec![node],
    }
}
