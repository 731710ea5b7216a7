//! Checking a whole file: its names, its variables and its top-level steps.

use super::scope::{Gives, Scope};
use super::{Checker, builtin, distinct};
use crate::dice::Bounds;
use crate::rules::syntax::ExprText;
use crate::rules::{Expr, NOT_STATS, Owner, Type};
use crate::source::{Diagnostic, Mistakes, Result, Span, names};

/// What a metric means by these cannot be changed.
const NOT_TALLIES: [&str; 2] = ["out", "wins"];

impl Checker<'_> {
    pub(super) fn declare_all(&mut self) -> Result<()> {
        let file = self.file;
        self.check_names()?;
        for text in &file.tallies {
            let tally = self.family(text)?;
            self.program.tallies.push(tally);
        }
        for deck in &file.decks {
            self.declare_deck(deck)?;
        }
        // Those with a stated kind come first, so that any default can use them.
        let (stated, inferred): (Vec<_>, Vec<_>) =
            file.variables.iter().partition(|text| text.kind.is_some());
        let mut firsts = Vec::new();
        for text in stated.iter().chain(&inferred) {
            firsts.push(self.declare_variable(text)?);
        }
        let mut mistakes = Mistakes::default();
        for (first, text) in firsts.into_iter().zip(stated) {
            mistakes.keep(self.stated_start(first, text));
        }
        for node in &file.out {
            let condition = self.out_condition(node);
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
        mistakes.keep(self.declare_measures());
        mistakes.finish()
    }

    fn check_names(&self) -> Result<()> {
        let file = self.file;
        let of = |owner: Owner| {
            let variables = file.variables.iter().map(|it| (it.owner, &it.family.name));
            let decks = file.decks.iter().map(|it| (it.owner, &it.name));
            let own = variables.chain(decks).filter(move |(own, _)| *own == owner);
            own.map(|(_, name)| name)
        };
        distinct("stat or variable", of(Owner::Figure))?;
        distinct("variable", of(Owner::Side))?;
        distinct("setting, variable or deck", of(Owner::Fight))?;
        let tallies = || file.tallies.iter().map(|tally| &tally.name);
        distinct("tally", tallies())?;
        let totals = file.totals.iter().map(|total| &total.name);
        let ratios = file.ratios.iter().map(|ratio| &ratio.name);
        let reported = tallies().chain(totals).chain(ratios);
        distinct("tally, total or ratio", reported.clone())?;
        let rules = || file.rules.iter().map(|rule| &rule.name);
        distinct("rule", rules())?;
        refuse_taken(of(Owner::Figure), &NOT_STATS)?;
        refuse_taken(of(Owner::Fight), &["round"])?;
        refuse_taken(reported, &NOT_TALLIES)?;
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
        let scope = Scope::of(Owner::Side);
        let condition = self.in_scope(scope, |checker| checker.check(node, Some(Type::Flag)))?;
        if condition.effects.rolls || condition.effects.changes {
            let error = Diagnostic::new("`wins when` cannot roll dice or change anything");
            let hint = "do that at the end of `round`, and keep the result in a `side` variable";
            return Err(error.at(&node.span).hint(hint));
        }
        self.bounded(condition)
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
