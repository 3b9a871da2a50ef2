//! The Windows build, run by Wine. `.ci/run wine` builds it and sets Wine up.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::common::{Desk, Ran, Running, SMALL_GENERATIONS, assert_has, wait_until};

const RUN: &str = "start = 'material'\ngames = 800\ncheckpoint_seconds = 0\n[play]\nnodes = 40\nbook = 'books/few.epd'\n";
const ENGINE: &str = "my engines/mock one";

fn built(name: &str) -> PathBuf {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let path = target.join("x86_64-pc-windows-gnu/debug").join(name);
    assert!(path.is_file(), "no {name}: run `.ci/run wine`");
    path
}

/// A path on the desk, as Windows has it.
fn on_windows(desk: &Desk, name: &str) -> String {
    format!("Z:{}", desk.path(name).display()).replace('/', "\\")
}

/// Starts the Windows build. `arguments` are split as a POSIX shell would.
fn spawn(desk: &Desk, arguments: &str) -> Running {
    let mut command = Command::new("wine");
    command
        .arg(built("highlander.exe"))
        .args(shlex::split(arguments).unwrap());
    desk.start(command)
}

fn ok(desk: &Desk, arguments: &str) -> Ran {
    let ran = spawn(desk, arguments).finish();
    assert_eq!(ran.status, Some(0), "{arguments}\n{}", ran.err);
    ran
}

fn desk_with_engine() -> Desk {
    let desk = Desk::new();
    let program = fs::read(built("examples/mock_engine.exe")).unwrap();
    desk.write(&format!("{ENGINE}.exe"), program);
    desk
}

/// Wine's programs are processes of this system too.
fn engines_alive(desk: &Desk) -> usize {
    let engine = on_windows(desk, ENGINE);
    let lines = (fs::read_dir("/proc").unwrap().flatten())
        .flat_map(|entry| fs::read(entry.path().join("cmdline")));
    lines
        .filter(|line| line.starts_with(engine.as_bytes()))
        .count()
}

#[test]
#[ignore = "needs wine and the Windows build"]
fn the_demonstration_gives_the_same_bytes_as_on_linux() {
    let desk = Desk::new();
    let tune = "tune --start material --games 800 --seed 5";
    ok(&desk, tune);
    desk.ok(&format!("{tune} --out linux"));
    assert_eq!(desk.weights("results/run-001"), desk.weights("linux"));
    assert_ne!(
        desk.read("linux/candidate.toml"),
        desk.ok("export material").out
    );
    ok(&desk, r"report 'results\run-001'");
    assert_has(&desk.read("results/run-001/report.html"), &["<svg"]);
}

#[test]
#[ignore = "needs wine and the Windows build"]
fn a_fit_gives_the_same_bytes_as_on_linux() {
    let desk = Desk::new();
    desk.write(
        "t.csv",
        "x,y\n1,2.1\n2,3.3\n3,3.9\n4,4.1\n5,4.8\n6,4.7\n7,5.3\n",
    );
    let fit = "fit t.csv --model 'y = a * ln(x) + b * exp(-c * x) + sin(x) / x^d' --start a=1,b=1,c=1,d=1 --evaluations 600";
    ok(&desk, &format!("{fit} --out windows"));
    desk.ok(&format!("{fit} --out linux"));
    assert_eq!(desk.read("windows/best.toml"), desk.read("linux/best.toml"));
}

#[test]
#[ignore = "needs wine and the Windows build"]
fn a_run_that_is_killed_on_one_system_resumes_on_the_other() {
    let desk = Desk::new();
    desk.write("run.toml", RUN);
    let openings = include_str!("../../openings/builtin.epd")
        .lines()
        .take(2000);
    desk.write("books/few.epd", openings.collect::<Vec<_>>().join("\n"));
    desk.ok("tune run.toml --out calm");
    for begins_on_windows in [true, false] {
        let run = format!("run-{begins_on_windows}");
        let start = |on_windows, arguments: String| match on_windows {
            true => spawn(&desk, &arguments),
            false => desk.spawn(&arguments),
        };
        let running = start(
            begins_on_windows,
            format!("tune run.toml --threads 1 --out {run}"),
        );
        desk.wait_for_generation(&run, 1);
        drop(running);
        let ran = start(!begins_on_windows, format!("resume {run}")).finish();
        assert_eq!(ran.status, Some(0), "{}", ran.err);
        assert_has(&ran.err, &["few.epd is gone", "moved with the run"]);
        assert_eq!(desk.weights("calm"), desk.weights(&run));
    }
}

