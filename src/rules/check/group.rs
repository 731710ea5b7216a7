//! What a group is made of: figures, units, sides or numbers.

use super::Checker;
use crate::dice::Operator;
use crate::rules::syntax::{ExprText, Form, GroupText, QueryText};
use crate::rules::{Expr, Group, Kind, NOBODY, Owner, Pick, Query, Type};
use crate::source::{Diagnostic, Result, Span, names};

const GROUPS: &str = "a group is `figures`, `standing`, `enemies of x`, `allies of x`, `units`, `sides`, a range, a choice or a pool";

/// A group, before its `where` and its `by`.
pub(super) struct CheckedGroup {
    pub group: Group,
    /// The steps that work out what the group rests on.
    pub before: Vec<Expr>,
    pub members: GroupMembers,
}

pub(super) enum GroupMembers {
    /// Figures, units or sides, and the side that the units have to be on.
    Fighters { ty: Type, on: Option<Expr> },
    /// The local that counts through a range, and the member that each count stands for.
    Counted { counter: usize, member: Expr },
}

impl CheckedGroup {
    fn of_fighters(group: Group, ty: Type) -> Self {
        Self {
            group,
            before: Vec::new(),
            members: GroupMembers::Fighters { ty, on: None },
        }
    }

    pub fn has_fighters(&self) -> bool {
        matches!(self.members, GroupMembers::Fighters { .. })
    }
}

