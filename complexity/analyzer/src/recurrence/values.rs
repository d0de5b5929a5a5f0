//! Works the typed equations out with numbers, to confirm what the solver takes for granted.

use super::ROUNDING;
use super::formula::Formula;
use super::rule::Rule;
use super::system::System;
use crate::recurrence::Rate;

/// The values of T are worked out up to this size.
const TABLE: usize = 1024;
/// A smaller and a larger size to compare the work with its class at. The first that fits is used.
const FAR_APART: [(f64, f64); 4] = [(1e15, 1e60), (1e7, 1e14), (300.0, 600.0), (40.0, 80.0)];

/// Whether `work` keeps in step with `rate`, at sizes as large as floating point allows.
pub(super) fn grows_as(work: &Formula, rate: Rate) -> bool {
    let gap = |n: f64| work.value(n).abs().ln() - rate.ln_at(n);
    let mut drifts = FAR_APART
        .iter()
        .map(|&(small, large)| gap(large) - gap(small));
    drifts
        .find(|drift| drift.is_finite())
        .is_none_or(|drift| drift.abs() < 2f64.ln())
}

/// Whether T comes to be positive and stays so. If not, its leaves may add up to nothing.
///
/// A size that has no base case and that the rule does not reach gets the value 1.
pub(super) fn stays_positive(system: &System, rule: &Rule) -> bool {
    let last_base = system
        .bases
        .iter()
        .map(|(range, _)| *range.end())
        .fold(system.start, f64::max);
    let first_base = system
        .bases
        .iter()
        .map(|(range, _)| *range.start())
        .reduce(f64::min)
        .unwrap_or(1.0);
    let work = |n: f64| rule.work.as_ref().map_or(0.0, |work| work.value(n));
    let mut table: Vec<f64> = Vec::new();
    // The least size that the last value was worked out from.
    let mut reach = 0;
    for size in 0..=TABLE {
        let n = size as f64;
        let mut least = size;
        let mut by_rule = || {
            let mut sum = work(n);
            for call in &rule.calls {
                let smaller = match &call.argument {
                    Some(argument) => Some(argument.value(n) + ROUNDING)
                        .filter(|&to| to >= 0.0)
                        .map(|to| to as usize..to as usize + 1)?,
                    None => first_base as usize..size,
                };
                least = least.min(call.argument.as_ref().map_or(size / 2, |_| smaller.start));
                sum += call.times.value(n) * table.get(smaller)?.iter().sum::<f64>();
            }
            (!sum.is_nan() && work(n).is_finite()).then_some(sum)
        };
        let value = match system.base(n) {
            Some(base) => base.value(n),
            // A size just under the base cases is where rounding up would have met one.
            None if n < first_base => system
                .base(first_base)
                .map_or(1.0, |base| base.value(first_base)),
            None if n < system.start => 1.0,
            None => by_rule().unwrap_or(1.0),
        };
        table.push(value);
        reach = least;
        if !(1e-250..1e250).contains(&value.abs()) && value != 0.0 {
            break;
        }
    }
    let last = table.len() as f64 - 1.0;
    let mut later = (0..400).map(|step| last * 1.1f64.powi(step));
    let later_is_sound = later.all(|n| {
        (work(n) >= 0.0 || work(n).is_nan())
            && rule.calls.iter().all(|call| call.times.value(n) > 0.0)
    });
    last_base < last && later_is_sound && table[reach..].iter().all(|&value| value > 0.0)
}
