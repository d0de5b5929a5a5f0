//! Gets each part's verdict, and finds which other part is to blame when it is not its own fault.

use std::collections::BTreeMap;

use labs_course::{Part, Result};
use labs_runner::harness::cargo::{Build, Diagnostic, Target, labs_to_build};
use labs_runner::harness::outcome::{Status, shorten};
use labs_runner::verdict::{Answer, CleanCopy, Verdict, Work};

use super::report::Standing;

pub(crate) struct Checker<'a> {
    copy: CleanCopy<'a>,
    answers: Vec<Answer<'a>>,
    /// The labs that were asked for in the last build, and what came of it.
    labs: Vec<String>,
    build: Build,
    /// The parts that have been tested so far, each on its own account.
    known: BTreeMap<String, Standing>,
}

impl<'a> Checker<'a> {
    /// Builds the labs of `parts`.
    pub fn new(copy: CleanCopy<'a>, work: &Work, parts: &[&Part]) -> Result<Checker<'a>> {
        let mut checker = Checker {
            answers: Answer::all_in(copy.course, work),
            copy,
            labs: labs_to_build(parts).into_iter().map(String::from).collect(),
            build: Build::default(),
            known: BTreeMap::new(),
        };
        checker.build_all()?;
        Ok(checker)
    }

    /// A part that is refused stays as it was handed out.
    fn build_all(&mut self) -> Result<()> {
        let allowed: Vec<&Answer> = self
            .answers
            .iter()
            .filter(|answer| self.copy.allows(answer))
            .collect();
        let labs: Vec<&str> = self.labs.iter().map(String::as_str).collect();
        self.build = self.copy.build(&allowed, &labs, Target::GradedTests)?;
        Ok(())
    }

    /// How `part` stands. What it is built on is looked at only once that matters.
    pub fn standing(
        &mut self,
        part: &Part,
        is_assigned: impl Fn(&str) -> bool,
    ) -> Result<Standing> {
        let mut standing = self.on_its_own_account(part)?;
        if !matches!(standing.status, Status::Passed | Status::NotStarted) {
            let course = self.copy.course;
            let is_needed =
                |need: &&Part| part.needs.contains(&need.name) && is_assigned(&need.name);
            let mut needs: Vec<&Part> = course.parts().filter(is_needed).collect();
            needs.sort_by_key(|need| need.needs.len());
            standing.blame(self.blocker(&standing, &needs)?);
        }
        Ok(standing)
    }

    pub fn try_bonus(&self, standing: &mut Standing) -> Result<()> {
        if standing.has_bonus_to_try() && self.build.programs.contains_key(&standing.part.lab) {
            standing.bonus = Some(self.copy.try_bonus(
                &self.build,
                &standing.part,
                &standing.tests,
            )?);
        }
        Ok(())
    }

    fn on_its_own_account(&mut self, part: &Part) -> Result<Standing> {
        if !self.known.contains_key(&part.name) {
            if !self.labs.contains(&part.lab) {
                self.labs.push(part.lab.clone());
                self.build_all()?;
            }
            let standing = self.examine(part)?;
            self.known.insert(part.name.clone(), standing);
        }
        Ok(self.known[&part.name].clone())
    }

    fn examine(&mut self, part: &Part) -> Result<Standing> {
        let Some(answer) = self
            .answers
            .iter()
            .find(|answer| answer.part.name == part.name)
            .cloned()
        else {
            let problem = format!(
                "{} is missing; `labs reset {}` puts the starter back.",
                part.file(),
                part.name
            );
            return Ok(Standing::new(
                part,
                Verdict::untested(Status::NotStarted, problem),
            ));
        };
        match self.copy.settled_by_reading(&answer) {
            Some(verdict)
                if verdict.status == Status::Refused
                    || self.build.programs.contains_key(&part.lab) =>
            {
                return Ok(Standing::new(part, verdict));
            }
            Some(_) => return self.not_built(part, true),
            None => {}
        }
        let mut standing = self.tested(&self.build, &answer)?;
        if standing.status == Status::Refused {
            // Any part of the lab could be the one that made the compiler stray.
            let alone = self
                .copy
                .build(&[&answer], &[&part.lab], Target::GradedTests)?;
            standing = self.tested(&alone, &answer)?;
            standing.tests.retain(|test| !test.is_bonus);
            self.build_all()?;
        }
        if standing.status == Status::BuildFailed {
            return self.not_built(part, false);
        }
        Ok(standing)
    }

    fn tested(&self, build: &Build, answer: &Answer) -> Result<Standing> {
        let (part, tests) = (answer.part, self.copy.list_tests(build, answer.part)?);
        let traces = &self.copy.course.lab(&part.lab)?.traces;
        Ok(Standing {
            has_trace: traces.iter().any(|trace| trace.parts.contains(&part.name)),
            tests: tests.clone(),
            ..Standing::new(part, self.copy.decide(build, answer, &tests)?)
        })
    }

    /// Finds whose fault it is that the tests of `part` were not built.
    fn not_built(&self, part: &Part, is_starter: bool) -> Result<Standing> {
        let errors = self.copy.errors_for(&self.build, &part.lab)?;
        let (culprit, problem) = match self.changed_signature(part, &errors)? {
            _ if errors.is_empty() => (
                None,
                format!(
                    "Cargo could not build {}:\n{}",
                    part.lab,
                    shorten(&self.build.log)
                ),
            ),
            Some((changed, change)) => {
                (Some(changed.part), format!("In {}, {change}", changed.main))
            }
            None => {
                let is_own = |error: &&&Diagnostic| {
                    self.culprit(error, part)
                        .is_some_and(|it| it.name == part.name)
                };
                let shown = errors.iter().find(is_own).unwrap_or(&errors[0]);
                (self.culprit(shown, part), shorten(&shown.rendered))
            }
        };
        let mut standing = Standing::new(part, Verdict::untested(Status::BuildFailed, problem));
        match culprit.filter(|culprit| culprit.name != part.name) {
            Some(_) if is_starter => standing.status = Status::NotStarted,
            other => standing.blame(other.map(|culprit| culprit.name.clone())),
        }
        Ok(standing)
    }

    /// An answer that goes into the tests of `part`, has none of the `errors` itself, and has
    /// changed a signature; and how.
    fn changed_signature(
        &self,
        part: &Part,
        errors: &[&Diagnostic],
    ) -> Result<Option<(&Answer<'a>, String)>> {
        let course = self.copy.course;
        let labs = course.with_used_labs(&[course.lab(&part.lab)?]);
        let mut suspects = self.answers.iter().filter(|answer| {
            labs.iter().any(|lab| lab.name == answer.part.lab)
                && !errors.iter().any(|error| answer.has_error(error))
        });
        Ok(suspects.find_map(|answer| {
            Some((
                answer,
                answer.changed_signature(&self.copy.starters[&answer.part.name])?,
            ))
        }))
    }

    /// The part whose files an error is in, or else the one that it points to or names. An error
    /// in a helper that several parts use counts as that of the one that is `asked` about.
    fn culprit(&self, error: &Diagnostic, asked: &Part) -> Option<&'a Part> {
        let parts = || self.copy.course.parts();
        let holders = self.answers.iter().filter(|answer| answer.has_error(error));
        let holder = holders
            .map(|answer| answer.part)
            .min_by_key(|part| part.name != asked.name);
        let is_pointed_to = |part: &&Part| {
            error
                .files
                .iter()
                .any(|file| part.owns(file) || file.ends_with(&format!("/{}.rs", part.name)))
        };
        holder.or_else(|| parts().find(is_pointed_to)).or_else(|| {
            parts().find(|part| part.lab == error.lab && error.message.contains(&part.name))
        })
    }

    /// The part, if any, that must be mended before the failure of `standing` can mean anything.
    fn blocker(&mut self, standing: &Standing, needs: &[&Part]) -> Result<Option<String>> {
        let Some(failure) = standing.first_failure() else {
            return Ok(None);
        };
        if failure.met_todo {
            let owner = failure
                .panicked_in
                .as_ref()
                .and_then(|file| self.copy.course.owner(file));
            return Ok(owner
                .map(|part| part.name.clone())
                .filter(|name| *name != standing.part.name));
        }
        for need in needs {
            // A gap that this part never ran into cannot be why it failed.
            let outcomes = self.on_its_own_account(need)?.outcomes;
            if outcomes
                .iter()
                .any(|outcome| !outcome.passed() && !outcome.met_todo)
            {
                return Ok(Some(need.name.clone()));
            }
        }
        Ok(None)
    }
}
