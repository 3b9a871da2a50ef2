//! Polyglot opening books. They are keyed by position, so transpositions are recognized.

use std::path::Path;

use cozy_chess::{Piece, Square};

use crate::position::{Move, Position};

/// Key, move and weight, big-endian, and four bytes that are not used.
type Record = [u8; 16];

pub(crate) struct Book {
    bytes: Vec<u8>,
}

fn key(record: &Record) -> u64 {
    (u128::from_be_bytes(*record) >> 64) as u64
}

impl Book {
    /// An error names the file and the cause.
    pub fn open(path: &Path) -> Result<Self, String> {
        let bytes = std::fs::read(path).map_err(|error| error.to_string());
        (bytes.and_then(Self::from_bytes)).map_err(|cause| format!("{}: {cause}", path.display()))
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, String> {
        let cause = match bytes.as_chunks() {
            ([], []) => "it is empty",
            (_, [_, ..]) => "its size is not a multiple of 16 bytes",
            (records, []) if !records.is_sorted_by_key(key) => "its entries are not sorted by key",
            _ => return Ok(Self { bytes }),
        };
        Err(format!("not a Polyglot book: {cause}"))
    }

    /// The legal book moves with their weights, in the book's order. Weight 0 means "never play".
    pub fn moves(&self, position: &Position) -> Vec<(Move, u16)> {
        let (records, wanted) = (self.bytes.as_chunks().0, position.polyglot_key());
        let first = records.partition_point(|record| key(record) < wanted);
        let field = |record: &Record, at: usize| u16::from_be_bytes([record[at], record[at + 1]]);
        (records[first..].iter())
            .take_while(|record| key(record) == wanted)
            .filter_map(|record| Some((decode(position, field(record, 8))?, field(record, 10))))
            .filter(|&(_, weight)| weight > 0)
            .collect()
    }

    /// A book move, drawn by weight with the random number `dice`.
    pub fn choose(&self, position: &Position, dice: u64) -> Option<Move> {
        let moves = self.moves(position);
        let roll = dice.checked_rem(moves.iter().map(|&(_, weight)| u64::from(weight)).sum())?;
        let mut reached = 0;
        moves.into_iter().find_map(|(mv, weight)| {
            reached += u64::from(weight);
            (roll < reached).then_some(mv)
        })
    }
}

fn decode(position: &Position, code: u16) -> Option<Move> {
    let code = usize::from(code);
    let (from, to) = (Square::index(code >> 6 & 63), Square::index(code & 63));
    let promotion = match code >> 12 & 7 {
        0 => None,
        piece @ 1..=4 => Some(Piece::index(piece)),
        _ => return None,
    };
    position.legal_move(from, to, promotion)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{at, public};

    fn record(key: u64, code: u16, weight: u16) -> Vec<u8> {
        [
            &key.to_be_bytes()[..],
            &code.to_be_bytes(),
            &weight.to_be_bytes(),
            &[0; 4],
        ]
        .concat()
    }

    #[test]
    fn moves_are_drawn_by_weight_and_bad_ones_never() {
        // The key of the start position, from the format's specification.
        let key = 0x463b_9618_1691_fc9c;
        let records = [(0o1434, 3), (0o1030, 0), (0o1474, 9), (0o1333, 1)];
        let bytes = records
            .map(|(code, weight)| record(key, code, weight))
            .concat();
        let book = Book::from_bytes(bytes).unwrap();
        let drawn =
            [0, 1, 2, 3].map(|dice| book.choose(&Position::start(), dice).unwrap().to_string());
        assert_eq!(drawn, ["e2e4", "e2e4", "e2e4", "d2d4"]);
    }

    #[test]
    fn a_pinned_pawn_still_counts_in_the_key() {
        let (pinned, plain) = (
            at("7k/8/8/KPp4r/8/8/8/8 w - c6"),
            at("7k/8/8/KPp4r/8/8/8/8 w - -"),
        );
        assert_eq!(pinned.key(), plain.key());
        assert_ne!(pinned.polyglot_key(), plain.polyglot_key());
    }

    #[test]
    fn what_is_not_a_book_is_refused() {
        let unsorted = [record(2, 0, 1), record(1, 0, 1)].concat();
        for (bytes, cause) in [
            (vec![], "empty"),
            (vec![0; 17], "16 bytes"),
            (unsorted, "sorted"),
        ] {
            assert!(Book::from_bytes(bytes).is_err_and(|error| error.contains(cause)));
        }
    }

    #[test]
    #[ignore = "needs ../shared"]
    fn probes_agree_with_python_chess() {
        let probes = std::fs::read_to_string(public("polyglot/probes.tsv")).unwrap();
        assert!(probes.lines().count() > 1);
        for line in probes.lines().skip(1) {
            let cells: Vec<&str> = line.split('\t').collect();
            let book = Book::open(&public("polyglot").join(cells[0])).unwrap();
            let position = at(cells[1]);
            assert_eq!(format!("{:016x}", position.polyglot_key()), cells[2]);
            let ours = book.moves(&position).into_iter();
            let mut ours: Vec<_> = ours.map(|(mv, weight)| format!("{mv}:{weight}")).collect();
            let mut theirs: Vec<_> = cells[3]
                .split_whitespace()
                .filter(|&it| it != "-")
                .collect();
            ours.sort();
            theirs.sort();
            assert_eq!(ours, theirs, "{line}");
        }
    }
}
