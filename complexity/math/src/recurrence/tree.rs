//! Draws the recursion tree, with the work on each level beside it.

use svg::node::element::{Circle, Group, Line, Polygon, Rectangle, Text, Title};
use svg::{Document, Node};

use super::equation::{Argument, Recurrence};
use super::levels::Size;
use super::solution::Solution;
use crate::growth::letter;

const WIDTH: f64 = 960.0;
const MARGIN: f64 = 24.0;
const TREE_LEFT: f64 = 96.0;
const TREE_RIGHT: f64 = 636.0;
const WORK_LEFT: f64 = 664.0;
const ROOT_TOP: f64 = 116.0;
const ROW: f64 = 64.0;
const LEVELS: usize = 4;
/// A call that makes more calls than this shows the first and the last.
const MAX_CHILDREN: f64 = 9.0;
/// With less room than this for each, calls are drawn as one shaded fan.
const NARROWEST: f64 = 7.0;
const FONT: f64 = 13.0;
/// The width of an average character.
const LETTER: f64 = 0.6 * FONT;

const INK: &str = "#1f2933";
const MUTED: &str = "#5b6773";
const EDGE: &str = "#9aa5b1";
const CALL: &str = "#0b62a4";
const SHADE: &str = "#e3eef8";
const WORK: &str = "#c2570c";

/// A call in the picture, or a row of dots that stands for several, and the room under it.
struct Slot {
    size: Option<Size>,
    left: f64,
    width: f64,
}

impl Slot {
    fn middle(&self) -> f64 {
        tidy(self.left + self.width / 2.0)
    }
}

fn tidy(pixels: f64) -> f64 {
    (pixels * 10.0).round() / 10.0
}

fn row(level: usize) -> f64 {
    ROOT_TOP + ROW * level as f64
}

/// Text that is made smaller if it would be wider than `room`.
fn label(text: &str, x: f64, y: f64, room: f64) -> Text {
    let needed = LETTER * text.chars().count() as f64;
    let label = Text::new(text).set("x", tidy(x)).set("y", y);
    if needed > room {
        label.set("font-size", tidy(FONT * room / needed))
    } else {
        label
    }
}

fn centred(text: &str, x: f64, y: f64, room: f64) -> Text {
    label(text, x, y + 4.5, room).set("text-anchor", "middle")
}

fn rectangle(x: f64, y: f64, width: f64, height: f64, fill: &str) -> Rectangle {
    let placed = Rectangle::new().set("x", tidy(x)).set("y", y);
    placed
        .set("width", tidy(width))
        .set("height", height)
        .set("fill", fill)
}

impl Solution {
    /// The recursion tree as an SVG document. `is_bound` says that T is only at most the solution.
    pub fn tree(&self, is_bound: bool) -> String {
        let recurrence = &self.recurrence;
        let (mut title, mut total) = (
            recurrence.to_string(),
            format!("Θ({})", self.class.typeset()),
        );
        if is_bound {
            (title, total) = (
                title.replacen('=', "≤", 1).replace('Θ', "O"),
                total.replace('Θ', "O"),
            );
        }
        let mut levels: Vec<_> = recurrence
            .levels(LEVELS)
            .into_iter()
            .map(|level| (level.work, level.ln_work))
            .collect();
        let drawn = levels.len();
        let leaves = self.leaves();
        levels.push((
            format!("Θ({})", leaves.typeset()),
            leaves.ln_at(|_| recurrence.sample()),
        ));
        let bottom = row(drawn) + ROW / 2.0;
        let footer = wrapped(&self.working[..self.working.len() - 1].join(" "));
        let height = bottom + 84.0 + 19.0 * footer.len() as f64;

        let full = WIDTH - 2.0 * MARGIN;
        let heading = format!(
            "Work on the level (bars: {} = {})",
            letter(recurrence.size),
            recurrence.sample()
        );
        let mut page = Document::new()
            .set("viewBox", (0, 0, WIDTH, height))
            .set("width", WIDTH)
            .set("height", height)
            .set("role", "img")
            .set("font-family", "DejaVu Sans, Verdana, sans-serif")
            .set("font-size", FONT)
            .set("fill", INK)
            .add(Title::new(format!(
                "The recursion tree of {title}, which is {total}"
            )))
            .add(rectangle(0.0, 0.0, WIDTH, height, "white"))
            .add(
                Group::new()
                    .set("font-size", 16)
                    .set("font-weight", "bold")
                    .add(label(&title, MARGIN, 36.0, full * 0.72)),
            )
            .add(label("The size of each call", TREE_LEFT, 76.0, full).set("fill", MUTED))
            .add(label(&heading, WORK_LEFT, 76.0, WIDTH - WORK_LEFT).set("fill", MUTED))
            .add(recurrence.calls_drawn(drawn, bottom));

        let most = levels
            .iter()
            .map(|(_, ln_work)| *ln_work)
            .fold(f64::MIN, f64::max);
        let room = WIDTH - MARGIN - WORK_LEFT;
        for (level, (work, ln_work)) in levels.iter().enumerate() {
            let (name, y) = if level < drawn {
                (format!("Level {level}"), row(level))
            } else {
                ("Leaves".into(), bottom)
            };
            page.append(label(&name, MARGIN, y + 4.5, full).set("fill", MUTED));
            page.append(label(work, WORK_LEFT, y - 3.0, room));
            if ln_work.is_finite() {
                page.append(rectangle(
                    WORK_LEFT,
                    y + 5.0,
                    (room * (ln_work - most).exp()).max(2.0),
                    8.0,
                    WORK,
                ));
            }
        }
        let gap = (row(drawn - 1) + bottom) / 2.0;
        page.append(
            label(
                &format!("⋮  {} levels in all", recurrence.height()),
                WORK_LEFT,
                gap + 4.0,
                room,
            )
            .set("fill", MUTED),
        );
        page.append(rectangle(MARGIN, bottom + 28.0, full, 1.0, EDGE));
        page.append(
            label(
                &format!("Total: {total}"),
                WORK_LEFT,
                bottom + 52.0,
                room * 0.85,
            )
            .set("font-weight", "bold"),
        );
        for (index, line) in footer.iter().enumerate() {
            page.append(label(
                line,
                MARGIN,
                bottom + 80.0 + 19.0 * index as f64,
                full,
            ));
        }
        page.to_string()
    }
}

