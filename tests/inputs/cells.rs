//! Bands, labels and cells as they are printed, and as spreadsheets spoil them.

use crate::reading::*;

#[test]
fn labels_match_in_any_case_and_with_any_spacing() {
    same(
        "regular_hit",
        &clean("regular_hit")
            .to_uppercase()
            .replace('_', " ")
            .replace(',', " ,\u{a0}"),
    );
    same(
        "weapons",
        &edited("weapons", "rate_of_fire", "Rate of Fire").replace("machine_gun", "Machine‑Gun"),
    );
}

#[test]
fn bands_may_be_written_in_words_and_with_any_dash() {
    for dash in ["–", " — ", "−", " to ", "..", "--"] {
        same("damage", &clean("damage").replace('-', dash));
    }
    for top in ["100 or more", "≥ 100", ">99", "100 & up"] {
        same("action", &edited("action", "100+", top));
    }
}

#[test]
fn bands_may_be_negative_and_open_below() {
    for (lowest, label) in [
        ("<= -3", "-3 or less"),
        ("−3 or less", "-3 or less"),
        ("< -2", "-3 or less"),
    ] {
        let ran = read_own(
            "table t[n: number] -> number",
            &format!("n,v\n{lowest},1\n-2 to 0,2\n+1 to +2,3\n3+,4\n"),
        );
        assert_holds(
            ran,
            &[(label, "1"), ("-2 to 0", "2"), ("1-2", "3"), ("3+", "4")],
        );
    }
}

#[test]
fn two_noughts_are_a_hundred_only_at_the_top_of_a_percentile_table() {
    let rules = "table t[n: number] -> number";
    assert_holds(
        read_own(rules, "n,v\n01-95,1\n96-00,2\n"),
        &[("1-95", "1"), ("96-100", "2")],
    );
    assert_holds(
        read_own(rules, "n,v\n01-99,1\n00,2\n"),
        &[("1-99", "1"), ("100", "2")],
    );
    assert_holds(
        read_own(rules, "n,v\n00,1\n01-49,2\n50-99,3\n"),
        &[("0", "1"), ("1-49", "2"), ("50-99", "3")],
    );
}

#[test]
fn bands_have_to_hold_every_roll_once() {
    refused(
        "damage",
        &edited("damage", "20,10,12,15\n", ""),
        &["no band holds 20"],
    );
    refused(
        "damage",
        &edited("damage", "5-10", "6-10"),
        &["no band holds 5"],
    );
    refused(
        "damage",
        &edited("damage", "5-10", "4-10"),
        &["both hold 4"],
    );
    refused("damage", &edited("damage", "5-10", "10-5"), &["10-5"]);
}

#[test]
fn a_band_that_became_a_date_is_refused_with_the_cause() {
    for date in [
        "4-Jan",
        "Jan-04",
        "01/04/2026",
        "2026-01-04",
        "04.01.2026",
        "1-apr",
        "4 janv.",
        "1月4日",
        "46026",
    ] {
        refused("damage", &edited("damage", "1-4", date), &[date, "date"]);
        refused("scatter", &edited("scatter", "1-2", date), &[date, "date"]);
    }
}

#[test]
fn odds_that_became_a_time_are_refused_with_the_cause() {
    for time in ["1:02", "01:02:00", "1:02:00 AM", "0.043055556"] {
        refused("combat", &edited("combat", "1:2", time), &[time, "time"]);
    }
}

#[test]
fn the_last_odds_may_be_open() {
    let read = cells(read("combat", "odds.csv", edited("combat", "4:1", "4:1+")));
    assert_eq!(
        read,
        clean_cells("combat")
            .into_iter()
            .map(|(labels, text)| (labels.replace("4:1", "4:1+"), text))
            .collect()
    );
}

#[test]
fn a_needed_roll_may_be_printed_in_several_ways() {
    for (old, new) in [
        (",14", ",14+"),
        (",14", ",≥14"),
        (",14", ",14.00"),
        (",14", ",14 or more"),
        ("19*15", "19 × 15"),
        (",-", ",—"),
    ] {
        same("regular_hit", &edited("regular_hit", old, new));
    }
}

#[test]
fn a_cell_that_might_mean_something_else_is_refused() {
    for cell in [
        "14.5", "14-", "≤14", "35%", "14/15", "14 15", "1.400", "=B3+2", "#REF!", "#N/A", "14?",
    ] {
        refused(
            "regular_hit",
            &edited("regular_hit", "standing,14", &format!("standing,{cell}")),
            &[cell, "regular_hit[standing,poor,still]"],
        );
    }
}

#[test]
fn either_of_two_numbers_is_refused_with_the_die_that_means_it() {
    refused("damage", &edited("damage", "d6+3", "4/5"), &["d{4,5}"]);
    refused("damage", &edited("damage", "d6+3", "2-7"), &["d6+1"]);
    refused("damage", &edited("damage", "d6+3", "5-Apr"), &["date"]);
}

#[test]
fn a_percentage_is_its_whole_number() {
    for kind in ["number", "needed d100 or under"] {
        let ran = read_own(
            &format!("table t[n: 1..2] -> {kind}"),
            "n;chance\n1;45%\n2;5,0 %\n",
        );
        assert_holds(ran, &[("1", "45"), ("2", "5")]);
    }
    assert_refused(
        read_own("table t[n: 1..2] -> number", "n,chance\n1,0.45\n2,0.05\n"),
        &["0.45", "45%"],
    );
}

#[test]
fn three_numbers_that_became_a_date_are_refused() {
    let rules = "table t[n: 1..2] -> (short, middle, long)";
    assert_holds(
        read_own(rules, "n,ft\n1,1/2/3\n2,10/20/30\n"),
        &[("1", "1/2/3"), ("2", "10/20/30")],
    );
    assert_refused(
        read_own(rules, "n,ft\n1,1/2/2003\n2,10/20/30\n"),
        &["1/2/2003", "date"],
    );
}
