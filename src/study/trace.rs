//! One fight, roll by roll.

use std::path::PathBuf;

use serde::Serialize;

use super::{Answer, Context, Overrides, Plan, Study};
use crate::engine::{TraceLine, trace};
use crate::fight::{Fight, Style};
use crate::outcome::Header;
use crate::source::{Diagnostic, Result};

pub struct TraceRequest {
    pub scenario: PathBuf,
    pub overrides: Overrides,
}

#[derive(Serialize)]
pub struct TraceAnswer {
    #[serde(flatten)]
    header: Header,
    pub name: String,
    pub seed: u64,
    pub lines: Vec<TraceLine>,
    /// The mistake in the rules that cut the fight short. The lines lead up to it.
    #[serde(skip)]
    pub fault: Option<Diagnostic>,
    #[serde(skip)]
    pub warnings: Vec<Diagnostic>,
}

impl Study for TraceRequest {
    type Answer = TraceAnswer;

    fn run(&self, context: &Context) -> Result<TraceAnswer> {
        let scenario = self.overrides.load(context.files, &self.scenario)?;
        let mut warnings = context.warnings();
        // Only folding shows which inputs cannot matter.
        warnings.add(&Fight::bind(&scenario, Style::FAST)?.warnings);
        let fight = Fight::bind(&scenario, Style::TOLD)?;
        context.progress.ready(&Plan::of(&scenario))?;
        context.cancel.check()?;

        let (lines, ended) = trace(&fight, scenario.seed);
        Ok(TraceAnswer {
            header: Header::default(),
            name: scenario.name,
            seed: scenario.seed,
            lines,
            fault: ended.err(),
            warnings: warnings.into_vec(),
        })
    }
}

impl Answer for TraceAnswer {
    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}
