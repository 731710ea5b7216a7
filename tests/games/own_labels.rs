//! Tables with labels that the rules never heard of.

use crate::fight::{Fight, assert_says};

const OWN_HITS: &str = ",Green,Green,Elite,Elite\n,Braced,Moving,Braced,Moving\nIn the open,11,16,6,11\nZig-zag,16,19,11,16\n";
const ONE_SHOT: &str = "rules = 'firefight'\nmax_rounds = 1\nunits.gunner.rate_of_fire = 1\nunits.dummy.weapon = 'none'";
const ONE_THROW: &str =
    "rules = 'firefight'\nmax_rounds = 1\nunits.thrower.grenades = 1\nunits.dummy.weapon = 'none'";
/// Only a 20 hits, and every miss lands 5 ft away.
const ALWAYS_NEAR: &str = "tables.grenade[*,*]=20 tables.scatter[*]=5";

fn own_shot() -> Fight {
    Fight::new(ONE_SHOT)
        .file("own.csv", OWN_HITS)
        .set("tables.regular_hit=own.csv")
}

fn throw(blast: &str) -> Fight {
    Fight::new(ONE_THROW)
        .file("blast.csv", blast)
        .set("tables.blast=blast.csv")
        .set(ALWAYS_NEAR)
}

/// A game whose rules list no usual labels, and whose own table is not there at all.
fn plain_game(table: &str) -> Fight {
    let rules = "choice Armour from to_hit\ntable to_hit[Armour] -> needed d6 from \"gone.csv\"\n\
        stat armour: Armour = light\ntally hits\n\
        round { for one in standing { let foe = first(enemies of one)\n\
        if foe.armour == none or meets(to_hit[foe.armour]) { one.hits += 1 } } }";
    Fight::new(
        "rules = 'game.rules'\nmax_rounds = 1\ntables.to_hit = 'own.csv'\n[units.a]\n[units.b]",
    )
    .file("game.rules", rules)
    .file("own.csv", table)
}

#[test]
fn the_file_that_a_table_replaces_is_never_read() {
    let fight = plain_game("armour,needed\nCloth,2\nFull plate,6\n");
    fight
        .set("units.a.armour=cloth units.b.armour=full_plate")
        .has(&[("a.hits", 1.0 / 6.0), ("b.hits", 5.0 / 6.0)]);
    fight.is_refused(&[
        "`armour` of `a`",
        "`armour` of `b`",
        "`light`",
        "Cloth, Full plate",
    ]);
}

#[test]
fn one_chart_can_be_brought_while_the_others_stay_built_in() {
    let fight = own_shot()
        .set("units.gunner.handling=elite units.gunner.movement=moving units.dummy.state=zig-zag");
    fight.has(&[("gunner.hits", 0.25)]);
}

#[test]
fn a_chart_that_does_not_define_the_labels_can_be_brought_alone() {
    let fight = Fight::new(ONE_SHOT)
        .file("own.csv", OWN_HITS)
        .set("tables.sniper_hit=own.csv");
    let sniper =
        "units.gunner.weapon=sniper_rifle units.gunner.handling=elite units.gunner.movement=braced";
    fight
        .set(sniper)
        .set("units.dummy.state=in_the_open")
        .has(&[("gunner.hits", 0.75)]);
    fight.has(&[("gunner.hits", 0.5)]);
}

#[test]
fn a_built_in_chart_with_its_labels_typed_over_keeps_its_layout() {
    let chart = "handling,Green,,Elite,\nmovement,Braced,Moving,Braced,Moving\nOpen,11,16,6,11\nWall,16,19,13,16\n";
    let fight = Fight::new(ONE_SHOT)
        .file("own.csv", chart)
        .set("tables.regular_hit=own.csv");
    fight
        .set("units.gunner.handling=elite units.gunner.movement=braced units.dummy.state=wall")
        .has(&[("gunner.hits", 0.4)]);
}

