//! Draws a board as SVG, with pieces, labels, highlights and lines on it.

use std::fmt;

use location::Location;
use svg::node::element::{Circle, Group, Line, Path, Rectangle, Text, Title};
use svg::{Document, Node};

/// The side of a square. Every other length is in the same units.
const SQUARE: usize = 48;
const MARGIN: usize = 32;
const CAPTION_LINE: usize = 22;

/// A generous width for one character of a caption.
const CAPTION_CHARACTER: usize = 9;
const NARROWEST_CAPTION: usize = 360;

/// A larger picture is shown scaled down to this many pixels.
const LARGEST_SHOWN: usize = 1600;

const LIGHT_SQUARE: Colour = Colour(0xfa, 0xf6, 0xee);
const DARK_SQUARE: Colour = Colour(0xe2, 0xd9, 0xc6);

/// Red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u8, pub u8, pub u8);

impl Colour {
    /// For pieces and text.
    pub const INK: Colour = Colour(0x22, 0x26, 0x2e);
    pub const WHITE: Colour = Colour(0xff, 0xff, 0xff);
    /// For what is wrong.
    pub const RED: Colour = Colour(0xd6, 0x28, 0x28);
    pub const GREEN: Colour = Colour(0x1a, 0x93, 0x4e);
    pub const BLUE: Colour = Colour(0x1f, 0x66, 0xc1);
    pub const GREY: Colour = Colour(0x6b, 0x70, 0x7a);
}

/// Shows the colour as SVG writes it, like `#d62828`.
impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}

/// The shape of a piece. It is drawn as an outline, so it needs no chess font.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    Knight,
    Queen,
}

impl Figure {
    fn outline(self) -> &'static str {
        match self {
            Figure::Knight => {
                "M13 41v-4h3c0-7 6-9 8-15l-6 3-4 4-5-4 7-11 3-2 1-6 4 5c10 1 13 12 12 26h2v4z"
            }
            Figure::Queen => "M12 41v-4h2L7 14l9 12V9l6 15 2-18 2 18 6-15v17l9-12-7 23h2v4z",
        }
    }
}

/// A board with numbered rows and columns. Later marks cover earlier ones.
///
/// `Display` gives one `<svg>` element, which is a whole file and can also be nested in a larger
/// drawing. Its length is in proportion to the sides of the board and the number of marks.
///
/// ```
/// # use board_diagram::{Colour, Figure, Picture};
/// # use location::Location;
/// let mut picture = Picture::new(4, 4, "One queen");
/// picture.piece(Location::new(0, 1), Figure::Queen, Colour::INK);
/// picture.caption("1 < 4");
/// assert!(picture.to_string().contains("1 &lt; 4"));
/// ```
#[derive(Clone, Debug)]
pub struct Picture {
    rows: usize,
    cols: usize,
    title: String,
    marks: Group,
    caption_lines: Vec<String>,
}

impl Picture {
    /// An empty board. The title is for screen readers and browser tabs, and is not drawn.
    pub fn new(rows: usize, cols: usize, title: &str) -> Picture {
        Picture {
            rows,
            cols,
            title: printable(title),
            marks: Group::new().set("stroke-linecap", "round"),
            caption_lines: Vec::new(),
        }
    }

    /// Tints a square.
    pub fn highlight(&mut self, square: Location, colour: Colour) {
        let tint = rectangle(SQUARE, SQUARE, colour)
            .set("x", SQUARE * square.col())
            .set("y", SQUARE * square.row());
        self.marks.append(tint.set("fill-opacity", 0.45));
    }

    /// Joins the centres of two squares.
    pub fn line(&mut self, from: Location, to: Location, colour: Colour) {
        self.marks.append(segment(from, to, colour));
    }

    /// Joins the centres of two squares with dashes.
    pub fn dashed_line(&mut self, from: Location, to: Location, colour: Colour) {
        let line = segment(from, to, colour);
        self.marks.append(line.set("stroke-dasharray", "3 8"));
    }

    /// Stands a piece on a square.
    pub fn piece(&mut self, square: Location, figure: Figure, colour: Colour) {
        let (x, y) = (SQUARE * square.col(), SQUARE * square.row());
        let piece = Path::new()
            .set("d", figure.outline())
            .set("transform", format!("translate({x} {y})"))
            .set("fill", colour.to_string())
            .set("stroke", Colour::WHITE.to_string())
            .set("stroke-linejoin", "round");
        self.marks.append(piece);
    }

    /// Writes up to four characters in white, on a disc of this colour.
    pub fn label(&mut self, square: Location, label: &str, colour: Colour) {
        let (x, y) = centre(square);
        let disc = Circle::new().set("cx", x).set("cy", y).set("r", 13);
        self.marks.append(disc.set("fill", colour.to_string()));
        let size = match label.chars().count() {
            ..=2 => 14,
            3 => 11,
            _ => 9,
        };
        let label = text(&printable(label), x, y + size * 3 / 8, Colour::WHITE);
        (self.marks).append(label.set("font-size", size).set("font-weight", "bold"));
    }

