//! Gathering mistakes, so that one run reports all that it can find.

use super::{Diagnostic, Result};

/// Looking further than this would only waste time, since no more than a screenful is shown.
const MOST_KEPT: usize = 100;

#[derive(Debug, Default)]
pub struct Mistakes(Vec<Diagnostic>);

impl Mistakes {
    /// Keeps each mistake that an error holds, unless the same one was found before.
    pub fn add(&mut self, error: Diagnostic) {
        for mistake in error.into_each() {
            if !self.is_full() && !self.0.iter().any(|known| known.is_same_as(&mistake)) {
                self.0.push(mistake);
            }
        }
    }

    /// The value, or else `None` with the error kept.
    pub fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.add(error)).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= MOST_KEPT
    }

    /// One error that holds all the mistakes, if there are any.
    pub fn finish(self) -> Result<()> {
        let mut mistakes = self.0.into_iter();
        match mistakes.next() {
            Some(first) => Err(first.followed_by(mistakes)),
            None => Ok(()),
        }
    }

    /// Every value, or else every mistake.
    pub fn collect<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
        let mut mistakes = Self::default();
        let mut values = Vec::new();
        for result in results {
            values.extend(mistakes.keep(result));
            if mistakes.is_full() {
                break;
            }
        }
        mistakes.finish()?;
        Ok(values)
    }
}
