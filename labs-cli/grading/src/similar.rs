//! Compares the submissions of a class with each other.

use std::path::PathBuf;

pub use code_similarity::Comparison;
use code_similarity::{Kind, Pair, Submission, Task, compare};
use labs_course::Result;
use labs_files::text::printable;
use labs_gradebook::names::Name;
use labs_handout::starter_files;

use super::bench::scratch_folder;
use super::entry::{Entry, marked_questions, names};
use super::grader::Grader;
use super::results::SimilarPairs;
use super::store::ResultStore;
use super::team::Member;

impl Grader<'_> {
    /// Finds the pairs of submissions in `paths` that are alike enough to look at. Runs none of
    /// their code.
    pub fn similar(&self, paths: &[PathBuf]) -> Result<Comparison> {
        let scratch = scratch_folder()?;
        let submissions = self.collect(&[], paths, scratch.path(), scratch.path())?;
        let entry = |it| Entry::new(self.course, it, self.roster.as_ref(), &self.parts);
        let class: Vec<Entry> = submissions.into_iter().map(entry).collect::<Result<_>>()?;
        let mut comparison = compare(
            &self.tasks()?,
            &Vec::from_iter(class.iter().map(|it| texts_of(it, it.id()))),
        );
        for Entry { submission, .. } in &class {
            if let Some(why) = &submission.unreadable {
                comparison.add_note(format!("{} was not compared: {why}", submission.id));
            }
        }
        Ok(comparison)
    }

    pub(crate) fn similar_pairs(
        &self,
        class: &[Entry],
        store: &ResultStore,
    ) -> Result<SimilarPairs> {
        let named = class.iter().zip(names(class.iter()));
        let class = Vec::from_iter(named.map(|(entry, name)| texts_of(entry, &name)));
        let tasks = self.tasks()?;
        store.remembered("likeness", &format!("{tasks:?}{class:?}"), || {
            let comparison = compare(&tasks, &class);
            let row = |pair: &Pair| (format!("{} and {}", pair.a, pair.b), pair.tasks());
            SimilarPairs {
                pairs: comparison.pairs().iter().map(row).collect(),
                page: comparison.to_html(),
            }
        })
    }

    fn tasks(&self) -> Result<Vec<Task>> {
        let mut tasks = Vec::new();
        for part in &self.parts {
            let mut starter = Vec::from_iter(starter_files(self.course, part)?.into_values());
            // Anybody may put a hint, or a line of the sheet, into a comment.
            let sheet = self
                .course
                .text(&self.course.lab(&part.lab)?.path("README.md"));
            let lines = part.hints.iter().chain([&sheet]).flat_map(|it| it.lines());
            starter.push(lines.map(|line| format!("// {line}\n")).collect());
            let (name, kind) = (part.name.clone(), Kind::Code);
            tasks.push(Task {
                name,
                kind,
                starter,
            });
        }
        // An answer comes without its question, so there is no starter to leave out.
        for question in marked_questions(self.course, &self.parts) {
            let (name, kind, starter) = (question.name.clone(), Kind::Prose, Vec::new());
            tasks.push(Task {
                name,
                kind,
                starter,
            });
        }
        Ok(tasks)
    }
}

fn texts_of(entry: &Entry, name: &str) -> Submission {
    let mut submission = Submission::new(name);
    let members = &entry.team.members;
    let spelling = |member: &Member| match member.student {
        Some(place) => format!("student {place}"),
        None => Name::new(&member.name).sorted(),
    };
    let has_owner = members.iter().any(Member::is_owner);
    let senders = members.iter().filter(|it| it.is_owner() || !has_owner);
    submission.senders = senders.map(spelling).collect();
    if members.len() > 1 || !entry.submission.partners.is_empty() {
        submission.partners = members.iter().map(spelling).collect();
    }
    for (part, paths) in &entry.files {
        let files = paths.iter().map(|path| printable(&entry.work[path]));
        submission.texts.insert(part.clone(), files.collect());
    }
    for (question, answer) in &entry.answers {
        submission
            .texts
            .insert(question.clone(), vec![printable(answer)]);
    }
    submission
}
