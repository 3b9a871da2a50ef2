use super::*;
use crate::base::stats::Verdict::{Improved, Unproven};
use crate::chess::game::Limit;
use crate::report::{progress, words};

fn tuned() -> Story {
    Story::new().crown([30.0, 5.0])
}

#[test]
fn a_proven_gain_comes_with_the_ways_to_use_it() {
    tuned().prove(CLEAR, Improved, None).says(
        &[
            "improved: The champion beats the start: +70 ± 20 Elo in 400 games at 300 nodes a move.",
            "setoption name WeightsFile value my run/best.toml",
            "highlander export 'my run' --output engine/weights/default.toml",
            "highlander resume 'my run' --games 8000",
        ],
        &["best.toml holds"],
    );
}

#[test]
fn an_external_engine_is_not_sent_to_the_embedded_ones_files() {
    let story = Story::of(&format!("{CONFIG}engine.command = 'mine'")).crown([30.0, 5.0]);
    story
        .prove(CLEAR, Improved, None)
        .says(&["--format uci"], &["WeightsFile", "default.toml"]);
}

#[test]
fn a_vague_lead_is_unproven_and_names_the_match_that_would_settle_it() {
    let mut story = tuned().prove(VAGUE, Unproven, None);
    let games = story.state().count_to_settle().unwrap();
    story.says(
        &[
            "unproven: ",
            "cannot be told from no gain",
            "best.toml holds the start's values; the champion is in candidate.toml",
            &format!("highlander prove 'my run' --games {games}\n"),
            "--candidate",
        ],
        &["WeightsFile"],
    );
}

#[test]
fn a_loss_is_called_one_and_no_further_proof_is_offered() {
    tuned()
        .prove(LOSS, Unproven, None)
        .says(&["did worse than the start: -70"], &["highlander prove"]);
}

#[test]
fn a_champion_that_never_left_the_start_has_no_figure() {
    let story = Story::new().prove([0; 5], Unproven, None);
    story.says(
        &["unproven: ", "nothing to prove", "highlander resume"],
        &["Elo", "candidate", "highlander prove"],
    );
}

#[test]
fn a_later_failure_says_that_the_earlier_weights_are_kept() {
    let story = tuned().prove(CLEAR, Improved, None).crown([50.0, 9.0]);
    story.prove(VAGUE, Unproven, None).says(
        &[
            "unproven: ",
            "best.toml keeps the champion of generation 10, which was proven with +70",
        ],
        &["the start's values"],
    );
}

#[test]
fn a_repeated_proof_above_zero_explains_its_smaller_share_of_the_risk() {
    let story = tuned()
        .prove(VAGUE, Unproven, None)
        .prove(NARROW, Unproven, None);
    story.says(
        &["not clear enough", "one error budget", "a 99.375% interval"],
        &["cannot be told"],
    );
}

#[test]
fn a_sequential_test_that_wanted_more_is_not_blamed_on_the_error_budget() {
    tuned()
        .prove(CLEAR, Unproven, None)
        .says(&["sequential test"], &["error budget"]);
}

#[test]
fn a_proof_at_another_limit_names_both_and_is_settled_at_its_own() {
    let story = tuned().prove(CLEAR, Improved, None);
    story.prove(VAGUE, Unproven, Some("depth 6")).says(
        &[
            "in 400 games at depth 6",
            "tuned at 300 nodes a move",
            "keeps this champion",
            " --depth 6\n",
        ],
        &[],
    );
}

#[test]
fn every_limit_turns_back_into_its_flag() {
    let clock = Limit::Clock("10+0.1".parse().unwrap());
    for (limit, flag) in [
        (Limit::Nodes(500), " --nodes 500"),
        (Limit::Depth(3), " --depth 3"),
        (clock, " --tc 10+0.1"),
    ] {
        assert_eq!(
            Limit::from_words(&limit.to_string()).unwrap().flag(),
            flag.trim()
        );
    }
}

#[test]
fn an_unfinished_run_has_only_an_estimate() {
    let story = tuned().challenge(500, CLEAR, true);
    let mut story = story.says(
        &[
            "stopped: ",
            "estimated at +70",
            "highlander resume 'my run'\n",
        ],
        &[],
    );
    story.0.is_running = true;
    story.says(&["running: ", "no proof has tested"], &["resume"]);
}

#[test]
fn a_run_that_tunes_on_after_a_proof_is_running_and_keeps_what_was_proven() {
    let mut story = tuned().prove(CLEAR, Improved, None);
    (story.state().ledger.finished, story.0.is_running) = (false, true);
    story.says(
        &["running: ", "passed an earlier proof with +70"],
        &["improved", "no proof has"],
    );
}

#[test]
fn a_run_folder_is_never_taken_for_built_in_weights_or_a_flag() {
    for name in ["default", "-x"] {
        let mut story = tuned().prove(CLEAR, Improved, None);
        story.0.saved.path = name.into();
        story.says(&[&format!("./{name}")], &[&format!("export {name}")]);
    }
}

#[test]
fn the_standing_has_faults_by_kind_workers_and_the_time_left() {
    let mut story = tuned();
    story.state().ledger.pace = 10.0;
    let counters = story.counters();
    counters.faults.0 = [("crash".to_owned(), 2), ("time-loss".to_owned(), 1)]
        .into_iter()
        .collect();
    counters.endings = [("checkmate".to_owned(), 900)].into();
    counters.workers = vec![crate::chess::arena::WorkerRate {
        name: "attic".to_owned(),
        games: 900,
        games_per_second: 7.5,
    }];
    let facts = progress::facts(story.0.view());
    assert!(
        facts.contains(&("faults", "2 crash, 1 time loss".to_owned())),
        "{facts:?}"
    );
    assert!(
        facts.contains(&("workers", "attic 7.5/s".to_owned())),
        "{facts:?}"
    );
    let outlook = progress::BudgetUse::of(story.0.view()).outlook();
    assert_eq!(outlook.unwrap(), "75%, 1m40s left");
    assert_words(
        &crate::report::page::render(&story.0),
        &["2 crash, 1 time loss", "attic", "7.5/s"],
        &[],
    );
}

#[test]
fn numbers_are_rounded_for_reading() {
    let cases = [
        (0.1 + 0.2, "0.3"),
        (-0.0, "0"),
        (12_345_678.0, "12345678"),
        (1.234_567_89e-9, "1.23457e-9"),
        (-2.5e20, "-2.5e20"),
    ];
    for (value, text) in cases {
        assert_eq!(words::number(value), text);
    }
    assert_eq!(words::signed(-0.04, 1), "+0.0");
}
