//! The colour of each side, which it has on every chart and page.

use crate::outcome::{Forces, MetricKey};
use crate::report::chart::Colour;

/// The words that name a colour.
const NAMED: [(&[&str], Colour); 10] = [
    (&["blue", "blufor", "navy"], Colour::SERIES[0]),
    (&["red", "redfor", "crimson", "scarlet"], Colour::SERIES[1]),
    (&["green"], Colour::SERIES[2]),
    (&["pink"], Colour::SERIES[3]),
    (&["orange"], Colour::SERIES[4]),
    (&["black"], Colour::SERIES[6]),
    (&["yellow", "gold"], Colour(0xcc, 0xb4, 0x00)),
    (&["purple", "violet"], Colour(0x6a, 0x3d, 0x9a)),
    (&["brown"], Colour(0x8c, 0x56, 0x2b)),
    (&["white", "grey", "gray"], Colour(0xb5, 0xab, 0x98)),
];

/// A colour for each side, in their order. A side with a colour in its name has that one, and the others share the rest.
pub fn side_colours(forces: &Forces) -> Vec<Colour> {
    let sides = forces.sides.iter();
    let named: Vec<Option<Colour>> = sides.map(|side| named_in(side)).collect();
    let series = Colour::SERIES.into_iter();
    let mut free = series.filter(|it| !named.contains(&Some(*it))).cycle();
    let mut colours = Vec::new();
    for (at, colour) in named.iter().enumerate() {
        colours.push(match colour {
            Some(colour) => tint_among(&named, at, *colour),
            None => free.next().unwrap_or(Colour::QUIET),
        });
    }
    colours
}

fn named_in(side: &str) -> Option<Colour> {
    let side = side.to_lowercase();
    let mut words = side.split(|letter: char| !letter.is_alphabetic());
    words.find_map(|word| {
        let singular = word.strip_suffix('s').unwrap_or(word);
        let entry = NAMED.iter().find(|(names, _)| names.contains(&singular));
        entry.map(|(_, colour)| *colour)
    })
}

/// That of its side, if it is of one.
pub fn metric_colour(forces: &Forces, metric: &MetricKey) -> Colour {
    match forces.side_of(metric) {
        Some(side) => side_colours(forces)[side.index()],
        None => Colour::QUIET,
    }
}

/// A shade of a colour for one of some things, which tells it from those that are the same as it.
pub fn tint_among<T: PartialEq>(things: &[T], at: usize, colour: Colour) -> Colour {
    let same_in =
        |things_before: &[T]| things_before.iter().filter(|it| **it == things[at]).count();
    tint(colour, same_in(&things[..at]), same_in(things))
}

/// One of so many shades of a colour, from dark to light.
pub fn tint(colour: Colour, number: usize, of: usize) -> Colour {
    let level = (2 * number + 1) as f64 / of as f64 - 1.0;
    let toward = if level < 0.0 {
        Colour::INK
    } else {
        Colour::PAPER
    };
    colour.toward(toward, 0.8 * level.abs())
}

/// For how something was before a change.
pub fn faded(colour: Colour) -> Colour {
    colour.toward(Colour::PAPER, 0.6)
}
