//! The strategies of both kinds of run under one name, and how a plan's is built.

use std::sync::LazyLock;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use serde::{Deserialize, Deserializer, Serialize};

use super::{Exact, Plan, Task};
use crate::base::error::Result;
use crate::base::ledger::Portrait;
use crate::base::space::{Favours, Plain};
use crate::base::streams::Stream;
use crate::minimize::{self, Search};
use crate::surrogate::Surrogate;
use crate::tune::strategy::{self, Generation, Results, Strategy};

const CHILDREN_ON_TIME: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub(crate) enum Kind {
    Tune(strategy::Kind),
    Minimize(minimize::Kind),
}

impl Kind {
    pub const HEIR: Self = Self::Tune(strategy::Kind::Heir);
    pub const CLASSIC: Self = Self::Tune(strategy::Kind::Classic);
    pub const PORTFOLIO: Self = Self::Minimize(minimize::Kind::Portfolio);
    pub const RESTARTS: Self = Self::Minimize(minimize::Kind::Restarts);
}

impl ValueEnum for Kind {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Kind>> = LazyLock::new(|| {
            let noisy = strategy::Kind::value_variants().iter().copied();
            let exact = minimize::Kind::value_variants().iter().copied();
            (noisy.map(Kind::Tune).chain(exact.map(Kind::Minimize))).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        match self {
            Self::Tune(kind) => kind.to_possible_value(),
            Self::Minimize(kind) => kind.to_possible_value(),
        }
    }
}

impl<'de> Deserialize<'de> for Kind {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let name = String::deserialize(from)?;
        Self::from_str(&name, false).map_err(|_| {
            let known = Self::value_variants().iter().map(|one| format!("`{one}`"));
            let known = known.collect::<Vec<_>>().join(", ");
            serde::de::Error::custom(format!("unknown variant `{name}`, expected one of {known}"))
        })
    }
}

impl std::fmt::Display for Kind {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(out)
    }
}

impl Plan {
    /// The strategy of a run of tuning, standing at the start.
    pub fn strategy(&self, kind: strategy::Kind) -> Result<Box<dyn Strategy>> {
        strategy::on_any_scale(&self.space, kind, &self.config.method)
    }

    /// What spends the first evaluations of a score under its usual strategy.
    pub fn surrogate(&self) -> Option<Surrogate> {
        match (&self.task, self.kind) {
            (Task::Noisy(_), Kind::HEIR) | (Task::Exact(Exact::Score(_)), Kind::PORTFOLIO) => {
                Surrogate::new(&self.space, !self.task.is_exact(), self.children())
            }
            _ => None,
        }
    }

    /// Few candidates at a time save evaluations, but not time.
    fn children(&self) -> Option<usize> {
        let on_time = self.config.time.map(|_| CHILDREN_ON_TIME);
        self.config.method.children.or(on_time)
    }

    /// The search for exact scores, standing at the start, and the parameters as it sees them.
    pub fn search(&self) -> Result<(Option<Box<dyn Search>>, Plain)> {
        let (plain, settings) = (Plain::new(&self.space, Favours::EXACT), &self.config.method);
        let search = match self.kind {
            Kind::Minimize(kind) => kind.build(&plain.space, self.children()),
            Kind::Tune(kind) => {
                Some(Box::new(Bred(strategy::build(kind, &plain.space, settings)?, None)) as _)
            }
        };
        Ok((search, plain))
    }
}

/// A strategy for games as a search for exact scores, with the generation in play.
struct Bred(Box<dyn Strategy>, Option<Generation>);

impl Search for Bred {
    fn ask(&mut self, progress: f64, rng: &mut Stream) -> Vec<Vec<f64>> {
        self.1.insert(self.0.ask(progress, rng)).candidates.clone()
    }

    fn tell(&mut self, _: &[Vec<f64>], values: &[f64]) {
        // It can learn only from a whole generation.
        if let Some(whole) = (self.1.take()).filter(|one| one.candidates.len() == values.len()) {
            self.0.tell(&whole, &Results::Values(values.to_vec()));
        }
    }

    fn adopt(&mut self, parent: &[f64]) {
        self.0.adopt(parent);
    }

    fn kick(&mut self, best: &[f64], rng: &mut Stream) {
        self.0.kick(best, rng);
    }

    fn portrait(&self) -> Portrait {
        self.0.portrait()
    }

    fn save(&self) -> serde_json::Value {
        self.0.save()
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<()> {
        self.0.restore(state)
    }
}

#[test]
fn exact_searches_find_the_best_choice_and_cross_orders_of_magnitude() {
    use crate::base::streams::{Purpose, stream};
    // The best choice lies beyond the worst ones, where no walk from index to index would lead.
    let score = |values: &[f64]| {
        let distance = |value: f64, best: f64| libm::log10(value / best).abs();
        [0.0, -60.0, -60.0, 60.0, -60.0][values[2] as usize]
            - 40.0 * (distance(values[0], 1e-4) + distance(values[1], 200.0))
    };
    for kind in ["portfolio", "adaptive", "classic"] {
        let text = format!(
            "closure = true
strategy = '{kind}'
[parameters]
rate = {{ value = 0.1, min = 1e-7, max = 10, scale = 'log' }}
size = {{ value = 2, min = 1, max = 4096, scale = 'log', integer = true }}
choice = {{ value = 'a', choices = ['a', 'b', 'c', 'd', 'e'] }}"
        );
        let plan = Plan::new(super::Config::parse("".as_ref(), text).unwrap()).unwrap();
        let (search, plain) = plan.search().unwrap();
        let (mut search, mut best) = (search.unwrap(), plan.space.start());
        for number in 0..400 {
            let mut rng = stream(1000, Purpose::Breeding, number, 0);
            if search.portrait().has_converged {
                search.kick(&plain.plain_values(&best), &mut rng);
            }
            let asked = search.ask(number as f64 / 400.0, &mut rng);
            let candidates: Vec<_> = asked.iter().map(|one| plain.values(one)).collect();
            search.tell(
                &asked,
                &Vec::from_iter(candidates.iter().map(|one| score(one))),
            );
            for candidate in candidates {
                assert_eq!(plan.space.nearest(&candidate), candidate);
                if score(&candidate) > score(&best) {
                    best = candidate;
                }
            }
        }
        assert!(score(&best) > 57.0, "{kind}: {best:?}");
    }
}
