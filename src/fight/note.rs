//! What the code of a trace says as it runs.

use crate::outcome::SideId;
use crate::rules::{TableId, Type, VariableId};

/// Each lists the values that are shown to it.
#[derive(Clone, Debug)]
pub enum Note {
    /// The round's number.
    Round,
    /// The figure whose turn in a loop begins.
    Turn,
    /// The figure that rolls for its place in the order of a loop.
    RollForOrder,
    TurnEnds,
    /// The cell that is read of this table.
    Cell(TableId),
    /// The row and the label that were read in a column of lists.
    Listed(usize),
    /// The number needed, the bonus, and whether the last roll met it.
    Meets,
    /// The figure or side that was picked for this name.
    Pick(String, Type),
    /// The owner, the old value, the new one, and how far after this variable the one that is set stands.
    Set(VariableId),
    /// The figure, whether it stood, and whether it stands.
    Standing,
    /// The figure, the amount and the place, of this tally.
    Tally(usize),
    /// The next die only chooses among so many figures, or cards if none is shown.
    AtRandom,
    /// Each die of a pool, after its size.
    Pool,
    /// The owner of this deck, and the place of the card that came from it.
    Draw(usize),
    /// The owner of this deck, and how many cards go back into it.
    Shuffle(usize),
    /// The owner of this deck, the place of a card, and whether it had none of it to remove.
    Remove(usize),
    /// The number of the encounter that begins, from 0.
    Encounter,
    /// The steps of `between` or of `finish` begin.
    Between,
    Finish,
    /// `wins when` holds for this side.
    Wins(SideId),
    /// This side breaks.
    Break(SideId),
    /// A value for each type, to stand after its text.
    Say(Vec<(String, Option<Type>)>),
}
