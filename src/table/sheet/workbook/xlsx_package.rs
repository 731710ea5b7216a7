//! Which file of an `.xlsx` holds what.

use quick_xml::events::BytesStart;
use rustc_hash::FxHashMap;

use super::archive::{Archive, attribute, flag};
use crate::source::Result;

/// The `calcId` of a copy that asks to be calculated again. Its formulas do have their results, if old ones.
pub(super) const CALCULATED_BEFORE_AN_EDIT: &str = "1";

pub(super) struct Package {
    /// The workbook's own file, which lists the sheets.
    pub workbook: String,
    /// The folder of the workbook's own file, with a `/` at its end.
    pub folder: String,
    /// The file of each sheet, by its title.
    pub sheets: FxHashMap<String, String>,
    /// Programs that cannot calculate ask for this, and store 0 as the value of each formula.
    pub is_calculated_on_opening: bool,
}

impl Package {
    pub fn read(archive: &mut Archive) -> Result<Self> {
        let mut workbook = String::new();
        archive.each_tag("_rels/.rels", |tag| {
            if attribute(tag, "Type").is_some_and(|kind| kind.ends_with("/officeDocument")) {
                workbook = target("", tag);
            }
        })?;
        let (folder, name) = workbook.split_at(workbook.rfind('/').map_or(0, |slash| slash + 1));

        let mut targets = FxHashMap::default();
        archive.each_tag(&format!("{folder}_rels/{name}.rels"), |tag| {
            targets.extend(attribute(tag, "Id").map(|id| (id, target(folder, tag))));
        })?;

        let mut sheets = FxHashMap::default();
        let mut is_calculated_on_opening = false;
        archive.each_tag(&workbook, |tag| match tag.local_name().as_ref() {
            "sheet" => {
                let file = relation(tag).and_then(|id| targets.get(&id)).cloned();
                sheets.extend(attribute(tag, "name").zip(file));
            }
            "calcPr" => {
                is_calculated_on_opening = flag(tag, "fullCalcOnLoad") == Some(true)
                    && attribute(tag, "calcId").as_deref() != Some(CALCULATED_BEFORE_AN_EDIT);
            }
            _ => {}
        })?;
        Ok(Self {
            folder: folder.to_owned(),
            workbook: workbook.clone(),
            sheets,
            is_calculated_on_opening,
        })
    }
}

fn target(folder: &str, relationship: &BytesStart) -> String {
    let target = attribute(relationship, "Target").unwrap_or_default();
    target
        .strip_prefix('/')
        .map_or_else(|| format!("{folder}{target}"), str::to_owned)
}

/// The `r:id` of a tag, under any prefix.
fn relation(tag: &BytesStart) -> Option<String> {
    let id = tag
        .attributes()
        .flatten()
        .find(|attribute| attribute.key.local_name().as_ref() == "id")?;
    attribute(tag, id.key.as_ref())
}
