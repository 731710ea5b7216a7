//! `--vary PATH=VALUES`, and the grid of scenarios that several of them make.

use serde_json::{Map, Value, json};

use crate::dice::Bounds;
use crate::fight::{Fight, Style};
use crate::rules::{Owner, Type};
use crate::scenario::{Assignment, Scenario, split, whole};
use crate::source::{Diagnostic, ErrorKind, Result, Source, Span, limits, names};
use crate::table::{CellKind, Choice};

/// One thing that is varied.
pub struct Input {
    pub assignment: Assignment,
    pub values: Vec<String>,
    /// The same, with labels as the designer wrote them.
    pub written: Vec<String>,
}

/// Every combination of the inputs' values. The last input changes fastest.
pub struct Grid {
    pub inputs: Vec<Input>,
    pub size: usize,
}

impl Input {
    fn parse(span: &Span, scenario: &Scenario) -> Result<Self> {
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

    /// The values, if all are numbers.
    pub fn numbers(&self) -> Option<Vec<i64>> {
        self.values.iter().map(|value| value.parse().ok()).collect()
    }

    fn assignment(&self, value: usize) -> Assignment {
        let (start, line) = (
            self.label().len() + 1,
            Source::line("--vary", format!("{}={}", self.label(), self.values[value])),
        );
        Assignment {
            value: line.part(start..line.text().len()),
            ..self.assignment.clone()
        }
    }
}

fn range(span: &Span) -> Result<Vec<String>> {
    let text = span.text();
    let (dots, colon) = (
        text.find("..").unwrap_or(0),
        text.rfind(':').filter(|at| text[..*at].contains("..")),
    );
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
    const SMALL_RANGE: u64 = 101;
    let rules = scenario.rules()?;
    let of = |values: Vec<String>| Input::of(assignment.clone(), values);
    let flags = || of(vec!["false".to_owned(), "true".to_owned()]);
    let refusal = || {
        Diagnostic::new("`all` needs an input with a short list of values")
            .at(&assignment.value)
            .hint("give a range such as `1..8`")
    };
    let (owner, name) = match (
        names::key(assignment.path[0].text()).as_str(),
        &assignment.path[1..],
        &assignment.pattern,
    ) {
        _ if assignment.is_relative() => return Err(refusal()),
        ("settings", [name], None) => (Owner::Fight, name),
        ("units", [_, name], None) => (Owner::Figure, name),
        ("tables", [name], Some(pattern)) => {
            let table = &rules.tables[rules.table(name)?];
            return match table.kind(
                table
                    .matching(pattern)
                    .map_err(|error| error.at(&assignment.span))?[0],
            ) {
                CellKind::Code(choice, _) => Input::of_labels(assignment.clone(), choice),
                CellKind::Flag => Ok(flags()),
                CellKind::Needed(contest) | CellKind::NeededOnce(contest)
                    if contest.dice.bounds().size() <= SMALL_RANGE =>
                {
                    listed(contest.dice.bounds(), 1).map(of)
                }
                _ => Err(refusal()),
            };
        }
        _ => return Err(refusal()),
    };
    let known = || rules.program.inputs(owner).map(|input| &input.name);
    let Some(variable) =
        names::position(known(), name.text()).and_then(|at| rules.program.inputs(owner).nth(at))
    else {
        let kind = if owner == Owner::Fight {
            "setting"
        } else {
            "stat"
        };
        return Err(if name.text() == "count" {
            refusal()
        } else {
            names::unknown(kind, name.text(), known()).at(name)
        });
    };
    match variable.ty {
        Type::Choice(choice) => {
            let input = Input::of_labels(assignment.clone(), &rules.program.choices[choice])?;
            Ok(if rules.program.tables_agree_on(choice) {
                input
            } else {
                input.playable(scenario)
            })
        }
        Type::Flag => Ok(flags()),
        Type::Number if variable.bounds.size() <= SMALL_RANGE => listed(variable.bounds, 1).map(of),
        _ => Err(refusal()),
    }
}

impl Grid {
    pub fn parse(spans: &[Span], scenario: &Scenario) -> Result<Self> {
        let inputs: Vec<Input> = spans
            .iter()
            .map(|span| Input::parse(span, scenario))
            .collect::<Result<_>>()?;
        for (at, input) in inputs.iter().enumerate() {
            if inputs[..at]
                .iter()
                .any(|earlier| names::key(&earlier.label()) == names::key(&input.label()))
            {
                return Err(Diagnostic::new("this is varied twice")
                    .at(&input.assignment.span)
                    .hint("give all its values in one `--vary`"));
            }
        }
        let size = inputs.iter().fold(1, |size: usize, input| {
            size.saturating_mul(input.values.len())
        });
        limits::POINTS.check(size).map_err(|error| {
            error.hint("vary fewer inputs, or take larger steps as in `0..100:10`")
        })?;
        Ok(Self { inputs, size })
    }

    /// For each input, the place of its value at a point.
    pub fn places(&self, mut point: usize) -> Vec<usize> {
        let mut places = vec![0; self.inputs.len()];
        for (place, input) in places.iter_mut().zip(&self.inputs).rev() {
            (*place, point) = (point % input.values.len(), point / input.values.len());
        }
        places
    }

    pub fn point(&self, places: &[usize]) -> usize {
        self.inputs
            .iter()
            .zip(places)
            .fold(0, |point, (input, place)| {
                point * input.values.len() + place
            })
    }

    pub fn assignments(&self, point: usize) -> Vec<Assignment> {
        self.inputs
            .iter()
            .zip(self.places(point))
            .map(|(input, place)| input.assignment(place))
            .collect()
    }

    pub fn scenario(&self, base: &Scenario, point: usize) -> Result<Scenario> {
        let mut scenario = base.clone();
        self.assignments(point)
            .iter()
            .try_for_each(|assignment| scenario.assign(assignment))?;
        Ok(scenario)
    }

    /// A point as `--set` would give it.
    pub fn settings(&self, point: usize) -> Vec<String> {
        self.assignments(point)
            .iter()
            .map(|each| format!("{}={}", each.label(), each.value.text()))
            .collect()
    }

    /// The same, with labels as the designer wrote them.
    pub fn written_settings(&self, point: usize) -> Vec<String> {
        let places = self.inputs.iter().zip(self.places(point));
        places
            .map(|(input, place)| format!("{}={}", input.label(), input.written[place]))
            .collect()
    }

    pub fn to_json(&self, point: usize) -> Map<String, Value> {
        let value = |text: &str| {
            text.parse::<i64>()
                .map(Value::from)
                .or(text.parse::<bool>().map(Value::from))
                .unwrap_or(json!(text))
        };
        self.assignments(point)
            .iter()
            .map(|each| (each.label(), value(each.value.text())))
            .collect()
    }

    /// Says at which point something went wrong.
    pub fn blame(&self, point: usize, error: Diagnostic) -> Diagnostic {
        error.note(format!("with {}", self.settings(point).join(" and ")))
    }
}
