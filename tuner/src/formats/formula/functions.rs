//! The operators and functions of a formula, each with its derivative.

use std::f64::consts::{FRAC_2_SQRT_PI, LN_2, LN_10};

/// A function of one argument.
#[derive(Debug)]
pub(super) struct Function {
    pub names: &'static [&'static str],
    pub value: fn(f64) -> f64,
    pub slope: fn(f64) -> f64,
}

const fn function(
    names: &'static [&'static str],
    value: fn(f64) -> f64,
    slope: fn(f64) -> f64,
) -> Function {
    Function {
        names,
        value,
        slope,
    }
}

pub(super) static NEGATION: Function = function(&[], |x| -x, |_| -1.0);

pub(super) static FUNCTIONS: [Function; 20] = [
    function(&["exp"], libm::exp, libm::exp),
    function(&["log", "ln"], libm::log, f64::recip),
    function(&["log10"], libm::log10, |x| 1.0 / (x * LN_10)),
    function(&["log2"], libm::log2, |x| 1.0 / (x * LN_2)),
    function(&["sqrt"], f64::sqrt, |x| 0.5 / x.sqrt()),
    function(&["cbrt"], libm::cbrt, |x| libm::cbrt(x).powi(-2) / 3.0),
    function(&["abs"], f64::abs, f64::signum),
    function(&["sin"], libm::sin, libm::cos),
    function(&["cos"], libm::cos, |x| -libm::sin(x)),
    function(&["tan"], libm::tan, |x| libm::cos(x).powi(-2)),
    function(&["asin", "arcsin"], libm::asin, |x| {
        1.0 / (1.0 - x * x).sqrt()
    }),
    function(&["acos", "arccos"], libm::acos, |x| {
        -1.0 / (1.0 - x * x).sqrt()
    }),
    function(&["atan", "arctan"], libm::atan, |x| 1.0 / (1.0 + x * x)),
    function(&["sinh"], libm::sinh, libm::cosh),
    function(&["cosh"], libm::cosh, libm::sinh),
    function(&["tanh"], libm::tanh, |x| libm::cosh(x).powi(-2)),
    function(&["erf"], libm::erf, |x| FRAC_2_SQRT_PI * libm::exp(-x * x)),
    function(&["erfc"], libm::erfc, |x| {
        -FRAC_2_SQRT_PI * libm::exp(-x * x)
    }),
    function(&["expm1"], libm::expm1, libm::exp),
    function(&["log1p"], libm::log1p, |x| 1.0 / (1.0 + x)),
];

/// An operator, or a function of two arguments.
#[derive(Clone, Copy, Debug)]
pub(super) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Min,
    Max,
    Atan2,
}

pub(super) const BINARY_FUNCTIONS: [(&str, Binary); 4] = [
    ("pow", Binary::Power),
    ("min", Binary::Min),
    ("max", Binary::Max),
    ("atan2", Binary::Atan2),
];

impl Binary {
    #[inline]
    pub fn value(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Power if b == 2.0 => a * a,
            Self::Power if b == 3.0 => a * a * a,
            Self::Power => libm::pow(a, b),
            // `f64::min` and `f64::max` would hide an undefined argument.
            Self::Min | Self::Max if a.is_nan() || b.is_nan() => f64::NAN,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Atan2 => libm::atan2(a, b),
        }
    }

    /// The derivatives by `a` and by `b`.
    pub fn slopes(self, a: f64, b: f64) -> (f64, f64) {
        match self {
            Self::Add => (1.0, 1.0),
            Self::Subtract => (1.0, -1.0),
            Self::Multiply => (b, a),
            Self::Divide => (1.0 / b, -a / b / b),
            Self::Power if a == 0.0 => (b * libm::pow(a, b - 1.0), 0.0),
            Self::Power => (b * libm::pow(a, b - 1.0), libm::pow(a, b) * libm::log(a)),
            Self::Min | Self::Max if self.value(a, b) == a => (1.0, 0.0),
            Self::Min | Self::Max => (0.0, 1.0),
            Self::Atan2 => (b / (a * a + b * b), -a / (a * a + b * b)),
        }
    }
}
