//! Grades the solutions, the starters and the faults, as if students had handed them in.

use std::collections::{BTreeMap, BTreeSet};

use labs_course::{Course, Error, Fault, Part, Problem, Result, Sources, Test};
use labs_handout::starter_files;
use labs_runner::harness::outcome::Status;

use super::places::{WARNS, at_diagnostic, at_test};
use crate::Trial;

/// Points are given to two decimal places.
const ROUNDING: f64 = 0.01;

const IF_SANDBOX: &str = "\n    If it needs sockets, put `loopback = true` in lab.toml. To audit and grade with no \
                          sandbox, add --no-sandbox.";

const IF_REMOVED: &str =
    "\n    If a right answer removes words, list them under the part's `may_remove`.";

/// The parts in `unblanked` have no starter, and the handout of each lab in `broken` has those errors.
pub(super) fn run(
    course: &Course,
    sandboxed: bool,
    unblanked: &BTreeSet<String>,
    mut broken: BTreeMap<String, Vec<Problem>>,
    progress: &dyn Fn(&str),
    problems: &mut Vec<Problem>,
) -> Result<()> {
    if course.parts().next().is_none() {
        return Ok(());
    }
    progress("Grading the solutions");
    // The code is the author's own, so the sandbox matters only for doing as grading does.
    let trial = match Trial::new(course, sandboxed) {
        Err(Error::NoSandbox(_)) => Trial::new(course, false),
        trial => trial,
    };
    let trial = match trial {
        Err(error @ (Error::File { .. } | Error::System(_))) => {
            problems.push(error.into());
            problems.extend(broken.into_values().flatten());
            return Ok(());
        }
        trial => trial?,
    };
    let mut auditor = Auditor {
        course,
        trial,
        problems,
    };
    let mut parts: Vec<&Part> = course.parts().collect();
    for part in parts.extract_if(.., |part| !auditor.trial.has_tests(part)) {
        if !course.hand_written(part).is_empty() && !unblanked.contains(&part.name) {
            let text = format!(
                "`{}` has no graded tests, and its starter compiles; write a test, or a starter that does not compile",
                part.name
            );
            auditor
                .problems
                .push(course.problem_with(course.lab(&part.lab)?, &part.name, text));
        }
    }
    let passing = auditor.solutions(&parts)?;
    let mut exercises = Vec::new();
    for &part in parts.iter().filter(|part| !unblanked.contains(&part.name)) {
        progress(&format!("Grading the starter of {}", part.name));
        if auditor.starter(part, broken.contains_key(&part.lab))? {
            exercises.push(&part.lab);
        }
        if passing.iter().any(|it| it.name == part.name) && unblanked.is_empty() {
            auditor.needs(part)?;
        }
    }
    broken.retain(|lab, _| !exercises.contains(&lab));
    auditor.problems.extend(broken.into_values().flatten());
    progress("Grading the faults");
    auditor.faults(&passing)
}

struct Auditor<'a, 'b> {
    course: &'a Course,
    trial: Trial<'a>,
    problems: &'b mut Vec<Problem>,
}

