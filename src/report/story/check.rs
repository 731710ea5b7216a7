//! Whether the balance holds, and if not, why.

use indexmap::IndexSet;

use super::readings_of;
use super::titles::metric_subject;
use crate::outcome::Metric;
use crate::report::{Block, Reading, Report, TextTable, number};
use crate::source::names;
use crate::stats::difference;
use crate::study::check::{CheckAnswer, CheckMode, Checked, Expected, Moved, Verdict};

const MOST_MOVED: usize = 12;
/// The finding gives the chance to win in so many scenarios.
const MOST_LEADS: usize = 3;

/// `command` is the one that accepts the new balance.
pub fn check(answer: &CheckAnswer, command: &str) -> Report {
    let title = match (answer.verdict(), answer.mode) {
        (Verdict::Pass, CheckMode::Update) => "Baselines updated".to_owned(),
        (verdict, _) => format!("Balance check: {}", verdict.word()),
    };
    let mut report = Report {
        title,
        finding: finding(answer),
        ..Report::default()
    };
    report.add(Block::Grid(overview(answer)));
    for checked in &answer.scenarios {
        add_edits(&mut report, checked);
        add_moved(&mut report, checked);
        add_unmet(&mut report, checked);
        for (name, reading) in readings_of(&checked.outcome) {
            report
                .readings
                .push((format!("{}: {name}", checked.stem), reading));
        }
    }
    let unread = answer.unread_edits().into_iter().map(ToString::to_string);
    report.add_list("Edited cells that no scenario reads", unread.collect());
    add_disorder(&mut report, answer);
    let steps = next_steps(answer, command);
    if !steps.is_empty() {
        report.add(Block::Heading("What to do next".to_owned()));
    }
    for step in steps {
        report.add(Block::Text(step));
    }
    report
}

/// It leads with the chance to win, wherever that moved.
fn finding(answer: &CheckAnswer) -> String {
    let leads = answer.scenarios.iter().filter_map(moved_win);
    let mut sentences: Vec<String> = leads.collect();
    if let more @ 1.. = sentences.len().saturating_sub(MOST_LEADS) {
        sentences.truncate(MOST_LEADS);
        let others = names::counted(more, "other scenario");
        sentences.push(format!("The chance to win also moved in {others}."));
    }
    sentences.push(overall(answer));
    sentences.join(" ")
}

/// Of the first side whose chance moved.
fn moved_win(checked: &Checked) -> Option<String> {
    let forces = &checked.outcome.forces;
    let win = wins_first(checked)
        .into_iter()
        .find(|moved| moved.key.is_win() && moved.before.is_some() && moved.after.is_some())?;
    Some(format!(
        "{} went from {} to {} in {}.",
        metric_subject(forces, &win.key),
        Reading::from(win.before.as_ref()?).value(),
        Reading::from(win.after.as_ref()?).value(),
        checked.stem
    ))
}

/// The wins that moved, in the order of the sides, and then the other metrics from the largest change down.
fn wins_first(checked: &Checked) -> Vec<&Moved> {
    let forces = &checked.outcome.forces;
    let mut moved = checked.moved();
    moved.sort_by_key(|moved| {
        let winner = forces.side_of(&moved.key).filter(|_| moved.key.is_win());
        winner.map_or(usize::MAX, |side| side.index())
    });
    moved
}

fn overall(answer: &CheckAnswer) -> String {
    let all = || answer.scenarios.iter();
    let verdict = answer.verdict();
    let count = all().filter(|checked| checked.verdict() == verdict).count();
    let scenarios = names::counted(answer.scenarios.len(), "scenario");
    match verdict {
        Verdict::Pass if answer.mode == CheckMode::Update => {
            let files = all().map(|checked| format!("{}.baseline.json", checked.stem));
            format!("Commit {}.", names::list(files))
        }
        Verdict::Pass => format!("The balance holds in {scenarios}."),
        Verdict::Inconclusive => format!("{count} of {scenarios} could not be settled."),
        Verdict::Fail => format!("{count} of {scenarios} failed."),
    }
}

fn overview(answer: &CheckAnswer) -> TextTable {
    let head = [
        "scenario",
        "verdict",
        "expected",
        "drift",
        "method",
        "can detect",
    ];
    let rows = answer.scenarios.iter().map(overview_row);
    TextTable::new(head, rows).with_words_in(0..head.len())
}

fn overview_row(checked: &Checked) -> Vec<String> {
    let expected = checked.expected.len();
    let met = expected - checked.unmet().len();
    let drift = match (&checked.drift, checked.moved().len()) {
        (None, _) if checked.is_accepted() => "new baseline".to_owned(),
        (None, _) => "no baseline".to_owned(),
        (Some(_), 0) => "none".to_owned(),
        (Some(_), moved) => names::counted(moved, "metric"),
    };
    let method = match checked.outcome.trials() {
        Some(trials) => names::counted(trials as usize, "trial"),
        None => "exact".to_owned(),
    };
    let detectable = match &checked.drift {
        Some(drift) if drift.detectable < 1e-8 => "any change".to_owned(),
        Some(drift) => format!("{:.2} points", drift.detectable * 100.0),
        None => "-".to_owned(),
    };
    vec![
        checked.stem.clone(),
        checked.verdict().word().to_owned(),
        format!("{met} of {expected}"),
        drift,
        method,
        detectable,
    ]
}

