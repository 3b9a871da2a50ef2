//! A commented config that works as it is.

use std::path::Path;

use serde_json::json;

use super::Catalog;
use crate::base::error::{Error, Result};
use crate::chess::game::Limit;
use crate::chess::uci::{OptionKind, UciEngine, preflight};
use crate::plan::config::{DEFAULT_LIMIT, ParameterConfig, Play, Source};
use crate::system::CommandLine;

const HEAD: &str = r#"# Run with `highlander tune THIS_FILE`. A flag overrides a key; paths are relative to this file.

games = 20000          # the whole budget: tuning, challenges and proof; or time = "8h"
strategy = "heir"      # heir, classic, spsa or one-at-a-time
seed = 1
# start = "default"    # or a weight file, a run folder, or "NAME=VALUE,NAME=VALUE"
# only = ["king*"]     # tune only the weights that match
# skip = ["*.eg"]      # leave these as they are
"#;

/// The config for the engine that `command` starts, or for the embedded one, and a warning.
pub(crate) fn config(command: Option<&str>) -> Result<(String, Option<&'static str>)> {
    match command.map(|text| CommandLine::parse(text, Path::new(""))) {
        None => Ok((format!("{HEAD}{}", play_table(Some(DEFAULT_LIMIT))?), None)),
        Some(command) => for_engine(&UciEngine::new(command?, Vec::new())),
    }
}

fn play_table(limit: Option<Limit>) -> Result<String> {
    let mut play = Play::default();
    limit.inspect(|&limit| play.set_limit(limit));
    let limit = match limit {
        Some(_) => toml::to_string(&play).map_err(Error::failure)?,
        None => {
            "# With none, the run chooses the longest clock that its budget affords.\n".to_owned()
        }
    };
    Ok(format!(
        "\n[play]\n# One of nodes = 2000, depth = 4, movetime = 100 and tc = \"10+0.1\".\n{limit}# book = \"openings.epd\"\n"
    ))
}

fn for_engine(engine: &UciEngine) -> Result<(String, Option<&'static str>)> {
    let greeting = preflight::greet(engine, &[])?;
    let (tuned, _) =
        Catalog::of_options(engine, &greeting, true).choose(&[], &[], &Source::default())?;
    let mut text = format!("{HEAD}{}", play_table(None)?);
    text += &format!(
        "\n[engine]\ncommand = {}\n",
        json!(engine.command.to_string())
    );
    text += "\n# The engine's other options. Its book, pondering and extra threads are off unless set here.\n[engine.options]\n";
    let is_tuned: std::collections::HashSet<_> =
        tuned.iter().map(|parameter| &parameter.name).collect();
    for option in greeting
        .options
        .iter()
        .filter(|option| !is_tuned.contains(&option.name))
    {
        let value = match (&option.kind, option.quiet_value()) {
            (OptionKind::Button, _) => continue,
            (_, Some(quiet)) => quiet.to_owned(),
            (OptionKind::Check, _) => option.default.eq_ignore_ascii_case("true").to_string(),
            (OptionKind::Spin { default, .. } | OptionKind::Real { default, .. }, _)
                if default.is_finite() =>
            {
                default.to_string()
            }
            _ => json!(option.default).to_string(),
        };
        text += &format!("# {} = {value}\n", json!(option.name));
    }
    text += "\n# What is tuned: delete the lines that you do not want. `step` sets a first size for mutations.\n# A check or combo option is tuned if you list it here, as in \"Name\" = {}.\n[parameters]\n";
    for parameter in &tuned {
        let entry = ParameterConfig {
            integer: None,
            ..parameter.into()
        };
        text += &format!(
            "{} = {}\n",
            json!(parameter.name),
            toml::Value::try_from(entry).map_err(Error::failure)?
        );
    }
    let warning =
        "the engine declares no option that could be a weight; expose some as spin options";
    Ok((text, tuned.is_empty().then_some(warning)))
}
