//! One value as it is written, what its type allows, and another value written in its manner.

use std::ops::Range;

use super::Language;
use super::tokens::{Kind, Token, has_word};
use crate::formats::cells::{with_point, write_number};

/// Their argument is not the value.
pub(super) const FUNCTIONS: &str = "log log2 log10 ln exp pow powf powi sqrt min max abs clamp floor ceil round range sizeof shl shr";

/// With its sign and its suffix.
#[derive(Clone, Debug)]
pub(crate) struct Literal {
    pub span: Range<usize>,
    pub form: Form,
    /// A flag is 0 or 1, and a string is not a number.
    pub value: f64,
    pub(super) suffix: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Whole,
    Real,
    Hexadecimal,
    Flag,
    Text,
}

impl Literal {
    /// The literal that `tokens` are, within any casts. Octal and binary ones are not read.
    pub(super) fn of(mut tokens: &[Token]) -> Option<Self> {
        loop {
            tokens = match tokens {
                [rest @ .., cast, _] if cast.text == "as" => rest,
                [rest @ .., dot, unit] if dot.text == "." && !unit.is(FUNCTIONS) => rest,
                // `(base) - 5` is no cast.
                [open, kind, close, rest @ ..]
                    if (open.text, kind.kind, close.text) == ("(", Kind::Word, ")")
                        && (rest.len() == 1 || Type::is_word(kind.text)) =>
                {
                    rest
                }
                _ => break,
            };
        }
        let (first, last) = (tokens.first()?, tokens.last()?);
        let (form, size, suffix) = match (tokens.len(), last.kind) {
            (1, Kind::Number) => number(last.text)?,
            (2, Kind::Number) if first.is("- +") => number(last.text)?,
            (1, Kind::Word) if last.is("true false True False") => {
                (Form::Flag, f64::from(last.is("true True")), "")
            }
            (1, Kind::Text) => (Form::Text, f64::NAN, ""),
            _ => return None,
        };
        Some(Self {
            span: first.start..last.end(),
            form,
            value: if first.text == "-" { 0.0 - size } else { size },
            suffix: suffix.to_owned(),
        })
    }

    pub(super) fn is_number(&self) -> bool {
        !matches!(self.form, Form::Flag | Form::Text)
    }

    /// The text that stands for `value` in its place in `source`.
    pub(super) fn write(&self, value: f64, kind: Type, source: &str) -> String {
        let (old, size) = (&source[self.span.clone()], value.abs());
        let digits = match self.form {
            _ if value == self.value => return old.to_owned(),
            Form::Flag if old.starts_with(['T', 'F']) => ["False", "True"][size as usize].into(),
            Form::Flag => (size == 1.0).to_string(),
            Form::Hexadecimal => format!("0x{:X}", size as u64),
            Form::Real => with_point(write_number(size)),
            _ if size.fract() == 0.0 => format!("{size:.0}"),
            _ if kind.needs_suffix && self.suffix.is_empty() => write_number(size) + "f",
            _ => write_number(size),
        };
        // `a-5` must not become `a--5`.
        let sign = match (value < 0.0, source[..self.span.start].ends_with('-')) {
            (true, true) => " -",
            (true, false) => "-",
            _ if old.starts_with('+') => "+",
            _ if old.starts_with('-')
                && source[..self.span.start].ends_with(char::is_alphabetic) =>
            {
                " "
            }
            _ => "",
        };
        format!("{sign}{digits}{}", self.suffix)
    }
}

/// The form, the size and the suffix.
fn number(text: &str) -> Option<(Form, f64, &str)> {
    let hex = text.strip_prefix("0x").or(text.strip_prefix("0X"));
    let body = hex.unwrap_or(text);
    let is_digit = |letter: char| letter.is_digit(if hex.is_some() { 16 } else { 10 });
    let is_part = |&(at, letter): &(usize, char)| match letter {
        '_' | '\'' => body[at + 1..].starts_with(char::is_numeric),
        'e' | 'E' if hex.is_none() => {
            body[at + 1..].starts_with(|next| "+-".contains(next) || is_digit(next))
        }
        _ => is_digit(letter) || ".+-".contains(letter),
    };
    let (digits, suffix) = body.split_at(body.char_indices().take_while(is_part).count());
    let digits = digits.replace(['_', '\''], "");
    if hex.is_some() {
        let size = u32::from_str_radix(&digits, 16).ok()?;
        return (!suffix.starts_with(['p', 'P'])).then_some((
            Form::Hexadecimal,
            size.into(),
            suffix,
        ));
    }
    let is_real = digits.contains(['.', 'e', 'E'])
        || has_word("f F d D f32 f64", suffix.trim_start_matches(['_', '\'']));
    let has_other_base =
        digits.starts_with('0') && (digits.len() > 1 || suffix.starts_with(['b', 'B', 'o']));
    let size = digits.parse().ok().filter(|size: &f64| *size < 1e15)?;
    (is_real || !has_other_base).then_some((
        if is_real { Form::Real } else { Form::Whole },
        size,
        suffix,
    ))
}

/// What the words of a declaration say of its numbers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Type {
    pub is_real: Option<bool>,
    /// Whether a fraction must end in `f`.
    needs_suffix: bool,
    is_unsigned: bool,
    /// If fewer than 32.
    bits: Option<u32>,
}

impl Type {
    pub(super) fn is_word(word: &str) -> bool {
        Self::default().and(word, Language::C).is_real.is_some()
    }

    /// The type with one more word of its declaration, of a macro's name, or a suffix.
    pub(super) fn and(mut self, word: &str, language: Language) -> Self {
        for part in word.to_lowercase().split(['_', '\'']) {
            let stem = part.trim_end_matches(char::is_numeric);
            let bits = part[stem.len()..].parse().ok();
            let (is_unsigned, bits) = match stem {
                "float" | "double" | "real" | "f" if stem != "f" || bits.is_some() => {
                    self.is_real = Some(true);
                    self.needs_suffix |=
                        stem == "float" && matches!(language, Language::CSharp | Language::Java);
                    continue;
                }
                "i" | "s" if bits.is_some() => (false, bits),
                "int" | "sint" | "long" | "isize" | "enum" => (false, bits),
                "u" | "ul" | "ull" | "uint" | "ulong" | "unsigned" | "usize" => (true, bits),
                "char" | "sbyte" => (false, Some(8)),
                "byte" => (language != Language::Java, Some(8)),
                "short" | "ushort" => (stem == "ushort", Some(16)),
                _ => continue,
            };
            self.is_real.get_or_insert(false);
            self.is_unsigned |= is_unsigned;
            self.bits = self.bits.or(bits.filter(|bits| [8, 16].contains(bits)));
        }
        self
    }

    /// The least and the greatest value that it holds.
    pub fn limits(self) -> [f64; 2] {
        let count = self.bits.map_or(f64::INFINITY, |bits| f64::from(1 << bits));
        match (self.is_real, self.is_unsigned) {
            (Some(true), _) => [f64::NEG_INFINITY, f64::INFINITY],
            (_, true) => [0.0, count - 1.0],
            _ => [-count / 2.0, count / 2.0 - 1.0],
        }
    }
}
