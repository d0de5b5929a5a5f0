//! Builds the [`Flow`] of an entry: its branches and loops. `calls` and `steps` do the rest.
//!
//! What a region changes, and which routines call themselves, is guessed. A walk that finds more is
//! thrown away, and the next one starts with that knowledge.

use std::collections::{BTreeMap, BTreeSet};

use complexity_syntax::Span;

use super::calls::Recursion;
use super::flow::{
    Assignment, Block, BlockId, Expr, Fact, Flow, Id, Reading, Region, RegionId, Start, Test,
};
use crate::entry::Entry;
use crate::machine::code::{Action, Code, Label, RoutineId, Step, TOP, Var, flatten};

const MAX_WALKS: usize = 12;
const MAX_BLOCKS: usize = 600;
const MAX_STEPS: usize = 20_000;
const MAX_NESTING: usize = 120;
/// Paths that hold different truth values are kept apart, up to this many.
const MAX_PATHS: usize = 6;

#[derive(Clone, Default)]
pub(super) struct Path {
    pub block: BlockId,
    /// A variable that is missing is null.
    pub variables: BTreeMap<Var, Id>,
    /// What each of these reads would give if it were made again.
    pub current: BTreeMap<(Reading, Id, Id), Id>,
}

/// An input that holds the length of each row of another, as C's arrays need.
#[derive(Clone, Copy)]
pub(super) struct Degrees {
    pub lengths: Var,
    pub rows: Var,
}

pub(super) type Jumps = Vec<(Label, Path)>;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Guesses {
    pub recursive: BTreeSet<RoutineId>,
    /// The variables that change in the region at each site.
    varying: BTreeSet<(usize, Var)>,
    /// Those that a loop assigns to, but only the value that they have.
    steady: BTreeSet<(usize, Var)>,
}

pub(super) struct Walker<'c> {
    pub code: &'c Code,
    pub flow: Flow,
    pub degrees: Option<Degrees>,
    pub guesses: Guesses,
    pub running: Vec<RoutineId>,
    pub recursions: Vec<Recursion>,
    region: Option<RegionId>,
    steps: usize,
    nesting: usize,
}

/// `None` if some step is not supported.
pub(super) fn flow_of(code: &Code, entry: &Entry, degrees: Option<Degrees>) -> Option<Flow> {
    let mut guesses = Guesses::default();
    for _ in 0..MAX_WALKS {
        let mut walker = Walker {
            code,
            flow: Flow::default(),
            degrees,
            guesses: guesses.clone(),
            running: Vec::new(),
            recursions: Vec::new(),
            region: None,
            steps: 0,
            nesting: 0,
        };
        let outcome = walker.walk(entry);
        if walker.guesses == guesses {
            return outcome.map(|()| walker.flow);
        }
        guesses = walker.guesses;
    }
    None
}

