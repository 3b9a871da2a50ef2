//! Judges weights by games.

use std::collections::BTreeMap;
use std::sync::Arc;

use highlander_engine::Color;
use serde::{Deserialize, Serialize};

use super::price::Price;
use super::short_games::{self, ShortGames};
use super::strategy::{Generation, Results};
use super::{DuelKind, Judge, Judged};
use crate::base::budget::{Cost, Spent};
use crate::base::error::Result;
use crate::base::stats::{Pentanomial, Tally};
use crate::chess::arena::{Counters, Entrant, Keep, LABEL_STEPS, Match, PairJob, PairResult};
use crate::chess::game::Limit;
use crate::chess::openings::{Book, Dealt, OpeningSampler, OpeningSplit};
use crate::system::{Outbox, Stopwatch};
use crate::texel::{Fits, FittedChild, Fitting, Outlook, Sample};

const MOST_POSITIONS_PER_GAME: u64 = 32;
/// Later games give fewer positions each, so that those kept come from ever more games.
const POSITIONS_TIMES_GAMES: u64 = 1_000_000;
/// The rounds of one step toward the first fit, and the games after which such steps are given up.
const FIRST_ROUNDS: u64 = 24;
const LAST_REHEARSAL: u64 = 2000;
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
    /// The part of the budget's count that was played at other limits than the target, by their specs.
    pub other_games: BTreeMap<String, u64>,
    #[serde(default)]
    pub short_games: ShortGames,
    /// Only in a budget of time, since any other run must repeat.
    #[serde(default)]
    pub price: Option<Price>,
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

/// How the games of a run differ from those of its challenges and its proof.
#[derive(Clone, Copy, Default)]
pub(crate) struct Terms {
    /// The limit of a fitted child's trials, and that of the check, each with the cost of a game.
    pub trial: Option<(Limit, Cost)>,
    pub check: Option<(Limit, Cost)>,
    /// Whether the games of generations are read by their scores, and whether they may be cut short.
    pub reads_scores: bool,
    pub cuts: bool,
    /// The pairs that are played at once, unless there are workers.
    pub threads: Option<u64>,
}

pub(crate) struct Tournament {
    games: Match,
    terms: Terms,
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
        terms: Terms,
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
            terms,
            book,
            tuning,
            proof,
            played,
            child,
            accounts,
        })
    }

    /// The limit of trials, and what a game of one costs.
    fn trial(&self) -> Option<(Limit, Cost)> {
        let measured = self.played.price.and_then(|price| price.of_trial());
        (self.terms.trial).map(|(limit, cost)| (limit, measured.unwrap_or(cost)))
    }

    /// The duel of the parent with itself that is due, if any. That gives a fit its first positions
    /// far cheaper than a generation does, and shows what a game costs.
    fn rehearsal(&self, outlook: &Outlook) -> Option<(u64, DuelKind)> {
        let (_, cost) = self.trial().filter(|_| self.awaits_positions())?;
        let busy = self.terms.threads.unwrap_or(outlook.generation_cost / 2);
        let rounds = match self.played.price {
            Some(price) if !price.knows_target() => return Some((busy, DuelKind::Challenge)),
            Some(_) => busy.max(FIRST_ROUNDS),
            None => FIRST_ROUNDS,
        };
        let needed = outlook.generation_cost as f64 + 2.0 * rounds as f64 * cost.games();
        (outlook.room >= needed && self.played.games < LAST_REHEARSAL)
            .then_some((rounds, DuelKind::Trial))
    }

    fn awaits_positions(&self) -> bool {
        (self.child.as_ref()).is_some_and(|child| child.is_waiting(&self.played.fits))
    }

    /// The job of the pair that is so many `games` into the run.
    fn job(
        &mut self,
        sides: [&Arc<[f64]>; 2],
        games: u64,
        duel: Option<DuelKind>,
        is_short: bool,
    ) -> Result<PairJob> {
        let players = sides.map(|values| Entrant {
            engine: 0,
            values: Arc::clone(values),
        });
        if let Some(scale) = self.played.short_games.scale().filter(|_| is_short) {
            let later = self.played.short_games.next_start();
            let mut rules = self.games.rules;
            rules.cut = Some(scale);

            let opening = later.map_or_else(|| self.tuning.deal(), Ok)?;
            return Ok(PairJob {
                rules,
                ..self.games.job(players, opening, Keep::Nothing)
            });
        }
        let is_proof = duel.is_some_and(DuelKind::judges_champion);
        let keep = match (is_proof, &self.child, self.terms.cuts) {
            (false, Some(_), _) => Keep::Positions(
                (POSITIONS_TIMES_GAMES / games.max(1)).clamp(2, MOST_POSITIONS_PER_GAME) as usize,
            ),
            (false, None, true) => Keep::Positions(short_games::POSITIONS_PER_GAME),
            _ => Keep::Nothing,
        };
        let openings = if is_proof {
            &mut self.proof
        } else {
            &mut self.tuning
        };
        Ok(self.games.job(players, openings.deal()?, keep))
    }

    /// Plays a pair for each of `meetings`, which says whether it may be cut short. `duel` is none
    /// for a generation.
    fn play<'a>(
        &mut self,
        meetings: impl Iterator<Item = ([&'a Arc<[f64]>; 2], bool)>,
        duel: Option<DuelKind>,
        spent: &mut Spent,
        mut hear: impl FnMut(&PairJob, &PairResult),
    ) -> Result<()> {
        let other_terms = |own: &Self| match duel {
            // Evaluation terms carry over, and a challenge at the target follows.
            Some(DuelKind::Trial) => own.trial(),
            Some(DuelKind::Check) => own.terms.check,
            _ => None,
        };
        let (other, stopwatch) = (other_terms(self), Stopwatch::start());
        let extended = |own: &Self| own.tuning.extended() + own.proof.extended();
        let (extended_before, mut jobs, mut samples) = (extended(self), Vec::new(), Vec::new());
        for ((sides, is_short), games) in meetings.zip((self.played.games..).step_by(2)) {
            let mut job = self.job(sides, games, duel, is_short)?;
            job.rules.limit = other.map_or(job.rules.limit, |(limit, _)| limit);
            jobs.push(job);
        }
        self.played.counters.extended_openings += extended(self) - extended_before;
        let (played, is_proof) = (
            &mut self.played,
            duel.is_some_and(DuelKind::judges_champion),
        );
        self.games.play_jobs(&jobs, |job, pair| {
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
                if self.terms.reads_scores
                    && !is_proof
                    && other.is_none()
                    && job.rules.cut.is_none()
                {
                    played.short_games.hear_whole(game);
                }
                played.games += 1;
            }
            hear(job, pair);
            Ok(true)
        })?;
        (self.child.as_ref()).inspect(|child| child.keep(&played.fits, samples, duel.is_some()));
        let (workers, count) = (self.games.arena.workers(), 2 * jobs.len() as u64);
        if !workers.is_empty() {
            played.counters.workers = workers;
        }
        if let Some((limit, _)) = other {
            *played.other_games.entry(limit.spec()).or_default() += count;
        }
        if let (Some(price), Some(DuelKind::Challenge | DuelKind::Trial)) =
            (&mut played.price, duel)
        {
            price.hear(other.is_some(), stopwatch.seconds(), count);
        }
        spent.add(count, other_terms(self).map_or(Cost::ONE, |(_, cost)| cost));
        Ok(())
    }
}

