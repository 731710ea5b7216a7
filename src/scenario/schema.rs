//! A JSON Schema, from which editors complete and check a scenario.

use serde_json::{Map, Value, json};

use crate::rules::{Owner, Program, Type, Variable};
use crate::source::{built_in_games, limits};

/// The schema of any scenario. For each of these rules, by name, it also knows the stats, settings and tables.
pub fn schema(games: &[(String, &Program)]) -> Value {
    let text = |about: &str| json!({ "type": "string", "description": about });
    let count = |least: u64, most: u64, about: &str| json!({ "type": "integer", "minimum": least, "maximum": most, "description": about });
    let any_value = json!({ "type": ["string", "number", "boolean"] });
    let input = json!({ "type": ["string", "number", "boolean", "object"] });
    let unit = json!({ "type": "object", "additionalProperties": input, "properties": {
        "side": text("Its side. The unit's own name if left out."),
        "count": count(0, limits::FIGURES.most, "How many like figures. 0 leaves the unit out."),
        "cost": { "type": "number", "exclusiveMinimum": 0, "description": "The points of one figure, for `matchups --budget` and `price`." },
        "unit_cost": { "description": "The points of all its figures." },
        "is": text("Its row of the roster. The one of its own name if left out."),
    }});
    let sheet = text("A sheet with a row for each unit, such as \"army.xlsx#Units\".");
    let roster = closed(json!({
        "file": sheet,
        "columns": { "type": "object", "description": "The heading of a stat, `count`, `side`, `cost`, `unit_cost` or `name`." },
    }));
    let side = closed(json!({
        "breaks_at": { "type": ["integer", "string"], "description": "Beaten once so many figures are out: 3, or \"50%\"." },
        "wins_at_limit": { "type": "boolean", "description": "An undecided fight is this side's win." },
    }));
    let bound = json!({ "type": ["number", "string"] });
    let expect = closed(
        json!({ "metric": text("Such as `blue.wins` or `rounds<=3`."), "min": bound, "max": bound }),
    );
    let change = closed(json!({
        "round": { "type": "integer", "minimum": 1, "description": "The change is made as this round begins." },
        "set": { "type": "object", "description": "Paths of stats and settings, with their new values." },
    }));
    let encounter = closed(json!({
        "name": text("A title for the report. Its units if left out."),
        "units": { "type": ["array", "string"], "items": { "type": "string" }, "description": "The units that take part in this one only." },
        "set": { "type": "object", "description": "Paths of stats and settings, with the values that they take before it." },
    }));
    let mut schema = closed(json!({
        "name": text("A title for the report. The file's stem if left out."),
        "extends": text("Another scenario to start from."),
        "rules": { "description": "A built-in game, or a .rules file.", "anyOf": [{ "enum": built_in_games() }, { "type": "string" }] },
        "trials": { "type": ["number", "string"], "default": 1_000_000, "description": "How many fights to play." },
        "seed": { "type": "integer", "minimum": 0, "default": 1, "description": "The same seed gives the same result." },
        "max_rounds": count(1, limits::ROUNDS.most, "A fight that lasts longer is undecided. 100 if left out."),
        "settings": { "type": "object", "description": "Those that the rules declare.", "additionalProperties": input },
        "tables": { "type": "object", "description": "Your own file in place of a table.", "additionalProperties": any_value },
        "roster": { "anyOf": [sheet, roster] },
        "units": { "type": "object", "description": "Who fights, in acting order.", "additionalProperties": unit },
        "sides": { "type": "object", "additionalProperties": side },
        "expect": { "type": "array", "description": "Ranges that `check` holds metrics to.", "items": expect },
        "change": { "type": "array", "items": change },
        "encounter": { "type": "array", "description": "Fights in a row. Units in none go through them all.", "items": encounter },
        "check": closed(json!({
            "tolerance": { "type": ["number", "string"], "description": "The drift that `check` accepts." },
            "order": { "type": "boolean", "description": "Whether `check` fails on a cell that has left its order." },
        })),
    }));
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("A Needed Roll scenario");
    schema["allOf"] = games
        .iter()
        .map(|(name, program)| of_game(name, program))
        .collect();
    schema
}

fn closed(properties: Value) -> Value {
    json!({ "type": "object", "additionalProperties": false, "properties": properties })
}

fn of_game(name: &str, program: &Program) -> Value {
    let inputs = |owner| {
        program
            .inputs(owner)
            .map(|input| (input.family.name.clone(), of_family(input, program)))
            .collect::<Map<_, _>>()
    };
    let tables: Map<_, _> = program
        .tables
        .iter()
        .map(|table| (table.name.clone(), json!({ "type": "string" })))
        .collect();
    json!({
        "if": { "required": ["rules"], "properties": { "rules": { "const": name } } },
        "then": { "properties": {
            "settings": { "properties": inputs(Owner::Fight) },
            "tables": { "properties": tables },
            "units": { "additionalProperties": { "properties": inputs(Owner::Figure) } },
        }},
    })
}

/// With labels, it is a table of them, one value for them all, or a list as text.
fn of_family(input: &Variable, program: &Program) -> Value {
    let one = of_input(input, program);
    let takes_a_list = matches!(input.ty, Type::Number | Type::Flag);
    let list = json!({ "type": "string", "description": "A list, such as \"2x spear, sling\"." });
    let mut schema = one.clone();
    for axis in input.family.axes.iter().rev() {
        let labels = axis.labels.labels().iter();
        let labels: Map<_, _> = labels.map(|it| (it.clone(), schema.clone())).collect();
        let mut forms = vec![
            json!({ "type": "object", "properties": labels }),
            one.clone(),
        ];
        forms.extend(takes_a_list.then(|| list.clone()));
        schema =
            json!({ "description": format!("A value for each {}.", axis.name), "anyOf": forms });
    }
    schema
}

fn of_input(input: &Variable, program: &Program) -> Value {
    match input.ty {
        // A label can be spelt in other ways, and a replacement table can add one.
        Type::Choice(choice) => {
            json!({ "anyOf": [{ "enum": program.choices[choice].written() }, { "type": ["string", "integer"] }] })
        }
        Type::Flag => json!({ "type": "boolean" }),
        Type::Dice => {
            json!({ "type": ["string", "integer"], "description": "Dice, such as \"2d6+1\"." })
        }
        _ => json!({ "type": "integer", "description": input.bounds.to_string() }),
    }
}
