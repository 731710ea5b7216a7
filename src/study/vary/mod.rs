//! The grid of scenarios that comes of varying some inputs.

mod input;
mod present;
mod preview;

pub use input::Input;
use serde_json::{Map, Value};

use crate::scenario::{Assignment, Scenario};
use crate::source::{Diagnostic, ErrorKind, Result, Span, limits, names};

/// Every combination of the inputs' values. The last input changes fastest.
pub struct Grid {
    pub inputs: Vec<Input>,
    pub size: usize,
}

impl Grid {
    pub fn parse(spans: &[Span], scenario: &Scenario) -> Result<Self> {
        let inputs: Vec<Input> = spans
            .iter()
            .map(|span| Input::parse(span, scenario))
            .collect::<Result<_>>()?;
        let mut labels = std::collections::HashSet::new();
        for input in &inputs {
            if !labels.insert(names::key(&input.label())) {
                let error = Diagnostic::new("this is varied twice").at(&input.assignment.span);
                return Err(error.of_kind(ErrorKind::VariedTwice));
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
            *place = point % input.values.len();
            point /= input.values.len();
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
        for assignment in self.assignments(point) {
            scenario.assign(&assignment)?;
        }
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
                .unwrap_or(Value::from(text))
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
