//! Turns the bytes of a text file into a string, however it was saved.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The detector is slow from the first byte that is not ASCII, so it sees only so many more.
const DETECTED_BYTES: usize = 1 << 16;

/// Why bytes are not text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// The bytes break the rules of the encoding in which the file begins.
    #[error("the file begins as {0} but is damaged or cut short")]
    Damaged(&'static str),
    /// The file holds a NUL, which no text does.
    #[error("line {0} holds a NUL byte; if the file is text, save it as UTF-8")]
    Binary(usize),
}

/// The text, its encoding and whether it is damaged. `is_whole` says that no more bytes follow.
#[doc(hidden)]
pub fn decode(bytes: &[u8], is_whole: bool) -> (Cow<'_, str>, &'static Encoding, bool) {
    let seen = (Encoding::ascii_valid_up_to(bytes) + DETECTED_BYTES).min(bytes.len());
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..seen], is_whole && seen == bytes.len());
    // The domain makes a lone ½ or ° Western; a few words tell another script.
    detector
        .guess(Some(b"uk"), Utf8Detection::Allow)
        .decode(bytes)
}

/// Decodes UTF-8, UTF-16 with a byte order mark, or a legacy code page. Every line end becomes `\n`.
///
/// # Errors
/// When the bytes are binary, or break the rules of their encoding.
pub fn decode_text(bytes: &[u8]) -> Result<String, DecodeError> {
    let (text, encoding, is_damaged) = decode(bytes, true);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match text.find('\0') {
        Some(at) => Err(DecodeError::Binary(text[..at].matches('\n').count() + 1)),
        None if is_damaged => Err(DecodeError::Damaged(encoding.name())),
        None => Ok(text),
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn every_encoding_and_line_end_gives_the_same_text() {
        let marked = "\u{feff}König\r\nb\rc\n";
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let utf8 = marked.as_bytes();
        for bytes in [utf8, &utf8[3..], b"K\xf6nig\r\nb\rc\n", &little, &big] {
            assert_eq!(decode_text(bytes).unwrap(), "König\nb\nc\n");
        }
    }

    #[test]
    fn the_code_pages_of_spreadsheets_are_told_apart() {
        let mut wrong = Vec::new();
        for (encoding, text) in [
            (WINDOWS_1252, "8/8 w - - [½-½]\n8/8 w - - [½]\n"),
            (WINDOWS_1252, "T (°C);µ;Größe;m²\n1;2;3;4\n"),
            (WINDOWS_1252, "t (µs),x\n1,2\n"),
            (WINDOWS_1252, "Año,1\nPeão,2\nSécurité"),
            (WINDOWS_1252, "x,1\u{a0}250,–3\n"),
            (WINDOWS_1251, "время;температура воздуха\n1;2\n"),
            (SHIFT_JIS, "時間,ばねの長さ\n1,2\n"),
            (GBK, "时间,温度的测量结果\n1,2\n"),
        ] {
            let read = decode_text(&encoding.encode(text).0).unwrap();
            wrong.extend((read != text).then_some(read));
        }
        assert_eq!(wrong, [""; 0]);
    }

    #[test]
    fn what_is_not_text_is_refused_with_the_cause() {
        assert_eq!(decode_text(b"abc\nde\0\0f"), Err(DecodeError::Binary(2)));
        assert_eq!(
            decode_text(b"\xff\xfe\0\0a\0\0\0"),
            Err(DecodeError::Binary(1))
        );
        assert_eq!(
            decode_text(b"\xff\xfea\0b"),
            Err(DecodeError::Damaged("UTF-16LE"))
        );
    }
}
