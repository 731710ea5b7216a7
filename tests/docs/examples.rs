//! Each page of the manual works as it is written.

use crate::reader::Reader;

#[test]
fn the_tutorial_works_and_writes_the_files_that_it_names() {
    let desk = Reader::follow("tutorial").desk;
    for file in [
        "reports/first_fight/report.html",
        "reports/first_fight/damage.png",
        "first_fight.baseline.json",
    ] {
        assert!(desk.path("my_game").join(file).is_file(), "no {file}");
    }
    assert!(desk.read("my_game/scenario.schema.json").contains("nerve"));
}

#[test]
fn the_checking_loop_works_and_the_workflow_is_as_described() {
    let desk = Reader::follow("checking").desk;
    assert!(desk.read("my_game/balance.md").contains("pass"));
    assert!(
        desk.read("my_game/.github/workflows/balance.yml")
            .contains("SIMULATE_SOURCE")
    );
}

#[test]
fn the_balancing_guide_works_and_its_edit_is_the_one_that_tune_wrote() {
    let desk = Reader::follow("balancing").desk;
    assert_eq!(
        desk.read("skirmish/regular_hit.csv"),
        desk.read("skirmish/tuned/regular_hit.csv")
    );
}

#[test]
fn the_pricing_guide_works_and_changes_the_copy_of_the_roster() {
    let desk = Reader::follow("pricing").desk;
    assert_ne!(desk.read("army.csv"), desk.read("priced/army.csv"));
}

#[test]
fn the_way_from_own_tables_to_a_chart_works() {
    assert!(
        Reader::follow("own-tables")
            .desk
            .path("mine/reports/rifles/kills.png")
            .is_file()
    );
}

#[test]
fn every_example_of_the_language_works() {
    Reader::follow("language");
}

#[test]
fn every_example_of_a_scenario_works() {
    Reader::follow("scenarios");
}

#[test]
fn every_example_of_a_command_works() {
    Reader::follow("commands");
}

#[test]
fn every_example_of_a_table_works() {
    Reader::follow("tables");
}

#[test]
fn every_example_of_a_game_works() {
    Reader::follow("games");
}
