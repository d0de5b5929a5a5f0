//! What follows from a set of inequalities, by Fourier–Motzkin elimination.
//!
//! Each monomial is an unknown of its own. Where the work grows too large, inequalities are dropped,
//! so less is proved, and nothing false is.

use std::collections::BTreeSet;

use complexity_math::inequalities::project;

use super::poly::{Monomial, Poly, Symbol};
use super::symbols::{Scope, Symbols};

/// Stands for the value that is asked about. No real symbol is this late.
const ASKED: Symbol = Symbol::MAX;

/// Polynomials that are all at least 0.
pub(crate) type Facts = Vec<Poly>;

/// The value asked about, times `scale`, is at most `limit`.
#[derive(Clone, Debug)]
pub(crate) struct Limit {
    pub limit: Poly,
    pub scale: i128,
}

/// Adds `fact` unless a known one is as strong.
pub(crate) fn learn(facts: &mut Facts, fact: &Poly) {
    let fact = fact.divided(fact.content());
    let is_known = |known: &Poly| known.terms() == fact.terms() && known.offset() <= fact.offset();
    if fact.is_small()
        && fact.as_constant().is_none_or(|value| value < 0)
        && !facts.iter().any(is_known)
    {
        facts.push(fact);
    }
}

pub(crate) fn with(facts: &[Poly], more: &[Poly]) -> Facts {
    let mut all = facts.to_vec();
    more.iter().for_each(|fact| learn(&mut all, fact));
    all
}

impl Symbols {
    /// Whether `claim` ≥ 0 follows.
    pub fn proves(&self, facts: &[Poly], claim: &Poly) -> bool {
        if let Some(value) = claim.as_constant() {
            return value >= 0;
        }
        let is_as_strong =
            |fact: &Poly| fact.terms() == claim.terms() && fact.offset() <= claim.offset();
        facts.iter().any(is_as_strong) || self.refutes(facts, &[(-claim).plus(-1)])
    }

    /// Whether `more` cannot hold together with the facts.
    pub fn refutes(&self, facts: &[Poly], more: &[Poly]) -> bool {
        self.eliminate(self.related(facts, more), |_| false)
            .is_none()
    }

    /// The upper limits on `poly` in terms of what is outside `scope`.
    pub fn limits(&self, facts: &[Poly], poly: &Poly, scope: Scope) -> Vec<Limit> {
        self.limits_in(facts, poly, |symbol| self.is_outside(symbol, scope))
    }

    /// An upper limit, in terms of what is outside `scope`, on each polynomial where its facts hold.
    pub fn common_limit(&self, cases: &[(&[Poly], Poly)], scope: Scope) -> Option<Poly> {
        let limits = cases
            .iter()
            .flat_map(|(facts, poly)| self.limits(facts, poly, scope));
        let mut limits = Vec::from_iter(limits.filter(|it| it.scale == 1).map(|it| it.limit));
        limits.sort_by_key(|limit| (limit.terms().len(), limit.content(), limit.offset()));
        let holds = |limit: &Poly| {
            cases
                .iter()
                .all(|(facts, poly)| self.proves(facts, &(limit - poly)))
        };
        limits.into_iter().find(holds)
    }

    pub fn limits_in(
        &self,
        facts: &[Poly],
        poly: &Poly,
        keeps: impl Fn(Symbol) -> bool,
    ) -> Vec<Limit> {
        self.limits_among(self.related(facts, &[poly - &Poly::of(ASKED)]), keeps)
    }

    /// The upper limits that `rows` put on the value that is asked about.
    fn limits_among(&self, rows: Facts, keeps: impl Fn(Symbol) -> bool) -> Vec<Limit> {
        let asked = Poly::of(ASKED);
        let is_kept = |monomial: Monomial| {
            monomial
                .symbols()
                .all(|symbol| symbol == ASKED || keeps(symbol))
        };
        let Some(rows) = self.eliminate(rows, is_kept) else {
            // The facts cannot hold, so any limit does.
            return vec![Limit {
                limit: Poly::default(),
                scale: 1,
            }];
        };
        let limit = |row: Poly| {
            let scale = -row.coefficient_of(ASKED);
            (scale > 0).then(|| Limit {
                limit: &row + &asked.scaled(scale),
                scale,
            })
        };
        rows.into_iter().filter_map(limit).collect()
    }

    pub fn greatest(&self, facts: &[Poly], poly: &Poly) -> Option<i128> {
        poly.as_constant()
            .or_else(|| lowest(&self.limits_in(facts, poly, |_| false)))
    }

