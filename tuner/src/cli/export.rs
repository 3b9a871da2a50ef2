//! `highlander export`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::output;
use crate::base::error::Result;
use crate::export::{Format, Values, losses, render};
use crate::formats::template::Template;
use crate::run::store::Output;

/// Write weights into your own source, or in the form that an engine or another tool reads
#[derive(clap::Args)]
#[command(after_help = "Examples:
  highlander export results/run-001 --update
  highlander export results/run-001 --output engine/weights/default.toml
  highlander export results/run-001 --format uci
  highlander export results/run-001 --template eval.h.in --output eval.h")]
pub(super) struct Args {
    /// default, material, a weight file, a run folder, or NAME=VALUE,NAME=VALUE
    weights: String,
    /// A run's champion, proven or not
    #[arg(long)]
    candidate: bool,
    /// Rewrite the numbers in your source or parameter files [default: those that the run tuned]
    #[arg(long, value_name = "FILE", num_args = 0.., conflicts_with_all = ["output", "format", "template"])]
    update: Option<Vec<PathBuf>>,
    /// With --update, write the values that can be written, and list the others
    #[arg(long, requires = "update")]
    partial: bool,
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
    let values = Values::read(
        &args.weights,
        args.candidate,
        args.format,
        &mut output::Warnings,
    )?;
    if let Some(files) = &args.update {
        return update(args, files, &values, json);
    }
    let format = match (args.format, &args.output) {
        (Some(format), _) => format,
        (None, Some(path)) if args.template.is_none() => format_of(path),
        (None, _) if json => Format::Json,
        (None, _) => Format::Toml,
    };
    let (text, warnings) = match &args.template {
        Some(path) => values.fill(&Template::read(path)?)?,
        None => (render(format, &values.all)?, losses(format, &values.all)),
    };
    output::warn(warnings);
    let Some(path) = &args.output else {
        return match json && (args.template.is_some() || format != Format::Json) {
            true => output::json(&json!({ "text": text })),
            false => output::content(&text),
        };
    };
    let mut file =
        (Output::new(path)?.after_start(&args.weights)).sparing("the template", &args.template)?;
    if let Some(run) = &values.run {
        file = file.of_run(run)?;
    }
    let kept = file.write(text.as_bytes())?;
    output::warn(kept.map(|kept| kept + "\n  --update rewrites only the numbers in a file"));
    let count = values.all.len();
    output::note(format!("wrote {count} values to {}", path.display()));
    if json {
        output::json(&json!({ "count": count, "output": path.to_string_lossy() }))?;
    }
    Ok(())
}

fn format_of(path: &Path) -> Format {
    let format = Format::of_file(path);
    if format.is_none() && path.extension().is_some() {
        let path = path.display();
        output::warn([format!(
            "{path} is written as TOML; --format chooses another form"
        )]);
    }
    format.unwrap_or(Format::Toml)
}

fn update(args: &Args, files: &[PathBuf], values: &Values, json: bool) -> Result<()> {
    let update = values.update(files, args.candidate, args.partial)?;
    update.write()?;
    output::warn(update.warnings.iter().chain(&update.left_out));
    let (changes, count) = (&update.changes, values.given.len());
    if json {
        return output::json(&json!({
            "count": count, "changes": changes, "warnings": update.warnings, "left_out": update.left_out,
        }));
    }
    let lines = (changes.iter()).map(|one| {
        format!(
            "{}:{}: {} {} → {}\n",
            one.file, one.line, one.name, one.old, one.new
        )
    });
    output::text(&lines.collect::<String>())?;
    output::line(format!("changed {} of {count} values", changes.len()))
}
