//! One weight's share of the Elo, modelled as b·u − ½·h·u², with u in steps from the origin.

use std::sync::LazyLock;

/// Weighted least-squares sums: `x` multiplies b, and `q` multiplies h.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Evidence {
    pub xx: f64,
    pub xq: f64,
    pub qq: f64,
    pub xy: f64,
    pub qy: f64,
}

/// What is believed before the evidence.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prior {
    pub mean_h: f64,
    /// The typical distance from the origin to the best value, in steps.
    pub distance: f64,
    /// What the sums of evidence are multiplied by, because faded sums understate their precision.
    pub trust: f64,
    /// How far a lopsided peak makes the best value of an average weight seem to lie, in steps.
    /// No number of games averages this away.
    pub illusion: f64,
}

/// Where games at a cheaper limit have found a weight's best value, in steps from the origin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hint {
    pub best: f64,
    pub variance: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Belief {
    pub b: f64,
    pub h: f64,
    pub slope_variance: f64,
    pub h_variance: f64,
}

/// The deviation of the logarithm of the weights' curvatures.
const SPREAD: f64 = 1.25;
/// A weight that matters less is expected this much further from its best, as a power of h.
const SLACKNESS: f64 = 0.1;
/// A hypothesis this much less likely than the best, as a logarithm, is not worth its `exp`.
const NEGLIGIBLE: f64 = -16.0;

/// Bounds keep the mutations of a weight that matters little within this multiple of the average.
const WIDEST_BREADTH: f64 = 1.5;

/// One value that a weight's curvature may have.
#[derive(Clone, Copy)]
struct Hypothesis {
    /// As a multiple of the mean curvature.
    curvature: f64,
    /// As a multiple of the typical distance.
    distance: f64,
    /// Its mutations, as a multiple of the average weight's.
    breadth: f64,
    log_prior: f64,
}

/// Log-normal, with a heavy upper tail for the few weights that decide games.
static HYPOTHESES: LazyLock<[Hypothesis; 14]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let z = 0.75 * (index as f64 - 5.0);
        let curvature = libm::exp(SPREAD * z - 0.5 * SPREAD * SPREAD);
        Hypothesis {
            curvature,
            distance: libm::pow(curvature, -SLACKNESS),
            breadth: curvature.sqrt().recip().min(WIDEST_BREADTH),
            log_prior: if z > 0.0 {
                -2.5 * libm::log(1.0 + z * z / 4.0)
            } else {
                -0.5 * z * z
            },
        }
    })
});

/// What the evidence says of b under one hypothesis.
struct Fit {
    log_weight: f64,
    h: f64,
    b: f64,
    b_variance: f64,
    /// The share of the prior variance of b that is left.
    doubt: f64,
}

impl Evidence {
    pub fn add(&mut self, x: f64, q: f64, y: f64, variance: f64) {
        let weight = 1.0 / variance;
        self.xx += x * x * weight;
        self.xq += x * q * weight;
        self.qq += q * q * weight;
        self.xy += x * y * weight;
        self.qy += q * y * weight;
    }

    pub fn fade(&mut self, keep: f64) {
        for sum in [
            &mut self.xx,
            &mut self.xq,
            &mut self.qq,
            &mut self.xy,
            &mut self.qy,
        ] {
            *sum *= keep;
        }
    }

    /// Keeps only what is known of the curvature, which holds around any origin.
    pub fn forget_slope(&mut self) {
        let per_x = if self.xx > 0.0 {
            self.xq / self.xx
        } else {
            0.0
        };
        *self = Self {
            qq: (self.qq - per_x * self.xq).max(0.0),
            qy: self.qy - per_x * self.xy,
            ..Self::default()
        };
    }

    /// The same evidence, counted from `origin` in steps of which `per_step` make one of its own.
    pub fn recounted(&self, origin: f64, per_step: f64) -> Self {
        let Self { xx, xq, qq, xy, qy } = *self;
        Self {
            xx: xx * per_step.powi(2),
            xq: (xq + origin * xx) * per_step.powi(3),
            qq: (qq + origin * (2.0 * xq + origin * xx)) * per_step.powi(4),
            xy: xy * per_step,
            qy: (qy + origin * xy) * per_step.powi(2),
        }
    }

