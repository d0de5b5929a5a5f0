//! A record of every answer to the named texts. It shows a lost formula or bound, which the labels
//! in the data do not: it is the analyzer's own output, and so says nothing of what is right.

use crate::support::{analysis, entries};

const FILES: [&str; 8] = [
    "algorithms/budgets",
    "algorithms/counters",
    "algorithms/data",
    "algorithms/library",
    "algorithms/recursion",
    "algorithms/whole",
    "costs",
    "textbook",
];

/// The columns are the JSON keys `time`, `best`, `time_at_most`, `theta` and `formula`.
#[test]
#[ignore = "slow unless the analyser is optimised"]
fn no_answer_changes_unseen() {
    let mut lines = Vec::new();
    for file in FILES {
        for (heading, text) in entries(&format!("{file}.txt")) {
            let found = analysis(&text);
            let answers = [
                found.time(),
                found.best(),
                found.time_at_most(),
                found.theta(),
                found.formula(),
            ];
            let answers = answers
                .map(|answer| answer.unwrap_or("-".into()))
                .join(" | ");
            let file = file.trim_start_matches("algorithms/");
            lines.push(format!("{file}/{} | {answers}", heading[0]));
        }
    }
    insta::assert_snapshot!(lines.join("\n"));
}
