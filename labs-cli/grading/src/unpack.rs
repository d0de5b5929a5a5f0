//! Writes each submission as a workspace, for plain `cargo test -p` to grade.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use labs_course::{Lab, Part, Result, workspace_files};
use labs_files::text::one_line;
use labs_files::{Files, require_empty, write_folder};
use labs_handout::{Handout, starter_files};
use labs_runner::verdict::{Answer, workspace_with};

use super::bench::scratch_folder;
use super::grader::Grader;
use super::intake::Submission;

/// What was written.
pub struct Unpacked {
    /// The folder of each workspace, within the output.
    pub folders: Vec<String>,
    /// The labs that `cargo test -p` can be given.
    pub labs: Vec<String>,
    /// Where a workspace is not simply what was handed in, or holds what `grade` would refuse.
    pub notes: Vec<String>,
}

impl<'a> Grader<'a> {
    /// Writes a workspace for each submission in `paths` into the new `folder`. Each has the
    /// student's parts, and the course's own tests, hidden ones too.
    pub fn unpack(&self, paths: &[PathBuf], folder: &Path) -> Result<Unpacked> {
        require_empty(folder)?;
        let (course, scratch) = (self.course, scratch_folder()?);
        let labs = course.with_used_labs(&course.labs_of(&self.parts));
        let graded: Vec<String> = self.parts.iter().map(|part| part.name.clone()).collect();
        let needs = self.parts.iter().flat_map(|part| part.needs.clone());
        let ungraded_needs: Vec<String> = needs.filter(|name| !graded.contains(name)).collect();
        let mut base = workspace_files(course, &labs)?;
        for lab in &labs {
            base.retain(|path, _| !lab.is_kept_back(path) && *path != lab.answers_file());
        }
        Handout::new(course, &[], &graded, &ungraded_needs)?.set_tests_aside(&mut base);
        let handout = Handout::of_labs(course, &labs).unsearched()?;
        let starters = labs
            .iter()
            .flat_map(|lab| &lab.parts)
            .map(|part| Ok(Answer::of_files(part, starter_files(course, part)?)));
        let starters = starters.collect::<Result<Vec<_>>>()?;

        let (mut all, mut taken) = (Files::new(), BTreeSet::new());
        let mut unpacked = Unpacked {
            folders: Vec::new(),
            labs: course
                .labs_of(&self.parts)
                .iter()
                .map(|lab| lab.name.clone())
                .collect(),
            notes: Vec::new(),
        };
        for submission in self.collect(&[], paths, folder, scratch.path())? {
            let mut notes = Vec::from_iter(
                submission
                    .unreadable
                    .iter()
                    .map(|it| format!("it could not be read: {it}")),
            );
            notes.extend(submission.notes.clone());
            let answers = self.answers_of(
                &submission,
                &starters,
                &handout,
                &ungraded_needs,
                &mut notes,
            )?;
            let mut files = workspace_with(course, &labs, base.clone(), &answers)?;
            self.add_the_rest(&submission, &labs, &mut files)?;
            let name = folder_name(&submission.id, &mut taken);
            all.extend(
                files
                    .into_iter()
                    .map(|(path, contents)| (format!("{name}/{path}"), contents)),
            );
            unpacked.notes.extend(
                notes
                    .iter()
                    .map(|note| format!("{name}: {}", one_line(note))),
            );
            unpacked.folders.push(name);
        }
        write_folder(folder, &all)?;
        Ok(unpacked)
    }

    /// The student's answer to each part. Where there is none, a part that is only needed has its
    /// solution, and any other its starter.
    fn answers_of(
        &self,
        submission: &Submission,
        starters: &[Answer<'a>],
        handout: &Files,
        only_needed: &[String],
        notes: &mut Vec<String>,
    ) -> Result<Vec<Answer<'a>>> {
        let work = submission.contents.work()?;
        let answer = |starter: &Answer<'a>| {
            let part: &Part = starter.part;
            match Answer::gather(self.course, part, &work)
                .filter(|it| !it.is_same_as(&starter.files))
            {
                Some(answer) => {
                    notes.extend(
                        answer
                            .violation(&starter.files, handout)
                            .map(|it| format!("`labs grade` refuses {it}")),
                    );
                    answer.completed(&starter.files)
                }
                None if only_needed.contains(&part.name) => Answer::solution(self.course, part),
                None => starter.clone(),
            }
        };
        Ok(starters.iter().map(answer).collect())
    }

    /// Adds the student's own tests, and their written answers.
    fn add_the_rest(
        &self,
        submission: &Submission,
        labs: &[&Lab],
        files: &mut Files,
    ) -> Result<()> {
        let mut work = submission.contents.work()?;
        for lab in labs {
            if let (Some(own), Some(place)) = (
                work.remove(&lab.own_tests_file()),
                files.get_mut(&lab.own_tests_file()),
            ) {
                *place = own.into();
            }
        }
        for question in self.course.questions_for(&self.parts) {
            let answer = submission.contents.answer(self.course, question);
            let section = format!("## {}\n\n{answer}\n\n", question.heading);
            files
                .entry(question.file())
                .or_default()
                .extend(section.bytes());
        }
        Ok(())
    }
}

/// A name for the submission `id` that any system allows, and that is not yet `taken`.
fn folder_name(id: &str, taken: &mut BTreeSet<String>) -> String {
    let is_allowed = |c: char| c.is_alphanumeric() || " _-+(),".contains(c);
    let name: String = id
        .chars()
        .take(60)
        .map(|c| if is_allowed(c) { c } else { '-' })
        .collect();
    let name = Some(name.trim_matches([' ', '-']))
        .filter(|it| !it.is_empty())
        .unwrap_or("submission");
    let mut names = [name.to_string()]
        .into_iter()
        .chain((2..).map(|number| format!("{name}-{number}")));
    names
        .find(|name| taken.insert(name.to_lowercase()))
        .expect("the numbers have no end")
}
