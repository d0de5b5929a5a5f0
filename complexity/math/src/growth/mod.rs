//! Growth classes: sums of products of factorials, exponentials, powers and logarithms of the sizes.
//! Size 0 is called n, size 1 is m, and so on.

mod rate;
pub(crate) mod real;
mod term;

pub use self::rate::Rate;
use self::real::Real;
pub use self::term::{Quantity, Term};

const LETTERS: [&str; 8] = ["n", "m", "p", "q", "r", "s", "t", "u"];

/// What the answer calls a size.
pub fn letter(size: usize) -> String {
    LETTERS
        .get(size)
        .map_or_else(|| format!("n{size}"), |&letter| letter.into())
}

/// A sum of terms, none of which covers another, for sizes that are all large.
#[derive(Clone, Debug)]
pub struct Growth(Vec<Term>);

impl Growth {
    pub fn zero() -> Growth {
        Growth(Vec::new())
    }

    pub fn one() -> Growth {
        Growth(vec![Term::default()])
    }

    pub fn of(size: usize, rate: Rate) -> Growth {
        Growth(vec![Term::default().with(size, rate)])
    }

    pub fn terms(&self) -> &[Term] {
        &self.0
    }

    pub fn plus(&self, other: &Growth) -> Growth {
        self.0.iter().chain(&other.0).cloned().collect()
    }

    pub fn times(&self, other: &Growth) -> Growth {
        let products = self.0.iter().map(|a| other.0.iter().map(|b| a.times(b)));
        products.flatten().collect()
    }

    /// To a positive power. (n + m)² and n² + m² are one class, so each term is raised alone.
    pub fn pow(&self, exponent: impl Into<Real>) -> Growth {
        let exponent = exponent.into();
        self.0.iter().map(|term| term.pow(exponent)).collect()
    }

    /// The class of 1 + its logarithm, or `None` where that is log log log n.
    pub fn log(&self) -> Option<Growth> {
        let rates = self.0.iter().flat_map(Term::rates);
        let mut logs = Growth::one();
        for (size, rate) in rates.filter(|(_, rate)| rate.compare(Rate::one()).is_gt()) {
            let log = match () {
                _ if rate.factorial != 0.0 => Rate::power(1.0).times(Rate::log(1.0)),
                _ if rate.base != 1.0 => Rate::power(1.0),
                _ if rate.power != 0.0 => Rate::log(1.0),
                _ if rate.log != 0.0 => Rate::log_log(1.0),
                _ => return None,
            };
            logs = logs.plus(&Growth::of(size, log));
        }
        Some(logs)
    }

    /// Whether this grows at least as fast as `other`.
    pub fn covers(&self, other: &Growth) -> bool {
        other.0.iter().all(|term| term.is_covered_by(&self.0))
    }

    /// The same sum, with the terms in n first, then those in m, and so on.
    pub fn in_order_of_sizes(mut self) -> Growth {
        self.0.sort_by_key(Term::first_size);
        self
    }

    /// Whether it depends on `size`.
    pub fn mentions(&self, size: usize) -> bool {
        self.0.iter().any(|term| term.mentions(size))
    }

    /// Whether it depends on the difference of two sizes, and so has no value where they are equal.
    pub fn has_gap(&self) -> bool {
        self.0.iter().any(|term| term.gap().is_some())
    }

    /// The natural logarithm of its largest term, where each size has the value that `size_of` gives.
    pub fn ln_at(&self, size_of: impl Fn(usize) -> f64) -> f64 {
        let terms = self.0.iter().map(|term| term.ln_at(&size_of));
        terms.fold(f64::NEG_INFINITY, f64::max)
    }

    /// For a script: `n^2 log n`, `n^1.585`.
    pub fn spell(&self) -> String {
        self.written(false, &letter)
    }

    /// For a reader: `n² log n`, `n^(log₂3)`.
    pub fn typeset(&self) -> String {
        self.written(true, &letter)
    }

    /// For a reader, with `value` in the place of `size`.
    pub(crate) fn typeset_at(&self, size: usize, value: &str) -> String {
        self.written(true, &|other| {
            if other == size {
                value.into()
            } else {
                letter(other)
            }
        })
    }

    fn written(&self, typeset: bool, name: &dyn Fn(usize) -> String) -> String {
        let terms: Vec<_> = self
            .0
            .iter()
            .map(|term| term.spell(typeset, name))
            .collect();
        match (&self.0[..], &terms[..]) {
            ([], _) => "0".into(),
            ([term], [only]) if term.is_bare_gap() => only.trim_matches(['(', ')']).into(),
            _ => terms.join(" + "),
        }
    }
}

impl PartialEq for Growth {
    /// The order of the terms does not matter.
    fn eq(&self, other: &Growth) -> bool {
        self.0.len() == other.0.len() && self.0.iter().all(|term| other.0.contains(term))
    }
}

impl FromIterator<Term> for Growth {
    /// Their sum, with the fastest first.
    fn from_iter<T: IntoIterator<Item = Term>>(terms: T) -> Growth {
        let mut kept: Vec<Term> = Vec::new();
        for term in terms {
            if !term.is_covered_by(&kept) {
                kept.retain(|other| !other.is_covered_by(std::slice::from_ref(&term)));
                kept.push(term);
            }
        }
        // n − m and min(n, m) add up to n.
        let least = Term::default().and(Quantity::Least, Rate::power(1.0));
        let whole = kept
            .iter()
            .filter(|term| term.is_bare_gap())
            .find_map(Term::gap);
        if let Some((size, _)) = whole.filter(|_| least.is_covered_by(&kept)) {
            let whole = Term::default().with(size, Rate::power(1.0));
            return [whole].into_iter().chain(kept).collect();
        }
        // Earlier sizes are a little larger, so that n comes before m.
        let weight = |term: &Term| term.ln_at(&|size| 1e6 - size as f64 * size as f64);
        kept.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        Growth(kept)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn linear(quantity: Quantity) -> Growth {
        Growth::from_iter([Term::default().and(quantity, Rate::power(1.0))])
    }

    #[test]
    fn a_sum_keeps_only_what_nothing_else_covers() {
        let [n, m, least, greatest, gap] = [
            Quantity::Size(0),
            Quantity::Size(1),
            Quantity::Least,
            Quantity::Greatest,
            Quantity::Gap(0, 1),
        ]
        .map(linear);
        let sums = [
            (n.plus(&least), "n"),
            (n.plus(&m).plus(&greatest), "n + m"),
            (m.plus(&greatest), "max(n, m)"),
            (gap.plus(&Growth::one()), "n - m"),
            (gap.plus(&n), "n"),
            (gap.plus(&least), "n"),
            (gap.plus(&m), "n + m"),
            (m.times(&least).plus(&m), "m min(n, m)"),
        ];
        for (sum, expected) in sums {
            assert_eq!(sum.spell(), expected);
        }
    }

    #[test]
    fn equal_classes_are_equal_in_any_order() {
        let sum = linear(Quantity::Size(0)).plus(&Growth::of(1, Rate::power(2.0)));
        let reordered = sum.clone().in_order_of_sizes();
        assert_eq!([sum.spell(), reordered.spell()], ["m^2 + n", "n + m^2"]);
        assert_eq!(sum, reordered);
    }
}
