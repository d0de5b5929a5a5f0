//! What is compared.

use std::collections::BTreeMap;

/// A part to write, or a question to answer.
#[derive(Clone, Debug)]
pub struct Task {
    pub name: String,
    pub kind: Kind,
    /// The files that everyone was given for it, which are no evidence.
    pub starter: Vec<String>,
}

/// What the answers to a task are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Rust.
    Code,
    Prose,
}

/// What one student or team handed in.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    /// Unique in the class.
    pub id: String,
    /// Who it counts for, in one spelling each.
    pub people: Vec<String>,
    /// Who is known to have worked on it. It is not compared with what counts for them.
    pub partners: Vec<String>,
    /// The files of each task that it answers, by the task's name.
    pub texts: BTreeMap<String, Vec<String>>,
}

impl Submission {
    /// A submission with nothing in it yet.
    pub fn new(id: &str) -> Submission {
        Submission {
            id: id.into(),
            ..Submission::default()
        }
    }

    pub(crate) fn is_partner_of(&self, other: &Submission) -> bool {
        let names =
            |a: &Submission, b: &Submission| a.partners.iter().any(|it| b.people.contains(it));
        names(self, other) || names(other, self)
    }
}