impl Recurrence {
    /// The first `levels` of calls, and the leaves at the height `bottom`.
    fn calls_drawn(&self, levels: usize, bottom: f64) -> Group {
        let (mut edges, mut nodes) = (Group::new().set("stroke", EDGE), Group::new());
        let mut slots = vec![Slot {
            size: Some(Size(None)),
            left: TREE_LEFT,
            width: TREE_RIGHT - TREE_LEFT,
        }];
        let is_chain = self.children(Size(None)).len() == 1;
        for level in 0..levels {
            let (y, is_last) = (row(level), level + 1 == levels);
            let mut below = Vec::new();
            for slot in &slots {
                nodes.append(self.node(slot, y));
                let Some(children) = slot
                    .size
                    .filter(|_| !is_last)
                    .map(|size| self.children(size))
                else {
                    continue;
                };
                let width = slot.width / children.len() as f64;
                if width < NARROWEST {
                    let (left, right, foot) = (
                        tidy(slot.left),
                        tidy(slot.left + slot.width),
                        row(levels - 1),
                    );
                    let corners = format!(
                        "{},{y} {left},{} {left},{foot} {right},{foot} {right},{}",
                        slot.middle(),
                        y + ROW,
                        y + ROW
                    );
                    edges.append(
                        Polygon::new()
                            .set("points", corners)
                            .set("fill", SHADE)
                            .set("stroke-width", 0.5),
                    );
                    continue;
                }
                for (index, size) in children.into_iter().enumerate() {
                    let child = Slot {
                        size,
                        left: slot.left + width * index as f64,
                        width,
                    };
                    if size.is_some() {
                        edges.append(
                            Line::new()
                                .set("x1", slot.middle())
                                .set("y1", y)
                                .set("x2", child.middle())
                                .set("y2", y + ROW),
                        );
                    }
                    below.push(child);
                }
            }
            slots = below;
        }
        let (middle, span) = (
            (TREE_LEFT + TREE_RIGHT) / 2.0,
            if is_chain {
                96.0
            } else {
                TREE_RIGHT - TREE_LEFT
            },
        );
        let leaves = if is_chain {
            "base case"
        } else {
            "base cases, each Θ(1)"
        };
        Group::new()
            .add(edges)
            .add(nodes)
            .add(centred("⋮", middle, (row(levels - 1) + bottom) / 2.0, span).set("fill", MUTED))
            .add(rectangle(middle - span / 2.0, bottom - 12.0, span, 24.0, SHADE).set("rx", 5))
            .add(centred(leaves, middle, bottom, span))
    }

    /// The calls that a call of this size makes, with `None` for those that are left out.
    fn children(&self, size: Size) -> Vec<Option<Size>> {
        let mut children = Vec::new();
        for call in &self.calls {
            let (count, child) = (call.times.constant, Some(size.then(call.argument)));
            match call.argument {
                Argument::EachSmaller => {
                    children.extend((1..=3).map(|step| Some(size.then(Argument::Minus(step)))));
                    children.push(None);
                }
                _ if call.times.power == 0.0 && count <= 1.0 => children.push(child),
                _ if call.times.power == 0.0 && count <= MAX_CHILDREN && count.fract() == 0.0 => {
                    children.extend(vec![child; count as usize])
                }
                _ => children.extend([child, None, child]),
            }
        }
        children
    }

    /// A box with the size in it, or a dot where there is no room for one.
    fn node(&self, slot: &Slot, y: f64) -> Group {
        let (group, x) = (Group::new(), slot.middle());
        let Some(size) = slot.size else {
            return group.add(centred("⋯", x, y, slot.width).set("fill", MUTED));
        };
        let text = size.spell(&letter(self.size));
        let width = (LETTER * text.chars().count() as f64 + 10.0).max(32.0);
        if 0.8 * width > slot.width - 4.0 {
            let dot = Circle::new()
                .set("cx", x)
                .set("cy", y)
                .set("r", 3)
                .set("fill", CALL);
            return group.add(dot.add(Title::new(text)));
        }
        let width = width.min(slot.width - 4.0);
        let frame = rectangle(x - width / 2.0, y - 12.0, width, 24.0, SHADE);
        group
            .add(frame.set("rx", 5).set("stroke", CALL))
            .add(centred(&text, x, y, width - 4.0))
    }
}

/// The lines of a paragraph that fills the width of the picture.
fn wrapped(paragraph: &str) -> Vec<String> {
    let longest = ((WIDTH - 2.0 * MARGIN) / LETTER) as usize;
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split(' ') {
        match lines
            .last_mut()
            .filter(|line| line.chars().count() + word.chars().count() < longest)
        {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.into()),
        }
    }
    lines
}
