//! Large text files, plain or packed, read line by line in little memory.

use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use flate2::bufread::GzDecoder;
use highlander_engine::DecodeError;

use super::limits::{ALWAYS_UNPACKED_BYTES, LINE_BYTES, MEGABYTE, PACKING_RATIO};
use super::text::{self, GZIP_MARK, ZIP_MARK};
use crate::base::error::{Error, Result};

const CHUNK_BYTES: u64 = 1 << 16;

/// One text: a plain file, or a file inside an archive.
pub(super) struct Source<'a> {
    /// What messages call it.
    pub name: PathBuf,
    pub is_pgn: bool,
    reader: &'a mut dyn Read,
    allowance: &'a mut Allowance,
}

/// How much text a file may give, over all its sources.
struct Allowance {
    limit: u64,
    used: u64,
}

/// Visits each text in a file. Together they may hold `limit` bytes.
pub(super) fn for_each_source(
    path: &Path,
    limit: u64,
    mut visit: impl FnMut(Source) -> Result<()>,
) -> Result<()> {
    let file = text::open(path)?;
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    let mut allowance = Allowance { limit, used: 0 };
    if size > limit {
        return Err(allowance.refusal(path));
    }
    let mut file = BufReader::new(file);
    let start = file
        .fill_buf()
        .map_err(|cause| text::unreadable(path, &cause))?;
    let (is_zip, is_gzip) = (start.starts_with(ZIP_MARK), start.starts_with(GZIP_MARK));
    if is_zip || is_gzip {
        allowance.limit = limit.min(ALWAYS_UNPACKED_BYTES.max(size * PACKING_RATIO));
    }
    let mut visit = |name: PathBuf, inner_name: &Path, reader: &mut dyn Read| {
        let (is_pgn, allowance) = (text::has_extension(inner_name, "pgn"), &mut allowance);
        visit(Source {
            name,
            is_pgn,
            reader,
            allowance,
        })
    };
    if is_zip {
        let damaged =
            |cause| Error::in_file(path, format!("the zip archive cannot be read: {cause}"));
        let mut archive = zip::ZipArchive::new(file).map_err(damaged)?;
        for index in 0..archive.len() {
            let mut member = archive.by_index(index).map_err(damaged)?;
            let name = member.name().replace(char::is_control, " ");
            if !member.is_dir() && !is_desktop_litter(&name) {
                let shown = path.join(name.trim_start_matches('/'));
                visit(shown, Path::new(&name), &mut member)?;
            }
        }
    } else if is_gzip {
        let first = GzDecoder::new(file);
        let stored_name = first.header().and_then(|header| header.filename());
        let inner_name = match (path.with_extension(""), stored_name) {
            (stem, _) if stem.extension().is_some() => stem,
            (_, Some(name)) => String::from_utf8_lossy(name).into_owned().into(),
            (_, None) => path.to_owned(),
        };
        visit(path.to_owned(), &inner_name, &mut Members(Some(first)))?;
    } else {
        visit(path.to_owned(), path, &mut file)?;
    }
    if allowance.used == 0 {
        return Err(Error::in_file(path, "the file is empty"));
    }
    Ok(())
}

/// The members of a gzip file, one after another. Tapes and some tools pad one with zeros.
struct Members<File>(Option<GzDecoder<File>>);

impl<File: BufRead> Read for Members<File> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(mut member) = self.0.take() {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                self.0 = Some(member);
                return Ok(count);
            }
            let mut file = member.into_inner();
            while let zeros @ 1.. = file
                .fill_buf()?
                .iter()
                .take_while(|&&byte| byte == 0)
                .count()
            {
                file.consume(zeros);
            }
            self.0 = (!file.fill_buf()?.is_empty()).then(|| GzDecoder::new(file));
        }
        Ok(0)
    }
}

fn is_desktop_litter(name: &str) -> bool {
    name.split(['/', '\\']).any(|part| {
        matches!(part, "__MACOSX" | ".DS_Store" | "Thumbs.db") || part.starts_with("._")
    })
}

impl Allowance {
    fn refusal(&self, path: &Path) -> Error {
        let limit = self.limit / MEGABYTE as u64;
        Error::in_file(
            path,
            format!("the text is larger than the limit of {limit} MB"),
        )
    }
}

impl Source<'_> {
    /// Visits every line, with its number from 1. Gives the number of a last one that has no line end.
    pub fn for_each_line(
        self,
        mut visit: impl FnMut(usize, &str) -> Result<()>,
    ) -> Result<Option<usize>> {
        let mut reader = text::decoding(&self.name, self.reader)?;
        let (mut pending, mut number) = (Vec::new(), 0);
        loop {
            let added = (&mut reader)
                .take(CHUNK_BYTES)
                .read_to_end(&mut pending)
                .map_err(|cause| text::unreadable(&self.name, &cause))?;
            self.allowance.used += added as u64;
            if self.allowance.used > self.allowance.limit {
                return Err(self.allowance.refusal(&self.name));
            }
            let is_last = added == 0;
            let end = if is_last {
                pending.len()
            } else {
                end_of_whole_lines(&pending)
            };
            let text = str::from_utf8(&pending[..end])
                .map_err(|cause| Error::in_file(&self.name, cause))?;
            for line in text.replace("\r\n", "\n").split_terminator(['\n', '\r']) {
                number += 1;
                if line.contains('\0') {
                    return Err(Error::in_file(&self.name, DecodeError::Binary(number)));
                }
                if line.len() > LINE_BYTES {
                    return Err(too_long(&self.name, number));
                }
                visit(number, line)?;
            }
            if is_last {
                return Ok(pending
                    .last()
                    .filter(|&&byte| byte != b'\r')
                    .map(|_| number));
            }
            pending.drain(..end);
            if pending.len() > LINE_BYTES {
                return Err(too_long(&self.name, number + 1));
            }
        }
    }
}

fn too_long(path: &Path, line: usize) -> Error {
    let limit = LINE_BYTES / MEGABYTE;
    Error::at(
        path,
        line,
        format!("the line is longer than the limit of {limit} MB"),
    )
}

fn end_of_whole_lines(bytes: &[u8]) -> usize {
    // A CR at the very end may be the first half of a CR LF.
    let settled = bytes.strip_suffix(b"\r").unwrap_or(bytes);
    let found = settled.iter().rposition(|byte| b"\r\n".contains(byte));
    found.map_or(0, |index| index + 1)
}
