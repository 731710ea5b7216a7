//! A name with a value for each label, such as `armour[Location]`.

use super::{Program, Type};
use crate::dice::Bounds;
use crate::source::{Diagnostic, Result, Span, names};
use crate::table::Choice;

/// What one declaration of a stat, a variable or a tally stands for. With no axes, that is a single value.
///
/// Its values are numbered by their *place*, from 0, with the labels of the last axis side by side.
#[derive(Clone, Debug)]
pub struct Family {
    pub name: String,
    pub axes: Vec<FamilyAxis>,
}

#[derive(Clone, Debug)]
pub struct FamilyAxis {
    pub name: String,
    /// Of what stands between the brackets: a label, a number or a flag.
    pub ty: Type,
    /// The value that means its first label.
    pub low: i64,
    pub labels: Choice,
}

impl FamilyAxis {
    pub fn of_choice(name: &str, choice: usize, program: &Program) -> Self {
        Self {
            name: name.to_owned(),
            ty: Type::Choice(choice),
            low: 0,
            labels: program.choices[choice].clone(),
        }
    }

    pub fn of_flag(name: &str) -> Self {
        Self::listed(name, Type::Flag, 0, [false, true].into_iter())
    }

    pub fn of_numbers(name: &str, numbers: Bounds) -> Self {
        Self::listed(name, Type::Number, numbers.low, numbers.values())
    }

    fn listed(name: &str, ty: Type, low: i64, values: impl Iterator<Item: ToString>) -> Self {
        let labels = values.map(|value| value.to_string()).collect();
        Self {
            name: name.to_owned(),
            ty,
            low,
            labels: Choice::new(name, labels, "the rules".to_owned()),
        }
    }
}

impl Family {
    pub fn has_labels(&self) -> bool {
        !self.axes.is_empty()
    }

    pub fn size(&self) -> usize {
        self.axes.iter().map(|axis| axis.labels.size()).product()
    }

    /// As it is declared: `armour[Location]`.
    pub fn usage(&self) -> String {
        let axes = names::list(self.axes.iter().map(|axis| &axis.name));
        format!("{}[{axes}]", self.name)
    }

    /// The labels of one value, as JSON, CSV and paths spell them.
    pub fn labels_at(&self, place: usize) -> Vec<&str> {
        self.spelt(place, Choice::label)
    }

    /// The same, as the designer wrote them.
    pub fn written_at(&self, place: usize) -> Vec<&str> {
        self.spelt(place, Choice::written_label)
    }

    /// Such as `armour[left_arm]`.
    pub fn name_at(&self, place: usize) -> String {
        self.followed_by(&self.labels_at(place).join(","))
    }

    /// Such as `armour[Left arm]`.
    pub fn title_at(&self, place: usize) -> String {
        self.followed_by(&self.written_at(place).join(", "))
    }

    fn followed_by(&self, labels: &str) -> String {
        if self.has_labels() {
            format!("{}[{labels}]", self.name)
        } else {
            self.name.clone()
        }
    }

    fn spelt(&self, mut place: usize, spelling: fn(&Choice, usize) -> &str) -> Vec<&str> {
        let mut labels = Vec::new();
        for axis in self.axes.iter().rev() {
            labels.push(spelling(&axis.labels, place % axis.labels.size()));
            place /= axis.labels.size();
        }
        labels.reverse();
        labels
    }

    /// The places that a path's labels name, in order. `*` is every label of its axis, and so is one that is left off.
    pub fn places(&self, labels: &[Span]) -> Result<Vec<usize>> {
        if let Some(extra) = labels.get(self.axes.len()) {
            let place = self.label_in_pieces(labels).map(|label| vec![label]);
            return place.ok_or_else(|| self.too_many_labels().at(extra));
        }
        let mut places = vec![0];
        for (at, axis) in self.axes.iter().enumerate() {
            let size = axis.labels.size();
            let chosen = match labels.get(at).filter(|label| label.text() != "*") {
                Some(label) => self.find(axis, label).map(|label| label..label + 1)?,
                None => 0..size,
            };
            let within = |outer: usize| chosen.clone().map(move |label| outer * size + label);
            places = places.into_iter().flat_map(within).collect();
        }
        Ok(places)
    }

    fn find(&self, axis: &FamilyAxis, label: &Span) -> Result<usize> {
        let text = label.text();
        axis.labels.find_even_absent(text).ok_or_else(|| {
            Diagnostic::new(format!("`{}` has no label `{text}`", self.name))
                .at(label)
                .suggest(text, axis.labels.written())
                .note(axis.labels.offer())
        })
    }

    /// A path is cut at each dot and comma, also within a label such as `7.62mm`.
    fn label_in_pieces(&self, pieces: &[Span]) -> Option<usize> {
        let [axis] = &self.axes[..] else {
            return None;
        };
        let pieces: Vec<&str> = pieces.iter().map(Span::text).collect();
        let mut joined = [".", ",", ", "].into_iter().map(|sign| pieces.join(sign));
        joined.find_map(|label| axis.labels.find(&label))
    }

    fn too_many_labels(&self) -> Diagnostic {
        let name = &self.name;
        if !self.has_labels() {
            return Diagnostic::new(format!("`{name}` has one value, and no labels")).hint(
                format!("give it as `{name} = ...`, unless the rules declare it with `[ ]`"),
            );
        }
        let count = names::counted(self.axes.len(), "label");
        Diagnostic::new(format!("`{}` takes {count}", self.usage())).hint(format!(
            "name one value at a time, as in `{}`",
            self.name_at(0)
        ))
    }
}

impl AsRef<str> for Family {
    fn as_ref(&self) -> &str {
        &self.name
    }
}
