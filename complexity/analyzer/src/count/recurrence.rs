//! Finds each variable of a loop as a function of the pass number.

use std::collections::BTreeMap;

use complexity_syntax::Diagnostic;

use super::{Path, Walker};
use crate::algebra::{Atom, Facts, Poly, Ratio, RoundedSums, Rules, Symbol, sum};
use crate::program::{Expr, Kind, Loop, Op, Var, flatten};

/// What a loop's variables hold at the start of pass `t`, so long as the loop gets that far.
pub(super) struct Solution {
    pub solved: BTreeMap<Var, Poly>,
    /// The other variables, each with a symbol to stand for it.
    pub unsolved: BTreeMap<Var, Symbol>,
}

impl Walker<'_> {
    pub(super) fn solve_variables(
        &self,
        repeated: &Loop,
        entry: &Path,
        t: Symbol,
    ) -> Result<Solution, Diagnostic> {
        let (unsolved, continuing) = self.sketch(repeated, entry)?;
        let mut solution = Solution {
            solved: BTreeMap::new(),
            unsolved,
        };
        solution.extend(entry, t, &continuing);
        Ok(solution)
    }

    /// Runs one pass from unknown values, and gives their symbols and the paths that go round again.
    ///
    /// A variable that starts at 0 or more is taken to stay so, until a pass shows otherwise.
    fn sketch(
        &self,
        repeated: &Loop,
        entry: &Path,
    ) -> Result<(BTreeMap<Var, Symbol>, Vec<Path>), Diagnostic> {
        let is_natural = |path: &Path, var: &Var| matches!(path.values.get(var), Some(Ok(value)) if path.facts.prove(value));
        let mut naturals: Vec<Var> = repeated
            .carried
            .iter()
            .copied()
            .filter(|var| is_natural(entry, var))
            .collect();
        loop {
            let symbol = |var: &Var| {
                (
                    *var,
                    if naturals.contains(var) {
                        Symbol::natural()
                    } else {
                        Symbol::integer()
                    },
                )
            };
            let symbols: BTreeMap<_, _> = repeated.carried.iter().map(symbol).collect();
            let mut path = entry.clone();
            path.values.extend(
                symbols
                    .iter()
                    .map(|(&var, &symbol)| (var, Ok(symbol.into()))),
            );
            let mut sketcher = Walker {
                is_sketch: true,
                ..Walker::new(self.program, self.rounded_sums)
            };
            let mut ends = sketcher.walk(&repeated.body, path)?;
            ends.retain(|end| end.jump.is_none());
            let before = naturals.len();
            naturals.retain(|var| ends.iter().all(|end| is_natural(end, var)));
            if naturals.len() == before {
                return Ok((symbols, ends));
            }
        }
    }
}

impl Solution {
    /// Solves what it can from the `paths` through one pass, and says whether that was anything.
    pub fn extend(&mut self, entry: &Path, t: Symbol, paths: &[Path]) -> bool {
        let start = |var: &Var| entry.values.get(var)?.as_ref().ok();
        let (Solution { solved, unsolved }, continuing) = (
            self,
            Vec::from_iter(paths.iter().filter(|path| path.jump.is_none())),
        );
        let before = solved.len();
        let mut updates: BTreeMap<Var, Poly> = BTreeMap::new();
        for (var, &symbol) in &*unsolved {
            let update = if continuing.is_empty() {
                Some(symbol.into())
            } else {
                common_update(&continuing, *var)
            };
            updates.extend(update.map(|update| (*var, update)));
        }
        while let Some((var, value)) = updates.iter().find_map(|(var, update)| {
            let is_ready = unsolved
                .iter()
                .all(|(other, &symbol)| other == var || !update.mentions(symbol));
            Some((
                *var,
                closed_form(
                    &entry.facts,
                    t,
                    unsolved[var],
                    start(var).filter(|_| is_ready)?,
                    update,
                )?,
            ))
        }) {
            updates.remove(&var);
            let symbol = unsolved.remove(&var);
            for (update, symbol) in updates
                .values_mut()
                .flat_map(|update| Some(update).zip(symbol))
            {
                *update = update.substitute(symbol, &value);
            }
            solved.insert(var, value);
        }
        solved.len() > before
    }

    /// The path into pass t. A variable that only ever grows is known not to be below its start.
    pub fn start_of_pass(&self, repeated: &Loop, entry: &Path) -> Path {
        let mut path = entry.clone();
        path.values.extend(
            self.solved
                .iter()
                .map(|(&var, value)| (var, Ok(value.clone()))),
        );
        for (&var, &symbol) in &self.unsolved {
            if let Some(Ok(start)) = path.values.insert(var, Ok(symbol.into()))
                && only_grows(repeated, var)
                && entry.facts.prove(&start)
            {
                path.facts = path.facts.with(Poly::from(symbol) - start);
            }
        }
        path
    }
}

