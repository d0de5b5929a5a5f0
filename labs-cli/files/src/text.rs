//! Decodes a user's text file, however it was saved, and makes text safe to show.
//!
//! Every kind of line end becomes `\n`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// How much of a stream is looked at to tell its encoding.
const SAMPLE_BYTES: usize = 1 << 16;

/// Opens `path`, or standard input for `-`, as a stream of clean UTF-8.
pub fn open(path: &Path) -> io::Result<impl BufRead + use<>> {
    open_with_sample(path, SAMPLE_BYTES as u64)
}

fn open_with_sample(path: &Path, sample_bytes: u64) -> io::Result<impl BufRead + use<>> {
    let failed = |error: io::Error| {
        io::Error::new(
            error.kind(),
            format!("cannot read {}: {error}", path.display()),
        )
    };
    let mut source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else if path.is_dir() {
        return Err(failed(io::Error::other(
            "it is a folder; name a file in it",
        )));
    } else {
        Box::new(File::open(path).map_err(failed)?)
    };
    let mut sample = Vec::new();
    let mut head = source.by_ref().take(sample_bytes);
    head.read_to_end(&mut sample).map_err(failed)?;
    let encoding = encoding_of(&sample, head.limit() > 0);
    let text = decoded(Cursor::new(sample).chain(source), encoding);
    Ok(BufReader::with_capacity(SAMPLE_BYTES, text))
}

/// Reads all of `path`, or standard input for `-`, and refuses more than `limit` bytes.
pub fn read(path: &Path, limit: u64) -> io::Result<String> {
    let (mut bytes, too_many) = (Vec::new(), limit.saturating_add(1));
    let mut text = open_with_sample(path, too_many)?.take(too_many);
    if text.read_to_end(&mut bytes)? as u64 > limit {
        let (path, kilobytes) = (path.display(), limit / 1000);
        let message = format!("{path} is over the limit of {kilobytes} kB; is it the right file?");
        return Err(io::Error::other(message));
    }
    String::from_utf8(bytes).map_err(io::Error::other)
}

/// Decodes text that is already in memory.
pub fn decode(bytes: &[u8]) -> String {
    io::read_to_string(decoded(bytes, encoding_of(bytes, true)))
        .expect("reading from memory cannot fail, and gives UTF-8")
}

/// A byte order mark overrides `encoding`.
fn decoded(source: impl Read, encoding: &'static Encoding) -> impl Read {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(Some(encoding)).bom_override(true);
    PlainLineEnds {
        source: decoder
            .build_with_buffer(source, vec![0; SAMPLE_BYTES])
            .expect("it has room"),
        after_return: false,
    }
}

fn encoding_of(sample: &[u8], is_whole: bool) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, is_whole);
    // A West European domain settles a close call, such as one name, for Windows-1252.
    detector.guess(Some(b"fr"), Utf8Detection::Allow)
}

/// Turns `\r\n` and `\r` into `\n`.
struct PlainLineEnds<R> {
    source: R,
    after_return: bool,
}

impl<R: Read> Read for PlainLineEnds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        if count == 0 || !self.after_return && !buffer[..count].contains(&b'\r') {
            return Ok(count);
        }
        let mut kept = 0;
        for at in 0..count {
            let byte = buffer[at];
            buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
            kept += usize::from(!(self.after_return && byte == b'\n'));
            self.after_return = byte == b'\r';
        }
        if kept == 0 {
            self.read(buffer)
        } else {
            Ok(kept)
        }
    }
}

/// Makes text safe to show: tabs become spaces, and U+FFFD stands for any other control character
/// and for the marks that turn the following text around.
pub fn printable(text: &str) -> String {
    if text.is_ascii()
        && !text
            .bytes()
            .any(|byte| byte != b'\n' && byte.is_ascii_control())
    {
        return text.into();
    }
    let mut clean = String::new();
    let mut column = 0;
    for character in text.nfc() {
        let width = if character == '\t' { 4 - column % 4 } else { 1 };
        match character {
            '\t' => clean += &" ".repeat(width),
            '\n' => clean.push(character),
            _ if character.is_control() || overrides_direction(character) => {
                clean.push(char::REPLACEMENT_CHARACTER);
            }
            _ => clean.push(character),
        }
        column = if character == '\n' { 0 } else { column + width };
    }
    clean
}

fn overrides_direction(character: char) -> bool {
    matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Makes a name safe to show on one line. Marks of direction, which come along when a name is
/// copied from an address book, are dropped.
pub fn one_line(text: &str) -> String {
    let text = text.replace(overrides_direction, "");
    printable(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// The words of a name in lower case and without accents, for comparing names and naming files.
pub fn plain_words(name: &str) -> Vec<String> {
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

#[cfg(test)]
mod tests {
    use encoding_rs::{WINDOWS_1251, WINDOWS_1252};
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::clean("Mü\n“a”".as_bytes())]
    #[case::marked_crlf("\u{feff}Mü\r\n“a”".as_bytes())]
    #[case::old_mac("Mü\r“a”".as_bytes())]
    #[case::windows_1252(b"M\xFC\r\n\x93a\x94")]
    #[case::utf16(b"\xFF\xFEM\0\xFC\0\r\0\n\0\x1C\x20a\0\x1D\x20")]
    fn every_way_of_saving_reads_the_same(#[case] bytes: &[u8]) {
        assert_eq!(decode(bytes), "Mü\n“a”");
    }

    #[test]
    fn a_few_letters_of_windows_1252_are_not_taken_for_another_alphabet() {
        let samples = "Søren Kjærgaard|José Núñez|Zoë|François Lefèvre|Åsa Öberg|Þóra Guðmundsdóttir|\
            João Gonçalves|Weiß|Éloïse|Niccolò|Šimek|Ørsted|Päivi Hämäläinen|O’Neil|8×8|n²|n÷2|\
            Q · · ·|· Q · ·\n· · · Q|1\u{a0}2\u{a0}3|i – 1|½ n|µs|5 €|«a»|naïve…|«été»|1º|Ç|Ü";
        let misread = samples.split('|').flat_map(|sample| {
            let forms = [sample.into(), format!("Name,ID\n{sample},7\n")];
            forms
                .into_iter()
                .filter(|text| decode(&WINDOWS_1252.encode(text).0) != *text)
        });
        assert_eq!(misread.collect::<Vec<String>>(), [""; 0]);
    }

    #[test]
    fn another_alphabet_is_recognised() {
        let roster = "Фамилия,Имя\nИванова,Мария\nСоколов,Дмитрий\n";
        assert_eq!(decode(&WINDOWS_1251.encode(roster).0), roster);
    }

    #[test]
    fn nothing_breaks_where_the_sample_ends() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for padding in SAMPLE_BYTES - 12..SAMPLE_BYTES + 2 {
            let padding = "a".repeat(padding);
            std::fs::write(&file, format!("{padding}♛\r\n𝄞\r\n")).unwrap();
            let decoded = io::read_to_string(open(file.path()).unwrap()).unwrap();
            assert_eq!(decoded.strip_prefix(&padding), Some("♛\n𝄞\n"));
        }
    }

    #[test]
    fn text_cannot_turn_what_follows_it_around() {
        assert_eq!(one_line("\u{202A}Ada\u{202C} \u{202E}fdp"), "Ada fdp");
        assert_eq!(printable("a\u{202E}b"), "a\u{FFFD}b");
    }
}
