//! What stands at the top level of a rules file.
//!
//! ```text
//! declaration = choice | table | variable | rule | order | view | require | total | ratio
//!             | "tally" family,+ | holder? "deck" name "from" name | "out" "when" expression
//!             | "wins" "when" expression | ("setup" | "round" | "between" | "finish") block
//! choice      = "choice" name ("=" label,+ | "from" name ("usually" label,+)?)
//! variable    = holder family (":" kind)? ("=" expression)? ("each" "round")?
//! holder      = "setting" | "stat" | "figure" | "side" | "fight"
//! family      = name axes?
//! rule        = "rule" name "(" (name (":" local_kind)?),* ")" ("->" local_kind)? block
//! order       = "order" name,+ "{" (("rises" | "falls") "along" name (":" label,+)?),* "}"
//! view        = "view" name axes QUOTED? block
//! local_kind  = kind | "deck" "of" name
//! kind        = name | signed? ".." signed?
//! signed      = "-"? NUMBER
//! ```

use super::RulesParser;
use crate::dice::Bounds;
use crate::rules::Owner;
use crate::rules::lex::Class;
use crate::rules::syntax::{
    ChoiceText, DeckText, ExprText, FamilyText, LocalTypeText, OrderText, ParameterText, RuleText,
    RulesText, SetBy, TypeText, VariableText, ViewText,
};
use crate::source::{Diagnostic, Result, Span};

const DECLARATIONS: [&str; 22] = [
    "choice", "table", "setting", "stat", "figure", "side", "fight", "tally", "deck", "out",
    "rule", "setup", "require", "round", "between", "finish", "wins", "order", "view", "include",
    "total", "ratio",
];

const OWNED_DECK: &str = "a deck for each figure is declared as `figure deck hand from cards`";

impl RulesParser {
    pub(super) fn declaration(&mut self, file: &mut RulesText) -> Result<()> {
        self.depth = 0;
        if self.sees("require") {
            file.setup.push(self.statement()?);
            return Ok(());
        }
        let word = self.next();
        match word.text() {
            "choice" => file.choices.push(self.choice()?),
            "table" => file.tables.push(self.table()?),
            "setting" => self.held(file, Owner::Fight, SetBy::Scenario)?,
            "stat" => self.held(file, Owner::Figure, SetBy::Scenario)?,
            "figure" => self.held(file, Owner::Figure, SetBy::Rules)?,
            "side" => self.held(file, Owner::Side, SetBy::Rules)?,
            "fight" => self.held(file, Owner::Fight, SetBy::Rules)?,
            "tally" => file.tallies.extend(self.several(Self::family)?),
            "total" => file.totals.push(self.total()?),
            "ratio" => file.ratios.push(self.ratio()?),
            "deck" => file.decks.push(self.deck(Owner::Fight, SetBy::Rules)?),
            "out" => {
                self.expect("when")?;
                file.out.push(self.expression()?);
            }
            "wins" => {
                self.expect("when")?;
                file.wins.push(self.expression()?);
            }
            "between" => file.between.push(self.block()?),
            "finish" => file.finish.push(self.block()?),
            "rule" => file.rules.push(self.rule()?),
            "setup" => file.setup.push(self.block()?),
            "order" => file.orders.extend(self.orders()?),
            "view" => file.views.push(self.view()?),
            "round" if let Some(first) = &file.round => {
                return Err(Diagnostic::new("there is a `round` already")
                    .at(&word)
                    .hint("put all its steps in one")
                    .note(format!("the other is at {}", first.span.place())));
            }
            "round" => file.round = Some(self.block()?),
            "}" => {
                return Err(Diagnostic::new("this `}` closes nothing")
                    .at(&word)
                    .hint("remove it, or add its `{`"));
            }
            _ => return Err(not_a_declaration(&word)),
        }
        Ok(())
    }

    fn choice(&mut self) -> Result<ChoiceText> {
        let name = self.name()?;
        let from = self.after("from", Self::name)?;
        let labels = if from.is_some() {
            self.after("usually", Self::labels)?.unwrap_or_default()
        } else {
            self.expect("=")?;
            self.labels()?
        };
        Ok(ChoiceText { name, labels, from })
    }

    /// What follows a word such as `figure`: a deck or a variable.
    fn held(&mut self, file: &mut RulesText, owner: Owner, set_by: SetBy) -> Result<()> {
        if self.ahead(1).class == Class::Word && self.eat("deck") {
            file.decks.push(self.deck(owner, set_by)?);
            return Ok(());
        }
        let variable = self.variable(owner, set_by);
        if self.continues_with("from") {
            return Err(self.expected("the end of the line").hint(OWNED_DECK));
        }
        file.variables.push(variable?);
        Ok(())
    }

