//! Interruptions, damage, and what a run folder survives.

use std::fs;
#[cfg(unix)]
use std::time::Duration;

use crate::common::{Desk, assert_has, wait_until};

/// A config that saves after every step, and has fits, challenges and a proof.
pub fn desk() -> Desk {
    let desk = Desk::new();
    desk.write(
        "run.toml",
        "start = 'material'\ngames = 1200\ncheckpoint_seconds = 0\n[play]\nnodes = 20\n",
    );
    desk
}

/// The journal without its times.
pub fn story(desk: &Desk, run: &str) -> Vec<serde_json::Value> {
    let entry = |line| {
        let mut entry: serde_json::Value = serde_json::from_str(line).unwrap();
        entry["seconds"].take();
        entry
    };
    desk.read(&format!("{run}/journal.jsonl"))
        .lines()
        .map(entry)
        .collect()
}

fn kill_and_resume(desk: &Desk, flags: &str, rounds: usize, longest_millis: u64) -> usize {
    desk.kill_and_resume(&format!("tune run.toml {flags}"), rounds, longest_millis)
}

#[test]
fn threads_and_kills_change_no_byte_under_any_strategy() {
    for strategy in ["heir", "classic", "spsa", "one-at-a-time"] {
        let (desk, flags) = (desk(), format!("--strategy {strategy}"));
        desk.ok(&format!("tune run.toml {flags} --threads 1 --out calm"));
        assert!(kill_and_resume(&desk, &format!("{flags} --threads 2"), 8, 400) > 0);
        assert_eq!(desk.weights("calm"), desk.weights("killed"), "{strategy}");
        assert_eq!(story(&desk, "calm"), story(&desk, "killed"), "{strategy}");
    }
}

#[test]
fn a_hundred_kills_change_no_byte() {
    let desk = desk();
    desk.ok("tune run.toml --games 12000 --out calm");
    // A fast machine needs several runs for them.
    let mut left = 100;
    while left > 0 {
        left -= kill_and_resume(&desk, "--games 12000", left, 200);
        assert_eq!(desk.weights("calm"), desk.weights("killed"));
        assert_eq!(story(&desk, "calm"), story(&desk, "killed"));
        fs::remove_dir_all(desk.path("killed")).unwrap();
    }
}

/// A run that no machine ends before the test does.
pub const ENDLESS: &str = "tune run.toml --games 1000000000";

/// Asserts that an [`ENDLESS`] run, now stopped, has gone the way of an undisturbed one.
pub fn assert_went_as_a_calm_one(desk: &Desk, run: &str) {
    let calm = desk.spawn(&format!("{ENDLESS} --out calm"));
    desk.wait_for_generation("calm", desk.generations(run) + 1);
    calm.signal("INT");
    calm.finish();
    assert!(story(desk, "calm").starts_with(&story(desk, run)));
}

#[test]
fn a_signal_or_a_closed_terminal_saves_and_prints_the_command_that_resumes() {
    let desk = desk();
    let stop = |command: &str, run: &str, generation: u64, signal: &str| {
        let running = desk.spawn(command);
        desk.wait_for_generation(run, generation);
        running.signal(signal);
        let ran = running.finish();
        assert_eq!(ran.status, Some(130), "{signal} {}", ran.err);
        (ran.err.replace('"', "'"), desk.generations(run))
    };
    let (mut command, mut saved) = (format!("{ENDLESS} --out 'my run'"), 0);
    for signal in ["INT", "TERM", "HUP"] {
        let said;
        (said, saved) = stop(&command, "my run", saved + 1, signal);
        command = "resume 'my run'".to_owned();
        assert_has(&said, &[&format!("highlander {command}")]);
    }
    assert!(desk.json("status 'my run'")["verdict"].is_null());
    fs::rename(desk.path("my run"), desk.path("déplacé")).unwrap();
    stop("resume déplacé", "déplacé", saved + 1, "INT");
    assert_went_as_a_calm_one(&desk, "déplacé");
}

