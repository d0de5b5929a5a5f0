//! One term of a growth class.

use std::collections::BTreeMap;

use super::{Rate, Real};

/// What a factor of a term is a function of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quantity {
    Size(usize),
    /// How far the first size is above the second.
    Gap(usize, usize),
    /// min(n, m)
    Least,
    /// max(n, m)
    Greatest,
    /// One size times another, or times itself.
    Product(usize, usize),
    /// The first size to the power of the second.
    Power(usize, usize),
}

/// A product with one rate for each quantity that it depends on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Term(BTreeMap<Quantity, Rate>);

impl Quantity {
    /// The sizes that it is made of.
    fn sizes(self) -> [usize; 2] {
        match self {
            Quantity::Size(size) => [size, size],
            Quantity::Gap(a, b) | Quantity::Product(a, b) | Quantity::Power(a, b) => [a, b],
            Quantity::Least | Quantity::Greatest => [0, 1],
        }
    }

    fn spell(self, typeset: bool, name: &dyn Fn(usize) -> String) -> String {
        let [first, second] = self.sizes().map(name);
        match self {
            Quantity::Size(_) => first,
            Quantity::Gap(..) if typeset => format!("({first} − {second})"),
            Quantity::Gap(..) => format!("({first} - {second})"),
            Quantity::Least => format!("min({first}, {second})"),
            Quantity::Greatest => format!("max({first}, {second})"),
            Quantity::Product(a, b) if a == b && typeset => format!("({first}²)"),
            Quantity::Product(a, b) if a == b => format!("({first}^2)"),
            Quantity::Product(..) => format!("({first} {second})"),
            Quantity::Power(..) => format!("{first}^{second}"),
        }
    }
}

impl Term {
    pub fn rate(&self, size: usize) -> Rate {
        self.rate_in(Quantity::Size(size))
    }

    fn rate_in(&self, quantity: Quantity) -> Rate {
        self.0.get(&quantity).copied().unwrap_or(Rate::one())
    }

    /// Its factors that each depend on one size alone.
    pub fn rates(&self) -> impl Iterator<Item = (usize, Rate)> {
        self.0
            .iter()
            .filter_map(|(quantity, &rate)| match quantity {
                Quantity::Size(size) => Some((*size, rate)),
                _ => None,
            })
    }

    /// Whether it has a factor such as mⁿ or 8^(n m), which [`Term::rates`] leaves out.
    pub fn has_power(&self) -> bool {
        self.powers().next().is_some()
    }

    fn powers(&self) -> impl Iterator<Item = Quantity> {
        let quantities = self.0.keys().copied();
        quantities
            .filter(|quantity| matches!(quantity, Quantity::Product(..) | Quantity::Power(..)))
    }

    /// The same, but for its rate in `size`.
    pub fn with(&self, size: usize, rate: Rate) -> Term {
        self.clone().set(Quantity::Size(size), rate)
    }

    fn set(mut self, quantity: Quantity, rate: Rate) -> Term {
        if rate == Rate::one() {
            self.0.remove(&quantity);
        } else {
            self.0.insert(quantity, rate);
        }
        self
    }

    /// The same, with one more factor.
    pub fn and(self, quantity: Quantity, rate: Rate) -> Term {
        let product = self.rate_in(quantity).times(rate);
        self.set(quantity, product)
    }

    pub(super) fn times(&self, other: &Term) -> Term {
        let factors = other.0.iter();
        factors.fold(self.clone(), |term, (&quantity, &rate)| {
            term.and(quantity, rate)
        })
    }

    pub(super) fn pow(&self, exponent: Real) -> Term {
        self.0
            .iter()
            .fold(Term::default(), |term, (&quantity, rate)| {
                term.set(quantity, rate.pow(exponent))
            })
    }

    /// What it becomes with each of the two sizes of `quantity` in the place of that.
    fn with_either(&self, quantity: Quantity) -> Option<[Term; 2]> {
        let rate = *self.0.get(&quantity)?;
        let rest = self.clone().set(quantity, Rate::one());
        Some(
            quantity
                .sizes()
                .map(|size| rest.clone().and(Quantity::Size(size), rate)),
        )
    }

