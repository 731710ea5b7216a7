//! The check that CI runs: in a folder that `new` makes, and on our own scenarios.

use std::fs;
use std::path::Path;

use crate::every_game::GAMES;
use crate::harness::{Desk, Ran, project, project_files};
use crate::reading::{assert_says, files, words};

const WORKFLOW: &str = "game/.github/workflows/balance.yml";

/// Runs the workflow's own command at the top of the folder, as a job would.
fn run_workflow(desk: &Desk) -> Ran {
    let workflow = desk.read(WORKFLOW);
    let commands: Vec<&str> = workflow
        .lines()
        .filter_map(|line| Some(line.split_once("run: simulate ")?.1))
        .collect();
    let [command] = commands[..] else {
        panic!("one command should run simulate:\n{workflow}")
    };
    assert!(command.starts_with("check "), "{command}");
    desk.write("summary", "");
    let command = command.replace("\"$GITHUB_STEP_SUMMARY\"", "../summary");
    desk.command(&words(&command))
        .current_dir(desk.path("game"))
        .output()
        .unwrap()
        .into()
}

#[test]
fn every_new_folder_passes_its_own_workflow_at_once() {
    for (game, _) in GAMES {
        let desk = Desk::new();
        desk.run(&["new", "game", "--from", game]).expect(0);
        run_workflow(&desk).expect(0);
        let summary = desk.read("summary");
        let names = files(&desk.path("game"))
            .into_keys()
            .map(|name| name.display().to_string());
        for stem in names.filter_map(|name| name.strip_suffix(".toml").map(str::to_owned)) {
            assert!(
                desk.read(&format!("game/{stem}.toml"))
                    .contains("[[expect]]"),
                "{stem} expects nothing"
            );
            assert_says(&summary, &[&format!("| {stem} | pass |")]);
        }
    }
}

#[test]
fn the_workflow_fails_on_an_edit_until_it_is_accepted() {
    let desk = Desk::new();
    desk.run(&["new", "game"]).expect(0);
    desk.run(&words("check game --update")).expect(0);
    desk.edit("game/first_fight.toml", "min = 0.40", "min = 0.0");
    desk.edit("game/to_hit.csv", "heavy,5", "heavy,4");
    run_workflow(&desk).expect(1);
    assert_says(&desk.read("summary"), &["to_hit[heavy]: 5 → 4", "--update"]);
    desk.run(&words("check game --update")).expect(0);
    run_workflow(&desk).expect(0);
}

#[test]
fn the_workflow_names_its_source_in_one_place_and_invents_no_address() {
    let desk = Desk::new();
    desk.run(&["new", "game"]).expect(0);
    let workflow = desk.read(WORKFLOW);
    assert_eq!(workflow.matches("SIMULATE_SOURCE:").count(), 1);
    assert_says(
        &workflow,
        &["pull_request", "cargo install", "\"$SIMULATE_SOURCE\""],
    );
    assert!(
        !workflow.contains("://") && !workflow.contains("github.com"),
        "{workflow}"
    );
}

#[test]
fn the_workflow_keeps_its_build_before_the_check_can_fail() {
    let desk = Desk::new();
    desk.run(&["new", "game"]).expect(0);
    let workflow = desk.read(WORKFLOW);
    let steps = ["cargo install", "actions/cache/save", "simulate check"];
    let places = steps.map(|step| workflow.find(step).unwrap());
    assert!(places.is_sorted(), "{workflow}");
}

#[test]
fn each_of_our_scenarios_has_expectations_and_a_baseline_that_ci_checks() {
    for scenario in project_files("scenarios", ".toml") {
        assert!(
            fs::read_to_string(&scenario)
                .unwrap()
                .contains("[[expect]]"),
            "{scenario} expects nothing"
        );
        assert!(
            Path::new(&scenario)
                .with_extension("baseline.json")
                .exists(),
            "{scenario} has no baseline"
        );
    }
    assert!(
        fs::read_to_string(project(".ci/run"))
            .unwrap()
            .contains("check scenarios")
    );
}
