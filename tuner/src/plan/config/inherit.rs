//! What a new run takes over from the config of an earlier one.

use super::{Config, EngineConfig, Play};
use crate::plan::Kind;
use serde_json::json;

const FITTED_CHILD: &str = "fitted_child";
const CHILDREN: &str = "children";
const ROUNDS: &str = "rounds";
const REUSE: &str = "reuse";
const SMALL_HASH: &str = "small_hash";

impl Config {
    /// Takes note of what the user gave, before the rest is filled in. A run's own config has
    /// that note already.
    pub fn note_given(&mut self) {
        if self.selection.is_some() || !self.given.is_empty() {
            return;
        }
        let engine = self.engine.as_ref();
        let keys = [
            (FITTED_CHILD, self.fitted_child.is_some()),
            (CHILDREN, self.method.children.is_some()),
            (ROUNDS, self.method.rounds.is_some()),
            (REUSE, engine.is_some_and(|one| one.reuse.is_some())),
            (
                SMALL_HASH,
                engine.is_some_and(|one| one.small_hash.is_some()),
            ),
        ];
        let keys = keys.into_iter().filter(|(_, is_given)| *is_given);
        let keys = keys.map(|(key, _)| key.to_owned());
        self.given = keys.chain(self.fixed.keys().cloned()).collect();
    }

    pub fn is_given(&self, key: &str) -> bool {
        self.given.iter().any(|given| given == key)
    }

    /// Takes over from an `earlier` run whatever this leaves open, but for the parameters and the
    /// places of its output. `asked` is this with the flags of its top level.
    pub fn fill_from(&mut self, earlier: &Self, asked: &Self) {
        let (old, kept) = (earlier.clone(), |key| earlier.is_given(key));
        if self.engine.is_none() && self.plays_games() {
            (self.command, self.fit) = (old.command, old.fit);
            self.engine = old.engine.map(|engine| EngineConfig {
                reuse: engine.reuse.filter(|_| kept(REUSE)),
                small_hash: engine.small_hash.filter(|_| kept(SMALL_HASH)),
                clean: None,
                probe_builds: None,
                ..engine
            });
        }
        if self.plays_games() {
            if self.play.clone().without_limit() == self.play && self.target.is_none() {
                (self.target, self.check) = (old.target, self.check.or(old.check));
            }
            self.play.fill_from(old.play, self.target == old.target);
            self.fitted_child =
                (self.fitted_child).or(old.fitted_child.filter(|_| kept(FITTED_CHILD)));
        } else {
            self.minimize = self.minimize.or(old.minimize);
            self.noisy = self.noisy.or(old.noisy);
            if !self.source.has("require") {
                self.require = old.require;
            }
        }
        // The settings of a strategy mean nothing to another, nor a strategy to another kind of run.
        let kind = |one: &Self, noisy| (one.plays_games(), one.fit.is_some(), noisy == Some(true));
        if kind(self, asked.noisy.or(self.noisy)) == kind(earlier, old.noisy)
            && asked.strategy.is_none_or(|kind| Some(kind) == old.strategy)
        {
            self.strategy = old.strategy;
            let is_chosen = |key: &str| match old.strategy {
                Some(Kind::CLASSIC) => key == CHILDREN && !kept(CHILDREN),
                Some(Kind::HEIR) => {
                    earlier.plays_games()
                        && [CHILDREN, ROUNDS].contains(&key)
                        && !earlier.is_given(key)
                }
                _ => false,
            };
            let (mut method, before) = (json!(self.method), json!(old.method));
            for (key, value) in before.as_object().into_iter().flatten() {
                if !(self.source.has(&format!("method.{key}")) || is_chosen(key)) {
                    method[key] = value.clone();
                }
            }
            self.method = serde_json::from_value(method).unwrap_or_default();
        }
        if self.budget().is_none() {
            (self.games, self.evaluations, self.time) = (old.games, old.evaluations, old.time);
        }
        self.seed = self.seed.or(old.seed);
        self.threads = self.threads.or(old.threads);
        self.checkpoint_seconds = self.checkpoint_seconds.or(old.checkpoint_seconds);
    }
}

impl Play {
    fn fill_from(&mut self, old: Self, keeps_limit: bool) {
        if let (Ok(None), Ok(Some(limit)), true) = (self.limit(), old.limit(), keeps_limit) {
            self.set_limit(limit);
        }
        self.book = self.book.take().or(old.book);
        if self.adjudicate != Some(false) {
            if !self.has_thresholds() {
                self.adjudicate = self.adjudicate.or(old.adjudicate);
            }
            (self.resign, self.draw) = (self.resign.or(old.resign), self.draw.or(old.draw));
        }
    }
}
