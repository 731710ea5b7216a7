//! How a trial's state and series are packed into a few words, so that a step is one addition for each word.
//!
//! ```text
//!  63                                        27    26     25           6  5       0
//! ┌────────┬────────────┬────────────┬──────────┬────────┬──────────────┬─────────┐
//! │ unused │ G series 0 │ G series 1 │ G rounds │ LEAVES │ first column │  shift  │   word 0
//! └────────┴────────────┴────────────┴──────────┴────────┴──────────────┴─────────┘
//!          └─ fields, which a step adds to ─────┘└─ STATE, which a step replaces ─┘
//! ```
//!
//! - The *state* is where to find the trial's alias table. The shift is lowest, since a processor shifts by the low six
//!   bits of a word and so needs no mask. `LEAVES` marks a state with no table, such as the end of the fight.
//! - A *field* holds one series, and is as wide as the pilot found need for. Fields that do not fit go in further
//!   words, which hold nothing else.
//! - The top bit `G` of a field is its *guard*. No step has it set, so a field that fills up sets its guard and never
//!   carries into the next. One mask of the guards and `LEAVES` then finds each trial that cannot take another step.
//! - The rounds start above 0, by so much that their guard is set as the limit of rounds comes near.
//! - Neighbouring fields make a *group*. A finished trial is recorded with one count for each group, and the counts are
//!   taken apart into histograms only at the end.
//! - A series that can fall, or is too large for a field, has a *whole word*. It needs no guard and is in no group.

use crate::engine::exact::Graph;
use crate::engine::sample::pilot::Pilot;
use crate::fight::Counters;

pub const MOST_WORDS: usize = 6;
pub type Packed = [u64; MOST_WORDS];

const SHIFT_BITS: u32 = 6;
const COLUMN_BITS: u32 = 20;
pub const MOST_COLUMNS: usize = 1 << COLUMN_BITS;
pub const LEAVES: u64 = 1 << (SHIFT_BITS + COLUMN_BITS);
pub const STATE: u64 = 2 * LEAVES - 1;

/// A group has at most so many bits, unless it is a single field.
const GROUP_BITS: u32 = 16;
const WIDEST_FIELD: u32 = 18;
const MOST_ROUNDS_IN_A_STEP: i64 = 8;
/// For all series and all of the graph's tallies.
const MOST_STEPS: usize = 2_000_000;

pub fn state_of_table(first_column: usize, shift: u32) -> u32 {
    (first_column as u32) << SHIFT_BITS | shift
}

#[inline(always)]
pub fn first_column(first_word: u64) -> usize {
    (first_word >> SHIFT_BITS) as usize & (MOST_COLUMNS - 1)
}

/// The column of a trial's table that a random word chooses.
#[inline(always)]
pub fn chosen_column(first_word: u64, random: u64) -> usize {
    first_column(first_word) + random.wrapping_shr(first_word as u32) as usize
}

/// Some bits of one word: a field or a group.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct BitRange {
    pub word: usize,
    pub shift: u32,
    pub width: u32,
}

impl BitRange {
    pub fn is_whole_word(self) -> bool {
        self.width == u64::BITS
    }

    #[inline(always)]
    pub fn of(self, words: &[u64]) -> u64 {
        words[self.word] >> self.shift & !u64::MAX.unbounded_shl(self.width)
    }

    /// The least value that sets the guard, or 0 if there is none.
    fn capacity(self) -> u64 {
        1_u64.unbounded_shl(self.width) >> 1
    }

    pub fn guard(self) -> u64 {
        self.capacity() << self.shift
    }

    pub fn holds(self, field: Self) -> bool {
        let bits = self.shift..self.shift + self.width;
        field.width > 0 && field.word == self.word && bits.contains(&field.shift)
    }
}

pub struct Layout {
    pub words: usize,
    /// One for each series, and the last for rounds. A series that is always 0 has no bits.
    pub fields: Vec<BitRange>,
    pub groups: Vec<BitRange>,
    pub guards: Packed,
    /// A step may run on through so many ends of rounds. It is 0 unless fights end well before the limit.
    pub rounds_ahead: u64,
    /// Where the rounds start. `None` if the limit is too far off for their field, and then they start at 0.
    pub first_round: Option<u64>,
    /// What each of the graph's tallies adds to the words.
    pub steps: Vec<Packed>,
}

