//! What an editor would ask of a chart or a page: who is who, in whose colour, and against what.

use crate::duel;
use crate::harness::Desk;
use crate::reading::{assert_says, words};

const BLUE: &str = "#0072b2";
const RED: &str = "#d55e00";

/// Ann is red and comes first, which is the place of blue.
fn desk() -> Desk {
    let desk =
        duel::desk_with("side = 'blue'\n[[expect]]\nmetric = 'red.wins'\nmin = 0.6\nmax = 0.7");
    desk.edit("duel.toml", "[units.ann]", "[units.ann]\nside = 'red'");
    desk.edit(
        "duel.toml",
        "# Ann strikes",
        "#:schema ./a.json\n\n# Is the first blow\n# enough?\n#\n# Ann strikes",
    );
    desk
}

fn page(command: &str, stem: &str) -> String {
    let desk = desk();
    let line = format!("{command} --exact --out out");
    desk.run(&words(&line)).expect(0);
    desk.read(&format!("out/{stem}.html")).to_lowercase()
}

fn first_chart(page: &str) -> &str {
    let (_, rest) = page.split_once("<figure>").unwrap();
    rest.split_once("</figure>").unwrap().0
}

#[test]
fn a_page_opens_with_the_question_and_the_line_up() {
    for (command, stem) in [
        ("duel.toml", "report"),
        ("compare duel.toml --set units.ann.bonus=5", "compare"),
        ("sweep duel.toml --vary units.ann.bonus=0..2", "sweep"),
    ] {
        let page = page(command, stem);
        let (top, _) = page.split_once("<figure>").unwrap();
        assert_says(
            top,
            &[
                ">is the first blow enough?<",
                "red (ann)",
                "who fights",
                "armour: heavy",
            ],
        );
        assert!(first_chart(&page).contains("red (ann) wins"), "{stem}");
    }
}

#[test]
fn a_comment_that_asks_nothing_stays_off_the_page() {
    let desk = duel::desk();
    desk.run(&words("duel.toml --exact --out out")).expect(0);
    assert!(!desk.read("out/report.html").contains("strikes first"));
}

#[test]
fn a_side_called_red_is_red_wherever_it_stands() {
    let run = page("duel.toml", "report");
    assert!(run.contains(&format!("{RED}\"></i>red (ann)")));
    assert!(!run.contains(&format!("{BLUE}\"></i>red")));
    let compare = page("compare duel.toml --set units.ann.bonus=5", "compare");
    assert!(compare.contains(&format!("{RED}\"></i>red, after")));
    let sweep = page("sweep duel.toml --vary units.ann.bonus=0..2", "sweep");
    assert!(sweep.contains(RED) && !sweep.contains(BLUE));
}

#[test]
fn a_sweep_of_numbers_marks_an_even_chance_the_present_value_and_the_expected_range() {
    let page = page(
        "sweep duel.toml --vary tables.hit[light,trained]=6,16",
        "sweep",
    );
    let chart = first_chart(&page).replace('\n', "");
    assert_says(&chart, &["expected: 60% to 70%", ">50%<", ">now<"]);
}

#[test]
fn a_sweep_of_labels_has_a_bar_for_each_and_no_column_twice() {
    let metrics = "--metric red.wins --metric red.wins";
    let page = page(
        &format!("sweep duel.toml --vary units.ann.skill=all {metrics}"),
        "sweep",
    );
    let chart = first_chart(&page);
    assert_says(
        chart,
        &["green 40%", "trained (now) 66.67%", "veteran 85.71%"],
    );
    assert!(!chart.contains("units."));
    assert_eq!(page.matches("<th>red.wins</th>").count(), 1);
}

#[test]
fn a_map_of_wins_is_white_at_an_even_chance() {
    // Ann wins half against a Bob who never misses, and every fight if she never does.
    let vary = "--vary units.ann.bonus=0,10 --vary units.bob.bonus=0,10";
    let page = page(&format!("sweep duel.toml {vary}"), "sweep");
    assert!(page.contains("background: #f6f8fa; color: #000000\">50%"));
    assert!(page.contains(&format!("background: {RED}; color: #000000\">100%")));
    assert!(page.contains(">66.67%<small>in range"));
}

#[test]
fn a_page_has_no_bars_of_a_terminal_and_no_backticks() {
    let desk = Desk::new();
    let ran = desk.run(&words("odds 20d20 --out out")).expect(0);
    assert!(ran.out.contains('█'));
    assert!(!desk.read("out/odds.html").contains(['█', '`']));
}

#[test]
fn a_check_leads_with_the_chance_to_win() {
    let desk = duel::desk();
    desk.run(&words("check duel.toml --update")).expect(0);
    duel::make_ann_need(&desk, 16);
    let ran = desk.run(&words("check duel.toml")).expect(1);
    let finding = ran.out.lines().nth(1).unwrap();
    assert!(
        finding.starts_with("The chance that ann wins went from 66.67% to 40%"),
        "{finding}"
    );
    let (_, moved) = ran.out.split_once("change\n  ann.wins").unwrap();
    assert!(moved.contains("rounds"));
}
