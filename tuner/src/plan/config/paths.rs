//! Makes a config's paths work from any folder, and after a move.

use std::path::{Path, PathBuf};

use super::{Config, OptionValue, weights};
use crate::base::error::Result;
use crate::system::{CommandLine, Move};

impl Config {
    /// Reads a config, and makes its paths work from any folder.
    pub fn read(path: &Path) -> Result<Self> {
        let mut config = Self::parse(path, crate::formats::text::read(path)?)?;
        let base = path.parent().unwrap_or(Path::new(""));
        let source = config.source.clone();
        for (key, text) in config.commands() {
            let command = CommandLine::parse(text, base);
            *text = command
                .map_err(|error| source.error(key, error))?
                .to_string();
        }
        for file in [&mut config.out, &mut config.params].into_iter().flatten() {
            *file = base.join(&*file);
        }
        for path in config.outside_paths() {
            *path = base.join(&*path);
        }

        config.start = config.start.map(|start| weights::anchored(start, base));
        Ok(config)
    }

    /// The files and folders that a run needs for as long as it lasts, but for those in a command.
    pub fn outside_paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let of_engine =
            (self.engine.iter_mut()).flat_map(|engine| [&mut engine.folder, &mut engine.template]);
        let of_command = self.command.iter_mut().map(|command| &mut command.folder);
        (of_engine
            .chain(of_command)
            .chain([&mut self.play.book, &mut self.pgn]))
        .flatten()
        .chain(self.fit.iter_mut().map(|fit| &mut fit.data))
    }

    /// Where the engine or the command runs.
    pub fn working_folders(&mut self) -> impl Iterator<Item = &mut Option<PathBuf>> {
        let of_engine = self.engine.iter_mut().map(|engine| &mut engine.folder);
        of_engine.chain(self.command.iter_mut().map(|command| &mut command.folder))
    }

    /// The command lines, each with its key, but for one that runs in a copy.
    fn commands(&mut self) -> impl Iterator<Item = (&'static str, &mut String)> {
        let engine = self
            .engine
            .iter_mut()
            .filter(|of| of.sources.is_empty())
            .map(|of| ("engine.command", &mut of.command));
        engine.chain(
            self.command
                .iter_mut()
                .map(|of| ("command.run", &mut of.run)),
        )
    }

    /// Takes note that the run's folder was `then` and is `now`. A path that is gone is replaced
    /// by the one that lies the same way from the run, if that exists. Gives a warning for each.
    pub fn follow_move(&mut self, then: &str, now: &Path) -> Vec<String> {
        let mut moved = Move::new(then, now);
        self.outside_paths().for_each(|path| moved.path(path));
        self.commands().for_each(|(_, text)| moved.command(text));
        for value in (self.engine.iter_mut()).flat_map(|engine| engine.options.values_mut()) {
            if let OptionValue::Text(text) = value {
                moved.word(text);
            }
        }
        moved.warnings
    }
}
