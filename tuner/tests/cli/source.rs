//! An engine that is tuned from its source, and commits of it that play each other.

use std::process::Command;

use crate::common::{Desk, assert_has, wait_until, workspace};

const BUILD: &str = "--build make --engine ./engine --nodes 40";

fn shell(desk: &Desk, script: &str) -> String {
    let mut command = Command::new("sh");
    command.args(["-ec", script]);
    let ran = desk.start(command).finish();
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    ran.out
}

/// A repository with the small engine, whose pieces have values that are far off.
fn project() -> Desk {
    let desk = Desk::new();
    for name in ["main.c", "weights.h", "Makefile"] {
        let text = std::fs::read_to_string(workspace("tuner/tests/mock/project").join(name));
        desk.write(
            name,
            text.unwrap()
                .replace("$HIGHLANDER", env!("CARGO_BIN_EXE_highlander")),
        );
    }
    desk.write(".gitignore", "*.o\nengine\n");
    shell(
        &desk,
        "git init -q; git add .; git -c user.name=a -c user.email=a@b commit -qm first",
    );
    desk
}

#[test]
#[ignore = "needs cc, make and git"]
fn an_engine_is_tuned_from_its_source_pasted_back_and_tested_against_its_last_commit() {
    let desk = project();
    let before = desk.read("weights.h");
    let tune = "tune --source weights.h --fitted-child on --games 900 --out 'results/a b'";
    let ran = desk.ok(&format!("{tune} {BUILD}"));
    assert_has(
        &ran.err,
        &[
            "\"Pieces\" is left alone",
            "four pieces",
            "\"Alive\" is left alone",
            "\"Unused\"",
        ],
    );
    assert_has(&ran.out, &["improved"]);
    assert_eq!(
        shell(&desk, "git status --short --ignored"),
        "?? results/\n"
    );

    desk.write("weights.h", before.replace("120,", "125,"));
    desk.refuses(
        "export 'results/a b' --update",
        &["Worth[0]", "125", "--partial"],
    );
    desk.write("weights.h", format!("// Edited meanwhile.\n{before}"));
    desk.ok("export 'results/a b' --update");
    assert_eq!(
        desk.read("weights.h").split_once('}').unwrap().1,
        before.split_once('}').unwrap().1
    );

    let result = desk.json(&format!(
        "match git:. git:HEAD {BUILD} --games 160 --out results/test"
    ));
    assert!(result["los"].as_f64().unwrap() > 0.95, "{result}");
    shell(&desk, "rm -rf .git main.c");
    assert_eq!(desk.json("resume results/test --games 164")["games"], 164);
}

#[test]
#[ignore = "needs cc, make and git"]
fn a_run_that_is_killed_in_a_build_goes_on_exactly_from_its_own_copy() {
    let desk = project();
    let [hold, held] = ["results/hold", "results/held"].map(|name| desk.path(name));
    let wait = format!(
        "if [ -e {hold:?} ] && [ -e {:?} ]; then touch {held:?}; sleep 100; fi",
        desk.path("killed/result.json")
    );
    let tune = format!(
        "tune --source weights.h --only 'Worth*' --build '{wait}; make' --engine ./engine --depth 1 --games 120"
    );
    desk.ok(&format!("{tune} --out calm"));
    desk.write("results/hold", "");
    let running = desk.spawn(&format!("{tune} --out killed"));
    wait_until("a build", || held.exists());
    drop(running);
    shell(&desk, "rm results/hold main.c; echo > weights.h");
    desk.ok("resume killed");
    assert_eq!(desk.weights("calm"), desk.weights("killed"));
    assert_eq!(
        crate::overnight::story(&desk, "calm"),
        crate::overnight::story(&desk, "killed")
    );
}

#[test]
#[ignore = "needs cc, make and git"]
fn a_build_that_fails_or_ignores_the_source_is_told_of() {
    let desk = project();
    desk.write("spare.h", "const int Spare = 30;");
    desk.refuses(
        &format!("tune --source spare.h {BUILD}"),
        &["Spare", "does --build compile"],
    );
    desk.refuses(
        &format!("match git:. git:nowhere {BUILD}"),
        &["no revision \"nowhere\""],
    );
    let stale = "--build '[ -e main.o ] || cc -c main.c; cc -o engine main.o' --engine ./engine";
    let ran = desk.ok(&format!(
        "tune --source weights.h --only 'Worth*' {stale} --nodes 40 --games 70"
    ));
    assert_has(&ran.err, &["each begins in a new copy"]);
    let outside = desk.path("results/engine");
    let shared = format!("--build 'make; cp engine {outside:?}' --engine 'env {outside:?}'");
    desk.write("results/engine", "");
    desk.refuses(
        &format!("tune --source weights.h {shared} --nodes 40"),
        &["results/engine", "outside its copy"],
    );
    desk.refuses(
        "match git:. git:HEAD --build make --engine true",
        &["no part of git:."],
    );
    desk.write("main.c", "#error half done");
    desk.refuses(
        &format!("tune --source weights.h {BUILD}"),
        &["`make` failed", "half done"],
    );
}
