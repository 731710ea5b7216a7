//! A roster is found in a sheet as people save it, and its mistakes are shown at their cells.

use serde_json::{Value, json};

use crate::harness::{Desk, Ran};
use crate::saving::*;

const RULES: &str = "choice Armour = none, light_mail
stat health: 0..20 = 1
stat pace = 4
stat save = 7
stat blade: dice = 1
stat flies = false
stat armour: Armour = none
out when health == 0
round { for actor in standing { actor.health -= 1 } }
";
const CLEAN: &str = "Unit,Count,Health,Pace,Save,Blade,Flies,Armour
Spearmen,3,,5,,d6,no,light_mail
Ogre,1,6,6,4,2d4,yes,
";

fn desk(file: &str, sheet: impl AsRef<[u8]>) -> Desk {
    let roster = format!("rules = \"game.rules\"\nroster = \"{file}\"\n");
    let fight = format!("{roster}[units.spearmen]\n[units.ogre]\n");
    let desk = Desk::with(&[
        ("game.rules", RULES),
        ("all.toml", &roster),
        ("fight.toml", &fight),
    ]);
    desk.write(file.split('#').next().unwrap(), sheet);
    desk
}

fn play(desk: &Desk) -> Ran {
    desk.run(&["fight.toml", "--exact", "--json"])
}

#[track_caller]
fn assert_reads_as_clean(ran: Ran) -> String {
    let ran = ran.expect(0);
    let right = json!({
        "spearmen": { "side": "spearmen", "count": 3, "health": 1, "pace": 5, "save": 7, "blade": "d6", "flies": false, "armour": "light_mail" },
        "ogre": { "side": "ogre", "count": 1, "health": 6, "pace": 6, "save": 4, "blade": "2d4", "flies": true, "armour": "none" },
    });
    assert_eq!(ran.json()["scenario"]["units"], right);
    ran.err
}

fn entrants(desk: &Desk) -> Vec<Value> {
    let report = desk.json(&["matchups", "all.toml"]);
    let pairs = report["pairs"].as_array().unwrap().iter();
    let mut units: Vec<Value> = pairs.map(|pair| pair["unit"].clone()).collect();
    units.dedup();
    units
}

#[test]
fn every_kind_of_file_gives_the_same_units_and_no_warning() {
    for form in FORMS {
        let desk = desk(form, saved(form, CLEAN));
        assert_eq!(assert_reads_as_clean(play(&desk)), "", "{form}");
    }
}

#[test]
fn titles_groups_units_totals_and_footnotes_are_passed_over() {
    let printed = "Army list,,,,,,,
Health is a guess,third draft,,,,,,
,,,,,,,
Unit,Count,Health (hits),Pace in inches,Save,Blade,Flies,Armour
Infantry,,,,,,,
Spearmen,3 models,-,5 in,N/A,d6 stab,-,Light mail
,,,,,,,
Monsters,Count,Health (hits),Pace in inches,Save,Blade,Flies,Armour
Ogre,1,6†,6 in,4+,2d4,x,-
Total,4,,,,,,
,,,,,,,
Notes,see page four,,,,,,
† Only at night,,,,,,,
";
    for form in ["sheet.csv", "sheet.xlsx", "sheet.ods"] {
        let desk = desk(form, saved(form, printed));
        assert_eq!(assert_reads_as_clean(play(&desk)), "", "{form}");
        assert_eq!(entrants(&desk), ["Spearmen", "Ogre"], "{form}");
    }
}

#[test]
fn units_may_run_across_the_top_and_their_names_need_no_heading() {
    let turned = ",Spearmen,Ogre\nCount,3,1\nHealth,,6\nPace,5,6\nSave,,4\nBlade,d6,2d4\nFlies,no,yes\nArmour,light_mail,\n";
    for sheet in [turned, CLEAN.strip_prefix("Unit").unwrap()] {
        assert_reads_as_clean(play(&desk("sheet.csv", sheet)));
    }
}

#[test]
fn the_sheet_of_a_workbook_is_the_one_named_or_else_the_one_called_units() {
    let book = |title| {
        let sheets = [("Arms", "a,b\nc,1\n"), (title, CLEAN)];
        let sheets = sheets.map(|(title, sheet)| (title, xlsx_cells(sheet)));
        xlsx(
            &sheets.each_ref().map(|(title, cells)| (*title, &**cells)),
            "",
        )
    };
    assert_reads_as_clean(play(&desk("army.xlsx#Orcs", book("Orcs"))));
    assert_reads_as_clean(play(&desk("army.xlsx", book("Units"))));
    desk("army.xlsx", book("Orcs")).refuses(&["fight.toml"], &["add `#`", "Arms, Orcs"]);
}

