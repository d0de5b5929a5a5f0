//! Finds out how each part stands.

use super::Workspace;
use super::report::{Report, Standing};
use crate::course::{Part, Question};
use crate::error::Result;
use crate::harness::cargo::{Build, Diagnostic, Target, build_command, labs_to_build, run_build};
use crate::harness::outcome::{Outcome, Status, shorten};
use crate::harness::process::Interrupt;
use crate::harness::suite::{BONUS_SECONDS, Program, Test, arguments_for, limits};
use crate::signature::changed_signature;
use crate::source::{is_all_todo, words};

impl Workspace {
    /// Tests the parts and labs in `names`, or all that are assigned if there are none.
    pub fn check(&self, names: &[String]) -> Result<Report> {
        let mut report = self.check_without_bonus(&self.select(names)?, &|| false)?;
        self.try_bonus(&mut report, &|| false)?;
        Ok(report)
    }

    pub(super) fn check_without_bonus(
        &self,
        parts: &[&Part],
        interrupt: Interrupt,
    ) -> Result<Report> {
        let is_wanted = |part: &&Part| {
            let leads_to =
                |other: &&Part| other.name == part.name || other.needs.contains(&part.name);
            self.is_assigned(&part.name) && parts.iter().any(leads_to)
        };
        let mut with_needs: Vec<&Part> = self.course.parts().filter(is_wanted).collect();
        with_needs.sort_by_key(|part| part.needs.len());

        let mut checker = Checker {
            workspace: self,
            interrupt,
            build: self.build(&labs_to_build(parts), Target::GradedTests, interrupt)?,
            standings: Vec::new(),
        };
        let mut standings = Vec::new();
        for part in parts {
            let mut standing = checker.standing(part)?;
            // What a part is built on is looked at only once it matters.
            if !matches!(standing.status, Status::Passed | Status::NotStarted) {
                let needs = with_needs
                    .iter()
                    .filter(|need| part.needs.contains(&need.name));
                standing.blame(checker.blocker(&standing, needs.copied())?);
            }
            standings.push(standing);
        }
        Ok(Report {
            standings,
            warnings: self.edit_warnings(),
            unanswered: self.unanswered(parts),
        })
    }

    /// Runs the bonus tests of each part that passed, until one runs out of time.
    pub(super) fn try_bonus(&self, report: &mut Report, interrupt: Interrupt) -> Result<()> {
        for standing in report
            .standings
            .iter_mut()
            .filter(|standing| standing.has_bonus_to_try())
        {
            let Some((program, tests)) = &standing.suite else {
                continue;
            };
            let bonus = tests
                .iter()
                .filter(|test| test.is_bonus && test.belongs_to(&standing.part));
            let outcomes = run_tests(program, tests, bonus, BONUS_SECONDS, interrupt)?;
            standing.bonus_passed =
                Some(outcomes.iter().filter(|outcome| outcome.passed()).count());
        }
        Ok(())
    }

    pub(super) fn build(
        &self,
        labs: &[&str],
        target: Target,
        interrupt: Interrupt,
    ) -> Result<Build> {
        run_build(
            &mut build_command(&self.root, labs, target),
            false,
            interrupt,
        )
    }

    pub(super) fn program(&self, build: &Build, lab: &str) -> Option<Program> {
        Some(Program {
            path: build.programs.get(lab)?.clone(),
            root: self.root.clone(),
            lab: lab.into(),
        })
    }

    /// The headings of the written questions for `parts` that have no answer yet.
    fn unanswered(&self, parts: &[&Part]) -> Vec<String> {
        let questions = self.course.questions_for(parts).into_iter();
        let blank = questions.filter(|question| self.answer(question).1.is_empty());
        blank
            .map(|question| format!("{}: {}", question.file(), question.heading))
            .collect()
    }

