//! Files as people save them give the clean file's result.

use std::io::Write;

use super::*;
use crate::base::testing::case;

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(bytes_of)
        .collect()
}

fn ways_to_save(text: &str) -> Vec<Vec<u8>> {
    let encodings = |text: String| {
        [
            utf16(&text, u16::to_le_bytes),
            utf16(&text, u16::to_be_bytes),
            format!("\u{feff}{text}").into(),
            text.into(),
        ]
    };
    ["\n", "\r\n", "\r"]
        .iter()
        .flat_map(|end| encodings(text.replace('\n', end)))
        .collect()
}

#[test]
fn every_reader_takes_every_encoding_line_end_and_name() {
    let samples: [(&str, Reader); 6] = [
        ("openings/opcodes.epd", list_openings),
        ("openings/comments.pgn", list_openings),
        ("texel/draw-forms.txt", list_labelled),
        ("texel/games.pgn", list_labelled),
        ("params/fishtest.csv", list_params),
        ("params/weather-factory.json", list_params),
    ];
    for (name, reader) in samples {
        let clean = reader(&case(name)).unwrap().items;
        let odd_name = format!("mön fichier {}", name.replace('/', " ").to_uppercase());
        for bytes in ways_to_save(&std::fs::read_to_string(case(name)).unwrap()) {
            assert_eq!(read(reader, &odd_name, bytes).items, clean, "{name}");
        }
    }
}

#[test]
fn lines_keep_their_numbers_across_chunks() {
    // Lines of three bytes put a chunk's end between some CR and its LF.
    let text = "#\n".repeat(70_000) + "junk\n" + SICILIAN;
    for bytes in ways_to_save(&text) {
        let book = read(list_openings, "a.epd", bytes);
        assert_eq!(book.items, [SICILIAN]);
        assert!(
            book.warnings.len() == 1 && book.warnings[0].contains(":70001:"),
            "{:?}",
            book.warnings
        );
    }
}

#[test]
fn every_file_in_a_zip_is_read_but_the_litter() {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in [
        ("__MACOSX/._a.PGN", "\0\0"),
        ("a.PGN", "1. d4 *"),
        (".DS_Store", "\0"),
        ("b.epd", SICILIAN),
    ] {
        archive
            .start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    let book = read(
        list_openings,
        "books.ZIP",
        archive.finish().unwrap().into_inner(),
    );
    assert_eq!((book.items.len(), book.warnings), (2, vec![]));
}

#[test]
fn a_cut_archive_is_refused_rather_than_read_in_part() {
    let packed = gzip(b"1. e4 c5 *\n");
    assert_eq!(read(list_openings, "a.PGN.GZ", &packed).items, [SICILIAN]);
    assert_refused(
        list_openings,
        "a.pgn.gz",
        &packed[..packed.len() - 5],
        "cannot be read",
    );
    let packed = std::fs::read(case("openings/packed.epd.zip")).unwrap();
    assert_refused(list_openings, "a.zip", &packed[..200], "cannot be read");
}

#[test]
fn what_is_not_text_is_named() {
    assert_refused(
        list_openings,
        "a.pgn.zst",
        b"\x28\xb5\x2f\xfd\x01\x02",
        "Zstandard",
    );
    assert_refused(list_params, "a.xlsx", b"PK\x03\x04\x01", "workbook");
    let unmarked = utf16(SICILIAN, u16::to_le_bytes).split_off(2);
    assert_refused(list_openings, "a.epd", unmarked, "save it as UTF-8");
    assert!(
        list_params(&case("params"))
            .unwrap_err()
            .to_string()
            .contains("folder")
    );
    assert!(
        list_openings(&case("absent.epd"))
            .unwrap_err()
            .to_string()
            .contains("no such file")
    );
}

#[test]
fn a_file_has_one_encoding_from_its_first_line_to_its_last() {
    let line = |id: &str| format!("{SICILIAN} bm Nf3; id \"{id}\";\n");
    let text = line("König") + &"#\n".repeat(600_000) + &line("König");
    let latin = text.chars().map(|letter| letter as u8).collect();
    let with_stray_byte = [text.as_bytes(), b"# R\xe9ti\n"].concat();
    for bytes in [latin, with_stray_byte, utf16(&text, u16::to_le_bytes)] {
        let suite =
            crate::base::testing::with_file("a.epd", bytes, crate::formats::suite::read).unwrap();
        assert_eq!([&suite.items[0].id, &suite.items[1].id], ["König"; 2]);
    }
}
