//! Charts as inline SVG. Places are percentages, so a chart fills any width and its text keeps
//! its size.

use std::fmt::Write;

use maud::{Markup, html};

use crate::report::history::{Point, thinned};
use crate::report::words;

/// More than a screen can tell apart.
const MOST_POINTS: usize = 800;
const MOST_TICKS: f64 = 5.0;

/// A range of values, with round numbers to mark in it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    low: f64,
    high: f64,
    /// Whether the ends are powers of ten.
    is_logarithmic: bool,
}

impl Axis {
    fn linear(low: f64, high: f64) -> Self {
        Self {
            low,
            high,
            is_logarithmic: false,
        }
    }

    /// From the least of `values` to the greatest.
    pub fn spanning(values: impl IntoIterator<Item = f64>) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let (low, high) = finite.fold((f64::NAN, f64::NAN), |(low, high), value| {
            (value.min(low), value.max(high))
        });
        match (low, high) {
            _ if low < high && (high - low).is_normal() => Self::linear(low, high),
            _ if low.is_normal() => Self::linear(low - low.abs() / 2.0, high + high.abs() / 2.0),
            _ => Self::linear(0.0, 1.0),
        }
    }

    /// The same, widened to the round numbers on either side.
    pub fn around(values: impl IntoIterator<Item = f64>) -> Self {
        let tight = Self::spanning(values);
        let step = tight.step() / 2.0;
        Self::linear(
            (tight.low / step).floor() * step,
            (tight.high / step).ceil() * step,
        )
    }

    /// Logarithmic where none of `values` is negative and they span several powers of ten.
    pub fn suiting(values: impl Iterator<Item = f64> + Clone) -> Self {
        let powers = Self::spanning(values.clone().map(libm::log10));
        if powers.high - powers.low < 2.0 || values.clone().any(|value| value < 0.0) {
            return Self::around(values);
        }
        Self {
            low: powers.low.floor(),
            high: powers.high.ceil(),
            is_logarithmic: true,
        }
    }

    /// Where `value` lies, from 0 to 100.
    pub fn percent(self, value: f64) -> f64 {
        let value = if self.is_logarithmic {
            libm::log10(value)
        } else {
            value
        };
        (100.0 * (value - self.low) / (self.high - self.low)).clamp(0.0, 100.0)
    }

    fn step(self) -> f64 {
        let least = (self.high - self.low) / MOST_TICKS;
        if self.is_logarithmic {
            return least.ceil();
        }
        let power = libm::pow(10.0, libm::log10(least).floor());
        let steps = [1.0, 2.0, 5.0].map(|factor| factor * power);
        steps
            .into_iter()
            .find(|&step| step >= least)
            .unwrap_or(10.0 * power)
    }

    fn ticks(self) -> impl Iterator<Item = f64> {
        let step = self.step();
        let first = (self.low / step - 1e-9).ceil();
        let ticks = (0..=MOST_TICKS as u32).map(move |index| (first + f64::from(index)) * step);
        let ticks = ticks.filter(move |&tick| tick <= self.high + 1e-9 * step);
        ticks.map(move |tick| {
            if self.is_logarithmic {
                libm::pow(10.0, tick)
            } else {
                tick
            }
        })
    }

    fn label(self, tick: f64) -> String {
        match self.step() {
            _ if self.is_logarithmic => format!("{tick:.0e}"),
            _ if tick == 0.0 => "0".to_owned(),
            5e5..1e11 => format!("{}M", words::number(tick / 1e6)),
            2e3..5e5 => format!("{}k", words::number(tick / 1e3)),
            1.0.. if (1e3..1e11).contains(&tick) => words::grouped(tick.round() as u64),
            _ => words::number(tick),
        }
    }
}

/// A chart under construction. A mark's class gives it its look, here and in the legend.
pub(super) struct Chart {
    x: Axis,
    y: Axis,
    marks: Vec<Markup>,
    legend: Vec<(&'static str, &'static str)>,
}

/// A class of the style sheet, and its line in the legend, which may be empty.
pub(super) type Series = (&'static str, &'static str);

impl Chart {
    pub fn new(x: Axis, y: Axis) -> Self {
        Self {
            x,
            y,
            marks: Vec::new(),
            legend: Vec::new(),
        }
    }

    fn left(&self, x: f64) -> String {
        format!("{:.2}%", self.x.percent(x))
    }

    fn top(&self, y: f64) -> String {
        format!("{:.2}%", 100.0 - self.y.percent(y))
    }

    fn add(&mut self, series: Series, mark: Markup) {
        if !series.1.is_empty() && !self.legend.contains(&series) {
            self.legend.push(series);
        }
        self.marks.push(mark);
    }

