//! What each symbol stands for.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use complexity_math::{Growth, Rate, Term};

use super::poly::{Poly, Symbol};
use super::powers::Power;

/// Everything that is made at or after this symbol is inside the scope.
pub(crate) type Scope = Symbol;

/// The scope outside which there are only the inputs.
pub(crate) const WHOLE_PROGRAM: Scope = 1;

/// The steps of reasoning that one analysis may take, which is a few tenths of a second.
const EFFORT: u64 = 3_000_000;
/// Those of all the analyses of one text. Past that, each may take only what a plain loop needs.
const TEXT_EFFORT: u64 = 6_000_000;
const LAST_EFFORT: u64 = 60_000;

/// A function of other symbols, rounded down.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Definition {
    Quotient(Poly, Poly),
    Remainder(Poly, Poly),
    Root(Poly),
    Log(Poly),
    Power(i128, Poly),
    /// How often it can be cut to a fixed share of itself, which is about its logarithm.
    Cuts(Poly),
    /// The lowest power of 2 in a positive number.
    LowestBit(Poly),
    RowLength(Row),
}

/// One of the rows of an input, which may differ in length.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Row {
    /// Tells the collection that holds it from any other.
    pub table: usize,
    pub index: Poly,
    /// How many rows the input has, and how many items in all of them.
    pub rows: Poly,
    pub total: Poly,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Meaning {
    /// Empty if the text has no name for it.
    pub name: String,
    /// The newest symbol that its value depends on, which is itself if it is free, and 0 for an input.
    pub level: Symbol,
    pub definition: Option<Definition>,
    /// What is at least 0 wherever it is used.
    pub axioms: Vec<Poly>,
    /// A class that it does not outgrow.
    pub at_most: Option<Growth>,
    /// Whether a bound in terms of it is better than one as large in other terms.
    pub is_preferred: bool,
    /// Whether the costs that it is a factor of do not add up, as each is given back before the next.
    pub is_peak: bool,
    pub power: Option<Power>,
}

/// A [`Growth`] here is over *quantities*: polynomials, each taken to be at least 1.
pub(crate) struct Symbols {
    meanings: RefCell<Vec<Meaning>>,
    defined: RefCell<BTreeMap<Definition, Symbol>>,
    quantities: RefCell<Vec<Poly>>,
    effort: Cell<u64>,
    text_effort: Rc<Cell<u64>>,
}

impl Symbols {
    pub fn new(text_effort: &Rc<Cell<u64>>) -> Symbols {
        Symbols {
            meanings: RefCell::new(vec![Meaning::default()]),
            defined: RefCell::default(),
            quantities: RefCell::default(),
            effort: Cell::new(0),
            text_effort: text_effort.clone(),
        }
    }

    pub fn spend(&self, effort: usize) {
        for total in [&self.effort, &self.text_effort] {
            total.set(total.get() + effort as u64);
        }
    }

    pub fn is_exhausted(&self) -> bool {
        let is_late = self.text_effort.get() > TEXT_EFFORT;
        self.effort.get() > if is_late { LAST_EFFORT } else { EFFORT }
    }

    /// The scope of all that is made from now on.
    pub fn scope(&self) -> Scope {
        self.meanings.borrow().len() as Scope
    }

    pub fn fresh(&self, name: &str) -> Symbol {
        let symbol = self.scope();
        self.meanings.borrow_mut().push(Meaning {
            name: name.into(),
            level: symbol,
            ..Meaning::default()
        });
        symbol
    }

    /// A new symbol that is never negative.
    pub fn count(&self, name: &str) -> Symbol {
        let symbol = self.fresh(name);
        self.edit(symbol, |meaning| meaning.axioms.push(Poly::of(symbol)));
        symbol
    }

    pub fn input(&self, name: &str) -> Symbol {
        let symbol = self.count(name);
        self.edit(symbol, |meaning| meaning.level = 0);
        symbol
    }

