//! Checks lists of squares, as pairs or in chess notation.

use board_diagram::{Form as FoundForm, Gap, ListedSquare, ParseError, WrittenSquare, split_lists};
use knights::Board;

use super::checker::Checker;
use super::grid::FEWEST_SQUARES;
use super::moves::Moves;
use super::report::{FaultKind, Form, Report};
use super::{Hints, MOST_KEPT_SQUARES, Origin, VerifyError, agreed_board};
use crate::point::{Point, area};

/// Past this many squares, a list whose board is known is checked as it comes.
const STREAMING_THRESHOLD: usize = 1 << 13;

/// A list with this many more squares than its board is read no further. It already has its fault.
const MOST_EXTRA_SQUARES: u64 = 1_000_000;

/// The lists of a file, as the reader gives them.
#[derive(Default)]
pub(super) struct Lists {
    hints: Hints,
    /// The squares that are not checked yet, and the size that the file stated for them.
    kept: Vec<ListedSquare>,
    size: Option<(usize, usize)>,
    moves: Moves,
    /// How many of the squares that `moves` passed on have been checked.
    followed: u64,
    walk: Option<Walk>,
    /// Squares in remarks, each with the refusal to give if it is no label.
    mentions: Vec<(ListedSquare, ParseError)>,
    reports: Vec<Report>,
    /// The memory that the reports take, counted in squares.
    held_squares: usize,
}

struct Walk {
    checker: Checker,
    board: Board,
    form: Form,
    line: usize,
    steps: u64,
}

impl Lists {
    pub(super) fn new(hints: Hints) -> Lists {
        Lists {
            hints,
            ..Lists::default()
        }
    }

    pub(super) fn add(&mut self, found: board_diagram::Found<u32>) -> Result<(), VerifyError> {
        let (line, gap, left_over) = (found.line, Gap::Line, found.left_over());
        let mut squares = match found.form {
            FoundForm::Squares(squares) => squares,
            FoundForm::Mention(square) => {
                self.mentions
                    .push((ListedSquare { line, square, gap }, left_over));
                return Ok(());
            }
            _ => return Ok(()),
        };
        if found.size != self.size
            && squares
                .first()
                .is_none_or(|first| first.gap == Gap::Heading)
        {
            self.check_kept()?;
        }
        self.size = found.size;
        self.moves.make_path(&mut squares)?;
        if self.walk.is_none() && is_out_of_order(&squares, &found.text) {
            return Err(VerifyError::NotInOrder { line });
        }
        if let (true, Some(size)) = (squares.is_empty(), self.size) {
            let form = Form::Pairs {
                board_is_inferred: false,
            };
            let board = agreed_board(Board::new(size.0.max(1), size.1.max(1)), self.hints)?;
            self.add_report(Checker::new(board, None)?.finish(form, line)?);
        }
        self.kept.append(&mut squares);
        let is_known = self.hints.board.is_some() || self.size.is_some();
        if self.walk.is_some() || is_known && self.kept.len() > STREAMING_THRESHOLD {
            let kept = std::mem::take(&mut self.kept);
            return self.follow(&kept, false);
        }
        // One more than the squares, for a closed tour that ends by naming its start again.
        if self.kept.len() > MOST_KEPT_SQUARES + 1 {
            Err(VerifyError::NeedsBoard)
        } else {
            Ok(())
        }
    }

    /// The memory that the verdicts so far and the squares in remarks take, counted in squares.
    pub(super) fn held_squares(&self) -> usize {
        self.held_squares
            + self.mentions.len() * size_of::<(ListedSquare, ParseError)>() / size_of::<Point>()
    }

    /// Tells whether the current list is so much longer than a tour that it may never end.
    pub(super) fn is_overlong(&self) -> bool {
        self.walk.as_ref().is_some_and(Walk::is_overlong)
    }

    /// Gives the verdicts. `size` is the last that the file stated.
    pub(super) fn finish(
        mut self,
        size: Option<(usize, usize)>,
        has_grid: bool,
        is_json: bool,
    ) -> Result<Vec<Report>, VerifyError> {
        self.size = self.size.or(size);
        // Beside a grid, a square or two are its start and its end.
        self.kept.truncate(if has_grid && self.kept.len() < 3 {
            0
        } else {
            usize::MAX
        });
        self.check_kept()?;
        let is_short =
            |report: &&Report| report.fault.is_some_and(|f| f.kind == FaultKind::TooShort);
        let is_label = |mention: &ListedSquare| {
            let accounts = |report: &Report| report.accounts_for(mention);
            self.reports.iter().any(accounts) && self.reports.iter().filter(is_short).all(accounts)
        };
        if let Some((_, refusal)) = self
            .mentions
            .into_iter()
            .find(|(mention, _)| !has_grid && !is_label(mention))
        {
            return Err(refusal.into());
        }
        for fault in self
            .reports
            .iter_mut()
            .filter(|_| is_json)
            .flat_map(|report| &mut report.fault)
        {
            fault.line = None;
        }
        Ok(self.reports)
    }

