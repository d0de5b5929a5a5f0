//! Makes sure that no open test needs a data file that is kept back, since no student could pass it.

use labs_course::{Error, Lab, Result};
use labs_files::Files;
use labs_runner::harness::cargo::Target;
use labs_runner::verdict::{Answer, BuildInputs, CleanCopy, Tests};

/// Fails if the `solutions` pass with all the data of `lab`, but not with that in `handout`.
pub(super) fn require_enough<'a>(
    copy: &mut CleanCopy<'a>,
    lab: &Lab,
    handout: &Files,
    solutions: &[Answer<'a>],
) -> Result<()> {
    let course = copy.course;
    let is_withheld = |path: &&String| {
        course.lab_of(path).is_some_and(|it| it.name == lab.name)
            && !handout.contains_key(*path)
            && !lab.is_kept_back(path)
            && **path != lab.answers_file()
            && [".rs", ".snap"].iter().all(|end| !path.ends_with(end))
    };
    let withheld = course.files.keys().filter(is_withheld);
    let withheld = Vec::from_iter(withheld.filter_map(|path| lab.inner(path)));
    if withheld.is_empty() {
        return Ok(());
    }
    // Any other fault of the solutions is reported later, in its own words.
    if let Some(test) = first_failure(copy, lab, solutions, Tests::Visible)?
        && first_failure(copy, lab, solutions, Tests::All)?.is_none()
    {
        let problem = format!(
            "no student could pass `{test}`, since it needs a data file that is kept back with the \
             hidden tests. Under `open_data`, list those that it needs of {}",
            withheld.join(", ")
        );
        return Err(Error::in_file(lab.file(), problem));
    }
    Ok(())
}

/// The name of the first of the `tests` of `lab` that the `solutions` fail.
fn first_failure<'a>(
    copy: &mut CleanCopy<'a>,
    lab: &Lab,
    solutions: &[Answer<'a>],
    tests: Tests,
) -> Result<Option<String>> {
    let inputs = BuildInputs::of(solutions.into(), tests);
    let build = copy.build(&inputs, &[&lab.name], Target::Tests)?;
    if !copy.has_its_programs(&build, &[&lab.name], tests) {
        return Ok(None);
    }
    let listed = copy.list_tests(&build, lab, tests)?;
    for solution in solutions.iter().filter(|it| it.part.lab == lab.name) {
        let mut own = listed.clone();
        own.retain(|test| {
            lab.graded_part(test)
                .is_some_and(|it| it.name == solution.part.name)
        });
        if let Some(failure) = copy.run_tests(&build, solution, &own)?.first_failure() {
            return Ok(Some(failure.test.clone()));
        }
    }
    Ok(None)
}
