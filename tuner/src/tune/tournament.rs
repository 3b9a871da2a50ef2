//! Judges weights by games.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::strategy::{Generation, Results};
use super::{DuelKind, Judge, Judged};
use crate::base::budget::{Cost, Spent};
use crate::base::error::Result;
use crate::base::stats::{Pentanomial, Tally};
use crate::chess::arena::{Counters, Entrant, Keep, LABEL_STEPS, Match};
use crate::chess::game::Limit;
use crate::chess::openings::{Book, Dealt, OpeningSampler, OpeningSplit};
use crate::system::Outbox;
use crate::texel::{Fits, FittedChild, Fitting, Outlook, Sample};

const MOST_POSITIONS_PER_GAME: u64 = 32;
/// Later games give fewer positions each, so that those kept come from ever more games.
const POSITIONS_TIMES_GAMES: u64 = 1_000_000;
/// Every checkpoint holds the keys of the proofs' openings, up to so many.
const MOST_PROOF_OPENINGS: usize = 25_000;

/// What has come of the games so far.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Played {
    pub tuning: Dealt,
    /// By the book's fingerprint, since `prove` may bring another.
    pub proofs: BTreeMap<String, Dealt>,
    /// The keys of the first openings of the proofs, since two books can share lines.
    pub proof_openings: Vec<u64>,
    pub games: u64,
    /// The part of the budget's count that was played on each rung below the target.
    pub cheap_games: Vec<u64>,
    pub counters: Counters,
    pub fits: Fits,
}

impl Played {
    /// What a later run begins with: the openings go on, so that no proof meets one that either has played.
    pub fn sequel(&self) -> Self {
        Self {
            tuning: Dealt {
                since: self.tuning.count,
                ..self.tuning
            },
            proofs: self.proofs.clone(),
            proof_openings: self.proof_openings.clone(),
            ..Self::default()
        }
    }
}

pub(crate) struct Tournament {
    games: Match,
    /// From the target down, each with the cost of a game.
    rungs: Vec<(Limit, Cost)>,
    book: String,
    tuning: OpeningSampler,
    proof: OpeningSampler,
    played: Played,
    child: Option<FittedChild>,
    /// An account of each fault.
    accounts: Outbox<String>,
}

impl Tournament {
    /// Goes on from what has been `played`.
    pub fn new(
        games: Match,
        rungs: Vec<(Limit, Cost)>,
        (book, seed): (Arc<Book>, u64),
        played: Played,
        child: Option<FittedChild>,
        accounts: Outbox<String>,
    ) -> Result<Self> {
        let [mut tuning, mut proof] = [OpeningSplit::Tuning, OpeningSplit::Proof]
            .map(|split| OpeningSampler::new(Arc::clone(&book), seed, split));
        let book = book.fingerprint.to_string();
        tuning.restore(played.tuning)?;
        proof.avoid(played.proof_openings.iter().copied());
        proof.restore(played.proofs.get(&book).copied().unwrap_or_default())?;
        Ok(Self {
            games,
            rungs,
            book,
            tuning,
            proof,
            played,
            child,
            accounts,
        })
    }

