//! Decodes a user's text file, however it was saved.
//!
//! UTF-8 is read with or without a byte order mark, and so is UTF-16. Bytes that are not UTF-8
//! are taken as Windows-1252. Every kind of line end becomes `\n`.

use std::fs::File;
use std::io::{self, BufRead, Cursor, Read};
use std::path::Path;

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const CHUNK_BYTES: u64 = 1 << 16;

/// Opens `path`, or standard input for `-`, as a stream of clean UTF-8.
pub fn open(path: &Path) -> io::Result<impl BufRead + use<>> {
    let failed = |error: io::Error| {
        io::Error::new(
            error.kind(),
            format!("cannot read {}: {error}", path.display()),
        )
    };
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else if path.is_dir() {
        return Err(failed(io::Error::other(
            "it is a folder; name a file in it",
        )));
    } else {
        Box::new(File::open(path).map_err(failed)?)
    };
    Clean::new(source).map_err(failed)
}

/// Reads all of `path`, or standard input for `-`, and refuses more than `limit` bytes.
pub fn read(path: &Path, limit: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        let (path, kilobytes) = (path.display(), limit / 1000);
        let message = format!("{path} is over the limit of {kilobytes} kB; is it the right file?");
        return Err(io::Error::other(message));
    }
    String::from_utf8(bytes).map_err(io::Error::other)
}

/// Decodes text that is already in memory.
pub fn decode(bytes: &[u8]) -> String {
    let mut text = String::new();
    Clean::new(bytes)
        .and_then(|mut clean| clean.read_to_string(&mut text))
        .expect("reading from memory cannot fail, and gives UTF-8");
    text
}

/// Makes text safe to show: tabs become spaces, and other control characters become U+FFFD.
pub(crate) fn printable(text: &str) -> String {
    let mut clean = String::new();
    let mut column = 0;
    for character in text.nfc() {
        let width = if character == '\t' { 4 - column % 4 } else { 1 };
        match character {
            '\t' => clean += &" ".repeat(width),
            '\n' => clean.push(character),
            _ if character.is_control() => clean.push(char::REPLACEMENT_CHARACTER),
            _ => clean.push(character),
        }
        column = if character == '\n' { 0 } else { column + width };
    }
    clean
}

/// Makes a name safe to show on one line.
pub(crate) fn one_line(text: &str) -> String {
    printable(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// The words of a name in lower case and without accents, for comparing names and naming files.
pub(crate) fn plain_words(name: &str) -> Vec<String> {
    let letters = name
        .nfd()
        .filter(|&c| !is_combining_mark(c) && !"'’".contains(c));
    let name = letters.collect::<String>().to_lowercase();
    let words = name.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

/// Turns a stream of saved text into UTF-8 with `\n` line ends.
struct Clean<'a> {
    source: Box<dyn Read + 'a>,
    /// The end of the last chunk, where it may be the start of a character or of `\r\n`.
    held_back: Vec<u8>,
    ready: Cursor<Vec<u8>>,
}

impl<'a> Clean<'a> {
    fn new(mut source: impl Read + 'a) -> io::Result<Clean<'a>> {
        let mut head = Vec::new();
        source.by_ref().take(4).read_to_end(&mut head)?;
        let unmarked_utf16 = match head[..] {
            [1..0x80, 0, _, 0] => Some(UTF_16LE),
            [0, 1..0x80, 0, _] => Some(UTF_16BE),
            _ => None,
        };
        let source = DecodeReaderBytesBuilder::new()
            .encoding(unmarked_utf16)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(Cursor::new(head).chain(source));
        Ok(Clean {
            source: Box::new(source),
            held_back: Vec::new(),
            ready: Cursor::default(),
        })
    }

    fn next_chunk(&mut self) -> io::Result<Vec<u8>> {
        let mut chunk = std::mem::take(&mut self.held_back);
        let read = self
            .source
            .by_ref()
            .take(CHUNK_BYTES)
            .read_to_end(&mut chunk)?;
        if read as u64 == CHUNK_BYTES {
            let tail = chunk.len() - 4;
            let starts_something = |&byte: &u8| byte == b'\r' || byte >= 0xC0;
            if let Some(offset) = chunk[tail..].iter().rposition(starts_something) {
                self.held_back = chunk.split_off(tail + offset);
            }
        }
        if chunk.is_ascii() && !chunk.contains(&b'\r') {
            return Ok(chunk);
        }
        let mut text = String::new();
        for piece in chunk.utf8_chunks() {
            text += piece.valid();
            text += &WINDOWS_1252.decode_without_bom_handling(piece.invalid()).0;
        }
        Ok(text.replace("\r\n", "\n").replace('\r', "\n").into_bytes())
    }
}

impl BufRead for Clean<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.ready.fill_buf()?.is_empty() {
            self.ready = Cursor::new(self.next_chunk()?);
        }
        self.ready.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.ready.consume(amount);
    }
}

impl Read for Clean<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::clean("Mü\n“a”".as_bytes())]
    #[case::marked_crlf("\u{feff}Mü\r\n“a”".as_bytes())]
    #[case::old_mac("Mü\r“a”".as_bytes())]
    #[case::windows_1252(b"M\xFC\r\n\x93a\x94")]
    #[case::utf16(b"\xFF\xFEM\0\xFC\0\r\0\n\0\x1C\x20a\0\x1D\x20")]
    #[case::unmarked_utf16(b"\0M\0\xFC\0\n\x20\x1C\0a\x20\x1D")]
    fn every_way_of_saving_reads_the_same(#[case] bytes: &[u8]) {
        assert_eq!(decode(bytes), "Mü\n“a”");
    }

    #[test]
    fn nothing_breaks_between_two_chunks() {
        for padding in CHUNK_BYTES - 12..CHUNK_BYTES + 2 {
            let padding = "a".repeat(padding as usize);
            let decoded = decode(format!("{padding}♛\r\n𝄞\r\n").as_bytes());
            assert_eq!(decoded.strip_prefix(&padding), Some("♛\n𝄞\n"));
        }
    }
}
