//! The commands to type after a verdict.

use super::Tuned;
use crate::chess::game::Limit;
use crate::report::{Status, Step};

impl Tuned<'_> {
    pub(super) fn steps(&self) -> Vec<Step> {
        match self.status() {
            Status::Improved => {
                let mut steps = self.ways_to_use();
                steps.extend(self.check_on_a_clock());
                steps.push(self.go_on());
                steps
            }
            _ => {
                let mut steps = Vec::from_iter(self.settle());
                steps.push(self.go_on());
                if self.course.last_success().is_some() {
                    steps.push(self.step("Print the values that were proven", "export", ""));
                } else if !self.champion_is_start() {
                    steps.push(self.step("Print the unproven champion", "export", " --candidate"));
                }
                steps
            }
        }
    }

    /// A gain at fixed nodes or depth may be bought with time, or fade with depth.
    fn check_on_a_clock(&self) -> Option<Step> {
        let has_clock = matches!(
            self.task().games()?.rules.limit,
            Limit::Clock(_) | Limit::MoveTime(_)
        );
        if let Some(limit) = self.higher_limit().filter(|_| has_clock) {
            return Some(self.step(
                "Check that the gain holds at a higher limit",
                "prove",
                &format!(" {}", limit.flag()),
            ));
        }
        let purpose = "Check that the gain holds on a clock";
        (!has_clock && self.proof()?.limit.is_none())
            .then(|| self.step(purpose, "prove", " --tc 1+0.01"))
    }

    fn settle(&self) -> Option<Step> {
        // Only games can be proved again without tuning on.
        let count = self.task().games().and(self.course.count_to_settle())?;
        if let Some(lost) = self.course.refutation(self.proof()?.generation) {
            let flag = Limit::from_words(lost.limit.as_deref()?)?.flag();
            return Some(self.step(
                "Play more games at the limit where it lost",
                "prove",
                &format!(" {flag}"),
            ));
        }
        let limit = self.proof()?.limit.as_deref().and_then(Limit::from_words);
        let limit = limit.map(|limit| format!(" {}", limit.flag()));
        let flags = format!(" --games {count}{}", limit.unwrap_or_default());
        let purpose = match self.course.last_conditions.as_deref() {
            None => "Play a new proof: if the lead is real, so many settle it four times in five",
            Some("") => {
                "Add games to the proof: if the lead is real, so many settle it four times in five"
            }
            Some(_) => "Add games to the proof, with any book or rules that you gave it",
        };
        Some(self.step(purpose, "prove", &flags))
    }
}
