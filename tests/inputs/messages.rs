//! Snapshots of whole messages: the place, the excerpt, the marks under it and the fix.

use crate::harness::Desk;

const UNITS: &str = "rules = 'minimal'\n[units.orc]\n[units.elf]\n";

/// What running `s.toml` says on standard error.
#[track_caller]
fn refusal(files: &[(&str, &str)], flags: &[&str]) -> String {
    let words = [&["s.toml", "--json"], flags].concat();
    Desk::with(files).run(&words).expect(2).err
}

#[test]
fn a_misspelt_label_is_marked_with_the_nearest_and_the_rest() {
    let scenario = format!("{UNITS}armour = \"hevy\"\n");
    insta::assert_snapshot!("label", refusal(&[("s.toml", &scenario)], &[]));
}

#[test]
fn marks_stay_under_their_text_after_wide_letters() {
    let scenario = "rules = 'minimal'\nunits.elf = {}\nunits.'武士' = { helth = 3 }\n";
    insta::assert_snapshot!("wide_letters", refusal(&[("s.toml", scenario)], &[]));
}

#[test]
fn a_mistake_in_a_flag_has_no_line_number() {
    let flags = ["--set", "units.ork.health=2"];
    insta::assert_snapshot!("flag", refusal(&[("s.toml", UNITS)], &flags));
}

#[test]
fn a_bad_cell_is_shown_in_its_row() {
    let scenario = format!("{UNITS}[tables]\nto_hit = 'hit.csv'\n");
    let table = "armour,needed\nnone,3\nlight,fuor\nheavy,5\n";
    insta::assert_snapshot!(
        "cell",
        refusal(&[("s.toml", &scenario), ("hit.csv", table)], &[])
    );
}

#[test]
fn each_mistake_in_the_rules_is_shown_at_its_line() {
    let scenario = UNITS.replace("minimal", "g.rules");
    let rules = "stat health: 0..9 = 3\nout when helth == 0\nround {\n    for f in standng { f.health -= 1 }\n}\n";
    insta::assert_snapshot!(
        "rules",
        refusal(&[("s.toml", &scenario), ("g.rules", rules)], &[])
    );
}

#[test]
fn one_warning_names_every_unsure_mean() {
    let desk = Desk::with(&[("s.toml", UNITS)]);
    let ran = desk.run(&["s.toml", "--json", "--trials", "10"]).expect(0);
    insta::assert_snapshot!("few_trials", ran.err);
}
