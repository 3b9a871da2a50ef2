//! Workers that only wait as long as a pair takes, to measure what one coordinator can keep busy.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use rand::Rng;

use super::Coordinator;
use super::link::Link;
use super::wire::Outcome;
use super::worker::Crew;
use crate::base::error::Result;
use crate::base::streams::{Purpose, stream};
use crate::chess::arena::{GameResult, PairResult, Server, WorkerLog};
use crate::chess::game::Ending;

/// Each simulated machine has a connection of its own.
const CORES_PER_MACHINE: usize = 32;

pub(crate) struct Crowd {
    _machines: Vec<Crew>,
    busy_micros: Arc<AtomicU64>,
}

impl Crowd {
    /// Joins the coordinator's run with `cores`, whose pairs take from half to one and a half times `pair_time`.
    pub fn join(
        coordinator: &mut Coordinator,
        server: &Server,
        weights: usize,
        cores: usize,
        pair_time: Duration,
    ) -> Result<Self> {
        coordinator.trust_all();
        let (busy_micros, pairs) = (Arc::new(AtomicU64::new(0)), Arc::new(AtomicU64::new(0)));
        let silent: WorkerLog = Arc::new(|_| {});
        let machine = |first_core: usize| {
            let threads = CORES_PER_MACHINE.min(cores - first_core);
            let crew = Crew::start(
                Link::connect(server, &silent)?,
                format!("simulated-{first_core}"),
                threads,
                Arc::clone(&silent),
            )?;
            let (busy_micros, pairs) = (Arc::clone(&busy_micros), Arc::clone(&pairs));
            let wait = move |_| {
                let mut rng = stream(
                    0,
                    Purpose::Simulation,
                    0,
                    pairs.fetch_add(1, Ordering::Relaxed),
                );
                let time = pair_time.mul_f64(rng.random_range(0.5..1.5));
                std::thread::sleep(time);
                busy_micros.fetch_add(time.as_micros() as u64, Ordering::Relaxed);
                Ok(Outcome::Pair(Box::new(result_with(
                    rng.random_range(0..=2),
                ))))
            };
            crew.join(coordinator.run, vec![weights], Box::new(wait));
            Ok(crew)
        };
        let machines = (0..cores)
            .step_by(CORES_PER_MACHINE)
            .map(machine)
            .collect::<Result<_>>()?;
        Ok(Self {
            _machines: machines,
            busy_micros,
        })
    }

    /// The time that all cores together have spent on pairs.
    pub fn busy_time(&self) -> Duration {
        Duration::from_micros(self.busy_micros.load(Ordering::Relaxed))
    }
}

/// A pair in whose first game White scores so many half points, and whose second is drawn.
pub(super) fn result_with(white_half_points: u8) -> PairResult {
    let game = |white_half_points| GameResult {
        white_half_points,
        ending: Ending::Checkmate,
        scores: Vec::new(),
        nodes: 0,
        fault: None,
        positions: Vec::new(),
        moves: Vec::new(),
    };
    PairResult([game(white_half_points), game(1)])
}
