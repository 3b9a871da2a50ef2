//! The conclusion, `status`, the page and the CSV of real runs.

use std::process::Command;

use crate::common::{Desk, QUICK, assert_has, wait_until, word, workspace};

const SCRIPT_NAME: &str = "<script>alert(1)</script>";

/// A finished run of a program whose parameters have awkward names, and move to known places.
fn run_with_awkward_names() -> Desk {
    let desk = Desk::new();
    let rows = [(SCRIPT_NAME, 9), ("=1+1", 10), ("w10", 80), ("w9", 2)]
        .map(|(name, start)| format!("{name}, int, {start}, -{start}, {}\n", 10 * start));
    desk.write("p.csv", rows.concat());
    desk.copy_mock("score");
    desk.ok("tune --params p.csv --command './score sums' --evaluations 100 --out run");
    desk
}

#[test]
fn awkward_names_stay_text_in_the_page_the_csv_and_the_sources() {
    let desk = run_with_awkward_names();
    desk.ok("report run --csv journal.csv");
    let page = desk.read("run/report.html");
    assert_has(&page, &["&lt;script&gt;alert(1)&lt;/script&gt;", "=1+1"]);
    assert_eq!(page.matches("<script").count(), 1);
    assert_has(
        &desk.read("journal.csv"),
        &[&format!("\"{SCRIPT_NAME}\",\"'=1+1\"")],
    );
    for format in ["rust", "c"] {
        let source = desk.ok(&format!("export run --format {format}")).out;
        let (code, comments): (String, String) = source
            .lines()
            .filter_map(|line| line.split_once("//"))
            .unzip();
        assert_has(&comments, &[SCRIPT_NAME, "=1+1"]);
        assert!(!code.contains(['<', '(', '+']), "{source}");
    }
}

#[test]
fn a_run_without_chess_has_no_chess_words() {
    let desk = run_with_awkward_names();
    let noisy = desk
        .ok("tune --params p.csv --command './score sums' --noisy --evaluations 300 --out noisy");
    let body = |run: &str| {
        let page = desk.read(&format!("{run}/report.html"));
        page[page.find("<body").unwrap()..page.find("config.toml</summary>").unwrap()].to_owned()
    };
    for text in [
        desk.ok("status run").out,
        noisy.out,
        noisy.err,
        body("run"),
        body("noisy"),
    ] {
        assert_has(&text, &["evaluations"]);
        for word in ["Elo", "game", "Game", "opening", "engine"] {
            assert!(!text.contains(word), "{word} in {text}");
        }
    }
}

#[test]
fn the_csv_never_replaces_a_file_of_the_run() {
    let desk = run_with_awkward_names();
    let journal = desk.read("run/journal.jsonl");
    desk.refuses(
        "report run --csv run/journal.jsonl",
        &["belongs to the run"],
    );
    assert_eq!(desk.read("run/journal.jsonl"), journal);
}

#[test]
fn the_page_and_status_follow_a_run_that_is_going_and_then_stopped() {
    let desk = Desk::new();
    let running = desk.spawn(&format!(
        "tune {QUICK} --games 10000000 --threads 1 --out run"
    ));
    wait_until("the page", || desk.path("run/report.html").exists());
    assert_has(&desk.read("run/report.html"), &["<title>run: running"]);
    assert_has(
        &desk.ok("status run").out,
        &["running: ", "of 10,000,000", "mutation", "faults"],
    );
    running.signal("INT");
    assert_eq!(running.finish().status, Some(130));
    assert_has(&desk.read("run/report.html"), &["<title>run: stopped"]);
    assert_has(
        &desk.ok("status run").out,
        &["stopped: ", "highlander resume run\n"],
    );
}

