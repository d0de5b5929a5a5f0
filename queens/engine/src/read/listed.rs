//! Boards written as a list of squares, which states neither its size nor where it counts from.

use board_diagram::{Form, Gap, ListedSquare, WrittenSquare, split_lists};

use super::{Board, Found, Hints, Numbering, ReadError};

/// The lab's board, which is assumed when a few queens fit on it.
const USUAL_SIZE: usize = 8;

/// Fewer queens than this in a corner are a test board, not an attempt at a solution.
const SMALLEST_FULL: usize = 4;

/// Joins the parts of a long list, and takes a lone number above a list for its length or size.
pub(super) fn join_parts(mut all: Vec<Found>) -> Vec<Found> {
    all.dedup_by(|next, last| match (&mut last.form, &mut next.form) {
        (Form::Squares(list), Form::Squares(more))
            if more.first().is_some_and(|first| first.gap < Gap::Heading) =>
        {
            list.append(more);
            true
        }
        (Form::Numbers(lone), Form::Squares(list)) if lone.len() == 1 => {
            let side = lone[0] as usize;
            let is_size = side != list.len() && side >= reach(list, &Hints::default());
            next.size = next.size.or(is_size.then_some((side, side)));
            std::mem::swap(last, next);
            true
        }
        _ => false,
    });
    all
}

pub(super) fn boards(
    found: &Found,
    squares: &[ListedSquare],
    hints: &Hints,
) -> Result<Vec<Board>, ReadError> {
    let squares = &*without_names(found, squares)?;
    if hints.size.is_none() && may_open_with_its_size(found, squares) {
        return Err(found.left_over().into());
    }
    let is_full = |list: &[ListedSquare]| {
        list.len() > 1 && list.len() == hints.size.unwrap_or_else(|| reach(list, hints))
    };
    let lists = split_lists(squares, is_full);
    let cuts = || lists.iter().skip(1).map(|list| list[0].gap);
    if lists.len() > 1 && lists.iter().all(|list| is_full(list)) {
        let full = |list: &&[ListedSquare]| {
            board(
                list,
                &Hints {
                    size: Some(list.len()),
                    ..hints.clone()
                },
            )
        };
        return lists.iter().map(full).collect();
    } else if cuts().all(|gap| gap == Gap::Heading) {
        return lists.iter().map(|list| board(list, hints)).collect();
    }
    // After a full board, a gap may end it, or be nothing.
    let is_solution = |list: &&&[ListedSquare]| list.len() >= SMALLEST_FULL && is_full(list);
    match (
        lists.iter().find(is_solution),
        lists.iter().find(|list| !is_full(list)),
    ) {
        (Some(full), Some(rest))
            if squares.len() > full.len() + 1 || cuts().any(|gap| gap > Gap::Line) =>
        {
            let (line, text) = (rest[0].line, as_written(&rest[0]));
            Err(Found {
                line,
                text,
                ..found.clone()
            }
            .left_over()
            .into())
        }
        _ => Ok(vec![board(squares, hints)?]),
    }
}

/// `Q1`, `Q2` and so on look like chess squares, but name the queens.
fn without_names(found: &Found, squares: &[ListedSquare]) -> Result<Vec<ListedSquare>, ReadError> {
    let file = |listed: &ListedSquare| match listed.square {
        WrittenSquare::Chess { file, .. } => Some(file),
        WrittenSquare::Pair(..) => None,
    };
    let name = squares
        .first()
        .and_then(file)
        .filter(|&file| file >= USUAL_SIZE as i64);
    let is_name = |listed: &ListedSquare| name.is_some() && file(listed) == name;
    let names = squares.iter().filter(|listed| is_name(listed)).count();
    let is_named =
        |pair: &[ListedSquare]| matches!(pair, [name, square] if is_name(name) && !is_name(square));
    if names > 1 && squares.chunks(2).all(is_named) {
        let named = |pair: &[ListedSquare]| ListedSquare {
            gap: pair[0].gap,
            ..pair[1]
        };
        Ok(squares.chunks(2).map(named).collect())
    } else if names > 2 && names == squares.iter().filter_map(file).count() {
        Err(found.left_over().into())
    } else {
        Ok(squares.to_vec())
    }
}

/// Tells whether the first line could be a size and a count, as `8 3` is above three squares.
fn may_open_with_its_size(found: &Found, squares: &[ListedSquare]) -> bool {
    let [first, rest @ ..] = squares else {
        return false;
    };
    let (side, count) = first.square.row_and_col(0, 0);
    found.text == format!("{side} {count}")
        && count == rest.len() as i64
        && count > 1
        && side >= reach(rest, &Hints::default()).max(SMALLEST_FULL) as i64
        && rest.is_sorted_by_key(|listed| listed.square.row_and_col(0, 0))
}

