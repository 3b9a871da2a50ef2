//! `bench strategies`: the strategies tune the embedded engine, and their champions meet.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;
use statrs::statistics::Statistics;

use super::result_cache::{Champion, Entry, ResultCache, Scope};
use crate::base::error::Result;
use crate::base::stats::{Pentanomial, student_quantile};
use crate::tune::strategy::Kind;

/// The multiples of the usual `c_end`, and the values of `r_end`, among which SPSA gets its best.
const C_SCALES: [f64; 4] = [0.5, 1.0, 2.0, 4.0];
const R_ENDS: [f64; 4] = [0.002, 0.008, 0.02, 0.05];
/// The seed that picks it, which no row uses.
const CALIBRATION_SEED: u64 = 0;
const BASELINE_GAMES: u64 = 10_000;
const FITTED_GAMES: u64 = 20_000;

/// The strategies against each other, in real games from material-only weights
///
/// The whole takes about 900,000 games. Give the same folder again to go on after a stop.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  highlander bench strategies --book 8moves_v3.pgn.zip --out results/strategies"
)]
pub(crate) struct Args {
    /// The folder that keeps finished runs and matches
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Openings for the matches; tuning always uses the built-in book [default: the built-in book]
    #[arg(long, value_name = "FILE")]
    pub book: Option<PathBuf>,
    /// Make only this table; may be repeated
    #[arg(long = "table", value_name = "NAME")]
    tables: Vec<Table>,
    /// Runs of each strategy
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..=1000))]
    seeds: u64,
    /// The budget of a run [default: 10000, and 20000 in the fitted table]
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// Games between two champions
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u64).range(4..=1_000_000_000))]
    match_games: u64,
    /// Nodes a move
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = clap::value_parser!(u64).range(1..))]
    pub nodes: u64,
    /// Games at a time [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
enum Table {
    /// heir against the baselines, without the piece-square tables
    Terms,
    /// heir against the baselines, on all evaluation weights
    All,
    /// heir with the fitted child, on all evaluation weights
    Fitted,
}

/// Our strategy against one rival, over all seeds.
#[derive(Serialize)]
struct Row {
    table: Table,
    rival: String,
    /// The lead on each seed, and in all their games together.
    by_seed: Vec<f64>,
    elo: f64,
    /// Half the 95% interval, for the luck of the runs as well as of their matches.
    elo_error: f64,
    games: u64,
}

struct Bench<'a> {
    args: &'a Args,
    cache: ResultCache<'a>,
}

#[derive(Serialize)]
pub(crate) struct Rows {
    rows: Vec<Row>,
}

pub(crate) fn run(args: &Args, note: &dyn Fn(String)) -> Result<Rows> {
    let cache = ResultCache::open(args, note)?;
    let bench = Bench { args, cache };
    let mut rows = Vec::new();
    for table in [Table::Terms, Table::All, Table::Fitted] {
        if args.tables.is_empty() || args.tables.contains(&table) {
            rows.extend(match table {
                Table::Terms => bench.baselines(table, Scope::Terms)?,
                Table::All => bench.baselines(table, Scope::All)?,
                Table::Fitted => bench.fitted()?,
            });
        }
    }
    Ok(Rows { rows })
}

impl fmt::Display for Rows {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(
            "The lead of heir's champions in Elo, with a 95% interval that covers the spread between seeds\n\n",
        )?;
        write!(out, "{:7} {:28} {:>10}  by seed", "table", "rival", "Elo")?;
        self.rows.iter().try_for_each(|row| {
            let table = format!("{:?}", row.table).to_lowercase();
            let (rival, elo, error) = (&row.rival, row.elo, row.elo_error);
            write!(out, "\n{table:7} {rival:28} {elo:+5.0} ±{error:3.0} ")?;
            (row.by_seed.iter()).try_for_each(|elo| write!(out, " {elo:+.0}"))
        })
    }
}

