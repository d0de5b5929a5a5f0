//! Finds a path through one small block, by depth-first search with restarts.

use knights::{Board, get_neighbor, number_of_neighbors};

use super::block::Block;
use crate::point::Point;

/// An attempt gives up after this many hops for each square, and the next breaks ties in a new way.
const PATIENCE: usize = 3;

/// Where a path may end.
#[derive(Clone, Copy)]
pub(super) enum End<'a> {
    At(Point),
    NotAt(&'a [Point]),
}

/// A path from `start` through those squares of `block` that are `wanted`, all as the block's own
/// view names them. The same question always gets the same path.
///
/// The caller must know that such a path exists, or this never returns.
pub(super) fn path(
    block: Block,
    wanted: impl Fn(Point) -> bool,
    start: Point,
    end: End,
) -> Vec<Point> {
    let board = Board::new(block.rows as usize, block.cols as usize);
    let points: Vec<Point> = block.local_squares().filter(|&at| wanted(at)).collect();
    let index = |point: Point| points.binary_search(&point).ok();
    let describe = |&point: &Point| {
        let at = point.location();
        let hops = (1..=number_of_neighbors(board, at)).map(|t| get_neighbor(board, at, t));
        let neighbors: Vec<usize> = hops.filter_map(|hop| index(hop.into())).collect();
        Square {
            ways_out: neighbors.len(),
            neighbors,
            visited: false,
            may_end: match end {
                End::At(end) => point == end,
                End::NotAt(barred) => !barred.contains(&point),
            },
            is_inner: is_on_inner_line(block, point),
        }
    };
    let mut search = Search {
        squares: points.iter().map(describe).collect(),
        path: Vec::new(),
        end_is_fixed: matches!(end, End::At(_)),
        hops_left: 0,
        random: fastrand::Rng::with_seed(1),
    };
    let start = index(start).expect("the start is one of the wanted squares");
    while !search.extend(start) {
        search.hops_left = PATIENCE * points.len();
    }
    search.path.iter().map(|&index| points[index]).collect()
}

/// Tells whether the block has a side of 4, and `point` is on one of its two inner lines.
pub(super) fn is_on_inner_line(block: Block, point: Point) -> bool {
    match (block.rows, block.cols) {
        (4, _) => matches!(point.row, 1 | 2),
        (_, 4) => matches!(point.col, 1 | 2),
        _ => false,
    }
}

struct Square {
    neighbors: Vec<usize>,
    /// How many of the neighbors are unvisited.
    ways_out: usize,
    visited: bool,
    may_end: bool,
    is_inner: bool,
}

struct Search {
    squares: Vec<Square>,
    path: Vec<usize>,
    end_is_fixed: bool,
    hops_left: usize,
    random: fastrand::Rng,
}

impl Search {
    /// Tells whether the path can be finished through `at`. If not, leaves it as it was.
    fn extend(&mut self, at: usize) -> bool {
        if self.hops_left == 0 {
            return false;
        }
        self.hops_left -= 1;
        self.path.push(at);
        self.mark(at, true);
        if self.path.len() == self.squares.len() && self.squares[at].may_end {
            return true;
        }
        if self.choices(at).into_iter().any(|(_, to)| self.extend(to)) {
            return true;
        }
        self.mark(at, false);
        self.path.pop();
        false
    }

    fn mark(&mut self, at: usize, visited: bool) {
        self.squares[at].visited = visited;
        for t in 0..self.squares[at].neighbors.len() {
            let neighbor = self.squares[at].neighbors[t];
            match visited {
                true => self.squares[neighbor].ways_out -= 1,
                false => self.squares[neighbor].ways_out += 1,
            }
        }
    }

    /// The hops to try, each after its rank. The fewest ways out come first (Warnsdorff's rule),
    /// blurred by a little more than one way out so that every order has some chance.
    fn choices(&mut self, from: usize) -> Vec<(u32, usize)> {
        let (done, total) = (self.path.len(), self.squares.len());
        let from = &self.squares[from];
        let mut choices = Vec::new();
        for &index in &from.neighbors {
            let to = &self.squares[index];
            let ends_early = self.end_is_fixed && to.may_end && done + 1 < total;
            // With a side of 4, the one hop between the inner lines comes exactly halfway.
            let crosses_early_or_late = from.is_inner && to.is_inner && done != total / 2;
            if !(to.visited || ends_early || crosses_early_or_late) {
                choices.push((10 * to.ways_out as u32 + self.random.u32(..12), index));
            }
        }
        choices.sort_unstable();
        choices
    }
}
