//! Tells the rows that sum up others from measurements.

use crate::formats::numbers::is_number;
use crate::formats::records::Record;

/// A row with no other label than one of these is a summary, whatever its numbers.
const LABELS: &str = "total totals subtotal subtotals sum sums mean means average averages avg median \
    stdev stddev deviation variance overall summary σ ∑ \
    summe gesamt gesamtergebnis mittelwert durchschnitt somme moyenne totale totales totaal suma soma \
    promedio média итого всего 合計 合计 总计 平均";
/// These may stand beside a label.
const QUALIFIERS: [&str; 6] = ["grand", "sub", "standard", "dev", "all", "général"];
/// These may be names too. They mark a summary if one comes before, or the numbers bear them out.
const HINTS: [&str; 12] = [
    "min", "max", "minimum", "maximum", "count", "n", "all", "sd", "std", "se", "sem", "range",
];
/// How far from the exact figure one that was rounded for show may be.
const TOLERANCE: f64 = 0.005;

#[derive(Clone, Copy)]
struct Figures {
    count: f64,
    sum: f64,
    min: f64,
    max: f64,
}

const NONE: Figures = Figures {
    count: 0.0,
    sum: 0.0,
    min: f64::INFINITY,
    max: f64::NEG_INFINITY,
};

/// For each column, the figures of all measurements so far, and of those since the last summary.
pub(super) struct Summaries {
    all: Vec<Figures>,
    group: Vec<Figures>,
    is_group_closed: bool,
}

/// Whether a word in lower case labels a summary.
pub(in crate::formats) fn is_summary_word(word: &str) -> bool {
    LABELS.split(' ').any(|known| known == word)
}

impl Summaries {
    pub fn new(columns: usize) -> Self {
        Self {
            all: vec![NONE; columns],
            group: vec![NONE; columns],
            is_group_closed: false,
        }
    }

    pub fn add(&mut self, values: &[f64]) {
        if std::mem::take(&mut self.is_group_closed) {
            self.group.fill(NONE);
        }
        for columns in [&mut self.all, &mut self.group] {
            for (figures, &value) in columns
                .iter_mut()
                .zip(values)
                .filter(|(_, one)| !one.is_nan())
            {
                *figures = Figures {
                    count: figures.count + 1.0,
                    sum: figures.sum + value,
                    min: figures.min.min(value),
                    max: figures.max.max(value),
                };
            }
        }
    }

    /// The label of the row, if it is a summary. `values` are its numbers, if it has them all.
    pub fn label_of<'a>(&mut self, record: &'a Record, values: Option<&[f64]>) -> Option<&'a str> {
        let first = record.texts().find(|cell| !cell.is_empty())?;
        let is_summary = |cell: &&str| {
            let label = cell
                .split(['(', '['])
                .next()
                .unwrap_or_default()
                .to_lowercase();
            let words =
                label.split(|letter: char| letter.is_whitespace() || ":.-_*".contains(letter));
            let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
            let is_label = |word: &&str| {
                is_summary_word(word) || (self.is_group_closed && HINTS.contains(word))
            };
            let is_plain = words.iter().any(is_label)
                && words
                    .iter()
                    .all(|word| is_label(word) || QUALIFIERS.contains(word));
            let is_hinted = words
                .iter()
                .any(|word| is_label(word) || HINTS.contains(word));
            (is_plain && *cell == first)
                || (is_hinted && values.is_some_and(|values| self.agree_with(values, &words)))
        };
        let label = record
            .texts()
            .filter(|cell| !is_number(cell))
            .find(is_summary)?;
        self.is_group_closed = true;
        Some(label)
    }

    fn agree_with(&self, values: &[f64], words: &[&str]) -> bool {
        let figure = |of: &Figures, is_mean: bool| match words {
            ["min" | "minimum"] => of.min,
            ["max" | "maximum"] => of.max,
            ["count" | "n"] => of.count,
            _ if is_mean => of.sum / of.count,
            _ => of.sum,
        };
        let agrees = |columns: &[Figures], is_mean| {
            let is_close = |(of, &value): (&Figures, &f64)| {
                value.is_nan() || of.count >= 2.0 && is_near(figure(of, is_mean), value)
            };
            columns.iter().zip(values).all(is_close)
        };
        [&self.all, &self.group]
            .iter()
            .any(|columns| agrees(columns, false) || agrees(columns, true))
    }
}

fn is_near(exact: f64, shown: f64) -> bool {
    (exact - shown).abs() <= TOLERANCE * exact.abs()
}

/// Whether the last row holds the sum of each column.
pub(super) fn ends_in_sums(columns: &[Vec<f64>]) -> bool {
    let is_sum = |column: &Vec<f64>| {
        column.split_last().is_some_and(|(&last, above)| {
            let sum: f64 = above.iter().filter(|value| !value.is_nan()).sum();
            above.len() >= 3 && sum != 0.0 && (sum - last).abs() <= 1e-4 * sum.abs()
        })
    };
    // Among columns that are in proportion, it is one coincidence and not several.
    let is_proportional = |pair: &[Vec<f64>]| {
        let [x, y] = [0, 1].map(|side| pair[side].last().copied().unwrap_or_default());
        (pair[0].iter().zip(&pair[1])).all(|(a, b)| is_near(a * y, b * x))
    };
    columns.iter().all(is_sum) && !columns.windows(2).all(is_proportional)
}
