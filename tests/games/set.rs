//! Each form of `--set`.

use crate::fight::{Fight, assert_says};
use crate::harness::{assert_close, mean};

const SHOT: &str = "
rules = 'firefight'
max_rounds = 1
units.gunner = { rate_of_fire = 1 }
units.dummy = { weapon = 'none', health = 99 }
";

fn shot() -> Fight {
    Fight::new(SHOT)
}

#[test]
fn a_key_a_setting_a_stat_and_a_count_can_be_set() {
    shot().set("max_rounds=4").has(&[("rounds", 4.0)]);
    shot()
        .set("units.gunner.count=4")
        .has(&[("gunner.shots", 4.0)]);
    shot()
        .set("units.gunner.specialty=assault settings.specialty_bonus=5")
        .has(&[("gunner.hits", 0.75)]);
}

#[test]
fn the_name_the_trials_and_the_seed_can_be_set() {
    let report = shot()
        .set("name=Drill trials=1234 seed=0")
        .run(&[])
        .expect(0)
        .json();
    assert_eq!(
        (&report["name"], &report["trials"], &report["seed"]),
        (&"Drill".into(), &1234.into(), &0.into())
    );
}

#[test]
fn a_number_can_be_moved_from_its_given_or_its_default_value() {
    shot()
        .set("units.gunner.rate_of_fire+=2 units.gunner.count+=1")
        .has(&[("gunner.shots", 6.0)]);
    shot()
        .set("units.dummy.rate_of_fire+=2 units.gunner.health=99")
        .has(&[("dummy.shots", 2.0)]);
    shot()
        .set("units.gunner.specialty=assault settings.specialty_bonus-=1")
        .has(&[("gunner.hits", 0.55)]);
}

#[test]
fn a_table_can_be_replaced_by_a_file() {
    let fight = shot().file(
        "new.csv",
        "roll,regular,shotgun,sniper\n1-10,2,0,0\n11-20,d4,0,0\n",
    );
    fight
        .set("tables.damage=new.csv")
        .has(&[("gunner.damage", 0.5 * 2.25)]);
}

#[test]
fn one_cell_is_named_by_its_row_and_then_its_columns() {
    let fight = shot().set("tables.regular_hit[standing,average,still]=5");
    fight.has(&[("gunner.hits", 0.8)]);
    fight
        .set("units.gunner.movement=walking")
        .has(&[("gunner.hits", 0.4)]);
}

#[test]
fn a_band_is_named_by_itself_or_by_a_number_in_it() {
    for band in ["5-10", "7"] {
        let fight = shot().set(format!(
            "tables.damage[*,*]=0 tables.damage[{band},regular]=10"
        ));
        fight.has(&[("gunner.damage", 0.5 * 0.3 * 10.0)]);
    }
}

#[test]
fn a_star_matches_every_label() {
    let fight = shot().set("tables.regular_hit[*,*,running]+=1 units.dummy.state=walking");
    fight.has(&[("gunner.hits", 0.45)]);
    fight
        .set("units.gunner.movement=running")
        .has(&[("gunner.hits", 0.15)]);
}

#[test]
fn adding_to_a_needed_roll_moves_its_first_number_and_leaves_a_dash_alone() {
    shot()
        .set("tables.regular_hit[*,*,*]=19*13 tables.regular_hit[*,*,*]+=-2")
        .has(&[("gunner.hits", 0.2 * 0.4)]);
    shot()
        .set("tables.regular_hit[*,*,*]=- tables.regular_hit[*,*,*]+=-30")
        .has(&[("gunner.hits", 0.0)]);
}

#[test]
fn adding_to_needed_rolls_warns_with_the_count_of_cells_made_impossible() {
    // The `poor` and `running` column reads 19, 20, 19*15, 20*13, 20*15 and `-`.
    let ran = shot()
        .set("tables.regular_hit[*,poor,running]+=1")
        .run(&["--exact"])
        .expect(0);
    assert_says(&ran.err, &["3 cells", "impossible"]);
}

#[test]
fn adding_to_dice_adds_a_constant() {
    shot()
        .set("tables.damage[*,regular]+=2")
        .has(&[("gunner.damage", 0.5 * (3.875 + 2.0))]);
    let fight = shot().set("tables.damage[*,*]=2d4x2 tables.damage[*,*]+=1 tables.damage[*,*]+=-3");
    fight.has(&[("gunner.damage", 0.5 * 8.0)]);
}

