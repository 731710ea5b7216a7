//! What binding a few points of a grid shows before any trial.

use super::{Grid, Input};
use crate::fight::{Fight, Style};
use crate::outcome::Inputs;
use crate::scenario::Scenario;
use crate::source::{Diagnostic, ErrorKind, Result, names};
use crate::study::Effort;

/// So many values of an input are tried, and then its last.
const MOST_VALUES_TRIED: usize = 40;
const MOST_POINTS_COMPARED: usize = 200;

pub struct GridPreview {
    /// Those that hold at every point that was tried.
    pub warnings: Vec<Diagnostic>,
    /// The one with the most metrics.
    pub fight: Fight,
    /// Of the scenario as it stands, or of the first point if it cannot be played without one.
    pub inputs: Inputs,
    pub is_playable_as_it_stands: bool,
}

impl Grid {
    /// Binds a point for each value of each input, so that a bad one is refused at once.
    pub fn preview(&self, scenario: &Scenario, effort: Effort) -> Result<GridPreview> {
        let bind = |point: usize| {
            self.scenario(scenario, point)
                .and_then(|changed| effort.bind(&changed))
                .map_err(|error| self.blame(point, error))
        };
        let mut fullest = bind(0)?;
        let mut warnings = fullest.warnings.clone();
        for point in self.diagonal().skip(1) {
            let fight = bind(point)?;
            warnings.retain(|warning| fight.warnings.iter().any(|other| other.is_same_as(warning)));
            if fight.readouts.len() > fullest.readouts.len() {
                fullest = fight;
            }
        }
        for (place, input) in self.inputs.iter().enumerate() {
            let is_reported = warnings.iter().any(|warning| input.is_place_of(warning));
            if !is_reported && self.cannot_matter(scenario, place) {
                let message = format!(
                    "`{}` cannot affect this fight",
                    input.assignment.span.text().trim()
                );
                let warning = Diagnostic::new(message).of_kind(ErrorKind::UnreadInput);
                warnings.push(
                    warning
                        .at(&input.assignment.span)
                        .hint("each of these values gives the very same fight"),
                );
            }
        }
        let own_inputs = effort
            .bind(scenario)
            .and_then(|fight| fight.inputs(scenario));
        let is_playable_as_it_stands = own_inputs.is_ok();
        let inputs = own_inputs.or_else(|_| bind(0)?.inputs(&self.scenario(scenario, 0)?))?;
        Ok(GridPreview {
            warnings,
            fight: fullest,
            inputs,
            is_playable_as_it_stands,
        })
    }

    /// Whether the fight is the same for each value of an input, at every point or at many that are spread over the grid.
    fn cannot_matter(&self, scenario: &Scenario, input: usize) -> bool {
        let Input {
            assignment, values, ..
        } = &self.inputs[input];
        let is_of_the_run =
            names::position(["seed", "trials"], assignment.path[0].text()).is_some();
        if is_of_the_run || values.len() < 2 {
            return false;
        }
        let bind =
            |point: usize| Fight::bind(&self.scenario(scenario, point).ok()?, Style::FAST).ok();
        let is_as_with_first_value = |point: usize| {
            let mut places = self.places(point);
            if std::mem::take(&mut places[input]) == 0 {
                return true;
            }
            let fights = bind(point).zip(bind(self.point(&places)));
            fights.is_some_and(|(one, other)| one.is_same_as(&other))
        };
        let stride = self.size.div_ceil(MOST_POINTS_COMPARED);
        (0..self.size)
            .rev()
            .step_by(stride)
            .all(is_as_with_first_value)
    }

    /// The point with every input at its first value, then at its second, and so on. A short input stays at its last.
    fn diagonal(&self) -> impl Iterator<Item = usize> {
        let lengths = || self.inputs.iter().map(|input| input.values.len());
        let longest = lengths().max().unwrap_or(1);
        let steps =
            (0..longest).filter(move |step| *step < MOST_VALUES_TRIED || step + 1 == longest);
        steps.map(move |step| {
            let places: Vec<usize> = lengths().map(|length| step.min(length - 1)).collect();
            self.point(&places)
        })
    }
}
