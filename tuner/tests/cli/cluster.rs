//! Workers, against a real nats-server that each test starts on loopback.

use std::process::{Child, Command, Stdio};

use crate::common::{Desk, Running, assert_has, mock, wait_until};
use crate::overnight::{ENDLESS, assert_went_as_a_calm_one};

const RUN: &str = "start = 'material'\ngames = 1500\ncheckpoint_seconds = 0\n[play]\nnodes = 40\n";

pub struct Nats<'a> {
    desk: &'a Desk,
    child: Child,
    port: String,
    monitor: String,
}

impl<'a> Nats<'a> {
    /// The server picks a free port when given -1.
    pub fn start(desk: &'a Desk, port: &str, flags: &str) -> Self {
        desk.write("run.toml", RUN);
        let mut command = Command::new("nats-server");
        command
            .args([
                "-a",
                "127.0.0.1",
                "-p",
                port,
                "-m",
                "-1",
                "-sd",
                "store",
                "--ports_file_dir",
                ".",
            ])
            .args(flags.split_whitespace());
        let child = command
            .current_dir(desk.path(""))
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut nats = Self {
            desk,
            child,
            port: String::new(),
            monitor: String::new(),
        };
        wait_until("the server", || {
            let text = std::fs::read_to_string(
                desk.path(&format!("nats-server_{}.ports", nats.child.id())),
            )
            .unwrap_or_default();
            let Ok(ports) = serde_json::from_str::<serde_json::Value>(&text) else {
                return false;
            };
            [nats.port, nats.monitor] = ["nats", "monitoring"].map(|key| {
                ports[key][0]
                    .as_str()
                    .unwrap()
                    .rsplit(':')
                    .next()
                    .unwrap()
                    .to_owned()
            });
            true
        });
        nats
    }

    pub fn flag(&self) -> String {
        format!("--server nats://127.0.0.1:{}", self.port)
    }

    pub fn worker(&self, name: &str, flags: &str) -> Running {
        self.desk.spawn(&format!(
            "worker --threads 1 --name {name} {} {flags}",
            self.flag()
        ))
    }

    pub fn tune(&self, flags: &str) -> Running {
        self.desk.spawn(&format!("tune {flags} {}", self.flag()))
    }

    fn streams(&self) -> u64 {
        use std::io::{Read, Write};
        let mut socket =
            std::net::TcpStream::connect(format!("127.0.0.1:{}", self.monitor)).unwrap();
        socket.write_all(b"GET /jsz HTTP/1.0\r\n\r\n").unwrap();
        let mut page = String::new();
        socket.read_to_string(&mut page).unwrap();
        serde_json::from_str::<serde_json::Value>(page.split_once("\r\n\r\n").unwrap().1).unwrap()["streams"].as_u64().unwrap_or(0)
    }
}

impl Drop for Nats<'_> {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

pub fn succeeds(running: Running) -> String {
    let ran = running.finish();
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    ran.err
}

fn stopped(running: Running) -> String {
    running.signal("TERM");
    running.finish().err
}

#[test]
#[ignore = "needs nats-server"]
fn two_runs_share_two_workers_give_the_local_result_and_clean_up() {
    let desk = Desk::new();
    let nats = Nats::start(&desk, "-1", "-js");
    let _workers = ["ada", "bob"].map(|name| nats.worker(name, ""));
    let runs = [
        "--threads 0 --seed 1 --out remote1",
        "--threads 1 --seed 2 --out remote2",
    ]
    .map(|flags| nats.tune(&format!("run.toml {flags}")));
    for (seed, running) in (1..).zip(runs) {
        succeeds(running);
        desk.ok(&format!("tune run.toml --seed {seed} --out local{seed}"));
        assert_eq!(
            desk.weights(&format!("local{seed}")),
            desk.weights(&format!("remote{seed}"))
        );
    }
    let workers = desk.json("status remote1")["workers"]
        .as_array()
        .unwrap()
        .clone();
    assert_eq!(
        workers
            .iter()
            .map(|worker| worker["games"].as_u64().unwrap())
            .sum::<u64>(),
        desk.json("status remote1")["games"]
    );
    assert_has(&desk.ok("status remote1").out, &["ada", "bob"]);
    assert_has(&desk.read("remote2/report.html"), &["ada", "coordinator"]);
    assert_eq!(nats.streams(), 0);
}