    /// A question as it was asked, and the student's answer to it.
    pub(super) fn answer(&self, question: &Question) -> (String, String) {
        let file = question.file();
        let text = self.course.text(&file);
        let asked = self
            .course
            .section(question, self.original(&file).unwrap_or(&text));
        let answer = self.course.section(question, &text).answer_beyond(&asked);
        (asked.prompt, answer)
    }
}

/// Runs each of `chosen` in turn. One that runs out of time ends the series, since the rest would
/// most likely meet the same loop.
pub(super) fn run_tests<'a>(
    program: &Program,
    all: &[Test],
    chosen: impl Iterator<Item = &'a Test>,
    seconds: u64,
    interrupt: Interrupt,
) -> Result<Vec<Outcome>> {
    let (policy, supervision) = limits(seconds, interrupt);
    let summary = format!(
        "1 passed; 0 failed; 0 ignored; 0 measured; {} filtered out",
        all.len().max(1) - 1
    );
    let mut outcomes = Vec::new();
    for test in chosen {
        let run = supervision.run(
            program
                .command(&policy, &std::env::temp_dir())?
                .args(arguments_for(test)),
        )?;
        outcomes.push(Outcome::judge(
            &test.name,
            &run,
            run.stdout.contains(&summary),
            seconds,
        ));
        if run.status.is_none() {
            break;
        }
    }
    Ok(outcomes)
}

struct Checker<'a> {
    workspace: &'a Workspace,
    interrupt: Interrupt<'a>,
    build: Build,
    /// The parts that have been tested so far, each on its own account.
    standings: Vec<Standing>,
}

