//! Games of chess: their openings, rules and players, and where they are played.

pub(crate) mod arena;
pub(crate) mod game;
pub(crate) mod openings;
pub(crate) mod probing;
pub(crate) mod uci;