impl Walker<'_> {
    fn walk(&mut self, entry: &Entry) -> Option<()> {
        self.flow.blocks.push(Block::default());
        let mut path = Path::default();
        for &input in &entry.inputs {
            let value = self.flow.pure(Expr::Input(input));
            self.flow.values[value].name = Some(input);
            path.variables.insert(input, value);
        }
        let mut paths = self.follow(&self.code.defaults, vec![path], &mut Vec::new())?;
        if entry.routine != TOP {
            paths = self.follow(&self.code.setup, paths, &mut Vec::new())?;
        }
        let mut path = self.joined(paths)?;
        self.go_on(&mut path, Start::Join);
        self.flow.first = path.block;
        let ends = self.enter(entry.routine, usize::MAX, path)?;
        self.flow.ends.extend(ends.iter().map(|end| end.block));
        Some(())
    }

    pub fn get(&mut self, path: &Path, var: Var) -> Id {
        let known = path.variables.get(&var).copied();
        known.unwrap_or_else(|| self.flow.pure(Expr::Null))
    }

    fn set(&mut self, path: &mut Path, var: Var, new: Id) {
        if !self.code.variables[var].name.is_empty() {
            let (block, old) = (path.block, self.get(path, var));
            self.flow.values[new].name.get_or_insert(var);
            let assignment = Assignment {
                block,
                var,
                old,
                new,
            };
            self.flow.assignments.push(assignment);
        }
        path.variables.insert(var, new);
    }

    /// Moves `path` on to a new block.
    pub fn go_on(&mut self, path: &mut Path, start: Start) {
        let mut block = Block {
            start,
            region: self.region,
            from: vec![path.block],
            next: Vec::new(),
            ..self.flow.blocks[path.block].clone()
        };
        match start {
            Start::Branch(test, holds, _) => block.facts.push(Fact::Outcome(test, holds)),
            Start::Join => {}
            Start::Head | Start::Exit(_) | Start::Return => {
                (block.recent, block.is_early) = (Vec::new(), start == Start::Head);
                path.current.clear();
            }
        }
        path.block = self.flow.blocks.len();
        self.flow.blocks.push(block);
    }

    /// The same, where the old block surely leads to one of those that are made this way.
    pub fn branch(&mut self, mut path: Path, start: Start) -> Path {
        let next = self.flow.blocks.len();
        self.flow.blocks[path.block].next.push(next);
        self.go_on(&mut path, start);
        path
    }

    pub fn follow(
        &mut self,
        body: &[Step],
        mut paths: Vec<Path>,
        jumps: &mut Jumps,
    ) -> Option<Vec<Path>> {
        for step in body {
            self.steps += paths.len();
            let is_too_large = self.steps > MAX_STEPS || self.flow.blocks.len() > MAX_BLOCKS;
            if is_too_large || self.nesting > MAX_NESTING {
                return None;
            }
            if paths.is_empty() {
                break;
            }
            self.nesting += 1;
            paths = match &step.action {
                Action::Block(label, inner) => self.block(step, *label, inner, paths, jumps)?,
                Action::Loop(inner) => {
                    let path = self.joined(paths)?;
                    self.walk_loop(step, inner, path, jumps)?;
                    Vec::new()
                }
                _ => {
                    let mut after = Vec::new();
                    for path in paths {
                        after.extend(self.step(step, path, jumps)?);
                    }
                    after
                }
            };
            self.nesting -= 1;
        }
        Some(paths)
    }

    fn step(&mut self, step: &Step, mut path: Path, jumps: &mut Jumps) -> Option<Vec<Path>> {
        match &step.action {
            Action::Set(var, operand) => {
                let value = self.operand(&path, operand);
                self.set(&mut path, *var, value);
            }
            Action::Apply(var, primitive, operands) => {
                let value = self.apply(&mut path, step, *primitive, operands)?;
                self.set(&mut path, *var, value);
            }
            Action::JumpIf(test, outcome, label) => {
                let mut passed = Vec::new();
                for (path, holds) in self.outcomes(path, test, step) {
                    if holds == *outcome {
                        jumps.push((*label, path));
                    } else {
                        passed.push(path);
                    }
                }
                return Some(passed);
            }
            Action::Jump(label) => {
                jumps.push((*label, path));
                return Some(Vec::new());
            }
            Action::Exit => {
                self.flow.ends.push(path.block);
                return Some(Vec::new());
            }
            Action::Call(call) => return self.call(step, call, path),
            Action::Stop(_) | Action::Block(..) | Action::Loop(_) => return None,
        }
        Some(vec![path])
    }

    fn block(
        &mut self,
        step: &Step,
        label: Label,
        body: &[Step],
        paths: Vec<Path>,
        jumps: &mut Jumps,
    ) -> Option<Vec<Path>> {
        let mut inner = Vec::new();
        let mut ends = self.follow(body, paths, &mut inner)?;
        let left = inner.extract_if(.., |jump| jump.0 == label);
        ends.extend(left.map(|jump| jump.1));
        jumps.append(&mut inner);
        if ends.len() < 2 {
            return Some(ends);
        }
        // A test of such a value may follow, as it does after a function that checks a cell.
        let mut groups: BTreeMap<Vec<(Var, Id)>, Vec<Path>> = BTreeMap::new();
        for mut end in ends {
            end.variables.retain(|&var, _| self.is_live(var, step));
            let flags = end.variables.iter().filter(|&(&var, &value)| {
                self.code.variables[var].name.is_empty() && self.flow.is_constant(value)
            });
            let flags = flags.map(|(&var, &value)| (var, value)).collect();
            groups.entry(flags).or_default().push(end);
        }
        if groups.len() > MAX_PATHS {
            return Some(vec![self.joined(groups.into_values().flatten().collect())?]);
        }
        groups.into_values().map(|all| self.joined(all)).collect()
    }

    fn is_live(&self, var: Var, step: &Step) -> bool {
        let variable = &self.code.variables[var];
        let is_own = Some(&variable.owner) == self.running.last();
        !is_own || variable.is_shared || step.live.contains(&var)
    }

    /// One path that stands for all of them.
    fn joined(&mut self, mut others: Vec<Path>) -> Option<Path> {
        let last = others.pop()?;
        let mut joined = last.clone();
        if others.is_empty() {
            return Some(joined);
        }
        self.go_on(&mut joined, Start::Join);
        let (earlier, block) = self.flow.blocks.split_at_mut(joined.block);
        for other in &others {
            let (block, theirs) = (&mut block[0], &earlier[other.block]);
            block.from.push(other.block);
            block.facts.retain(|fact| theirs.facts.contains(fact));
            block.recent.retain(|read| theirs.recent.contains(read));
            block.is_early &= theirs.is_early;
            (joined.current).retain(|read, value| other.current.get(read) == Some(value));
        }
        others.push(last);
        let vars = others
            .iter()
            .flat_map(|path| path.variables.keys().copied());
        for var in BTreeSet::from_iter(vars) {
            let inputs =
                Vec::from_iter(others.iter().map(|path| (path.block, self.get(path, var))));
            if inputs.iter().any(|input| input.1 != inputs[0].1) {
                let phi = self.phi(&mut joined, var);
                self.flow.values[phi].inputs = inputs;
            }
        }
        Some(joined)
    }

    fn phi(&mut self, path: &mut Path, var: Var) -> Id {
        let phi = self.flow.define(Expr::Phi(var), path.block);
        let is_named = (self.code.variables.get(var)).is_some_and(|it| !it.name.is_empty());
        self.flow.values[phi].name = is_named.then_some(var);
        path.variables.insert(var, phi);
        phi
    }

    /// Starts a region in which `varying` change, and gives the path at its head.
    pub fn open(&mut self, entry: &Path, span: &Span, varying: &[Var]) -> (RegionId, Path) {
        let is_nonempty = |(&(reading, table, _), &length): (&(Reading, Id, Id), &Id)| {
            let has_item = self.flow.least(length, entry.block) > Some(0);
            (reading == Reading::Length && has_item).then_some(table)
        };
        let (id, mut head) = (self.flow.regions.len(), entry.clone());
        let region = Region {
            span: span.clone(),
            is_recursion: false,
            is_library: false,
            entry: entry.block,
            head: self.flow.blocks.len(),
            last: usize::MAX,
            again: Vec::new(),
            ends: Vec::new(),
            nonempty: entry.current.iter().filter_map(is_nonempty).collect(),
        };
        self.flow.regions.push(region);
        self.region = Some(id);
        self.go_on(&mut head, Start::Head);
        for &var in varying {
            let (first, phi) = (self.get(entry, var), self.phi(&mut head, var));
            self.flow.values[phi].inputs.push((entry.block, first));
        }
        (id, head)
    }

    /// Ends a region, whose `head` is reached `again` by these paths.
    pub fn close(&mut self, id: RegionId, head: &Path, again: &[Path], ends: Vec<BlockId>) {
        for path in again {
            for (&var, &phi) in &head.variables {
                let value = &self.flow.values[phi];
                if value.block == head.block && value.expr == Expr::Phi(var) {
                    let next = self.get(path, var);
                    self.flow.values[phi].inputs.push((path.block, next));
                }
            }
            self.flow.blocks[head.block].from.push(path.block);
        }
        let region = &mut self.flow.regions[id];
        region.again = again.iter().map(|path| path.block).collect();
        (region.ends, region.last) = (ends, self.flow.blocks.len() - 1);
        self.region = self.flow.blocks[region.entry].region;
    }

    pub fn varying(&self, site: usize) -> Vec<Var> {
        let known = self.guesses.varying.range((site, 0)..=(site, Var::MAX));
        known.map(|each| each.1).collect()
    }

    /// Notes which of the variables that matter are not as they were at the head.
    pub fn learn(
        &mut self,
        site: usize,
        head: &Path,
        later: &Path,
        matters: impl Fn(&Self, Var) -> bool,
    ) {
        for &var in head.variables.keys().chain(later.variables.keys()) {
            if self.get(head, var) != self.get(later, var) && matters(self, var) {
                self.guesses.varying.insert((site, var));
            }
        }
    }

    fn walk_loop(
        &mut self,
        step: &Step,
        body: &[Step],
        entry: Path,
        jumps: &mut Jumps,
    ) -> Option<()> {
        let assigned = flatten(body)
            .into_iter()
            .flat_map(|each| each.action.targets());
        let mut varying = BTreeSet::from_iter(assigned.filter(|&var| self.is_live(var, step)));
        varying.retain(|&var| !self.guesses.steady.contains(&(step.site, var)));
        varying.extend(self.varying(step.site));
        let (id, head) = self.open(&entry, &step.span, &Vec::from_iter(varying.clone()));
        let mut exits = Vec::new();
        let again = self.follow(body, vec![head.clone()], &mut exits)?;
        for path in &again {
            self.learn(step.site, &head, path, |this, var| {
                this.is_live(var, step) && !varying.contains(&var)
            });
        }
        for &var in &varying {
            let is_kept = |path: &Path| path.variables.get(&var) == head.variables.get(&var);
            if !again.is_empty() && again.iter().all(is_kept) {
                self.guesses.steady.insert((step.site, var));
            }
        }
        let ends = exits.iter().map(|exit| exit.1.block).collect();
        self.close(id, &head, &again, ends);
        for (label, exit) in exits {
            jumps.push((label, self.branch(exit, Start::Exit(id))));
        }
        Some(())
    }

    /// The outcome of `test` on `path`, if it can have only one.
    pub fn decided(&self, path: &Path, test: Test) -> Option<bool> {
        let (flow, block) = (&self.flow, &self.flow.blocks[path.block]);
        let is_null = |id: Id| *flow.expr(id) == Expr::Null;
        let is_something = |id: Id| match flow.expr(id) {
            Expr::Whole(_) | Expr::Text(_) | Expr::Tuple(_) | Expr::Routine(_) => true,
            Expr::Literal(..) | Expr::Array(_) => true,
            Expr::Input(var) => self.code.variables[*var].shape.kind().is_some(),
            _ => false,
        };
        let folded = match test {
            Test::Equal(a, b) if a == b => Some(true),
            Test::Equal(a, b) if is_null(b) => is_something(a).then_some(false),
            Test::Equal(a, b) => flow.gap(a, b).map(|gap| gap == 0),
            Test::Less(a, b) => flow.gap(a, b).map(|gap| gap < 0),
            Test::Truth(only) => match flow.expr(only) {
                Expr::Whole(whole) => Some(*whole != 0),
                Expr::Null => Some(false),
                Expr::Text(text) => Some(!text.is_empty()),
                _ => is_something(only).then_some(true),
            },
        };
        folded.or([true, false]
            .into_iter()
            .find(|&holds| block.knows(test, holds)))
    }
}
