//! The normal and Student's t distributions, as far as intervals need them.

use std::f64::consts::SQRT_2;

use statrs::function::beta::beta_reg;
use statrs::function::erf::{erfc, erfc_inv};

/// Above this the continued fraction behind `beta_reg` converges too slowly, and a series is exact enough.
const MANY_DEGREES: f64 = 500.0;

/// How many standard errors leave out a chance of `error`, over both tails.
pub fn z(error: f64) -> f64 {
    SQRT_2 * erfc_inv(error)
}

/// The chance of a normal deviate at least this far from zero.
pub fn normal_tails(z: f64) -> f64 {
    erfc(z.abs() / SQRT_2)
}

/// The same as [`z`], for Student's t.
pub fn t(error: f64, degrees: f64) -> f64 {
    if degrees > MANY_DEGREES {
        // Abramowitz and Stegun, 26.7.5.
        let z = z(error);
        let second = (5.0 * z.powi(5) + 16.0 * z.powi(3) + 3.0 * z) / 96.0;
        return z + (z.powi(3) + z) / (4.0 * degrees) + second / degrees.powi(2);
    }
    boundary(-10.0, 40.0, |log| t_tails(log.exp(), degrees) > error).exp()
}

/// The same as [`normal_tails`], for Student's t.
pub fn t_tails(t: f64, degrees: f64) -> f64 {
    if degrees > MANY_DEGREES {
        // Abramowitz and Stegun, 26.7.8.
        return normal_tails(t * (1.0 - 0.25 / degrees) / (1.0 + t * t / (2.0 * degrees)).sqrt());
    }
    beta_reg(
        degrees / 2.0,
        0.5,
        (degrees / (degrees + t * t)).clamp(0.0, 1.0),
    )
}

/// Where `below` stops holding, between `low` and `high`.
pub fn boundary(mut low: f64, mut high: f64, below: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..60 {
        let middle = low.midpoint(high);
        if below(middle) {
            low = middle;
        } else {
            high = middle;
        }
    }
    low.midpoint(high)
}