#[cfg(unix)]
#[test]
fn a_run_under_nohup_outlives_its_terminal() {
    let desk = desk();
    let mut command = std::process::Command::new("nohup");
    command
        .arg(env!("CARGO_BIN_EXE_highlander"))
        .args(ENDLESS.split(' ').chain(["--out", "run"]));
    let mut running = desk.start(command);
    desk.wait_for_generation("run", 1);
    running.signal("HUP");
    desk.wait_for_generation("run", desk.generations("run") + 3);
    assert!(!running.has_ended());
}

#[cfg(unix)]
#[test]
fn a_suspended_run_uses_none_of_its_time() {
    let (desk, began) = (desk(), std::time::Instant::now());
    let running = desk.spawn(&format!("{ENDLESS} --out run"));
    desk.wait_for_generation("run", 1);
    running.signal("STOP");
    std::thread::sleep(Duration::from_secs(3));
    let saved = desk.generations("run");
    running.signal("CONT");
    desk.wait_for_generation("run", saved + 2);
    let seconds = desk.json("status run")["seconds"].as_f64().unwrap();
    assert!(seconds < began.elapsed().as_secs_f64() - 2.5);
}

#[cfg(unix)]
#[test]
fn a_signal_ends_a_search_that_would_take_for_ever() {
    let desk = Desk::new();
    let running = desk.spawn("tune --depth 90 --threads 1 --out run");
    wait_until("the run", || desk.path("run/report.html").exists());
    std::thread::sleep(Duration::from_millis(200));
    running.signal("INT");
    assert_has(
        &running.finish().err,
        &["highlander resume run --threads 1"],
    );
}

#[cfg(unix)]
#[test]
fn a_proof_that_was_stopped_goes_on_with_its_games_and_its_risk() {
    let desk = desk();
    desk.ok("tune run.toml --out calm");
    let prove = |run: &str, games: u64| format!("prove {run} --nodes 30 --games {games}");
    let is_stopped = |games: &u64| {
        fs::remove_dir_all(desk.path("stopped")).ok();
        desk.ok("resume calm --out stopped");
        let mut running = desk.spawn(&prove("stopped", *games));
        wait_until("a part of the proof", || {
            let newest = desk.checkpoints("stopped").pop().unwrap();
            let text = fs::read_to_string(newest).unwrap_or_default();
            let part = text.split_once("open_proof\":{");
            part.is_some_and(|(_, rest)| !rest[..200].contains("[0,0,0,0,0]"))
                || running.has_ended()
        });
        !running.has_ended() && {
            running.signal("TERM");
            running.finish().err.contains("the same command goes on")
        }
    };
    // A fast machine needs a longer proof to be stopped in.
    let games = [1500, 15_000, 150_000]
        .into_iter()
        .find(is_stopped)
        .unwrap();
    let prove = |run| prove(run, games);
    assert_has(
        &desk.ok(&prove("stopped")).err,
        &["going on with the proof after"],
    );
    desk.ok(&prove("calm"));
    assert_eq!(story(&desk, "calm"), story(&desk, "stopped"));
}

#[test]
fn a_run_folder_is_locked_while_in_use_and_never_overwritten() {
    let desk = desk();
    let running = desk.spawn("tune run.toml --out run --time 1h");
    desk.wait_for_generation("run", 1);
    desk.refuses("resume run", &["in use by another process"]);
    desk.refuses("prove run", &["in use by another process"]);
    assert_eq!(desk.json("status run")["finished"], false);
    drop(running);
    desk.refuses(
        "tune run.toml --out run",
        &["already holds a run", "highlander resume run"],
    );
    desk.write("notes/mine.txt", "keep");
    desk.refuses("tune run.toml --out notes", &["not an empty folder"]);
    desk.refuses("resume notes", &["no checkpoint"]);
}

