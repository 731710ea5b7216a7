//! A scenario's IR, verified and listed.

use crate::engine::{Backend, Sampler, Stream};
use crate::fight::{Fight, Listing, Style};
use crate::scenario::Scenario;
use crate::source::{Cancel, Diagnostic, Result, limits};

pub fn listing(scenario: &Scenario, style: Style) -> Result<String> {
    verified_listing(&Fight::bind(scenario, style)?)
}

/// The code that a long sampled run plays, after the optimiser.
pub fn optimised_listing(scenario: &Scenario) -> Result<String> {
    let fight = Fight::bind(scenario, Style::FAST)?;
    let stream = Stream {
        seed: scenario.seed,
        number: 0,
    };
    let backend = Some(Backend::Interpreter);
    let sampler = Sampler::new(
        &fight,
        stream,
        limits::TRIALS.most,
        backend,
        &Cancel::default(),
    )?;
    verified_listing(sampler.played())
}

fn verified_listing(fight: &Fight) -> Result<String> {
    if let Err(malformed) = fight.verify() {
        return Err(Diagnostic::new(malformed.to_string()));
    }
    Ok(Listing(fight).to_string())
}
