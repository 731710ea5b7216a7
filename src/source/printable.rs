//! A user's text with nothing in it that a terminal, a browser or a spreadsheet would obey.

/// Each break becomes a space, each mark of direction goes, and each other control becomes `\u{fffd}`.
pub fn printable(text: &str) -> String {
    text.chars().filter_map(shown).collect()
}

/// The same JSON, with each such character as an escape, so that a program still reads the names whole.
pub fn printable_json(json: &str) -> String {
    let mut text = String::with_capacity(json.len());
    for letter in json.chars() {
        // Those below a space are escaped already, unless they lay the document out.
        if letter < ' ' || shown(letter) == Some(letter) {
            text.push(letter);
        } else {
            text += &format!("\\u{:04x}", u32::from(letter));
        }
    }
    text
}

fn shown(letter: char) -> Option<char> {
    match letter {
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => Some(' '),
        // Editors for Arabic and Hebrew put these into ordinary text.
        '\u{61c}' | '\u{200e}' | '\u{200f}' => None,
        // These turn the text that follows them, numbers included.
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{206f}' => Some(char::REPLACEMENT_CHARACTER),
        _ if letter.is_control() => Some(char::REPLACEMENT_CHARACTER),
        _ => Some(letter),
    }
}