#[test]
fn a_hidden_row_is_read_with_a_warning() {
    let book = saved("sheet.xlsx", CLEAN);
    let hidden = r#"<row r="3" hidden="1">"#;
    let book = rezipped(&book, "xl/worksheets/0.xml", r#"<row r="3">"#, hidden);
    let warnings = assert_reads_as_clean(play(&desk("sheet.xlsx", book)));
    assert!(warnings.contains("row 3 is hidden"), "{warnings}");
}

#[test]
fn unread_columns_get_one_note_that_points_at_a_slip() {
    let sheet = "Unit,Notes,Count,Helth,Page\nSpearmen,cheap,3,1,4\nOgre,,1,6,5\n";
    let warnings = play(&desk("sheet.csv", sheet)).expect(0).err;
    assert_eq!(warnings.matches("┌─").count(), 1, "{warnings}");
    for part in ["`Notes`, `Helth`, `Page`", "cell D1", "mean `health`"] {
        assert!(warnings.contains(part), "{warnings}");
    }
}

#[test]
fn rows_that_are_left_out_are_named() {
    let sheet = format!("{CLEAN},2,3,,,,,\nPeasants,,,,,,,\n\nWeapon,Reach\nPike,3\n");
    let desk = desk("sheet.csv", sheet);
    assert_eq!(entrants(&desk), ["Spearmen", "Ogre"]);
    let warnings = desk.run(&["matchups", "all.toml", "--json"]).err;
    for part in ["has no name", "cell B4", "`Peasants`", "another table"] {
        assert!(warnings.contains(part), "{warnings}");
    }
    // A row with only a name is a unit with every default, for whoever asks for it.
    let report = desk.json(&["fight.toml", "--set", "units.ogre.is=peasants", "--exact"]);
    assert_eq!(report["scenario"]["units"]["ogre"]["pace"], 4);
}

#[test]
fn a_mistake_is_shown_at_its_cell() {
    let mistakes = [
        ("1,6,6", "1,60,6", ["cell C3", "0 to 20"]),
        ("1,6,6", "1,six,6", ["cell C3", "whole number"]),
        ("1,6,6", "1,#REF!,6", ["cell C3", "formula"]),
        ("1,6,6", "1,4-Jan,6", ["cell C3", "date"]),
        ("1,6,6", "1.5,6,6", ["cell B3", "whole number"]),
        ("light_mail", "lihgt mail", ["cell H2", "light_mail"]),
        ("2d4", "d4 or d8", ["cell F3", "d4 or d8"]),
        ("yes", "often", ["cell G3", "`true` or `false`"]),
        ("Ogre,1", "Ogre,2,1\nogre,1", ["cell A4", "A3"]),
        ("Pace", "Health", ["cell D1", "could both be `health`"]),
        (
            ",5,,d6,no,light_mail\nOgre,1,6,6",
            ",5 ft,,d6,no,\nOgre,1,6,6 m",
            ["cell D3", "one unit"],
        ),
    ];
    for (right, wrong, wanted) in mistakes {
        desk("sheet.csv", CLEAN.replace(right, wrong)).refuses(&["fight.toml"], &wanted);
    }
}

#[test]
fn a_mistake_in_a_row_that_does_not_fight_stops_nothing() {
    let sheet = format!("{CLEAN}Dragon,1,lots,,,,,\n");
    assert_reads_as_clean(play(&desk("sheet.csv", sheet)));
}

#[test]
fn a_sheet_with_no_header_or_too_many_rows_or_columns_is_refused() {
    let headless = CLEAN.split_once('\n').unwrap().1;
    desk("sheet.csv", headless).refuses(&["fight.toml"], &["header", "health"]);
    let rows: String = (0..1_000).map(|row| format!("Unit {row},1\n")).collect();
    let long = desk("sheet.csv", format!("{CLEAN}{rows}"));
    assert_reads_as_clean(play(&long));
    long.refuses(&["matchups", "all.toml"], &["limit of 1,000 units"]);
    let wide = CLEAN.replacen("Armour", &"a,".repeat(1_000), 1);
    desk("sheet.csv", wide).refuses(&["fight.toml"], &["limit of 1,000 columns"]);
}
