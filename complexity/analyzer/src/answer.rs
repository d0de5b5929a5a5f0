//! What is said of a running time, whichever method found it.

use complexity_math::Growth;
use complexity_syntax::Diagnostic;

#[derive(Clone, Debug, Default)]
pub(crate) struct Answer {
    /// The worst case, if it is Θ.
    pub time: Option<Growth>,
    /// The best case, if it is Θ.
    pub best: Option<Growth>,
    /// A bound on the worst case, which no input may reach.
    pub at_most: Option<Growth>,
    /// The class of the statement that runs most often, and its exact count.
    pub theta: Option<Growth>,
    pub formula: Option<String>,
    /// Why the verdict is unknown, if it is.
    pub diagnostic: Option<Diagnostic>,
}

/// An answer from a recurrence or from bounds, with its working.
#[derive(Clone, Debug, Default)]
pub(crate) struct Finding {
    pub answer: Answer,
    pub recurrence: Option<String>,
    /// What is written under the classes, such as the input that reaches each.
    pub notes: Vec<String>,
    /// Paragraphs, each a heading and then its lines.
    pub working: Vec<Vec<String>>,
    /// Each size's letter, and what it stands for.
    pub sizes: Vec<(String, String)>,
    /// Whole sentences, apart from those that say what the sizes are.
    pub assumptions: Vec<String>,
    /// An SVG document, such as the recursion tree.
    pub picture: Option<String>,
}
