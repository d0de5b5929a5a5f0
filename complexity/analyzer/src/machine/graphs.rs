//! Graphs and grids as input: for each layout and each size, one input of that size.

use super::code::Var;
use super::value::Value;
use crate::library::Kind;

/// Where the edges are, or what the cells hold. A search starts at vertex 0, or at the first corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// A path through all the vertices, and more edges forward. No cycle is odd or directed.
    Path,
    /// An edge from the start to every vertex, and the others as in a path.
    Star,
    /// Edges from each vertex to the next few, round a ring. In a matrix, to all.
    Ring,
    /// No edge touches the start.
    Isolated,
    /// A path, with an edge from the start to itself. The start is also the target.
    Loop,
    /// The same edges as a path has. Each gives its end a shorter distance than those before it did.
    Detours,
    /// The usual cell, the first, and those at the far corner.
    Cells([i64; 3]),
}

/// What an input is. Each `usize` but those of `parts` is the place of a size in [`Graph::sizes`].
#[derive(Clone, Debug)]
pub(crate) enum Role {
    Size(usize),
    Start,
    /// A vertex that is looked for, among this many.
    Target(usize),
    /// A number that is compared with the cells, or else one that is stored in them.
    Cell {
        is_stored: bool,
    },
    Other,
    Tuple(Vec<Role>),
    /// `parts` says which parts of an edge are vertices. It is empty if an edge is just one.
    Lists {
        kinds: [Kind; 2],
        vertices: usize,
        edges: usize,
        parts: Vec<bool>,
    },
    Edges {
        vertices: Option<usize>,
        edges: usize,
        parts: Vec<bool>,
    },
    /// The length of each row of that other input.
    Lengths(Var, Box<Role>),
    Matrix(usize),
    Grid([usize; 2]),
    /// One value in every cell.
    Table {
        kind: Kind,
        lengths: Vec<usize>,
        item: Value,
    },
    /// The first vertices, in order.
    Vertices(Kind, usize),
    Empty(Kind),
}

/// The edges that a program reads as it runs.
#[derive(Clone, Debug)]
pub(crate) struct Read {
    /// How many other numbers it reads first.
    pub before: usize,
    pub vertices: Option<usize>,
    pub edges: usize,
    /// Which of the numbers of an edge are vertices.
    pub parts: Vec<bool>,
}

/// One of the lengths or counts in an input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dimension {
    /// Its letter in the bound. One that has none follows the largest.
    pub letter: Option<usize>,
    pub counts_edges: bool,
    /// Whether lists of this length have one more place, for code that counts from 1.
    pub has_spare: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Graph {
    pub roles: Vec<(Var, Role)>,
    pub sizes: Vec<Dimension>,
    /// The constants that the code compares cells with.
    pub cells: Vec<i64>,
    /// Otherwise every weight is 0.
    pub has_weights: bool,
    pub read: Option<Read>,
    /// The first row and column of a grid.
    pub base: usize,
}

/// On average, where all the sizes grow together.
const EDGES_AT_A_VERTEX: u64 = 4;

impl Layout {
    pub fn described(self) -> String {
        let cell = |value: i64| match value {
            32..127 => format!("{value} (`{}`)", value as u8 as char),
            _ => value.to_string(),
        };
        match self {
            Layout::Path => {
                "a path leads through the graph, and the other edges all go forward".into()
            }
            Layout::Detours => {
                "each edge gives a shorter way to its end than the edges before it".into()
            }
            Layout::Star => "the first vertex has an edge to each of the others".into(),
            Layout::Ring => "each vertex has edges to those after it, round a ring".into(),
            Layout::Isolated => "no edge touches the first vertex".into(),
            Layout::Loop => {
                "the first vertex has an edge to itself, and is the one that is looked for".into()
            }
            Layout::Cells([usual, first, _]) if first != usual => {
                format!(
                    "the first cell is {} and the others are {}",
                    cell(first),
                    cell(usual)
                )
            }
            Layout::Cells([usual, _, last]) if last != usual => {
                format!(
                    "the cells are {}, but {} at the far corner",
                    cell(usual),
                    cell(last)
                )
            }
            Layout::Cells([usual, ..]) => format!("every cell is {}", cell(usual)),
        }
    }

