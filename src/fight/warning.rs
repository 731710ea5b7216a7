//! Inputs that cannot affect a fight, fights that nobody can win, and ranges that no chance can have.

use std::sync::Arc;

use indexmap::IndexMap;

use super::Fight;
use super::bind::Findings;
use super::given::{Given, Holding, Typed};
use super::resolve::ResolvedScenario;
use crate::outcome::MetricName;
use crate::outcome::SideId;
use crate::scenario::ValueOrigin;
use crate::source::{Diagnostic, ErrorKind, names};

pub(super) fn of_inputs(resolved: &ResolvedScenario, findings: &Findings) -> Vec<Diagnostic> {
    let mut warnings = resolved.warnings.clone();
    let by_encounter = resolved.encounters.iter().flat_map(|it| &it.changes);
    let changes = resolved.changes.values().chain(by_encounter);
    for values in [&resolved.given].into_iter().chain(changes) {
        warnings.extend(unread_lines(resolved, values, findings));
        warnings.extend(doubts_about_dice(values));
    }
    warnings.extend(set_too_late(resolved));
    for (span, table, cells) in &resolved.rules.edited {
        if !cells.iter().any(|cell| findings.readable[*table][*cell]) {
            let cells = if cells.len() == 1 {
                "this cell"
            } else {
                "these cells"
            };
            warnings.push(
                Diagnostic::new("this edit cannot affect this fight")
                    .of_kind(ErrorKind::UnreadInput)
                    .at(span)
                    .hint(format!("no rule will read {cells}")),
            );
        }
    }
    for (span, table) in &resolved.rules.replaced {
        // A scenario that names all of a designer's tables cannot be expected to use each.
        if resolved.rules.replaced.len() == 1 && !findings.readable[*table].contains(&true) {
            warnings.push(
                Diagnostic::new("this table cannot affect this fight")
                    .of_kind(ErrorKind::UnreadInput)
                    .at(span)
                    .hint("no rule will read it"),
            );
        }
    }
    warnings
}

/// A line that gives several labels at once is only in vain if none of them is read.
fn unread_lines(
    resolved: &ResolvedScenario,
    values: &IndexMap<Holding, Given>,
    findings: &Findings,
) -> Vec<Diagnostic> {
    let mut lines: IndexMap<_, Vec<Holding>> = IndexMap::new();
    let is_typed = |(_, given): &(&Holding, &Given)| given.origin == ValueOrigin::Scenario;
    for (holding, Given { span, .. }) in values.iter().filter(is_typed) {
        let line = (Arc::as_ptr(&span.source), span.range.start, holding.holder);
        lines.entry(line).or_default().push(*holding);
    }
    lines.retain(|_, holdings| !holdings.iter().any(|it| findings.read.contains(it)));
    let warning = |holdings: Vec<Holding>| {
        let first = holdings[0];
        let family = &resolved.rules.program.variables[first.variable].family;
        let title = match holdings.len() {
            1 => resolved.title(first),
            _ => resolved.titled(&family.name, first),
        };
        let kind = match resolved.unit_of(first) {
            Some(_) => ErrorKind::UnreadStat,
            None => ErrorKind::UnreadInput,
        };
        Diagnostic::new(format!("{title} cannot affect this fight"))
            .of_kind(kind)
            .at(&values[&first].span)
            .hint("no rule will read it, with these units and settings")
    };
    lines.into_values().map(warning).collect()
}

/// The lines of an encounter's `set` that change a unit of an earlier one.
fn set_too_late(resolved: &ResolvedScenario) -> Vec<Diagnostic> {
    let Some(encounters) = &resolved.encounters else {
        return Vec::new();
    };
    let mut warnings = IndexMap::new();
    for (at, changes) in encounters.changes.iter().enumerate() {
        for (holding, given) in changes {
            if let Some(unit) = resolved.unit_of(*holding)
                && let Some(own) = encounters.of_unit[unit].filter(|own| *own < at)
            {
                let name = &resolved.forces.units[unit].name;
                let title = &encounters.titles[own];
                let warning = Diagnostic::new(format!("`{name}` has left before this is set"))
                    .at(&given.span)
                    .hint(format!("it takes part only in “{title}”, so set it there"));
                warnings.entry((at, unit)).or_insert(warning);
            }
        }
    }
    warnings.into_values().collect()
}

