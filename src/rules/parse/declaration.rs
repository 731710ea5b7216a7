//! What stands at the top level of a rules file.

use super::Parser;
use crate::dice::{Bounds, Dice};
use crate::rules::Owner;
use crate::rules::lex::Class;
use crate::rules::syntax::*;
use crate::source::{Diagnostic, Result};

const DECLARATIONS: [&str; 16] = [
    "choice", "table", "setting", "stat", "figure", "side", "fight", "tally", "deck", "out",
    "rule", "setup", "require", "round", "order", "view",
];

impl Parser {
    pub(super) fn declaration(&mut self, file: &mut File) -> Result<()> {
        self.depth = 0;
        if self.sees("require") {
            file.setup.push(self.statement()?);
            return Ok(());
        }
        let word = self.next();
        match word.text() {
            "choice" => file.choices.push(self.choice()?),
            "table" => file.tables.push(self.table()?),
            "setting" => file.variables.push(self.variable(Owner::Fight, true)?),
            "stat" => file.variables.push(self.variable(Owner::Figure, true)?),
            "figure" => file.variables.push(self.variable(Owner::Figure, false)?),
            "side" => file.variables.push(self.variable(Owner::Side, false)?),
            "fight" => file.variables.push(self.variable(Owner::Fight, false)?),
            "tally" => file.tallies.extend(self.several(Self::name)?),
            "deck" => file
                .decks
                .push((self.name()?, self.expect("from").and_then(|_| self.name())?)),
            "out" => file
                .out
                .push(self.expect("when").and_then(|_| self.expression())?),
            "rule" => file.rules.push(self.rule()?),
            "setup" => file.setup.push(self.block()?),
            "order" => file.orders.extend(self.orders()?),
            "view" => file.views.push(self.view()?),
            "round" if file.round.is_some() => {
                return Err(Diagnostic::new("there is a `round` already")
                    .at(&word)
                    .hint("put all its steps in one"));
            }
            "round" => file.round = Some(self.block()?),
            "}" => {
                return Err(Diagnostic::new("this `}` closes nothing")
                    .at(&word)
                    .hint("remove it, or add its `{`"));
            }
            other => {
                let error = Diagnostic::new(format!(
                    "a line at the top of a rules file cannot start with `{other}`"
                ));
                let error = error
                    .at(&word)
                    .hint("steps of play go inside `round { ... }` or a rule");
                return Err(error
                    .suggest(other, DECLARATIONS)
                    .note(format!("start it with: {}", DECLARATIONS.join(", "))));
            }
        }
        Ok(())
    }

    fn choice(&mut self) -> Result<ChoiceText> {
        let name = self.name()?;
        if self.eat("from") {
            let from = Some(self.name()?);
            let labels = if self.eat("usually") {
                self.several(Self::label)?
            } else {
                Vec::new()
            };
            return Ok(ChoiceText { name, labels, from });
        }
        self.expect("=")?;
        Ok(ChoiceText {
            name,
            labels: self.several(Self::label)?,
            from: None,
        })
    }

    fn table(&mut self) -> Result<TableText> {
        let (name, axes) = (self.name()?, self.axes()?);
        self.expect("->")?;
        let cells = match self.sees("{") {
            true => CellText::Record(self.list("{", |parser| {
                let field = parser.label()?;
                parser.expect(":")?;
                Ok((field, parser.cell()?))
            })?),
            false => self.cell()?,
        };
        self.expect("from")?;
        Ok(TableText {
            name,
            axes,
            cells,
            file: self.quoted("the name of a file")?,
        })
    }

    fn axes(&mut self) -> Result<Vec<AxisText>> {
        let axes = self.list("[", |parser| {
            let name = parser.name()?;
            let kind = if parser.eat(":") {
                parser.type_text()?
            } else {
                TypeText::Named(name.clone())
            };
            let step = parser.step()?;
            Ok(AxisText { name, kind, step })
        })?;
        if axes.is_empty() {
            Err(self.expected("at least one kind of label between the brackets"))
        } else {
            Ok(axes)
        }
    }

    fn step(&mut self) -> Result<Option<StepText>> {
        let start = self.peek().span.clone();
        if !self.eat("step") {
            return Ok(None);
        }
        let size = self.signed()?;
        let span = self.since(&start);
        Ok(Some(StepText { size, span }))
    }

