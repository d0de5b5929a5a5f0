//! Reads pasted code or a recurrence, and proves its running time and how often each statement runs.
//!
//! ```
//! use complexity_analyzer::{Count, Verdict, analyze};
//!
//! let analysis = analyze("for i in range(n):\n  for j in range(i):\n    print(i, j)")?;
//! assert_eq!(analysis.verdict(), Verdict::Ends);
//! assert_eq!(analysis.formula().unwrap(), "n(n − 1)/2");
//! assert_eq!(analysis.theta().unwrap(), "n^2");
//! assert_eq!(analysis.count_at(&"1000".parse()?), Count::Exactly("499500".into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! ```text
//! text → Tree → Code ┬ inline → lengths → slice → count → proof ┬ Answer → report
//!                    └ entry → bounds ──────────────────────────┘
//! ```
//!
//! The tree (`complexity_syntax`) is translated once, into the `Code` of the `machine`. For exact
//! counts, the calls are run in place (`inline`), each collection becomes its length and each call
//! of the `library` its cost (`lengths`), and what steers the loops (`slice`) is executed
//! symbolically (`count`) with exact sums (`complexity_math`). Where that gives no class, `bounds`
//! looks for the worst and the best case, and for the `space`. The machine checks both, and is the only interpreter:
//! pasted code is never run natively. A `recurrence` that is typed as such needs no code.
//!
//! This crate is never handed out, so it also holds the lab's [`answers`].

mod analysis;
mod answer;
pub mod answers;
mod bounds;
mod compile;
mod count;
mod entry;
mod inline;
mod lengths;
mod library;
mod machine;
mod place;
mod point;
mod program;
mod proof;
mod recurrence;
mod report;
mod slice;
mod space;
#[cfg(test)]
mod stages;

use complexity_math::{algebra, formula};

pub use analysis::{Analysis, Count, ReadError, Verdict, analyze};
pub use complexity_syntax::MAX_BYTES;
pub use point::{Point, PointError};
