//! Programs that stay, and the record of their evaluations.

use crate::common::{Desk, assert_has};

const TUNE: &str = "tune --params p.csv --command 'sh score.sh' --minimize";
/// Reads `{"x":3,"n":4}` into `$1` and `$2`.
const READ: &str = "while read -r line; do set -- $(echo \"$line\" | tr '{},:\"xn' '       ');";
const BOWL: &str = "awk -v x=$1 -v n=$2 'BEGIN { printf \"%.15g\\n\", (x - 1)^2 + (n - 7)^2 }'";

fn desk(script: &str) -> Desk {
    let desk = Desk::new();
    desk.write("p.csv", "x, float, 3, -5, 5\nn, int, 4, 0, 20\n");
    desk.write("score.sh", script);
    desk
}

#[test]
fn one_process_a_thread_gives_the_result_of_one_for_each_candidate() {
    let desk = desk(&format!(
        "echo >> starts; {READ} {BOWL}; done; echo >> ends"
    ));
    let kept = desk.json(&format!(
        "{TUNE} --evaluations 150 --persistent --threads 2 --out a"
    ));
    assert!(desk.read("starts").len() <= 2);
    assert_eq!(desk.read("starts"), desk.read("ends"));
    assert!(kept["value"].as_f64().unwrap() < 1e-6, "{kept}");
    desk.ok(&format!("{TUNE} --evaluations 150 --out b"));
    assert_eq!(
        desk.read("a/evaluations.csv"),
        desk.read("b/evaluations.csv")
    );
}

#[test]
fn one_that_dies_or_hangs_is_started_again_and_that_evaluation_fails() {
    let trouble = "mkdir died 2>/dev/null && exit 1; mkdir hung 2>/dev/null && sleep 600;";
    let desk = desk(&format!(
        "{READ} [ $2 = 4 ] || {{ {trouble} }}; {BOWL}; done"
    ));
    let flags = "--evaluations 200 --persistent --timeout 2s --out run";
    let result = desk.json(&format!("{TUNE} {flags}"));
    assert_eq!(
        result["faults"],
        serde_json::json!({"crash": 1, "timeout": 1})
    );
    assert_has(
        &desk.read("run/evaluations.csv"),
        &[",,crash,", ",,timeout,"],
    );
    assert_eq!(result["params"]["n"], 7);
}

#[test]
fn every_evaluation_is_kept_once_whatever_kills_the_run() {
    for flags in ["--persistent", "--noisy"] {
        let desk = desk(&format!("{READ} {BOWL}; done"));
        let tune = format!("{TUNE} --evaluations 400 {flags}");
        desk.ok(&format!("{tune} --out calm"));
        assert!(desk.kill_and_resume(&tune, 6, 300) > 0);
        let rows = desk.read("calm/evaluations.csv");
        assert_eq!(rows, desk.read("killed/evaluations.csv"), "{flags}");
        assert!(
            rows.starts_with("evaluation,value,failure,x,n\n1,"),
            "{rows}"
        );
        assert_eq!(desk.weights("calm"), desk.weights("killed"));
    }
}

#[test]
fn an_exact_score_is_paid_for_again_only_to_confirm_it() {
    let desk = desk("cat >> seen; echo 1");
    desk.write("p.csv", "a, int, 1, 0, 3\nb, int, 1, 0, 4\n");
    desk.ok(&format!("{TUNE} --evaluations 500 --threads 1"));
    let seen = desk.read("seen");
    let distinct: std::collections::HashSet<_> = seen.lines().collect();
    assert_eq!((seen.lines().count(), distinct.len()), (21, 20));
}
