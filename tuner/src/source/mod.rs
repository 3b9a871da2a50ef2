//! Where C, C++ and Rust source gives names their values. Macros are not expanded.

mod definitions;
mod initializer;
mod tokens;

use std::path::Path;

use crate::formats::text::has_extension;
pub(crate) use definitions::{Definition, definitions};
pub(crate) use initializer::LiteralKind;

const EXTENSIONS: [&str; 19] = [
    "c", "h", "cc", "hh", "cpp", "hpp", "cxx", "hxx", "c++", "h++", "inc", "inl", "ipp", "tpp",
    "def", "cppm", "ixx", "cu", "rs",
];

/// Whether the name is that of source code, or of the input from which a build makes some.
pub(crate) fn is_source(path: &Path) -> bool {
    let is_input = has_extension(path, "in");
    let path = if is_input {
        path.with_extension("")
    } else {
        path.to_owned()
    };
    EXTENSIONS.iter().any(|known| has_extension(&path, known))
}
