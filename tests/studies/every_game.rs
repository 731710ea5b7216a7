//! Each command runs on each built-in game, and writes its files.

use crate::harness::{Desk, project, project_files};
use crate::pages::assert_written;
use crate::reading::{list, number, words};

/// Each with one of its scenarios.
pub const GAMES: [(&str, &str); 11] = [
    ("firefight", "sniper"),
    ("cryptworld", "melee"),
    ("dice_battle", "armies"),
    ("d20_combat", "party"),
    ("adventuring_day", "troll_den"),
    ("mech_duel", "brawler_and_lancer"),
    ("hit_wound_save", "elite_and_horde"),
    ("warbands", "heavies_and_brutes"),
    ("odds_table", "assault"),
    ("modifier_decks", "guard_room"),
    ("minimal", "first_fight"),
];

/// Runs a command on each game, and gives what it printed.
fn on_every_game(command: &str, flags: &str) -> Vec<serde_json::Value> {
    let run = |(game, scenario): (&str, &str)| {
        let desk = Desk::new();
        let path = project(&format!("scenarios/{scenario}.toml"));
        assert!(
            std::fs::read_to_string(&path)
                .unwrap()
                .contains(&format!("rules = \"{game}\""))
        );
        let report = desk.json(&[&[command, &path, "--out", game][..], &words(flags)].concat());
        assert_written(&desk, game, command);
        report
    };
    GAMES.map(run).into()
}

#[test]
fn these_are_all_the_built_in_games() {
    assert_eq!(project_files("rules", "").len(), GAMES.len());
}

#[test]
fn table_runs_on_every_game() {
    for (game, scenario) in GAMES {
        let desk = Desk::new();
        let report = desk.json(&[
            "table",
            &project(&format!("scenarios/{scenario}.toml")),
            "--out",
            "all",
        ]);
        assert!(desk.path("all/table.csv").exists() && desk.path("all/table.html").exists());
        let rules =
            std::fs::read_to_string(project(&format!("rules/{game}/{game}.rules"))).unwrap();
        let declared = rules
            .lines()
            .filter(|line| line.starts_with("table ") || line.starts_with("view "));
        assert_eq!(list(&report["tables"]).len(), declared.count(), "{game}");
        for table in list(&report["tables"]) {
            assert!(
                desk.path(format!("all/table_{}.png", table["name"].as_str().unwrap()))
                    .exists()
            );
        }
    }
}

#[test]
fn compare_runs_on_every_game() {
    for report in on_every_game("compare", "--set max_rounds=1 --sample --trials 2000") {
        assert_eq!(report["metrics"]["rounds"]["after"], 1.0);
        assert_eq!(report["metrics"]["rounds"]["real"], true);
    }
}

#[test]
fn sweep_runs_on_every_game() {
    for report in on_every_game(
        "sweep",
        "--vary max_rounds=1,3 --metric rounds --trials 2000",
    ) {
        let [short, long] =
            [0, 1].map(|at| number(&report["points"][at]["metrics"]["rounds"]["mean"]));
        assert!(
            (short - 1.0).abs() < 1e-9 && long > 1.0 && long <= 3.0 + 1e-9,
            "{short} and {long} rounds"
        );
    }
}

#[test]
fn matchups_runs_on_every_game() {
    for report in on_every_game("matchups", "--sample --trials 1000") {
        let pairs = list(&report["pairs"]);
        let [wins, losses] = ["wins", "losses"]
            .map(|field| pairs.iter().map(|pair| number(&pair[field])).sum::<f64>());
        assert!(
            wins > 0.0 && (wins - losses).abs() < 1e-9,
            "{wins} wins and {losses} losses"
        );
    }
}

#[test]
fn audit_runs_on_every_game_and_finds_no_table_of_ours_out_of_order() {
    for report in on_every_game("audit", "--sample --trials 300") {
        assert!(
            list(&report["findings"])
                .iter()
                .all(|finding| finding["kind"] != "out_of_order")
        );
        let cells = list(&report["cells"]);
        assert!(cells.is_empty() || cells.iter().any(|cell| number(&cell["reads"]) > 0.0));
    }
}

#[test]
fn tune_runs_on_every_game() {
    for report in on_every_game(
        "tune",
        "--vary max_rounds=1..2 --target rounds=0.9..1.1 --trials 2000 --write tuned",
    ) {
        assert_eq!(report["set"]["max_rounds"], 1);
    }
}
