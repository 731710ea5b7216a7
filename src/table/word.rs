//! Words that a cell may hold in place of dice or a number, such as `Kill` or `No effect`.

use crate::source::names;

#[derive(Clone, Debug, Default)]
pub struct CellWords {
    /// Those that rules ask about, as in `cell.kill`.
    pub named: Vec<NamedWord>,
    /// Other ways to write a number.
    pub numbers: Vec<NumberWord>,
}

#[derive(Clone, Debug)]
pub struct NamedWord {
    pub name: String,
    /// Besides its name.
    pub spellings: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct NumberWord {
    pub number: i64,
    pub spellings: Vec<String>,
}

impl CellWords {
    /// The place among the named words of the one that a cell says.
    pub(super) fn named_by(&self, text: &str) -> Option<usize> {
        let is_said =
            |word: &NamedWord| says(text, [&word.name].into_iter().chain(&word.spellings));
        self.named.iter().position(is_said)
    }

    pub(super) fn number_of(&self, text: &str) -> Option<i64> {
        self.numbers
            .iter()
            .find(|word| says(text, &word.spellings))
            .map(|word| word.number)
    }

    /// Every way to write any of them.
    pub(super) fn spellings(&self) -> impl Iterator<Item = &String> {
        let named = self
            .named
            .iter()
            .flat_map(|word| [&word.name].into_iter().chain(&word.spellings));
        named.chain(self.numbers.iter().flat_map(|word| &word.spellings))
    }
}

/// `Kill!` and `No effect.` are the words that they look like.
fn says<'a>(text: &str, spellings: impl IntoIterator<Item = &'a String>) -> bool {
    let bare = |text: &str| names::key(text.trim_end_matches(['!', '.']));
    let said = bare(text);
    spellings.into_iter().any(|spelling| bare(spelling) == said)
}
