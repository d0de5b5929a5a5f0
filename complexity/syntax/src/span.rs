//! Places in the pasted text.

use std::ops::Range;

/// Bytes of the pasted text.
pub type Span = Range<usize>;

/// Why something is not known, and the place in the text that is to blame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub reason: String,
    pub span: Span,
}

impl Diagnostic {
    pub fn new(span: &Span, reason: impl Into<String>) -> Diagnostic {
        Diagnostic {
            reason: reason.into(),
            span: span.clone(),
        }
    }
}
