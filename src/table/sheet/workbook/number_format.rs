//! What one of Excel's number formats shows.

use ssfmt::ast::FormatPart;
use ssfmt::{FormatOptions, NumberFormat};

/// Excel's own limit.
const LONGEST_CODE: usize = 255;
/// No value of a table is longer, and a format may repeat a text many times over.
const LONGEST_TEXT: usize = 100;
/// A spreadsheet keeps 15 digits.
const LARGEST_NUMBER: f64 = 1e15;
const GENERAL: &str = "general";

pub(super) struct Format {
    whole_numbers: NumberFormat,
    fractions: NumberFormat,
    /// The section that text is shown by.
    text: Option<Vec<FormatPart>>,
}

impl Format {
    /// `None` for a format that shows what is stored, and for one that makes no sense.
    pub fn parse(code: &str) -> Option<Self> {
        if code.len() > LONGEST_CODE || code == "@" || code.eq_ignore_ascii_case(GENERAL) {
            return None;
        }
        let whole_numbers = parse_with_general_as(code, "0")?;
        let fractions = parse_with_general_as(code, "0.##########")?;
        let sections = whole_numbers.sections();
        let for_text = sections.get(3).or(sections
            .last()
            .filter(|section| section.has_text_placeholder()));
        let text = for_text.map(|section| section.parts.clone());
        Some(Self {
            whole_numbers,
            fractions,
            text,
        })
    }

    /// In `0"%"` and `0_%` the sign is only decoration.
    pub fn is_percentage(&self) -> bool {
        self.whole_numbers.is_percentage()
    }

    /// Spreadsheets differ on what such a format makes of a number.
    pub fn is_for_text(&self) -> bool {
        self.whole_numbers.is_text_format()
    }

    pub fn number(&self, number: f64) -> Option<String> {
        let format = if number.fract() == 0.0 {
            &self.whole_numbers
        } else {
            &self.fractions
        };
        if format.is_text_format() {
            return self.text(&number_text(number));
        }
        if format.is_date_format() || !(0.0..LARGEST_NUMBER).contains(&number.abs()) {
            return None;
        }
        format.try_format(number, &FormatOptions::default()).ok()
    }

    pub fn text(&self, text: &str) -> Option<String> {
        let parts = self.text.as_ref().filter(|_| text.len() <= LONGEST_TEXT)?;
        let pieces = parts.iter().map(|part| match part {
            FormatPart::TextPlaceholder | FormatPart::Digit(_) => text,
            FormatPart::Literal(literal) | FormatPart::EscapedLiteral(literal) => literal,
            _ => "",
        });
        Some(pieces.collect::<String>()).filter(|shown| shown.len() <= LONGEST_TEXT)
    }
}

/// ssfmt loses the number of `"d"General`, and takes an empty section for `General`. So that word is spelt as digits
/// first, and a section that is still empty is made to show nothing.
fn parse_with_general_as(code: &str, digits: &str) -> Option<NumberFormat> {
    let code = with_general_as(code, digits);
    // It is inside a quotation that never closes, where ssfmt would cut the code in the middle of a letter.
    if code.trim_end().to_ascii_lowercase().ends_with(GENERAL) {
        return None;
    }
    let mut sections = NumberFormat::parse(&code).ok()?.sections().to_vec();
    for section in &mut sections {
        if section.parts.is_empty() && section.color.is_none() {
            section.parts.push(FormatPart::Literal(String::new()));
        }
    }
    Some(NumberFormat::from_sections(sections))
}

fn with_general_as(code: &str, digits: &str) -> String {
    let mut spelt = String::new();
    let mut rest = code;
    let mut is_quoted = false;
    let mut is_escaped = false;
    while let Some(letter) = rest.chars().next() {
        let is_general = rest
            .get(..GENERAL.len())
            .is_some_and(|word| word.eq_ignore_ascii_case(GENERAL));
        if is_general && !is_quoted && !is_escaped {
            spelt.push_str(digits);
            rest = &rest[GENERAL.len()..];
            continue;
        }
        is_quoted ^= letter == '"' && !is_escaped;
        is_escaped = matches!(letter, '\\' | '_' | '*') && !is_quoted && !is_escaped;
        spelt.push(letter);
        rest = &rest[letter.len_utf8()..];
    }
    spelt
}

/// A stored number, to 15 digits. That hides the rounding in a formula such as `=0.1*30`.
pub(super) fn number_text(number: f64) -> String {
    let rounded: f64 = format!("{number:.14e}").parse().unwrap_or(number);
    rounded.to_string()
}

pub(super) fn percentage_text(share: f64) -> String {
    number_text(share * 100.0) + "%"
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn a_number_is_shown_as_a_spreadsheet_shows_it() {
        for (code, number, shown) in [
            (r#""d"0"#, 6.0, "d6"),
            (r"\d0", 6.0, "d6"),
            (r#""d"General"#, 6.0, "d6"),
            (r#""d"@"#, 6.0, "d6"),
            (r#"General"d6""#, 2.0, "2d6"),
            (r#""1d"0"+1""#, 8.0, "1d8+1"),
            (r#""d6"+0;"d6"-0;"d6""#, -1.0, "d6-1"),
            (r#""d6"+0;"d6"-0;"d6""#, 0.0, "d6"),
            (r#"00"*"00"#, 1913.0, "19*13"),
            (r#"[>20]"-";General"#, 21.0, "-"),
            (r#"[>20]"-";General"#, 20.0, "20"),
            (r#"[=0]\-;0\+"#, 0.0, "-"),
            (r#"0;-0;–"#, 0.0, "–"),
            (r#"_(* #,##0_);_(* \(#,##0\);_(* "-"??_);_(@_)"#, 0.0, "-"),
            ("0", 2.5, "3"),
            ("0%", 0.45, "45%"),
            ("0;-0;;@", 0.0, ""),
            (";;;", 4.0, ""),
        ] {
            assert_eq!(
                Format::parse(code).unwrap().number(number).unwrap().trim(),
                shown,
                "{code}"
            );
        }
    }

    #[test]
    fn no_format_makes_a_panic_or_a_long_text() {
        let pieces: Vec<&str> =
            r#"0 # ? . , % @ * _ \ " ; [ ] $ - / E+ é General [Color [>1] [$ ?/? /0 /99999999999 ,,,,,,, %%%%%%% d"#
                .split(' ')
                .collect();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..20_000 {
            let length = rng.random_range(1..9);
            let code: String = (0..length)
                .map(|_| *pieces.choose(&mut rng).unwrap())
                .collect();
            let Some(format) = Format::parse(&code) else {
                continue;
            };
            for number in [0.0, 6.0, -2.5, 1e-300, 9e14, f64::NAN, f64::INFINITY] {
                assert!(
                    format
                        .number(number)
                        .is_none_or(|shown| shown.len() < 1_000),
                    "{code}"
                );
            }
        }
    }
}
