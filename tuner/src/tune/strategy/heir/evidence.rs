//! What twins have shown of each weight's slope, and how far their hints can be trusted.
//!
//! Hints are less noisy than results, and can lie. So a weight's slope comes from its hints only as
//! far as its results, and those of all weights together, bear them out.

use serde::{Deserialize, Serialize};

/// The slope of results for one of hints: what is assumed, the deviation of that, and its bounds.
const RATE: f64 = 0.7;
const RATE_DOUBT: f64 = 0.3;
const RATES: [f64; 2] = [0.25, 1.2];
/// One weight's hints are found out when they miss its results by so many standard errors.
const FOUND_OUT: f64 = 3.0;
const MOST_AGREEMENT: f64 = 0.9;

/// Sums over meetings, each divided by the variance of its noise.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Evidence {
    /// Of the square of the gap between the twins, in steps; and of that times their midpoint.
    precision: f64,
    places: f64,
    /// Of the gap times the lead by results, and by hints.
    leads: [f64; 2],
}

/// The gain for a step up, where the twins have stood on average.
#[derive(Clone, Copy)]
pub(super) struct Slope {
    pub place: f64,
    pub value: f64,
    pub variance: f64,
}

impl Evidence {
    pub fn add(&mut self, place: f64, gap: f64, leads: [f64; 2], noise: f64) {
        self.precision += gap * gap / noise;
        self.places += gap * gap / noise * place;
        self.leads = [0, 1].map(|at| self.leads[at] + gap * leads[at] / noise);
    }

    pub fn fade(&mut self, kept: f64) {
        (self.precision, self.places) = (kept * self.precision, kept * self.places);
        self.leads = self.leads.map(|sum| kept * sum);
    }

    /// The slopes by results and by hints, in standard errors.
    fn clarities(&self) -> Option<[f64; 2]> {
        (self.precision > 0.0).then(|| self.leads.map(|sum| sum / self.precision.sqrt()))
    }
}

/// How results and hints go together, all in standard errors.
#[derive(Clone, Copy)]
struct Relation {
    rate: f64,
    agreement: f64,
}

impl Relation {
    /// The variance that noise alone gives the miss.
    fn noise(self) -> f64 {
        1.0 + self.rate * (self.rate - 2.0 * self.agreement)
    }

    fn squared_miss(self, [result, hint]: [f64; 2]) -> f64 {
        (result - self.rate * hint).powi(2)
    }

    /// By how much the squared miss exceeds what luck could give one weight of many.
    fn lie(self, clarities: [f64; 2]) -> f64 {
        self.squared_miss(clarities) - FOUND_OUT * FOUND_OUT * self.noise()
    }

    /// The same with the rate that `all` show.
    fn fitted(self, all: &[[f64; 2]]) -> Self {
        let honest = || all.iter().filter(|&&one| self.lie(one) < 0.0);
        let signal = honest()
            .map(|[_, hint]| hint * hint - 1.0)
            .sum::<f64>()
            .max(0.0);
        let shared: f64 = honest()
            .map(|[result, hint]| result * hint - self.agreement)
            .sum();
        let (doubt, noise) = (
            RATE_DOUBT * RATE_DOUBT,
            1.5 * all.len() as f64 + signal + 1.0,
        );
        let rate =
            RATE + doubt * signal * (shared - RATE * signal) / (doubt * signal * signal + noise);
        Self {
            rate: rate.clamp(RATES[0], RATES[1]),
            ..self
        }
    }

    /// The best blend of the two, and its variance, if lies have the variance `bias`.
    fn blend(self, [result, hint]: [f64; 2], bias: f64) -> (f64, f64) {
        let Self { rate, agreement } = self;
        let own = ((rate * (rate - agreement) + bias) / (self.noise() + bias)).clamp(0.0, 1.0);
        let lent = 1.0 - own;
        let variance =
            own * own + lent * lent * (rate * rate + bias) + 2.0 * own * lent * rate * agreement;
        (own * result + lent * rate * hint, variance)
    }
}

/// Each weight's slope, if it has been tried. `agreement` is none where there are no hints.
pub(super) fn slopes(all: &[Evidence], agreement: Option<f64>) -> Vec<Option<Slope>> {
    let tried: Vec<_> = all.iter().filter_map(Evidence::clarities).collect();
    let relation = agreement.map(|agreement| {
        let agreement = agreement.clamp(0.0, MOST_AGREEMENT);
        let relation = Relation {
            rate: RATE,
            agreement,
        }
        .fitted(&tried);
        let honest = tried.iter().filter(|&&one| relation.lie(one) < 0.0);
        let excess: f64 = honest
            .map(|&one| relation.squared_miss(one) - relation.noise())
            .sum();
        (relation, (excess / tried.len().max(1) as f64).max(0.0))
    });
    let slope = |evidence: &Evidence| {
        let clarities = evidence.clarities()?;
        let (value, variance) = match relation {
            None => (clarities[0], 1.0),
            Some((relation, _)) if relation.lie(clarities) > 0.0 => (clarities[0], 1.0),
            Some((relation, bias)) => relation.blend(clarities, bias),
        };
        Some(Slope {
            place: evidence.places / evidence.precision,
            value: value / evidence.precision.sqrt(),
            variance: variance / evidence.precision,
        })
    };
    all.iter().map(slope).collect()
}
