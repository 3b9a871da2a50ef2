//! The lines of a search: ours to the engine, and its answers.

use highlander_engine::Color;

use crate::game::{Go, MATE_CENTIPAWNS};

pub(super) fn go_line(go: &Go, mover: Color) -> String {
    match *go {
        Go::Nodes(nodes) => format!("go nodes {nodes}"),
        Go::Depth(depth) => format!("go depth {depth}"),
        Go::MoveTime(time) => format!("go movetime {}", time.as_millis()),
        Go::Clock {
            own,
            other,
            increment,
            moves_to_go,
        } => {
            let (white, black) = if mover == Color::White {
                (own, other)
            } else {
                (other, own)
            };
            let (white, black, increment) =
                (white.as_millis(), black.as_millis(), increment.as_millis());
            let period = moves_to_go
                .map(|moves| format!(" movestogo {moves}"))
                .unwrap_or_default();
            format!("go wtime {white} btime {black} winc {increment} binc {increment}{period}")
        }
    }
}

/// What the `info` lines of one search have said.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct SearchInfo {
    /// The last exact score of the best line. A bound is no opinion to adjudicate by.
    pub score: Option<i32>,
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

    fn hear_info<'a>(&mut self, mut words: impl Iterator<Item = &'a str>) {
        let (mut score, mut is_usable) = (None, true);
        while let Some(word) = words.next() {
            let mut number = || words.next().and_then(|text| text.parse::<i64>().ok());
            match word {
                "string" | "pv" => break,
                "depth" => {
                    self.depth = number()
                        .and_then(|depth| depth.try_into().ok())
                        .unwrap_or(self.depth)
                }
                // The cap keeps sums over many games from overflowing.
                "nodes" => {
                    self.nodes = number().map_or(self.nodes, |nodes| nodes.clamp(0, 1 << 40) as u64)
                }
                "multipv" => is_usable &= number() <= Some(1),
                "lowerbound" | "upperbound" => is_usable = false,
                "cp" => {
                    score = number().map(|cp| {
                        cp.clamp((-MATE_CENTIPAWNS).into(), MATE_CENTIPAWNS.into()) as i32
                    })
                }
                "mate" => {
                    score = number().map(|moves| {
                        if moves > 0 {
                            MATE_CENTIPAWNS
                        } else {
                            -MATE_CENTIPAWNS
                        }
                    })
                }
                _ => {}
            }
        }
        self.score = score.filter(|_| is_usable).or(self.score);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::uci::Declaration;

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
                depth: 4,
                nodes: 300
            }
        );
        assert_eq!(info.hear("bestmove  e2e4 ponder e7e5"), Some("e2e4"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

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
