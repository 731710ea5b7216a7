//! The studies that the page can ask for. Each becomes the request that its command would make.

mod balance;
mod swept;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use self::swept::SweptInput;
use super::drafts::Drafts;
use super::shown::{CommandLine, ShownAnswer, Told};
use crate::dice::Bounds;
use crate::engine::TraceDetail;
use crate::outcome::MetricName;
use crate::report;
use crate::report::story::{self, GridForm};
use crate::scenario::{self, stem_of};
use crate::source::{Diagnostic, Result, Source, Span};
use crate::study::audit::AuditRequest;
use crate::study::check::{CheckMode, CheckRequest};
use crate::study::matchups::{Entrants, MatchupsRequest};
use crate::study::odds::OddsRequest;
use crate::study::price::PriceRequest;
use crate::study::sweep::SweepRequest;
use crate::study::trace::TraceRequest;
use crate::study::{Answer, Context, Effort, Overrides, Prefer, Study};

/// A text that is empty stands for the default.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Question {
    Sweep {
        scenario: String,
        input: SweptInput,
        values: String,
        metric: String,
    },
    Matchups {
        scenario: String,
        budget: String,
        every_row: bool,
        metric: String,
    },
    Price {
        scenario: String,
        budget: String,
        every_row: bool,
        with_stats: bool,
    },
    Audit {
        scenario: String,
        metric: String,
    },
    Trace {
        scenario: String,
        seed: String,
        condition: String,
        is_brief: bool,
    },
    Odds {
        scenario: Option<String>,
        rolls: Vec<String>,
    },
    /// The table is the one that this scenario reads.
    Tune {
        scenario: String,
        table: String,
    },
    Baseline {
        scenarios: Vec<String>,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum JobKind {
    Sweep,
    Matchups,
    Price,
    Audit,
    Trace,
    Odds,
    Tune,
    Baseline,
}

struct Asker<'a> {
    drafts: &'a Drafts,
    context: &'a Context<'a>,
}

impl Question {
    pub fn kind(&self) -> JobKind {
        match self {
            Self::Sweep { .. } => JobKind::Sweep,
            Self::Matchups { .. } => JobKind::Matchups,
            Self::Price { .. } => JobKind::Price,
            Self::Audit { .. } => JobKind::Audit,
            Self::Trace { .. } => JobKind::Trace,
            Self::Odds { .. } => JobKind::Odds,
            Self::Tune { .. } => JobKind::Tune,
            Self::Baseline { .. } => JobKind::Baseline,
        }
    }

    pub fn answer(&self, drafts: &Drafts, context: &Context) -> Result<ShownAnswer> {
        let asker = Asker { drafts, context };
        match self {
            Self::Sweep {
                scenario,
                input,
                values,
                metric,
            } => {
                let vary = input.vary(&drafts.scenario(scenario)?, values)?;
                asker.sweep(scenario, &vary, metric)
            }
            Self::Matchups {
                scenario,
                budget,
                every_row,
                metric,
            } => asker.matchups(scenario, budget, entrants(*every_row), metric),
            Self::Price {
                scenario,
                budget,
                every_row,
                with_stats,
            } => asker.price(scenario, budget, entrants(*every_row), *with_stats),
            Self::Audit { scenario, metric } => asker.audit(scenario, metric),
            Self::Trace {
                scenario,
                seed,
                condition,
                is_brief,
            } => {
                let detail = if *is_brief {
                    TraceDetail::Brief
                } else {
                    TraceDetail::Full
                };
                asker.trace(scenario, seed, condition, detail)
            }
            Self::Odds { scenario, rolls } => asker.odds(scenario.as_deref(), rolls),
            Self::Tune { scenario, table } => asker.balance(scenario, table),
            Self::Baseline { scenarios } => asker.baselines(scenarios),
        }
    }
}

