//! The text of a cell, a heading or a caption, as a page shows it.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::table::sheet::grid::Content;
use crate::table::sheet::runs::{self, Font, Position, TextRun};

/// Tags that only change how text looks. Anything else in angle brackets, such as `<none>`, is taken for text.
const DECORATION: &str = "a abbr b big caption center code div em font h1 h2 h3 h4 h5 h6 i img ins kbd mark nobr p \
    small span strong summary tt u wbr";

pub(super) fn content(source: &str) -> Content {
    let source = source.trim();
    if !source.contains(['*', '_', '`', '~', '[', '<', '&', '\\']) {
        return Content::plain(source);
    }
    // After a hard space, `-` starts no list and `> 9` no quotation.
    let paragraph = format!("\u{a0}{}", with_joining_stars_escaped(source));
    let mut font = Font::default();
    let mut runs = Vec::new();
    for event in Parser::new_ext(
        &paragraph,
        Options::ENABLE_STRIKETHROUGH | Options::ENABLE_OLD_FOOTNOTES,
    ) {
        match event {
            Event::Text(text) | Event::Code(text) => runs.push(TextRun {
                text: text.replace('\\', ""),
                font,
            }),
            Event::Start(Tag::Strikethrough) => font.is_struck = true,
            Event::End(TagEnd::Strikethrough) => font.is_struck = false,
            Event::InlineHtml(tag) => {
                let text = follow_tag(&tag, &mut font).to_owned();
                runs.push(TextRun { text, font });
            }
            _ => {}
        }
    }
    let content = runs::content(&runs);
    Content {
        text: without_loose_markup(&content.text).to_owned(),
        ..content
    }
}

/// The stars of `19*13*11` and `2*d6+2*d4` are no emphasis.
fn with_joining_stars_escaped(source: &str) -> String {
    let mut escaped = String::new();
    for (at, letter) in source.char_indices() {
        let ends_a_number = |letter: char| letter.is_ascii_digit() || "+%)".contains(letter);
        let starts_a_number = |letter: char| {
            letter.is_ascii_digit() || ("dD(".contains(letter) && !source.starts_with('*'))
        };
        if letter == '*'
            && source[..at].ends_with(ends_a_number)
            && source[at + 1..].starts_with(starts_a_number)
        {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

/// Changes the font as a tag of HTML does, and gives the text that the tag stands for.
fn follow_tag<'a>(tag: &'a str, font: &mut Font) -> &'a str {
    let opens = !tag.starts_with("</");
    let name = tag
        .trim_start_matches(['<', '/'])
        .split([' ', '/', '>'])
        .next()
        .unwrap_or_default()
        .to_lowercase();
    match name.as_str() {
        "br" => return " ",
        "s" | "del" | "strike" => font.is_struck = opens,
        "sup" if opens => font.position = Position::Raised,
        "sub" if opens => font.position = Position::Lowered,
        "sup" | "sub" => font.position = Position::OnTheLine,
        name if DECORATION.split(' ').any(|known| known == name) => {}
        _ => return tag,
    }
    ""
}

/// Strict Markdown leaves the marks of `** 4 **` and `[Half cover](#half cover)`, which are plainly meant as markup.
fn without_loose_markup(mut text: &str) -> &str {
    while let Some(inner) = ["*", "_"]
        .into_iter()
        .find_map(|mark| text.strip_prefix(mark)?.strip_suffix(mark))
    {
        text = inner.trim();
    }
    let link = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(')')?.split_once("]("));
    link.map_or(text, |(label, _)| label)
}
