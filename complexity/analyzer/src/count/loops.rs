//! Counts one loop: runs its body once for any pass t, then sums what that pass counted.

use std::collections::BTreeMap;
use std::rc::Rc;

use complexity_syntax::{Diagnostic, Span};

use super::endings::{Ending, endings};
use super::recurrence::Solution;
use super::running_max::{Position, positions};
use super::{Counter, Path, PolyOrUnknown, Step, Summation, Tally, Walker, too_hard};
use crate::algebra::{Facts, Poly, RoundedSums, Symbol, Term, add_term, sum};
use crate::program::{Loop, Var, Variable};

/// What one pass does, with what is needed to remove the symbols that stand for its variables.
struct Pass<'a> {
    span: &'a Span,
    entry: &'a Facts,
    t: Symbol,
    rounded_sums: RoundedSums,
    paths: Vec<Path>,
    running_max: Option<(Symbol, Vec<Position>)>,
    /// The symbols that have no known value, and why.
    unsolved_symbols: Vec<(Symbol, Rc<Diagnostic>)>,
}

/// A path that leaves the loop, in one case of the running maximum's position.
struct WayOut<'a> {
    path: &'a Path,
    constraints: Vec<Poly>,
    position: Option<&'a Position>,
}

impl Walker<'_> {
    pub(super) fn count_loop(
        &mut self,
        repeated: &Loop,
        entry: &Path,
    ) -> Result<Vec<Path>, Diagnostic> {
        let (t, span) = (Symbol::natural(), &self.program.sites[repeated.site].span);
        let mut solution = self.solve_variables(repeated, entry, t)?;
        // Counting the inner loops may show how they move a variable, and then it is done again.
        let (given, paths, per_pass) = loop {
            let (start, mut inner) = (
                solution.start_of_pass(repeated, entry),
                Walker::new(self.program, self.rounded_sums),
            );
            let (given, paths) = (start.facts.clone(), inner.walk(&repeated.body, start)?);
            if !solution.extend(entry, t, &paths) {
                self.steps.append(&mut inner.steps);
                break (given, paths, inner.tally);
            }
        };
        let Solution { solved, unsolved } = solution;

        let mut pass = Pass {
            span,
            entry: &given,
            t,
            rounded_sums: self.rounded_sums,
            paths,
            running_max: None,
            unsolved_symbols: Vec::new(),
        };
        let running_maxima = self.explain_unsolved(&mut pass, entry, &unsolved, &per_pass);
        let values = solved.into_iter().collect();
        let mut step = Step {
            site: repeated.site,
            entry: entry.facts.clone(),
            pass: t,
            values,
            test: pass.test(),
            running_maxima,
            endless: Vec::new(),
            sums: BTreeMap::new(),
        };

        let ways_out = pass.ways_out()?;
        let constraints: Vec<_> = ways_out.iter().map(|way| &way.constraints[..]).collect();
        let unknown_end = || {
            Diagnostic::new(
                span,
                "no rule finds the first pass on which this loop stops",
            )
        };
        let (mut ends, mut stuck) = (Vec::new(), Summation::default());
        for Ending { facts, exit } in
            endings(&entry.facts, t, &constraints).ok_or_else(unknown_end)?
        {
            let Some((last, way)) = exit else {
                add_term(&mut stuck.total, facts.clone(), 1.into());
                step.endless.push(facts);
                continue;
            };
            for (counter, terms) in &per_pass {
                for term in terms {
                    pass.sum(
                        &facts,
                        &last,
                        &ways_out[way],
                        (*counter, term),
                        step.sums.entry(*counter).or_default(),
                    )?;
                }
            }
            ends.push(pass.leave(facts, &last, &ways_out[way]));
        }
        step.sums
            .extend((!stuck.total.is_empty()).then_some((Counter::Stuck(repeated.site), stuck)));
        self.finish(step);
        Ok(ends)
    }

    pub(super) fn finish(&mut self, step: Step) {
        for (counter, summation) in &step.sums {
            summation
                .total
                .iter()
                .for_each(|term| self.record(*counter, term.facts.clone(), term.value.clone()));
        }
        self.steps.push(step);
    }

    /// Solves one of the `unsolved` variables as a running maximum if it can, and names it.
    fn explain_unsolved(
        &self,
        pass: &mut Pass,
        entry: &Path,
        unsolved: &BTreeMap<Var, Symbol>,
        per_pass: &Tally,
    ) -> Vec<Var> {
        // The induction needs every way through the pass, and those that get stuck are not listed.
        let is_complete = per_pass
            .keys()
            .all(|counter| matches!(counter, Counter::Runs(_)));
        let mut running_maxima = Vec::new();
        for (&var, &symbol) in unsolved {
            if is_complete
                && pass.running_max.is_none()
                && let Some(cases) = positions(entry, pass.t, (var, symbol), &pass.paths)
            {
                pass.running_max = Some((symbol, cases));
                running_maxima.push(var);
                continue;
            }
            let known_cause = pass
                .paths
                .iter()
                .chain([entry])
                .find_map(|path| path.values.get(&var)?.clone().err());
            let subject = match &self.program.variables[var] {
                Variable { name, .. } if name.is_empty() => "a value here".into(),
                Variable {
                    name,
                    is_length: true,
                    ..
                } => name.clone(),
                Variable { name, .. } => format!("`{name}`"),
            };
            let reason =
                format!("{subject} changes from pass to pass in a way that has no known formula");
            pass.unsolved_symbols.push((
                symbol,
                known_cause.unwrap_or_else(|| Rc::new(Diagnostic::new(pass.span, reason))),
            ));
        }
        running_maxima
    }
}

