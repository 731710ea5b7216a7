//! The scenarios and the report that come with the project.

use crate::harness::{Desk, disagreement, project, project_files};

#[test]
fn sampling_agrees_with_walking_on_every_scenario() {
    let desk = Desk::new();
    for scenario in project_files("scenarios", ".toml") {
        let walked = desk.json(&[&scenario, "--engine", "walk", "--trials", "20k"]);
        assert_eq!(
            disagreement(&walked, &desk.json(&[&scenario, "--trials", "300k"])),
            None,
            "{scenario}"
        );
    }
}

#[test]
fn native_code_draws_what_the_interpreter_does_on_every_scenario() {
    let desk = Desk::new();
    for scenario in project_files("scenarios", ".toml") {
        let [native, interpreted] = ["native", "interpreter"]
            .map(|path| desk.json(&[&scenario, "--engine", path, "--trials", "10k"]));
        assert!(native == interpreted, "{scenario}");
    }
}

/// `simulate scenarios/sniper.toml` brings it up to date.
#[test]
fn the_committed_sniper_report_is_that_of_a_fresh_run() {
    let desk = Desk::new();
    desk.run(&[&project("scenarios/sniper.toml")]).expect(0);
    for file in [
        "reports/sniper/summary.csv",
        "reports/sniper/distributions.csv",
    ] {
        assert!(
            desk.read(file)
                .lines()
                .eq(std::fs::read_to_string(project(file)).unwrap().lines()),
            "{file} is out of date"
        );
    }
}
