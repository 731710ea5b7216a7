//! Going through a group: `for`, `first`, `random`, `count`, `any` and `sum`.

use super::Checker;
use super::group::{CheckedGroup, GroupMembers};
use super::scope::{Access, ValueKind};
use crate::dice::Operator;
use crate::rules::syntax::{ExprText, Extreme, Form, GroupText, QueryText, RankText};
use crate::rules::{Expr, Group, Kind, NOBODY, Pick, Query, Type};
use crate::source::{Diagnostic, Result, Span};

/// A group with its `where` and its `by`. The member's name is in scope.
pub(super) struct OpenQuery {
    /// The steps that work out what the group rests on.
    pub before: Vec<Expr>,
    pub query: Query,
    pub member: Type,
    /// In a group of numbers, what each turn begins with.
    pub counted: Option<CountedTurn>,
}

pub(super) struct CountedTurn {
    /// The `let` that names the member.
    name: Expr,
    filter: Expr,
}

impl Checker<'_> {
    pub(super) fn ask(
        &mut self,
        name: &Span,
        text: &QueryText,
        each: Option<&ExprText>,
        span: &Span,
    ) -> Result<Expr> {
        let misuse = |hint: &str| {
            let error = Diagnostic::new(format!("`{}` cannot be used like this", name.text()));
            Err(error.at(span).hint(hint))
        };
        match (name.text(), each) {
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
            (_, Some(_)) => return misuse("only `sum`, `max` and `min` have a value before `for`"),
            ("random" | "count" | "any", _) if !text.by.is_empty() => {
                return misuse("an order makes no difference to it");
            }
            _ => {}
        }
        let outer = self.scope.locals.len();
        let group = self.group(text, span)?;
        if !group.has_fighters() && matches!(name.text(), "first" | "random") {
            return misuse("it picks a figure, a unit or a side");
        }
        let open = self.open(text, group, span)?;
        self.scope.locals.truncate(outer);
        Ok(match name.text() {
            "first" => self.picked(Pick::First, open, span),
            "random" => self.picked(Pick::Random, open, span),
            "count" => self.count_of(open, span)?,
            _ => self.has_any(open, span)?,
        })
    }

    /// `count(units)` and the like, which read as calls.
    pub(super) fn ask_of_units(&mut self, name: &Span, units: &Span, span: &Span) -> Result<Expr> {
        let node = ExprText {
            form: Form::Name(units.clone()),
            span: units.clone(),
        };
        let text = QueryText {
            member: None,
            group: GroupText::Other(node),
            filter: None,
            by: Vec::new(),
        };
        self.ask(name, &text, None, span)
    }

    pub(super) fn picked(&self, pick: Pick, open: OpenQuery, span: &Span) -> Expr {
        let ty = match pick {
            Pick::Count => Type::Number,
            Pick::First | Pick::Random => open.member,
        };
        let picked = self.make(Kind::Pick(pick, Box::new(open.query)), ty, span);
        self.after(open.before, picked)
    }

    fn count_of(&mut self, open: OpenQuery, span: &Span) -> Result<Expr> {
        if open.counted.is_none() {
            return Ok(self.picked(Pick::Count, open, span));
        }
        let one = self.constant(1, Type::Number, span);
        self.total(span, |checker, add| {
            Ok(checker.looped(open, add(checker, one), span))
        })
    }

    fn has_any(&mut self, open: OpenQuery, span: &Span) -> Result<Expr> {
        if open.counted.is_none() {
            let first = self.picked(Pick::First, open, span);
            return Ok(self.math_with(Operator::Differs, first, NOBODY));
        }
        let count = self.count_of(open, span)?;
        Ok(self.math_with(Operator::Greater, count, 0))
    }

    /// A loop over a group, with the member in scope for `body`.
    pub(super) fn each(
        &mut self,
        text: &QueryText,
        span: &Span,
        body: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<Expr> {
        let outer = self.scope.locals.len();
        let group = self.group(text, span)?;
        let open = self.open(text, group, span)?;
        let body = body(self)?;
        self.scope.locals.truncate(outer);
        Ok(self.looped(open, body, span))
    }

    pub(super) fn looped(&self, open: OpenQuery, body: Expr, span: &Span) -> Expr {
        let body = match open.counted {
            Some(turn) => {
                let body = self.branch(turn.filter, body, self.nothing(span), span);
                self.sequence(vec![turn.name, body], span)
            }
            None => body,
        };
        let kind = Kind::For(Box::new(open.query), Box::new(body));
        self.after(open.before, self.make(kind, Type::Nothing, span))
    }

    /// A value, after some steps if there are any.
    fn after(&self, mut steps: Vec<Expr>, value: Expr) -> Expr {
        if steps.is_empty() {
            return value;
        }
        let span = value.span.clone();
        steps.push(value);
        self.sequence(steps, &span)
    }

    /// Names the member, and checks the `where` and the `by`. The caller ends the member's scope.
    pub(super) fn open(
        &mut self,
        text: &QueryText,
        group: CheckedGroup,
        span: &Span,
    ) -> Result<OpenQuery> {
        let (query, member, counted) = match group.members {
            GroupMembers::Fighters { ty, on } => {
                let query = self.query_of_fighters(text, group.group, ty, on)?;
                (query, ty, None)
            }
            GroupMembers::Counted { counter, member } => {
                let ty = member.ty;
                let turn = self.counted_turn(text, member, span)?;
                (Query::all_of(group.group, counter), ty, Some(turn))
            }
        };
        Ok(OpenQuery {
            before: group.before,
            query,
            member,
            counted,
        })
    }

    fn counted_turn(&mut self, text: &QueryText, member: Expr, span: &Span) -> Result<CountedTurn> {
        if let Some(by) = text.by.first() {
            let error = Diagnostic::new("only figures, units and sides can be put in order");
            return Err(error.at(&by.key.span).hint("remove the `by`"));
        }
        let local = self.member(text, member.ty);
        let name = self.make(Kind::Let(local, Box::new(member)), Type::Nothing, span);
        let filter = match &text.filter {
            Some(node) => self.read_only(node, Type::Flag)?,
            None => self.constant(1, Type::Flag, span),
        };
        Ok(CountedTurn { name, filter })
    }

    fn member(&mut self, text: &QueryText, ty: Type) -> usize {
        match &text.member {
            Some(name) => self.name_local(name, ValueKind::any(ty), Access::ReadOnly),
            None => self.new_local(),
        }
    }

    fn query_of_fighters(
        &mut self,
        text: &QueryText,
        group: Group,
        ty: Type,
        on: Option<Expr>,
    ) -> Result<Query> {
        let mut query = Query::all_of(group, self.member(text, ty));
        if let Some(side) = on {
            let span = side.span.clone();
            let own = self.side_of(self.make(Kind::Local(query.member), ty, &span));
            query
                .filters
                .push(self.math(Operator::Equal, own, side, &span));
        }
        for node in text.filter.iter().flat_map(conjuncts) {
            query.filters.push(self.read_only(node, Type::Flag)?);
        }
        for by in &text.by {
            query.keys.push(self.sort_key(by)?);
        }
        Ok(query)
    }

    fn sort_key(&mut self, by: &RankText) -> Result<Expr> {
        let key = self.comparable(&by.key, None)?;
        let key = self.read_only(&by.key, key.ty)?;
        Ok(self.highest_first(by.first, key))
    }

    /// A key whose highest value is the one that should come first.
    pub(super) fn highest_first(&self, first: Extreme, key: Expr) -> Expr {
        match first {
            Extreme::Highest => key,
            Extreme::Lowest => self.math_with(Operator::Multiply, key, -1),
        }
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
