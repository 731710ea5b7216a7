//! Save, and files that change outside the workbench.

use serde_json::json;

use crate::client::{Bench, ann_needs};
use crate::duel::{self, TABLE, first_wins};
use crate::harness::{Desk, assert_close};

#[test]
fn nothing_is_written_before_save_and_then_only_what_was_listed() {
    let desk = duel::desk();
    let before = desk.files("");
    let bench = Bench::open(&desk);
    bench.edit(ann_needs("6"));
    bench.settled("duel.toml");
    assert_eq!(desk.files(""), before);

    let listed = bench.call(json!({ "call": "changes" }));
    let cell = &listed[0]["cells"][0];
    assert_eq!(
        [
            &listed[0]["file"],
            &cell["address"],
            &cell["from"],
            &cell["to"]
        ],
        ["hit.csv", "C3", "11", "6"]
    );
    bench.save();
    let mut after = before;
    after.insert(
        "hit.csv".to_owned(),
        TABLE.replace("16,11,6", "16,6,6").into_bytes(),
    );
    assert_eq!(desk.files(""), after);
}

#[test]
fn save_refuses_an_edit_that_was_not_listed() {
    let desk = duel::desk();
    let bench = Bench::open(&desk);
    bench.edit(ann_needs("6"));
    let save = bench.save_call();
    bench.edit(ann_needs("7"));
    bench.refuses(save, "nothing was saved");
    assert_eq!(desk.read("hit.csv"), TABLE);
}

#[test]
fn a_file_that_is_changed_outside_is_picked_up() {
    let desk = duel::desk();
    let bench = Bench::open(&desk);
    bench.settled("duel.toml");
    let revision = bench.status()["revision"].clone();
    duel::make_ann_need(&desk, 16);
    bench.status_once(|status| {
        status["revision"] != revision && status["scenarios"][0]["mistakes"] == json!([])
    });
    assert_close(bench.wins("duel.toml"), first_wins(16, 11));

    desk.write("later.toml", duel::SCENARIO);
    assert_close(bench.wins("later.toml"), first_wins(16, 11));
}

#[test]
fn the_designer_chooses_when_a_file_with_edits_is_changed_outside() {
    // The rows change places too, so an edit has to find its cell by its labels.
    let theirs = "armour,green,trained,veteran\nheavy,19,16,14\nnone,11,6,3\nlight,16,11,6\n";
    for (keep, needed) in [("mine", 6), ("theirs", 11)] {
        let desk = duel::desk();
        let bench = Bench::open(&desk);
        bench.edit(ann_needs("6"));
        bench.edit(json!({ "kind": "add_scenario", "like": "duel.toml", "name": "other" }));
        desk.write("hit.csv", theirs);
        bench.refuses(bench.save_call(), "nothing was saved");
        bench.status_once(|status| status["conflicts"] == json!(["hit.csv"]));

        assert_eq!(
            bench.call(json!({ "call": "settle", "file": "hit.csv", "keep": keep })),
            json!([])
        );
        assert_close(bench.wins("other.toml"), first_wins(needed, 14));
        bench.save();
        assert_eq!(
            desk.read("hit.csv"),
            theirs.replace("light,16,11", &format!("light,16,{needed}"))
        );
    }
}

#[test]
fn an_edit_that_no_longer_fits_its_file_is_told_of() {
    let desk = duel::desk();
    let bench = Bench::open(&desk);
    bench.edit(ann_needs("6"));
    desk.write("hit.csv", "not a table");
    let lost = bench.call(json!({ "call": "settle", "file": "hit.csv", "keep": "mine" }));
    assert!(
        lost.to_string().contains("one of your edits was dropped"),
        "{lost}"
    );
}

#[test]
fn a_new_game_never_takes_the_place_of_a_file() {
    let desk = Desk::with(&[("minimal.rules", "mine")]);
    let bench = Bench::open(&desk);
    let start = json!({ "kind": "start", "game": "minimal", "sheets": [] });
    bench.refuses(
        json!({ "call": "edit", "edit": start }),
        "already has a different `minimal.rules`",
    );
    assert_eq!(bench.status()["unsaved_files"], 0);
}

#[test]
fn an_accepted_baseline_is_saved_with_the_edit_and_check_passes() {
    let desk = duel::desk();
    desk.run(&["check", ".", "--update"]).expect(0);
    let bench = Bench::open(&desk);
    bench.edit(ann_needs("6"));
    assert_eq!(bench.settled("duel.toml")["check"]["baseline"], "moved");
    bench.ask(json!({ "kind": "baseline", "scenarios": ["duel.toml"] }));
    assert_eq!(bench.settled("duel.toml")["check"]["baseline"], "held");
    bench.save();
    desk.run(&["check", "."]).expect(0);
}

/// The system kills a process as soon as it writes past its limit on the size of a file, so in the middle of a write.
#[test]
#[cfg(unix)]
fn a_kill_during_save_leaves_every_file_whole() {
    use std::os::unix::process::ExitStatusExt;

    let desk = duel::desk();
    let before = desk.files("");
    let mut command = std::process::Command::new("sh");
    let script = "ulimit -c 0; ulimit -f 64; exec \"$0\" open --no-browser";
    command
        .args(["-c", script, crate::harness::BINARY])
        .current_dir(desk.path(""));
    let mut bench = Bench::start(command);
    bench.edit(ann_needs("6"));
    let long = format!("{}{}", duel::RULES, "# padding\n".repeat(20_000));
    bench.edit(json!({ "kind": "text", "file": "duel.rules", "text": long }));

    assert_eq!(bench.try_call(&bench.save_call()).status, 0);
    assert!(bench.process.wait().unwrap().signal().is_some());
    let mut after = desk.files("");
    after.retain(|name, _| !name.starts_with('.'));
    assert_eq!(after, before);
}