#[test]
fn adding_to_a_code_is_refused() {
    Fight::new("rules = 'cryptworld'\n[units.a]\n[units.b]")
        .set("tables.action[*,*]+=1")
        .is_refused(&["code"]);
}

#[test]
fn the_last_set_wins() {
    shot()
        .set("max_rounds=4 max_rounds=2")
        .has(&[("rounds", 2.0)]);
    shot()
        .set("units.dummy.state=running units.dummy.state=prone")
        .has(&[("gunner.hits", 0.3)]);
    let one = "tables.regular_hit[standing,average,still]=1";
    let all = "tables.regular_hit[*,*,*]=20";
    shot().set(one).set(all).has(&[("gunner.hits", 0.05)]);
    shot().set(all).set(one).has(&[("gunner.hits", 1.0)]);
}

#[test]
fn a_pattern_that_matches_nothing_is_refused() {
    shot()
        .set("tables.regular_hit[pron,*,*]=5")
        .is_refused(&["did you mean `prone`"]);
    shot().set("tables.damage[21,*]=5").is_refused(&["21"]);
    shot()
        .set("tables.regular_hit[*,*]=5")
        .is_refused(&["3 labels"]);
}

#[test]
fn an_unknown_name_is_refused_with_the_nearest() {
    for (set, nearest) in [
        ("max_round=1", "max_rounds"),
        ("settings.engagment=cqb", "engagement"),
        ("settings.engagement=cbq", "cqb"),
        ("units.guner.count=1", "gunner"),
        ("units.gunner.helth=1", "health"),
        ("tables.damge[*,*]=1", "damage"),
    ] {
        shot()
            .set(set)
            .is_refused(&[&format!("did you mean `{nearest}`")]);
    }
}

#[test]
fn a_value_of_the_wrong_kind_is_refused() {
    shot().set("max_rounds").is_refused(&["no `=`"]);
    shot()
        .set("units.gunner.health=lots")
        .is_refused(&["health", "lots"]);
    shot().set("units.gunner.count=-1").is_refused(&["count"]);
    shot().set("units.gunner.state+=1").is_refused(&["state"]);
    shot()
        .set("tables.regular_hit[*,*,*]=d6")
        .is_refused(&["d6"]);
    shot()
        .set("tables.damage[20,regular]=4/5")
        .is_refused(&["d{4,5}"]);
}

#[test]
fn any_name_of_a_unit_works_in_a_path() {
    for name in [
        "12\" gun",
        "\"Big\" Al",
        "\"Ace\"",
        "“Ace”",
        "’Ard Boyz",
        "tank (heavy",
        "grade A+",
    ] {
        let fight = Fight::new(&SHOT.replace("units.gunner", &format!("units.'{name}'")));
        let set = format!("units.{name}.count=3");
        let report = fight.run(&["--exact", "--set", &set]).expect(0).json();
        assert_close(mean(&report, &format!("{name}.shots")), 3.0);
    }
}

#[test]
fn any_label_works_in_a_pattern_and_in_a_list_of_values() {
    const RULES: &str = "choice Gun from guns
choice Range = near, far
table guns[Gun, Range] -> number from \"guns.csv\"
setting gun: Gun = plain
tally score
round { for actor in figures { actor.score += guns[gun, far] } }
";
    for label in [
        "12\"",
        "6\" gun",
        "Mk. 2",
        "bow [long]",
        "a=b",
        "axe, great",
        "1) club",
        "pike (long",
    ] {
        let field = label.replace('"', "\"\"");
        let table = format!("Gun,near,far\nplain,1,2\n\"{field}\",3,4\n");
        let fight = Fight::new("rules = 'game.rules'\nmax_rounds = 1\n[units.a]\n[units.b]\n")
            .file("game.rules", RULES)
            .file("guns.csv", &table);
        let gun = format!("settings.gun={label}");
        let cell = format!("tables.guns[{label},far]+=5");
        let ran = fight.run(&["--exact", "--set", &gun, "--set", &cell]);
        assert_close(mean(&ran.expect(0).json(), "a.score"), 9.0);

        let listed = match label.contains(',') {
            true => format!("settings.gun=\"{label}\",plain"),
            false => format!("settings.gun={label},plain"),
        };
        let ran = fight.command("sweep", &["--exact", "--json", "--vary", &listed]);
        assert_eq!(ran.expect(0).json()["points"].as_array().unwrap().len(), 2);
    }
}
