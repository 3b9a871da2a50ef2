//! Games without chess: a landscape gives each weight set its true Elo, and chance does the rest.

use rand::Rng;
use rand_distr::StandardNormal;

use crate::space::{Parameter, Space};
use crate::streams::Stream;

const ELO_PER_LOGIT: f64 = 173.7;
/// Beyond this distance from its best value, a weight's loss grows in a straight line.
const KNEE: f64 = 8.0;
/// How much of its neighbour's error a weight feels as its own.
const COUPLING: f64 = 0.5;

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
}

/// The true strength of every weight set.
#[derive(Clone, Debug)]
pub(crate) struct Landscape {
    pub axes: Vec<Axis>,
    /// The share of drawn games between equals.
    pub draw_rate: f64,
}

impl Landscape {
    pub fn random(terrain: Terrain, rng: &mut Stream) -> Self {
        let count = terrain.weights;
        let axis = |index| Axis {
            best: terrain.offset * rng.sample::<f64, _>(StandardNormal),
            sensitivity: libm::exp(terrain.spread * rng.sample::<f64, _>(StandardNormal)),
            skew: rng.random_range(-0.4..0.4),
            coupled_to: (count > 1).then(|| (index + rng.random_range(1..count)) % count),
        };
        let mut landscape = Self {
            axes: (0..count).map(axis).collect(),
            draw_rate: 0.2,
        };
        landscape.set_deficit(&vec![0.0; count], terrain.deficit);
        landscape
    }

    /// Scales all sensitivities so that `weights` are `deficit` Elo below the optimum.
    pub fn set_deficit(&mut self, weights: &[f64], deficit: f64) {
        let scale = deficit / self.deficit(weights);
        for axis in &mut self.axes {
            axis.sensitivity *= scale;
        }
    }

    /// Unbounded real weights that start at zero, with steps of one.
    pub fn space(&self) -> Space {
        let parameter = |index| Parameter {
            given_step: Some(1.0),
            ..Parameter::real(format!("w{index}"), 0.0, f64::NEG_INFINITY, f64::INFINITY)
        };
        Space((0..self.axes.len()).map(parameter).collect())
    }

    /// The Elo by which `weights` are below the optimum.
    pub fn deficit(&self, weights: &[f64]) -> f64 {
        let error = |index: usize| weights[index] - self.axes[index].best;
        let loss = |(index, axis): (usize, &Axis)| {
            let z = error(index) + COUPLING * axis.coupled_to.map_or(0.0, error);
            let pseudo_huber = KNEE * ((KNEE * KNEE + z * z).sqrt() - KNEE);
            axis.sensitivity * (1.0 + axis.skew * z.signum()) * pseudo_huber
        };
        self.axes.iter().enumerate().map(loss).sum()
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
