//! How a trial's state and series are packed into a few words, so that a step is one addition for each.

use crate::engine::exact::Graph;
use crate::engine::sample::pilot::Pilot;
use crate::fight::{Counters, Series};

pub const MOST_WORDS: usize = 6;
pub type Packed = [u64; MOST_WORDS];

// The first word starts with the state: the shift of its table, that table's first column, and whether it has no table.
pub const SHIFT_BITS: u32 = 6;
pub const COLUMN_BITS: u32 = 20;
pub const LEAVES: u64 = 1 << (SHIFT_BITS + COLUMN_BITS);
pub const STATE: u64 = 2 * LEAVES - 1;

/// Fields are counted together in groups of at most so many bits. Only a single field may be wider.
const GROUP_BITS: u32 = 16;
const WIDEST_FIELD: u32 = 18;
const MOST_LOOKAHEAD: i64 = 8;

/// Some bits of one word.
#[derive(Clone, Copy, Default)]
pub struct Bits {
    pub word: usize,
    pub shift: u32,
    pub width: u32,
}

pub struct Layout {
    pub words: usize,
    /// One for each series, and the last for rounds. The top bit of each is its guard, which is set when it fills up.
    pub fields: Vec<Bits>,
    pub groups: Vec<Bits>,
    pub guards: Packed,
    /// A step may run on through so many ends of rounds. It is 0 unless fights end well before the limit.
    pub lookahead: u64,
    /// Where the rounds start, so that their guard is set as the limit comes within the lookahead. `None` if it is too far off.
    pub first_round: Option<u64>,
    /// Each of the graph's tallies.
    pub steps: Vec<Packed>,
}

impl Bits {
    #[inline(always)]
    pub fn of(self, words: &[u64]) -> u64 {
        words[self.word] >> self.shift & ((1 << self.width) - 1)
    }

    pub fn guard(self) -> u64 {
        (1 << self.width >> 1) << self.shift
    }
}

impl Layout {
    /// `None` when a tally can fall, or they need too many words.
    pub fn new(graph: &Graph, pilot: &Pilot) -> Option<Self> {
        let (fight, rounds) = (graph.fight, vec![Counters::ROUNDS]);
        let all: Vec<&Series> = fight.series.iter().chain([&rounds]).collect();
        if all.len() * graph.tallies.len() > 2_000_000 {
            return None;
        }
        let steps: Vec<Vec<i64>> = all.iter().map(|series| graph.steps(series)).collect();
        if steps.iter().flatten().any(|step| *step < 0) {
            return None;
        }
        let mut layout = Self {
            words: 1,
            fields: Vec::new(),
            groups: Vec::new(),
            guards: Packed::default(),
            lookahead: (fight.max_rounds - pilot.longest).clamp(0, MOST_LOOKAHEAD) as u64,
            first_round: None,
            steps: Vec::new(),
        };
        let mut used = vec![STATE.count_ones()];
        let highest = pilot.highest.iter().copied().chain([pilot
            .longest
            .saturating_mul(2)
            .min(fight.max_rounds)
            - 1]);
        let needs: Vec<i64> = highest
            .zip(&steps)
            .map(|(highest, steps)| steps.iter().copied().fold(highest + highest / 4, i64::max))
            .collect();
        // Going backward places the rounds first. Series that always take the same steps share a field.
        layout.fields = vec![Bits::default(); all.len()];
        for at in (0..all.len()).rev() {
            let twin = (at + 1..all.len())
                .find(|other| steps[*other] == steps[at])
                .map(|other| layout.fields[other]);
            let width = if needs[at] == 0 {
                0
            } else {
                needs[at].ilog2() + 2
            };
            layout.fields[at] = if let Some(twin) = twin {
                twin
            } else {
                layout.place(width, &mut used)?
            };
        }
        layout.first_round = (1_u64 << layout.rounds().width >> 1)
            .checked_sub(fight.max_rounds as u64 - layout.lookahead);
        layout.steps = vec![Packed::default(); graph.tallies.len()];
        for (field, steps) in layout.fields.iter().zip(&steps) {
            layout.guards[field.word] |= field.guard();
            layout
                .steps
                .iter_mut()
                .zip(steps)
                .for_each(|(packed, step)| packed[field.word] |= (*step as u64) << field.shift);
        }
        Some(layout)
    }

    fn place(&mut self, width: u32, used: &mut Vec<u32>) -> Option<Bits> {
        if width == 0 || width > WIDEST_FIELD {
            return (width == 0).then(Bits::default);
        }
        let word = used
            .iter()
            .position(|used| used + width <= 64)
            .unwrap_or(used.len());
        used.resize(used.len().max(word + 1), 0);
        let field = Bits {
            word,
            shift: used[word],
            width,
        };
        used[word] += width;
        self.words = used.len();
        match self.groups.iter_mut().rfind(|group| group.word == word) {
            Some(group) if group.width + width <= GROUP_BITS => group.width += width,
            _ => self.groups.push(field),
        }
        (self.words <= MOST_WORDS).then_some(field)
    }

    pub fn rounds(&self) -> Bits {
        self.fields[self.fields.len() - 1]
    }

    /// What a field stands for when it holds `raw`.
    pub fn value(&self, field: Bits, raw: u64) -> i64 {
        let rounds = self.rounds();
        let is_rounds =
            (field.word, field.shift, field.width) == (rounds.word, rounds.shift, rounds.width);
        raw as i64
            - if is_rounds {
                self.first_round.unwrap_or(0) as i64
            } else {
                0
            }
    }

    /// The sum of two steps, unless it fills a field.
    pub fn add(&self, a: &Packed, b: &Packed) -> Option<Packed> {
        let sum: Packed = std::array::from_fn(|word| a[word] + b[word]);
        sum.iter()
            .zip(&self.guards)
            .all(|(word, guards)| word & guards == 0)
            .then_some(sum)
    }
}
