//! The CSV, the charts and the page that each command writes.

use std::io::Cursor;

use crate::duel;
use crate::harness::Desk;
use crate::reading::{assert_says, files, rows, words};

/// Each with its files' stem, and a figure that its finding has to give.
const COMMANDS: [(&str, &str, &str); 7] = [
    ("run duel.toml", "report", "66.67%"),
    ("table duel.toml hit", "table", "90%"),
    (
        "compare duel.toml --set units.ann.bonus=5",
        "compare",
        "85.71%",
    ),
    (
        "sweep duel.toml --vary units.ann.bonus=0..5",
        "sweep",
        "85.71%",
    ),
    (
        "matchups duel.toml --set units.ann.bonus=5",
        "matchups",
        "ann beats",
    ),
    ("audit duel.toml", "audit", "-4.598 points"),
    (
        "tune duel.toml --vary units.ann.bonus=0..5 --target ann.wins=0.84..1",
        "tune",
        "85.71%",
    ),
];

/// Asserts that a folder has a command's CSV, a chart with something on it, and a page that needs no network.
#[track_caller]
pub fn assert_written(desk: &Desk, folder: &str, stem: &str) {
    let (sheet, chart) = if stem == "report" {
        ("summary", "outcomes")
    } else {
        (stem, stem)
    };
    // Rules with no table leave an audit without rows.
    assert!(!rows(desk, &format!("{folder}/{sheet}.csv")).is_empty() || stem == "audit");

    let bytes = std::fs::read(desk.path(format!("{folder}/{chart}.png"))).unwrap();
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    assert!(reader.next_frame(&mut pixels).unwrap().width >= 600);
    assert!(
        pixels.iter().any(|byte| *byte != pixels[0]),
        "{chart}.png is blank"
    );

    let page = desk.read(&format!("{folder}/{stem}.html"));
    assert_says(
        &page,
        &[
            "<!doctype html>",
            "name=\"viewport\"",
            "@media print",
            "</html>",
        ],
    );
    for fault in ["://", "src=", "<link", "@import", "NaN"] {
        assert!(!page.contains(fault), "{stem}.html holds {fault}");
    }
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0
}

#[test]
fn each_page_opens_with_its_finding_shows_numbers_on_hover_and_gives_its_inputs() {
    let desk = duel::desk();
    for (command, stem, figure) in COMMANDS {
        desk.run(&words(&format!("{command} --exact"))).expect(0);
        assert_written(&desk, "reports/duel", stem);
        let page = desk.read(&format!("reports/duel/{stem}.html"));
        assert_says(between(&page, "</h1>", "</p>"), &[figure]);
        assert_says(
            &page,
            &[
                "Solved exactly",
                &format!("simulate {}", words(command)[0]),
                "armour",
                "heavy",
            ],
        );
        let body = between(&page, "<body>", "</body>");
        assert!(
            body.contains("<title>") || body.contains("<td title="),
            "{stem}.html shows nothing on hover"
        );
    }
}

#[test]
fn the_command_on_a_sampled_page_makes_the_same_files_again() {
    for (command, stem, _) in COMMANDS.into_iter().filter(|(_, stem, _)| *stem != "table") {
        let desk = duel::desk();
        desk.run(&words(&format!(
            "{command} --sample --trials 20000 --seed 42 --threads 7 --out first"
        )))
        .expect(0);
        let page = desk.read(&format!("first/{stem}.html"));
        assert_says(&page, &["Sampled", "20,000 trials", "seed 42"]);
        let again = between(&page, "<pre>simulate ", "</pre>").replace("&#x27;", "");
        desk.run(&words(&format!("{again} --threads 1 --out second")))
            .expect(0);
        assert!(
            files(&desk.path("first")) == files(&desk.path("second")),
            "{again}"
        );
    }
}

#[test]
fn a_scenario_named_like_a_tag_stays_text_on_every_page() {
    let desk = duel::desk();
    desk.edit(
        "duel.toml",
        "rules =",
        "name = \"</script><b>bold\"\nrules =",
    );
    for (command, stem, _) in COMMANDS {
        desk.run(&words(&format!("{command} --exact"))).expect(0);
        let page = desk.read(&format!("reports/duel/{stem}.html"));
        assert!(
            !page.contains("</script>") && !page.contains("<b>bold"),
            "{stem}.html"
        );
        assert_says(&page, &["&lt;", "script&gt;&lt;b&gt;bold"]);
    }
}

#[test]
fn json_alone_writes_nothing_and_gives_its_format_and_version() {
    let desk = duel::desk();
    for (command, ..) in COMMANDS {
        let report = desk.json(&words(command));
        assert!(
            report["format"] == 1 && report["version"].is_string(),
            "{command}"
        );
    }
    assert_eq!(files(&desk.path(".")).len(), 3);
}
