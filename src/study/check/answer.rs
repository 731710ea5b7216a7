//! What a check found, and which baselines are to be replaced.

use std::path::PathBuf;

use indexmap::IndexSet;

use super::baseline::Baseline;
use super::disorder::DisorderedPair;
use super::drift::{Drift, Moved};
use super::expect::Expected;
use super::verdict::Verdict;
use crate::outcome::{Inputs, Outcome};
use crate::source::Diagnostic;
use crate::study::{Answer, Edit};

#[derive(Clone, Copy, PartialEq)]
pub enum CheckMode {
    /// A result has to agree with its baseline.
    Hold,
    /// A result becomes the baseline, unless it fails an expectation.
    Update,
}

pub struct CheckAnswer {
    pub mode: CheckMode,
    pub scenarios: Vec<Checked>,
    pub warnings: Vec<Diagnostic>,
}

pub struct Checked {
    pub stem: String,
    pub(super) baseline_path: PathBuf,
    pub(super) mode: CheckMode,
    pub outcome: Outcome,
    pub inputs: Inputs,
    pub expected: Vec<Expected>,
    /// `None` without a baseline.
    pub drift: Option<Drift>,
    pub edits: Vec<EditSinceBaseline>,
    /// Since the baseline.
    pub out_of_order: Vec<DisorderedPair>,
    pub(super) holds_order: bool,
}

#[derive(serde::Serialize)]
pub struct EditSinceBaseline {
    #[serde(flatten)]
    pub edit: Edit,
    /// Whether this fight can read what was edited.
    #[serde(rename = "read")]
    pub is_read: bool,
}

impl CheckAnswer {
    pub fn verdict(&self) -> Verdict {
        Verdict::worst(self.scenarios.iter().map(Checked::verdict))
    }

    /// The path and the text of each baseline that is to be saved.
    pub fn new_baselines(&self) -> Vec<(PathBuf, String)> {
        let accepted = self
            .scenarios
            .iter()
            .filter(|checked| checked.is_accepted());
        accepted
            .map(|checked| {
                let text = Baseline::text(&checked.outcome, &checked.inputs);
                (checked.baseline_path.clone(), text)
            })
            .collect()
    }

    /// The edits that none of the scenarios can read.
    pub fn unread_edits(&self) -> IndexSet<&Edit> {
        let all = || self.scenarios.iter().flat_map(|checked| &checked.edits);
        let read: IndexSet<&String> = all()
            .filter(|since| since.is_read)
            .map(|since| &since.edit.name)
            .collect();
        all()
            .map(|since| &since.edit)
            .filter(|edit| !read.contains(&edit.name))
            .collect()
    }

    pub fn expected(&self) -> impl Iterator<Item = &Expected> {
        self.scenarios.iter().flat_map(|checked| &checked.expected)
    }
}

impl Answer for CheckAnswer {
    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl Checked {
    pub fn verdict(&self) -> Verdict {
        if self.fails_by_drift() || self.fails_by_order() {
            return Verdict::Fail;
        }
        Verdict::worst(self.expected.iter().map(|expected| expected.verdict))
    }

    pub fn fails_by_drift(&self) -> bool {
        self.mode == CheckMode::Hold && self.against_baseline().any(|metric| metric.has_moved)
    }

    pub fn fails_by_order(&self) -> bool {
        self.mode == CheckMode::Hold && self.holds_order && !self.out_of_order.is_empty()
    }

    /// Whether this result becomes the baseline. An update never waives an expectation.
    pub fn is_accepted(&self) -> bool {
        self.mode == CheckMode::Update && self.verdict() != Verdict::Fail
    }

    /// The metrics that moved, but for those that only repeat another.
    pub fn moved(&self) -> Vec<&Moved> {
        self.against_baseline()
            .filter(|metric| metric.has_moved && !self.outcome.is_repeat(&metric.key))
            .collect()
    }

    pub fn unmet(&self) -> Vec<&Expected> {
        let all = self.expected.iter();
        all.filter(|expected| expected.verdict != Verdict::Pass)
            .collect()
    }

    pub(super) fn against_baseline(&self) -> impl Iterator<Item = &Moved> {
        self.drift.iter().flat_map(|drift| &drift.metrics)
    }
}
