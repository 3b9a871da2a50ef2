//! Turns the bytes of a text file into a string, however it was saved.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Why bytes are not text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// The bytes break the rules of the encoding that the file declares.
    #[error("the file is marked as {0} but is damaged or cut short")]
    Damaged(&'static str),
    /// The file is UTF-32.
    #[error("the file is UTF-32; save it as UTF-8")]
    Utf32,
    /// The file holds a NUL, which no text does.
    #[error("the file is binary or damaged, not text: line {0} holds a NUL byte")]
    Binary(usize),
}

/// Decodes UTF-8 or UTF-16, with or without a byte order mark, and anything else as Latin-1 in
/// its Windows form. Every line end becomes `\n`.
///
/// # Errors
/// When the bytes are binary, UTF-32, or not what their byte order mark says.
pub fn decode_text(bytes: &[u8]) -> Result<String, DecodeError> {
    let (text, encoding, is_damaged) = unmarked_encoding(bytes)?.decode(bytes);
    if is_damaged {
        return Err(DecodeError::Damaged(encoding.name()));
    }
    let text = if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into_owned()
    };
    match text.find('\0') {
        Some(at) => Err(DecodeError::Binary(text[..at].matches('\n').count() + 1)),
        None => Ok(text),
    }
}

/// What a decoder is to assume where it finds no byte order mark. It never assumes UTF-16 by
/// itself, which in mostly ASCII text makes every other byte zero.
#[doc(hidden)]
pub fn unmarked_encoding(bytes: &[u8]) -> Result<&'static Encoding, DecodeError> {
    let head = &bytes[..bytes.len().min(1024)];
    let pairs = || head.chunks_exact(2);
    let is_zero = |side: usize| pairs().filter(|pair| pair[side] == 0).count() * 3 > head.len();
    match (head, is_zero(0), is_zero(1)) {
        ([0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..], ..) => Err(DecodeError::Utf32),
        (_, true, false) => Ok(UTF_16BE),
        (_, false, true) => Ok(UTF_16LE),
        _ => Ok(str::from_utf8(bytes).map_or(WINDOWS_1252, |_| UTF_8)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_and_line_end_gives_the_same_text() {
        let saved = "Réti\r\nb\rc\n";
        let little: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [
            saved.as_bytes(),
            &[b"\xef\xbb\xbf", saved.as_bytes()].concat(),
            b"R\xe9ti\r\nb\rc\n",
            &[b"\xff\xfe", &little[..]].concat(),
            &[b"\xfe\xff", &big[..]].concat(),
            &little,
            &big,
        ] {
            assert_eq!(decode_text(bytes).unwrap(), "Réti\nb\nc\n");
        }
    }

    #[test]
    fn what_is_not_text_is_refused_with_the_cause() {
        assert_eq!(decode_text(b"abc\nde\0\0f"), Err(DecodeError::Binary(2)));
        assert_eq!(decode_text(b"\xff\xfe\0\0a\0\0\0"), Err(DecodeError::Utf32));
        assert_eq!(
            decode_text(b"\xff\xfea\0b"),
            Err(DecodeError::Damaged("UTF-16LE"))
        );
    }
}
