//! What is said of a running time, whichever method found it.

use complexity_math::Growth;
use complexity_syntax::Diagnostic;

use crate::bounds::TimeProof;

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
    pub space: Option<Space>,
}

impl Answer {
    /// The class of the space, if it is Θ.
    pub fn tight_space(&self) -> Option<&Growth> {
        let space = self.space.as_ref()?;
        space.is_reached.then_some(&space.class)
    }

    /// The same, if it is only an O.
    pub fn space_at_most(&self) -> Option<&Growth> {
        let space = self.space.as_ref()?;
        (!space.is_reached).then_some(&space.class)
    }
}

/// A proved bound on the most extra memory that is held at once.
#[derive(Clone, Debug)]
pub(crate) struct Space {
    pub class: Growth,
    /// Whether some input needs that much.
    pub is_reached: bool,
    /// Whole sentences.
    pub working: Vec<String>,
    /// Each letter that the class may use, and what it stands for.
    pub sizes: Vec<(String, String)>,
}

impl Space {
    pub fn constant(reason: &str) -> Space {
        Space {
            class: Growth::one(),
            is_reached: true,
            working: vec![reason.into()],
            sizes: Vec::new(),
        }
    }
}

/// An answer from a recurrence or from bounds, with its working.
#[derive(Clone, Default)]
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
    /// What the bound on the space starts from, if this is the answer for some code.
    pub proof: Option<TimeProof>,
}
