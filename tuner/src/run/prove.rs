//! Takes up a run for a further proof of its champion, outside its budget.

use std::path::Path;

use serde_json::json;

use super::inputs::check_folder;
use super::{Observer, Resources, Run, Work};
use crate::base::error::{Error, Result};
use crate::base::stats::{Length, Tally};
use crate::chess::arena::Engine;
use crate::chess::uci::preflight;
use crate::plan::config::Play;
use crate::plan::config::flags::Given;
use crate::plan::{Games, Plan};
use crate::run::store::{Fingerprints, SavedRun};

impl Run {
    /// The run in `path`, set to prove under conditions of play that are not stored. Gives the
    /// proof's length at the risk that it may take, and its results so far.
    pub fn to_prove(
        path: &Path,
        play: &Given<Play>,
        length: Length,
        resources: &Resources,
        accepts_changes: bool,
        observer: &mut dyn Observer,
    ) -> Result<(Self, Length, Tally)> {
        let (mut saved, folder) = SavedRun::take_up(path, None, None)?;
        let (own_plan, own_fingerprints) = (saved.plan.clone(), saved.checkpoint.fingerprints);
        let own = games_of(&own_plan, path)?;
        saved.plan.edit(|config| {
            if play.has_limit()? {
                (config.target, config.ladder) = (None, Vec::new());
            }
            config.play = play.over_play(config.play.clone())?;
            check_folder(config, accepts_changes)
        })?;
        let games = games_of(&saved.plan, path)?.clone();
        if games.book != own.book {
            saved.checkpoint.fingerprints.book = None;
        }
        let other_limit = Some(games.rules.limit).filter(|&limit| limit != own.rules.limit);
        let is_checked = games.engine.iter().any(|one| one.preflight != Some(false));
        if let Some(limit) = other_limit.filter(|_| is_checked)
            && let Engine::Uci(engine) = saved.plan.engine(&games)?
        {
            preflight::check_limit(&engine, &own_plan.space.start(), limit)?;
        }
        let mut run = Self::resume((saved, folder), resources, accepts_changes, observer)?;
        let Work::Tune(tuning) = &mut run.work else {
            return Err(Error::in_file(path, "this run plays no games"));
        };
        let state = &tuning.course;
        if state.champion.values == own_plan.space.start() {
            let cause = "the champion is still the start, so there is nothing to prove";
            return Err(Error::in_file(path, cause));
        }
        if state.duel.iter().any(|duel| duel.kind.judges_champion()) {
            let error = Error::in_file(path, "the run was stopped during its own proof");
            return Err(error.hint("`highlander resume` finishes that first"));
        }
        let (rules, limit) = (games.rules, other_limit.map(|limit| limit.to_string()));
        let fingerprints = Fingerprints {
            embedded: None,
            ..run.writer.fingerprints
        };
        let adjudication = match (rules.resign, rules.draw) {
            thresholds if thresholds != Default::default() => json!(thresholds),
            _ => json!(rules.adjudicate),
        };
        let conditions = json!([rules.limit.flag(), adjudication, fingerprints]);
        let is_own = rules == own.rules && run.writer.fingerprints == own_fingerprints;
        let (length, so_far) = tuning.open_proof(length, limit, (&conditions, is_own));
        (run.plan, run.writer.fingerprints) = (own_plan, own_fingerprints);
        run.save().map(|()| (run, length, so_far))
    }
}

fn games_of<'a>(plan: &'a Plan, path: &Path) -> Result<&'a Games> {
    let hint =
        "`highlander resume` with a larger --evaluations goes on, and proves a noisy run again";
    (plan.task.games()).ok_or_else(|| Error::in_file(path, "this run plays no games").hint(hint))
}
