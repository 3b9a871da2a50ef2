//! `bench evidence`: what a processor-second tells of the weights' slopes, in whole games and in short ones.
//!
//! Each kind has its own twins around the start, so that the two share no luck. A weight's slope in standard
//! errors has a square of one by luck alone, and what the squares exceed that by is the information.

use std::fmt;

use serde::{Deserialize, Serialize};
use statrs::statistics::Statistics;

use super::result_cache::{ResultCache, timed};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::stats::student_quantile;
use crate::base::streams::{Purpose, stream};
use crate::plan::config::flags::TuneFlags;
use crate::run::Resources;
use crate::tune::Judged;
use crate::tune::strategy::{Generation, Kind, Results, pair_scores, pairs_per_generation};

/// The two kinds take turns so often, so that a machine's changing speed favours neither.
const BLOCKS: u64 = 12;

/// Sums over the pairs of one kind.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Sums {
    /// For each weight: of the twins' gap times their lead, and of the square of that.
    slopes: Vec<[f64; 2]>,
    seconds: f64,
}

#[derive(Serialize)]
pub(crate) struct Evidence {
    /// The information in a processor-minute of whole games' results.
    whole: Estimate,
    /// That in short games as a multiple of it, counting only what points the same way.
    multiple: Estimate,
    /// The cosine between the slopes that the two kinds show.
    agreement: Estimate,
    /// The time of short games, as a share of that of as many whole ones.
    time: Estimate,
}

/// With half its 95% interval.
#[derive(Serialize)]
struct Estimate {
    value: f64,
    error: f64,
}

pub(crate) fn run(flags: TuneFlags, resources: &Resources) -> Result<Evidence> {
    let (plan, cache) = ResultCache::open(flags)?;
    let Budget::Count(games) = plan.budget else {
        return Err(Error::input("this benchmark has a length in games").hint("give --games"));
    };
    let each = (games / BLOCKS / 2)
        .div_ceil(pairs_per_generation(Kind::Heir, &plan.config().method) as u64);
    let (mut heir, mut judged, mut blocks) = (plan.strategy(Kind::Heir)?, [None, None], Vec::new());
    for block in 0..BLOCKS {
        let mut both = <[Sums; 2]>::default();
        for (at, name) in ["whole", "short"].into_iter().enumerate() {
            let rng = &mut stream(plan.seed, Purpose::Breeding, block, at as u64);
            let generations: Vec<_> = (0..each).map(|_| heir.ask(0.0, rng)).collect();
            let mut plan = plan.clone();
            plan.edit(|config| {
                (config.method.short_games, config.fitted_child) = (Some(at == 1), Some(false));
                config.seed.iter_mut().for_each(|seed| seed.0 ^= at as u64);
                Ok(())
            })?;
            let mut state: Option<Judged> = judged[at].take();
            (both[at], judged[at]) = cache.kept(&format!("{name}-{block}"), || {
                let (results, seconds) =
                    timed(|| resources.score(&plan, &generations, &mut state))?;
                Ok((
                    Sums {
                        slopes: slopes(&generations, &results),
                        seconds,
                    },
                    state,
                ))
            })?;
        }
        blocks.push(both);
    }
    Ok(Evidence::of(&blocks))
}

fn slopes(generations: &[Generation], results: &[Results]) -> Vec<[f64; 2]> {
    let mut sums = Vec::new();
    for (generation, results) in generations.iter().zip(results) {
        let pairs = generation
            .pairings
            .iter()
            .zip(pair_scores(generation, results));
        // The parent's meetings show no slope.
        for (&(a, b), score) in pairs.filter(|((a, _), _)| *a > 0) {
            let twins = generation.candidates[a]
                .iter()
                .zip(&generation.candidates[b]);
            sums.resize(twins.len(), [0.0; 2]);
            for ([sum, squares], (first, second)) in sums.iter_mut().zip(twins) {
                let product = (first - second) * (score - 0.5);
                (*sum, *squares) = (*sum + product, *squares + product * product);
            }
        }
    }
    sums
}

/// The fields of [`Evidence`].
fn figures<'a>(blocks: impl Iterator<Item = &'a [Sums; 2]> + Clone) -> [f64; 4] {
    let [whole, short] = [0, 1].map(|kind| {
        let all = blocks.clone().map(|both| &both[kind]);
        let clarity = |at: usize| {
            let [sum, squares] =
                [0, 1].map(|part| all.clone().map(|one| one.slopes[at][part]).sum::<f64>());
            (squares > 0.0).then(|| sum / squares.sqrt())
        };
        let count = all.clone().map(|one| one.slopes.len()).min().unwrap_or(0);
        (
            Vec::from_iter((0..count).map(clarity)),
            all.clone().map(|one| one.seconds).sum::<f64>(),
        )
    });
    let both = || whole.0.iter().zip(&short.0).filter_map(|(a, b)| a.zip(*b));
    let own: f64 = both().map(|(whole, _)| whole * whole - 1.0).sum();
    let other: f64 = both().map(|(_, short)| short * short - 1.0).sum();
    let (shared, time) = (
        both().map(|(whole, short)| whole * short).sum::<f64>(),
        short.1 / whole.1,
    );
    [
        60.0 * own / whole.1,
        (shared / own).powi(2) / time,
        shared / (own * other).sqrt(),
        time,
    ]
}

impl Evidence {
    /// The errors come from leaving out one block at a time.
    fn of(blocks: &[[Sums; 2]]) -> Self {
        let without = |left: usize| figures(blocks[..left].iter().chain(&blocks[left + 1..]));
        let (others, count): (Vec<_>, _) = (
            (0..blocks.len()).map(without).collect(),
            blocks.len() as f64,
        );
        let values = figures(blocks.iter());
        let [whole, multiple, agreement, time] = std::array::from_fn(|at| {
            let spread = others.iter().map(|one| one[at]).std_dev() * (count - 1.0) / count.sqrt();
            Estimate {
                value: values[at],
                error: student_quantile(0.975, count - 1.0) * spread,
            }
        });
        Self {
            whole,
            multiple,
            agreement,
            time,
        }
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = [
            (
                &self.whole,
                "information in a processor-minute of whole games",
            ),
            (&self.multiple, "times as much in short games"),
            (
                &self.agreement,
                "cosine between the slopes that the two show",
            ),
            (&self.time, "of the time for as many games"),
        ];
        let lines = lines
            .map(|(Estimate { value, error }, what)| format!("{value:7.2} ± {error:<5.2} {what}"));
        out.write_str(&lines.join("\n"))
    }
}

#[test]
fn twice_the_clarity_in_half_the_time_is_eight_times_the_information_unless_it_points_askew() {
    let sums = |slopes: [f64; 2], seconds| Sums {
        slopes: slopes.map(|one| [one, 1.0]).into(),
        seconds,
    };
    let multiple = |short| figures([[sums([100.0, 0.0], 60.0), sums(short, 30.0)]].iter())[1];
    assert!((multiple([200.0, 0.0]) - 8.0).abs() < 0.01 && multiple([0.0, 200.0]) == 0.0);
}
