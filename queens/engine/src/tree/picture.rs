//! The search tree as a picture: a small board for each call of `position`, or a bar for each row.

use board_diagram::{Colour, Figure, Picture};
use svg::node::element::{Group, Path, Rectangle, Text};
use svg::{Document, Node as _};

use super::{Node, Outcome, Tree};
use crate::attack::Square;
use crate::pictures::{location, page, placed};

const MARGIN: usize = 20;
const LINE: usize = 22;
const NARROWEST: usize = 620;

/// Room for the summary and the key.
const HEADING: usize = MARGIN + 5 * LINE;

const BOARD: usize = 128;
const ACROSS: usize = BOARD + 8;
const DOWN: usize = BOARD + 32;

impl Outcome {
    fn colour(self) -> Colour {
        match self {
            Outcome::Attacked => Colour::RED,
            Outcome::DeadEnd => Colour::GREY,
            Outcome::Kept => Colour::GREEN,
        }
    }
}

pub(super) fn whole(tree: &Tree) -> Document {
    let n = tree.levels.len();
    let mut drawing = Drawing {
        n,
        path: Vec::new(),
        shapes: Group::new(),
        leaves: 0,
        depth: 0,
    };
    let solved = tree.levels[0].kept.is_some();
    drawing.add(
        &tree.top,
        if solved {
            Outcome::Kept
        } else {
            Outcome::DeadEnd
        },
    );
    let (width, height) = (drawing.leaves * ACROSS, drawing.depth * DOWN + BOARD + LINE);
    headed(tree, width, height, drawing.shapes)
}

struct Drawing {
    n: usize,
    /// The queens on the board that is being drawn.
    path: Vec<Square>,
    shapes: Group,
    leaves: usize,
    depth: usize,
}

impl Drawing {
    /// Draws the board on which `tried` were tried, and all below it. Gives its left edge.
    fn add(&mut self, tried: &[Node], outcome: Outcome) -> usize {
        let row = self.path.len();
        self.depth = self.depth.max(row);
        let mut children = Vec::new();
        for (col, node) in tried.iter().enumerate() {
            if node.outcome != Outcome::Attacked {
                self.path.push((row, col));
                children.push((self.add(&node.children, node.outcome), node.outcome));
                self.path.pop();
            }
        }
        let top = row * DOWN;
        let left = match (children.first(), children.last()) {
            (Some(first), Some(last)) => (first.0 + last.0) / 2,
            _ => self.add_leaf(top, outcome),
        };
        for (child, outcome) in children {
            let (from, to, bend) = (
                left + BOARD / 2,
                child + BOARD / 2,
                top + (BOARD + DOWN) / 2,
            );
            let route = format!("M{from} {}V{bend}H{to}V{}", top + BOARD, top + DOWN);
            self.shapes
                .append(stroked(Path::new().set("d", route), outcome));
        }
        let board = self.board(tried);
        self.shapes.append(placed(
            &board,
            left,
            top,
            BOARD as f64 / board.size().0 as f64,
        ));
        let frame = rectangle(left, top, BOARD, BOARD).set("rx", 6);
        self.shapes.append(stroked(frame, outcome));
        left
    }

    fn add_leaf(&mut self, top: usize, outcome: Outcome) -> usize {
        let left = self.leaves * ACROSS;
        self.leaves += 1;
        let word = if outcome == Outcome::Kept {
            "solution"
        } else {
            "dead end"
        };
        let label = text(word, left + BOARD / 2, top + BOARD + 18, outcome.colour());
        self.shapes.append(label.set("text-anchor", "middle"));
        left
    }

    fn board(&self, tried: &[Node]) -> Picture {
        let mut board = Picture::new(self.n, self.n, &format!("position({})", self.path.len()));
        for &queen in &self.path {
            board.piece(location(queen), Figure::Queen, Colour::INK);
        }
        for (col, node) in tried.iter().enumerate() {
            let sign = if node.outcome == Outcome::Attacked {
                "×"
            } else {
                ""
            };
            let square = location((self.path.len(), col));
            board.highlight(square, node.outcome.colour());
            board.label(square, sign, node.outcome.colour());
        }
        board
    }
}

pub(super) fn by_depth(tree: &Tree) -> Document {
    const LABELS: usize = 60;
    const LONGEST_BAR: usize = 400;
    let most = tree
        .levels
        .iter()
        .map(|level| level.tried)
        .max()
        .unwrap_or(1);
    let length = |count: u64| (count * LONGEST_BAR as u64).div_ceil(most) as usize;
    let mut shapes = Group::new();
    for (row, level) in tree.levels.iter().enumerate() {
        let (top, baseline, mut left) = (row * LINE, row * LINE + 14, LABELS);
        shapes.append(text(&format!("row {row}"), 0, baseline, Colour::INK));
        for (count, outcome) in [
            (level.dead_ends, Outcome::DeadEnd),
            (level.attacked, Outcome::Attacked),
        ] {
            let bar = rectangle(left, top, length(count), LINE - 4);
            shapes.append(bar.set("fill", outcome.colour().to_string()));
            left += length(count);
        }
        shapes.append(text(
            &level.tried.to_string(),
            left + 6,
            baseline,
            Colour::INK,
        ));
        if let Some(col) = level.kept {
            let kept = format!("{:?}", (row, col));
            shapes.append(text(
                &kept,
                LABELS + LONGEST_BAR + 90,
                baseline,
                Colour::GREEN,
            ));
        }
    }
    headed(tree, NARROWEST, tree.levels.len() * LINE, shapes)
}

/// A page with the summary and a key to the colours, above `shapes` of the given extent.
fn headed(tree: &Tree, width: usize, height: usize, shapes: Group) -> Document {
    let summary = tree.summary();
    let indent = MARGIN + NARROWEST.saturating_sub(width) / 2;
    let mut page = page(
        width.max(NARROWEST) + 2 * MARGIN,
        HEADING + height + MARGIN,
        &summary[0],
    );
    for (place, line) in (1..).zip(&summary) {
        page.append(text(line, MARGIN, 8 + place * LINE, Colour::INK));
    }
    let key = [
        (Outcome::Attacked, "tried: attacked"),
        (Outcome::DeadEnd, "tried: a dead end"),
        (Outcome::Kept, "kept: the path in memory"),
    ];
    for (place, (outcome, meaning)) in key.into_iter().enumerate() {
        let (left, baseline) = (MARGIN + place * 170, 14 + 4 * LINE);
        page.append(
            rectangle(left, baseline - 12, 14, 14).set("fill", outcome.colour().to_string()),
        );
        page.append(text(meaning, left + 20, baseline, Colour::INK));
    }
    page.add(shapes.set("transform", format!("translate({indent} {HEADING})")))
}

fn stroked<Shape: svg::Node>(mut shape: Shape, outcome: Outcome) -> Shape {
    shape.assign("fill", "none");
    shape.assign("stroke", outcome.colour().to_string());
    shape.assign("stroke-width", if outcome == Outcome::Kept { 4 } else { 1 });
    shape
}

fn rectangle(left: usize, top: usize, width: usize, height: usize) -> Rectangle {
    let corner = Rectangle::new().set("x", left).set("y", top);
    corner.set("width", width).set("height", height)
}

fn text(words: &str, left: usize, baseline: usize, colour: Colour) -> Text {
    Text::new(words)
        .set("fill", colour.to_string())
        .set("x", left)
        .set("y", baseline)
}
