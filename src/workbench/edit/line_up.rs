//! What the form of a scenario can change in its file.

use serde::{Deserialize, Serialize};
use toml_edit::{InlineTable, Value};

use super::units::LineUpEditor;
use crate::fight::{Fight, Style};
use crate::scenario::{Scenario, ScenarioDocument, typed_value};
use crate::source::{Result, Span};
use crate::workbench::drafts::Drafts;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ScenarioChange {
    /// An empty text takes the value out.
    Value {
        place: Place,
        text: String,
    },
    AddUnit,
    /// Adds a row of the roster.
    Enlist {
        unit: String,
    },
    CopyUnit {
        unit: String,
    },
    RenameUnit {
        unit: String,
        name: String,
    },
    RemoveUnit {
        unit: String,
    },
    /// Changes an `[[expect]]`, adds one after the last, or with no range removes it.
    Want {
        number: usize,
        range: Option<RangeParts>,
    },
}

/// A value of a scenario. None of these names a file.
#[derive(Clone, Deserialize, Serialize)]
#[serde(tag = "of", rename_all = "snake_case")]
pub enum Place {
    Name,
    MaxRounds,
    Trials,
    Setting {
        name: String,
        label: Option<String>,
    },
    Unit {
        unit: String,
        name: String,
        label: Option<String>,
    },
}

/// Those that are left out stay as they are.
#[derive(Deserialize)]
pub struct RangeParts {
    metric: Option<String>,
    min: Option<String>,
    max: Option<String>,
}

impl Place {
    /// The keys that lead to it in the file.
    pub fn keys(&self) -> Vec<&str> {
        let (mut keys, label) = match self {
            Self::Name => (vec!["name"], &None),
            Self::MaxRounds => (vec!["max_rounds"], &None),
            Self::Trials => (vec!["trials"], &None),
            Self::Setting { name, label } => (vec!["settings", name], label),
            Self::Unit { unit, name, label } => (vec!["units", unit, name], label),
        };
        keys.extend(label.as_deref());
        keys
    }

    pub fn label(&self) -> Option<&str> {
        match self {
            Self::Setting { label, .. } | Self::Unit { label, .. } => label.as_deref(),
            Self::Name | Self::MaxRounds | Self::Trials => None,
        }
    }
}

impl ScenarioChange {
    pub fn make(&self, drafts: &mut Drafts, file: &str) -> Result<()> {
        let scenario = drafts.scenario(file)?;
        let mut editor = LineUpEditor {
            document: ScenarioDocument::read(&scenario.files, &scenario.location)?,
            scenario: &scenario,
        };
        match self {
            Self::Value { place, text } => editor.set(place, text.trim()),
            Self::AddUnit => editor.add_unit()?,
            Self::Enlist { unit } => editor.enlist(unit)?,
            Self::CopyUnit { unit } => editor.copy_unit(editor.unit(unit)?)?,
            Self::RenameUnit { unit, name } => {
                editor.rename_unit(editor.unit(unit)?, name.trim())?
            }
            Self::RemoveUnit { unit } => editor.remove_unit(editor.unit(unit)?),
            Self::Want { number, range } => editor.want(*number, range.as_ref()),
        }
        drafts.write(scenario.location.path(), editor.document.bytes())?;
        let mut changed = drafts.scenario(file)?;
        changed.ask_for_expected();
        self.refuse_a_bad_value(&changed)
    }

    /// A mistake in what was typed is refused. One that it makes elsewhere, as a side's new name does in a metric, is
    /// left for the next edit to mend.
    fn refuse_a_bad_value(&self, changed: &Scenario) -> Result<()> {
        let typed = match self {
            Self::Value { text, .. } => vec![text.trim()],
            Self::Want {
                range: Some(range), ..
            } => range.parts().map(|(_, text)| text).collect(),
            _ => return Ok(()),
        };
        let Err(error) = Fight::bind(changed, Style::FAST) else {
            return Ok(());
        };
        let file = changed.location.to_string();
        let is_in_what_was_typed = |span: &Span| {
            let marked = span.trimmed();
            let holds_it = |text: &&str| !text.is_empty() && text.contains(marked.text());
            span.source.name.starts_with(&file) && typed.iter().any(holds_it)
        };
        let mut mistakes = error.into_each().into_iter();
        let own = mistakes.find(|mistake| mistake.span().is_some_and(is_in_what_was_typed));
        own.map_or(Ok(()), Err)
    }
}

impl RangeParts {
    /// Each with its key.
    fn parts(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let all = [
            ("metric", &self.metric),
            ("min", &self.min),
            ("max", &self.max),
        ];
        all.into_iter()
            .filter_map(|(key, text)| Some((key, text.as_ref()?.trim())))
    }
}

impl LineUpEditor<'_> {
    fn set(&mut self, place: &Place, text: &str) {
        let keys = place.keys();
        if text.is_empty() {
            return self.document.unset(&keys);
        }
        let outer = &keys[..keys.len() - 1];
        if place.label().is_some() && self.document.get(outer).is_none() {
            self.document.set(outer, InlineTable::new());
        }
        let value = match (place, text.parse::<Value>()) {
            (Place::Name, _) => text.into(),
            (_, Ok(labels @ Value::InlineTable(_))) => labels,
            _ => typed_value(text),
        };
        self.document.set(&keys, value);
    }

    fn want(&mut self, number: usize, range: Option<&RangeParts>) {
        self.take_over_expectations();
        let Some(range) = range else {
            return self.document.remove_from_list("expect", number);
        };
        for (key, text) in range.parts() {
            let value = match text.parse::<Value>() {
                Ok(number) if number.is_float() || number.is_integer() => number,
                _ => text.into(),
            };
            let value = (!text.is_empty()).then_some(value);
            self.document.set_in_list("expect", number, key, value);
        }
    }

    /// A scenario's own `[[expect]]` takes the place of all that it inherits, so those are written out first.
    fn take_over_expectations(&mut self) {
        if self.document.get(&["expect"]).is_some() {
            return;
        }
        for (number, inherited) in self.scenario.expectations.iter().enumerate() {
            let mut set = |key, value| self.document.set_in_list("expect", number, key, value);
            set("metric", Some(inherited.metric.as_typed().into()));
            set("min", inherited.min.map(Value::from));
            set("max", inherited.max.map(Value::from));
        }
    }
}
