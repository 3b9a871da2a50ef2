//! The languages that are read, as far as they differ in what the reader looks at.

use std::path::Path;

use crate::formats::text::has_extension;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    /// C and C++.
    C,
    CSharp,
    Java,
    JavaScript,
    Go,
    Rust,
    Zig,
    Nim,
    Python,
}

const EXTENSIONS: [(Language, &str); 9] = [
    (
        Language::C,
        "c h cc hh cpp hpp cxx hxx c++ h++ inc inl ipp tpp def cppm ixx cu",
    ),
    (Language::CSharp, "cs"),
    (Language::Java, "java"),
    (Language::JavaScript, "js mjs cjs ts"),
    (Language::Go, "go"),
    (Language::Rust, "rs"),
    (Language::Zig, "zig"),
    (Language::Nim, "nim"),
    (Language::Python, "py"),
];

impl Language {
    pub const ALL: &str = "C, C++, C#, Go, Java, JavaScript, Nim, Python, Rust or Zig";

    /// That of source code, or of the input from which a build makes some, such as `eval.h.in`.
    pub fn of(path: &Path) -> Option<Self> {
        let stem = path.with_extension("");
        let path = if has_extension(path, "in") {
            &stem
        } else {
            path
        };
        let has = |all: &str| all.split(' ').any(|known| has_extension(path, known));
        EXTENSIONS.iter().find(|(_, all)| has(all)).map(|one| one.0)
    }

    pub(super) fn has_directives(self) -> bool {
        matches!(self, Self::C | Self::CSharp)
    }

    /// These also begin their comments with `#`.
    pub(super) fn has_indented_blocks(self) -> bool {
        matches!(self, Self::Nim | Self::Python)
    }

    pub(super) fn ends_statements_at_lines(self) -> bool {
        self.has_indented_blocks() || matches!(self, Self::Go | Self::JavaScript)
    }

    /// Whether a declaration begins with its type.
    pub(super) fn has_type_first(self) -> bool {
        matches!(self, Self::C | Self::CSharp | Self::Java)
    }
}