    /// The best value is expected at `hint`, or else near the origin.
    fn fit(&self, prior: Prior, hint: Option<Hint>, hypothesis: Hypothesis) -> Fit {
        let h = prior.mean_h * hypothesis.curvature;
        let Some(hint) = hint else {
            let variance = (h * prior.distance * hypothesis.distance).powi(2);
            return self.fit_at_origin(prior, hypothesis, variance);
        };
        let mut fit = (self.recounted(hint.best, 1.0)).fit_at_origin(
            prior,
            hypothesis,
            h * h * hint.variance,
        );
        fit.b += h * hint.best;
        fit
    }

    fn fit_at_origin(&self, prior: Prior, hypothesis: Hypothesis, variance: f64) -> Fit {
        let h = prior.mean_h * hypothesis.curvature;
        let illusory = (h * prior.illusion * hypothesis.breadth).powi(2);
        let prior_variance = variance + illusory;
        let real = if illusory > 0.0 {
            variance / prior_variance
        } else {
            1.0
        };
        let doubt = 1.0 / (1.0 + prior.trust * self.xx * prior_variance);
        let pull = prior.trust * (self.xy - h * self.xq);
        let b = pull * prior_variance * doubt;
        Fit {
            log_weight: hypothesis.log_prior
                + prior.trust * h * (self.qy - 0.5 * h * self.qq)
                + 0.5 * b * pull,
            h,
            b: real * b,
            b_variance: real * (real * prior_variance * doubt + illusory),
            doubt,
        }
    }

    /// Calls `each` with every likely fit and its weight, and returns the logarithm of their scale.
    fn weigh(&self, prior: Prior, hint: Option<Hint>, mut each: impl FnMut(&Fit, f64)) -> f64 {
        let fits = HYPOTHESES.map(|hypothesis| self.fit(prior, hint, hypothesis));
        let top = fits
            .iter()
            .map(|fit| fit.log_weight)
            .fold(f64::MIN, f64::max);
        for fit in fits.iter().filter(|fit| fit.log_weight - top > NEGLIGIBLE) {
            each(fit, libm::exp(fit.log_weight - top) * fit.doubt.sqrt());
        }
        top
    }

    /// The logarithm of how well `prior` foresaw this evidence, up to a constant.
    pub fn log_likelihood(&self, prior: Prior, hint: Option<Hint>) -> f64 {
        let mut total = 0.0;
        self.weigh(prior, hint, |_, weight| total += weight) + libm::log(total)
    }

    /// The belief about a weight that stands `at` steps from the origin.
    pub fn posterior(&self, prior: Prior, hint: Option<Hint>, at: f64) -> Belief {
        let (mut total, mut sums) = (0.0, [0.0; 4]);
        self.weigh(prior, hint, |fit, weight| {
            let slope_squared = (fit.b - fit.h * at).powi(2) + fit.b_variance;
            total += weight;
            for (sum, moment) in sums
                .iter_mut()
                .zip([fit.b, fit.h, fit.h * fit.h, slope_squared])
            {
                *sum += weight * moment;
            }
        });
        let [b, h, h_squared, slope_squared] = sums.map(|sum| sum / total);
        Belief {
            b,
            h,
            slope_variance: (slope_squared - (b - h * at).powi(2)).max(0.0),
            h_variance: (h_squared - h * h).max(0.0),
        }
    }
}

impl Belief {
    pub fn elo_at(&self, u: f64) -> f64 {
        (self.b - 0.5 * self.h * u) * u
    }

    pub fn best(&self) -> f64 {
        self.b / self.h
    }

    /// How uncertain the best value is, in steps.
    pub fn deviation(&self) -> f64 {
        self.slope_variance.sqrt() / self.h
    }

    /// This belief or, with that `chance`, the other, of a weight that stands `at` steps from the origin.
    pub fn or(self, other: Self, chance: f64, at: f64) -> Self {
        let mix = |ours: f64, theirs: f64| ours + chance * (theirs - ours);
        let spread = |gap: f64| chance * (1.0 - chance) * gap * gap;
        let (b_gap, h_gap) = (other.b - self.b, other.h - self.h);
        Self {
            b: mix(self.b, other.b),
            h: mix(self.h, other.h),
            slope_variance: mix(self.slope_variance, other.slope_variance)
                + spread(b_gap - h_gap * at),
            h_variance: mix(self.h_variance, other.h_variance) + spread(h_gap),
        }
    }
}
