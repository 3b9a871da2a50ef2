//! A text file that is to be changed in a few places, and to keep every other byte.

use std::ops::Range;
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::limits::FILE_BYTES;
use super::text;
use crate::base::error::{Error, Result};

pub(crate) struct Document {
    pub path: PathBuf,
    /// With LF line ends and no byte order mark, padded so that each offset is that of `raw`.
    pub text: String,
    raw: String,
    encoding: &'static Encoding,
}

/// New text for a part of a document.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Edit {
    pub span: Range<usize>,
    pub text: String,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = text::read_bytes(path, FILE_BYTES)?;
        text::decode(path, &bytes)?;
        let encoding = highlander_engine::decode(&bytes, true).1;
        let raw = encoding.decode_without_bom_handling(&bytes).0.into_owned();
        let document = Self {
            path: path.to_owned(),
            text: plain(&raw),
            raw,
            encoding,
        };
        // Some code pages have two ways to write a character.
        if document.edited([]).1 != bytes {
            let cause = format!(
                "not every byte of this {} file could be kept",
                encoding.name()
            );
            return Err(Error::in_file(path, cause).hint("save it as UTF-8"));
        }
        Ok(document)
    }

    /// The text and the bytes of the file after `edits`, which must be in order and apart.
    pub fn edited<'a>(&self, edits: impl IntoIterator<Item = &'a Edit>) -> (String, Vec<u8>) {
        let (mut raw, mut copied) = (String::new(), 0);
        for edit in edits {
            raw.extend([&self.raw[copied..edit.span.start], &edit.text]);
            copied = edit.span.end;
        }
        raw += &self.raw[copied..];
        // The library reads UTF-16, and does not write it.
        let bytes = if self.encoding == UTF_16LE {
            raw.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            raw.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            self.encoding.encode(&raw).0.into_owned()
        };
        (plain(&raw), bytes)
    }
}

fn plain(raw: &str) -> String {
    (raw.replace("\r\n", " \n").replace('\r', "\n")).replace('\u{feff}', "   ")
}
