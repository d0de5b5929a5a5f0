//! Plans a tour of any board from a few searched blocks.
//!
//! The *root* is a block of at most 13×13 around the start. The rest of the board is cut into
//! *tiles*, which form *chains*: a spine that runs up and down from the root, and ribs that run
//! left and right from the root and from every tile of the spine.
//!
//! ```text
//! +---+---+-------+---+---+
//! | <   <     ^     >   > |
//! +---+---+-     -+---+---+
//! | <   <   root    >   > |
//! +---+---+-     -+---+---+
//! | <   <     v     >   > |
//! +---+---+-------+---+---+
//! ```
//!
//! A corner has only two neighbors, so a path through a block's corner `u` is sure to make the hop
//! between `u` and `v`, the *gate*. A *detour* replaces that hop: from `u` to `a`, over all of the
//! next tile to `b`, and back to `v`. That tile has a gate of its own, and so on.
//!
//! ```text
//! . . u | . . .
//! . . . | b . .
//! . v . | a . .
//! ```
//!
//! So the knight goes out along a chain, seeing part of each tile, and sees the rest on the way
//! back. Both ways repeat every two tiles, which lets a [`Route`] hold them in little room.

mod block;
mod search;

use std::collections::HashMap;

use knights::Board;

use crate::existence::Ending;
use crate::point::Point;
use crate::route::Route;
use block::Block;
use search::{End, is_on_inner_line};

/// Plans a tour that is known to exist.
pub(crate) fn plan(board: Board, start: Point, ending: Ending) -> Route {
    let mut planner = Planner {
        board,
        tiling: Tiling::of(board),
        tile_paths: HashMap::new(),
    };
    planner.route(start, ending)
}

/// How a board is cut, which depends on its shorter side.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tiling {
    ThreeWide,
    /// No one path covers a tile of this board. Two chains, from the root's two corners, each
    /// take half of every tile.
    FourWide,
    Wider,
}

impl Tiling {
    fn of(board: Board) -> Tiling {
        match board.rows().min(board.cols()) {
            3 => Tiling::ThreeWide,
            4 => Tiling::FourWide,
            _ => Tiling::Wider,
        }
    }

    /// The length of a tile along its chain.
    fn tile_length(self) -> i64 {
        match self {
            Tiling::ThreeWide => 4,
            Tiling::FourWide => 3,
            Tiling::Wider => 6,
        }
    }

    /// A root of this length or more has a tour from every square that the whole board has.
    fn shortest_root(self) -> i64 {
        match self {
            Tiling::ThreeWide => 9,
            Tiling::FourWide => 6,
            Tiling::Wider => 7,
        }
    }

    /// Where the root begins along one side of the board, and its length. What is left on either
    /// side is a whole number of tiles, and `start` is not next to them, so it is never a gate's
    /// corner.
    fn cut(self, side: usize, start: i64) -> (i64, i64) {
        let (side, tile, shortest) = (side as i64, self.tile_length(), self.shortest_root());
        let whole_tiles = |room: i64| room.max(0) / tile * tile;
        let before = whole_tiles((start - 1).min(side - shortest));
        let after = whole_tiles(side - (start + 2).max(before + shortest));
        (before, side - before - after)
    }
}

struct Planner {
    board: Board,
    tiling: Tiling,
    /// The path across a tile of each breadth, once it has been found.
    tile_paths: HashMap<i64, Vec<Point>>,
}

/// A tile's path, cut at its gate.
struct Halves {
    out: Route,
    back: Route,
    /// The view of the tile that has that gate.
    exit: Block,
    /// Whether the knight reaches the gate's corner before its neighbor.
    corner_first: bool,
}

impl Planner {
    fn route(&mut self, start: Point, ending: Ending) -> Route {
        let (top, rows) = self.tiling.cut(self.board.rows(), start.row);
        let (left, cols) = self.tiling.cut(self.board.cols(), start.col);
        let root = Block::upright(Point::new(top, left), rows, cols);
        let turns = std::iter::successors(Some(root), |side| Some(side.turned()));
        let mut sides = self.with_room(turns.take(4));
        if self.tiling == Tiling::FourWide {
            sides.extend(sides.clone().into_iter().map(Block::flipped));
        }

        let local = |square: Point| square + -Point::new(top, left);
        let mut path = match ending {
            Ending::Open => {
                let corners: Vec<Point> = sides.iter().map(|side| local(side.gate()[0])).collect();
                search::path(root, |_| true, local(start), End::NotAt(&corners))
            }
            Ending::Closed => cycle_from(root, local(start)),
        };
        path.iter_mut()
            .for_each(|square| *square = root.at(*square));
        // The hop that closes a cycle may be a gate too.
        let then = (ending == Ending::Closed).then_some(start);
        self.with_detours(&path, then, &sides)
    }

