//! What was learnt from a record.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::json;

use crate::board::Cell;
use crate::timeline::Timeline;

/// A search that has been gone through: its counts, its first wrong step, and its steps to watch.
#[derive(Debug)]
pub struct Replay {
    /// The call that was traced.
    pub(crate) title: String,
    /// How it ended, to complete a sentence that starts with "It".
    pub(crate) outcome: String,
    pub(crate) yours: Counts,
    /// Other searches of the same board, each with its name.
    pub(crate) others: Vec<(&'static str, Counts)>,
    pub(crate) finding: Option<Finding>,
    /// What is worth knowing, but is no fault of the search.
    pub(crate) notes: Vec<String>,
    pub(crate) timeline: Timeline,
}

/// What a replay shows, in a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    Right,
    Wrong,
    /// It was stopped, and nothing was wrong until then.
    Unfinished,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Counts {
    pub hops: u64,
    pub backtracks: u64,
    /// If not, the counts are those at which it was stopped.
    pub finished: bool,
}

/// The first thing that went wrong. It names the fault, and never the code that fixes it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Finding {
    pub step: usize,
    pub sentence: String,
    /// The square where it happened and then one that it concerns, each with a label.
    pub marks: Vec<(Cell, &'static str)>,
}

impl Finding {
    /// `what` completes a sentence that starts with "At step 7,".
    pub fn at(step: usize, what: impl AsRef<str>) -> Finding {
        let sentence = match step {
            0 => format!("Before its first step, {}.", what.as_ref()),
            _ => format!("At step {}, {}.", grouped(step as u64), what.as_ref()),
        };
        Finding {
            step,
            sentence,
            marks: Vec::new(),
        }
    }

    /// A finding about a question that the trace put after the search was over.
    pub fn afterwards(step: usize, what: impl AsRef<str>) -> Finding {
        Finding {
            step,
            sentence: format!(
                "In a case that did not occur in this search, {}.",
                what.as_ref()
            ),
            marks: Vec::new(),
        }
    }

    pub fn mark(mut self, cell: Cell, label: &'static str) -> Finding {
        self.marks.push((cell, label));
        self
    }
}

impl Replay {
    /// Tells whether the search went wrong.
    pub fn conclusion(&self) -> Conclusion {
        match (&self.finding, self.yours.finished) {
            (Some(_), _) => Conclusion::Wrong,
            (None, true) => Conclusion::Right,
            (None, false) => Conclusion::Unfinished,
        }
    }

    /// The finding, or a sentence that says that there is none.
    pub fn verdict(&self) -> &str {
        match (&self.finding, self.yours.finished) {
            (Some(finding), _) => &finding.sentence,
            (None, true) => "Nothing went wrong on this board.",
            (None, false) => "No step had gone wrong when the trace stopped it.",
        }
    }

    /// Writes
    /// `{"hops", "backtracks", "finding", "step", "finished", "outcome", "others", "notes"}`.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let others = self.others.iter().map(|(name, counts)| {
            let mut entry = json!(counts);
            entry["name"] = json!(name);
            entry
        });
        let report = json!({
            "hops": self.yours.hops,
            "backtracks": self.yours.backtracks,
            "finding": self.finding.as_ref().map(|finding| &finding.sentence),
            "step": self.finding.as_ref().map(|finding| finding.step),
            "finished": self.yours.finished,
            "outcome": format!("It {}.", self.outcome),
            "others": Vec::from_iter(others),
            "notes": self.notes,
        });
        writeln!(out, "{report}")
    }

    /// The name, the hops and the backtracks of each search, ready to be shown.
    pub(crate) fn table(&self) -> Vec<[String; 3]> {
        let rows = [("your search", self.yours)].into_iter();
        let row = |(name, counts): (&str, Counts)| {
            let more = if counts.finished { "" } else { " (stopped)" };
            let name = format!("{name}{more}");
            [name, grouped(counts.hops), grouped(counts.backtracks)]
        };
        rows.chain(self.others.iter().copied()).map(row).collect()
    }
}

/// Writes a number with a comma before each three digits.
pub(crate) fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
