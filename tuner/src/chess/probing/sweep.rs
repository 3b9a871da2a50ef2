//! Finds what each parameter adds to each score, with far fewer probes than parameters.
//!
//! The parameters go from one set of values to another, one after the other. Where a position has
//! the same score at both ends of a stretch of that way, no parameter of the stretch acts in it.
//! Otherwise one probe in between tells of both halves. Each change is thus the difference of two
//! real scores, so rounding does not add up, and a nonlinear term is never blamed on a bystander.

use serde::{Deserialize, Serialize};

use super::{Readings, Tree};
use crate::base::error::Result;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Sweep {
    pub ends: [Vec<f64>; 2],
    pub tree: Tree,
    /// A change of score up to this is noise.
    pub tolerance: f32,
}

/// A stretch of the tree's leaves, with the scores at its ends of the positions that it changes.
struct Stretch {
    leaves: std::ops::Range<usize>,
    fork: usize,
    changed: Vec<(usize, [f32; 2])>,
}

impl Sweep {
    /// For each of `positions`, the change of score by parameter; `None` if a probe gave no score.
    /// `score` gives the scores of some positions under some values.
    pub(super) fn run(
        &self,
        positions: usize,
        mut score: impl FnMut(&[f64], &[usize]) -> Result<Vec<Option<f32>>>,
    ) -> Result<Vec<Option<Readings>>> {
        let is_changed = |(_, [from, to]): &(usize, [f32; 2])| (to - from).abs() > self.tolerance;
        let all: Vec<usize> = (0..positions).collect();
        let (from, to) = (score(&self.ends[0], &all)?, score(&self.ends[1], &all)?);
        let ends = |at: usize| Some((at, [from[at]?, to[at]?]));
        let mut found: Vec<_> = (0..positions).map(|at| ends(at).map(|_| vec![])).collect();
        let mut stretches = vec![Stretch {
            leaves: 0..self.tree.order.len(),
            fork: 0,
            changed: (0..positions).filter_map(ends).collect(),
        }];
        while let Some(mut stretch) = stretches.pop() {
            (stretch.changed).retain(|one| is_changed(one) && found[one.0].is_some());
            let (leaves, fork) = (stretch.leaves, stretch.fork);
            if leaves.is_empty() || stretch.changed.is_empty() {
                continue;
            }
            if leaves.len() == 1 {
                let parameter = self.tree.order[leaves.start];
                for (at, [from, to]) in stretch.changed {
                    (found[at].iter_mut()).for_each(|all| all.push((parameter, to - from)));
                }
                continue;
            }
            let left = self.tree.lefts[fork] as usize;
            let middle = leaves.start + left;
            let asked: Vec<usize> = stretch.changed.iter().map(|(at, _)| *at).collect();
            let scores = score(&self.values_after(middle), &asked)?;
            let (mut before, mut after) = (Vec::new(), Vec::new());
            for ((at, [from, to]), between) in stretch.changed.into_iter().zip(scores) {
                before.extend(between.map(|between| (at, [from, between])));
                after.extend(between.map(|between| (at, [between, to])));
                found[at].take_if(|_| between.is_none());
            }
            let halves = [
                (middle..leaves.end, fork + left, after),
                (leaves.start..middle, fork + 1, before),
            ];
            stretches.extend(halves.map(|(leaves, fork, changed)| Stretch {
                leaves,
                fork,
                changed,
            }));
        }
        Ok(found)
    }

    fn values_after(&self, leaves: usize) -> Vec<f64> {
        let [mut values, to] = self.ends.clone();
        (self.tree.order[..leaves].iter()).for_each(|&at| values[at as usize] = to[at as usize]);
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_weights_among_a_thousand_are_found_with_some_twenty_probes() {
        let sweep = Sweep {
            ends: [vec![0.0; 1024], vec![10.0; 1024]],
            tree: Tree::learn(1024, &[]),
            tolerance: 0.0,
        };
        let mut probes = 0;
        let found = sweep.run(3, |values, asked| {
            probes += asked.iter().filter(|&&at| at == 0).count();
            let score = |&at: &usize| match at {
                0 => Some(3.0 * values[5] - 0.5 * values[700]),
                1 => Some(42.0),
                // A mate that shows only half way.
                _ => (values[0] == values[1023]).then_some(values[0]),
            };
            Ok(asked.iter().map(|at| Some(score(at)? as f32)).collect())
        });
        let expected = [Some(vec![(5, 30.0), (700, -5.0)]), Some(vec![]), None];
        assert_eq!(found.unwrap(), expected);
        assert_eq!(probes, 2 + 1 + 9 + 9);
    }
}
