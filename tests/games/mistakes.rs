//! Mistakes in a rules file that only show in play. Each gets its line, an excerpt and a fix, in every engine.

use crate::fight::{ENGINES, Fight, assert_says};

const RULES: &str = "choice Card from cards
table cards[Card] -> number from \"cards.csv\"
table hurt[roll: number] -> number from \"hurt.csv\"
deck pile from cards
stat health: 0..9 = 5
figure power = 2
tally score
out when health == 0
round {
    for actor in standing {
        STEP
    }
}
";

/// The step is line 11.
fn game(step: &str) -> Fight {
    Fight::new("rules = 'game.rules'\n[units.a]\n[units.b]\n")
        .file("game.rules", &RULES.replace("STEP", step))
        .file("cards.csv", "card,copies\nhit,2\nmiss,3\n")
        .file("hurt.csv", "roll,hurt\n1-3,1\n4-5,2\n")
}

#[track_caller]
fn is_caught(step: &str, wanted: &[&str]) {
    let fight = game(step);
    let forced = ["interpreter", "native"]
        .map(|engine| fight.run(&["--engine", engine, "--trials", "1000"]));
    for ran in ENGINES.iter().map(|flags| fight.run(flags)).chain(forced) {
        let ran = ran.expect(2);
        assert_says(&ran.err, &[&["game.rules:11:", step], wanted].concat());
        assert_eq!(ran.out, "");
    }
}

#[test]
fn an_overflow_is_caught() {
    is_caught("actor.power *= actor.power + d2", &["overflows", "min("]);
}

#[test]
fn an_amount_too_large_for_a_tally_is_caught() {
    is_caught(
        "actor.score += 900000000000000000 + d2",
        &["tally", "would be 900", "clamp"],
    );
}

#[test]
fn a_stat_that_leaves_its_range_is_caught() {
    is_caught(
        "actor.health -= 2 * d2",
        &["`health`", "would be -", "clamp"],
    );
    is_caught(
        "actor.health += d2 - 1",
        &["`health`", "would be 10", "clamp"],
    );
}

#[test]
fn a_key_outside_a_table_is_caught() {
    is_caught(
        "actor.score += hurt[d6]",
        &["no band of `hurt` holds 6", "widen"],
    );
}

#[test]
fn a_division_by_zero_is_caught() {
    is_caught(
        "actor.power -= d2 - 1; actor.score += 6 / max(0, actor.power)",
        &["divides by zero", "max(1"],
    );
}

#[test]
fn a_loop_without_end_is_caught() {
    is_caught(
        "while actor.health > 0 { actor.power = 3 - actor.power }",
        &["does not end", "way to end"],
    );
}

#[test]
fn a_loop_without_end_that_rolls_dice_is_caught() {
    is_caught(
        "while actor.power < 7 { actor.power = d6 }",
        &["does not end", "way to end"],
    );
}

#[test]
fn a_draw_from_an_empty_deck_is_caught() {
    is_caught(
        "if draw(pile) == hit { actor.score += 1 }",
        &["`pile` has no card left", "shuffle(pile)"],
    );
}

#[test]
fn a_figure_that_is_nobody_is_caught() {
    is_caught(
        "first(it in enemies of actor where it.health > 3).health -= d2",
        &["nobody", "else skip"],
    );
}

#[test]
fn a_die_that_a_pool_does_not_have_is_caught() {
    is_caught(
        "let hand = pool(d2, d6); actor.score += hand[2]",
        &["no die number 2", "size("],
    );
}

#[test]
fn a_die_with_no_faces_is_caught() {
    is_caught("actor.score += die(d2 - 1)", &["faces", "would be 0"]);
}

#[test]
fn a_requirement_that_fails_in_play_gives_the_designers_message() {
    is_caught(
        "require d6 > 1 else \"the bridge fell\"",
        &["error: the bridge fell"],
    );
}

#[test]
fn a_mistake_that_no_fight_reaches_is_no_error() {
    // Two draws a round use up the five cards only in round 3.
    game("if draw(pile) == hit { actor.score += 1 }")
        .set("max_rounds=2")
        .has(&[("a.score", 0.8)]);
    game("if actor.health == 9 { actor.score += hurt[d6] }")
        .set("max_rounds=2")
        .has(&[("a.score", 0.0)]);
}

#[test]
fn a_rare_mistake_is_reported_the_same_on_any_number_of_threads() {
    let fight = game("if d1000 == 1 { actor.score += hurt[d100] }").set("max_rounds=1");
    let [one, seven] = ["1", "7"].map(|threads| {
        fight
            .command("run", &["--json", "--threads", threads])
            .expect(2)
            .err
    });
    assert_eq!(one, seven);
}

#[test]
fn a_trace_tells_the_fight_up_to_the_mistake() {
    let ran = game("actor.health -= 2").command("trace", &[]).expect(2);
    assert_says(&ran.out, &["Round 3", "3 → 1"]);
    assert_says(&ran.err, &["game.rules:11:", "would be -1"]);
}
