//! Matches that have a folder.

use crate::common::{Desk, assert_has};

const SPRT: &str = "match default material.knight.mg=250 --nodes 60 --sprt 0,5 --games 3000";

#[test]
fn an_sprt_that_is_killed_at_random_ends_with_the_counts_of_an_unbroken_one() {
    let desk = Desk::new();
    let calm = desk.json(&format!("{SPRT} --pgn calm.pgn --threads 1"));
    assert!(desk.kill_and_resume(&format!("{SPRT} --pgn killed.pgn"), 12, 500) > 2);
    let killed = desk.json("status killed");
    for key in ["games", "wins", "draws", "pentanomial", "llr", "sprt"] {
        assert_eq!(calm.get(key), Some(&killed[key]), "{key}");
    }
    let games = desk.read("killed.pgn").matches("[Result ").count();
    assert_eq!(calm["games"], games);
    desk.ok("report killed");
    assert_has(&desk.read("killed/report.html"), &["<svg", "ikelihood"]);
}

#[test]
fn a_finished_match_goes_on_to_a_larger_total_and_never_to_a_smaller() {
    let (desk, sides) = (Desk::new(), "match default material --nodes 20");
    desk.ok(&format!("{sides} --games 40 --out kept"));
    desk.refuses("resume kept --games 20", &["already had 40 games"]);
    let longer = desk.json("resume kept --games 100");
    let whole = desk.json(&format!("{sides} --games 100"));
    assert_eq!(longer["pentanomial"], whole["pentanomial"]);
    desk.refuses(&format!("{sides} --out kept"), &["kept"]);
}