    fn check_kept(&mut self) -> Result<(), VerifyError> {
        let (kept, hints) = (std::mem::take(&mut self.kept), self.hints);
        let is_full = |list: &[ListedSquare]| {
            let squares = || area(hints.board.unwrap_or_else(|| smallest_board(list, hints).0));
            list.len() >= FEWEST_SQUARES
                && (list.len() as u64)
                    .checked_sub(squares())
                    .is_some_and(|more| more <= 1)
        };
        for list in split_lists(&kept, is_full) {
            self.follow(list, true)?;
            self.end_walk()?;
        }
        Ok(())
    }

    fn end_walk(&mut self) -> Result<(), VerifyError> {
        if let Some(walk) = self.walk.take() {
            self.add_report(walk.finish()?);
        }
        Ok(())
    }

    fn add_report(&mut self, report: Report) {
        self.held_squares += report.held_squares();
        self.reports.push(report);
    }

    /// Takes the steps of `list`, which is a whole tour or the next part of a long one.
    fn follow(&mut self, mut list: &[ListedSquare], is_whole: bool) -> Result<(), VerifyError> {
        self.followed += list.len() as u64;
        let mut walk = match self.walk.take() {
            Some(walk) => walk,
            None if list.is_empty() => return Ok(()),
            None => self.start_walk(&mut list, is_whole)?,
        };
        let end = list
            .last()
            .filter(|_| is_whole)
            .and_then(|last| self.take_mention(list, last, true));
        let first_index = self.followed - list.len() as u64;
        for (at, next) in list.iter().enumerate() {
            if !is_whole && next.gap >= Gap::Blank && walk.steps >= area(walk.board) {
                self.add_report(walk.finish()?);
                walk = self.start_walk(&mut &list[at..list.len().min(at + 1)], false)?;
            }
            if self.moves.is_disconnected(first_index + at as u64) && walk.steps > 0 {
                let square = Some(point(next, walk.board.rows(), 0));
                let checker = &mut walk.checker;
                checker.reject(FaultKind::Disconnected, square, Some(next.line));
            }
            walk.visit(next)?;
        }
        end.iter().try_for_each(|end| walk.visit(end))?;
        self.walk = Some(walk);
        Ok(())
    }

    fn start_walk(
        &mut self,
        list: &mut &[ListedSquare],
        is_whole: bool,
    ) -> Result<Walk, VerifyError> {
        // The first line may give the size of the board, as `8 8`.
        if let [first, second, ..] = **list {
            let board = self
                .hints
                .board
                .unwrap_or_else(|| smallest_board(&list[1..], self.hints).0);
            let is_size =
                first.square == WrittenSquare::Pair(board.rows() as i64, board.cols() as i64);
            *list = &list
                [usize::from(is_size && first.line < second.line && !is_hop(&first, &second))..];
        }
        let start = self.take_mention(list, &list[0], false);
        let (smallest, least_origin) = smallest_board(list.iter().chain(&start), self.hints);
        let stated = self
            .size
            .and_then(|size| stated_board(size, smallest, list.len() as u64));
        let known = stated
            .map(|board| agreed_board(board, self.hints))
            .transpose()?
            .or(self.hints.board);
        let board_is_inferred = known.is_none() && is_whole;
        let (form, origin) = match list[0].square {
            WrittenSquare::Chess { .. } => (Form::Chess { board_is_inferred }, Some(Origin::Zero)),
            _ => (
                Form::Pairs { board_is_inferred },
                self.hints
                    .origin
                    .or(board_is_inferred.then_some(least_origin)),
            ),
        };
        let board = known.unwrap_or(smallest);
        let mut walk = Walk {
            checker: Checker::new(board, origin)?,
            board,
            form,
            line: list[0].line,
            steps: 0,
        };
        start.iter().try_for_each(|start| walk.visit(start))?;
        Ok(walk)
    }

    /// The square in a remark above or below `list` that the list lacks, a hop from its `end`.
    fn take_mention(
        &mut self,
        list: &[ListedSquare],
        end: &ListedSquare,
        is_below: bool,
    ) -> Option<ListedSquare> {
        let after = self
            .mentions
            .partition_point(|(mention, _)| mention.line <= end.line);
        let at = if is_below {
            after
        } else {
            after.checked_sub(1)?
        };
        let (mention, _) = self.mentions.get(at)?;
        let is_step = is_hop(mention, end) && list.iter().all(|one| one.square != mention.square);
        is_step.then(|| self.mentions.remove(at).0)
    }
}

