use std::fmt::Write;

use rand::Rng;

use super::*;
use crate::base::streams::{Purpose, stream};
use crate::report::{csv, page};

/// Saves `entries` as the run's journal, in a folder that lasts as long as the result.
fn give_journal(
    saved: &mut SavedRun,
    entries: impl Iterator<Item = serde_json::Value>,
) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mut text = String::new();
    entries.for_each(|entry| writeln!(text, "{entry}").unwrap());
    std::fs::write(folder.path().join("journal.jsonl"), &text).unwrap();
    (saved.path, saved.checkpoint.journal_bytes) = (folder.path().to_owned(), text.len() as u64);
    folder
}

#[test]
fn five_thousand_generations_of_a_thousand_weights_take_under_five_megabytes() {
    let mut config = "games = 500000\n".to_owned();
    for index in 0..1000 {
        writeln!(
            config,
            "parameters.'some.long.weight_name.{index}' = {{ value = 0.5, min = -9, max = 9 }}"
        )
        .unwrap();
    }
    let mut saved = saved_run(&config);
    let mut rng = stream(1, Purpose::Simulation, 0, 0);
    let mut values = || {
        (0..1000)
            .map(|_| rng.random_range(-9.0..9.0))
            .collect::<Vec<f64>>()
    };
    let crate::run::State::Tune(state) = &mut saved.checkpoint.state else {
        unreachable!()
    };
    let state = &mut state.course;
    (state.champion.values, state.ledger.spent.count) = (values(), 500_000);
    // More paths, challenges and kicks than a run of this length has.
    let entries = (1..=5000).flat_map(|generation: u64| {
        let is_tenth = generation.is_multiple_of(10);
        let mut events = vec![json!({ "event": "generation", "mutation_size": 2.5, "believed_gain": 1.5, "parent": is_tenth.then(&mut values) })];
        if is_tenth {
            events.push(json!({ "event": "challenge", "tally": { "pairs": VAGUE }, "crowned": true, "standing": generation }));
            events.push(json!({ "event": "kick" }));
        }
        events.into_iter().map(move |mut event| {
            (event["generations"], event["count"], event["seconds"]) = (json!(generation), json!(100 * generation), json!(1));
            event
        })
    });
    let _folder = give_journal(&mut saved, entries);

    let report = Report::new(saved);
    assert_eq!(
        (report.history.mutation_sizes.len(), &report.warnings[..]),
        (5000, &[][..])
    );
    let page = std::fs::read_to_string(page::write(&report).unwrap()).unwrap();

    assert!(page.len() < 5_000_000, "{} bytes", page.len());
    assert_eq!(page.matches("class=\"path\"").count(), 1000);
}

#[test]
fn a_board_has_a1_at_the_lower_left_and_mirrors_its_files() {
    let config = "games = 4000
parameters.'psqt.knight.a1.mg' = { value = 0, min = -99, max = 99 }
parameters.'psqt.knight.d7.mg' = { value = 0, min = -99, max = 99 }";
    let page = page::render(&Story::of(config).crown([-40.0, 25.0]).0);
    let board = page.split("class=\"board\">").nth(1).unwrap();
    let squares = board
        .split("</span>")
        .take(64)
        .map(|cell| cell.rsplit('>').next().unwrap());
    let filled: Vec<_> = squares
        .enumerate()
        .filter(|(_, text)| !text.is_empty())
        .collect();
    assert_eq!(filled, [(11, "25"), (12, "25"), (56, "-40"), (63, "-40")]);
}

#[test]
fn the_csv_has_a_row_for_each_entry_and_no_formula() {
    let names = ["=1+1", "+a", "-b", " @c", "d;=2", "e,\"f\""];
    let mut config = "games = 4000\n".to_owned();
    for name in names {
        writeln!(config, "parameters.'{name}' = {{ value = 1 }}").unwrap();
    }
    let mut saved = saved_run(&config);
    let entries = [
        json!({ "generations": 1, "count": 100, "seconds": 0.5, "event": "generation", "mutation_size": 3, "parent": [1, 2, 3, 4, 5, -6.5] }),
        json!({ "generations": 1, "count": 500, "seconds": 2, "event": "challenge", "tally": { "pairs": [0, 100, 0, 100, 0] }, "crowned": false, "standing": 0 }),
    ];
    let _folder = give_journal(&mut saved, entries.into_iter());
    let text = String::from_utf8(csv::render(&saved).unwrap()).unwrap();
    let lines: Vec<_> = text.lines().collect();
    assert!(
        lines[0].ends_with(r#","'=1+1","'+a","'-b","' @c","d;=2","e,""f""""#),
        "{text}"
    );
    assert_eq!(lines[1], "generation,1,100,0.5,3,,,,,,,,,1,2,3,4,5,-6.5");
    assert!(
        lines[2].starts_with("challenge,1,500,2,,,,400,0,24.")
            && lines[2].ends_with(",held,0,,,,,,,"),
        "{text}"
    );
}
