//! The warning for means that too few trials lie behind.

use super::{Metric, Outcome};
use crate::source::{Diagnostic, ErrorKind, names};
use crate::stats::{ENOUGH_THAT_DIFFER, Interval};

impl Outcome {
    /// One warning for all the means whose intervals cannot be trusted.
    pub(crate) fn unsure_means(&self) -> Option<Diagnostic> {
        let unsure: Vec<String> = self
            .metrics
            .iter()
            .filter(|(name, metric)| metric.is_unsure() && !self.is_repeat(name))
            .map(|(name, _)| format!("`{name}`"))
            .collect();
        let means = match &unsure[..] {
            [] => return None,
            [only] => format!("the mean of {only}"),
            several => format!("the means of {}", names::list(several)),
        };
        let warning = Diagnostic::new(format!("{means} may be further off than shown"));
        let reason = format!("fewer than {ENOUGH_THAT_DIFFER} trials differed from the rest");
        Some(warning.note(reason).of_kind(ErrorKind::FewTrials))
    }
}

impl Metric {
    /// A chance has an interval that holds however rare it is. So has a tally that many trials never took past 1.
    /// What never varied in many trials is most often fixed by the rules, and would be warned of in every run.
    fn is_unsure(&self) -> bool {
        let Some(trials) = self.trials else {
            return false;
        };
        if let Some(ratio) = &self.ratio {
            return ratio.is_unsure;
        }
        let estimate = self.estimate();
        let possible = estimate.possible;
        if possible == Interval::ZERO_TO_ONE || possible.width() == 0.0 {
            return false;
        }
        trials < ENOUGH_THAT_DIFFER || (!estimate.is_chance && self.varies_in_few())
    }
}