#[test]
#[ignore = "needs nats-server"]
fn the_result_survives_a_dead_worker_a_frozen_one_a_restarted_server_and_a_killed_coordinator() {
    let desk = Desk::new();
    let nats = Nats::start(&desk, "-1", "-js");
    let [doomed, frozen, _steady] =
        ["doomed", "frozen", "steady"].map(|name| nats.worker(name, ""));
    let running = desk.spawn(&format!(
        "{ENDLESS} --threads 0 --out remote {}",
        nats.flag()
    ));
    let goes_on = || desk.wait_for_generation("remote", desk.generations("remote") + 2);
    desk.wait_for_generation("remote", 1);
    drop(doomed);
    frozen.signal("STOP");
    goes_on();
    frozen.signal("CONT");

    let port = nats.port.clone();
    drop(nats);
    let nats = Nats::start(&desk, &port, "-js");
    goes_on();
    drop(running);
    assert_eq!(nats.streams(), 1);

    let running = desk.spawn(&format!("resume remote --threads 0 {}", nats.flag()));
    goes_on();
    stopped(running);
    assert_went_as_a_calm_one(&desk, "remote");
    assert_eq!(nats.streams(), 0);
}

#[test]
#[ignore = "needs nats-server"]
fn an_external_engine_is_tuned_by_the_workers_that_have_it_and_play_it_truly() {
    let desk = Desk::new();
    let nats = Nats::start(&desk, "-1", "-js");
    let engine = |habits| format!("--engine \"{}\"", mock(habits));
    let flags = format!("{} --option Hash=4 --depth 1 --games 600", engine(""));
    let [bare, other, cheat] = [
        ("bare", String::new()),
        ("other", engine("name=Other")),
        ("cheat", engine("cheats")),
    ]
    .map(|(name, flags)| nats.worker(name, &flags));
    let remote = format!("tune {flags} --threads 0 --out remote {}", nats.flag());
    let running = desk.spawn_logged(&remote, "said");
    for words in [
        "bare does not play: the run plays \"Mock\", and the worker has no --engine",
        "it is \"Other\", not \"Mock\"",
        "cheat disagrees with a replay",
    ] {
        wait_until(words, || desk.read("said").contains(words));
    }
    let _honest = nats.worker("honest", &engine(""));
    succeeds(running);
    for (worker, words) in [
        (bare, "turned away"),
        (other, "turned away"),
        (cheat, "joined"),
    ] {
        assert_has(&stopped(worker), &[words]);
    }
    desk.ok(&format!("tune {flags} --out local"));
    assert_eq!(desk.weights("local"), desk.weights("remote"));
}

