//! Bounds a search of a graph or a grid by aggregate analysis: it counts how often each step runs in
//! the whole run, and not what one pass costs.
//!
//! ```text
//! a vertex is marked once  →  it is pushed once  →  it is popped once  →  its row is read once
//!          O(n)                                                                  O(m)
//! ```
//!
//! | Modules | What they find |
//! |---|---|
//! | `walk`, `calls`, `steps`, `operations` | The `flow` of the code |
//! | `guards`, `worklists` | Its counters, and the arrays that are queues or stacks |
//! | `sources`, `ranges`, `inputs` | What each value may be |
//! | `marks`, `marked`, `distances` | The steps that run once for each key |
//! | `counts`, `repeats`, `amounts` | From those, a bound for every other step |
//! | `least`, `memory` | The lower bound, and the space |
//! | `roles`, `words` | The inputs of the trials, and the explanation |

mod amounts;
mod calls;
mod counts;
mod distances;
mod flow;
mod guards;
mod inputs;
mod least;
mod marked;
mod marks;
mod memory;
mod operations;
mod ranges;
mod repeats;
mod roles;
mod sources;
mod steps;
mod walk;
mod words;
mod worklists;

use std::collections::BTreeSet;

use complexity_math::{Growth, Term};

use self::counts::{Counts, sum};
use self::flow::Flow;
use self::inputs::Inputs;
use self::marks::Reason;
use self::ranges::Ranges;
use self::sources::Sources;
use self::walk::Degrees;
use self::words::Writer;
use super::proof::{MAX_SIZES, Proof};
use super::values::Method;
use crate::entry::Entry;
use crate::library::Kind;
use crate::machine::code::{Action, Code, Primitive, Step};
use crate::machine::graphs::Graph;
use crate::machine::shape::Shape;

/// What the trials need to know of a search.
pub(super) struct Search {
    pub graph: Graph,
    /// The sites of the tests whose constants only say what is unmarked.
    blank_tests: BTreeSet<usize>,
    /// The sizes of the trials.
    pub scale: [u64; 3],
    /// The term for the vertices, where that for the edges is taken to cover it.
    pub covered: Option<Term>,
}

impl Search {
    /// Whether a constant at this step may change what larger inputs do. An array of a fixed length
    /// is taken to be long enough.
    pub fn may_steer(&self, step: &Step) -> bool {
        let is_library = matches!(step.action, Action::Apply(_, Primitive::Library(_), _));
        !is_library && !self.blank_tests.contains(&step.site)
    }
}

/// `None` if the entry is no search, or if some step of it has no bound.
/// An input that turns out to be a map becomes one in `code`.
pub(super) fn prove(code: &mut Code, entry: &Entry) -> Option<Proof> {
    let mut flow = flow_of(code, entry, None)?;
    let sources = Sources::new(code, &flow);
    let inputs = Inputs::new(&sources, entry);
    let maps = Vec::from_iter(
        entry
            .inputs
            .iter()
            .filter(|&&var| inputs.is_used_as_map(var)),
    );
    let degrees = inputs.degrees();
    if !maps.is_empty() || degrees.is_some() {
        for &var in maps {
            let shape = &mut code.variables[var].shape;
            *shape = Shape::Collection(Kind::HashMap, Box::new(shape.item()));
        }
        flow = flow_of(code, entry, degrees)?;
    }
    let sources = Sources::new(code, &flow);
    sources.is_all_followed().then_some(())?;
    let inputs = Inputs::new(&sources, entry);
    let ranges = Ranges::new(&sources, &|source| inputs.piece(source), &|_, _| true);
    let (onces, chains) = marks::find(&inputs, &ranges, entry.types.least_first_by);
    (!onces.is_empty()).then_some(())?;
    let mut counts = Counts::new(&inputs, &ranges, &onces, &chains);
    let is_open_ended = |region| {
        counts
            .head_guard(region)
            .is_none_or(|it| !sources.is_stable(it.1.high, region))
    };
    let chooses = onces.iter().any(|once| once.reason == Reason::Chooses);
    (chooses || flow.regions.iter().any(is_open_ended)).then_some(())?;
    // What the library costs raises questions of its own.
    counts.most();
    counts.memory();
    counts.settle();
    let most = counts.most()?;
    let mut letters = Vec::from_iter((0..inputs.sizes.len()).filter(|&size| most.mentions(size)));
    letters.sort_by_key(|&size| (inputs.sizes[size].is_total, inputs.sizes[size].name == "m"));
    // The vertices are n and the edges m, whatever else there is.
    if let Some(edges) = letters
        .iter()
        .position(|&size| inputs.sizes[size].is_total)
        .filter(|&at| at > 1)
    {
        letters[1..=edges].rotate_right(1);
    }
    let graph = counts.graph(entry, &letters, degrees);
    let is_graph = graph.has_edges() || graph.has_cells();
    (is_graph && (1..=MAX_SIZES).contains(&letters.len())).then_some(())?;
    let (least, blank_tests) = (counts.least(), counts.blank_tests());
    let (letters, mut memory) = (&letters[..], counts.memory().unwrap_or_default());
    let mut writer = Writer {
        counts: &mut counts,
        letters,
    };
    let (most, least) = (writer.in_letters(&most), writer.in_letters(&least));
    // Room that is not cleared may have a size that the time has no letter for.
    let mut sizes = (0..inputs.sizes.len()).filter(|size| !letters.contains(size));
    if sizes.any(|size| memory.iter().any(|held| held.class.mentions(size))) {
        memory.clear();
    }
    for held in &mut memory {
        held.class = writer.in_letters(&held.class);
    }
    let mut working = writer.working();
    working.conditions = writer.conditions(&graph);
    let [vertices, edges] = [0, 1].map(amounts::linear);
    let has_term = |class: &Growth| most.terms().contains(&class.terms()[0]);
    let has_edges = letters
        .get(1)
        .is_some_and(|&size| inputs.sizes[size].is_total);
    let is_covered =
        has_edges && has_term(&vertices) && !least.covers(&vertices) && most.covers(&edges);
    if is_covered {
        working.conditions.push(
            "The worst case is that of graphs with at least as many edges as vertices. A search takes no time for what it cannot reach.".into(),
        );
    }
    let degree = |term: &Term| term.rates().map(|it| it.1.power.value).sum::<f64>();
    let smallest = if most.terms().iter().any(|term| degree(term) >= 2.0) {
        8
    } else {
        16
    };
    let smallest = if graph.has_cells() { 4 } else { smallest };
    Some(Proof {
        sizes: letters
            .iter()
            .map(|&size| inputs.sizes[size].clone())
            .collect(),
        ends: Vec::new(),
        threshold: 0,
        method: Method::TrustingIndices,
        costs: writer.costs(),
        search: Some(Search {
            graph,
            blank_tests,
            scale: [1, 2, 4].map(|times| times * smallest),
            covered: is_covered.then(|| vertices.terms()[0].clone()),
        }),
        most,
        least,
        working,
        memory,
    })
}

fn flow_of(code: &Code, entry: &Entry, degrees: Option<Degrees>) -> Option<Flow> {
    let mut flow = walk::flow_of(code, entry, degrees)?;
    worklists::find(&mut flow);
    Some(flow)
}

impl Counts<'_> {
    fn most(&mut self) -> Option<Growth> {
        let flow = self.flow;
        let charges = flow.charges.iter().filter(|each| each.block >= flow.first);
        let costs = Vec::from_iter(charges.map(|each| self.cost(each)));
        sum((flow.first..flow.blocks.len())
            .map(|block| self.runs(block))
            .chain(costs))
    }
}
