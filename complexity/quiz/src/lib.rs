//! Writes questions on running time and on space, for practice or for an exam.
//!
//! ```
//! use complexity_quiz::{Language, Quiz, Topic};
//!
//! let quiz = Quiz::new(7, 10, Language::Python, &[Topic::Loops])?;
//! let mut sheet = Vec::new();
//! quiz.write_questions(&mut sheet)?;
//! assert!(String::from_utf8(sheet)?.contains("def f(n):"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each of the `shapes` makes up a `function` of a known `class`, which is then written in a
//! `language`. It joins the `quiz` only if the analyzer proves that class from its text alone.
//! The quiz is written out as a `sheet` or as a `page`.

mod class;
mod function;
mod language;
mod page;
mod quiz;
mod shapes;
mod sheet;

pub use language::Language;
pub use quiz::{MAX_QUESTIONS, Quiz, QuizError};
pub use shapes::Topic;