    pub fn defined(&self, definition: Definition) -> Symbol {
        if let Some(&known) = self.defined.borrow().get(&definition) {
            return known;
        }
        let symbol = self.fresh("");
        self.defined.borrow_mut().insert(definition.clone(), symbol);
        let me = Poly::of(symbol);
        let (level, axioms) = match &definition {
            Definition::Quotient(top, bottom) => {
                let left = bottom
                    .as_constant()
                    .map(|divisor| (top - &me.scaled(divisor), divisor));
                let axioms = left.map(|(left, divisor)| vec![(-&left).plus(divisor - 1), left]);
                (
                    self.level(top).max(self.level(bottom)),
                    axioms.unwrap_or_default(),
                )
            }
            Definition::Remainder(top, bottom) => {
                (self.level(top).max(self.level(bottom)), Vec::new())
            }
            Definition::Root(inner)
            | Definition::Log(inner)
            | Definition::Cuts(inner)
            | Definition::LowestBit(inner) => (self.level(inner), vec![me]),
            Definition::RowLength(row) => (self.level(&row.index), vec![&row.total - &me, me]),
            Definition::Power(_, exponent) => (
                self.level(exponent),
                vec![me.plus(-1), (&me - exponent).plus(-1)],
            ),
        };
        self.edit(symbol, |meaning| {
            (meaning.level, meaning.axioms) = (level, axioms);
            meaning.definition = Some(definition);
        });
        symbol
    }

    pub fn edit(&self, symbol: Symbol, change: impl FnOnce(&mut Meaning)) {
        change(&mut self.meanings.borrow_mut()[symbol as usize]);
    }

    pub fn read<T>(&self, symbol: Symbol, part: impl FnOnce(&Meaning) -> T) -> T {
        part(&self.meanings.borrow()[symbol as usize])
    }

    /// The row whose length `poly` is.
    pub fn row(&self, poly: &Poly) -> Option<Row> {
        match self.definition(poly.as_symbol()?)? {
            Definition::RowLength(row) => Some(row),
            _ => None,
        }
    }

    pub fn definition(&self, symbol: Symbol) -> Option<Definition> {
        self.read(symbol, |meaning| meaning.definition.clone())
    }

    fn level(&self, poly: &Poly) -> Symbol {
        poly.symbols()
            .map(|symbol| self.read(symbol, |meaning| meaning.level))
            .max()
            .unwrap_or(0)
    }

    /// Whether its value is settled before `scope` begins. An answer is in the inputs alone.
    pub fn is_outside(&self, symbol: Symbol, scope: Scope) -> bool {
        self.read(symbol, |meaning| {
            meaning.level < scope && (scope != WHOLE_PROGRAM || meaning.definition.is_none())
        })
    }

    pub fn is_fixed(&self, poly: &Poly, scope: Scope) -> bool {
        poly.symbols().all(|symbol| self.is_outside(symbol, scope))
    }

    /// The class of `rate` applied to `poly`.
    pub fn class(&self, poly: &Poly, rate: Rate) -> Growth {
        if poly.as_constant().is_some() {
            return Growth::one();
        }
        // A constant factor changes an exponential, and even a constant term changes a factorial.
        let quantity = if rate.is_polynomial() {
            poly.direction()
        } else {
            poly.clone()
        };
        let mut quantities = self.quantities.borrow_mut();
        let known = quantities.iter().position(|other| *other == quantity);
        let index = known.unwrap_or_else(|| {
            quantities.push(quantity);
            quantities.len() - 1
        });
        Growth::of(index, rate)
    }

    /// Whether only the greatest value of this cost counts, and not its sum.
    pub fn is_peak(&self, term: &Term) -> bool {
        let mut factors = term
            .rates()
            .filter_map(|(quantity, _)| self.quantities.borrow()[quantity].as_symbol());
        factors.any(|symbol| self.read(symbol, |meaning| meaning.is_peak))
    }

