use std::process::Command;

use clap::ValueEnum;

use super::*;
use crate::base::testing::with_file;
use crate::formats::{params, weights};

const AWKWARD_NAMES: [&str; 20] = [
    "=1+1",
    "<script>alert(1)</script>",
    "*/",
    "a \"b\", c",
    "it's",
    "King Safety",
    "KingSafety",
    "king_safety",
    "KING_SAFETY_7",
    "Passed[0]",
    "# hash",
    "; semi",
    "2fast",
    "null",
    "é\u{202e}x",
    "back\\",
    "a value 3",
    "a.b",
    "$(x)",
    "name",
];

fn awkward() -> Vec<Parameter> {
    let parameter = |(index, name): (usize, &str)| match index % 4 {
        0 => Parameter::integer(name, -58.0, -100.0, 100.0),
        1 => Parameter::real(name, 0.1 + 0.2, 0.0, 1.0),
        2 => Parameter::real(name, 3.0, 0.0, 1e20),
        _ => Parameter::integer(name, 5e9, 0.0, 1e10),
    };
    AWKWARD_NAMES
        .into_iter()
        .enumerate()
        .map(parameter)
        .collect()
}

#[test]
fn every_export_reads_back_whatever_name_comes_first() {
    let mut parameters = awkward();
    for _ in AWKWARD_NAMES {
        parameters.rotate_left(1);
        for &format in Format::value_variants() {
            let mut parameters = parameters.clone();
            parameters.retain(|one| format.carries(&one.name));
            let text = render(format, &parameters).unwrap();
            let entries = with_file("export", &text, weights::read)
                .unwrap_or_else(|error| panic!("{error}\n{text}"));
            let read: Vec<_> = entries
                .iter()
                .map(|entry| (&entry.name, entry.value))
                .collect();
            let written: Vec<_> = parameters
                .iter()
                .map(|parameter| (&parameter.name, parameter.start))
                .collect();
            assert_eq!(read, written, "{format:?}");
        }
    }
}

#[test]
fn each_format_has_its_tools_layout() {
    let parameters = [
        Parameter::integer("Tempo", 12.0, 0.0, 40.0),
        Parameter::real("Lmr Base", 0.75, 0.0, 2.0),
    ];
    for (format, expected) in [
        (
            Format::Json,
            "{\n  \"Tempo\": 12,\n  \"Lmr Base\": 0.75\n}\n",
        ),
        (
            Format::Uci,
            "setoption name Tempo value 12\nsetoption name Lmr Base value 0.75\n",
        ),
        (Format::Openbench, "Tempo, 12\nLmr Base, 0.75\n"),
        (
            Format::Fastchess,
            "option.Tempo=12 'option.Lmr Base=0.75'\n",
        ),
        (
            Format::Fishtest,
            "Tempo,12,0,40,2,0.002\nLmr Base,0.75,0,2,0.1,0.002\n",
        ),
    ] {
        assert_eq!(render(format, &parameters).unwrap(), expected);
    }
    let parameters = [
        parameters[0].clone(),
        Parameter::real("Lmr", 0.75, 0.0, 2.0),
    ];
    assert_eq!(
        render(Format::OpenbenchInput, &parameters).unwrap(),
        "Tempo, int, 12, 0, 40, 2, 0.002\nLmr, float, 0.75, 0, 2, 0.1, 0.002"
    );
    let text = render(Format::WeatherFactory, &parameters).unwrap();
    let tempo = &with_file("config.json", text, params::read).unwrap()[0];
    assert_eq!(
        (tempo.min, tempo.max, tempo.step),
        (Some(0.0), Some(40.0), Some(2.0))
    );
}

#[test]
fn a_format_with_bounds_refuses_a_parameter_without() {
    let free = [Parameter::real("x", 1.0, f64::NEG_INFINITY, f64::INFINITY)];
    assert!(
        render(Format::Fishtest, &free)
            .unwrap_err()
            .to_string()
            .contains("bounds")
    );
}

fn assert_compiles(format: Format, name: &str, compiler: &str, arguments: &[&str]) {
    let output = with_file(name, render(format, &awkward()).unwrap(), |path| {
        Command::new(compiler)
            .args(arguments)
            .arg(path)
            .current_dir(path.parent().unwrap())
            .output()
    })
    .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
#[ignore = "needs rustc"]
fn rust_constants_compile() {
    assert_compiles(
        Format::Rust,
        "weights.rs",
        "rustc",
        &["--crate-type=lib", "--emit=metadata", "-Dwarnings"],
    );
}

#[test]
#[ignore = "needs a C compiler"]
fn c_constants_compile() {
    assert_compiles(
        Format::C,
        "weights.h",
        "cc",
        &["-fsyntax-only", "-Wall", "-Werror", "-include", "stdio.h"],
    );
}

#[test]
fn tuners_of_whole_numbers_get_them_and_are_not_given_real_ones_in_silence() {
    let parameters = [
        Parameter::integer("Depth", 3.0, 1.0, 6.0),
        Parameter::real("Base", 1.0, 0.0, 2.0),
    ];
    let text = render(Format::Fishtest, &parameters).unwrap();
    assert_eq!(text, "Depth,3,1,6,0.5,0.002\nBase,1.0,0,2,0.1,0.002\n");
    let text = render(Format::WeatherFactory, &parameters).unwrap();
    let written: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!(written["Depth"]["step"], 1.5);
    let warning = losses(Format::Fishtest, &parameters).concat();
    assert!(warning.contains("Base") && !warning.contains("Depth"));
}

#[test]
fn a_name_that_the_other_tool_would_cut_is_refused() {
    for (format, name) in [
        (Format::OpenbenchInput, "King Safety"),
        (Format::OpenbenchInput, "Passer(2,3)"),
        (Format::Fishtest, "Passer(2,3)"),
        (Format::WeatherFactory, "King Safety"),
        (Format::Fastchess, "a=b"),
    ] {
        let error = render(format, &[Parameter::integer(name, 1.0, 0.0, 9.0)]).unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    }
}

#[test]
fn a_real_number_keeps_its_point() {
    for (format, value, expected) in [
        (Format::Uci, 3.0, "setoption name a value 3.0\n"),
        (Format::Fastchess, 1e-9, "option.a=1.0e-9\n"),
        (Format::Openbench, 3.0, "a, 3.0\n"),
    ] {
        let parameters = [Parameter::real("a", value, 0.0, 9.0)];
        assert_eq!(render(format, &parameters).unwrap(), expected);
    }
}
