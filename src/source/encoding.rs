//! Bytes become text, and edited text becomes bytes like those that it came from.

use std::collections::BTreeSet;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How much of a file its encoding is judged by.
const SAMPLE: usize = 1_000_000;
/// How many different accented words it takes to tell one Latin alphabet from another.
const ENOUGH_WORDS: usize = 8;
/// How many different letters it takes to show another alphabet.
const ENOUGH_LETTERS: usize = 3;

/// Text in any encoding that a spreadsheet or an editor saves, and the encoding that it was in.
pub fn decode(bytes: &[u8]) -> (String, &'static Encoding) {
    let guess = match utf_16(bytes) {
        Some(encoding) => encoding,
        None if std::str::from_utf8(bytes).is_ok() => UTF_8,
        None => code_page(&bytes[..bytes.len().min(SAMPLE)]),
    };
    // A byte-order mark overrules the guess.
    let (text, encoding, _) = guess.decode(bytes);
    let text = if text.contains('\n') {
        text.into_owned()
    } else {
        text.replace('\r', "\n")
    };
    (text, encoding)
}

/// How a text file was saved: its encoding, its byte-order mark and its line ends.
pub struct SavedAs {
    encoding: &'static Encoding,
    has_mark: bool,
    line_end: &'static str,
}

impl SavedAs {
    pub fn of(bytes: &[u8]) -> Self {
        let (_, encoding) = decode(bytes);
        let (text, _) = encoding.decode_with_bom_removal(bytes);
        let line_end = if text.contains("\r\n") {
            "\r\n"
        } else if text.contains('\r') && !text.contains('\n') {
            "\r"
        } else {
            "\n"
        };
        Self {
            encoding,
            has_mark: Encoding::for_bom(bytes).is_some(),
            line_end,
        }
    }

    /// For text that was decoded and changed here and there, so that its other lines still end as they did.
    pub fn encode_patched(&self, text: &str) -> Vec<u8> {
        match self.line_end {
            // Decoding turned these into `\n`.
            "\r" => self.encode_rewritten(text),
            _ => self.encode(text),
        }
    }

    /// For text that was written anew. Every line gets the file's line end.
    pub fn encode_rewritten(&self, text: &str) -> Vec<u8> {
        self.encode(&text.replace("\r\n", "\n").replace('\n', self.line_end))
    }

    /// A letter that the file's code page lacks makes the copy UTF-8.
    fn encode(&self, text: &str) -> Vec<u8> {
        let marked = format!("\u{feff}{text}");
        if self.encoding == UTF_16LE {
            return marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        }
        if self.encoding == UTF_16BE {
            return marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        }
        let (bytes, _, lacks_a_letter) = self.encoding.encode(text);
        if self.has_mark || lacks_a_letter {
            return marked.into_bytes();
        }
        bytes.into_owned()
    }
}

/// chardetng does not look for UTF-16, in which every other byte of a table is zero.
fn utf_16(bytes: &[u8]) -> Option<&'static Encoding> {
    let zeros_from = |start: usize| {
        bytes
            .iter()
            .skip(start)
            .step_by(2)
            .take(200)
            .filter(|byte| **byte == 0)
            .count()
    };
    let half = bytes.len().min(400) / 4;
    [(1, UTF_16LE), (0, UTF_16BE)]
        .into_iter()
        .find(|(start, _)| zeros_from(*start) > half)
        .map(|(_, encoding)| encoding)
}

/// chardetng is made for prose, and often takes the one accent or dash of a table for a letter of another language.
/// So a table with too little to go by is Windows-1252.
fn code_page(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, bytes.len() < SAMPLE);
    let guess = detector.guess(None, Utf8Detection::Deny);
    let (guessed, _) = guess.decode_without_bom_handling(bytes);
    let (western, _) = WINDOWS_1252.decode_without_bom_handling(bytes);
    if has_enough_words(&guessed) || has_a_sign_within_a_word(&western) {
        guess
    } else {
        WINDOWS_1252
    }
}

fn has_enough_words(text: &str) -> bool {
    let words = text
        .split(|letter: char| !letter.is_alphabetic())
        .filter(|word| !word.is_ascii());
    let words: BTreeSet<&str> = words.filter(|word| word.chars().count() > 1).collect();
    let not_latin = words
        .iter()
        .filter(|word| !word.contains(|letter: char| letter.is_ascii()));
    let letters: BTreeSet<char> = not_latin.flat_map(|word| word.chars()).collect();
    words.len() >= ENOUGH_WORDS || letters.len() >= ENOUGH_LETTERS
}

/// Polish `ciężki` and `mały` come out as `ciê¿ki` and `ma³y`.
fn has_a_sign_within_a_word(text: &str) -> bool {
    let letters: Vec<char> = text.chars().collect();
    letters
        .windows(3)
        .any(|run| run[0].is_alphabetic() && "¹³¿¾¥£¯".contains(run[1]) && run[2].is_alphabetic())
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1253};

    use super::*;

    fn assert_comes_back(encoding: &'static Encoding, labels: &str) {
        let rows: String = labels
            .split(',')
            .map(|label| format!("{label},2,3\n"))
            .collect();
        let table = format!("armour,near,far\n{rows}");
        assert_eq!(decode(&encoding.encode(&table).0).0, table);
    }

    #[test]
    fn a_table_in_another_alphabet_keeps_its_labels() {
        assert_comes_back(WINDOWS_1251, "без брони,лёгкая,тяжёлая");
        assert_comes_back(WINDOWS_1253, "καμία,ελαφριά,βαριά");
        assert_comes_back(WINDOWS_1250, "żaden,mały,średni,ciężki");
        assert_comes_back(SHIFT_JIS, "なし,軽いよろい,重いよろい");
        assert_comes_back(GBK, "没有护甲,轻型护甲,重型护甲");
    }

    #[test]
    fn a_short_western_table_is_windows_1252_whatever_sign_it_holds() {
        for byte in 0x80..=0xff {
            let bytes = [byte];
            let (sign, _) = WINDOWS_1252.decode_without_bom_handling(&bytes);
            assert_comes_back(
                WINDOWS_1252,
                &format!("{sign},1{sign}4,{sign}lite,caf{sign},{sign}{sign}{sign}{sign}"),
            );
        }
        assert_comes_back(
            WINDOWS_1252,
            "légère,très lourde,cuirassé,Größe,niño,ação,þýðing",
        );
    }
}
