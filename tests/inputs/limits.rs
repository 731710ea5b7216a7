//! Each limit, from just past it.

use std::io::{Cursor, Read};

use zip::write::SimpleFileOptions;

use crate::harness::{Desk, mean};
use crate::saving::xlsx;

const DUEL: &str = "rules = 'minimal'\n[units.a]\n[units.b]\n";
/// The cap on processor time only turns a hang into a failure.
const CAPS: &str = if cfg!(target_os = "linux") {
    "ulimit -v 2000000; ulimit -t 60"
} else {
    "ulimit -t 60"
};

#[track_caller]
fn is_refused(desk: &Desk, words: &[&str], limit: &str) {
    let ran = desk.run_after(CAPS, words).expect(2);
    assert!(
        ran.err.contains(limit) && ran.err.len() < 3_000,
        "no {limit:?} in:\n{}",
        ran.err
    );
}

fn duel() -> Desk {
    Desk::with(&[("fight.toml", DUEL)])
}

fn units(count: usize, sides: usize) -> Desk {
    let units: String = (0..count)
        .map(|at| format!("[units.u{at}]\nside = 's{}'\n", at % sides))
        .collect();
    Desk::with(&[(
        "fight.toml",
        &format!("rules = 'minimal'\ntrials = 2\n{units}"),
    )])
}

fn game(declarations: &str, round: &str) -> Desk {
    let rules = format!(
        "stat health = 1\ntally score\nout when health == 0\n{declarations}\nround {{\n{round}\n}}\n"
    );
    Desk::with(&[
        ("own.rules", &rules),
        (
            "fight.toml",
            "rules = 'own.rules'\nmax_rounds = 1\n[units.a]\n[units.b]\n",
        ),
    ])
}

#[test]
fn figures() {
    duel().json(&[
        "fight.toml",
        "--trials",
        "1",
        "--set",
        "max_rounds=1",
        "--set",
        "units.a.count=9999",
    ]);
    is_refused(
        &duel(),
        &["fight.toml", "--set", "units.a.count=10000"],
        "limit of 10,000 figures",
    );
}

#[test]
fn units_and_sides() {
    units(1_000, 64).json(&["fight.toml"]);
    is_refused(&units(1_001, 2), &["fight.toml"], "limit of 1,000 units");
    is_refused(&units(65, 65), &["fight.toml"], "limit of 64 sides");
}

#[test]
fn rounds() {
    duel().json(&["fight.toml", "--trials", "10", "--set", "max_rounds=100000"]);
    is_refused(
        &duel(),
        &["fight.toml", "--set", "max_rounds=100001"],
        "limit of 100,000 rounds",
    );
}

#[test]
fn steps_in_one_trial() {
    let desk = game("", "let turns = 0\nwhile turns <= 100000000 { turns += 1 }");
    is_refused(&desk, &["fight.toml"], "limit of 100,000,000 steps");
}

#[test]
fn trials_threads_and_precision() {
    is_refused(
        &duel(),
        &["fight.toml", "--trials", "1000000000001"],
        "limit of 1,000,000,000,000 trials",
    );
    is_refused(
        &duel(),
        &["fight.toml", "--threads", "1025"],
        "limit of 1,024 threads",
    );
    is_refused(
        &duel(),
        &["fight.toml", "--precision", "0.00000099"],
        "limit of 1e-6",
    );
}

#[test]
fn points_of_a_sweep_a_tuning_and_matchups() {
    let grid = [
        "fight.toml",
        "--vary",
        "units.a.health=1..11",
        "--vary",
        "max_rounds=1..9091",
    ];
    is_refused(
        &duel(),
        &[&["sweep"], &grid[..]].concat(),
        "limit of 100,000 points",
    );
    is_refused(
        &duel(),
        &[&["tune", "--target", "a.wins=0..1"], &grid[..]].concat(),
        "limit of 100,000 points",
    );
    is_refused(
        &duel(),
        &[
            "sweep",
            "fight.toml",
            "--vary",
            "seed=1..9000000000000000000",
        ],
        "limit of 100,000 points",
    );
    is_refused(
        &units(317, 2),
        &["matchups", "fight.toml"],
        "limit of 100,000 points",
    );
}

#[test]
fn dice_and_faces() {
    let desk = Desk::new();
    is_refused(&desk, &["odds", "10001d2"], "limit of 10,000 dice");
    is_refused(&desk, &["odds", "d1000001"], "limit of 1,000,000 faces");
    is_refused(&desk, &["odds", "999999999d999999999"], "limit of");
    is_refused(
        &game(
            "",
            "for it in standing { it.score += sum(pool(10001, d6)) }",
        ),
        &["fight.toml"],
        "10,000",
    );
    is_refused(
        &game("", "for it in standing { it.score += die(1000001) }"),
        &["fight.toml"],
        "1,000,000",
    );
}

