//! Variables, tallies, decks and rules.

use super::{Checker, Gives, Scope, builtin, distinct};
use crate::dice::Bounds;
use crate::rules::syntax::{Node, RuleText, VariableText};
use crate::rules::{Deck, Expr, NOT_STATS, Owner, Rule, Type, Variable};
use crate::source::{Diagnostic, Mistakes, Result, Span, names};

/// What a metric means by these cannot be changed.
const NOT_TALLIES: [&str; 2] = ["out", "wins"];

impl Checker<'_> {
    pub(super) fn declare_all(&mut self) -> Result<()> {
        let file = self.file;
        self.check_names()?;
        self.program.tallies = file
            .tallies
            .iter()
            .map(|tally| tally.text().to_owned())
            .collect();
        file.decks
            .iter()
            .try_for_each(|(name, table)| self.deck(name, table))?;
        // Those with a stated kind come first, so that any default can use them.
        let (stated, inferred): (Vec<_>, Vec<_>) =
            file.variables.iter().partition(|text| text.kind.is_some());
        stated
            .iter()
            .chain(&inferred)
            .try_for_each(|text| self.variable(text))?;
        let mut mistakes = Mistakes::default();
        for (at, text) in stated.iter().enumerate() {
            mistakes.keep(self.stated_start(at, text));
        }
        for node in &file.out {
            let condition = self.settled(node, Owner::Figure, Some(Type::Flag));
            self.program.out.extend(mistakes.keep(condition));
        }
        for rule in &file.rules {
            mistakes.keep(self.rule(&rule.name));
        }
        for node in &file.setup {
            let step = self.top_step(node);
            self.program.setup.extend(mistakes.keep(step));
        }
        self.program.round = file
            .round
            .as_ref()
            .and_then(|node| mistakes.keep(self.top_step(node)));
        mistakes.keep(self.declare_intent());
        mistakes.finish()
    }

    fn check_names(&self) -> Result<()> {
        let file = self.file;
        let of = |owner: Owner| {
            file.variables
                .iter()
                .filter(move |text| text.owner == owner)
                .map(|text| &text.name)
        };
        distinct("stat or variable", of(Owner::Figure))?;
        distinct("variable", of(Owner::Side))?;
        distinct(
            "setting, variable or deck",
            of(Owner::Fight).chain(file.decks.iter().map(|(name, _)| name)),
        )?;
        distinct("tally", &file.tallies)?;
        distinct("rule", file.rules.iter().map(|rule| &rule.name))?;
        let among = |taken: &'static [&str]| {
            move |name: &&Span| names::position(taken, name.text()).is_some()
        };
        let taken = (of(Owner::Figure).find(among(&NOT_STATS)))
            .or(of(Owner::Fight).find(among(&["round"])))
            .or(file.tallies.iter().find(among(&NOT_TALLIES)))
            .or(file
                .rules
                .iter()
                .map(|rule| &rule.name)
                .find(among(&builtin::NAMES)));
        taken.map_or(Ok(()), |name| {
            Err(
                Diagnostic::new(format!("`{}` already has a meaning", name.text()))
                    .at(name)
                    .hint("choose another name"),
            )
        })
    }

    fn top_step(&mut self, node: &Node) -> Result<Expr> {
        let step = self.in_scope(Scope::default(), |checker| {
            checker.check(node, Some(Type::Nothing))
        })?;
        self.bounded(step)
    }

    fn deck(&mut self, name: &Span, from: &Span) -> Result<()> {
        let table = self.table(from)?;
        if !matches!(self.program.key_types[table][..], [Type::Choice(_)])
            || self.found_in(table) != Type::Number
        {
            let error =
                Diagnostic::new("a deck needs a table with a number for each card").at(from);
            return Err(error.hint(format!(
                "declare it as `table {}[Card] -> number`",
                from.text()
            )));
        }
        self.program.decks.push(Deck {
            name: name.text().to_owned(),
            table,
        });
        Ok(())
    }

    fn variable(&mut self, text: &VariableText) -> Result<()> {
        let start = text.start.as_ref().filter(|_| text.kind.is_none());
        let start = start
            .map(|node| self.settled(node, text.owner, None))
            .transpose()?;
        let (ty, bounds) = match &text.kind {
            Some(kind) => self.resolve(kind)?,
            None => (
                start.as_ref().map_or(Type::Number, |start| start.ty),
                Bounds::ANY,
            ),
        };
        let can_be_typed = matches!(ty, Type::Number | Type::Flag | Type::Choice(_) | Type::Dice);
        if matches!(ty, Type::Pool | Type::Nothing | Type::Never)
            || (text.is_input && !can_be_typed)
        {
            let error = Diagnostic::new(format!(
                "`{}` cannot hold {}",
                text.name.text(),
                self.program.describe(ty)
            ));
            return Err(error
                .at(&text.name)
                .hint("a stat or a setting holds a number, true or false, a label or dice"));
        }
        let VariableText {
            owner,
            is_input,
            resets,
            ..
        } = *text;
        let (name, span) = (text.name.text().to_owned(), text.name.clone());
        self.program.variables.push(Variable {
            name,
            span,
            owner,
            is_input,
            ty,
            bounds,
            start,
            resets,
            is_assigned: false,
        });
        Ok(())
    }

    fn stated_start(&mut self, at: usize, text: &VariableText) -> Result<()> {
        let ty = self.program.variables[at].ty;
        self.program.variables[at].start = text
            .start
            .as_ref()
            .map(|node| self.settled(node, text.owner, Some(ty)))
            .transpose()?;
        Ok(())
    }

    /// A starting value or an `out when`: it depends on its owner's variables and on settings, and rolls nothing.
    fn settled(&mut self, node: &Node, owner: Owner, ty: Option<Type>) -> Result<Expr> {
        let value = self.in_scope(
            Scope {
                own: Some(owner),
                ..Scope::default()
            },
            |checker| checker.check(node, ty),
        )?;
        let refuse = |what: &str, hint: &str| {
            Err(Diagnostic::new(format!("this cannot {what}"))
                .at(&node.span)
                .hint(hint))
        };
        if value.effects.rolls || value.effects.changes {
            let note = "a stat that holds dice is rolled each time that it is read; to roll it once, set a number in `setup`";
            return refuse(
                "roll dice or change anything",
                "do that in `setup { ... }` or in a rule",
            )
            .map_err(|error: Diagnostic| error.note(note));
        }
        let mut looks_around = false;
        self.program.visit(&value, &mut |part| {
            use crate::rules::Kind::{CardsLeft, IsStanding, Pick, Round, Variable};
            let is_shared = |variable: &usize| {
                let variable = &self.program.variables[*variable];
                !variable.is_input
                    && (variable.owner != owner
                        || variable.ty == Type::Figure && value.ty != Type::Figure)
            };
            looks_around |= matches!(&part.kind, Round | IsStanding(_) | Pick(..) | CardsLeft(_))
                || matches!(&part.kind, Variable(variable, _) if is_shared(variable));
        });
        if looks_around {
            return refuse(
                "look at the rest of the fight",
                "use only its own stats and the settings here",
            );
        }
        self.bounded(value)
    }

    /// Those of the file, or for a question those of the game that it is about.
    pub(super) fn rule_names(&self) -> impl Iterator<Item = &str> {
        let own = self.file.rules.iter().map(|rule| rule.name.text());
        let checked = self
            .program
            .rules
            .iter()
            .filter(|_| self.file.rules.is_empty());
        own.chain(checked.map(|rule| rule.name.as_str()))
    }

    /// The rule with this name, which is checked when it is first needed.
    pub(super) fn rule(&mut self, name: &Span) -> Result<usize> {
        if let Some(checked) = self
            .program
            .rules
            .iter()
            .position(|rule| rule.name == name.text())
        {
            return Ok(checked);
        }
        let Some(text) = self
            .file
            .rules
            .iter()
            .find(|rule| rule.name.text() == name.text())
        else {
            let error =
                names::unknown("rule", name.text(), self.rule_names().chain(builtin::NAMES))
                    .at(name);
            return Err(if self.program.table(name.text()).is_some() {
                error.hint("a table is read with `[ ]`")
            } else {
                error
            });
        };
        if let Some(error) = self.failed.get(name.text()) {
            return Err(error.clone());
        }
        if let Some(start) = self.calling.iter().position(|caller| caller == name.text()) {
            let circle = format!(
                "the circle is {} → {}",
                self.calling[start..].join(" → "),
                name.text()
            );
            let error = Diagnostic::new(format!("the rule `{}` ends up using itself", name.text()))
                .at(name);
            return Err(error
                .hint("repeat the steps with `while` instead")
                .note(circle));
        }
        self.calling.push(name.text().to_owned());
        let rule = self.in_scope(Scope::default(), |checker| checker.rule_body(text));
        self.calling.pop();
        let rule = rule
            .inspect_err(|error| _ = self.failed.insert(name.text().to_owned(), error.clone()))?;
        self.program.rules.push(rule);
        Ok(self.program.rules.len() - 1)
    }

    fn rule_body(&mut self, text: &RuleText) -> Result<Rule> {
        distinct("value", text.parameters.iter().map(|(name, _)| name))?;
        let mut parameters = Vec::new();
        for (name, kind) in &text.parameters {
            let (ty, bounds) = kind
                .as_ref()
                .map_or(Ok((Type::Figure, Bounds::ANY)), |kind| self.resolve(kind))?;
            parameters.push((self.name_local(name, (ty, bounds), false), ty, bounds));
        }
        let stated = text
            .gives
            .as_ref()
            .map(|kind| self.resolve(kind))
            .transpose()?;
        let gives = Gives {
            rule: text.name.clone(),
            ty: stated.map(|(ty, _)| ty),
            bounds: stated.map_or(Bounds::ANY, |(_, bounds)| bounds),
        };
        self.scope.gives = Some(gives.clone());
        let body = self.check(&text.body, gives.ty)?;
        let body = match self.scope.gives.as_ref().and_then(|gives| gives.ty) {
            Some(ty) => Expr {
                ty,
                ..self.given(self.coerce(body, ty)?, &gives)
            },
            None => self.rolled(body),
        };
        if body.ty == Type::Pool {
            return Err(Diagnostic::new("a rule cannot give a pool")
                .at(&text.name)
                .hint("roll it with `let`, and hand it to rules"));
        }
        Ok(Rule {
            name: text.name.text().to_owned(),
            parameters,
            body: self.bounded(body)?,
        })
    }
}
