use proptest::prelude::*;

use super::*;
use crate::base::testing::{seeded, shared, table_rows};

fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!(
        (actual - expected).abs() <= tolerance,
        "{actual} is not {expected}"
    );
}

fn sprt(model: SprtModel, elo0: f64, elo1: f64) -> Sprt {
    Sprt {
        elo0,
        elo1,
        model,
        risk: Sprt::ERROR_RATE,
        miss: Sprt::ERROR_RATE,
        most_pairs: None,
    }
}

fn counts(row: &[String]) -> Pentanomial {
    Pentanomial(std::array::from_fn(|i| row[i].parse().unwrap()))
}

#[test]
fn three_points_in_four_are_191_elo() {
    assert_near(elo_from_score(0.75), 190.85, 0.01);
    assert_near(expected_score(-190.85), 0.25, 1e-5);
}

#[test]
fn quantiles_agree_with_the_normal_table() {
    assert_near(normal_quantile(0.975), 1.959_964, 1e-6);
    assert_near(normal_quantile(0.001), -3.090_232, 1e-6);
}

// The expected figures of this test and the next are fastchess's.
#[test]
fn elo_and_its_error_come_from_pairs() {
    let results = Pentanomial([34, 54, 63, 64, 75]);
    assert_near(results.elo().value, 55.58, 0.01);
    assert_near(results.elo().error, 27.65, 0.01);
    assert_near(results.normalized_elo().value, 57.94, 0.01);
}

#[test]
fn the_test_ends_when_the_ratio_leaves_its_bounds() {
    let open = Pentanomial([365, 16618, 36229, 16974, 390]);
    let passed = Pentanomial([127, 4883, 10712, 5150, 104]);
    let failed = Pentanomial([871, 26175, 55983, 26678, 821]);
    assert_near(sprt(SprtModel::Normalized, 0.0, 2.0).llr(&open), 2.25, 0.01);
    assert_eq!(sprt(SprtModel::Normalized, 0.0, 2.0).decision(&open), None);
    assert_eq!(
        sprt(SprtModel::Normalized, -1.75, 0.25).decision(&passed),
        Some(true)
    );
    assert_eq!(
        sprt(SprtModel::Logistic, 0.0, 2.0).decision(&failed),
        Some(false)
    );
}

#[test]
fn a_short_sweep_proves_nothing_and_a_long_one_does() {
    let lower_end = |pairs| {
        let elo = Pentanomial([0, 0, 0, 0, pairs]).elo();
        elo.value - elo.error
    };
    assert!(lower_end(0) < 0.0 && lower_end(3) < 0.0);
    assert!(lower_end(50) > 200.0);
}

#[test]
fn a_sweep_is_at_least_as_convincing_as_one_with_a_slip() {
    for pairs in 2..60 {
        let sweep = Pentanomial([0, 0, 0, 0, pairs]);
        for slip in [[0, 0, 0, 1, pairs - 1], [0, 0, 1, 0, pairs - 1]].map(Pentanomial) {
            assert!(sweep.los() >= slip.los() && sweep.elo().value > slip.elo().value);
            assert!(sweep.normalized_elo().value > slip.normalized_elo().value);
        }
        assert_near(
            Pentanomial([pairs, 0, 0, 0, 0]).los(),
            1.0 - sweep.los(),
            1e-9,
        );
    }
    let ten_to_none = Pentanomial([0, 0, 0, 0, 5]).elo();
    assert!(ten_to_none.value > ten_to_none.error);
}

fn differences(leads: &[f64]) -> Tally {
    Tally::Differences(Differences {
        count: leads.len() as u64,
        sum: leads.iter().sum(),
        squares: leads.iter().map(|lead| lead * lead).sum(),
    })
}

// The quantiles are those of the printed table of Student's t.
#[test]
fn a_few_measurements_get_the_interval_of_students_t() {
    assert_near(differences(&[1.0, 3.0]).lead().error, 12.706, 0.001);
    let five = differences(&[1.0, 2.0, 3.0, 4.0, 5.0]);
    assert_near(five.lead().error, 2.776 * 0.5_f64.sqrt(), 0.001);
    assert_near(five.interval(0.005)[0], 3.0 - 4.604 * 0.5_f64.sqrt(), 0.001);
    assert_near(student_quantile(0.975, 1e6), 1.960, 0.001);
}

