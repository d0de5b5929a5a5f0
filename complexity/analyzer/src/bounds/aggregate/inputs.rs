//! What each input is, by how the code uses it: a graph, a grid, a table of marks, a vertex or a size.
//!
//! Numbers that flow into each other, or that index one collection, are of one *sort*. The inputs
//! whose indices are of one sort are taken to be equally long.

use std::collections::{BTreeMap, BTreeSet};

use super::flow::{BlockId, Change, Effect, Expr, Id, Reading, Start, Test, Value};
use super::ranges::Piece;
use super::sources::{Place, Slot, Source, Sources};
use super::walk::Degrees;
use crate::bounds::proof::Size;
use crate::entry::Entry;
use crate::library::Kind;
use crate::machine::code::{Arithmetic, Var};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Node {
    Source(Source),
    Index(Place),
}

/// How the code uses the collections at one depth of an input.
#[derive(Clone, Copy, Default)]
pub(super) struct Level {
    /// How many parts it reads by constant positions.
    pub parts: usize,
    /// Whether it does anything else with them.
    pub is_list: bool,
    pub is_measured: bool,
}

/// What an input that holds collections is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// Adjacency lists, and the size that counts their items.
    Lists(usize),
    Edges,
    Table,
}

pub(super) struct Inputs<'a> {
    pub sources: &'a Sources<'a>,
    pub levels: BTreeMap<(Var, usize), Level>,
    parents: BTreeMap<Node, Node>,
    pub forms: BTreeMap<Var, Form>,
    pub sizes: Vec<Size>,
    /// The size that is the length at each depth of an input.
    pub lengths: BTreeMap<(Var, usize), usize>,
    /// The size that each number is.
    pub numbers: BTreeMap<Var, usize>,
    /// The size that the values of each sort stay below.
    limits: BTreeMap<Node, usize>,
    /// The inputs that list every vertex once.
    pub vertex_lists: BTreeSet<Var>,
}

