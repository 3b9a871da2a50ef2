//! The thread that searches, so that `stop` and `isready` are heard meanwhile.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::game::Game;
use super::go::Go;
use super::{is_heard, say};
use crate::position::{Move, Position};
use crate::search::score::moves_to_mate;
use crate::search::{SearchResult, Searcher, Variation};

/// `stop`, for a search to poll and for a finished one to sleep on.
#[derive(Clone, Default)]
pub(super) struct Signal {
    flag: Arc<AtomicBool>,
    latch: Arc<OnceLock<()>>,
}

impl Signal {
    pub fn raise(&self) {
        self.flag.store(true, Ordering::Relaxed);
        self.latch.get_or_init(|| ());
    }
}

pub(super) struct Task {
    pub searcher: Searcher,
    pub game: Game,
    pub go: Go,
    pub book_move: Option<Move>,
    pub variations: usize,
    pub is_chess960: bool,
    pub signal: Signal,
}

pub(super) fn serve(tasks: &Receiver<Task>, finished: &Sender<Searcher>) {
    for mut task in tasks {
        let best_move = match task.book_move {
            Some(mv) => {
                say("info string book move");
                Some(mv)
            }
            None => search(&mut task),
        };
        if task.go.endless {
            task.signal.latch.wait();
        }
        let text = best_move.map(|mv| line_text(&task.game.position, &[mv], task.is_chess960));
        say(&format!("bestmove {}", text.as_deref().unwrap_or("0000")));
        let _ = finished.send(task.searcher);
    }
}

fn search(task: &mut Task) -> Option<Move> {
    let started = Instant::now();
    let (Game { position, history }, Go { limits, barred, .. }) = (&task.game, &mut task.go);
    limits.stop = Some(task.signal.flag.clone());
    let choices = position.legal_moves().len() - barred.len();
    let mut variations = vec![Variation::default(); task.variations.min(choices).max(1)];
    let mut report = |result: &SearchResult, variations: &[Variation]| {
        let (nodes, elapsed) = (result.nodes, started.elapsed());
        let speed = u128::from(nodes) * 1_000_000 / elapsed.as_micros().max(1);
        let lines = variations
            .iter()
            .zip(1..)
            .filter(|(it, _)| !it.line.is_empty());
        let lines = lines.map(|(variation, rank)| {
            format!(
                "info depth {} multipv {rank} score {} nodes {nodes} nps {speed} time {} pv {}",
                result.depth.max(1),
                score(variation.score),
                elapsed.as_millis(),
                line_text(position, &variation.line, task.is_chess960)
            )
        });
        // A deep search would otherwise outlive a GUI that has crashed.
        if !is_heard(&lines.collect::<Vec<_>>().join("\n")) {
            task.signal.raise();
        }
    };
    let result = (task.searcher).analyse(
        position,
        history,
        limits,
        barred,
        &mut variations,
        &mut report,
    );
    if variations[0].line.is_empty() {
        say(&format!(
            "info depth {} score {} nodes {}",
            u32::from(result.best_move.is_some()),
            score(result.score),
            result.nodes
        ));
    }
    result.best_move
}

fn line_text(start: &Position, line: &[Move], is_chess960: bool) -> String {
    let mut position = start.clone();
    let write = |&mv: &Move| {
        let text = match is_chess960 {
            true => position.uci_chess960(mv),
            false => position.uci(mv),
        };
        position.play(mv);
        text
    };
    line.iter().map(write).collect::<Vec<_>>().join(" ")
}

fn score(score: i32) -> String {
    moves_to_mate(score).map_or_else(|| format!("cp {score}"), |moves| format!("mate {moves}"))
}
