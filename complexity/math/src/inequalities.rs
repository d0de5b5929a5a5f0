//! Fourier–Motzkin elimination on linear inequalities in whole numbers.

use num_integer::Integer;

/// With more rows than this, those that still have an unknown to eliminate are dropped.
const MAX_ROWS: usize = 400;

/// A linear inequality.
struct Row {
    /// The constant, and then the coefficients.
    sizes: Vec<i128>,
    /// One bit for each of the constraints that it was made from.
    parents: u128,
}

impl Row {
    /// Divides out a common factor, and rounds the constant down.
    fn rounded(mut sizes: Vec<i128>, parents: u128) -> Row {
        if !sizes[1..].iter().any(|size| size.abs() == 1) {
            let common = sizes[1..]
                .iter()
                .fold(0, |common, size| size.gcd(&common))
                .max(1);
            sizes
                .iter_mut()
                .for_each(|size| *size = size.div_euclid(common));
        }
        Row { sizes, parents }
    }

    fn is_constant(&self) -> bool {
        self.sizes[1..].iter().all(|&size| size == 0)
    }

    /// The mix of this lower bound and an upper one in which `column` cancels.
    fn cancel(&self, upper: &Row, column: usize) -> Option<Row> {
        let mix = |(&a, &b): (&i128, &i128)| {
            let size = a
                .checked_mul(-upper.sizes[column])?
                .checked_add(b.checked_mul(self.sizes[column])?)?;
            (size != i128::MIN).then_some(size)
        };
        let sizes = self
            .sizes
            .iter()
            .zip(&upper.sizes)
            .map(mix)
            .collect::<Option<_>>()?;
        Some(Row::rounded(sizes, self.parents | upper.parents))
    }
}

/// What follows from `rows` about the unknowns from `first_kept` on, or `None` if they are shown to
/// contradict each other. A row is a constant and then the coefficients, and says that its sum is at
/// least 0. Column 1 is the first unknown.
///
/// `spend` is told of the work. Once it returns false, nothing more is proved.
///
/// ```
/// # use complexity_math::inequalities::project;
/// // From x ≥ 3 and y ≥ 2x follows y ≥ 6.
/// let rows = vec![vec![-3, 1, 0], vec![0, -2, 1]];
/// assert_eq!(project(rows, 2, |_| true), Some(vec![vec![-6, 0, 1]]));
/// // No whole x has 2x = 1.
/// assert_eq!(project(vec![vec![-1, 2], vec![1, -2]], 2, |_| true), None);
/// ```
pub fn project(
    rows: Vec<Vec<i128>>,
    first_kept: usize,
    mut spend: impl FnMut(usize) -> bool,
) -> Option<Vec<Vec<i128>>> {
    let width = rows.first().map_or(0, Vec::len);
    let to_row = |(at, sizes): (usize, _)| Row::rounded(sizes, 1 << (at % 128));
    let mut rows: Vec<Row> = rows.into_iter().enumerate().map(to_row).collect();
    let mut eliminated = 0;
    loop {
        if !spend(rows.len() * (1 + width / 4)) {
            return Some(Vec::new());
        }
        if rows.iter().any(|row| row.sizes[0] < 0 && row.is_constant()) {
            return None;
        }
        rows.retain(|row| !row.is_constant());
        eliminated += drop_one_sided(&mut rows, first_kept) + 1;
        rows.sort_unstable_by(|a, b| {
            (&a.sizes[1..], a.sizes[0], a.parents.count_ones()).cmp(&(
                &b.sizes[1..],
                b.sizes[0],
                b.parents.count_ones(),
            ))
        });
        rows.dedup_by(|weaker, stronger| weaker.sizes[1..] == stronger.sizes[1..]);
        // Where several unknowns are kept, the rows that this would save give a choice of limits.
        if width <= first_kept + 1
            && let Some((sides, column)) = equation(&rows, first_kept)
        {
            substitute(&mut rows, sides, column);
            continue;
        }
        let Some((pairs, column)) = cheapest(&rows, first_kept).filter(|_| rows.len() <= MAX_ROWS)
        else {
            rows.retain(|row| row.sizes[1..first_kept].iter().all(|&size| size == 0));
            return Some(rows.into_iter().map(|row| row.sizes).collect());
        };
        spend(pairs / 8);
        let used: Vec<Row> = rows.extract_if(.., |row| row.sizes[column] != 0).collect();
        for lower in used.iter().filter(|row| row.sizes[column] > 0) {
            // By Chernikov's rule, a row with many more parents than eliminations adds nothing.
            let is_useful = |upper: &&Row| {
                upper.sizes[column] < 0
                    && (lower.parents | upper.parents).count_ones() <= eliminated + 2
            };
            rows.extend(
                used.iter()
                    .filter(is_useful)
                    .filter_map(|upper| lower.cancel(upper, column)),
            );
        }
    }
}

/// Two of the sorted rows that together give the value of an unknown, and its column. The first is
/// its lower bound.
fn equation(rows: &[Row], first_kept: usize) -> Option<([usize; 2], usize)> {
    rows.iter().enumerate().find_map(|(lower, row)| {
        let column = (1..first_kept).find(|&column| row.sizes[column] == 1)?;
        let opposite = || row.sizes[1..].iter().map(|size| -size);
        let upper = rows
            .binary_search_by(|other| other.sizes[1..].iter().copied().cmp(opposite()))
            .ok()?;
        (rows[upper].sizes[0] == -row.sizes[0]).then_some(([lower, upper], column))
    })
}

/// Puts that value in the place of the unknown, which makes no new rows.
fn substitute(rows: &mut Vec<Row>, sides: [usize; 2], column: usize) {
    let [lower, upper] = sides.map(|side| Row {
        sizes: rows[side].sizes.clone(),
        parents: 0,
    });
    let without = |row: Row| match row.sizes[column].signum() {
        0 => Some(row),
        1 => row.cancel(&upper, column),
        _ => lower.cancel(&row, column),
    };
    *rows = rows.drain(..).filter_map(without).collect();
}

/// A row can always be met through an unknown that is limited on one side only. Counts those unknowns.
fn drop_one_sided(rows: &mut Vec<Row>, first_kept: usize) -> u32 {
    let mut dropped = 0;
    for column in 1..first_kept {
        let [above, below] =
            [1, -1].map(|sign| rows.iter().any(|row| row.sizes[column].signum() == sign));
        if above != below {
            rows.retain(|row| row.sizes[column] == 0);
            dropped += 1;
        }
    }
    dropped
}

/// The column to eliminate next, after the number of rows that this makes.
fn cheapest(rows: &[Row], first_kept: usize) -> Option<(usize, usize)> {
    let cost = |column: usize| {
        let sizes = || rows.iter().map(|row| row.sizes[column]);
        let (above, below) = (
            sizes().filter(|&size| size > 0).count(),
            sizes().filter(|&size| size < 0).count(),
        );
        // Rounding loses nothing when one side of the column holds only ones.
        let is_inexact = sizes().any(|size| size > 1) && sizes().any(|size| size < -1);
        (above + below > 0).then_some((is_inexact, above * below, column))
    };
    (1..first_kept)
        .filter_map(cost)
        .min()
        .map(|(_, pairs, column)| (pairs, column))
}
