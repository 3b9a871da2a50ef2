//! A damaged checkpoint is refused or usable, even when its checksum has been made to fit.

use std::path::Path;

use proptest::prelude::*;

use super::SavedRun;
use super::checkpoint::{self};
use crate::base::streams::{Purpose, stream};
use crate::base::testing::seeded;
use crate::plan::Kind;
use crate::run::State;

const RUNS: [&str; 5] = ["heir", "classic", "spsa", "one-at-a-time", "adaptive"];
const SPLINTERS: [&str; 10] = [
    "",
    "0",
    "-1",
    "1e308",
    "99999999999999999999",
    "null",
    ",0",
    "]",
    "\"",
    "[]",
];

fn fixture(run: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures/format-1")
        .join(run);
    std::fs::read(&checkpoint::list(&folder).last().unwrap().path).unwrap()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_damaged_checkpoint_is_refused_or_usable(
        run in prop::sample::select(&RUNS[..]),
        from_end in 1..3000usize,
        cut in 0..4usize,
        splinter in prop::sample::select(&SPLINTERS[..]),
    ) {
        let sound = fixture(run);
        let mut bytes = sound.clone();
        let body_start = bytes.iter().position(|&byte| byte == b'\n').unwrap() + 1;
        let at = bytes.len().saturating_sub(from_end).max(body_start);
        bytes.splice(at..(at + cut).min(bytes.len()), splinter.bytes());
        let path = Path::new("damaged.ckpt");
        prop_assert_eq!(checkpoint::unseal::<serde_json::Value>(path, &bytes).is_ok(), bytes == sound);

        let header = format!("highlander-checkpoint 1 {:08x}\n", crc32fast::hash(&bytes[body_start..]));
        bytes.splice(..body_start, header.bytes());
        let Ok(checkpoint) = checkpoint::unseal(path, &bytes) else { return Ok(()) };
        let Ok(saved) = SavedRun::of(path, path, checkpoint) else { return Ok(()) };
        let mut rng = stream(1, Purpose::Breeding, 0, 0);
        let candidates = match (saved.state(), saved.plan.kind) {
            (State::Tune(state), Kind::Tune(kind)) => {
                let mut strategy = saved.plan.strategy(kind).unwrap();
                strategy.restore(state.strategy.clone()).unwrap();
                strategy.ask(0.5, &mut rng).candidates
            }
            _ => saved.plan.search().unwrap().0.unwrap().ask(0.5, &mut rng),
        };
        prop_assert!(candidates.iter().all(|values| values.len() == saved.plan.space.len()));
    }
}