impl Checker<'_> {
    fn standing(&mut self, part: &Part) -> Result<Standing> {
        if let Some(known) = self
            .standings
            .iter()
            .find(|known| known.part.name == part.name)
        {
            return Ok(known.clone());
        }
        let standing = self.examine(part)?;
        self.standings.push(standing.clone());
        Ok(standing)
    }

    fn examine(&mut self, part: &Part) -> Result<Standing> {
        let workspace = self.workspace;
        let source = workspace.course.text(&part.file());
        let is_starter = workspace
            .original(&part.file())
            .is_some_and(|starter| words(starter) == words(&source));
        let mut standing = Standing::new(part, Status::NotStarted);
        let Some(program) = workspace.program(&self.build, &part.lab) else {
            return self.not_built(standing, is_starter);
        };
        if is_starter {
            return Ok(standing);
        }

        let tests = program.tests()?;
        let own = || {
            tests
                .iter()
                .filter(|test| test.belongs_to(part) && !test.is_bonus)
        };
        standing.tests = own().count();
        standing.outcomes = run_tests(&program, &tests, own(), part.seconds, self.interrupt)?;
        let own_todo =
            |outcome: &Outcome| outcome.met_todo && outcome.panicked_in == Some(part.file());
        standing.status = match standing.first_failure() {
            None if standing.tests == 0 => {
                standing.problem =
                    "This part has no tests; copy tests/ again from your handout.".into();
                Status::Failed
            }
            None => Status::Passed,
            Some(_) if standing.outcomes.iter().all(own_todo) && is_all_todo(&source) => {
                Status::NotStarted
            }
            Some(failure) => failure.status,
        };
        standing.suite = Some((program, tests));
        Ok(standing)
    }

    /// Finds whose fault it is that the tests of a part were not built.
    fn not_built(&self, mut standing: Standing, is_starter: bool) -> Result<Standing> {
        let (course, part) = (&self.workspace.course, standing.part.clone());
        let labs = course.with_used_labs(&[course.lab(&part.lab)?]);
        let errors = self.build.errors.iter();
        let errors: Vec<_> = errors
            .filter(|error| labs.iter().any(|lab| lab.name == error.lab))
            .collect();
        if errors.is_empty() {
            standing.problem = format!(
                "Cargo could not build {}:\n{}",
                part.lab,
                shorten(&self.build.log)
            );
            standing.status = Status::BuildFailed;
            return Ok(standing);
        }

        let is_in = |error: &Diagnostic, part: &Part| error.file == Some(part.file());
        let suspects = labs.iter().flat_map(|lab| &lab.parts);
        let mut changes = suspects
            .filter(|it| !errors.iter().any(|error| is_in(error, it)))
            .filter_map(|it| {
                let change = changed_signature(
                    self.workspace.original(&it.file())?,
                    &course.text(&it.file()),
                )?;
                Some((it, change))
            });
        if let Some((changed, change)) = changes
            .next()
            .filter(|_| self.encoding_note(errors[0]).is_none())
        {
            standing.problem = format!("In {}, {change}", changed.file());
            if changed.name == part.name {
                standing.status = Status::BuildFailed;
            } else if !is_starter {
                standing.blame(Some(changed.name.clone()));
            }
            return Ok(standing);
        }

        let own: Vec<_> = errors
            .iter()
            .filter(|error| self.culprit(error) == Some(&part.name))
            .collect();
        let shown = own.first().copied().unwrap_or(&errors[0]);
        standing.problem = self
            .encoding_note(shown)
            .unwrap_or_else(|| shorten(&shown.rendered));
        match self.culprit(shown) {
            Some(culprit) if *culprit == part.name => standing.status = Status::BuildFailed,
            Some(_) if is_starter => {}
            Some(culprit) => standing.blame(Some(culprit.clone())),
            None => standing.status = Status::BuildFailed,
        }
        Ok(standing)
    }

    /// The part whose file an error is in, or else the one that it points to or names.
    fn culprit(&self, error: &Diagnostic) -> Option<&String> {
        let parts = || self.workspace.course.parts();
        let is_its_own = |part: &Part, file: &String| file.ends_with(&format!("/{}.rs", part.name));
        let found = parts()
            .find(|part| error.file == Some(part.file()))
            .or_else(|| parts().find(|part| error.files.iter().any(|file| is_its_own(part, file))))
            .or_else(|| {
                parts().find(|part| part.lab == error.lab && error.message.contains(&part.name))
            });
        found.map(|part| &part.name)
    }

    /// The compiler's own words for a file that is not UTF-8 do not say what to do about it.
    fn encoding_note(&self, error: &Diagnostic) -> Option<String> {
        let files = self.workspace.course.files.iter();
        let mut sources =
            files.filter(|(path, _)| path.starts_with(&error.lab) && path.ends_with(".rs"));
        let (path, bytes) =
            sources.find(|(_, bytes)| bytes.contains(&0) || str::from_utf8(bytes).is_err())?;
        let encoding = if bytes.contains(&0) {
            "UTF-16"
        } else {
            "Windows-1252 (ANSI)"
        };
        Some(format!(
            "{path} is saved as {encoding}, but Rust reads only UTF-8.\n\
             In your editor, save it again with the encoding set to UTF-8."
        ))
    }

    /// The part, if any, that must be mended before the failure of `standing` can mean anything.
    fn blocker<'p>(
        &mut self,
        standing: &Standing,
        needs: impl Iterator<Item = &'p Part>,
    ) -> Result<Option<String>> {
        let Some(failure) = standing.first_failure() else {
            return Ok(None);
        };
        let mut parts = self.workspace.course.parts();
        if failure.met_todo {
            let owner = parts.find(|part| failure.panicked_in == Some(part.file()));
            return Ok(owner
                .map(|part| part.name.clone())
                .filter(|name| *name != standing.part.name));
        }
        for need in needs {
            if !self.build.programs.contains_key(&need.lab) {
                let more =
                    self.workspace
                        .build(&[&need.lab], Target::GradedTests, self.interrupt)?;
                self.build.programs.extend(more.programs);
                self.build.errors.extend(more.errors);
            }
            // A gap that this part never ran into cannot be why it failed.
            if self
                .standing(need)?
                .outcomes
                .iter()
                .any(|outcome| !outcome.passed() && !outcome.met_todo)
            {
                return Ok(Some(need.name.clone()));
            }
        }
        Ok(None)
    }
}
