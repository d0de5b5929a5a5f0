//! Says what the trials must give for each input.

use std::collections::BTreeSet;

use complexity_syntax::tree::Language;

use super::counts::Counts;
use super::flow::{BlockId, Expr, HUGE, Id, Reading, Test};
use super::inputs::Form;
use super::ranges::Piece;
use super::sources::{Place, Slot, Source};
use super::walk::Degrees;
use crate::entry::Entry;
use crate::library::Kind;
use crate::machine::Value;
use crate::machine::code::Var;
use crate::machine::graphs::{Dimension, Graph, Read, Role};

/// How many of the constants that cells are compared with are tried.
const CONSTANTS_TRIED: usize = 3;

impl Counts<'_> {
    /// `letters` has the size that each letter stands for.
    pub fn graph(&self, entry: &Entry, letters: &[usize], degrees: Option<Degrees>) -> Graph {
        let inputs = self.inputs;
        let dimension = |size: usize| {
            let mut lengths = inputs.lengths.iter().filter(|each| *each.1 == size);
            Dimension {
                letter: letters.iter().position(|&other| other == size),
                counts_edges: inputs.sizes[size].is_total,
                has_spare: lengths.all(|(level, _)| !inputs.levels[level].is_measured),
            }
        };
        let role = |var: Var| match degrees {
            Some(degrees) if degrees.lengths == var => {
                Role::Lengths(degrees.rows, Box::new(self.role(degrees.rows)))
            }
            _ => self.role(var),
        };
        let roles = Vec::from_iter(entry.inputs.iter().map(|&var| (var, role(var))));
        let is_cell = |id: Id| {
            let is_grid = |var: Var| {
                roles
                    .iter()
                    .any(|it| it.0 == var && matches!(it.1, Role::Grid(_)))
            };
            self.sources
                .places(id)
                .iter()
                .any(|place| matches!(*place, Place::Given(var, 2) if is_grid(var)))
        };
        let sides = inputs
            .comparisons()
            .into_iter()
            .flat_map(|(a, b)| [(a, b), (b, a)]);
        let constants =
            sides.filter_map(|(cell, other)| self.flow.constant(other).filter(|_| is_cell(cell)));
        let constants = BTreeSet::from_iter(constants);
        let mut cells = Vec::from_iter(constants.into_iter().rev().take(CONSTANTS_TRIED));
        // One value that the code does not name, or both truth values.
        let other = cells.last().map_or(1, |&least| least ^ 1);
        for value in [other, other ^ 1] {
            cells.extend((!cells.contains(&value)).then_some(value));
        }
        let reads = |block: BlockId, wanted: fn(&BlockId, &BlockId) -> bool| {
            let is_read = move |&id: &Id| {
                *self.flow.expr(id) == Expr::Outside && wanted(&self.flow.values[id].block, &block)
            };
            (0..self.flow.values.len())
                .filter(is_read)
                .map(Source::Value)
        };
        let read = inputs.reading_loop().map(|(block, edges)| Read {
            before: reads(block, BlockId::lt).count(),
            vertices: reads(block, BlockId::eq).find_map(|it| inputs.limit(&it)),
            edges,
            parts: reads(block, BlockId::eq)
                .map(|it| inputs.is_index(&it))
                .collect(),
        });
        Graph {
            read,
            roles,
            sizes: (0..inputs.sizes.len()).map(dimension).collect(),
            cells,
            // A run keeps every heap in its language's usual order, which does no harm where all weights are 0.
            has_weights: !entry.types.has_ordered_heap && entry.types.least_first_by.is_none(),
            base: usize::from(self.sources.code.language == Language::Pseudocode),
        }
    }

    fn role(&self, var: Var) -> Role {
        let inputs = self.inputs;
        let kind = |depth: usize| self.sources.kind(Place::Given(var, depth));
        let lengths =
            Vec::from_iter((0..3).map_while(|depth| inputs.lengths.get(&(var, depth)).copied()));
        let parts = |outer: &[Slot]| {
            let paths = (0..inputs.parts(var, outer.len()))
                .map(|at| [outer, &[Slot::At(at as i64)]].concat());
            Vec::from_iter(paths)
        };
        match (inputs.forms.get(&var), &lengths[..]) {
            (Some(&Form::Lists(edges)), &[vertices]) => Role::Lists {
                kinds: [kind(0), kind(1)],
                vertices,
                edges,
                parts: parts(&[Slot::Any; 2])
                    .iter()
                    .map(|path| inputs.leads_back(var, path))
                    .collect(),
            },
            (Some(Form::Edges), &[edges]) => {
                let parts = Vec::from_iter(
                    parts(&[Slot::Any])
                        .into_iter()
                        .map(|path| Source::Given(var, path)),
                );
                let first = parts.iter().find(|part| inputs.is_index(part));
                let is_vertex =
                    |part| first.is_some_and(|first| inputs.are_of_one_sort(first, part));
                Role::Edges {
                    vertices: first.and_then(|first| inputs.limit(first)),
                    edges,
                    parts: parts
                        .iter()
                        .map(|part| is_vertex(part) || inputs.is_index(part))
                        .collect(),
                }
            }
            (Some(_), _) => self.table(var, lengths),
            _ if inputs.parts(var, 0) > 0 => Role::Tuple(
                parts(&[])
                    .into_iter()
                    .map(|path| self.number(&Source::Given(var, path)))
                    .collect(),
            ),
            _ if let Some(&size) = inputs.numbers.get(&var) => Role::Size(size),
            _ if let Some(kind @ Kind::List) = self.sources.code.variables[var].declared.kind() => {
                Role::Empty(kind)
            }
            _ => self.number(&Source::Given(var, Vec::new())),
        }
    }

    /// Whether the input is a table of marks.
    pub fn holds_marks(&self, var: Var) -> bool {
        let mut tables = self.onces.iter().map(|once| once.cell.tables[0]);
        tables.any(|table| self.sources.places(table).contains(&Place::Given(var, 0)))
    }

    fn table(&self, var: Var, lengths: Vec<usize>) -> Role {
        let (inputs, kind) = (self.inputs, self.sources.kind(Place::Given(var, 0)));
        let is_board =
            |&other: &Var| other != var && inputs.is_list(other, 1) && !self.holds_marks(other);
        let is_marks = self.holds_marks(var);
        match lengths[..] {
            [rows, cols] if !is_marks || !inputs.forms.keys().any(is_board) => {
                let has_pairs = self.onces.iter().any(|once| {
                    let is_pair = |&key: &Id| {
                        matches!(self.flow.expr(key), Expr::Tuple(_) | Expr::Computed(..))
                    };
                    once.cell.keys.len() > 1 || once.cell.keys.iter().any(is_pair)
                });
                if rows == cols && !has_pairs {
                    Role::Matrix(rows)
                } else {
                    Role::Grid([rows, cols])
                }
            }
            [size]
                if !is_marks
                    && self
                        .sources
                        .effects_on(Place::Given(var, 0))
                        .next()
                        .is_none()
                    && inputs.is_index(&Source::Given(var, vec![Slot::Any])) =>
            {
                Role::Vertices(kind, size)
            }
            _ => match self.blank(var, is_marks) {
                Some(item) if !kind.is_unique() || kind.is_map() => Role::Table {
                    kind,
                    lengths,
                    item,
                },
                _ => Role::Empty(kind),
            },
        }
    }

    /// What a table that is given starts with. `None` if it starts empty.
    fn blank(&self, var: Var, is_marks: bool) -> Option<Value> {
        let is_own = |table: Id| {
            self.sources
                .places(table)
                .iter()
                .any(|it| matches!(*it, Place::Given(other, _) if other == var))
        };
        let onces = self.onces.iter().filter(|once| is_own(once.cell.row()));
        let Some(blank) = onces.flat_map(|once| &once.blanks).next() else {
            let grows = self
                .sources
                .effects_on(Place::Given(var, 0))
                .any(|it| it.change.key().is_none());
            return (!grows).then_some(Value::Whole((!is_marks).into()));
        };
        if matches!(self.flow.expr(blank.read), Expr::Read(Reading::Has, ..)) {
            return None;
        }
        let named = blank.tests.iter().find_map(|&(test, holds)| match test {
            Test::Equal(_, other) if holds && *self.flow.expr(other) == Expr::Null => {
                Some(Value::Null)
            }
            Test::Equal(_, other) if holds => Some(match self.flow.constant(other)? {
                huge if huge > HUGE * HUGE => Value::Real(f64::INFINITY),
                other => Value::Whole(other),
            }),
            _ => None,
        });
        let plain = [0, -1, 1]
            .into_iter()
            .find(|&it| !blank.excludes(Piece::of(it), self.ranges));
        named.or(plain.map(Value::Whole))
    }

    fn number(&self, source: &Source) -> Role {
        let (flow, inputs) = (self.flow, self.inputs);
        let is_from = |id: Id| self.sources.of(id).contains(source);
        let is_stored = flow
            .effects
            .iter()
            .any(|it| it.change.value().is_some_and(is_from));
        let is_key = flow
            .effects
            .iter()
            .any(|it| it.change.key().is_some_and(is_from));
        let is_compared = inputs.comparisons().into_iter().any(|(a, b)| {
            [(a, b), (b, a)].iter().any(|&(it, other)| {
                is_from(it)
                    && !flow.is_constant(other)
                    && !matches!(flow.expr(other), Expr::Read(Reading::Length, ..))
            })
        });
        let is_cell =
            |&var: &Var| inputs.are_of_one_sort(source, &Source::Given(var, vec![Slot::Any; 2]));
        let mut boards = inputs
            .forms
            .iter()
            .filter(|each| *each.1 == Form::Table)
            .map(|each| each.0);
        let is_moved = flow
            .values
            .iter()
            .any(|it| it.expr.operands().into_iter().any(is_from));
        match inputs.limit(source) {
            Some(size) if is_compared && !is_stored && !is_key && !is_moved => Role::Target(size),
            Some(_) => Role::Start,
            None if inputs.is_index(source) => Role::Start,
            None if boards.any(is_cell) => Role::Cell { is_stored },
            None if is_stored => Role::Start,
            None => Role::Other,
        }
    }

    /// The sites of the tests that find a cell blank. The constant in one is no threshold.
    pub fn blank_tests(&self) -> BTreeSet<usize> {
        let tests = self
            .onces
            .iter()
            .flat_map(|once| &once.blanks)
            .flat_map(|blank| &blank.tests);
        let tests = BTreeSet::from_iter(
            tests
                .map(|each| each.0)
                .filter(|it| !matches!(it, Test::Less(..))),
        );
        let sites = self
            .flow
            .blocks
            .iter()
            .filter_map(|block| match block.start {
                super::flow::Start::Branch(test, _, site) => tests.contains(&test).then_some(site),
                _ => None,
            });
        sites.collect()
    }
}