    fn path<'a>(&self, points: impl Iterator<Item = &'a Point>) -> String {
        let mut path = String::new();
        for [x, y] in points.filter(|[x, y]| x.is_finite() && y.is_finite()) {
            write!(
                path,
                "{:.2},{:.2} ",
                self.x.percent(*x),
                100.0 - self.y.percent(*y)
            )
            .ok();
        }
        path
    }

    /// Shades what lies between two lines.
    pub fn band(&mut self, series: Series, [lower, upper]: [Vec<Point>; 2]) {
        let back: Vec<_> = thinned(&lower, MOST_POINTS).collect();
        let outline = self.path(thinned(&upper, MOST_POINTS).chain(back.into_iter().rev()));
        let mark = html! {
            svg viewBox="0 0 100 100" preserveAspectRatio="none" { polygon class=(series.0) points=(outline) {} }
        };
        self.add(series, mark);
    }

    pub fn line(&mut self, series: Series, points: &[Point]) {
        let path = self.path(thinned(points, MOST_POINTS));
        if !path.is_empty() {
            let mark = html! {
                svg viewBox="0 0 100 100" preserveAspectRatio="none" { polyline class=(series.0) points=(path) {} }
            };
            self.add(series, mark);
        }
    }

    pub fn dot(&mut self, series: Series, [x, y]: Point, tip: &str) {
        let mark = html! {
            circle class=(series.0) cx=(self.left(x)) cy=(self.top(y)) r="4.5" { @if !tip.is_empty() { title { (tip) } } }
        };
        self.add(series, mark);
    }

    /// A dot with the bar of its interval.
    pub fn measurement(&mut self, series: Series, [x, y]: Point, error: f64, tip: &str) {
        let (left, ends) = (self.left(x), [self.top(y - error), self.top(y + error)]);
        self.marks
            .push(html! { line class=(series.0) x1=(left) x2=(left) y1=(ends[0]) y2=(ends[1]) {} });
        self.dot(series, [x, y], tip);
    }

    /// Words to the left of a point.
    pub fn caption(&mut self, class: &str, [x, y]: Point, text: &str) {
        self.marks.push(html! { text class=(class) x=(self.left(x)) y=(self.top(y)) dx="-13" dy="4" text-anchor="end" { (text) } });
    }

    /// A line across the chart, for something that happened at `x`.
    pub fn moment(&mut self, series: Series, x: f64) {
        let left = self.left(x);
        self.add(
            series,
            html! { line class=(series.0) x1=(left) x2=(left) y1="0" y2="100%" {} },
        );
    }

    /// A short mark on the lower edge, for something that happened at `x`.
    pub fn notch(&mut self, series: Series, x: f64) {
        let mark =
            html! { svg x=(self.left(x)) y="100%" { path class=(series.0) d="M-5 0h10l-5-9z" {} } };
        self.add(series, mark);
    }

    /// `size` is a class of the style sheet: `tall` or `low`.
    pub fn finish(self, size: &str, title: &str, x_title: &str) -> Markup {
        let longest = self.y.ticks().map(|tick| self.y.label(tick).len()).max();
        let margin = format!("padding-left:{}ch", longest.unwrap_or(0).max(4) + 1);
        html! {
            figure .chart {
                h3 { (title) }
                div .plot .(size) style=(margin) {
                    svg role="img" aria-label=(title) {
                        @for tick in self.y.ticks() {
                            @let top = self.top(tick);
                            line class=(if tick == 0.0 { "zero" } else { "grid" }) x1="0" x2="100%" y1=(top) y2=(top) {}
                            text x="-8" y=(top) dy="4" text-anchor="end" { (self.y.label(tick)) }
                        }
                        @for tick in self.x.ticks() {
                            text x=(self.left(tick)) y="100%" dy="18" text-anchor="middle" { (self.x.label(tick)) }
                        }
                        text x="50%" y="100%" dy="35" text-anchor="middle" { (x_title) }
                        @for mark in &self.marks { (mark) }
                    }
                }
                @if !self.legend.is_empty() {
                    ul .legend { @for (class, label) in &self.legend { li { i class=(class) {} (label) } } }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(values: &[f64]) -> Vec<String> {
        let axis = Axis::around(values.iter().copied());
        axis.ticks().map(|tick| axis.label(tick)).collect()
    }

    #[test]
    fn ticks_are_round_numbers_at_any_scale() {
        assert_eq!(labels(&[-12.0, 37.0]), ["0", "20", "40"]);
        assert_eq!(labels(&[0.0, 16_000.0]), ["0", "5k", "10k", "15k"]);
        assert_eq!(labels(&[0.0, 0.3]), ["0", "0.1", "0.2", "0.3"]);
    }

    #[test]
    fn an_axis_without_a_range_still_places_values() {
        for values in [
            &[][..],
            &[0.0],
            &[7.0, 7.0],
            &[f64::NAN, f64::INFINITY],
            &[-3.0],
        ] {
            let axis = Axis::around(values.iter().copied());
            assert!(
                axis.percent(7.0).is_finite() && labels(values).len() > 1,
                "{values:?}"
            );
        }
    }
}
