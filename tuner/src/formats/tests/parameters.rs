use super::*;
use crate::testing::case;

#[test]
fn steps_rates_types_and_lines_are_kept() {
    let entries = params::read(&case("params/openbench-input.txt")).unwrap();
    let (base, lmr) = (&entries[1], &entries[2]);
    assert_eq!(
        (base.step, base.r_end, base.integer, base.line),
        (Some(0.5), Some(0.002), Some(true), 2)
    );
    assert_eq!(lmr.integer, Some(false));
    let base = &params::read(&case("params/weather-factory.json")).unwrap()[1];
    // Its step of 0.5 is three times a c_end.
    assert!((3.0 * base.step.unwrap() - 0.5).abs() < 1e-9);
    assert_eq!((base.integer, base.line), (None, 8));
}

#[test]
fn tables_are_read_as_spreadsheets_save_them() {
    for text in [
        "a b,1.5,0,2",
        "name,start,min,max,note\n\" a b\",1.5,0,2,try 3",
        "a b\t1,5\t0\t2\t\t\n\t\t\t\n",
        "\"a b\",\"1,5\",\"0\",\"2\",,\n,,,,,\n",
        "sep=;\na b;1,5;0;2",
        "note;name;start;min;max\n; a comment\n;a b;1,5;0;2",
        "My parameters,,,\n\nMax,Min,Name,Value\n2,0,a b,1.5",
        "// mine\n{\"a b\": {\"start\": 1.5, \"min\": 0, \"max\": 2}}",
    ] {
        assert_eq!(
            read(list_params, "p.txt", text).items,
            ["a b\t1.5\t0\t2"],
            "{text}"
        );
    }
}

#[test]
fn a_doubtful_row_is_refused_with_its_name() {
    for (text, words) in [
        (
            "Tempo, abc\nOther, 3",
            ":1: parameter \"Tempo\": \"abc\" is not a number",
        ),
        ("Tempo, 0,77", "3 fields"),
        ("Tempo;1;0;2\n;5;0;9", ":2:"),
        (
            "a,1,0,2,1,0.002\nTempo,1,0,2,1",
            ":2: parameter \"Tempo\": its row has 5 fields, not 6",
        ),
        ("Tempo, itn, 1, 0, 2, 1, 0.002", "not int or float"),
        ("Tempo, 1, 0, 2, 0, 0.002", "above 0"),
        ("Tempo, 1e999", "not a number"),
        ("Tempo\t1,250", "may be a decimal mark"),
        ("a;1.25;0;9\nTempo;1,5;0;9", "different decimal marks"),
        ("name,value,mni\nTempo,1,0", "\"mni\" is unknown"),
        ("{\"Tempo\": {\"value\": 1, \"value\": 2}}", "twice"),
        ("{\"Tempo\": {\"step\": 1}}", "no value"),
        ("{\n\"Tempo\": \"x\"}", ":2: parameter \"Tempo\""),
        ("{\"Tempo\": 1} 2", "bad JSON"),
        ("setoption name Tempo value nan", "Tempo"),
    ] {
        assert_refused(list_params, "p.txt", text, words);
    }
}
