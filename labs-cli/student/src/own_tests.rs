//! Runs the tests that a student has written in `tests/mine.rs`.

use labs_course::source::words;
use labs_course::{Lab, Result, Suite};
use labs_runner::harness::cargo::Target;
use labs_runner::harness::outcome::{IF_ENDLESS, Outcome, Status, shorten};
use labs_runner::harness::suite::arguments_for;
use labs_runner::verdict::{BuildInputs, CleanCopy, Launch, Work};

use super::Workspace;

/// The processor time for each.
const SECONDS: u64 = 5;

/// How a student's own tests of one lab went.
#[derive(Clone, Debug)]
pub(crate) struct OwnTests {
    pub file: String,
    /// They stop at the first that runs out of time.
    pub outcomes: Vec<Outcome>,
    /// The compiler's first error, if they do not compile.
    pub error: Option<String>,
}

impl Workspace {
    pub(crate) fn has_own_tests(&self, lab: &Lab) -> bool {
        let file = lab.own_tests_file();
        let source = self.course.text(&file);
        !words(&source).is_empty()
            && self
                .original(&file)
                .is_none_or(|starter| words(starter) != words(&source))
    }
}

/// Builds the tests of `lab` in `work` against the answers in `inputs`, and runs each.
pub(crate) fn run<'a>(
    copy: &mut CleanCopy<'a>,
    inputs: &BuildInputs<'a>,
    lab: &Lab,
    work: &Work,
) -> Result<OwnTests> {
    let (file, mut inputs) = (lab.own_tests_file(), inputs.clone());
    let is_own = |path: &String| {
        *path == file || lab.is_test_source(path) && !copy.course.files.contains_key(path)
    };
    inputs.replacements.extend(
        work.iter()
            .filter(|(path, _)| is_own(path))
            .map(|(path, text)| (path.clone(), text.clone())),
    );
    let build = copy.build(&inputs, &[&lab.name], Target::OwnTests)?;
    let mut results = OwnTests {
        file,
        outcomes: Vec::new(),
        error: None,
    };
    let Some(program) = build
        .tests
        .get(&(lab.name.clone(), Suite::Integration("mine".into())))
    else {
        results.error = Some(shorten(&build.cause_of_failure()));
        return Ok(results);
    };
    for (name, _) in copy
        .program(lab, program)
        .tests()?
        .iter()
        .filter(|(_, is_ignored)| !is_ignored)
    {
        let launch = Launch {
            arguments: &arguments_for(name),
            seconds: SECONDS,
            is_test: true,
            ..Launch::default()
        };
        let ran = copy.run(&build, lab, program, launch)?;
        let has_ended = ran.finished.stdout.contains("test result: ok. 1 passed");
        let mut outcome = Outcome::judge(
            name,
            &ran.finished,
            has_ended,
            SECONDS,
            IF_ENDLESS,
            &build.test_lines,
        );
        if ran.was_confined {
            outcome.blame_the_sandbox();
        }
        results.outcomes.push(outcome);
        if results
            .outcomes
            .last()
            .is_some_and(|it| it.status == Status::TimedOut)
        {
            break;
        }
    }
    Ok(results)
}
