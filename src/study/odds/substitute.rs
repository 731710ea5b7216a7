//! Putting values in the place of names in an expression, also where a name is part of dice: `nd6`, `3dx`, `4d6khn`.

use crate::dice::Dice;

/// The words of dice that a number can follow.
const DICE_WORDS: [&str; 9] = ["kh", "kl", "dh", "dl", "ro", "rr", "min", "max", "d"];

pub struct NamedValue<'a> {
    pub name: &'a str,
    pub value: &'a str,
}

pub fn substitute(text: &str, values: &[NamedValue]) -> String {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut result = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(is_in_word) {
        result += &rest[..start];
        let from_word = &rest[start..];
        let end = from_word.find(|letter| !is_in_word(letter));
        let (word, after) = from_word.split_at(end.unwrap_or(from_word.len()));
        let is_field = result.ends_with('.') && !result.ends_with("..");
        let is_quoted = result.matches('"').count() % 2 == 1;
        let is_call = after.starts_with('(');
        let replaced = if is_field || is_quoted || is_call {
            None
        } else if let Some(named) = values.iter().find(|named| named.name == word) {
            Some(as_operand(named.value))
        } else {
            within_dice(word, values)
        };
        result += replaced.as_deref().unwrap_or(word);
        rest = after;
    }
    result + rest
}

/// A value, written so that it stays one value beside any operator.
fn as_operand(value: &str) -> String {
    let is_name = value.starts_with(char::is_alphabetic);
    let is_one_word = value.chars().all(|it| it.is_alphanumeric() || it == '_');
    match Dice::from_text(value) {
        Ok(_) if is_one_word => value.to_owned(),
        Ok(_) => format!("({value})"),
        Err(_) if is_name && is_one_word => value.to_owned(),
        Err(_) => format!("\"{value}\""),
    }
}

/// `None` unless the word is dice once each name in it is a number.
fn within_dice(word: &str, values: &[NamedValue]) -> Option<String> {
    let (count, mut rest) = number(word, values, "d");
    let mut result = count.to_owned();
    let mut has_faces = false;
    while !rest.is_empty() {
        let dice_word = DICE_WORDS.iter().find(|it| rest.starts_with(*it))?;
        let after_word = &rest[dice_word.len()..];
        let (amount, after) = number(after_word, values, "");
        has_faces |= *dice_word == "d" && !amount.is_empty();
        result += dice_word;
        if *dice_word == "d" && amount == "66" && !after_word.starts_with("66") {
            // A die with so many faces, and not two d6.
            let faces: Vec<String> = (1..=66).map(|face: u8| face.to_string()).collect();
            result += &format!("{{{}}}", faces.join(","));
        } else {
            result += amount;
        }
        rest = after;
    }
    has_faces.then_some(result)
}

/// The digits at the start of the text, or those that a name there stands for, and the text after them. A name counts
/// only if `then` follows it.
fn number<'a>(text: &'a str, values: &[NamedValue<'a>], then: &str) -> (&'a str, &'a str) {
    let numbers = values
        .iter()
        .filter(|named| named.value.bytes().all(|byte| byte.is_ascii_digit()));
    let named = numbers.filter_map(|named| Some((named.value, text.strip_prefix(named.name)?)));
    let longest = named
        .filter(|(_, after)| after.starts_with(then))
        .min_by_key(|(_, after)| after.len());
    longest.unwrap_or_else(|| text.split_at(text.bytes().take_while(u8::is_ascii_digit).count()))
}
