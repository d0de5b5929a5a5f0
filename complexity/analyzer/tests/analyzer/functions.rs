//! Each function of a text gets its own answer, and the slowest stands for the text.

use complexity_analyzer::Analysis;
use rstest::rstest;
use serde_json::{Value, json};

use crate::support::{analysis, entries, written};

fn functions(analysis: &Analysis) -> Vec<Value> {
    let answer: Value =
        serde_json::from_str(&written(Analysis::write_json, analysis, &[])).unwrap();
    answer["functions"].as_array().unwrap().clone()
}

#[test]
fn each_function_gets_its_own_time() {
    for (heading, text) in entries("functions.txt") {
        let found = analysis(&text);
        let line = |function: &Value| {
            let [name, time] = ["name", "time"].map(|key| function[key].as_str().unwrap_or("-"));
            format!("{name} {time}")
        };
        let lines: Vec<_> = functions(&found).iter().map(line).collect();
        let said = [found.time().unwrap_or("-".into()), lines.join(", ")];
        assert_eq!(said[..], heading[1..], "{}", heading[0]);
    }
}

const TWO: &str = "def find(a, key):
    for x in a:
        if x == key:
            return True

def collatz(n):
    while n > 1:
        n = n // 2 if n % 2 == 0 else 3 * n + 1";

#[test]
fn a_function_that_is_unknown_leaves_the_others_their_answers() {
    let found = analysis(TWO);
    let [find, collatz] = &functions(&found)[..] else {
        panic!("there are two functions");
    };
    assert_eq!(
        *find,
        json!({"name": "find", "line": 1, "time": "n", "best": "1", "time_at_most": null, "space": "1", "space_at_most": null, "unknown": null})
    );
    assert_eq!(
        (&collatz["time"], &collatz["unknown"]["line"]),
        (&Value::Null, &json!(7))
    );
    assert_eq!((found.time(), found.time_at_most()), (None, None));
}

#[rstest]
#[case("  Line 1: find     Θ(n), at best Θ(1), space Θ(1), where n is the length of a\n")]
#[case("  Line 6: collatz  unknown at line 7: ")]
#[case("The slowest may be `collatz`.")]
fn the_text_lists_each_function(#[case] line: &str) {
    let report = written(Analysis::write_text, &analysis(TWO), &[]);
    assert!(report.contains(line), "{report}");
}

#[test]
fn the_limit_that_a_loop_tests_is_its_size_and_not_the_length_of_the_array() {
    let text = "int f(int *a, int count, int *seen) {
        int marks[50] = {0}, i;
        for (i = 0; i < count; i++) marks[a[i]]++;
        for (i = 0; marks[i]; i++) {}
        return i;
    }";
    let answer = written(Analysis::write_json, &analysis(text), &[]);
    let answer: Value = serde_json::from_str(&answer).unwrap();
    assert_eq!(
        (&answer["time"], &answer["sizes"]),
        (&json!("n"), &json!({"n": "count"}))
    );
}

#[test]
fn a_fragment_has_no_functions() {
    assert_eq!(
        functions(&analysis("for (i = 0; i < n; i++) c++;")),
        Vec::<Value>::new()
    );
}
