//! Writes a game in PGN's export format.

use highlander_engine::{Color, Move, Position};

const LINE_WIDTH: usize = 79;
/// PGN allows 255 characters in a line, of which a tag's name and signs take some.
const VALUE_BYTES: usize = 220;

/// The tags that every game starts with, before `Result`, and their values when unknown.
const ROSTER: [(&str, &str); 6] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
];

/// One game, ending in a blank line. Each move has a comment, which may be empty.
///
/// `Result`, `Variant`, `SetUp`, `FEN` and any missing tag of the standard roster are added.
/// A value that is too long for PGN goes on in `Name2`, `Name3` and so on; in the roster it is cut.
pub(crate) fn write_game(
    tags: &[(&str, String)],
    start: &Position,
    moves: &[(Move, String)],
    result: &str,
) -> String {
    let mut text = String::new();
    for (name, unknown) in ROSTER {
        let given = tags.iter().find(|tag| tag.0 == name);
        text += &tag(name, given.map_or(unknown, |tag| &tag.1));
    }
    text += &tag("Result", result);
    if start.is_chess960() {
        text += &tag("Variant", "Chess960");
    }
    let fen = start.fen();
    if fen != Position::start().fen() {
        text += &(tag("SetUp", "1") + &tag("FEN", &fen));
    }
    for (name, value) in tags {
        if ROSTER.iter().all(|standard| standard.0 != *name) {
            let mut rest = value.as_str();
            for number in 1.. {
                let suffix = if number > 1 {
                    number.to_string()
                } else {
                    String::new()
                };
                text += &tag(&format!("{name}{suffix}"), rest);
                rest = &rest[fitting_part(rest).len()..];
                if rest.is_empty() {
                    break;
                }
            }
        }
    }
    text.push('\n');
    let mut width = 0;
    for word in words(start, moves)
        .iter()
        .map(String::as_str)
        .chain([result])
    {
        // A line that started with either of these would be taken for an escape or a tag.
        if width > 0 && width + 1 + word.len() > LINE_WIDTH && !word.starts_with(['%', '[']) {
            text.push('\n');
            width = 0;
        } else if width > 0 {
            text.push(' ');
            width += 1;
        }
        text += word;
        width += word.len();
    }
    text + "\n\n"
}

pub(super) fn tag(name: &str, value: &str) -> String {
    let value = fitting_part(value)
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace(char::is_control, " ");
    format!("[{name} \"{value}\"]\n")
}

/// As much of `value` as one tag holds; of a list, whole items.
fn fitting_part(value: &str) -> &str {
    let mut bytes = 0;
    let overflows = |&(_, letter): &(usize, char)| {
        bytes += letter.len_utf8() + usize::from(matches!(letter, '\\' | '"'));
        bytes > VALUE_BYTES
    };
    match value.char_indices().find(overflows) {
        Some((end, _)) => &value[..value[..end].rfind(',').map_or(end, |comma| comma + 1)],
        None => value,
    }
}

fn words(start: &Position, moves: &[(Move, String)]) -> Vec<String> {
    let mut words = Vec::new();
    let mut position = start.clone();
    let mut follows_move = false;
    for (played, comment) in moves {
        let (number, san) = (position.fullmove_number(), position.san(*played));
        words.push(match position.side_to_move() {
            Color::White => format!("{number}. {san}"),
            Color::Black if follows_move => san,
            Color::Black => format!("{number}... {san}"),
        });
        follows_move = comment.is_empty();
        if !comment.is_empty() {
            let comment = comment
                .replace('{', "(")
                .replace('}', ")")
                .replace(char::is_control, " ");
            let comment = format!("{{{comment}}}");
            // Scripts look for a score on one line.
            if comment.len() < LINE_WIDTH {
                words.push(comment);
            } else {
                words.extend(comment.split_whitespace().map(str::to_owned));
            }
        }
        position.play(*played);
    }
    words
}
