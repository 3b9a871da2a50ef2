//! What a worker plays, lends and tells, and the ways into a server.

use std::process::Command;

use crate::cluster::{Nats, succeeds};
use crate::common::{Desk, assert_has, mock, wait_until};

/// Waits for a run to say `words` of a worker.
fn hear(desk: &Desk, words: &str) {
    wait_until(words, || desk.read("said").contains(words));
}

#[test]
#[ignore = "needs nats-server"]
fn each_side_is_played_by_its_own_build() {
    let desk = Desk::new();
    let nats = Nats::start(&desk, "-1", "-js");
    let [new, old, stale] = ["900", "-900", "0"].map(|score| mock(&format!("on-a-clock={score}")));
    let engines = |all: &[&String]| {
        let flags = all.iter().map(|one| format!("--engine \"{one}\" "));
        flags.collect::<String>()
    };
    let remote = format!("--threads 0 {}", nats.flag());
    let test = format!("match \"uci:{new}\" \"uci:{old}\" --games 8 --json {remote}");
    let running = desk.spawn_logged(&test, "said");
    for (name, own) in [("one", &[&new][..]), ("stale", &[&stale, &old])] {
        let _worker = nats.worker(name, &engines(own));
        hear(
            &desk,
            &format!("{name} does not play: the two sides are builds"),
        );
    }
    let _worker = nats.worker("both", &engines(&[&old, &new]));
    assert_has(&running.finish().out, &["\"wins\":8"]);

    desk.write("net", "300 1");
    desk.refuses(
        &format!("{test} --option-a 'Weights File=net'"),
        &["not sent to workers"],
    );
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_lends_what_its_owner_allowed_and_keeps_its_secrets() {
    let desk = Desk::new();
    let nats = Nats::start(&desk, "-1", "-js");
    desk.write("more", "option name Account type string default <empty>");
    let engine = |log| {
        format!(
            "--engine \"{}\"",
            mock(&format!("declares=more crash log={log}"))
        )
    };
    let options = "--option-a Threads=2 --option-b Hash=2 --option Account=ours";
    let test = format!(
        "match default default {} {options} --depth 1 --games 2",
        engine("main")
    );
    let running = desk.spawn_logged(&format!("{test} --threads 0 {}", nats.flag()), "said");
    for (flags, reason) in [
        (
            "--option Account=s3cret",
            "allows only with --option \"Threads=2\"",
        ),
        ("--option Threads=4", "needs its own --option"),
    ] {
        let _worker = nats.worker("wary", &format!("{} {flags}", engine("wary")));
        hear(&desk, reason);
    }
    assert!(!desk.read("wary").contains("setoption"));

    let allowed = "--option Threads=4 --option Hash=8 --option Account=s3cret";
    let _worker = nats.worker("willing", &format!("{} {allowed}", engine("willing")));
    succeeds(running);
    let (heard, said) = (desk.read("willing"), desk.read("said"));
    assert_has(
        &heard,
        &["Threads value 2", "Hash value 2", "Account value s3cret"],
    );
    assert!(!heard.contains("Threads value 4") && !heard.contains("ours"));
    assert!(
        said.contains("Account=…") && !said.contains("s3cret"),
        "{said}"
    );
}

#[test]
#[ignore = "needs nats-server"]
fn an_encoded_password_opens_an_account_with_strict_limits() {
    for limits in [
        "max_mem: 8MB, max_file: 0, max_ack_pending: 500",
        "max_mem: 0, max_file: 1GB",
    ] {
        let desk = Desk::new();
        let account = format!(
            "jetstream {{ max_bytes_required: true, {limits} }}, users: [{{ user: me, password: 'p@ss/w' }}]"
        );
        desk.write(
            "server.conf",
            format!("jetstream {{}}\naccounts {{ A {{ {account} }} }}"),
        );
        let nats = Nats::start(&desk, "-1", "-c server.conf");
        let server = nats.flag().replace("//", "//me:p%40ss%2Fw@");
        desk.ok(&format!(
            "match default material --nodes 20 --games 20 {server}"
        ));
    }
}

/// Makes `name.pem` and `name.key`.
fn certify(desk: &Desk, name: &str, flags: &str) {
    let request = format!(
        "req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN={name} -keyout {name}.key -out {name}.pem {flags}"
    );
    let mut openssl = Command::new("openssl");
    openssl
        .args(request.split_whitespace())
        .current_dir(desk.path(""));
    let made = openssl.output().unwrap();
    assert!(made.status.success(), "{made:?}");
}

const HOST: &str = "-addext subjectAltName=IP:127.0.0.1";

#[test]
#[ignore = "needs nats-server and openssl"]
fn tls_works_with_the_servers_authority_and_not_without_and_goes_on_after_a_stop() {
    let desk = Desk::new();
    certify(&desk, "ca", "");
    certify(
        &desk,
        "server",
        &format!("{HOST} -addext basicConstraints=CA:FALSE -CA ca.pem -CAkey ca.key"),
    );
    let nats = Nats::start(
        &desk,
        "-1",
        "-js --tlsverify --tlscert server.pem --tlskey server.key --tlscacert ca.pem",
    );
    assert_has(
        &nats.tune("run.toml").finish().err,
        &["TLS with the server", "--tls-ca"],
    );
    assert_has(
        &nats.tune("run.toml --tls-ca ca.pem").finish().err,
        &["--tls-cert"],
    );
    let flags = "--tls-ca ca.pem --tls-cert server.pem --tls-key server.key";
    let running = nats.tune(&format!("run.toml --time 1h --out run {flags}"));
    desk.wait_for_generation("run", 1);
    running.signal("INT");
    assert_has(&running.finish().err, &[flags]);
}

#[test]
#[ignore = "needs nats-server and openssl"]
fn a_self_signed_certificate_is_trusted_when_it_is_given_and_names_the_host() {
    let desk = Desk::new();
    for (name, flags) in [("own", HOST), ("other", HOST), ("nameless", "")] {
        certify(&desk, name, flags);
    }
    for (shown, trusted, words) in [
        ("own", "own", "Elo"),
        (
            "own",
            "other",
            "give --tls-ca the server's self-signed certificate",
        ),
        ("nameless", "nameless", "subjectAltName"),
    ] {
        let nats = Nats::start(
            &desk,
            "-1",
            &format!("-js --tls --tlscert {shown}.pem --tlskey {shown}.key"),
        );
        let ran = desk.run(&format!(
            "match default material --nodes 20 --games 2 {} --tls-ca {trusted}.pem",
            nats.flag()
        ));
        assert_has(&(ran.out + &ran.err), &[words]);
    }
}
