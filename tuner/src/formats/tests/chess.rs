//! Books, games, labels and suites beyond the shared cases.

use highlander_engine::Position;

use super::*;
use crate::base::testing::{case, with_file};
use crate::formats::{pgn, suite};

#[test]
fn a_broken_game_costs_only_itself() {
    for broken in [
        "1. d4 { never closed",
        "1. d4 (1. c4 e5",
        "1. d4 ) d5 *",
        "1. d4 -- *",
        "[Variant \"Atomic\"] 1. d4 *",
        "[FEN \"8/8 w - -\"] 1. d4 *",
        "",
    ] {
        let text = format!("[Event \"a\"]\n{broken}\n\n[Event \"b\"]\n1. e4 c5 *\n");
        let book = read(list_openings, "book.pgn", text);
        assert_eq!(
            (book.items, book.warnings.len()),
            (vec![SICILIAN.to_owned()], 1),
            "{broken}"
        );
    }
}

#[test]
fn loosely_written_games_are_understood() {
    for text in [
        "1 e4 c5",
        "1. e4 1. ... c5 +-",
        "1.e4 1…c5*",
        "[White \"a \"b\" [c]\"][Black \"d\"] e4 c5",
        "1. e4 c5 * {over}",
        r#"[White "Owl [\"dev\"] 2"] e4 c5"#,
        r#"[White "Owl ["dev"] 2"] [Site "C:\"] e4 c5"#,
        r#"[White "a\"] [FEN \"b"] e4 c5"#,
    ] {
        let book = read(list_openings, "book.pgn", text);
        assert_eq!(
            (book.items, book.warnings),
            (vec![SICILIAN.to_owned()], vec![]),
            "{text}"
        );
    }
}

#[test]
fn bare_lines_of_moves_are_a_game_each() {
    assert_eq!(
        read(list_openings, "book.pgn", "1. d4 d5\n1. e4 c5\n").items[1],
        SICILIAN
    );
}

#[test]
fn chess960_is_read_in_any_notation() {
    let start = "nnbbqrkr/pppppppp/8/8/8/8/PPPPPPPP/NNBBQRKR w";
    // Alone, this could be standard chess with a right that nobody removed.
    let late = "4k3/8/8/8/8/8/8/R4K1R w";
    let book = read(
        list_openings,
        "a.epd",
        format!("{late} KQ -\n{start} KQkq -"),
    );
    assert_eq!(
        book.items,
        [format!("{late} HA -"), format!("{start} HFhf -")]
    );
    assert!(book.warnings.is_empty());
    let game = format!("[FEN \"{late} KQ - 0 1\"]\n[Variant \"Chess960\"]\n1. O-O *");
    let book = read(list_openings, "a.pgn", game);
    assert_eq!(
        (book.items, book.warnings),
        (vec!["4k3/8/8/8/8/8/8/R4RK1 b - -".to_owned()], vec![])
    );
}

#[test]
fn pgn_under_another_name_is_pointed_out() {
    assert_refused(
        list_openings,
        "book.txt",
        "[Event \"?\"]\n1. e4 c5 *",
        "must end in .pgn",
    );
}

#[test]
fn many_skipped_lines_are_counted() {
    let book = read(list_openings, "a.epd", "junk\n".repeat(25) + SICILIAN);
    assert!(book.warnings[10].ends_with("15 more skipped"));
}

#[test]
fn move_counters_are_kept() {
    for counters in ["3 9", "hmvc 3; fmvn 9;"] {
        let book = with_file("a.epd", format!("{SICILIAN} {counters}"), openings::read).unwrap();
        assert_eq!(book.items[0].fen(), format!("{SICILIAN} 3 9"));
    }
}

#[test]
fn labels_are_found_in_other_layouts() {
    for rest in [
        "0 2,0.5",
        "0 2;1/2-1/2",
        "0 2 \"1/2-1/2\"",
        "0 2,35,0.5",
        "0 2 1 [0.5]",
        "0 2|0|0.5",
        "0 2|0|0.5|",
    ] {
        let read = read(list_labelled, "a.csv", format!("{SICILIAN} {rest}"));
        assert_eq!(read.items, [format!("{SICILIAN}\t0.5")], "{rest}");
    }
}

#[test]
fn centipawns_are_not_taken_for_results() {
    assert_refused(
        list_labelled,
        "a.txt",
        format!("{SICILIAN} 0 2 1\n{SICILIAN} 0 2 35"),
        ":2: the label 35",
    );
    assert_refused(
        list_labelled,
        "a.pgn",
        "[Result \"1-0\"]\n1. e4 0-1",
        "two different results",
    );
}

#[test]
fn a_whole_result_beside_centipawns_and_a_decimal_comma_are_read() {
    for rests in [
        [",22,1", ",0,0.5", ",1,0", ",0,1"],
        [",0.35,1.0", ",0.12,0.5", ",-0.8,0.0", ",0.9,1.0"],
        [",0.35,1.0", ",0.12,0.5", ",0.8,0.0", ",0.9,1.0"],
        [",22,1", " 0.5 3", " 1 [0]", " 1 48"],
        [" 1 22", " 0.5 0", " 0 1", " 1 0"],
        [";22;1", ";0;0,5", "\t-4\t0,0", ";1"],
        [",22,\"1,0\"", ",\"0,5\"", " [0,0]", " 1,0"],
    ] {
        let text = rests.map(|rest| format!("{SICILIAN} 0 2{rest}\n")).concat();
        let scores = [1.0, 0.5, 0.0, 1.0].map(|score| format!("{SICILIAN}\t{score}"));
        assert_eq!(
            read(list_labelled, "a.csv", text).items,
            scores,
            "{rests:?}"
        );
    }
    for (text, words) in [
        (format!("{SICILIAN} 0 2,0,1"), "either number"),
        (
            format!("{SICILIAN} 0 2,22,1\n{SICILIAN} 0 2,0,-2"),
            ":2: the label -2",
        ),
    ] {
        assert_refused(list_labelled, "a.csv", text, words);
    }
}

