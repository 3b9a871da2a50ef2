//! Games without chess: a landscape gives each weight set its true Elo, and chance does the rest.

use rand::Rng;
use rand_distr::StandardNormal;

use crate::base::space::{Parameter, Space};
use crate::base::streams::Stream;

const ELO_PER_LOGIT: f64 = 173.7;
/// Beyond this distance from its best value, a weight's loss grows in a straight line.
const KNEE: f64 = 8.0;
/// How much of its neighbour's error a weight feels as its own.
const COUPLING: f64 = 0.5;
/// The width of a bounded weight's range, which gives it a step of one.
const RANGE: f64 = 50.0;
/// The Elo of errors beyond which an evaluation's further errors drown in those it has.
const DROWNING: f64 = 200.0;

/// The recipe for a random landscape. Every weight starts at zero and has a step of one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Terrain {
    pub weights: usize,
    /// The Elo by which the start is below the optimum.
    pub deficit: f64,
    /// The deviation of the best values from the start, in steps.
    pub offset: f64,
    /// The deviation of the logarithm of the weights' sensitivities.
    pub spread: f64,
}

/// How one weight matters.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub best: f64,
    pub sensitivity: f64,
    /// How much more an error above the best value costs, and one below it less.
    pub skew: f64,
    pub coupled_to: Option<usize>,
    /// The error at which the loss on the cheaper side is half of all that it can be.
    pub plateau: Option<f64>,
    /// The least value, where there are bounds.
    pub min: Option<f64>,
}

/// The true strength of every weight set.
#[derive(Clone, Debug)]
pub(crate) struct Landscape {
    pub axes: Vec<Axis>,
    /// The share of drawn games between equals.
    pub draw_rate: f64,
    /// Whether the losses of the weights add up to less than their sum.
    pub errors_drown: bool,
}

fn normal(rng: &mut Stream) -> f64 {
    rng.sample(StandardNormal)
}

impl Axis {
    fn loss(&self, error: f64) -> f64 {
        let lean = self.skew * error.signum();
        let shape = match self.plateau {
            Some(width) if lean < 0.0 => 0.5 * error * error / (1.0 + (error / width).powi(2)),
            _ => KNEE * ((KNEE * KNEE + error * error).sqrt() - KNEE),
        };
        self.sensitivity * (1.0 + lean) * shape
    }

    fn within_bounds(&self, value: f64) -> f64 {
        self.min.map_or(value, |min| value.clamp(min, min + RANGE))
    }
}

impl Landscape {
    /// A smooth hill without bounds.
    pub fn random(terrain: Terrain, rng: &mut Stream) -> Self {
        let count = terrain.weights;
        let axis = |index| Axis {
            best: terrain.offset * normal(rng),
            sensitivity: libm::exp(terrain.spread * normal(rng)),
            skew: rng.random_range(-0.4..0.4),
            coupled_to: (count > 1).then(|| (index + rng.random_range(1..count)) % count),
            plateau: None,
            min: None,
        };
        let landscape = Self {
            axes: (0..count).map(axis).collect(),
            draw_rate: 0.2,
            errors_drown: false,
        };
        landscape.starting_at(terrain.deficit)
    }

    /// Like the terms of an evaluation: bounded, a fifth without effect, and errors that drown.
    pub fn evaluation(terrain: Terrain, rng: &mut Stream) -> Self {
        let mut landscape = Self::random(terrain, rng);
        landscape.errors_drown = true;
        for (index, axis) in landscape.axes.iter_mut().enumerate() {
            axis.min = Some(-RANGE * rng.random_range(0.3..0.7));
            axis.best = axis.within_bounds(axis.best);
            axis.sensitivity *= f64::from(index % 5 != 4);
        }
        landscape.starting_at(terrain.deficit)
    }

