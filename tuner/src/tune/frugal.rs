//! Few noisy scores: a surrogate names the champion, and the proof takes what the noise requires.
//!
//! Challenges of a round or two could tell nothing that the surrogate does not know.

use super::Tuning;
use super::strategy::{Generation, Results};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::ledger::Event;
use crate::base::stats::{risk, student_quantile};
use crate::base::streams::{Purpose, stream};
use crate::surrogate::Memory;

/// A budget that buys more evaluations is the strategy's, unless there are requirements to keep to.
const MOST_EVALUATIONS: f64 = 1000.0;
/// The fewest rounds of a proof, and the largest share of the budget.
const FEWEST_ROUNDS: u64 = 3;
const LARGEST_SHARE: f64 = 1.0 / 3.0;
/// The proof is to pass nine times in ten, if so much of the believed gain is real.
const REAL_SHARE: f64 = 0.6;
const BAD_LUCK: f64 = 1.28;

impl Tuning {
    /// A generation of the surrogate's, or the beginning of the proof. None if there is no surrogate any more.
    pub(super) fn consult(&mut self) -> Result<Option<Vec<Event>>> {
        let (schedule, course) = (&self.schedule, &mut self.course);
        let is_rich = schedule.buys(course, schedule.budget.total()) > MOST_EVALUATIONS;
        self.surrogate
            .take_if(|_| is_rich && self.requirements.is_empty());
        let Some(surrogate) = &mut self.surrogate else {
            return Ok(None);
        };
        let (is_first, mut candidates) = (course.ledger.generations == 0, Vec::new());
        let most = LARGEST_SHARE * schedule.buys(course, schedule.allowance(course)) / 2.0;
        let rounds = proof_rounds(&surrogate.memory, risk(course.attempts + 1), most as u64);
        let left = schedule.buys(course, schedule.left(course)) as u64;
        let room = left.saturating_sub(2 * rounds) as usize;
        if room == 0 && !is_first {
            let is_timed = matches!(schedule.budget, Budget::Time(_));
            return Ok(Some(self.begin_proof(if is_timed {
                rounds
            } else {
                left / 2
            })));
        }
        if is_first {
            // As a rule these are the same, and so show the noise.
            candidates = vec![self.start.clone(), course.champion.values.clone()];
            surrogate.begin_at(&course.champion.values);
        }
        let mut rng = stream(self.seed, Purpose::Breeding, course.ledger.generations, 0);
        let breach = |values: &[f64]| self.requirements.breach(values);
        candidates.extend(surrogate.ask(&breach, &mut rng));
        if candidates.is_empty() {
            candidates.push(course.champion.values.clone());
        }
        candidates.truncate(if room > 0 { room } else { usize::MAX });
        let generation = Generation {
            candidates,
            pairings: Vec::new(),
            whole: 0,
        };
        if let Results::Values(values) = self.judge.score(&generation, &mut course.ledger.spent)? {
            for (candidate, value) in generation.candidates.iter().zip(values) {
                surrogate.tell(
                    candidate,
                    Vec::from_iter(value.is_finite().then_some(-value)),
                );
            }
        }
        surrogate.settle(&breach, &mut rng);
        course.ledger.generations += 1;
        course.challenged_at = course.ledger.generations;
        course.champion.generation = course.ledger.generations;
        course.champion.values.clone_from(&surrogate.memory.best);
        self.strategy.adopt(&course.champion.values);
        Ok(Some(vec![Event::Generation {
            mutation_size: surrogate.mutation_size(),
            believed_gain: None,
            parent: (course.ledger.claim_path_point()).then(|| course.champion.values.clone()),
            value: None,
        }]))
    }
}

/// The rounds that a proof at this `risk` needs, up to the `most`.
fn proof_rounds(memory: &Memory, risk: f64, most: u64) -> u64 {
    let is_enough = |&rounds: &u64| {
        let freedom = (rounds - 1) as f64;
        let bar = student_quantile(1.0 - risk, freedom);
        // Rounds that all end alike count as if their spread were the lead itself.
        (!memory.has_repeated || bar < freedom.sqrt())
            && REAL_SHARE * memory.clarity > (bar + BAD_LUCK) * (2.0 / rounds as f64).sqrt()
    };
    let tried = std::iter::successors(Some(FEWEST_ROUNDS), |rounds| Some(rounds + 1 + rounds / 8));
    let enough = tried.take_while(|&rounds| rounds < most).find(is_enough);
    enough.unwrap_or(most.max(FEWEST_ROUNDS))
}