#[test]
fn positions_of_one_game_share_its_number() {
    let numbers = |path: &Path| {
        let mut numbers = Vec::new();
        labelled::read(path, |one| numbers.push(one.game)).unwrap();
        numbers
    };
    assert_eq!(
        numbers(&case("texel/games.pgn")),
        [[0; 7].as_slice(), &[1; 8], &[2; 6]].concat()
    );
    let lines = ["0 2 [1.0]", "0 5 [1.0]", "0 3 [1.0]", "0 9 [0.0]"]
        .map(|rest| format!("{SICILIAN} {rest}\n"));
    assert_eq!(with_file("a.txt", lines.concat(), numbers), [0, 0, 1, 2]);
}

#[test]
fn a_suite_has_moves_to_find_and_to_avoid() {
    let text =
        format!("{SICILIAN} bm Nf3 Nc3; id \"a; b\";\n{SICILIAN} am Ke2;\n{SICILIAN} bm Ke3;");
    let Loaded { items, warnings } = with_file("a.epd", text, suite::read).unwrap();
    let solved = |index: usize, san| {
        items[index].is_solved_by(items[index].position.parse_san(san).unwrap())
    };
    assert!(solved(0, "Nc3") && !solved(0, "d4") && solved(1, "d4") && !solved(1, "Ke2"));
    assert_eq!([&items[0].id, &items[1].id], ["a; b", "line 2"]);
    assert!(warnings[0].contains(":3: skipped: bm \"Ke3\""));
}

/// A game that Black starts, with awkward tags and comments, and the position that it ends in.
fn written_game() -> (String, String) {
    let start =
        Position::from_fen("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1").unwrap();
    let mut position = start.clone();
    let moves = ["c5", "Nf3", "d6", "Bb5+", "Bd7", "O-O"].map(|san| {
        let played = position.parse_san(san).unwrap();
        position.play(played);
        (
            played,
            if san == "Nf3" {
                "} %odd\n[x] ".repeat(20)
            } else {
                String::new()
            },
        )
    });
    let tags = [
        ("Termination", "adjudication".to_owned()),
        ("White", "a \"b\" \\".to_owned()),
    ];
    (
        pgn::write_game(&tags, &start, &moves, "1-0"),
        position.epd(),
    )
}

#[test]
fn a_written_game_reads_back() {
    let (text, end) = written_game();
    assert!(
        text.starts_with("[Event \"?\"]\n")
            && text.contains("1... c5 2. Nf3 {")
            && text.ends_with("1-0\n\n")
    );
    let book = read(list_openings, "game.pgn", text.repeat(2));
    assert_eq!((book.items, book.warnings), (vec![end], vec![]));
}

#[test]
#[ignore = "needs pgn-extract"]
fn pgn_extract_accepts_a_written_game() {
    let check = |path: &Path| {
        std::process::Command::new("/usr/games/pgn-extract")
            .arg("-s")
            .arg(path)
            .output()
    };
    let output = with_file("game.pgn", written_game().0, check).unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(String::from_utf8_lossy(&output.stdout).contains("O-O"));
}

#[test]
fn a_long_value_goes_on_in_further_tags() {
    let values = Vec::from_iter((0..60).map(|number| format!("é\"{number}=1"))).join(",");
    let tags = [("White", "\"".repeat(300)), ("Values", values.clone())];
    let text = pgn::write_game(&tags, &Position::start(), &[], "*");
    assert!(text.lines().all(|line| line.len() <= 255));
    let part = |name: &str| {
        let rest = text.split_once(&format!("[{name} \"")).unwrap().1;
        rest.split_once("\"]\n").unwrap().0.replace("\\\"", "\"")
    };
    assert_eq!(["Values", "Values2", "Values3"].map(part).concat(), values);
}

#[test]
fn a_line_cut_short_anywhere_never_gives_another_label() {
    for form in [
        "[0.5]",
        "c9 \"1/2-1/2\";",
        "| 10 | 0.5",
        "0.5",
        "1/2-1/2",
        ",1,0.5",
        "0.5 17",
    ] {
        let line = format!("{SICILIAN} 0 2 {form}");
        for end in SICILIAN.len()..=line.len() {
            let text = format!("{line}\n{}", &line[..end]);
            let Loaded { items, warnings } = read(list_labelled, "a.txt", &text);
            assert!(items.iter().all(|item| item.ends_with("\t0.5")), "{text}");
            assert_eq!(items.len() + warnings.len(), 2, "{text}");
            assert!(end < line.len() || warnings.is_empty(), "{text}");
        }
    }
    let mended = read(
        list_labelled,
        "a.txt",
        format!("{SICILIAN} [0.\n{SICILIAN} 0.5\n{SICILIAN} 0 2 0\n"),
    );
    assert_eq!((mended.items.len(), mended.warnings.len()), (2, 1));
}
