//! The page about the built-in games keeps up with their rules.

use std::fs;

use crate::harness::{project, project_files};
use crate::page::Page;

/// The names of the stats, settings, tallies, totals, ratios, tables and views in a rules file.
fn declared(rules: &str) -> Vec<&str> {
    let names = rules.lines().flat_map(|line| match line.split_once(' ') {
        Some(("tally", names)) => names.split(", ").collect(),
        Some(("stat" | "setting" | "table" | "view" | "total" | "ratio", rest)) => vec![rest],
        _ => Vec::new(),
    });
    names
        .filter_map(|rest| rest.split([' ', ':', '[']).next())
        .collect()
}

#[test]
fn each_game_has_a_section_that_names_all_that_it_declares() {
    let text = Page::of_manual("games").prose.join("\n");
    for folder in project_files("rules", "") {
        let game = folder.rsplit(['/', '\\']).next().unwrap();
        let section = text
            .split("\n## ")
            .find(|section| section.starts_with(&format!("`{game}`")));
        let section = section.unwrap_or_else(|| panic!("no section for {game}"));
        let rules = fs::read_to_string(project(&format!("rules/{game}/{game}.rules"))).unwrap();
        let names = declared(&rules);
        assert!(!names.is_empty(), "{game} declares nothing");
        for name in names {
            assert!(
                section.contains(&format!("`{name}`")),
                "the section on {game} lacks `{name}`"
            );
        }
    }
}
