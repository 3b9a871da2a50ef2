//! Writing a result never costs another file.

use crate::common::{Desk, QUICK, assert_has};

#[test]
fn no_output_replaces_a_file_of_a_run() {
    let desk = Desk::new();
    desk.ok(&format!("tune {QUICK} --games 200 --out run"));
    let journal = desk.read("run/journal.jsonl");
    for command in ["export default --output", "match default default --pgn"] {
        desk.refuses(
            &format!("{command} run/journal.jsonl"),
            &["belongs to the run"],
        );
    }
    assert_eq!(desk.read("run/journal.jsonl"), journal);
    for _ in 0..2 {
        desk.ok("export run --output run/mine.h");
    }
}

#[test]
fn games_are_added_only_to_plain_pgn() {
    let (desk, play) = (Desk::new(), "match default material --nodes 20 --games 2");
    desk.write("mine.pgn", "[Event \"?\"]\n\n1. e4 e5 *");
    desk.write("utf16.pgn", b"\xff\xfe[\0");
    for (flags, words) in [
        ("--pgn mine.pgn --book mine.pgn", "added to the book"),
        ("--pgn utf16.pgn", "plain PGN"),
        ("--pgn games.pgn.gz", "plain text"),
    ] {
        desk.refuses(&format!("{play} {flags}"), &[words]);
    }
    desk.ok(&format!("{play} --pgn mine.pgn"));
    assert_has(&desk.read("mine.pgn"), &["1. e4 e5 *\n\n[Event"]);

    desk.ok("texel mine.pgn --games 0 --output fitted.json");
    assert!(serde_json::from_str::<serde_json::Value>(&desk.read("fitted.json")).is_ok());
}

#[cfg(unix)]
#[test]
fn a_file_that_is_replaced_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let desk = Desk::new();
    desk.write("w.toml", "");
    std::fs::set_permissions(desk.path("w.toml"), PermissionsExt::from_mode(0o750)).unwrap();
    desk.ok("export default --output w.toml");
    let mode = desk.path("w.toml").metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o750);
}

#[test]
fn a_text_that_we_did_not_write_is_kept_and_an_earlier_export_is_not() {
    let (desk, mine) = (Desk::new(), "#define RFP 75 // by hand\n");
    desk.write("tune.h", mine);
    for value in [80, 81] {
        desk.ok(&format!("export Rfp={value} --output tune.h"));
    }
    let files = std::fs::read_dir(desk.path("")).unwrap().flatten();
    let mut texts: Vec<_> =
        (files.map(|file| std::fs::read_to_string(file.path()).unwrap())).collect();
    texts.retain(|text| !text.contains("= 81;"));
    assert_eq!(texts, [mine]);
}

#[test]
fn the_table_of_a_fit_is_never_an_output() {
    let desk = Desk::new();
    desk.write("data.csv", "x,y\n1,2\n2,4\n3,6.1\n");
    desk.ok("fit data.csv --model y=a*x --start a=1 --evaluations 200 --out run");
    for command in ["report run --csv", "export run --output"] {
        desk.refuses(&format!("{command} ./data.csv"), &["data.csv"]);
    }
    assert!(desk.read("data.csv").ends_with("3,6.1\n"));
}

#[test]
fn an_export_named_csv_is_a_table_with_all_that_is_known() {
    let desk = Desk::new();
    desk.write("spsa.txt", "Rfp, int, 75, 30, 150\n");
    desk.ok("export spsa.txt --output next.csv");
    assert_eq!(
        desk.read("next.csv"),
        "name,type,value,min,max\nRfp,int,75,30,150\n"
    );
}
