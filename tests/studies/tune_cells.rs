//! `tune` with no values: it chooses the cells of a table, and what they are to hold.

use serde_json::{Value, json};

use crate::duel::{self, NEEDED, first_wins};
use crate::harness::{Desk, assert_close, mean, project};
use crate::reading::{assert_estimates, assert_says, labels_of, list, number, words};

const METHODS: [&str; 2] = ["", "--sample --trials 20000"];

#[track_caller]
pub fn tune(desk: &Desk, flags: &str, status: i32) -> Value {
    let ran = desk.run(&words(&format!("tune {flags} --json")));
    let report = ran.expect(status).json();
    assert_eq!(report["reached"], status == 0);
    report
}

/// Each as `light,trained=14`.
pub fn edits(report: &Value) -> Vec<String> {
    let edit = |edit: &Value| format!("{}={}", labels_of(edit), edit["to"].as_str().unwrap());
    list(&report["edits"]).iter().map(edit).collect()
}

/// The answer's `set`, as flags.
fn set_flags(report: &Value) -> String {
    let set = report["set"].as_object().unwrap().iter();
    set.map(|(path, value)| format!(" --set {path}={}", value.to_string().trim_matches('"')))
        .collect()
}

fn assert_in_order(desk: &Desk, scenario: &str, report: &Value) {
    let audit = desk.json(&words(&format!(
        "audit {scenario} --sample --trials 10{}",
        set_flags(report)
    )));
    let mut findings = list(&audit["findings"]).iter();
    assert!(
        findings.all(|finding| finding["kind"] != "out_of_order"),
        "{}",
        report["set"]
    );
}

/// A game in which Ann's one blow is a cell of this kind, and the metric `ann.score` is what it comes to.
fn one_blow(kind: &str, score: &str, table: &str) -> Desk {
    let rules = format!(
        "choice Row from blow\nchoice Grade = graze, wound, maim, kill\n\
         table blow[Row] -> {kind} from \"blow.csv\"\n\
         stat row: Row\nstat health = 1\ntally score\nout when health == 0\n\
         round {{ for me in standing {{ let cell = blow[me.row]\n me.score += {score} }} }}\n\
         order blow {{ rises along Row: low, mid, high }}\n"
    );
    let scenario = "rules = 'game.rules'\nmax_rounds = 1\n[units.ann]\nrow = 'mid'\n[units.bob]\nrow = 'low'\n";
    Desk::with(&[
        ("game.rules", &rules),
        ("blow.csv", &format!("row,blow\n{table}")),
        ("s.toml", scenario),
    ])
}

#[test]
fn one_cell_is_moved_as_little_as_will_do_and_is_listed_with_its_address() {
    for how in METHODS {
        // Needing 13 and 14, Ann wins 57% and 52%. No needed roll of Bob's that is in order brings her below 57%.
        let report = tune(
            &duel::desk(),
            &format!("duel.toml --vary tables.hit --target ann.wins=0.35..0.55 {how}"),
            0,
        );
        let edit = json!({
            "table": "hit", "cell": ["light", "trained"], "from": "11", "to": "14", "file": "hit.csv", "address": "C3",
        });
        assert_eq!(report["edits"], json!([edit]));
        assert_eq!(report["set"], json!({ "tables.hit[light,trained]": 14 }));
        match how {
            "" => assert_close(mean(&report, "ann.wins"), first_wins(14, 11)),
            _ => assert_estimates(&report["metrics"]["ann.wins"], first_wins(14, 11)),
        }
        assert!((number(&report["targets"][0]["before"]) - 2.0 / 3.0).abs() < 0.02);
    }
}

/// The cells and the steps that it takes for Ann and Bob to need these, with all else kept in order.
fn size_of_change(ann: i64, bob: i64) -> (usize, i64) {
    let mut steps = Vec::new();
    for (row, column) in (0..9).map(|cell| (cell / 3, cell % 3)) {
        let mut needed = NEEDED[row][column];
        for (place, set) in [(1, ann), (2, bob)] {
            if row >= place && column <= place {
                needed = needed.max(set);
            }
            if row <= place && column >= place {
                needed = needed.min(set);
            }
        }
        steps.push((needed - NEEDED[row][column]).abs());
    }
    (
        steps.iter().filter(|steps| **steps > 0).count(),
        steps.iter().sum(),
    )
}

