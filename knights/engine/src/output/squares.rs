//! Streams squares as decimal text. Formatting numbers costs far more than walking a tour, so
//! they are copied from a table four digits at a time.

use std::io::{self, Write};

use knights::Location;

const CHUNK_BYTES: usize = 1 << 16;

/// Room for two 20-digit numbers and their punctuation.
const LONGEST_SQUARE: usize = 64;

/// `0000` to `9999`.
static FOUR_DIGITS: [[u8; 4]; 10_000] = {
    let mut table = [[0; 4]; 10_000];
    let mut n = 0;
    while n < table.len() {
        let digits = [n / 1000, n / 100 % 10, n / 10 % 10, n % 10];
        let mut place = 0;
        while place < 4 {
            table[n][place] = b'0' + digits[place] as u8;
            place += 1;
        }
        n += 1;
    }
    table
};

/// Writes one `row col` on each line.
pub(super) fn write_list(
    out: &mut dyn Write,
    squares: impl IntoIterator<Item = Location>,
) -> io::Result<()> {
    write_each(out, squares, b"", b" ", b"\n")
}

/// Writes `[[row,col],[row,col]]`.
pub(super) fn write_pairs(
    out: &mut dyn Write,
    squares: impl IntoIterator<Item = Location>,
) -> io::Result<()> {
    let mut squares = squares.into_iter();
    out.write_all(b"[")?;
    write_each(out, squares.next(), b"[", b",", b"]")?;
    write_each(out, squares, b",[", b",", b"]")?;
    out.write_all(b"]")
}

/// Inlined so that the punctuation is a constant.
#[inline(always)]
fn write_each(
    out: &mut dyn Write,
    squares: impl IntoIterator<Item = Location>,
    before: &[u8],
    between: &[u8],
    after: &[u8],
) -> io::Result<()> {
    let mut chunk = vec![0; CHUNK_BYTES + LONGEST_SQUARE];
    let mut end = 0;
    for square in squares {
        end = put(&mut chunk, end, before);
        end = put_number(&mut chunk, end, square.row());
        end = put(&mut chunk, end, between);
        end = put_number(&mut chunk, end, square.col());
        end = put(&mut chunk, end, after);
        if end >= CHUNK_BYTES {
            out.write_all(&chunk[..end])?;
            end = 0;
        }
    }
    out.write_all(&chunk[..end])
}

/// Writes `bytes` at `at`, and gives the place after them.
#[inline(always)]
fn put(chunk: &mut [u8], at: usize, bytes: &[u8]) -> usize {
    chunk[at..at + bytes.len()].copy_from_slice(bytes);
    at + bytes.len()
}

#[inline(always)]
fn put_number(chunk: &mut [u8], at: usize, number: usize) -> usize {
    let Some(&digits) = FOUR_DIGITS.get(number) else {
        return put_long_number(chunk, at, number);
    };
    // Copying all four bytes is quicker than copying some. Those left over are soon overwritten.
    let zeros = usize::from(number < 10) + usize::from(number < 100) + usize::from(number < 1000);
    let shifted = u32::from_le_bytes(digits) >> (8 * zeros);
    put(chunk, at, &shifted.to_le_bytes()) - zeros
}

fn put_long_number(chunk: &mut [u8], at: usize, number: usize) -> usize {
    let at = put_number(chunk, at, number / 10_000);
    put(chunk, at, &FOUR_DIGITS[number % 10_000])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_length_are_written_as_the_standard_library_writes_them() {
        let powers = (0..=usize::MAX.ilog10()).map(|digits| 10usize.pow(digits));
        let edges = powers.flat_map(|power| [power - 1, power, power + 1]);
        let squares = (0..20_000)
            .chain(edges)
            .map(|n| Location::new(n, usize::MAX - n));
        let line = |at: Location| format!("{} {}\n", at.row(), at.col());
        let mut out = Vec::new();
        write_list(&mut out, squares.clone()).unwrap();
        assert!(out == squares.map(line).collect::<String>().as_bytes());
    }
}
