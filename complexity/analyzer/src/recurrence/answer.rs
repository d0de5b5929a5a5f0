//! Solves a typed recurrence, and says what was assumed.

use complexity_syntax::Diagnostic;

use super::formula::{Form, Formula, Unary};
use super::leading::leading;
use super::rule::{Rule, TypedCall};
use super::system::System;
use super::values::{grows_as, stays_positive};
use super::words::Head;
use crate::answer::Finding;
use crate::recurrence::{Growth, Recurrence, Solution};

pub(super) fn answer(system: &System, head: &Head) -> Result<Finding, Diagnostic> {
    let rule = Rule::new(&system.rule)?;
    let diagnostic = |reason: &str| Diagnostic::new(&system.rule.span, reason);
    let solve = |recurrence: &Recurrence| {
        let solution = recurrence
            .solve()
            .ok_or_else(|| diagnostic("no method here solves a recurrence of this form"))?;
        match solution.is_confirmed() {
            true => Ok(solution),
            false => Err(diagnostic(
                "this is too near a boundary between two classes for its values to confirm either",
            )),
        }
    };
    let mut assumptions = assumptions(system, head, &rule);
    let (worst, best) = match rule.free_split() {
        Some(letter) => {
            assumptions.push(format!(
                "{letter} may differ from call to call, and each call is on a smaller size."
            ));
            let work = work(&rule)?;
            let is_regular = |term: &crate::recurrence::Term| term.rate(0).is_polynomial();
            if !work.covers(&Growth::one()) || !work.terms().iter().all(is_regular) {
                return Err(diagnostic(
                    "the extreme splits are known only for work that grows as a power or a logarithm",
                ));
            }
            let [lopsided, even] = Recurrence::extreme_splits(0, &work);
            (solve(&lopsided)?, Some(solve(&even)?))
        }
        None => {
            let calls = rule
                .calls
                .iter()
                .map(TypedCall::call)
                .collect::<Result<Vec<_>, _>>()?;
            let solution = solve(&Recurrence::new(0, calls, work(&rule)?))?;
            // Where the work outgrows the leaves, no base case can change the class.
            let is_known = !system.bases.is_empty() && !system.is_bound;
            if is_known
                && solution.leaves().covers(&solution.class)
                && !stays_positive(system, &rule)
            {
                return Err(diagnostic(
                    "with these base cases it was not shown to stay above 0, as a running time does",
                ));
            }
            (solution, None)
        }
    };

    let paragraph = |heading: &str, solution: &Solution| {
        [
            vec![format!("{heading}{}", solution.recurrence)],
            solution.working.clone(),
        ]
        .concat()
    };
    let mut finding = Finding {
        recurrence: Some(worst.recurrence.to_string()),
        working: match &best {
            Some(best) => vec![
                paragraph("With the most uneven split, ", &worst),
                paragraph("With even splits, ", best),
            ],
            None => vec![paragraph("", &worst)],
        },
        sizes: vec![("n".into(), head.size.clone())],
        assumptions,
        picture: Some(worst.tree(system.is_bound)),
        ..Finding::default()
    };
    if system.is_bound {
        finding.recurrence = finding
            .recurrence
            .map(|equation| equation.replacen('=', "≤", 1).replace('Θ', "O"));
        finding.answer.at_most = Some(worst.class.clone());
        finding.working.push(vec![format!(
            "That holds with = in the place of ≤. As typed, T(n) = O({}).",
            worst.class.typeset()
        )]);
    } else {
        finding.answer.best = Some(best.as_ref().unwrap_or(&worst).class.clone());
        finding.answer.time = Some(worst.class.clone());
    }
    Ok(finding)
}

fn work(rule: &Rule) -> Result<Growth, Diagnostic> {
    let Some(work) = &rule.work else {
        return Ok(Growth::zero());
    };
    let diagnostic = |reason: &str| Err(Diagnostic::new(&work.span, reason));
    match leading(work)? {
        term if term.factor == 0.0 => Ok(Growth::zero()),
        term if term.factor < 0.0 => diagnostic(
            "this work is negative, so it may cancel the calls; a running time adds its work",
        ),
        term if !grows_as(work, term.rate) => {
            diagnostic("the values of this did not confirm its growth; simplify it")
        }
        term => Ok(Growth::of(0, term.rate)),
    }
}

fn assumptions(system: &System, head: &Head, rule: &Rule) -> Vec<String> {
    let name = &head.name;
    let mut all = vec![format!(
        "{name}({}) is itself the running time, and not a value that a program computes.",
        head.size
    )];
    if system.bases.is_empty() || system.bases.iter().any(|(_, value)| !value.is_exact()) {
        all.push(format!(
            "{name} is positive, and is a constant for small sizes."
        ));
    }
    let parts: Vec<&Formula> = rule.work.iter().flat_map(Formula::all).collect();
    let mut letters: Vec<&str> = parts
        .iter()
        .filter_map(|part| match &part.form {
            Form::Letter(letter) => Some(&letter[..]),
            _ => None,
        })
        .collect();
    letters.sort_unstable();
    letters.dedup();
    all.extend(
        letters
            .iter()
            .map(|letter| format!("{letter} is a positive constant.")),
    );
    if !system.is_bound
        && parts
            .iter()
            .any(|part| matches!(part.form, Form::Unary(Unary::Order, _)))
    {
        all.push("Work written with O is tight, as if written with Θ. If it is not, the answer is an upper bound.".into());
    }
    if parts
        .iter()
        .any(|part| matches!(part.form, Form::Unary(Unary::Log, _)))
    {
        all.push("A logarithm with no base is to the base 2.".into());
    }
    all
}
