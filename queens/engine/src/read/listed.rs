//! Boards written as a list of squares, which states neither its size nor where it counts from.

use board_diagram::{Entry, ListError, Written, read_squares};

use super::{Board, Hints, Numbering, ReadError};

/// The lab's board, which is assumed when a few queens fit on it.
const USUAL_SIZE: usize = 8;

/// Fewer queens than this in a corner are a test board, not an attempt at a solution.
const SMALLEST_FULL: usize = 4;

pub(super) fn read(text: &str, hints: &Hints) -> Result<Vec<Board>, ReadError> {
    let entries = read_squares(text.as_bytes()).collect::<Result<Vec<_>, _>>()?;
    let (Some(first), Some(last)) = (entries.first(), entries.last()) else {
        return Ok(Vec::new());
    };
    // A spoilt first or last square must not pass for a title or a closing remark.
    let mut neighbours = (1..)
        .zip(text.lines())
        .filter(|&(line, _)| line + 1 == first.line || line == last.line + 1);
    if let Some((line, text)) = neighbours.find(|(_, text)| is_half_a_pair(text)) {
        let text = text.replace(char::is_control, " ");
        return Err(ListError::NotASquare { line, text }.into());
    }
    // Gaps, or else line ends, separate boards only if they leave several full ones.
    for gap in [2, 1] {
        let groups = Vec::from_iter(entries.chunk_by(|a, b| b.line - a.line < gap));
        let n = hints.size.unwrap_or(groups[0].len());
        let are_full = groups.iter().all(|group| group.len() == n);
        if n > 1 && groups.len() > 1 && are_full && reach(&entries, hints) <= n {
            let origin = origin(pair_numbers(&entries), n, hints)?;
            return groups.iter().map(|group| place(group, n, origin)).collect();
        }
    }
    Ok(vec![board(&entries, hints)?])
}

/// Tells whether a short line is two fields of a table, of which just one is a number.
fn is_half_a_pair(line: &str) -> bool {
    let is_number = |field: &str| field.trim().parse::<u32>().is_ok();
    match Vec::from_iter(line.split([',', ';', '\t']))[..] {
        _ if line.len() > 40 || line.to_lowercase().starts_with("size") => false,
        [row, col] => is_number(row) != is_number(col) && !row.is_empty() && !col.trim().is_empty(),
        _ => false,
    }
}

pub(super) fn board(entries: &[Entry], hints: &Hints) -> Result<Board, ReadError> {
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

fn pair_numbers(entries: &[Entry]) -> impl Iterator<Item = i64> + Clone {
    let pairs = entries.iter().filter_map(|entry| match entry.square {
        Written::Pair(row, col) => Some([row, col]),
        Written::Chess { .. } => None,
    });
    pairs.flatten()
}

/// The side of the smallest board that holds this square.
fn far_edge(entry: &Entry, origin: i64) -> usize {
    let edge = match entry.square {
        Written::Pair(row, col) => row.max(col).saturating_add(1 - origin),
        Written::Chess { file, rank } => rank.max(file + 1),
    };
    usize::try_from(edge.max(0)).unwrap_or(usize::MAX)
}

/// The side of the smallest board that could hold all the squares.
fn reach(entries: &[Entry], hints: &Hints) -> usize {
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
pub(super) fn place(entries: &[Entry], size: usize, origin: i64) -> Result<Board, ReadError> {
    let on_board = |line: i64| usize::try_from(line).ok().filter(|&line| line < size);
    let mut queens = Vec::new();
    for entry in entries {
        let (row, col) = entry.square.row_and_col(size, origin);
        let Some(queen) = on_board(row).zip(on_board(col)) else {
            let counting = match entry.square {
                Written::Chess { .. } => "whose bottom left is a1",
                Written::Pair(..) if origin == 0 => "counting from 0",
                Written::Pair(..) => "counting from 1",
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
    queens.sort_by_key(|&(queen, _)| queen);
    match queens.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some(&[_, (_, again)]) => Err(ReadError::Twice {
            line: again.line,
            square: as_written(again),
        }),
        _ => Ok(Board::new(
            size,
            queens.into_iter().map(|(queen, _)| queen).collect(),
        )),
    }
}

fn as_written(entry: &Entry) -> String {
    match entry.square {
        Written::Pair(row, col) => format!("({row}, {col})"),
        Written::Chess { file, rank } => format!("{}{rank}", char::from(b'a' + file as u8)),
    }
}
