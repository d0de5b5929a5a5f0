//! Fragments whose counts are known from running them. Their classes are model-labelled.

use std::fs;

use rstest::rstest;

use crate::support::{analysis, class, count, data};

/// Lists how the analysis of `text` differs from a class and counts such as `0=0,10=45`.
fn faults(name: &str, text: &str, expected_class: &str, counts: &str) -> Vec<String> {
    let analysis = analysis(text);
    let mut pairs = vec![("class", class(&analysis), expected_class)];
    pairs.extend(
        counts
            .split(',')
            .filter_map(|pair| pair.split_once('='))
            .map(|(at, expected)| (at, count(&analysis, at), expected)),
    );
    pairs.retain(|(_, found, expected)| found != expected);
    pairs
        .iter()
        .map(|(what, found, expected)| format!("{name}, {what}: {found}, not {expected}"))
        .collect()
}

#[rstest]
#[case::clean("loops", 76)]
#[case::pasted("pastes", 13)]
fn every_fragment_gets_its_class_and_counts(#[case] folder: &str, #[case] fragments: usize) {
    let table = fs::read_to_string(data(folder).join("expected.tsv")).unwrap();
    let mut all = Vec::new();
    for row in table.lines().skip(1) {
        let fields: Vec<_> = row.split('\t').collect();
        let bytes = fs::read(data(folder).join(fields[0]).with_extension("txt")).unwrap();
        let text = String::from_utf8(bytes.clone()).unwrap_or_else(|_| {
            let units: Vec<_> = bytes
                .chunks(2)
                .map(|pair| u16::from_le_bytes([pair[0], pair[1]]))
                .collect();
            String::from_utf16(&units).unwrap()
        });
        all.extend(faults(fields[0], &text, fields[1], fields[2]));
    }
    assert_eq!((all, table.lines().count() - 1), (vec![], fragments));
}

/// Those that are not solved yet. Each must be unknown, never wrong.
const UNSOLVED: [&str; 4] = [
    "chase-hyperbola",
    "guard-power-of-two",
    "odometer",
    "triple-products",
];

/// Those that get a class from bounds, and no exact count.
const UNCOUNTED: [&str; 9] = [
    "array-growth",
    "fibonacci-steps",
    "grow-by-half",
    "powers-of-each",
    "shared-counter-three",
    "three-quarters",
    "two-speeds",
    "two-thirds",
    "uneven-steps",
];

#[test]
#[ignore = "slow unless the analyser is optimised"]
fn textbook_fragments_match_their_compiled_runs() {
    let file = fs::read_to_string(data("textbook.txt")).unwrap();
    let mut all = Vec::new();
    for entry in file.split("\n### ").skip(1) {
        let (heading, text) = entry.split_once('\n').unwrap();
        match heading.split(" | ").collect::<Vec<_>>()[..] {
            [name, ..] if UNSOLVED.contains(&name) => all.extend(faults(name, text, "unknown", "")),
            // Its work has no exact count, so its class is that of the whole running time.
            [name @ "chase-doubling", ..] => all.extend(faults(name, text, "n", "")),
            [name, class, _] if UNCOUNTED.contains(&name) => {
                all.extend(faults(name, text, class, ""))
            }
            [name, class, counts] => all.extend(faults(name, text, class, counts)),
            _ => panic!("a bad heading: {heading}"),
        }
    }
    assert_eq!(all, Vec::<String>::new());
}

/// From the closed forms, or from a sum over the powers of 2, in Python's unbounded integers.
#[rstest]
#[case("all-triples", "166666666666166666666667000000000000")]
#[case("geometric-halving", "1999999999987")]
#[case("sqrt-outer-linear-inner", "1000000000000000000")]
#[case("log-factorial", "38900488372225")]
#[case("bound-doubles-each-round", "TooManyDigits")]
fn counts_at_a_trillion_need_no_run(#[case] name: &str, #[case] expected: &str) {
    let text = fs::read_to_string(data("loops").join(name).with_extension("txt")).unwrap();
    assert_eq!(count(&analysis(&text), "10^12"), expected);
}
