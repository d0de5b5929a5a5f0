//! The list that is being read: its squares so far, and what they show about the next.

use std::mem::take;

use super::fold::CLOSERS;
use super::heading::Heading;
use super::phrase::Phrase;
use crate::list::{Gap, ListedSquare, WrittenSquare};
use crate::typed::{excerpt, is_unfinished};

/// A list this long has shown its layout, and is passed on in parts.
const LONG: usize = 1000;

/// A list whose steps are out of order is held to be sorted, up to this length.
const LONGEST_SORTED: usize = 4_000_000;

#[derive(Default)]
pub(super) struct ListBuilder {
    squares: Vec<ListedSquare>,
    /// The number beside each square, as long as each has one.
    steps: Vec<i64>,
    count: usize,
    /// The start of its first line.
    pub(super) text: String,
    pub(super) last_line: usize,
    /// The first of three bare numbers on the last line.
    pub(super) last_step: Option<i64>,
    /// The wording of the last line, if that was a sentence.
    pub(super) wording: String,
    pub(super) gap: Option<Gap>,
    /// The last line broke off in the middle of the list.
    is_unfinished: bool,
}

impl ListBuilder {
    pub(super) fn is_long(&self) -> bool {
        self.count >= LONG
    }

    pub(super) fn can_pass_on(&self) -> bool {
        self.squares.len() >= LONG && (self.steps.is_sorted() || self.count > LONGEST_SORTED)
    }

    /// Tells whether the list broke off in its middle, on this `line` or the one above.
    pub(super) fn awaits(&self, line: usize) -> bool {
        self.last_line == line || self.last_line + 1 == line && self.is_unfinished
    }

    /// Makes a square of `1 2`, or of `3 1 2` if the steps count on or a heading names them.
    pub(super) fn pair_bare_numbers<'t>(
        &mut self,
        mut phrase: Phrase<'t>,
        heading: Option<&Heading>,
    ) -> Phrase<'t> {
        let is_headed = heading.is_some_and(Heading::has_step);
        let counts_on = |step: i64| match self.last_step {
            Some(last) if step > 1 || last < 1 => last.checked_add(1) == Some(step),
            last => {
                matches!(step, 0 | 1) && (last.is_some() || self.count == 0 || self.gap.is_some())
            }
        };
        // Among lines that open with a step, `2,1` has lost a number.
        let is_decoration = |c: char| c.is_alphabetic() || CLOSERS.contains(&c);
        let has_steps = is_headed || self.last_step.is_some();
        phrase.is_broken |=
            has_steps && phrase.numbers.is_empty() && !phrase.text.contains(is_decoration);
        let is_other = phrase.is_aside || phrase.states_size || phrase.is_broken;
        let (step, row, col) = match phrase.numbers[..] {
            _ if is_other || !phrase.squares.is_empty() || phrase.is_prose() => return phrase,
            [row, col] if !has_steps => (None, row, col),
            [step, row, col] if is_headed || counts_on(step) => (Some(step), row, col),
            _ => return phrase,
        };
        phrase
            .squares
            .push((Gap::None, WrittenSquare::Pair(row, col)));
        (phrase.numbers, phrase.loose_pairs) = (Vec::from_iter(step), Vec::new());
        self.last_step = step;
        phrase
    }

    pub(super) fn add_all(&mut self, line: usize, phrase: &Phrase, text: &str) {
        let squares = &phrase.squares;
        if self.count == 0 {
            self.text = excerpt(text);
        }
        if phrase.numbers.len() == squares.len() {
            self.steps.extend(&phrase.numbers);
        }
        for &(gap, square) in squares {
            self.gap = self.gap.max(Some(gap));
            self.add(line, square);
        }
        (self.gap, self.is_unfinished) = (phrase.closing, is_unfinished(text));
    }

    #[inline]
    pub(super) fn add(&mut self, line: usize, square: WrittenSquare) {
        let gap = match line - self.last_line {
            _ if self.count == 0 => Gap::Heading,
            0 => Gap::None,
            1 => Gap::Line,
            _ => Gap::Blank,
        };
        let gap = self.gap.take().map_or(gap, |marked| marked.max(gap));
        self.squares.push(ListedSquare { line, square, gap });
        (self.last_line, self.count) = (line, self.count + 1);
    }

    /// Takes the squares so far. If each has a number beside it, those may be steps, out of order
    /// or starting again for each board, or may be 1 where a piece stands and 0 elsewhere.
    pub(super) fn take(&mut self) -> Vec<ListedSquare> {
        let (mut squares, steps) = (take(&mut self.squares), take(&mut self.steps));
        if steps.len() != squares.len() || steps.is_sorted() {
            return squares;
        }
        let follows = |a: &i64, b: &i64| a.checked_add(1) == Some(*b);
        let mut sorted = Vec::from_iter(steps.iter().copied().zip(squares.clone()));
        sorted.sort_by_key(|&(step, _)| step);
        if sorted.windows(2).all(|two| follows(&two[0].0, &two[1].0)) {
            for (place, (_, listed)) in squares.iter_mut().zip(sorted) {
                (place.line, place.square) = (listed.line, listed.square);
            }
        } else if steps.iter().all(|step| matches!(step, 0 | 1)) {
            let mut values = steps.iter();
            squares.retain(|_| values.next() == Some(&1));
            squares[0].gap = Gap::Heading;
        } else if steps
            .chunk_by(follows)
            .all(|run| run[0] == steps[0] && run.len() > 2)
        {
            let firsts = squares
                .iter_mut()
                .zip(&steps)
                .filter(|(_, step)| **step == steps[0]);
            firsts.for_each(|(first, _)| first.gap = Gap::Heading);
        }
        squares
    }
}
