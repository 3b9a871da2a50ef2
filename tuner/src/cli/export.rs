//! `highlander export`

use std::path::PathBuf;

use super::output;
use crate::config::weights;
use crate::error::{Error, Result};
use crate::export::{Format, complete, of_run, render};
use crate::formats::template::Template;
use crate::store::{check_is_not_of_run, write_atomically};

/// Write weights in the form that an engine or another tool reads
#[derive(clap::Args)]
#[command(after_help = "Examples:
  highlander export results/run-001 --output engine/weights/default.toml
  highlander export results/run-001 --format uci
  highlander export results/run-001 --template eval.h.in --output eval.h")]
pub(super) struct Args {
    /// default, material, a weight file, a run folder, or NAME=VALUE,NAME=VALUE
    weights: String,
    /// A run's champion, proven or not
    #[arg(long)]
    candidate: bool,
    /// The file to write [default: stdout]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The form of the values [default: by the extension of --output, else toml]
    #[arg(long, conflicts_with = "template")]
    format: Option<Format>,
    /// Your own text, with {Name} where values go
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
}

pub(super) fn run(args: &Args, json: bool) -> Result<()> {
    let parameters = if let Some(folder) = weights::folder_of(&args.weights) {
        of_run(folder, args.candidate, &mut output::Warnings)?
    } else if args.candidate {
        return Err(Error::input(format!(
            "--candidate needs a run folder, and \"{}\" is none",
            args.weights
        )));
    } else {
        complete(&weights::read(&args.weights)?)?
    };
    let values: Vec<_> = parameters
        .iter()
        .map(|parameter| (parameter.name.as_str(), parameter.start))
        .collect();
    let format = args
        .format
        .or_else(|| args.output.as_deref().and_then(Format::of_file));
    let text = match &args.template {
        Some(path) => Template::read(path)?.fill(&values)?,
        None => render(
            format.unwrap_or(if json && args.output.is_none() {
                Format::Json
            } else {
                Format::Toml
            }),
            &parameters,
        )?,
    };
    let Some(path) = &args.output else {
        let is_json = args.template.is_none() && matches!(format, None | Some(Format::Json));
        return if json && !is_json {
            output::json(&serde_json::json!({ "text": text }))
        } else {
            output::text(&text)
        };
    };
    if args
        .template
        .as_ref()
        .is_some_and(|template| template.canonicalize().ok() == path.canonicalize().ok())
    {
        return Err(Error::in_file(
            path,
            "the output would replace the template, and lose its placeholders",
        ));
    }
    check_is_not_of_run(path)?;
    write_atomically(path, text.as_bytes())?;
    output::note(format!(
        "wrote {} values to {}",
        values.len(),
        path.display()
    ));
    if json {
        output::json(
            &serde_json::json!({ "count": values.len(), "output": path.to_string_lossy() }),
        )
    } else {
        Ok(())
    }
}
