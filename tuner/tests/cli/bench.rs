//! `bench selection` and `bench strategies`.

use crate::common::Desk;

#[test]
fn selection_ranks_the_strategies_the_same_on_any_threads() {
    let desk = Desk::new();
    let command = "bench selection --case few --seeds 4 --first-seed 1000";
    let table = desk.json(&format!("{command} --threads 1"));
    assert_eq!(table, desk.json(&format!("{command} --threads 2")));
    let left = |name: &str| table["cases"][0][name].as_f64().unwrap();

    assert!(left("heir") < left("spsa") && left("heir") < left("classic"));
    desk.refuses("bench selection --case few --seeds 0", &["--seeds"]);
}

#[test]
fn strategies_goes_on_from_its_folder_and_refuses_other_conditions() {
    let desk = Desk::new();
    let command = "bench strategies --out kept --start material --only 'material.*' --fitted-child off \
        --seeds 1 --games 300 --match-games 8 --rival start --rival spsa:2 --spsa 1,0.002 --spsa 2,0.02";
    let first = desk.ok(&format!("{command} --nodes 10"));
    assert!(
        first.err.contains("heir-seed1") && first.out.contains("spsa-c"),
        "{}",
        first.err
    );
    let again = desk.ok(&format!("{command} --nodes 10"));
    assert!(!again.err.contains("heir-seed1"), "{}", again.err);
    assert_eq!(again.out, first.out);

    desk.refuses(&format!("{command} --nodes 20"), &["kept"]);
    desk.write("kept/heir-seed1.json", "{");
    desk.refuses(
        &format!("{command} --nodes 10"),
        &["heir-seed1.json", "delete it"],
    );
}
