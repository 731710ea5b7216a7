//! Text for charts: our own font, and a system font for each letter that it lacks.

use std::sync::{LazyLock, Mutex, PoisonError};

use ab_glyph::{Font, FontArc, FontVec, PxScale, ScaleFont, point};
use rustc_hash::FxHashMap;

static OWN: LazyLock<[Option<FontArc>; 2]> = LazyLock::new(|| {
    [dejavu::sans::regular(), dejavu::sans::bold()].map(|bytes| FontArc::try_from_slice(bytes).ok())
});

/// The system's fonts are only looked through when a letter calls for it.
static SYSTEM: LazyLock<Mutex<SystemFonts>> = LazyLock::new(|| {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    Mutex::new(SystemFonts {
        database,
        loaded: Vec::new(),
        by_letter: FxHashMap::default(),
    })
});

struct SystemFonts {
    database: fontdb::Database,
    loaded: Vec<(fontdb::ID, FontArc)>,
    by_letter: FxHashMap<char, Option<FontArc>>,
}

fn draws(font: &impl Font, letter: char) -> bool {
    font.glyph_id(letter).0 != 0
        && (letter.is_whitespace() || font.outline(font.glyph_id(letter)).is_some())
}

impl SystemFonts {
    /// The plainest font that has the letter, and of those the first by name.
    fn search(&mut self, letter: char) -> Option<FontArc> {
        let mut faces: Vec<_> = self.database.faces().collect();
        faces.sort_by_key(|face| {
            (
                face.style != fontdb::Style::Normal,
                face.weight.0.abs_diff(400),
                face.monospaced,
                &face.post_script_name,
            )
        });
        let has_it = |bytes: &[u8], index| {
            ab_glyph::FontRef::try_from_slice_and_index(bytes, index)
                .is_ok_and(|font| draws(&font, letter))
        };
        let id = faces
            .into_iter()
            .find(|face| self.database.with_face_data(face.id, has_it) == Some(true))?
            .id;
        if !self.loaded.iter().any(|(loaded, _)| *loaded == id) {
            let font = self.database.with_face_data(id, |bytes, index| {
                FontVec::try_from_vec_and_index(bytes.to_vec(), index).ok()
            })??;
            self.loaded.push((id, FontArc::new(font)));
        }
        self.loaded
            .iter()
            .find(|(loaded, _)| *loaded == id)
            .map(|(_, font)| font.clone())
    }
}

fn font_for(letter: char, is_bold: bool) -> Option<FontArc> {
    let own = OWN[usize::from(is_bold)].clone()?;
    if own.glyph_id(letter).0 != 0 {
        return Some(own);
    }
    let mut system = SYSTEM.lock().unwrap_or_else(PoisonError::into_inner);
    let found = system
        .by_letter
        .get(&letter)
        .cloned()
        .unwrap_or_else(|| system.search(letter));
    system.by_letter.insert(letter, found.clone());
    found.or(Some(own))
}

/// Goes along a line of text, with each letter's font, scale and distance from the start. Gives the whole width.
fn lay_out(
    text: &str,
    (size, is_bold): (f64, bool),
    mut each: impl FnMut(&FontArc, PxScale, char, f32),
) -> f64 {
    let mut along = 0.0;
    for (letter, font) in text
        .chars()
        .filter_map(|letter| Some((letter, font_for(letter, is_bold)?)))
    {
        let scale = PxScale::from(
            size as f32 * font.height_unscaled() / font.units_per_em().unwrap_or(1_000.0),
        );
        each(&font, scale, letter, along);
        along += font.as_scaled(scale).h_advance(font.glyph_id(letter));
    }
    f64::from(along)
}

pub fn width(text: &str, size: f64, is_bold: bool) -> f64 {
    lay_out(text, (size, is_bold), |_, _, _, _| {})
}

/// Hands over each pixel of a line of text, counted from the left end of its baseline, with how much of it is covered.
pub fn paint(text: &str, style: (f64, bool), mut pixel: impl FnMut(i32, i32, f64)) {
    lay_out(text, style, |font, scale, letter, along| {
        if let Some(outline) = font.outline_glyph(
            font.glyph_id(letter)
                .with_scale_and_position(scale, point(along, 0.0)),
        ) {
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, cover| {
                pixel(
                    corner.x as i32 + x as i32,
                    corner.y as i32 + y as i32,
                    f64::from(cover),
                )
            });
        }
    });
}

/// The text, cut short with an ellipsis if it is wider than there is room for.
pub fn fitted(text: &str, room: f64, size: f64, is_bold: bool) -> String {
    let shortened = |letters: usize| crate::source::names::shortened(text, letters);
    let mut lengths = (2..=text.chars().count().min(200)).rev();
    lengths
        .find(|letters| width(&shortened(*letters), size, is_bold) <= room)
        .map_or_else(|| shortened(2), shortened)
}

/// Breaks text into lines at its spaces.
pub fn wrap(text: &str, room: f64, measure: impl Fn(&str) -> f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ').filter(|word| !word.is_empty()) {
        match lines.last_mut() {
            Some(line) if measure(&format!("{line} {word}")) <= room => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
