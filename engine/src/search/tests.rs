use std::time::Duration;

use proptest::prelude::*;

use super::score::{MATE, MAX_EVALUATION};
use super::*;
use crate::compare::{Level, measure};
use crate::testing::{TRICKY, any_position, any_weights, at, seeded};

fn search(fen: &str, limits: Limits) -> SearchResult {
    Searcher::new(&Weights::default()).search(&at(fen), &[], &limits)
}

/// Every result of a short game against itself.
fn play(searcher: &mut Searcher, start: usize, limits: &Limits) -> Vec<SearchResult> {
    let (mut position, mut history) = (at(TRICKY[start].0), Vec::new());
    let turn = |_| {
        let result = searcher.search(&position, &history, limits);
        history.push(position.key());
        position.play(result.best_move?);
        Some(result)
    };
    (0..30).map_while(turn).collect()
}

fn minimax(evaluator: &mut Evaluator, position: &Position, depth: u32, ply: i32) -> i32 {
    let moves = if depth > 0 {
        position.legal_moves()
    } else {
        Vec::new()
    };
    if ply > 0 && position.is_insufficient_material() {
        0
    } else if depth == 0 {
        evaluator
            .evaluate(position)
            .clamp(-MAX_EVALUATION, MAX_EVALUATION)
    } else {
        let ending = if position.in_check() { ply - MATE } else { 0 };
        let reply = |&mv| -minimax(evaluator, &position.after(mv), depth - 1, ply + 1);
        moves.iter().map(reply).max().unwrap_or(ending)
    }
}

#[test]
fn mates_are_found_at_their_true_distance() {
    for (fen, moves) in [
        ("6k1/5ppp/8/8/8/8/8/R3K3 w - -", 1),
        ("k7/8/2K5/8/8/8/8/7R w - -", 2),
        ("k7/8/1K6/8/8/8/8/7R b - -", -1),
        // The smothered mate: Nf7+ Kg8 Nh6+ Kh8 Qg8+ Rxg8 Nf7#.
        ("r6k/6pp/8/6N1/2Q5/8/6PP/7K w - -", 4),
    ] {
        assert_eq!(
            search(fen, Limits::nodes(100_000)).mate_in(),
            Some(moves),
            "{fen}"
        );
    }
}

#[test]
fn a_finished_game_has_no_move() {
    let stalemate = search("k7/2Q5/1K6/8/8/8/8/8 b - -", Limits::depth(3));
    assert_eq!((stalemate.best_move, stalemate.score), (None, 0));
    let mate = search("k7/1Q6/1K6/8/8/8/8/8 b - -", Limits::depth(3));
    assert_eq!((mate.best_move, mate.mate_in()), (None, Some(0)));
}

#[test]
fn the_loser_steers_into_a_repetition_of_the_game() {
    let (mut position, mut history) = (at("7k/8/8/8/8/8/8/KQ6 b - -"), Vec::new());
    for uci in ["h8g8", "b1c1", "g8h8", "c1b1"] {
        history.push(position.key());
        position.play(position.parse_uci(uci).unwrap());
    }
    let result = Searcher::new(&Weights::default()).search(&position, &history, &Limits::depth(4));
    assert_eq!(
        (result.best_move, result.score),
        (position.parse_uci("h8g8"), 0)
    );
}

#[test]
fn the_hundredth_half_move_draws_unless_it_mates() {
    assert_eq!(
        search("7k/8/8/8/8/8/8/KQ6 w - - 99 80", Limits::depth(4)).score,
        0
    );
    assert_eq!(
        search("k7/8/1K6/8/8/8/8/7R w - - 99 80", Limits::depth(4)).mate_in(),
        Some(1)
    );
}

#[test]
fn a_new_game_forgets_everything() {
    for limits in [Limits::nodes(300), Limits::depth(4)] {
        let mut used = Searcher::new(&Weights::material());
        play(&mut used, 1, &Limits::nodes(5000));
        used.set_weights(&Weights::default());
        let fresh = play(&mut Searcher::new(&Weights::default()), 1, &limits);
        assert_eq!(play(&mut used, 1, &limits), fresh);
        used.new_game();
        assert_eq!(play(&mut used, 1, &limits), fresh);
    }
}