    fn covers(&self, other: &Term) -> bool {
        let is_ahead = |&quantity| {
            self.rate_in(quantity)
                .compare(other.rate_in(quantity))
                .is_ge()
        };
        // A gap may be small, or missing, however large the sizes are.
        let is_comparable =
            self.gap().is_none() || other.0.keys().all(|key| self.0.contains_key(key));
        // A power outgrows every polynomial in its sizes.
        let is_dwarfed = |(quantity, rate): (&Quantity, &Rate)| {
            let is_in = |size| self.powers().any(|power| power.sizes().contains(&size));
            matches!(*quantity, Quantity::Size(size) if is_in(size)) && rate.is_polynomial()
        };
        is_comparable && self.0.keys().chain(other.0.keys()).all(is_ahead)
            || self.has_power() && other.0.iter().all(is_dwarfed)
            || (self.with_either(Quantity::Greatest))
                .is_some_and(|lower| lower.iter().any(|term| term.covers(other)))
    }

    /// Whether the sum of `terms` grows at least as fast.
    pub(super) fn is_covered_by(&self, terms: &[Term]) -> bool {
        let each = |quantity| {
            let both = self.with_either(quantity);
            both.map_or([false; 2], |both| {
                both.map(|term| term.is_covered_by(terms))
            })
        };
        terms.iter().any(|term| term.covers(self))
            || each(Quantity::Least) != [false; 2]
            || each(Quantity::Greatest) == [true; 2]
            || self
                .gap()
                .is_some_and(|(above, below)| each(Quantity::Gap(above, below))[0])
    }

    /// Whether each of its factors is of one size alone, so that [`Term::rates`] gives them all.
    pub fn is_of_sizes(&self) -> bool {
        self.rates().count() == self.0.len()
    }

    pub(super) fn gap(&self) -> Option<(usize, usize)> {
        self.0.keys().find_map(|quantity| match *quantity {
            Quantity::Gap(above, below) => Some((above, below)),
            _ => None,
        })
    }

    /// Whether it is just the difference of two sizes.
    pub(super) fn is_bare_gap(&self) -> bool {
        self.gap().is_some() && self.0.values().eq([&Rate::power(1.0)])
    }

    pub(super) fn first_size(&self) -> Option<usize> {
        self.0.keys().next().map(|quantity| quantity.sizes()[0])
    }

    pub(super) fn mentions(&self, size: usize) -> bool {
        self.0
            .keys()
            .any(|quantity| quantity.sizes().contains(&size))
    }

    pub(super) fn ln_at(&self, size_of: &impl Fn(usize) -> f64) -> f64 {
        let value = |quantity: Quantity| {
            let both = || quantity.sizes().map(size_of);
            match quantity {
                Quantity::Size(size) => size_of(size),
                Quantity::Gap(..) => both()[0] - both()[1],
                Quantity::Least => both()[0].min(both()[1]),
                Quantity::Greatest => both()[0].max(both()[1]),
                Quantity::Product(..) => both()[0] * both()[1],
                Quantity::Power(..) => both()[0],
            }
        };
        self.0
            .iter()
            .map(|(&quantity, rate)| match quantity {
                Quantity::Power(_, exponent) => rate.ln_at(value(quantity)) * size_of(exponent),
                _ => rate.ln_at(value(quantity)),
            })
            .sum()
    }

    pub(super) fn spell(&self, typeset: bool, name: &dyn Fn(usize) -> String) -> String {
        let [above, below] = [0, 1].map(|side| {
            let words = |(quantity, rate): (&Quantity, &Rate)| {
                let is_extreme = *quantity >= Quantity::Least;
                let words = rate.fraction()[side].words(&quantity.spell(typeset, name), typeset);
                words
                    .into_iter()
                    .map(move |(place, word)| ((is_extreme, place), word))
            };
            self.0.iter().flat_map(words).collect::<Vec<_>>()
        });
        match below.len() {
            0 => product(above),
            1 => format!("{}/{}", product(above), product(below)),
            _ => format!("{}/({})", product(above), product(below)),
        }
    }
}

fn product(mut words: Vec<((bool, usize), String)>) -> String {
    words.sort_by_key(|(place, _)| *place);
    let words: Vec<_> = words.into_iter().map(|(_, word)| word).collect();
    if words.is_empty() {
        "1".into()
    } else {
        words.join(" ")
    }
}
