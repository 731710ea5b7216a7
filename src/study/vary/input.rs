//! One input that is varied, and the values that it takes: `1..8`, `0..100:10`, `a,b,c` or `all`.

use crate::dice::Bounds;
use crate::fight::{Fight, Style};
use crate::rules::{Owner, Type};
use crate::scenario::{Assignment, AssignmentKind, Scenario, split, whole};
use crate::source::{Diagnostic, ErrorKind, Result, Source, Span, limits, names};
use crate::table::{CellKind, Choice};

/// `all` stands for the numbers of a range that is no longer than this.
const SMALL_RANGE: u64 = 101;

/// One thing that is varied.
pub struct Input {
    pub assignment: Assignment,
    pub values: Vec<String>,
    /// The same, with labels as the designer wrote them.
    pub written: Vec<String>,
}

impl Input {
    pub(super) fn parse(span: &Span, scenario: &Scenario) -> Result<Self> {
        let assignment = Assignment::parse(span)?;
        if assignment.value.text() == "all" {
            return every_value(assignment, scenario);
        }
        let mut values = Vec::new();
        for part in split(&assignment.value, ',') {
            match part.text() {
                "" => {
                    return Err(Diagnostic::new("a value is missing")
                        .at(&assignment.value)
                        .hint("write `1..8`, `0..100:10`, `a,b,c` or `all`"));
                }
                text if text.contains("..") && !text.contains(['/', '\\']) => {
                    values.extend(range(&part)?)
                }
                text => values.push(text.to_owned()),
            }
            limits::POINTS
                .check(values.len())
                .map_err(|error| error.at(&part))?;
        }
        Ok(Self::of(assignment, values))
    }

    fn of(assignment: Assignment, values: Vec<String>) -> Self {
        Self {
            assignment,
            written: values.clone(),
            values,
        }
    }

    fn of_flag(assignment: &Assignment) -> Self {
        Self::of(
            assignment.clone(),
            vec![false.to_string(), true.to_string()],
        )
    }

    fn of_small_range(assignment: &Assignment, bounds: Bounds) -> Result<Self> {
        if bounds.size() > SMALL_RANGE {
            return Err(no_short_list(assignment));
        }
        Ok(Self::of(assignment.clone(), listed(bounds, 1)?))
    }

    fn of_labels(assignment: Assignment, choice: &Choice) -> Result<Self> {
        limits::POINTS
            .check(choice.labels().len())
            .map_err(|error| error.at(&assignment.value))?;
        Ok(Self {
            assignment,
            values: choice.labels().to_vec(),
            written: choice.written().to_vec(),
        })
    }

    /// Leaves out the labels that only tables which the fight does not read have.
    fn playable(self, scenario: &Scenario) -> Self {
        let is_playable = |value: &usize| {
            let mut changed = scenario.clone();
            let bound = changed
                .assign(&self.assignment(*value))
                .and_then(|()| Fight::bind(&changed, Style::FAST));
            !bound.is_err_and(|error| error.kind() == ErrorKind::MissingLabel)
        };
        let kept: Vec<usize> = (0..self.values.len()).filter(is_playable).collect();
        if kept.is_empty() {
            return self;
        }
        let only_kept = |all: &[String]| kept.iter().map(|value| all[*value].clone()).collect();
        Self {
            values: only_kept(&self.values),
            written: only_kept(&self.written),
            ..self
        }
    }

    /// The path, followed by `+` if its values are amounts to add.
    pub fn label(&self) -> String {
        self.assignment.label()
    }

    /// What it is in a designer's words, such as `patrol's weapon`.
    pub fn title(&self) -> String {
        let Assignment { path, pattern, .. } = &self.assignment;
        let mut title = match (names::key(path[0].text()).as_str(), &path[1..]) {
            ("units" | "sides", [owner, name]) => names::owned_by(owner.text(), name.text()),
            ("settings", [name]) => names::spaced(name.text()),
            ("max_rounds", []) => "the limit of rounds".to_owned(),
            ("tables", [name]) => name.text().to_owned(),
            _ => return self.label(),
        };
        if let Some(labels) = pattern {
            let labels: Vec<&str> = labels.iter().map(Span::text).collect();
            title += &format!("[{}]", labels.join(","));
        }
        match self.assignment.kind {
            AssignmentKind::Set => title,
            AssignmentKind::Add => format!("added to {title}"),
            AssignmentKind::Subtract => format!("taken from {title}"),
        }
    }

    /// Whether a warning points at this input.
    pub fn is_place_of(&self, warning: &Diagnostic) -> bool {
        let own = &self.assignment.span.source;
        warning.span().is_some_and(|span| {
            span.source.name == own.name
                && span.source.text.starts_with(self.assignment.span.text())
        })
    }

