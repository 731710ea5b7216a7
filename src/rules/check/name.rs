//! What a name means: a local, a variable, a label, a field or a table.

use super::{Checker, OWN, group};
use crate::rules::syntax::{ExprText, Form};
use crate::rules::{Expr, Kind, NOBODY, Owner, Reference, TableId, Type, VariableId};
use crate::source::{Diagnostic, ErrorKind, Result, Span, names};

impl Checker<'_> {
    pub(super) fn name(&self, name: &Span, hint: Option<Type>) -> Result<Expr> {
        match name.text() {
            "true" => return Ok(self.constant(1, Type::Flag, name)),
            "false" => return Ok(self.constant(0, Type::Flag, name)),
            "nobody" if let Some(ty @ (Type::Unit | Type::Side)) = hint => {
                return Ok(self.constant(NOBODY, ty, name));
            }
            "nobody" => return Ok(self.constant(NOBODY, Type::Figure, name)),
            _ => {}
        }
        let Some(value) = self.named_value(name) else {
            return self.label(name, hint);
        };
        // A label that fits the place wins over a value of the same name that does not.
        if Some(self.as_code(value.clone()).ty) == hint {
            return Ok(value);
        }
        Ok(self.known_label(name, hint).unwrap_or(value))
    }

    pub(super) fn named_value(&self, name: &Span) -> Option<Expr> {
        if let Some(local) = self.scope.local(name.text()) {
            local.is_used.set(true);
            return Some(self.make(Kind::Local(local.id), local.kind.ty, name));
        }
        let of = |owner: Owner| Some((owner, self.program.variable(owner, name.text())?));
        match self.scope.own.and_then(of).or_else(|| of(Owner::Fight)) {
            Some((owner, variable)) => {
                let own = owner.ty().map(|ty| self.make(Kind::Local(OWN), ty, name));
                Some(self.make(
                    Kind::Variable(Reference::new(variable, own)),
                    self.program.variables[variable].ty,
                    name,
                ))
            }
            None if name.text() == "side" && self.scope.own == Some(Owner::Side) => {
                Some(self.make(Kind::Local(OWN), Type::Side, name))
            }
            None => (name.text() == "round").then(|| self.make(Kind::Round, Type::Number, name)),
        }
    }

    pub(super) fn is_bare_label(&self, node: &ExprText) -> bool {
        match &node.form {
            Form::Quoted(_) => true,
            Form::Name(name) => self.named_value(name).is_none(),
            _ => false,
        }
    }

    pub(super) fn visible_names(&self) -> impl Iterator<Item = &str> {
        let variables = self.program.variables.iter().filter(|it| it.place == 0);
        let shared = variables.filter(|variable| {
            variable.owner == Owner::Fight || Some(variable.owner) == self.scope.own
        });
        self.scope
            .locals
            .iter()
            .map(|local| local.name.text())
            .chain(shared.map(|variable| variable.family.name.as_str()))
    }

    pub(super) fn unknown_name(&self, name: &Span) -> Diagnostic {
        let text = name.text();
        let error = Diagnostic::new(format!("nothing here is called `{text}`"))
            .of_kind(ErrorKind::UnknownName)
            .at(name);
        if self.program.variable(Owner::Figure, text).is_some()
            || names::position(&self.program.tallies, text).is_some()
        {
            let figure = self
                .scope
                .locals
                .iter()
                .find(|local| local.kind.ty == Type::Figure);
            error.hint(format!(
                "say whose it is, as in `{}.{text}`",
                figure.map_or("figure", |local| local.name.text())
            ))
        } else if self.program.table(text).is_some() {
            error.hint(format!("read a cell of the table with `{text}[...]`"))
        } else if self.file.rules.iter().any(|rule| rule.name.text() == text) {
            error.hint(format!("use the rule with `{text}(...)`"))
        } else {
            let labels = self
                .program
                .choices
                .iter()
                .flat_map(|choice| choice.labels())
                .map(String::as_str);
            error
                .hint("name a new value with `let`")
                .suggest(text, self.visible_names().chain(labels))
        }
    }

    pub(super) fn choice(&self, name: &Span) -> Result<usize> {
        let known = || self.program.choices.iter().map(|choice| choice.name());
        known()
            .position(|known| known == name.text())
            .ok_or_else(|| names::unknown("choice", name.text(), known()).at(name))
    }

    /// The choice that a node names, as in `Chart.sniper`.
    pub(super) fn named_choice(&self, node: &ExprText) -> Option<usize> {
        match &node.form {
            Form::Name(name) if self.scope.local(name.text()).is_none() => self.choice(name).ok(),
            _ => None,
        }
    }

    pub(super) fn table(&self, name: &Span) -> Result<TableId> {
        let known = self.program.tables.iter().map(|table| &table.name);
        self.program
            .table(name.text())
            .ok_or_else(|| names::unknown("table", name.text(), known).at(name))
    }

    pub(super) fn field(&mut self, owner: &ExprText, name: &Span, span: &Span) -> Result<Expr> {
        if let Some(choice) = self.named_choice(owner) {
            return self.label(name, Some(Type::Choice(choice)));
        }
        let owner = self.check(owner, None)?;
        let among = |kind: &str, fields: &[String]| {
            names::position(fields, name.text())
                .ok_or_else(|| names::unknown(kind, name.text(), fields).at(name))
        };
        let (kind, ty) = match owner.ty {
            Type::Figure | Type::Unit if name.text() == "side" => {
                (Kind::SideOf(Box::new(owner)), Type::Side)
            }
            Type::Figure if self.means_unit(name) => (Kind::UnitOf(Box::new(owner)), Type::Unit),
            Type::Unit => return Err(group::not_of_a_unit(&owner, name)),
            Type::Figure | Type::Side => {
                let variable = self.variable_of(owner.ty, name)?;
                (
                    Kind::Variable(Reference::new(variable, Some(owner))),
                    self.program.variables[variable].ty,
                )
            }
            Type::Row(table) => {
                let axes = &self.program.tables[table].frame.axes;
                let columns = &axes[axes.len() - 1].labels;
                let column = among("column", columns)?;
                (
                    Kind::Read(table, Box::new(owner), column),
                    self.program.cell_types[table][column],
                )
            }
            Type::Compound(compound) => {
                let compound = &self.program.compounds[compound];
                let field = among("part", &compound.fields)?;
                let part = Kind::Part(Box::new(owner), compound.part_of(field));
                (part, compound.type_of(field))
            }
            ty => {
                let error = Diagnostic::new(format!(
                    "{} has no `{}`",
                    self.program.describe(ty),
                    name.text()
                ));
                return Err(error
                    .at(span)
                    .hint("only a figure, a side, a row or a cell has parts"));
            }
        };
        Ok(self.make(kind, ty, span))
    }

    pub(super) fn variable_of(&self, owner: Type, name: &Span) -> Result<VariableId> {
        let (owner, kind) = if owner == Type::Side {
            (Owner::Side, "variable of a side")
        } else {
            (Owner::Figure, "stat")
        };
        self.program.variable(owner, name.text()).ok_or_else(|| {
            if owner == Owner::Figure
                && names::position(&self.program.tallies, name.text()).is_some()
            {
                let error = Diagnostic::new(format!(
                    "`{}` is a tally, which rules can add to but not read",
                    name.text()
                ));
                return error
                    .at(name)
                    .hint("keep a count that rules read in a variable, as in `figure taken = 0`");
            }
            let variables = self
                .program
                .variables
                .iter()
                .filter(|variable| variable.owner == owner && variable.place == 0);
            let tallies = self
                .program
                .tallies
                .iter()
                .filter(|_| owner == Owner::Figure);
            names::unknown(
                kind,
                name.text(),
                variables.map(|variable| &*variable.family).chain(tallies),
            )
            .at(name)
        })
    }

    /// `subject[keys]`, if the subject is a variable or a list. A table of the same name is told from it by its labels,
    /// and always wins over a deck.
    fn value_by_label(
        &mut self,
        subject: &ExprText,
        keys: &[ExprText],
        span: &Span,
    ) -> Result<Option<Expr>> {
        let value = match &subject.form {
            Form::Name(name) => self.named_value(name),
            Form::Field(owner, name) => Some(self.field(owner, name, &subject.span)?),
            Form::Call(..) | Form::Index(..) => Some(self.check(subject, None)?),
            _ => None,
        };
        let Some(value) = value else {
            return Ok(None);
        };
        let table = subject.name().and_then(|it| self.program.table(it.text()));
        if let Kind::Variable(whole) = &value.kind
            && matches!(subject.form, Form::Name(_) | Form::Field(..))
            && let axes = self.program.variables[whole.variable].family.axes.len()
            && (axes > 0 || !matches!(value.ty, Type::List(_)))
            && let is_deck = self.cards_as_declared(whole.variable).is_some()
            && ((axes == keys.len() && !is_deck) || table.is_none())
        {
            let reference = self.with_labels(whole.clone(), keys, span)?;
            return Ok(Some(self.make(Kind::Variable(reference), value.ty, span)));
        }
        match value.ty {
            Type::List(list) => self
                .listed(list, self.single_value(value)?, keys, span)
                .map(Some),
            Type::Deck(_) => self.copies(value, keys, span).map(Some),
            _ => Ok(None),
        }
    }

    pub(super) fn index(
        &mut self,
        subject: &ExprText,
        keys: &[ExprText],
        span: &Span,
    ) -> Result<Expr> {
        if let Some(value) = self.value_by_label(subject, keys, span)? {
            return Ok(value);
        }
        let Some(name) = subject.name() else {
            return Err(Diagnostic::new(
                "only a table, a pool or a value for each label can be read with `[ ]`, and only by its name",
            )
            .at(&subject.span)
            .hint("name a pool first: `let dice = pool(3d6)`, then `dice[2]`"));
        };
        if let Some(pool) = self.named_value(name)
            && pool.ty == Type::Pool
            && let [place] = keys
        {
            let place = self.number(place)?;
            return Ok(self.pool_at(pool, place, span));
        }
        let is_of_a_figure = self.program.variable(Owner::Figure, name.text()).is_some()
            || names::position(&self.program.tallies, name.text()).is_some();
        if is_of_a_figure && self.program.table(name.text()).is_none() {
            return Err(self.unknown_name(name));
        }
        let table = self.table(name)?;
        let types = self.program.key_types[table].clone();
        if keys.len() != types.len() {
            let axes = self.program.tables[table]
                .frame
                .axes
                .iter()
                .take(types.len())
                .map(|axis| &axis.name);
            let error = Diagnostic::new(format!(
                "`{}` is read with {}",
                name.text(),
                names::counted(types.len(), "label")
            ));
            return Err(error.at(span).hint(format!(
                "write `{}[{}]`",
                name.text(),
                names::list(axes)
            )));
        }
        let keys = keys
            .iter()
            .zip(types)
            .map(|(key, ty)| self.check(key, Some(ty)))
            .collect::<Result<_>>()?;
        let locate = Kind::Locate(table, keys);
        let ty = self.found_in(table);
        if let Type::Row(_) = ty {
            return Ok(self.make(locate, ty, span));
        }
        let cell = self.make(locate, Type::Number, span);
        Ok(self.make(Kind::Read(table, Box::new(cell), 0), ty, span))
    }
}

impl Owner {
    fn ty(self) -> Option<Type> {
        match self {
            Self::Figure => Some(Type::Figure),
            Self::Side => Some(Type::Side),
            Self::Fight => None,
        }
    }
}
