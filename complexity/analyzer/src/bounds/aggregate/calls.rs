//! Calls in the flow: a routine is inlined, unless it calls itself, which makes it a region.

use super::flow::{Expr, Id, Start};
use super::walk::{Path, Walker};
use crate::machine::code::{Call, RoutineId, Step, TOP, Var};

/// A recursion that is being walked.
pub(super) struct Recursion {
    routine: RoutineId,
    site: usize,
    /// Its place in [`Walker::running`].
    depth: usize,
    /// The paths on which its calls start.
    calls: Vec<Path>,
    /// What those calls leave behind, and the variable that each is the last value of.
    returned: Vec<(Id, Var)>,
}

impl Walker<'_> {
    pub fn call(&mut self, step: &Step, call: &Call, caller: Path) -> Option<Vec<Path>> {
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
    pub fn enter(&mut self, id: RoutineId, site: usize, path: Path) -> Option<Vec<Path>> {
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
}
