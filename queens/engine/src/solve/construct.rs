//! Writes a solution down with no search, by the formulas of Hoffman, Loessi and Moore (1969).

/// The column of the queen in `row`, for any n but 2 and 3. Takes Θ(1) time.
pub(super) fn column(n: usize, row: usize) -> usize {
    // The even boards below leave their long `\` diagonal empty, so an odd one adds a corner.
    let (even, half) = (n - n % 2, n / 2);
    // The queens go down in knight's moves. From column 1, two of them would share a diagonal
    // when n leaves 2 over from 6, so those boards start in the middle and wrap around.
    let start = if even % 6 == 2 { half - 1 } else { 1 };
    let in_top_half = |row: usize| (start + 2 * row) % even;
    match row {
        _ if row == even => row,
        _ if row < half => in_top_half(row),
        _ => even - 1 - in_top_half(even - 1 - row),
    }
}
