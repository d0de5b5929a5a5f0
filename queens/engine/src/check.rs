//! Finds the attacking pairs on a board, and which of the lab's five checks should catch each.

use std::fmt;
use std::io::{self, Write};

use board_diagram::Colour;
use queens::Piece;
use serde_json::json;

use crate::attack::Square;
use crate::format::{Format, counted};
use crate::pictures::{self, BoardGrid, location};
use crate::read::Board;

/// A board can have as many pairs as its pieces squared. Beyond these, they are only counted.
const MOST_LISTED: usize = 10_000;

/// What two pieces have in common that makes them a conflict.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shared {
    Square,
    Row,
    Column,
    Falling,
    Rising,
    KnightsMove,
}

impl Shared {
    /// A name for the line of this kind through a square, which all its other squares share.
    fn line(self, (row, col): Square) -> (usize, usize) {
        match self {
            Shared::Square | Shared::KnightsMove => (row, col),
            Shared::Row => (row, 0),
            Shared::Column => (col, 0),
            Shared::Falling => (row.wrapping_sub(col), 0),
            Shared::Rising => (row + col, 0),
        }
    }

    /// Its name in JSON, and what it says of a pair.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Shared::Square => ("square", "share a square"),
            Shared::Row => ("row", "share a row"),
            Shared::Column => ("column", "share a column"),
            Shared::Falling => ("diagonal", "share a \\ diagonal"),
            Shared::Rising => ("antidiagonal", "share a / diagonal"),
            Shared::KnightsMove => ("knight_move", "are a knight's move apart"),
        }
    }
}

/// Two pieces that attack each other, in reading order.
pub(crate) struct Conflict {
    pair: [Square; 2],
    shared: Shared,
}

impl Conflict {
    /// The lab's check that owns this line of an n×n board.
    fn check(&self, n: usize) -> Option<&'static str> {
        let (row, col) = self.pair[1];
        match self.shared {
            Shared::Column => Some("vertical"),
            Shared::Falling if row >= col => Some("lower_left"),
            Shared::Falling => Some("upper_right"),
            Shared::Rising if row + col >= n - 1 => Some("lower_right"),
            Shared::Rising => Some("upper_left"),
            Shared::Square | Shared::Row | Shared::KnightsMove => None,
        }
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [a, b] = self.pair;
        write!(f, "{a:?} and {b:?} {}", self.shared.words().1)
    }
}

/// The conflicts on a board. Pieces in between do not shield a pair, just as in the lab.
pub(crate) struct Report<'a> {
    board: &'a Board,
    pub conflicts: Vec<Conflict>,
    /// How many there are, listed or not.
    pairs: u64,
}

