//! Decks: who owns one, what is in it, and what the rules can do with it.

use crate::fight::{Fight, assert_says};
use crate::harness::{assert_close, mean};

const DECLARATIONS: &str = r#"choice Card = blank, hit, curse
table cards[Card] -> number from "cards.csv"
tally score
rule hits(pile: deck) { if draw(pile) == hit { 1 } else { 0 } }"#;

/// The deck has two blanks and a hit. The declarations are on line 5 and the steps on line 6.
fn game(declarations: &str, steps: &str) -> Fight {
    let round =
        format!("round {{ let me = first(figures); let foe = first(enemies of me); {steps} }}");
    Fight::new("rules = 'game.rules'\nmax_rounds = 1\n[units.a]\n[units.b]\n")
        .file(
            "game.rules",
            &format!("{DECLARATIONS}\n{declarations}\n{round}\n"),
        )
        .file("cards.csv", "card,copies\nblank,2\nhit,1\ncurse,0\n")
}

fn with_hands(steps: &str) -> Fight {
    game("figure deck hand from cards", steps)
}

#[test]
fn each_figure_draws_from_its_own_deck() {
    for declaration in [
        "figure deck hand from cards",
        "stat deck hand from cards",
        "figure hand[Card] = cards[Card]",
        "stat hand[Card]: 0..9 = cards[Card]",
    ] {
        game(
            declaration,
            "for it in figures on me.side { repeat 2 { it.score += hits(it.hand) } }",
        )
        .set("units.a.count=2")
        .spreads("a.score", &[(0, 1.0 / 9.0), (1, 4.0 / 9.0), (2, 4.0 / 9.0)]);
    }
}

#[test]
fn a_side_shares_its_deck() {
    game(
        "side deck pile from cards",
        "for it in figures { it.score += hits(it.side.pile) }",
    )
    .set("units.a.count=3")
    .has(&[("a.score", 1.0), ("b.score", 1.0 / 3.0)]);
}

#[test]
fn a_scenario_can_change_a_deck_that_is_a_stat() {
    game(
        "stat deck hand from cards",
        "for it in figures { it.score += hits(it.hand) }",
    )
    .set("units.a.hand[hit]+=2")
    .has(&[("a.score", 0.6), ("b.score", 1.0 / 3.0)]);
}

#[test]
fn which_deck_is_drawn_from_can_be_left_to_play() {
    let decks = "figure deck hand from cards; deck fate from cards";
    let steps = "fate[blank] = 0
let pile = me.hand; if d2 == 1 { pile = fate } else if d2 == 1 { pile = foe.hand }
me.score += hits(pile); foe.score += size(foe.hand) + 10 * size(fate)";
    game(decks, steps).has(&[("a.score", 0.5 + 0.5 / 3.0), ("b.score", 2.75 + 5.0)]);
}

#[test]
fn a_card_that_is_added_can_be_drawn_and_comes_back_with_a_shuffle() {
    let add = "rule bless(pile: deck of Card) { pile[hit] += 2 }; figure deck hand from cards";
    game(add, "bless(me.hand); me.score += hits(me.hand)").has(&[("a.score", 0.6)]);
    let steps = "me.hand[curse] += 1; repeat 4 { draw(me.hand) }; shuffle(me.hand)
me.score += 100 * size(me.hand) + 10 * me.hand[blank] + me.hand[curse]";
    with_hands(steps).spreads("a.score", &[(421, 1.0)]);
}

#[test]
fn a_card_that_is_removed_does_not_come_back() {
    let after = |steps: &str| {
        with_hands(&format!(
            "{steps}; shuffle(me.hand); me.score += 10 * size(me.hand) + me.hand[hit]"
        ))
    };
    after("remove(me.hand, draw(me.hand))").spreads("a.score", &[(20, 1.0 / 3.0), (21, 2.0 / 3.0)]);
    after("remove(me.hand, hit)").spreads("a.score", &[(20, 1.0)]);
    after("remove(me.hand, curse)").spreads("a.score", &[(31, 1.0)]);
}

#[test]
fn a_deck_that_starts_afresh_each_round_forgets_what_was_drawn() {
    game(
        "fight pile[Card] = cards[Card] each round",
        "shuffle(pile); draw(pile); me.score += size(pile)",
    )
    .set("max_rounds=3")
    .spreads("a.score", &[(6, 1.0)]);
}

#[test]
fn a_figure_can_go_out_when_its_deck_does() {
    game(
        "figure deck hand from cards; out when size(hand) == 0",
        "draw(me.hand)",
    )
    .set("max_rounds=9")
    .has(&[("b.wins", 1.0), ("rounds", 3.0)]);
}

