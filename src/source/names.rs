//! Matching names as people type them, and listing them in a sentence.

use unicode_normalization::UnicodeNormalization;

use super::shell::ShellSyntax;
use super::{Diagnostic, ErrorKind};

/// What two spellings of one name share: `Half Cover`, `HALF-COVER` and `half_cover` have one key.
pub fn key(name: &str) -> String {
    let letters: Vec<char> = plain(name).to_lowercase().chars().collect();
    let mut key = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let beside_word = at > 0
            && at + 1 < letters.len()
            && [letters[at - 1], letters[at + 1]]
                .iter()
                .any(|beside| beside.is_alphabetic() || *beside == ' ');
        let separates = letter.is_whitespace() || letter == '_' || (letter == '-' && beside_word);
        if !separates {
            key.push(letter);
        } else if !key.ends_with('_') {
            key.push('_');
        }
    }
    key
}

/// The words of a name in lower case, without the signs between them: `Distance (ft)` has those of `distance_ft`.
pub fn words(name: &str) -> String {
    let name = plain(name).to_lowercase();
    name.split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The text without its typography: one kind of dash, one kind of space, and nothing invisible.
pub fn plain(text: &str) -> String {
    if text.is_ascii() {
        return text.trim().to_owned();
    }
    let replaced = text.nfc().filter_map(|letter| match letter {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => Some('-'),
        '\u{2018}' | '\u{2019}' => Some('\''),
        '\u{2266}' | '\u{2a7d}' => Some('≤'),
        '\u{2267}' | '\u{2a7e}' => Some('≥'),
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(letter) - 0xfee0),
        '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => None,
        space if space.is_whitespace() => Some(' '),
        other => Some(other),
    });
    replaced.collect::<String>().trim().to_owned()
}

/// Whether a character shows as nothing, or as a space that is not the plain one.
pub fn is_invisible(letter: char) -> bool {
    !letter.is_ascii() && plain(letter.encode_utf8(&mut [0; 4])).is_empty()
}

/// Where `name` stands among `names`, however it is spelt.
pub fn position<S: AsRef<str>>(names: impl IntoIterator<Item = S>, name: &str) -> Option<usize> {
    let wanted = key(name);
    names
        .into_iter()
        .position(|candidate| key(candidate.as_ref()) == wanted)
}

/// The known name that was most likely meant.
pub fn nearest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    let name = key(&shortened(name, 80));
    let likeness = |candidate: &str| {
        let candidate = key(candidate);
        let part = name.len() > 2
            && candidate.len() > 2
            && (candidate.contains(&name) || name.contains(&candidate));
        strsim::normalized_damerau_levenshtein(&name, &candidate).max(if part { 0.55 } else { 0.0 })
    };
    let scored = known
        .into_iter()
        .map(|candidate| (likeness(candidate.as_ref()), candidate.as_ref().to_owned()));
    scored
        .filter(|(score, _)| *score >= 0.5)
        .reduce(|a, b| if b.0 > a.0 { b } else { a })
        .map(|(_, name)| name)
}

/// "There is no such thing", with the nearest name and the full list.
pub fn unknown<S: AsRef<str>>(
    kind: &str,
    name: &str,
    known: impl IntoIterator<Item = S>,
) -> Diagnostic {
    let known: Vec<S> = known.into_iter().collect();
    let error = Diagnostic::new(format!("there is no {kind} called `{name}`"))
        .of_kind(ErrorKind::UnknownName)
        .suggest(name, &known);
    if known.is_empty() {
        error
    } else {
        error.note(format!("choose from: {}", list(&known)))
    }
}

/// Names with commas between them, cut short when there are very many.
pub fn list<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    const SHOWN: usize = 40;
    let mut names = names.into_iter();
    let shown: Vec<String> = names
        .by_ref()
        .take(SHOWN)
        .map(|name| name.as_ref().to_owned())
        .collect();
    match names.count() {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}

/// `half_cover` as `half cover`. The name of a file stays as it is.
pub fn spaced(name: &str) -> String {
    if name.contains(['.', '/', '\\']) {
        name.to_owned()
    } else {
        name.replace('_', " ")
    }
}

/// `patrol's weapon`, `bandits' armour`.
pub fn owned_by(owner: &str, thing: &str) -> String {
    let ending = if owner.ends_with('s') { "'" } else { "'s" };
    format!("{}{ending} {}", spaced(owner), spaced(thing))
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (at, digit) in digits.chars().enumerate() {
        if at > 0 && (digits.len() - at).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 cell`, `2 cells`.
pub fn counted(number: usize, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", grouped(number as u64))
}

/// At most `most` characters, with an ellipsis where some were cut.
pub fn shortened(text: &str, most: usize) -> String {
    if text.chars().nth(most).is_none() {
        return text.to_owned();
    }
    text.chars()
        .take(most.saturating_sub(1))
        .chain(['…'])
        .collect()
}

/// A word as it has to be typed for a shell to pass it on unchanged.
pub fn for_a_shell(word: &str) -> String {
    ShellSyntax::in_use().quote(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_share_a_key() {
        for spelling in [
            "Half Cover",
            "HALF-COVER",
            " half\u{a0}cover ",
            "half – cover",
        ] {
            assert_eq!(key(spelling), "half_cover");
        }
        assert_eq!(key("E\u{301}lite"), key("élite"));
    }

    #[test]
    fn a_sign_or_a_range_is_not_a_separator() {
        assert_eq!(key("-1+1"), "-1+1");
        assert_eq!(key("1-2"), "1-2");
    }
}
