//! Solves a counter that an inner loop advances and nothing resets.
//!
//! Such a counter forgets its past: after pass t it stands where that one pass would have taken it
//! from its starting value. That is only a guess, until induction on t proves it.

use super::Path;
use crate::algebra::{Facts, Poly, Symbol};
use crate::program::Var;

/// One case of the counter's value at the start of pass t.
pub(super) struct Position {
    pub constraints: Vec<Poly>,
    pub value: Poly,
}

/// The cases of `var`, which stands as `x` in `paths`: all the ways through pass `t`.
pub(super) fn positions(
    entry: &Path,
    t: Symbol,
    (var, x): (Var, Symbol),
    paths: &[Path],
) -> Option<Vec<Position>> {
    let start = entry.values.get(&var)?.as_ref().ok()?;
    let update =
        |path: &Path, from: &Poly| Some(path.values.get(&var)?.as_ref().ok()?.substitute(x, from));
    let continuing = || paths.iter().filter(|path| path.jump.is_none());
    let previous = Poly::from(t) - 1;
    let later = entry.facts.with(previous.clone());

    let mut positions = Vec::new();
    for path in continuing() {
        let at_start = |constraint: &Poly| constraint.substitute(x, start).substitute(t, &previous);
        let constraints: Vec<_> = path.facts.since(&entry.facts).map(at_start).collect();
        let Some(facts) = later.assume_all(&constraints) else {
            continue;
        };
        let value = update(path, start)?.substitute(t, &previous);
        let agrees = |facts: &Facts, actual: &Poly| {
            paths
                .iter()
                .all(|guess| match facts.assume_at(&guess.facts, x, start) {
                    Some(facts) => {
                        guess.jump.is_none()
                            && update(guess, start)
                                .is_some_and(|guessed| facts.prove_equal(actual, &guessed))
                    }
                    None => true,
                })
        };
        for next in continuing() {
            if let Some(facts) = facts.assume_at(&next.facts, x, &value)
                && !agrees(&facts, &update(next, &value)?)
            {
                return None;
            }
        }
        positions.push(Position {
            constraints: facts.since(&entry.facts).cloned().collect(),
            value,
        });
    }
    positions.push(Position {
        constraints: vec![-&Poly::from(t)],
        value: start.clone(),
    });
    Some(positions)
}
