//! Puts a proof and its witnesses into words.

use complexity_math::{Growth, Rate, letter};
use complexity_syntax::Span;

use super::proof::{LARGEST_ITEM, Proof, Size};
use super::symbolic::estimate::{alone, applied};
use super::trials::evidence::Flaw;
use super::trials::witness::{Witness, Witnesses};
use crate::answer::{Answer, Finding};
use crate::entry::Entry;
use crate::machine::code::Code;
use crate::place::{position, quote, size_in_words};

const RUNS_AS_EVIDENCE: &str = "That a bound is reached rests on these runs, and not on a proof. Their \
    items are legal values, and no value in them is still growing toward a constant of the code.";

pub(super) fn finding(
    text: &str,
    code: &Code,
    entry: &Entry,
    proof: &Proof,
    witnesses: &Witnesses,
) -> Finding {
    let is_reached = !witnesses.worst.is_empty();
    let best = witnesses.best.as_ref();
    let mut notes = Vec::new();
    if best.is_none_or(|(class, _)| *class != proof.most) {
        let named = |case: &str, witness: &Witness| {
            (!witness.input.is_empty())
                .then(|| format!("The {case} case is reached when {}.", witness.input))
        };
        notes.extend(
            witnesses
                .worst
                .iter()
                .filter_map(|witness| named("worst", witness)),
        );
        notes.extend(best.and_then(|(_, witness)| named("best", witness)));
    }
    notes.extend(for_a_full_table(
        proof,
        best.is_some_and(|(class, _)| *class == proof.most),
    ));
    notes.extend(by_height(proof));
    let solved = proof
        .working
        .recurrence
        .as_ref()
        .map(|(solution, _)| solution);
    Finding {
        answer: Answer {
            time: is_reached.then(|| proof.most.clone()),
            best: best.map(|(class, _)| class.clone()),
            at_most: (!is_reached).then(|| proof.most.clone()),
            ..Answer::default()
        },
        recurrence: solved.map(|solution| solution.recurrence.to_string()),
        picture: solved.map(|solution| solution.tree(!is_reached)),
        notes,
        working: paragraphs(text, proof, witnesses),
        sizes: sizes(proof),
        proof: None,
        assumptions: assumptions(code, entry, proof),
    }
}

/// Each size's letter, and what it stands for.
pub(super) fn sizes(proof: &Proof) -> Vec<(String, String)> {
    let sizes = proof.sizes.iter().enumerate();
    sizes
        .map(|(place, size)| (letter(place), in_words(&size.name)))
        .collect()
}

/// As the counts name a size, so that the two can be seen to agree.
pub(super) fn in_words(size: &str) -> String {
    let collection = size
        .strip_prefix("len(")
        .and_then(|rest| rest.strip_suffix(')'));
    let table = size
        .strip_prefix("items(")
        .and_then(|rest| rest.strip_suffix(')'));
    match (collection, table) {
        _ if let Some(name) = size
            .strip_prefix("nodes(")
            .and_then(|rest| rest.strip_suffix(')')) =>
        {
            format!("the number of nodes that {name} leads to")
        }
        (Some(name), _) => format!("the length of {name}"),
        (_, Some(name)) => format!("the number of items in all the rows of {name}"),
        _ => match size
            .strip_prefix("max(")
            .and_then(|rest| rest.strip_suffix(')'))
        {
            Some(name) => format!("the largest item of {name}"),
            None => size.into(),
        },
    }
}

/// What a descent comes to in the height of its tree.
fn by_height(proof: &Proof) -> Option<String> {
    let is_linear = proof.most == Growth::of(0, Rate::power(1.0));
    let is_descent = proof.working.is_by_height == Some(true) && proof.costs.is_empty();
    (is_linear && is_descent).then(|| {
        "This only goes down the tree, so it takes O(h), where h is the tree's height. That is O(log n) for a balanced tree, and O(n) for a path.".into()
    })
}

/// What a class in the items of uneven rows comes to where the rows are all alike.
fn for_a_full_table(proof: &Proof, is_tight: bool) -> Option<String> {
    let total = proof.sizes.iter().position(|size| size.is_total);
    let total = total.filter(|_| proof.search.is_none())?;
    let is_rows = |size: &Size| (size.input, size.depth) == (proof.sizes[total].input, 0);
    let (rows, width) = (proof.sizes.iter().position(is_rows)?, proof.sizes.len());
    let [n, p] = [rows, width].map(|size| Growth::of(size, Rate::power(1.0)));
    let mut full = Growth::one();
    for term in proof.most.terms() {
        let rate = Some(term.rate(total)).filter(|rate| rate.is_polynomial())?;
        full =
            full.plus(&applied(rate, &n.times(&p))?.times(&alone(&term.with(total, Rate::one()))));
    }
    let [total, rows, width] = [total, rows, width].map(letter);
    Some(format!(
        "The rows may differ in length. In a full table with {width} items in each row, {total} is {rows} {width}, so the time is {}({}).",
        if is_tight { "Θ" } else { "O" },
        full.typeset()
    ))
}