fn table_is_refused(file: &str, bytes: impl AsRef<[u8]>, limit: &str) {
    let desk = duel();
    desk.write(file, bytes);
    is_refused(
        &desk,
        &["fight.toml", "--set", &format!("tables.to_hit={file}")],
        limit,
    );
}

#[test]
fn filled_cells() {
    table_is_refused(
        "wide.csv",
        ("1,".repeat(999) + "1\n").repeat(1_000) + "1",
        "limit of 1,000,000 filled cells",
    );
    let row = format!("<row>{}</row>", "<c><v>1</v></c>".repeat(1_000));
    let sheet = format!(
        "<sheetData>{}<row><c><v>1</v></c></row></sheetData>",
        row.repeat(1_000)
    );
    table_is_refused(
        "wide.xlsx",
        xlsx(&[("Sheet1", &sheet)], ""),
        "limit of 1,000,000 filled cells",
    );
}

#[test]
fn lines_and_columns_of_a_table() {
    table_is_refused(
        "long.csv",
        "\n".repeat(5_000_001) + "a,1",
        "limit of 5,000,000 lines",
    );
    table_is_refused(
        "wide.csv",
        ",".repeat(5_000_001) + "1",
        "limit of 5,000,000 columns",
    );
}

#[test]
fn the_size_of_a_file() {
    for (file, words) in [
        ("big.csv", ["fight.toml", "--set", "tables.to_hit=big.csv"]),
        ("big.rules", ["fight.toml", "--set", "rules=big.rules"]),
        ("big.toml", ["big.toml", "--seed", "1"]),
    ] {
        let desk = duel();
        std::fs::File::create(desk.path(file))
            .unwrap()
            .set_len(100_000_001)
            .unwrap();
        is_refused(&desk, &words, "MB in a");
    }
}

#[test]
fn a_workbook_unzipped() {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    archive
        .start_file(
            "xl/workbook.xml",
            SimpleFileOptions::default().compression_level(Some(1)),
        )
        .unwrap();
    std::io::copy(&mut std::io::repeat(b' ').take(500_000_001), &mut archive).unwrap();
    let workbook = archive.finish().unwrap().into_inner();
    table_is_refused("packed.xlsx", workbook, "limit of 500 MB");
}

#[test]
fn nesting() {
    let nested = |depth: usize| format!("{}d6{}", "(".repeat(depth), ")".repeat(depth));
    Desk::new().json(&["odds", &nested(199)]);
    for depth in [201, 50_000] {
        is_refused(
            &Desk::new(),
            &["odds", &nested(depth)],
            "limit of 200 levels",
        );
        is_refused(
            &game("", &format!("let roll = {}", nested(depth))),
            &["fight.toml"],
            "limit of 200 levels",
        );
        let blocks = format!("{}{}", "if true {\n".repeat(depth), "}\n".repeat(depth));
        is_refused(&game("", &blocks), &["fight.toml"], "limit of 200 levels");
        is_refused(
            &game("", &format!("let no = {}true", "not ".repeat(depth))),
            &["fight.toml"],
            "limit of",
        );
    }
    let lists = format!("name = {}{}", "[".repeat(50_000), "]".repeat(50_000));
    is_refused(
        &Desk::with(&[("fight.toml", &lists)]),
        &["fight.toml"],
        "limit of nesting",
    );
}

#[test]
fn long_chains_of_operations_and_of_rules() {
    assert_eq!(
        mean(
            &Desk::new().json(&["odds", &format!("d2{}", "+1".repeat(50_000))]),
            "value"
        ),
        50_001.5
    );
    is_refused(
        &game("", &format!("let sum = d2{}", " + round".repeat(50_000))),
        &["fight.toml"],
        "limit of",
    );
    let doubling: String = (0..40)
        .map(|at| format!("rule r{at}() {{ r{0}()\nr{0}() }}\n", at + 1))
        .collect();
    let desk = game(
        &format!("{doubling}rule r40() {{ for it in standing {{ it.score += d6 }} }}"),
        "r0()",
    );
    is_refused(&desk, &["fight.toml"], "limit of 2,000,000 operations");
}

#[test]
fn distinct_values_of_a_metric() {
    let desk = game(
        "",
        "for it in standing { it.score += 999 * d1000000 + d1000 }",
    );
    is_refused(
        &desk,
        &["fight.toml", "--trials", "1100000", "--json"],
        "limit of 1,000,000 distinct values",
    );
    is_refused(
        &desk,
        &["odds", "d1000000 + d2"],
        "limit of 1,000,000 distinct values",
    );
}

#[test]
fn a_circle_of_extends() {
    let desk = Desk::with(&[
        ("a.toml", "extends = 'sub/b.toml'"),
        ("sub/b.toml", "extends = '../sub/../a.toml'"),
    ]);
    is_refused(&desk, &["a.toml"], "circle");
}
