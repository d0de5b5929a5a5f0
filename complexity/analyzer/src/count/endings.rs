//! Finds the pass on which a loop is left: the first on which any way out is open.

use crate::algebra::{Facts, Poly, Range, Symbol, ranges};

/// One case of how a loop ends.
pub(super) struct Ending {
    pub facts: Facts,
    /// The pass, and which way out it takes. `None` if no way out ever opens.
    pub exit: Option<(Poly, usize)>,
}

/// Splits `entry` into cases. Each of the `ways_out` is the constraints on `t` that open it.
pub(super) fn endings(entry: &Facts, t: Symbol, ways_out: &[&[Poly]]) -> Option<Vec<Ending>> {
    let mut endings = vec![Ending {
        facts: entry.clone(),
        exit: None,
    }];
    for (way, constraints) in ways_out.iter().enumerate() {
        let mut refined = Vec::new();
        for Ending { facts, exit } in endings {
            let (ranges, unsolved) = ranges(&facts, t, constraints);
            if !unsolved.is_empty() {
                return None;
            }
            for Range { facts, low, high } in ranges {
                let needs = high
                    .map(|high| high - &low)
                    .into_iter()
                    .chain(exit.iter().map(|(pass, _)| pass - &low - 1));
                let mut is_first = Some(facts);
                for need in needs {
                    let (yes, no) = is_first.map_or((None, None), |facts| facts.split(&need));
                    refined.extend(no.map(|facts| Ending {
                        facts,
                        exit: exit.clone(),
                    }));
                    is_first = yes;
                }
                refined.extend(is_first.map(|facts| Ending {
                    facts,
                    exit: Some((low, way)),
                }));
            }
        }
        endings = refined;
    }
    Some(endings)
}
