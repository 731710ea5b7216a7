//! A scenario's IR, verified and listed.

use crate::fight::{Fight, Listing, Style};
use crate::scenario::Scenario;
use crate::source::{Diagnostic, Result};

pub fn listing(scenario: &Scenario, style: Style) -> Result<String> {
    let fight = Fight::bind(scenario, style)?;
    if let Err(malformed) = fight.verify() {
        return Err(Diagnostic::new(malformed.to_string()));
    }
    Ok(Listing(&fight).to_string())
}
