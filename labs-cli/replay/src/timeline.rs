//! The steps of a search as the page plays them, in a bounded space.
//!
//! Every search here is a stack of squares, and a *frame* is that stack after one step. Of a long
//! search only three *segments* of frames are kept: its start, its end, and the steps around the
//! finding. Its depth is kept throughout, for the plot.

use std::collections::HashMap;
use std::ops::Range;

use serde::Serialize;

use crate::board::{Board, Cell};

/// The frames' share of a page of 2 MB. The rest is for the stack at the start of each segment.
const FRAME_BYTES: usize = 1_500_000;

/// The depth is kept for this many stretches of steps.
const STRETCHES: usize = 600;

/// How to draw the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Pieces {
    /// One knight, and its numbered path.
    Path,
    Queens,
    Knights,
}

/// What is said of a frame. The page fills in `{new}` and `{old}`, the top of the stack after and
/// before the step, and `{digits}`, the stack as the odometer numbers it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
struct Caption {
    text: String,
    /// The place in the stack of a piece that may not stay.
    conflict: Option<usize>,
}

#[derive(Debug, Serialize)]
struct Segment {
    /// The step of its first frame.
    first: usize,
    /// The stack before that step.
    before: Vec<Cell>,
    /// Each is the number of a caption, how much of the stack is kept, and the cells added.
    frames: Vec<Vec<usize>>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Timeline {
    pub board: Board,
    pub pieces: Pieces,
    /// Whether a square is known by the odometer's number for it, and not by its row and column.
    pub has_numbered_squares: bool,
    /// The number of the last step. Step 0 is the empty board.
    steps: usize,
    segments: Vec<Segment>,
    captions: Vec<Caption>,
    /// The least and the greatest depth in each stretch.
    depths: Vec<[usize; 2]>,
    #[serde(skip)]
    pub stack_at_finding: Vec<Cell>,
}

impl Timeline {
    pub fn with_numbered_squares(mut self) -> Timeline {
        self.has_numbered_squares = true;
        self
    }
}

/// Makes a timeline, from one call of [`Recorder::record`] for each step.
pub(crate) struct Recorder {
    timeline: Timeline,
    kept: [Range<usize>; 3],
    finding: Option<usize>,
    step: usize,
    /// The stack of the last frame that was kept, or that comes just before a segment.
    stack: Vec<Cell>,
    caption_numbers: HashMap<Caption, usize>,
}

impl Recorder {
    /// No step may add more than `most_added` cells to the stack.
    pub fn new(
        board: Board,
        pieces: Pieces,
        steps: usize,
        most_added: usize,
        finding: Option<usize>,
    ) -> Recorder {
        // A stack holds at most twice the board, and a path has only a few captions.
        let width = |number: usize| number.to_string().len() + ",".len();
        let caption = if pieces == Pieces::Path { 9 } else { 999 };
        let numbers = width(caption) + width(2 * board.cells()) + most_added * width(board.cells());
        let segment = FRAME_BYTES / (numbers + "[]".len()) / 3;
        // With no finding near its own, the middle segment just lengthens the first.
        let middle = finding.map_or(0, |step| step.saturating_sub(segment / 2));
        let middle = middle
            .min((steps + 1).saturating_sub(2 * segment))
            .max(segment);
        let mut recorder = Recorder {
            timeline: Timeline {
                board,
                pieces,
                has_numbered_squares: false,
                steps,
                segments: Vec::new(),
                captions: Vec::new(),
                depths: Vec::new(),
                stack_at_finding: Vec::new(),
            },
            kept: [
                0..segment,
                middle..middle + segment,
                (steps + 1).saturating_sub(segment)..steps + 1,
            ],
            finding,
            step: 0,
            stack: Vec::new(),
            caption_numbers: HashMap::new(),
        };
        recorder.record(&[], "The board is empty.", None);
        recorder
    }

    /// Takes the next step, which leaves `stack`. Pieces from `conflict` on add nothing to its
    /// depth.
    pub fn record(&mut self, stack: &[Cell], caption: &str, conflict: Option<usize>) {
        self.note_depth(conflict.unwrap_or(stack.len()));
        if self.finding == Some(self.step) {
            self.timeline.stack_at_finding = stack.to_vec();
        }
        if self.keeps(self.step) {
            let text = caption.into();
            self.add_frame(stack, Caption { text, conflict });
        } else if self.keeps(self.step + 1) {
            self.stack = stack.to_vec();
        }
        self.step += 1;
    }

    pub fn finish(self) -> Timeline {
        self.timeline
    }

    fn keeps(&self, step: usize) -> bool {
        self.kept.iter().any(|range| range.contains(&step))
    }

    fn note_depth(&mut self, depth: usize) {
        let frames = self.timeline.steps as u64 + 1;
        let stretch = self.step as u64 * frames.min(STRETCHES as u64) / frames;
        match self.timeline.depths.get_mut(stretch as usize) {
            Some([least, most]) => (*least, *most) = (depth.min(*least), depth.max(*most)),
            None => self.timeline.depths.push([depth, depth]),
        }
    }

    fn add_frame(&mut self, stack: &[Cell], caption: Caption) {
        if self.step == 0 || !self.keeps(self.step - 1) {
            self.timeline.segments.push(Segment {
                first: self.step,
                before: self.stack.clone(),
                frames: Vec::new(),
            });
        }
        let captions = &mut self.timeline.captions;
        let number = *self
            .caption_numbers
            .entry(caption)
            .or_insert_with_key(|new| {
                captions.push(new.clone());
                captions.len() - 1
            });
        let kept = self.stack.iter().zip(stack).take_while(|(a, b)| a == b);
        let kept = kept.count();
        self.stack.truncate(kept);
        self.stack.extend(&stack[kept..]);

        let mut frame = vec![number, kept];
        frame.extend(stack[kept..].iter().map(|cell| cell.index()));
        let segment = self
            .timeline
            .segments
            .last_mut()
            .expect("step 0 starts a segment");
        segment.frames.push(frame);
    }
}
