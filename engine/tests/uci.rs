//! The engine as a GUI or a shell sees it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Output, Stdio};

use highlander_engine::{Limits, Position, Searcher, Weights, weight_file};

const ENGINE: &str = env!("CARGO_BIN_EXE_highlander-engine");

fn spawn() -> std::process::Child {
    let mut command = Command::new(ENGINE);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap()
}

/// All that the engine says to a script.
fn talk(script: impl AsRef<[u8]>) -> String {
    let mut engine = spawn();
    engine
        .stdin
        .take()
        .unwrap()
        .write_all(script.as_ref())
        .unwrap();
    let output = engine.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

fn run(arguments: &[&str]) -> Output {
    Command::new(ENGINE).args(arguments).output().unwrap()
}

#[test]
fn loaded_weights_evaluate_and_search_as_in_the_library() {
    let specs = Weights::specs();
    let values: Vec<i32> = (specs.iter().zip(Weights::default().values()).zip(0..))
        .map(|((spec, value), index)| (value + index % 7 - 3).clamp(spec.min, spec.max))
        .collect();
    let named = || {
        specs
            .iter()
            .map(|spec| &*spec.name)
            .zip(values.iter().map(|&it| it.into()))
    };
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my  value weights.toml");
    std::fs::write(&path, weight_file::write(named())).unwrap();
    let by_file = format!("setoption name WeightsFile value {}\n", path.display());
    let by_options = named().map(|(name, value)| format!("setoption name {name} value {value}\n"));

    let weights = Weights::from_values(&values).unwrap();
    let runs = [
        (by_file, "nodes 300", Limits::nodes(300)),
        (by_options.collect(), "depth 5", Limits::depth(5)),
    ];
    for (mut script, go, limits) in runs {
        let (mut position, mut history, mut moves) = (Position::start(), Vec::new(), String::new());
        let mut searcher = Searcher::new(&weights);
        let mut expected = vec![format!("evaluation {} cp", weights.evaluate(&position))];
        script += "isready\nucinewgame\neval\n";
        for _ in 0..20 {
            script += &format!("position startpos moves{moves}\ngo {go}\n");
            let result = searcher.search(&position, &history, &limits);
            let mv = result.best_move.unwrap();
            expected.push(format!("score cp {} nodes {} ", result.score, result.nodes));
            expected.push(format!("bestmove {mv}\n"));
            moves += &format!(" {mv}");
            history.push(position.key());
            position.play(mv);
        }
        let said = talk(script);
        expected.iter().fold(&said[..], |rest, piece| {
            rest.split_once(piece)
                .unwrap_or_else(|| panic!("no {piece:?} in {rest}"))
                .1
        });
    }
}

#[test]
fn an_infinite_search_answers_isready_and_moves_only_on_stop() {
    // The second position is searched to the greatest depth at once.
    for position in ["startpos", "fen 6k1/5ppp/8/8/8/8/8/R3K3 w - -"] {
        let mut engine = spawn();
        let mut input = engine.stdin.take().unwrap();
        let mut lines = BufReader::new(engine.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap);
        let mut ask = |command: &str, answer: &str| {
            writeln!(input, "{command}").unwrap();
            let line = lines.find(|line| line.starts_with(answer) || line.starts_with("bestmove"));
            assert!(line.unwrap().starts_with(answer));
        };
        ask(&format!("position {position}\ngo infinite"), "info depth 8");
        ask("isready", "readyok");
        ask("stop", "bestmove");
        writeln!(input, "go infinite\nquit").unwrap();
        assert!(engine.wait().unwrap().success());
    }
}

#[test]
fn go_honours_its_arguments() {
    for (script, expected) in [
        ("go depth 3 searchmoves h2h4", "bestmove h2h4"),
        ("go wtime -5 btime 10 movestogo 1", "pv "),
        ("go movetime 1", "pv "),
        (
            "position fen k7/8/2K5/8/8/8/8/7R w - -\ngo mate 2",
            "score mate 2",
        ),
        (
            "position fen k7/1Q6/1K6/8/8/8/8/8 b - -\ngo depth 2",
            "score mate 0 nodes 0\nbestmove 0000",
        ),
        (
            "setoption name multipv value 99\ngo depth 2",
            "depth 2 multipv 20 ",
        ),
        ("go perft 3", "\n8902\n"),
        ("go wibble 7 depth 1 searchmoves h2h4 x1", "bestmove h2h4"),
        (
            "position now startpos x moves e2e4\ngo searchmoves h7h5 depth 1",
            "bestmove h7h5",
        ),
        (
            "position fen 4k3/8/8/8/8/8/8/4K2R w K - 0 1 x\ngo depth 1 searchmoves e1h1",
            "pv e1g1\nbestmove e1g1",
        ),
        (
            "setoption name UCI_Chess960 value true\n\
             position fen 4k3/8/8/8/8/8/8/4K2R w K -\ngo depth 1 searchmoves e1h1",
            "pv e1h1\nbestmove e1h1",
        ),
        (
            "setoption name UCI_Chess960 value true\n\
             position fen 4k3/8/8/8/8/8/8/5KR1 w K - moves f1g1\nd",
            "/5RK1 b - - 1 1",
        ),
    ] {
        let said = talk(script);
        assert!(said.contains(expected), "{script}: {said}");
    }
}

#[test]
fn malformed_input_is_answered_and_survived() {
    for (script, expected) in [
        (&b"isredy"[..], "did you mean \"isready\""),
        (b"\xff\xfe", "unknown command"),
        (b"position fen 8/8 w - -", "8 ranks, not 2"),
        (
            b"position startpos moves e2e5\ngo depth 1",
            "refused; send another\nbestmove 0000",
        ),
        (b"go depth x", "not \"x\"\nbestmove 0000"),
        (b"position startpos e2e4", "expected `moves` before"),
        (b"go btime 1000", "no time for the side to move"),
        (b"setoption name Hash value 0", "from 1 to"),
        (
            b"setoption name material.pwan.mg value 1",
            "did you mean \"material.pawn.mg\"",
        ),
        (
            b"setoption name material.pawn.mg value 1e9",
            "from 20 to 300",
        ),
        (
            b"setoption name WeightsFile value missing.toml",
            "missing.toml: ",
        ),
        (
            b"setoption name BookFile value Cargo.toml",
            "not a Polyglot book",
        ),
    ] {
        let said = talk([script, b"\nisready\n"].concat());
        assert!(
            said.starts_with("info string") && said.contains(expected),
            "{said}"
        );
        assert!(said.ends_with("readyok\n"));
    }
}

#[test]
fn the_book_is_played_after_a_transposition() {
    let mut position = Position::start();
    for uci in ["d2d4", "d7d5", "g1f3"] {
        position.play(position.parse_uci(uci).unwrap());
    }
    let h7h5: u16 = 0o6747;
    let record = [
        &position.key().to_be_bytes()[..],
        &h7h5.to_be_bytes(),
        &[0, 1, 0, 0, 0, 0],
    ];
    let book = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&book, record.concat()).unwrap();
    for own_book in [true, false] {
        let said = talk(format!(
            "setoption name OwnBook value {own_book}\nsetoption name BookFile value {}\n\
             position startpos moves g1f3 d7d5 d2d4\ngo depth 4\n",
            book.path().display()
        ));
        assert_eq!(said.ends_with("bestmove h7h5\n"), own_book);
    }
}

