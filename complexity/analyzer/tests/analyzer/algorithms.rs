//! Whole algorithms: recursion, tests on data, shared budgets and unusual counters.
//!
//! Each heading in `data/algorithms` gives the worst and the best case, which are model-labelled.
//! A `?` marks a case that is not found yet, and `none` one that has no class. A worst case such
//! as `O(n^2)` demands that bound, and no Θ.

use complexity_analyzer::Analysis;
use rstest::rstest;

use crate::support::{analysis, demanded, entries, worst_in_form_of, written};

#[rstest]
#[ignore = "slow unless the analyser is optimised"]
fn algorithms_get_their_worst_and_best_cases(
    #[values(
        "backtracking",
        "budgets",
        "counters",
        "data",
        "graphs",
        "grids",
        "near-searches",
        "orders",
        "idioms",
        "library",
        "lists",
        "passes",
        "recursion",
        "trees",
        "whole"
    )]
    kind: &str,
) {
    let mut faults = Vec::new();
    for (heading, text) in entries(&format!("algorithms/{kind}.txt")) {
        let analysis = analysis(&text);
        faults.extend(crate::space::fault(kind, &heading[0], &analysis));
        let found = [worst_in_form_of(&analysis, &heading[1]), analysis.best()];
        if found != [demanded(&heading[1]), demanded(&heading[2])] {
            faults.push(format!("{heading:?}: {found:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

const SEARCH: &str = "def find(a, key):\n  for x in a:\n    if x == key:\n      return True";
const INSERTION: &str = "for i in range(1, len(a)):
  while i > 0 and a[i - 1] > a[i]:
    a[i - 1], a[i] = a[i], a[i - 1]
    i -= 1";
const HALVES: &str = "void f(int n) {
  if (n < 2) return;
  for (int i = 0; i < n; i++) x++;
  f(n / 2);
  f(n / 2);
}";

#[rstest]
#[case(SEARCH, "worst", "`key` is absent")]
#[case(SEARCH, "best", "`key` is the first item")]
#[case(INSERTION, "worst", "in reverse order")]
#[case(INSERTION, "best", "already sorted")]
fn each_case_names_an_input_that_reaches_it(
    #[case] text: &str,
    #[case] case: &str,
    #[case] input: &str,
) {
    let report = written(Analysis::write_text, &analysis(text), &[]);
    let opening = format!("The {case} case is reached when");
    let line = report.lines().find(|line| line.starts_with(&opening));
    assert!(line.is_some_and(|line| line.contains(input)), "{report}");
}

#[test]
fn a_bound_that_no_input_reaches_is_not_called_tight() {
    let analysis = analysis("for x in a:\n  if x > 0 and x < 0:\n    for y in a:\n      print(y)");
    assert_eq!(
        (analysis.time(), analysis.time_at_most()),
        (None, Some("n^2".into()))
    );
}

#[test]
fn recursive_code_shows_its_recurrence() {
    assert_eq!(
        analysis(HALVES).recurrence().as_deref(),
        Some("T(n) = 2T(n/2) + Θ(n)")
    );
}

#[rstest]
#[case::base_case("int f(int n) { return n == 1 ? 1 : f(n - 1); }", "n ≥ 1")]
#[case::index(
    "int f(int[] a) { int i = 0; while (a[i] != 7) i++; return i; }",
    "No item is read from outside its array"
)]
fn what_is_required_of_the_input_is_stated(#[case] text: &str, #[case] condition: &str) {
    let report = written(Analysis::write_text, &analysis(text), &[]);
    assert!(report.contains(condition), "{report}");
}