#[test]
fn a_steady_lead_is_proven_only_when_luck_cannot_explain_it() {
    let lower_end = |rounds| differences(&vec![0.7; rounds]).interval(0.025)[0];
    assert!(lower_end(1) < 0.0 && lower_end(5) < 0.0 && lower_end(8) > 0.0);
}

#[test]
fn error_rates_set_the_bounds_of_a_test_and_a_cap_ends_it() {
    let mut test = sprt(SprtModel::Normalized, 0.0, 5.0);
    (test.miss, test.most_pairs) = (0.1, Some(30));
    assert_near(test.bounds().0, -2.25, 0.005);
    assert_near(test.bounds().1, 2.89, 0.005);
    let next = |counts| Length::Sprt(test).next_part(&Tally::Pairs(Pentanomial(counts)), 16);
    assert_eq!(
        [next([2, 5, 6, 5, 2]), next([3, 7, 10, 7, 3])],
        [Some(10), None]
    );
}

#[test]
fn a_lopsided_test_ends() {
    for model in [SprtModel::Normalized, SprtModel::Logistic] {
        let test = sprt(model, 0.0, 5.0);
        assert_eq!(test.decision(&Pentanomial([0, 0, 0, 0, 500])), Some(true));
        assert_eq!(test.decision(&Pentanomial([500, 0, 0, 0, 0])), Some(false));
        assert_eq!(
            test.decision(&Pentanomial([0, 0, 20_000, 0, 0])),
            Some(false)
        );
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn a_verdict_agrees_with_the_interval_beside_it(
        counts in prop::array::uniform5(prop_oneof![Just(0u64), 0..6u64, 0..60u64]),
        leads in prop::collection::vec(prop_oneof![Just(7.0), -2.0..9.0], 0..12),
    ) {
        for tally in [Tally::Pairs(Pentanomial(counts)), differences(&leads)] {
            let (verdict, lead) = (Verdict::of(&tally, Length::Pairs(0), risk(1)), tally.lead());
            prop_assert_eq!(verdict, Verdict::from(lead.value > lead.error));
            let [low, high] = tally.interval(risk(1));
            prop_assert!(low <= lead.value && lead.value <= high);
        }
    }

    #[test]
    fn every_figure_is_finite(
        counts in prop::array::uniform5(prop_oneof![Just(0u64), 0..4u64, 0..100_000_000u64]),
        elo0 in -3000.0..3000.0,
        width in 0.0..500.0,
    ) {
        let results = Pentanomial(counts);
        let (elo, normalized) = (results.elo(), results.normalized_elo());
        let llr = |model| sprt(model, elo0, elo0 + width).llr(&results);
        let ratios = [llr(SprtModel::Normalized), llr(SprtModel::Logistic)];
        for figure in [elo.value, elo.error, normalized.value, results.los()].iter().chain(&ratios) {
            prop_assert!(figure.is_finite());
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn published_elo_figures_reproduce() {
    for row in table_rows(&shared("public/stats/elo.tsv")) {
        let results = counts(&row);
        let (elo, normalized) = (results.elo(), results.normalized_elo());
        let los = 100.0 * results.los();
        let ours = [
            elo.value,
            elo.error,
            normalized.value,
            normalized.error,
            los,
        ];
        for (ours, published) in ours.into_iter().zip(&row[5..]) {
            assert_near(ours, published.parse().unwrap(), 0.01);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn published_likelihood_ratios_reproduce() {
    for row in table_rows(&shared("public/stats/sprt.tsv")) {
        let model = clap::ValueEnum::from_str(&row[5], false).unwrap();
        let [elo0, elo1, llr] = [6, 7, 8].map(|i| row[i].parse::<f64>().unwrap());
        let results = counts(&row);
        let tolerance = if results.0.contains(&0) {
            0.01 * llr
        } else {
            0.01
        };
        assert_near(sprt(model, elo0, elo1).llr(&results), llr, tolerance);
    }
}
