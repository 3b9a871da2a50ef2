//! The Highlander chess engine: a fast alpha-beta search whose weights are set at run time.
//!
//! It has no global state, so any number of differently weighted [`Searcher`]s share a process.
//!
//! ```
//! use highlander_engine::{Limits, Position, Searcher, Weights};
//!
//! let position = Position::from_fen("6k1/5ppp/8/8/8/8/8/R3K3 w - -")?;
//! let result = Searcher::new(&Weights::default()).search(&position, &[], &Limits::depth(3));
//! assert_eq!(result.best_move, position.parse_san("Ra8#"));
//! # Ok::<(), highlander_engine::FenError>(())
//! ```

mod bench;
mod book;
mod command;
mod compare;
mod cpu;
mod eval;
mod margins;
mod position;
mod reports;
mod search;
#[cfg(test)]
mod testing;
mod text;
mod uci;
pub mod weight_file;
mod weights;

pub use bench::{BenchResult, bench};
#[doc(hidden)]
pub use command::main;
pub use eval::Trace;
pub use position::{Color, FenError, Move, Position};
pub use search::{Limits, SearchResult, Searcher};
pub use text::{DecodeError, decode, decode_text};
pub use uci::run_uci;
pub use weights::{WeightSpec, Weights, WeightsError};
