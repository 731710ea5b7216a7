//! Values, from the loosest operator to the tightest.
//!
//! ```text
//! expression  = condition ("else" (block | expression))?
//! condition   = conjunction ("or" conjunction)*
//! conjunction = negation ("and" negation)*
//! negation    = "not" negation | comparison
//! comparison  = sum (comparer sum | "in" "[" condition,* "]" | "is" "not"? ("standing" | "out"))?
//! comparer    = "==" | "!=" | "<" | "<=" | ">" | ">=" | "≠" | "≤" | "≥"
//! sum         = product (("+" | "-") product)*
//! product     = operand (("*" | "×" | "/" | "%") operand)*
//! operand     = "-" operand | value ("." label | "[" expression,* "]" | "as" name)*
//! value       = NUMBER | DICE | QUOTED | name | call | "(" expression ")" | if | match | counted | kept
//!             | "{" expression,* "}", between brackets
//!             | "true" | "false" | "nobody" | "skip" | "stop" | "return" expression?
//! call        = name "(" expression,* ")"
//!             | ("first" | "random" | "count" | "any" | "sum") "(" (expression "for")? query ")"
//!             | ("max" | "min" | "highest" | "lowest") "(" expression "for" query ")"
//! ```

use super::RulesParser;
use crate::dice::{Dice, Operator};
use crate::rules::lex::Class;
use crate::rules::syntax::{ExprText, Form};
use crate::source::{Diagnostic, Result, Span};

impl RulesParser {
    pub(super) fn boxed(&mut self) -> Result<Box<ExprText>> {
        self.expression().map(Box::new)
    }

    pub(super) fn expression(&mut self) -> Result<ExprText> {
        let value = self.condition()?;
        if !self.eat_else() {
            return Ok(value);
        }
        let start = value.span.clone();
        let otherwise = if self.sees_block() {
            self.nested(Self::block)?
        } else {
            self.nested(Self::expression)?
        };
        Ok(self.node(&start, Form::Else(Box::new(value), Box::new(otherwise))))
    }

    /// An expression without an `else`.
    pub(super) fn condition(&mut self) -> Result<ExprText> {
        self.chain(&[("or", Operator::Or)], Self::conjunction)
    }

    fn conjunction(&mut self) -> Result<ExprText> {
        self.chain(&[("and", Operator::And)], Self::negation)
    }

    fn chain(
        &mut self,
        operators: &[(&str, Operator)],
        part: impl Fn(&mut Self) -> Result<ExprText>,
    ) -> Result<ExprText> {
        let mut left = part(self)?;
        while let Some((_, operator)) = operators.iter().find(|(sign, _)| self.eat_operator(sign)) {
            self.deepen()?;
            let start = left.span.clone();
            let right = part(self)?;
            left = self.node(
                &start,
                Form::Binary(*operator, Box::new(left), Box::new(right)),
            );
        }
        Ok(left)
    }

    /// A line may start with any operator but `-`, which would start a new value.
    fn eat_operator(&mut self, sign: &str) -> bool {
        if sign == "-" {
            self.eat_on_line(sign)
        } else {
            self.eat(sign)
        }
    }

    fn negation(&mut self) -> Result<ExprText> {
        let start = self.peek().span.clone();
        if !self.eat("not") {
            return self.comparison();
        }
        let inner = self.nested(Self::negation)?;
        Ok(self.node(&start, Form::Not(Box::new(inner))))
    }

    fn comparison(&mut self) -> Result<ExprText> {
        let left = self.sum()?;
        let start = left.span.clone();
        let form = if let Some(operator) = self.comparer() {
            Form::Binary(operator, Box::new(left), Box::new(self.sum()?))
        } else if self.eat("in") {
            Form::In(Box::new(left), self.list("[", Self::condition)?)
        } else if self.eat("is") {
            self.standing_or_out(left)?
        } else {
            return Ok(left);
        };
        let node = self.node(&start, form);
        let sign = self.peek().span.clone();
        match self.comparer() {
            Some(_) => Err(Diagnostic::new("comparisons cannot be chained")
                .at(&sign)
                .hint("write `a < b and b < c`")),
            None => Ok(node),
        }
    }

    /// What follows `is`.
    fn standing_or_out(&mut self, figure: ExprText) -> Result<Form> {
        let negated = self.eat("not");
        let out = self.eat("out");
        if !out && !self.eat("standing") {
            let error = self.expected("`standing` or `out`");
            return Err(error.note("to compare two values, write `==`"));
        }
        let start = figure.span.clone();
        let standing = Form::IsStanding(Box::new(figure));
        if negated == out {
            return Ok(standing);
        }
        Ok(Form::Not(Box::new(self.node(&start, standing))))
    }

    fn comparer(&mut self) -> Option<Operator> {
        Operator::COMPARISONS
            .iter()
            .find(|(sign, _)| *sign != "=" && self.eat(sign))
            .map(|(_, operator)| *operator)
    }

