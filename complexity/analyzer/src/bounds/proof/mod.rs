//! Follows the code from its inputs to its ends, and states what it costs in the sizes alone.

mod letters;
mod start;

use std::collections::{BTreeMap, BTreeSet};

use complexity_math::{Growth, Term};
use complexity_syntax::{Diagnostic, Span};

use super::Time;
use super::aggregate::Search;
use super::answer::in_words;
use super::control_dependence::ControlDependence;
use super::paths::Explorer;
use super::paths::memory::Tracker;
use super::space::Held;
use super::symbolic::estimate::{alone, below_both};
use super::symbolic::poly::{Poly, Symbol};
use super::symbolic::state::State;
use super::symbolic::symbols::{Symbols, WHOLE_PROGRAM};
use super::values::contents::NextMethod;
use super::values::contents::tables::Claims;
use super::values::{Followed, Halt, Method, give_up};
use super::working::Working;
use crate::entry::Entry;
use crate::library::Operation;
use crate::machine::code::{Action, Code, Ghost, Primitive, TOP, Var};

pub(super) const MAX_SIZES: usize = 3;
/// The depth of a size that is no length, but the largest item of an input.
pub(super) const LARGEST_ITEM: usize = usize::MAX;

/// A number that is given, or the length of an input or of the rows in it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Size {
    pub input: Var,
    pub depth: usize,
    /// Whether it counts the items of all the rows together.
    pub is_total: bool,
    pub name: String,
}

/// Two given numbers of which only the difference matters, such as the ends of a part of an array.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    pub low: Var,
    /// `None` if the other end is a size. The lower end is then taken to be 0.
    pub high: Option<Var>,
}

pub(super) struct Proof {
    /// In the order of their letters, which the classes go by.
    pub sizes: Vec<Size>,
    pub ends: Vec<Ends>,
    pub most: Growth,
    pub least: Growth,
    /// The largest constant at which the code may change its behaviour.
    pub threshold: i128,
    pub method: Method,
    /// Library calls, each with the rest of a sentence about its cost.
    pub costs: Vec<(Span, String)>,
    pub working: Working,
    /// All the memory that is held, if the same proof shows that too. Otherwise empty.
    pub memory: Vec<Held>,
    /// What the trials need, if the code searches a graph or a grid.
    pub search: Option<Search>,
}

/// The symbol of each possible size.
type Given = BTreeMap<Symbol, Size>;

pub(super) fn prove(
    code: &Code,
    entry: &Entry,
    control_dependence: &ControlDependence,
) -> Result<Proof, Diagnostic> {
    let (symbols, mut recursive) = (Symbols::new(&code.effort), BTreeSet::new());
    let mut attempt = |symbols: &Symbols, ends: &[Ends], mut method| {
        let mut coarser = None;
        loop {
            let mut explorer = Explorer::new(code, symbols, control_dependence, &recursive, method);
            let outcome = explorer.prove(entry, ends);
            let is_linear =
                |proof: &Proof| {
                    proof.most.terms().iter().all(|term| {
                        term.rates().map(|(_, rate)| rate.power.value).sum::<f64>() <= 1.0
                    })
                };
            method = match (outcome, explorer.values.next_method()) {
                (Err(Halt::Recursive(id)), _) => {
                    recursive.insert(id);
                    method
                }
                (_, Some(NextMethod::Required(next))) => next,
                (Ok(found), Some(NextMethod::Finer(next))) if !is_linear(&found.0) => {
                    coarser = Some(found);
                    next
                }
                (Ok(found), _) => return Ok(found),
                (_, Some(NextMethod::Finer(next) | NextMethod::Wider(next)))
                    if coarser.is_none() =>
                {
                    next
                }
                (Err(Halt::GaveUp(diagnostic)), _) => return coarser.ok_or(diagnostic),
            };
        }
    };
    let steps = entry.steps(code);
    let is_followed = !steps
        .iter()
        .any(|step| matches!(step.action, Action::Stop(_)));
    let reads = steps.iter().any(|step| {
        matches!(
            step.action,
            Action::Apply(_, Primitive::Library(Operation::Get), _)
        )
    });
    let (proof, ends) = attempt(&symbols, &[], Method::Plain).or_else(|diagnostic| {
        let reads = reads || !code.structures.is_empty();
        let has_ghosts = code
            .variables
            .iter()
            .any(|variable| variable.ghost.is_some());
        let with_ghosts = Symbols::new(&code.effort);
        let others = [
            (reads, Method::Careful, &symbols),
            (has_ghosts, Method::Contents(Claims::ALL), &with_ghosts),
            (reads, Method::TrustingIndices, &symbols),
        ];
        let others = others.into_iter().filter(|other| is_followed && other.0);
        let mut others = others.take_while(|_| !symbols.is_exhausted());
        others
            .find_map(|(_, method, symbols)| {
                let part = part_around_pivot(code, entry)
                    .filter(|_| matches!(method, Method::Contents(_)));
                attempt(symbols, part.as_slice(), method).ok()
            })
            .ok_or(diagnostic)
    })?;
    // Where the code gives an index its limit, that is the size to state, and not the array's length.
    let free = (proof.method == Method::TrustingIndices).then(|| {
        attempt(
            &Symbols::new(&code.effort),
            &[],
            Method::TrustingFreeIndices,
        )
        .ok()
    });
    let (proof, ends) = free.flatten().unwrap_or((proof, ends));
    if ends.is_empty() {
        return Ok(proof);
    }
    let is_of_differences = |proof: &Proof| {
        !proof.sizes.iter().any(|size| {
            ends.iter().any(|each| each.low == size.input)
                && ends.iter().all(|each| each.high != Some(size.input))
        })
    };
    let is_as_expensive =
        |other: &Proof| ends.iter().all(|each| each.high.is_some()) || other.most == proof.most;
    let narrowed = attempt(&Symbols::new(&code.effort), &ends, proof.method)
        .ok()
        .map(|found| found.0);
    Ok(narrowed
        .filter(is_of_differences)
        .filter(is_as_expensive)
        .unwrap_or(proof))
}