    pub fn linear(&self, poly: &Poly) -> Growth {
        self.class(poly, Rate::power(1.0))
    }

    pub fn quantity(&self, index: usize) -> Poly {
        self.quantities.borrow()[index].clone()
    }

    /// `value_of` gives new values to free symbols. Symbols that are defined from them follow.
    pub fn moved(&self, poly: &Poly, value_of: &impl Fn(Symbol) -> Option<Poly>) -> Option<Poly> {
        poly.substituted(&|symbol| {
            let moved = |inner: &Poly| self.moved(inner, value_of);
            let definition = match self.definition(symbol) {
                None => return value_of(symbol),
                Some(Definition::Quotient(a, b)) => Definition::Quotient(moved(&a)?, moved(&b)?),
                Some(Definition::Remainder(a, b)) => Definition::Remainder(moved(&a)?, moved(&b)?),
                Some(Definition::Root(a)) => Definition::Root(moved(&a)?),
                Some(Definition::Log(a)) => Definition::Log(moved(&a)?),
                Some(Definition::Cuts(a)) => Definition::Cuts(moved(&a)?),
                Some(Definition::LowestBit(a)) => Definition::LowestBit(moved(&a)?),
                Some(Definition::RowLength(row)) => Definition::RowLength(Row {
                    index: moved(&row.index)?,
                    ..row
                }),
                Some(Definition::Power(base, a)) => Definition::Power(base, moved(&a)?),
            };
            Some(Poly::of(self.defined(definition)))
        })
    }

    /// In the text's own names, or `None` if some part of it has none.
    pub fn spell(&self, poly: &Poly) -> Option<String> {
        let mut terms = poly.terms().to_vec();
        terms.sort_by_key(|&(_, size)| size < 0);
        let mut words = Vec::new();
        for (monomial, size) in terms {
            let names = monomial.symbols().map(|symbol| self.name(symbol));
            let product = match &names.collect::<Option<Vec<_>>>()?[..] {
                [a, b] if a == b => format!("{a}²"),
                [a, b, c] if a == b && b == c => format!("{a}³"),
                names => names.join("·"),
            };
            words.push((
                size,
                if size.abs() == 1 {
                    product
                } else {
                    format!("{}·{product}", size.abs())
                },
            ));
        }
        if poly.offset() != 0 || words.is_empty() {
            words.push((poly.offset(), poly.offset().abs().to_string()));
        }
        let signed =
            words
                .iter()
                .enumerate()
                .map(|(place, (size, word))| match (place, *size < 0) {
                    (0, false) => word.clone(),
                    (0, true) => format!("−{word}"),
                    (_, false) => format!(" + {word}"),
                    (_, true) => format!(" − {word}"),
                });
        Some(signed.collect())
    }

    pub fn own_name(&self, symbol: Symbol) -> Option<String> {
        Some(self.read(symbol, |meaning| meaning.name.clone())).filter(|name| !name.is_empty())
    }

    fn name(&self, symbol: Symbol) -> Option<String> {
        let part = |poly: &Poly| {
            let text = self.spell(poly)?;
            Some(if text.contains(' ') {
                format!("({text})")
            } else {
                text
            })
        };
        Some(match self.definition(symbol) {
            None => self.own_name(symbol)?,
            Some(Definition::Quotient(a, b)) => format!("⌊{}/{}⌋", part(&a)?, part(&b)?),
            Some(Definition::Remainder(a, b)) => format!("({} mod {})", part(&a)?, part(&b)?),
            Some(Definition::Root(a)) => format!("√{}", part(&a)?),
            Some(Definition::Log(a) | Definition::Cuts(a)) => format!("log {}", part(&a)?),
            Some(Definition::LowestBit(a)) => format!("the lowest bit of {}", part(&a)?),
            Some(Definition::RowLength(_)) => self.own_name(symbol).unwrap_or("len(row)".into()),
            Some(Definition::Power(base, a)) => format!("{base}^{}", part(&a)?),
        })
    }
}
