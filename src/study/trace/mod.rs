//! One fight, roll by roll.

mod search;

use std::path::PathBuf;

use serde::Serialize;

use self::search::{Search, check_condition};
use super::{Answer, Context, Overrides, Plan, Study};
use crate::engine::{TraceDetail, TraceLine, trace};
use crate::fight::{Fight, Style};
use crate::outcome::{Header, MetricName};
use crate::source::{Diagnostic, Result};

pub struct TraceRequest {
    pub scenario: PathBuf,
    pub overrides: Overrides,
    /// What has to hold of the fight. The search for one starts at the scenario's seed.
    pub condition: Option<MetricName>,
    pub detail: TraceDetail,
}

#[derive(Serialize)]
pub struct TraceAnswer {
    #[serde(flatten)]
    header: Header,
    pub name: String,
    /// It gives this same fight without the condition.
    pub seed: u64,
    #[serde(flatten)]
    pub search: Option<SearchResult>,
    pub lines: Vec<TraceLine>,
    /// The mistake in the rules that cut the fight short. The lines lead up to it.
    #[serde(skip)]
    pub fault: Option<Diagnostic>,
    #[serde(skip)]
    pub warnings: Vec<Diagnostic>,
}

#[derive(Serialize)]
pub struct SearchResult {
    #[serde(rename = "where")]
    pub condition: String,
    /// How many fights were played, with the one that is told.
    pub tried: u64,
}

impl Study for TraceRequest {
    type Answer = TraceAnswer;

    fn run(&self, context: &Context) -> Result<TraceAnswer> {
        let mut scenario = self.overrides.load(context.files, &self.scenario)?;
        scenario.ask_for(self.condition.as_slice());
        let mut warnings = context.warnings();
        // Only folding shows which inputs cannot matter.
        let fast = Fight::bind(&scenario, Style::FAST)?;
        if let Some(condition) = &self.condition {
            check_condition(condition, &fast)?;
        }
        warnings.add(&fast.warnings);
        let told = Fight::bind(&scenario, Style::TOLD)?;
        context.progress.ready(&Plan::of(&scenario))?;
        context.cancel.check()?;

        let mut seed = scenario.seed;
        let mut result = None;
        if let Some(condition) = &self.condition {
            let search = Search {
                scenario: &scenario,
                condition,
                fast: &fast,
                told: &told,
            };
            let found = search.run(context)?;
            seed = found.seed;
            result = Some(SearchResult {
                condition: condition.as_typed().to_owned(),
                tried: found.tried,
            });
        }
        let (lines, ended) = trace(&told, seed, self.detail);
        Ok(TraceAnswer {
            header: Header::default(),
            name: scenario.name,
            seed,
            search: result.filter(|_| ended.is_ok()),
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