impl Walk {
    fn is_overlong(&self) -> bool {
        self.steps > area(self.board) + MOST_EXTRA_SQUARES
    }

    fn finish(self) -> Result<Report, VerifyError> {
        let is_overlong = self.is_overlong();
        let mut report = self.checker.finish(self.form, self.line)?;
        if is_overlong {
            report.aside = "; the list has far more squares than the board, so the rest of the file was not read";
        }
        Ok(report)
    }

    #[inline]
    fn visit(&mut self, next: &ListedSquare) -> Result<(), VerifyError> {
        if matches!(next.square, WrittenSquare::Chess { .. })
            != matches!(self.form, Form::Chess { .. })
        {
            return Err(VerifyError::MixedNotation { line: next.line });
        }
        self.steps += 1;
        _ = self
            .checker
            .visit(point(next, self.board.rows(), 0), Some(next.line));
        Ok(())
    }
}

impl Report {
    /// Tells whether a square in a remark is an end of this tour, or could be no step of it.
    fn accounts_for(&self, mention: &ListedSquare) -> bool {
        let ends = [self.first_steps.first(), Some(&self.last)];
        let at = [0, 1].map(|origin| point(mention, self.board.rows(), origin));
        let is_chess = matches!(mention.square, WrittenSquare::Chess { .. });
        at.iter().any(|at| ends.contains(&Some(at)))
            || at.iter().all(|at| !at.is_on(self.board))
            || is_chess != matches!(self.form, Form::Chess { .. })
            || mention.line < self.line && self.fault.is_none()
    }
}

#[inline]
fn point(listed: &ListedSquare, rows: usize, origin: i64) -> Point {
    let (row, col) = listed.square.row_and_col(rows, origin);
    Point::new(row, col)
}

fn is_hop(a: &ListedSquare, b: &ListedSquare) -> bool {
    let is_alike = std::mem::discriminant(&a.square) == std::mem::discriminant(&b.square);
    is_alike && point(a, 0, 0).is_a_hop_from(point(b, 0, 0))
}

/// Tells whether a list is of hops that do not join up, or goes square by square with its steps
/// among the other numbers on a line like `first_line`.
fn is_out_of_order(list: &[ListedSquare], first_line: &str) -> bool {
    let hops = |from: usize| {
        let pairs = list[from..].chunks_exact(2);
        pairs.filter(|pair| is_hop(&pair[0], &pair[1])).count()
    };
    let numbers = first_line
        .split(|c: char| !c.is_ascii_digit())
        .filter(|digits| !digits.is_empty());
    let places = || list.iter().map(|listed| listed.square.row_and_col(0, 0));
    let is_by_square =
        || places().is_sorted() || places().is_sorted_by_key(|(row, col)| (col, row));
    list.len() >= FEWEST_SQUARES
        && (numbers.count() > 2 && is_by_square()
            || 2 * hops(0) == list.len() && 4 * hops(1) < list.len())
}

/// A stated size, either way round, for squares that fill `smallest`. `n = 64` is no size of 64
/// `steps`.
pub(super) fn stated_board(
    (rows, cols): (usize, usize),
    smallest: Board,
    steps: u64,
) -> Option<Board> {
    let fits = |rows, cols| smallest.rows() <= rows && smallest.cols() <= cols;
    let is_turned = !fits(rows, cols) && fits(cols, rows);
    let is_length =
        rows == cols && steps > 2 && steps.abs_diff(rows as u64) <= 1 && smallest.rows() < rows / 2;
    let (rows, cols) = if is_turned {
        (cols, rows)
    } else {
        (rows, cols)
    };
    (!is_length && rows.min(cols) > 0).then(|| Board::new(rows, cols))
}

/// The smallest board that holds the squares. Pairs count from 1 unless they include a 0.
fn smallest_board<'a>(
    list: impl IntoIterator<Item = &'a ListedSquare>,
    hints: Hints,
) -> (Board, Origin) {
    let (mut rows, mut cols, mut least) = (0, 0, 1);
    for listed in list {
        let (row, col) = match listed.square {
            WrittenSquare::Pair(row, col) => (row, col),
            WrittenSquare::Chess { file, rank } => (rank.max(1), file + 1),
        };
        (rows, cols, least) = (rows.max(row), cols.max(col), least.min(row).min(col));
    }
    let origin = hints
        .origin
        .unwrap_or(if least > 0 { Origin::One } else { Origin::Zero });
    let side = |last: i64| last.saturating_add(1 - origin as i64).max(1) as usize;
    (Board::new(side(rows), side(cols)), origin)
}
