//! A bound on the extra memory of code whose time is bounded, and runs that reach it.
//!
//! There are several proofs, of which the least is taken: one for each [`Measure`] of the collections,
//! and one by the time, since filling memory takes steps.

use complexity_math::{Growth, Rate};
use complexity_syntax::Span;

use super::control_dependence::ControlDependence;
use super::paths::memory::{Measure, Tracker};
use super::proof::{Proof, prove_memory};
use super::trials::peaks::{Evidence, search};
use super::trials::witness::Witness;
use crate::answer::Space;
use crate::entry::Entry;
use crate::library::Kind;
use crate::machine::allocation::{Survey, waiting};
use crate::machine::code::{Code, Variable};
use crate::machine::ledger::Metering;
use crate::place::{position, quote};

/// The memory that one place in the text takes.
#[derive(Clone, PartialEq)]
pub(super) struct Held {
    pub span: Span,
    /// In the letters of the proof.
    pub class: Growth,
    pub kind: Holding,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Holding {
    /// The most items that a collection has at once.
    Items,
    /// The same, for the collections that all the waiting calls of a recursion keep.
    Frames,
    /// How many different keys a set or a map can be given.
    Keys,
    /// The working memory of the library's sort.
    Sort,
    /// The most calls of a recursion that are under way at once.
    Stack,
    /// The greatest index into a row of a fixed length. No bound follows unless that is constant.
    FixedRows,
    /// All that a place ever adds.
    Total,
    /// All the calls of a recursion that make calls of their own.
    Calls,
}

impl Holding {
    pub fn is_peak(self) -> bool {
        !matches!(self, Holding::Total | Holding::Calls)
    }
}

struct Bound {
    class: Growth,
    /// `None` if the bound is that of the time.
    parts: Option<Vec<Held>>,
}

impl Bound {
    fn of(parts: Vec<Held>) -> Option<Bound> {
        let classes = parts.iter().map(|part| &part.class);
        let is_open = |part: &Held| part.kind == Holding::FixedRows && part.class != Growth::one();
        (!parts.iter().any(is_open)).then(|| Bound {
            class: classes.fold(Growth::one(), |all, next| all.plus(next)),
            parts: Some(parts.clone()),
        })
    }

    /// The first, unless the other is less.
    fn least(first: Option<Bound>, other: Option<Bound>) -> Option<Bound> {
        match (first, other) {
            (Some(first), Some(other))
                if first.class.covers(&other.class) && !other.class.covers(&first.class) =>
            {
                Some(other)
            }
            (first, other) => first.or(other),
        }
    }
}

/// `takes_time` says that no memory is set aside without a step for each item.
pub(super) fn find(
    code: &Code,
    entry: &Entry,
    text: &str,
    survey: &Survey,
    (proof, control_dependence): (&Proof, &ControlDependence),
    takes_time: bool,
) -> Option<Space> {
    let follow = |measure| {
        let tracker = Tracker::new(survey, measure);
        prove_memory(code, entry, control_dependence, proof, tracker).and_then(Bound::of)
    };
    let mut bound = match &proof.memory[..] {
        [] => follow(Measure::Lengths),
        parts => Bound::of(parts.to_vec()),
    };
    let is_small = |bound: &Bound| {
        let linear = |size| Growth::of(size, Rate::power(1.0));
        bound.class == Growth::one()
            || (0..proof.sizes.len()).any(|size| linear(size).covers(&bound.class))
    };
    let has_keys = |variable: &Variable| {
        [variable.shape.kind(), variable.guess]
            .into_iter()
            .flatten()
            .any(Kind::is_unique)
    };
    let by_keys = code.variables.iter().any(has_keys).then_some(Measure::Keys);
    for measure in [Measure::Totals].into_iter().chain(by_keys) {
        if proof.memory.is_empty() && !bound.as_ref().is_some_and(is_small) {
            bound = Bound::least(bound, follow(measure));
        }
    }
    let by_time = takes_time.then(|| Bound {
        class: proof.most.clone(),
        parts: None,
    });
    let bound = Bound::least(bound, by_time)?;

    let waiting = entry.reached.iter().flat_map(|&id| waiting(code, id));
    let metering = Metering {
        code,
        survey,
        least_first_by: entry.types.least_first_by,
        waiting: &waiting.collect(),
    };
    let parts = bound.parts.iter().flatten();
    let places = Vec::from_iter(
        parts
            .filter(|part| part.class != Growth::one())
            .map(|part| part.span.clone()),
    );
    let evidence = search(
        code,
        entry,
        proof,
        control_dependence,
        metering,
        (&bound.class, &places),
    );
    let witnesses = match evidence {
        Evidence::Contradicted => return None,
        Evidence::Reached(witnesses) => Some(witnesses),
        Evidence::Missing => None,
    };
    Some(Space {
        is_reached: witnesses.is_some(),
        working: working(text, &bound, witnesses.as_deref()),
        sizes: super::answer::sizes(proof),
        class: bound.class,
    })
}

fn working(text: &str, bound: &Bound, witnesses: Option<&[Witness]>) -> Vec<String> {
    let mut lines = Vec::new();
    if bound.class == Growth::one() {
        return vec![
            "No collection that it makes, and no chain of calls, grows with the input.".into(),
        ];
    }
    match &bound.parts {
        Some(parts) => {
            let mut parts = Vec::from_iter(parts.iter().filter(|part| part.class != Growth::one()));
            parts.sort_by_key(|part| part.span.start);
            lines.extend(parts.into_iter().map(|part| in_words(text, part)));
        }
        None => lines.push(format!(
            "Each item that it stores, and each call, takes a step, so the space is at most the time: O({}).",
            bound.class.typeset()
        )),
    }
    match witnesses {
        Some(witnesses) => lines.extend(witnesses.iter().map(|witness| {
            format!(
                "{} hold {} items and frames, which grows as fast as the bound.",
                super::answer::runs(witness),
                super::answer::listed(witness.series.totals())
            )
        })),
        None => {
            lines.push("No run was shown to hold that much, so the bound may not be tight.".into())
        }
    }
    lines
}

fn in_words(text: &str, part: &Held) -> String {
    let (quoted, class) = (quote(text, &part.span), part.class.typeset());
    let claim = match part.kind {
        Holding::Items | Holding::FixedRows => {
            format!("`{quoted}` needs room for O({class}) items at once")
        }
        Holding::Frames => format!(
            "the calls that are waiting keep what `{quoted}` made, which is O({class}) items together"
        ),
        Holding::Keys => format!("`{quoted}` can be given only O({class}) different keys"),
        Holding::Sort => format!("`{quoted}` may use working memory for O({class}) items"),
        Holding::Stack => format!(
            "the calls of `{quoted}` go O({class}) deep, and each keeps a frame on the call stack"
        ),
        Holding::Total => format!("`{quoted}` takes room for O({class}) items over all its runs"),
        Holding::Calls => {
            format!("O({class}) calls of `{quoted}` make further calls, and each keeps one item")
        }
    };
    format!("Line {}: {claim}.", position(text, &part.span).0)
}
