//! Checking a whole file: its names, its variables and its top-level steps.

use super::scope::{Gives, Scope, ValueKind};
use super::{Checker, builtin, distinct};
use crate::dice::Bounds;
use crate::rules::syntax::{ExprText, SetBy, VariableText};
use crate::rules::{Expr, Kind, NOT_STATS, Owner, Type, Variable, VariableId};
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
        for deck in &file.decks {
            self.declare_deck(deck)?;
        }
        // Those with a stated kind come first, so that any default can use them.
        let (stated, inferred): (Vec<_>, Vec<_>) =
            file.variables.iter().partition(|text| text.kind.is_some());
        for text in stated.iter().chain(&inferred) {
            self.variable(text)?;
        }
        let mut mistakes = Mistakes::default();
        for (at, text) in stated.iter().enumerate() {
            mistakes.keep(self.stated_start(VariableId::new(at), text));
        }
        for node in &file.out {
            let condition = self.own_value(node, Owner::Figure, Some(Type::Flag));
            self.program.out.extend(mistakes.keep(condition));
        }
        for rule in &file.rules {
            mistakes.keep(self.rule(&rule.name));
        }
        self.program.setup = self.top_steps(&file.setup, &mut mistakes);
        self.program.round = file
            .round
            .as_ref()
            .and_then(|node| mistakes.keep(self.top_step(node)));
        self.program.between = self.top_steps(&file.between, &mut mistakes);
        self.program.finish = self.top_steps(&file.finish, &mut mistakes);
        for node in &file.wins {
            let condition = self.victory_condition(node);
            self.program.wins.extend(mistakes.keep(condition));
        }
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
            of(Owner::Fight).chain(file.decks.iter().map(|deck| &deck.name)),
        )?;
        distinct("tally", &file.tallies)?;
        let rules = || file.rules.iter().map(|rule| &rule.name);
        distinct("rule", rules())?;
        refuse_taken(of(Owner::Figure), &NOT_STATS)?;
        refuse_taken(of(Owner::Fight), &["round"])?;
        refuse_taken(file.tallies.iter(), &NOT_TALLIES)?;
        refuse_taken(rules(), &builtin::names().collect::<Vec<_>>())
    }

    fn top_steps(&mut self, nodes: &[ExprText], mistakes: &mut Mistakes) -> Vec<Expr> {
        let steps = nodes.iter().map(|node| mistakes.keep(self.top_step(node)));
        steps.flatten().collect()
    }

    /// `setup`, `round` and the like, which a `return` can leave.
    fn top_step(&mut self, node: &ExprText) -> Result<Expr> {
        let gives = Gives {
            rule: node.span.clone(),
            ty: Some(Type::Nothing),
            bounds: Bounds::ANY,
        };
        let scope = Scope {
            gives: Some(gives),
            is_top_level: true,
            ..Scope::default()
        };
        let step = self.in_scope(scope, |checker| checker.check(node, Some(Type::Nothing)))?;
        self.bounded(step)
    }

    /// A `wins when`. It reads a side's variables by their bare names, and may look at the whole fight.
    fn victory_condition(&mut self, node: &ExprText) -> Result<Expr> {
        let scope = Scope {
            own: Some(Owner::Side),
            ..Scope::default()
        };
        let condition = self.in_scope(scope, |checker| checker.check(node, Some(Type::Flag)))?;
        if condition.effects.rolls || condition.effects.changes {
            let error = Diagnostic::new("`wins when` cannot roll dice or change anything");
            let hint = "do that at the end of `round`, and keep the result in a `side` variable";
            return Err(error.at(&node.span).hint(hint));
        }
        self.bounded(condition)
    }

    fn variable(&mut self, text: &VariableText) -> Result<()> {
        let start = text.start.as_ref().filter(|_| text.kind.is_none());
        let start = start
            .map(|node| self.own_value(node, text.owner, None))
            .transpose()?;
        let ValueKind { ty, bounds } = match &text.kind {
            Some(kind) => self.resolve(kind)?,
            None => ValueKind::any(start.as_ref().map_or(Type::Number, |start| start.ty)),
        };
        let is_input = text.set_by == SetBy::Scenario;
        let can_be_typed = matches!(ty, Type::Number | Type::Flag | Type::Choice(_) | Type::Dice);
        if matches!(ty, Type::Pool | Type::Nothing | Type::Never) || (is_input && !can_be_typed) {
            let error = Diagnostic::new(format!(
                "`{}` cannot hold {}",
                text.name.text(),
                self.program.describe(ty)
            ));
            return Err(error
                .at(&text.name)
                .hint("a stat or a setting holds a number, true or false, a label or dice"));
        }
        self.program.variables.push(Variable {
            name: text.name.text().to_owned(),
            span: text.name.clone(),
            owner: text.owner,
            is_input,
            ty,
            bounds,
            start,
            resets: text.resets,
            is_assigned: false,
        });
        Ok(())
    }

    fn stated_start(&mut self, at: VariableId, text: &VariableText) -> Result<()> {
        let ty = self.program.variables[at].ty;
        self.program.variables[at].start = text
            .start
            .as_ref()
            .map(|node| self.own_value(node, text.owner, Some(ty)))
            .transpose()?;
        Ok(())
    }

    /// A starting value or an `out when`: it depends on its owner's variables and on settings, and rolls nothing.
    fn own_value(&mut self, node: &ExprText, owner: Owner, ty: Option<Type>) -> Result<Expr> {
        let scope = Scope {
            own: Some(owner),
            ..Scope::default()
        };
        let value = self.in_scope(scope, |checker| checker.check(node, ty))?;
        if value.effects.rolls || value.effects.changes {
            let error = Diagnostic::new("this cannot roll dice or change anything")
                .at(&node.span)
                .hint("do that in `setup { ... }` or in a rule");
            let note = "a stat that holds dice is rolled each time that it is read; to roll it once, set a number in `setup`";
            return Err(error.note(note));
        }
        if self.reads_the_fight(&value, owner) {
            let error = Diagnostic::new("this cannot look at the rest of the fight").at(&node.span);
            return Err(error.hint("use only its own stats and the settings here"));
        }
        self.bounded(value)
    }

    /// Whether a value depends on anything that changes in play, other than its owner's variables.
    fn reads_the_fight(&self, value: &Expr, owner: Owner) -> bool {
        let is_shared = |variable: &Variable| {
            let leads_to_another = variable.ty == Type::Figure && value.ty != Type::Figure;
            !variable.is_input && (variable.owner != owner || leads_to_another)
        };
        let mut found = false;
        self.program.visit(value, &mut |part| {
            found |= match &part.kind {
                Kind::Round | Kind::IsStanding(_) | Kind::Pick(..) | Kind::CardsLeft(_) => true,
                Kind::Variable(variable, _) => is_shared(&self.program.variables[*variable]),
                _ => false,
            };
        });
        found
    }
}

/// Refuses a name that the language has a use for.
fn refuse_taken<'a>(mut declared: impl Iterator<Item = &'a Span>, taken: &[&str]) -> Result<()> {
    let Some(name) = declared.find(|name| names::position(taken, name.text()).is_some()) else {
        return Ok(());
    };
    let error = Diagnostic::new(format!("`{}` already has a meaning", name.text()));
    Err(error.at(name).hint("choose another name"))
}
