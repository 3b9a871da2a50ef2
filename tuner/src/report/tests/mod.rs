//! Reports of runs that are made up, so that every case can be had without playing.

mod advice;
mod page;
mod verdict;

use std::path::PathBuf;

use serde_json::json;

use super::{History, Report, Vocabulary, changes};
use crate::base::ledger::{Entry, Event};
use crate::base::stats::Proof;
use crate::base::stats::{Pentanomial, Tally, Verdict};
use crate::chess::arena::Counters;
use crate::plan::Plan;
use crate::plan::config::Config;
use crate::run::State;
use crate::run::store::{Checkpoint, SavedRun};
use crate::tune::strategy;
use crate::tune::{Course, Judged, Saved};

/// +70 ± 20 Elo in 400 games.
const CLEAR: [u64; 5] = [0, 20, 100, 60, 20];
/// +17 ± 22 Elo.
const VAGUE: [u64; 5] = [10, 30, 100, 50, 10];
/// +24 ± 22 Elo: 2.2 standard errors.
const NARROW: [u64; 5] = [10, 26, 100, 54, 10];
const LOSS: [u64; 5] = [20, 60, 100, 20, 0];

const CONFIG: &str = "games = 4000
play.nodes = 300
parameters.a = { value = 10, min = 0, max = 100, integer = true }
parameters.b = { value = 0, min = 0, max = 100, integer = true }
";

fn saved_run(config: &str) -> SavedRun {
    let plan = Plan::new(Config::parse("run.toml".as_ref(), config.to_owned()).unwrap()).unwrap();
    let mut state = Course::new(plan.space.start());
    (
        state.ledger.generations,
        state.ledger.spent.count,
        state.ledger.spent.seconds,
    ) = (30, 3000, 60.0);
    state.ledger.spent.cost = crate::base::budget::Cost::of(3000.0);
    let heir = plan.strategy(strategy::Kind::Heir).unwrap();
    let checkpoint = Checkpoint {
        config: config.to_owned(),
        start_name: "default".to_owned(),
        home: None,
        fingerprints: Default::default(),
        pgn: None,
        journal_bytes: 0,
        positions: Default::default(),
        slopes: Default::default(),
        evaluations: Default::default(),
        state: State::Tune(Box::new(Saved {
            surrogate: None,
            course: state,
            portrait: heir.portrait(),
            strategy: heir.save(),
            judge: Judged::Games(Box::default()),
        })),
    };
    SavedRun {
        path: PathBuf::from("my run"),
        plan,
        checkpoint,
        warnings: Vec::new(),
    }
}

fn pairs(counts: [u64; 5]) -> Tally {
    Tally::Pairs(Pentanomial(counts))
}

/// A report under construction.
struct Story(Report);

impl Story {
    fn new() -> Self {
        Self::of(CONFIG)
    }

    fn of(config: &str) -> Self {
        let saved = saved_run(config);
        Self(Report {
            vocabulary: Vocabulary::of(&saved.plan.task),
            changes: changes::list(&saved.plan.space, saved.state()),
            saved,
            warnings: Vec::new(),
            is_running: false,
            history: History::default(),
        })
    }

    fn saved(&mut self) -> &mut Saved {
        match &mut self.0.saved.checkpoint.state {
            State::Tune(saved) => saved,
            State::Minimize(_) => unreachable!(),
        }
    }

    fn state(&mut self) -> &mut Course {
        &mut self.saved().course
    }

    fn counters(&mut self) -> &mut Counters {
        match &mut self.saved().judge {
            Judged::Games(played) => &mut played.counters,
            Judged::Scores(..) => unreachable!(),
        }
    }

    fn crown(mut self, values: [f64; 2]) -> Self {
        let champion = &mut self.state().champion;
        (champion.values, champion.generation) = (values.to_vec(), champion.generation + 10);
        for (change, value) in self.0.changes.iter_mut().zip(values) {
            change.result = value;
        }
        self
    }

    fn challenge(mut self, count: u64, counts: [u64; 5], crowned: bool) -> Self {
        let tally = pairs(counts);
        self.state().champion.standing.value += if crowned { tally.lead().value } else { 0.0 };
        let standing = self.state().champion.standing.value;
        let event = Event::Challenge {
            tally,
            crowned,
            standing,
        };
        self.0.history.add(Entry {
            generations: 0,
            count,
            seconds: 0.0,
            event,
        });
        self
    }

    fn prove(mut self, counts: [u64; 5], verdict: Verdict, limit: Option<&str>) -> Self {
        let state = self.state();
        (state.attempts, state.ledger.finished) = (state.attempts + 1, true);
        if verdict == Verdict::Improved {
            state.ledger.best = state.champion.values.clone();
        }
        state.proofs.push(Proof {
            verdict,
            tally: pairs(counts),
            risk: 0.025 / f64::from(state.attempts.pow(3)),
            generation: state.champion.generation,
            limit: limit.map(str::to_owned),
        });
        self
    }

    /// The state, the verdict, the advice and the commands, a line each.
    fn text(&self) -> String {
        let report = &self.0;
        let mut lines = vec![format!(
            "{}: {}",
            report.status().name(),
            report.account().verdict()
        )];
        lines.extend(report.account().qualifications());
        lines.extend(
            report
                .account()
                .advice()
                .iter()
                .map(|advice| format!("{}: {}", advice.title, advice.text)),
        );
        lines.extend(report.next_steps().into_iter().map(|step| step.command));
        let text = lines.join("\n") + "\n";
        match cfg!(windows) {
            // Its paths and quotes, as the expected words have them.
            true => text.replace('\\', "/").replace("\"my run\"", "'my run'"),
            false => text,
        }
    }

    #[track_caller]
    fn says(self, wanted: &[&str], unwanted: &[&str]) -> Self {
        assert_words(&self.text(), wanted, unwanted);
        self
    }
}

#[track_caller]
fn assert_words(text: &str, wanted: &[&str], unwanted: &[&str]) {
    let missing = wanted.iter().filter(|words| !text.contains(*words));
    let wrong: Vec<_> = missing
        .chain(unwanted.iter().filter(|words| text.contains(*words)))
        .collect();
    assert!(wrong.is_empty(), "missing or unwanted: {wrong:?}\n{text}");
}