fn board(entries: &[ListedSquare], hints: &Hints) -> Result<Board, ReadError> {
    let reach = reach(entries, hints);
    let is_full = reach == entries.len() && reach >= SMALLEST_FULL;
    let guess = if is_full {
        reach
    } else {
        reach.max(USUAL_SIZE)
    };
    let side = hints.size.unwrap_or(guess);
    let furthest = entries.iter().max_by_key(|entry| far_edge(entry, 0));
    let size = hints.side(furthest.map_or(1, |entry| entry.line), side, side)?;
    let mut board = place(entries, size, origin(pair_numbers(entries), size, hints)?)?;
    if hints.size.is_none() && !is_full {
        let note = format!(
            "The list gives no size, so {size}x{size} was assumed; give the size to change that."
        );
        board.assumption = Some(note);
    }
    Ok(board)
}

fn pair_numbers(entries: &[ListedSquare]) -> impl Iterator<Item = i64> + Clone {
    let pairs = entries.iter().filter_map(|entry| match entry.square {
        WrittenSquare::Pair(row, col) => Some([row, col]),
        WrittenSquare::Chess { .. } => None,
    });
    pairs.flatten()
}

/// The side of the smallest board that holds this square.
fn far_edge(entry: &ListedSquare, origin: i64) -> usize {
    let edge = match entry.square {
        WrittenSquare::Pair(row, col) => row.max(col).saturating_add(1 - origin),
        WrittenSquare::Chess { file, rank } => rank.max(file + 1),
    };
    usize::try_from(edge.max(0)).unwrap_or(usize::MAX)
}

/// The side of the smallest board that could hold all the squares.
fn reach(entries: &[ListedSquare], hints: &Hints) -> usize {
    let origin = hints
        .origin()
        .unwrap_or_else(|| i64::from(!pair_numbers(entries).any(|number| number == 0)));
    entries
        .iter()
        .map(|entry| far_edge(entry, origin))
        .max()
        .unwrap_or(0)
}

impl Hints {
    fn origin(&self) -> Option<i64> {
        self.numbering
            .map(|numbering| i64::from(numbering == Numbering::FromOne))
    }
}

/// The number of the first row and column, as shown by `numbers` on a board of this size.
pub(super) fn origin(
    numbers: impl Iterator<Item = i64>,
    size: usize,
    hints: &Hints,
) -> Result<i64, ReadError> {
    let (least, most) = numbers.fold((i64::MAX, i64::MIN), |(least, most), n| {
        (least.min(n), most.max(n))
    });
    match hints.origin() {
        Some(origin) => Ok(origin),
        None if least <= 0 || least > most => Ok(0),
        None if most >= size as i64 => Ok(1),
        None => Err(ReadError::AmbiguousOrigin { size }),
    }
}

/// Puts a queen on each square.
pub(super) fn place(
    entries: &[ListedSquare],
    size: usize,
    origin: i64,
) -> Result<Board, ReadError> {
    let on_board = |line: i64| usize::try_from(line).ok().filter(|&line| line < size);
    let (mut queens, mut form) = (
        Vec::new(),
        format!("rows and columns counted from {origin}"),
    );
    for entry in entries {
        let (row, col) = entry.square.row_and_col(size, origin);
        let Some(queen) = on_board(row).zip(on_board(col)) else {
            let counting = match entry.square {
                WrittenSquare::Chess { .. } => "whose bottom left is a1",
                WrittenSquare::Pair(..) if origin == 0 => "counting from 0",
                WrittenSquare::Pair(..) => "counting from 1",
            };
            return Err(ReadError::OffBoard {
                line: entry.line,
                square: as_written(entry),
                size,
                counting,
            });
        };
        queens.push((queen, entry));
    }
    if pair_numbers(entries).next().is_none() && !entries.is_empty() {
        form = "chess notation".into();
    }
    queens.sort_by_key(|&(queen, _)| queen);
    match queens.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some(&[_, (_, again)]) => Err(ReadError::Twice {
            line: again.line,
            square: as_written(again),
        }),
        _ => Ok(Board::new(
            size,
            queens.into_iter().map(|(queen, _)| queen).collect(),
            form,
        )),
    }
}

fn as_written(entry: &ListedSquare) -> String {
    match entry.square {
        WrittenSquare::Pair(row, col) => format!("({row}, {col})"),
        WrittenSquare::Chess { file, rank } => format!("{}{rank}", char::from(b'a' + file as u8)),
    }
}
