//! An answer that has no exact count: from a recurrence, or from bounds on the worst and best case.

use complexity_math::Growth;

#[derive(Clone, Debug, Default)]
pub(crate) struct Finding {
    /// The worst case, if it is Θ.
    pub time: Option<Growth>,
    /// The best case, if it is Θ.
    pub best: Option<Growth>,
    /// A bound on the worst case that no input is known to reach.
    pub at_most: Option<Growth>,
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
