//! Beyond a limit comes a refusal that names it.

use super::*;
use crate::formats::limits::*;

#[test]
fn a_huge_file_is_refused() {
    assert_refused(
        list_params,
        "a.txt",
        vec![b'\n'; FILE_BYTES + 1],
        "limit of 4 MB",
    );
}

#[test]
fn an_endless_line_is_refused() {
    assert_refused(
        list_openings,
        "a.epd",
        format!("\n{}", "x".repeat(2 * LINE_BYTES)),
        ":2: the line is longer",
    );
    let just_over = "x".repeat(LINE_BYTES + 1) + "\n";
    assert_refused(list_openings, "a.epd", just_over, ":1: the line is longer");
}

#[test]
fn an_archive_that_unpacks_without_end_is_refused() {
    let comments = format!("#{}\n", "x".repeat(1022)).repeat(1024);
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    std::io::Write::write_all(&mut packer, comments.as_bytes()).unwrap();
    assert_refused(
        list_labelled,
        "a.txt.gz",
        packer.finish().unwrap().repeat(130),
        "limit of 128 MB",
    );
}

#[test]
fn variations_nest_up_to_their_limit() {
    let nested = |depth| {
        format!(
            "1. e4 {}{} c5 *",
            "(1. d4 ".repeat(depth),
            ")".repeat(depth)
        )
    };
    assert_eq!(
        read(list_openings, "a.pgn", nested(PGN_NESTING)).items,
        [SICILIAN]
    );
    assert_refused(
        list_openings,
        "a.pgn",
        nested(PGN_NESTING + 1),
        "nested deeper",
    );
}

#[test]
fn a_line_of_move_numbers_at_its_limit_is_read() {
    let text = "1.".repeat(LINE_BYTES / 2 - 10) + " e4 c5 *";
    assert_eq!(read(list_openings, "a.pgn", text).items, [SICILIAN]);
}

#[test]
fn an_endless_game_is_skipped() {
    assert_refused(
        list_labelled,
        "a.pgn",
        "[Event \"?\"]\n\n".to_owned() + &"Nf3 Nf6 Ng1 Ng8\n".repeat(GAME_PLIES) + "1-0",
        "longer than the limit",
    );
}

#[test]
fn too_many_parameters_are_refused() {
    let rows: String = (0..=PARAMETERS)
        .map(|index| format!("p{index}, 1\n"))
        .collect();
    assert_refused(
        list_params,
        "a.txt",
        rows,
        ":100001: the file has more than",
    );
    assert_refused(
        list_params,
        "a.txt",
        "x".repeat(NAME_CHARS + 1) + ", 1",
        "name is longer",
    );
}