/// Code that scans for a pivot is given the two ends of a part, which has the pivot in it.
fn part_around_pivot(code: &Code, entry: &Entry) -> Option<Ends> {
    let mut ghosts = code.variables.iter().filter_map(|variable| variable.ghost);
    ghosts.find(|ghost| matches!(ghost, Ghost::Sentinel { .. }))?;
    let mut numbers = entry
        .inputs
        .iter()
        .copied()
        .filter(|&var| code.is_number(var));
    Some(Ends {
        low: numbers.next()?,
        high: Some(numbers.next()?),
    })
}

/// What the bound on the space needs to know of a time that exact counts gave.
pub(super) fn of_counted(
    code: &Code,
    entry: &Entry,
    control_dependence: &ControlDependence,
    time: &Time,
) -> Option<Proof> {
    if let Ok(proof) = prove(code, entry, control_dependence) {
        return Some(proof);
    }
    let (symbols, recursive) = (Symbols::new(&code.effort), BTreeSet::new());
    let (_, given) = Explorer::new(
        code,
        &symbols,
        control_dependence,
        &recursive,
        Method::Plain,
    )
    .start(entry, &[]);
    let named = |name: &&str| {
        given
            .values()
            .find(|size| in_words(&size.name) == *name)
            .cloned()
    };
    Some(Proof {
        sizes: time.sizes.iter().map(named).collect::<Option<_>>()?,
        ends: Vec::new(),
        most: time
            .class
            .terms()
            .iter()
            .all(Term::is_of_sizes)
            .then(|| time.class.clone())?,
        least: Growth::one(),
        threshold: 0,
        method: Method::Plain,
        costs: Vec::new(),
        working: Working::default(),
        memory: Vec::new(),
        search: None,
    })
}

/// Follows the code in the same way as for its `time`, but for the memory that it takes.
pub(super) fn prove_memory(
    code: &Code,
    entry: &Entry,
    control_dependence: &ControlDependence,
    time: &Proof,
    tracker: Tracker,
) -> Option<Vec<Held>> {
    let mut recursive = BTreeSet::new();
    loop {
        let symbols = Symbols::new(&code.effort);
        let explorer = Explorer::new(code, &symbols, control_dependence, &recursive, time.method);
        match explorer.tracking(tracker.clone()).held(entry, time) {
            Ok(held) => return held,
            Err(Halt::GaveUp(_)) => return None,
            Err(Halt::Recursive(id)) => recursive.insert(id),
        };
    }
}

