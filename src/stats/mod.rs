//! Histograms, distributions, intervals and tests.

mod binomial;
mod difference;
mod distribution;
mod histogram;
mod interval;
mod quantile;

pub use difference::{Shift, chance_moved, difference, holm, mean_moved};
pub use distribution::Distribution;
pub use histogram::Histogram;
pub use interval::{Estimate, Interval};
pub use quantile::z;

#[cfg(test)]
mod tests;
