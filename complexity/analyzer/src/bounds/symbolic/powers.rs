//! Powers that no rate of one size can express: mⁿ, and 8 to the power of n m.
//!
//! Each gets a symbol, which is treated as one more input until the answer is put into letters.

use complexity_math::{Growth, Quantity, Rate, Term};

use super::poly::{Poly, Symbol};
use super::symbols::Symbols;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Power {
    /// One size to the power of another.
    OfSize(Symbol, Symbol),
    /// A constant to the power of the product of two sizes.
    ToProduct(f64, Symbol, Symbol),
}

impl Power {
    pub fn sizes(self) -> [Symbol; 2] {
        let (Power::OfSize(a, b) | Power::ToProduct(_, a, b)) = self;
        [a, b]
    }

    /// This power to the `exponent`, where its sizes have these letters.
    pub fn class(self, [a, b]: [usize; 2], exponent: f64) -> Growth {
        let (quantity, rate) = match self {
            Power::OfSize(..) => (Quantity::Power(a, b), Rate::power(1.0)),
            Power::ToProduct(base, ..) => (
                Quantity::Product(a.min(b), a.max(b)),
                Rate::exponential(base),
            ),
        };
        Growth::from_iter([Term::default().and(quantity, rate.pow(exponent))])
    }
}

impl Symbols {
    /// A class that `base` to the power of `exponent` does not outgrow. Both are in the inputs alone.
    pub fn power(&self, base: &Poly, exponent: &Poly) -> Option<Growth> {
        let added = Vec::from_iter(exponent.terms().iter().filter(|term| term.1 > 0));
        let [&(product, times)] = added[..] else {
            return None;
        };
        let spelled = |poly: &Poly| self.spell(poly).unwrap_or_default();
        let (power, name, extra) =
            match (base.as_constant(), &Vec::from_iter(product.symbols())[..]) {
                (Some(base @ 2..), &[a, b]) => {
                    let name = format!("{base}^({})", spelled(&Poly::term(product, times)));
                    let base = (base as f64).powf(times as f64);
                    (Power::ToProduct(base, a, b), name, Growth::one())
                }
                (None, &[size]) if times == 1 => {
                    let plain = base.plus(-base.offset());
                    // (n + 1)ⁿ is below e·nⁿ, but (m + 1)ⁿ outgrows mⁿ.
                    let root = plain
                        .as_symbol()
                        .filter(|&root| base.offset() <= 0 || root == size)?;
                    let name = format!("{}^{}", spelled(&plain), spelled(&Poly::of(size)));
                    let extra = self.class(&plain, Rate::power(exponent.offset().max(0) as f64));
                    (Power::OfSize(root, size), name, extra)
                }
                _ => return None,
            };
        let known = (1..self.scope()).find(|&symbol| self.as_power(symbol) == Some(power));
        let symbol = known.unwrap_or_else(|| self.input(&name));
        self.edit(symbol, |meaning| meaning.power = Some(power));
        Some(self.linear(&Poly::of(symbol)).times(&extra))
    }

    pub fn as_power(&self, symbol: Symbol) -> Option<Power> {
        self.read(symbol, |meaning| meaning.power)
    }
}
