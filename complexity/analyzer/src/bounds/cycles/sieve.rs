//! Loops that cross out multiples, so that only primes get past their test.

use super::cycle::{Cycle, Pass};
use crate::bounds::symbolic::poly::Poly;
use crate::bounds::symbolic::state::Event;

/// What a loop with one way out leaves in a table, if every pass sets the next cell to a constant.
pub(crate) fn marks(cycle: &Cycle) -> Option<Event> {
    let [pass] = &cycle.passes[..] else {
        return None;
    };
    pass.state.events.iter().find_map(|event| {
        let Event::Stored(cell, Some(value)) = event else {
            return None;
        };
        let [key] = &cell.key[..] else {
            return None;
        };
        let mut cell = cell.clone();
        cell.key = vec![cycle.at_first(key)?];
        Some(Event::Marked {
            cell,
            stride: cycle.change(pass, key)?,
            value: *value,
        })
    })
}

/// Whether `pass` happens only where `counter` is prime.
///
/// The counter takes every value from 2. Each pass that finds its cell unmarked marks the cells of
/// its multiples, so a composite number is marked, by its least factor, before it is reached.
pub(crate) fn is_sieving(cycle: &Cycle, pass: &Pass, counter: &Poly) -> bool {
    let takes_every_value = cycle.at_first(counter) == Some(Poly::constant(2))
        && cycle
            .passes
            .iter()
            .all(|pass| cycle.change(pass, counter) == Some(Poly::constant(1)));
    let starts = [
        Some(counter.clone()),
        Some(counter.scaled(2)),
        counter.times(counter),
    ];
    let crossing_out = |pass: &Pass| {
        pass.state.events.iter().find_map(|event| match event {
            Event::Marked {
                cell,
                stride,
                value,
            } if stride == counter && starts.contains(&cell.key.first().cloned()) => {
                Some((cell.table, *value))
            }
            _ => None,
        })
    };
    let Some((table, mark)) = crossing_out(pass).filter(|_| takes_every_value) else {
        return false;
    };
    let found_unmarked = |pass: &Pass| {
        pass.state.events.iter().find_map(|event| match event {
            Event::Tested(cell, Some(value), holds)
                if cell.table == table && cell.key == [counter.clone()] =>
            {
                // A table of truth values that is not one of them is the other.
                Some((*value == mark) != *holds)
            }
            _ => None,
        })
    };
    let does_its_part =
        |pass: &Pass| found_unmarked(pass) == Some(false) || crossing_out(pass).is_some();
    found_unmarked(pass) == Some(true) && cycle.passes.iter().all(does_its_part)
}
