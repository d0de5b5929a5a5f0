//! The answers to the homework's three fragments, with their working.

use std::io::{self, Write};

use complexity::{Growth, harmonic_loop, max_loop, min_loop};
use serde_json::{Map, Value, json};

const SIZES: [u64; 7] = [0, 1, 10, 11, 100, 1000, 1_000_000_000_000];

struct Answer {
    name: &'static str,
    title: &'static str,
    formula: &'static str,
    working: &'static str,
    growth: Growth,
    /// `None` where the fragment never ends.
    count: fn(u64) -> Option<u128>,
}

fn answers() -> [Answer; 4] {
    [
        Answer {
            name: "min_loop",
            title: "Fragment 1 (j < min(i, 10))",
            formula: "n(n − 1)/2 for n ≤ 10; 10n − 55 for n ≥ 10",
            working: "The first ten passes cost 0 + 1 + ... + 9 = 45, and each later one costs 10.",
            growth: min_loop::growth(),
            count: |n| Some(min_loop::count(n)),
        },
        Answer {
            name: "max_loop",
            title: "Fragment 2 (j < max(i, 10))",
            formula: "10n for n ≤ 10; n(n − 1)/2 + 55 for n ≥ 10",
            working: "The first ten passes cost 10 each, and the rest cost 10 + 11 + ... + (n − 1).",
            growth: max_loop::growth(),
            count: |n| Some(max_loop::count(n)),
        },
        Answer {
            name: "harmonic_loop_as_printed",
            title: "Fragment 3 (j = j + i), as printed",
            formula: "0 for n = 0; no end for n ≥ 1",
            working: "On the first pass i is 0, so j stays at 0, and j < n holds for ever.",
            growth: harmonic_loop::growth_as_printed(),
            count: |n| (n == 0).then_some(0),
        },
        Answer {
            name: "harmonic_loop",
            title: "Fragment 3 with i from 1, a different program",
            formula: "⌈n/1⌉ + ⌈n/2⌉ + ... + ⌈n/(n − 1)⌉",
            working: "That is within n of n(1 + 1/2 + ... + 1/(n − 1)), and the series is Θ(log n).",
            growth: harmonic_loop::growth(),
            count: |n| Some(harmonic_loop::count(n)),
        },
    ]
}

impl Answer {
    fn count_at(&self, n: u64) -> String {
        (self.count)(n).map_or("inf".into(), |count| count.to_string())
    }

    /// The class as `analyze` spells it.
    fn theta(&self) -> Option<String> {
        let class = self.growth.to_string();
        Some(
            class
                .strip_prefix("Θ(")?
                .strip_suffix(')')?
                .replace('²', "^2"),
        )
    }
}

/// Writes each answer with its working, and then a table of exact counts.
pub fn write_text(out: &mut dyn Write) -> io::Result<()> {
    for answer in answers() {
        writeln!(out, "{}: {}", answer.title, answer.growth)?;
        writeln!(out, "  Count: {}\n  {}\n", answer.formula, answer.working)?;
    }
    let mut row =
        |n: &str, [a, b, c, d]: [String; 4]| writeln!(out, "{n:>13}{a:>15}{b:>26}{c:>9}{d:>16}");
    row("n", ["1", "2", "3", "3 from 1"].map(String::from))?;
    for n in SIZES {
        row(&n.to_string(), answers().map(|answer| answer.count_at(n)))?;
    }
    Ok(())
}

/// Writes the table alone: on each line, n and the four counts.
pub fn write_list(out: &mut dyn Write) -> io::Result<()> {
    for n in SIZES {
        writeln!(
            out,
            "{n} {}",
            answers().map(|answer| answer.count_at(n)).join(" ")
        )?;
    }
    Ok(())
}

/// Writes `{"fragments": [{"name", "verdict", "theta", "formula", "derivation", "counts"}]}`.
pub fn write_json(out: &mut dyn Write) -> io::Result<()> {
    let fragments = answers().map(|answer| {
        let counts = SIZES.map(|n| (n.to_string(), Value::from(answer.count_at(n))));
        json!({
            "name": answer.name,
            "verdict": if answer.growth == Growth::NeverEnds { "diverges" } else { "ends" },
            "theta": answer.theta(),
            "formula": answer.formula,
            "derivation": answer.working,
            "counts": Map::from_iter(counts),
        })
    });
    writeln!(out, "{}", json!({ "fragments": fragments }))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[test]
    fn the_answers_read_well() {
        let mut text = Vec::new();
        write_text(&mut text).unwrap();
        insta::assert_snapshot!(String::from_utf8(text).unwrap());
    }

    /// Worked with Python's unbounded integers.
    #[rstest]
    #[case(min_loop::count, u64::MAX, 184_467_440_737_095_516_095)]
    #[case(
        max_loop::count,
        u64::MAX,
        170_141_183_460_469_231_704_017_187_605_319_778_360
    )]
    #[case(harmonic_loop::count, 1_000_000_000_000, 28_785_452_448_916)]
    fn the_lab_counts_do_not_overflow(
        #[case] count: fn(u64) -> u128,
        #[case] n: u64,
        #[case] expected: u128,
    ) {
        assert_eq!(count(n), expected);
    }
}
