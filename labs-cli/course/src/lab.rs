//! `lab.toml`: what a lab crate asks of a student.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::problem::{Problem, read_toml};
use super::trace::Trace;

/// Format 2 only adds keys, which a release that reads format 1 would take for misspellings.
const FORMAT: u32 = 2;

/// The most that anything may be worth, or weigh.
const MOST_POINTS: f64 = 1e6;
const MOST_SECONDS: u64 = 3600;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lab {
    /// The name of the crate, and of its folder.
    #[serde(skip)]
    pub name: String,
    /// The other lab crates that it depends on.
    #[serde(skip)]
    pub uses: Vec<String>,
    #[serde(rename = "format")]
    _format: u32,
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
    #[serde(rename = "part")]
    pub parts: Vec<Part>,
    #[serde(default, rename = "question")]
    pub questions: Vec<Question>,
    #[serde(default, rename = "output")]
    pub outputs: Vec<Output>,
    #[serde(default, rename = "trace")]
    pub traces: Vec<Trace>,
    /// The parts needed by each test module that is not itself a part's.
    #[serde(default)]
    pub other_tests: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Part {
    #[serde(skip)]
    pub lab: String,
    /// Whether its main file is `src/<name>/mod.rs`.
    #[serde(skip)]
    pub(super) starts_in_folder: bool,
    pub name: String,
    pub points: f64,
    /// Extra points, shared among its ignored tests.
    #[serde(default)]
    pub bonus: f64,
    /// The processor time that each of its tests may take.
    #[serde(default = "one")]
    pub seconds: u64,
    /// The parts that it is built on. Once the course is loaded, this includes theirs.
    #[serde(default)]
    pub needs: Vec<String>,
    #[serde(default)]
    pub hints: Vec<String>,
    /// The names that its code may not use.
    #[serde(default, rename = "forbid")]
    pub forbidden: Vec<String>,
    /// By the name of a test, or of a group of tests, within the part's module.
    #[serde(default)]
    pub weights: BTreeMap<String, f64>,
    /// Further points, shared among the faults that the student's own tests should catch.
    #[serde(default)]
    pub own_tests_points: f64,
}

fn one() -> u64 {
    1
}

/// A written question, which stands under `heading` in `ANSWERS.md`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    #[serde(skip)]
    pub lab: String,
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
    /// Reads the `lab.toml` of the lab `name`.
    pub fn parse(name: &str, text: &str) -> crate::error::Result<Lab> {
        Problem::refuse(|problems| Lab::read(name, text, problems)).map(Option::unwrap)
    }

    /// Reads the `lab.toml` of the lab `name`. What is wrong with it goes into `problems`.
    pub(super) fn read(name: &str, text: &str, problems: &mut Vec<Problem>) -> Option<Lab> {
        let file = format!("{name}/lab.toml");
        let read = read_toml::<Lab>(&file, text, FORMAT);
        let mut lab = read.map_err(|problem| problems.push(problem)).ok()?;
        lab.name = name.into();
        for part in &mut lab.parts {
            part.lab = name.into();
        }
        for question in &mut lab.questions {
            question.lab = name.into();
        }

        let mistakes = lab.mistakes().into_iter();
        problems.extend(mistakes.map(|(name, rule)| {
            Problem::with_word(&file, text, &name, format!("in `{name}`, {rule}"))
        }));
        Some(lab)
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
                part.weights.values().all(|it| are_points(it) && *it > 0.0),
                "a weight must be above 0, and at most a million",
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

    pub fn file(&self) -> String {
        format!("{}/lab.toml", self.name)
    }

    /// The folder of its faulty solutions.
    pub fn faults_folder(&self) -> String {
        format!("{}/faults/", self.name)
    }

    /// The folder of its hand-written starters, which is laid out as `src/` is.
    pub fn starters_folder(&self) -> String {
        format!("{}/starters/", self.name)
    }

    /// Tells whether `path` is a fault or a hand-written starter. Neither is compiled or handed
    /// out where it stands.
    pub fn is_kept_back(&self, path: &str) -> bool {
        path.starts_with(&self.faults_folder()) || path.starts_with(&self.starters_folder())
    }

    pub fn answers_file(&self) -> String {
        format!("{}/ANSWERS.md", self.name)
    }

    pub fn own_tests_file(&self) -> String {
        format!("{}/tests/mine.rs", self.name)
    }

    /// Tells whether `path` holds some of this lab's graded tests.
    pub fn is_test_source(&self, path: &str) -> bool {
        let rest = path.strip_prefix(&format!("{}/tests/parts", self.name));
        rest.is_some_and(|rest| rest == ".rs" || rest.starts_with('/') && rest.ends_with(".rs"))
    }

    /// Tells whether `path` is the file that declares this lab's test modules.
    pub fn is_test_root(&self, path: &str) -> bool {
        ["parts.rs", "parts/main.rs"]
            .iter()
            .any(|root| path == format!("{}/tests/{root}", self.name))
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
        format!("{}/ANSWERS.md", self.lab)
    }
}

impl Part {
    /// Its main file.
    pub fn file(&self) -> String {
        match self.starts_in_folder {
            true => self.folder() + "mod.rs",
            false => format!("{}/src/{}.rs", self.lab, self.name),
        }
    }

    /// The folder of its other files, with a closing `/`.
    pub fn folder(&self) -> String {
        format!("{}/src/{}/", self.lab, self.name)
    }

    /// Tells whether `path` is one of its files, or would be.
    pub fn owns(&self, path: &str) -> bool {
        path == self.file() || path.starts_with(&self.folder())
    }

    /// Where a starter for its file `path` is written by hand.
    pub fn hand_written_file(&self, path: &str) -> String {
        path.replacen("/src/", "/starters/", 1)
    }

    /// The weight of the test with the full name `test`.
    pub fn weight(&self, test: &str) -> f64 {
        let covering = self
            .weights
            .iter()
            .filter(|(key, _)| self.covers(key, test));
        let closest = covering.max_by_key(|(key, _)| key.len());
        closest.map_or(1.0, |(_, weight)| *weight)
    }

    /// Tells whether `key`, of its weights, names `test` or a group that holds it.
    pub fn covers(&self, key: &str, test: &str) -> bool {
        format!("{test}::").starts_with(&format!("{}::{key}::", self.name))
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
    #[case("format = 3\nanything = true", "update labs")]
    #[case("title = 'T'\npart = []", "missing field `format`")]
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

    #[rstest]
    #[case("a::big", 3.0)]
    #[case("a::big::case_1", 3.0)]
    #[case("a::big::case_2", 5.0)]
    #[case("a::bigger", 1.0)]
    fn a_test_has_the_weight_that_names_it_most_closely(#[case] test: &str, #[case] weight: f64) {
        let part = "name = 'a'\npoints = 1\nweights = { big = 3, 'big::case_2' = 5 }";
        assert_eq!(toml::from_str::<Part>(part).unwrap().weight(test), weight);
    }
}
