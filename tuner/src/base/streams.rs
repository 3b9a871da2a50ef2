//! Random streams, each a function of (seed, purpose, generation, index) and nothing else.

use rand::SeedableRng;

/// A named generator, because `StdRng` may change between versions of `rand`.
pub(crate) type Stream = rand_chacha::ChaCha8Rng;

/// What a stream is for. The numbers are part of every stored run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Purpose {
    Breeding = 1,
    Kick = 2,
    OpeningOrder = 3,
    OpeningExtension = 4,
    Simulation = 5,
    Landscape = 6,
    Book = 7,
    Texel = 8,
    Probing = 9,
    Evaluation = 20,
}

pub(crate) fn stream(seed: u64, purpose: Purpose, generation: u64, index: u64) -> Stream {
    let mut key = [0; 32];
    for (bytes, word) in key
        .chunks_mut(8)
        .zip([seed, purpose as u64, generation, index])
    {
        bytes.copy_from_slice(&word.to_le_bytes());
    }
    Stream::from_seed(key)
}
