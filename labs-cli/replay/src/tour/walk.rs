//! Follows a search step by step, and records the neighbors that it has not tried.

use super::graph::{Graph, Hop};
use crate::board::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    Onto(Cell),
    Back,
}

pub(super) struct Walk<'a> {
    graph: &'a Graph,
    pub path: Vec<Cell>,
    /// For each square of the path, a bit for each direction that was tried from it.
    tried: Vec<u8>,
    /// How often each cell is on the path.
    visits: Vec<u32>,
}

impl<'a> Walk<'a> {
    pub fn new(graph: &'a Graph) -> Walk<'a> {
        Walk {
            graph,
            path: Vec::new(),
            tried: Vec::new(),
            visits: vec![0; graph.board.cells()],
        }
    }

    pub fn take(&mut self, step: Step) {
        match step {
            Step::Onto(cell) => {
                if let (Some(hop), Some(tried)) = (self.hop_to(cell), self.tried.last_mut()) {
                    *tried |= 1 << hop.direction;
                }
                self.path.push(cell);
                self.tried.push(0);
                self.visits[cell.index()] += 1;
            }
            Step::Back => {
                self.tried.pop();
                if let Some(cell) = self.path.pop() {
                    self.visits[cell.index()] -= 1;
                }
            }
        }
    }

    pub fn is_on_path(&self, cell: Cell) -> bool {
        self.visits[cell.index()] > 0
    }

    /// The hop from the end of the path to `cell`, if there is one.
    pub fn hop_to(&self, cell: Cell) -> Option<Hop> {
        self.graph.hop(*self.path.last()?, cell)
    }

    /// The hops from the end of the path to squares that are not on it.
    pub fn free_neighbors(&self) -> impl Iterator<Item = Hop> {
        let hops = self
            .path
            .last()
            .map_or(&[][..], |&at| self.graph.hops_from(at));
        hops.iter().copied().filter(|hop| !self.is_on_path(hop.to))
    }

    /// Those of them that have not been taken since the path last came here.
    pub fn untried(&self) -> impl Iterator<Item = Hop> {
        let tried = self.tried.last().copied().unwrap_or(0);
        self.free_neighbors()
            .filter(move |hop| tried & (1 << hop.direction) == 0)
    }
}