#[test]
fn each_idea_in_the_comparison_saves_nodes() {
    let table = String::from_utf8(run(&["compare", "3"]).stdout).unwrap();
    let nodes = |row: &str| {
        row.split_whitespace()
            .find_map(|cell| cell.parse::<u64>().ok())
    };
    let nodes: Vec<u64> = table.lines().skip(2).filter_map(nodes).collect();
    assert!(
        nodes[0] > nodes[1] && nodes[1] > nodes[2] && nodes[2] >= nodes[3],
        "{table}"
    );
}

#[test]
fn bench_ends_with_the_line_that_openbench_reads() {
    let said = String::from_utf8(run(&["bench"]).stdout).unwrap();
    let words: Vec<&str> = said.split_whitespace().collect();
    assert!(matches!(words[..], [_, "nodes", _, "nps"]) && words[0].parse::<u64>().is_ok());
}

#[test]
fn bad_usage_exits_with_2() {
    for arguments in [&["perft", "x"][..], &["perft", "1", "8/8"], &["bnech"]] {
        assert_eq!(run(arguments).status.code(), Some(2));
    }
}

#[test]
#[ignore = "needs python3 with python-chess"]
fn python_chess_drives_a_game_and_a_multipv_analysis() {
    let python = Command::new("python3")
        .args(["tests/python_chess.py", ENGINE])
        .status();
    assert!(python.unwrap().success());
}
