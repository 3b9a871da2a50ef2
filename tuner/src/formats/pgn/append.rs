//! Opens a file for more games, unless they would spoil it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::write::tag;
use crate::base::error::{Error, Result};
use crate::formats::text::has_extension;

/// Refuses a file that is neither new nor of PGN.
pub(crate) fn check_can_append(path: &Path) -> Result<()> {
    if has_extension(path, "gz") || has_extension(path, "zip") {
        return Err(Error::in_file(path, "games are written as plain text")
            .hint("give a name that ends in .pgn"));
    }
    let (start, _) = ends_of(path).map_err(|cause| Error::in_file(path, cause))?;
    let text = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&start);
    if !begins_as_pgn(&String::from_utf8_lossy(text), has_extension(path, "pgn"))
        || start.contains(&0)
    {
        let cause = "games can be added only to a plain PGN file, in UTF-8 or Latin-1";
        return Err(Error::in_file(path, cause).hint("give another name"));
    }
    Ok(())
}

/// A config or JSON may begin with the same sign as a tag or a comment.
fn begins_as_pgn(text: &str, is_named_so: bool) -> bool {
    let text = text.trim_start();
    let tag = text.strip_prefix('[').and_then(|tag| tag.split_once(" \""));
    text.is_empty()
        || tag.is_some_and(|(name, _)| !name.is_empty() && name.chars().all(char::is_alphanumeric))
        || "[Event \"".starts_with(text)
        || (is_named_so && text.starts_with(['[', '%', ';', '{', '1']))
}

/// The file, new or of PGN, ready for a game to follow.
pub(crate) fn open_to_append(path: &Path) -> Result<File> {
    check_can_append(path)?;
    let refusal = |cause| Error::in_file(path, cause);
    let (_, end) = ends_of(path).map_err(refusal)?;
    let mut file = (File::options().create(true).append(true).open(path)).map_err(refusal)?;
    if !end.is_empty() && end != b"\n\n" {
        (file.write_all(b"\n\n")).map_err(|cause| Error::writing(path, cause))?;
    }
    Ok(file)
}

/// Cuts the file back to `length`, if all that follows is games of ours that were played at `site`.
/// The last of them may be torn.
pub(crate) fn take_back(path: &Path, length: u64, site: &str) -> io::Result<()> {
    if !path
        .metadata()
        .is_ok_and(|file| file.is_file() && file.len() > length)
    {
        return Ok(());
    }
    let file = File::options().read(true).write(true).open(path)?;
    (&file).seek(SeekFrom::Start(length))?;
    let site = tag("Site", site);
    // Tags and moves take turns, with a blank line after each.
    let (mut blanks, mut place) = (0, 0);
    for line in BufReader::new(&file).split(b'\n') {
        let line = line?;
        let is_ours = match (blanks % 2, place) {
            (0, 0) => b"[Event \"".iter().zip(&line).all(|(a, b)| a == b),
            (0, 1) => site.as_bytes().starts_with(&line),
            _ => true,
        };
        if !is_ours {
            return Ok(());
        }
        (blanks, place) = if line.is_empty() {
            (blanks + 1, 0)
        } else {
            (blanks, place + 1)
        };
    }
    file.set_len(length)
}

/// The first and the last bytes of a file; none of a device or a pipe.
fn ends_of(path: &Path) -> io::Result<(Vec<u8>, Vec<u8>)> {
    let (mut start, mut end) = (Vec::new(), Vec::new());
    if path.is_file() {
        let mut file = File::open(path)?;
        (&file).take(256).read_to_end(&mut start)?;
        file.seek(SeekFrom::End(-(start.len().min(2) as i64)))?;
        file.read_to_end(&mut end)?;
    }
    Ok((start, end))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::testing::with_file;

    #[test]
    fn only_games_of_our_own_are_taken_back() {
        let game = |site: &str| format!("[Event \"?\"]\n[Site \"{site}\"]\n\n1. e4 *\n\n");
        let (ours, theirs) = (game("here"), game("there"));
        let torn = (1..ours.len()).map(|length| (ours.clone() + &ours[..length], true));
        let mixed = [
            theirs.clone(),
            ours.clone() + &theirs,
            ours.clone() + "1. d4 *\n",
        ];
        for (tail, goes) in torn.chain(mixed.map(|tail| (tail, false))) {
            let left = with_file("games.pgn", theirs.clone() + &tail, |path| {
                take_back(path, theirs.len() as u64, "here").unwrap();
                std::fs::read_to_string(path).unwrap()
            });
            assert_eq!(left, theirs.clone() + if goes { "" } else { &tail });
        }
    }
}
