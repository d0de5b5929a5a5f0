//! Bounds a search of a graph or a grid by aggregate analysis: it counts how often each step runs in
//! the whole run, and not what one pass costs.
//!
//! ```text
//! a vertex is marked once  →  it is pushed once  →  it is popped once  →  its row is read once
//!          O(n)                                                                  O(m)
//! ```
//!
//! `walk` and `steps` make the `flow` of the code, and `worklists` finds the arrays in it that are
//! queues. `sources`, `ranges` and `inputs` say what each value may be. `marks` and `distances` find the
//! steps that run once for each key, from which `counts` and `amounts` bound every other step.
//! `least` is the lower bound, and `memory` the space. `roles` prepares the trials, and `words` the working.

mod amounts;
mod counts;
mod distances;
mod flow;
mod inputs;
mod least;
mod marks;
mod memory;
mod ranges;
mod roles;
mod sources;
mod steps;
mod walk;
mod words;
mod worklists;

use std::collections::BTreeSet;

use complexity_math::{Growth, Term};

use self::counts::{Counts, sum};
use self::flow::{Change, Flow, Region};
use self::inputs::Inputs;
use self::ranges::Ranges;
use self::sources::Sources;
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

    /// The sizes of the trials.
    pub fn scale(&self) -> [u64; 3] {
        if self.graph.has_cells() {
            [8, 16, 32]
        } else {
            [16, 32, 64]
        }
    }
}

/// `None` if the entry is no search, or if some step of it has no bound.
/// An input that turns out to be a map becomes one in `code`.
pub(super) fn prove(code: &mut Code, entry: &Entry) -> Option<Proof> {
    let mut flow = flow_of(code, entry)?;
    let sources = Sources::new(code, &flow);
    let inputs = Inputs::new(&sources, entry);
    let maps = Vec::from_iter(
        entry
            .inputs
            .iter()
            .filter(|&&var| inputs.is_used_as_map(var)),
    );
    if !maps.is_empty() {
        for &var in maps {
            let shape = &mut code.variables[var].shape;
            *shape = Shape::Collection(Kind::HashMap, Box::new(shape.item()));
        }
        flow = flow_of(code, entry)?;
    }
    let sources = Sources::new(code, &flow);
    sources.is_all_followed().then_some(())?;
    let inputs = Inputs::new(&sources, entry);
    let ranges = Ranges::new(&sources, &|source| inputs.piece(source), &|_, _| true);
    let onces = marks::find(&inputs, &ranges, entry.types.least_first_by);
    (!onces.is_empty()).then_some(())?;
    let mut counts = Counts::new(&inputs, &ranges, &onces);
    flow.regions
        .iter()
        .any(|region| counts.is_open_ended(region))
        .then_some(())?;
    // What the library costs raises questions of its own.
    counts.most();
    counts.memory();
    counts.settle();
    let most = counts.most()?;
    let mut letters = Vec::from_iter((0..inputs.sizes.len()).filter(|&size| most.mentions(size)));
    letters.sort_by_key(|&size| (inputs.sizes[size].is_total, inputs.sizes[size].name == "m"));
    let graph = counts.graph(entry, &letters);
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
            covered: is_covered.then(|| vertices.terms()[0].clone()),
        }),
        most,
        least,
        working,
        memory,
    })
}

fn flow_of(code: &Code, entry: &Entry) -> Option<Flow> {
    let mut flow = walk::flow_of(code, entry)?;
    worklists::find(&mut flow);
    Some(flow)
}

impl Counts<'_> {
    /// Whether no counter says beforehand how often it repeats.
    fn is_open_ended(&self, region: &Region) -> bool {
        self.head_guard(region).is_none_or(|(_, guard)| {
            let effects = self
                .flow
                .measured(guard.high)
                .map(|list| self.sources.effects(list));
            let mut effects = effects.into_iter().flatten();
            effects.any(|each| region.contains(each.block) && matches!(each.change, Change::Add(_)))
        })
    }

    fn most(&mut self) -> Option<Growth> {
        let flow = self.flow;
        let charges = flow.charges.iter().filter(|each| each.block >= flow.first);
        let costs = Vec::from_iter(charges.map(|each| self.cost(each)));
        sum((flow.first..flow.blocks.len())
            .map(|block| self.runs(block))
            .chain(costs))
    }
}
