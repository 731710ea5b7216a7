//! Links within the project lead somewhere.

use std::path::{Path, PathBuf};

use crate::harness::{project, project_files};
use crate::page::Page;

/// The targets of a page's links and pictures, other than those on the web.
fn targets(page: &Page) -> Vec<&str> {
    let outside_code = page
        .prose
        .iter()
        .flat_map(|line| line.split('`').step_by(2));
    let links = outside_code
        .flat_map(|text| text.split("](").skip(1))
        .filter_map(|rest| rest.split(')').next());
    links.filter(|target| !target.contains("://")).collect()
}

/// The file that a link leads to, and the heading in it.
fn resolve<'a>(page: &Page, target: &'a str) -> (PathBuf, Option<&'a str>) {
    let (file, heading) = target
        .split_once('#')
        .map_or((target, None), |(file, heading)| (file, Some(heading)));
    let own = Path::new(&page.path);
    (
        if file.is_empty() {
            own.to_owned()
        } else {
            own.with_file_name(file)
        },
        heading,
    )
}

/// The names that GitHub gives to a page's headings.
fn anchors(page: &Page) -> Vec<String> {
    let anchor = |line: &String| {
        let words = line
            .trim_start_matches('#')
            .trim()
            .to_lowercase()
            .replace(' ', "-");
        words.replace(
            |sign: char| !sign.is_alphanumeric() && !"-_".contains(sign),
            "",
        )
    };
    page.prose
        .iter()
        .filter(|line| line.starts_with('#'))
        .map(anchor)
        .collect()
}

#[test]
fn every_relative_link_leads_to_a_file_and_its_heading() {
    let mut broken = Vec::new();
    for page in Page::all() {
        for target in targets(&page) {
            let (file, heading) = resolve(&page, target);
            let has = |heading: &str| {
                anchors(&Page::read(file.to_str().unwrap()))
                    .iter()
                    .any(|it| it == heading)
            };
            if !file.exists() || !heading.is_none_or(has) {
                broken.push(format!("{}: {target}", page.path));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_links_to_every_page() {
    let readme = Page::read(&project("README.md"));
    let linked: Vec<PathBuf> = targets(&readme)
        .iter()
        .map(|target| resolve(&readme, target).0)
        .collect();
    for page in project_files("docs", ".md") {
        assert!(linked.contains(&PathBuf::from(&page)), "no link to {page}");
    }
}
