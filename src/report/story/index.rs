//! The page that leads to the reports of several scenarios.

use crate::report::{Block, Folder, Link, Report};
use crate::source::names;

pub const INDEX_PAGE: &str = "index.html";

/// It is for the folder that holds these, each of which has one report.
pub fn index(reports: &[Report], folders: &[Folder]) -> Report {
    let link = |(report, folder): (&Report, &Folder)| {
        let name = folder.path().file_name().unwrap_or_default();
        Link {
            text: report.title.clone(),
            address: format!(
                "{}/{}.html",
                in_an_address(name.as_encoded_bytes()),
                report.stem
            ),
            about: report.finding.clone(),
        }
    };
    let mut page = Report {
        stem: "index",
        title: names::counted(reports.len(), "scenario"),
        finding: "Each has a report of its own, with its charts.".to_owned(),
        ..Report::default()
    };
    page.add(Block::Links(
        reports.iter().zip(folders).map(link).collect(),
    ));
    page
}

fn in_an_address(name: &[u8]) -> String {
    let escaped = |byte: &u8| {
        if byte.is_ascii_alphanumeric() || b"-._".contains(byte) {
            char::from(*byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    name.iter().map(escaped).collect()
}
