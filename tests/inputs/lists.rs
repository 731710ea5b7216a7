//! Lists in cells, defaults for blank cells, marks after numbers, and pairs of labels.

use crate::harness::{Desk, assert_close, mean};

const ARMS: &str = "choice Weapon from weapons\nchoice Trait from weapons\n\
    table weapons[Weapon] -> { needs: needed d6, traits[Trait]: number } from \"t.csv\"\n";
const WEAPONS: &str = "weapon,needs,traits\nspear,5+,long reach\n\
    club,3+,\"heavy 2, Anti-armour 4+\"\nsling,6+,\nbanner,N/A,-\n";
/// Each blow of the club takes 1 + heavy, and lands on 3 or more.
const FIGHT: &str = "stat health = 100\ntally harm\nout when health <= 0\nround {\nfor me in standing {\n\
    if meets(weapons[club].needs) { me.harm += 1 + weapons[club].traits[heavy] }\n}\n}\n";
const SCENARIO: &str = "rules = \"game.rules\"\nmax_rounds = 1\n[units.a]\n[units.b]\n";

fn desk(rules: &str, sheet: &str) -> Desk {
    Desk::with(&[
        ("game.rules", rules),
        ("t.csv", sheet),
        ("s.toml", SCENARIO),
    ])
}

fn odds(question: &str) -> [&str; 4] {
    ["odds", "--rules", "game.rules", question]
}

#[track_caller]
fn assert_means(desk: &Desk, means: &[(&str, f64)]) {
    for (question, right) in means {
        let found = mean(&desk.json(&odds(question)), "value");
        assert!((found - right).abs() < 1e-9, "{question} is {found}");
    }
}

#[test]
fn a_list_gives_a_value_for_each_label_and_zero_for_the_rest() {
    let total = "rule total() {\nlet sum = 0\nfor arm in Weapon {\nlet traits = weapons[arm].traits\n\
        for it in Trait { sum += traits[it] }\n}\nsum\n}\n";
    assert_means(
        &desk(&format!("{ARMS}{total}"), WEAPONS),
        &[
            ("weapons[club].traits[heavy]", 2.0),
            ("weapons[club].traits[anti_armour]", 4.0),
            ("weapons[spear].traits[long_reach]", 1.0),
            ("weapons[sling].traits[heavy]", 0.0),
            ("meets(weapons[banner].needs)", 0.0),
            ("total()", 7.0),
        ],
    );
}

#[test]
fn a_list_may_hold_flags_dice_and_needed_rolls_and_have_numbers_for_labels() {
    let rules = "choice Tag = a, b\ntable t[n: 1..1] -> \
        { has[Tag]: flag, harm[Tag]: dice, saves[Tag]: needed d6, slots[level: 1..3] } from \"t.csv\"";
    assert_means(
        &desk(
            rules,
            "n,has,harm,saves,slots\n1,b,a 2d6+1,a 5+,1: 4; 2x 3\n",
        ),
        &[
            ("t[1].has[b] and not t[1].has[a]", 1.0),
            ("t[1].harm[a] + t[1].harm[b]", 8.0),
            ("meets(t[1].saves[a])", 1.0 / 3.0),
            ("meets(t[1].saves[b])", 0.0),
            ("t[1].slots[d3]", 2.0),
        ],
    );
}

#[test]
fn lists_of_new_labels_are_found_among_titles_and_notes_either_way_round() {
    let rules = "choice Unit from t\nchoice Arm from t\ntable t[Unit] -> { carries[Arm] } from \"t.csv\"\n\
        rule units() {\nlet n = 0\nfor it in Unit { n += 1 }\nn\n}\n";
    for sheet in [
        "Kit,\n\nunit,carries\nlevy,2x spear\nmonk,\nscout,sling\n\nSee page 4.,\n",
        "unit,carries,notes\nlevy,spear x2,cheap\nmonk,,poor\n\nscout,sling,\n",
        "unit,levy,monk,scout\ncarries,2x spear,,sling\n",
    ] {
        let means = [("t[levy].carries[spear]", 2.0), ("units()", 3.0)];
        assert_means(&desk(rules, sheet), &means);
    }
}

