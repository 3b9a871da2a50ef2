//! An engine's answer to `uci`.

use std::collections::HashSet;

use super::{CHESS960, Declaration};
use crate::base::error::{Error, Result};
use crate::formats::limits::PARAMETERS;
use crate::system::CommandLine;

/// What an engine says of itself.
#[derive(Clone, Debug, Default)]
pub(crate) struct Greeting {
    pub name: String,
    pub options: Vec<Declaration>,
}

impl Greeting {
    /// Names match in any case, as UCI asks; the exact spelling comes first.
    pub fn option(&self, name: &str) -> Option<&Declaration> {
        let mut options = self.options.iter();
        (options.clone().find(|option| option.name == name))
            .or_else(|| options.find(|option| option.name.eq_ignore_ascii_case(name)))
    }

    pub(super) fn hear(&mut self, line: &str) {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["id", "name", ref name @ ..] => self.name = name.join(" "),
            _ if self.options.len() < PARAMETERS => self.options.extend(Declaration::parse(line)),
            _ => {}
        }
    }

    /// Keeps the first declaration of an option that has several.
    pub(super) fn drop_repeats(&mut self) {
        let mut names = HashSet::new();
        (self.options).retain(|option| names.insert(option.name.clone()));
    }

    pub(super) fn require_chess960(&self, command: &CommandLine) -> Result<()> {
        if self.option(CHESS960).is_some() {
            return Ok(());
        }
        let name = match self.name.as_str() {
            "" => format!("`{command}`"),
            name => format!("{name} (`{command}`)"),
        };
        Err(Error::input(format!(
            "the positions are of Chess960, and the engine {name} has no option {CHESS960}"
        ))
        .hint("give positions of standard chess, or an engine that plays Chess960"))
    }
}
