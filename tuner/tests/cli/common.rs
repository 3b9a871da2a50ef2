//! Runs the command in a folder of its own.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rand::{Rng, SeedableRng};
use serde_json::Value;

/// A config for a budget of time, which would otherwise size generations by the machine's speed.
#[cfg(unix)]
pub const SMALL_GENERATIONS: &str = "checkpoint_seconds = 0\n[method]\nchildren = 8\n";

/// Flags that make games very quick.
pub const QUICK: &str = "--start material --nodes 20";

pub struct Desk(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    /// `arguments` are split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_highlander"));
        command.args(shlex::split(arguments).unwrap());
        self.seat(command)
    }

    fn seat(&self, mut command: Command) -> Command {
        // The tests themselves may run under `nohup`.
        #[cfg(unix)]
        // SAFETY: `signal` neither allocates nor locks.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(&mut command, || {
                libc::signal(libc::SIGHUP, libc::SIG_DFL);
                Ok(())
            });
        }
        command
            .current_dir(self.0.path())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn spawn(&self, arguments: &str) -> Running {
        self.start(self.command(arguments))
    }

    /// The same, with its messages in a file that can be read meanwhile.
    #[cfg(all(unix, feature = "cluster"))]
    pub fn spawn_logged(&self, arguments: &str, file: &str) -> Running {
        let file = std::fs::File::create(self.path(file)).unwrap();
        Running(Some(self.command(arguments).stderr(file).spawn().unwrap()))
    }

    pub fn start(&self, command: Command) -> Running {
        Running(Some(self.seat(command).spawn().unwrap()))
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.spawn(arguments).finish()
    }

    /// Runs a command that must succeed.
    pub fn ok(&self, arguments: &str) -> Ran {
        let ran = self.run(arguments);
        assert_eq!(ran.status, Some(0), "{arguments}\n{}", ran.err);
        ran
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json")).out).unwrap()
    }

    /// Runs a command that must be refused as bad input, with all of `words` in its message.
    pub fn refuses(&self, arguments: &str, words: &[&str]) {
        let ran = self.run(arguments);
        assert_eq!(ran.status, Some(2), "{arguments}\n{}", ran.err);
        assert_has(&ran.err, words);
    }
}

/// A command under way, which is killed if the test ends first.
pub struct Running(Option<Child>);

impl Running {
    /// Does what a console does for Ctrl-Break (`INT`), or when it is closed (`HUP`): it runs the
    /// handlers on a new thread, and for the latter ends the process when they return.
    #[cfg(windows)]
    pub fn signal(&self, name: &str) {
        use std::ffi::c_char;
        use std::os::windows::io::AsRawHandle;
        #[link(name = "kernel32")]
        unsafe extern "system" {
            fn GetModuleHandleA(name: *const c_char) -> usize;
            fn GetProcAddress(module: usize, name: *const c_char) -> usize;
            fn CreateRemoteThread(
                process: usize,
                rights: usize,
                stack: usize,
                start: usize,
                argument: usize,
                flags: u32,
                id: usize,
            ) -> usize;
            fn WaitForSingleObject(handle: usize, millis: u32) -> u32;
            fn GetExitCodeThread(thread: usize, status: &mut u32) -> i32;
            fn TerminateProcess(process: usize, status: u32) -> i32;
        }
        let process = self.0.as_ref().unwrap().as_raw_handle() as usize;
        let closes = name == "HUP";
        // SAFETY: the process is our child, and a system library has one address in all processes.
        unsafe {
            let library = GetModuleHandleA(c"kernelbase.dll".as_ptr());
            let handlers = GetProcAddress(library, c"CtrlRoutine".as_ptr());
            let event = if closes { 2 } else { 1 };
            let thread = CreateRemoteThread(process, 0, 0, handlers, event, 0, 0);
            assert!(handlers != 0 && thread != 0);
            if closes {
                WaitForSingleObject(thread, 120_000);
                // A thread that ended with its process has the status of that.
                let mut status = 0;
                GetExitCodeThread(thread, &mut status);
                TerminateProcess(process, status);
            }
        }
    }

    /// Sends a signal by name, such as `TERM`.
    #[cfg(unix)]
    pub fn signal(&self, name: &str) {
        let id = self.0.as_ref().unwrap().id();
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -s {name} {id}")])
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn has_ended(&mut self) -> bool {
        self.0.as_mut().unwrap().try_wait().unwrap().is_some()
    }

    pub fn finish(mut self) -> Ran {
        let output = self.0.take().unwrap().wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            status: output.status.code(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            child.kill().unwrap();
            child.wait().unwrap();
        }
    }
}

pub fn assert_has(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "no {word:?} in:\n{text}");
    }
}

