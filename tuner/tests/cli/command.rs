//! Tuning any program.

use crate::common::{Desk, assert_has, wait_until};

const TUNE: &str = "tune --params p.csv --command 'sh score.sh {x} {n}' --out run";
const BOWL: &str = "awk -v x=$1 -v n=$2 'BEGIN { print (x - 1)^2 + (n - 7)^2 }'";
const NOISY_BOWL: &str = "awk -v x=$1 -v n=$2 -v s=$HIGHLANDER_SEED 'BEGIN { srand(s + 0); print (x - 1)^2 + (n - 7)^2 + rand() }'";

fn desk(script: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p.csv", "x, float, 3, -5, 5\nn, int, 4, 0, 20\n");
    desk.write("score.sh", script);
    desk
}

#[test]
fn values_arrive_as_json_and_in_arguments_and_the_last_line_is_the_score() {
    let desk = desk("cat >> seen; echo 99; echo $2; echo");
    let result = desk.json(&format!("{TUNE} --evaluations 200 --threads 1"));
    let seen = desk.read("seen");
    assert_eq!(seen.lines().next(), Some(r#"{"x":3.0,"n":4}"#));
    assert_eq!(result["evaluations"], seen.lines().count());
    assert_eq!(
        (&result["value"], &result["params"]["n"]),
        (&20.0.into(), &20.into())
    );
}

#[test]
fn a_number_reaches_the_program_as_the_config_writes_it_and_an_empty_config_is_refused() {
    let desk = desk("echo $@ $(cat) >> seen; echo 1");
    let parameters =
        "c = { value = 1, choices = [1.0, 2.5] }\nd = { value = 2.0, choices = ['a', 2] }";
    desk.write(
        "c.toml",
        format!("[parameters]\n{parameters}\n[fixed]\nx = 3.0\nn = 3"),
    );
    desk.ok("tune c.toml --command 'sh score.sh {c} {d} {x} {n}' --evaluations 2 --out run");
    desk.ok("tune --from run --evaluations 2");
    let line = "1.0 2 3.0 3 {\"c\":1.0,\"d\":2,\"x\":3.0,\"n\":3}\n";
    assert_eq!(desk.read("seen"), line.repeat(4));
    desk.write("c.toml", "# to do\n");
    desk.refuses("tune c.toml", &["c.toml: the config has no settings"]);
}

#[test]
fn failures_lose_and_are_logged_with_their_values() {
    let script = format!("case $2 in 3) echo boom >&2; exit 1;; 5) echo NaN;; *) {BOWL};; esac");
    let desk = desk(&script);
    let result = desk.json(&format!("{TUNE} --minimize --evaluations 400"));
    assert!(result["value"].as_f64().unwrap() < 0.01, "{result}");
    assert_has(
        &desk.read("run/faults.log"),
        &["| boom", "\"n\":3", "\"NaN\""],
    );
}

#[test]
fn a_program_that_hangs_is_killed_and_loses() {
    let desk = desk("mkdir hung 2>/dev/null && sleep 600; echo $1");
    let result = desk.json(&format!("{TUNE} --evaluations 20 --timeout 1s"));
    assert!(result["faults"]["timeout"].as_u64().unwrap() >= 1);
}

#[test]
fn constant_failure_stops_the_run_with_the_programs_own_words() {
    for script in [
        "echo no licence >&2; exit 3",
        "mkdir once && echo 1 && exit; echo no licence >&2; exit 3",
    ] {
        let ran = desk(script).run(&format!("{TUNE} --evaluations 5000"));
        assert_eq!(ran.status, Some(1));
        assert_has(&ran.err, &["in a row have failed", "| no licence"]);
    }
}

#[test]
fn a_killed_run_resumes_to_the_same_result() {
    for (script, flags) in [(BOWL, ""), (NOISY_BOWL, "--noisy")] {
        let command = format!("{TUNE} c.toml --minimize --evaluations 400 {flags}");
        // The script waits at a gate, so that the kill comes in the middle of the run.
        let script = format!(
            "echo >> calls; while [ -e gate ] && [ $(wc -l < calls) -gt 60 ]; do touch waiting; sleep 1; done; {script}"
        );
        let [calm, killed] = [(); 2].map(|()| desk(&script));
        calm.write("c.toml", "threads = 1");
        killed.write("c.toml", "checkpoint_seconds = 0");
        killed.write("gate", "");
        let running = killed.spawn(&command);
        wait_until("the gate", || killed.path("waiting").exists());
        running.signal("KILL");
        running.finish();
        std::fs::remove_file(killed.path("gate")).unwrap();
        assert!(killed.json("status run")["evaluations"].as_u64().unwrap() > 0);
        assert_eq!(killed.json("resume run")["verdict"], "improved");
        calm.ok(&command);
        assert_eq!(killed.read("run/best.toml"), calm.read("run/best.toml"));
    }
}

#[test]
fn settings_for_another_kind_of_run_are_refused() {
    let desk = desk(BOWL);
    desk.refuses(
        &format!("{TUNE} --nodes 100"),
        &["is for runs that play games"],
    );
    desk.refuses(
        &format!("{TUNE} --noisy --strategy adaptive"),
        &["needs exact scores"],
    );
    desk.refuses("tune --command 'sh score.sh'", &["--params"]);
    desk.refuses("tune --minimize", &["minimize is for a command"]);
}

#[test]
fn a_huge_penalty_does_not_ruin_a_noisy_run() {
    let desk = desk(&format!("[ $2 -lt 4 ] && echo 1e9 || {NOISY_BOWL}"));
    let result = desk.json(&format!("{TUNE} --minimize --noisy --evaluations 600"));
    let [x, n] = ["x", "n"].map(|name| result["params"][name].as_f64().unwrap());
    assert!((x - 1.0).powi(2) + (n - 7.0).powi(2) < 2.0, "{result}");
}