#[test]
fn a_label_that_is_misspelt_in_a_rule_or_a_cell_gets_a_warning() {
    let warnings =
        |rules: &str, sheet: &str| desk(rules, sheet).run(&["s.toml", "--exact"]).expect(0).err;
    let game = format!("{ARMS}{FIGHT}");
    assert!(!warnings(&game, WEAPONS).contains(" lists "));
    let in_a_rule = warnings(&game.replace("[heavy]", "[hevy]"), WEAPONS);
    assert!(
        in_a_rule.contains("the rules name `hevy`") && in_a_rule.contains("did you mean `heavy`?")
    );
    let in_a_cell = warnings(&game, &WEAPONS.replace("long reach", "heavey"));
    assert!(
        in_a_cell.contains("cell C2 of `t.csv` lists `heavey`"),
        "{in_a_cell}"
    );
    let expected = game.replace("Trait from weapons", "Trait from weapons usually heavy");
    assert!(!warnings(&expected, &WEAPONS.replace("heavy 2, ", "")).contains("heavy"));
}

#[test]
fn a_mistake_with_a_list_has_a_place_and_a_fix() {
    let listed = ARMS.replace(
        "Trait from weapons",
        "Trait = heavy, long_reach, anti_armour",
    );
    for (old, new, wanted) in [
        (
            "long reach",
            "long raech",
            ["t.csv, cell C2", "did you mean `long_reach`?"],
        ),
        (
            "heavy 2",
            "heavy d3",
            ["t.csv, cell C3", "expected a whole number"],
        ),
        (
            "heavy 2",
            "heavy 2, heavy 3",
            ["t.csv, cell C3", "keep one of them"],
        ),
    ] {
        desk(&listed, &WEAPONS.replace(old, new)).refuses(&odds("1"), &wanted);
    }
    let desk = desk(&listed, WEAPONS);
    desk.refuses(
        &odds("weapons[club].traits + 1"),
        &["`weapons[club].traits[heavy]`"],
    );
    desk.refuses(&odds("weapons[club].traits[heavy, heavy]"), &["1 label"]);
    desk.refuses(
        &odds("weapons[club].traits[hevy]"),
        &["did you mean `heavy`?"],
    );
    desk.write("game.rules", listed.replace("[Trait]", "[level: 1..]"));
    desk.refuses(&odds("1"), &["10,000 labels", "game.rules:3"]);
}

#[test]
fn a_list_can_be_set_whole_or_one_label_at_a_time() {
    let desk = desk(&format!("{ARMS}{FIGHT}"), WEAPONS);
    for (change, heavy) in [
        ("tables.weapons[club,traits]=long reach; heavy 5", 5.0),
        ("tables.weapons[club,traits]=-", 0.0),
        ("tables.weapons[club,traits]+=1", 3.0),
        ("tables.weapons[club,traits[heavy]]=4", 4.0),
        ("tables.weapons[*,traits,heavy]-=1", 1.0),
        ("tables.weapons[club].traits[heavy]=6", 6.0),
    ] {
        let report = desk.json(&["s.toml", "--exact", "--set", change]);
        assert_close(mean(&report, "a.harm"), (1.0 + heavy) * 4.0 / 6.0);
    }
    let misspelt = ["s.toml", "--set", "tables.weapons[club,traits[hevy]]=1"];
    desk.refuses(&misspelt, &["did you mean `heavy`?"]);
    let sure = "tables.weapons[club,needs]=1";
    let trace = desk.run(&["trace", "s.toml", "--set", sure]).expect(0).out;
    assert!(
        trace.contains("reads weapons[club,traits[heavy]]: 2"),
        "{trace}"
    );
}

#[test]
fn check_names_a_list_that_has_changed_since_the_baseline() {
    let desk = desk(&format!("{ARMS}{FIGHT}"), WEAPONS);
    desk.run(&["check", "s.toml", "--update"]).expect(0);
    desk.edit("t.csv", "heavy 2", "Heavy x2");
    desk.run(&["check", "s.toml"]).expect(0);
    desk.edit("t.csv", "Heavy x2", "heavy 3");
    let report = desk.run(&["check", "s.toml"]).expect(1).out;
    assert!(report.contains("weapons[club,traits]"), "{report}");
}

