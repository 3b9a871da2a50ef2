//! Which parameters move together in one probe.

use serde::{Deserialize, Serialize};

/// Parameters, halved again and again. A half that does not change a position's score is not
/// looked into, so parameters that act in the same positions, or in few, belong together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tree {
    /// The leaves, from left to right.
    pub(super) order: Vec<u32>,
    /// How many leaves each fork has on its left: the root, its left forks, its right forks.
    pub(super) lefts: Vec<u32>,
}

struct Group {
    tree: Tree,
    /// One bit for each position in which some parameter of the group acts.
    acts: Vec<u64>,
    count: u32,
}

impl Group {
    fn count_with(&self, other: &Self) -> u32 {
        let words = self.acts.iter().zip(&other.acts);
        words
            .map(|(ours, theirs)| (ours | theirs).count_ones())
            .sum()
    }

    fn absorb(&mut self, other: Self) {
        self.count = self.count_with(&other);
        (self.acts.iter_mut().zip(other.acts)).for_each(|(ours, theirs)| *ours |= theirs);
        self.tree.lefts.insert(0, self.tree.order.len() as u32);
        self.tree.lefts.extend(other.tree.lefts);
        self.tree.order.extend(other.tree.order);
    }
}

impl Tree {
    /// The tree of `parameters` that takes few probes for positions like `seen`, each of which lists
    /// the parameters that acted in it. A fork costs a probe wherever it acts, so as in Huffman's
    /// code the rarest group joins the one with which it stays rarest.
    pub fn learn(parameters: usize, seen: &[Vec<u32>]) -> Self {
        let leaf = |parameter| Group {
            tree: Self {
                order: vec![parameter],
                lefts: Vec::new(),
            },
            acts: vec![0; seen.len().div_ceil(64)],
            count: 0,
        };
        let mut groups: Vec<Group> = (0..parameters as u32).map(leaf).collect();
        for (position, acting) in seen.iter().enumerate() {
            for &parameter in acting {
                let group = &mut groups[parameter as usize];
                group.acts[position / 64] |= 1 << (position % 64);
                group.count += 1;
            }
        }
        // Ties go to the smallest and then the first, so that with nothing seen neighbours join.
        loop {
            let size = |at: usize| groups[at].tree.order.len();
            let Some(rarest) = (0..groups.len()).min_by_key(|&at| (groups[at].count, size(at)))
            else {
                return Self::default();
            };
            let others = (0..groups.len()).filter(|&at| at != rarest);
            let partner =
                others.min_by_key(|&at| (groups[rarest].count_with(&groups[at]), size(at)));
            let Some(partner) = partner else {
                return groups.remove(rarest).tree;
            };
            let later = groups.remove(rarest.max(partner));
            groups[rarest.min(partner)].absorb(later);
        }
    }

    /// Whether it is a tree at all, and of no more than `parameters`.
    #[cfg(any(test, feature = "cluster"))]
    pub fn is_sound(&self, parameters: usize) -> bool {
        let (mut sizes, mut lefts) = (vec![self.order.len()], self.lefts.iter());
        while let Some(size) = sizes.pop() {
            match (size > 1).then(|| lefts.next().map(|&left| left as usize)) {
                Some(Some(left)) if (1..size).contains(&left) => sizes.extend([size - left, left]),
                Some(_) => return false,
                None => {}
            }
        }
        self.order.iter().all(|&leaf| (leaf as usize) < parameters)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_nothing_seen_the_tree_is_balanced() {
        let tree = Tree::learn(4, &[]);
        assert_eq!((tree.order, tree.lefts), (vec![0, 1, 2, 3], vec![2, 1, 1]));
    }

    #[test]
    fn parameters_that_act_together_share_a_fork() {
        let tree = Tree::learn(4, &[vec![0, 2], vec![1, 3], vec![0, 2], vec![1, 3]]);
        assert_eq!(tree.order, [0, 2, 1, 3]);
        assert!(tree.is_sound(4) && !tree.is_sound(3));
        let lefts = vec![4, 1, 1];
        assert!(!Tree { lefts, ..tree }.is_sound(4));
    }
}
