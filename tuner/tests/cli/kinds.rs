//! Kinds of parameter: logarithmic ones, choices, and those that are held still.

use serde_json::json;

use crate::common::{Desk, assert_has, mock};

const PROGRAM: &str = r#"
[command]
run = "sh score.sh {rate} {solver} {size}"
[parameters]
rate = { value = 0.1, min = 1e-9, max = 1, scale = "log" }
solver = { value = "sgd", choices = ["sgd", "l bfgs", "adam"] }
size = { value = 16, choices = [64, 16, 32] }
warm = { value = true, choices = [true, false] }
held = { min = 4, max = 4 }
"#;
const SCORE: &str = r#"cat >> seen
awk -v r=$1 -v s="$2" -v n=$3 'BEGIN { print (s == "l bfgs") + (n == 32) - (log(r / 1e-6))^2 }'"#;

#[test]
#[cfg_attr(windows, ignore = "needs sh and awk")]
fn a_program_gets_its_choices_as_they_were_written() {
    let desk = Desk::new();
    desk.write("tune.toml", PROGRAM);
    desk.write("score.sh", SCORE);
    desk.ok("tune tune.toml --skip warm --evaluations 100 --threads 1 --out run");
    let found = desk.json("resume run --evaluations 400")["params"].clone();
    assert_eq!(
        desk.read("seen").lines().next(),
        Some(r#"{"rate":0.1,"solver":"sgd","size":16,"warm":true,"held":4}"#)
    );
    assert!(!desk.read("seen").contains("false"));
    assert!(
        (found["rate"].as_f64().unwrap() / 1e-6 - 1.0).abs() < 0.2,
        "{found}"
    );
    assert_eq!(
        [&found["solver"], &found["size"]],
        [&json!("l bfgs"), &json!(32)]
    );
    assert_has(
        &desk.read("run/best.toml"),
        &["\"solver\" = 1\n", "\"size\" = 32\n"],
    );
    assert_has(
        &desk.ok("export run --format json").out,
        &["\"l bfgs\"", "true"],
    );
    assert_has(&desk.ok("status run").out, &["solver = l bfgs"]);
}

#[test]
fn what_makes_no_sense_of_a_scale_or_of_choices_is_refused() {
    let desk = Desk::new();
    for (entry, cause) in [
        ("value = 0, scale = 'log'", "must start above zero"),
        ("value = 1, min = -1, scale = 'log'", "a range above zero"),
        ("value = 'c', choices = ['a', 'b']", "has a (0), b (1)"),
        (
            "value = 3, choices = [1, 2, 4]",
            "no choice 3; it has 1, 2, 4",
        ),
        ("value = 'a', choices = ['a', 'a']", "twice"),
        ("value = 'a', choices = []", "from 1 to"),
        ("choices = ['a', 'b']", "needs a value"),
        ("value = 'a'", "must be a number"),
        ("value = 1, choices = [1, 2], scale = 'log'", "no scale"),
        ("value = 3, min = 3.2, max = 3.8, integer = true", "no room"),
    ] {
        desk.write(
            "tune.toml",
            format!("[command]\nrun = 'true'\n[parameters]\nx = {{ {entry} }}"),
        );
        desk.refuses("check tune.toml --as config", &["tune.toml:4", cause]);
    }
    desk.write("p.csv", "name,value,min,scale\na,1,0,linear\nb,1,-1,Log\n");
    desk.refuses(
        "tune --command true --params p.csv",
        &["p.csv:3", "log scale"],
    );
}

#[test]
fn an_engines_switches_and_combos_are_tuned_only_when_named() {
    let desk = Desk::new();
    desk.write(
        "options",
        "option name Null type check default true\n\
         option name Style type combo default Normal var Solid var Normal var Very Risky",
    );
    let engine = mock("declares=options log=log");
    let tune = format!("tune --engine \"{engine}\" --depth 1 --no-preflight --draw 0,1,9000");
    desk.refuses(&format!("{tune} --only 'Sty*'"), &["named in full"]);
    desk.ok(&format!(
        "{tune} --only style --only Null --games 500 --out run"
    ));
    let heard = [
        "Null value false\n",
        "Null value true\n",
        "Style value Very Risky\n",
    ];
    assert_has(&desk.read("log"), &heard);
    assert_eq!(
        desk.ok("export run --format uci").out,
        "setoption name Null value true\nsetoption name Style value Normal\n"
    );

    // Some of the choices keep the engine's numbers, so that any command reads the weights alike.
    desk.write(
        "some.toml",
        format!(
            "[engine]\ncommand = {engine:?}\n[parameters]\n\
             Style = {{ value = 'very risky', choices = ['Very Risky', 'Solid'] }}"
        ),
    );
    desk.ok("tune some.toml --depth 1 --no-preflight --draw 0,1,9000 --games 150 --out some");
    desk.ok(&format!(
        "match some default --engine \"{engine}\" --depth 1 --games 2 --log said"
    ));
    assert_has(&desk.read("said"), &["Style value Very Risky\n"]);
}
