//! Generates a student's workspace from the solved course.

mod leaks;
mod lock;
mod readme;
mod record;
mod starter;
mod visible_tests;

use std::path::Path;

use labs_course::{
    Course, Error, Lab, Owner, Part, Problem, Result, Test, files_of, workspace_files,
};
use labs_files::{Files, write_folder};
pub use readme::{page_of, readme, readme_file};
pub use record::{LabRelease, Origin, RECORD_FILE, Record};
pub use starter::starter_files;
pub use visible_tests::is_of_module;

use self::leaks::Search;

/// This crate's manifest and source, which the Gradescope autograder is built from.
#[doc(hidden)]
pub const SOURCE: (&str, include_dir::Dir) = (
    include_str!("../Cargo.toml"),
    include_dir::include_dir!("$CARGO_MANIFEST_DIR/src"),
);

/// Where a handout has [`PRIMER`].
pub const PRIMER_FILE: &str = "RUST.md";

/// One page of Rust for someone who knows Java or C.
pub const PRIMER: &str = include_str!("primer.md");

/// Runs the examples on that page.
#[cfg(doctest)]
#[doc = include_str!("primer.md")]
struct PrimerExamples;

const GITIGNORE: &str = "target/\n*.snap.new\n*.pending-snap\n/*.zip\n";

/// A choice of what to hand out.
#[derive(Debug)]
pub struct Handout<'a> {
    course: &'a Course,
    labs: Vec<&'a Lab>,
    assigned: Vec<&'a Part>,
    solved: Vec<&'a Part>,
}

impl<'a> Handout<'a> {
    /// Chooses `labs` and those that they use, or all if none is named.
    ///
    /// Every part in them is assigned, unless `only` names some. The parts in `solved` come with
    /// their solutions.
    pub fn new(
        course: &'a Course,
        labs: &[String],
        only: &[String],
        solved: &[String],
    ) -> Result<Handout<'a>> {
        let named = |names: &[String]| {
            if names.is_empty() {
                Ok(Vec::new())
            } else {
                course.select(names)
            }
        };
        let (only, solved) = (named(only)?, named(solved)?);
        let mut asked = labs
            .iter()
            .map(|name| course.lab(name))
            .collect::<Result<Vec<_>>>()?;
        if asked.is_empty() && only.is_empty() {
            asked.extend(&course.labs);
        }
        asked.extend(course.labs_of(&[&only[..], &solved[..]].concat()));
        let labs = course.with_used_labs(&asked);

