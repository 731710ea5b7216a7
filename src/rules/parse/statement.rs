//! Steps of play: blocks, loops, branches and assignments.
//!
//! ```text
//! block     = "{" (statement end?)* "}"
//! statement = "let" name (":" local_kind)? "=" expression
//!           | "for" query block
//!           | "repeat" expression ("while" expression)? block
//!           | "while" expression block
//!           | "say" QUOTED
//!           | require
//!           | "tally"? expression (("=" | "+=" | "-=" | "*=" | "/=") expression ("against" expression)?)?
//! require   = "require" condition "else" QUOTED
//! if        = "if" expression block ("else" (if | block))?
//! match     = "match" expression "{" ((condition,+ | "else") "=>" (block | statement)),* "}"
//! ```

use super::RulesParser;
use crate::dice::Operator;
use crate::rules::lex::Class;
use crate::rules::syntax::{ArmText, AssignText, ExprText, Form};
use crate::source::Result;

const ASSIGNMENTS: [(&str, Option<Operator>); 5] = [
    ("=", None),
    ("+=", Some(Operator::Add)),
    ("-=", Some(Operator::Subtract)),
    ("*=", Some(Operator::Multiply)),
    ("/=", Some(Operator::Divide)),
];

impl RulesParser {
    /// Where a value may stand too, whether these braces hold steps, and not dice such as `{d4, d8}kh1`.
    pub(super) fn sees_block(&self) -> bool {
        self.sees("{") && !self.sees_kept()
    }

    pub(super) fn block(&mut self) -> Result<ExprText> {
        let start = self.peek().span.clone();
        let depth = self.depth;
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

    pub(super) fn statement(&mut self) -> Result<ExprText> {
        let start = self.peek().span.clone();
        let form = if self.eat("let") {
            let name = self.name()?;
            let kind = self.after(":", Self::local_type_text)?;
            self.expect("=")?;
            Form::Let(name, kind, self.boxed()?)
        } else if self.eat("for") {
            Form::For(Box::new(self.query()?), Box::new(self.block()?))
        } else if self.eat("repeat") {
            let times = self.boxed()?;
            let condition = self.after("while", Self::boxed)?;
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

    fn assignment(&mut self) -> Result<ExprText> {
        let to_tally = self.ahead(1).class == Class::Word && self.eat("tally");
        let target = self.expression()?;
        let Some(&(_, operator)) = ASSIGNMENTS.iter().find(|(sign, _)| self.eat(sign)) else {
            return Ok(target);
        };
        let start = target.span.clone();
        let value = self.expression()?;
        let has_target = self.eat_on_line("against");
        let against = has_target.then(|| self.expression()).transpose()?;
        let assignment = AssignText {
            target,
            operator,
            value,
            to_tally,
            against,
        };
        Ok(self.node(&start, Form::Assign(Box::new(assignment))))
    }

    /// What follows `if`.
    pub(super) fn branches(&mut self) -> Result<Form> {
        self.deepen()?;
        let condition = self.nested(Self::boxed)?;
        let then = Box::new(self.block()?);
        if !self.eat_else() {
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
        let arms = self.list("{", Self::arm)?;
        Ok(Form::Match(subject, arms))
    }

    fn arm(&mut self) -> Result<ArmText> {
        let labels = if self.eat("else") {
            Vec::new()
        } else {
            self.several(Self::condition)?
        };
        self.expect("=>")?;
        let body = if self.sees_block() {
            self.block()?
        } else {
            self.statement()?
        };
        Ok(ArmText { labels, body })
    }
}
