//! What must not get out: secrets, and text that would steer a terminal.

use crate::common::{Desk, assert_has, mock};

#[test]
fn no_program_is_given_the_servers_token() {
    let desk = Desk::new();
    let mut command = desk.command(&format!("init --engine \"{}\"", mock("log=log")));
    command.env("HIGHLANDER_TOKEN", "s3cret");
    assert_eq!(desk.start(command).finish().status, Some(0));
    assert!(!desk.read("log").contains("s3cret"));
}

#[test]
fn a_page_has_no_text_option_and_no_argument() {
    let desk = Desk::new();
    desk.write("more", "option name Account type string default <empty>");
    let engine = mock("declares=more key=s3cret name=");
    let flags = "--option Account=s3cret --option Hash=4 --depth 1";
    desk.ok(&format!(
        "tune --engine \"{engine}\" {flags} --games 200 --draw 0,1,5000 --out run"
    ));
    desk.ok(&format!(
        "match \"uci:{engine}\" default {flags} --games 2 --out match"
    ));
    let pages = ["run", "match"].map(|folder| desk.read(&format!("{folder}/report.html")));
    assert_has(&pages[0], &["Account=…", "Hash=4"]);
    for page in pages {
        assert!(page.contains("mock_engine") && !page.contains("s3cret"));
    }
}

#[test]
fn the_text_of_an_engine_or_a_file_is_inert_wherever_it_is_printed() {
    let desk = Desk::new();
    let name = "Owl\x1b]0;title\x07\u{9b}2J";
    desk.write(
        "more",
        format!("id name {name}\noption name {name} type spin default 1 min 0 max 9"),
    );
    desk.write(
        "suite.epd",
        format!("k7/8/2K5/8/8/8/8/7R w - - bm Kb6; id \"{name}\";"),
    );
    desk.write("params.txt", format!("{name}, int, 1, 0, 9"));
    let engine = mock("declares=more illegal");
    for command in [
        format!("match \"uci:{engine}\" default --depth 1 --games 2 --out kept"),
        "status kept".to_owned(),
        format!("suite suite.epd \"uci:{engine}\" --depth 1 --list"),
        format!("suite suite.epd \"uci:{engine}\" --depth 1 --json"),
        format!("init --engine \"{engine}\""),
        format!("match \"uci:{engine}\" default --option Owl]0;title2J=1"),
        "check params.txt --as params --list".to_owned(),
    ] {
        let ran = desk.run(&command);
        let said = ran.out + &ran.err;
        assert!(
            said.contains("Owl") && !said.contains(['\x1b', '\x07', '\u{9b}']),
            "{command}: {said:?}"
        );
    }
}
