//! `lab.toml`: what a lab crate asks of a student.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::part::Part;
use super::problem::{Problem, read_toml};
use super::trace::Trace;

/// Each format only adds keys, which a release that reads an earlier one would take for misspellings.
const FORMAT: u32 = 3;

/// The most that anything may be worth, or weigh.
const MOST_POINTS: f64 = 1e6;
const MOST_SECONDS: u64 = 3600;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lab {
    /// The name of its package.
    #[serde(skip)]
    pub name: String,
    /// Its folder with a closing `/`, or nothing if it is the root of the course.
    #[serde(skip)]
    pub folder: String,
    /// The other lab crates that it depends on, directly or not.
    #[serde(skip)]
    pub uses: Vec<String>,
    #[serde(rename = "format")]
    _format: Option<u32>,
    /// The points of its one part, where that has no `[[part]]`.
    points: Option<f64>,
    /// Its place in the course. Labs without one come last.
    pub number: Option<u32>,
    #[serde(default)]
    pub course: String,
    pub title: String,
    /// The subject of the e-mail that hands it in.
    pub subject: Option<String>,
    /// Whether tests of the student's own must be handed in.
    #[serde(default)]
    pub own_tests: bool,
    /// Whether its parts may use `unsafe`.
    #[serde(default, rename = "unsafe")]
    pub allows_unsafe: bool,
    /// Whether each of its tests gets a loopback network of its own.
    #[serde(default)]
    pub loopback: bool,
    /// The libraries that a student may add, each as `[dependencies]` would give it.
    #[serde(default)]
    pub crates: toml::Table,
    /// Of the data files that both open and hidden tests can reach, those that are handed out.
    pub open_data: Option<Vec<String>>,
    /// Further points, shared among its parts, for code that Clippy or rustfmt has nothing to say of.
    #[serde(default)]
    pub clippy_points: f64,
    #[serde(default)]
    pub rustfmt_points: f64,
    #[serde(default, rename = "part")]
    pub parts: Vec<Part>,
    #[serde(default, rename = "question")]
    pub questions: Vec<Question>,
    #[serde(default, rename = "output")]
    pub outputs: Vec<Output>,
    #[serde(default, rename = "trace")]
    pub traces: Vec<Trace>,
    /// The parts needed by each test, or group of tests, that is no part's.
    #[serde(default)]
    pub other_tests: BTreeMap<String, Vec<String>>,
}

/// A written question, which stands under `heading` in `ANSWERS.md`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    #[serde(skip)]
    pub lab: String,
    #[serde(skip)]
    file: String,
    pub name: String,
    pub heading: String,
    /// It is asked only with this part.
    pub part: Option<String>,
    #[serde(default)]
    pub points: f64,
}

/// A run of an example, whose output is handed in.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Output {
    pub title: String,
    pub example: String,
    #[serde(default)]
    pub arguments: Vec<String>,
    /// The parts that the example runs.
    pub parts: Vec<String>,
}

impl Lab {
    /// Reads the `lab.toml` of the lab `name`, which is in a folder of that name.
    pub fn parse(name: &str, text: &str) -> crate::error::Result<Lab> {
        let read = |problems: &mut _| Lab::read(name, &format!("{name}/"), text, problems);
        Problem::refuse(read).map(Option::unwrap)
    }

