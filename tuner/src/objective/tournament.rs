//! Scores weights by games.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Counters, Objective, ObjectiveState, Stage};
use crate::base::error::{Error, Result};
use crate::base::stats::{Pentanomial, Tally};
use crate::chess::arena::{Entrant, Keep, LABEL_STEPS, Match};
use crate::chess::game::{Fault, Limit};
use crate::chess::openings::{Book, Dealt, OpeningSampler, OpeningSplit};
use crate::chess::probing::{ProbeJob, ProbeResult};
use crate::strategy::{Generation, Results};
use crate::texel::Sample;

const MOST_POSITIONS_PER_GAME: u64 = 32;
/// Later games give fewer positions each, so that those kept come from ever more games.
const POSITIONS_TIMES_GAMES: u64 = 1_000_000;
/// Every checkpoint holds the keys of the proofs' openings, up to so many.
const MOST_PROOF_OPENINGS: usize = 25_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct TournamentState {
    pub tuning: Dealt,
    /// By the book's fingerprint, since `prove` may bring another.
    pub proofs: BTreeMap<String, Dealt>,
    /// The keys of the first openings of the proofs, since two books can share lines.
    pub proof_openings: Vec<u64>,
    pub games: u64,
}

pub(crate) struct Tournament {
    games: Match,
    /// Of each rung, from the target down.
    limits: Vec<Limit>,
    book: String,
    tuning: OpeningSampler,
    proof: OpeningSampler,
    state: TournamentState,
    counters: Counters,
    faults: Vec<String>,
    /// Labelled positions from the games of tuning; absent unless they are wanted.
    samples: Option<Vec<Sample>>,
}

impl Tournament {
    pub fn new(
        games: Match,
        limits: Vec<Limit>,
        book: Arc<Book>,
        seed: u64,
        keeps_positions: bool,
    ) -> Self {
        Self {
            games,
            limits,
            book: book.fingerprint.to_string(),
            tuning: OpeningSampler::new(Arc::clone(&book), seed, OpeningSplit::Tuning),
            proof: OpeningSampler::new(book, seed, OpeningSplit::Proof),
            state: TournamentState::default(),
            counters: Counters::default(),
            faults: Vec::new(),
            samples: keeps_positions.then(Vec::new),
        }
    }

    /// The first player's half points in each pairing.
    fn play(
        &mut self,
        players: &[Arc<[f64]>],
        pairings: &[(usize, usize)],
        stage: Stage,
    ) -> Result<Vec<u8>> {
        let (openings, keeps_positions) = match stage {
            Stage::Tuning => (&mut self.tuning, self.samples.is_some()),
            Stage::Proof => (&mut self.proof, false),
        };
        let meeting = |(&(first, second), games): (&(usize, usize), u64)| {
            let entrant = |index: usize| Entrant {
                engine: 0,
                values: Arc::clone(&players[index]),
            };
            let most = (POSITIONS_TIMES_GAMES / games.max(1)).clamp(2, MOST_POSITIONS_PER_GAME);
            let keep = keeps_positions.then_some(Keep::Positions(most as usize));
            ([first, second].map(entrant), keep.unwrap_or(Keep::Nothing))
        };
        let meetings = pairings.iter().zip((self.state.games..).step_by(2));
        let (extended_before, mut half_points) = (openings.extended(), Vec::new());
        self.games
            .play(openings, meetings.map(meeting), |job, pair| {
                let played = &mut self.state.proof_openings;
                if stage == Stage::Proof && played.len() < MOST_PROOF_OPENINGS {
                    played.push(job.opening.key());
                }
                self.counters.record(pair);
                for game in &pair.0 {
                    self.faults
                        .extend(game.fault.as_ref().map(ToString::to_string));
                    let sample = |&(position, label)| Sample {
                        position,
                        white_score: f32::from(label) / LABEL_STEPS,
                        game: self.state.games as u32,
                    };
                    if let Some(samples) = &mut self.samples {
                        samples.extend(game.positions.iter().map(sample));
                    }
                    self.state.games += 1;
                }
                half_points.push(pair.half_points());
                Ok(true)
            })?;
        self.counters.extended_openings += openings.extended() - extended_before;
        let workers = self.games.arena.workers();
        if !workers.is_empty() {
            self.counters.workers = workers;
        }
        Ok(half_points)
    }
}

impl Objective for Tournament {
    fn cost(&self, generation: &Generation) -> u64 {
        2 * generation.pairings.len() as u64
    }

    fn score(&mut self, generation: &Generation) -> Result<Results> {
        self.tuning.begin_match();
        let candidates = generation.candidates.iter();
        let players: Vec<_> = candidates.map(|values| Arc::from(&values[..])).collect();
        let half_points = self.play(&players, &generation.pairings, Stage::Tuning)?;
        let scores = half_points.iter().map(|&points| f64::from(points) / 4.0);
        Ok(Results::Pairs(scores.collect()))
    }

    fn duel(&mut self, sides: [&[f64]; 2], rounds: u64, stage: Stage) -> Result<Tally> {
        let (mut pairs, pairings) = (Pentanomial::default(), vec![(0, 1); rounds as usize]);
        for half_points in self.play(&sides.map(Arc::from), &pairings, stage)? {
            pairs.record(half_points);
        }
        Ok(Tally::Pairs(pairs))
    }

    fn set_rung(&mut self, rung: usize) {
        self.games.rules.limit = self.limits[rung];
    }

    fn probe(&mut self, jobs: &[ProbeJob]) -> Result<Vec<ProbeResult>> {
        self.games.arena.probe(jobs)
    }

    fn count_faults(&mut self, faults: Vec<Fault>) {
        for fault in faults {
            self.counters.record_fault(fault.kind.name());
            self.faults.push(fault.to_string());
        }
    }

    fn counters(&self) -> &Counters {
        &self.counters
    }

    fn take_faults(&mut self) -> Vec<String> {
        std::mem::take(&mut self.faults)
    }

    fn take_samples(&mut self) -> Vec<Sample> {
        (self.samples.as_mut().map(std::mem::take)).unwrap_or_default()
    }

    fn save(&self) -> ObjectiveState {
        let mut state = self.state.clone();
        state.tuning = self.tuning.dealt();
        state.proofs.insert(self.book.clone(), self.proof.dealt());
        ObjectiveState::Tournament(state)
    }

    fn restore(&mut self, state: ObjectiveState, counters: Counters) -> Result<()> {
        let ObjectiveState::Tournament(state) = state else {
            return Err(Error::input("the saved tournament is unreadable"));
        };
        let of_book = state.proofs.get(&self.book).copied();
        self.tuning.restore(state.tuning)?;
        self.proof.avoid(state.proof_openings.iter().copied());
        (self.state, self.counters) = (state, counters);
        self.proof.restore(of_book.unwrap_or_default())
    }
}
