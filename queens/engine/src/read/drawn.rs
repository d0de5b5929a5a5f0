//! Boards drawn as rows of marks.

use board_diagram::Grid;
use queens::Piece;

use super::{Board, Hints, ReadError};

/// What a mark can mean, from the least to the most likely to be a piece.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Empty,
    /// Any other mark, which is an empty square if it fills at least half of the board.
    Filler,
    /// A queen to some people, and an attacked or empty square to others.
    Ambiguous,
    /// A queen, unless it fills the rest of a board of `Q`.
    Star,
    One,
    Knight,
    Queen,
    /// The mark that the user named.
    Named,
}

const MARKS: [(Kind, &str); 6] = [
    (Kind::Empty, "._-0·•□☐⬜⬛⭘F"),
    (Kind::Ambiguous, "X×O#@■"),
    (Kind::Star, "*"),
    (Kind::One, "1T"),
    (Kind::Knight, "N♞♘"),
    (Kind::Queen, "Q♛♕👑"),
];

/// A kind, and how it was spelt.
pub(super) type Mark = (Kind, char);

pub(super) fn mark(token: &str, named: Option<&str>, filler: Option<&str>) -> Option<Mark> {
    let mut characters = token.chars();
    let sign = characters.next().unwrap_or('.').to_ascii_uppercase();
    let is_word = |word: &str| word.eq_ignore_ascii_case(token);
    if named.is_some_and(is_word) {
        return Some((Kind::Named, sign));
    } else if filler == Some(token) {
        return Some((Kind::Filler, sign));
    } else if characters.next().is_some() && !is_word("true") && !is_word("false") {
        return None;
    }
    let known = MARKS.iter().find(|(_, signs)| signs.contains(sign));
    let is_shape = matches!(sign, '∘'..='∙' | '⋅' | '▀'..='◿' | '⚪'..='⚬' | '✕'..='❏' | '⬛'..='⭙' | '🟠'..='🟫');
    let kind = known
        .map(|&(kind, _)| kind)
        .or(is_shape.then_some(Kind::Ambiguous));
    Some((kind?, sign))
}

pub(super) fn board(grid: &Grid<Mark>, hints: &Hints) -> Result<Board, ReadError> {
    let size = hints.side(grid.line(0), grid.rows(), grid.cols())?;
    let kind = match hints.queen {
        Some(_) => Kind::Named,
        None => kind_of_the_pieces(grid)?,
    };
    let pieces = grid.cells().filter(|(_, mark)| mark.0 == kind);
    let form = match pieces.clone().next() {
        Some((_, (_, sign))) => format!("a drawing, with {sign} for a piece"),
        None => "a drawing".into(),
    };
    let mut board = Board::new(
        size,
        pieces.map(|(at, _)| (at.row(), at.col())).collect(),
        form,
    );
    if kind == Kind::Knight {
        board.piece = Piece::Knight;
    }
    Ok(board)
}

fn kind_of_the_pieces(grid: &Grid<Mark>) -> Result<Kind, ReadError> {
    let marks = || grid.cells().map(|(_, &mark)| mark);
    let (likeliest, spelling) = marks().max().unwrap_or((Kind::Empty, '.'));
    let has_empty = marks().any(|mark| mark.0 <= Kind::Filler);
    let fillers = marks().filter(|mark| mark.0 == Kind::Filler).count();
    let is_ambiguous = |kind: Kind| match kind {
        Kind::Empty => false,
        Kind::Filler => likeliest == Kind::Filler || 2 * fillers < grid.rows() * grid.cols(),
        Kind::Ambiguous => likeliest == Kind::Ambiguous,
        Kind::Star if !has_empty => false,
        _ => kind != likeliest,
    };
    match grid.cells().find(|(_, mark)| is_ambiguous(mark.0)) {
        Some((at, mark)) => Err(ReadError::AmbiguousMark {
            line: grid.line(at.row()),
            mark: mark.1.into(),
            likeliest: spelling.into(),
        }),
        None if likeliest == Kind::Empty => Ok(Kind::Queen),
        None => Ok(likeliest),
    }
}
