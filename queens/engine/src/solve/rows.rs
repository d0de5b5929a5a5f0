//! The search of the lab's `position`, going on after each success.
//!
//! It meets the boards in the same order, but keeps the attacked squares of a row as bit sets.

use std::ops::ControlFlow;

use super::Visit;
use crate::attack::Square;
use crate::bits::members;

/// Visits the solutions whose top queen stands in one of the first `top_columns` columns.
pub(super) fn each_solution(n: usize, top_columns: usize, visit: Visit) -> ControlFlow<()> {
    let unused = u64::MAX >> (64 - n);
    let choices = u64::MAX >> (64 - top_columns);
    place(&mut Vec::new(), choices, [unused, 0, 0], visit)
}

/// Tries each of `choices` in the next row, given the columns that are unused and the squares of
/// that row that are attacked along each slope.
fn place(
    queens: &mut Vec<Square>,
    choices: u64,
    [unused, falling, rising]: [u64; 3],
    visit: Visit,
) -> ControlFlow<()> {
    if unused == 0 {
        return visit(queens);
    }
    for col in members(choices) {
        let queen = 1 << col;
        let below = [
            unused ^ queen,
            (falling | queen) << 1,
            (rising | queen) >> 1,
        ];
        queens.push((queens.len(), col));
        place(queens, below[0] & !below[1] & !below[2], below, visit)?;
        queens.pop();
    }
    ControlFlow::Continue(())
}
