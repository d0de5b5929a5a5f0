//! The sentences that justify the steps of a derivation.

use std::collections::BTreeSet;

use super::{typeset, typeset_bound};
use crate::algebra::{Atom, Rule, superscript};
use crate::analysis::{Analysis, Verdict};
use crate::proof::Counted;

pub(super) fn explain(rule: Rule) -> String {
    String::from(match rule {
        Rule::Cases => "split the range where the tightest bound changes",
        Rule::Multiples => "count the multiples of the divisor instead",
        Rule::Residues(period) => {
            return format!("take each remainder mod {period} in turn, which removes the rounding");
        }
        Rule::Swap => "swap the order of the two sums",
        Rule::Levels => {
            "count by levels: add up how many terms reach 1, how many reach 2, and so on"
        }
        Rule::Telescope => {
            "the sum telescopes: each term undoes part of the last, and only the ends remain"
        }
        Rule::Powers(0) => "a constant adds up to itself times the number of terms",
        Rule::Powers(1) => "1 + 2 + … + k = k(k + 1)/2",
        Rule::Powers(2) => "1² + 2² + … + k² = k(k + 1)(2k + 1)/6",
        Rule::Powers(3) => "1³ + 2³ + … + k³ = k²(k + 1)²/4",
        Rule::Powers(power) => {
            return format!(
                "1{0} + 2{0} + … + k{0} is a polynomial of degree {1} (Faulhaber)",
                superscript(power.into()),
                power + 1
            );
        }
        Rule::Geometric => "geometric series: 1 + r + … + r^k = (r^(k + 1) − 1)/(r − 1)",
        Rule::Harmonic => "quotients have no closed form, so their sum stays",
        Rule::Unrolled => "the loop is short, so follow it pass by pass",
        Rule::Open => "these terms have no closed form, so their sum stays",
    })
}

/// The last step of the working: from the count to its class.
pub(super) fn class_paragraph(analysis: &Analysis, counted: &Counted) -> Option<Vec<String>> {
    let class = counted
        .class
        .as_ref()
        .filter(|_| analysis.verdict() == Verdict::Ends)?;
    let theta = match analysis.program.sites[counted.site].diagnostic {
        Some(_) => typeset_bound(class),
        None => typeset(class),
    };
    let mut hints = BTreeSet::new();
    for atom in counted
        .formula
        .eventually()
        .iter()
        .flat_map(|case| case.value.all_atoms())
    {
        match atom {
            Atom::Symbol(_) | Atom::Holds(_) => {}
            Atom::Power(_, exponent) => hints.extend(
                matches!(exponent.as_atom(), Some(Atom::Log(..)))
                    .then_some("b to the ⌊log_b x⌋ lies between x/b and x."),
            ),
            Atom::Sum(sum) => {
                hints.extend(sum.body.all_atoms().iter().filter_map(|atom| match atom {
                    Atom::Floor(_, bottom) if bottom.linear_in(sum.index).is_some() => {
                        Some("The harmonic series 1 + 1/2 + … + 1/x is Θ(log x).")
                    }
                    Atom::Power(..) if atom.mentions(sum.index) => {
                        Some("A geometric series is within a constant factor of its largest term.")
                    }
                    _ => None,
                }))
            }
            _ => drop(hints.insert("Dropping a ⌊ ⌋ changes a number by less than 1.")),
        }
    }
    let mut lines = vec!["The class".to_string()];
    lines.extend(hints.into_iter().map(String::from));
    lines.push(format!(
        "Keep the term that grows fastest, and drop its constant factor: {theta}."
    ));
    Some(lines)
}
