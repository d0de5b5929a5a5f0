//! A `[[trace]]` of `lab.toml`.

use serde::Deserialize;

/// A way to record some parts of a lab at work.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trace {
    /// Which search it records. That tells the reader of the record what it means.
    pub name: String,
    pub parts: Vec<String>,
    /// The example that writes the record.
    pub example: String,
    /// A function that the student's code must call, or nothing is recorded.
    pub call: Option<String>,
    /// Where that call goes.
    #[serde(default)]
    pub call_help: String,
}