    /// Reads the `lab.toml` of the package `name`. What is wrong with it goes into `problems`.
    pub(super) fn read(
        name: &str,
        folder: &str,
        text: &str,
        problems: &mut Vec<Problem>,
    ) -> Option<Lab> {
        let file = format!("{folder}lab.toml");
        let read = read_toml::<Lab>(&file, text, FORMAT);
        let mut lab = read.map_err(|problem| problems.push(problem)).ok()?;
        (lab.name, lab.folder) = (name.into(), folder.into());
        match (lab.points, lab.parts.len()) {
            (Some(points), 0) => lab.parts.push(Part::worth(points)),
            (None, 0) if !text.contains("part") => {
                problems.push(Problem::in_file(
                    &file,
                    "it has no points; add a line such as `points = 10`",
                ));
            }
            (Some(_), _) => {
                let rule =
                    "`points` at the top is for a lab with no [[part]]; move it into its part";
                problems.push(Problem::with_word(&file, text, "points", rule));
            }
            (None, _) => {}
        }
        let is_only_part = lab.parts.len() == 1;
        for part in &mut lab.parts {
            (part.lab, part.lab_folder) = (name.into(), folder.into());
            if part.name.is_empty() && is_only_part {
                part.name = name.replace('-', "_");
            }
        }
        let answers = lab.answers_file();
        for question in &mut lab.questions {
            (question.lab, question.file) = (name.into(), answers.clone());
        }
        lab.share_style_points();

        let mistakes = lab.mistakes().into_iter();
        problems.extend(mistakes.map(|(name, rule)| {
            Problem::with_word(&file, text, &name, format!("in `{name}`, {rule}"))
        }));
        Some(lab)
    }

    /// Gives each part a share in proportion to its points, in whole hundredths.
    fn share_style_points(&mut self) {
        let whole: f64 = self.parts.iter().map(|part| part.points).sum();
        let mut so_far = 0.0;
        for part in &mut self.parts {
            let up_to = |points: f64, all: f64| {
                (100.0 * all * points / whole.max(f64::MIN_POSITIVE)).round()
            };
            let share = |all| (up_to(so_far + part.points, all) - up_to(so_far, all)) / 100.0;
            (part.clippy_points, part.rustfmt_points) =
                (share(self.clippy_points), share(self.rustfmt_points));
            so_far += part.points;
        }
    }

    /// The parts and questions whose values are of the right type but break a rule, with the rule.
    fn mistakes(&self) -> Vec<(String, &'static str)> {
        let mut mistakes = Vec::new();
        let mut require = |name: &str, holds: bool, rule: &'static str| {
            if !holds {
                mistakes.push((name.to_string(), rule));
            }
        };
        let are_points = |points: &f64| (0.0..=MOST_POINTS).contains(points);
        let points_rule = "points must be from 0 to a million";
        require(
            "clippy_points",
            are_points(&self.clippy_points),
            points_rule,
        );
        require(
            "rustfmt_points",
            are_points(&self.rustfmt_points),
            points_rule,
        );
        for question in &self.questions {
            require(&question.name, are_points(&question.points), points_rule);
        }
        for part in &self.parts {
            let points = [part.points, part.bonus, part.own_tests_points];
            require(&part.name, points.iter().all(are_points), points_rule);
            require(
                &part.name,
                (1..=MOST_SECONDS).contains(&part.seconds),
                "seconds must be from 1 to 3600",
            );
            require(
                &part.name,
                part.weights.values().all(are_points),
                "a weight must be from 0 to a million",
            );
            require(
                &part.name,
                part.files
                    .iter()
                    .all(|path| path.starts_with("src/") && !path.contains("..") || path == "src"),
                "`files` takes files and folders of the crate's `src`, such as \"src/lib.rs\"",
            );
            require(
                &part.name,
                part.forbidden
                    .iter()
                    .all(|path| path.trim_end_matches('*').split("::").all(is_name)),
                "`forbid` takes names such as \"LinkedList\", \"std::thread\" or \"sort*\"",
            );
            require(
                &part.name,
                part.own_tests_points == 0.0 || self.own_tests,
                "`own_tests_points` needs `own_tests = true` at the top of the file",
            );
        }
        mistakes
    }

    /// The path in the course of what is `inner` in this crate.
    pub fn path(&self, inner: &str) -> String {
        format!("{}{inner}", self.folder)
    }

    /// The path in this crate of what is `path` in the course, if that is below its folder.
    pub fn inner<'a>(&self, path: &'a str) -> Option<&'a str> {
        path.strip_prefix(&self.folder)
    }

    pub fn file(&self) -> String {
        self.path("lab.toml")
    }

    pub fn manifest_file(&self) -> String {
        self.path("Cargo.toml")
    }

    /// The folder of its faulty solutions.
    pub fn faults_folder(&self) -> String {
        self.path("faults/")
    }

    /// The folder of its hand-written starters, which is laid out as `src/` is.
    pub fn starters_folder(&self) -> String {
        self.path("starters/")
    }

    /// Tells whether `path` is a fault or a hand-written starter. Neither is compiled or handed
    /// out where it stands.
    pub fn is_kept_back(&self, path: &str) -> bool {
        path.starts_with(&self.faults_folder()) || path.starts_with(&self.starters_folder())
    }

    pub fn answers_file(&self) -> String {
        self.path("ANSWERS.md")
    }

    pub fn own_tests_file(&self) -> String {
        self.path("tests/mine.rs")
    }

    /// Tells whether `path` is Rust in this lab's `tests/`, and not the student's own.
    pub fn is_test_source(&self, path: &str) -> bool {
        let is_in_tests = self.inner(path).is_some_and(|it| it.starts_with("tests/"));
        is_in_tests && path.ends_with(".rs") && path != self.own_tests_file()
    }

    /// Tells whether `path` is the file that declares the modules of `tests/parts`.
    pub fn is_test_root(&self, path: &str) -> bool {
        ["parts.rs", "parts/main.rs"]
            .iter()
            .any(|root| path == self.path(&format!("tests/{root}")))
    }

    /// Every part that `lab.toml` refers to.
    pub fn mentioned_parts(&self) -> impl Iterator<Item = &String> {
        let needs = self.parts.iter().flat_map(|part| &part.needs);
        needs
            .chain(self.questions.iter().flat_map(|question| &question.part))
            .chain(self.outputs.iter().flat_map(|output| &output.parts))
            .chain(self.traces.iter().flat_map(|trace| &trace.parts))
            .chain(self.other_tests.values().flatten())
    }
}

