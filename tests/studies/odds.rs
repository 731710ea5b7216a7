//! What `odds` warns of, and what it advises.

use crate::harness::{Desk, mean};

#[test]
fn odds_warns_of_a_column_that_the_rules_leave_out() {
    let rules = "choice Range = near, middle\n\
                 table aim[skill: 1..2, Range] -> number from \"aim.csv\"";
    let table = "skill,near,middle,far\n1,3,4,5\n2,2,3,4\n";
    let desk = Desk::with(&[("game.rules", rules), ("aim.csv", table)]);
    let ran = desk
        .run(&["odds", "--rules", "game.rules", "aim[1, near]", "--json"])
        .expect(0);
    assert_eq!(mean(&ran.json(), "value"), 3.0);
    assert_eq!(ran.err.matches("warning:").count(), 1, "{}", ran.err);
    assert!(ran.err.contains("far"), "{}", ran.err);
}

#[test]
fn odds_warns_when_the_trials_run_out_before_the_precision() {
    let command = "odds --rules minimal d6>3 --sample --trials 100 --precision 0.001";
    let words: Vec<&str> = command.split(' ').collect();
    let ran = Desk::new().run(&words).expect(0);
    assert!(ran.err.contains("raise `--trials`"), "{}", ran.err);
}

#[test]
fn a_mistake_that_says_too_large_gets_no_advice_to_sample() {
    let rules = "rule go() {\n require d6 < 6 else \"the squad is too large\"\n 1\n}";
    let desk = Desk::with(&[("game.rules", rules)]);
    let ran = desk
        .run(&["odds", "--rules", "game.rules", "go()"])
        .expect(2);
    assert!(ran.err.contains("the squad is too large"), "{}", ran.err);
    assert!(!ran.err.contains("--sample"), "{}", ran.err);
}
