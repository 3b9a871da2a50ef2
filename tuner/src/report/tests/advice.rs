use super::*;

fn with_challenges(late: [u64; 5], crowned: bool) -> Story {
    let story = Story::new()
        .challenge(500, CLEAR, true)
        .challenge(1000, CLEAR, true);
    story
        .challenge(2000, late, crowned)
        .challenge(3000, late, crowned)
}

#[test]
fn the_trend_rests_on_the_second_half_alone() {
    with_challenges(CLEAR, true).says(&["Still climbing", "+141"], &[]);
    with_challenges([10, 38, 100, 42, 10], true).says(&["No clear trend"], &[]);
    let mut story = with_challenges(LOSS, false).says(&["No late gain"], &[]);
    story.saved().portrait.has_converged = true;
    story.says(&["Converged"], &[]);
}

#[test]
fn luck_in_challenges_is_not_called_climbing() {
    with_challenges([0, 0, 1, 3, 3], true).says(&["No clear trend"], &[]);
    let refuted = with_challenges(CLEAR, true).prove(VAGUE, Verdict::Unproven, None);
    refuted.says(&["No clear trend"], &[]);
}

#[test]
fn a_healthy_run_gets_no_advice() {
    let mut story = Story::new().crown([30.0, 5.0]);
    story
        .counters()
        .endings
        .insert("checkmate".to_owned(), 1000);
    story.counters().draws = 500;
    assert!(story.0.account().advice().is_empty(), "{}", story.text());
}

#[test]
fn a_weight_that_went_to_its_bound_is_named_but_not_one_that_began_there() {
    Story::new()
        .crown([100.0, 0.0])
        .says(&["Against a bound: a. "], &[]);
}

#[test]
fn draws_faults_and_a_spent_book_are_pointed_out() {
    let mut story = Story::new();
    let counters = story.counters();
    let endings = [("repetition", 850), ("checkmate", 147), ("crash", 3)];
    counters.endings = endings.map(|(name, count)| (name.to_owned(), count)).into();
    counters.faults.0 = [("crash".to_owned(), 3)].into_iter().collect();
    (counters.draws, counters.extended_openings) = (850, 1200);
    story.says(
        &["85% of the games", "Faults: 3 crash", "1,200 openings"],
        &[],
    );
}

#[test]
fn a_weight_that_changed_no_search_is_named_while_it_keeps_its_value() {
    let mut story = Story::new().crown([30.0, 0.0]);
    (story.0.changes.iter_mut())
        .for_each(|change| change.parameter.effect = crate::base::space::Effect::Unseen);
    story.says(&["Without effect: b. ", "nothing is known"], &[]);
}
