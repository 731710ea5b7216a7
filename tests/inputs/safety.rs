//! However a run ends, what was there before is whole.

use std::fs;
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, SystemTime};

use crate::harness::{Desk, Ran};

const RUN: [&str; 3] = ["fight.toml", "--out", "out"];
const SHORT_FIGHT: &str = "rules = 'minimal'\nmax_rounds = 1\n[units.a]\n[units.b]\n";

/// A desk with a report already in `out`.
fn desk() -> Desk {
    let desk = Desk::with(&[(
        "fight.toml",
        "rules = 'firefight'\ntrials = 2000\n[units.a]\n[units.b]\n",
    )]);
    desk.run(&RUN).expect(0);
    desk
}

/// Signals a run that would take hours, once its warning shows that it has begun.
fn stopped_by(signal: &str) -> ExitStatus {
    let desk = desk();
    let before = desk.files("out");
    let endless = [
        &RUN[..],
        &["--trials", "1e12", "--set", "tables.sniper_hit[*,*,*]=2"],
    ]
    .concat();
    let mut child = desk
        .command(&endless)
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stderr
        .as_mut()
        .unwrap()
        .read_exact(&mut [0; 8])
        .unwrap();
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    let status = child.wait_with_output().unwrap().status;
    let mut after = desk.files("out");
    after.retain(|name, _| signal == "INT" || !name.starts_with(".unfinished"));
    assert!(after == before);
    status
}

#[test]
fn ctrl_c_leaves_the_old_report_and_ends_by_its_signal_so_that_a_shell_loop_stops() {
    assert_eq!(stopped_by("INT").signal(), Some(2));
}

#[test]
fn a_kill_leaves_the_old_report() {
    assert_eq!(stopped_by("KILL").signal(), Some(9));
}

