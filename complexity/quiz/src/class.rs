//! The growth classes that a question can have, by name.

use std::fmt;

use complexity_analyzer::Analysis;
use complexity_math::{Growth, Rate, Real};

/// In order of growth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Class {
    Constant,
    LogLog,
    Log,
    LogSquared,
    Root,
    Linear,
    LinearLog,
    LinearLogSquared,
    LinearRoot,
    Karatsuba,
    Square,
    SquareLog,
    Cube,
    Fourth,
    Fibonacci,
    TwoToTheN,
    ThreeToTheN,
}

impl Class {
    /// These are offered in every quiz, so that the choices give little away.
    pub const COMMON: [Class; 8] = [
        Class::Constant,
        Class::Log,
        Class::Root,
        Class::Linear,
        Class::LinearLog,
        Class::Square,
        Class::Cube,
        Class::TwoToTheN,
    ];

    pub fn growth(self) -> Growth {
        let product = |power: f64, log: f64| Rate::power(power).times(Rate::log(log));
        let rate = match self {
            Class::Constant => Rate::one(),
            Class::LogLog => Rate::log_log(1.0),
            Class::Log => product(0.0, 1.0),
            Class::LogSquared => product(0.0, 2.0),
            Class::Root => Rate::power(0.5),
            Class::Linear => Rate::power(1.0),
            Class::LinearLog => product(1.0, 1.0),
            Class::LinearLogSquared => product(1.0, 2.0),
            Class::LinearRoot => Rate::power(1.5),
            Class::Karatsuba => Rate::power(Real::logarithm(3, 2)),
            Class::Square => Rate::power(2.0),
            Class::SquareLog => product(2.0, 1.0),
            Class::Cube => Rate::power(3.0),
            Class::Fourth => Rate::power(4.0),
            Class::Fibonacci => Rate::exponential((1.0 + 5f64.sqrt()) / 2.0),
            Class::TwoToTheN => Rate::exponential(2.0),
            Class::ThreeToTheN => Rate::exponential(3.0),
        };
        Growth::of(0, rate)
    }

    /// Whether the whole time and the busiest statement are both proved to be in this class.
    pub fn is_proved_by(self, analysis: &Analysis) -> bool {
        let growth = self.growth();
        analysis.growth() == Some(&growth) && analysis.headline_growth() == Some(&growth)
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Θ({})", self.growth().typeset().replace("^n", "ⁿ"))
    }
}
