//! Tells the column of results from those of evaluations, by what many lines have in each.

use std::collections::BTreeMap;

use super::fields::{Fields, Layout, Number};

/// The share of a column that must fit a scale. The rest are slips, and refused by line.
const NEARLY_ALL: f64 = 0.9;
/// The share of a column below which a 2 or a -1 is a slip, and no sign of another scale.
const SOME: f64 = 0.02;

pub(super) enum Label {
    Score(f64),
    Missing,
    Doubtful,
    /// Centipawns, perhaps. The 0s and 1s of such a file are not scores either.
    OtherScale(f64),
}

/// What a loss, a draw and a win are written as.
type Scale = [f64; 3];
const SCORES: Scale = [0.0, 0.5, 1.0];
/// Each with the value that gives it away.
const OTHER_SCALES: [(Scale, f64); 2] = [([0.0, 1.0, 2.0], 2.0), ([-1.0, 0.0, 1.0], -1.0)];

pub(super) struct Columns {
    /// For each layout that has a clear column of results, its place and its scale.
    clear: BTreeMap<Layout, (usize, Scale)>,
    /// For every layout, the place of the result in the first line that leaves no doubt.
    first: BTreeMap<Layout, usize>,
}

impl Columns {
    pub fn of<'a>(lines: impl Iterator<Item = &'a Fields>) -> Self {
        let mut layouts: BTreeMap<Layout, Vec<&[Number]>> = BTreeMap::new();
        for fields in lines.filter(|fields| fields.results.is_empty()) {
            layouts
                .entry(fields.layout())
                .or_default()
                .push(&fields.numbers);
        }
        let clear = |(&layout, rows): (&Layout, &Vec<_>)| Some((layout, choose(rows)?));
        let first = |(&layout, rows): (&Layout, &Vec<&[Number]>)| {
            Some((layout, rows.iter().find_map(|row| place_in_line(row))?))
        };
        Self {
            clear: layouts.iter().filter_map(clear).collect(),
            first: layouts.iter().filter_map(first).collect(),
        }
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let scales = OTHER_SCALES.into_iter().map(|(scale, _)| scale);
        (scales.filter(|scale| self.clear.values().any(|(_, used)| used == scale))).map(
            |[loss, draw, win]| {
                format!("taking {loss}, {draw} and {win} for a loss, a draw and a win")
            },
        )
    }

    pub fn label(&self, fields: &Fields) -> Label {
        if let Some(&first) = fields.results.first() {
            return match fields.results.iter().all(|&result| result == first) {
                true => Label::Score(first),
                false if first.is_nan() => Label::Missing,
                false => Label::Doubtful,
            };
        }
        let numbers = &fields.numbers[..];
        // A file may mix its forms, so that only the line itself can tell. A bare 0 or 1 may as well
        // be centipawns, though, and does not overrule the earlier lines.
        let own = || {
            let place = place_in_line(numbers)?;
            let is_bare = !numbers[place].has_fraction && !numbers[place].is_marked;
            let first = self.first.get(&fields.layout()).filter(|_| is_bare);
            Some((first.copied().unwrap_or(place), SCORES))
        };
        let chosen = self.clear.get(&fields.layout()).copied().or_else(own);
        let Some((place, scale)) = chosen else {
            let mut scores = numbers.iter().map(|one| one.value).filter(is_score);
            return match (scores.next(), numbers.last()) {
                (Some(first), _) if scores.all(|other| other == first) => Label::Score(first),
                (Some(_), _) => Label::Doubtful,
                (None, Some(last)) => Label::OtherScale(last.value),
                (None, None) => Label::Missing,
            };
        };
        let value = numbers[place].value;
        match scale.iter().position(|&outcome| outcome == value) {
            Some(outcome) => Label::Score(SCORES[outcome]),
            None if scale == SCORES && is_score(&value) => Label::Score(value),
            None => Label::OtherScale(value),
        }
    }
}

fn is_score(value: &f64) -> bool {
    (0.0..=1.0).contains(value)
}

fn place_in_line(numbers: &[Number]) -> Option<usize> {
    choose(&[numbers]).and_then(|(place, scale)| (scale == SCORES).then_some(place))
}

/// The one column that looks most like results.
fn choose(rows: &[&[Number]]) -> Option<(usize, Scale)> {
    let rate = |place: usize| {
        let share = |is_so: &dyn Fn(Number) -> bool| {
            rows.iter().filter(|row| is_so(row[place])).count() as f64 / rows.len() as f64
        };
        let fit = |scale: &Scale| share(&|one| scale.contains(&one.value));
        let is_used = |(scale, sign): &(Scale, f64)| {
            fit(scale) == 1.0 && share(&|one| one.value == *sign) >= SOME
        };
        let scale = OTHER_SCALES
            .into_iter()
            .find(is_used)
            .map_or(SCORES, |(scale, _)| scale);
        let (is_exact, is_marked) = (fit(&scale) >= NEARLY_ALL, rows[0][place].is_marked);
        let has_all = scale
            .iter()
            .all(|&outcome| share(&|one| one.value == outcome) > 0.0);
        let has_fraction = share(&|one| one.has_fraction) > 0.0;
        // A column of expected scores is a label only for want of results.
        let likeness = [
            is_exact,
            is_marked,
            scale == SCORES,
            is_exact && has_all,
            has_fraction,
        ];
        (is_exact || share(&|one| is_score(&one.value)) >= NEARLY_ALL)
            .then_some((likeness, place, scale))
    };
    let rated: Vec<_> = (0..rows[0].len()).filter_map(rate).collect();
    let best = rated.iter().map(|one| one.0).max()?;
    let mut equals = rated.iter().filter(|one| one.0 == best);
    let &(_, place, scale) = equals.next()?;
    equals.next().is_none().then_some((place, scale))
}
