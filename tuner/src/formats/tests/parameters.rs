use super::*;
use crate::base::testing::case;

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

#[test]
fn the_files_of_other_tuners_give_their_latest_values_and_their_ranges() {
    for (file, count, first) in [
        ("digest.csv", 3, "RazorSlope 212.813 100 400"),
        ("input-param.txt", 3, "BishopPair 44 10 90"),
        ("perl.var", 3, "ShelterGap 36 0 120"),
        ("pieces.clop", 3, "KnightWorth - 260 390"),
        ("result.txt", 3, "PawnLever[1] 23.62 0 60"),
        ("spsa.txt", 3, "razorBase 410 0 820"),
        ("state.json", 2, "IirDepth 4.318820457 2 9"),
        ("table.txt", 3, "Outpost[0] 61.37 0 108"),
        ("tuning.json", 2, "VerifyDepth - 4 18"),
    ] {
        let rows = list_params(&case(&format!("tuners/{file}"))).unwrap().items;
        let found = (rows.len(), rows[0].replace('\t', " "));
        assert_eq!(found, (count, first.to_owned()), "{file}");
    }
}

#[test]
fn neither_a_row_of_totals_nor_a_doubtful_point_passes_for_a_parameter() {
    let totals = "name,start\na,1.5\nb,2\nTotal,3.5\n";
    assert_refused(list_params, "p.csv", totals, ":4: parameter \"Total\"");
    let own = read(list_params, "p.csv", totals.replace("3.5", "7"));
    assert_eq!(own.items.len(), 3);
    let grouped = "name;type;start;min;max\nQueen;int;1.250;0;2.000\n";
    assert_refused(list_params, "p.csv", grouped, "write 1250");
}

#[test]
fn what_an_engine_prints_around_its_parameters_is_passed_over() {
    let rows = "a, int, 1, 0, 2, 1, 0.002\n";
    for text in [
        format!("{rows}Tables ready in 1ms\nInput thread started\n"),
        format!("{rows}Swift 2.1\nuciok\n"),
        format!("id name Swift\noption name a type spin default 1 min 0 max 2\n{rows}readyok"),
        "{\"a\": {\"value\": 1, \"min\": 0, \"max\": 2}}\nInput thread started\n".to_owned(),
    ] {
        assert_eq!(
            read(list_params, "p.txt", &text).items,
            ["a\t1\t0\t2"],
            "{text}"
        );
    }
    assert_eq!(
        read(list_params, "p.txt", "a = 1\nInput thread started").items,
        ["a\t1\t-\t-"]
    );
    for broken in [
        "Tempo",
        "King Attack Weight,,,",
        "King Attack Weight, int",
        "Tempo 1 0 2 1 0.002",
    ] {
        assert_refused(list_params, "p.txt", format!("{rows}{broken}"), ":2:");
    }
}

#[test]
fn a_tuners_printout_gives_its_last_values() {
    let log = "Initial state:\nA = 200 in [100, 400] \nB = -9 in [-40, 0] \n\ngames: 96 (2.58s per game)\n\
        Final parameters:\nA = 231(+30.52) in [100, 400] \nB = -12(-3.2) in [-40, 0] \n";
    assert_eq!(
        read(list_params, "p.txt", log).items,
        ["A\t231\t100\t400", "B\t-12\t-40\t0"]
    );
    assert_refused(list_params, "p.txt", format!("{log}A = 23"), ":9:");
    let log = "INFO Current optimum:\n{'A': np.float64(2.5e-3), 'B': np.int64(-917), 'C': np.True_, 'D': False}\n";
    let values = read(list_params, "log.txt", log)
        .items
        .concat()
        .replace("\t-\t-", " ");
    assert_eq!(values, "A\t0.0025 B\t-917 C\t1 D\t0 ");
}

#[test]
fn a_python_range_is_whole_real_or_a_choice_as_it_is_spelt() {
    for (range, meant) in [
        ("(1, 5)", "whole 1 5"),
        ("[1, 5_000]", "whole 1 5000"),
        ("(1e-3, 5)", "real 0.001 5"),
        ("(1, 1E2)", "real 1 100"),
        ("(1e-3, 5, 'log-uniform')", "real 0.001 5"),
        ("Real(1, 8, prior='log-uniform', base=2)", "real 1 8"),
        ("(0, 1, 2, 5)", "0|1|2|5"),
        ("[0.5, 2, 8,]", "0.5|2|8"),
        ("Categorical([4, 8])", "4|8"),
        ("(True, False)", "true|false"),
        ("['a, b', 'c (d)']", "a, b|c (d)"),
    ] {
        let text = format!("{{\"parameter_ranges\": {{\"a\": \"{range}\"}}}}");
        let one = params::parse("p.json".as_ref(), &text).unwrap()[0].parameter();
        let choices: Vec<_> = one.choices().iter().map(|choice| choice.text()).collect();
        let kind = if one.integer { "whole" } else { "real" };
        let found = match choices.is_empty() {
            true => format!("{kind} {} {}", one.min, one.max),
            false => choices.join("|"),
        };
        assert_eq!(found, meant, "{range}");
    }
}

#[test]
fn a_value_that_is_spelt_as_a_real_one_stays_so() {
    for (text, is_whole) in [
        ("a, 3", true),
        ("a, 3.0", false),
        ("a = 3.0", false),
        ("a,5e-1,0,9,1,0.002", false),
    ] {
        let one = params::parse("p.txt".as_ref(), text).unwrap()[0].parameter();
        assert_eq!(one.integer, is_whole, "{text}");
    }
}
