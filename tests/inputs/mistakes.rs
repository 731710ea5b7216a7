//! A mistake gets its place, an excerpt and a fix, before any trial is played.

use crate::harness::Desk;

/// So many trials would take hours.
fn is_refused(file: &str, old: &str, new: &str, wanted: &[&str]) {
    let desk = Desk::new();
    desk.run(&["new", "own"]).expect(0);
    desk.write(
        "own/fight.toml",
        "rules = \"minimal.rules\"\n[units.a]\narmour = \"heavy\"\n[units.b]\n",
    );
    desk.edit(&format!("own/{file}"), old, new);
    let line = desk
        .read(&format!("own/{file}"))
        .lines()
        .position(|line| line.contains(new))
        .unwrap()
        + 1;
    desk.refuses(
        &["own/fight.toml", "--trials", "1e12"],
        &[&[&format!("{file}:{line}"), new], wanted].concat(),
    );
}

#[test]
fn a_misspelt_key_stat_or_label_gets_the_nearest() {
    is_refused("fight.toml", "rules", "rulez", &["`rules`"]);
    is_refused("fight.toml", "armour", "armor", &["`armour`"]);
    is_refused("fight.toml", "heavy", "haevy", &["`heavy`"]);
    is_refused("fight.toml", "minimal.rules", "firefite", &["`firefight`"]);
}

#[test]
fn a_missing_file_is_shown_where_it_is_named() {
    is_refused("fight.toml", "minimal.rules", "gone.rules", &[]);
    is_refused("minimal.rules", "to_hit.csv", "gone.csv", &[]);
    Desk::new().refuses(&["gone.toml"], &["gone.toml"]);
}

#[test]
fn a_value_out_of_its_range_gets_the_range() {
    is_refused("fight.toml", "armour = \"heavy\"", "health = 101", &["100"]);
}

#[test]
fn a_name_that_could_be_taken_for_another_is_refused() {
    is_refused("fight.toml", "[units.b]", "[units.A]", &[]);
    is_refused("fight.toml", "[units.b]", "[units.\"b.c\"]", &[]);
}

#[test]
fn a_misspelt_name_in_rules_gets_the_nearest() {
    is_refused(
        "minimal.rules",
        "attacker.hits",
        "attacker.hitz",
        &["`hits`"],
    );
    is_refused("minimal.rules", "meets(", "meats(", &["`meets`"]);
}

#[test]
fn a_mistake_of_syntax_or_of_kind_in_rules_gets_its_line() {
    is_refused("minimal.rules", "health == 0", "health = 0", &["=="]);
    is_refused(
        "minimal.rules",
        "target.health -= 1",
        "target.health -= heavy",
        &["number"],
    );
    is_refused(
        "minimal.rules",
        "to_hit[target.armour]",
        "to_hit[target.health]",
        &["Armour"],
    );
}