#[test]
fn a_blank_cell_takes_the_default_of_its_column() {
    let rules = "choice Foe from t\nchoice Type = slashing, fire\ntable t[Foe] -> {\nhp: number = -1\n\
        breath: dice = d4 + 1, type: Type = fire; pack: flag = no\n} from \"t.csv\"";
    let sheet =
        "foe,hp,breath,type,pack\norc,7,,,\nghost,,,,\n\nrat,1,—,N/A,\nhound,45,6d6,slashing,yes\n";
    assert_means(
        &desk(rules, sheet),
        &[
            ("t[orc].breath + t[rat].breath + t[hound].breath", 28.0),
            ("t[ghost].hp", -1.0),
            (
                "t[rat].type == fire and t[hound].pack and not t[orc].pack",
                1.0,
            ),
        ],
    );
    desk(
        &rules.replace(" = -1", ""),
        &sheet.replace("ghost,,", "ghost,,1"),
    )
    .refuses(&odds("1"), &["`t[ghost,hp]` is empty", "a default"]);
    desk(&rules.replace("= fire", "= fyre"), sheet)
        .refuses(&odds("1"), &["game.rules:5", "did you mean `fire`?"]);
}

#[test]
fn a_whole_table_may_have_a_default_and_then_whole_rows_and_columns_may_be_blank() {
    let rules =
        "choice Foe from t\nchoice Type from t\ntable t[Foe, Type] -> number = 100 from \"t.csv\"";
    assert_means(
        &desk(
            rules,
            "foe,cut,fire,acid\norc,,,\nhound,,0,\nghoul,,,\ntroll,50,,\n",
        ),
        &[
            ("t[orc, acid] + t[ghoul, fire]", 200.0),
            ("t[hound, fire] + t[troll, cut]", 50.0),
        ],
    );
}

#[test]
fn a_number_may_have_marks_after_it() {
    let rules = "table t[roll: 1..4] -> number with stuns = \"T\" with bleeds = \"*\" from \"t.csv\"\n\
        rule blow() {\nlet cell = t[d4]\nif cell.stuns { 2 * cell } else { cell }\n}";
    let sheet = "roll,blow\n1,4\n2,9T\n3,-1*\n4,10 t*\n";
    assert_means(
        &desk(rules, sheet),
        &[("t[d4]", 5.5), ("t[d4].bleeds", 0.5), ("blow()", 10.25)],
    );
    desk(rules, &sheet.replace("9T", "9 K")).refuses(&odds("1"), &["cell B3", "followed by: T, *"]);
}

#[test]
fn a_pair_may_hold_labels() {
    let sheet = "roll,result\n1,OUT/-\n2,–/Retreat\n3,N/A\n4,out / out\n";
    for nothing in ["none", "\"-\""] {
        let rules = format!(
            "choice Result = {nothing}, retreat, out\n\
            table t[roll: 1..4] -> (attacker: Result, defender: Result) from \"t.csv\""
        );
        let unharmed = format!("t[d4].defender == {nothing}");
        let means = [("t[d4].attacker == out", 0.5), (&unharmed, 0.5)];
        assert_means(&desk(&rules, sheet), &means);
    }
    let numbers = "table t[roll: 1..4] -> (attacker, defender) from \"t.csv\"";
    desk(numbers, sheet).refuses(
        &odds("1"),
        &["cell B2", "(attacker: Result, defender: Result)"],
    );
    assert_means(
        &desk(numbers, "roll,result\n1-3,-/2\n4,4/-\n"),
        &[("t[d4].attacker", 1.0)],
    );
}

#[test]
fn a_column_of_notes_that_says_not_applicable_is_no_column_of_cells() {
    let rules = "choice Arm from t\nchoice Range from t\ntable t[Arm, Range] -> needed d6 from \"t.csv\"\n\
        rule ranges() {\nlet n = 0\nfor it in Range { n += 1 }\nn\n}\n";
    let sheet = "arm,near,far,ammo\nbow,3,5,arrows\nclub,2,N/A,N/A\n";
    assert_means(
        &desk(rules, sheet),
        &[("ranges()", 2.0), ("meets(t[club, far])", 0.0)],
    );
}