    pub fn least(&self, facts: &[Poly], poly: &Poly) -> Option<i128> {
        self.greatest(facts, &-poly).map(|greatest| -greatest)
    }

    /// What is `linked` to `seeds`, with what follows for the products in it.
    fn related(&self, facts: &[Poly], seeds: &[Poly]) -> Facts {
        let mut rows = self.linked(facts, seeds);
        if !rows.iter().all(Poly::is_linear) {
            self.add_products(&mut rows);
        }
        rows
    }

    /// `seeds`, and the facts and axioms that are linked to them by shared symbols.
    fn linked(&self, facts: &[Poly], seeds: &[Poly]) -> Facts {
        let mut rows = seeds.to_vec();
        let mut waiting: Vec<&Poly> = facts.iter().collect();
        let (mut seen, mut done) = (BTreeSet::from([ASKED]), 0);
        while done < rows.len() {
            let new: Vec<_> = rows[done]
                .symbols()
                .filter(|&symbol| seen.insert(symbol))
                .collect();
            for symbol in new {
                self.spend(waiting.len() / 4 + 1);
                self.read(symbol, |meaning| rows.extend_from_slice(&meaning.axioms));
                rows.extend(
                    waiting
                        .extract_if(.., |fact| fact.mentions(symbol))
                        .cloned(),
                );
            }
            done += 1;
        }
        rows
    }

    /// From x ≥ a and y ≥ b follows (x − a)(y − b) ≥ 0, which ties a product to its factors.
    fn add_products(&self, rows: &mut Facts) {
        let linear: Facts = rows
            .iter()
            .filter(|row| row.is_linear() && !row.mentions(ASKED))
            .cloned()
            .collect();
        let products = rows.iter().flat_map(Poly::terms).map(|term| term.0);
        let products: BTreeSet<_> = products.filter(|monomial| monomial.degree() > 1).collect();
        let above_least = |symbol| {
            let factor = Poly::of(symbol);
            // Not `least`: an axiom may hold a product, and would lead back here.
            let rows = self.linked(&linear, &[&-&factor - &Poly::of(ASKED)]);
            Some(factor.plus(lowest(&self.limits_among(rows, |_| false))?))
        };
        for product in products {
            let factors: Option<Vec<_>> = product.symbols().map(above_least).collect();
            let lemma = |all: &[Poly]| {
                all.iter()
                    .try_fold(Poly::constant(1), |so_far, next| so_far.times(next))
            };
            rows.extend(factors.as_deref().and_then(lemma));
            // No whole number lies strictly between a and a + 1.
            if let [x, y] = product.symbols().collect::<Vec<_>>()[..]
                && x == y
            {
                let above = factors.map_or(Poly::of(x), |factors| factors[0].clone());
                rows.extend(above.times(&above.plus(-1)));
            }
        }
    }

    /// The rows without the monomials that are not kept, or `None` if they contradict each other.
    fn eliminate(&self, rows: Facts, is_kept: impl Fn(Monomial) -> bool) -> Option<Facts> {
        let used: BTreeSet<_> = rows
            .iter()
            .flat_map(Poly::terms)
            .map(|term| term.0)
            .collect();
        // Of unknowns that are as cheap to eliminate, the newest goes first.
        let (kept, others): (Vec<_>, Vec<_>) = used
            .into_iter()
            .rev()
            .partition(|&monomial| is_kept(monomial));
        let columns = [&[Monomial::ONE], &others[..], &kept[..]].concat();
        let dense = |row: &Poly| {
            columns
                .iter()
                .map(|&column| row.coefficient(column))
                .collect()
        };
        // A step of reasoning is about one row.
        let spend = |work: usize| {
            self.spend(work / (1 + columns.len() / 4) + 1);
            !self.is_exhausted()
        };
        let projected = project(rows.iter().map(dense).collect(), 1 + others.len(), spend)?;
        let sparse = |row: Vec<i128>| columns.iter().copied().zip(row).collect();
        let mut rows: Facts = projected
            .into_iter()
            .map(sparse)
            .filter(Poly::is_small)
            .collect();
        // The simplest limits are tried first.
        rows.sort_unstable_by(|a, b| {
            (a.terms().len(), a.terms()).cmp(&(b.terms().len(), b.terms()))
        });
        Some(rows)
    }
}

/// The lowest of some limits that are constants.
fn lowest(limits: &[Limit]) -> Option<i128> {
    limits
        .iter()
        .map(|each| each.limit.offset().div_euclid(each.scale))
        .min()
}
