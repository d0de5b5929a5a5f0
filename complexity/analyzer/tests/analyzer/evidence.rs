//! A Θ needs evidence, and the working must be true.

use complexity_analyzer::{Analysis, Verdict};
use rstest::rstest;

use crate::support::{analysis, entries, written};

#[test]
#[ignore = "slow unless the analyser is optimised"]
fn no_class_is_said_without_evidence() {
    let mut faults = Vec::new();
    for (heading, text) in entries("evidence.txt") {
        let found = analysis(&text);
        let said = match (found.verdict(), found.time(), found.time_at_most()) {
            (Verdict::Diverges, ..) => "diverges".into(),
            (_, Some(time), _) => time,
            (.., Some(bound)) => format!("O({bound})"),
            _ => "unknown".into(),
        };
        // The third column, where there is one, is never a Θ.
        let weaker = heading
            .get(2)
            .filter(|said| said.starts_with("O(") || *said == "unknown");
        if said != *weaker.unwrap_or(&heading[1]) {
            faults.push(format!("{heading:?}: {said}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn an_input_that_is_turned_away_is_no_best_case() {
    let found =
        analysis("def f(a):\n  if a[0] > 0:\n    raise ValueError()\n  for x in a:\n    print(x)");
    assert_eq!((found.time(), found.best()), (Some("n".into()), None));
}

const EUCLID: &str = "def gcd(a, b):\n  while b:\n    a, b = b, a % b\n  return a\nprint(gcd(int(input()), int(input())))";
const POINTER: &str = "int f(int a[], int n) {
  int count = 0, j = 0;
  for (int i = 0; i < n; i++)
    while (j < n && a[j] >= a[i]) { count++; j++; }
  return count;
}";
const ROOT: &str = "for (i = 0; i < n; i++)\n  if (a[i] > 0)\n    for (j = 0; j * j < n; j++) c++;";
const MERGE: &str = "void merge(int a[], int b[], int l, int m, int r) {
  int i = l, j = m, k = l;
  while (i < m && j < r) { if (a[i] <= a[j]) b[k++] = a[i++]; else b[k++] = a[j++]; }
  while (i < m) b[k++] = a[i++];
  while (j < r) b[k++] = a[j++];
}";
const ROWS: &str = "for row in a:\n  for x in row:\n    print(x)";
const CAPPED: &str = "t = 0\nfor x in a:\n  t += x * x + 1\n  if t > 10 ** 15:\n    break";

#[rstest]
#[case::euclid(EUCLID, "`b` is a Fibonacci number, and `a` is the next one")]
#[case::pointer(
    POINTER,
    "raises j, which is still at most n after each pass, and rises by O(n)"
)]
#[case::square(ROOT, "starts with j² < n")]
#[case::kind_of_evidence(ROOT, "rests on these runs, and not on a proof")]
#[case::first_part(MERGE, "n is `m − l`,")]
#[case::second_part(MERGE, "m is `r − m`,")]
#[case::rows(ROWS, "m is the number of items in all the rows of a")]
#[case::full_table(ROWS, "with p items in each row, m is n p, so the time is Θ(n p)")]
#[case::threshold(CAPPED, "a value has yet to pass a limit near 1000000000000000")]
fn the_working_gives_the_real_reason(#[case] text: &str, #[case] reason: &str) {
    let report = written(Analysis::write_text, &analysis(text), &[]);
    assert!(report.contains(reason), "{report}");
}
