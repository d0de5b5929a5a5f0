//! Runs `cargo test -p CRATE PART` on right and wrong answers, as an instructor would.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde::Deserialize;

const LABS: [&str; 4] = ["location", "knights", "queens", "complexity"];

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
        let here = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/answers");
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

fn solved_workspace() -> PathBuf {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("answers");
    fs::create_dir_all(&root).unwrap();
    let status = Command::new("sh")
        .arg("-c")
        .arg("cd .. && git ls-files | cpio -pdmu \"$0\"")
        .arg(&root)
        .status()
        .unwrap();
    assert!(status.success());
    root
}

fn cargo_test(root: &Path, arguments: &[&str]) -> Output {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root).env("INSTA_UPDATE", "no");
    cargo
        .args(["test", "--test", "parts"])
        .args(arguments)
        .output()
        .unwrap()
}

#[test]
#[ignore = "slow: compiles each answer"]
fn the_tests_accept_right_answers_and_reject_wrong_ones() {
    let answers: Answers = toml::from_str(include_str!("answers.toml")).unwrap();
    let root = solved_workspace();
    let right = answers.right.iter().map(|answer| (answer, true));
    let mut misjudged = Vec::new();
    for (answer, is_right) in right.chain(answers.wrong.iter().map(|answer| (answer, false))) {
        let file = |lab: &str| root.join(format!("{lab}/src/{}.rs", answer.part));
        let lab = LABS.into_iter().find(|lab| file(lab).exists()).unwrap();
        let model = fs::read_to_string(file(lab)).unwrap();
        fs::write(file(lab), answer.source(&model)).unwrap();
        let run = cargo_test(&root, &["-p", lab, &answer.part]);
        fs::write(file(lab), model).unwrap();

        // An answer that does not compile would be rejected for the wrong reason.
        let verdict = if is_right {
            "test result: ok"
        } else {
            "test result: FAILED"
        };
        let output = String::from_utf8_lossy(&run.stdout) + String::from_utf8_lossy(&run.stderr);
        if !output.contains(verdict) {
            misjudged.push(format!("{}, {}:\n{output}", answer.part, answer.name));
        }
    }
    assert!(misjudged.is_empty(), "{}", misjudged.join("\n"));
}
