//! The flags that several commands share.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::dice::Bounds;
use crate::engine;
use crate::outcome::MetricName;
use crate::scenario::{self, Assignment, Scenario};
use crate::source::{Diagnostic, Files, Location, Mistakes, Result, Source, Span, limits, names};
use crate::study::{Effort, Prefer};

#[derive(Args, Clone, Default)]
pub struct Changes {
    /// Change the scenario for this run: 'units.patrol.count=4', 'tables.damage[*,sniper]+=1'
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<String>,
    /// The same seed gives the same result
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<String>,
}

#[derive(Args, Clone, Default)]
pub struct Work {
    /// How many fights to play: 5000000, 5e6 or 5M
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    trials: Option<String>,
    /// Sample until every chance is known to within ±P, such as 0.001. --trials is then the cap
    #[arg(
        long,
        value_name = "P",
        conflicts_with = "exact",
        allow_negative_numbers = true
    )]
    precision: Option<String>,
    /// Solve exactly, or refuse if the fight is too large
    #[arg(long)]
    exact: bool,
    /// Sample, even where solving exactly is cheap
    #[arg(long, conflicts_with = "exact")]
    sample: bool,
    /// How many threads to use. The result does not depend on it [default: all cores]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    threads: Option<String>,
    /// Force one way of sampling, for tests and benchmarks
    #[arg(long, hide = true, conflicts_with = "exact")]
    engine: Option<engine::Backend>,
}

#[derive(Args, Clone, Default)]
pub struct Output {
    /// The folder for the files [default: reports/STEM, or none with --json]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Write the report's CSV files so that Excel keeps accents, and makes no dates of bands
    #[arg(long)]
    pub excel: bool,
    #[command(flatten)]
    pub display: Display,
}

#[derive(Args, Clone, Copy, Default)]
pub struct Display {
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    /// Run again whenever the scenario, its rules or a table is saved
    #[arg(long)]
    pub watch: bool,
}

impl Changes {
    pub fn assignments(&self) -> Result<Vec<Assignment>> {
        self.set
            .iter()
            .map(|text| Assignment::parse(&Source::line("--set", text)))
            .collect()
    }

    pub fn apply(&self, scenario: &mut Scenario) -> Result<()> {
        let seed = self.seed.iter().map(|seed| {
            Assignment::new(
                &Source::line("--seed", "seed"),
                Source::line("--seed", seed),
            )
        });
        self.assignments()?
            .into_iter()
            .map(Ok)
            .chain(seed)
            .try_for_each(|assignment| scenario.assign(&assignment?))
    }

    pub fn load(&self, files: &Files, path: &Path) -> Result<Scenario> {
        let mut scenario = Scenario::read(files, &Location::Disk(path.to_owned()))?;
        self.apply(&mut scenario).map(|()| scenario)
    }

    /// Each path is a scenario, or a folder with scenarios at its top.
    pub fn load_all(&self, files: &Files, paths: &[PathBuf]) -> Result<Vec<Scenario>> {
        let mut found = Vec::new();
        for path in paths {
            let Ok(entries) = path.read_dir() else {
                found.push(path.clone());
                continue;
            };
            let is_scenario = |file: &PathBuf| {
                Location::Disk(file.clone()).extension() == "toml"
                    && !Location::Disk(file.clone()).file_name().starts_with('.')
            };
            let mut within: Vec<PathBuf> = entries
                .flatten()
                .map(|entry| entry.path())
                .filter(is_scenario)
                .collect();
            if within.is_empty() {
                return Err(Diagnostic::new(format!(
                    "the folder `{}` has no scenario in it",
                    path.display()
                ))
                .hint("a scenario is a `.toml` file"));
            }
            within.sort();
            found.append(&mut within);
        }
        let scenarios = Mistakes::collect(found.iter().map(|path| self.load(files, path)))?;
        refuse_shared_stems(&scenarios).map(|()| scenarios)
    }
}

impl Work {
    /// `usual` is what the command does when no flag says.
    pub fn effort(&self, usual: Prefer) -> Result<Effort> {
        let prefer = if self.exact {
            Prefer::Exact
        } else if self.sample || self.engine.is_some() {
            Prefer::Sample
        } else {
            usual
        };
        let trials = self
            .trials
            .as_ref()
            .map(|text| scenario::trials(&Source::line("--trials", text)))
            .transpose()?;
        let precision = self
            .precision
            .as_ref()
            .map(|text| precision(&Source::line("--precision", text)))
            .transpose()?;
        Ok(Effort {
            prefer,
            trials,
            precision,
            path: self.engine,
            shared_by: 1,
        })
    }

    pub fn threads(&self) -> Result<Option<usize>> {
        let Some(span) = self
            .threads
            .as_ref()
            .map(|text| Source::line("--threads", text))
        else {
            return Ok(None);
        };
        let threads = scenario::whole(&span, "the number of threads", Bounds::new(1, i64::MAX))?;
        limits::THREADS
            .check(threads)
            .map(|()| Some(threads as usize))
            .map_err(|error| error.at(&span))
    }
}

fn precision(span: &Span) -> Result<f64> {
    match scenario::decimal(span)? {
        precision if (limits::FINEST_PRECISION..1.0).contains(&precision) => Ok(precision),
        precision if precision > 0.0 && precision < 1.0 => {
            Err(Diagnostic::new("this is past the limit of 1e-6, the finest precision").at(span))
        }
        _ => Err(
            Diagnostic::new("a precision has to be between the limit of 1e-6 and 1")
                .at(span)
                .hint("0.001 is a tenth of a percentage point"),
        ),
    }
}

pub fn metrics(texts: &[String]) -> Result<Vec<MetricName>> {
    spans("--metric", texts)
        .iter()
        .map(MetricName::parse)
        .collect()
}

pub fn spans(flag: &str, texts: &[String]) -> Vec<Span> {
    texts.iter().map(|text| Source::line(flag, text)).collect()
}

/// Reports go into a folder named after the stem, which on some systems ignores case.
fn refuse_shared_stems(scenarios: &[Scenario]) -> Result<()> {
    for (at, scenario) in scenarios.iter().enumerate() {
        if let Some(earlier) = scenarios[..at].iter().find(|earlier| {
            names::plain(&earlier.stem()).to_lowercase()
                == names::plain(&scenario.stem()).to_lowercase()
        }) {
            let error = Diagnostic::new(format!(
                "`{}` and `{}` have the same stem, `{}`",
                earlier.location,
                scenario.location,
                scenario.stem()
            ));
            return Err(error.hint(
                "their results could not be told apart: rename one, or run them one at a time",
            ));
        }
    }
    Ok(())
}
