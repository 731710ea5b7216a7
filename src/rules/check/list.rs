//! Reading one label of a list in a cell, as in `weapons[arm].traits[heavy]`.

use super::Checker;
use crate::dice::Operator;
use crate::rules::syntax::ExprText;
use crate::rules::{Expr, Kind, ListKey, Type};
use crate::source::{Diagnostic, Result, Span};

impl Checker<'_> {
    /// `cell[keys]`.
    pub(super) fn listed(
        &mut self,
        list: usize,
        cell: Expr,
        keys: &[ExprText],
        span: &Span,
    ) -> Result<Expr> {
        let [key] = keys else {
            let error = Diagnostic::new("a list is read with 1 label").at(span);
            return Err(error.hint(self.how_to_read_list(list, &cell.span)));
        };
        let place = self.place_in_list(list, key)?;
        let kind = Kind::Listed(list, Box::new(cell), Box::new(place));
        Ok(self.make(kind, self.program.lists[list].item, span))
    }

    fn place_in_list(&mut self, list: usize, key: &ExprText) -> Result<Expr> {
        match self.program.lists[list].key {
            ListKey::Choice(choice) => self.check(key, Some(Type::Choice(choice))),
            ListKey::Range(bounds) => {
                let number = self.number(key)?;
                let name = format!("`{}`", self.program.list_kind(list).choice.name());
                let number = self.within(number, bounds, &name);
                Ok(self.math_with(Operator::Subtract, number, bounds.low))
            }
        }
    }

    pub(super) fn how_to_read_list(&self, list: usize, subject: &Span) -> String {
        let label = self.program.list_kind(list).choice.label(0);
        format!("name one label, as in `{}[{label}]`", subject.text())
    }
}
