use crate::base::error::Result;
use crate::base::testing::with_file;
use crate::formats::table::{Table, read};

fn read_xy(text: &str) -> Result<Table> {
    with_file("data.csv", text, |path| read(path, &["x", "y"]))
}

#[test]
fn tables_are_read_however_they_were_saved() {
    for text in [
        "y,x\n2.5,1\n-4,3",
        "\u{feff}x;y\r\n1;2,5\r\n;\r\n3;-4\r\n",
        "x\ty\tnote\n1\t2,5\n\n3\t−4\ta b, c",
        "y against x\n\n  x    y\n  1  2.5\n  3   -4e0",
        "Run 7, 2024,,\n,,\n,\"x\", \"y\"\n,1,\"2,5\"\n,,\n,3,-4",
        "sep=;\n;x;y\n;1;2,5\n;3;-4",
        "# x y\n1 2.5\n# gap\n3 -4",
        "#,x,y\n1,1,2.5\n2,3,-4",
    ] {
        let columns = read_xy(text)
            .unwrap_or_else(|error| panic!("{text}: {error}"))
            .columns;
        assert_eq!(
            columns,
            [Some(vec![1.0, 3.0]), Some(vec![2.5, -4.0])],
            "{text}"
        );
    }
}

#[test]
fn a_doubtful_cell_is_named_and_never_read_as_zero() {
    for (text, words) in [
        (
            "x,y\n1,2\n3,n/a",
            ":3: column \"y\": \"n/a\" is not a number",
        ),
        ("x,y\n1,2\n3,NaN", ":3: column \"y\""),
        ("x,y\n1,2\n#DIV/0!,4", ":3: column \"x\""),
        ("x,y\n0,1\ns,m\n1,2", ":3: column \"x\""),
        ("x,y\n1,2,5", ":2: the row has 3 cells"),
        ("z x y\n1 2 3\n4 5", ":3: the row has 2 cells"),
        ("x,y\n1,\"1,250\"", "group thousands"),
        ("x,y,x\n1,2,3", "two columns"),
        ("1,2\n3,4", "no header"),
        ("\n", "empty"),
    ] {
        let message = read_xy(text).unwrap_err().to_string();
        assert!(message.contains(words), "{text}: {message}");
    }
}

#[test]
fn an_empty_cell_is_no_number_and_shifts_no_other() {
    for text in ["x;y;z\n1,5;;=a\n;4\n# gap", "x\ty\tz\n1.5\t\t=a\n\t4"] {
        let table = read_xy(text).unwrap();
        let columns = format!("{:?}", table.columns);
        assert_eq!(columns, "[Some([1.5, NaN]), Some([NaN, 4.0])]");
        assert_eq!(table.rows, ["1.5,,'=a", ",4,"]);
    }
}

#[test]
fn the_header_is_found_even_without_the_names_asked_for() {
    assert_eq!(
        read_xy("My data\ntime;load\n1;2,5").unwrap().titles,
        ["time", "load"]
    );
}

#[test]
fn rows_that_are_numbered_with_a_hash_are_never_left_out_in_silence() {
    let warning = |text| read_xy(text).unwrap().warning;
    assert!(
        warning("run,x,y\nfirst,1,2\n# 2,3,4")
            .unwrap()
            .contains(":3: left out: \"# 2\" begins a comment")
    );
    assert_eq!(warning("x,y\n1,2\n#3,4"), None);
    let doubtful = read_xy("run,x,y\nfirst,1,2\n#2,3,4").unwrap_err();
    assert!(doubtful.to_string().contains(":3: \"#2\" begins a comment"));
    let message = read_xy("run,x,y\n# 1,1,2\n# 2,3,4")
        .unwrap_err()
        .to_string();
    assert!(
        message.contains(":2: left out") && message.contains(":3: left out"),
        "{message}"
    );
}

#[test]
fn a_header_beyond_the_limit_names_it() {
    let message = read_xy(&format!("x,y{}\n1,2", ",z".repeat(10_000)))
        .unwrap_err()
        .to_string();
    assert!(
        message.contains(":1: the row has more than the limit"),
        "{message}"
    );
}

#[test]
fn units_and_totals_are_left_out_and_named() {
    for (text, words) in [
        ("x,y\ns,m\n1,2\n3,5", ":2: left out: \"s,m\""),
        (
            "run,x,y\na,1,2\nb,3,5\nTotal,4,7",
            ":4: left out: the row \"Total\"",
        ),
    ] {
        let table = read_xy(text).unwrap();
        assert_eq!(table.columns, [Some(vec![1.0, 3.0]), Some(vec![2.0, 5.0])]);
        assert!(table.warning.unwrap().contains(words), "{text}");
    }
}
