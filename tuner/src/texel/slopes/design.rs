//! Slopes of an engine in which each set of values is a build. A sweep would take one for each
//! parameter in each job, so here the same few builds score all positions.

use std::collections::BTreeMap;

use highlander_engine::Position;
use rand::Rng;
use serde::{Deserialize, Serialize};

use super::board::{Board, Men};
use super::{Prober, Survey, away, thin};
use crate::base::error::Result;
use crate::base::streams::Stream;
use crate::chess::probing::{ProbeJob, ProbeResult, Request};
use crate::texel::tables::{Table, tables};
use crate::texel::{Row, Sample};

/// How far a parameter moves alone, and the entries of a table together.
const STEPS: f64 = 4.0;
const TABLE_STEPS: f64 = 2.0;

/// Where the slopes come from. It is stored with a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Design {
    boards: Vec<Board>,
    /// The parameters that each have a build, in which they alone have moved from the start.
    pub singles: Vec<usize>,
}

impl Design {
    /// The positions that show what a table is for.
    pub const POSITIONS: usize = 2000;
}

fn score(result: &ProbeResult, at: usize) -> Option<f32> {
    Some(result.readings.get(at)?.as_ref()?.first()?.1)
}

impl Prober<'_> {
    /// The scores of `samples` at the start, and then under each of `sets`.
    fn compare(
        &mut self,
        survey: &Survey,
        samples: &[Sample],
        sets: &[Vec<f64>],
    ) -> Result<Vec<ProbeResult>> {
        let job = |values: &Vec<f64>| ProbeJob {
            style: survey.style,
            positions: samples.iter().map(|sample| sample.position).collect(),
            request: Request::Scores(vec![values.clone()]),
        };
        let start = self.space.start();
        self.run(&Vec::from_iter([&start].into_iter().chain(sets).map(job)))
    }

    fn single_sets(&self, design: &Design) -> Result<Vec<Vec<f64>>> {
        let set = |&at: &usize| {
            let (mut values, one) = (self.space.start(), self.space.get(at)?);
            values[at] = away(one, one.start, STEPS * one.step());
            Some(values)
        };
        let sets: Option<_> = design.singles.iter().map(set).collect();
        sets.ok_or_else(|| crate::base::stored::damaged("it probes a parameter that the run lacks"))
    }

    /// Finds the piece-square tables, and builds for the other parameters as far as `builds` go.
    pub fn design(
        &mut self,
        survey: &Survey,
        samples: &[Sample],
        builds: usize,
        rng: &mut Stream,
    ) -> Result<Design> {
        let (space, samples) = (self.space, thin(samples, Design::POSITIONS));
        let boards = Vec::from_iter(
            tables(space)
                .into_iter()
                .filter(Table::is_board)
                .take(builds),
        );
        let mut scramble = |table: &Table| {
            let mut values = space.start();
            for &at in table.cells.iter().flatten() {
                let shift = TABLE_STEPS * rng.random_range(-1.5..1.5) * space[at].step();
                values[at] = space[at].nearest(values[at] + shift);
            }
            values
        };
        let sets = Vec::from_iter(boards.iter().map(&mut scramble));
        let results = self.compare(survey, &samples, &sets)?;
        // Each parameter's turn for a build of its own: those of other boards come last.
        let mut turns = Vec::from_iter(space.iter().map(|one| (!one.is_pinned()).then_some(0)));
        let mut design = Design::default();
        for ((table, values), result) in boards.iter().zip(&sets).zip(&results[1..]) {
            let witness = |(at, sample): (usize, &Sample)| {
                let mut position = Position::unpack(&sample.position)?;
                // The score is that of the position after the move, if the engine chose one.
                if let Some(chosen) = result.moves.get(&at) {
                    results[0].moves.get(&at).filter(|&usual| usual == chosen)?;
                    position.play(position.parse_uci(chosen)?);
                }
                Some((
                    Men::of(&position),
                    f64::from(score(result, at)? - score(&results[0], at)?),
                ))
            };
            let seen = Vec::from_iter(samples.iter().enumerate().filter_map(witness));
            let shifts = Vec::from_iter(
                values
                    .iter()
                    .zip(space.iter())
                    .map(|(value, one)| value - one.start),
            );
            let board = Board::recognize(table, &shifts, &seen);
            // A table that hardly ever acts is not worth a build for each entry.
            let changes = seen.iter().filter(|(_, change)| *change != 0.0).count();
            let is_open = board.is_none() && changes > table.cells.len();
            (table.cells.iter().flatten())
                .for_each(|&at| turns[at] = turns[at].and(is_open.then_some(1)));
            design.boards.extend(board);
        }
        design.singles = (0..space.len()).filter(|&at| turns[at].is_some()).collect();
        design.singles.sort_by_key(|&at| turns[at]);
        design.singles.truncate(builds - boards.len());
        // They are built now, so that the first round shows what a position costs.
        self.compare(survey, &thin(&samples, 1), &self.single_sets(&design)?)?;
        Ok(design)
    }

    pub fn measure_by(
        &mut self,
        design: &Design,
        survey: &Survey,
        samples: &[Sample],
    ) -> Result<Vec<Row>> {
        let sets = self.single_sets(design)?;
        let results = self.compare(survey, samples, &sets)?;
        let row = |(at, &sample): (usize, &Sample)| {
            let (usual, men) = (
                score(&results[0], at)?,
                Men::of(&Position::unpack(&sample.position)?),
            );
            let mut slopes = BTreeMap::<u32, f32>::new();
            for (index, slope) in design.boards.iter().flat_map(|board| board.slopes(&men)) {
                *slopes.entry(index).or_default() += slope;
            }
            for ((&index, values), result) in design.singles.iter().zip(&sets).zip(&results[1..]) {
                let change = score(result, at).map(|score| score - usual);
                let stride = (values[index] - self.space[index].start) as f32;
                let change = change.filter(|change| change.abs() > survey.tolerance);
                slopes.extend(change.map(|change| (index as u32, change / stride)));
            }
            slopes.retain(|&index, slope| slope.is_normal() && (index as usize) < self.space.len());
            let slopes = slopes.into_iter().collect();
            Some(Row { sample, slopes })
        };
        Ok(samples.iter().enumerate().filter_map(row).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::space::{Parameter, Space};
    use crate::base::streams::{Purpose, stream};
    use crate::chess::probing::Style;
    use crate::chess::uci::Query;
    use crate::texel::slopes::Bill;

    /// A table for knights, one that goes by the kings' distance, and a bonus for the move.
    fn terms(position: &[u8; 32]) -> Vec<(usize, f32)> {
        let fen = Position::unpack(position).unwrap().fen();
        let spread = |letter: char| {
            letter
                .to_digit(10)
                .map_or(letter.into(), |count| ".".repeat(count as usize))
        };
        let board: String = fen
            .split(' ')
            .next()
            .unwrap()
            .replace('/', "")
            .chars()
            .map(spread)
            .collect();
        let white = board.match_indices('N').map(|(at, _)| (at ^ 56, 1.0));
        let black = board.match_indices('n').map(|(at, _)| (at, -1.0));
        let distance = board.find('K').unwrap().abs_diff(board.find('k').unwrap());
        white
            .chain(black)
            .chain([(64 + distance, 1.0), (128, 2.0)])
            .collect()
    }

    #[test]
    fn a_piece_square_table_takes_one_build_and_any_other_table_one_for_each_entry() {
        let names =
            ["Knight", "Distance"].map(|table| (0..64).map(move |at| format!("{table}[{at}]")));
        let names = names.into_iter().flatten().chain(["Tempo".to_owned()]);
        let space = Space(
            names
                .map(|name| Parameter::integer(name, 20.0, -99.0, 99.0))
                .collect(),
        );
        let mut builds = Vec::new();
        let mut run = |job: &ProbeJob| {
            let Request::Scores(sets) = &job.request else {
                panic!("only scores are asked for");
            };
            builds.extend((!builds.contains(&sets[0])).then(|| sets[0].clone()));
            let score = |position| {
                terms(position)
                    .iter()
                    .map(|&(at, count)| count * sets[0][at] as f32)
                    .sum()
            };
            let readings = job
                .positions
                .iter()
                .map(|one| Some(vec![(0, score(one))]))
                .collect();
            Ok(ProbeResult {
                readings,
                ..ProbeResult::default()
            })
        };
        let mut prober = Prober {
            space: &space,
            values: space.start(),
            run_jobs: &mut |jobs| jobs.iter().map(&mut run).collect(),
            bill: Bill::default(),
        };
        let style = Style {
            query: Query::EvalForWhite,
            keeps_process: false,
        };
        let survey = Survey {
            style,
            tolerance: 0.0,
            steps: STEPS,
        };
        let (samples, mut rng) = (
            crate::texel::tests::samples(220),
            stream(1, Purpose::Probing, 0, 0),
        );
        let design = prober
            .design(&survey, &samples[20..], 100, &mut rng)
            .unwrap();
        let rows = prober.measure_by(&design, &survey, &samples[..20]).unwrap();
        assert_eq!(
            (rows.len(), design.singles[0], builds.len()),
            (20, 128, 1 + 2 + 65)
        );
        for row in rows {
            let mut errors = vec![0.0; space.len()];
            (terms(&row.sample.position).iter()).for_each(|&(at, count)| errors[at] += count);
            (row.slopes.iter()).for_each(|&(at, slope)| errors[at as usize] -= slope);
            assert!(errors.iter().all(|error| error.abs() < 0.01), "{errors:?}");
        }
    }
}
