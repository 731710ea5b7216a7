//! What each cell of a table or a view really means.

mod difference;
mod tabulation;
mod view;

use std::path::PathBuf;

use serde::Serialize;

pub use self::tabulation::{RankExtremes, RankedCell, Tabulation};
use self::view::ScenarioView;
use super::{Answer, Context, Overrides, Plan, Study};
use crate::fight::{Fight, Style};
use crate::outcome::{Header, Inputs};
use crate::scenario::{Rules, Scenario};
use crate::source::{Diagnostic, ErrorKind, Location, Result, Source, Span, names};
use crate::table::Table;

pub struct TableRequest {
    /// Or a rules file.
    pub scenario: PathBuf,
    pub overrides: Overrides,
    /// With none, every table and view is shown.
    pub only: Option<NamedTable>,
}

pub struct NamedTable {
    /// Of a table or a view.
    pub name: Span,
    /// Another one, whose values are taken from those of the first.
    pub against: Option<Span>,
}

#[derive(Serialize)]
pub struct TableAnswer {
    #[serde(flatten)]
    header: Header,
    method: &'static str,
    #[serde(flatten)]
    pub tabulated: Tabulated,
    /// Its name.
    #[serde(skip)]
    pub scenario: String,
    #[serde(skip)]
    pub inputs: Inputs,
    #[serde(skip)]
    pub warnings: Vec<Diagnostic>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Tabulated {
    One(Box<Tabulation>),
    All { tables: Vec<Tabulation> },
}

enum TableOrView<'a> {
    Table(&'a Table),
    View(ScenarioView<'a>),
}

impl Study for TableRequest {
    type Answer = TableAnswer;

    fn run(&self, context: &Context) -> Result<TableAnswer> {
        let scenario = self.load(context)?;
        let fight = if scenario.units.is_empty() {
            Fight::of_no_units(&scenario)?
        } else {
            Fight::bind(&scenario, Style::FAST)?
        };
        let mut warnings = context.warnings();
        let mut about_tables = fight.warnings.clone();
        about_tables.retain(|warning| warning.kind() != ErrorKind::CannotBeWon);
        warnings.add(&about_tables);
        let all = tables_and_views(&scenario, &fight.rules);
        let only = self.only.as_ref();
        let named = only.map(|only| find(&all, &only.name)).transpose()?;
        let against = only.and_then(|only| only.against.as_ref());
        let against = against.map(|name| find(&all, name)).transpose()?;
        context.progress.ready(&Plan::of(&scenario))?;

        let tabulated = match (named, against) {
            (Some(own), Some(other)) => {
                let own = own.tabulate(context)?;
                let difference = difference::between(own, &other.tabulate(context)?)?;
                Tabulated::One(Box::new(difference))
            }
            (Some(own), None) => Tabulated::One(Box::new(own.tabulate(context)?)),
            (None, _) => {
                let tables = all.iter().map(|each| each.tabulate(context));
                let tables = tables.collect::<Result<_>>()?;
                Tabulated::All { tables }
            }
        };
        Ok(TableAnswer {
            header: Header::default(),
            method: "exact",
            tabulated,
            scenario: scenario.name.clone(),
            inputs: fight.inputs(&scenario)?,
            warnings: warnings.into_vec(),
        })
    }
}

impl TableRequest {
    fn load(&self, context: &Context) -> Result<Scenario> {
        if Location::Disk(self.scenario.clone()).extension() != "rules" {
            return self.overrides.load(context.files, &self.scenario);
        }
        let rules = Source::line("the rules", self.scenario.to_string_lossy());
        self.overrides.load_game(context.files, &rules)
    }
}

impl Answer for TableAnswer {
    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl Tabulated {
    pub fn tables(&self) -> &[Tabulation] {
        match self {
            Self::One(table) => std::slice::from_ref(table),
            Self::All { tables } => tables,
        }
    }
}

fn tables_and_views<'a>(scenario: &'a Scenario, rules: &'a Rules) -> Vec<TableOrView<'a>> {
    let tables = rules.tables.iter().map(|table| TableOrView::Table(table));
    let views = rules.program.views.iter().map(|view| ScenarioView {
        scenario,
        rules,
        view,
    });
    tables.chain(views.map(TableOrView::View)).collect()
}

fn find<'a>(all: &'a [TableOrView<'a>], name: &Span) -> Result<&'a TableOrView<'a>> {
    let known: Vec<&str> = all.iter().map(TableOrView::name).collect();
    match names::position(&known, name.text()) {
        Some(place) => Ok(&all[place]),
        None => Err(names::unknown("table or view", name.text(), known).at(name)),
    }
}

impl TableOrView<'_> {
    fn name(&self) -> &str {
        match self {
            Self::Table(table) => &table.name,
            Self::View(view) => &view.view.name,
        }
    }

    fn tabulate(&self, context: &Context) -> Result<Tabulation> {
        context.cancel.check()?;
        match self {
            Self::Table(table) => Ok(Tabulation::of_table(table)),
            Self::View(view) => view.tabulate(context),
        }
    }
}