#[test]
fn the_change_is_the_smallest_of_all_that_keep_the_order() {
    let desk = duel::desk();
    for low in [0.06, 0.14, 0.251, 0.301, 0.435, 0.6, 0.72, 0.85, 0.93] {
        let range = low..=low + 0.02;
        let pairs = (1..=20).flat_map(|ann| (1..=20).map(move |bob| (ann, bob)));
        let meeting = pairs.filter(|(ann, bob)| range.contains(&first_wins(*ann, *bob)));
        let least = meeting
            .map(|(ann, bob)| size_of_change(ann, bob))
            .min()
            .unwrap();
        let report = tune(
            &desk,
            &format!(
                "duel.toml --vary tables.hit --target ann.wins={low}..{}",
                range.end()
            ),
            0,
        );
        let value = |edit: &Value, key: &str| edit[key].as_str().unwrap().parse::<i64>().unwrap();
        let all = list(&report["edits"]);
        let steps = all
            .iter()
            .map(|edit| (value(edit, "to") - value(edit, "from")).abs());
        assert_eq!(
            (all.len(), steps.sum()),
            least,
            "from {low}: {}",
            report["set"]
        );
        assert_in_order(&desk, "duel.toml", &report);
    }
}

/// Only a 17 gives Ann a third of the fights, and it is harder than the two 16s beside it.
#[test]
fn cells_that_only_move_to_keep_the_order_are_counted() {
    let command = "tune duel.toml --vary tables.hit[*,green] --vary tables.hit[*,trained] --target ann.wins=0.33..0.34";
    let ran = duel::desk().run(&words(command)).expect(0);
    assert_says(&ran.out, &["Changing 3 cells", "includes 2 cells that"]);
}

#[test]
fn a_pattern_keeps_the_other_cells_fixed_and_in_order() {
    let desk = duel::desk();
    // Bob's 6 gives 57%, and a 5 would be easier than the cell above it.
    let flags = "duel.toml --vary tables.hit[heavy,*] --target ann.wins=";
    assert_eq!(
        edits(&tune(&desk, &format!("{flags}..0.58"), 0)),
        ["heavy,veteran=6"]
    );
    assert_eq!(
        edits(&tune(&desk, &format!("{flags}..0.56"), 1)),
        ["heavy,veteran=6"]
    );
}

#[test]
fn a_pair_that_is_out_of_order_may_stay_so_and_gets_no_worse() {
    let desk = duel::desk();
    duel::make_ann_need(&desk, 18);
    let flags = "duel.toml --vary tables.hit[light,trained] --target ann.wins=";
    assert_eq!(
        edits(&tune(&desk, &format!("{flags}0.3..0.35"), 0)),
        ["light,trained=17"]
    );
    assert!(edits(&tune(&desk, &format!("{flags}..0.2"), 1)).is_empty());
}

#[test]
fn a_second_roll_is_proposed_only_in_a_table_that_has_one() {
    // 19 is 10% and 20 is 5%. 19*7 is 7%.
    let flags = "s.toml --vary tables.blow --target ann.score=0.069..0.071";
    let score = "if meets(cell) { 1 } else { 0 }";
    let singles = one_blow("needed d20", score, "low,20\nmid,17\nhigh,11\n");
    assert!(!tune(&singles, flags, 1)["set"].to_string().contains('*'));
    let doubles = one_blow("needed d20", score, "low,19*15\nmid,17\nhigh,11\n");
    assert_eq!(edits(&tune(&doubles, flags, 0)), ["mid=19*7"]);
}

