//! Histograms, distributions and drawing from them, intervals and tests.

pub mod alias;
mod binomial;
mod difference;
pub mod digits;
mod distribution;
mod histogram;
mod interval;
mod quantile;
mod ratio;

pub use difference::{Shift, are_real, chance_moved, difference, mean_moved};
pub use distribution::{Distribution, ENOUGH_THAT_DIFFER};
pub use histogram::Histogram;
pub use interval::{Estimate, Interval};
pub use quantile::z;
pub use ratio::RatioEstimate;

#[cfg(test)]
mod tests;
