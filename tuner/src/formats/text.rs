//! Small text files, read whole.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::ops::Range;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use highlander_engine::decode_text;

use super::limits::{FILE_BYTES, MEGABYTE};
use crate::base::error::{Error, Result};

/// The text of a file in any usual encoding, with LF line ends.
pub(crate) fn read(path: &Path) -> Result<String> {
    decode(path, &read_bytes(path, FILE_BYTES)?)
}

pub(super) fn read_bytes(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?
        .take(limit as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| unreadable(path, &cause))?;
    if bytes.len() > limit {
        let limit = limit / MEGABYTE;
        return Err(Error::in_file(
            path,
            format!("the file is larger than the limit of {limit} MB"),
        ));
    }
    Ok(bytes)
}

pub(super) fn decode(path: &Path, bytes: &[u8]) -> Result<String> {
    refuse_archive(path, bytes)?;
    decode_text(bytes).map_err(|cause| Error::in_file(path, cause))
}

/// The stream as UTF-8. Its first megabyte gives the encoding of all of it.
pub(super) fn decoding<R: Read>(path: &Path, mut reader: R) -> Result<impl Read + use<R>> {
    let mut head = Vec::new();
    ((&mut reader).take(MEGABYTE as u64).read_to_end(&mut head))
        .map_err(|cause| unreadable(path, &cause))?;
    refuse_archive(path, &head)?;
    let (_, encoding, _) = highlander_engine::decode(&head, head.len() < MEGABYTE);
    Ok(DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding))
        .build(Cursor::new(head).chain(reader)))
}

pub(super) fn open(path: &Path) -> Result<File> {
    if path.is_dir() {
        return Err(Error::in_file(path, "this is a folder, not a file"));
    }
    File::open(path).map_err(|cause| unreadable(path, &cause))
}

pub(super) fn unreadable(path: &Path, cause: &io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::NotFound => Error::in_file(path, "no such file"),
        _ => Error::in_file(path, format!("cannot be read: {cause}")),
    }
}

pub(super) const ZIP_MARK: &[u8] = b"PK\x03\x04";
pub(super) const GZIP_MARK: &[u8] = b"\x1f\x8b";

fn refuse_archive(path: &Path, bytes: &[u8]) -> Result<()> {
    let kinds: [(&[u8], &str); 7] = [
        (ZIP_MARK, "a zip archive or a spreadsheet workbook"),
        (GZIP_MARK, "a gzip archive"),
        (b"\x28\xb5\x2f\xfd", "a Zstandard archive"),
        (b"BZh91AY", "a bzip2 archive"),
        (b"\xfd7zXZ", "an xz archive"),
        (b"7z\xbc\xaf", "a 7-Zip archive"),
        (b"\xd0\xcf\x11\xe0", "an Office document"),
    ];
    let found = kinds.into_iter().find(|(mark, _)| bytes.starts_with(mark));
    found.map_or(Ok(()), |(_, kind)| {
        Err(Error::in_file(path, format!("this is {kind}, not text"))
            .hint("unpack it, or save it as plain text"))
    })
}

/// Whether the extension is `extension`, in any letter case.
pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The trimmed line, unless it is blank or a comment.
pub(super) fn content(line: &str) -> Option<&str> {
    // Files that were joined end to end have byte order marks in the middle.
    let line = line.trim_start_matches('\u{feff}').trim();
    let is_ignored = line.is_empty() || line.starts_with(['#', ';']) || line.starts_with("//");
    (!is_ignored).then_some(line)
}

/// The lines that are neither blank nor comments, trimmed, with their numbers from 1.
pub(super) fn content_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines())
        .filter_map(|(number, line)| Some((number, content(line)?)))
}

/// The start of `text` in quotes, short and harmless enough for a message.
pub(crate) fn quoted(text: &str) -> String {
    let visible = |letter: char| if letter.is_control() { ' ' } else { letter };
    let start: String = text.chars().take(60).map(visible).collect();
    let rest = if text.chars().nth(60).is_some() {
        "…"
    } else {
        ""
    };
    format!("\"{start}{rest}\"")
}

/// Where `part`, a slice of `text`, lies in it.
pub(super) fn span_of(part: &str, text: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// The first few names in quotes, and how many more there are; none if there is no name.
pub(crate) fn some_names<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<String> {
    let first = (names.by_ref().take(10).map(quoted)).reduce(|all, one| all + ", " + &one)?;
    Some(match names.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    })
}
