//! The property test: whatever is claimed about a random nest, a plain interpreter agrees.
//!
//! `LOOP_CASES=100000` and `LOOP_SEED=0` choose how many nests the slow test tries, and from where.

use std::collections::BTreeSet;
use std::ops::Range;

use complexity_analyzer::{Analysis, Count, Verdict};
use rstest::rstest;

use crate::nests::Nest;
use crate::support::{analysis, written};

/// Small sizes, a few larger ones, and those around each number in the formula's conditions.
fn sizes(formula: &str) -> BTreeSet<u64> {
    let conditions = formula
        .split("; ")
        .filter_map(|piece| piece.split(" for ").nth(1));
    let thresholds = conditions
        .flat_map(|condition| condition.split(' '))
        .filter_map(|word| word.parse::<u64>().ok());
    thresholds
        .flat_map(|threshold| threshold.saturating_sub(1)..=threshold.saturating_add(1))
        .chain(0..=12)
        .chain([19, 27, 32, 41, 100])
        .collect()
}

fn check_count(nest: &Nest, analysis: &Analysis, n: u64, m: u64) -> Result<(), String> {
    let point = if analysis.dimensions() == 2 {
        format!("{n}x{m}")
    } else {
        n.to_string()
    };
    let (claim, actual) = (analysis.count_at(&point.parse().unwrap()), nest.run(n, m));
    let is_right = match (&claim, actual) {
        (Count::Exactly(digits), Some((count, true))) => *digits == count.to_string(),
        (Count::Exactly(digits), Some((so_far, false))) => {
            digits.parse::<f64>().unwrap() >= so_far as f64
        }
        (Count::Endless, Some((_, has_ended))) => !has_ended,
        (Count::TooManyDigits | Count::TooMuchWork, Some((_, has_ended))) => !has_ended,
        _ => false,
    };
    if is_right {
        Ok(())
    } else {
        Err(format!(
            "at {point} it claims {claim:?}, but the run gave {actual:?}"
        ))
    }
}

/// Checks the power of n in the class against the formula's growth from 10²⁰ to 10⁴⁰.
fn check_class(analysis: &Analysis, theta: &str) -> Result<(), String> {
    let power = |word: &str| match word
        .strip_prefix("n^")
        .map(|power| power.trim_matches(['(', ')']))
    {
        Some(power) => power
            .split('/')
            .map(|part| part.parse::<f64>().unwrap())
            .reduce(|a, b| a / b)
            .unwrap(),
        None if word == "sqrt(n)" => 0.5,
        None => f64::from(word == "n"),
    };
    let claimed: f64 = theta
        .split("log")
        .next()
        .unwrap()
        .split(' ')
        .map(power)
        .sum();
    let digits = |point: &str| match analysis.count_at(&point.parse().unwrap()) {
        Count::Exactly(digits) => Some(digits.len() as f64),
        _ => None,
    };
    match digits("10^20").zip(digits("10^40")) {
        Some((small, large)) if (large - small - 20.0 * claimed).abs() > 4.0 => Err(format!(
            "it grows from {small} to {large} digits, which is not Θ({theta})"
        )),
        _ => Ok(()),
    }
}

fn check(nest: &Nest, analysis: &Analysis) -> Result<(), String> {
    // The analyzer's own check would turn a wrong formula into unknown, and so hide it.
    if let Some(reason) = analysis
        .reason()
        .filter(|reason| reason.contains("disagrees"))
    {
        return Err(reason);
    }
    let Some(formula) = analysis.formula() else {
        return Ok(());
    };
    for n in sizes(&formula) {
        let others = if analysis.dimensions() == 2 {
            vec![0, n / 2 + 1, n, n + 5]
        } else {
            vec![n]
        };
        others
            .into_iter()
            .try_for_each(|m| check_count(nest, analysis, n, m))?;
    }
    let is_quick = !nest.has_two_sizes && !formula.contains('Σ');
    analysis
        .theta()
        .filter(|theta| is_quick && !theta.contains("^n"))
        .map_or(Ok(()), |theta| check_class(analysis, &theta))
}

fn check_all(seeds: Range<u64>) {
    let (mut faults, mut verdicts) = (Vec::new(), [0; 3]);
    for seed in seeds.clone() {
        let nest = Nest::new(seed);
        let analysis = analysis(&nest.text());
        verdicts[analysis.verdict() as usize] += 1;
        if let Err(fault) = check(&nest, &analysis) {
            faults.push(format!(
                "seed {seed}: {fault}\n{}\n{analysis:?}",
                nest.text()
            ));
        }
        if seed % 16 == 0 {
            assert!(written(Analysis::write_text, &analysis, &[3]).contains("assuming"));
        }
    }
    println!("seeds {seeds:?}: {verdicts:?} end, diverge and are unknown");
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults[..faults.len().min(8)].join("\n\n")
    );
    assert!(
        4 * verdicts[Verdict::Unknown as usize] < seeds.count(),
        "too few were answered: {verdicts:?}"
    );
}

#[test]
#[ignore = "slow unless the analyser is optimised"]
fn formulas_agree_with_a_plain_interpreter() {
    check_all(0..150);
}

/// Nests that once got a wrong formula, or took far too long.
#[rstest]
#[case::a_skipped_remainder_hides_a_step_of_zero(779)]
#[case::two_ways_to_get_stuck_cancel(2169)]
#[case::roots_nested_in_roots(5158)]
#[case::open_sums_four_deep(15253)]
#[case::only_the_outer_test_says_that_the_stride_is_not_zero(63994)]
#[case::the_same_counting_up(72490)]
#[case::multiples_of_the_size(73134)]
#[timeout(std::time::Duration::from_secs(120))]
#[ignore = "slow unless the analyser is optimised"]
fn past_faults_stay_fixed(#[case] seed: u64) {
    let nest = Nest::new(seed);
    assert_eq!(check(&nest, &analysis(&nest.text())), Ok(()));
}

#[test]
#[ignore = "slow unless the analyser is optimised"]
fn open_sums_that_cost_more_than_a_run_still_give_a_count() {
    let nest = Nest::new(67737);
    assert_eq!(check_count(&nest, &analysis(&nest.text()), 27, 27), Ok(()));
}

#[test]
#[ignore = "slow: many more random nests"]
fn many_more_formulas_agree_with_a_plain_interpreter() {
    let setting =
        |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let first = setting("LOOP_SEED", 200);
    check_all(first..first + setting("LOOP_CASES", 1000));
}