impl Question {
    pub fn file(&self) -> String {
        self.file.clone()
    }
}

pub(super) fn is_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("format = 4\nanything = true", "update labs")]
    #[case("title = 'T'", "it has no points")]
    #[case(
        "title = 'T'\n[[part]]\npoints = 1\nfiles = ['lib.rs']",
        "`files` takes"
    )]
    #[case(
        "format = 1\ntitle = 'T'\n[[part]]\nname = 'a'\npionts = 1",
        "unknown field `pionts`"
    )]
    #[case(
        "format = 1\ntitle = 'T'\n[[part]]\nname = 'a'\npoints = -1",
        "from 0 to"
    )]
    #[case(
        "format = 1\ntitle = 'T'\n[[part]]\nname = 'a'\npoints = 1\nforbid = ['.sort()']",
        "in `a`, `forbid` takes names"
    )]
    #[case(
        "format = 1\ntitle = 'T'\n[[part]]\nname = 'a'\npoints = 1\nown_tests_points = 1",
        "needs `own_tests = true`"
    )]
    fn a_mistake_is_named(#[case] text: &str, #[case] expected: &str) {
        let message = Lab::parse("demo", text).unwrap_err().to_string();
        assert!(
            message.starts_with("demo/lab.toml:") && message.contains(expected),
            "{message}"
        );
    }

    #[test]
    fn the_shares_of_the_points_for_style_add_up() {
        let parts = ["a", "b", "c"].map(|name| format!("{{ name = '{name}', points = 1 }}"));
        let text = format!(
            "title = 'T'\nclippy_points = 1\npart = [{}]",
            parts.join(", ")
        );
        let parts = Lab::parse("demo", &text).unwrap().parts;
        assert_eq!(
            Vec::from_iter(parts.iter().map(|it| it.clippy_points)),
            [0.33, 0.34, 0.33]
        );
    }
}
