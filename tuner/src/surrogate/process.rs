//! A Gaussian process: a quadratic trend and a smooth rest, in the shares that are likeliest.
//!
//! Its Cholesky factor grows by a row for each point, so a candidate can be added before it has a score.

/// The first numbers of a shape, all logarithms: the variance of the noise, and those of the linear,
/// square and mixed terms of the trend. The rest say how quickly each coordinate changes the score.
const NOISE: usize = 0;
const STIFFNESS: usize = 4;
/// The usual value of each kind, its deviation, and its limits.
const PRIORS: [[f64; 4]; 3] = [
    [-9.0, 4.0, -18.0, 5.0],
    [-1.0, 4.0, -8.0, 12.0],
    [1.0, 1.2, -5.0, 7.0],
];
/// The steps that a shape takes toward the likeliest, each time that there are new points.
const STEPS: usize = 5;
/// Scores count by their logarithm beyond one of these multiples of their usual size.
const KNEES: [f64; 3] = [1e4, 3.0, 0.3];

/// A point within about 1 of the origin, its score, and the evaluations that this is the mean of.
pub(super) type Datum = (Vec<f64>, f64, f64);

pub(super) struct Process {
    /// The shape, no longer as logarithms.
    sizes: Vec<f64>,
    points: Vec<Vec<f64>>,
    factor: Vec<Vec<f64>>,
    /// The bent scores less their mean, divided by the factor.
    whitened: Vec<f64>,
    mean: f64,
    variance: f64,
}

impl Process {
    /// Fits `data`, whose scores near zero matter most, and improves the `shape`, which may be empty.
    pub fn fit(data: &[Datum], shape: &mut Vec<f64>) -> Self {
        let prior = |at: usize| PRIORS[usize::from(at > NOISE) + usize::from(at >= STIFFNESS)];
        let count = STIFFNESS + data[0].0.len();
        if shape.len() != count {
            *shape = (0..count).map(|at| prior(at)[0]).collect();
        }
        let mut strides = vec![0.0_f64; count];
        for _ in 0..STEPS {
            let slopes = Self::new(data, shape).slopes(data);
            for (at, stride) in strides.iter_mut().enumerate() {
                let [usual, deviation, low, high] = prior(at);
                let is_up = slopes[at] > (shape[at] - usual) / (deviation * deviation);
                *stride = match *stride {
                    0.0 => deviation * if is_up { 0.15 } else { -0.15 },
                    last if (last > 0.0) == is_up => 1.2 * last,
                    last => -0.5 * last,
                };
                shape[at] = (shape[at] + *stride).clamp(low, high);
            }
        }
        Self::new(data, shape)
    }

    fn new(data: &[Datum], shape: &[f64]) -> Self {
        let mut process = Self {
            sizes: shape.iter().map(|&log| libm::exp(log)).collect(),
            points: Vec::new(),
            factor: Vec::new(),
            whitened: Vec::new(),
            mean: 0.0,
            variance: 1.0,
        };
        (data.iter()).for_each(|(point, _, count)| process.expect(point, *count));
        let mut sizes: Vec<f64> = data.iter().map(|one| one.1.abs()).collect();
        sizes.retain(|&size| size > 0.0);
        sizes.sort_by(f64::total_cmp);
        let Some(usual) = sizes.get(sizes.len() / 3) else {
            return process;
        };
        let (count, mut least) = (data.len() as f64, f64::INFINITY);
        for knee in KNEES.map(|times| times * usual) {
            let scores = data.iter().map(|one| (one.1 / knee).clamp(-1e100, 1e100));
            let mut bent: Vec<f64> = scores.clone().map(libm::asinh).collect();
            let mean = bent.iter().sum::<f64>() / count;
            bent.iter_mut().for_each(|one| *one -= mean);
            process.divide(&mut bent, 0);
            let variance = (dot(&bent, &bent) / count).max(1e-30);
            // Twice the negative logarithm of the likelihood of the scores as they were.
            let surprise = count * libm::log(variance * (knee / usual).powi(2))
                + scores.map(|one| libm::log1p(one * one)).sum::<f64>();
            if surprise < least {
                (process.whitened, process.mean) = (bent, mean);
                (process.variance, least) = (variance, surprise);
            }
        }
        process
    }

