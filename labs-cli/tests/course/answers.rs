//! Runs `cargo test -p CRATE PART` on right and wrong answers, as an instructor would.

use std::fs;

use serde::Deserialize;

use crate::desk::Desk;
use crate::solutions::{lab_of, repository, solution};

#[derive(Deserialize)]
struct Answers {
    right: Vec<Answer>,
    wrong: Vec<Answer>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Answer {
    name: String,
    part: String,
    base: Option<String>,
    text: Option<String>,
    #[serde(default)]
    edits: Vec<(String, String)>,
}

impl Answer {
    fn source(&self, model: &str) -> String {
        let here = repository().join("labs-cli/tests/course");
        let base = self
            .base
            .as_ref()
            .map(|name| fs::read_to_string(here.join(name)).unwrap());
        let mut source = base.or(self.text.clone()).unwrap_or(model.into());
        for (old, new) in &self.edits {
            assert!(
                source.contains(old),
                "{}: nothing to edit in {old:?}",
                self.name
            );
            source = source.replace(old, new);
        }
        source
    }
}

#[test]
#[ignore = "slow: compiles each answer"]
fn the_tests_accept_right_answers_and_reject_wrong_ones() {
    let answers: Answers = toml::from_str(include_str!("answers.toml")).unwrap();
    let desk = Desk::new("--solved location,knights,queens,complexity");
    let right = answers.right.iter().map(|answer| (answer, true));
    let mut misjudged = Vec::new();
    for (answer, is_right) in right.chain(answers.wrong.iter().map(|answer| (answer, false))) {
        let (part, model) = (&answer.part, solution(&answer.part));
        desk.write(part, answer.source(&model));
        let run = desk.cargo(&format!("test --test parts -p {} {part}", lab_of(part)));
        desk.write(part, model);

        // An answer that does not compile would be rejected for the wrong reason.
        let verdict = if is_right {
            "test result: ok"
        } else {
            "test result: FAILED"
        };
        if !run.stdout.contains(verdict) {
            misjudged.push(format!("{}, {}:\n{run}", answer.part, answer.name));
        }
    }
    assert!(misjudged.is_empty(), "{}", misjudged.join("\n"));
}
