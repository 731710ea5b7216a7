//! A name is text wherever it goes.

use crate::harness::Desk;

const FIGHT: &str = r#"
name = "</script> | *bold* [link](x)"
rules = "own.rules"
trials = 500
[units."-1+1"]
armour = "=1+1"
[units."/a/b"]
[[expect]]
metric = "-1+1.wins"
max = 0
"#;

fn desk() -> Desk {
    let rules =
        std::fs::read_to_string(crate::harness::project("rules/minimal/minimal.rules")).unwrap();
    Desk::with(&[
        ("fight.toml", FIGHT),
        ("own.rules", &rules),
        ("to_hit.csv", "armour,needed\nlight,4\n=1+1,5\n@A1,6\n"),
    ])
}

fn run_every_report(desk: &Desk) {
    for words in [
        &["run"][..],
        &["table"],
        &["compare", "--set", "units.-1+1.armour=@A1"],
        &["sweep", "--vary", "units.-1+1.armour=all"],
        &["matchups"],
        &["audit"],
        &[
            "tune",
            "--vary",
            "units.-1+1.armour=all",
            "--target=-1+1.wins=0..1",
        ],
    ] {
        desk.run(&[words, &["fight.toml", "--out", "deep/out"]].concat())
            .expect(0);
    }
}

#[test]
fn no_field_of_any_csv_is_a_formula() {
    let desk = desk();
    run_every_report(&desk);
    let mut guarded = 0;
    for (name, bytes) in desk
        .files("deep/out")
        .iter()
        .filter(|(name, _)| name.ends_with(".csv"))
    {
        for record in csv::ReaderBuilder::new()
            .has_headers(false)
            .from_reader(&bytes[..])
            .records()
        {
            for field in &record.unwrap() {
                assert!(
                    !field.starts_with(['=', '+', '-', '@']) || field.parse::<f64>().is_ok(),
                    "{name}: {field}"
                );
                guarded += usize::from(field == "'=1+1" || field == "'-1+1.wins");
            }
        }
    }
    assert!(guarded >= 7);
}

#[test]
fn no_name_leads_a_file_out_of_the_report_folder() {
    let desk = desk();
    run_every_report(&desk);
    assert_eq!((desk.files("").len(), desk.files("deep").len()), (3, 0));
    assert!(
        std::fs::read_dir(desk.path("deep/out"))
            .unwrap()
            .flatten()
            .all(|entry| entry.path().is_file())
    );
    desk.write("...toml", desk.read("fight.toml"));
    desk.run(&["...toml"]).expect(0);
    assert!(!desk.path("summary.csv").exists() && !desk.path("reports/summary.csv").exists());
}

#[test]
fn a_name_is_not_markup_in_markdown() {
    let desk = desk();
    desk.run(&["check", "fight.toml", "--markdown", "summary.md"])
        .expect(1);
    let page = desk.read("summary.md");
    assert!(page.contains("bold") || page.contains("1.wins"), "{page}");
    assert!(
        ["</script>", "*bold*", "[link](x)"]
            .iter()
            .all(|markup| !page.contains(markup)),
        "{page}"
    );
}

#[test]
fn a_name_cannot_command_the_terminal() {
    let desk = desk();
    let ran = desk
        .command(&["fight.toml", "--set", "name=\x1b]0;title\x07"])
        .env("CLICOLOR_FORCE", "1")
        .output();
    assert!(
        !String::from_utf8(ran.unwrap().stdout)
            .unwrap()
            .contains("\x1b]")
    );
}

/// A letter that the font lacks is drawn as a box, so two such names would give one picture.
#[test]
fn accented_greek_and_cyrillic_names_are_drawn() {
    let chart = |name: &str| {
        let desk = Desk::with(&[(
            "fight.toml",
            &format!("rules = 'minimal'\n[units.'{name}']\n[units.b]\n"),
        )]);
        desk.run(&["fight.toml", "--exact", "--out", "out"])
            .expect(0);
        desk.files("out").remove("outcomes.png")
    };
    for [one, other] in [["é", "ő"], ["Ω", "λ"], ["Ж", "я"]] {
        assert!(chart(one) != chart(other), "{one} and {other} look alike");
    }
}

#[test]
fn only_with_the_flag_is_a_csv_marked_for_excel() {
    let desk = Desk::with(&[(
        "fight.toml",
        "rules = \"firefight\"\n[units.a]\n[units.b]\n",
    )]);
    desk.run(&["table", "fight.toml", "scatter", "--out", "plain"])
        .expect(0);
    desk.run(&[
        "table",
        "fight.toml",
        "scatter",
        "--out",
        "excel",
        "--excel",
    ])
    .expect(0);
    let plain = desk.read("plain/table.csv");
    let excel = desk.read("excel/table.csv");
    assert!(plain.is_ascii() && plain.contains("1-2,"), "{plain}");
    assert!(excel.contains(r#""=""1-2""","#), "{excel}");
    assert_eq!(
        excel.replace(r#""="""#, "").replace(r#"""""#, ""),
        format!("\u{feff}{plain}")
    );
}