    /// That many edges between that many vertices. Where there are too few pairs, some come twice.
    fn edges(self, vertices: usize, count: usize) -> Vec<(usize, usize)> {
        let first = if self == Layout::Isolated { 2 } else { 0 };
        let gaps = (1..vertices).step_by(2);
        let forward =
            gaps.flat_map(|gap| (first..vertices - gap).map(move |from| (from, from + gap)));
        let opening = match self {
            Layout::Star => Vec::from_iter((1..vertices).map(|to| (0, to))),
            Layout::Loop => vec![(0, 0)],
            Layout::Ring => {
                let round = |gap| (0..vertices).map(move |from| (from, (from + gap) % vertices));
                (1..vertices).flat_map(round).take(count).collect()
            }
            _ => Vec::new(),
        };
        opening
            .into_iter()
            .chain(forward.cycle())
            .take(count)
            .collect()
    }
}

fn whole(number: usize) -> Value {
    Value::Whole(number as i64)
}

/// A map gets the positions of the items as its keys.
fn given(kind: Kind, items: impl Iterator<Item = Value>) -> Value {
    super::inputs::input(kind, (0..).zip(items))
}

impl Graph {
    fn has(&self, wanted: fn(&Role) -> bool) -> bool {
        self.roles.iter().any(|each| wanted(&each.1))
    }

    pub fn has_edges(&self) -> bool {
        self.read.is_some()
            || self.has(|role| {
                matches!(
                    role,
                    Role::Lists { .. } | Role::Edges { .. } | Role::Matrix(_)
                )
            })
    }

    pub fn has_cells(&self) -> bool {
        self.has(|role| matches!(role, Role::Grid(_)))
    }

    /// The plainest come first.
    pub fn layouts(&self) -> Vec<Layout> {
        use Layout::*;
        if !self.has_cells() || self.has_edges() {
            return vec![Path, Star, Isolated, Loop, Ring];
        }
        let values = || self.cells.iter().copied();
        let others = |usual: i64| values().filter(move |&other| other != usual);
        let first = values().flat_map(|usual| others(usual).map(move |it| [usual, it, usual]));
        let last = values().flat_map(|usual| others(usual).map(move |it| [usual, usual, it]));
        values()
            .map(|usual| [usual; 3])
            .chain(first)
            .chain(last)
            .map(Cells)
            .collect()
    }

    /// The values of the letters, with several edges to a vertex.
    pub fn scaled(&self, letters: &[u64]) -> Vec<u64> {
        let mut letters = letters.to_vec();
        let edges = self.sizes.iter().filter(|size| size.counts_edges);
        for letter in edges.filter_map(|size| size.letter) {
            letters[letter] *= EDGES_AT_A_VERTEX;
        }
        letters
    }

    /// The value of each input, and the numbers that are read, where the letters have these values.
    pub fn inputs(
        &self,
        layout: Layout,
        letters: &[u64],
        otherwise: u64,
    ) -> (Vec<(Var, Value)>, Vec<i64>) {
        let plain = self.sizes.iter().filter(|size| !size.counts_edges);
        let largest = plain.filter_map(|size| Some(letters[size.letter?])).max();
        let largest = largest.unwrap_or(otherwise);
        let value = |size: &Dimension| match size.letter {
            Some(letter) => letters[letter],
            None if size.counts_edges => largest * EDGES_AT_A_VERTEX,
            None => largest,
        };
        let sizes = Vec::from_iter(self.sizes.iter().map(|size| value(size) as usize));
        let each = self
            .roles
            .iter()
            .map(|(var, role)| (*var, self.value(role, layout, &sizes)));
        let mut numbers = Vec::new();
        if let Some(Read {
            before,
            vertices,
            edges,
            parts,
        }) = self.read.clone()
        {
            let list = self.value(
                &Role::Edges {
                    vertices,
                    edges,
                    parts,
                },
                layout,
                &sizes,
            );
            let edges = list.items().into_iter().flatten();
            numbers.resize(before, 0);
            numbers.extend(
                edges
                    .flat_map(|edge| edge.items())
                    .flatten()
                    .map(|part| part.whole()),
            );
        }
        (each.collect(), numbers)
    }