#[test]
#[ignore = "needs wine and the Windows build"]
fn an_engine_in_a_path_with_spaces_and_backslashes_is_tuned_stopped_and_resumed() {
    let desk = desk_with_engine();
    let engine = format!(
        r#"'"{}" name=back\slash log=log'"#,
        on_windows(&desk, ENGINE)
    );
    desk.write("run.toml", SMALL_GENERATIONS);
    let running = spawn(
        &desk,
        &format!(
            r"tune run.toml --engine {engine} --only 'Knight*' --depth 1 --time 1h --out 'my runs\a'"
        ),
    );
    desk.wait_for_generation("my runs/a", 1);
    running.signal("INT");
    let ran = running.finish();
    assert_eq!(ran.status, Some(130), "{}", ran.err);
    assert_has(&ran.err, &[r#"highlander resume "my runs\a""#]);

    let resume = format!(
        r"resume 'my runs\a' --games {} --json",
        desk.budget_to_go_on("'my runs/a'")
    );
    let result = ok(&desk, &resume).out;
    assert_has(&result, &["\"finished\":true", "\"faults\":{}"]);
    wait_until("the end of every engine", || engines_alive(&desk) == 0);
    // Its `.exe` is the file that is watched.
    let file = desk.path(&format!("{ENGINE}.exe"));
    fs::write(&file, [fs::read(&file).unwrap(), vec![0]].concat()).unwrap();
    assert_has(
        &spawn(&desk, r"resume 'my runs\a' --time 1h").finish().err,
        &["has changed"],
    );
}

#[test]
#[ignore = "needs wine and the Windows build"]
fn no_engine_outlives_a_kill_even_behind_a_script() {
    let desk = desk_with_engine();
    let script = format!(
        "@\"{}.exe\" clings stall log=log\r\n",
        on_windows(&desk, ENGINE)
    );
    desk.write("wrapper.bat", script);
    let running = spawn(
        &desk,
        "match uci:wrapper default --depth 1 --games 4 --threads 1 --no-preflight",
    );
    wait_until("a search", || {
        fs::read_to_string(desk.path("log")).is_ok_and(|log| log.contains(" go "))
    });
    assert!(engines_alive(&desk) > 0);
    drop(running);
    wait_until("the end of every engine", || engines_alive(&desk) == 0);
}

#[test]
#[ignore = "needs wine and the Windows build"]
fn a_command_is_tuned_and_what_hangs_behind_it_is_killed() {
    let desk = desk_with_engine();
    desk.write("p.csv", "n, int, 4, 0, 6\n");
    let hang = format!("\"{}.exe\" clings", on_windows(&desk, ENGINE));
    desk.write(
        "tools/score.bat",
        format!(
            "@echo off\r\nif not exist once if not %1==4 (echo > once & {hang})\r\necho %1\r\n"
        ),
    );
    let flags = "--params p.csv --evaluations 30 --threads 1 --timeout 3s --json";
    let result = ok(
        &desk,
        &format!(r"tune --command 'tools\score {{n}}' {flags}"),
    )
    .out;
    assert_has(&result, &["\"n\":6", "\"faults\":{\"timeout\":1}"]);
    assert_eq!(engines_alive(&desk), 0);
}

#[test]
#[ignore = "needs wine and the Windows build"]
fn a_build_without_the_feature_cluster_says_how_to_get_it() {
    let server = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let arguments = format!("worker --server {}", server.local_addr().unwrap());
    let ran = spawn(&Desk::new(), &arguments).finish();
    assert_eq!(ran.status, Some(2));
    assert_has(&ran.err, &["--features cluster"]);
}
