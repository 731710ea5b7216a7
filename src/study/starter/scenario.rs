//! A built-in scenario, written again to run on a designer's own labels.

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;
use toml_edit::{DocumentMut, Item, Value};

use super::likeness::AxisVersions;
use crate::fight::{Fight, LabelNeed, Style};
use crate::rules::{Owner, Program, Replacement, TableAxis, Type, VariableId};
use crate::scenario::{Assignment, Scenario};
use crate::source::{Diagnostic, Result, Source, names, printable};
use crate::study::{Context, Effort, Prefer, RunSpec};

/// Giving one stat a label can show that another needs one. No chain of them is as long as this.
const MOST_PASSES: usize = 10;
const TRIALS_TO_TRY: u64 = 2_000;
/// A longer list of labels would not fit on the line of a stat.
const MOST_LETTERS_OF_LABELS: usize = 130;

const ABOUT_EXPECTATIONS: &str = "
# Say what balance you want, and `simulate check` will hold you to it. Take the `#` off all four lines:
# [[expect]]
# metric = \"METRIC\"
# min = 0.45
# max = 0.55
";

/// A stat of a unit, or a setting.
#[derive(Clone, PartialEq, Eq, Hash)]
struct LabelledInput {
    unit: Option<String>,
    variable: VariableId,
}

struct Relabeller<'a> {
    /// The fight on the built-in tables.
    original: Fight,
    /// The game with the designer's tables.
    program: &'a Program,
    scenario: Scenario,
    /// For each input, the axes that the fight has been seen to read with it.
    needed: IndexMap<LabelledInput, Vec<TableAxis>>,
    labels: IndexMap<LabelledInput, NewLabel>,
}

/// The text of a scenario.
pub struct Example {
    pub text: String,
    pub guesses: Vec<LabelGuess>,
}

/// One of the designer's labels, which was taken for one of the game's that is spelt otherwise.
#[derive(PartialEq, Eq, Hash, Serialize)]
pub struct LabelGuess {
    /// The stat or the setting.
    pub input: String,
    pub built_in: String,
    pub own: String,
}

struct NewLabel {
    label: String,
    /// The axis that it was chosen from.
    on: TableAxis,
}

pub fn example(
    built_in: &Scenario,
    rules_file: &str,
    replacements: &[Replacement],
    context: &Context,
) -> Result<Example> {
    let source = built_in.files.text(&built_in.location)?;
    let mut document: DocumentMut = source
        .text
        .parse()
        .map_err(|error| Diagnostic::new(format!("{error}")))?;
    document["rules"] = toml_edit::value(rules_file);
    document.entry("check").or_insert_with(check_section)["order"] = toml_edit::value(true);
    if let Some((sheet, _)) = &built_in.roster.file {
        let roster = &mut document["roster"];
        let file = if roster.is_table_like() {
            &mut roster["file"]
        } else {
            roster
        };
        *file = toml_edit::value(sheet.short());
    }
    if replacements.is_empty() {
        return Ok(Example {
            text: document.to_string(),
            guesses: Vec::new(),
        });
    }
    let original = Fight::bind(built_in, Style::FAST)?;
    let mut scenario = built_in.clone();
    scenario.replacements = replacements.to_vec();
    let program = scenario.rules()?.program;
    let mut relabeller = Relabeller {
        original,
        program: &program,
        scenario,
        needed: IndexMap::new(),
        labels: IndexMap::new(),
    };
    let fight = relabeller.relabel(context)?;
    relabeller.write_labels(&mut document, &fight);
    // The ranges that it expects are those of the example tables.
    document.remove("expect");
    let first_metric = relabeller.original.forces.usual_metric();
    let advice = ABOUT_EXPECTATIONS.replace("METRIC", first_metric.as_str());
    Ok(Example {
        text: document.to_string() + &advice,
        guesses: relabeller.guesses(&fight),
    })
}

/// It goes before the other sections, so that the file still ends with its units or its expectations.
fn check_section() -> Item {
    let mut section = toml_edit::Table::new();
    section.set_position(Some(0));
    section
        .decor_mut()
        .set_prefix("\n# `simulate check` fails if an edit puts a cell of a table out of order.\n");
    Item::Table(section)
}