#[test]
fn a_needed_roll_stays_on_the_die() {
    let desk = one_blow(
        "needed d6 or under",
        "if meets(cell) { 1 } else { 0 }",
        "low,1\nmid,3\nhigh,5\n",
    );
    let report = tune(
        &desk,
        "s.toml --vary tables.blow --target ann.score=..0.1",
        1,
    );
    assert_eq!(edits(&report), ["mid=1"]);
}

#[test]
fn numbers_dice_and_ordered_results_can_be_tuned() {
    let by_grade = "match cell { graze => 1\n wound => 2\n maim => 4\n kill => 8 }";
    let cases = [
        (
            "number",
            "cell",
            "low,1\nmid,4\nhigh,9\n",
            "5.5..7.5",
            vec!["mid=6"],
        ),
        (
            "number",
            "cell",
            "low,1\nmid,4\nhigh,9\n",
            "10.5..12.5",
            vec!["mid=11", "high=11"],
        ),
        (
            "dice",
            "cell",
            "low,d4\nmid,d6\nhigh,3d6\n",
            "5.2..6.8",
            vec!["mid=d6+2"],
        ),
        (
            "dice",
            "cell",
            "low,d4\nmid,d6\nhigh,2d6\n",
            "6.8..7.2",
            vec!["mid=2d6"],
        ),
        (
            "Grade",
            by_grade,
            "low,graze\nmid,wound\nhigh,kill\n",
            "3..9",
            vec!["mid=maim"],
        ),
    ];
    for (kind, score, table, range, right) in cases {
        for how in METHODS {
            let flags = format!("s.toml --vary tables.blow --target ann.score={range} {how}");
            assert_eq!(
                edits(&tune(&one_blow(kind, score, table), &flags, 0)),
                right,
                "{flags}"
            );
        }
    }
}

#[test]
fn a_cell_that_only_a_default_reads_can_be_tuned() {
    let desk = one_blow("number", "me.power + d2", "low,1\nmid,4\nhigh,9\n");
    desk.edit("game.rules", "tally", "stat power = blow[row]\ntally");
    for how in METHODS {
        let report = tune(
            &desk,
            &format!("s.toml --vary tables.blow --target ann.score=8..9 {how}"),
            0,
        );
        assert_eq!(edits(&report), ["mid=7"]);
    }
}

#[test]
fn a_ratio_can_be_a_target() {
    // Ann strikes once in each round, so this is her chance to hit: 35% at 14.
    for how in METHODS {
        let flags =
            format!("duel.toml --vary tables.hit --target ann.hits/rounds=0.325..0.375 {how}");
        assert_eq!(edits(&tune(&duel::desk(), &flags, 0)), ["light,trained=14"]);
    }
}

#[test]
fn the_action_table_keeps_its_marks_and_its_order() {
    let desk = Desk::new();
    let case = project("tests/cases/exchange.toml");
    let damage = |flags: &str| {
        mean(
            &desk.json(&words(&format!("{case} --exact{flags}"))),
            "hero.damage",
        )
    };
    let wanted = damage("") * 1.05;
    let report = tune(
        &desk,
        &format!("{case} --vary tables.action --target hero.damage={wanted}.."),
        0,
    );
    assert!(damage(&set_flags(&report)) >= wanted);
    assert_in_order(&desk, &case, &report);
    for edit in list(&report["edits"]) {
        let has_mark = |key: &str| edit[key].as_str().unwrap().ends_with('K');
        assert_eq!(has_mark("from"), has_mark("to"), "{edit}");
    }
}

#[test]
fn the_most_or_the_least_is_found_among_the_tables_that_meet_the_targets() {
    let desk = one_blow("number", "cell + d2", "low,1\nmid,4\nhigh,9\n");
    for how in METHODS {
        // The fixed neighbours keep the cell from 1 to 9, and the score is 1.5 more.
        let best = |flags: &str| {
            let flags = format!("s.toml --vary tables.blow[mid] {flags} {how}");
            edits(&tune(&desk, &flags, 0))
        };
        assert_eq!(best("--maximise ann.score"), ["mid=9"]);
        assert_eq!(best("--minimise ann.score"), ["mid=1"]);
        assert_eq!(
            best("--maximise ann.score --target ann.score=7..9"),
            ["mid=7"]
        );
    }
}