impl Pass<'_> {
    /// `poly` with the running maximum at `position`, unless that leaves a symbol with no known value.
    fn settle(&self, poly: &Poly, position: Option<&Position>) -> PolyOrUnknown {
        let poly = match self.running_max.as_ref().zip(position) {
            Some(((symbol, _), position)) => poly.substitute(*symbol, &position.value),
            None => poly.clone(),
        };
        match self
            .unsolved_symbols
            .iter()
            .find(|(symbol, _)| poly.mentions(*symbol))
        {
            Some((_, diagnostic)) => Err(diagnostic.clone()),
            None => Ok(poly),
        }
    }

    fn settle_all(
        &self,
        constraints: &[&Poly],
        position: Option<&Position>,
    ) -> Result<Vec<Poly>, Diagnostic> {
        let all = position
            .iter()
            .flat_map(|position| &position.constraints)
            .chain(constraints.iter().copied());
        all.map(|constraint| {
            Ok(self
                .settle(constraint, position)
                .map_err(Rc::unwrap_or_clone)?
                .tightened())
        })
        .collect()
    }

    /// The running maximum's positions if `polys` depend on it, and otherwise one case with none.
    fn positions<'p>(&self, mut polys: impl Iterator<Item = &'p Poly>) -> Vec<Option<&Position>> {
        match &self.running_max {
            Some((symbol, cases)) if polys.any(|poly| poly.mentions(*symbol)) => {
                cases.iter().map(Some).collect()
            }
            _ => vec![None],
        }
    }

    fn test(&self) -> Facts {
        let continuing = || self.paths.iter().filter(|path| path.jump.is_none());
        let first = continuing()
            .take(1)
            .flat_map(|path| path.facts.since(self.entry));
        let is_known = |constraint: &&Poly| {
            self.settle(constraint, None).is_ok()
                && self.positions([*constraint].into_iter())[0].is_none()
        };
        let shared = first.filter(is_known).filter(|constraint| {
            continuing().all(|path| path.facts.constraints().contains(constraint))
        });
        shared
            .filter(|constraint| constraint.mentions(self.t))
            .cloned()
            .collect()
    }

    fn ways_out(&self) -> Result<Vec<WayOut<'_>>, Diagnostic> {
        let mut ways = Vec::new();
        for path in self.paths.iter().filter(|path| path.jump.is_some()) {
            let constraints: Vec<_> = path.facts.since(self.entry).collect();
            for position in self.positions(
                constraints
                    .iter()
                    .copied()
                    .chain(path.values.values().flatten()),
            ) {
                ways.push(WayOut {
                    path,
                    constraints: self.settle_all(&constraints, position)?,
                    position,
                });
            }
        }
        Ok(ways)
    }

    /// Adds up `term` over the passes up to `last`, which is cut short by `way`.
    fn sum(
        &self,
        facts: &Facts,
        last: &Poly,
        way: &WayOut,
        (counter, term): (Counter, &Term),
        summation: &mut Summation,
    ) -> Result<(), Diagnostic> {
        let on_way_out = way.path.facts.constraints();
        let misses_last = term
            .facts
            .since(self.entry)
            .any(|constraint| on_way_out.contains(&constraint.negated()));
        let last = last - i128::from(misses_last);
        if last.whole() == Some(-1) {
            return Ok(());
        }
        // A test that every summed pass has met need not be solved again. Passes that get stuck
        // are not among the paths, so this does not hold when it is they that are counted.
        let summed = || {
            self.paths
                .iter()
                .filter(|path| path.jump.is_none())
                .chain((!misses_last).then_some(way.path))
        };
        let is_uncertain = |constraint: &&Poly| {
            matches!(counter, Counter::Stuck(_))
                || summed().next().is_none()
                || summed().any(|path| !path.facts.constraints().contains(constraint))
        };
        let guard: Vec<_> = term.facts.since(self.entry).filter(is_uncertain).collect();
        for position in self.positions(guard.iter().copied().chain([&term.value])) {
            let guard = self.settle_all(&guard, position)?;
            let value = self
                .settle(&term.value, position)
                .map_err(Rc::unwrap_or_clone)?;
            let constraints = [&[(&last - self.t).tightened()], &guard[..]].concat();
            let terms = sum(
                facts,
                self.t,
                &constraints,
                &value,
                self.rounded_sums,
                &mut summation.rules,
            )
            .ok_or_else(|| too_hard(self.span))?;
            if !terms.is_empty() {
                let facts = guard
                    .into_iter()
                    .fold(facts.clone(), |facts, constraint| facts.with(constraint));
                summation.parts.push((Term { facts, value }, last.clone()));
            }
            terms
                .into_iter()
                .for_each(|term| add_term(&mut summation.total, term.facts, term.value));
        }
        Ok(())
    }

    /// The path that goes on after the loop.
    fn leave(&self, facts: Facts, last: &Poly, way: &WayOut) -> Path {
        let mut path = way.path.given(facts);
        for value in path.values.values_mut() {
            *value = value
                .clone()
                .and_then(|poly| Ok(self.settle(&poly, way.position)?.substitute(self.t, last)));
        }
        path
    }
}
