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
    /// Who handed it in, in one spelling each.
    pub senders: Vec<String>,
    /// Who is said to have worked on it, with its senders. It is empty if nobody is.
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

    /// Tells whether each names whoever sent the other. Anybody can name a classmate, so the word
    /// of one is not enough.
    pub(crate) fn is_partner_of(&self, other: &Submission) -> bool {
        let names = |a: &Submission, b: &Submission| {
            let is_named = |it: &String| a.partners.contains(it) || a.senders.contains(it);
            b.senders.iter().all(is_named)
        };
        // Two folders of one name need not be one student's.
        !(self.partners.is_empty() && other.partners.is_empty())
            && names(self, other)
            && names(other, self)
    }
}