#[test]
fn an_objective_moves_several_cells_together_to_keep_a_target() {
    let pairs = (1..=20).flat_map(|ann| (1..=20).map(move |bob| (ann, bob)));
    let even = pairs.filter(|(ann, bob)| (0.5..0.6).contains(&first_wins(*ann, *bob)));
    let miss = |needed: i64| (needed - 1) as f64 / 20.0;
    let rounds = even.map(|(ann, bob)| 1.0 / (1.0 - miss(ann) * miss(bob)));
    let flags = "duel.toml --vary tables.hit --target ann.wins=0.499..0.6 --minimise rounds";
    let desk = duel::desk();
    let report = tune(&desk, flags, 0);
    assert!(
        mean(&report, "rounds") < 1.03 * rounds.fold(f64::MAX, f64::min),
        "{}",
        report["set"]
    );
    assert_in_order(&desk, "duel.toml", &report);
}

#[test]
fn targets_that_are_met_already_change_nothing() {
    let desk = duel::desk();
    let flags = "duel.toml --vary tables.hit --target ann.wins=0.6..0.7";
    let report = tune(&desk, flags, 0);
    assert_eq!((&report["set"], &report["edits"]), (&json!({}), &json!([])));
    assert_close(mean(&report, "ann.wins"), 2.0 / 3.0);
    assert_says(
        &desk.run(&words(&format!("tune {flags}"))).out,
        &["Nothing needs to change"],
    );
}

#[test]
fn the_table_is_shown_before_and_after_in_its_own_layout() {
    let desk = duel::desk();
    let ran = desk
        .run(&words(
            "tune duel.toml --vary tables.hit --target ann.wins=0.35..0.55",
        ))
        .expect(0);
    assert_says(
        &ran.out,
        &[
            "66.67%",
            "51.85%",
            "C3",
            "hit, before",
            "[11]",
            "hit, after",
            "[14]",
        ],
    );
    assert_says(
        &desk.read("reports/duel/tune_edits.csv"),
        &["hit,\"light, trained\",11,14,hit.csv,C3"],
    );
    assert!(desk.path("reports/duel/tune_hit.png").is_file());
}

#[test]
fn the_answer_is_the_same_on_any_threads() {
    let desk = duel::desk();
    let flags = "duel.toml --vary tables.hit --target ann.wins=0.28..0.32 --sample --trials 20000";
    let [one, three] =
        [1, 3].map(|threads| tune(&desk, &format!("{flags} --threads {threads}"), 0));
    assert_eq!(one, three);
}

#[test]
fn cells_that_no_rule_reads_get_the_warning() {
    let ran = duel::desk().run(&words(
        "tune duel.toml --vary tables.hit[none,*] --target ann.wins=..0.5",
    ));
    assert_says(&ran.expect(1).err, &["cannot affect this fight"]);
}

#[test]
fn a_request_that_makes_no_sense_is_refused() {
    let refusals = [
        ("--vary tables.hti --target rounds=..1", "`hit`"),
        ("--vary tables.hit[lihgt,*] --target rounds=..1", "`light`"),
        (
            "--vary units.ann.bonus --target rounds=..1",
            "give its values",
        ),
        (
            "--vary tables.hit --vary units.ann.bonus=0..1 --target rounds=..1",
            "or for nothing",
        ),
        ("--vary tables.hit", "--target"),
    ];
    for (flags, says) in refusals {
        duel::desk().refuses(&words(&format!("tune duel.toml {flags}")), &[says]);
    }
    let flags = one_blow(
        "flag",
        "if cell { 1 } else { 0 }",
        "low,no\nmid,no\nhigh,yes\n",
    );
    flags.refuses(
        &words("tune s.toml --vary tables.blow --target ann.score=1.."),
        &["none of these cells"],
    );
}