    /// Like the margins of a search: a cliff on the side that prunes too much, a plateau on the
    /// side that never prunes, and a third without effect.
    pub fn search(terrain: Terrain, rng: &mut Stream) -> Self {
        let mut landscape = Self::random(terrain, rng);
        for (index, axis) in landscape.axes.iter_mut().enumerate() {
            let (cliff, width) = (rng.random_range(0.15..0.5), rng.random_range(6.0..20.0));
            // The range lies mostly on the plateau, and so does a start that is far off.
            let error = match -axis.best {
                error if error < -0.5 * cliff * RANGE => -error,
                error => error,
            };
            axis.best = -error.min((1.0 - cliff) * RANGE);
            axis.min = Some((axis.best - cliff * RANGE).max(-RANGE));
            axis.skew = -rng.random_range(0.1..0.6);
            axis.plateau = Some(width);
            axis.sensitivity *= f64::from(index % 3 != 2) / (width * width);
            axis.coupled_to = axis.coupled_to.filter(|_| index % 4 == 0);
        }
        landscape.starting_at(terrain.deficit)
    }

    fn starting_at(mut self, deficit: f64) -> Self {
        self.set_deficit(&vec![0.0; self.axes.len()], deficit);
        self
    }

    /// Scales all sensitivities so that `weights` are `deficit` Elo below the optimum.
    pub fn set_deficit(&mut self, weights: &[f64], deficit: f64) {
        let drowned = f64::from(self.errors_drown) * 0.5 * deficit * deficit / DROWNING;
        let scale = (deficit + drowned) / self.losses(weights);
        for axis in &mut self.axes {
            axis.sensitivity *= scale;
        }
    }

    /// Real weights that start at zero, with steps of one.
    pub fn space(&self) -> Space {
        let parameter = |(index, axis): (usize, &Axis)| {
            let name = format!("w{index}");
            match axis.min {
                Some(min) => Parameter::real(name, 0.0, min, min + RANGE),
                None => Parameter {
                    given_step: Some(1.0),
                    ..Parameter::real(name, 0.0, f64::NEG_INFINITY, f64::INFINITY)
                },
            }
        };
        Space(self.axes.iter().enumerate().map(parameter).collect())
    }

    fn losses(&self, weights: &[f64]) -> f64 {
        let error = |index: usize| weights[index] - self.axes[index].best;
        let loss = |(index, axis): (usize, &Axis)| {
            axis.loss(error(index) + COUPLING * axis.coupled_to.map_or(0.0, error))
        };
        self.axes.iter().enumerate().map(loss).sum()
    }

    /// The Elo by which `weights` are below the optimum.
    pub fn deficit(&self, weights: &[f64]) -> f64 {
        let losses = self.losses(weights);
        if self.errors_drown {
            DROWNING * ((1.0 + 2.0 * losses / DROWNING).sqrt() - 1.0)
        } else {
            losses
        }
    }

    /// The score over two games, from 0 to 1, of a player who is `lead` Elo stronger.
    pub fn play_pair(&self, lead: f64, rng: &mut Stream) -> f64 {
        let expected = 1.0 / (1.0 + libm::exp(-lead / ELO_PER_LOGIT));
        // Draws can make up no more than the whole of the weaker side's score.
        let draw = (4.0 * self.draw_rate * expected * (1.0 - expected))
            .min(2.0 * expected.min(1.0 - expected));
        let mut game = || match rng.random::<f64>() {
            luck if luck < expected - draw / 2.0 => 0.5,
            luck if luck < expected + draw / 2.0 => 0.25,
            _ => 0.0,
        };
        game() + game()
    }

    /// For each pairing of `players`, the score of its first player.
    pub fn play(
        &self,
        players: &[Vec<f64>],
        pairings: &[(usize, usize)],
        rng: &mut Stream,
    ) -> Vec<f64> {
        let deficits: Vec<f64> = players.iter().map(|player| self.deficit(player)).collect();
        (pairings.iter())
            .map(|&(a, b)| self.play_pair(deficits[b] - deficits[a], rng))
            .collect()
    }
}