/// Scenarios that share a table share its lines.
fn add_disorder(report: &mut Report, answer: &CheckAnswer) {
    let pairs = answer
        .scenarios
        .iter()
        .flat_map(|checked| &checked.out_of_order);
    let messages: IndexSet<String> = pairs.map(|pair| pair.message.clone()).collect();
    let heading = if answer.scenarios.iter().any(Checked::fails_by_order) {
        "Out of order since the baseline, which fails the check"
    } else {
        "Out of order since the baseline"
    };
    report.add_list(heading, messages.into_iter().collect());
}

fn add_edits(report: &mut Report, checked: &Checked) {
    let heading = format!("{}: edited since the baseline", checked.stem);
    let read = checked.edits.iter().filter(|since| since.is_read);
    report.add_list(&heading, read.map(|since| since.edit.to_string()).collect());
}

fn add_moved(report: &mut Report, checked: &Checked) {
    let moved = wins_first(checked);
    if moved.is_empty() {
        return;
    }
    let mut heading = format!("{}: what moved", checked.stem);
    if moved.len() > MOST_MOVED {
        heading += &format!(
            " ({MOST_MOVED} of {}: the wins, and the largest)",
            moved.len()
        );
    }
    report.add(Block::Heading(heading));
    let rows = moved.into_iter().take(MOST_MOVED).map(moved_row);
    report.add(Block::Grid(TextTable::new(
        ["metric", "baseline", "now", "change"],
        rows,
    )));
    if checked.edits.is_empty() {
        let note = "No input differs from the baseline's. \
                    It may have been made by another version of simulate.";
        report.add(Block::Text(note.to_owned()));
    }
}

fn moved_row(moved: &Moved) -> Vec<String> {
    let changed = |name: String, old: Reading, new: Reading| {
        let shift = number::shift(difference(&old.estimate, &new.estimate), old.is_event);
        vec![name, old.value(), new.value(), shift]
    };
    let name = moved.key.to_string();
    if let Some(tail) = moved.tail {
        let name = format!("{name}>={}", tail.least);
        return changed(
            name,
            Reading::chance(tail.before),
            Reading::chance(tail.after),
        );
    }
    if let (Some(before), Some(after)) = (&moved.before, &moved.after) {
        return changed(name, before.into(), after.into());
    }
    let value = |metric: &Option<Metric>| match metric {
        Some(metric) => Reading::from(metric).value(),
        None => "none".to_owned(),
    };
    let change = if moved.before.is_some() {
        "gone"
    } else {
        "new"
    };
    vec![
        name,
        value(&moved.before),
        value(&moved.after),
        change.to_owned(),
    ]
}

fn add_unmet(report: &mut Report, checked: &Checked) {
    let unmet = checked.unmet();
    if unmet.is_empty() {
        return;
    }
    let row = |expected: &Expected| {
        let expectation = &expected.expectation;
        vec![
            expectation.metric.to_string(),
            number::range(expectation.min, expectation.max, expected.metric.is_event),
            Reading::from(&expected.metric).text(),
            expected.verdict.word().to_owned(),
        ]
    };
    let head = ["metric", "expected", "found", "verdict"];
    let grid = TextTable::new(head, unmet.into_iter().map(row));
    report.add(Block::Heading(format!("{}: expectations", checked.stem)));
    report.add(Block::Grid(grid.with_words_in([0, 3])));
}

const FAILED: &str = "An expectation is your intent, and --update never waives it. \
                      Mend the game (simulate tune can find values), or edit the [[expect]].";
const LEFT_AS_IT_WAS: &str = "The baseline of a scenario that fails was left as it was.";
const UNDO: &str = "If not, undo the edits above. simulate compare shows all that one does.";
const UNPROVABLE: &str = "Sampling cannot prove that something never happens, or always does. \
                          Allow a little, as in max = 0.0001, or use --exact.";
const TOO_NEAR: &str = "A metric is too near the end of its range to settle. \
                        Widen the range, raise trials, or use --exact.";

fn next_steps(answer: &CheckAnswer, command: &str) -> Vec<String> {
    let mut steps = Vec::new();
    let has_failed = answer
        .expected()
        .any(|expected| expected.verdict == Verdict::Fail);
    if has_failed {
        steps.push(match answer.mode {
            CheckMode::Hold => FAILED.to_owned(),
            CheckMode::Update => format!("{FAILED} {LEFT_AS_IT_WAS}"),
        });
    }
    if answer.scenarios.iter().any(Checked::fails_by_order) {
        steps.push(format!(
            "Put the cells back in order. If you meant them to be so, accept that: {command}"
        ));
    }
    if answer.scenarios.iter().any(Checked::fails_by_drift) {
        let opening = if has_failed { "Then, if" } else { "If" };
        steps.push(format!(
            "{opening} you meant what moved, accept it and commit the result: {command}"
        ));
        steps.push(UNDO.to_owned());
    }
    let open = || {
        answer
            .expected()
            .filter(|expected| expected.verdict == Verdict::Inconclusive)
    };
    if open().any(|expected| expected.is_unprovable) {
        steps.push(UNPROVABLE.to_owned());
    }
    if open().any(|expected| !expected.is_unprovable) {
        steps.push(TOO_NEAR.to_owned());
    }
    steps
}