    fn cell(&mut self) -> Result<CellText> {
        if self.sees("(") {
            return Ok(CellText::Several(self.list("(", Self::name)?));
        }
        if self.eat("needed") {
            if self.peek().class != Class::Dice {
                return Err(self.expected("dice such as `d20`"));
            }
            let dice = Dice::parse(&self.next())?;
            let under = self.eat("or") && self.expect("under").map(|_| true)?;
            return Ok(CellText::Needed {
                dice,
                under,
                once: self.eat("once"),
            });
        }
        match self.type_text()? {
            TypeText::Named(choice) if self.sees("with") => {
                let mut marks = Vec::new();
                while self.eat("with") {
                    marks.push((
                        self.name()?,
                        self.expect("=").and_then(|_| self.quoted("its letters"))?,
                    ));
                }
                Ok(CellText::Marked(choice, marks))
            }
            TypeText::Named(kind) if self.sees("or") => {
                let mut words = Vec::new();
                while self.eat("or") {
                    words.push(self.word()?);
                }
                Ok(CellText::OrWords(kind, words))
            }
            kind => Ok(CellText::Plain(kind)),
        }
    }

    /// `kill`, `kill ["killed"]` or `0 ["none", "-"]`.
    fn word(&mut self) -> Result<WordText> {
        if self.peek().class == Class::Number || self.sees("-") {
            let meaning = WordMeaning::Number(self.signed()?);
            return Ok(WordText {
                meaning,
                spellings: self.list("[", Self::label)?,
            });
        }
        let meaning = WordMeaning::Named(self.label()?);
        let spellings = if self.sees("[") {
            self.list("[", Self::label)?
        } else {
            Vec::new()
        };
        Ok(WordText { meaning, spellings })
    }

    pub(super) fn type_text(&mut self) -> Result<TypeText> {
        if self.peek().class == Class::Word {
            return self.name().map(TypeText::Named);
        }
        let (start, sees_number) = (self.peek().span.clone(), |parser: &Self| {
            (parser.peek().class == Class::Number || parser.sees("-")) && !parser.peek().starts_line
        });
        if !sees_number(self) && !self.sees("..") {
            return Err(
                self.expected("a kind such as `number`, `flag`, `dice`, `0..10` or a choice")
            );
        }
        let low = if self.sees("..") {
            i64::MIN
        } else {
            self.signed()?
        };
        self.expect("..")?;
        let high = if sees_number(self) {
            self.signed()?
        } else {
            i64::MAX
        };
        if low > high {
            return Err(Diagnostic::new("this range is empty")
                .at(&start)
                .hint("put the lower number first"));
        }
        Ok(TypeText::Range(Bounds::new(low, high)))
    }

    fn signed(&mut self) -> Result<i64> {
        let sign = if self.eat("-") { -1 } else { 1 };
        Ok(sign * self.number()?)
    }

    fn variable(&mut self, owner: Owner, is_input: bool) -> Result<VariableText> {
        let name = self.name()?;
        let kind = if self.eat(":") {
            Some(self.type_text()?)
        } else {
            None
        };
        let must_start = kind.is_none() || !is_input;
        let start = if must_start || self.sees("=") {
            Some(self.expect("=").and_then(|_| self.expression())?)
        } else {
            None
        };
        let resets = self.eat_on_line("each") && self.expect("round").map(|_| true)?;
        Ok(VariableText {
            name,
            owner,
            is_input,
            kind,
            start,
            resets,
        })
    }

    fn rule(&mut self) -> Result<RuleText> {
        let name = self.name()?;
        let parameters = self.list("(", |parser| {
            Ok((
                parser.name()?,
                if parser.eat(":") {
                    Some(parser.type_text()?)
                } else {
                    None
                },
            ))
        })?;
        let gives = if self.eat("->") {
            Some(self.type_text()?)
        } else {
            None
        };
        Ok(RuleText {
            name,
            parameters,
            gives,
            body: self.block()?,
        })
    }

    fn orders(&mut self) -> Result<Vec<OrderText>> {
        let tables = self.several(Self::name)?;
        self.list("{", |parser| {
            let rises = parser.eat("rises");
            if !rises && !parser.eat("falls") {
                return Err(parser.expected("`rises` or `falls`"));
            }
            parser.expect("along")?;
            let axis = parser.name()?;
            let labels = if parser.eat(":") {
                parser.several(Self::label)?
            } else {
                Vec::new()
            };
            Ok(OrderText {
                tables: tables.clone(),
                rises,
                axis,
                labels,
            })
        })
    }

    fn view(&mut self) -> Result<ViewText> {
        let (name, axes) = (self.name()?, self.axes()?);
        let title = if self.peek().class == Class::Quoted {
            Some(self.quoted("a title")?)
        } else {
            None
        };
        Ok(ViewText {
            name,
            axes,
            title,
            body: self.block()?,
        })
    }
}