    /// The first player's half points in each pairing. `duel` is none for a generation.
    fn play(
        &mut self,
        players: &[Arc<[f64]>],
        pairings: &[(usize, usize)],
        (duel, rung): (Option<DuelKind>, usize),
        spent: &mut Spent,
    ) -> Result<Vec<u8>> {
        let (played, is_proof) = (&mut self.played, duel == Some(DuelKind::Proof));
        let openings = if is_proof {
            &mut self.proof
        } else {
            &mut self.tuning
        };
        let child = self.child.as_ref().filter(|_| !is_proof);
        let meeting = |(&(first, second), games): (&(usize, usize), u64)| {
            let entrant = |index: usize| Entrant {
                engine: 0,
                values: Arc::clone(&players[index]),
            };
            let most = (POSITIONS_TIMES_GAMES / games.max(1)).clamp(2, MOST_POSITIONS_PER_GAME);
            let keep = child.map_or(Keep::Nothing, |_| Keep::Positions(most as usize));
            ([first, second].map(entrant), keep)
        };
        let meetings = pairings.iter().zip((played.games..).step_by(2));
        let (extended_before, mut half_points, mut samples) =
            (openings.extended(), Vec::new(), Vec::new());
        let (limit, cost) = self.rungs[rung];
        self.games.rules.limit = limit;
        self.games
            .play(openings, meetings.map(meeting), |job, pair| {
                if is_proof && played.proof_openings.len() < MOST_PROOF_OPENINGS {
                    played.proof_openings.push(job.opening.key());
                }
                played.counters.record(pair);
                for game in &pair.0 {
                    game.fault
                        .iter()
                        .for_each(|fault| self.accounts.add(fault.to_string()));
                    samples.extend(game.positions.iter().map(|&(position, label)| Sample {
                        position,
                        white_score: f32::from(label) / LABEL_STEPS,
                        game: played.games as u32,
                    }));
                    played.games += 1;
                }
                half_points.push(pair.half_points());
                Ok(true)
            })?;
        child.inspect(|child| child.keep(&played.fits, samples, duel.is_some()));
        played.counters.extended_openings += openings.extended() - extended_before;
        let (workers, count) = (self.games.arena.workers(), 2 * pairings.len() as u64);
        if !workers.is_empty() {
            played.counters.workers = workers;
        }
        spent.add(count, cost);
        if let Some(at) = rung.checked_sub(1) {
            played.cheap_games.resize(self.rungs.len() - 1, 0);
            played.cheap_games[at] += count;
        }
        Ok(half_points)
    }
}

impl Judge for Tournament {
    fn score(
        &mut self,
        generation: &Generation,
        rung: usize,
        spent: &mut Spent,
    ) -> Result<Results> {
        self.tuning.begin_match();
        let candidates = generation.candidates.iter();
        let players: Vec<_> = candidates.map(|values| Arc::from(&values[..])).collect();
        let half_points = self.play(&players, &generation.pairings, (None, rung), spent)?;
        let scores = half_points.iter().map(|&points| f64::from(points) / 4.0);
        Ok(Results::Pairs(scores.collect()))
    }

    fn duel(
        &mut self,
        sides: [&[f64]; 2],
        rounds: u64,
        kind: DuelKind,
        spent: &mut Spent,
    ) -> Result<Tally> {
        // Evaluation terms carry over, and a challenge at the target follows.
        let rung = usize::from(kind == DuelKind::Trial) * (self.rungs.len() - 1);
        let (mut pairs, pairings) = (Pentanomial::default(), vec![(0, 1); rounds as usize]);
        for half_points in self.play(&sides.map(Arc::from), &pairings, (Some(kind), rung), spent)? {
            pairs.record(half_points);
        }
        Ok(Tally::Pairs(pairs))
    }

    fn end_duel(&mut self, kind: DuelKind, tally: &Tally) -> Result<()> {
        if let (DuelKind::Trial, Some(probing)) = (kind, &mut self.played.fits.probing) {
            probing.hear_trial(tally);
        }
        Ok(())
    }

    fn fit(&mut self, outlook: Outlook, spent: &mut Spent) -> Result<Option<Fitting>> {
        let (Some(child), Played { fits, counters, .. }) = (&self.child, &mut self.played) else {
            return Ok(None);
        };
        let run_jobs = &mut |jobs: &[_]| self.games.arena.probe(jobs);
        let fitting = child.step(fits, outlook, (spent, counters.nodes), run_jobs)?;
        for fault in fitting.iter().flat_map(|fitting| &fitting.faults) {
            counters.faults.record(fault.kind.name());
            self.accounts.add(fault.to_string());
        }
        Ok(fitting)
    }

    fn save(&self) -> Judged {
        let mut played = self.played.clone();
        played.tuning = self.tuning.dealt();
        played.proofs.insert(self.book.clone(), self.proof.dealt());
        Judged::Games(Box::new(played))
    }
}