impl Judge for Tournament {
    fn score(&mut self, generation: &Generation, spent: &mut Spent) -> Result<Results> {
        self.tuning.begin_match();
        let candidates = generation.candidates.iter();
        let players: Vec<_> = candidates.map(|values| Arc::from(&values[..])).collect();
        // A first fit needs the results of whole games.
        let cuts = self.terms.cuts && !self.awaits_positions();
        let mut pairs = Vec::new();
        let meetings = (generation.pairings.iter().enumerate())
            .map(|(at, &(a, b))| ([&players[a], &players[b]], cuts && at >= generation.whole));
        self.play(meetings, None, spent, |job, pair| {
            pairs.push((
                pair.clone(),
                job.rules.cut.is_some(),
                job.opening.side_to_move() == Color::White,
            ));
        })?;
        Ok(self.played.short_games.read(&pairs))
    }

    fn duel(
        &mut self,
        sides: [&[f64]; 2],
        rounds: u64,
        kind: DuelKind,
        spent: &mut Spent,
    ) -> Result<Tally> {
        let (mut pairs, players) = (Pentanomial::default(), sides.map(Arc::from));
        let meetings = std::iter::repeat_n((players.each_ref(), false), rounds as usize);
        self.play(meetings, Some(kind), spent, |_, pair| {
            pairs.record(pair.half_points())
        })?;
        Ok(Tally::Pairs(pairs))
    }

    fn can_play(&mut self, sides: [&[f64]; 2], spent: &mut Spent) -> Result<bool> {
        let (mut is_sound, players) = (true, sides.map(Arc::from));
        let meeting = [(players.each_ref(), false)].into_iter();
        self.play(meeting, Some(DuelKind::Challenge), spent, |_, pair| {
            is_sound = pair.0.iter().all(|game| game.fault.is_none());
        })?;
        Ok(is_sound)
    }

    fn end_duel(&mut self, kind: DuelKind, tally: &Tally) -> Result<()> {
        if let (DuelKind::Trial, Some(probing)) = (kind, &mut self.played.fits.probing) {
            probing.hear_trial(tally);
        }
        Ok(())
    }

    fn fit(&mut self, outlook: Outlook, spent: &mut Spent) -> Result<Option<Fitting>> {
        // The kind of budget can change when a run is resumed.
        self.played.price = outlook.pace.map(|_| self.played.price.unwrap_or_default());
        if let Some((rounds, kind)) = self.rehearsal(&outlook) {
            self.duel([&outlook.parent; 2], rounds, kind, spent)?;
            return Ok(Some(Fitting::default()));
        }
        let cost = self.trial().map_or(Cost::ONE, |(_, cost)| cost);
        let (Some(child), Played { fits, counters, .. }) = (&self.child, &mut self.played) else {
            return Ok(None);
        };
        let run_jobs = &mut |jobs: &[_]| self.games.arena.probe(jobs);
        let fitting = child.step(fits, outlook, cost, (spent, counters.nodes), run_jobs)?;
        for fault in fitting.iter().flat_map(|fitting| &fitting.faults) {
            counters.faults.record(fault.kind.name());
            self.accounts.add(fault.to_string());
        }
        Ok(fitting)
    }

    fn claims(&self) -> Option<Vec<bool>> {
        Some((self.played.fits.probing.as_ref()?).claims(&self.child.as_ref()?.space))
    }

    fn save(&self) -> Judged {
        let mut played = self.played.clone();
        played.tuning = self.tuning.dealt();
        played.proofs.insert(self.book.clone(), self.proof.dealt());
        Judged::Games(Box::new(played))
    }
}
