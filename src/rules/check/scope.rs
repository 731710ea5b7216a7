//! The names that are in force at one place in the rules.

use std::cell::Cell;

use super::Checker;
use crate::dice::Bounds;
use crate::rules::{Owner, Type};
use crate::source::{Result, Span};

/// What can be named in one rule.
#[derive(Default)]
pub(super) struct Scope {
    pub locals: Vec<Local>,
    /// Whose variables a bare name can mean.
    pub own: Option<Owner>,
    pub in_loop: bool,
    /// In `round` and the like, which are no rules.
    pub is_top_level: bool,
    /// `None` where a `return` may not stand.
    pub gives: Option<Gives>,
}

/// What the rule that is being checked gives.
#[derive(Clone)]
pub(super) struct Gives {
    pub rule: Span,
    /// Stated after `->`, or learnt from the first `return`.
    pub ty: Option<Type>,
    pub bounds: Bounds,
}

pub(super) struct Local {
    pub name: Span,
    pub id: usize,
    pub kind: ValueKind,
    pub access: Access,
    pub is_used: Cell<bool>,
}

/// A type, with the range that a number of it has to stay in.
#[derive(Clone, Copy)]
pub(super) struct ValueKind {
    pub ty: Type,
    pub bounds: Bounds,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    ReadOnly,
    Assignable,
}

impl ValueKind {
    pub fn any(ty: Type) -> Self {
        Self {
            ty,
            bounds: Bounds::ANY,
        }
    }
}

impl Scope {
    /// Where a bare name can mean a variable of this owner.
    pub fn of(owner: Owner) -> Self {
        Self {
            own: Some(owner),
            ..Self::default()
        }
    }

    /// The innermost local of this name.
    pub fn local(&self, name: &str) -> Option<&Local> {
        self.locals.iter().rfind(|local| local.name.text() == name)
    }
}

impl Checker<'_> {
    pub(super) fn new_local(&mut self) -> usize {
        self.program.reassigned.push(false);
        self.program.reassigned.len() - 1
    }

    pub(super) fn name_local(&mut self, name: &Span, kind: ValueKind, access: Access) -> usize {
        let id = self.new_local();
        self.scope.locals.push(Local {
            name: name.clone(),
            id,
            kind,
            access,
            is_used: Cell::new(false),
        });
        id
    }

    pub(super) fn in_scope<T>(
        &mut self,
        scope: Scope,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = std::mem::replace(&mut self.scope, scope);
        let checked = check(self);
        self.scope = outer;
        checked
    }
}
