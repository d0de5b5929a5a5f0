//! Lays boards out in one SVG drawing.

use std::io::{self, Write};

use board_diagram::{Colour, Figure, Picture};
use location::Location;
use queens::Piece;
use svg::node::Blob;
use svg::node::element::{Group, Rectangle, Title};
use svg::{Document, Node};

use crate::attack::Square;

/// The queens of a larger board would be too small to see.
const LARGEST_PICTURED: usize = 200;
const MOST_BOARDS: usize = 100;

pub(crate) fn location((row, col): Square) -> Location {
    Location::new(row, col)
}

pub(crate) fn figure(piece: Piece) -> Figure {
    match piece {
        Piece::Queen => Figure::Queen,
        Piece::Knight => Figure::Knight,
    }
}

fn too_much(limit: String) -> io::Error {
    let message = format!("a picture holds {limit}; choose text or JSON as the format");
    io::Error::new(io::ErrorKind::InvalidInput, message)
}

pub(crate) fn empty_board(n: usize, title: &str) -> io::Result<Picture> {
    match n {
        ..=LARGEST_PICTURED => Ok(Picture::new(n, n, title)),
        _ => Err(too_much(format!(
            "boards up to size {LARGEST_PICTURED}, not {n}"
        ))),
    }
}

/// A white page.
pub(crate) fn page(width: usize, height: usize, title: &str) -> Document {
    let paper = Rectangle::new().set("width", width).set("height", height);
    Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("height", height)
        .set("role", "img")
        .set("font-family", "Helvetica, Arial, sans-serif")
        .set("font-size", 15)
        .add(Title::new(title))
        .add(paper.set("fill", Colour::WHITE.to_string()))
}

/// `picture`, scaled, with its top left corner at (`left`, `top`).
pub(crate) fn placed(picture: &Picture, left: usize, top: usize, scale: f64) -> Group {
    let transform = format!("translate({left} {top}) scale({scale:.3})");
    let group = Group::new().set("transform", transform);
    group.add(Blob::new(picture.to_string()))
}

/// Boards side by side, in rows.
#[derive(Default)]
pub(crate) struct BoardGrid {
    pictures: Vec<Picture>,
}

impl BoardGrid {
    pub fn add(&mut self, picture: Picture) -> io::Result<()> {
        if self.pictures.len() == MOST_BOARDS {
            return Err(too_much(format!("up to {MOST_BOARDS} boards")));
        }
        self.pictures.push(picture);
        Ok(())
    }

    pub fn write(&self, out: &mut dyn Write, title: &str) -> io::Result<()> {
        if let [only] = &self.pictures[..] {
            return write!(out, "{only}");
        }
        let sizes = self.pictures.iter().map(Picture::size);
        let (width, height) = sizes.fold((1, 1), |a, b| (a.0.max(b.0), a.1.max(b.1)));
        let across = self.pictures.len().saturating_sub(1).isqrt() + 1;
        let down = self.pictures.len().div_ceil(across);
        let mut page = page(across * width, down * height, title);
        for (place, picture) in self.pictures.iter().enumerate() {
            page.append(placed(
                picture,
                place % across * width,
                place / across * height,
                1.0,
            ));
        }
        writeln!(out, "{page}")
    }
}