impl Report<'_> {
    /// Takes O(k log k) time for k pieces.
    pub fn new(board: &Board) -> Report<'_> {
        let mut report = Report {
            board,
            conflicts: Vec::new(),
            pairs: 0,
        };
        let mut pieces = board.pieces.clone();
        report.find_sharing(Shared::Square, &mut pieces);
        pieces.dedup();
        match board.piece {
            Piece::Knight => report.find_knights_moves(&pieces),
            Piece::Queen => {
                for shared in [Shared::Column, Shared::Falling, Shared::Rising, Shared::Row] {
                    report.find_sharing(shared, &mut pieces);
                }
            }
        }
        report.conflicts.sort_by_key(|conflict| conflict.pair);
        report
    }

    fn find_sharing(&mut self, shared: Shared, pieces: &mut [Square]) {
        pieces.sort_unstable_by_key(|&piece| (shared.line(piece), piece));
        for line in pieces.chunk_by(|&a, &b| shared.line(a) == shared.line(b)) {
            for (place, &first) in line.iter().enumerate() {
                self.add(shared, first, &line[place + 1..]);
            }
        }
    }

    fn find_knights_moves(&mut self, sorted: &[Square]) {
        for &(row, col) in sorted {
            for (down, across) in [(1, -2), (1, 2), (2, -1), (2, 1)] {
                let target = (row + down, col.wrapping_add_signed(across));
                if sorted.binary_search(&target).is_ok() {
                    self.add(Shared::KnightsMove, (row, col), &[target]);
                }
            }
        }
    }

    fn add(&mut self, shared: Shared, first: Square, others: &[Square]) {
        self.pairs += others.len() as u64;
        for &second in others.iter().take(MOST_LISTED - self.conflicts.len()) {
            let pair = [first, second];
            self.conflicts.push(Conflict { pair, shared });
        }
    }

    fn headline(&self) -> String {
        let (n, pieces) = (self.board.size, self.board.pieces.len());
        let name = match self.board.piece {
            Piece::Queen => "queen",
            Piece::Knight => "knight",
        };
        let verdict = match self.pairs {
            0 if pieces == n => "no conflicts, so this is a solution".into(),
            0 => "no conflicts".into(),
            pairs => counted(pairs, "attacking pair"),
        };
        let pieces = counted(pieces as u64, name);
        format!("{n}x{n} board with {pieces}: {verdict}.")
    }

    /// A sentence for each of the first `most` conflicts, and one for the rest.
    fn sentences(&self, most: usize) -> impl Iterator<Item = String> {
        let sentence = |conflict: &Conflict| match conflict.check(self.board.size) {
            Some(check) => {
                let row = conflict.pair[1].0;
                format!("{conflict}: {check}({row}, board) should catch it.")
            }
            None if self.board.piece == Piece::Knight => format!("{conflict}."),
            None => format!(
                "{conflict}: no check looks for that, because `position` never places queens like this."
            ),
        };
        let unlisted = self.pairs.saturating_sub(most as u64);
        let rest = (unlisted > 0).then(|| format!("And {unlisted} more."));
        self.conflicts.iter().take(most).map(sentence).chain(rest)
    }

    fn json(&self) -> String {
        let Board { size, pieces, .. } = self.board;
        let entry = |conflict: &Conflict| {
            let (line, check) = (conflict.shared.words().0, conflict.check(*size));
            json!({"queens": conflict.pair, "line": line, "check": check})
        };
        let conflicts: serde_json::Value = self.conflicts.iter().map(entry).collect();
        let (pieces, pairs) = (json!(pieces), self.pairs);
        format!(r#"{{"size":{size},"queens":{pieces},"conflicts":{conflicts},"pairs":{pairs}}}"#)
    }

    fn draw(&self, sheet: &mut BoardGrid) -> io::Result<()> {
        const MOST_CAPTIONED: usize = 8;
        let mut picture = pictures::empty_board(self.board.size, &self.headline())?;
        for Conflict { pair: [a, b], .. } in &self.conflicts {
            picture.line(location(*a), location(*b), Colour::RED);
        }
        for &piece in &self.board.pieces {
            let attacked = self
                .conflicts
                .iter()
                .any(|conflict| conflict.pair.contains(&piece));
            let colour = if attacked { Colour::RED } else { Colour::INK };
            picture.piece(location(piece), pictures::figure(self.board.piece), colour);
        }
        picture.caption(&self.headline());
        self.sentences(MOST_CAPTIONED)
            .for_each(|sentence| picture.caption(&sentence));
        sheet.add(picture)
    }
}

/// Writes the conflicts on each board, and tells whether all are free of them. JSON is one line
/// for each board, and a list is one `row col row col` for each conflict.
pub fn write_report(out: &mut dyn Write, format: Format, boards: &[Board]) -> io::Result<bool> {
    let (mut sheet, mut faulty) = (BoardGrid::default(), 0);
    for (number, report) in (1..).zip(boards.iter().map(Report::new)) {
        faulty += usize::from(report.pairs > 0);
        match format {
            Format::Text => {
                if boards.len() > 1 {
                    write!(out, "{number}. ")?;
                }
                writeln!(out, "{}", report.headline())?;
                for sentence in report.sentences(MOST_LISTED) {
                    writeln!(out, "  {sentence}")?;
                }
            }
            Format::List => {
                for Conflict { pair: [a, b], .. } in &report.conflicts {
                    writeln!(out, "{} {} {} {}", a.0, a.1, b.0, b.1)?;
                }
            }
            Format::Json => writeln!(out, "{}", report.json())?,
            Format::Svg => report.draw(&mut sheet)?,
        }
    }
    match format {
        Format::Svg => sheet.write(out, "Conflicts")?,
        Format::Text if boards.len() > 1 => {
            writeln!(out, "Boards with conflicts: {faulty} of {}", boards.len())?
        }
        _ => {}
    }
    Ok(faulty == 0)
}
