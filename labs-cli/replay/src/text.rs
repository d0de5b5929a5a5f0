//! A replay as text for a terminal.

use std::io::{self, Write};

use crate::board::{Cell, Square};
use crate::replay::{Finding, Replay};
use crate::timeline::Pieces;

/// A longer board does not fit a terminal.
const LONGEST_DRAWN: usize = 16;

/// What stands around the square of a finding's first mark, and of its second.
const BRACKETS: [(char, char); 2] = [('[', ']'), ('<', '>')];

impl Replay {
    /// Writes the outcome, the counts, and the finding with the board as it stood.
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{} {}.\n", self.title, self.outcome)?;
        let mut table = vec![["", "hops", "backtracks"].map(String::from)];
        table.extend(self.table());
        let [names, hops, backtracks] =
            [0, 1, 2].map(|column| table.iter().map(|row| row[column].len()).max().unwrap_or(0));
        for [name, hop_count, backtrack_count] in &table {
            writeln!(
                out,
                "  {name:names$}  {hop_count:>hops$}  {backtrack_count:>backtracks$}"
            )?;
        }

        writeln!(out, "\n{}", self.verdict())?;
        let (board, stack) = (self.timeline.board, &self.timeline.stack_at_finding);
        if let Some(finding) = &self.finding
            && board.rows.max(board.cols) <= LONGEST_DRAWN
            && !(stack.is_empty() && finding.marks.is_empty())
        {
            self.draw(out, finding)?;
        }
        for note in &self.notes {
            writeln!(out, "\nNote: {note}")?;
        }
        Ok(())
    }

    fn draw(&self, out: &mut dyn Write, finding: &Finding) -> io::Result<()> {
        let board = self.timeline.board;
        if self.timeline.has_numbered_squares {
            self.draw_numbered(out, finding)?;
        } else {
            self.draw_with_axes(out, finding)?;
        }
        let marks = finding.marks.iter().zip(BRACKETS);
        let shown = marks.filter(|((cell, _), _)| board.contains(board.square(*cell)));
        let legend = shown.map(|((_, label), (open, close))| format!("{open} {close} {label}"));
        match Vec::from_iter(legend).join("    ") {
            legend if legend.is_empty() => Ok(()),
            legend => writeln!(out, "\n     {legend}"),
        }
    }

    fn draw_with_axes(&self, out: &mut dyn Write, finding: &Finding) -> io::Result<()> {
        let board = self.timeline.board;
        let heading = String::from_iter((0..board.cols).map(|col| format!("{col:>4} ")));
        writeln!(out, "\n     {}", heading.trim_end())?;
        writeln!(out, "    +{}", "-".repeat(heading.len()))?;
        for row in 0..board.rows {
            let mut line = format!("{row:>3} |");
            for col in 0..board.cols {
                let cell = board.cell(Square { row, col });
                let mark = finding.marks.iter().position(|&(it, _)| it == cell);
                let (open, close) = mark.map_or((' ', ' '), |index| BRACKETS[index]);
                line += &format!("{:>5}", format!("{open}{}{close}", self.piece_on(cell)));
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }

    /// Gives each square its number, and says how many pieces share it, as in `5 Q×2`.
    fn draw_numbered(&self, out: &mut dyn Write, finding: &Finding) -> io::Result<()> {
        let board = self.timeline.board;
        writeln!(out)?;
        for row in 0..board.rows {
            let mut line = String::from("  ");
            for col in 0..board.cols {
                let cell = board.cell(Square { row, col });
                let stack = self.timeline.stack_at_finding.iter();
                let mut pieces = match stack.filter(|&&it| it == cell).count() {
                    0 | 1 => self.piece_on(cell),
                    count => format!("{}×{count}", self.piece_on(cell)),
                };
                for (&(marked, _), (open, close)) in finding.marks.iter().zip(BRACKETS) {
                    if marked == cell {
                        pieces = format!("{open}{pieces}{close}");
                    }
                }
                line += &format!(
                    "{:>2} {pieces:6}",
                    (board.rows - 1 - row) * board.cols + col
                );
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }

    fn piece_on(&self, cell: Cell) -> String {
        let place = self
            .timeline
            .stack_at_finding
            .iter()
            .position(|&it| it == cell);
        match (place, self.timeline.pieces) {
            (None, _) => ".".into(),
            (Some(index), Pieces::Path) => (index + 1).to_string(),
            (Some(_), Pieces::Queens) => "Q".into(),
            (Some(_), Pieces::Knights) => "N".into(),
        }
    }
}
