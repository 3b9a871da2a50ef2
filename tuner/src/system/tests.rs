//! Programs that hang, hide behind wrappers, or leave others behind.

use std::process::Command;
use std::time::Duration;

use super::{Child, Silence};

/// A wait that only a broken test sits out.
const AGES: Duration = Duration::from_secs(60);

fn shell(script: &str) -> Child {
    let mut command = Command::new("sh");
    command.args(["-c", script]);
    let mut child = Child::spawn(command).unwrap();
    child.allow(AGES);
    child
}

fn line(child: &mut Child) -> String {
    child.read_line().unwrap().into_owned()
}

#[cfg(target_os = "linux")]
fn is_alive(id: &str) -> bool {
    std::fs::read_to_string(format!("/proc/{id}/stat")).is_ok_and(|stat| !stat.contains(") Z"))
}

#[cfg(target_os = "linux")]
fn dies(id: &str) -> bool {
    (0..AGES.as_millis()).any(|_| {
        std::thread::sleep(Duration::from_millis(1));
        !is_alive(id)
    })
}

#[cfg(target_os = "linux")]
#[test]
fn a_program_is_killed_behind_any_wrapper_when_it_is_late_or_dropped() {
    let wrappers = [
        "timeout 600",
        "setsid",
        "setsid -f",
        "env -i timeout 600",
        "nohup",
    ];
    for (wrapper, is_late) in wrappers
        .into_iter()
        .flat_map(|one| [(one, true), (one, false)])
    {
        // With neither its environment nor a living parent, a process is nobody's.
        if wrapper.starts_with("env") && !is_late {
            continue;
        }
        let mut child = shell(&format!(
            "{wrapper} sh -c 'echo $$; exec sleep 600'; sleep 600"
        ));
        let id = line(&mut child);
        if is_late {
            child.allow(Duration::ZERO);
            assert_eq!(child.read_line(), Err(Silence::TimedOut), "{wrapper}");
        }
        drop(child);
        assert!(dies(&id), "{wrapper}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_daemon_that_other_programs_may_share_outlives_the_one_that_started_it() {
    let mut child =
        shell("echo $(setsid -f sh -c 'echo $$; exec sleep 600 >&2'); echo $$; exec sleep 600");
    let ids = [line(&mut child), line(&mut child)];
    child.allow(Duration::ZERO);
    assert_eq!(child.read_line(), Err(Silence::TimedOut));
    drop(child);
    // The guardian ends it with the tests.
    assert_eq!(ids.iter().filter(|id| is_alive(id)).count(), 1);
}

#[test]
fn a_program_has_ended_though_another_holds_its_output() {
    for (ending, closes_input) in [("exit 0", true), ("exit 0", false), ("exit 3", false)] {
        let mut child = shell(&format!("sleep 600 & printf 7; {ending}"));
        if closes_input {
            child.close_input();
        }
        assert_eq!(line(&mut child), "7");
        assert_eq!(child.read_line(), Err(Silence::Closed), "{ending}");
    }
}

#[test]
fn a_launcher_may_end_and_leave_the_work_to_another() {
    let mut engine = shell("exec 3<&0; (read -r word; sleep 0.4; echo $word) <&3 & echo ready");
    assert_eq!(line(&mut engine), "ready");
    engine.send("uci\n").unwrap();
    assert_eq!(line(&mut engine), "uci");

    let mut program = shell("(sleep 0.4; echo 7) &");
    program.close_input();
    assert_eq!(line(&mut program), "7");
}

#[test]
fn more_than_a_pipe_holds_passes_both_ways_at_once() {
    let mut child = shell("tee /dev/stderr");
    child.send(&"a line\n".repeat(50_000)).unwrap();
    child.close_input();
    let lines = std::iter::from_fn(|| Some(child.read_line().ok()? == "a line"));
    assert_eq!(lines.filter(|is_whole| *is_whole).count(), 50_000);
    assert!(child.error_output().ends_with("a line\na line"));
}

#[test]
fn a_program_that_never_reads_or_never_stops_printing_meets_its_deadline() {
    for script in ["sleep 600", "yes", "yes >&2"] {
        let mut child = shell(script);
        child.allow(Duration::from_millis(30));
        child.send(&"x".repeat(500_000)).unwrap();
        let silence = std::iter::repeat_with(|| child.read_line().err())
            .flatten()
            .next();
        assert_eq!(silence, Some(Silence::TimedOut), "{script}");
    }
}

#[test]
fn a_script_without_a_first_line_that_names_its_shell_runs() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("script");
    // Written by another process, so that no child of ours inherits it while it is open.
    let mut writer = shell(&format!(
        "echo echo 7 > '{0}'; chmod +x '{0}'",
        script.display()
    ));
    assert!(writer.wait(AGES).unwrap().success());
    assert_eq!(line(&mut Child::spawn(Command::new(script)).unwrap()), "7");
}