impl Bench<'_> {
    fn baselines(&self, table: Table, scope: Scope) -> Result<Vec<Row>> {
        let heir = Entry::new(Kind::Heir, scope, self.args.games.unwrap_or(BASELINE_GAMES));
        let like_heir = |kind| Entry { kind, ..heir };
        let spsa = self.calibrated(like_heir(Kind::Spsa))?;
        let rivals = [
            (
                format!("spsa, c_end × {}, r {}", spsa.c_scale, spsa.r_end),
                spsa,
            ),
            ("classic".to_owned(), like_heir(Kind::Classic)),
            ("one-at-a-time".to_owned(), like_heir(Kind::OneAtATime)),
        ];
        let row = |(name, rival)| {
            self.row(table, name, heir, |_, seed| {
                self.cache.champion(rival, seed)
            })
        };
        rivals.into_iter().map(row).collect()
    }

    /// The best SPSA at each learning rate, and then the best of those.
    fn calibrated(&self, spsa: Entry) -> Result<Entry> {
        let best_at = |r_end| {
            self.winner(&C_SCALES.map(|c_scale| Entry {
                c_scale,
                r_end,
                ..spsa
            }))
        };
        self.winner(
            &R_ENDS
                .into_iter()
                .map(best_at)
                .collect::<Result<Vec<_>>>()?,
        )
    }

    /// The entry whose champion wins a round robin.
    fn winner(&self, entries: &[Entry]) -> Result<Entry> {
        let champions = entries
            .iter()
            .map(|&entry| self.cache.champion(entry, CALIBRATION_SEED));
        let champions = champions.collect::<Result<Vec<_>>>()?;
        let mut points = vec![0.0; entries.len()];
        for (a, b) in (0..champions.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let sides = [&champions[a], &champions[b]];
            let score = self
                .cache
                .duel(sides, self.args.match_games / 2, CALIBRATION_SEED)?
                .mean();
            points[a] += score;
            points[b] += 1.0 - score;
        }
        let best = (0..points.len()).max_by(|&a, &b| points[a].total_cmp(&points[b]));
        Ok(entries[best.unwrap_or_default()])
    }

    fn fitted(&self) -> Result<Vec<Row>> {
        let games = self.args.games.unwrap_or(FITTED_GAMES);
        let [heir, spsa] = [Kind::Heir, Kind::Spsa].map(|kind| Entry::new(kind, Scope::All, games));
        let ours = Entry {
            fitted_child: true,
            ..heir
        };
        let rivals = [("spsa", spsa), ("heir alone", heir)];
        let mut rows = Vec::new();
        for (name, rival) in rivals {
            let equal_games = |_: &Champion, seed| self.cache.champion(rival, seed);
            let name = format!("{name}, equal games");
            rows.push(self.row(Table::Fitted, name, ours, equal_games)?);
        }
        for (name, rival) in rivals {
            // A rival that was slower keeps its games all the same.
            let equal_time = |ours: &Champion, seed| {
                let ratio = ours.seconds / self.cache.champion(rival, seed)?.seconds;
                let games = (rival.games as f64 * ratio.max(1.0)) as u64;
                self.cache.champion(Entry { games, ..rival }, seed)
            };
            let name = format!("{name}, equal time");
            rows.push(self.row(Table::Fitted, name, ours, equal_time)?);
        }
        Ok(rows)
    }

    fn row(
        &self,
        table: Table,
        name: String,
        ours: Entry,
        rival: impl Fn(&Champion, u64) -> Result<Champion>,
    ) -> Result<Row> {
        let (mut all, mut by_seed) = (Pentanomial::default(), Vec::new());
        for seed in 1..=self.args.seeds {
            let ours = self.cache.champion(ours, seed)?;
            let pairs =
                self.cache
                    .duel([&ours, &rival(&ours, seed)?], self.args.match_games, seed)?;
            by_seed.push(pairs.elo().value);
            all.absorb(pairs);
        }
        let elo = all.elo();
        Ok(Row {
            table,
            rival: name,
            elo: elo.value,
            elo_error: elo.error.max(error_of_mean(&by_seed)),
            by_seed,
            games: 2 * all.pairs(),
        })
    }
}

/// Half the 95% interval of the mean of `leads`, by their spread. One alone shows none.
fn error_of_mean(leads: &[f64]) -> f64 {
    if leads.len() < 2 {
        return 0.0;
    }
    let count = leads.len() as f64;
    student_quantile(0.975, count - 1.0) * leads.std_dev() / count.sqrt()
}

#[cfg(test)]
mod tests {
    use super::error_of_mean;

    #[test]
    fn the_interval_covers_the_spread_between_seeds() {
        // The deviation is 13.0, and Student's t for two degrees of freedom 4.303.
        assert!((error_of_mean(&[74.0, 51.0, 52.0]) - 32.3).abs() < 0.05);
        assert_eq!(error_of_mean(&[74.0]), 0.0);
    }
}
