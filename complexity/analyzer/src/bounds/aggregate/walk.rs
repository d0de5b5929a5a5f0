//! Builds the [`Flow`] of an entry: its branches, loops and calls. `steps` does the other steps.
//!
//! What a region changes, and which routines call themselves, is guessed. A walk that finds more is
//! thrown away, and the next one starts with that knowledge.

use std::collections::{BTreeMap, BTreeSet};

use complexity_syntax::Span;

use super::flow::{
    Assignment, Block, BlockId, Expr, Fact, Flow, Id, Reading, Region, RegionId, Start, Test,
};
use crate::entry::Entry;
use crate::machine::code::{Action, Call, Code, Label, RoutineId, Step, TOP, Var, flatten};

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

pub(super) type Jumps = Vec<(Label, Path)>;

#[derive(Clone, Default, PartialEq)]
struct Guesses {
    recursive: BTreeSet<RoutineId>,
    /// The variables that change in the region at each site.
    varying: BTreeSet<(usize, Var)>,
}

/// A recursion that is being walked.
struct Recursion {
    routine: RoutineId,
    site: usize,
    /// Its place in [`Walker::running`].
    depth: usize,
    /// The paths on which its calls start.
    calls: Vec<Path>,
    /// What those calls leave behind, and the variable that each is the last value of.
    returned: Vec<(Id, Var)>,
}

pub(super) struct Walker<'c> {
    pub code: &'c Code,
    pub flow: Flow,
    guesses: Guesses,
    running: Vec<RoutineId>,
    recursions: Vec<Recursion>,
    region: Option<RegionId>,
    steps: usize,
    nesting: usize,
}

