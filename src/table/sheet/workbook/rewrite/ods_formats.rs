//! The number formats of an `.ods` as Excel's codes, and styles without them.

use indexmap::IndexMap;
use quick_xml::escape::unescape;
use rustc_hash::FxHashMap;

use super::xml::{Element, NewTag};
use crate::source::Result;
use crate::table::sheet::workbook::archive::{attribute, flag, number};

/// A file may make a style its own ancestor.
const MOST_ANCESTORS: usize = 16;
/// More digits than a spreadsheet shows.
const MOST_DIGITS: usize = 30;
/// Stands for every format that shows a number as something else altogether.
const NOT_A_NUMBER: &str = "yyyy";

pub(super) struct OdsFormats<'a> {
    /// The file of the cells, which also has the automatic styles.
    content: &'a str,
    /// The styles of cells, and the number formats, by name.
    styles: FxHashMap<String, Element<'a>>,
    formats: FxHashMap<String, Element<'a>>,
    /// The name and the XML of each style that is added, by the name of the one that it stands in for.
    added: IndexMap<String, (String, String)>,
}

impl<'a> OdsFormats<'a> {
    /// From the elements that list styles. Of two styles with one name, the later counts.
    pub fn read(lists: &[Element<'a>], content: &'a str) -> Result<Self> {
        let mut styles = FxHashMap::default();
        let mut formats = FxHashMap::default();
        for list in lists {
            for style in list.children()? {
                let name = attribute(&style.tag, "style:name").unwrap_or_default();
                if style.prefix() == "number:" {
                    formats.insert(name, style);
                } else if attribute(&style.tag, "style:family").as_deref() == Some("table-cell") {
                    styles.insert(name, style);
                }
            }
        }
        Ok(Self {
            content,
            styles,
            formats,
            added: IndexMap::new(),
        })
    }

    /// The number format of a cell's style.
    pub fn code_of(&self, style: &str) -> Result<String> {
        let parent = |style: &&Element| {
            self.styles
                .get(&attribute(&style.tag, "style:parent-style-name")?)
        };
        let lineage = std::iter::successors(self.styles.get(style), parent);
        let name = lineage
            .take(MOST_ANCESTORS)
            .find_map(|style| attribute(&style.tag, "style:data-style-name"));
        match name.and_then(|name| self.formats.get(&name)) {
            Some(format) => self.code(format),
            None => Ok(String::new()),
        }
    }

    /// A format names one other for each condition, and itself shows what is left.
    fn code(&self, format: &Element) -> Result<String> {
        let mut conditions = Vec::new();
        let mut sections = Vec::new();
        for map in format.children_called("map")? {
            let name = attribute(&map.tag, "style:apply-style-name").unwrap_or_default();
            let condition = attribute(&map.tag, "style:condition").unwrap_or_default();
            if let Some(other) = self.formats.get(&name) {
                conditions.push(
                    condition
                        .replace("value()", "")
                        .replace(' ', "")
                        .replace("!=", "<>"),
                );
                sections.push(section(other)?);
            }
        }
        let is_by_sign =
            conditions == [">=0"] || conditions.starts_with(&[">0".into(), "<0".into()]);
        if !is_by_sign {
            for (section, condition) in sections.iter_mut().zip(&conditions) {
                *section = format!("[{condition}]{section}");
            }
        }
        sections.push(section(format)?);
        Ok(sections.join(";"))
    }

    /// The name of a style that looks like this one, and has no number format.
    pub fn without_format(&mut self, style: &str) -> String {
        if let Some((name, _)) = self.added.get(style) {
            return name.clone();
        }
        let is_free = |name: &String| {
            let is_added = self.added.values().any(|(added, _)| added == name);
            !is_added && !self.styles.contains_key(name) && !self.formats.contains_key(name)
        };
        let name = (1..)
            .map(|number| format!("plain{number}"))
            .find(is_free)
            .unwrap_or_default();
        let format = NewTag::new("number:number-style").with("style:name", &name);
        let general = NewTag::new("number:number").with("number:min-integer-digits", 1);
        // Only a style with a name of its own can be a parent, so an automatic one is copied.
        let is_automatic = |it: &&Element| std::ptr::eq(it.source(), self.content);
        let (tag, inner) = match self.styles.get(style).filter(is_automatic) {
            Some(old) => (old.new_tag(), old.inner_text()),
            None => {
                let tag = NewTag::new("style:style").with("style:family", "table-cell");
                (tag.with("style:parent-style-name", style), "")
            }
        };
        let tag = tag
            .with("style:name", &name)
            .with("style:data-style-name", &name);
        let xml = format.around(&general.around("")) + &tag.around(inner);
        self.added.insert(style.to_owned(), (name.clone(), xml));
        name
    }

    pub fn added_xml(&self) -> String {
        self.added.values().map(|(_, xml)| xml.as_str()).collect()
    }
}

fn section(format: &Element) -> Result<String> {
    let kinds = [
        "number-style",
        "percentage-style",
        "currency-style",
        "text-style",
    ];
    if !kinds.iter().any(|kind| format.is(kind)) {
        return Ok(NOT_A_NUMBER.to_owned());
    }
    let mut code = String::new();
    for part in format.children()? {
        if part.is("number") {
            code += &digits(&part)?;
        } else if part.is("text-content") {
            code += "@";
        } else if part.is("text") && format.is("percentage-style") {
            code += &literal(&part).replacen("\\%", "%", 1);
        } else if part.is("text") || part.is("currency-symbol") {
            code += &literal(&part);
        } else if part.is("fraction") || part.is("scientific-number") {
            return Ok(NOT_A_NUMBER.to_owned());
        }
    }
    Ok(code)
}

fn literal(text: &Element) -> String {
    let text = unescape(text.inner_text()).unwrap_or_default();
    text.chars().flat_map(|letter| ['\\', letter]).collect()
}

fn digits(element: &Element) -> Result<String> {
    let count = |tag, name| number::<usize>(tag, name).map(|count| count.min(MOST_DIGITS));
    let tag = &element.tag;
    let Some(decimals) = count(tag, "number:decimal-places") else {
        return Ok("General".to_owned());
    };
    let least = count(tag, "number:min-integer-digits").unwrap_or(1);
    let embedded = element.children_called("embedded-text")?;
    let place_of = |text: &Element| {
        number::<usize>(&text.tag, "number:position").map(|at| at.min(MOST_DIGITS))
    };
    let widest = embedded.iter().filter_map(place_of).max().unwrap_or(0);
    let mut code = String::new();
    if flag(tag, "number:grouping") == Some(true) {
        code += "#,##";
    }
    for place in (0..least.max(widest + 1)).rev() {
        code += if place < least { "0" } else { "#" };
        code.extend(
            embedded
                .iter()
                .filter(|text| place_of(text) == Some(place))
                .map(literal),
        );
    }
    if decimals > 0 {
        let shown = count(tag, "number:min-decimal-places")
            .unwrap_or(decimals)
            .min(decimals);
        code += &format!(".{}{}", "0".repeat(shown), "#".repeat(decimals - shown));
    }
    let factor = number::<u64>(tag, "number:display-factor").unwrap_or(1);
    Ok(code + &",".repeat(factor.max(1).ilog(1000) as usize))
}
