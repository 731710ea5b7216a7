//! Fitting a value to the type that its place needs, or saying why it does not fit.

use super::Checker;
use crate::rules::{CompoundKind, Expr, Kind, Type};
use crate::source::{Diagnostic, Result};

impl Checker<'_> {
    pub(super) fn coerce(&self, value: Expr, wanted: Type) -> Result<Expr> {
        let value = match wanted {
            Type::Number => self.as_code(self.rolled(value)),
            Type::Dice => self.without_words(value),
            Type::Choice(_) => self.as_code(value),
            _ => value,
        };
        match value.ty {
            ty if ty == wanted || ty == Type::Never => Ok(value),
            _ if wanted == Type::Nothing && value.effects.changes => {
                let span = value.span.clone();
                Ok(self.sequence(vec![value, self.nothing(&span)], &span))
            }
            _ => Err(self.mismatch(&value, wanted)),
        }
    }

    /// Dice become their result.
    pub(super) fn rolled(&self, value: Expr) -> Expr {
        let value = self.without_words(value);
        let span = value.span.clone();
        if value.ty == Type::Dice {
            self.make(Kind::Roll(Box::new(value)), Type::Number, &span)
        } else {
            value
        }
    }

    /// A cell that may hold a word becomes its dice or its number.
    fn without_words(&self, value: Expr) -> Expr {
        let span = value.span.clone();
        match self.compound_kind(value.ty) {
            Some(CompoundKind::Worded(base)) => {
                self.make(Kind::Plain(Box::new(value)), *base, &span)
            }
            _ => value,
        }
    }

    /// A label or a number with marks loses them.
    pub(super) fn as_code(&self, value: Expr) -> Expr {
        let span = value.span.clone();
        match self.compound_kind(value.ty) {
            Some(CompoundKind::Marked(base)) => {
                self.make(Kind::Part(Box::new(value), 0), *base, &span)
            }
            _ => value,
        }
    }

    fn compound_kind(&self, ty: Type) -> Option<&CompoundKind> {
        let Type::Compound(compound) = ty else {
            return None;
        };
        Some(&self.program.compounds[compound].kind)
    }

    pub(super) fn mismatch(&self, value: &Expr, wanted: Type) -> Diagnostic {
        let is = self.program.describe(value.ty);
        let needed = self.program.describe(wanted);
        let hint = match (value.ty, wanted) {
            (_, Type::Nothing) => {
                let error = Diagnostic::new("this is worked out, and then nothing is done with it").at(&value.span);
                return error.hint("keep it with `let`, or set something with `=`");
            }
            (Type::Number | Type::Dice, Type::Flag) => "compare it with something, as in `> 0`".to_owned(),
            (Type::Number | Type::Dice, Type::Choice(choice))
                if self.program.choices[choice].find_even_absent(value.span.text()).is_some() =>
            {
                format!("put the label between quotes: `\"{}\"`", value.span.text())
            }
            (Type::Flag, Type::Number) => "write `if ... { 1 } else { 0 }`".to_owned(),
            (Type::Needed(_), _) => "roll against it with `meets(...)`".to_owned(),
            (Type::Row(_) | Type::Compound(_), _) => "name the part that you want after a `.`".to_owned(),
            (Type::List(list), _) => self.how_to_read_list(list, &value.span),
            (Type::Deck(_), Type::Deck(_)) => "say which cards a rule is handed, as in `(pile: deck of Card)`".to_owned(),
            (Type::Deck(_), Type::Figure) => "give the kind of the rule's value, as in `(pile: deck)`".to_owned(),
            (Type::Deck(_), _) => "use `draw(...)` or `size(...)`, or count one card with `[ ]`".to_owned(),
            (Type::Pool, _) => "use `sum(...)`, `highest(...)` or `count(... >= 5)`".to_owned(),
            (Type::Figure | Type::Unit, Type::Side) => "add `.side`".to_owned(),
            (Type::Figure, Type::Unit) => "add `.unit`".to_owned(),
            (Type::Unit, Type::Figure) => {
                "pick one of its figures with `first(standing of ...)`, or give the kind of a rule's value, as in `(squad: unit)`".to_owned()
            }
            (Type::Unit, _) => "go through its figures with `figures of ...` or `standing of ...`".to_owned(),
            (Type::Figure, _) => {
                "name one of its stats after a `.`, or give the kind of a rule's value, as in `(x: number)`".to_owned()
            }
            (_, Type::Figure) => {
                "a rule's values are figures unless their kind is given, as in `(x: number)`".to_owned()
            }
            (Type::Choice(from), Type::Choice(to)) => {
                let from = &self.program.choices[from];
let to = &self.program.choices[to];
                match from.labels().iter().any(|label| to.find(label).is_some()) {
                    true => format!("add `as {}`", to.name()),
                    false => format!("give {needed} here; between brackets, check the order"),
                }
            }
            (Type::Nothing, _) => "end it with a value, and give each `if` an `else`".to_owned(),
            _ => format!("give {needed} here"),
        };
        Diagnostic::new(format!("this is {is}, where {needed} is needed"))
            .at(&value.span)
            .hint(hint)
    }
}