    /// The values, if all are numbers.
    pub fn numbers(&self) -> Option<Vec<i64>> {
        self.values.iter().map(|value| value.parse().ok()).collect()
    }

    pub(super) fn assignment(&self, value: usize) -> Assignment {
        let label = self.label();
        let place = &self.assignment.span.source.name;
        let line = Source::line(place, format!("{label}={}", self.values[value]));
        let start = label.len() + 1;
        Assignment {
            value: line.part(start..line.text().len()),
            ..self.assignment.clone()
        }
    }
}

fn range(span: &Span) -> Result<Vec<String>> {
    let text = span.text();
    let dots = text.find("..").unwrap_or(0);
    let colon = text.rfind(':').filter(|at| text[..*at].contains(".."));
    let number = |range, what, bounds| whole(&span.part(range).trimmed(), what, bounds);
    let low = number(0..dots, "the start of a range", Bounds::ANY)?;
    let high = number(
        dots + 2..colon.unwrap_or(text.len()),
        "the end of a range",
        Bounds::new(low, i64::MAX),
    )?;
    let step = colon.map_or(Ok(1), |colon| {
        number(colon + 1..text.len(), "the step", Bounds::new(1, i64::MAX))
    })?;
    listed(Bounds::new(low, high), step as u64).map_err(|error| error.at(span))
}

fn listed(bounds: Bounds, step: u64) -> Result<Vec<String>> {
    limits::POINTS.check(bounds.size().div_ceil(step))?;
    Ok(bounds
        .values()
        .step_by(step as usize)
        .map(|value| value.to_string())
        .collect())
}

/// What `all` stands for.
fn every_value(assignment: Assignment, scenario: &Scenario) -> Result<Input> {
    if assignment.is_relative() {
        return Err(no_short_list(&assignment));
    }
    let path = match names::key(assignment.path[0].text()).as_str() {
        "encounter" if assignment.path.len() > 2 => assignment.within_encounter().path,
        _ => assignment.path.clone(),
    };
    let section = names::key(path[0].text());
    match (section.as_str(), &path[1..], &assignment.pattern) {
        ("settings", [name, ..], _) => {
            every_value_of_variable(&assignment, Owner::Fight, name, scenario)
        }
        ("units", [_, name, ..], _) => {
            every_value_of_variable(&assignment, Owner::Figure, name, scenario)
        }
        ("tables", [name], Some(pattern)) => {
            let rules = scenario.rules()?;
            let table = &rules.tables[rules.table(name)?];
            let kind = table
                .kind_named_by(pattern)
                .map_err(|error| error.at(&assignment.span))?;
            every_value_of_cell(&assignment, kind)
        }
        _ => Err(no_short_list(&assignment)),
    }
}

fn every_value_of_cell(assignment: &Assignment, kind: &CellKind) -> Result<Input> {
    match kind {
        CellKind::Code(choice, _) => Input::of_labels(assignment.clone(), choice),
        CellKind::Flag => Ok(Input::of_flag(assignment)),
        CellKind::Needed(contest) | CellKind::NeededOnce(contest) => {
            Input::of_small_range(assignment, contest.dice.bounds())
        }
        _ => Err(no_short_list(assignment)),
    }
}

fn every_value_of_variable(
    assignment: &Assignment,
    owner: Owner,
    name: &Span,
    scenario: &Scenario,
) -> Result<Input> {
    let program = scenario.rules()?.program;
    let variables: Vec<_> = program.inputs(owner).collect();
    let known = || variables.iter().map(|variable| &variable.family.name);
    let Some(at) = names::position(known(), name.text()) else {
        if name.text() == "count" {
            return Err(no_short_list(assignment));
        }
        let what = if owner == Owner::Fight {
            "setting"
        } else {
            "stat"
        };
        return Err(names::unknown(what, name.text(), known()).at(name));
    };
    match variables[at].ty {
        Type::Choice(choice) => {
            let input = Input::of_labels(assignment.clone(), &program.choices[choice])?;
            if program.tables_agree_on(choice) {
                return Ok(input);
            }
            Ok(input.playable(scenario))
        }
        Type::Flag => Ok(Input::of_flag(assignment)),
        Type::Number => Input::of_small_range(assignment, variables[at].bounds),
        _ => Err(no_short_list(assignment)),
    }
}

fn no_short_list(assignment: &Assignment) -> Diagnostic {
    Diagnostic::new("`all` needs an input with a short list of values")
        .at(&assignment.value)
        .hint("give a range such as `1..8`")
}