impl Explorer<'_> {
    /// Also gives the pairs of numbers whose difference the cost turns out to depend on.
    fn prove(&mut self, entry: &Entry, ends: &[Ends]) -> Followed<(Proof, Vec<Ends>)> {
        let symbols = self.symbols;
        let (finished, given) = self.finish(entry, ends)?;
        let mut most = Growth::one();
        for state in &finished {
            for term in state.most.terms() {
                match symbols
                    .growth(&state.facts, WHOLE_PROGRAM)
                    .above(&alone(term))
                {
                    Some(class) => most = most.plus(&self.in_first_sizes(&class, state, &given)),
                    None => return self.unbounded(term, &entry.span),
                }
            }
        }
        if finished.is_empty() || symbols.is_exhausted() {
            return give_up(&entry.span, "no way to the end of this could be followed");
        }
        if most == Growth::one() && self.summaries == 0 {
            return give_up(&entry.span, "there is no loop and no work here to count");
        }
        let order = self.lettered(&most, &given);
        if order.len() > MAX_SIZES {
            return give_up(
                &entry.span,
                format!(
                    "the time depends on {} sizes, and the limit is {MAX_SIZES}",
                    order.len()
                ),
            );
        }
        self.explain_tables(&given);
        let is_large = |state: &&State| {
            order
                .iter()
                .all(|&size| symbols.greatest(&state.facts, &Poly::of(size)).is_none())
        };
        let least = finished.iter().filter(is_large).map(|state| {
            let class = symbols
                .growth(&state.facts, WHOLE_PROGRAM)
                .below(&state.least);
            self.in_letters(&self.in_first_sizes(&class, state, &given), &order)
        });
        let proof = Proof {
            sizes: order.iter().map(|symbol| given[symbol].clone()).collect(),
            ends: ends.to_vec(),
            least: least
                .reduce(|a, b| below_both(&a, &b))
                .unwrap_or(Growth::one()),
            most: self.in_letters(&most, &order),
            threshold: self.values.threshold,
            method: self.values.method,
            costs: std::mem::take(&mut self.values.costs),
            working: std::mem::take(&mut self.working),
            memory: Vec::new(),
            search: None,
        };
        Ok((proof, self.differences(&finished, &given)))
    }

    /// Every path from the inputs to an end.
    fn finish(&mut self, entry: &Entry, ends: &[Ends]) -> Followed<(Vec<State>, Given)> {
        let code = self.code;
        let (start, given) = self.start(entry, ends);
        self.note_given(&start);
        let mut states = self.follow(&code.defaults, vec![start], &mut Vec::new())?;
        if entry.routine != TOP {
            states = self.follow(&code.setup, states, &mut Vec::new())?;
            self.values.costs.clear();
            self.working = Working {
                conditions: std::mem::take(&mut self.working.conditions),
                ..Working::default()
            };
        }
        let (mut finished, mut exits) = (Vec::new(), Vec::new());
        for state in states {
            finished.extend(self.enter(entry.routine, self.after_setup(state), &mut exits)?);
        }
        finished.extend(exits.into_iter().map(|(_, state)| state));
        Ok((finished, given))
    }

    /// What each place holds, in the sizes of the proof of the time.
    fn held(mut self, entry: &Entry, time: &Proof) -> Followed<Option<Vec<Held>>> {
        let (finished, given) = self.finish(entry, &time.ends)?;
        let symbol = |size: &Size| {
            given
                .iter()
                .find(|(_, other)| *other == size)
                .map(|found| *found.0)
        };
        let order = Vec::from_iter(time.sizes.iter().filter_map(symbol));
        let has_letter = |(quantity, _)| {
            self.symbol_of(quantity)
                .is_some_and(|size| order.contains(&size))
        };
        let mut all: Vec<Held> = Vec::new();
        for state in &finished {
            let terms = state.most.terms().iter();
            for (marker, items) in terms.filter_map(|term| self.unpriced(term)) {
                let class = self
                    .symbols
                    .growth(&state.facts, WHOLE_PROGRAM)
                    .above(&items);
                let Some(class) = class
                    .map(|class| self.in_first_sizes(&class, state, &given))
                    .filter(|class| class.terms().iter().flat_map(Term::rates).all(has_letter))
                else {
                    return Ok(None);
                };
                let (span, kind, class) =
                    (marker.span, marker.kind, self.in_letters(&class, &order));
                match all
                    .iter_mut()
                    .find(|held| held.span == span && held.kind == kind)
                {
                    Some(held) => held.class = held.class.plus(&class),
                    None => all.push(Held { span, class, kind }),
                }
            }
        }
        Ok((!finished.is_empty() && !self.symbols.is_exhausted()).then_some(all))
    }

    fn explain_tables(&mut self, given: &Given) {
        for (span, lines) in self.values.claims_in_words() {
            self.working.note(&span, lines, 0.0);
        }
        let positive = self
            .values
            .contents
            .tables
            .positive
            .iter()
            .filter_map(|size| given.get(size));
        let positive = positive.map(|size| format!("{} ≥ 1.", size.name));
        self.working.conditions.extend(positive);
    }
}
