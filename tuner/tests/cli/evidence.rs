//! What is kept of games: PGN, and the lines exchanged with engines.

use crate::common::{Desk, QUICK, assert_has, mock};

/// The values of one tag, game by game.
fn tags<'a>(games: &'a str, name: &str) -> Vec<&'a str> {
    let start = format!("[{name} \"");
    let value = |line: &'a str| line.strip_prefix(&start)?.strip_suffix("\"]");
    games.lines().filter_map(value).collect()
}

#[test]
fn a_game_has_its_date_its_players_and_each_moves_score_depth_and_time() {
    let desk = Desk::new();
    desk.write("book.epd", "k7/8/2K5/8/8/8/8/7R w - -");
    desk.ok(&format!(
        "match material \"uci:{}\" --book book.epd --games 2 --depth 4 --pgn games.pgn",
        mock("name=Wren")
    ));
    let games = desk.read("games.pgn");
    assert_eq!(
        tags(&games, "White"),
        [
            concat!("Highlander ", env!("CARGO_PKG_VERSION"), " (material)"),
            "Wren"
        ]
    );
    let shape = tags(&games, "Date")[0].replace(|letter: char| letter.is_ascii_digit(), "9");
    assert_eq!(shape, "9999.99.99");
    assert_has(
        &games,
        &["{+M3/4 0.", "{-M2/4 0.", "{+M1/4 0.", "s, checkmate}"],
    );
}

#[test]
fn a_resumed_run_has_each_game_once_with_its_values() {
    let desk = Desk::new();
    let tune = format!("tune {QUICK} --only 'material.knight.*' --games 600 --fitted-child off");
    let result = desk.json(&format!("{tune} --out whole --pgn whole/games.pgn"));
    let whole = desk.read("whole/games.pgn");
    assert_eq!(result["games"], tags(&whole, "Round").len());
    assert!(
        tags(&whole, "WhiteValues")
            .iter()
            .all(|values| values.starts_with("material.knight.mg="))
    );
    assert_eq!(
        tags(&whole, "WhiteValues")[0],
        tags(&whole, "BlackValues")[1]
    );

    // Without its later checkpoints a run is as it would be after a kill.
    desk.write("tune.toml", "checkpoint_seconds = 0");
    desk.ok(&format!("{tune} tune.toml --out cut --pgn cut.pgn"));
    desk.checkpoints("cut")[2..]
        .iter()
        .for_each(|path| std::fs::remove_file(path).unwrap());
    std::fs::rename(desk.path("cut"), desk.path("moved")).unwrap();
    desk.ok("resume moved");
    let cut = desk.read("cut.pgn");
    for name in ["Round", "WhiteValues", "FEN", "Result", "PlyCount"] {
        assert_eq!(tags(&cut, name), tags(&whole, name), "{name}");
    }
}

#[test]
fn the_log_has_every_line_with_its_time_and_replaces_no_other_file() {
    let desk = Desk::new();
    let command = format!(
        "match default \"uci:{}\" --depth 1 --games 2 --threads 1",
        mock("log=heard")
    );
    for _ in 0..2 {
        desk.ok(&format!("{command} --log log"));
    }
    let (log, heard) = (desk.read("log"), desk.read("heard"));
    let sent = log
        .lines()
        .filter_map(|line| Some(line.split_once(" > ")?.1));
    assert!(sent.eq(heard.lines().map(|line| line.split_once(' ').unwrap().1)));
    assert_has(&log, &["Z mock_engine", " < uciok\n", " < bestmove "]);
    desk.write("notes.txt", "mine");
    desk.refuses(
        &format!("{command} --log notes.txt"),
        &["give another name"],
    );
    assert_eq!(desk.read("notes.txt"), "mine");
}

#[test]
fn the_games_follow_a_run_that_is_moved_or_copied_and_outlast_their_own_folder() {
    let desk = Desk::new();
    let tune = format!("tune {QUICK} --only 'material.knight.*' --games 200");
    let games = |file: &str| tags(&desk.read(file), "Round").len();
    desk.ok(&format!("{tune} --out old --pgn old/games.pgn"));
    let first = games("old/games.pgn");
    std::fs::rename(desk.path("old"), desk.path("new")).unwrap();
    assert_eq!(
        desk.json("resume new --games 400")["games"],
        games("new/games.pgn")
    );

    // What is left at the old place makes the run a copy.
    let original = desk.read("new/games.pgn");
    std::fs::rename(desk.path("new"), desk.path("copy")).unwrap();
    desk.write("new/games.pgn", &original);
    assert_eq!(
        desk.json("resume copy --games 600")["games"],
        games("copy/games.pgn")
    );
    assert_eq!(desk.read("new/games.pgn"), original);

    desk.ok(&format!("{tune} --out run --pgn new/outside.pgn"));
    std::fs::remove_dir_all(desk.path("new")).unwrap();
    assert_eq!(
        desk.json("resume run --games 400")["games"],
        first + games("run/outside.pgn")
    );
}
