//! The tables that the names of parameters make up, as `Pawn[0]` to `Pawn[63]` do.

use std::collections::BTreeMap;

use crate::base::space::Parameter;

/// A shorter table may list things that have nothing in common, such as the pieces of both sides.
const SHORTEST_LINE: usize = 14;
/// No index from here on is that of a table.
const LONGEST: usize = 1 << 16;
/// How strongly the changes of two entries are tied: next to each other, and mirrored on a board.
const NEXT: f64 = 0.8;
const MIRRORED: f64 = 0.25;

/// A board of eight ranks, which may be padded to 16 files or have 4 for both wings; or a line.
pub(super) struct Table {
    /// The index of each entry's parameter, if it has one.
    pub cells: Vec<Option<usize>>,
    width: usize,
}

impl Table {
    pub fn is_board(&self) -> bool {
        self.cells.len() == 8 * self.width
    }

    /// The parameter of one of a board's 64 squares.
    pub fn at(&self, square: usize) -> Option<usize> {
        let file = square % 8;
        self.cells[square / 8 * self.width + if file < self.width { file } else { 7 - file }]
    }

    /// The parameters that tend to change alike, and how strongly.
    pub fn links(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        (0..self.cells.len()).flat_map(move |at| {
            let column = at % self.width;
            let others = [
                (column + 1 < self.width).then_some((at + 1, NEXT)),
                Some((at + self.width, NEXT)),
                (self.width >= 8 && self.is_board() && column < 3)
                    .then(|| (at + 7 - 2 * column, MIRRORED)),
            ];
            (others.into_iter().flatten()).filter_map(move |(other, strength)| {
                Some((self.cells[at]?, (*self.cells.get(other)?)?, strength))
            })
        })
    }
}

/// The name without its numbers in brackets, and those.
fn indices(name: &str) -> (String, Vec<usize>) {
    let (mut rest, mut numbers) = (String::new(), Vec::new());
    for part in name.split_inclusive(['[', ']']) {
        let number = part.strip_suffix(']').and_then(|text| text.parse().ok());
        match number.filter(|&number| number < LONGEST) {
            Some(number) => numbers.push(number),
            None => rest += part,
        }
    }
    (rest, numbers)
}

pub(super) fn tables(space: &[Parameter]) -> Vec<Table> {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for (index, parameter) in space.iter().enumerate() {
        let (name, numbers) = indices(&parameter.name);
        by_name.entry(name).or_default().push((numbers, index));
    }
    let mut tables = BTreeMap::new();
    for (name, entries) in &by_name {
        let size = |level: usize| {
            let numbers = entries.iter().filter_map(|(all, _)| all.get(level));
            numbers.max().map_or(0, |most| most + 1)
        };
        let sizes = Vec::from_iter((0..entries[0].0.len()).map(size));
        // The two phases of a pair are in two tables.
        let depth = sizes.len() - usize::from(sizes.last() == Some(&2));
        let is_of_0x88 = |(numbers, index): &(Vec<usize>, usize)| {
            space[*index].start == 0.0 || numbers.get(depth - 1).is_some_and(|at| at & 8 == 0)
        };
        let (levels, length, width) = match sizes[..depth] {
            [.., 8, width @ (4 | 8)] => (2, 8 * width, width),
            [.., 120..=128] if entries.iter().all(is_of_0x88) => (1, 128, 16),
            [.., 32] => (1, 32, 4),
            [.., size] if size.is_multiple_of(64) => (1, 64, 8),
            [.., size] if size >= SHORTEST_LINE => (1, size, size),
            _ => continue,
        };
        for (numbers, index) in entries.iter().filter(|one| one.0.len() == sizes.len()) {
            let (outer, inner) = numbers[..depth].split_at(depth - levels);
            let at = inner.iter().fold(0, |at, number| at * width + number);
            let key = (name, outer, at / length, &numbers[depth..]);
            let table = tables.entry(key).or_insert_with(|| Table {
                cells: vec![None; length],
                width,
            });
            table.cells[at % length] = Some(*index);
        }
    }
    tables.into_values().collect()
}

/// For each parameter, whether it is `acting`, shares a short table with one that is, or is on a board
/// beside those. Such an entry is rare or never reached, as that of a pawn on the first rank.
pub(super) fn with_their_tables(space: &[Parameter], acting: &[usize]) -> Vec<bool> {
    let mut is_in = vec![false; space.len()];
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for (index, parameter) in space.iter().enumerate() {
        is_in[index] = acting.binary_search(&index).is_ok();
        let root = parameter.name.split('[').next();
        by_name.entry(root).or_default().push(index);
    }
    // A long list may hold the search's numbers too.
    for entries in by_name.into_values().filter(|entries| entries.len() < 64) {
        if entries.iter().any(|&at| is_in[at]) {
            entries.iter().for_each(|&at| is_in[at] = true);
        }
    }
    for board in tables(space).into_iter().filter(Table::is_board) {
        (board.cells.iter().flatten()).for_each(|&at| is_in[at] |= !acting.is_empty());
    }
    is_in
}

#[test]
fn an_entry_that_is_never_reached_goes_with_its_table() {
    let names = [("Pawn", 64), ("Passed", 8), ("Futility", 8), ("All", 70)].into_iter();
    let names = names.flat_map(|(name, size)| (0..size).map(move |at| format!("{name}[{at}]")));
    let space = Vec::from_iter(names.map(|name| Parameter::bare(&name, 1.0)));
    let expected = Vec::from_iter((0..150).map(|at| at < 72 || at == 100));
    assert_eq!(with_their_tables(&space, &[66, 100]), expected);
    assert_eq!(with_their_tables(&space, &[]), [false; 150]);
}

#[test]
fn boards_are_found_however_they_are_indexed() {
    let shapes = |count: usize, name: fn(usize) -> String| {
        let space = Vec::from_iter((0..count).map(|at| Parameter::bare(&name(at), 1.0)));
        Vec::from_iter((tables(&space).iter()).map(|one| one.is_board().then(|| one.at(15))?))
    };
    assert_eq!(shapes(128, |at| format!("T[{at}]")), [Some(15), Some(79)]);
    assert_eq!(
        shapes(64, |at| format!("T[{}][{}].mg", at / 8, at % 8)),
        [Some(15)]
    );
    assert_eq!(
        shapes(128, |at| format!("T[P][{}][{}]", at / 2, at % 2)),
        [Some(30), Some(31)]
    );
    assert_eq!(
        shapes(64, |at| format!("T[{}]", at + (at & 56))),
        [Some(15)]
    );
    assert_eq!(shapes(32, |at| format!("Half[{at}]")), [Some(4)]);
    assert_eq!(shapes(28, |at| format!("Mobility[{at}]")), [None]);
    assert_eq!(shapes(13, |at| format!("Worth[{at}]")), []);
}