/// Of dice that other tools read differently. The same dice are told of once.
fn doubts_about_dice(values: &IndexMap<Holding, Given>) -> Vec<Diagnostic> {
    let mut doubts = IndexMap::new();
    for given in values.values() {
        let Some(Typed::Dice(dice)) = &given.value else {
            continue;
        };
        for doubt in dice.warnings() {
            let placed = || doubt.clone().moved_to(&given.span);
            doubts.entry(doubt.message()).or_insert_with(placed);
        }
    }
    doubts.into_values().collect()
}

/// One unit that is out may be meant, as a reserve or a casualty. A whole side ends the fight before it begins.
pub(super) fn sides_that_start_out(
    resolved: &ResolvedScenario,
    findings: &Findings,
) -> Vec<Diagnostic> {
    let conditions: Vec<String> = resolved
        .rules
        .program
        .out
        .iter()
        .map(|out| format!("`{}`", out.span.text()))
        .collect();
    let warning = |(side, name): (SideId, &String)| {
        let (first, _) = resolved.forces.units_on(side).next()?;
        resolved
            .forces
            .units_on(side)
            .all(|(unit, _)| findings.start_out.contains(&unit))
            .then(|| {
                Diagnostic::new(format!("`{name}` is out before the fight begins"))
                    .at(&resolved.unit_spans[first])
                    .hint(format!(
                        "its stats already make {} true",
                        conditions.join(" or ")
                    ))
            })
    };
    resolved
        .forces
        .sides
        .iter_enumerated()
        .filter_map(warning)
        .collect()
}

pub(super) fn nobody_can_win(
    resolved: &ResolvedScenario,
    findings: &Findings,
) -> Option<Diagnostic> {
    let forces = &resolved.forces;
    let can_lose = |side: SideId| {
        let mut all = 0;
        let mut mortal = 0;
        for (at, unit) in forces.units_on(side) {
            all += unit.figures.len();
            if findings.can_fall[at] {
                mortal += unit.figures.len();
            }
        }
        let threshold = resolved.breaks_at[side].map(|threshold| threshold.of(all));
        mortal >= threshold.map_or(all, |threshold| threshold as usize)
    };
    let lasting: Vec<&String> = forces
        .sides
        .iter_enumerated()
        .filter(|(side, _)| !can_lose(*side))
        .map(|(_, name)| name)
        .collect();
    let has_other_ways =
        resolved.winner_at_limit.is_some() || !resolved.rules.program.wins.is_empty();
    if lasting.len() < 2 || has_other_ways {
        return None;
    }
    let warning = Diagnostic::new(format!(
        "nobody can win this fight, because none of these can be put out: {}",
        names::list(lasting)
    ))
    .of_kind(ErrorKind::CannotBeWon);
    let read = resolved
        .rules
        .tables
        .iter()
        .zip(&findings.readable)
        .flat_map(|(table, readable)| {
            (0..readable.len())
                .filter(|cell| readable[*cell])
                .map(move |cell| (table, cell))
        });
    let impossible = read
        .filter(|(table, cell)| table.kind(*cell).is_chance() && table.worth(*cell) == Some(0.0));
    let cells: Vec<String> = impossible
        .map(|(table, cell)| format!("{} is `{}`", table.cell_title(cell), table.text(cell)))
        .collect();
    Some(match resolved.rules.program.out.first() {
        None => warning.note("the rules have no `out when`"),
        Some(_) if !cells.is_empty() => warning.note(format!(
            "no roll can meet what is needed to hit: {}",
            names::list(cells)
        )),
        Some(out) => warning.note(format!(
            "with these stats and tables, no rule will ever make `{}` true",
            out.span.text()
        )),
    })
}

impl Fight {
    /// A warning for a range that a chance cannot have.
    pub fn doubt_about_range(
        &self,
        metric: &MetricName,
        ends: [Option<f64>; 2],
    ) -> Option<Diagnostic> {
        let is_chance = self.is_event(metric).ok()?;
        percent_sign_missing(metric, ends).filter(|_| is_chance)
    }
}

/// `max = 10` for a chance is most likely meant as 10%, and would let anything pass.
pub(super) fn percent_sign_missing(
    chance: &MetricName,
    ends: [Option<f64>; 2],
) -> Option<Diagnostic> {
    let end = ends.into_iter().flatten().find(|end| *end > 1.0)?;
    let warning = Diagnostic::new(format!(
        "`{chance}` is a chance, which is never above 1, and its range has {end}"
    ));
    Some(
        warning
            .at(chance.span())
            .hint(format!("for {end} in a hundred, write \"{end}%\"")),
    )
}