#[test]
fn a_finished_run_extends_and_branches() {
    let desk = desk();
    let first = desk.json("tune run.toml --out run");
    assert_eq!(desk.json("resume run"), first);
    desk.refuses("resume run --games 1000", &["new total"]);
    desk.refuses(
        "resume run --generation 999 --out none",
        &["these have one: 0, "],
    );

    desk.refuses(
        "resume run --generation 4 --out branch --games 10",
        &["new total"],
    );
    desk.ok("resume run --generation 4 --out branch");
    assert_eq!(desk.weights("run"), desk.weights("branch"));
    assert_eq!(story(&desk, "run"), story(&desk, "branch"));

    // A clear proof leaves the rest of its share, which is at most a quarter.
    let games = desk.json("resume run --games 2000")["games"].as_u64();
    assert!((1750..=2000).contains(&games.unwrap()), "{games:?}");
    let risks: Vec<f64> = story(&desk, "run")
        .iter()
        .filter_map(|entry| entry["risk"].as_f64())
        .collect();
    assert!(
        risks.len() == 2 && risks[0] == 0.025 && risks[1] < 0.0125,
        "{risks:?}"
    );
}

#[test]
fn a_cut_or_altered_checkpoint_and_a_torn_journal_lose_nothing() {
    let desk = desk();
    desk.ok("tune run.toml --out run");
    let (weights, told, saved) = (
        desk.weights("run"),
        story(&desk, "run"),
        desk.checkpoints("run"),
    );
    let [.., altered, cut] = &saved[..] else {
        panic!()
    };
    fs::write(cut, &fs::read(cut).unwrap()[..5000]).unwrap();
    fs::write(
        altered,
        fs::read_to_string(altered)
            .unwrap()
            .replace("\"kicks\":", "\"kicks\":1"),
    )
    .unwrap();
    desk.write(
        "run/journal.jsonl",
        desk.read("run/journal.jsonl") + "{\"generations\":9",
    );
    desk.write("run/best.toml", "");

    let ran = desk.ok("resume run");
    assert_eq!(
        ran.err.matches("fails its checksum; falling back").count(),
        2,
        "{}",
        ran.err
    );
    assert_eq!((desk.weights("run"), story(&desk, "run")), (weights, told));
}

#[test]
fn files_of_a_newer_version_are_refused_by_name() {
    let desk = desk();
    desk.ok("tune run.toml --out run --games 200");
    desk.write(
        "run/checkpoints/999999-generation-7.ckpt",
        "highlander-checkpoint 3 anything\n",
    );
    desk.refuses(
        "resume run",
        &["999999-generation-7.ckpt", "format 3", "newer"],
    );
    desk.write("new.toml", "format = 2\nwarp = 9\n");
    desk.refuses("tune new.toml", &["new.toml:1", "format 2", "newer"]);
    desk.refuses("export new.toml", &["new.toml", "format 2"]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_stops_the_run_with_the_cause_and_loses_nothing() {
    let desk = desk();
    desk.ok("tune run.toml --out calm");
    // No file may grow past 200 kB, which the stored positions soon do.
    let script = "trap '' XFSZ; ulimit -f 400; exec \"$0\" tune run.toml --out full";
    let ran = std::process::Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_highlander")])
        .current_dir(desk.path(""))
        .output()
        .unwrap();
    assert_eq!(ran.status.code(), Some(1));
    assert_has(
        &String::from_utf8_lossy(&ran.stderr),
        &["cannot write full/", "highlander resume full"],
    );
    desk.ok("resume full");
    assert_eq!(desk.weights("calm"), desk.weights("full"));
}

#[test]
fn a_folder_that_cannot_be_written_is_named_before_any_game() {
    let desk = desk();
    let ran = desk.run("tune run.toml --out run.toml/run");
    assert_eq!(ran.status, Some(1));
    assert_has(&ran.err, &["cannot write run.toml/run"]);
}

#[test]
fn a_run_goes_on_when_nobody_reads_its_output() {
    let desk = desk();
    let mut child = desk
        .command("tune run.toml --out run --games 400")
        .spawn()
        .unwrap();
    drop((child.stdout.take(), child.stderr.take()));
    wait_until("the end", || child.try_wait().unwrap().is_some());
    assert!(child.wait().unwrap().success());
    assert_eq!(desk.json("status run")["finished"], true);
}