impl<'a> Auditor<'a, '_> {
    /// Gives the parts whose solutions pass.
    fn solutions(&mut self, parts: &[&'a Part]) -> Result<Vec<&'a Part>> {
        let (course, mut passing) = (self.course, Vec::new());
        for (&part, result) in parts.iter().zip(self.trial.run(&Sources::new(), parts)?) {
            let lab = course.lab(&part.lab)?;
            let mut found = Vec::new();
            for outcome in result.outcomes.iter().filter(|outcome| !outcome.passed()) {
                let cause = outcome.explanation.replace('\n', "\n    ");
                let mut text = format!(
                    "the solution in {} fails `{}`:\n    {cause}",
                    part.file(),
                    outcome.test
                );
                if outcome.met_sandbox {
                    text += IF_SANDBOX;
                } else if outcome.test == Test::compile_test(part).name {
                    text += IF_REMOVED;
                }
                found.push(self.at_test(part, &outcome.test, text)?);
            }
            if let Some(violation) = self.trial.violation(part, &course.sources(part)) {
                let text = format!(
                    "a student's copy of this solution would be refused: {}",
                    violation.reason
                );
                found.push(Problem::at(&violation.file, violation.line, text));
            } else if result.status == Status::Passed {
                passing.push(part);
                for problem in self.trial.style_problems(part)? {
                    let text = format!(
                        "the solution does not earn its points for style:\n    {}",
                        problem.replace('\n', "\n    ")
                    );
                    found.push(Problem::in_file(&part.file(), text));
                }
                if result.bonus + ROUNDING < part.bonus {
                    let text = format!(
                        "the solution of `{}` earns {} of its {} bonus points; each of its #[ignore] tests must pass in one second",
                        part.name, result.bonus, part.bonus
                    );
                    found.push(course.problem_with(lab, &part.name, text));
                }
            } else if found.is_empty() {
                let text = format!(
                    "the solution is graded as {}. {}",
                    result.status.in_words(),
                    result.problem
                );
                found.push(Problem::at(&part.file(), 1, text.trim()));
            }
            self.problems.append(&mut found);
        }
        Ok(passing)
    }

    fn at_test(&self, part: &Part, name: &str, text: String) -> Result<Problem> {
        let lab = self.course.lab(&part.lab)?;
        Ok(match self.trial.test_called(part, name) {
            Some(test) => at_test(self.course, lab, test, text),
            None => self.course.problem_with(lab, &part.name, text),
        })
    }

    /// A part must pass with no solution around it but those that it needs.
    fn needs(&mut self, part: &'a Part) -> Result<()> {
        let Some(result) = self
            .trial
            .run_beside_starters(part)?
            .filter(|it| it.status != Status::Passed)
        else {
            return Ok(());
        };
        let files = result
            .outcomes
            .iter()
            .filter_map(|it| it.panicked_in.as_ref());
        let used = files
            .filter_map(|file| self.course.owner(file))
            .find(|it| it.name != part.name);
        let text = format!(
            "the solution of `{}` does not pass when the other parts are starters; add {} to its `needs`",
            part.name,
            used.map_or("the parts that it or its tests use".into(), |it| format!(
                "`{}`",
                it.name
            ))
        );
        self.problems.push(
            self.course
                .problem_with(self.course.lab(&part.lab)?, &part.name, text),
        );
        Ok(())
    }

    /// In a lab that `is_broken`, one starter's errors have hidden the warnings about the others.
    /// Tells whether this one was written by hand not to compile.
    fn starter(&mut self, part: &'a Part, is_broken: bool) -> Result<bool> {
        let (course, starter) = (self.course, starter_files(self.course, part)?);
        for result in self.trial.run(&starter, &[part])? {
            for outcome in result.outcomes.iter().filter(|outcome| outcome.passed()) {
                let text = format!(
                    "the starter of `{}` passes `{}`, so every student gets those points; test something that the student must write, or give this test the weight 0",
                    part.name, outcome.test
                );
                self.problems.push(self.at_test(part, &outcome.test, text)?);
            }
            if result.status == Status::BuildFailed && !course.hand_written(part).is_empty() {
                return Ok(true);
            }
            if is_broken && result.status != Status::BuildFailed {
                let files = starter
                    .clone()
                    .into_iter()
                    .map(|(path, text)| (path, text.into()))
                    .collect();
                let said = self.trial.warnings(&starter, part)?;
                self.problems.extend(
                    said.iter()
                        .filter_map(|it| at_diagnostic(course, &files, it, WARNS)),
                );
            } else if !is_broken && result.status == Status::BuildFailed {
                let what = format!(
                    "this does not compile together with the starter of `{}`",
                    part.name
                );
                let said = self.trial.warnings(&starter, part)?;
                let error = said.iter().find_map(|it| Some((it.file.as_ref()?, it)));
                self.problems.push(match error {
                    Some((file, it)) => {
                        Problem::at(file, it.line as usize, format!("{what}: {}", it.message))
                    }
                    None => Problem::in_file(&part.file(), what),
                });
            }
        }
        Ok(false)
    }

    /// Parts that are not built on each other have a fault each tried in the same build.
    fn faults(&mut self, parts: &[&'a Part]) -> Result<()> {
        let mut rounds: Vec<Vec<(&Part, Fault)>> = Vec::new();
        for &part in parts {
            let is_apart = |(other, _): &(&Part, Fault)| {
                other.name != part.name
                    && !other.needs.contains(&part.name)
                    && !part.needs.contains(&other.name)
            };
            for fault in self.course.faults(part)? {
                match rounds.iter_mut().find(|round| round.iter().all(is_apart)) {
                    Some(round) => round.push((part, fault)),
                    None => rounds.push(vec![(part, fault)]),
                }
            }
        }
        rounds.iter().try_for_each(|round| self.round(round))
    }

    fn round(&mut self, round: &[(&'a Part, Fault)]) -> Result<()> {
        let work: Sources = round
            .iter()
            .flat_map(|(_, fault)| fault.sources.clone())
            .collect();
        let results = self
            .trial
            .run(&work, &Vec::from_iter(round.iter().map(|(part, _)| *part)))?;
        if round.len() > 1
            && results
                .iter()
                .any(|result| result.status == Status::BuildFailed)
        {
            return round.chunks(1).try_for_each(|alone| self.round(alone));
        }
        for ((part, fault), result) in round.iter().zip(results) {
            let text = match result.status {
                Status::Passed => "passes every graded test; add one that it fails, or remove it if it is not wrong".into(),
                Status::BuildFailed | Status::Refused => {
                    format!("cannot be run: {}", result.problem.lines().next().unwrap_or_default())
                }
                _ => continue,
            };
            self.problems.push(Problem::at(
                &part.faults_file(),
                fault.line,
                format!("\"{}\" {text}", fault.name),
            ));
        }
        Ok(())
    }
}
