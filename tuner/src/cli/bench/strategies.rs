//! `bench strategies`: heir and its rivals tune the same start for the same processor time, and their champions meet.

use std::fmt;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use statrs::statistics::Statistics;

use super::result_cache::{ResultCache, timed};
use crate::base::budget::Budget;
use crate::base::error::{Error, Result};
use crate::base::stats::{Tally, student_quantile};
use crate::plan::config::Seed;
use crate::plan::config::flags::TuneFlags;
use crate::plan::{self, Plan};
use crate::run::Resources;
use crate::tune::strategy::{Kind, Settings};

/// The seed on which SPSA's settings are chosen, which no row uses.
const CALIBRATION_SEED: u64 = 0;
/// A rival's pace is taken from a run with this share of heir's games, and at least so many.
const PILOT: (f64, f64) = (0.05, 700.0);

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    /// start, spsa, spsa-short, classic, one-at-a-time, heir-whole or heir-unfitted, with a multiple of heir's time as in spsa:2; may be repeated
    #[arg(long = "rival", value_name = "NAME[:TIMES]", value_parser = rival, default_values = ["start", "spsa:2", "spsa-short"])]
    rivals: Vec<(Rival, f64)>,
    /// A multiple of c_end and an r_end, of which SPSA gets the best; may be repeated
    #[arg(long, value_name = "C,R", value_parser = setting, default_values = ["1,0.002", "1,0.02", "2,0.008", "2,0.02", "2,0.05", "4,0.02"])]
    spsa: Vec<[f64; 2]>,
    /// Runs of each strategy
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..=1000))]
    seeds: u64,
    /// Games between two champions
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u64).range(4..=1_000_000))]
    match_games: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
enum Rival {
    Start,
    Spsa,
    SpsaShort,
    Classic,
    OneAtATime,
    HeirWhole,
    HeirUnfitted,
}

fn rival(text: &str) -> Result<(Rival, f64), String> {
    let (name, times) = text.split_once(':').unwrap_or((text, "1"));
    let times = times
        .parse()
        .ok()
        .filter(|times| (0.01..=100.0).contains(times));
    Ok((
        Rival::from_str(name, false)?,
        times.ok_or("the multiple must be from 0.01 to 100")?,
    ))
}

fn setting(text: &str) -> Result<[f64; 2], &'static str> {
    let numbers = text
        .split_once(',')
        .and_then(|(c, r)| Some([c.trim().parse().ok()?, r.trim().parse().ok()?]));
    numbers.ok_or("write two numbers, as in 2,0.02")
}

#[derive(Default, Serialize, Deserialize)]
struct Champion {
    name: String,
    values: Vec<f64>,
    /// What its run took.
    games: u64,
    nodes: u64,
    seconds: f64,
}

/// heir against one rival, over all seeds.
#[derive(Serialize)]
struct Row {
    rival: String,
    /// The rival's processor time and nodes, as multiples of heir's.
    time: f64,
    nodes: f64,
    /// The lead on each seed, and in all their games together.
    by_seed: Vec<f64>,
    elo: f64,
    /// Half the 95% interval, for the luck of the runs as well as of their matches.
    elo_error: f64,
    games: u64,
}

#[derive(Serialize)]
pub(crate) struct Rows {
    /// The mean processor time of a run of heir.
    seconds: f64,
    rows: Vec<Row>,
}

struct Bench<'a> {
    args: &'a Args,
    plan: Plan,
    cache: ResultCache,
    resources: &'a Resources,
    heirs: Vec<Champion>,
}

pub(crate) fn run(flags: TuneFlags, args: &Args, resources: &Resources) -> Result<Rows> {
    let (plan, cache) = ResultCache::open(flags)?;
    let mut bench = Bench {
        args,
        plan,
        cache,
        resources,
        heirs: Vec::new(),
    };
    for seed in 1..=args.seeds {
        bench.heirs.push(bench.champion("heir", &bench.plan, seed)?);
    }
    let is_spsa = |(rival, _): &&(Rival, f64)| matches!(rival, Rival::Spsa | Rival::SpsaShort);
    let setting = (args.rivals.iter().find(is_spsa)).map(|&(_, times)| bench.best_setting(times));
    let setting = setting.transpose()?.unwrap_or_default();
    let rows = args.rivals.iter().map(|&rival| bench.row(rival, setting));
    Ok(Rows {
        seconds: bench.mean(|heir| heir.seconds),
        rows: rows.collect::<Result<_>>()?,
    })
}