impl Asker<'_> {
    fn path(&self, scenario: &str) -> Result<PathBuf> {
        self.drafts.folder.scenario(self.context.files, scenario)
    }

    fn paths(&self, scenarios: &[String]) -> Result<Vec<PathBuf>> {
        scenarios.iter().map(|name| self.path(name)).collect()
    }

    fn sweep(&self, scenario: &str, vary: &str, metric: &str) -> Result<ShownAnswer> {
        let request = SweepRequest {
            scenario: self.path(scenario)?,
            overrides: Overrides::default(),
            vary: vec![Source::line("the values", vary)],
            metrics: metrics(metric),
            effort: Effort::default(),
        };
        let answer = request.run(self.context)?;
        let command = CommandLine::new("sweep")
            .word(scenario)
            .option("--vary", vary)
            .option("--metric", metric);
        let report = story::sweep(&answer, GridForm::default());
        Ok(shown(report, scenario, command, &answer))
    }

    fn matchups(
        &self,
        scenario: &str,
        budget: &str,
        entrants: Entrants,
        metric: &str,
    ) -> Result<ShownAnswer> {
        let request = MatchupsRequest {
            scenario: self.path(scenario)?,
            overrides: Overrides::default(),
            entrants,
            budget: points(budget)?,
            metrics: metrics(metric),
            effort: Effort::default(),
        };
        let answer = request.run(self.context)?;
        let command = CommandLine::new("matchups")
            .word(scenario)
            .option("--budget", budget)
            .switch("--every-row", entrants == Entrants::EveryRow)
            .option("--metric", metric);
        Ok(shown(story::matchups(&answer), scenario, command, &answer))
    }

    fn price(
        &self,
        scenario: &str,
        budget: &str,
        entrants: Entrants,
        values_stats: bool,
    ) -> Result<ShownAnswer> {
        let request = PriceRequest {
            scenario: self.path(scenario)?,
            overrides: Overrides::default(),
            entrants,
            budget: points(budget)?,
            values_stats,
            copies_in: None,
            effort: Effort::default(),
        };
        let answer = request.run(self.context)?;
        let command = CommandLine::new("price")
            .word(scenario)
            .option("--budget", budget)
            .switch("--every-row", entrants == Entrants::EveryRow)
            .switch("--stats", values_stats);
        Ok(shown(story::price(&answer), scenario, command, &answer))
    }

    fn audit(&self, scenario: &str, metric: &str) -> Result<ShownAnswer> {
        let answer = audit_request(self.path(scenario)?, metric).run(self.context)?;
        let command = CommandLine::new("audit")
            .word(scenario)
            .option("--metric", metric);
        Ok(shown(story::audit(&answer), scenario, command, &answer))
    }

    fn trace(
        &self,
        scenario: &str,
        seed: &str,
        condition: &str,
        detail: TraceDetail,
    ) -> Result<ShownAnswer> {
        let request = TraceRequest {
            scenario: self.path(scenario)?,
            overrides: Overrides {
                seed: given("the seed", seed)
                    .as_ref()
                    .map(scenario::seed)
                    .transpose()?,
                ..Overrides::default()
            },
            condition: metrics(condition).pop(),
            detail,
        };
        let answer = request.run(self.context)?;
        let command = CommandLine::new("trace")
            .word(scenario)
            .option("--seed", seed)
            .option("--where", condition)
            .switch("--brief", detail == TraceDetail::Brief);
        let text = anstream::adapter::strip_str(&report::trace::text(&answer)).to_string();
        let mut shown = shown(Told::Trace(text), scenario, command, &answer);
        shown.warnings.extend(answer.fault);
        Ok(shown)
    }

    fn odds(&self, scenario: Option<&str>, rolls: &[String]) -> Result<ShownAnswer> {
        scenario.map(|name| self.path(name)).transpose()?;
        if rolls.is_empty() {
            return Err(Diagnostic::new("there is no roll").hint("write one such as `3d6`"));
        }
        let request = OddsRequest {
            expressions: rolls
                .iter()
                .map(|roll| Source::line("the roll", roll))
                .collect(),
            game: scenario.map(|name| Source::line("the scenario", name)),
            vary: Vec::new(),
            overrides: Overrides::default(),
            effort: Effort {
                prefer: Prefer::Exact,
                ..Effort::default()
            },
        };
        let answer = request.run(self.context)?;
        let command = CommandLine::new("odds")
            .option("--rules", scenario.unwrap_or_default())
            .words(rolls);
        Ok(shown(
            story::odds(&answer, GridForm::default()),
            "odds",
            command,
            &answer,
        ))
    }

    fn baselines(&self, scenarios: &[String]) -> Result<ShownAnswer> {
        let request = CheckRequest {
            scenarios: self.paths(scenarios)?,
            overrides: Overrides::default(),
            mode: CheckMode::Update,
            effort: Effort::default(),
            among: None,
        };
        let answer = request.run(self.context)?;
        let command = CommandLine::new("check").words(scenarios).word("--update");
        let report = story::check(&answer, &command.to_string());
        let mut shown = shown(report, "check", command, &answer);
        shown.baselines = answer.new_baselines();
        Ok(shown)
    }
}

pub fn audit_request(scenario: PathBuf, metric: &str) -> AuditRequest {
    AuditRequest {
        scenarios: vec![scenario],
        overrides: Overrides::default(),
        metrics: metrics(metric),
        only: Vec::new(),
        effort: Effort::default(),
    }
}

/// `about` is a scenario's file, or another name for the folder of the report.
fn shown(
    told: impl Into<Told>,
    about: &str,
    command: CommandLine,
    answer: &impl Answer,
) -> ShownAnswer {
    let mut shown = ShownAnswer::new(told, &stem_of(about.as_ref()), command);
    shown.warnings = answer.warnings().to_vec();
    shown
}

fn entrants(every_row: bool) -> Entrants {
    match every_row {
        true => Entrants::EveryRow,
        false => Entrants::Listed,
    }
}

fn given(field: &str, text: &str) -> Option<Span> {
    (!text.is_empty()).then(|| Source::line(field, text))
}

fn metrics(text: &str) -> Vec<MetricName> {
    given("the metric", text)
        .iter()
        .map(MetricName::new)
        .collect()
}

fn points(text: &str) -> Result<Option<u64>> {
    let whole = |span: Span| scenario::whole(&span, "the points", Bounds::new(1, i64::MAX));
    Ok(given("the points", text)
        .map(whole)
        .transpose()?
        .map(|points| points as u64))
}