impl Relabeller<'_> {
    /// Gives the fight on the new labels.
    fn relabel(&mut self, context: &Context) -> Result<Fight> {
        for input in self.given_inputs() {
            if let Some(on) = self.own_axis(&input) {
                self.choose(input, on)?;
            }
        }
        for _ in 0..MOST_PASSES {
            let needs = Fight::label_needs(&self.scenario)?;
            if needs.is_empty() {
                break;
            }
            for LabelNeed { variable, unit, on } in needs {
                let input = LabelledInput { unit, variable };
                let on = on
                    .or_else(|| self.own_axis(&input))
                    .or_else(|| self.axes(&input).next());
                if let Some(on) = on {
                    self.needed.entry(input.clone()).or_default().push(on);
                    self.choose(input, on)?;
                }
            }
        }
        // A label that only some fights reach is not found before they are played.
        let effort = Effort {
            prefer: Prefer::Sample,
            trials: Some(TRIALS_TO_TRY),
            ..Effort::default()
        };
        let fight = effort.bind(&self.scenario)?;
        effort.outcome(RunSpec::new(&self.scenario, &fight), &context.quiet())?;
        Ok(fight)
    }

    /// `fight` is the one on the new labels.
    fn write_labels(&self, document: &mut DocumentMut, fight: &Fight) {
        for (input, new) in &self.labels {
            let name = &self.program.variables[input.variable].name;
            let section = match &input.unit {
                Some(unit) => &mut document["units"][unit],
                None => document.entry("settings").or_insert(toml_edit::table()),
            };
            // One label may have made another needless, which would then get a warning.
            let is_read = fight.reads(input.variable, self.holder(input));
            section[name] = if is_read {
                self.with_other_labels(new)
            } else {
                Item::None
            };
        }
    }

    fn guesses(&self, fight: &Fight) -> Vec<LabelGuess> {
        let is_read =
            |(input, _): &(&LabelledInput, _)| fight.reads(input.variable, self.holder(input));
        let guess = |(input, new): (&LabelledInput, &NewLabel)| LabelGuess {
            input: self.program.variables[input.variable].name.clone(),
            built_in: self.built_in_label(input),
            own: new.label.clone(),
        };
        let all = self.labels.iter().filter(is_read).map(guess);
        all.filter(|it| names::key(&it.built_in) != names::key(&it.own))
            .collect()
    }

    fn built_in_label(&self, input: &LabelledInput) -> String {
        let start = self.original.start(input.variable, self.holder(input));
        start.as_str().unwrap_or_default().to_owned()
    }

    fn holder(&self, input: &LabelledInput) -> usize {
        self.original
            .forces
            .units
            .iter()
            .position(|unit| Some(&unit.name) == input.unit.as_ref())
            .unwrap_or(0)
    }

    fn given_inputs(&self) -> Vec<LabelledInput> {
        let settings = self.scenario.settings.iter().filter_map(|input| {
            Some(LabelledInput {
                unit: None,
                variable: self.program.variable(Owner::Fight, input.name.text())?,
            })
        });
        let stats = self.scenario.units.iter().flat_map(|unit| {
            let variables = unit
                .stats
                .iter()
                .filter_map(|input| self.program.variable(Owner::Figure, input.name.text()));
            variables.map(|variable| LabelledInput {
                unit: Some(unit.name.text().to_owned()),
                variable,
            })
        });
        settings.chain(stats).collect()
    }

    /// The axes that have labels for an input.
    fn axes(&self, input: &LabelledInput) -> impl Iterator<Item = TableAxis> {
        let choice = match self.program.variables[input.variable].ty {
            Type::Choice(choice) => Some(choice),
            _ => None,
        };
        choice
            .into_iter()
            .flat_map(|choice| self.program.axes_of(choice))
    }

    /// The first of them that is in one of the designer's tables.
    fn own_axis(&self, input: &LabelledInput) -> Option<TableAxis> {
        let is_own = |on: &TableAxis| {
            self.scenario
                .replacements
                .iter()
                .any(|new| new.table == self.program.tables[on.table].name)
        };
        self.axes(input).find(is_own)
    }

    /// Gives an input the label most like its own on an axis, among those that every axis that it needs has.
    fn choose(&mut self, input: LabelledInput, on: TableAxis) -> Result<()> {
        let label = self.most_like(&input, on)?;
        let name = &self.program.variables[input.variable].name;
        let path = match &input.unit {
            Some(unit) => format!("units.{unit}.{name}"),
            None => format!("settings.{name}"),
        };
        let span = |text: &str| Source::line("the example", text);
        let assignment = Assignment::new(&span(&path), span(&label))?;
        self.scenario.assign(&assignment)?;
        self.labels.insert(input, NewLabel { label, on });
        Ok(())
    }

    fn most_like(&self, input: &LabelledInput, on: TableAxis) -> Result<String> {
        let tables = &self.program.tables;
        let needed = self.needed.get(input).map_or(&[][..], Vec::as_slice);
        let is_on_all = |label: &&String| {
            let mut axes = needed
                .iter()
                .map(|on| &tables[on.table].frame.axes[on.axis]);
            axes.all(|axis| names::position(&axis.labels, label).is_some())
        };
        let versions = AxisVersions {
            original: &self.original.rules.tables[on.table],
            own: &tables[on.table],
            axis: on.axis,
        };
        let labels = versions.by_likeness(&self.built_in_label(input));
        let label = labels.into_iter().find(is_on_all).cloned();
        label.ok_or_else(|| self.no_shared_label(input, needed))
    }

    fn no_shared_label(&self, input: &LabelledInput, needed: &[TableAxis]) -> Diagnostic {
        let name = |on: &TableAxis| format!("`{}`", self.program.tables[on.table].name);
        let tables: IndexSet<String> = needed.iter().map(name).collect();
        Diagnostic::new(format!(
            "it reads {}, which share no label for `{}`",
            names::list(tables),
            self.program.variables[input.variable].name
        ))
    }

    /// A label, with all that its axis has in a comment beside it.
    fn with_other_labels(&self, NewLabel { label, on }: &NewLabel) -> Item {
        let axis = &self.program.tables[on.table].frame.axes[on.axis];
        let labels = names::shortened(&axis.written.join(", "), MOST_LETTERS_OF_LABELS);
        let comment = format!("  # {}", printable(&labels));
        let mut value = Value::from(label);
        value.decor_mut().set_suffix(comment);
        Item::Value(value)
    }
}
