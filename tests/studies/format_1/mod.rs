//! Files of format 1, which every later version has to read. Never write the files in this folder again.

use std::path::Path;

use serde_json::Value;

use crate::harness::{Desk, assert_close, disagreement, mean, project};
use crate::reading::{assert_says, files, list, number, words};

fn desk() -> Desk {
    let desk = Desk::new();
    for (name, bytes) in files(Path::new(&project("tests/studies/format_1"))) {
        desk.write(name.to_str().unwrap(), bytes);
    }
    desk
}

fn kept(desk: &Desk, name: &str) -> Value {
    let whole: Value = serde_json::from_str(&desk.read(name)).unwrap();
    assert_eq!(whole["format"], 1);
    whole
}

/// Asserts that all that the old one holds is in the new one, which may hold more.
fn assert_holds(new: &Value, old: &Value, path: &str, are_alike: &dyn Fn(&Value, &Value) -> bool) {
    match old {
        Value::Object(fields) => {
            assert!(new.is_object(), "{path} is gone");
            fields.iter().for_each(|(key, old)| {
                assert_holds(&new[key], old, &format!("{path}/{key}"), are_alike)
            });
        }
        _ if ["/version", "/digest", "/cut"].contains(&path) => {
            assert_eq!(
                [new.is_string(), new.is_number()],
                [old.is_string(), old.is_number()],
                "{path}"
            );
        }
        _ => assert!(are_alike(new, old), "{path} was {old} and is {new}"),
    }
}

fn is_same(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Number(_), Value::Number(_)) => (number(new) - number(old)).abs() < 1e-9,
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| is_same(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn format_1_baselines_pass_against_either_method_and_show_no_edit() {
    let desk = desk();
    assert_eq!(kept(&desk, "solved.baseline.json")["method"], "exact");
    assert_eq!(kept(&desk, "sampled.baseline.json")["method"], "sample");
    for method in ["--exact", "--sample"] {
        let report = desk.json(&["check", ".", method]);
        assert_eq!(list(&report["checks"]).len(), 2 * 9);
        assert!(
            list(&report["scenarios"])
                .iter()
                .all(|scenario| list(&scenario["edits"]).is_empty()),
            "{report}"
        );
    }
}

#[test]
fn format_1_baselines_still_catch_an_edit_and_name_it() {
    let desk = desk();
    desk.edit("hit.csv", "light,16,11", "light,16,12");
    for command in ["check solved.toml", "check sampled.toml --sample"] {
        assert_says(
            &desk.run(&words(command)).expect(1).out,
            &["hit[light,trained]: 11 → 12", "ann.wins"],
        );
    }
}

#[test]
fn a_solved_report_has_every_field_of_format_1_with_the_same_value() {
    let desk = desk();
    let old = kept(&desk, "solved.report.json");
    assert_close(mean(&old, "ann.wins"), 2.0 / 3.0 * (1.0 - 0.25_f64.powi(4)));
    desk.run(&words("solved.toml --exact --out new")).expect(0);
    assert_holds(&kept(&desk, "new/report.json"), &old, "", &is_same);
}

#[test]
fn a_sampled_report_has_every_field_of_format_1_with_the_same_meaning() {
    let desk = desk();
    let mut old = kept(&desk, "sampled.report.json");
    let new = desk.json(&["sampled.toml"]);
    assert_eq!(disagreement(&old, &new), None);
    // Another sampler may draw other numbers, but an interval stays a 95% interval.
    for (name, metric) in old["metrics"].take().as_object().unwrap() {
        assert_holds(&new["metrics"][name], metric, name, &|new, old| {
            new.is_number() == old.is_number() && !new.is_null()
        });
        let [then, now] =
            [metric, &new["metrics"][name]].map(|it| number(&it["high"]) - number(&it["low"]));
        assert!(
            (now / then - 1.0).abs() < 0.15,
            "the interval of {name} was {then} wide and is {now}"
        );
    }
    old.as_object_mut().unwrap().remove("metrics");
    assert_holds(&new, &old, "", &is_same);
}
