//! Text past the limits is refused or unknown: never a crash, even on a stack as small as Windows'.

use complexity_analyzer::{Analysis, MAX_BYTES, Point, analyze};
use rstest::rstest;

use crate::support::{analysis, count, written};

/// The error or the report, from a thread with a stack of 1 MB.
fn outcome(text: String) -> String {
    let report = move || {
        analyze(&text).map_or_else(
            |error| error.to_string(),
            |analysis| written(Analysis::write_text, &analysis, &[3]),
        )
    };
    std::thread::Builder::new()
        .stack_size(1 << 20)
        .spawn(report)
        .unwrap()
        .join()
        .unwrap()
}

fn nest(depth: usize, bound: fn(usize) -> String) -> String {
    (1..=depth)
        .map(|k| format!("for (int x{k} = 0; x{k} < {}; x{k}++) ", bound(k)))
        .collect::<String>()
        + "c++;"
}

#[rstest]
#[case::long(" ".repeat(MAX_BYTES + 1), "over the limit")]
#[case::brackets("(".repeat(9000), "nested more than")]
#[case::branches("if (n) ".repeat(5000) + "c++;", "nested more than")]
#[case::deepest_branches("if (n) ".repeat(45) + "while (n > 0) n--;", "Θ(n)")]
#[case::python_branches("if n: c = 1\n".to_string() + &"elif n: c = 1\n".repeat(3000), "nested more than")]
#[case::loops(nest(13, |_| "n".into()), "nested more than 12")]
#[case::deepest_loops(nest(12, |_| "n".into()), "Θ(n¹²)")]
#[case::many_cases(nest(9, |k| if k == 1 { "n".into() } else { format!("(x{} * 5 + n) / 7", k - 1) }), "limit on work")]
#[case::long_sum(format!("while (n > {}1) n--;", "1 + ".repeat(900)), "too long")]
#[case::signs(format!("while (n > {}1) n--;", "!".repeat(100)), "Θ(n)")]
#[case::assignments("x = ".repeat(5000) + "1; while (x < n) x++;", "too long")]
#[case::statements("c++;".repeat(9000), "over the limit")]
#[case::huge_power("for (i = 0; i < n + (1 << 999999999); i++) c++;".into(), "limit on work")]
#[ignore = "slow unless the analyser is optimised"]
fn text_past_a_limit_is_turned_away(#[case] text: String, #[case] expected: &str) {
    let outcome = outcome(text);
    assert!(outcome.contains(expected), "{outcome}");
}

#[test]
fn a_sum_that_is_too_long_is_not_added_up() {
    let harmonic = analysis("for (i = 1; i <= n; i++) for (j = 0; j < n; j += i) c++;");
    assert_eq!(count(&harmonic, "10^18"), "TooMuchWork");
}

#[rstest]
#[case("1_000", Ok("1000"))]
#[case("2e3", Ok("2000"))]
#[case("2^10x3", Ok("1024x3"))]
#[case("-1", Err("not a size"))]
#[case("1.5", Err("not a size"))]
#[case("", Err("not a size"))]
#[case("000", Err("commas separate"))]
#[case("9^999999999", Err("over the limit"))]
fn sizes_are_read_as_people_write_them(#[case] text: &str, #[case] expected: Result<&str, &str>) {
    match (text.parse::<Point>(), expected) {
        (Ok(point), Ok(expected)) => assert_eq!(point.to_string(), expected),
        (Err(error), Err(expected)) => assert!(error.to_string().contains(expected), "{error}"),
        (found, _) => panic!("{found:?}"),
    }
}