    fn value(&self, role: &Role, layout: Layout, sizes: &[usize]) -> Value {
        let room = |size: usize| sizes[size] + usize::from(self.sizes[size].has_spare);
        // No edge leads to a target, so that the search for it goes everywhere.
        let has_target = self.has(|role| matches!(role, Role::Target(_)));
        let edges =
            |vertices: usize, count| layout.edges(vertices - usize::from(has_target), count);
        let has_weights = self.has_weights || layout == Layout::Detours;
        let weight = |from: usize, to: usize| match to - from.min(to) {
            _ if !has_weights => whole(0),
            1 => whole(1),
            // With the way to `from`, this falls by 1 from each vertex to the next.
            _ => whole(4 * sizes.iter().sum::<usize>() - 2 * from),
        };
        let edge = |parts: &[bool], ends: &[usize], weight: Value| {
            let mut ends = ends.iter().cycle().map(|&end| whole(end));
            let part = |&is_vertex: &bool| is_vertex.then(|| ends.next()).flatten();
            Value::collection(
                Kind::List,
                parts
                    .iter()
                    .map(part)
                    .map(|part| part.unwrap_or(weight.clone())),
            )
        };
        let [usual, first, last] = match layout {
            Layout::Cells(cells) => cells,
            _ => [1; 3],
        };
        match role {
            Role::Size(size) => whole(sizes[*size]),
            Role::Start if self.has_cells() => whole(self.base),
            Role::Start => whole(0),
            Role::Target(_) if layout == Layout::Loop => whole(0),
            Role::Target(size) => whole(sizes[*size] - 1),
            Role::Cell { is_stored } => Value::Whole(usual ^ i64::from(*is_stored)),
            Role::Other => whole(8 * sizes.iter().product::<usize>() + 1),
            Role::Tuple(parts) => given(
                Kind::List,
                parts.iter().map(|part| self.value(part, layout, sizes)),
            ),
            Role::Lists {
                kinds,
                vertices,
                edges: count,
                parts,
            } => {
                let mut rows = vec![Vec::new(); room(*vertices)];
                for (from, to) in edges(sizes[*vertices], sizes[*count]) {
                    let item = match parts[..] {
                        _ if kinds[1].is_map() => weight(from, to),
                        [] => whole(to),
                        _ => edge(parts, &[to], weight(from, to)),
                    };
                    rows[from].push((to as i64, item));
                }
                let row = |items: Vec<_>| super::inputs::input(kinds[1], items.into_iter());
                given(kinds[0], rows.into_iter().map(row))
            }
            Role::Edges {
                vertices,
                edges: count,
                parts,
            } => {
                let fewest = (sizes[*count] / EDGES_AT_A_VERTEX as usize).max(4);
                let all = edges(vertices.map_or(fewest, |size| sizes[size]), sizes[*count]);
                given(
                    Kind::List,
                    all.into_iter()
                        .map(|(from, to)| edge(parts, &[from, to], weight(from, to))),
                )
            }
            Role::Lengths(_, rows) => {
                let rows = self
                    .value(rows, layout, sizes)
                    .items()
                    .into_iter()
                    .flatten();
                given(Kind::List, rows.map(|row| whole(row.len().unwrap_or(0))))
            }
            Role::Matrix(size) => {
                let (count, mut rows) = (sizes[*size], vec![vec![0; room(*size)]; room(*size)]);
                let share = if layout == Layout::Ring { 1 } else { 4 };
                for (from, to) in edges(count, count * count / share) {
                    rows[from][to] = 1;
                }
                let row = |row: Vec<usize>| given(Kind::List, row.into_iter().map(whole));
                given(Kind::List, rows.into_iter().map(row))
            }
            Role::Grid(lengths) => {
                let [rows, cols] = lengths.map(room);
                let far = sizes[lengths[0]] + sizes[lengths[1]] + 2 * self.base - 3;
                let cell = |row: usize, col: usize| match row + col {
                    _ if (row, col) == (self.base, self.base) => first,
                    steps if steps == far => last,
                    _ => usual,
                };
                let row = |row| {
                    given(
                        Kind::List,
                        (0..cols).map(|col| Value::Whole(cell(row, col))),
                    )
                };
                given(Kind::List, (0..rows).map(row))
            }
            Role::Table {
                kind,
                lengths,
                item,
            } => match &lengths[..] {
                [] => item.clone(),
                [length, inner @ ..] => {
                    let (lengths, item) = (inner.to_vec(), item.clone());
                    let row = Role::Table {
                        kind: Kind::List,
                        lengths,
                        item,
                    };
                    given(
                        *kind,
                        (0..room(*length)).map(|_| self.value(&row, layout, sizes)),
                    )
                }
            },
            Role::Vertices(kind, size) => given(*kind, (0..sizes[*size]).map(whole)),
            Role::Empty(kind) => Value::collection(*kind, []),
        }
    }
}
