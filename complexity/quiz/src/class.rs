//! The growth classes that a question can have, by name.

use std::fmt;

use complexity_analyzer::Analysis;
use complexity_math::{Growth, Rate, Real};

use crate::shapes::Topic;

/// In order of growth, up to those that have m in them.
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
    LinearTwoToTheN,
    ThreeToTheN,
    LinearThreeToTheN,
    Factorial,
    LinearFactorial,
    /// n + m
    VerticesAndEdges,
    /// n m
    VerticesTimesEdges,
    /// n² + n m
    SearchFromEach,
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
        let [n, m] = [0, 1].map(|size| Growth::of(size, Rate::power(1.0)));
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
            Class::LinearTwoToTheN => Rate::exponential(2.0).times(Rate::power(1.0)),
            Class::ThreeToTheN => Rate::exponential(3.0),
            Class::LinearThreeToTheN => Rate::exponential(3.0).times(Rate::power(1.0)),
            Class::Factorial => Rate::factorial(),
            Class::LinearFactorial => Rate::factorial().times(Rate::power(1.0)),
            Class::VerticesAndEdges => return n.plus(&m),
            Class::VerticesTimesEdges => return n.times(&m),
            Class::SearchFromEach => return n.times(&n.plus(&m)),
        };
        Growth::of(0, rate)
    }

    /// Whether it can be said to grow faster or more slowly than any other that is so too.
    pub fn is_ordered(self) -> bool {
        self < Class::VerticesAndEdges
    }

    /// Whether what `topic` asks for is proved to be in this class. For a time, the busiest
    /// statement must be in it too.
    pub fn is_proved_by(self, analysis: &Analysis, topic: Topic) -> bool {
        let own = self.growth();
        let is_it = |found: Option<&Growth>| {
            found.is_some_and(|found| found.covers(&own) && own.covers(found))
        };
        match topic {
            Topic::Space => is_it(analysis.space_growth()),
            _ => is_it(analysis.growth()) && is_it(analysis.headline_growth()),
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Θ({})", self.growth().typeset().replace("^n", "ⁿ"))
    }
}