impl<'a> Inputs<'a> {
    pub fn new(sources: &'a Sources<'a>, entry: &Entry) -> Inputs<'a> {
        let mut inputs = Inputs {
            sources,
            levels: BTreeMap::new(),
            parents: BTreeMap::new(),
            forms: BTreeMap::new(),
            sizes: Vec::new(),
            lengths: BTreeMap::new(),
            numbers: BTreeMap::new(),
            limits: BTreeMap::new(),
            vertex_lists: BTreeSet::new(),
        };
        inputs.find_levels();
        inputs.find_sorts();
        inputs.size_collections(entry);
        inputs.size_numbers(entry);
        if let Some((_, edges)) = inputs.reading_loop() {
            inputs.sizes[edges].is_total = true;
        }
        inputs
    }

    fn find_levels(&mut self) {
        let flow = self.sources.flow;
        let reads = flow.values.iter().filter_map(|value| match value.expr {
            Expr::Part(whole, at) => Some((whole, Some(at), false)),
            Expr::Read(Reading::Cell, table, key) => match *flow.expr(key) {
                Expr::Whole(at @ 0..8) => Some((table, Some(at), false)),
                _ => Some((table, None, false)),
            },
            Expr::Read(reading, table, _) => Some((table, None, reading == Reading::Length)),
            _ => None,
        });
        let writes = flow.effects.iter().map(|each| (each.table, None, false));
        for (table, position, is_length) in reads.chain(writes) {
            for place in self.sources.places(table) {
                if let Place::Given(var, depth) = place {
                    let level = self.levels.entry((var, depth)).or_default();
                    level.parts = level
                        .parts
                        .max(position.map_or(0, |at| at.min(7) as usize + 1));
                    level.is_list |= position.is_none();
                    level.is_measured |= is_length;
                }
            }
        }
    }

    pub fn is_list(&self, var: Var, depth: usize) -> bool {
        self.levels.get(&(var, depth)).is_some_and(|it| it.is_list)
    }

    /// How many parts the tuples at this depth have. It is 0 if there are none.
    pub fn parts(&self, var: Var, depth: usize) -> usize {
        let level = self.levels.get(&(var, depth)).filter(|it| !it.is_list);
        level.map_or(0, |it| it.parts)
    }

    fn node(&self, source: &Source) -> Option<Node> {
        match source {
            Source::Value(id) if self.sources.flow.is_constant(*id) => None,
            Source::Value(_) => Some(Node::Source(source.clone())),
            Source::Given(var, path) if path.last() == Some(&Slot::Key) => {
                Some(Node::Index(Place::Given(*var, path.len() - 1)))
            }
            Source::Given(var, path) => {
                let slot = |(depth, &slot)| {
                    if self.is_list(*var, depth) {
                        Slot::Any
                    } else {
                        slot
                    }
                };
                let path = path.iter().enumerate().map(slot).collect();
                Some(Node::Source(Source::Given(*var, path)))
            }
        }
    }

    fn root(&self, node: &Node) -> Node {
        let mut node = node;
        while let Some(parent) = self.parents.get(node) {
            node = parent;
        }
        node.clone()
    }

    /// Puts the `values`, and the indices of `table`, into one sort.
    fn unite(&mut self, values: &[Id], table: Option<Id>) {
        let sources = values.iter().flat_map(|&id| self.sources.of(id));
        let places = table.into_iter().flat_map(|id| self.sources.places(id));
        let nodes = sources
            .filter_map(|each| self.node(each))
            .chain(places.map(Node::Index));
        let mut roots = BTreeSet::from_iter(nodes.map(|node| self.root(&node)));
        if let Some(first) = roots.pop_first() {
            self.parents
                .extend(roots.into_iter().map(|root| (root, first.clone())));
        }
    }

    fn find_sorts(&mut self) {
        let (sources, flow) = (self.sources, self.sources.flow);
        let has_keys = |table| sources.is_always(table, Kind::is_map);
        for (id, value) in flow.values.iter().enumerate() {
            match value.expr {
                Expr::Offset(base, _) => self.unite(&[id, base], None),
                Expr::Array(length) => self.unite(&[length], Some(id)),
                // Counters that go in step, as the position and the index of a `forEach` do.
                Expr::Phi(_) if let Some((_, stride)) = flow.stride(id) => {
                    let is_twin = |&other: &Id| {
                        flow.values[other].block == value.block
                            && flow.stride(other).is_some_and(|it| it.1 == stride)
                            && flow.values[other].inputs[0] == value.inputs[0]
                    };
                    self.unite(&Vec::from_iter((0..=id).filter(is_twin)), None);
                }
                // A position that moves by a step from a table, as in `r + dr`.
                Expr::Computed(Arithmetic::Add, ref operands) => {
                    let moves = |&&it: &&Id| sources.of(it).contains(&Source::Value(id));
                    if let Some(&position) = operands.iter().find(moves) {
                        self.unite(&[id, position], None);
                    }
                }
                Expr::Read(Reading::Length, table, _) => self.unite(&[id], Some(table)),
                Expr::Read(Reading::Cell | Reading::Item, table, key) if !flow.is_constant(key) => {
                    self.unite(&[key], Some(table));
                }
                Expr::Read(Reading::Has, table, key) if has_keys(table) => {
                    self.unite(&[key], Some(table));
                }
                _ => {}
            }
        }
        for effect in &flow.effects {
            if let Some(key) = effect.change.key() {
                self.unite(&[key], Some(effect.table));
            }
        }
        for (a, b) in self.comparisons() {
            let is_limit = |id: Id| {
                let is_number = |source: &Source| match source {
                    Source::Given(var, path) => !self.is_list(*var, 0) || path.is_empty(),
                    Source::Value(id) => matches!(flow.expr(*id), Expr::Read(Reading::Length, ..)),
                };
                let base = flow.split(id).0;
                base.is_some_and(|base| sources.of(base).iter().all(is_number))
            };
            if (is_limit(a) || is_limit(b)) && !flow.is_constant(a) && !flow.is_constant(b) {
                self.unite(&[a, b], None);
            }
        }
    }

    /// The two sides of each test that has two.
    pub fn comparisons(&self) -> Vec<(Id, Id)> {
        let blocks = self.sources.flow.blocks.iter();
        let sides = blocks.filter_map(|block| match block.start {
            Start::Branch(Test::Less(a, b) | Test::Equal(a, b), true, _) => Some((a, b)),
            _ => None,
        });
        sides.collect()
    }

    fn index_sort(&self, var: Var, depth: usize) -> Node {
        self.root(&Node::Index(Place::Given(var, depth)))
    }

    /// Whether what is at `path` in an input is used as an index of the same input.
    pub fn leads_back(&self, var: Var, path: &[Slot]) -> bool {
        let node = self.node(&Source::Given(var, path.to_vec()));
        node.is_some_and(|node| self.root(&node) == self.index_sort(var, 0))
    }

    /// Whether it is used as an index or a key of anything.
    pub fn is_index(&self, source: &Source) -> bool {
        let sort = self.node(source).map(|node| self.root(&node));
        let mut indices = self
            .parents
            .keys()
            .filter(|node| matches!(node, Node::Index(_)));
        indices.any(|node| Some(self.root(node)) == sort)
    }

    pub fn are_of_one_sort(&self, a: &Source, b: &Source) -> bool {
        let [a, b] = [a, b].map(|source| self.node(source).map(|node| self.root(&node)));
        a == b
    }

    /// The size that the values from `source` stay below, if they are vertices or positions.
    pub fn limit(&self, source: &Source) -> Option<usize> {
        self.limits.get(&self.root(&self.node(source)?)).copied()
    }

    pub fn piece(&self, source: &Source) -> Piece {
        match source {
            Source::Given(var, path) if self.levels.contains_key(&(*var, path.len())) => {
                Piece::Object
            }
            Source::Given(_, path) if path.is_empty() || self.is_index(source) => Piece::AtLeast(0),
            _ => Piece::Anything,
        }
    }

    fn new_size(&mut self, input: Var, depth: usize, is_total: bool) -> usize {
        let name = &self.sources.code.variables[input].name;
        let name = match depth {
            _ if !self.is_list(input, 0) => name.clone(),
            1 if is_total => format!("items({name})"),
            _ => format!("len({name}{})", "[0]".repeat(depth)),
        };
        self.sizes.push(Size {
            input,
            depth,
            is_total,
            name,
        });
        self.sizes.len() - 1
    }

    /// Whether the code takes the length of a row that a variable picks, or else of a fixed one.
    fn measures_row(&self, var: Var, is_fixed: bool) -> bool {
        let is_wanted = |source: &Source| match source {
            Source::Given(it, path) if let [slot] = path[..] => {
                *it == var && (slot != Slot::Any) == is_fixed
            }
            _ => false,
        };
        self.sources
            .flow
            .values
            .iter()
            .any(|value| match value.expr {
                Expr::Read(Reading::Length, row, _) => self.sources.of(row).iter().any(is_wanted),
                _ => false,
            })
    }

    /// Whether some cell is named by a row and a column when it is written to.
    pub fn writes_cells(&self) -> bool {
        let flow = self.sources.flow;
        flow.effects.iter().any(|effect| {
            let is_row = matches!(flow.expr(effect.table), Expr::Read(Reading::Cell, ..));
            let is_pair = |id: Id| matches!(flow.expr(id), Expr::Tuple(_) | Expr::Computed(..));
            let is_set = self.sources.is_always(effect.table, Kind::is_unique);
            match effect.change.key() {
                Some(key) => is_row || is_pair(key),
                None => is_set && effect.change.value().is_some_and(is_pair),
            }
        })
    }

    /// Whether a loop goes through a list of vertices, and does not just put them all into a queue.
    fn is_swept(&self, var: Var) -> bool {
        let flow = self.sources.flow;
        let is_item = |id: Id| matches!(*flow.expr(id), Expr::Read(Reading::Item, list, _) if *flow.expr(list) == Expr::Input(var));
        let is_pushed = |effect: &Effect| matches!(effect.change, Change::Add(item) if is_item(item) && flow.values[item].block == effect.block);
        (0..flow.values.len()).any(is_item)
            && (self.sources.code.variables[var].is_field || !flow.effects.iter().any(is_pushed))
    }

    fn size_collections(&mut self, entry: &Entry) {
        let mut lists = Vec::from_iter(entry.inputs.iter().copied());
        lists.retain(|&var| self.is_list(var, 0));
        let is_adjacency = |this: &Self, var: Var| {
            let parts =
                (0..this.parts(var, 2)).map(|at| vec![Slot::Any, Slot::Any, Slot::At(at as i64)]);
            let mut items = parts.chain([Slot::Any, Slot::Key].map(|slot| vec![Slot::Any, slot]));
            let has_keys = this.sources.kind(Place::Given(var, 1)).is_map();
            let leads_back =
                |path: Vec<Slot>| this.leads_back(var, &path) && (has_keys || path[1] != Slot::Key);
            this.is_list(var, 1) && this.measures_row(var, false) && items.any(leads_back)
        };
        // A graph or a grid gives its name to a size, before the tables that go with it.
        lists.sort_by_key(|&var| (!is_adjacency(self, var), !self.is_list(var, 1)));
        for var in lists {
            let mut parts = (0..self.parts(var, 1)).map(|at| vec![Slot::Any, Slot::At(at as i64)]);
            if parts.any(|path| self.is_index(&Source::Given(var, path))) {
                let size = self.new_size(var, 0, true);
                self.lengths.insert((var, 0), size);
                self.forms.insert(var, Form::Edges);
                continue;
            }
            let is_lists = is_adjacency(self, var);
            if let Some(size) = self.limit(&Source::Given(var, vec![Slot::Any]))
                && !self.is_list(var, 1)
                && self.is_swept(var)
                && !self.limits.contains_key(&self.index_sort(var, 0))
            {
                self.vertex_lists.insert(var);
                self.limits.insert(self.index_sort(var, 0), size);
            }
            let is_oblong = self.measures_row(var, true) && self.writes_cells();
            for depth in (0..if is_lists { 1 } else { 3 })
                .take_while(|&it| self.is_list(var, it))
                .collect::<Vec<_>>()
            {
                let sort = self.index_sort(var, depth);
                let is_apart = is_oblong && depth == 1 && sort == self.index_sort(var, 0);
                let known = self.limits.get(&sort).copied().filter(|_| !is_apart);
                let size = known.unwrap_or_else(|| self.new_size(var, depth, false));
                self.limits.entry(sort).or_insert(size);
                self.lengths.insert((var, depth), size);
            }
            let form = if is_lists {
                Form::Lists(self.new_size(var, 1, true))
            } else {
                Form::Table
            };
            self.forms.insert(var, form);
        }
    }

    fn size_numbers(&mut self, entry: &Entry) {
        let flow = self.sources.flow;
        let input = |id: Id| match flow.expr(flow.split(id).0?) {
            Expr::Input(var) => Some(*var),
            _ => None,
        };
        let factors = |id: Id| [flow.expr(id).operands(), vec![id]].concat();
        let lengths = flow.values.iter().filter_map(|value| match value.expr {
            Expr::Array(length) => Some(factors(length)),
            _ => None,
        });
        let lengths = BTreeSet::from_iter(lengths.flatten().filter_map(input));
        let mut ends = BTreeSet::new();
        for block in &flow.blocks {
            if let Start::Branch(Test::Less(a, b), ..) = block.start {
                let is_moving = |id: Id| match flow.split(id).0.map(|base| flow.expr(base)) {
                    Some(Expr::Input(_) | Expr::Read(Reading::Length, ..)) | None => false,
                    Some(_) => true,
                };
                ends.extend(input(a).filter(|_| is_moving(b)));
                ends.extend(input(b).filter(|_| !flow.is_constant(a)));
            }
        }
        let sort = |this: &Self, var: Var| this.root(&Node::Source(Source::Given(var, Vec::new())));
        let mut numbers = Vec::from_iter(entry.inputs.iter().copied());
        numbers.retain(|var| lengths.contains(var) || ends.contains(var));
        numbers.sort_by_key(|var| !ends.contains(var));
        for var in numbers {
            let own = sort(self, var);
            let known = self.limits.get(&own).copied().filter(|size| {
                let is_measured = |(level, it): (&(Var, usize), &usize)| {
                    it == size && self.levels[level].is_measured
                };
                let is_only_end = ends.iter().all(|&it| it == var || sort(self, it) != own);
                lengths.contains(&var) || is_only_end && !self.lengths.iter().any(is_measured)
            });
            let size = known.unwrap_or_else(|| self.new_size(var, 0, false));
            self.limits.entry(own).or_insert(size);
            self.numbers.insert(var, size);
        }
    }

    /// The loop that reads the edges of a graph, one on each pass, and the size that counts them.
    pub fn reading_loop(&self) -> Option<(BlockId, usize)> {
        let flow = self.sources.flow;
        let mut reads = (0..flow.values.len())
            .filter(|&id| *flow.expr(id) == Expr::Outside && self.is_index(&Source::Value(id)));
        reads.find_map(|id| {
            let block = flow.values[id].block;
            let guard = flow
                .guard(block)
                .filter(|it| flow.blocks[it.region.entry].region.is_none())?;
            match flow.expr(flow.split(guard.high).0?) {
                Expr::Input(var) => Some((block, *self.numbers.get(var)?)),
                _ => None,
            }
        })
    }

    /// The inputs of a loop such as `for (i = 0; i < degree[u]; i++) … adj[u][i]`.
    pub fn degrees(&self) -> Option<Degrees> {
        let flow = self.sources.flow;
        let cell = |id: Id| match *flow.expr(id) {
            Expr::Read(Reading::Cell, table, key) if let Expr::Input(var) = *flow.expr(table) => {
                self.sources.effects(table).is_empty().then_some((var, key))
            }
            _ => None,
        };
        let mut guards = (0..flow.blocks.len()).filter_map(|block| flow.guard(block));
        guards.find_map(|guard| {
            let (lengths, vertex) = cell(guard.high).filter(|it| !self.is_list(it.0, 1))?;
            flow.values.iter().find_map(|value| match value.expr {
                Expr::Read(Reading::Cell, row, at) if at == guard.counter => {
                    let (rows, _) =
                        cell(row).filter(|it| it.1 == vertex || flow.is_constant(vertex))?;
                    Some(Degrees { lengths, rows })
                }
                _ => None,
            })
        })
    }

    /// Whether it has been taken for a list, but a loop over it gives keys that are then looked up.
    pub fn is_used_as_map(&self, var: Var) -> bool {
        let (sources, flow) = (self.sources, self.sources.flow);
        let variable = &sources.code.variables[var];
        if variable.declared.kind().is_some() || variable.shape.kind() != Some(Kind::List) {
            return false;
        }
        let is_input = |id: Id| sources.places(id).contains(&Place::Given(var, 0));
        let is_searched = |value: &Value| matches!(value.expr, Expr::Read(Reading::Has, table, _) if is_input(table));
        let is_key = self.is_index(&Source::Given(var, vec![Slot::Any]));
        self.is_list(var, 1) && (is_key || flow.values.iter().any(is_searched))
    }
}