        let mut assigned = only;
        if assigned.is_empty() {
            assigned.extend(labs.iter().flat_map(|lab| &lab.parts));
        }
        assigned.retain(|part| solved.iter().all(|other| other.name != part.name));
        let handout = Handout {
            course,
            labs,
            assigned,
            solved,
        };
        if course.require_complete().is_err() {
            // Its author should hear of everything else in the same run.
            Problem::refuse(|problems| handout.draft(problems))?;
        }
        for part in &handout.assigned {
            let missing = part.needs.iter().filter(|need| !handout.holds(need));
            let missing: Vec<String> = missing.cloned().collect();
            if !missing.is_empty() {
                let part = part.name.clone();
                return Err(Error::UnmetNeeds { part, missing });
            }
        }
        Ok(handout)
    }

    /// The names of the parts that the student is to write.
    pub fn assigned(&self) -> Vec<String> {
        self.assigned.iter().map(|part| part.name.clone()).collect()
    }

    /// Writes the workspace into `folder`, which must be missing or empty.
    pub fn write(&self, folder: &Path) -> Result<()> {
        Ok(write_folder(folder, &self.files()?)?)
    }

    pub fn files(&self) -> Result<Files> {
        let mut files = Problem::refuse(|problems| self.draft(problems))?;
        lock::settle_lock(&mut files)?;
        files.insert(
            readme_file(self.course).into(),
            readme(self.course, &self.assigned).into(),
        );
        files.entry(PRIMER_FILE.into()).or_insert(PRIMER.into());
        files.insert(".gitignore".into(), GITIGNORE.into());
        let solved = self.solved.iter().map(|part| part.name.clone()).collect();
        let origin = Origin::now(self.course, &self.labs);
        let record = Record::new(self.assigned(), solved, origin, &files);
        files.insert(RECORD_FILE.into(), record.to_json().into());
        Ok(files)
    }

    /// Every part of `course`, however incomplete that is.
    pub fn of_everything(course: &'a Course) -> Handout<'a> {
        Handout::of_labs(course, &Vec::from_iter(&course.labs))
    }

    /// Every part of `labs`.
    pub fn of_labs(course: &'a Course, labs: &[&'a Lab]) -> Handout<'a> {
        Handout {
            course,
            labs: labs.to_vec(),
            assigned: labs.iter().flat_map(|lab| &lab.parts).collect(),
            solved: Vec::new(),
        }
    }

    /// The labs with a starter for each part that is not solved, and with all of their tests.
    fn blanked(&self, problems: &mut Vec<Problem>) -> Files {
        let course = self.course;
        let mut files = workspace_files(course, &self.labs).unwrap_or_else(|error| {
            let problem = Problem::from(error);
            if problems.iter().all(|known| known.file != problem.file) {
                problems.push(problem);
            }
            files_of(course, &self.labs)
        });
        for part in self.blank_parts() {
            let starter = starter::starter(course, part, problems);
            let is_data_of_starter = |path: &str| {
                let name = path.rsplit('/').next().unwrap_or(path);
                let ends = [format!("\"{name}\""), format!("/{name}\"")];
                let is_named = |text: &String| ends.iter().any(|end| text.contains(end));
                !name.ends_with(".rs") && starter.values().any(is_named)
            };
            files.retain(|path, _| !part.owns(path) || is_data_of_starter(path));
            files.extend(starter.into_iter().map(|(path, text)| (path, text.into())));
        }
        for lab in &self.labs {
            files.retain(|path, _| !lab.is_kept_back(path));
            self.ask_questions(&mut files, lab);
        }
        files
    }

    fn blank_parts(&self) -> impl Iterator<Item = &'a Part> {
        self.labs.iter().flat_map(|lab| &lab.parts).filter(|part| {
            self.course.files.contains_key(&part.file())
                && self.solved.iter().all(|it| it.name != part.name)
        })
    }

    /// Takes out of `files` the hidden tests, and gives their text.
    fn hide_tests(&self, files: &mut Files, problems: &mut Vec<Problem>) -> String {
        let mut hidden = String::new();
        for lab in &self.labs {
            hidden +=
                &visible_tests::keep_visible_tests(files, lab, &self.tests_left_out(lab), problems);
            visible_tests::keep_visible_names(files, lab);
            // A manifest that cannot be read has been reported.
            let _ = visible_tests::drop_missing_targets(files, lab, &self.course.files);
        }
        self.set_tests_aside(files);
        hidden
    }

    /// Makes `cargo test` pass over the tests in `files` that need a part which stays blank.
    pub fn set_tests_aside(&self, files: &mut Files) {
        for lab in self
            .labs
            .iter()
            .filter(|lab| !self.tests_left_out(lab).is_empty())
        {
            let can_pass = |test: &Test| match lab.owner(test) {
                Owner::Part(part) => self.works(&part.name),
                Owner::Other(needs) => needs.iter().all(|need| self.works(need)),
                Owner::Nobody => false,
            };
            visible_tests::set_tests_aside(files, lab, can_pass);
        }
    }

    /// The labs as a student gets them, with no search for leaks.
    pub fn unsearched(&self) -> Result<Files> {
        Problem::refuse(|problems| {
            let mut files = self.blanked(problems);
            self.hide_tests(&mut files, problems);
            files
        })
    }

    /// The labs as a student gets them. They must not go out if this adds to `problems`.
    pub fn draft(&self, problems: &mut Vec<Problem>) -> Files {
        let course = self.course;
        course.check_complete(problems);
        self.labs
            .iter()
            .for_each(|lab| course.check_kept_back(lab, problems));
        let mut files = self.blanked(problems);
        let hidden = self.hide_tests(&mut files, problems);

        let search = Search::of(&files, &self.solved);
        problems.extend(search.for_hidden_tests(&hidden));
        for part in self.blank_parts() {
            problems.extend(search.for_solution(course, part, &course.hand_written(part)));
        }
        for question in self.labs.iter().flat_map(|lab| &lab.questions) {
            let model = course.section(question, &course.text(&question.file()));
            problems.extend(search.for_answer(&question.heading, &model.answer));
        }
        files
    }

    /// Puts the questions that come with the assigned parts in place of the model answers.
    fn ask_questions(&self, files: &mut Files, lab: &Lab) {
        files.remove(&lab.answers_file());
        let mut asked = self.course.questions_for(&self.assigned);
        asked.retain(|question| question.lab == lab.name);
        if !asked.is_empty() {
            let model = self.course.text(&lab.answers_file());
            let blank = self.course.blank_answers(&lab.title, &asked, &model);
            files.insert(lab.answers_file(), blank.into());
        }
    }

    fn holds(&self, name: &str) -> bool {
        self.assigned
            .iter()
            .chain(&self.solved)
            .any(|part| part.name == name)
    }

    /// Tells whether the part `name`, and each that it needs, is assigned or solved.
    fn works(&self, name: &str) -> bool {
        let part = self.course.part(name);
        self.holds(name) && part.is_ok_and(|part| part.needs.iter().all(|need| self.holds(need)))
    }

    /// The test modules that need a part which stays blank.
    fn tests_left_out<'b>(&self, lab: &'b Lab) -> Vec<&'b str> {
        let works = |name: &String| self.works(name);
        let of_parts = lab
            .parts
            .iter()
            .map(|part| &part.name)
            .filter(|name| !works(name));
        let others = lab
            .other_tests
            .iter()
            .filter(|(_, needs)| !needs.iter().all(works));
        of_parts
            .chain(others.map(|(name, _)| name))
            .map(String::as_str)
            .collect()
    }
}