fn paragraphs(text: &str, proof: &Proof, witnesses: &Witnesses) -> Vec<Vec<String>> {
    let (mut all, line) = (Vec::new(), |span: &Span| position(text, span).0);
    let lines = proof.working.paragraphs.iter().flat_map(|each| &each.lines);
    if lines.clone().any(|line| line.contains("nodes(")) {
        all.push(vec![
            "The nodes".into(),
            "nodes(x) is the number of nodes that x leads to, with x itself. It is 0 if x is null."
                .into(),
        ]);
    }
    if !proof.costs.is_empty() {
        let costs = proof
            .costs
            .iter()
            .map(|(span, cost)| format!("Line {}: `{}` {cost}.", line(span), quote(text, span)));
        all.push(
            ["The library".to_string()]
                .into_iter()
                .chain(costs)
                .collect(),
        );
    }
    for paragraph in &proof.working.paragraphs {
        let heading = format!(
            "Line {}: {}",
            line(&paragraph.span),
            quote(text, &paragraph.span)
        );
        all.push(
            [heading]
                .into_iter()
                .chain(paragraph.lines.iter().cloned())
                .collect(),
        );
    }
    let most = proof.most.typeset();
    let renamed = proof
        .sizes
        .iter()
        .enumerate()
        .filter(|(place, size)| size.name != letter(*place));
    let renamed: Vec<_> = renamed
        .map(|(place, size)| format!("{} = {}", letter(place), size_in_words(&size.name)))
        .collect();
    let opening = if renamed.is_empty() {
        "No".into()
    } else {
        format!("With {}, no", renamed.join(" and "))
    };
    let mut lines = vec![
        "The class".into(),
        format!("{opening} input takes more than O({most})."),
    ];
    if proof.least.covers(&proof.most) && witnesses.best.is_some() {
        lines.push(format!(
            "Whichever way the tests go, none takes less, so the time is Θ({most})."
        ));
        lines.extend(witnesses.worst.iter().map(measured));
    } else {
        lines.extend(witnesses.worst.iter().map(measured));
        lines.push(match (witnesses.worst.is_empty(), witnesses.flaw) {
    (false, _) => format!("That grows as fast as the bound, so the worst case is Θ({most})."),
    (true, Some(Flaw::ShortOf(constant))) => format!(
        "Small runs grow as fast as that, but larger ones may not: a value has yet to pass a limit near {constant}. So the bound may not be tight."
    ),
    (true, _) => "No input that was tried takes that long, so the bound may not be tight.".into(),
});
        if let Some((class, witness)) = witnesses
            .best
            .as_ref()
            .filter(|(class, _)| *class != proof.most)
        {
            let least = class.typeset();
            lines.push(format!(
                "Whichever way the tests go, no input takes less than Ω({least})."
            ));
            lines.push(measured(witness));
            lines.push(format!("So the best case is Θ({least})."));
        }
        if !witnesses.worst.is_empty() || witnesses.best.is_some() {
            lines.push(RUNS_AS_EVIDENCE.into());
        }
    }
    all.push(lines);
    all
}

pub(super) fn listed([a, b, c]: [f64; 3]) -> String {
    format!("{a}, {b} and {c}")
}

fn measured(witness: &Witness) -> String {
    format!(
        "{} take {} steps.",
        runs(witness),
        listed(witness.series.totals())
    )
}

/// Such as "When the items are all equal, runs at size 8, 16 and 32".
pub(super) fn runs(witness: &Witness) -> String {
    let sizes = witness
        .series
        .0
        .each_ref()
        .map(|sample| sample.sizes.first().copied());
    let at = match sizes {
        [Some(a), Some(b), Some(c)] => format!(" at size {}", listed([a, b, c])),
        _ => String::new(),
    };
    let runs = if witness.input.is_empty() {
        "Runs".into()
    } else {
        format!("When {}, runs", witness.input)
    };
    format!("{runs}{at}")
}

fn assumptions(code: &Code, entry: &Entry, proof: &Proof) -> Vec<String> {
    let mut all = Vec::new();
    let is_other_number = |&&var: &&usize| {
        let variable = &code.variables[var];
        code.is_number(var)
            && !variable.is_unset
            && !proof.sizes.iter().any(|size| size.input == var)
    };
    if entry.inputs.iter().any(|var| is_other_number(&var)) {
        all.push("The other numbers that are given are not negative.");
    }
    if proof
        .sizes
        .iter()
        .any(|size| size.depth > 0 && size.depth != LARGEST_ITEM && !size.is_total)
    {
        all.push("All the rows or items of one collection have the same length.");
    }
    if entry
        .inputs
        .iter()
        .any(|&var| code.structures.holds_node(var))
    {
        all.push("A list or a tree that is given has no cycle, and only one way to each node.");
    }
    if proof.method.trusts_indices() {
        all.push("No item is read from outside its array.");
    }
    all.push("Integers never overflow, and arithmetic on them is one step.");
    all.push("Comparing, hashing or printing one item is one step, and reading the input is free.");
    let remarks = proof
        .working
        .conditions
        .iter()
        .chain(&code.remarks)
        .cloned();
    all.into_iter().map(String::from).chain(remarks).collect()
}