    fn deck(&mut self, owner: Owner, set_by: SetBy) -> Result<DeckText> {
        let name = self.name()?;
        self.expect("from")
            .map_err(|error| error.note(OWNED_DECK))?;
        let table = self.name()?;
        if self.peek().class == Class::Word && !self.peek().starts_line {
            return Err(self.expected("the end of the line").hint(OWNED_DECK));
        }
        Ok(DeckText {
            name,
            owner,
            set_by,
            table,
        })
    }

    pub(super) fn local_type_text(&mut self) -> Result<LocalTypeText> {
        if self.ahead(1).span.text() == "of" && self.eat("deck") {
            self.next();
            return self.name().map(LocalTypeText::DeckOf);
        }
        self.type_text().map(LocalTypeText::Plain)
    }

    pub(super) fn type_text(&mut self) -> Result<TypeText> {
        if self.peek().class == Class::Word {
            return self.name().map(TypeText::Named);
        }
        let start = self.peek().span.clone();
        if !self.sees_bound() && !self.sees("..") {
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
        let high = if self.sees_bound() {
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

    /// Whether an end of a range comes next.
    fn sees_bound(&self) -> bool {
        let is_number = self.peek().class == Class::Number || self.sees("-");
        is_number && !self.peek().starts_line
    }

    pub(super) fn signed(&mut self) -> Result<i64> {
        let sign = if self.eat("-") { -1 } else { 1 };
        Ok(sign * self.number()?)
    }

    fn family(&mut self) -> Result<FamilyText> {
        let name = self.name()?;
        let axes = if self.continues_with("[") {
            self.axes()?
        } else {
            Vec::new()
        };
        Ok(FamilyText { name, axes })
    }

    fn variable(&mut self, owner: Owner, set_by: SetBy) -> Result<VariableText> {
        let family = self.family()?;
        let kind = self.after(":", Self::type_text)?;
        let start = self.after("=", |parser| parser.starting_value(&family))?;
        let must_start = kind.is_none() || set_by == SetBy::Rules;
        if must_start && start.is_none() {
            return Err(self.expected("`=`"));
        }
        let resets = self.eat_on_line("each");
        if resets {
            self.expect("round")?;
        }
        Ok(VariableText {
            family,
            owner,
            set_by,
            kind,
            start,
            resets,
        })
    }

    fn starting_value(&mut self, family: &FamilyText) -> Result<ExprText> {
        let is_keyed = self.sees("{") && ["=", ":"].contains(&self.ahead(2).span.text());
        let Some(axis) = family.axes.last().filter(|_| is_keyed || self.sees("[")) else {
            return self.expression();
        };
        let axis = axis.name.text();
        let error = Diagnostic::new("a starting value is one formula, worked out for each label");
        Err(error.at(&self.peek().span).hint(format!(
            "write `match {axis} {{ LABEL => 3, else => 1 }}`, or read a table with `[{axis}]`"
        )))
    }

    fn rule(&mut self) -> Result<RuleText> {
        let name = self.name()?;
        let parameters = self.list("(", Self::parameter)?;
        let gives = self.after("->", Self::local_type_text)?;
        let body = self.block()?;
        Ok(RuleText {
            name,
            parameters,
            gives,
            body,
        })
    }

    fn parameter(&mut self) -> Result<ParameterText> {
        let name = self.name()?;
        let kind = self.after(":", Self::local_type_text)?;
        if self.sees("[") {
            let error = self
                .expected("`,` or `)`")
                .note("of the values for each label, a rule can only be handed a deck");
            return Err(error.hint(format!("write `{}: deck of Card`", name.text())));
        }
        Ok(ParameterText { name, kind })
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
            let labels = parser.after(":", Self::labels)?.unwrap_or_default();
            Ok(OrderText {
                tables: tables.clone(),
                rises,
                axis,
                labels,
            })
        })
    }

    fn view(&mut self) -> Result<ViewText> {
        let name = self.name()?;
        let axes = self.axes()?;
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

fn not_a_declaration(word: &Span) -> Diagnostic {
    let text = word.text();
    Diagnostic::new(format!(
        "a line at the top of a rules file cannot start with `{text}`"
    ))
    .at(word)
    .hint("steps of play go inside `round { ... }` or a rule")
    .suggest(text, DECLARATIONS)
    .note(format!("start it with: {}", DECLARATIONS.join(", ")))
}
