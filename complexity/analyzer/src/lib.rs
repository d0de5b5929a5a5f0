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
//! The text is parsed into a tree (`complexity_syntax`), lowered with the costs of the `library` into a small
//! `program` (`lower`, `slice`), and run on symbols (`count`) with exact sums (`algebra`).
//! Each count becomes a piecewise `formula` with a `growth` class, and
//! is compared with a plain `run` before any `report` of it. Where that gives no class, `bounds`
//! looks for the worst and the best case, solves any `recurrence`, and checks them on the
//! `machine`. Pasted code is never compiled.
//!
//! This crate is never handed out, so it also holds the lab's [`answers`].

mod analysis;
pub mod answers;
mod bounds;
mod count;
mod entry;
mod finding;
mod library;
mod lower;
mod machine;
mod point;
mod program;
mod proof;
mod recurrence;
mod report;
mod run;
mod slice;

use complexity_math::{algebra, formula};

pub use analysis::{Analysis, Count, ReadError, Verdict, analyze};
pub use complexity_syntax::MAX_BYTES;
pub use point::{Point, PointError};
