//! A match that is kept in a folder, and can be taken up again.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use highlander_engine::Weights;

use super::inputs::{Code, changed, check_folders, embedded_fingerprint};
use super::{Observer, Resources, Standalone, pgn};
use crate::base::error::{Error, Result};
use crate::base::stats::Length;
use crate::chess::arena::Engine;
use crate::chess::game::EmbeddedEngine;
use crate::chess::openings::Book;
use crate::chess::uci::UciEngine;
use crate::plan::players::Named;
use crate::run::store::{Folder, MatchResult, SavedMatch, Side};
use crate::source::copy_folder;
use crate::system::CommandLine;

pub(crate) struct KeptMatch {
    pub saved: SavedMatch,
    standalone: Standalone,
    folder: Folder,
}

impl KeptMatch {
    pub fn begin(mut standalone: Standalone, out: &Path) -> Result<Self> {
        let folder = Folder::create(Some(out))?;
        // What was built is kept, so that the match goes on whatever becomes of the repository.
        for (side, name) in standalone.sides.iter_mut().zip(["build-a", "build-b"]) {
            if let Engine::Uci(engine) = &mut side.engine
                && let Some(builder) = Arc::make_mut(engine).builder.take()
            {
                let own = std::path::absolute(out.join(name)).map_err(Error::failure)?;
                copy_folder(builder.get(&[])?.map_err(Error::input)?.folder.path(), &own)?;
                Arc::make_mut(engine).command = builder.command_line(&own)?;
            }
        }
        let [a, b] = standalone.sides.each_ref().map(describe);
        let saved = SavedMatch {
            sides: [a?, b?],
            rules: standalone.rules,
            book: standalone.book_file.clone(),
            book_fingerprint: standalone.book.fingerprint,
            seed: standalone.seed,
            length: standalone.length,
            pgn: standalone.pgn.clone(),
            result: MatchResult::default(),
            home: None,
        };
        saved.write(&folder).map(|()| Self {
            saved,
            standalone,
            folder,
        })
    }

    /// Takes up the match in `path`, with a new total of `games` if that is given.
    pub fn resume(
        path: &Path,
        games: Option<u64>,
        accepts_changes: bool,
        observer: &mut dyn Observer,
    ) -> Result<Self> {
        let folder = Folder::open_match(path)?;
        let mut saved = SavedMatch::open(path)?;
        if let Some(pairs) = games.map(|games| games.div_ceil(2)) {
            let played = saved.result.pairs.pairs();
            if pairs < played {
                let error = Error::input(format!("the match has already had {} games", 2 * played));
                return Err(error.hint("--games is the new total, so give a larger one"));
            }
            match &mut saved.length {
                Length::Pairs(most) => *most = pairs,
                Length::Sprt(test) => test.most_pairs = Some(pairs),
            }
        }
        let mut moves = saved.follow_move(path);
        moves.extend((saved.pgn.as_mut()).and_then(|(file, _)| pgn::rehome(file, path)));
        let folders = saved.sides.iter_mut().flat_map(|side| &mut side.folder);
        check_folders(folders, accepts_changes)?;
        let (book, warnings) = Book::load(saved.book.as_deref())?;
        (moves.iter().chain(&warnings)).for_each(|warning| observer.warn(warning));
        if std::mem::replace(&mut saved.book_fingerprint, book.fingerprint) != book.fingerprint
            && !accepts_changes
        {
            return Err(changed("the book"));
        }
        let [a, b] = saved.sides.each_ref().map(player);
        let sides = [a?, b?];
        for (then, now) in saved.sides.iter_mut().zip(&sides) {
            let now = describe(now)?.fingerprint;
            match (std::mem::replace(&mut then.fingerprint, now) != now, &then.command) {
                (true, Some(command)) if !accepts_changes => return Err(changed(&format!("the engine `{command}`"))),
                (true, None) => observer.warn("the embedded engine of this build searches or evaluates differently from the one that began the match"),
                _ => {}
            }
        }
        let standalone = Standalone {
            book_file: saved.book.clone(),
            pgn: saved.pgn.clone(),
            ..Standalone::new(sides, saved.rules, book, saved.seed, saved.length)
        };
        Ok(Self {
            saved,
            standalone,
            folder,
        })
    }

    /// Plays to the end. However it ends, the pairs that count are saved.
    pub fn play(&mut self, resources: &Resources, observer: &mut dyn Observer) -> Result<()> {
        let Self {
            saved,
            standalone,
            folder,
        } = self;
        let (mut result, path) = (saved.result.clone(), folder.path());
        let home = saved.home.as_ref().map_or(path, Path::new);
        let file = standalone.open_games(Some(path), result.pgn.map(|mark| (mark, home)))?;
        let mut keep = |result: &MatchResult| {
            let result = result.clone();
            let newer = SavedMatch {
                result,
                ..saved.clone()
            };
            newer.write(folder).map(|()| *saved = newer)
        };
        standalone.play_into(file, &mut result, resources, observer, &mut keep)
    }
}

fn describe(Named { name, engine }: &Named) -> Result<Side> {
    let name = name.clone();
    Ok(match engine {
        Engine::Embedded(engine) => {
            let (names, weights) = (
                Weights::specs().iter().map(|spec| spec.name.clone()),
                engine.weights(&[])?,
            );
            Side {
                name,
                weights: names
                    .zip(weights.values().iter().map(|&value| value.into()))
                    .collect(),
                fingerprint: Some(embedded_fingerprint()?),
                ..Side::default()
            }
        }
        Engine::Uci(engine) => Side {
            name,
            command: Some(engine.command.to_string()),
            folder: Some(std::path::absolute(engine.command.folder()).map_err(Error::failure)?),
            options: engine.options.clone(),
            weights: engine.fixed.clone(),
            timeout_seconds: engine.timeout.as_secs_f64(),
            fingerprint: Code::of_command(Some(&engine.command), None).fingerprint,
        },
    })
}

fn player(side: &Side) -> Result<Named> {
    let engine = match &side.command {
        None => Engine::Embedded(EmbeddedEngine::new(&side.weights, &[])?),
        Some(command) => Engine::Uci(Arc::new(UciEngine {
            fixed: side.weights.clone(),
            timeout: Duration::try_from_secs_f64(side.timeout_seconds).map_err(Error::input)?,
            ..UciEngine::new(
                CommandLine::in_folder(command, side.folder.as_deref())?,
                side.options.clone(),
            )
        })),
    };
    Ok(Named {
        name: side.name.clone(),
        engine,
    })
}