impl Checker<'_> {
    pub(super) fn group(&mut self, text: &QueryText, span: &Span) -> Result<CheckedGroup> {
        let figures = match &text.group {
            GroupText::Figures { standing, on } => Group::Figures {
                standing: *standing,
                on: on.as_ref().map(|on| self.side_or_unit(on)).transpose()?,
            },
            GroupText::Enemies(node) => {
                let of = self.check(node, None)?;
                let side = match of.ty {
                    Type::Figure | Type::Unit => self.side_of(of),
                    _ => self.coerce(of, Type::Side)?,
                };
                Group::Enemies(side)
            }
            GroupText::Allies(node) => Group::Allies(self.check(node, Some(Type::Figure))?),
            GroupText::Sides => return Ok(CheckedGroup::of_fighters(Group::Sides, Type::Side)),
            GroupText::Units(side) => return self.units_on(side),
            GroupText::Range(low, high) => {
                let range = Group::Range(self.number(low)?, self.number(high)?);
                return Ok(self.counted(range, Type::Number, span));
            }
            GroupText::Other(node) => return self.named_group(node, text.member.as_ref(), span),
        };
        Ok(CheckedGroup::of_fighters(figures, Type::Figure))
    }

    fn side_or_unit(&mut self, node: &ExprText) -> Result<Expr> {
        let value = self.infer(node, Some(Type::Side))?;
        match value.ty {
            Type::Unit => Ok(value),
            Type::Figure => Err(self
                .mismatch(&value, Type::Side)
                .hint("add `.side` or `.unit`")),
            _ => self.coerce(value, Type::Side),
        }
    }

    pub(super) fn side_of(&self, figure_or_unit: Expr) -> Expr {
        let span = figure_or_unit.span.clone();
        self.make(Kind::SideOf(Box::new(figure_or_unit)), Type::Side, &span)
    }

    fn units_on(&mut self, side: &ExprText) -> Result<CheckedGroup> {
        let mut before = Vec::new();
        let side = self.check(side, Some(Type::Side))?;
        let on = Some(self.hold(side, &mut before));
        Ok(CheckedGroup {
            group: Group::Units,
            before,
            members: GroupMembers::Fighters { ty: Type::Unit, on },
        })
    }

    /// A range whose numbers are themselves the members.
    fn counted(&mut self, range: Group, ty: Type, span: &Span) -> CheckedGroup {
        let counter = self.new_local();
        let member = self.make(Kind::Local(counter), ty, span);
        CheckedGroup {
            group: range,
            before: Vec::new(),
            members: GroupMembers::Counted { counter, member },
        }
    }

    fn named_group(
        &mut self,
        node: &ExprText,
        member: Option<&Span>,
        span: &Span,
    ) -> Result<CheckedGroup> {
        if self.means_units(node) {
            return Ok(CheckedGroup::of_fighters(Group::Units, Type::Unit));
        }
        if let Some(choice) = self.named_choice(node) {
            let first = self.constant(0, Type::Number, span);
            let last = self.constant(self.last_label(choice), Type::Number, span);
            return Ok(self.counted(Group::Range(first, last), Type::Choice(choice), span));
        }
        let value = match node.form {
            Form::Dice(_) => self.pool(node),
            _ => self.infer(node, Some(Type::Pool)),
        };
        let value = value.map_err(|error| error.note(GROUPS))?;
        match (value.ty, member.map(Span::text)) {
            // `count(standing in x.unit)` reads as a member that is called `standing`.
            (Type::Unit | Type::Side, Some(word @ ("figures" | "standing"))) => {
                let figures = Group::Figures {
                    standing: word == "standing",
                    on: Some(value),
                };
                Ok(CheckedGroup::of_fighters(figures, Type::Figure))
            }
            (Type::Unit | Type::Side, _) => Err(which_figures(&value)),
            _ => {
                let pool = self.coerce(value, Type::Pool);
                Ok(self.dice_of(pool.map_err(|error| error.note(GROUPS))?, span))
            }
        }
    }

    fn dice_of(&mut self, pool: Expr, span: &Span) -> CheckedGroup {
        let mut before = Vec::new();
        let pool = self.hold(pool, &mut before);
        let counter = self.new_local();
        let first = self.constant(1, Type::Number, span);
        let place = self.make(Kind::Local(counter), Type::Number, span);
        CheckedGroup {
            group: Group::Range(first, self.pool_size(pool.clone(), span)),
            before,
            members: GroupMembers::Counted {
                counter,
                member: self.pool_at(pool, place, span),
            },
        }
    }

    /// Whether this is the word `units`, and the rules have nothing of their own by that name.
    pub(super) fn means_units(&self, node: &ExprText) -> bool {
        let Form::Name(name) = &node.form else {
            return false;
        };
        let is_pool = |value: Expr| value.ty == Type::Pool;
        name.text() == "units"
            && self.named_choice(node).is_none()
            && !self.named_value(name).is_some_and(is_pool)
    }

    /// The same, for `unit` after a figure.
    pub(super) fn means_unit(&self, name: &Span) -> bool {
        name.text() == "unit"
            && self.program.variable(Owner::Figure, "unit").is_none()
            && names::position(&self.program.tallies, "unit").is_none()
    }

    /// A unit stands while any of its figures does.
    pub(super) fn is_standing(&mut self, node: &ExprText, span: &Span) -> Result<Expr> {
        let subject = self.infer(node, Some(Type::Figure))?;
        if subject.ty != Type::Unit {
            let figure = self.coerce(subject, Type::Figure)?;
            return Ok(self.make(Kind::IsStanding(Box::new(figure)), Type::Flag, span));
        }
        let mut steps = Vec::new();
        let unit = self.hold(subject, &mut steps);
        let standing = Group::Figures {
            standing: true,
            on: Some(unit.clone()),
        };
        let query = Query::all_of(standing, self.new_local());
        let first = self.make(Kind::Pick(Pick::First, Box::new(query)), Type::Figure, span);
        let is_there = self.math_with(Operator::Differs, unit, NOBODY);
        let has_one = self.math_with(Operator::Differs, first, NOBODY);
        let never = self.constant(0, Type::Flag, span);
        steps.push(self.branch(is_there, has_one, never, span));
        Ok(self.sequence(steps, span))
    }
}

/// A unit or a side alone does not say whether those who are out count.
fn which_figures(owner: &Expr) -> Diagnostic {
    let text = owner.span.text();
    Diagnostic::new(format!("`{text}` is not a group"))
        .at(&owner.span)
        .hint(format!(
            "write `figures of {text}` for all its figures, or `standing of {text}`"
        ))
}

pub(super) fn not_of_a_unit(unit: &Expr, name: &Span) -> Diagnostic {
    let field = name.text();
    let unit = unit.span.text();
    let hint = match field {
        "figures" | "standing" => format!("write `{field} of {unit}`"),
        "count" | "size" => {
            format!("write `count(figures of {unit})` or `count(standing of {unit})`")
        }
        _ => format!("ask one of its figures, as in `first(figures of {unit}).{field}`"),
    };
    Diagnostic::new(format!("a unit has a `side`, but no `{field}`"))
        .at(name)
        .hint(hint)
}
