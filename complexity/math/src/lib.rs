//! The mathematics of running times. It knows nothing of programs or of their text.
//!
//! Exact [`algebra`] sums polynomials into a piecewise [`formula`]. The [`asymptotics`] of a formula
//! and the solution of a [`recurrence`] are both a [`Growth`].
//!
//! ```
//! use complexity_math::{Growth, Rate};
//!
//! let [n, m] = [0, 1].map(|size| Growth::of(size, Rate::power(1.0)));
//! assert_eq!(n.plus(&m).times(&n).spell(), "n^2 + n m");
//! assert!(n.times(&m).covers(&n) && !n.covers(&m));
//! ```

pub mod algebra;
pub mod asymptotics;
pub mod formula;
mod growth;
pub mod inequalities;
pub mod polynomial;
pub mod recurrence;

pub use growth::real::Real;
pub use growth::{Growth, Quantity, Rate, Term, letter};