/// Whether the loop only adds positive numbers to `var`, or multiplies it by them.
fn only_grows(repeated: &Loop, var: Var) -> bool {
    flatten(&repeated.body).into_iter().all(|kind| match kind {
        Kind::Assign(target, value) if *target == var => {
            matches!(value, Expr::Binary(Op::Add | Op::Mul, a, b, _) if matches!((&**a, &**b), (Expr::Var(same), Expr::Number(1..)) | (Expr::Number(1..), Expr::Var(same)) if *same == var))
        }
        _ => true,
    })
}

/// The value that every path leaves in `var`.
fn common_update(paths: &[&Path], var: Var) -> Option<Poly> {
    let updates: Vec<&Poly> = paths
        .iter()
        .map(|path| path.values.get(&var)?.as_ref().ok())
        .collect::<Option<_>>()?;
    let fits_all = |guess: &&&Poly| {
        paths
            .iter()
            .zip(&updates)
            .all(|(path, update)| path.facts.prove_equal(guess, update))
    };
    updates
        .iter()
        .take(4)
        .find(fits_all)
        .map(|&update| update.clone())
}

/// x after `t` passes, if it starts at `start` and each pass sets it to `update`.
fn closed_form(facts: &Facts, t: Symbol, x: Symbol, start: &Poly, update: &Poly) -> Option<Poly> {
    let pass = Poly::from(t);
    if update.substitute(x, start) == *start {
        return Some(start.clone());
    }
    if !update.mentions(x) {
        let shifted = update.substitute(t, &(&pass - 1));
        let is_polynomial = shifted
            .atoms()
            .iter()
            .all(|atom| !atom.mentions(t) || matches!(atom, Atom::Symbol(_)));
        return (is_polynomial && facts.prove_equal(&shifted.substitute(t, &0.into()), start))
            .then_some(shifted);
    }
    if let Some((factor, step)) = update.linear_in(x) {
        return match factor.whole()? {
            1 => Some(start + total_of_steps(facts, t, &step)?),
            factor @ 2.. if !step.mentions(t) => {
                let centre = step.scale(Ratio::new(1, factor - 1));
                Some((start + &centre) * Poly::power(factor, &pass) - centre)
            }
            _ => None,
        };
    }
    if update.mentions(t) {
        return None;
    }
    if let Some(degree) = (2..=4).find(|&degree| *update == Poly::from(x).pow(degree)) {
        let base = start.whole().filter(|&base| base >= 2)?;
        return Some(Poly::power(base, &Poly::power(degree.into(), &pass)));
    }
    if let Some(Atom::Root(degree, of)) = update.as_atom() {
        let degree = degree
            .whole()
            .filter(|_| **of == x.into() && facts.prove(start))?;
        return Some(start.root(&Poly::power(degree, &pass)));
    }
    let (offset, divisor) = as_division(update, x)?;
    let power = Poly::power(divisor, &pass);
    Some((start + (offset * (&power - 1)).scale(Ratio::new(1, divisor - 1))).floor_div(&power))
}

/// The sum of `step` over the passes before `t`.
fn total_of_steps(facts: &Facts, t: Symbol, step: &Poly) -> Option<Poly> {
    if !step.mentions(t) {
        return Some(step * t);
    }
    let earlier = Symbol::natural();
    let terms = sum(
        facts,
        earlier,
        &[Poly::from(t) - earlier - 1],
        &step.substitute(t, &earlier.into()),
        RoundedSums::ByLevels,
        &mut Rules::new(),
    )?;
    match &terms[..] {
        [term] if term.facts == *facts => Some(term.value.clone()),
        _ => None,
    }
}

/// `(b, a)` if `update` is ⌊(x + b)/a⌋, however it is written: x − ⌊x/2⌋ is ⌊(x + 1)/2⌋.
fn as_division(update: &Poly, x: Symbol) -> Option<(Poly, i128)> {
    let floor = update
        .atoms()
        .into_iter()
        .find(|atom| matches!(atom, Atom::Floor(..)) && atom.mentions(x))?;
    let (Atom::Floor(top, bottom), [rest, sign]) = (floor, &update.coefficients(floor)[..]) else {
        return None;
    };
    let divisor = bottom.whole().filter(|&divisor| divisor >= 2)?;
    let top = match sign.whole()? {
        1 => rest * divisor + &**top,
        -1 => rest * divisor - &**top + (divisor - 1),
        _ => return None,
    };
    let (slope, offset) = top.linear_in(x)?;
    (slope == Ratio::ONE).then_some((offset, divisor))
}
