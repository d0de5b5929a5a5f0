//! Given: the growth classes to choose from.

use std::fmt;

/// How a count grows with n, up to a constant factor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Growth {
    /// Θ(1)
    Constant,
    /// Θ(log n)
    Logarithmic,
    /// Θ(n)
    Linear,
    /// Θ(n log n)
    Linearithmic,
    /// Θ(n²)
    Quadratic,
    /// Θ(n³)
    Cubic,
    /// There is no count, because the loop runs for ever.
    NeverEnds,
}

impl Growth {
    /// The value at `n` of the function inside the Θ, with logarithms to base 2.
    ///
    /// ```
    /// # use complexity::Growth;
    /// assert_eq!(Growth::Cubic.at(10), 1000.0);
    /// assert_eq!(Growth::NeverEnds.at(10), f64::INFINITY);
    /// ```
    pub fn at(self, n: u64) -> f64 {
        let n = n as f64;
        match self {
            Growth::Constant => 1.0,
            Growth::Logarithmic => n.log2(),
            Growth::Linear => n,
            Growth::Linearithmic => n * n.log2(),
            Growth::Quadratic => n * n,
            Growth::Cubic => n * n * n,
            Growth::NeverEnds => f64::INFINITY,
        }
    }
}

impl fmt::Display for Growth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Growth::Constant => "Θ(1)",
            Growth::Logarithmic => "Θ(log n)",
            Growth::Linear => "Θ(n)",
            Growth::Linearithmic => "Θ(n log n)",
            Growth::Quadratic => "Θ(n²)",
            Growth::Cubic => "Θ(n³)",
            Growth::NeverEnds => "never ends",
        })
    }
}