    /// Adds a paragraph below the board, wrapped to its width.
    pub fn caption(&mut self, paragraph: &str) {
        let room = (SQUARE * self.cols).max(NARROWEST_CAPTION) / CAPTION_CHARACTER;
        let mut lines: Vec<String> = Vec::new();
        // A square such as `(1, 2)` stays on one line.
        let mut in_brackets = false;
        let ends_word = |c: char| {
            let was_in_brackets = in_brackets;
            in_brackets = c == '(' || (in_brackets && !matches!(c, ' ' | ')'));
            c == ' ' && !was_in_brackets
        };
        for word in printable(paragraph).split(ends_word) {
            match lines.last_mut() {
                Some(line) if line.len() + word.len() < room => *line += &format!(" {word}"),
                _ => lines.push(word.into()),
            }
        }
        self.caption_lines.extend(lines);
    }

    /// The width and height at which the picture is shown, in pixels.
    pub fn size(&self) -> (usize, usize) {
        let (width, height) = self.extent();
        let longest = width.max(height).max(LARGEST_SHOWN);
        let shown = |length: usize| (length * LARGEST_SHOWN).div_ceil(longest);
        (shown(width), shown(height))
    }

    fn extent(&self) -> (usize, usize) {
        let caption_width = self.caption_lines.first().map_or(0, |_| NARROWEST_CAPTION);
        let width = (SQUARE * self.cols).max(caption_width);
        let height = SQUARE * self.rows + CAPTION_LINE * self.caption_lines.len();
        (width + 2 * MARGIN, height + 2 * MARGIN)
    }

    fn empty_board(&self) -> Group {
        let (width, height) = (SQUARE * self.cols, SQUARE * self.rows);
        let board = rectangle(width, height, LIGHT_SQUARE);
        let frame = board.clone().set("fill", "none");
        // The dark squares of a row are the dashes of one thick line.
        let dashes = |row| format!("M{} {}H{width}", (row + 1) % 2 * SQUARE, middle(row));
        let dark_squares = Path::new()
            .set("d", (0..self.rows).map(dashes).collect::<String>())
            .set("stroke", DARK_SQUARE.to_string())
            .set("stroke-width", SQUARE)
            .set("stroke-dasharray", SQUARE);
        let mut group = Group::new().add(board).add(dark_squares);
        group.append(frame.set("stroke", Colour::GREY.to_string()));
        let number = |n: usize, x, y| text(&n.to_string(), x, y, Colour::GREY);
        for row in 0..self.rows {
            group.append(number(row, 0, middle(row) + 5).set("dx", -16));
        }
        for col in 0..self.cols {
            group.append(number(col, middle(col), 0).set("dy", -10));
        }
        group.set("font-size", 13)
    }
}

impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ((width, height), (shown_width, shown_height)) = (self.extent(), self.size());
        let mut content = Group::new()
            .set("transform", format!("translate({MARGIN} {MARGIN})"))
            .set("text-anchor", "middle")
            .add(self.empty_board())
            .add(self.marks.clone());
        for (index, line) in self.caption_lines.iter().enumerate() {
            let y = SQUARE * self.rows + CAPTION_LINE * (index + 1) + 6;
            content.append(text(line, 0, y, Colour::INK).set("text-anchor", "start"));
        }
        let document = Document::new()
            .set("viewBox", (0, 0, width, height))
            .set("width", shown_width)
            .set("height", shown_height)
            .set("role", "img")
            .set("font-family", "Helvetica, Arial, sans-serif")
            .set("font-size", 15)
            .add(Title::new(&self.title))
            .add(rectangle(width, height, Colour::WHITE))
            .add(content);
        writeln!(f, "{document}")
    }
}

fn middle(row_or_col: usize) -> usize {
    SQUARE * row_or_col + SQUARE / 2
}

fn centre(square: Location) -> (usize, usize) {
    (middle(square.col()), middle(square.row()))
}

fn rectangle(width: usize, height: usize, colour: Colour) -> Rectangle {
    let shape = Rectangle::new().set("width", width).set("height", height);
    shape.set("fill", colour.to_string())
}

fn segment(from: Location, to: Location, colour: Colour) -> Line {
    let ((x1, y1), (x2, y2)) = (centre(from), centre(to));
    let line = Line::new().set("x1", x1).set("y1", y1);
    let line = line.set("x2", x2).set("y2", y2);
    (line.set("stroke", colour.to_string())).set("stroke-width", 4)
}

fn text(content: &str, x: usize, y: usize, colour: Colour) -> Text {
    let text = Text::new(content).set("x", x).set("y", y);
    text.set("fill", colour.to_string())
}

/// XML has no way to write most control characters.
fn printable(text: &str) -> String {
    let is_forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(is_forbidden, " ")
}