    fn with_room(&self, sides: impl IntoIterator<Item = Block>) -> Vec<Block> {
        let has_room = |side: &Block| side.room(self.board) > 0;
        sides.into_iter().filter(has_room).collect()
    }

    /// Follows `path`, taking the detour at the gate of each of `sides`. `then` is the square that
    /// comes after the path, if any.
    fn with_detours(&mut self, path: &[Point], then: Option<Point>, sides: &[Block]) -> Route {
        let mut route = Route::default();
        for (index, &square) in path.iter().enumerate() {
            route.push(square);
            let next = path.get(index + 1).copied().or(then);
            for &side in sides {
                let [corner, neighbor] = side.gate();
                if [(corner, Some(neighbor)), (neighbor, Some(corner))].contains(&(square, next)) {
                    self.add_chain(&mut route, side, square == corner);
                }
            }
        }
        route
    }

    /// Adds the detour over everything to the right of `side`.
    fn add_chain(&mut self, route: &mut Route, side: Block, corner_first: bool) {
        let tiles = side.room(self.board) / self.tiling.tile_length();
        let first = self.next_tile(side, corner_first);
        let second = self.next_tile(first.exit, first.corner_first);
        let (pairs, has_odd_tile) = (tiles / 2, tiles % 2 == 1);
        let stride = first.exit.stride() * 2;
        let in_place = Point::default();

        let mut out = first.out.clone();
        out.append(&second.out, in_place);
        route.repeat(&out, pairs as u64, in_place, stride);
        if has_odd_tile {
            route.append(&first.out, stride * pairs);
            route.append(&first.back, stride * pairs);
        }
        let mut back = second.back;
        back.append(&first.back, in_place);
        route.repeat(&back, pairs as u64, stride * (pairs - 1), -stride);
    }

    /// The detour over the one tile to the right of `side`, with its ribs if it is in the spine.
    fn next_tile(&mut self, side: Block, corner_first: bool) -> Halves {
        let tile = side.next(self.tiling.tile_length());
        let mut path: Vec<Point> = self.tile_path(tile).iter().map(|&at| tile.at(at)).collect();
        if !corner_first {
            path.reverse();
        }
        // Half of a 4×3 tile has only the bottom one of its far corners.
        let exit = match self.tiling {
            Tiling::FourWide => tile.flipped(),
            _ => tile,
        };
        let ribs = match tile.points_vertically() {
            true => self.with_room([tile.turned(), tile.turned().turned().turned()]),
            false => Vec::new(),
        };
        let at_gate = path.iter().position(|at| exit.gate().contains(at));
        let (out, back) = path.split_at(at_gate.expect("the path covers its tile") + 1);
        Halves {
            out: self.with_detours(out, None, &ribs),
            back: self.with_detours(back, None, &ribs),
            exit,
            corner_first: out.last() == Some(&exit.gate()[0]),
        }
    }

    /// The path that starts a hop from the gate's corner, and ends a hop from its neighbor.
    fn tile_path(&mut self, tile: Block) -> &[Point] {
        let is_in_half = |at: Point| is_on_inner_line(tile, at) == ((at.row + at.col) % 2 == 0);
        let search = || match self.tiling {
            Tiling::FourWide => search::path(
                tile,
                is_in_half,
                Point::new(1, 1),
                End::At(Point::new(3, 0)),
            ),
            _ => search::path(tile, |_| true, Point::new(2, 0), End::At(Point::new(1, 0))),
        };
        self.tile_paths.entry(tile.rows).or_insert_with(search)
    }
}

/// A closed tour of `root`. It is easiest to find from a corner, and then rotated to `start`.
fn cycle_from(root: Block, start: Point) -> Vec<Point> {
    let mut cycle = search::path(root, |_| true, Point::new(0, 0), End::At(Point::new(1, 2)));
    let place = cycle.iter().position(|&square| square == start);
    cycle.rotate_left(place.expect("the root holds the start"));
    cycle
}
