//! Text for charts: our own font, and a system font for each letter that it lacks.

use std::sync::{LazyLock, Mutex};

use ab_glyph::{Font, FontArc, FontVec, Glyph, PxScale, ScaleFont, point};
use rustc_hash::FxHashMap;

use crate::source::locked;

static REGULAR: LazyLock<Option<FontArc>> =
    LazyLock::new(|| FontArc::try_from_slice(dejavu::sans::regular()).ok());
static BOLD: LazyLock<Option<FontArc>> =
    LazyLock::new(|| FontArc::try_from_slice(dejavu::sans::bold()).ok());

/// The system's fonts are only looked through when a letter calls for it.
static SYSTEM: LazyLock<Mutex<SystemFonts>> = LazyLock::new(|| {
    let mut database = fontdb::Database::new();
    database.load_system_fonts();
    Mutex::new(SystemFonts {
        database,
        loaded: FxHashMap::default(),
        by_letter: FxHashMap::default(),
    })
});

#[derive(Clone, Copy)]
pub struct Typeface {
    pub size: f64,
    pub weight: Weight,
}

#[derive(Clone, Copy)]
pub enum Weight {
    Regular,
    Bold,
}

impl Typeface {
    pub fn width(self, text: &str) -> f64 {
        self.lay_out(text, |_, _| {})
    }

    /// Hands over each pixel of a line of text, counted from the left end of its baseline, with how much of it is covered.
    pub fn paint(self, text: &str, mut pixel: impl FnMut(i32, i32, f64)) {
        self.lay_out(text, |font, glyph| {
            let Some(outline) = font.outline_glyph(glyph) else {
                return;
            };
            let corner = outline.px_bounds().min;
            outline.draw(|right, down, cover| {
                let x = corner.x as i32 + right as i32;
                let y = corner.y as i32 + down as i32;
                pixel(x, y, f64::from(cover));
            });
        });
    }

    /// Hands over each letter of a line of text in its place. Gives the whole width.
    fn lay_out(self, text: &str, mut each: impl FnMut(&FontArc, Glyph)) -> f64 {
        let mut along = 0.0;
        for letter in text.chars() {
            let Some(font) = font_for(letter, self.weight) else {
                continue;
            };
            let em = font.units_per_em().unwrap_or(1_000.0);
            let scale = PxScale::from(self.size as f32 * font.height_unscaled() / em);
            let id = font.glyph_id(letter);
            each(&font, id.with_scale_and_position(scale, point(along, 0.0)));
            along += font.as_scaled(scale).h_advance(id);
        }
        f64::from(along)
    }
}

struct SystemFonts {
    database: fontdb::Database,
    loaded: FxHashMap<fontdb::ID, FontArc>,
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
        if let Some(font) = self.loaded.get(&id) {
            return Some(font.clone());
        }
        let load = |bytes: &[u8], index| FontVec::try_from_vec_and_index(bytes.to_vec(), index);
        let font = FontArc::new(self.database.with_face_data(id, load)?.ok()?);
        self.loaded.insert(id, font.clone());
        Some(font)
    }
}

fn font_for(letter: char, weight: Weight) -> Option<FontArc> {
    let own = match weight {
        Weight::Regular => REGULAR.clone()?,
        Weight::Bold => BOLD.clone()?,
    };
    if own.glyph_id(letter).0 != 0 {
        return Some(own);
    }
    let mut system = locked(&SYSTEM);
    let known = system.by_letter.get(&letter).cloned();
    let found = known.unwrap_or_else(|| system.search(letter));
    system.by_letter.insert(letter, found.clone());
    found.or(Some(own))
}