    pub(super) fn sum(&mut self) -> Result<ExprText> {
        let signs = [("+", Operator::Add), ("-", Operator::Subtract)];
        self.chain(&signs, Self::product)
    }

    fn product(&mut self) -> Result<ExprText> {
        let signs = [
            ("*", Operator::Multiply),
            ("×", Operator::Multiply),
            ("/", Operator::Divide),
            ("%", Operator::Remainder),
        ];
        self.chain(&signs, Self::operand)
    }

    fn operand(&mut self) -> Result<ExprText> {
        let start = self.peek().span.clone();
        if self.eat("-") {
            let inner = self.nested(Self::operand)?;
            return Ok(self.node(&start, Form::Negative(Box::new(inner))));
        }
        let mut value = self.value()?;
        loop {
            let form = if self.eat(".") {
                Form::Field(Box::new(value), self.label()?)
            } else if self.continues_with("[") {
                Form::Index(Box::new(value), self.list("[", Self::expression)?)
            } else if self.eat("as") {
                Form::As(Box::new(value), self.name()?)
            } else {
                return Ok(value);
            };
            self.deepen()?;
            value = self.node(&start, form);
        }
    }

    fn value(&mut self) -> Result<ExprText> {
        let start = self.peek().span.clone();
        let class = self.peek().class;
        let form = match class {
            Class::Number => Form::Number(self.number()?),
            Class::Dice => Form::Dice(Dice::parse(&self.next())?),
            Class::Quoted => Form::Quoted(self.quoted("a label")?),
            Class::Sign if self.sees("(") => self.brackets()?,
            Class::Sign if self.sees_kept() => self.kept()?,
            Class::Sign if self.in_brackets && self.sees("{") => {
                Form::DiceList(self.list("{", Self::expression)?)
            }
            Class::Word if self.eat("if") => self.branches()?,
            Class::Word if self.eat("match") => self.arms()?,
            Class::Word if self.eat("skip") => Form::Skip,
            Class::Word if self.eat("stop") => Form::Stop,
            Class::Word if self.eat("return") => Form::Return(self.returned()?),
            Class::Word if ["true", "false", "nobody"].contains(&start.text()) => {
                Form::Name(self.next())
            }
            Class::Word => {
                let name = self.name()?;
                if self.continues_with("(") {
                    self.call(name)?
                } else {
                    Form::Name(name)
                }
            }
            Class::Sign | Class::End => return Err(self.expected("a value")),
        };
        Ok(self.node(&start, form))
    }

    /// What follows `return`.
    fn returned(&mut self) -> Result<Option<Box<ExprText>>> {
        let ends_here = ["}", ",", ";", ")"].iter().any(|sign| self.sees(sign));
        if ends_here || self.peek().starts_line {
            return Ok(None);
        }
        self.nested(Self::boxed).map(Some)
    }

    fn call(&mut self, name: Span) -> Result<Form> {
        if ["max", "min", "highest", "lowest"].contains(&name.text()) {
            return self.extreme(name);
        }
        if !["first", "random", "count", "any", "sum"].contains(&name.text()) {
            return Ok(Form::Call(name, self.list("(", Self::expression)?));
        }
        self.enclosed("(", |parser, _| {
            if parser.sees_query() {
                return Ok(Form::Ask(name, Box::new(parser.query()?), None));
            }
            let mut values = parser.several(Self::expression)?;
            if values.len() == 1 && parser.eat("for") {
                return Ok(Form::Ask(
                    name,
                    Box::new(parser.query()?),
                    values.pop().map(Box::new),
                ));
            }
            Ok(Form::Call(name, values))
        })
    }

    /// `max` or `min`: of some values, or of one value for each member of a group.
    fn extreme(&mut self, name: Span) -> Result<Form> {
        let mut group = None;
        let mut values = self.list("(", |parser| {
            let value = parser.expression()?;
            let is_group = ["of", "on", "where", "by"].iter().any(|it| parser.sees(it));
            if is_group || group.is_some() {
                let name = name.text();
                let fix = format!("write `{name}(foe.health for foe in enemies of me)`");
                return Err(parser.expected("`for`").hint(fix));
            }
            group = parser.after("for", Self::query)?;
            Ok(value)
        })?;
        match (group, values.len()) {
            (None, _) => Ok(Form::Call(name, values)),
            (Some(query), 1) => Ok(Form::Ask(name, Box::new(query), values.pop().map(Box::new))),
            (Some(_), _) => {
                let error = Diagnostic::new("only one value can stand before `for`").at(&name);
                Err(error.hint(format!("write `{0}(a, {0}(b for x in ...))`", name.text())))
            }
        }
    }

    pub(super) fn number(&mut self) -> Result<i64> {
        if self.peek().class != Class::Number {
            return Err(self.expected("a number"));
        }
        let span = self.next();
        span.text().replace('_', "").parse().map_err(|_| {
            let error = Diagnostic::new(format!("cannot read `{}` as a number", span.text())).at(&span);
            error.hint("a number has at most 18 digits, and a label that starts with a digit goes between quotes")
        })
    }
}
