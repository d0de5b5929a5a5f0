//! Reads the text in chunks, normalises it, and yields it a line at a time.

use std::io::Read;

use super::fold::{OPENERS, fold_lists, is_item};
use super::found::ParseError;
use crate::list::WrittenSquare;
use crate::typed::plain;

const CHUNK_BYTES: usize = 1 << 16;

/// A line with nowhere good to cut it is cut at this length, or refused if it has no space.
const LONGEST_LINE: usize = 1 << 25;

/// The keys under which this program's own JSON has its boards.
const BOARD_KEYS: [&str; 4] = ["squares", "queens", "solutions", "steps"];
const SIZE_KEYS: [&str; 3] = ["size", "rows", "cols"];

#[derive(Default)]
pub(super) struct Source {
    /// The chunk in hand, which has been read as far as `at`.
    text: String,
    at: usize,
    /// The start of the next chunk.
    carried: Vec<u8>,
    pub(super) lines_ended: usize,
    pub(super) json: Option<Json>,
}

impl Source {
    pub(super) fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    /// Takes in the next chunk, and gives its length, which is 0 at the end.
    pub(super) fn fill(&mut self, input: &mut dyn Read) -> Result<usize, ParseError> {
        let mut bytes = std::mem::take(&mut self.carried);
        loop {
            let more = CHUNK_BYTES.max(bytes.len());
            bytes.reserve(more);
            if input.take(more as u64).read_to_end(&mut bytes)? < more {
                break;
            } else if let Some(cut) = cut(&bytes) {
                self.carried = bytes.split_off(cut);
                break;
            } else if bytes.len() >= LONGEST_LINE {
                return Err(ParseError::Endless {
                    line: self.lines_ended + 1,
                });
            }
        }
        let is_first = self.text.is_empty() && self.lines_ended == 0;
        let is_odd = |odd, &byte: &u8| odd | (byte > b'~') | (byte < b' ' && byte != b'\n');
        let mut text = match bytes.iter().fold(false, is_odd) {
            true => plain(&String::from_utf8_lossy(&bytes)),
            false => String::from_utf8(bytes.clone()).unwrap_or_default(),
        };
        if is_first && BOARD_KEYS.iter().any(|key| has_list_under(key, &text)) {
            self.json = Some(Json::default());
        }
        if let Some(json) = &mut self.json {
            let shown = text.into_bytes().into_iter().map(|byte| json.show(byte));
            text = String::from_utf8(shown.collect()).unwrap_or_default();
        }
        if ["[", "{", "(\n", "( "]
            .iter()
            .any(|open| text.contains(open))
        {
            text = fold_lists(&text).into_owned();
        }
        (self.text, self.at) = (text, 0);
        Ok(bytes.len())
    }

    /// The next line, or piece of a very long one, and the text after it.
    pub(super) fn next_line(&mut self) -> (&str, &str) {
        let rest = &self.text[self.at..];
        let (line, ahead) = rest.split_once('\n').unwrap_or((rest, ""));
        self.lines_ended += usize::from(line.len() < rest.len());
        self.at = self.text.len() - ahead.len();
        (line, ahead)
    }

    /// The fast path for long lists: passes on each `1 2` that fills a line, and each `(1, 2)`
    /// that only a comma or a line end follows, with its line.
    pub(super) fn take_plain_squares(&mut self, mut take: impl FnMut(usize, WrittenSquare)) {
        let mut rest = &self.text.as_bytes()[self.at..];
        while let Some((square, after)) = plain_square(rest) {
            take(self.lines_ended + 1, square);
            let next_line = after.strip_prefix(b"\n").or(after.strip_prefix(b",\n"));
            self.lines_ended += usize::from(next_line.is_some());
            rest = next_line.unwrap_or(after);
        }
        self.at = self.text.len() - rest.len();
    }
}

/// Where a chunk can end without splitting a row, a square or a pretty-printed list.
fn cut(bytes: &[u8]) -> Option<usize> {
    let after = |marks: &[u8]| Some(bytes.iter().rposition(|byte| marks.contains(byte))? + 1);
    let mut end = after(b"\n").unwrap_or(0);
    for line in bytes[..end].split_inclusive(|&byte| byte == b'\n').rev() {
        let text = String::from_utf8_lossy(line);
        if !is_item(&&*text) && !text.trim_end().ends_with(OPENERS) {
            return Some(end);
        }
        end -= line.len();
    }
    after(b")]}").or_else(|| after(b" \t\n").filter(|_| bytes.len() >= LONGEST_LINE))
}

#[inline]
fn plain_square(bytes: &[u8]) -> Option<(WrittenSquare, &[u8])> {
    let (bytes, is_bracketed) = match bytes {
        [b'(' | b'[', rest @ ..] | [b',', b'(' | b'[', rest @ ..] => (rest, true),
        [b',', b' ', b'(' | b'[', rest @ ..] => (rest, true),
        _ => (bytes, false),
    };
    let (row, rest) = leading_number(bytes)?;
    let ([b',', b' ', rest @ ..] | [b' ' | b',' | b'\t', rest @ ..]) = rest else {
        return None;
    };
    match (leading_number(rest)?, is_bracketed) {
        ((col, rest @ [b'\n', ..]), false) => Some((WrittenSquare::Pair(row, col), rest)),
        ((col, [b')' | b']', rest @ ..]), true) => {
            matches!(rest, [] | [b'\n' | b',', ..]).then_some((WrittenSquare::Pair(row, col), rest))
        }
        _ => None,
    }
}

/// The number that `bytes` starts with, and what follows it.
#[inline]
fn leading_number(bytes: &[u8]) -> Option<(i64, &[u8])> {
    const MOST_DIGITS: usize = 18;
    let mut number = 0;
    for (length, &byte) in bytes.iter().take(MOST_DIGITS).enumerate() {
        if !byte.is_ascii_digit() {
            return (length > 0).then_some((number, &bytes[length..]));
        }
        number = 10 * number + i64::from(byte - b'0');
    }
    None
}

fn has_list_under(key: &str, text: &str) -> bool {
    let is_list = |value: &str| value.trim_start_matches([':', ' ', '\n']).starts_with('[');
    text.split(&format!("\"{key}\"")).skip(1).any(is_list)
}

/// Follows this program's own JSON, whose other keys, such as `conflicts`, are known to be labels.
#[derive(Default)]
pub(super) struct Json {
    pub(super) depth: usize,
    is_quoted: bool,
    is_escaped: bool,
    key: String,
    is_label: bool,
}

impl Json {
    /// The next byte, or a space if it is part of a label.
    #[inline]
    fn show(&mut self, byte: u8) -> u8 {
        let is_escaped = std::mem::take(&mut self.is_escaped);
        match (byte, self.depth, self.is_quoted) {
            (b'\\', _, true) if !is_escaped => self.is_escaped = true,
            (b'"', 1.., _) if !is_escaped => self.is_quoted ^= true,
            (_, _, true) => self.key.push(char::from(byte)),
            (b'{', ..) | (b'[', 1.., _) => self.depth += 1,
            (b'}' | b']', 2.., _) => self.depth -= 1,
            (b',' | b'}', 1, _) => {
                *self = Json::default();
                self.depth = usize::from(byte == b',');
            }
            (b':', 1, _) => {
                self.is_label = !BOARD_KEYS
                    .iter()
                    .chain(&SIZE_KEYS)
                    .any(|&key| key == self.key)
            }
            _ => {}
        }
        if self.is_label && byte != b'\n' {
            b' '
        } else {
            byte
        }
    }
}