#[test]
fn each_sitting_ends_with_a_conclusion_and_a_page_that_needs_no_network() {
    let desk = Desk::new();
    let ran = desk.ok(&format!("tune {QUICK} --games 800 --out run"));
    assert_has(
        &ran.out,
        &[
            "improved: ",
            "Largest changes",
            "WeightsFile",
            "report.html",
        ],
    );
    assert!(!ran.out.contains('\x1b') && !ran.err.contains('\x1b'));
    let page = desk.read("run/report.html");
    assert_has(
        &page,
        &[
            "Elo over the start",
            "Mutation size",
            "<b>Knight</b> endgame",
            "crosstable",
            "Checkmate",
            "nodes = 20",
        ],
    );
    for reference in ["http:", "https:", "src=", "url(", "@import"] {
        assert!(!page.contains(reference), "{reference}");
    }
    desk.ok("prove run --games 20 --depth 1");
    assert_has(&desk.read("run/report.html"), &["in 20 games at depth 1"]);
}

#[test]
fn a_page_that_cannot_be_written_costs_a_run_only_a_warning() {
    let desk = run_with_awkward_names();
    std::fs::remove_file(desk.path("run/report.html")).unwrap();
    std::fs::create_dir(desk.path("run/report.html")).unwrap();
    assert_has(
        &desk.ok("resume run --evaluations 200").err,
        &["warning: cannot write", "report.html"],
    );
    assert_eq!(desk.run("report run").status, Some(1));
}

#[test]
fn a_damaged_journal_is_reported_on_the_page_that_is_still_written() {
    let desk = run_with_awkward_names();
    desk.write(
        "run/journal.jsonl",
        desk.read("run/journal.jsonl").replacen("event", "?????", 1),
    );
    assert_has(&desk.ok("report run").err, &["journal.jsonl:2"]);
    assert_has(&desk.read("run/report.html"), &["journal.jsonl:2"]);
}

#[test]
fn the_committed_example_still_opens() {
    let status = Desk::new().ok(&format!("status {}", word(&workspace("results/example"))));
    assert_has(&status.out, &["improved: ", "Largest changes"]);
    assert_eq!(status.err, "");
}

/// Uses the table as a reader would, and leaves the names that each step shows in the page.
const READER: &str = r#"<script>
const seen = [];
const look = () => seen.push([...document.querySelectorAll("tbody th > span")]
  .filter((name) => name.checkVisibility()).map((name) => name.textContent.slice(0, 4)).join(" ").replace("<", ""));
const press = (title) => [...document.querySelectorAll("button")].find((button) => button.textContent === title).click();
const type = (text) => {
  const field = document.querySelector("input[type=search]");
  field.value = text;
  field.dispatchEvent(new Event("input"));
};
for (const title of ["Start", "Start"]) { press(title); look(); }
for (const text of ["W*", "(1)", "nothing"]) { type(text); look(); }
type("w"); press("Name"); press("Name"); look();
document.title = seen.join("|");
console.log("the reader is done");
</script>"#;

#[test]
#[ignore = "needs chromium"]
fn a_browser_sorts_and_filters_the_table_without_a_console_error() {
    let desk = run_with_awkward_names();
    desk.write(
        "read.html",
        desk.read("run/report.html")
            .replace("</body>", &format!("{READER}</body>")),
    );
    let mut browser = Command::new("chromium");
    browser.args(
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
            .split(' '),
    );
    browser.args(
        "--disable-component-update --disable-sync --enable-logging=stderr --dump-dom".split(' '),
    );
    browser.arg(format!(
        "--user-data-dir={}",
        desk.path("profile").display()
    ));
    // Chromium does not start as root with its sandbox on.
    if Command::new("id")
        .arg("-u")
        .output()
        .is_ok_and(|id| id.stdout == b"0\n")
    {
        browser.arg("--no-sandbox");
    }
    let output = browser.arg(desk.path("read.html")).output().unwrap();
    let (page, log) = (
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr),
    );
    let console: Vec<_> = log
        .lines()
        .filter(|line| line.contains(":CONSOLE"))
        .collect();
    assert!(
        matches!(console[..], [only] if only.contains("the reader is done")),
        "{log}"
    );
    let seen = page
        .split_once("<title>")
        .unwrap()
        .1
        .split_once("</title>")
        .unwrap()
        .0;
    assert_eq!(seen, "w10 =1+1 scr w9|w9 scr =1+1 w10|w9 w10|scr||w10 w9");
}