#[test]
fn a_band_of_a_deck_of_numbers_counts_each_number_in_it() {
    let pack = "table copies[value: number] -> number from \"copies.csv\"; deck pack from copies";
    let drawing = |steps: &str| {
        let game = game(pack, steps).file("copies.csv", "value,copies\n-1 to 1,2\n2-3,0\n4,1\n");
        game.desk.edit("game.rules", "rule hits", "# rule hits");
        game
    };
    drawing("me.score += draw(pack)").spreads(
        "a.score",
        &[
            (-1, 2.0 / 7.0),
            (0, 2.0 / 7.0),
            (1, 2.0 / 7.0),
            (4, 1.0 / 7.0),
        ],
    );
    drawing("repeat 7 { me.score += draw(pack) }").spreads("a.score", &[(4, 1.0)]);
    drawing("let pile = pack; pile[d2 + 4] += 1")
        .is_refused(&["game.rules:6:", "a card of `pack`"]);
    drawing("draw(pack)")
        .file("copies.csv", "value,copies\n1,2\n2+,1\n")
        .is_refused(&["game.rules:5:", "a lowest card and a highest"]);
}

/// Card `n` has `n % 3` copies, and there are 75 kinds, so that the sums over them have three levels and a short end.
fn large(steps: &str) -> Fight {
    let game = game("figure pack[n: 0..74] = n % 3", steps);
    game.desk.edit("game.rules", "rule hits", "# rule hits");
    game
}

#[test]
fn every_card_of_a_large_deck_is_as_likely_as_any_other() {
    let right: Vec<(i64, f64)> = (0..75).map(|n| (n, (n % 3) as f64 / 75.0)).collect();
    large("foe.score += draw(foe.pack)").spreads("b.score", &right);
}

#[test]
fn a_large_deck_gives_each_card_once_between_shuffles() {
    let total: i64 = (0..75).map(|n| n * (n % 3)).sum();
    let steps = "repeat 2 { repeat 20 { draw(foe.pack) }; shuffle(foe.pack) }
while size(foe.pack) > 0 { foe.score += draw(foe.pack) }; me.score += size(me.pack)";
    for engine in ["walk", "interpreter", "native"] {
        let report = large(steps)
            .run(&["--engine", engine, "--trials", "200"])
            .expect(0)
            .json();
        assert_close(mean(&report, "b.score"), total as f64);
        assert_close(mean(&report, "a.score"), 75.0);
    }
}

#[test]
fn a_deck_can_share_its_name_with_its_table_or_a_label() {
    let steps = "draw(cards); me.score += cards[blank] + cards[hit] + 10 * size(cards)";
    game("deck cards from cards", steps).spreads("a.score", &[(23, 1.0)]);
    game("deck hit from cards", "me.score += hits(hit)").has(&[("a.score", 1.0 / 3.0)]);
}

#[test]
fn a_rule_of_the_designers_can_be_called_remove() {
    game(
        "deck fate from cards; rule remove(a, b) { a.score += 1 }",
        "remove(me, foe)",
    )
    .has(&[("a.score", 1.0)]);
}

#[test]
fn a_trace_tells_what_happens_to_a_deck() {
    let steps = "foe.hand[blank] = 0; draw(foe.hand); shuffle(foe.hand); remove(foe.hand, hit)";
    let told = with_hands(steps).command("trace", &[]).expect(0).out;
    assert_says(
        &told,
        &[
            "hand[blank] of b: 2 → 0",
            "draws hit from hand of b",
            "shuffles 1 card back into hand of b",
            "removes hit from hand of b",
        ],
    );
}

#[test]
fn another_way_to_declare_a_deck_is_answered_with_ours() {
    for declaration in [
        "figure hand: deck from cards",
        "figure hand = deck from cards",
        "deck hand from cards for each figure",
        "deck hand[Card] = cards[Card]",
        "deck fate from cards; figure hand: deck = fate",
    ] {
        game(declaration, "").is_refused(&["game.rules:5:", "figure deck hand from cards"]);
    }
}

#[test]
fn a_mistake_with_a_deck_gets_its_line_and_a_fix() {
    for (steps, fix) in [
        ("add(me.hand, hit)", "pile[card] += 1"),
        ("me.hand += hit", "me.hand[card] += 1"),
        ("draw(hand)", "me.hand"),
        ("draw(me)", "(pile: deck)"),
        ("me.hand[curse] -= 1", "would be -1"),
        ("me.hand[hit] += 999999", "the number of cards in `hand`"),
        ("repeat 4 { draw(me.hand) }", "no card left"),
    ] {
        with_hands(steps).is_refused(&["game.rules:6:", fix]);
    }
    game("figure hand[Card]: 1..5 = 1", "draw(me.hand)").is_refused(&["game.rules:6:", "run out"]);
    game("figure hand[Card] = 1; stat slots[level: 1..3] = 1", "")
        .is_refused(&["game.rules:4:", "deck of Card"]);
    let overfull =
        "draw(me.hand); me.hand[blank] = 1; me.hand[hit] = 1; me.hand[curse] = 1; shuffle(me.hand)";
    game("figure hand[Card]: 0..1 = 1", overfull).is_refused(&["game.rules:6:", "would be 2"]);
    with_hands("")
        .set("tables.cards[hit]=999999")
        .is_refused(&["limit of 1,000,000 cards", "cards.csv"]);
}
