//! A recursion that remembers its results does its work once for each distinct argument.

use complexity_math::Growth;

use super::calls::Calls;
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::{Cell, Event, State};

pub(crate) struct Memoised {
    pub key: Vec<Poly>,
    pub distinct: Growth,
    pub work: Growth,
    pub total: Growth,
}

/// `is_cached` says that a decorator keeps the results by all of the arguments.
pub(crate) fn remembered(calls: &Calls, is_cached: bool) -> Option<Memoised> {
    let (cycle, symbols) = (calls.cycle, calls.cycle.symbols);
    let key = match is_cached {
        true => cycle
            .carried
            .iter()
            .map(|each| each.is_number().then(|| each.value()))
            .collect::<Option<_>>()?,
        false => guarding_cell(calls.ends)?.key,
    };
    // A call must not wait for another with the same key.
    let is_of_key = |symbol| {
        symbols.is_outside(symbol, cycle.scope)
            || key
                .iter()
                .any(|part| part.plus(-part.offset()) == Poly::of(symbol))
    };
    calls
        .measures()
        .iter()
        .find(|measure| measure.symbols().all(is_of_key))?;
    let (mut distinct, mut work) = (Growth::one(), Growth::one());
    for part in &key {
        let (first, mut range) = (cycle.at_first(part)?, Growth::one());
        for pass in &cycle.passes {
            let [above, below] = [part - &first, &first - part]
                .map(|distance| cycle.growth(pass).ceiling(&distance));
            range = range.plus(&above?).plus(&below?);
        }
        distinct = distinct.times(&range);
    }
    for end in calls.ends {
        work = work.plus(&symbols.growth(&end.facts, cycle.scope).above(&end.most)?);
    }
    // Each call that finds its result, or is a base case, is paid for by the one that made it.
    let is_cheap = |end: &State| {
        !end.recursions.is_empty()
            || symbols.growth(&end.facts, cycle.scope).above(&end.most) == Some(Growth::one())
    };
    let has_few_calls = calls
        .ends
        .iter()
        .flat_map(|end| &end.recursions)
        .all(|call| call.pass.is_none());
    (has_few_calls || calls.ends.iter().all(is_cheap)).then(|| Memoised {
        key,
        total: distinct.times(&work),
        distinct,
        work,
    })
}

/// The cell that every path with calls finds empty and then fills.
fn guarding_cell(ends: &[State]) -> Option<Cell> {
    let calling: Vec<_> = ends
        .iter()
        .filter(|end| !end.recursions.is_empty())
        .collect();
    let is_filled = |end: &State, cell: &Cell, blank: Option<i128>| {
        end.events.iter().any(|event| matches!(event, Event::Stored(other, value) if other == cell && (value.is_none() || *value != blank)))
    };
    calling
        .first()?
        .events
        .iter()
        .find_map(|event| match event {
            Event::Tested(cell, blank, true)
                if calling
                    .iter()
                    .all(|end| end.events.contains(event) && is_filled(end, cell, *blank)) =>
            {
                Some(cell.clone())
            }
            _ => None,
        })
}