impl Bench<'_> {
    fn mean(&self, of: impl Fn(&Champion) -> f64) -> f64 {
        self.heirs.iter().map(of).mean()
    }

    fn champion(&self, name: &str, plan: &Plan, seed: u64) -> Result<Champion> {
        let (name, mut plan) = (format!("{name}-seed{seed}"), plan.clone());
        plan.edit(|config| Ok(config.seed.replace(Seed(seed))))?;
        self.cache.kept(&name.clone(), || {
            let (state, seconds) = timed(|| self.resources.tune_without_proof(&plan))?;
            let nodes = state.played().map_or(0, |played| played.counters.nodes);
            // SPSA's users take its last values, whatever a challenge would say.
            let is_spsa = plan.kind == plan::Kind::Tune(Kind::Spsa);
            let values = if is_spsa {
                &state.portrait().parent
            } else {
                state.champion()
            }
            .to_vec();
            Ok(Champion {
                name,
                values,
                games: state.ledger().spent.count,
                nodes,
                seconds,
            })
        })
    }

    /// The champion of a rival with so many `times` heir's processor time.
    fn rival(
        &self,
        (rival, times): (Rival, f64),
        [c_scale, r_end]: [f64; 2],
        seed: u64,
    ) -> Result<Champion> {
        let (mut plan, usual) = (self.plan.clone(), Settings::default());
        let own = plan.config().method.clone();
        let spsa = Settings {
            c_scale,
            r_end,
            ..usual.clone()
        };
        let (kind, method) = match rival {
            Rival::Start => {
                return Ok(Champion {
                    name: "start".into(),
                    values: plan.space.start(),
                    ..Champion::default()
                });
            }
            Rival::Spsa => (Kind::Spsa, spsa),
            Rival::SpsaShort => (
                Kind::Spsa,
                Settings {
                    short_games: Some(true),
                    ..spsa
                },
            ),
            Rival::Classic => (Kind::Classic, usual),
            Rival::OneAtATime => (Kind::OneAtATime, usual),
            Rival::HeirWhole => (
                Kind::Heir,
                Settings {
                    short_games: Some(false),
                    ..own
                },
            ),
            Rival::HeirUnfitted => (Kind::Heir, own),
        };
        plan.edit(|config| {
            (config.strategy, config.method) = (Some(plan::Kind::Tune(kind)), method);
            config.fitted_child = config
                .fitted_child
                .map(|fits| fits && rival == Rival::HeirWhole);
            // A learning rate from a parameter file would overrule the one that is tried.
            config
                .parameters
                .values_mut()
                .for_each(|one| one.r_end = None);
            Ok(())
        })?;
        let mut run_of = |name: &str, games: f64, seed: u64| {
            plan.edit(|config| {
                config.set_budget(Budget::Count(games as u64));
                Ok(())
            })?;
            self.champion(name, &plan, seed)
        };
        let games = (PILOT.0 * self.mean(|heir| heir.games as f64)).max(PILOT.1);
        let pilot = run_of(
            &format!("pilot-{}", name_of(rival, None)),
            games,
            CALIBRATION_SEED,
        )?;
        let games = times * self.mean(|heir| heir.seconds) * pilot.games as f64 / pilot.seconds;
        let name = name_of(rival, (kind == Kind::Spsa).then_some([c_scale, r_end]));
        run_of(&format!("{name}-x{times}"), games, seed)
    }

    fn duel(&self, [first, second]: [&Champion; 2]) -> Result<Tally> {
        let games = self.args.match_games;
        self.cache
            .kept(&format!("{}_{}_{games}", first.name, second.name), || {
                (self.resources).duel(
                    &self.plan,
                    [&first.values, &second.values],
                    games.div_ceil(2),
                )
            })
    }

    /// That whose champion does best against the start.
    fn best_setting(&self, times: f64) -> Result<[f64; 2]> {
        let (start, mut leads) = (self.rival((Rival::Start, 0.0), [0.0; 2], 0)?, Vec::new());
        if let [only] = self.args.spsa[..] {
            return Ok(only);
        }
        for &setting in &self.args.spsa {
            let champion = self.rival((Rival::Spsa, times), setting, CALIBRATION_SEED)?;
            leads.push((self.duel([&champion, &start])?.lead().value, setting));
        }
        let best = leads.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
        best.map(|(_, setting)| setting)
            .ok_or_else(|| Error::input("SPSA has no setting"))
    }

    fn row(&self, rival: (Rival, f64), setting: [f64; 2]) -> Result<Row> {
        let (mut all, mut by_seed, mut theirs) = (Tally::default(), Vec::new(), Vec::new());
        for (heir, seed) in self.heirs.iter().zip(1..) {
            let champion = self.rival(rival, setting, seed)?;
            let tally = self.duel([heir, &champion])?;
            by_seed.push(tally.lead().value);
            all.absorb(tally);
            theirs.push(champion);
        }
        let ratio =
            |of: fn(&Champion) -> f64| theirs.iter().map(of).mean() / self.mean(of).max(1e-9);
        let is_spsa = matches!(rival.0, Rival::Spsa | Rival::SpsaShort);
        Ok(Row {
            rival: name_of(rival.0, is_spsa.then_some(setting)),
            time: ratio(|one| one.seconds),
            nodes: ratio(|one| one.nodes as f64),
            elo: all.lead().value,
            elo_error: all.lead().error.max(error_of_mean(&by_seed)),
            by_seed,
            games: 2 * all.rounds(),
        })
    }
}

fn name_of(rival: Rival, setting: Option<[f64; 2]>) -> String {
    let name = rival
        .to_possible_value()
        .map(|one| one.get_name().to_owned());
    name.into_iter()
        .chain(setting.map(|[c, r]| format!("-c{c}-r{r}")))
        .collect()
}

impl fmt::Display for Rows {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            out,
            "The lead of heir's champions after {:.0} processor-seconds, with a 95% interval that covers the spread between seeds\n",
            self.seconds
        )?;
        write!(
            out,
            "{:26} {:>5} {:>6} {:>10}  by seed",
            "rival", "time", "nodes", "Elo"
        )?;
        self.rows.iter().try_for_each(|row| {
            let Row {
                rival,
                time,
                nodes,
                elo,
                elo_error,
                ..
            } = row;
            write!(
                out,
                "\n{rival:26} {time:4.1}× {nodes:5.1}× {elo:+5.0} ±{elo_error:3.0} "
            )?;
            (row.by_seed.iter()).try_for_each(|elo| write!(out, " {elo:+.0}"))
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

#[test]
fn the_interval_covers_the_spread_between_seeds() {
    // The deviation is 13.0, and Student's t for two degrees of freedom 4.303.
    assert!((error_of_mean(&[74.0, 51.0, 52.0]) - 32.3).abs() < 0.05);
    assert_eq!(error_of_mean(&[74.0]), 0.0);
}
