//! Counts solved boards without listing them.
//!
//! ```
//! use queens::Piece;
//! use queens_engine::count::Counter;
//!
//! let count = |counter: Counter| counter.run(&|_| ()).unwrap().to_string();
//! assert_eq!(count(Counter::new(8, Piece::Queen)), "92");
//! assert_eq!(count(Counter::new(8, Piece::Queen).distinct(true)), "12");
//! assert_eq!(count(Counter::new(3, Piece::Queen)), "0");
//! ```

mod cut;
mod distinct;
mod halves;
mod knights;
mod pairs;
mod plan;
mod queens;
mod sieve;

use std::fmt;
use std::io::{self, Write};
use std::str::FromStr;

use ::queens::Piece;
use fearless_simd::Level;

use crate::format::{Format, unsupported};

/// The diagonals of half a larger board do not fit 64 bits.
const LARGEST_FOR_QUEENS: usize = 22;

/// The count of a larger board does not fit 64 bits.
const LARGEST_FOR_KNIGHTS: usize = 13;

const MOST_THREADS: usize = 1024;

/// Why a count cannot be made.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum CountError {
    #[error("queens can be counted on boards of size 1 to {LARGEST_FOR_QUEENS}, not {0}")]
    QueensSize(usize),
    #[error("knights can be counted on boards of size 1 to {LARGEST_FOR_KNIGHTS}, not {0}")]
    KnightsSize(usize),
    #[error("write a shard as K/M with K from 1 to M, like 1/4")]
    Shard,
    #[error("knights are counted in seconds and in one piece; ask for the whole count")]
    ShardOfKnights,
    #[error("cannot start {0} threads; ask for 1 to {MOST_THREADS}, or fewer on a busy system")]
    Threads(usize),
}

/// One of several even shares of a count, written `K/M` with K from 1 to M.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    of: usize,
}

impl Shard {
    const WHOLE: Shard = Shard { index: 0, of: 1 };

    /// Deals `tasks` out in turn, so that every shard gets some of each kind.
    fn pick<T>(self, tasks: &[T]) -> impl Iterator<Item = &T> {
        tasks.iter().skip(self.index).step_by(self.of)
    }
}

impl FromStr for Shard {
    type Err = CountError;

    fn from_str(text: &str) -> Result<Shard, CountError> {
        let (k, m) = text.split_once('/').ok_or(CountError::Shard)?;
        match (k.trim().parse(), m.trim().parse()) {
            (Ok(k), Ok(of)) if (1..=of).contains(&k) => Ok(Shard { index: k - 1, of }),
            _ => Err(CountError::Shard),
        }
    }
}

/// A number of boards. It is whole, except that one shard of a distinct count can end in eighths,
/// because the eight images of a board fall into different shards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    size: usize,
    eighths: u64,
}

impl Count {
    /// Writes the bare number, or as JSON the size and the number. There is no picture.
    pub fn write(self, out: &mut dyn Write, format: Format) -> io::Result<()> {
        match format {
            Format::Text | Format::List => writeln!(out, "{self}"),
            Format::Json => writeln!(out, r#"{{"size":{},"count":{self}}}"#, self.size),
            Format::Svg => Err(unsupported(format)),
        }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (whole, thousandths) = (self.eighths / 8, self.eighths % 8 * 125);
        match thousandths {
            0 => write!(f, "{whole}"),
            _ => write!(f, "{whole}.{thousandths}"),
        }
    }
}

/// A count of the ways to put n pieces on an n×n board so that none attacks another.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Counter {
    n: usize,
    piece: Piece,
    distinct: bool,
    shard: Shard,
    threads: Option<usize>,
}

impl Counter {
    /// A count of every board, on every core.
    pub fn new(n: usize, piece: Piece) -> Counter {
        Counter {
            n,
            piece,
            distinct: false,
            shard: Shard::WHOLE,
            threads: None,
        }
    }

    /// Whether to count boards that are rotations or reflections of each other as one.
    pub fn distinct(self, distinct: bool) -> Counter {
        Counter { distinct, ..self }
    }

    /// Counts one share only. All the shares add up to the whole, on any mix of machines.
    pub fn shard(self, shard: Shard) -> Counter {
        Counter { shard, ..self }
    }

    /// Uses this many threads, or with `None` one for each core.
    pub fn threads(self, threads: Option<usize>) -> Counter {
        Counter { threads, ..self }
    }

    /// Counts, telling `progress` the share that is done. For queens, each step in n takes about
    /// seven times as long.
    pub fn run(self, progress: &(dyn Fn(f64) + Sync)) -> Result<Count, CountError> {
        let Counter {
            n, piece, shard, ..
        } = self;
        self.check()?;
        let threads = self.threads.unwrap_or_default();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let (all, unchanged) = pool.map_err(|_| CountError::Threads(threads))?.join(
            || match piece {
                Piece::Queen => queens::count(n, shard, Level::new(), progress),
                Piece::Knight => knights::count(n, progress),
            },
            || match self.distinct && shard.index == 0 {
                true => distinct::unchanged(n, piece),
                false => 0,
            },
        );
        let eighths = if self.distinct {
            all + unchanged
        } else {
            8 * all
        };
        Ok(Count { size: n, eighths })
    }

    fn check(self) -> Result<(), CountError> {
        let n = self.n;
        match (self.piece, self.threads) {
            (Piece::Queen, _) if !(1..=LARGEST_FOR_QUEENS).contains(&n) => {
                Err(CountError::QueensSize(n))
            }
            (Piece::Knight, _) if !(1..=LARGEST_FOR_KNIGHTS).contains(&n) => {
                Err(CountError::KnightsSize(n))
            }
            (Piece::Knight, _) if self.shard != Shard::WHOLE => Err(CountError::ShardOfKnights),
            (_, Some(threads)) if !(1..=MOST_THREADS).contains(&threads) => {
                Err(CountError::Threads(threads))
            }
            _ => Ok(()),
        }
    }
}
