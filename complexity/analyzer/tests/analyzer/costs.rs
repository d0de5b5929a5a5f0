//! Costs that are not written as loops: the library's, and those of calls, closures and classes.

use complexity_analyzer::{Analysis, Verdict, analyze};
use rstest::rstest;

use crate::support::{analysis, count, demanded, entries, table, worst, written};

#[test]
#[ignore = "slow unless the analyser is optimised"]
fn hidden_costs_get_their_time() {
    let mut faults = Vec::new();
    for (heading, text) in entries("costs.txt") {
        let analysis = analysis(&text);
        faults.extend(crate::space::fault("costs", &heading[0], &analysis));
        if worst(&analysis) != demanded(&heading[1]) {
            faults.push(format!("{heading:?}: {:?}, {analysis:?}", worst(&analysis)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "slow unless the analyser is optimised"]
fn what_is_easy_to_misread_gets_its_time() {
    let fault = |(text, expected): (String, String)| {
        let found = analyze(&text).ok().map(|analysis| worst(&analysis));
        let wanted = (!expected.ends_with(" !")).then(|| demanded(&expected));
        (found != wanted).then(|| format!("{text}\nis {expected}, not {found:?}"))
    };
    let faults: Vec<_> = table("misreads.txt")
        .into_iter()
        .filter_map(fault)
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[rstest]
#[case::no_test_on_data("for i in range(n):\n  print('*' * i)", Some("n^2"))]
#[case::test_guards_one_step("for x in a:\n  if x > 0:\n    c += 1", Some("n"))]
#[case::a_sort_may_be_faster("def f(a):\n  a.sort()", None)]
fn the_best_case_is_the_worst_unless_data_can_change_it(
    #[case] text: &str,
    #[case] best: Option<&str>,
) {
    assert_eq!(analysis(text).best().as_deref(), best);
}

#[test]
fn any_parameter_can_be_a_size() {
    let analysis = analysis("void f(int a, int b) { while (a > b) a--; }");
    assert_eq!(
        [count(&analysis, "10x3"), count(&analysis, "3x10")],
        ["7", "0"]
    );
}

#[test]
fn an_unknown_cost_leaves_the_counts_but_no_time() {
    let analysis = analysis("import re\nfor i in range(n):\n  re.match(pattern, text)");
    assert_eq!(
        (analysis.verdict(), analysis.time(), count(&analysis, "7")),
        (Verdict::Unknown, None, "7".into())
    );
}

#[rstest]
#[case(
    "a.sort()",
    "`a.sort()` on a list or array takes k log k steps for k items"
)]
#[case(
    "d = {}\nfor i in range(n): d[i] = 0",
    "on a hash map takes one step, on average"
)]
#[case(
    "for x in a: b = a[:]",
    "`a[:]` takes one step for each item of its result"
)]
fn the_working_names_each_cost(#[case] text: &str, #[case] sentence: &str) {
    let report = written(Analysis::write_text, &analysis(text), &[]);
    assert!(report.contains(sentence), "{report}");
}