/// `None` if some step is not followed.
pub(super) fn flow_of(code: &Code, entry: &Entry) -> Option<Flow> {
    let mut guesses = Guesses::default();
    for _ in 0..MAX_WALKS {
        let mut walker = Walker {
            code,
            flow: Flow::default(),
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
    fn go_on(&mut self, path: &mut Path, start: Start) {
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

    fn follow(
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

    fn varying(&self, site: usize) -> Vec<Var> {
        let known = self.guesses.varying.range((site, 0)..=(site, Var::MAX));
        known.map(|each| each.1).collect()
    }

    /// Notes which of the variables that matter are not as they were at the head.
    fn learn(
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
        varying.extend(self.varying(step.site));
        let (id, head) = self.open(&entry, &step.span, &Vec::from_iter(varying.clone()));
        let mut exits = Vec::new();
        let again = self.follow(body, vec![head.clone()], &mut exits)?;
        for path in &again {
            self.learn(step.site, &head, path, |this, var| {
                this.is_live(var, step) && !varying.contains(&var)
            });
        }
        let ends = exits.iter().map(|exit| exit.1.block).collect();
        self.close(id, &head, &again, ends);
        for (label, exit) in exits {
            jumps.push((label, self.branch(exit, Start::Exit(id))));
        }
        Some(())
    }

    fn call(&mut self, step: &Step, call: &Call, caller: Path) -> Option<Vec<Path>> {
        let callee = self.operand(&caller, &call.callee);
        let Expr::Routine(id) = *self.flow.expr(callee) else {
            return None;
        };
        let (routine, mut path) = (&self.code.routines[id], caller.clone());
        if routine.is_cached {
            return None;
        }
        (path.variables).retain(|&var, _| self.code.variables[var].owner != id);
        for (&parameter, argument) in routine.parameters.iter().zip(&call.arguments) {
            let value = self.operand(&caller, argument);
            self.flow.values[value].name.get_or_insert(parameter);
            path.variables.insert(parameter, value);
        }
        let mut ends = match self.recursions.iter().position(|each| each.routine == id) {
            Some(at) if at + 1 == self.recursions.len() => vec![self.call_again(&caller, path)?],
            Some(_) => return None,
            None => self.enter(id, step.site, path)?,
        };
        for end in &mut ends {
            let back = call.written_back.iter();
            let back = back.map(|&(position, var)| (var, routine.parameters[position]));
            let results = back.chain([(call.result, routine.result)]);
            let results = Vec::from_iter(results.map(|(to, from)| (to, self.get(end, from))));
            let is_local = |var: Var| self.code.variables[var].owner == id;
            end.variables.retain(|&var, _| !is_local(var));
            (end.variables).extend(caller.variables.iter().filter(|each| is_local(*each.0)));
            end.variables.extend(results);
        }
        Some(ends)
    }

    /// Runs a routine whose parameters are set.
    fn enter(&mut self, id: RoutineId, site: usize, path: Path) -> Option<Vec<Path>> {
        let routine = &self.code.routines[id];
        let since = self.recursions.last().map_or(0, |each| each.depth);
        let is_running = self.running[since..].contains(&id);
        if is_running && self.guesses.recursive.insert(id) {
            return None;
        }
        // The first call often makes what it was not given, and only later calls are alike.
        let mut defaults = routine.parameters.iter().skip(routine.required);
        let lacks_argument = defaults.any(|var| !path.variables.contains_key(var));
        self.running.push(id);
        let ends = if self.guesses.recursive.contains(&id) && (is_running || !lacks_argument) {
            self.recurse(id, site, path)
        } else {
            self.follow(&routine.body, vec![path], &mut Vec::new())
        };
        self.running.pop();
        ends
    }

    fn recurse(&mut self, id: RoutineId, site: usize, mut entry: Path) -> Option<Vec<Path>> {
        let (routine, varying) = (&self.code.routines[id], self.varying(site));
        let (region, head) = self.open(&entry, &routine.span, &varying);
        self.flow.regions[region].is_recursion = true;
        let depth = self.running.len() - 1;
        self.recursions.push(Recursion {
            routine: id,
            site,
            depth,
            calls: Vec::new(),
            returned: Vec::new(),
        });
        let ends = self.follow(&routine.body, vec![head.clone()], &mut Vec::new())?;
        let mut recursion = self.recursions.pop()?;
        // The variables of a routine that is inlined in the recursion begin anew in each call.
        let is_outer = |this: &Self, var: Var| {
            let owner = this.code.variables[var].owner;
            owner == TOP || owner != id && this.running[..depth].contains(&owner)
        };
        for path in &recursion.calls {
            self.learn(site, &head, path, |this, var| {
                is_outer(this, var) || routine.parameters.contains(&var)
            });
        }
        for path in &ends {
            self.learn(site, &head, path, |this, var| {
                let is_kept =
                    routine.parameters.contains(&var) && path.variables.contains_key(&var);
                is_outer(this, var) || is_kept
            });
        }
        let last_blocks = ends.iter().map(|end| end.block).collect();
        self.close(region, &head, &recursion.calls, last_blocks);
        self.go_on(&mut entry, Start::Exit(region));
        self.leave_behind(&mut recursion, &mut entry);
        for (value, var) in recursion.returned {
            let inputs = ends.iter().map(|end| (end.block, self.get(end, var)));
            self.flow.values[value].inputs = inputs.collect();
        }
        Some(vec![entry])
    }

    /// A call inside the recursion, which starts on the path `callee`.
    fn call_again(&mut self, caller: &Path, callee: Path) -> Option<Path> {
        let (mut recursion, mut after) = (self.recursions.pop()?, callee.clone());
        recursion.calls.push(callee);
        after.block = caller.block;
        self.go_on(&mut after, Start::Return);
        self.leave_behind(&mut recursion, &mut after);
        self.recursions.push(recursion);
        Some(after)
    }

    fn leave_behind(&mut self, recursion: &mut Recursion, path: &mut Path) {
        let result = self.code.routines[recursion.routine].result;
        for var in self.varying(recursion.site).into_iter().chain([result]) {
            let value = self.flow.define(Expr::Returned, path.block);
            path.variables.insert(var, value);
            recursion.returned.push((value, var));
        }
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
