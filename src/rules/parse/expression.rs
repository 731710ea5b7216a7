//! Values, from the loosest operator to the tightest.

use super::Parser;
use crate::dice::{Dice, Operator};
use crate::rules::lex::Class;
use crate::rules::syntax::{Form, Node};
use crate::source::{Diagnostic, Result, Span};

impl Parser {
    pub(super) fn boxed(&mut self) -> Result<Box<Node>> {
        self.expression().map(Box::new)
    }

    pub(super) fn expression(&mut self) -> Result<Node> {
        let value = self.condition()?;
        if self.ahead(1).span.text() == "=>" || !self.eat("else") {
            return Ok(value);
        }
        let otherwise = self.nested(|parser| {
            if parser.sees("{") {
                parser.block()
            } else {
                parser.expression()
            }
        })?;
        Ok(self.node(
            &value.span.clone(),
            Form::Else(Box::new(value), Box::new(otherwise)),
        ))
    }

    /// An expression without an `else`.
    pub(super) fn condition(&mut self) -> Result<Node> {
        self.chain(&[("or", Operator::Or)], |parser| {
            parser.chain(&[("and", Operator::And)], Self::negation)
        })
    }

    fn chain(
        &mut self,
        operators: &[(&str, Operator)],
        part: impl Fn(&mut Self) -> Result<Node>,
    ) -> Result<Node> {
        let mut left = part(self)?;
        while let Some((_, operator)) = operators.iter().find(|(sign, _)| self.eat_operator(sign)) {
            self.deepen()?;
            let (start, right) = (left.span.clone(), part(self)?);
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

    fn negation(&mut self) -> Result<Node> {
        let start = self.peek().span.clone();
        if !self.eat("not") {
            return self.comparison();
        }
        let inner = self.nested(Self::negation)?;
        Ok(self.node(&start, Form::Not(Box::new(inner))))
    }

    fn comparison(&mut self) -> Result<Node> {
        let left = self.sum()?;
        let start = left.span.clone();
        let form = if let Some(operator) = self.comparer() {
            Form::Binary(operator, Box::new(left), Box::new(self.sum()?))
        } else if self.eat("in") {
            Form::In(Box::new(left), self.list("[", Self::condition)?)
        } else if self.eat("is") {
            let (negated, out) = (self.eat("not"), self.eat("out"));
            if !out && !self.eat("standing") {
                return Err(self
                    .expected("`standing` or `out`")
                    .note("to compare two values, write `==`"));
            }
            let standing = Form::IsStanding(Box::new(left));
            if negated == out {
                standing
            } else {
                Form::Not(Box::new(self.node(&start, standing)))
            }
        } else {
            return Ok(left);
        };
        let (node, sign) = (self.node(&start, form), self.peek().span.clone());
        match self.comparer() {
            Some(_) => Err(Diagnostic::new("comparisons cannot be chained")
                .at(&sign)
                .hint("write `a < b and b < c`")),
            None => Ok(node),
        }
    }

    fn comparer(&mut self) -> Option<Operator> {
        Operator::COMPARISONS
            .iter()
            .find(|(sign, _)| *sign != "=" && self.eat(sign))
            .map(|(_, operator)| *operator)
    }

    pub(super) fn sum(&mut self) -> Result<Node> {
        use Operator::{Add, Divide, Multiply, Remainder, Subtract};
        let products = [
            ("*", Multiply),
            ("×", Multiply),
            ("/", Divide),
            ("%", Remainder),
        ];
        self.chain(&[("+", Add), ("-", Subtract)], |parser| {
            parser.chain(&products, Self::signed_value)
        })
    }

    fn signed_value(&mut self) -> Result<Node> {
        let start = self.peek().span.clone();
        if self.eat("-") {
            let inner = self.nested(Self::signed_value)?;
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

    fn value(&mut self) -> Result<Node> {
        let start = self.peek().span.clone();
        let class = self.peek().class;
        let form = match class {
            Class::Number => Form::Number(self.number()?),
            Class::Dice => Form::Dice(Dice::parse(&self.next())?),
            Class::Quoted => Form::Name {
                name: self.quoted("a label")?,
                quoted: true,
            },
            Class::Sign if self.sees("(") => {
                self.enclosed("(", |parser, _| parser.expression())?.form
            }
            Class::Word if self.eat("if") => self.branches()?,
            Class::Word if self.eat("match") => self.arms()?,
            Class::Word if self.eat("skip") => Form::Skip,
            Class::Word if self.eat("stop") => Form::Stop,
            Class::Word if self.eat("return") => {
                let is_bare = self.peek().starts_line
                    || ["}", ",", ";", ")"].iter().any(|sign| self.sees(sign));
                Form::Return(if is_bare {
                    None
                } else {
                    Some(self.nested(Self::boxed)?)
                })
            }
            Class::Word if ["true", "false", "nobody"].contains(&start.text()) => Form::Name {
                name: self.next(),
                quoted: false,
            },
            Class::Word => {
                let name = self.name()?;
                if self.continues_with("(") {
                    self.call(name)?
                } else {
                    Form::Name {
                        name,
                        quoted: false,
                    }
                }
            }
            Class::Sign | Class::End => return Err(self.expected("a value")),
        };
        Ok(self.node(&start, form))
    }

    fn call(&mut self, name: Span) -> Result<Form> {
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