/// Waits for something that must happen; the limit only keeps a broken test from hanging.
pub fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let began = Instant::now();
    while !has_happened() {
        assert!(
            began.elapsed() < Duration::from_secs(120),
            "never saw {what}"
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// A path from the workspace's root.
pub fn workspace(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name)
}

/// `text` with this system's separator in its paths.
pub fn native(text: &str) -> String {
    text.replace('/', std::path::MAIN_SEPARATOR_STR)
}

/// A path as one argument.
pub fn word(path: &Path) -> String {
    // A backslash would need quotes within quotes, and Windows takes slashes too.
    shlex::try_quote(&path.to_str().unwrap().replace('\\', "/"))
        .unwrap()
        .into_owned()
}

/// The command line of the scripted engine, with these habits.
pub fn mock(habits: &str) -> String {
    let name = format!("examples/mock_engine{}", std::env::consts::EXE_SUFFIX);
    let path = Path::new(env!("CARGO_BIN_EXE_highlander")).with_file_name(name);
    assert!(
        path.is_file(),
        "build the mock first: cargo build --examples"
    );
    format!("{} {habits}", word(&path))
}

impl Desk {
    /// Puts the scripted engine on the desk, as the program `name`.
    pub fn copy_mock(&self, name: &str) {
        let copy = self.path(&format!("{name}{}", std::env::consts::EXE_SUFFIX));
        let mock = &shlex::split(&mock("")).unwrap()[0];
        // A program cannot start while another test's child holds it open for writing.
        #[cfg(unix)]
        std::os::unix::fs::symlink(mock, copy).unwrap();
        #[cfg(windows)]
        std::fs::copy(mock, copy).unwrap();
    }

    /// The bytes of a run's two weight files.
    pub fn weights(&self, run: &str) -> [String; 2] {
        ["best.toml", "candidate.toml"].map(|file| self.read(&format!("{run}/{file}")))
    }

    /// A run's checkpoint files, oldest first.
    pub fn checkpoints(&self, run: &str) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(self.path(run).join("checkpoints"))
            .into_iter()
            .flatten()
            .flatten();
        let mut paths: Vec<_> = entries
            .map(|entry| entry.path())
            .filter(|path| path.extension().is_some_and(|end| end == "ckpt"))
            .collect();
        paths.sort();
        paths
    }

    /// Runs `begin` into the folder `killed`, and kills it at random moments, `rounds` times if it
    /// lasts that long; returns how often. However fast the machine is, that is at least once, and
    /// however slow, every fourth kill waits for the run to save.
    pub fn kill_and_resume(&self, begin: &str, rounds: usize, longest_millis: u64) -> usize {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let saved = || {
            let of_match = std::fs::read(self.path("killed/match.ckpt")).ok();
            (self.checkpoints("killed").pop(), of_match)
        };
        let command = || match saved() {
            (None, None) => format!("{begin} --out killed"),
            _ => "resume killed".to_owned(),
        };
        let mut kills = 0;
        while kills < rounds {
            let (before, mut running) = (saved(), self.spawn(&command()));
            if kills % 4 == 3 {
                wait_until("a save", || saved() != before || running.has_ended());
            }
            std::thread::sleep(Duration::from_millis(rng.random_range(0..=longest_millis)));
            if running.has_ended() {
                let ran = running.finish();
                assert_eq!(ran.status, Some(0), "{}", ran.err);
                if kills > 0 {
                    break;
                }
                std::fs::remove_dir_all(self.path("killed")).unwrap();
                return self.kill_and_resume(begin, rounds, longest_millis / 4);
            }
            kills += 1;
        }
        self.ok(&command());
        kills
    }

    /// The generations that a run has saved.
    pub fn generations(&self, run: &str) -> u64 {
        self.json(&format!("status '{run}'"))["generations"]
            .as_u64()
            .unwrap()
    }

    /// A total of games with room for another generation and a proof, however far a stopped run has come.
    #[cfg(unix)]
    pub fn budget_to_go_on(&self, run: &str) -> u64 {
        let played = self.json(&format!("status {run}"))["games"].as_u64();
        200 + 3 * played.unwrap()
    }

    /// Waits until a run has saved this generation.
    pub fn wait_for_generation(&self, run: &str, generation: u64) {
        wait_until("a generation", || {
            let text =
                std::fs::read_to_string(self.path(run).join("result.json")).unwrap_or_default();
            serde_json::from_str::<Value>(&text)
                .is_ok_and(|result| result["generations"].as_u64() >= Some(generation))
        });
    }
}
