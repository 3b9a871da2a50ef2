//! Nothing hangs and nothing stays behind, whatever a user's program does and however we end.

use std::fs;
use std::process::Command;

use crate::common::{Desk, Running, assert_has, mock, wait_until};

const TUNE: &str = "tune --params p.csv --evaluations 6 --threads 2 --out run";

fn desk(script: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p.csv", "x, float, 3, -5, 5\n");
    desk.write("score.sh", script);
    desk
}

/// Starts the command from a shell that has first run `setting`.
fn spawn_after(desk: &Desk, setting: &str, arguments: &str) -> Running {
    let mut command = Command::new("sh");
    command.args([
        "-c",
        &format!("{setting} && exec \"$0\" {arguments}"),
        env!("CARGO_BIN_EXE_highlander"),
    ]);
    desk.start(command)
}

#[cfg(target_os = "linux")]
#[test]
fn no_program_outlives_us_in_a_group_or_a_session_of_its_own() {
    let script = "for wrapper in '' 'timeout 600' setsid; do
        $wrapper sh -c 'echo $$ >> ids; exec sleep 600' > /dev/null 2>&1 &
    done; while [ $(cat ids | wc -l) -lt 3 ]; do sleep 0.01; done; touch started; [ -e hang ] && wait; echo $1";
    for signal in [None, Some("INT"), Some("KILL")] {
        let desk = desk(script);
        signal.inspect(|_| desk.write("hang", ""));
        let running = desk.spawn(&format!("{TUNE} --command 'sh score.sh {{x}}'"));
        wait_until("the program", || desk.path("started").exists());
        signal.inspect(|signal| running.signal(signal));
        running.finish();
        let is_alive = |id| {
            fs::read_to_string(format!("/proc/{id}/stat"))
                .is_ok_and(|stat| stat.contains("(sleep) S"))
        };
        wait_until("the end of every program", || {
            !desk.read("ids").lines().map(str::to_owned).any(is_alive)
        });
    }
}

#[test]
fn a_score_counts_when_the_program_ends_though_its_child_runs_on() {
    let result = desk("sleep 600 & echo $1").json(&format!(
        "{TUNE} --command 'sh score.sh {{x}}' --timeout 30s"
    ));
    assert_eq!(result["start_value"], 3.0);
    assert_eq!(result["faults"], serde_json::json!({}));
}

#[test]
fn a_signal_stops_the_wait_for_a_program_that_has_closed_its_output() {
    let desk = desk("exec >&- 2>&-; touch started; sleep 600");
    let mut running = desk.spawn(&format!("{TUNE} --command 'sh score.sh' --timeout 1h"));
    wait_until("the program", || desk.path("started").exists());
    running.signal("INT");
    wait_until("the end", || running.has_ended());
    assert_eq!(running.finish().status, Some(130));
}

#[test]
fn a_second_signal_ends_a_command_that_is_stuck_in_a_read() {
    let desk = Desk::new();
    assert!(
        Command::new("mkfifo")
            .arg(desk.path("run.toml"))
            .status()
            .unwrap()
            .success()
    );
    let mut running = desk.spawn("tune run.toml");
    // It opens once the command has the other end.
    let _never_written = fs::File::create(desk.path("run.toml")).unwrap();
    wait_until("the end", || {
        running.signal("INT");
        std::thread::sleep(std::time::Duration::from_millis(200));
        running.has_ended()
    });
    assert_eq!(running.finish().status, Some(130));
}

#[test]
fn a_command_that_needs_a_shell_is_told_that_there_is_none() {
    let desk = desk("echo $1");
    for command in [
        "sh score.sh {x} | tail -1",
        "OMP_NUM_THREADS=1 sh score.sh {x}",
    ] {
        desk.refuses(
            &format!("{TUNE} --command '{command}'"),
            &["no shell runs", "sh -c"],
        );
    }
    desk.refuses(
        "match 'uci:sh score.sh 2> log' default",
        &["`2>`", "no shell runs"],
    );
}

#[test]
fn a_kill_leaves_no_weight_file_behind() {
    let desk = Desk::new();
    fs::create_dir(desk.path("tmp")).unwrap();
    desk.write("w.txt", "{knight} 1.0");
    desk.write("p.csv", "knight, int, 300, 0, 900\n");
    let command = mock("stall log=log file={weights}");
    desk.write(
        "c.toml",
        format!("params = 'p.csv'\n[engine]\ncommand = {command:?}\ntemplate = 'w.txt'"),
    );
    let running = spawn_after(
        &desk,
        "export TMPDIR=$PWD/tmp",
        "tune c.toml --depth 1 --no-preflight",
    );
    wait_until("a search", || {
        fs::read_to_string(desk.path("log")).is_ok_and(|log| log.contains(" go "))
    });
    let files = || fs::read_dir(desk.path("tmp")).unwrap().count();
    assert!(files() > 0);
    drop(running);
    wait_until("an empty folder", || files() == 0);
}

#[test]
fn a_low_limit_of_open_files_is_raised_or_else_refused_before_the_run() {
    let desk = desk("echo $1");
    let engine = format!(
        "--engine \"{}\" --depth 1 --no-preflight --games 140",
        mock("")
    );
    let program = "--command 'sh score.sh {x}' --params p.csv --evaluations 40";
    for flags in [&engine, program] {
        let tune = format!("tune {flags} --threads 12");
        let ran = spawn_after(&desk, "ulimit -n 64", &format!("{tune} --out refused")).finish();
        assert_eq!(
            (ran.status, desk.path("refused").exists()),
            (Some(2), false),
            "{}",
            ran.err
        );
        assert_has(&ran.err, &["12 threads need", "allows 64", "--threads"]);
        let ran = spawn_after(&desk, "ulimit -Sn 20", &tune).finish();
        assert_eq!(ran.status, Some(0), "{}", ran.err);
    }
}
