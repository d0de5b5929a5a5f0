//! Points for style: what Clippy and rustfmt say of an answer, under the course's settings.

use std::process::Command;

use labs_course::source::{is_name, live_words, starts_with, tails, words};
use labs_course::{Lab, Result};
use serde::{Deserialize, Serialize};

use super::answer::Answer;
use super::clean_copy::{BuildInputs, CleanCopy};
use super::compile::Compiled;
use crate::harness::cargo::{Diagnostic, Target, supervision};
use crate::harness::isolation::Isolation;
use crate::harness::outcome::shorten;

/// What one tool gave for one part.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StyleResult {
    pub tool: String,
    pub points: f64,
    pub max: f64,
    /// Why it gave nothing.
    pub problem: String,
}

impl StyleResult {
    fn new(tool: &str, max: f64, problem: Option<String>) -> StyleResult {
        StyleResult {
            tool: tool.into(),
            points: if problem.is_none() { max } else { 0.0 },
            max,
            problem: problem.unwrap_or_default(),
        }
    }

    /// The results of a part that has not earned the right to any.
    pub fn unearned(part: &labs_course::Part) -> Vec<StyleResult> {
        let tools = [
            ("Clippy", part.clippy_points),
            ("rustfmt", part.rustfmt_points),
        ];
        let problem = || {
            Some("Style points are given only after the part passes at least one test.".to_string())
        };
        tools
            .into_iter()
            .filter(|it| it.1 > 0.0)
            .map(|(tool, max)| StyleResult::new(tool, max, problem()))
            .collect()
    }
}

/// Tells whether an `attribute` allows a lint that counts, or shows Clippy other code than the tests get.
fn silences_clippy(attribute: &[&str]) -> bool {
    let is_allowed_here = |at: usize| {
        let lints = attribute[at + 1..]
            .iter()
            .take_while(|word| ![")", "reason"].contains(word));
        let mut lints = lints.filter(|word| is_name(word));
        ["allow", "expect"].contains(&attribute[at]) && lints.any(|lint| *lint != "dead_code")
    };
    let is_condition = matches!(attribute.first(), Some(&("cfg" | "cfg_attr")));
    let asks_for_clippy = attribute
        .windows(2)
        .any(|two| two[0] == "clippy" && two[1] != ":");
    is_condition && asks_for_clippy || (0..attribute.len()).any(is_allowed_here)
}

fn silences_rustfmt(attribute: &[&str]) -> bool {
    attribute.contains(&"rustfmt_skip")
        || attribute.contains(&"rustfmt") && attribute.contains(&"skip")
}

impl<'a> CleanCopy<'a> {
    /// The result of each tool that gives points for `answer`, which is one of those in `compiled`.
    pub fn style(&mut self, compiled: &Compiled<'a>, answer: &Answer) -> Result<Vec<StyleResult>> {
        let (part, lab) = (answer.part, self.course.lab(&answer.part.lab)?);
        let mut results = Vec::new();
        if part.clippy_points > 0.0 {
            let problem = match self.silences(answer, silences_clippy) {
                _ if compiled.failures.contains_key(&part.name) => {
                    Some("It does not compile with your other files.".into())
                }
                None => self.clippy(compiled, lab, answer)?,
                found => found,
            };
            results.push(StyleResult::new("Clippy", part.clippy_points, problem));
        }
        if part.rustfmt_points > 0.0 {
            let mut problem = self.silences(answer, silences_rustfmt);
            for (path, source) in &answer.files {
                problem = problem.or(self.rustfmt(lab, path, source)?);
            }
            results.push(StyleResult::new("rustfmt", part.rustfmt_points, problem));
        }
        Ok(results)
    }

    /// Finds an attribute whose words `is_silencer` picks, and that the starter does not have.
    fn silences(&self, answer: &Answer, is_silencer: fn(&[&str]) -> bool) -> Option<String> {
        let starter: String = self.starters[&answer.part.name]
            .values()
            .flat_map(|it| words(it))
            .collect();
        answer.files.iter().find_map(|(path, source)| {
            let words = live_words(source);
            let line = tails(&words).find_map(|tail| {
                let openings = [&["#", "["][..], &["#", "!", "["]];
                let opening = openings.into_iter().find(|it| starts_with(tail, it))?;
                let rest = tail[opening.len()..].iter();
                let inside = rest.take_while(|word| word.depth > tail[0].depth);
                let inside = Vec::from_iter(inside.map(|word| word.text));
                let is_given = starter.contains(&(opening.concat() + &inside.concat()));
                (is_silencer(&inside) && !is_given).then_some(tail[0].line)
            })?;
            Some(format!("{path}, line {line}: this attribute turns the check off. Remove it, and fix what it hides."))
        })
    }

    fn clippy(
        &mut self,
        compiled: &Compiled<'a>,
        lab: &Lab,
        answer: &Answer,
    ) -> Result<Option<String>> {
        let build = self.build(
            &BuildInputs {
                is_plain: true,
                ..compiled.inputs.clone()
            },
            &[&lab.name],
            Target::Check,
        )?;
        if !build.is_whole {
            return Ok(Some(shorten(&build.cause_of_failure())));
        }
        // Code may be unused only because some other part is not written.
        let is_own = |said: &&Diagnostic| answer.has_error(said) && said.code != "dead_code";
        let findings: Vec<&Diagnostic> = build.warnings.iter().filter(is_own).collect();
        Ok(findings.first().map(|first| match findings.len() {
            1 => shorten(&first.rendered),
            count => format!(
                "{}\n\nThat is the first of {count} warnings.",
                shorten(&first.rendered)
            ),
        }))
    }

    fn rustfmt(&self, lab: &Lab, path: &str, source: &str) -> Result<Option<String>> {
        let (root, edition) = (&self.site.root, self.course.edition_of(lab));
        let mut rustfmt = Command::new(Isolation::tool(root, "rustfmt", "rustfmt")?);
        // A file's own line ends are not a matter of style.
        rustfmt.current_dir(root.join(&lab.folder)).args([
            "--edition",
            &edition,
            "--config",
            "newline_style=Unix",
        ]);
        let mut supervision = supervision(false, self.site.interrupt);
        (supervision.input, supervision.wall_limit) = (source, std::time::Duration::from_secs(60));
        let run = supervision.run(&mut rustfmt)?;
        if run.ending == crate::harness::process::Ending::Killed {
            return Err(labs_course::Error::Killed);
        }
        let same = source
            .split_inclusive('\n')
            .zip(run.stdout.split_inclusive('\n'))
            .take_while(|(a, b)| a == b);
        let line = same.count() + 1;
        Ok((run.stdout != source).then(|| {
            format!("{path}, line {line}: rustfmt would format this differently. Run `cargo fmt`.")
        }))
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("allow(clippy::all)", true)]
    #[case("allow(unused_variables)", true)]
    #[case("expect(dead_code, non_snake_case)", true)]
    #[case("cfg_attr(all(), allow(unused_mut))", true)]
    #[case("cfg(not(clippy))", true)]
    #[case("allow(dead_code, reason = \"for later\")", false)]
    #[case("cfg_attr(unix, warn(clippy::pedantic))", false)]
    #[case("derive(Debug)", false)]
    fn any_lint_that_counts_must_stay_on(#[case] attribute: &str, #[case] is_off: bool) {
        assert_eq!(silences_clippy(&words(attribute)), is_off);
    }
}
