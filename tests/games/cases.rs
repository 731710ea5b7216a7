//! Each scenario in tests/cases, against the answer of an independent solver in tests/cases/expected.

use serde_json::Value;

use crate::harness::{Desk, distribution, mean, project, project_files};

const TRIALS: u32 = 200_000;
/// Wide enough for a right sampler to pass some thousands of comparisons.
const STANDARD_ERRORS: f64 = 5.5;

fn answer(case: &str) -> Value {
    let text =
        std::fs::read_to_string(project(&format!("tests/cases/expected/{case}.json"))).unwrap();
    serde_json::from_str(&text).unwrap()
}

fn report(case: &str, flags: &[&str]) -> Value {
    Desk::new().json(
        &[
            &[project(&format!("tests/cases/{case}.toml")).as_str()],
            flags,
        ]
        .concat(),
    )
}

fn hold(report: &Value, answer: &Value) {
    let weight: f64 = [report, answer]
        .iter()
        .filter_map(|it| it["trials"].as_f64())
        .map(f64::recip)
        .sum();
    // The second term allows for values that are too rare for a standard error to describe.
    let slack = |sd: f64, size: f64| {
        STANDARD_ERRORS * sd * weight.sqrt() + 20.0 * weight + 1e-9 * size.max(1.0)
    };
    for (metric, known) in answer["metrics"].as_object().unwrap() {
        let found = mean(report, metric);
        let right = mean(answer, metric);
        let ours = distribution(report, metric);
        let sd = ours
            .iter()
            .map(|&(value, p)| p * (value as f64 - found).powi(2))
            .sum::<f64>()
            .sqrt();
        assert!(
            (found - right).abs() <= slack(sd, right.abs()),
            "{metric} is {found}, and should be {right}"
        );
        if known.get("distribution").is_none() {
            continue;
        }
        let theirs = distribution(answer, metric);
        for (value, _) in ours.iter().chain(&theirs) {
            let [p, q] = [&ours, &theirs]
                .map(|all| all.iter().find(|it| it.0 == *value).map_or(0.0, |it| it.1));
            let sd = (q * (1.0 - q)).abs().sqrt();
            assert!(
                (p - q).abs() <= slack(sd, 1.0),
                "P({metric} = {value}) is {p}, and should be {q}"
            );
        }
    }
}

fn sampled(case: &str) {
    let report = report(case, &["--trials", &TRIALS.to_string()]);
    assert_eq!(
        (&report["method"], &report["trials"]),
        (&"sample".into(), &TRIALS.into())
    );
    hold(&report, &answer(case));
}

fn exact(case: &str) {
    let report = report(case, &["--exact"]);
    assert_eq!(report["method"], "exact");
    assert!(report["trials"].is_null() && report["cut"].as_f64().unwrap() <= 1e-12);
    hold(&report, &answer(case));
}

macro_rules! cases {
    ($module:ident, $test:ident: $($case:ident)*) => {
        mod $module {
            pub const CASES: &[&str] = &[$(stringify!($case)),*];
            $(#[test] fn $case() { super::$test(stringify!($case)) })*
        }
    };
}

cases!(sampling_finds_the_answer_to, sampled:
    armies brawl burst duel exchange grenade sniped sniper squads strays two_rolls werewolf);
cases!(solving_finds_the_answer_to, exact: armies brawl burst duel exchange grenade sniped sniper strays two_rolls);

#[test]
fn every_case_is_sampled_and_every_exact_answer_is_solved() {
    for path in project_files("tests/cases", ".toml") {
        let case = std::path::Path::new(&path)
            .file_stem()
            .unwrap()
            .to_str()
            .unwrap();
        assert!(
            sampling_finds_the_answer_to::CASES.contains(&case),
            "{case}"
        );
        assert_eq!(
            solving_finds_the_answer_to::CASES.contains(&case),
            answer(case)["trials"].is_null(),
            "{case}"
        );
    }
}
