//! Finds, in a submission, the pictures that its written answers show.

use std::path::PathBuf;

use labs_course::{Course, Question};
use labs_document::pictures_in;

use super::Contents;
use super::found::Found;

/// A picture as an answer names it, and where its contents are if it was handed in.
#[derive(Debug)]
pub(crate) struct AnswerPicture {
    pub name: String,
    pub stored: Option<PathBuf>,
}

impl Contents {
    /// The pictures in the answer to `question`. Those that stand above every question of a file
    /// go with its first answer.
    pub fn pictures(&self, course: &Course, question: &Question) -> Vec<AnswerPicture> {
        let Some((file, answer)) = self.find_answer(course, question) else {
            return Vec::new();
        };
        let text = file.text();
        let mut names = pictures_in(&text, &text);
        if !names.is_empty() {
            let mut questions = course.labs.iter().flat_map(|lab| &lab.questions);
            let is_answered =
                |it: &&Question| it.lab == question.lab && self.find_answer(course, it).is_some();
            let is_first = questions
                .clone()
                .find(is_answered)
                .is_some_and(|it| it.name == question.name);
            for other in &mut questions {
                let section = course.section(other, &text);
                let inside =
                    pictures_in(&format!("{}\n\n{}", section.prompt, section.answer), &text);
                names.retain(|name| is_first && !inside.contains(name));
            }
            names.extend(pictures_in(&answer, &text));
        }
        let shown = |name: String| AnswerPicture {
            stored: self.picture_called(&name, file).map(|it| it.stored.clone()),
            name,
        };
        names.into_iter().map(shown).collect()
    }

    /// The picture whose path ends most like `name`, and then lies nearest to `answers`. Windows
    /// takes no notice of case, and files that were uploaded one by one have lost their folders.
    fn picture_called(&self, name: &str, answers: &Found) -> Option<&Found> {
        let wanted =
            format!("{}{}", answers.folder(), name.trim_start_matches("./")).to_lowercase();
        let similarity = |picture: &Found| {
            let path = picture.inner.to_lowercase();
            let ends = path.rsplit('/').zip(wanted.rsplit('/'));
            let starts = picture.folder().split('/').zip(answers.folder().split('/'));
            (
                ends.take_while(|(a, b)| a == b).count(),
                starts.take_while(|(a, b)| a == b).count(),
            )
        };
        let named = self.pictures.iter().filter(|it| similarity(it).0 > 0);
        named.max_by_key(|picture| similarity(picture))
    }
}
