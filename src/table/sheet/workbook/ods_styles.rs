//! The styles of an `.ods` that strike out, raise, lower or hide.

use quick_xml::events::BytesStart;
use rustc_hash::FxHashMap;

use super::archive::{attribute, flag};
use crate::table::sheet::runs::{Font, Position};

/// A file may make a style its own ancestor.
const MOST_ANCESTORS: usize = 16;

#[derive(Default)]
pub(super) struct OdsStyles {
    by_name: FxHashMap<String, OdsStyle>,
    /// The style whose properties are being read.
    open: Option<String>,
}

/// What a style does not say, it takes from its parent.
#[derive(Default)]
struct OdsStyle {
    parent: Option<String>,
    is_struck: Option<bool>,
    position: Option<Position>,
    hides_sheet: bool,
}

impl OdsStyles {
    pub fn follow(&mut self, tag: &BytesStart) {
        let open = self
            .open
            .as_ref()
            .and_then(|name| self.by_name.get_mut(name));
        match (tag.name().as_ref(), open) {
            ("style:style", _) => {
                self.open = attribute(tag, "style:name");
                let style = OdsStyle {
                    parent: attribute(tag, "style:parent-style-name"),
                    ..OdsStyle::default()
                };
                self.by_name
                    .extend(self.open.clone().map(|name| (name, style)));
            }
            ("style:table-properties", Some(style)) => {
                style.hides_sheet = flag(tag, "table:display") == Some(false)
            }
            ("style:text-properties", Some(style)) => {
                style.is_struck =
                    attribute(tag, "style:text-line-through-style").map(|line| line != "none");
                style.position = attribute(tag, "style:text-position").map(|text| position(&text));
            }
            // Number formats and lists have text properties too.
            (name, _) if name.ends_with("-style") => self.open = None,
            _ => {}
        }
    }

    pub fn hides_sheet(&self, name: &str) -> bool {
        self.by_name
            .get(name)
            .is_some_and(|style| style.hides_sheet)
    }

    /// The font of text in a style, within text that has the font `around`.
    pub fn font(&self, name: Option<&str>, around: Font) -> Font {
        let own = name.and_then(|name| self.by_name.get(name));
        let lineage = || {
            std::iter::successors(own, |style| self.by_name.get(style.parent.as_ref()?))
                .take(MOST_ANCESTORS)
        };
        Font {
            is_struck: lineage()
                .find_map(|style| style.is_struck)
                .unwrap_or(around.is_struck),
            position: lineage()
                .find_map(|style| style.position)
                .unwrap_or(around.position),
        }
    }
}

/// Reads `super 58%`, `sub 58%`, or a height and a size such as `-33% 58%`.
fn position(text: &str) -> Position {
    if text.starts_with("sub") || text.starts_with('-') {
        Position::Lowered
    } else if text.starts_with('0') {
        Position::OnTheLine
    } else {
        Position::Raised
    }
}
