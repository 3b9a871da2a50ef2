//! How large an input may be. Each limit is far above real use, and listed in docs/formats.md.

pub(crate) const MEGABYTE: usize = 1 << 20;

/// A file that is read whole: a config, weights, parameters or a template.
/// Parsing TOML can take a hundred times its size in memory.
pub(crate) const FILE_BYTES: usize = 4 * MEGABYTE;

/// A table of measurements.
pub(crate) const TABLE_BYTES: usize = 64 * MEGABYTE;

/// The text of a book or a test suite, unpacked.
pub(crate) const BOOK_BYTES: u64 = 1 << 30;

/// The text of a file of labelled positions, unpacked.
pub(crate) const LABELLED_BYTES: u64 = 64 << 30;

/// How many times its own size an archive may unpack to. Chess text reaches about 15.
pub(crate) const PACKING_RATIO: u64 = 100;

/// What any archive may unpack to, whatever its own size.
pub(crate) const ALWAYS_UNPACKED_BYTES: u64 = 128 << 20;

/// One line of a file that is read line by line.
pub(crate) const LINE_BYTES: usize = MEGABYTE;

/// Distinct positions in a book.
pub(crate) const BOOK_POSITIONS: usize = 4_000_000;

/// Choices of one parameter.
pub(crate) const CHOICES: usize = 1_000;

/// Positions in a test suite.
pub(crate) const SUITE_POSITIONS: usize = 500_000;

/// Variations within variations in PGN.
pub(crate) const PGN_NESTING: usize = 1_000;

/// Half-moves in the main line of a game. The rules allow no game of more than 17,697.
pub(crate) const GAME_PLIES: usize = 20_000;

/// Parameters in a file.
pub(crate) const PARAMETERS: usize = 100_000;

/// Characters in the name of a parameter.
pub(crate) const NAME_CHARS: usize = 200;

/// Cells in a row of a table or of a parameter file.
pub(crate) const COLUMNS: usize = 10_000;

/// The length of a formula.
pub(crate) const FORMULA_BYTES: usize = 20_000;

/// Brackets, signs and powers within each other in a formula.
pub(crate) const FORMULA_NESTING: usize = 200;