#[test]
fn both_compilations_search_alike() {
    let mut baseline = Searcher::new(&Weights::default());
    baseline.modern = None;
    let limits = Limits::nodes(2000);
    let best = play(&mut Searcher::new(&Weights::default()), 0, &limits);
    assert_eq!(play(&mut baseline, 0, &limits), best);
}

#[test]
fn a_clock_is_never_spent_whole() {
    for remaining in [1, 20, 1000, 3_600_000].map(Duration::from_millis) {
        for increment in [Duration::ZERO, Duration::from_secs(5), Duration::MAX] {
            for moves in [None, Some(0), Some(1), Some(40)] {
                let limits = Limits::clock(remaining, increment, moves);
                assert!(limits.target <= limits.deadline && limits.deadline < Some(remaining));
                assert!(limits.target > Some(Duration::ZERO));
            }
        }
    }
}

#[test]
fn the_greatest_weights_and_material_fake_no_mate() {
    let greatest: Vec<i32> = Weights::specs().iter().map(|spec| spec.max).collect();
    let position = at("6nk/6pp/8/8/8/1QQQQQ2/QQQQQ3/KQQQQQ2 b - -");
    let mut searcher = Searcher::new(&Weights::from_values(&greatest).unwrap());
    assert_eq!(
        searcher.search(&position, &[], &Limits::nodes(0)).score,
        -MAX_EVALUATION
    );
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn alpha_beta_without_pruning_returns_the_minimax_value(
        position in any_position(), weights in any_weights(), depth in 1..=3u32,
    ) {
        let mut weights = weights;
        for (index, spec) in Weights::specs().iter().enumerate() {
            if spec.name.ends_with(".depth") && !spec.name.contains("null_window") {
                weights.set(index, 0.0).unwrap();
            }
        }
        let mut searcher = Searcher::new(&weights);
        searcher.table.textbook = true;
        let found = searcher.search(&position, &[], &Limits::depth(depth));
        prop_assert_eq!(found.score, minimax(&mut weights.evaluator(), &position, depth, 0));
    }

    #[test]
    fn each_textbook_idea_keeps_the_minimax_value(position in any_position()) {
        let scores = |level| measure(level, std::slice::from_ref(&position), 3, None).scores;
        let truth = scores(Level::Minimax);
        for level in [Level::AlphaBeta, Level::Ordering, Level::Table] {
            prop_assert_eq!(&scores(level), &truth);
        }
    }

    #[test]
    fn any_weights_and_limit_give_a_legal_move(
        position in any_position(), weights in any_weights(), nodes in 0..20_000u64,
    ) {
        let (mut searcher, legal) = (Searcher::new(&weights), position.legal_moves());
        let no_time = Limits::clock(Duration::ZERO, Duration::ZERO, None);
        for limits in [Limits::nodes(nodes % 4), Limits::depth(0), no_time, Limits::nodes(nodes)] {
            let result = searcher.search(&position, &[], &limits);
            prop_assert!(result.best_move.map_or(legal.is_empty(), |mv| legal.contains(&mv)));
            prop_assert!(result.nodes <= limits.nodes && result.score.abs() <= MATE);
        }
    }

    #[test]
    fn variations_are_legal_and_distinct_wherever_the_search_stops(
        position in any_position(), nodes in 1..20_000u64,
    ) {
        let mut variations = vec![Variation::default(); position.legal_moves().len().clamp(1, 4)];
        let mut searcher = Searcher::new(&Weights::default());
        searcher.analyse(&position, &[], &Limits::nodes(nodes), &[], &mut variations, &mut |_, _| {});
        let mut firsts = std::collections::HashSet::new();
        for Variation { line, .. } in variations {
            prop_assert!(line.first().is_none_or(|&mv| firsts.insert(mv)));
            let mut reached = position.clone();
            for mv in line {
                prop_assert!(reached.legal_moves().contains(&mv));
                reached.play(mv);
            }
        }
    }
}
