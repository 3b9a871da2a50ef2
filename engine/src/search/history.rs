//! How often each quiet move has done well in this game.

use super::threats::Threats;
use crate::position::{Move, Position};

pub(super) const MAX_HISTORY: i32 = 8192;
const PLACES: usize = 8 * 64 * 64;

/// A move by its side, its two squares, and whether each of them is attacked.
#[derive(Clone, Copy)]
pub(super) struct Place(u16);

pub(super) struct History([i16; PLACES]);

/// Moves a score toward `±MAX_HISTORY`, by less the closer it is.
#[inline(always)]
pub(super) fn nudge(score: &mut i16, bonus: i32) {
    *score += (bonus - i32::from(*score) * bonus.abs() / MAX_HISTORY) as i16;
}

impl Place {
    #[inline(always)]
    pub fn of(position: &Position, threats: &Threats, mv: Move) -> Self {
        let is_attacked = |square| u16::from(threats.all.has(square));
        let side = position.side_to_move() as u16;
        Self(side << 14 | is_attacked(mv.from()) << 13 | is_attacked(mv.to()) << 12 | (mv.0 % 4096))
    }
}

impl History {
    pub const EMPTY: Self = Self([0; PLACES]);

    #[inline(always)]
    pub fn score(&self, place: Place) -> i32 {
        self.0[usize::from(place.0) % PLACES].into()
    }

    #[inline(always)]
    pub fn reward(&mut self, place: Place, bonus: i32) {
        nudge(&mut self.0[usize::from(place.0) % PLACES], bonus);
    }
}
