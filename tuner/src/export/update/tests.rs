use super::*;

fn whole(name: &str, value: f64) -> Parameter {
    Parameter::integer(name, value, -1e6, 1e6)
}

/// The bytes of the file after the update, or the error; a refusal must leave the file as it was.
fn updated(name: &str, before: &[u8], parameters: &[Parameter]) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, before).unwrap();
    let outcome = Update::plan(std::slice::from_ref(&path), parameters, None, false)
        .and_then(|all| all.write());
    let after = std::fs::read(&path).unwrap();
    assert!(outcome.is_ok() || after == before);
    outcome.map(|()| after)
}

fn assert_becomes(name: &str, before: &str, parameters: &[Parameter], after: &str) {
    let bytes = updated(name, before.as_bytes(), parameters).unwrap();
    assert_eq!(String::from_utf8(bytes).unwrap(), after);
}

#[test]
fn every_way_to_give_a_value_is_rewritten_and_no_use_of_it() {
    for form in [
        "TUNE(Margin, @, 0, 200)\r\n",
        "TUNE_INT(\"Margin\", @, 0, 200);",
        "#define Margin @ // was 40\n",
        "#define MARGIN (@)\n",
        "/* Margin = 7; */ static const int Margin = @;\nint f(int x) { return x == Margin ? 40 : 1; }",
        "constexpr auto Margin{@};",
        "int Other = 40, Margin = @, Last = 40;",
        "unsigned long Margin = @UL;",
        "Knob margin(\"Margin\", @, 30, 150);",
        "TUNE(Margin, Score, 30, 150, @)",
        "struct Trace { int margin = 0; };\nvoid init() { Margin = @; }",
        "int Margin = @; void f() { puts(\"option name Margin type spin default @ min 0\"); }",
        "enum { Margin = @, Next };",
        "const char *help = \"Margin = 3\"; int Margin = @;\nvoid f() { int Margin = 40; }",
    ] {
        let [before, after] = ["40", "55"].map(|value| form.replace('@', value));
        assert_becomes("a.cpp", &before, &[whole("Margin", 55.0)], &after);
    }
    for form in [
        "pub const MARGIN: i32 = @; // 'a\n",
        "static MARGIN: AtomicI32 = AtomicI32::new(@);",
        "const MARGIN: i64 = @_i64;",
    ] {
        let [before, after] = ["40", "55"].map(|value| form.replace('@', value));
        assert_becomes("a.rs", &before, &[whole("Margin", 55.0)], &after);
    }
}

#[test]
fn an_element_of_a_table_is_found_by_its_indices() {
    assert_becomes(
        "a.c",
        "int Passed[4] = { 0, -5, /* 9, */ 20, 30 };\nint Mobility[2][2] = {{1, 2}, {3, 4}};\n",
        &[
            whole("Passed[1]", 7.0),
            whole("Passed[2]", -21.0),
            whole("Mobility[1][0]", 33.0),
        ],
        "int Passed[4] = { 0, 7, /* 9, */ -21, 30 };\nint Mobility[2][2] = {{1, 2}, {33, 4}};\n",
    );
}

#[test]
fn a_real_number_keeps_its_suffix_and_gets_the_digits_that_matter() {
    assert_becomes(
        "a.c",
        "float Base = 0.77f;\ndouble Scale = 2.5;\n",
        &[
            Parameter::real("Base", 0.812_345_678_912_345_6, 0.0, 2.0),
            Parameter::real("Scale", 3.0, 0.0, 5.0),
        ],
        "float Base = 0.812346f;\ndouble Scale = 3.0;\n",
    );
}

#[test]
fn a_parameter_file_keeps_all_but_its_values() {
    assert_becomes(
        "spsa.txt",
        "# mine\r\nMargin, int, 40, 0, 200, 6, 0.002\r\nOther, int, 40, 0, 200, 6, 0.002",
        &[whole("Margin", 55.0)],
        "# mine\r\nMargin, int, 55, 0, 200, 6, 0.002\r\nOther, int, 40, 0, 200, 6, 0.002",
    );
}

#[test]
fn the_bytes_of_any_encoding_stay() {
    let text = |value: &str| format!("// Ré\nint Margin = {value}; // ß\n");
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.chars().map(|letter| letter as u8).collect(),
        |text| format!("\u{feff}{text}").into_bytes(),
        |text| {
            let marked = format!("\u{feff}{text}");
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
        },
    ];
    for encode in encodings {
        let after = updated("a.h", &encode(&text("40")), &[whole("Margin", 155.0)]);
        assert_eq!(after.unwrap(), encode(&text("155")));
    }
}

#[test]
fn a_number_that_the_run_does_not_know_is_a_conflict_and_partial_writes_the_others() {
    let folder = tempfile::tempdir().unwrap();
    let paths = [folder.path().join("a.c")];
    std::fs::write(&paths[0], "int A = 40, B = 41, C = 9;").unwrap();
    let known = [
        ("A", vec![40.0, 55.0]),
        ("B", vec![40.0, 55.0]),
        ("C", vec![7.0]),
    ];
    let known = Known::from_iter(known.map(|(name, values)| (name.to_owned(), values)));
    let parameters = [whole("A", 55.0), whole("B", 55.0), whole("C", 7.0)];
    let plan = |is_partial| Update::plan(&paths, &parameters, Some(&known), is_partial);
    assert!(plan(false).is_err_and(|error| error.to_string().contains("it is 41")));
    plan(true).unwrap().write().unwrap();
    let after = std::fs::read_to_string(&paths[0]).unwrap();
    assert_eq!(after, "int A = 55, B = 41, C = 9;");
}

#[test]
fn a_name_without_one_plain_place_stops_the_update_before_it_writes() {
    for (rest, name, words) in [
        ("int Margin = 40;", "Margn", "did you mean"),
        (
            "#if A\nint Margin = 40;\n#else\nint Margin = 41;\n#endif",
            "Margin",
            "defined twice",
        ),
        ("int Margin = 2 * Pawn;", "Margin", "Margin"),
        ("double Margin = log(2.0);", "Margin", "plain number"),
        ("#define Margin (base) - 5", "Margin", "plain number"),
        ("int Margin = 010;", "Margin", "plain number"),
        ("TUNE(Margin, 40, 0, 50)", "Margin", "outside the 0 to 50"),
        ("double Margin = 0.77;", "Margin", "other units"),
        ("int T[9] = {RANK, 1};", "T[1]", "hides which place"),
        ("int Passed[2] = {1, 2};", "Passed[2]", "Passed[2]"),
    ] {
        let text = format!("int First = 1;\n{rest}\n");
        let parameters = [whole("First", 2.0), whole(name, 55.0)];
        let error = updated("a.c", text.as_bytes(), &parameters).unwrap_err();
        let error = error.to_string();
        assert!(error.contains(words), "{error}");
        assert!(error.contains("nothing was written"), "{error}");
    }
}