#[test]
fn a_chart_in_another_order_than_its_choice_is_read_by_label() {
    let chart = ",expert,expert,Green,Green\n,Moving,still,Moving,still\nZig-zag,20,19,18,17\nstanding,16,5,14,13\n";
    let fight = Fight::new(ONE_SHOT)
        .file("own.csv", chart)
        .set("tables.shotgun_hit=own.csv units.gunner.weapon=shotgun");
    fight
        .set("units.gunner.handling=expert")
        .has(&[("gunner.hits", 0.8)]);
    fight
        .set("units.gunner.handling=green units.dummy.state=zig-zag")
        .has(&[("gunner.hits", 0.2)]);
}

#[test]
fn every_default_that_the_fight_reads_and_the_table_lacks_is_named_at_once() {
    let ran = own_shot().run(&[]).expect(2);
    assert_says(
        &ran.err,
        &[
            "`handling` of `gunner`",
            "`movement` of `gunner`",
            "`state` of `dummy`",
            "In the open, Zig-zag",
        ],
    );
    for unread in ["strength", "`state` of `gunner`", "`handling` of `dummy`"] {
        assert!(!ran.err.contains(unread), "{}", ran.err);
    }
}

#[test]
fn a_label_that_a_built_in_table_lacks_is_refused_only_if_that_table_is_read() {
    let fight = own_shot()
        .set("units.gunner.handling=elite units.gunner.movement=braced units.dummy.state=zig-zag");
    fight.set("units.gunner.weapon=shotgun").is_refused(&[
        "`Elite`",
        "`shotgun_hit`",
        "built-in",
        "poor, average",
    ]);
}

#[test]
fn a_label_that_only_some_fights_reach_is_refused_in_play() {
    let scenario = format!(
        "{ONE_SHOT}\nchange = [{{ round = 2, set = {{ 'units.dummy.state' = 'prone' }} }}]"
    );
    let fight = Fight::new(&scenario)
        .file("own.csv", OWN_HITS)
        .set("tables.regular_hit=own.csv max_rounds=2");
    let fight = fight
        .set("units.gunner.handling=elite units.gunner.movement=braced units.dummy.state=zig-zag");
    for engine in ["walk", "interpreter", "native"] {
        assert_says(
            &fight.run(&["--engine", engine]).expect(2).err,
            &["`regular_hit` has no row `prone`"],
        );
    }
    assert_says(
        &fight.run(&["--exact"]).expect(2).err,
        &["`regular_hit` has no row `prone`"],
    );
}

#[test]
fn a_default_that_rests_on_a_missing_default_is_refused_and_not_made_up() {
    let fight =
        Fight::new("rules = 'firefight'\nmax_rounds = 1\n[units.a]\n[units.b]\nweapon = 'Musket'");
    let fight = fight
        .file(
            "own.csv",
            "weapon,chart,specialty,rate of fire\nMusket,regular,none,1\n",
        )
        .set("tables.weapons=own.csv");
    fight.is_refused(&["`weapon` of `a`", "`rifle`", "Musket"]);
    fight.set("units.a.weapon=musket").has(&[("a.shots", 1.0)]);
}

#[test]
fn kill_takes_the_health_that_is_left_and_none_takes_nothing() {
    let damage = "d20,regular,shotgun,sniper\n1-5,Killed,0,0\n6-10,No effect,0,0\n11-15,—,0,0\n16-20,3,KILL,None\n";
    let fight = Fight::new(ONE_SHOT)
        .file("own.csv", damage)
        .set("tables.damage=own.csv units.dummy.health=500");
    fight.has(&[
        ("gunner.damage", 0.5 * (500.0 + 3.0) / 4.0),
        ("gunner.kills", 0.125),
        ("gunner.overkill", 0.0),
    ]);
    fight
        .set("tables.damage[*,regular]+=1")
        .has(&[("gunner.damage", 0.5 * (500.0 + 1.0 + 1.0 + 4.0) / 4.0)]);
}

#[test]
fn a_word_is_never_taken_for_a_number() {
    let fight = Fight::new(ONE_SHOT).set("tables.damage[20,regular]=kill");
    let odds = |roll: &str| {
        fight.desk.run(&[
            "odds",
            roll,
            "--rules",
            "firefight",
            "--set",
            "tables.damage[20,regular]=kill",
        ])
    };
    assert_says(
        &odds("damage[d20, regular]").expect(2).err,
        &["says `kill`", ".kill"],
    );
    assert_says(&odds("damage[d20, regular].kill").expect(0).out, &["5%"]);
    fight
        .set("tables.damage[20,regular]=kil")
        .is_refused(&["did you mean `kill`?"]);
}

