//! The limit on the algebra done for one fragment.
//!
//! Arithmetic cannot return errors without burying every formula in `?`. So an overflow or too
//! much work empties the budget instead, after which every operation is quick and meaningless,
//! and [`within`] throws the result away.

use std::cell::Cell;

/// What is left outside [`within`]. It never runs out, so one report cannot spoil the next.
const UNLIMITED: u64 = u64::MAX;

thread_local! {
    static LEFT: Cell<u64> = const { Cell::new(UNLIMITED) };
    static SYMBOLS: Cell<u32> = const { Cell::new(0) };
}

/// Runs `work` with `steps` to spend, and gives `None` if they ran out. Inside another budget, the
/// steps come out of that one, or else nesting would multiply the limit.
pub(crate) fn within<T>(steps: u64, work: impl FnOnce() -> T) -> Option<T> {
    let outer = LEFT.get();
    let steps = steps.min(outer);
    LEFT.set(steps);
    let result = work();
    let left = LEFT.replace(outer);
    spend((steps - left) as usize);
    (left > 0).then_some(result)
}

/// Takes `steps` from the budget, and says whether any is left.
pub(crate) fn spend(steps: usize) -> bool {
    if LEFT.get() != UNLIMITED {
        LEFT.set(LEFT.get().saturating_sub(steps as u64));
    }
    LEFT.get() > 0
}

pub(crate) fn exhaust() {
    if LEFT.get() != UNLIMITED {
        LEFT.set(0);
    }
}

/// Numbers symbols from the start again, so that one analysis never depends on the last.
pub(crate) fn forget_symbols() {
    SYMBOLS.set(0);
}

pub(super) fn next_symbol() -> u32 {
    SYMBOLS.replace(SYMBOLS.get().wrapping_add(1))
}
