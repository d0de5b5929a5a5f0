//! Counts a program by running it on symbols instead of numbers.
//!
//! A *path* is one way through the tests so far, with the facts that lead down it and the value
//! of each variable. A *tally* holds, for each thing counted, the terms that add up to its count.

mod endings;
mod evaluate;
mod loops;
mod recurrence;
mod running_max;
mod unroll;

use std::collections::BTreeMap;
use std::rc::Rc;

use complexity_syntax::{Diagnostic, Span};

use crate::algebra::{Facts, Poly, RoundedSums, Rules, Symbol, Term, add_term, budget};
use crate::program::{Kind, Label, Program, SiteId, Stmt, Var, assigned, escapes};

const MAX_PATHS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Counter {
    Runs(SiteId),
    /// Entries to this loop that never leave it. The fragment ends exactly when all these are 0.
    Stuck(SiteId),
}

pub(crate) type Tally = BTreeMap<Counter, Vec<Term>>;

/// What was found about one loop, on one path to it.
pub(crate) struct Step {
    pub site: SiteId,
    pub entry: Facts,
    /// The number of passes made so far.
    pub pass: Symbol,
    /// The variables at the start of that pass.
    pub values: Vec<(Var, Poly)>,
    /// What holds on every pass that goes round again.
    pub test: Facts,
    /// The counters that are not reset, and only ever catch up with a bound.
    pub running_maxima: Vec<Var>,
    /// The cases in which it never ends.
    pub endless: Vec<Facts>,
    pub sums: BTreeMap<Counter, Summation>,
}

#[derive(Default)]
pub(crate) struct Summation {
    /// Each summand with its conditions, and the last pass that it is summed over.
    pub parts: Vec<(Term, Poly)>,
    pub total: Vec<Term>,
    pub rules: Rules,
}

/// The counts of the whole program, and the steps that led to them, inner loops first.
pub(crate) fn count(
    program: &Program,
    rounded_sums: RoundedSums,
) -> Result<(Tally, Vec<Step>), Diagnostic> {
    let sizes = program
        .sizes
        .iter()
        .enumerate()
        .map(|(k, size)| (size.var, Ok(Symbol::Size(k).into())));
    let start = Path {
        facts: Facts::default(),
        values: sizes.collect(),
        jump: None,
    };
    let mut walker = Walker::new(program, rounded_sums);
    walker.walk(&program.body, start)?;
    Ok((walker.tally, walker.steps))
}

type PolyOrUnknown = Result<Poly, Rc<Diagnostic>>;

#[derive(Clone, PartialEq)]
struct Path {
    facts: Facts,
    values: BTreeMap<Var, PolyOrUnknown>,
    /// The block that it is leaving.
    jump: Option<Label>,
}

impl Path {
    fn given(&self, facts: Facts) -> Path {
        Path {
            facts,
            values: self.values.clone(),
            jump: self.jump,
        }
    }
}

struct Walker<'a> {
    program: &'a Program,
    /// A sketch steps over loops, forgetting what they set, and takes both ways at an unknown test.
    is_sketch: bool,
    rounded_sums: RoundedSums,
    tally: Tally,
    steps: Vec<Step>,
}

pub(crate) fn too_hard(span: &Span) -> Diagnostic {
    Diagnostic::new(
        span,
        "this needs more cases, or larger numbers, than the limit on work allows",
    )
}

impl<'a> Walker<'a> {
    fn new(program: &'a Program, rounded_sums: RoundedSums) -> Walker<'a> {
        Walker {
            program,
            is_sketch: false,
            rounded_sums,
            tally: Tally::new(),
            steps: Vec::new(),
        }
    }

    fn record(&mut self, counter: Counter, facts: Facts, value: Poly) {
        add_term(self.tally.entry(counter).or_default(), facts, value);
    }

    fn walk(&mut self, body: &[Stmt], start: Path) -> Result<Vec<Path>, Diagnostic> {
        let mut paths = vec![start];
        for stmt in body {
            let mut next = Vec::new();
            for path in paths {
                if path.jump.is_some() {
                    next.push(path);
                    continue;
                }
                let entry = path.facts.clone();
                let mut ends = self.step(&stmt.kind, path)?;
                for end in ends.iter_mut().filter(|end| end.jump.is_none()) {
                    end.values.retain(|var, _| stmt.live.contains(var));
                }
                // Paths that agree on all that matters later become one again.
                if ends.len() > 1
                    && ends
                        .iter()
                        .all(|end| end.jump.is_none() && end.values == ends[0].values)
                {
                    ends = vec![ends[0].given(entry)];
                }
                next.append(&mut ends);
            }
            if next.len() > MAX_PATHS || !budget::spend(10) {
                budget::exhaust();
                return Err(too_hard(&(0..0)));
            }
            paths = next;
        }
        Ok(paths)
    }

    fn step(&mut self, kind: &Kind, mut path: Path) -> Result<Vec<Path>, Diagnostic> {
        let mut ends = Vec::new();
        match kind {
            Kind::Count(site) => {
                self.record(Counter::Runs(*site), path.facts.clone(), 1.into());
                ends.push(path);
            }
            Kind::Spend(..) if self.is_sketch => ends.push(path),
            Kind::Spend(site, steps) => {
                for (facts, steps) in path
                    .evaluate(&path.facts, steps)
                    .map_err(Rc::unwrap_or_clone)?
                {
                    self.record(Counter::Runs(*site), facts, steps);
                }
                ends.push(path);
            }
            Kind::Assign(var, value) => {
                let cases = match path.evaluate(&path.facts, value) {
                    Ok(cases) => cases
                        .into_iter()
                        .map(|(facts, value)| (facts, Ok(value)))
                        .collect(),
                    Err(diagnostic) => vec![(path.facts.clone(), Err(diagnostic))],
                };
                for (facts, value) in cases {
                    path.values.insert(*var, value);
                    ends.push(path.given(facts));
                }
            }
            Kind::If(test, then, otherwise) => {
                let cases = match path.decide(&path.facts, test) {
                    Ok(cases) => cases,
                    Err(_) if self.is_sketch => {
                        vec![(path.facts.clone(), true), (path.facts.clone(), false)]
                    }
                    Err(diagnostic) => return Err(Diagnostic::clone(&diagnostic)),
                };
                for (facts, holds) in cases {
                    ends.extend(
                        self.walk(if holds { then } else { otherwise }, path.given(facts))?,
                    );
                }
            }
            Kind::Loop(repeated) if self.is_sketch => {
                let changed = assigned(&repeated.body);
                path.values.retain(|var, _| !changed.contains(var));
                ends.extend(escapes(&repeated.body).into_iter().map(|label| Path {
                    jump: Some(label),
                    ..path.clone()
                }));
            }
            Kind::Loop(repeated) => {
                ends = self
                    .count_loop(repeated, &path)
                    .or_else(|diagnostic| self.unroll(repeated, &path).ok_or(diagnostic))?
            }
            Kind::Block(label, body) => {
                ends = self.walk(body, path)?;
                ends.iter_mut()
                    .for_each(|end| end.jump = end.jump.filter(|target| target != label));
            }
            Kind::Jump(label) => ends.push(Path {
                jump: Some(*label),
                ..path
            }),
            Kind::Stop(_) if self.is_sketch => {}
            Kind::Stop(diagnostic) => return Err(diagnostic.clone()),
        }
        Ok(ends)
    }
}
