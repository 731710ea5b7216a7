//! The flags that several commands share.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::dice::Bounds;
use crate::engine::Backend;
use crate::outcome::MetricName;
use crate::report::story::GridForm;
use crate::report::{CsvStyle, Folder};
use crate::scenario::{self, Assignment};
use crate::source::{Diagnostic, Result, Source, Span, limits};
use crate::study::{Effort, Overrides, Prefer};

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
    engine: Option<BackendFlag>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum BackendFlag {
    Walk,
    Interpreter,
    Native,
    Machine,
}

impl From<BackendFlag> for Backend {
    fn from(flag: BackendFlag) -> Self {
        match flag {
            BackendFlag::Walk => Self::Walk,
            BackendFlag::Interpreter => Self::Interpreter,
            BackendFlag::Native => Self::Native,
            BackendFlag::Machine => Self::Markov,
        }
    }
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
    pub printing: Printing,
}

#[derive(Args, Clone, Copy, Default)]
pub struct Drawing {
    /// Draw two inputs as a family of lines, and not as a heat map
    #[arg(long)]
    pub lines: bool,
}

#[derive(Args, Clone, Copy, Default)]
pub struct Printing {
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    /// Run again whenever the scenario, its rules or a table is saved
    #[arg(long)]
    pub watch: bool,
}

impl Changes {
    pub fn overrides(&self) -> Result<Overrides> {
        let assignments = spans("--set", &self.set)
            .iter()
            .map(Assignment::parse)
            .collect::<Result<_>>()?;
        let seed = optional("--seed", &self.seed, scenario::seed)?;
        Ok(Overrides { assignments, seed })
    }
}

impl Drawing {
    pub fn form(self) -> GridForm {
        if self.lines {
            GridForm::Lines
        } else {
            GridForm::Map
        }
    }
}

impl Output {
    pub fn writes_files(&self) -> bool {
        self.out.is_some() || !self.printing.json
    }

    pub fn csv_style(&self) -> CsvStyle {
        if self.excel {
            CsvStyle::Excel
        } else {
            CsvStyle::Plain
        }
    }

    /// A folder that is known to be writable for each report, or none if no files are to be written.
    pub fn folders(&self, stems: &[String]) -> Result<Vec<Folder>> {
        let within = |folder: &Path| stems.iter().map(|stem| folder.join(stem)).collect();
        let paths: Vec<PathBuf> = match &self.out {
            Some(folder) if stems.len() > 1 => within(folder),
            Some(folder) => vec![folder.clone()],
            None if self.printing.json => Vec::new(),
            None => within(Path::new("reports")),
        };
        paths
            .iter()
            .map(|path| Ok(Folder::open(path)?.with_csv_style(self.csv_style())))
            .collect()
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
        Ok(Effort {
            prefer,
            trials: optional("--trials", &self.trials, scenario::trials)?,
            precision: optional("--precision", &self.precision, precision)?,
            backend: self.engine.map(Backend::from),
            shared_by: 1,
        })
    }

    pub fn threads(&self) -> Result<Option<usize>> {
        optional("--threads", &self.threads, threads)
    }
}

fn threads(span: &Span) -> Result<usize> {
    let threads = scenario::whole(span, "the number of threads", Bounds::new(1, i64::MAX))?;
    limits::THREADS
        .check(threads)
        .map_err(|error| error.at(span))?;
    Ok(threads as usize)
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

pub fn metrics(texts: &[String]) -> Vec<MetricName> {
    spans("--metric", texts)
        .iter()
        .map(MetricName::new)
        .collect()
}

pub fn spans(flag: &str, texts: &[String]) -> Vec<Span> {
    texts.iter().map(|text| Source::line(flag, text)).collect()
}

/// The value of a flag, if it was given.
pub fn optional<T>(
    flag: &str,
    text: &Option<String>,
    parse: impl FnOnce(&Span) -> Result<T>,
) -> Result<Option<T>> {
    text.as_ref()
        .map(|text| parse(&Source::line(flag, text)))
        .transpose()
}
