use proptest::prelude::*;

use super::*;
use crate::testing::{TRICKY, any_position, at, public, seeded};

#[test]
fn perft_gives_the_published_counts() {
    for (fen, count) in TRICKY {
        assert_eq!(at(fen).perft(4), count, "{fen}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn perft_suite_gives_its_counts() {
    let suite = std::fs::read_to_string(public("perft/standard.epd")).unwrap();
    assert_eq!(suite.lines().count(), 128);
    for line in suite.lines() {
        let mut fields = line.split(";D");
        let position = at(fields.next().unwrap());
        for (depth, count) in fields.map(|field| field.trim().split_once(' ').unwrap()) {
            let count: u64 = count.parse().unwrap();
            if count < 20_000_000 {
                assert_eq!(position.perft(depth.parse().unwrap()), count, "{line}");
            }
        }
    }
}

#[test]
fn illegal_positions_are_refused_with_the_cause() {
    use FenError::*;
    for (fen, error) in [
        ("4k3/8/8/8/8/8/8/4K3 w - - 0", Fields(5)),
        ("4k3/8/8/8/8/8/4K3 w - -", Ranks(7)),
        ("4k4/8/8/8/8/8/8/4K3 w - -", RankLength(8)),
        ("4k3/8/8/8/8/8/8/4K2é w - -", Piece('é')),
        ("4k3/8/8/8/8/8/8/4K3 x - -", Side("x".into())),
        ("4k3/8/8/8/8/8/8/4K3 w K -", RightWithoutPieces),
        ("4k3/8/8/8/8/8/8/4K2R w KK -", Castling("KK".into())),
        ("4k3/8/8/8/8/8/8/4K3 w - e3", EnPassant("e3".into())),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", Counter("-1".into())),
        ("8/8/8/8/8/8/8/4K3 w - -", Kings(Color::Black, 0)),
        (
            "4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - -",
            TooManyPieces(Color::White),
        ),
        ("P3k3/8/8/8/8/8/8/4K3 w - -", PawnOnBackRank),
        ("8/8/8/8/8/8/4k3/4K3 w - -", AdjacentKings),
        ("R3k3/8/8/8/8/8/8/4K3 w - -", WaitingSideInCheck),
        ("4k3/8/8/8/8/8/8/4K1RR w GH -", Castling("GH".into())),
    ] {
        assert_eq!(Position::from_fen(fen), Err(error), "{fen}");
    }
}

#[test]
fn castling_fields_are_read_in_every_notation_and_stale_rights_are_not_chess960() {
    let start = |black: &str, white: &str| format!("{black}/pppppppp/8/8/8/8/PPPPPPPP/{white}");
    for (board, field, meant, repaired) in [
        (start("nnbbqrkr", "NNBBQRKR"), "HFhf", "HFhf", false),
        (start("nnbbqrkr", "NNBBQRKR"), "KQkq", "HFhf", false),
        (start("rkqbbrnn", "BRNKRBQN"), "KQkq", "EBfa", false),
        (start("rnbqkbnr", "RNBKQBNR"), "KQkq", "HAha", false),
        (start("rnbqkbnr", "RNBQKBNR"), "HAha", "KQkq", false),
        (start("r3k2r", "1RK2RR1"), "FQk", "FBh", false),
        // Standard games in which a king or a rook has moved.
        (start("rnbqkbnr", "RNBQ1RK1"), "KQkq", "kq", true),
        (start("rnbqkbnr", "RNBQ1K1R"), "KQkq", "kq", true),
        (start("1rbqkbnr", "RNBQKBR1"), "KQkq", "Qk", true),
    ] {
        let (position, was_repaired) =
            Position::from_fen_repairing(&format!("{board} w {field} -")).unwrap();
        assert_eq!(
            (position.epd(), was_repaired),
            (format!("{board} w {meant} -"), repaired)
        );
    }
    let known = Position::from_chess960_fen("4k3/8/8/8/8/8/8/RR3K1R w KQ -").unwrap();
    assert_eq!(known.0.epd(), "4k3/8/8/8/8/8/8/RR3K1R w HA -");
}

#[test]
fn chess960_castling_is_told_from_a_king_move() {
    for (before, text, san, uci, after) in [
        ("5K1R w H", "f1h1", "O-O", "f1h1", "5RK1 b -"),
        ("5K1R w H", "f1g1", "Kg1", "f1g1", "6KR b -"),
        ("5KR1 w G", "f1g1", "O-O", "f1g1", "5RK1 b -"),
        ("6KR w H", "g1h1", "O-O", "g1h1", "5RK1 b -"),
        ("1R4K1 w B", "g1c1", "O-O-O", "g1b1", "2KR4 b -"),
        ("4K2R w K", "e1h1", "O-O", "e1g1", "5RK1 b -"),
    ] {
        let position = at(&format!("4k3/8/8/8/8/8/8/{before} -"));
        let mv = position.parse_uci(text).unwrap();
        assert_eq!([position.san(mv), position.uci(mv)], [san, uci]);
        assert_eq!(
            position.after(mv),
            at(&format!("4k3/8/8/8/8/8/8/{after} - 1 1"))
        );
        assert!(!position.is_capture(mv));
    }
    assert_eq!(at("4k3/8/8/8/8/8/8/6KR w H -").parse_san("Kh1"), None);
    // The rook is all that shields the king.
    assert_eq!(at("4k3/8/8/8/8/8/8/qRK5 w B -").parse_san("O-O-O"), None);
}

#[test]
fn loose_notation_is_read_but_never_guessed() {
    let position = at("r3k3/1P6/8/3pP3/8/8/8/1N2KN1R w K d6");
    for (text, meant) in [
        ("0-0", None),
        ("Nd2", None),
        ("b8", None),
        ("d6", None),
        ("b8=K", None),
        ("Nbd2!?", Some("b1d2")),
        ("Nf1-d2", Some("f1d2")),
        ("Nbc3", Some("b1c3")),
        ("f1g3", Some("f1g3")),
        ("b8Q+", Some("b7b8q")),
        ("bxa8=N", Some("b7a8n")),
        ("exd6e.p.", Some("e5d6")),
    ] {
        let read = position.parse_san(text).map(|mv| position.uci(mv));
        assert_eq!(read.as_deref(), meant, "{text}");
    }
}

#[test]
fn san_says_no_more_than_it_must() {
    let position = at("1k6/8/8/8/Q6Q/8/6PP/R3K2Q w Q -");
    for (uci, san) in [
        ("a4e4", "Qae4"),
        ("a4a7", "Qa7+"),
        ("e1c1", "O-O-O"),
        ("h4d8", "Qd8+"),
    ] {
        assert_eq!(position.san(position.parse_uci(uci).unwrap()), san);
    }
}

#[test]
fn exchanges_are_played_out_to_the_end() {
    for (fen, uci, gain) in [
        ("4k3/8/8/3p4/8/8/8/3RK3 w - -", "d1d5", 100),
        ("4k3/8/4p3/3p4/8/8/8/3RK3 w - -", "d1d5", -400),
        ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", 100),
        ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", -400),
        ("8/8/4k3/3p4/8/8/3R4/3RK3 w - -", "d2d5", 100),
        ("4k3/8/2p5/3n4/4P3/8/8/4K3 w - -", "e4d5", 200),
    ] {
        let (position, mv) = (at(fen), at(fen).parse_uci(uci).unwrap());
        assert!(position.exchange_gains(mv, gain), "{fen}");
        assert!(!position.exchange_gains(mv, gain + 1), "{fen}");
    }
}

#[test]
fn the_packed_layout_never_changes() {
    let mut bytes = [0; 32];
    bytes[..10].copy_from_slice(&[0x90, 0, 0, 0, 0, 0, 0, 0x10, 0x35, 0x0d]);
    bytes[24..31].copy_from_slice(&[1, 1, 0, 7, 0, 44, 1]);
    assert_eq!(
        Position::unpack(&bytes),
        Some(at("4k3/8/8/8/8/8/8/4K2R b K - 7 300"))
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn legal_moves_agree_with_cozy_chess(position in any_position()) {
        let board: cozy_chess::Board = format!("{} 0 1", position.epd()).parse().unwrap();
        let mut theirs = Vec::new();
        board.generate_moves(|moves| {
            theirs.extend(moves.into_iter().map(|mv| mv.to_string()));
            false
        });
        let mut ours: Vec<_> = position.legal_moves().iter().map(|&mv| position.uci_chess960(mv)).collect();
        theirs.sort();
        ours.sort();
        prop_assert_eq!(position.has_legal_move(), !theirs.is_empty());
        prop_assert_eq!(ours, theirs);
    }

    #[test]
    fn positions_and_moves_survive_every_round_trip(position in any_position()) {
        for copy in [at(&position.fen()), Position::unpack(&position.pack()).unwrap()] {
            prop_assert_eq!((copy.fen(), copy.key()), (position.fen(), position.key()));
        }
        for mv in position.legal_moves() {
            prop_assert_eq!(position.parse_san(&position.san(mv)), Some(mv));
            prop_assert_eq!(position.parse_uci(&position.uci(mv)), Some(mv));
        }
    }

    #[test]
    fn a_move_from_elsewhere_passes_only_if_legal(here in any_position(), there in any_position()) {
        let legal = here.legal_moves();
        for mv in there.legal_moves().into_iter().chain([Move::NONE]) {
            prop_assert_eq!(here.is_pseudo_legal(mv) && here.is_safe(mv), legal.contains(&mv));
        }
    }

    #[test]
    fn damaged_input_is_refused_or_playable(position in any_position(), at in 0..1000usize, byte: u8) {
        let (mut fen, mut packed) = (position.fen().into_bytes(), position.pack());
        let length = fen.len();
        (fen[at % length], packed[at % 32]) = (byte % 128, byte);
        let read = Position::from_fen(&String::from_utf8_lossy(&fen)).ok();
        for position in read.into_iter().chain(Position::unpack(&packed)) {
            for mv in position.legal_moves() {
                prop_assert!(Position::from_fen(&position.after(mv).fen()).is_ok());
            }
        }
    }
}
