//! Chess960 and double Fischer random, which a book brings with it.

use crate::common::{Desk, assert_has, mock, word};

/// In Shredder-FEN, in X-FEN, and one that standard chess has too. Castling comes at once.
const BOOK: &str = "\
1r3kr1/pppppppp/8/8/8/8/PPPPPPPP/RK4R1 w GAgb -
r5kr/pppppppp/8/8/8/8/PPPPPPPP/1R2K2R w KQkq -
r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R w HAha -";

#[test]
fn games_through_uci_are_those_of_the_embedded_engine() {
    let desk = Desk::new();
    desk.write("book.epd", BOOK);
    let engine = word(env!("CARGO_BIN_EXE_highlander").as_ref());
    let play = |a: &str, flags: &str| {
        let command =
            format!("match {a} default --book book.epd --games 6 --depth 2 --threads 1 {flags}");
        let result = desk.json(&command);
        ["pentanomial", "nodes", "endings", "faults"].map(|key| result[key].clone())
    };
    let through_uci = play(
        &format!("\"uci:{engine} uci\""),
        "--log log --pgn games.pgn",
    );
    assert_eq!(through_uci, play("default", ""));
    assert_has(
        &desk.read("log"),
        &["UCI_Chess960 value true", "1R2K2R w HBha "],
    );
    let games = desk.read("games.pgn");
    assert_eq!(games.matches("[Variant \"Chess960\"]").count(), 4);
    assert_has(&games, &["O-O"]);
    assert_eq!(desk.ok("check games.pgn --as positions").err, "");
}

#[test]
fn an_engine_without_the_option_is_refused_by_name_before_any_game() {
    let desk = Desk::new();
    desk.write("book.epd", BOOK);
    let engine = mock("name=Wren log=log");
    for command in [
        format!("match default \"uci:{engine}\""),
        format!("tune --engine \"{engine}\" --out run"),
    ] {
        let command = format!("{command} --book book.epd --depth 1 --no-preflight");
        desk.refuses(&command, &["Wren", "UCI_Chess960"]);
    }
    assert!(!desk.read("log").contains(" go ") && !desk.path("run").exists());
}
