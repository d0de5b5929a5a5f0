//! Where a test panicked outside a part's own files, finds the line of the part that led there.

use labs_course::{Result, Test};

use super::answer::Answer;
use super::clean_copy::{BuildInputs, CleanCopy};
use super::compile::Compiled;
use super::run::Launch;
use crate::harness::cargo::Target;
use crate::harness::outcome::Outcome;
use crate::harness::panic::is_in_tests;
use crate::harness::suite::arguments_for;

/// The time that it may take to turn a backtrace into lines.
const MORE_SECONDS: u64 = 3;

impl<'a> CleanCopy<'a> {
    /// Adds that line to each of `outcomes`, which `tests` had for `answer` in `compiled`.
    pub fn name_callers(
        &mut self,
        compiled: &Compiled<'a>,
        answer: &Answer,
        tests: &[Test],
        outcomes: &mut [Outcome],
    ) -> Result<()> {
        let is_elsewhere = |outcome: &&mut Outcome| {
            let file = outcome.panicked_in.as_ref().filter(|_| !outcome.passed());
            file.is_some_and(|file| !answer.files.contains_key(file) && !is_in_tests(file))
        };
        let outcomes: Vec<&mut Outcome> = outcomes.iter_mut().filter(is_elsewhere).collect();
        if outcomes.is_empty() {
            return Ok(());
        }
        let lab = self.course.lab(&answer.part.lab)?;
        // Line numbers make a build slower, so grading has them only now.
        let rebuilt;
        let build = match self.site.isolation.is_grading {
            true => {
                rebuilt = self.build(
                    &BuildInputs {
                        has_lines: true,
                        ..compiled.inputs.clone()
                    },
                    &[&lab.name],
                    Target::Tests,
                )?;
                &rebuilt
            }
            false => &compiled.build,
        };
        for outcome in outcomes {
            let test = tests.iter().find(|test| test.name == outcome.test);
            let program =
                test.and_then(|test| build.tests.get(&(lab.name.clone(), test.suite.clone())));
            let Some((test, program)) = test.zip(program) else {
                continue;
            };
            let launch = Launch {
                arguments: &arguments_for(&test.name_in_suite),
                seconds: answer.part.seconds + MORE_SECONDS,
                limits_prints: true,
                is_test: true,
                shows_backtrace: true,
                ..Launch::default()
            };
            let stderr = self.run(build, lab, program, launch)?.finished.stderr;
            if let Some(place) = first_frame_in(&stderr, answer.files.keys()) {
                outcome.explanation +=
                    &format!("\n\nYour call that led to this panic is at {place}.");
            }
        }
        Ok(())
    }
}

/// The innermost frame of the first backtrace in `stderr` that is in one of `files`, as `file:line`.
fn first_frame_in<'a>(
    stderr: &str,
    files: impl Iterator<Item = &'a String> + Clone,
) -> Option<String> {
    let backtrace = stderr.split("stack backtrace:").nth(1)?.replace('\\', "/");
    backtrace.lines().find_map(|line| {
        let (path, numbers) = line.trim().strip_prefix("at ")?.rsplit_once(".rs:")?;
        let file = files
            .clone()
            .find(|file| format!("/{path}.rs").ends_with(&format!("/{file}")))?;
        let line: u32 = numbers.split(':').next()?.parse().ok()?;
        Some(format!("{file}:{line}"))
    })
}
