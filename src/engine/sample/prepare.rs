//! Choosing a backend by what the pilot counted, and preparing it.

use super::Backend;
use super::batch::BatchShape;
use super::dice_tables::DiceTables;
use super::markov::MarkovSampler;
use super::native::{self, CompileError, NativeCode};
use super::pilot::Pilot;
use super::plan::CodePlan;
use super::random_words::Stream;
use crate::engine::budget::Budget;
use crate::fight::Fight;
use crate::source::{Cancel, Diagnostic, ErrorKind, Result};

/// Longer code is compiled as it is. The optimiser's work grows with the operations times the slots.
const MOST_OPTIMISED_OPS: usize = 30_000;
const MOST_OPTIMISED_SIZE: usize = 20_000_000;

pub enum PreparedBackend<'a> {
    Walk,
    Interpreter,
    /// With no native code the interpreter follows the plan, and draws the same numbers.
    Planned {
        plan: Box<CodePlan>,
        code: Option<Box<NativeCode>>,
    },
    Markov(Box<MarkovSampler<'a>>),
}

/// What a backend is prepared from.
pub struct Preparation<'a, 'b> {
    pub fight: &'a Fight,
    pub dice: &'b DiceTables,
    pub pilot: &'b Pilot,
    pub cancel: &'b Cancel,
    pub stream: Stream,
    pub trials: u64,
}

impl<'a> Preparation<'a, '_> {
    pub fn fastest(&self, warnings: &mut Vec<Diagnostic>) -> Result<PreparedBackend<'a>> {
        let budget = self.pilot.budget_for_markov(self.trials);
        if let Some(markov) = budget.and_then(|budget| self.markov(budget)) {
            return Ok(markov);
        }
        let mut budget = self
            .pilot
            .budget_for_compiling(self.trials)
            .until(self.cancel);
        if native::pay(&self.fight.code, &mut budget).is_err() {
            return Ok(PreparedBackend::Interpreter);
        }
        let plan = if self
            .pilot
            .is_worth_optimising(self.fight.code.ops.len(), self.trials)
        {
            self.best_plan()?
        } else {
            self.plain_plan()
        };
        let code = NativeCode::compile(&plan, BatchShape::for_run_of(self.fight));
        warnings.extend(code.as_ref().err().and_then(CompileError::warning));
        let code = code.ok().map(Box::new);
        Ok(PreparedBackend::Planned { plan, code })
    }

    pub fn forced(&self, backend: Backend) -> Result<PreparedBackend<'a>> {
        let refusal = || {
            Diagnostic::new("this fight cannot be sampled that way")
                .of_kind(ErrorKind::BackendUnavailable)
        };
        match backend {
            Backend::Walk => Ok(PreparedBackend::Walk),
            Backend::Interpreter => Ok(PreparedBackend::Planned {
                plan: self.best_plan()?,
                code: None,
            }),
            Backend::Markov => self.markov(Budget::CHEAP).ok_or_else(refusal),
            Backend::Native => {
                let refusal = |error: CompileError| refusal().note(error.to_string());
                let paid = native::pay(&self.fight.code, &mut Budget::MOST.clone());
                paid.map_err(|_| refusal(CompileError::TooLarge))?;
                let plan = self.best_plan()?;
                let code = NativeCode::compile(&plan, BatchShape::for_run_of(self.fight))
                    .map_err(refusal)?;
                let code = Some(Box::new(code));
                Ok(PreparedBackend::Planned { plan, code })
            }
        }
    }

    fn markov(&self, budget: Budget) -> Option<PreparedBackend<'a>> {
        let budget = budget.until(self.cancel);
        let markov = MarkovSampler::build(self.fight, self.pilot, self.trials, budget)?;
        Some(PreparedBackend::Markov(Box::new(markov)))
    }

    fn plain_plan(&self) -> Box<CodePlan> {
        Box::new(CodePlan::plain(self.fight.clone(), self.dice.clone()))
    }

    fn best_plan(&self) -> Result<Box<CodePlan>> {
        let code = &self.fight.code;
        if code.ops.len() > MOST_OPTIMISED_OPS || code.ops.len() * code.state > MOST_OPTIMISED_SIZE
        {
            return Ok(self.plain_plan());
        }
        let effort = self.pilot.effort_of_optimising(self.trials);
        let plan = CodePlan::optimised(self.fight, self.dice.clone(), self.stream, effort);
        Ok(Box::new(plan.map_err(|trap| trap.diagnostic(self.fight))?))
    }
}
