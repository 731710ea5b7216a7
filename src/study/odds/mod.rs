//! The distributions of dice or of rules, perhaps as some inputs vary.

mod answer;
mod inputs;
mod question;
mod substitute;

pub use self::answer::{AskedRoll, OddsAnswer, RollOdds};
use self::question::Question;
use super::threads::in_order;
use super::{Context, Effort, Grid, Overrides, Plan, Prefer, Study};
use crate::scenario::Scenario;
use crate::source::{Diagnostic, Location, Result, Span, limits};

/// So many points are checked before any is worked out, so that most mistakes are found at once.
const POINTS_CHECKED_FIRST: usize = 100;

pub struct OddsRequest {
    /// Each is dice, or anything that rules can say without a figure.
    pub expressions: Vec<Span>,
    /// A built-in game, a rules file, or a scenario whose rules, tables and settings to use.
    pub game: Option<Span>,
    /// Each is `NAME=VALUES` for a name in the expressions, or `PATH=VALUES` for an input of the game.
    pub vary: Vec<Span>,
    pub overrides: Overrides,
    /// Plain dice are worked out exactly, whatever this says.
    pub effort: Effort,
}

/// Each expression at each point of a grid. With nothing varied, the grid has one point.
struct Questions<'a> {
    expressions: &'a [Span],
    scenario: Scenario,
    grid: Grid,
}

impl Study for OddsRequest {
    type Answer = OddsAnswer;

    fn run(&self, context: &Context) -> Result<OddsAnswer> {
        limits::ROLLS.check(self.expressions.len())?;
        let scenario = self.scenario(context)?;
        let questions = Questions {
            grid: inputs::grid(&self.vary, &self.expressions, &scenario)?,
            expressions: &self.expressions,
            scenario,
        };
        limits::POINTS.check(questions.count())?;
        let mut warnings = context.warnings();
        warnings.add_new(&self.check(&questions)?);
        context.progress.ready(&Plan::default())?;

        let solved = questions.solve_all(self.effort, context)?;
        for odds in &solved {
            warnings.add_new(&odds.warnings);
        }
        let mut solved = solved.into_iter();
        let rolls = self.expressions.iter().map(|text| AskedRoll {
            name: text.text().trim().to_owned(),
            points: solved.by_ref().take(questions.grid.size).collect(),
        });
        Ok(OddsAnswer {
            rolls: rolls.collect(),
            grid: questions.grid,
            warnings: warnings.into_vec(),
        })
    }
}

impl OddsRequest {
    fn scenario(&self, context: &Context) -> Result<Scenario> {
        if let Some(game) = &self.game {
            return self.overrides.load_game(context.files, game);
        }
        let mut scenario = Scenario::blank(context.files, &Location::Disk("odds".into()));
        scenario.seed = self.overrides.seed.unwrap_or(scenario.seed);
        Ok(scenario)
    }

    /// Gives the warnings of each expression, from the first point at which it has any.
    fn check(&self, questions: &Questions) -> Result<Vec<Diagnostic>> {
        let mut warnings = Vec::new();
        for expression in 0..self.expressions.len() {
            let mut own = Vec::new();
            for point in 0..questions.grid.size.min(POINTS_CHECKED_FIRST) {
                let question = questions.at(expression, point)?;
                if own.is_empty() {
                    own = question.warnings();
                }
                if question.is_plain_dice() && self.effort.prefer == Prefer::Sample && point == 0 {
                    let message = "plain dice are always worked out exactly, so nothing is sampled";
                    warnings.push(Diagnostic::new(message));
                }
            }
            warnings.extend(own);
        }
        Ok(warnings)
    }
}

impl Questions<'_> {
    fn count(&self) -> usize {
        self.expressions.len() * self.grid.size
    }

    fn at(&self, expression: usize, point: usize) -> Result<Question> {
        let text = &self.expressions[expression];
        let (text, scenario) = inputs::apply(&self.grid, point, text, &self.scenario)?;
        Question::new(text, scenario).map_err(|error| self.blame(point, error))
    }

    /// All the points of the first expression, then those of the next.
    fn solve_all(&self, effort: Effort, context: &Context) -> Result<Vec<RollOdds>> {
        if self.count() == 1 {
            return Ok(vec![self.at(0, 0)?.solve(effort, 0, context)?]);
        }
        let effort = Effort {
            shared_by: self.count() as u64,
            ..effort
        };
        context.progress.begin(self.count() as u64, "points");
        in_order(self.count(), |job| {
            let point = job % self.grid.size;
            let question = self.at(job / self.grid.size, point)?;
            let odds = question.solve(effort, job as u64, &context.quiet());
            context.progress.advance(1);
            odds.map_err(|error| self.blame(point, error))
        })
    }

    fn blame(&self, point: usize, error: Diagnostic) -> Diagnostic {
        if self.grid.inputs.is_empty() {
            return error;
        }
        self.grid.blame(point, error)
    }
}