    /// The smooth rest's covariance is the square of the first. The others are the terms of the trend.
    fn terms(&self, a: &[f64], b: &[f64]) -> [f64; STIFFNESS] {
        let (stiffness, b) = (&self.sizes[STIFFNESS..][..a.len()], &b[..a.len()]);
        let (mut distance, mut linear, mut squares, mut at) = (0.0, 0.0, 0.0, 0);
        while at < a.len() {
            let (gap, product) = (a[at] - b[at], a[at] * b[at]);
            distance += stiffness[at] * gap * gap;
            linear += product;
            squares += product * product;
            at += 1;
        }
        let nearness = 1.0 / (1.0 + distance / 4.0);
        let squares = squares * a.len() as f64;
        [nearness, 1.0 + linear, squares, linear * linear]
    }

    fn covariance(&self, a: &[f64], b: &[f64]) -> f64 {
        let (terms, sizes) = (self.terms(a, b), &self.sizes[..STIFFNESS]);
        terms[0] * terms[0] + sizes[1] * terms[1] + sizes[2] * terms[2] + sizes[3] * terms[3]
    }

    /// Divides a `vector` by the factor, given that it is zero before `first`.
    fn divide(&self, vector: &mut [f64], first: usize) {
        for (at, row) in self.factor.iter().enumerate().skip(first) {
            vector[at] = (vector[at] - dot(&row[first..at], &vector[first..at])) / row[at];
        }
    }

    /// The row of the factor that `point` would have, and the variance that the others leave it.
    fn row(&self, point: &[f64]) -> (Vec<f64>, f64) {
        let mut row = Vec::from_iter(self.points.iter().map(|one| self.covariance(one, point)));
        self.divide(&mut row, 0);
        let whole = self.covariance(point, point);
        let left = (whole - dot(&row, &row)).max(0.0);
        (row, left + 1e-13 * whole)
    }

    /// Goes on as if so many evaluations of `point` had given what is predicted.
    pub fn expect(&mut self, point: &[f64], count: f64) {
        let (mut row, left) = self.row(point);
        row.push((left + self.sizes[NOISE] / count).sqrt());
        self.factor.push(row);
        self.points.push(point.to_vec());
        self.whitened.push(0.0);
    }

    /// The bent score at `point`, which has the sign of the score, and its standard error.
    pub fn predict(&self, point: &[f64]) -> (f64, f64) {
        let (row, left) = self.row(point);
        let mean = self.mean + dot(&row, &self.whitened);
        (mean, (self.variance * left).sqrt())
    }

    /// The deviation of one bent score.
    pub fn noise(&self) -> f64 {
        (self.variance * self.sizes[NOISE]).sqrt()
    }

    /// Those of the logarithm of the likelihood, by each number of the shape.
    fn slopes(&self, data: &[Datum]) -> Vec<f64> {
        let column = |at: usize| {
            let mut unit = vec![0.0; data.len()];
            unit[at] = 1.0;
            self.divide(&mut unit, at);
            unit
        };
        let inverse: Vec<_> = (0..data.len()).map(column).collect();
        let pulls = Vec::from_iter(inverse.iter().map(|one| dot(one, &self.whitened)));
        let mut slopes = vec![0.0; self.sizes.len()];
        for (i, a) in self.points.iter().enumerate() {
            for (j, b) in self.points[..=i].iter().enumerate() {
                let mut weight =
                    pulls[i] * pulls[j] / self.variance - dot(&inverse[i][i..], &inverse[j][i..]);
                if i == j {
                    weight /= 2.0;
                    slopes[NOISE] += weight / data[i].2;
                }
                let terms = self.terms(a, b);
                (1..STIFFNESS).for_each(|at| slopes[at] += weight * terms[at]);
                let fall = weight * terms[0].powi(3) / 2.0;
                for at in 0..a.len() {
                    slopes[STIFFNESS + at] -= fall * (a[at] - b[at]) * (a[at] - b[at]);
                }
            }
        }
        Vec::from_iter(slopes.iter().zip(&self.sizes).map(|(by, size)| by * size))
    }
}

/// Four sums at a time, since most of a model's work is here.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let (mut a, mut b, mut sums) = (a, b, [0.0; 4]);
    while let ([p, q, r, s, more @ ..], [t, u, v, w, others @ ..]) = (a, b) {
        sums = [
            sums[0] + p * t,
            sums[1] + q * u,
            sums[2] + r * v,
            sums[3] + s * w,
        ];
        (a, b) = (more, others);
    }
    while let ([p, more @ ..], [t, others @ ..]) = (a, b) {
        (sums[0], a, b) = (sums[0] + p * t, more, others);
    }
    sums[0] + sums[1] + sums[2] + sums[3]
}
