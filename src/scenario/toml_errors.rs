//! Telling a designer what is wrong with a line that is not TOML.

use std::sync::Arc;

use toml_edit::TomlError;

use super::assign::curly_quote;
use super::document::REPEATED_SECTIONS;
use crate::source::{Diagnostic, Location, Source, Span, names};

pub(super) fn syntax_error(
    source: &Arc<Source>,
    location: &Location,
    error: &TomlError,
) -> Diagnostic {
    let span = Span::new(source, error.span().unwrap_or(0..0));
    let start = source.text[..span.range.start]
        .rfind('\n')
        .map_or(0, |at| at + 1);
    let line = source.text[start..].lines().next().unwrap_or_default();
    let line = line.split(" #").next().unwrap_or_default();
    let place = |(at, text): (usize, &str)| Span::new(source, start + at..start + at + text.len());
    if location.extension() != "toml" && !source.text.contains("[units") {
        let error = Diagnostic::new(format!("`{location}` is not a scenario"));
        return error.hint("a scenario is a `.toml` file; `simulate new` makes one, also around your own tables with `--tables`");
    }
    let is_bare = |(at, _): &(usize, &str)| line[..*at].matches('"').count().is_multiple_of(2);
    let quotes = || line.match_indices(['“', '”', '‘', '’', '„', '«', '»']);
    let is_unclosed = line.matches('"').count() % 2 == 1;
    if let Some(quote) = quotes()
        .find(is_bare)
        .or(quotes().next_back().filter(|_| is_unclosed))
    {
        return curly_quote(&place(quote));
    }
    if let Some(letter) = line.match_indices(names::is_invisible).find(is_bare) {
        let error = Diagnostic::new(
            "there is an invisible character here, as text pasted from a page may have",
        );
        return error
            .at(&place(letter))
            .hint("remove it, or type a plain space in its place");
    }
    // toml_edit has no kinds of error, so these two can only be told by its words.
    if error.message().contains("recursion") {
        return Diagnostic::new("this is past the limit of nesting in a scenario").at(&span);
    }
    if error.message().contains("duplicate") {
        let hint = match span.text() {
            name if REPEATED_SECTIONS.contains(&name) && line.trim_start().starts_with('[') => {
                format!("start each with two brackets: `[[{name}]]`")
            }
            _ => "give it once".to_owned(),
        };
        return Diagnostic::new("this is given twice").at(&span).hint(hint);
    }
    let in_its_words =
        || Diagnostic::new(format!("cannot read this line: {}", error.message().trim()));
    usual_mistake(line.trim())
        .unwrap_or_else(in_its_words)
        .at(&span)
}

/// The fault and its fix, for the mistakes that people make most.
fn usual_mistake(line: &str) -> Option<Diagnostic> {
    const NEEDS_QUOTES: &str =
        "a name with a space, a sign or a letter outside A to Z goes between quotes";
    let mistake = |fault: &str, fix: &str| Some(Diagnostic::new(fault).hint(fix));
    if line.starts_with("//") || line.contains(" //") || line.starts_with(';') {
        return mistake("this is not a comment", "start a comment with `#`");
    }
    if line.matches('"').count() % 2 == 1 && !line.contains('\\') {
        return mistake("this text has no closing quote", "end it with `\"`");
    }
    if let Some(rest) = line.strip_prefix('[')
        && let Some(section) = rest.strip_suffix(']')
    {
        let quoted = quoted_path(section);
        if quoted == section || section.contains('[') {
            return None;
        }
        return mistake(NEEDS_QUOTES, &format!("write `[{quoted}]`"));
    }
    let Some((key, value)) = line.split_once('=') else {
        if line.starts_with('[') {
            return None;
        }
        return mistake("this line has no `=`", "write it like `count = 2`");
    };
    let quoted = quoted_path(key.trim());
    if quoted != key.trim() {
        return mistake(NEEDS_QUOTES, &format!("write `{quoted}`"));
    }
    mistake_in_value(value.trim())
}

fn mistake_in_value(value: &str) -> Option<Diagnostic> {
    let mistake = |fault: &str, fix: &str| Some(Diagnostic::new(fault).hint(fix));
    if value.is_empty() {
        return mistake("this has no value", "give one after the `=`");
    }
    if value.contains('\\') {
        return mistake(
            "between double quotes, a `\\` changes the letter after it",
            "write a path with `/`, or between single quotes",
        );
    }
    if value.contains(['"', '\'', '{', '[']) {
        return None;
    }
    let lower = value.to_lowercase();
    if lower == "true" || lower == "false" {
        return mistake("this goes in lower case", &format!("write `{lower}`"));
    }
    let digits = value.replace([',', ' '], "");
    if digits.trim_start_matches('.').parse::<f64>().is_ok() {
        return mistake(
            "cannot read this number",
            "write it like `7`, `0.5` or `2_000_000`",
        );
    }
    mistake("text goes between quotes", &format!("write `\"{value}\"`"))
}

/// A path with quotes around each name that needs them.
fn quoted_path(path: &str) -> String {
    if path.contains(['"', '\'']) {
        return path.to_owned();
    }
    let is_plain = |name: &str| {
        name.trim()
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    };
    let quoted = |name: &str| {
        if is_plain(name) {
            name.to_owned()
        } else {
            format!("\"{}\"", name.trim())
        }
    };
    path.split('.').map(quoted).collect::<Vec<_>>().join(".")
}
