use crate::base::error::Result;
use crate::base::testing::with_file;
use crate::formats::template::Template;

const VALUES: [(&str, &str); 3] = [
    ("KnightMg", "320"),
    ("Passed[1]", "-0.5"),
    ("King Safety", "90"),
];

fn fill(text: &str) -> Result<String> {
    with_file("eval.c", text, Template::read)?
        .fill(&VALUES.map(|(name, value)| (name, value.to_owned())))
}

#[test]
fn only_braces_around_a_name_are_filled() {
    let text =
        "int a[] = {{KnightMg}, {ZERO}, {}};\r\nS({Passed[1]}, {King Safety}) { KnightMg } {\r\n";
    let filled = "int a[] = {320, {ZERO}, {}};\r\nS(-0.5, 90) { KnightMg } {\r\n";
    assert_eq!(fill(text).unwrap(), filled);
}

#[test]
fn a_slip_is_reported_with_its_line_and_the_name_meant() {
    for slip in ["{KnihgtMg}", "{knightmg}", "{ KnightMg }"] {
        let message = fill(&format!("{{King Safety}}\nx = {slip};"))
            .unwrap_err()
            .to_string();
        assert!(
            message.contains("eval.c:2:") && message.contains("\"KnightMg\"?"),
            "{message}"
        );
    }
}

#[test]
fn a_template_without_a_placeholder_is_refused() {
    assert!(
        fill("int main() { return 0; }")
            .unwrap_err()
            .to_string()
            .contains("names none")
    );
}

#[test]
fn names_leave_out_what_is_plainly_code() {
    let template = with_file("a.c", "{{b}, {a}} {1, 2} {b} {x = 1;}", Template::read).unwrap();
    assert_eq!(template.names(), ["b", "a"]);
}

#[test]
fn an_argument_is_filled_once_and_keeps_a_shells_own_braces() {
    let values = [("a", "{b}".to_owned()), ("b", "{a}".to_owned())];
    assert_eq!(
        Template::fill_argument("{a}{b} ${a}", &values),
        "{b}{a} ${a}"
    );
}