impl Layout {
    /// `None` when the series need too many words.
    pub fn new(graph: &Graph, pilot: &Pilot) -> Option<Self> {
        let max_rounds = graph.fight.max_rounds;
        let steps_of_fields = steps_of_fields(graph)?;
        let mut highest = pilot.highest.clone();
        highest.push(pilot.longest.saturating_mul(2).min(max_rounds) - 1);
        let mut packer = FieldPacker::new();
        let fields = packer.place_all(&steps_of_fields, &highest)?;
        let rounds = *fields.last().filter(|field| !field.is_whole_word())?;
        let mut guards = Packed::default();
        let mut steps = vec![Packed::default(); graph.tallies().len()];
        for (field, steps_of_field) in fields.iter().zip(&steps_of_fields) {
            guards[field.word] |= field.guard();
            for (packed, step) in steps.iter_mut().zip(steps_of_field) {
                packed[field.word] |= (*step as u64) << field.shift;
            }
        }
        let rounds_ahead = (max_rounds - pilot.longest).clamp(0, MOST_ROUNDS_IN_A_STEP) as u64;
        let safe_rounds = max_rounds as u64 - rounds_ahead;
        Some(Self {
            words: packer.used.len(),
            first_round: rounds.capacity().checked_sub(safe_rounds),
            fields,
            groups: packer.groups,
            guards,
            rounds_ahead,
            steps,
        })
    }

    pub fn rounds(&self) -> BitRange {
        self.fields[self.fields.len() - 1]
    }

    /// What a field of these words stands for.
    pub fn value(&self, field: BitRange, words: &[u64]) -> i64 {
        let start = self.first_round.filter(|_| field == self.rounds());
        field.of(words) as i64 - start.unwrap_or(0) as i64
    }

    /// A step and then one of the graph's tallies, unless that fills a field.
    pub fn add(&self, step: &Packed, tallies: u32) -> Option<Packed> {
        let next = &self.steps[tallies as usize];
        let sum: Packed = std::array::from_fn(|word| step[word].wrapping_add(next[word]));
        let fits = (0..MOST_WORDS).all(|word| sum[word] & self.guards[word] == 0);
        fits.then_some(sum)
    }
}

/// For each series and then the rounds, what each of the graph's tallies adds to it.
fn steps_of_fields(graph: &Graph) -> Option<Vec<Vec<i64>>> {
    let series = &graph.fight.series;
    if (series.len() + 1) * graph.tallies().len() > MOST_STEPS {
        return None;
    }
    let mut steps: Vec<_> = series.iter().map(|series| graph.steps(series)).collect();
    steps.push(graph.steps(&[Counters::ROUNDS]));
    Some(steps)
}

/// Room for a quarter more than the highest value seen, and for any one step, below a guard.
fn width_of_field(highest: i64, steps: &[i64]) -> u32 {
    let with_room = highest.saturating_add(highest / 4);
    let most = steps.iter().copied().fold(with_room, i64::max);
    let width = most.checked_ilog2().map_or(0, |top_bit| top_bit + 2);
    if width > WIDEST_FIELD || steps.iter().any(|step| *step < 0) {
        u64::BITS
    } else {
        width
    }
}

/// Puts each field into the first word that has room.
struct FieldPacker {
    /// The bits that are taken in each word.
    used: Vec<u32>,
    groups: Vec<BitRange>,
}

impl FieldPacker {
    fn new() -> Self {
        Self {
            used: vec![STATE.count_ones()],
            groups: Vec::new(),
        }
    }

    /// Goes backward, which places the rounds first. Series that always take the same steps share a field.
    fn place_all(&mut self, steps: &[Vec<i64>], highest: &[i64]) -> Option<Vec<BitRange>> {
        let mut fields = vec![BitRange::default(); steps.len()];
        for at in (0..steps.len()).rev() {
            let twin = (at + 1..steps.len()).find(|other| steps[*other] == steps[at]);
            fields[at] = match twin {
                Some(twin) => fields[twin],
                None => self.place(width_of_field(highest[at], &steps[at]))?,
            };
        }
        Some(fields)
    }

    fn place(&mut self, width: u32) -> Option<BitRange> {
        if width == 0 {
            return Some(BitRange::default());
        }
        let with_room = self.used.iter().position(|used| used + width <= 64);
        let word = with_room.unwrap_or(self.used.len());
        if word == MOST_WORDS {
            return None;
        }
        if word == self.used.len() {
            self.used.push(0);
        }
        let shift = self.used[word];
        let field = BitRange { word, shift, width };
        self.used[word] += width;
        match self.groups.iter_mut().rfind(|group| group.word == word) {
            _ if field.is_whole_word() => {}
            Some(group) if group.width + width <= GROUP_BITS => group.width += width,
            _ => self.groups.push(field),
        }
        Some(field)
    }
}
