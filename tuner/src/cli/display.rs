//! Progress: a panel that redraws itself on a terminal, plain lines anywhere else.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use console::{Style, Term};
use indicatif::{ProgressBar, ProgressStyle};

use super::{layout, output};
use crate::base::budget::Budget;
use crate::base::budget::Meter;
use crate::base::budget::{Cost, Spent};
use crate::base::ledger::{Entry, Event};
use crate::report::of_match;
use crate::report::progress::{self, BudgetUse, Fact};
use crate::report::words::{self, Vocabulary};
use crate::system::{Stopwatch, lock};

use crate::base::stats::{Length, Tally};
use crate::run::{Observer, RunView};

const REDRAW: Duration = Duration::from_millis(250);
const KICK_LINE: Duration = Duration::from_secs(5);
const PLAIN_LINE: Duration = Duration::from_secs(10);

/// What the work tells the thread that draws.
#[derive(Clone, Default)]
struct Shown {
    facts: Vec<Fact>,
    /// The run's own measure of its recent pace.
    pace: Option<f64>,
    /// The run's cost, once probes or cheap games have made it other than its count.
    cost: Option<Cost>,
}

pub(super) struct Display {
    panel: ProgressBar,
    shown: Arc<Mutex<Shown>>,
    vocabulary: Vocabulary,
    /// Of a match; a run has none.
    length: Option<Length>,
    last_kick: Instant,
    ticker: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Display {
    pub fn of_run(view: RunView<'_>, meter: Meter) -> Self {
        let display = Self::start(BudgetUse::of(view), meter, None);
        lock(&display.shown).facts = progress::facts(view);
        display
    }

    /// For a match that has had `count` games.
    pub fn of_match(count: u64, length: Length, meter: Meter) -> Self {
        let budget = match length {
            Length::Pairs(pairs) => Some(Budget::Count(2 * pairs)),
            Length::Sprt(_) => None,
        };
        let (vocabulary, seconds, pace) = (Vocabulary::CHESS, 0.0, 0.0);
        let spent = Spent {
            count,
            seconds,
            cost: Cost::of(count as f64),
        };
        let before = BudgetUse {
            vocabulary,
            budget,
            spent,
            pace,
        };
        Self::start(before, meter, Some(length))
    }

    fn start(before: BudgetUse, meter: Meter, length: Option<Length>) -> Self {
        let style = ProgressStyle::with_template("{msg}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        let panel = ProgressBar::no_length().with_style(style);
        let shown = Arc::new(Mutex::new(Shown::default()));
        let (drawn, shared, began) = (panel.clone(), Arc::clone(&shown), Stopwatch::start());

        let (alive, ended) = mpsc::channel();
        let interval = if panel.is_hidden() {
            PLAIN_LINE
        } else {
            REDRAW
        };
        let ticker = std::thread::spawn(move || {
            while ended.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
                let (count, seconds) = (meter.read(), began.seconds());
                let Shown { facts, pace, cost } = lock(&shared).clone();
                let mut used = before;
                used.spent.add(count, Cost::ONE);
                used.spent.seconds += seconds;
                // Games in play may be cheap ones, so they cost nothing until their step ends.
                used.spent.cost = cost.unwrap_or(used.spent.cost);
                used.pace = pace.unwrap_or(count as f64 / seconds);
                if drawn.is_hidden() {
                    output::note(plain_line(&used, &facts));
                } else {
                    drawn.set_message(fitted_panel(&used, &facts));
                }
            }
        });
        Self {
            panel,
            shown,

            vocabulary: before.vocabulary,
            length,
            last_kick: Instant::now(),
            ticker: Some((alive, ticker)),
        }
    }

    /// Prints a line above the panel.
    fn note(&self, line: &str) {
        self.panel.suspend(|| output::styled_note(line));
    }

    fn announce(&mut self, entry: &Entry) {
        match entry.event {
            // The conclusion tells of a proof.
            Event::Proof(_) => return,
            // A quick function is kicked many times a second, and the panel counts them.
            Event::Kick if !self.vocabulary.is_in_elo && self.last_kick.elapsed() < KICK_LINE => {
                return;
            }
            Event::Kick => self.last_kick = Instant::now(),
            _ => {}
        }
        let Some(news) = progress::news(&entry.event, self.vocabulary) else {
            return;
        };
        let style = Style::new().for_stderr();
        let when = format!("generation {}: ", words::grouped(entry.generations));
        let when = style.clone().dim().apply_to(when);
        let what = format!("{} {}", news.what, news.result);
        let text = format!("{}, {}", what.trim_end(), news.outcome);
        let mut lines =
            layout::wrap(&when.to_string(), &text, 2, layout::width(&Term::stderr())).join("\n");
        if news.is_good {
            let green = style.green().apply_to(news.outcome);
            lines = lines.replace(news.outcome, &green.to_string());
        }
        self.note(&lines);
    }
}

/// The panel, cut so that no line wraps and none scrolls away, either of which would leave litter.
fn fitted_panel(used: &BudgetUse, facts: &[Fact]) -> String {
    let terminal = Term::stderr();
    let rows = usize::from(terminal.size().0);
    let width = layout::width(&terminal).saturating_sub(1);
    let lines = layout::panel(used, facts, width, &Style::new().for_stderr());
    let lines = lines.iter().take(rows.saturating_sub(2).clamp(1, 12));
    let cut = |line: &String| format!("\n{}", console::truncate_str(line, width, "…"));
    lines.map(cut).collect()
}

fn plain_line(used: &BudgetUse, facts: &[Fact]) -> String {
    let (first, mut parts) = ([used.fact()], Vec::from_iter(used.outlook()));
    parts.extend((first.iter().chain(facts)).map(|(label, text)| format!("{label} {text}")));
    layout::printable(&parts.join("; "))
}

impl Drop for Display {
    fn drop(&mut self) {
        if let Some((alive, ticker)) = self.ticker.take() {
            drop(alive);
            ticker.join().ok();
        }
        self.panel.finish_and_clear();
    }
}

impl Observer for Display {
    fn stepped(&mut self, view: RunView<'_>, entries: &[Entry]) {
        if let (Some(_), Some(open)) = (
            self.length,
            view.state
                .course()
                .and_then(|course| course.open_proof.as_ref()),
        ) {
            self.scored(&open.tally);
        } else if self.length.is_none() {
            let ledger = view.state.ledger();
            let pace = Some(ledger.pace).filter(|&pace| pace > 0.0);
            let cost = (!ledger.spent.is_plain()).then_some(ledger.spent.cost);
            let facts = progress::facts(view);
            *lock(&self.shown) = Shown { facts, pace, cost };
        }
        // An exact search may kick many times a second, and its facts count the kicks.
        if !view.plan.task.is_exact() {
            entries.iter().for_each(|entry| self.announce(entry));
        }
    }

    fn scored(&mut self, tally: &Tally) {
        if let (Tally::Pairs(pairs), Some(length)) = (tally, self.length) {
            let count = 2 * pairs.pairs();
            lock(&self.shown).facts = vec![(
                "so far",
                format!(
                    "{} in the first {count} games",
                    of_match::standing(pairs, length)
                ),
            )];
        }
    }

    fn warn(&mut self, warning: &str) {
        let label = Style::new().for_stderr().yellow().apply_to("warning:");
        self.note(&format!("{label} {}", output::inert(warning)));
    }
}
