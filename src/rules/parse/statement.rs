//! Steps of play: blocks, loops, branches and assignments.

use super::Parser;
use crate::dice::Operator;
use crate::rules::lex::Class;
use crate::rules::syntax::{Form, GroupText, Node, QueryText};
use crate::source::Result;

const ASSIGNMENTS: [(&str, Option<Operator>); 5] = [
    ("=", None),
    ("+=", Some(Operator::Add)),
    ("-=", Some(Operator::Subtract)),
    ("*=", Some(Operator::Multiply)),
    ("/=", Some(Operator::Divide)),
];

impl Parser {
    pub(super) fn block(&mut self) -> Result<Node> {
        let (start, depth) = (self.peek().span.clone(), self.depth);
        let steps = self.enclosed("{", |parser, close| {
            let mut steps = Vec::new();
            while !parser.sees(close)
                && parser.peek().class != Class::End
                && !parser.sees_declaration()
            {
                steps.push(parser.statement()?);
                parser.end_of_line()?;
                parser.depth = depth;
            }
            Ok(steps)
        })?;
        Ok(self.node(&start, Form::Block(steps)))
    }

    /// A rule inside a block means that a `}` is missing before it.
    fn sees_declaration(&self) -> bool {
        (self.sees("rule") && self.ahead(2).span.text() == "(")
            || (self.sees("round") && self.ahead(1).span.text() == "{")
    }

    pub(super) fn statement(&mut self) -> Result<Node> {
        let start = self.peek().span.clone();
        let form = if self.eat("let") {
            let name = self.name()?;
            let kind = if self.eat(":") {
                Some(self.type_text()?)
            } else {
                None
            };
            self.expect("=")?;
            Form::Let(name, kind, self.boxed()?)
        } else if self.eat("for") {
            Form::For(Box::new(self.query()?), Box::new(self.block()?))
        } else if self.eat("repeat") {
            let times = self.boxed()?;
            let condition = if self.eat("while") {
                Some(self.boxed()?)
            } else {
                None
            };
            Form::Repeat(times, condition, Box::new(self.block()?))
        } else if self.eat("while") {
            Form::While(self.boxed()?, Box::new(self.block()?))
        } else if self.eat("require") {
            let condition = Box::new(self.condition()?);
            self.expect("else")?;
            Form::Require(condition, self.quoted("a message")?)
        } else if self.ahead(1).class == Class::Quoted && self.eat("say") {
            Form::Say(self.quoted("what to say")?)
        } else {
            return self.assignment();
        };
        Ok(self.node(&start, form))
    }

    fn assignment(&mut self) -> Result<Node> {
        let to_tally = self.ahead(1).class == Class::Word && self.eat("tally");
        let target = self.expression()?;
        let Some(&(_, operator)) = ASSIGNMENTS.iter().find(|(sign, _)| self.eat(sign)) else {
            return Ok(target);
        };
        let (start, value) = (target.span.clone(), self.boxed()?);
        Ok(self.node(
            &start,
            Form::Assign {
                target: Box::new(target),
                operator,
                value,
                to_tally,
            },
        ))
    }

    /// What follows `if`.
    pub(super) fn branches(&mut self) -> Result<Form> {
        self.deepen()?;
        let (condition, then) = (self.nested(Self::boxed)?, Box::new(self.block()?));
        // In a `match`, `else =>` is the next arm.
        if self.ahead(1).span.text() == "=>" || !self.eat("else") {
            return Ok(Form::If(condition, then, None));
        }
        let start = self.peek().span.clone();
        let otherwise = if self.eat("if") {
            self.branches().map(|form| self.node(&start, form))?
        } else {
            self.block()?
        };
        Ok(Form::If(condition, then, Some(Box::new(otherwise))))
    }

    /// What follows `match`.
    pub(super) fn arms(&mut self) -> Result<Form> {
        let subject = self.nested(Self::boxed)?;
        let arms = self.list("{", |parser| {
            let labels = if parser.eat("else") {
                Vec::new()
            } else {
                parser.several(Self::condition)?
            };
            parser.expect("=>")?;
            Ok((
                labels,
                if parser.sees("{") {
                    parser.block()?
                } else {
                    parser.statement()?
                },
            ))
        })?;
        Ok(Form::Match(subject, arms))
    }

    pub(super) fn sees_query(&self) -> bool {
        let second = self.ahead(1).span.text();
        match self.peek().span.text() {
            _ if second == "in" => self.ahead(2).span.text() != "[",
            "figures" | "standing" | "sides" => true,
            "enemies" | "allies" => second == "of",
            _ => false,
        }
    }

    pub(super) fn query(&mut self) -> Result<QueryText> {
        let member = if self.sees_query() && self.ahead(1).span.text() != "in" {
            None
        } else {
            Some(self.name()?)
        };
        if member.is_some() {
            self.expect("in")?;
        }
        let group = self.group()?;
        let filter = if self.eat("where") {
            Some(self.condition()?)
        } else {
            None
        };
        let mut by = None;
        if self.eat("by") {
            let highest = self.eat("highest");
            if !highest && !self.eat("lowest") {
                return Err(self.expected("`lowest` or `highest`"));
            }
            by = Some((self.condition()?, highest));
        }
        Ok(QueryText {
            member,
            group,
            filter,
            by,
        })
    }

    fn group(&mut self) -> Result<GroupText> {
        let standing = self.eat("standing");
        if standing || self.eat("figures") {
            return Ok(GroupText::Figures {
                standing,
                on: if self.eat("on") {
                    Some(self.sum()?)
                } else {
                    None
                },
            });
        }
        if self.eat("sides") {
            return Ok(GroupText::Sides);
        }
        let enemies = self.eat("enemies");
        if enemies || self.eat("allies") {
            self.expect("of")?;
            return self.sum().map(if enemies {
                GroupText::Enemies
            } else {
                GroupText::Allies
            });
        }
        let first = self.sum()?;
        Ok(if self.eat("..") {
            GroupText::Range(first, self.sum()?)
        } else {
            GroupText::Other(first)
        })
    }
}
