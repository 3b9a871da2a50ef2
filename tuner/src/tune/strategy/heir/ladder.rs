//! Tunes for a target with the help of cheaper limits. Each rung has a line of its own, which
//! hints to the next dearer one where the best values are. The target's line gives the parent.

use serde::{Deserialize, Serialize};

use super::belief::{Belief, Hint};
use super::{Heir, Lessons};
use crate::base::error::Result;
use crate::base::space::Space;
use crate::base::streams::Stream;
use crate::tune::strategy::{Generation, Insight, Results, Settings, Strategy, mutation, stored};

/// The share of the games' cost that goes to cheaper rungs if none of their hints holds, and if all do.
const CHEAP_SHARES: [f64; 2] = [0.1, 0.9];
/// Even a best value that carries over moves by this share of its distance from the origin.
const DRIFT: f64 = 0.1;

pub(in crate::tune::strategy) struct Ladder {
    /// The target's first, and the cheapest last.
    lines: Vec<Heir>,
    /// For each rung, what a pair costs and what has been spent, in pairs at the target.
    costs: Vec<f64>,
    spent: Vec<f64>,
    /// Of the generation in play.
    rung: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "version")]
enum Stored {
    #[serde(rename = "ladder-1")]
    V1 {
        lines: Vec<serde_json::Value>,
        spent: Vec<f64>,
    },
}

impl Ladder {
    pub fn new(space: &Space, settings: &Settings) -> Self {
        let costs = [&[1.0], &settings.rung_costs[..]].concat();
        Self {
            lines: costs.iter().map(|_| Heir::new(space, settings)).collect(),
            spent: vec![0.0; costs.len()],
            costs,
            rung: 0,
        }
    }

    /// From the bottom, the first rung that has not had its share beside the one above it.
    fn due_rung(&self) -> usize {
        let mut due = 0;
        for rung in 1..self.lines.len() {
            let below: f64 = self.spent[rung..].iter().sum();
            let share = cheap_share(
                &self.lines[rung - 1],
                self.costs[rung] / self.costs[rung - 1],
            );
            if below > share * (below + self.spent[rung - 1]) {
                break;
            }
            due = rung;
        }
        due
    }

    /// Brings the hints of every line up to date. With `sigma`, those above `from` follow them.
    fn pass_hints(&mut self, from: usize, sigma: Option<&[f64]>) {
        for rung in (1..self.lines.len()).rev() {
            let (above, below) = self.lines.split_at_mut(rung);
            let (dearer, cheaper) = (&mut above[rung - 1], &below[0]);
            if cheaper.cycle.size == 0.0 {
                dearer.model.hints.clear();
                continue;
            }
            if dearer.cycle.results == 0.0 && sigma.is_some() {
                // Until it has played, it knows no more of the landscape's scale than this.
                dearer.model.prior.mean_h = cheaper.model.prior.mean_h;
                dearer.model.prior.distance = cheaper.model.prior.distance;
                dearer.cycle.size = cheaper.cycle.size;
            }
            dearer.model.hints = hints(cheaper, dearer);
            dearer.believe();
            if let Some(sigma) = sigma.filter(|_| rung <= from) {
                dearer.breed_heir(sigma);
            }
        }
    }
}

fn hints(cheaper: &Heir, dearer: &Heir) -> Vec<Hint> {
    let found = dearer.in_steps(&cheaper.parent).into_iter();
    let hint = |(best, belief): (f64, &Belief)| Hint {
        best,
        variance: belief.deviation().powi(2)
            + (DRIFT * best).powi(2)
            + (DRIFT / 2.0 * cheaper.cycle.size).powi(2),
    };
    found.zip(&cheaper.model.beliefs).map(hint).collect()
}

/// The share of its own and all cheaper games that a line leaves to those, which cost `cost` times as much.
fn cheap_share(line: &Heir, cost: f64) -> f64 {
    let carry = &line.model.carry;
    let trust = carry.iter().sum::<f64>() / carry.len().max(1) as f64;
    let [least, most] = CHEAP_SHARES;
    (least + (most - least) * trust * trust.sqrt()) * (1.0 - cost)
}

impl Ladder {
    fn has_converged(&self) -> bool {
        self.lines[0].has_converged()
    }

    fn mutation_size(&self) -> f64 {
        self.lines[0].mutation_size()
    }

    fn insights(&self) -> Option<Vec<Insight>> {
        self.lines[0].insights()
    }
}

impl Strategy for Ladder {
    fn ask(&mut self, progress: f64, rng: &mut Stream) -> Generation {
        self.lines
            .iter_mut()
            .for_each(|line| line.progress = progress);
        self.rung = self.due_rung();
        self.lines[self.rung].outlay = Some(self.spent.iter().sum());
        self.lines[self.rung].ask(progress, rng)
    }

    fn rung(&self) -> usize {
        self.rung
    }

    fn tell(&mut self, generation: &Generation, results: &Results) {
        self.spent[self.rung] += self.costs[self.rung] * generation.pairings.len() as f64;
        self.lines[self.rung].tell(generation, results);
        let sigma = self.lines[self.rung].plan.sigma.clone();
        self.pass_hints(self.rung, Some(&sigma));
    }

    fn parent(&self) -> Vec<f64> {
        self.lines[0].parent()
    }

    fn adopt(&mut self, parent: &[f64]) {
        let old = self.parent();
        (self.lines.iter_mut()).for_each(|line| line.adopt_changes(&old, parent));
        self.pass_hints(0, None);
    }

    fn kick(&mut self, best: &[f64], rng: &mut Stream) {
        let parent = mutation::kicked(&self.lines[0].space, best, rng);
        (self.lines.iter_mut()).for_each(|line| line.restart(parent.clone()));
        self.spent.fill(0.0);
    }

    fn pools_evidence(&self) -> bool {
        true
    }

    fn lessons(&self) -> Vec<Lessons> {
        self.lines.iter().map(Lessons::of).collect()
    }

    fn inherit(&mut self, parent: &[f64], lessons: &[Option<Lessons>]) {
        for (rung, line) in self.lines.iter_mut().enumerate() {
            line.inherit(parent, lessons.get(rung..).unwrap_or_default());
        }
        self.pass_hints(0, None);
    }

    fn portrait(&self) -> crate::base::ledger::Portrait {
        crate::base::ledger::Portrait {
            parent: self.parent(),
            mutation_size: self.mutation_size(),
            has_converged: self.has_converged(),
            insights: self.insights().unwrap_or_default(),
        }
    }

    fn save(&self) -> serde_json::Value {
        stored::write(&Stored::V1 {
            lines: self.lines.iter().map(Heir::save).collect(),
            spent: self.spent.clone(),
        })
    }

    fn restore(&mut self, state: serde_json::Value) -> Result<()> {
        let Stored::V1 { lines, spent } = stored::read(state)?;
        if [lines.len(), spent.len()] != [self.lines.len(); 2] {
            return Err(stored::damaged("it has other rungs than the run"));
        }
        (self.lines.iter_mut().zip(lines)).try_for_each(|(line, state)| line.restore(state))?;
        self.spent = spent;
        self.pass_hints(0, None);
        Ok(())
    }
}
