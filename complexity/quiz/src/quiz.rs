//! Chooses the questions, and has each one proved.

use std::collections::BTreeSet;

use complexity_analyzer::analyze;

use crate::class::Class;
use crate::language::Language;
use crate::shapes::{Dice, Level, Shape, Topic};

/// The longest quiz.
pub const MAX_QUESTIONS: usize = 100;
/// Each question is the one of this many drafts that adds the most variety.
const DRAFTS: usize = 60;

/// Different questions, from easy to hard, each with a proved key.
pub struct Quiz {
    pub(crate) seed: u64,
    pub(crate) language: Language,
    pub(crate) questions: Vec<Question>,
}

pub(crate) struct Question {
    pub topic: Topic,
    pub level: Level,
    /// Which of the topic's shapes for that level it has.
    shape: usize,
    pub code: String,
    pub class: Class,
    /// How often the busiest statement runs, if that has an exact formula.
    pub formula: Option<String>,
    pub working: String,
}

/// Why a quiz could not be made.
#[derive(Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum QuizError {
    #[error("a quiz has from 1 to {MAX_QUESTIONS} questions, not {0}")]
    Length(usize),
    #[error("these topics do not have {0} different questions; ask for fewer, or add a topic")]
    TooFewQuestions(usize),
}

impl Quiz {
    /// The same arguments give the same quiz, and another language gives its translation,
    /// unless that is C and there are graphs.
    /// Every topic has a question, if there are as many questions as topics.
    ///
    /// # Errors
    ///
    /// If `count` is 0, or is more than [`MAX_QUESTIONS`] or than the topics have.
    pub fn new(
        seed: u64,
        count: usize,
        language: Language,
        topics: &[Topic],
    ) -> Result<Quiz, QuizError> {
        if !(1..=MAX_QUESTIONS).contains(&count) {
            return Err(QuizError::Length(count));
        }
        let mut quiz = Quiz {
            seed,
            language,
            questions: Vec::new(),
        };
        let (mut dice, topics) = (Dice::new(seed), BTreeSet::from_iter(topics.iter().copied()));
        for index in 0..count {
            let level = Level::ALL[index * Level::ALL.len() / count];
            let question = quiz.next_question(&mut dice, &topics, level);
            quiz.questions
                .push(question.ok_or(QuizError::TooFewQuestions(count))?);
        }
        for &topic in &topics {
            if !quiz.has(topic) {
                quiz.make_room_for(topic, &mut dice);
            }
        }
        Ok(quiz)
    }

    /// Replaces a question whose topic has others: the last one for which no class need come twice.
    fn make_room_for(&mut self, topic: Topic, dice: &mut Dice) {
        let mut options: Vec<(bool, usize, Question)> = Vec::new();
        for place in (0..self.questions.len()).rev() {
            let old = self.questions.remove(place);
            if self.questions.iter().any(|asked| asked.topic == old.topic)
                && options.iter().all(|(repeats, ..)| *repeats)
                && let Some(new) = self.next_question(dice, &BTreeSet::from([topic]), old.level)
            {
                options.push((self.sameness(&new).0, place, new));
            }
            self.questions.insert(place, old);
        }
        if let Some((_, place, new)) = options.into_iter().min_by_key(|(repeats, ..)| *repeats) {
            self.questions[place] = new;
        }
    }

    fn next_question(
        &self,
        dice: &mut Dice,
        topics: &BTreeSet<Topic>,
        level: Level,
    ) -> Option<Question> {
        let of_topic = |&topic: &Topic| {
            topic
                .shapes(level)
                .iter()
                .enumerate()
                .map(move |(index, &shape)| (topic, index, shape))
        };
        let shapes: Vec<(Topic, usize, Shape)> = topics.iter().flat_map(of_topic).collect();
        shapes.first()?;
        let mut drafts = Vec::new();
        for _ in 0..DRAFTS {
            let (topic, shape, make) = dice.pick(&shapes);
            let draft = make(dice);
            if let Some(code) = draft.text(self.language)
                && self.questions.iter().all(|asked| asked.code != code)
            {
                drafts.push(Question {
                    topic,
                    level,
                    shape,
                    code,
                    class: draft.class,
                    formula: None,
                    working: String::new(),
                });
            }
        }
        drafts.sort_by_key(|draft| self.sameness(draft));
        drafts.into_iter().find_map(Question::proved)
    }

    /// How much of `draft` the quiz has already.
    ///
    /// A class may come twice once there are enough, or the last answers could be had by elimination.
    fn sameness(&self, draft: &Question) -> (bool, usize) {
        const ENOUGH_CLASSES: usize = 6;
        let classes: BTreeSet<_> = self.questions.iter().map(|asked| asked.class).collect();
        let shape = |question: &Question| (question.topic, question.level, question.shape);
        let alike = self
            .questions
            .iter()
            .filter(|asked| shape(asked) == shape(draft));
        (
            classes.len() < ENOUGH_CLASSES && classes.contains(&draft.class),
            alike.count(),
        )
    }

    /// The classes to choose from, which are the same for every question.
    pub(crate) fn choices(&self) -> BTreeSet<Class> {
        let keys = self.questions.iter().map(|question| question.class);
        let mut choices = BTreeSet::from_iter(keys.chain(Class::COMMON));
        // A class that only one topic has would give its answers away.
        if self.has(Topic::Graphs) {
            choices.extend([
                Class::VerticesAndEdges,
                Class::VerticesTimesEdges,
                Class::SearchFromEach,
            ]);
        }
        if self.has(Topic::Backtracking) {
            choices.extend([
                Class::LinearTwoToTheN,
                Class::ThreeToTheN,
                Class::Factorial,
                Class::LinearFactorial,
            ]);
        }
        choices
    }

    pub(crate) fn has(&self, topic: Topic) -> bool {
        self.questions.iter().any(|asked| asked.topic == topic)
    }
}

impl Question {
    /// What it asks for, where that is not the running time.
    pub fn request(&self) -> Option<&'static str> {
        (self.topic == Topic::Space).then_some("Give the extra space, and not the time.")
    }

    /// With its formula and its explanation, if the analyzer proves its class.
    fn proved(self) -> Option<Question> {
        let mut analysis = analyze(&self.code).ok()?;
        if !self.class.is_proved_by(&analysis, self.topic) {
            return None;
        }
        if self.topic != Topic::Space {
            analysis = analysis.without_space();
        }
        let mut working = Vec::new();
        analysis.write_text(&mut working, &[]).ok()?;
        Some(Question {
            formula: analysis.formula().filter(|_| self.topic != Topic::Space),
            working: String::from_utf8(working).ok()?,
            ..self
        })
    }
}
