//! `bench strategies`: the strategies tune the embedded engine, and their champions meet.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::result_cache::{Champion, Entry, ResultCache, Scope};
use crate::error::Result;
use crate::stats::Pentanomial;
use crate::strategy::Kind;

/// The multiples of the usual `c_end` among which SPSA gets its best.
const C_SCALES: [f64; 4] = [0.5, 1.0, 2.0, 4.0];
/// The seed that picks it, which no row uses.
const CALIBRATION_SEED: u64 = 0;
const BASELINE_GAMES: u64 = 10_000;
const FITTED_GAMES: u64 = 20_000;

/// The strategies against each other, in real games from material-only weights
///
/// The whole takes about 700,000 games. Give the same folder again to go on after a stop.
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
            "The lead of heir's champions in Elo, with the 95% interval of their games\n\n",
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
            (format!("spsa, c_end × {}", spsa.c_scale), spsa),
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

    /// The SPSA whose champion wins a round robin.
    fn calibrated(&self, spsa: Entry) -> Result<Entry> {
        let entries = C_SCALES.map(|c_scale| Entry { c_scale, ..spsa });
        let champions = entries
            .iter()
            .map(|&entry| self.cache.champion(entry, CALIBRATION_SEED));
        let champions = champions.collect::<Result<Vec<_>>>()?;
        let mut points = [0.0; C_SCALES.len()];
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
        Ok(best.map_or(spsa, |best| entries[best]))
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
            by_seed,
            elo: elo.value,
            elo_error: elo.error,
            games: 2 * all.pairs(),
        })
    }
}