#[test]
#[ignore = "needs nats-server"]
fn a_wrong_token_is_refused_and_a_right_one_is_written_nowhere() {
    let desk = Desk::new();
    let nats = Nats::start(&desk, "-1", "-js --auth s3cret");
    let with = |token: &str| nats.flag().replace("//", &format!("//{token}@"));
    for command in ["worker", "tune run.toml"] {
        desk.refuses(
            &format!("{command} {}", with("wr0ng")),
            &["refused the token"],
        );
        assert!(
            !desk
                .run(&format!("{command} {}", with("wr0ng")))
                .err
                .contains("wr0ng")
        );
    }
    desk.write("token", "s3cret\r\n");
    let _worker = nats.worker("ada", "--token-file token");
    let running = desk.spawn(&format!(
        "tune run.toml --time 1h --threads 0 --out run {}",
        with("s3cret")
    ));
    desk.wait_for_generation("run", 1);
    let mut texts = vec![stopped(running)];
    assert_has(
        &texts[0],
        &[&format!("resume run --threads 0 {}", nats.flag())],
    );
    let files = std::fs::read_dir(desk.path("run"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file());
    texts.extend(
        files
            .chain(desk.checkpoints("run"))
            .map(|path| std::fs::read_to_string(path).unwrap()),
    );
    assert!(texts.iter().all(|text| !text.contains("s3cret")));
}

#[test]
#[ignore = "needs nats-server"]
fn what_a_server_refuses_ends_the_run_with_the_cause() {
    let deny = |subject: &str| {
        let user = format!(
            "{{ user: u, password: p, permissions: {{ publish: {{ deny: '{subject}' }} }} }}"
        );
        format!("jetstream {{}}\nauthorization {{ users: [{user}] }}\nno_auth_user: u")
    };
    for (settings, flags, words) in [
        (
            "jetstream {}\nmax_payload: 2000".to_owned(),
            "",
            ["engine takes", "max_payload is 2000"],
        ),
        (
            "jetstream {}\nmax_payload: 2000".to_owned(),
            "--engine MOCK --pgn games.pgn",
            ["a result takes", "max_payload is 2000"],
        ),
        (
            "jetstream { max_mem: 100 }".to_owned(),
            "",
            ["refuses the run's jobs", "resources"],
        ),
        (
            deny("highlander.offers"),
            "",
            ["refuses", "Permissions Violation"],
        ),
    ] {
        let desk = Desk::new();
        desk.write("server.conf", settings);
        let nats = Nats::start(&desk, "-1", "-c server.conf");
        let flags = flags.replace("MOCK", &format!("\"{}\" --depth 1", mock("")));
        let config = if flags.is_empty() { "run.toml" } else { "" };
        let ran = nats.tune(&format!("{config} --threads 1 {flags}")).finish();
        assert_ne!(ran.status, Some(0));
        assert_has(&ran.err, &words);
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_run_moves_to_the_next_server_when_one_dies() {
    let desks = [(); 2].map(|()| Desk::new());
    let [first, second] = desks.each_ref().map(|desk| Nats::start(desk, "-1", "-js"));
    let (desk, list) = (
        &desks[0],
        format!("{},127.0.0.1:{}", first.flag(), second.port),
    );
    let _worker = desk.spawn(&format!(
        "worker --threads 1 {} {}",
        first.flag(),
        second.flag()
    ));
    let running = desk.spawn(&format!("{ENDLESS} --threads 0 --out remote {list}"));
    desk.wait_for_generation("remote", 1);
    drop(first);
    desk.wait_for_generation("remote", desk.generations("remote") + 2);
    assert_has(&stopped(running), &["is back"]);
    assert_went_as_a_calm_one(desk, "remote");
}

#[test]
#[ignore = "needs nats-server"]
fn a_missing_server_jetstream_or_worker_is_named() {
    let desk = Desk::new();
    let nats = Nats::start(&desk, "-1", "");
    assert_has(&nats.tune("run.toml").finish().err, &["nats-server -js"]);
    let (port, flag) = (nats.port.clone(), nats.flag());
    drop(nats);
    assert_has(
        &desk.run(&format!("worker {flag}")).err,
        &["no NATS server answers at"],
    );
    desk.refuses("worker", &["--server"]);
    desk.refuses("tune --threads 0", &["--server"]);

    let _nats = Nats::start(&desk, &port, "-js");
    let mut running = desk.spawn_logged(&format!("tune run.toml --threads 0 {flag}"), "err");
    wait_until("the reminder", || {
        desk.read("err").contains("no worker is playing") || running.has_ended()
    });
    assert_has(&desk.read("err"), &[&format!("highlander worker {flag}")]);
}

#[test]
#[ignore = "needs nats-server"]
fn workers_probe_and_play_kept_matches_with_the_local_result() {
    let desk = Desk::new();
    let nats = Nats::start(&desk, "-1", "-js");
    desk.write("run.toml", crate::probes::RUN);
    let engine = mock("rook-root searchmoves");
    let _workers = [
        nats.worker("uci", &format!("--engine \"{engine}\"")),
        nats.worker("embedded", ""),
    ];
    let (tune, remote) = (
        crate::probes::tune("searchmoves"),
        nats.flag() + " --threads 0",
    );
    let result = desk.json(&format!("{tune} --out remote {remote}"));
    assert!(result["probes"]["count"].as_u64() > Some(0));
    desk.ok(&format!("{tune} --out local"));
    assert_eq!(desk.weights("local"), desk.weights("remote"));

    let test = "match default material --nodes 20 --sprt 0,20";
    let kept = desk.json(&format!("{test} --out kept {remote}"));
    assert_eq!(kept["pentanomial"], desk.json(test)["pentanomial"]);
}
