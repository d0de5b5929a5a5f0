//! Draws a knight's path, or its neighbors, on a board.

use board_diagram::{Colour, Figure, Picture};
use knights::{Board, Location};

use crate::Tour;
use crate::point::{Point, area};

/// A path runs through these from its first step to its last. All are dark enough to carry white
/// numbers, and none is the red of a fault.
const RAMP: [Colour; 4] = [
    Colour::GREEN,
    Colour(0x0b, 0x85, 0x9b),
    Colour(0x2f, 0x55, 0xc4),
    Colour(0x86, 0x2e, 0x9c),
];

/// On a larger board, numbers would be too small to read and would hide the path.
const MOST_NUMBERED_SQUARES: u64 = 900;

pub(super) fn of_tour(board: Board, tour: &Tour) -> Picture {
    let path: Vec<Location> = tour.squares().collect();
    let (start, end) = (path[0], path[path.len() - 1]);
    let is_closed = Point::from(start).is_a_hop_from(end.into());
    let kind = if is_closed { "A closed" } else { "An open" };
    let title = format!("{kind} tour of the {board} board, from {start} to {end}.");
    let mut picture = captioned(board, &title);
    if is_closed {
        picture.dashed_line(end, start, Colour::GREY);
    }
    draw_path(&mut picture, board, &path, true);
    picture
}

pub(super) fn of_neighbors(
    board: Board,
    at: Location,
    neighbors: &[Location],
    summary: &str,
) -> Picture {
    let mut picture = captioned(board, summary);
    picture.highlight(at, Colour::GREEN);
    for (t, &neighbor) in (1..).zip(neighbors) {
        picture.line(at, neighbor, Colour::BLUE);
        picture.label(neighbor, &format!("{t}"), Colour::BLUE);
    }
    picture.piece(at, Figure::Knight, Colour::INK);
    picture
}

pub(crate) fn captioned(board: Board, caption: &str) -> Picture {
    let mut picture = Picture::new(board.rows(), board.cols(), caption);
    picture.caption(caption);
    picture
}

/// Draws the hops coloured by step, with a knight on the first square. A valid tour has both its
/// ends tinted; elsewhere the only tint is that of the fault.
pub(crate) fn draw_path(picture: &mut Picture, board: Board, path: &[Location], is_valid: bool) {
    let (Some(&start), Some(&end)) = (path.first(), path.last()) else {
        return;
    };
    let colour = |index: usize| along_ramp(index as f64 / area(board) as f64);
    if is_valid {
        picture.highlight(start, colour(0));
        picture.highlight(end, colour(path.len()));
    }
    for (index, hop) in path.windows(2).enumerate() {
        picture.line(hop[0], hop[1], colour(index));
    }
    for (index, &square) in path.iter().enumerate().skip(1) {
        if area(board) <= MOST_NUMBERED_SQUARES || square == end {
            picture.label(square, &(index + 1).to_string(), colour(index));
        }
    }
    picture.piece(start, Figure::Knight, Colour::INK);
}

/// The colour at `share` of the way, from 0 to 1.
fn along_ramp(share: f64) -> Colour {
    let place = share * (RAMP.len() - 1) as f64;
    let index = (place as usize).min(RAMP.len() - 2);
    let (from, to, part) = (RAMP[index], RAMP[index + 1], place - index as f64);
    let mix = |a: u8, b: u8| (f64::from(a) * (1.0 - part) + f64::from(b) * part).round() as u8;
    Colour(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2))
}
