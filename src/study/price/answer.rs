//! Each unit's fair cost, and how the pairs fare at those costs.

use serde::Serialize;

use super::copies::PricedCopies;
use super::worth::StatWorth;
use crate::outcome::{Header, Inputs};
use crate::source::Diagnostic;
use crate::stats::Interval;
use crate::study::Answer;
use crate::study::matchups::{Entrant, Matchup};

/// A pair is lopsided if one of them clearly wins three fights to the other's two, or more.
const LOPSIDED: f64 = 0.2;

#[derive(Serialize)]
pub struct PriceAnswer {
    #[serde(flatten)]
    pub(super) header: Header,
    pub name: String,
    /// `None` if every fight was solved exactly, as for the next.
    pub seed: Option<u64>,
    /// All that were played.
    pub trials: Option<u64>,
    pub budget: u64,
    /// Whether fights on fresh dice found every margin to be zero, as nearly as they can tell.
    pub confirmed: bool,
    /// The most underpriced first.
    pub units: Vec<PricedUnit>,
    /// At the fair costs. Each two units appear twice.
    pub pairs: Vec<Matchup>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stats: Option<Vec<StatWorth>>,
    #[serde(skip)]
    pub copies: Option<PricedCopies>,
    #[serde(skip)]
    pub inputs: Inputs,
    #[serde(skip)]
    pub warnings: Vec<Diagnostic>,
}

/// Its costs are those of one figure.
#[derive(Serialize)]
pub struct PricedUnit {
    pub unit: String,
    pub listed: f64,
    pub cost: f64,
    pub low: f64,
    pub high: f64,
    /// At the listed costs.
    pub margin: f64,
    /// How many figures it is listed with.
    pub count: u64,
    /// False if it loses even at the least cost that was tried, or if its cost makes no difference.
    pub is_priced: bool,
    #[serde(skip)]
    pub margin_interval: Interval,
    #[serde(skip)]
    pub entrant: Entrant,
}

impl PricedUnit {
    /// By what share its listed cost would have to rise.
    pub fn rise(&self) -> f64 {
        self.cost / self.listed - 1.0
    }

    /// Whether its listed cost is beyond doubt not the fair one.
    pub fn is_mispriced(&self) -> bool {
        self.listed < self.low * (1.0 - 1e-6) || self.listed > self.high * (1.0 + 1e-6)
    }
}

impl PriceAnswer {
    /// The pairs that stay uneven at the fair costs, each as its winner sees it. The most uneven is first.
    pub fn lopsided(&self) -> Vec<&Matchup> {
        let mut pairs: Vec<&Matchup> = self.pairs.iter().collect();
        pairs.retain(|pair| pair.leads_by(LOPSIDED));
        pairs.sort_by(|a, b| b.margin().total_cmp(&a.margin()));
        pairs
    }
}

impl Answer for PriceAnswer {
    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}
