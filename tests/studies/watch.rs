//! `--watch`: each save brings a new run, and what moved since the last.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::duel::{self, TABLE, make_ann_need};
use crate::harness::Desk;
use crate::reading::{assert_says, words};

/// Only so that a broken watcher cannot hang the tests.
const PATIENCE: Duration = Duration::from_secs(120);

struct Watcher {
    child: Child,
    /// Both streams, in the order written.
    lines: Receiver<String>,
}

impl Watcher {
    fn start(desk: &Desk, command: &str) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let (sender, lines) = channel();
        let mut command = desk.command(&words(&format!("{command} --watch")));
        let child = command
            .stdin(Stdio::null())
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        std::thread::spawn(move || {
            BufReader::new(reader)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    /// All that it prints until it waits for a save again.
    #[track_caller]
    fn next_run(&self) -> String {
        let mut text = String::new();
        while !text.contains("Watching") {
            text += &self
                .lines
                .recv_timeout(PATIENCE)
                .unwrap_or_else(|error| panic!("{error}, after:\n{text}"));
            text.push('\n');
        }
        text
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn watching(desk: &Desk) -> Watcher {
    let watcher = Watcher::start(desk, "duel.toml --exact");
    let first = watcher.next_run();
    assert!(
        first.contains("66.67%") && !first.contains("Since the last run"),
        "{first}"
    );
    watcher
}

#[test]
fn saving_a_table_the_scenario_or_the_rules_shows_what_moved_since_the_last_run() {
    let desk = duel::desk();
    let watcher = watching(&desk);
    make_ann_need(&desk, 16);
    assert_says(
        &watcher.next_run(),
        &[
            "Since the last run",
            "hit[light,trained]: 11 → 16",
            "ann.wins 66.67% 40%",
        ],
    );
    desk.edit("duel.toml", "bonus = 0", "bonus = 10");
    assert_says(
        &watcher.next_run(),
        &[
            "Since the last run",
            "units.ann.bonus: 0 → 10",
            "ann.wins 40% 85.71%",
        ],
    );
    desk.edit("duel.rules", ", attacker.bonus)", ")");
    assert_says(
        &watcher.next_run(),
        &[
            "Since the last run",
            "the rules file",
            "ann.wins 85.71% 40%",
        ],
    );
    assert_says(&desk.read("reports/duel/report.html"), &["bob wins 60%"]);
}

#[test]
fn a_save_that_changes_no_result_says_that_nothing_moved() {
    let desk = duel::desk();
    let watcher = watching(&desk);
    desk.edit("duel.toml", "lucky", "unlucky");
    assert_says(&watcher.next_run(), &["Nothing moved"]);
}

#[test]
fn a_save_with_an_error_is_reported_and_the_next_is_held_against_the_last_good_run() {
    let desk = duel::desk();
    let watcher = watching(&desk);
    let mistakes = [
        ("duel.toml", "\"heavy\"", "\"heavy"),
        ("duel.rules", "tally hits", "taly hits"),
        ("hit.csv", "19", "l9"),
    ];
    for (name, right, wrong) in mistakes {
        desk.edit(name, right, wrong);
        assert_says(&watcher.next_run(), &["error", name]);
        desk.edit(name, wrong, right);
        assert_says(&watcher.next_run(), &["66.67%", "Nothing moved"]);
    }
    desk.write("hit.csv", "");
    assert_says(&watcher.next_run(), &["error"]);
    desk.write("hit.csv", TABLE.replace("light,16,11", "light,16,16"));
    assert_says(&watcher.next_run(), &["ann.wins 66.67% 40%"]);
}

#[test]
fn each_save_by_renaming_is_seen() {
    let desk = duel::desk();
    let watcher = watching(&desk);
    for (needed, moved) in [(16, "ann.wins 66.67% 40%"), (13, "ann.wins 40% 57.14%")] {
        desk.write(
            "hit.csv.new",
            TABLE.replace("light,16,11", &format!("light,16,{needed}")),
        );
        fs::rename(desk.path("hit.csv.new"), desk.path("hit.csv")).unwrap();
        assert_says(&watcher.next_run(), &[moved]);
    }
}

#[test]
fn a_file_that_is_moved_away_is_picked_up_when_it_comes_back() {
    let desk = duel::desk();
    let watcher = watching(&desk);
    for name in ["hit.csv", "duel.toml"] {
        fs::rename(desk.path(name), desk.path("backup")).unwrap();
        assert_says(&watcher.next_run(), &["error", name]);
        fs::rename(desk.path("backup"), desk.path(name)).unwrap();
        assert_says(&watcher.next_run(), &["66.67%", "Nothing moved"]);
    }
}

#[test]
fn a_scenario_that_is_extended_is_watched_even_after_a_first_run_that_failed() {
    let desk = duel::desk();
    desk.write("top.toml", "extends = \"duel.toml\"\n");
    desk.edit("duel.toml", "bonus = 0", "bonsu = 0");
    let watcher = Watcher::start(&desk, "top.toml --exact");
    assert_says(&watcher.next_run(), &["error", "bonsu"]);
    desk.edit("duel.toml", "bonsu = 0", "bonus = 5");
    assert_says(&watcher.next_run(), &["85.71%"]);
}

#[test]
fn the_studies_can_be_watched_too() {
    let studies = [
        ("check duel.toml", "ann.wins 66.67% 40%"),
        ("table duel.toml hit", "hit[light,trained] 50% 25%"),
        (
            "compare duel.toml --set units.ann.bonus=5",
            "ann.wins 85.71% 66.67%",
        ),
        (
            "sweep duel.toml --vary units.ann.bonus=0,5",
            "units.ann.bonus=5 85.71% 66.67%",
        ),
        ("matchups duel.toml", "ann against bob 50% 30%"),
        ("audit duel.toml", "hit[light,trained]"),
        (
            "tune duel.toml --vary units.ann.bonus=0,5 --target ann.wins=0..1",
            "ann.wins 66.67% 40%",
        ),
    ];
    for (command, moved) in studies {
        let desk = duel::desk_with("[[expect]]\nmetric = \"ann.wins\"\nmin = 0.5");
        let watcher = Watcher::start(&desk, command);
        watcher.next_run();
        make_ann_need(&desk, 16);
        assert_says(&watcher.next_run(), &["Since the last run", moved]);
    }
}
