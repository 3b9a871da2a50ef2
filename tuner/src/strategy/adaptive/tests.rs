use super::*;
use crate::base::space::Parameter;
use crate::base::streams::{Purpose, stream};

const FREE: f64 = f64::INFINITY;

fn space(starts: &[f64], bound: f64) -> Space {
    Space(
        starts
            .iter()
            .map(|&start| Parameter::real("x", start, -bound, bound))
            .collect(),
    )
}

struct Search {
    strategy: Adaptive,
    generation: u64,
    best: Vec<f64>,
    least: f64,
}

impl Search {
    fn new(space: &Space) -> Self {
        let strategy = Adaptive::new(space, &Settings::default()).unwrap();
        Self {
            strategy,
            generation: 0,
            best: space.start(),
            least: f64::INFINITY,
        }
    }

    /// Minimizes `cost` for so many more generations, or until kicks find nothing more.
    fn run(mut self, generations: u64, cost: impl Fn(&[f64]) -> f64) -> Self {
        let end = self.generation + generations;
        while self.generation < end && !self.strategy.is_exhausted() {
            let mut rng = stream(1, Purpose::Breeding, self.generation, 0);
            if self.strategy.has_converged() {
                self.strategy.kick(&self.best, &mut rng);
            }
            let generation = self.strategy.ask(0.0, &mut rng);
            let mut values = Vec::new();
            for candidate in &generation.candidates {
                assert_eq!(candidate, &self.strategy.space.nearest(candidate));
                let cost = cost(candidate);
                if cost < self.least {
                    (self.least, self.best) = (cost, candidate.clone());
                }
                values.push(-cost);
            }
            self.strategy.tell(&generation, &Results::Values(values));
            self.generation += 1;
        }
        self
    }
}

fn rosenbrock(x: &[f64]) -> f64 {
    x.windows(2)
        .map(|x| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).powi(2))
        .sum()
}

#[test]
fn the_covariance_follows_a_curved_valley() {
    assert!(
        Search::new(&space(&[0.0; 10], 5.0))
            .run(2_500, rosenbrock)
            .least
            < 1e-6
    );
}

#[test]
fn sizes_may_differ_by_twelve_orders_even_if_the_start_does_not_show_it() {
    let cost = |x: &[f64]| {
        (x[0] / 3e-6 - 1.0).powi(2) + (x[1] / 7e6 - 1.0).powi(2) + (x[2] - x[0] * 1e6).powi(2)
    };
    assert!(Search::new(&space(&[1.0; 3], FREE)).run(3_000, cost).least < 1e-12);
}

#[test]
fn kicks_leave_a_local_minimum_and_the_search_ends_by_itself() {
    let two_wells = |x: &[f64]| (x[0] - 3.0).powi(2).min((x[0] + 3.0).powi(2) - 1.0);
    let search = Search::new(&space(&[3.0], 5.0)).run(20_000, two_wells);
    assert!((search.best[0] + 3.0).abs() < 1e-5 && search.strategy.is_exhausted());
}

#[test]
fn integers_and_bounds_are_kept_and_reached() {
    let mut space = space(&[0.0, 0.0], 1.0);
    space.0.push(Parameter::integer("n", 0.0, -50.0, 50.0));
    let cost = |x: &[f64]| -x[0] + (x[1] - 0.5).powi(2) + (x[2] - 17.2).powi(2);
    let best = Search::new(&space).run(1_000, cost).best;
    assert!(
        best[0] == 1.0 && (best[1] - 0.5).abs() < 1e-4 && best[2] == 17.0,
        "{best:?}"
    );
}

#[test]
fn a_start_that_fails_is_left_behind() {
    let cost = |x: &[f64]| {
        if x[0] < 20.0 {
            f64::INFINITY
        } else {
            (x[0] - 30.0).powi(2)
        }
    };
    assert!(Search::new(&space(&[1.0], FREE)).run(500, cost).least < 1e-12);
}

#[test]
fn flat_failing_and_bottomless_objectives_end_with_a_state_that_can_be_saved() {
    let costs: [fn(&[f64]) -> f64; 3] = [|_| 1.0, |_| f64::INFINITY, |x| x[0]];
    for cost in costs {
        let mut strategy = Search::new(&space(&[0.0, 1.0], FREE))
            .run(100_000, cost)
            .strategy;
        assert!(strategy.is_exhausted());
        strategy.restore(strategy.save()).unwrap();
    }
}

#[test]
fn a_restored_search_goes_on_exactly() {
    let space = space(&[0.0; 3], 5.0);
    let mut interrupted = Search::new(&space);
    for _ in 0..100 {
        interrupted = interrupted.run(13, rosenbrock);
        let saved = interrupted.strategy.save().to_string();
        interrupted.strategy = Search::new(&space).strategy;
        interrupted
            .strategy
            .restore(serde_json::from_str(&saved).unwrap())
            .unwrap();
    }
    assert_eq!(
        interrupted.strategy.save(),
        Search::new(&space).run(1_300, rosenbrock).strategy.save()
    );
}

#[test]
fn learning_adds_the_outer_product_to_the_covariance() {
    let mut shape = shape::Shape::diagonal([2.0, 4.0].into_iter());
    shape.learn(0.25, 2.0, &[2.0, 3.0]);
    let a = &shape.0;
    let covariance = [
        a[0][0].powi(2),
        a[0][0] * a[1][0],
        a[1][0].powi(2) + a[1][1].powi(2),
    ];
    assert!(
        covariance
            .iter()
            .zip([9.0, 12.0, 22.0])
            .all(|(ours, exact)| (ours - exact).abs() < 1e-12)
    );
}
