//! Plays tabletop fights through a designer's own rules and tables.
//!
//! Load a [`Scenario`], change it, [`run`] or [`solve`] it, and read the [`Outcome`]:
//!
//! ```
//! use needed_roll::{Scenario, run, solve};
//!
//! let mut scenario = Scenario::load("scenarios/armies.toml")?;
//! scenario.set("units.attacker.armies=3")?;
//! scenario.set("units.defender.armies=3")?;
//!
//! // Osborne (2003) gives 0.470 for three armies against three.
//! let exact = solve(&scenario)?.metric("attacker.wins")?.mean();
//! assert!((exact - 0.470).abs() < 0.0005);
//!
//! let sampled = run(&scenario)?.metric("attacker.wins")?;
//! let (low, high) = sampled.interval();
//! assert!(high - low < 0.002 && (sampled.mean() - exact).abs() < 0.003);
//! # Ok::<(), needed_roll::Diagnostic>(())
//! ```

#![warn(missing_docs)]

mod cli;
mod dice;
mod engine;
mod fight;
mod outcome;
mod report;
mod rules;
mod scenario;
mod source;
mod stats;
mod study;
mod table;
mod workbench;

#[doc(hidden)]
pub use cli::main;
pub use outcome::{Metric, Outcome};
pub use scenario::Scenario;
pub use source::Diagnostic;
use study::{Context, Effort, Prefer, RunSpec};

/// Plays the scenario's trials on all cores. The same scenario always gives the same outcome.
///
/// # Errors
/// If the scenario, its rules or a table is wrong, or a trial runs into a mistake in the rules.
pub fn run(scenario: &Scenario) -> Result<Outcome, Diagnostic> {
    outcome(scenario, Prefer::Sample)
}

/// Works out every metric's distribution exactly.
///
/// # Errors
/// As for [`run`], and if the fight is too large to solve within about 20 seconds.
pub fn solve(scenario: &Scenario) -> Result<Outcome, Diagnostic> {
    outcome(scenario, Prefer::Exact)
}

fn outcome(scenario: &Scenario, prefer: Prefer) -> Result<Outcome, Diagnostic> {
    let effort = Effort {
        prefer,
        ..Effort::default()
    };
    study::on_threads(None, || {
        let fight = effort.bind(scenario)?;
        fight.keys_of(&scenario.asked)?;
        effort.outcome(
            RunSpec::new(scenario, &fight),
            &Context::new(&scenario.files),
        )
    })
}
