//! What a command is to the code that runs it: the flags that it shares with others, and what it has to show.

use serde_json::Value;

use super::flags::{Output, Printing, Work};
use crate::outcome::to_json;
use crate::report::Report;
use crate::study::Answer;

/// The exit status.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Status {
    #[default]
    Success = 0,
    Failed = 1,
    BadInput = 2,
    Inconclusive = 3,
}

/// Those of a command's flags that are acted on for it.
#[derive(Clone, Copy, Default)]
pub struct SharedFlags<'a> {
    pub work: Option<&'a Work>,
    /// `None` for a command that writes no report.
    pub output: Option<&'a Output>,
    pub printing: Printing,
}

impl<'a> SharedFlags<'a> {
    pub fn new(work: &'a Work, output: &'a Output) -> Self {
        Self {
            work: Some(work),
            output: Some(output),
            printing: output.printing,
        }
    }
}

/// What a command leaves to be shown. The default is for one that has printed all that it has to say.
#[derive(Default)]
pub struct Done {
    pub status: Status,
    pub json: Option<Value>,
    /// One for each stem of the study's plan.
    pub reports: Vec<Report>,
}

impl Done {
    pub fn of(answer: &impl Answer, reports: impl IntoIterator<Item = Report>) -> Self {
        Self {
            status: Status::Success,
            json: Some(to_json(answer)),
            reports: reports.into_iter().collect(),
        }
    }

    pub fn with_status(self, status: Status) -> Self {
        Self { status, ..self }
    }
}
