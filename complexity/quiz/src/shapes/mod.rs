//! The kinds of question. Each makes up code at random, and says what its class is meant to be.

mod backtracking;
mod data;
mod graphs;
mod linked;
mod loops;
mod recursion;
mod space;

use fastrand::Rng;

use crate::class::Class;
use crate::function::{Function, Input, Statement};
use crate::language::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Topic {
    /// Loops whose passes depend only on n.
    Loops,
    /// Loops that test the items of an array, and so have a worst case.
    Data,
    Recursion,
    /// Recurrences written as equations, with no code.
    Recurrences,
    /// Linked lists and binary trees.
    Linked,
    /// Scans and depth-first searches of graphs.
    Graphs,
    Backtracking,
    /// The extra space of loops and recursions, in place of their time.
    Space,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Easy,
    Medium,
    Hard,
}

impl Level {
    pub const ALL: [Level; 3] = [Level::Easy, Level::Medium, Level::Hard];

    pub fn name(self) -> &'static str {
        match self {
            Level::Easy => "easy",
            Level::Medium => "medium",
            Level::Hard => "hard",
        }
    }
}

pub(crate) type Shape = fn(&mut Dice) -> Draft;

impl Topic {
    pub(crate) fn shapes(self, level: Level) -> &'static [Shape] {
        let by_level = match self {
            Topic::Loops => loops::SHAPES,
            Topic::Data => data::SHAPES,
            Topic::Recursion => recursion::FUNCTIONS,
            Topic::Recurrences => recursion::EQUATIONS,
            Topic::Linked => linked::SHAPES,
            Topic::Graphs => graphs::SHAPES,
            Topic::Backtracking => backtracking::SHAPES,
            Topic::Space => space::SHAPES,
        };
        by_level[level as usize]
    }
}

/// A question whose class is not yet proved.
pub(crate) struct Draft {
    pub class: Class,
    subject: Subject,
}

enum Subject {
    /// The last is the one that is asked about.
    Functions(Vec<Function>),
    Equation(String),
}

impl Draft {
    fn new(class: Class, input: Input, body: impl Into<Vec<Statement>>) -> Draft {
        Draft::of(class, [Function::new(input, body)])
    }

    fn of(class: Class, functions: impl Into<Vec<Function>>) -> Draft {
        Draft {
            class,
            subject: Subject::Functions(functions.into()),
        }
    }

    /// `None` if the language has no way to say it.
    pub fn text(&self, language: Language) -> Option<String> {
        match &self.subject {
            Subject::Functions(all) => {
                let is_possible = all.iter().all(|function| language.can_write(function));
                is_possible.then(|| language.write(all))
            }
            Subject::Equation(equation) => Some(format!("{equation}\n")),
        }
    }
}

/// Draws only `u32`, so that a seed gives the same quiz on every machine.
pub(crate) struct Dice(Rng);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(Rng::with_seed(seed))
    }

    fn between(&mut self, least: u32, most: u32) -> u32 {
        self.0.u32(least..=most)
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.u32(..choices.len() as u32) as usize].clone()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use complexity_analyzer::analyze;
    use rstest::rstest;

    use super::*;

    /// The quiz would leave out what is not proved, and so hide it.
    #[rstest]
    #[ignore = "slow unless the analyser is optimised"]
    fn the_analyzer_proves_the_class_that_each_shape_is_meant_to_have(
        #[values(
            Topic::Loops,
            Topic::Data,
            Topic::Recursion,
            Topic::Recurrences,
            Topic::Linked,
            Topic::Graphs,
            Topic::Backtracking,
            Topic::Space
        )]
        topic: Topic,
    ) {
        let mut dice = Dice::new(1);
        let mut drafts = BTreeSet::new();
        for shape in Level::ALL.iter().flat_map(|&level| topic.shapes(level)) {
            for language in [
                Language::C,
                Language::Java,
                Language::Python,
                Language::Rust,
            ]
            .repeat(if topic < Topic::Linked { 6 } else { 2 })
            {
                let draft = shape(&mut dice);
                drafts.extend(draft.text(language).map(|text| (text, draft.class)));
            }
        }
        let fault = |(text, class): &(String, Class)| {
            let analysis = analyze(text).unwrap();
            (!class.is_proved_by(&analysis, topic)).then(|| {
                format!(
                    "{text}is {class}, not {:?}: {analysis:?}",
                    [analysis.time(), analysis.space()]
                )
            })
        };
        let faults: Vec<_> = drafts.iter().filter_map(fault).collect();
        assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    }
}