#[test]
fn the_first_column_of_a_blast_is_exposed_and_the_last_covered_unless_they_are_named() {
    let own =
        throw("Distance,Standing,Prone,Behind wall\n0-5 ft,4,2,1\nOver 5 ft,None,None,None\n");
    let damage = |of_a_miss: f64| [("thrower.damage", 0.05 * 10.0 + 0.95 * of_a_miss)];
    own.has(&damage(4.0));
    own.set("units.dummy.state=full_cover").has(&damage(1.0));
    own.set("units.dummy.exposure=prone").has(&damage(2.0));
    // A fuse of 3, 4 or 5 seconds needs 15, 11 or 7, which is an even chance in all.
    own.set("units.dummy.exposure=prone units.dummy.alert=true")
        .has(&damage(1.5));
    throw("ft,Covered,Exposed\n0+,1,4\n").has(&damage(4.0));
    throw("ft,Covered,In the open\n0+,1,4\n").has(&damage(4.0));
}

#[test]
fn an_unknown_state_asks_for_an_exposure_only_where_a_grenade_can_reach_it() {
    let fight = Fight::new(ONE_THROW)
        .file("own.csv", OWN_HITS)
        .set("tables.regular_hit=own.csv units.dummy.state=zig-zag");
    let unarmed = fight.set("units.thrower.weapon=none");
    assert_says(
        &unarmed.run(&["--exact"]).expect(0).err,
        &["`exposure` of `dummy`", "exposed, covered"],
    );
    for change in ["units.dummy.exposure=covered", "units.thrower.grenades=0"] {
        assert!(
            !unarmed
                .set(change)
                .run(&["--exact"])
                .expect(0)
                .err
                .contains("guess")
        );
    }
}

#[test]
fn people_see_labels_as_written_and_scripts_as_they_are_spelt_in_paths() {
    let fight = own_shot().set(
        "units.gunner.handling=elite units.gunner.movement=braced units.dummy.state=in_the_open",
    );
    assert_says(
        &fight.command("trace", &[]).expect(0).out,
        &["regular_hit[In the open,Elite,Braced]"],
    );
    assert_says(
        &fight
            .command("sweep", &["--vary", "units.dummy.state=all"])
            .expect(0)
            .out,
        &["In the open", "Zig-zag"],
    );
    assert_eq!(
        fight.solved()["scenario"]["units"]["dummy"]["state"],
        "in_the_open"
    );
    let view = fight
        .command("table", &["regular_hit_chance", "--json"])
        .expect(0)
        .json();
    assert_eq!(view["cells"].as_array().unwrap().len(), 8);
    assert_eq!(view["cells"][0]["cell"][0], "in_the_open");
    assert_eq!(view["cells"][0]["value"], 0.5);
}

#[test]
fn one_run_reports_the_mistakes_of_every_table_and_of_every_rule() {
    let fight =
        Fight::new(ONE_SHOT).file("a.csv", "roll,regular,shotgun,sniper\n1-20,d4,oops,d6\n");
    let fight = fight.file("b.csv", "fuse,needed\n3,15\n4,??\n5,7\n");
    fight
        .set("tables.damage=a.csv tables.take_cover=b.csv")
        .is_refused(&["oops", "??"]);
    let rules = "stat health = 1\nrule one(x) { x.helth = 1\nx.hits += 1 }\nrule two(x) { nothing(x) }\nround { }";
    let fight = Fight::new("rules = 'game.rules'\n[units.a]\n[units.b]").file("game.rules", rules);
    fight.is_refused(&["`helth`", "`hits`", "`nothing`"]);
    let fight = Fight::new(ONE_SHOT)
        .set("units.gunner.handling=exprt units.dummy.helth=3 settings.engagment=cqb");
    fight.is_refused(&["`exprt`", "`helth`", "`engagment`"]);
}
