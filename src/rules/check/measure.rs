//! Checking totals and ratios, and who a tally is counted against.

use super::Checker;
use crate::rules::syntax::{CountText, ExprText, RatioText, TotalText};
use crate::rules::{Count, Expr, Ratio, Total, Type};
use crate::source::{Diagnostic, Mistakes, Result, limits, names};

impl Checker<'_> {
    pub(super) fn declare_measures(&mut self) -> Result<()> {
        let file = self.file;
        let totals = file.totals.iter().map(|total| &total.name);
        let mut declared = totals.chain(file.ratios.iter().map(|ratio| &ratio.name));
        if let Some(beyond) = declared.nth(limits::MEASURES.most as usize) {
            return Err(limits::MEASURES.exceeded().at(beyond));
        }
        self.program.totals =
            Mistakes::collect(file.totals.iter().map(|text| self.declared_total(text)))?;
        self.program.ratios =
            Mistakes::collect(file.ratios.iter().map(|text| self.declared_ratio(text)))?;
        Ok(())
    }

    fn declared_total(&self, text: &TotalText) -> Result<Total> {
        let mut parts: Vec<String> = Vec::new();
        for part in &text.parts {
            for name in self.tallies_named(part, &[])? {
                let holds = |whole: &str, one: &str| one.split('[').next() == Some(whole);
                let overlaps =
                    |known: &String| *known == name || holds(known, &name) || holds(&name, known);
                if parts.iter().any(overlaps) {
                    let error = Diagnostic::new(format!("this total counts `{name}` already"));
                    return Err(error.at(&part.name).hint("name each tally once"));
                }
                parts.push(name);
            }
        }
        Ok(Total {
            name: text.name.text().to_owned(),
            parts,
        })
    }

    fn declared_ratio(&self, text: &RatioText) -> Result<Ratio> {
        let name = text.name.text();
        let title = text.title.as_ref().map(|title| title.text().to_owned());
        Ok(Ratio {
            name: name.to_owned(),
            title: title.unwrap_or_else(|| name.replace('_', " ")),
            value: self.counts(&text.value)?,
            per: self.counts(&text.per)?,
            is_percent: text.is_percent,
        })
    }

    fn counts(&self, texts: &[CountText]) -> Result<Vec<Count>> {
        let totals = self.program.totals.iter().map(|total| total.name.as_str());
        let others: Vec<&str> = totals.chain(["out", "rounds"]).collect();
        let mut counts = Vec::new();
        for text in texts {
            let is_tally = names::position(&self.program.tallies, text.name.text()).is_some();
            let is_bare = !is_tally && text.labels.is_empty();
            match names::position(&others, text.name.text()).filter(|_| is_bare) {
                Some(at) if at + 1 == others.len() => counts.push(Count::Rounds),
                Some(at) => counts.push(Count::Own(others[at].to_owned())),
                None => counts.extend(
                    self.tallies_named(text, &others)?
                        .into_iter()
                        .map(Count::Own),
                ),
            }
            let size = limits::COUNTS_IN_A_RATIO.check(counts.len());
            size.map_err(|error| error.at(&text.name))?;
        }
        Ok(counts)
    }

    /// The whole tally, or its values for the labels that are given. `others` could have stood in its place.
    fn tallies_named(&self, text: &CountText, others: &[&str]) -> Result<Vec<String>> {
        let tallies = &self.program.tallies;
        let Some(tally) = names::position(tallies, text.name.text()) else {
            let known = tallies.iter().map(|tally| tally.name.as_str());
            let known = known.chain(others.iter().copied());
            return Err(names::unknown("tally", text.name.text(), known).at(&text.name));
        };
        let family = &tallies[tally];
        if text.labels.is_empty() {
            return Ok(vec![family.name.clone()]);
        }
        let places = family.places(&text.labels)?.into_iter();
        Ok(places.map(|place| family.name_at(place)).collect())
    }

    /// It is only worked out for the report of who did what to whom, so it must not be able to change the fight.
    pub(super) fn target_of_tally(&mut self, tally: usize, node: &ExprText) -> Result<Expr> {
        let target = self.check(node, Some(Type::Figure))?;
        if target.effects.rolls || target.effects.changes {
            let error =
                Diagnostic::new("what follows `against` cannot roll dice or change anything");
            return Err(error
                .at(&node.span)
                .hint("name the figure with `let` first"));
        }
        if !self.program.tallies_with_targets.contains(&tally) {
            self.program.tallies_with_targets.push(tally);
        }
        Ok(target)
    }
}