#[test]
fn a_disk_that_fills_up_leaves_every_old_file_and_no_unfinished_one() {
    let desk = desk();
    let before = desk.files("out");
    // No file may pass 8 kB: the first ones fit, and the charts do not.
    let ran = desk
        .run_after(
            "trap '' XFSZ; ulimit -f 16",
            &[&RUN[..], &["--seed", "2"]].concat(),
        )
        .expect(2);
    assert!(ran.err.contains("cannot write `out/"), "{}", ran.err);
    assert!(desk.files("out") == before);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = desk();
    for words in [
        &["odds", "100d20", "--json"][..],
        &["trace", "fight.toml"],
        &["completions", "bash"],
        &["--help"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::from(desk.command(words).stdout(writer).output().unwrap()).expect(0);
        assert_eq!(ran.err, "");
    }
}

#[test]
fn an_unwritable_folder_is_reported_before_the_trials_start() {
    desk().refuses(
        &["fight.toml", "--trials", "1e12", "--out", "fight.toml/out"],
        &["cannot write `fight.toml/out`"],
    );
}

#[test]
fn an_old_chart_goes_and_the_designers_own_files_stay() {
    let desk = desk();
    desk.run(&[
        "sweep",
        "fight.toml",
        "--vary",
        "units.a.health=1..2",
        "--out",
        "out",
    ])
    .expect(0);
    desk.write(
        "out/kept for the rulebook.png",
        &desk.files("out")["damage.png"],
    );
    desk.write("out/wounds.png", "the designer's own");
    desk.run(&[&RUN[..], &["--set", "rules=minimal"]].concat())
        .expect(0);
    let files = desk.files("out");
    assert!(!files.contains_key("damage.png") && !files.contains_key("kills.png"));
    for name in [
        "hits.png",
        "sweep.png",
        "kept for the rulebook.png",
        "wounds.png",
    ] {
        assert!(files.contains_key(name), "{name} is gone");
    }
}

#[test]
fn new_refuses_a_folder_that_holds_anything() {
    let desk = Desk::with(&[("game/notes.txt", "mine")]);
    desk.refuses(&["new", "game"], &["game", "empty"]);
    assert_eq!(desk.files("game").len(), 1);
}

#[test]
fn two_scenarios_with_one_stem_are_refused() {
    let desk = desk();
    desk.write("other/Fight.toml", desk.read("fight.toml"));
    desk.refuses(&["fight.toml", "other/Fight.toml"], &["same stem"]);
}

#[test]
fn more_baselines_are_saved_than_there_may_be_open_files() {
    let desk = Desk::new();
    for number in 0..40 {
        desk.write(&format!("many/{number}.toml"), SHORT_FIGHT);
    }
    desk.run_after("ulimit -n 20", &["check", "many", "--update"])
        .expect(0);
    assert_eq!(desk.files("many").len(), 80);
}

#[test]
fn saving_writes_through_a_symbolic_link() {
    let desk = Desk::with(&[("fight.toml", SHORT_FIGHT), ("kept/old.md", "old")]);
    symlink("kept/old.md", desk.path("summary.md")).unwrap();
    desk.run(&[
        "check",
        "fight.toml",
        "--update",
        "--markdown",
        "summary.md",
    ])
    .expect(0);
    symlink("../kept/new.json", desk.path("kept/link.json")).unwrap();
    fs::create_dir(desk.path("out")).unwrap();
    symlink("../kept/link.json", desk.path("out/report.json")).unwrap();
    desk.run(&[&RUN[..], &["--exact"]].concat()).expect(0);
    assert!(desk.path("summary.md").is_symlink());
    assert!(desk.path("out/report.json").is_symlink());
    assert!(desk.read("kept/old.md").contains("fight"));
    assert!(desk.read("kept/new.json").contains("a.wins"));
}

#[test]
fn saving_keeps_the_mode_of_a_file() {
    let desk = desk();
    let report = desk.path("out/report.json");
    for mode in [0o600, 0o664] {
        fs::set_permissions(&report, fs::Permissions::from_mode(mode)).unwrap();
        desk.run(&RUN).expect(0);
        assert_eq!(
            report.metadata().unwrap().permissions().mode() & 0o777,
            mode
        );
    }
}

#[test]
fn what_is_no_ordinary_file_is_not_replaced() {
    let desk = Desk::with(&[("fight.toml", SHORT_FIGHT)]);
    symlink("circle", desk.path("circle")).unwrap();
    for (name, reason) in [
        ("pipe", "not an ordinary file"),
        ("circle", "symbolic links"),
    ] {
        let words = ["check", "fight.toml", "--update", "--markdown", name];
        let ran = desk
            .run_after("test -p pipe || mkfifo pipe", &words)
            .expect(2);
        assert!(ran.err.contains(reason), "{}", ran.err);
    }
}

#[test]
fn the_drafts_of_a_killed_run_are_cleared_once_they_are_stale() {
    let desk = desk();
    let drafts = || {
        let names = desk.files("out").into_keys();
        names
            .filter(|name| name.starts_with(".unfinished"))
            .collect::<Vec<_>>()
    };
    // The system kills a process that writes past this size.
    assert_eq!(
        desk.run_after("ulimit -c 0; ulimit -f 16", &RUN).status,
        None
    );
    let left = drafts();
    assert!(!left.is_empty());
    desk.run(&RUN).expect(0);
    assert_eq!(drafts(), left, "a fresh draft may be another run's");

    let designers = [".unfinished-needed-roll-notes.txt", ".unfinishedDrafts"];
    for name in designers {
        desk.write(&format!("out/{name}"), "mine");
    }
    let an_hour_ago = SystemTime::now() - Duration::from_secs(3_600);
    for name in drafts() {
        let file = fs::File::open(desk.path("out").join(name)).unwrap();
        file.set_modified(an_hour_ago).unwrap();
    }
    desk.run(&RUN).expect(0);
    assert_eq!(drafts(), designers);
}
