//! Exact algebra on whole numbers: polynomials, inequalities between them, and their sums.
//!
//! A *constraint* is a polynomial `p` read as `p ≥ 0`. [`Facts`] are constraints that all hold.
//! A [`Term`] is a polynomial that counts only where its facts hold.

mod atom;
pub mod budget;
mod closed_sum;
mod eliminate;
mod facts;
mod open_sum;
mod poly;
mod prove;
mod range_sum;
mod ratio;
mod show;
mod solve;
mod sum;
mod value;

pub use atom::{Atom, Symbol, primitive_base};
pub use facts::{Facts, Term, add_term};
pub use poly::Poly;
pub use ratio::Ratio;
pub use show::{Names, superscript};
pub use solve::{Range, ranges};
pub use sum::{RoundedSums, Rule, Rules, sum};
pub use value::{Evaluator, TooBig};
