//! Values as constants in Rust and C.

use std::collections::HashSet;

use super::macros::{COMMON_NAMES, is_macro};
use crate::base::space::Parameter;
use crate::formats::cells::whole;

pub(super) fn rust(parameters: &[Parameter]) -> String {
    constants(
        parameters,
        ["i32", "i64", "f64"],
        |name| COMMON_NAMES.contains(&name),
        |name, kind| format!("pub const {name}: {kind}"),
    )
}

pub(super) fn c(parameters: &[Parameter]) -> String {
    constants(
        parameters,
        ["int", "long long", "double"],
        is_macro,
        |name, kind| format!("static const {kind} {name}"),
    )
}

fn constants(
    parameters: &[Parameter],
    [narrow, wide, real]: [&str; 3],
    is_reserved: fn(&str) -> bool,
    declare: fn(&str, &str) -> String,
) -> String {
    let mut text = "// Tuned by Highlander.\n".to_owned();
    let mut taken = HashSet::new();
    for (index, parameter) in parameters.iter().enumerate() {
        let mut identifier = identifier(&parameter.name);
        if is_reserved(&identifier) {
            identifier.insert_str(0, "WEIGHT_");
        }
        while !taken.insert(identifier.clone()) {
            identifier += &format!("_{}", index + 1);
        }
        let (kind, value) = match whole(parameter.start).filter(|_| parameter.integer) {
            Some(value) if i32::try_from(value).is_ok() => (narrow, value.to_string()),
            Some(value) => (wide, value.to_string()),
            None => (real, format!("{:?}", parameter.start)),
        };
        text += &format!("{} = {value};", declare(&identifier, kind));
        if identifier != parameter.name {
            text += &format!(" // {}", ascii_string(&parameter.name));
        }
        text.push('\n');
    }
    text
}

/// `KingSafety[2]` as `KING_SAFETY_2`. Capitals keep it clear of every keyword.
fn identifier(name: &str) -> String {
    let mut spaced = String::new();
    let mut follows_lowercase = false;
    for letter in name.chars() {
        if follows_lowercase && letter.is_ascii_uppercase() {
            spaced.push(' ');
        }
        follows_lowercase = letter.is_ascii_lowercase();
        spaced.push(if letter.is_ascii_alphanumeric() {
            letter.to_ascii_uppercase()
        } else {
            ' '
        });
    }
    let mut words: Vec<_> = spaced.split_whitespace().collect();
    let is_usable = |word: &&str| word.starts_with(char::is_alphabetic);
    if !words.first().is_some_and(is_usable) {
        words.insert(0, "WEIGHT");
    }
    words.join("_")
}

/// A JSON string in ASCII, since compilers refuse some characters even in a comment.
fn ascii_string(name: &str) -> String {
    let json = serde_json::Value::from(name).to_string();
    let escape = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
        _ => format!("\\u{unit:04x}"),
    };
    json.encode_utf16().map(escape).collect()
}
