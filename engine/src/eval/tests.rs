use proptest::prelude::*;

use super::*;
use crate::testing::{any_position, any_weights, at, seeded};
use crate::weights::Weights;

/// White's count of a term, less Black's.
fn count(fen: &str, term: &str) -> i16 {
    let wanted = Weights::index_of(&format!("{term}.mg")).unwrap() / 2;
    let mut counts = Trace::of(&at(fen)).counts.into_iter();
    counts
        .find(|&(term, _)| usize::from(term) == wanted)
        .map_or(0, |(_, count)| count)
}

#[test]
fn terms_count_what_their_names_say() {
    for (fen, term, expected) in [
        ("4k3/8/8/8/4N3/8/8/4K3 w - -", "psqt.knight.d4", 1),
        ("4k3/6p1/8/8/8/8/8/4K3 w - -", "psqt.pawn.b2", -1),
        ("4k3/8/8/8/4N3/8/8/4K3 w - -", "mobility.knight", 4),
        ("4k3/8/8/8/8/8/8/N3K3 w - -", "mobility.knight_cramped", 2),
        ("4k3/8/8/8/8/P7/P4PP1/4K3 w - -", "pawns.doubled", 1),
        ("4k3/8/8/8/8/P7/P4PP1/4K3 w - -", "pawns.isolated", 2),
        ("4k3/p7/8/1P4P1/8/8/8/4K3 w - -", "passed.rank5", 1),
        ("7k/8/8/P7/8/8/8/4K3 w - -", "passed.unstoppable", 1),
        ("4k3/8/8/P7/8/8/8/4K3 b - -", "passed.unstoppable", 0),
        ("4k3/8/8/8/8/6P1/5P1P/6K1 w - -", "king.shield_near", 2),
        ("4k3/7p/8/8/8/8/8/R3K2R w - -", "activity.rook_open_file", 1),
        ("4k3/8/8/2n1r3/3P4/8/8/K7 w - -", "threats.pawn_on_piece", 2),
    ] {
        assert_eq!(count(fen, term), expected, "{term} in {fen}");
    }
}

#[test]
fn material_weights_count_only_material() {
    let a_knight_for_a_pawn = at("r1bqkbnr/pppppppp/8/8/8/8/PPPPPPP1/RNBQKBNR b KQkq -");
    assert_eq!(Weights::material().evaluate(&a_knight_for_a_pawn), -200);
}

#[test]
fn a_lead_that_cannot_win_counts_for_little() {
    assert!(Weights::material().evaluate(&at("4k3/8/8/8/8/8/b7/4K2R w - -")) < 50);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn trace_times_weights_is_the_evaluation(position in any_position(), weights in any_weights()) {
        let trace = Trace::of(&position);
        let worth = |&(term, count): &(u16, i16)| {
            let pair = &weights.values()[2 * usize::from(term)..];
            f64::from(count) * (f64::from(pair[0]) * trace.shares[0] + f64::from(pair[1]) * trace.shares[1])
        };
        let sign = [1.0, -1.0][position.side_to_move() as usize];
        let exact = sign * trace.counts.iter().map(worth).sum::<f64>();
        prop_assert_eq!(weights.evaluate(&position), (exact + 1e-6 * exact.signum()) as i32);
    }

    #[test]
    fn remembered_pawns_change_no_evaluation(position in any_position(), weights in any_weights()) {
        let mut used = weights.evaluator();
        for first in position.legal_moves() {
            let next = position.after(first);
            for reached in next.legal_moves().into_iter().map(|reply| next.after(reply)) {
                prop_assert_eq!(used.evaluate(&reached), weights.evaluate(&reached));
            }
        }
    }

    #[test]
    fn swapping_colours_changes_nothing(position in any_position(), weights in any_weights()) {
        let epd = position.epd();
        let swap = |c: char| if c.is_ascii_alphabetic() { char::from(c as u8 ^ 32) } else { c };
        let ranks: Vec<String> = (epd.split(' ').next().unwrap().rsplit('/'))
            .map(|rank| rank.chars().map(swap).collect())
            .collect();
        let side = ["b", "w"][position.side_to_move() as usize];
        let mirror = at(&format!("{} {side} - -", ranks.join("/")));
        prop_assert_eq!(weights.evaluate(&mirror), weights.evaluate(&position));
    }
}
