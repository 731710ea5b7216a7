//! The habits of a good command.

use crate::harness::{Desk, Ran, project};

const COMMANDS: &str =
    "run trace odds table check compare sweep matchups price audit tune new schema completions";

#[test]
fn each_command_is_listed_and_has_an_example_in_its_help() {
    let desk = Desk::new();
    let listing = desk.run(&["--help"]).expect(0).out;
    for command in COMMANDS.split(' ') {
        assert!(listing.contains(&format!("\n  {command} ")), "{command}");
        let help = desk.run(&[command, "--help"]).expect(0).out;
        assert!(
            help.split_once("Example")
                .is_some_and(|(_, examples)| examples.contains("  simulate ")),
            "{help}"
        );
    }
}

#[test]
fn the_version_is_that_of_the_package() {
    assert_eq!(
        Desk::new().run(&["--version"]).expect(0).out,
        format!("simulate {}\n", env!("CARGO_PKG_VERSION"))
    );
}

#[test]
fn completions_know_the_commands_and_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = Desk::new().run(&["completions", shell]).expect(0).out;
        assert!(
            script.contains("matchups") && script.contains("precision"),
            "{shell}"
        );
    }
}

#[test]
fn a_misspelt_command_or_flag_gets_the_nearest() {
    Desk::new().refuses(&["swep", &project("scenarios/sniper.toml")], &["sweep"]);
    Desk::new().refuses(
        &[&project("scenarios/sniper.toml"), "--trails", "5"],
        &["--trials"],
    );
}

#[test]
fn there_is_colour_only_where_it_is_wanted() {
    let is_coloured = |variables: &[(&str, &str)]| {
        let desk = Desk::new();
        let output = desk
            .command(&["gone.toml"])
            .env_remove("NO_COLOR")
            .envs(variables.iter().copied())
            .output();
        Ran::from(output.unwrap()).err.contains('\x1b')
    };
    assert!(is_coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
    assert!(!is_coloured(&[]));
}

#[test]
fn a_long_run_draws_no_bar_in_a_pipe() {
    let words = [
        &project("scenarios/squads.toml"),
        "--engine",
        "walk",
        "--trials",
        "30000",
        "--threads",
        "1",
        "--json",
    ];
    assert_eq!(Desk::new().run(&words).expect(0).err, "");
}

#[test]
fn the_schema_knows_each_key_and_each_games_stats() {
    let schema = Desk::new().run(&["schema"]).expect(0).json();
    for key in
        "name rules trials seed max_rounds settings tables units expect extends sides change check"
            .split(' ')
    {
        assert!(schema["properties"][key].is_object(), "{key}");
    }
    let games = schema["allOf"].as_array().unwrap();
    let minimal = games
        .iter()
        .find(|game| game["if"]["properties"]["rules"]["const"] == "minimal")
        .unwrap();
    let armour = minimal
        .pointer("/then/properties/units/additionalProperties/properties/armour/anyOf/0/enum");
    assert_eq!(armour, Some(&serde_json::json!(["none", "light", "heavy"])));
}
