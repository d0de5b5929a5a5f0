//! Finds where a student's search went wrong, and replays it.
//!
//! A lab's trace writes a *record* of the student's code at work. A [`Search`] reads that into a
//! [`Replay`]: the counts, the first *finding* if there is one, and a page to step through.
//!
//! The students' `labs` holds this crate. So it depends on no lab, and of its own searches it
//! shows only how many hops they took.
//!
//! ```
//! use search_replay::{Conclusion, Ending, Search};
//!
//! let search = Search::new("tour", &["3x4".into()]).unwrap();
//! let record = "format 1\nstart 0 0\n0 0 0\n1 0 1\n2 2 2\nanswer\n";
//! let replay = search.replay(record, Ending::Finished).unwrap();
//! assert_eq!(replay.conclusion(), Conclusion::Wrong);
//! assert!(replay.verdict().contains("from (0, 0) to (0, 1), which is not a knight's hop"));
//! ```

mod board;
mod odometer;
mod page;
mod position;
mod record;
mod replay;
mod search;
mod text;
mod timeline;
mod tour;

pub use record::{Ending, Error};
pub use replay::{Conclusion, Replay};
pub use search::Search;
