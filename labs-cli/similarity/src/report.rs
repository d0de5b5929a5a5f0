//! The pairs that were found, as text and as JSON.

use std::collections::HashSet;
use std::fmt;
use std::ops::Range;

use crate::class::Kind;

/// Goes with every list of pairs.
pub(crate) const CAUTION: &str = "Similarity is evidence for a person to judge, not proof. Two students may have had the same tutor, book or assistant, and it does not show who wrote first.";

/// The pairs of a class that are similar. `Display` lists them.
#[derive(Debug, Default)]
pub struct Comparison {
    pub(crate) submissions: usize,
    pub(crate) pairs: Vec<Pair>,
    pub(crate) notes: Vec<String>,
}

/// Two submissions, by their ids.
#[derive(Debug)]
pub struct Pair {
    pub a: String,
    pub b: String,
    /// From 0 to 1: how much of the shorter answer the other has too, in the task where that is
    /// most. The starter, and what much of the class wrote, do not count.
    pub score: f64,
    pub(crate) matches: Vec<Match>,
}

/// A task in which a pair is alike.
#[derive(Debug)]
pub(crate) struct Match {
    pub task: String,
    pub kind: Kind,
    pub share: f64,
    /// The number of uncommon features that both have.
    pub shared: usize,
    pub sides: [Side; 2],
}

/// One of the two answers. Lines count from 0.
#[derive(Debug)]
pub(crate) struct Side {
    pub text: String,
    pub marked: HashSet<usize>,
    /// The bytes of `text` in the comments and names that the other side has too.
    pub worded: HashSet<usize>,
    /// Each goes beside the section at the same place on the other side.
    pub sections: Vec<Range<usize>>,
}

impl Pair {
    /// Each task in which they are alike, with its share, like `knights_tour 96%`.
    pub fn tasks(&self) -> String {
        let task = |it: &Match| format!("{} {:.0}%", it.task, 100.0 * it.share);
        Vec::from_iter(self.matches.iter().map(task)).join(", ")
    }
}

impl Comparison {
    /// The likeliest first.
    pub fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    /// What could not be compared in full, as sentences.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// `{"pairs": [{"a", "b", "score", "tasks"}]}`, on one line.
    pub fn to_json(&self) -> String {
        let pair = |pair: &Pair| {
            let tasks = Vec::from_iter(pair.matches.iter().map(|it| &it.task));
            serde_json::json!({"a": pair.a, "b": pair.b, "score": pair.score, "tasks": tasks})
        };
        serde_json::json!({"pairs": Vec::from_iter(self.pairs.iter().map(pair))}).to_string()
    }

    /// Adds to what could not be compared.
    pub fn add_note(&mut self, note: String) {
        self.notes.push(note);
    }

    /// How many pairs there are, as a sentence.
    pub fn headline(&self) -> String {
        let pairs = match self.pairs.len() {
            0 => "No pairs".into(),
            1 => "1 pair".into(),
            pairs => format!("{pairs} pairs"),
        };
        let plural = if self.submissions == 1 { "" } else { "s" };
        format!(
            "{pairs} to review, among {} submission{plural}.",
            self.submissions
        )
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.headline())?;
        for pair in &self.pairs {
            writeln!(f, "  {} and {}: {}", pair.a, pair.b, pair.tasks())?;
        }
        if !self.pairs.is_empty() {
            writeln!(f, "{CAUTION}")?;
        }
        Ok(())
    }
}
