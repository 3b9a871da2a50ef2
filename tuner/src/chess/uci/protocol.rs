//! The lines of a search: ours to the engine, and its answers.

use highlander_engine::Color;

use crate::chess::game::{Go, MATE_CENTIPAWNS};

pub(super) fn go_line(go: &Go, mover: Color) -> String {
    match *go {
        Go::Nodes(nodes) => format!("go nodes {nodes}"),
        Go::Depth(depth) => format!("go depth {depth}"),
        Go::MoveTime(time) => format!("go movetime {}", time.as_millis()),
        Go::Clock {
            own,
            other,
            increment,
            other_increment,
            moves_to_go,
        } => {
            let mut times = [own, increment, other, other_increment].map(|time| time.as_millis());
            if mover == Color::Black {
                times.rotate_left(2);
            }
            let [wtime, winc, btime, binc] = times;
            let period = moves_to_go
                .map(|moves| format!(" movestogo {moves}"))
                .unwrap_or_default();
            format!("go wtime {wtime} btime {btime} winc {winc} binc {binc}{period}")
        }
    }
}

/// What the `info` lines of one search have said.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct SearchInfo {
    /// The last exact score of the best line. A bound is no opinion to adjudicate by.
    pub score: Option<i32>,
    pub mate_in: Option<i32>,
    pub depth: u32,
    pub nodes: u64,
}

impl SearchInfo {
    /// Takes one line from the engine; returns the move's text when it is `bestmove`.
    pub fn hear<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        let mut words = line.split_ascii_whitespace();
        match words.next()? {
            "bestmove" => return Some(words.next().unwrap_or_default()),
            "info" => self.hear_info(words),
            _ => {}
        }
        None
    }

    /// The fields come in any order, and only `string` takes the rest of the line.
    fn hear_info<'a>(&mut self, words: impl Iterator<Item = &'a str>) {
        let (mut score, mut is_usable) = (None, true);
        let mut key = "";
        for word in words {
            let is = |text: &str, name: &str| text.eq_ignore_ascii_case(name);
            let whole = || word.parse::<i64>().ok();
            let centipawns = |cp: f64| {
                (
                    (cp.round() as i32).clamp(-MATE_CENTIPAWNS, MATE_CENTIPAWNS),
                    None,
                )
            };
            if is(word, "string") {
                break;
            } else if is(word, "lowerbound") || is(word, "upperbound") {
                is_usable = false;
            } else if is(key, "depth") {
                self.depth = word.parse().unwrap_or(self.depth);
            } else if is(key, "nodes") {
                // The cap keeps sums over many games from overflowing.
                self.nodes = whole().map_or(self.nodes, |nodes| nodes.clamp(0, 1 << 40) as u64);
            } else if is(key, "multipv") {
                is_usable &= whole() <= Some(1);
            } else if is(key, "score") {
                // Without a unit, a fraction may as well count pawns.
                score = whole().map(|cp| centipawns(cp as f64));
            } else if is(key, "cp") {
                score = word
                    .parse()
                    .ok()
                    .filter(|cp: &f64| cp.is_finite())
                    .map(centipawns);
            } else if is(key, "mate") {
                score = whole().map(|moves| {
                    let sign = if moves > 0 { 1 } else { -1 };
                    (
                        sign * MATE_CENTIPAWNS,
                        Some(moves.clamp(-9999, 9999) as i32),
                    )
                });
            }
            key = word;
        }
        if let Some((score, mate_in)) = score.filter(|_| is_usable) {
            (self.score, self.mate_in) = (Some(score), mate_in);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::chess::uci::Declaration;

    #[test]
    fn the_score_is_the_last_exact_one_of_the_best_line() {
        let mut info = SearchInfo::default();
        for line in [
            "info depth 3 score cp 25 nodes 90 pv e2e4",
            "info depth 3 multipv 2 score cp -70 pv a2a3",
            "info depth 4 score cp 900 lowerbound nodes 200",
            "info string score cp 1 nodes 1",
            "info nodes 300 time 1",
        ] {
            assert_eq!(info.hear(line), None);
        }
        assert_eq!(
            info,
            SearchInfo {
                score: Some(25),
                mate_in: None,
                depth: 4,
                nodes: 300
            }
        );
        assert_eq!(info.hear("bestmove  e2e4 ponder e7e5"), Some("e2e4"));
    }

    #[test]
    fn a_score_is_read_wherever_it_stands_and_never_guessed() {
        for (line, score, mate_in) in [
            ("info depth 1 pv e2e4 e7e5 score cp 37", Some(37), None),
            ("info pv e2e4 score cp 37 upperbound", None, None),
            ("info score -54 nodes 3", Some(-54), None),
            ("info score cp +53.6 wdl 1 2 3", Some(54), None),
            ("info depth 2 Score CP 12", Some(12), None),
            ("info score mate -2", Some(-MATE_CENTIPAWNS), Some(-2)),
            ("info score 0.54", None, None),
            ("info score cp nan", None, None),
        ] {
            let mut info = SearchInfo::default();
            info.hear(line);
            assert_eq!((info.score, info.mate_in), (score, mate_in), "{line}");
        }
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(500))]

        #[test]
        fn any_line_from_an_engine_is_read_within_bounds(
            line in "(info|option name) ((depth|nodes|score|cp|mate|multipv|type|spin|combo|string|var|default|min|max|-?[0-9]{1,20}|nan|\\PC{0,3}) ){0,12}"
        ) {
            let mut info = SearchInfo::default();
            info.hear(&line);
            prop_assert!(info.score.is_none_or(|score| score.abs() <= MATE_CENTIPAWNS));
            prop_assert!(Declaration::parse(&line).is_none_or(|option| !option.name.is_empty()));
        }
    }
}
