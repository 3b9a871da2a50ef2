use super::{Declaration, OptionKind};

fn declared(rest: &str) -> Declaration {
    Declaration::parse(&format!("option name {rest}")).unwrap()
}

#[test]
fn names_keep_their_spaces_parentheses_and_keywords() {
    for name in [
        "Mobility (Middle Game)",
        "Piece type bonus",
        "min max default",
    ] {
        let option = declared(&format!("{name} type spin default 5 min -1 max 9"));
        let (default, min, max) = (5.0, -1.0, 9.0);
        assert_eq!(
            (&*option.name, option.kind),
            (name, OptionKind::Spin { default, min, max })
        );
    }
}

#[test]
fn a_number_is_read_however_it_is_declared() {
    let endless = f64::INFINITY;
    for (details, start, min, max, is_whole) in [
        ("Type Spin Default 3 Min 1 MAX 4", 3.0, 1.0, 4.0, true),
        ("type spin min 1 max 4 default +3", 3.0, 1.0, 4.0, true),
        (
            "type spin default 0.65 min 0.2 max 1.4",
            0.65,
            0.2,
            1.4,
            false,
        ),
        ("type spin default 1.0 min 0 max 2", 1.0, 0.0, 2.0, false),
        ("type spin default 1 min 5e-1 max 2", 1.0, 0.5, 2.0, false),
        ("type float default 1 min 0 max 2", 1.0, 0.0, 2.0, false),
        (
            "type string default 0.85 min 0.1 max 2.5",
            0.85,
            0.1,
            2.5,
            false,
        ),
        ("type string default 0.85", 0.85, -endless, endless, false),
    ] {
        let read = declared(&format!("X {details}")).parameter().unwrap();
        assert_eq!(
            (read.start, read.min, read.max, read.integer),
            (start, min, max, is_whole),
            "{details}"
        );
    }
    for details in [
        "string",
        "string default",
        "string default <empty>",
        "spin min 0 max 9",
        "spin default 100 min 0 max 10",
    ] {
        assert!(
            declared(&format!("X type {details}"))
                .parameter()
                .unwrap()
                .start
                .is_nan()
        );
    }
    assert_eq!(declared("X type string default net.bin").parameter(), None);
}

#[test]
fn a_declaration_that_contradicts_itself_is_named() {
    for (details, flaw) in [
        ("default 100 min 0 max 10", "outside its own range"),
        ("default 5 min 10 max 0", "above its max"),
        ("default high min 0 max 9", "no number"),
    ] {
        let said = declared(&format!("Scale type spin {details}"))
            .flaw()
            .unwrap();
        assert!(said.contains("\"Scale\"") && said.contains(flaw), "{said}");
    }
    assert_eq!(declared("X type spin default 0 min 0 max 0").flaw(), None);
}

#[test]
fn a_choice_has_its_default_and_its_texts() {
    let choices = |option: &Declaration| {
        let choices = option.choices().into_iter();
        let texts = choices.map(|one| format!("{}={}", one.text(), one.number));
        texts.collect::<Vec<_>>().join(" ")
    };
    for details in [
        "default Very Risky var Solid var Very Risky",
        "var Solid var Very Risky default Very Risky",
    ] {
        let style = declared(&format!("Style type combo {details}"));
        assert_eq!(style.default, "Very Risky");
        assert_eq!(choices(&style), "Solid=0 Very Risky=1");
    }
    let check = declared("X type check default true");
    assert_eq!(choices(&check), "false=0 true=1");
    let sizes = declared("X type combo default 4 var 8 var 4");
    assert_eq!(choices(&sizes), "8=8 4=4");
    assert_eq!(sizes.parameter().unwrap().start, 4.0);
}

#[test]
fn options_are_set_in_the_forms_that_the_protocol_has() {
    for (option, value, sent) in [
        ("Clear Hash type button", "", Some("Clear Hash")),
        ("Clear Hash type button", "true", Some("Clear Hash")),
        ("Clear Hash type button", "false", None),
        ("Path type string default a", "", Some("Path value <empty>")),
        (
            "Lmr type string default 3.000000",
            "4",
            Some("Lmr value 4.0"),
        ),
        (
            "Lmr type spin default 0.5 min 0 max 9",
            "0",
            Some("Lmr value 0.0"),
        ),
        ("Depth type string default 3", "4", Some("Depth value 4")),
        ("Net type string default a.bin", "4", Some("Net value 4")),
        (
            "Null type check default false",
            "True",
            Some("Null value true"),
        ),
        (
            "Style type combo default A var A var Solid",
            "solid",
            Some("Style value Solid"),
        ),
    ] {
        let sent = sent.map(|rest| format!("setoption name {rest}\n"));
        assert_eq!(declared(option).command(value), sent);
    }
}
