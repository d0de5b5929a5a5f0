//! Runs the entry on its inputs, and checks that no code which may run was left out.

use super::{Inlined, Inliner, Known, Local, Origin};
use crate::entry::Inputs;
use crate::library::is_same_name;
use crate::machine::code::{Action, Mark, Operand, RoutineId, Step, TOP, Var, flatten};

/// The library calls methods of these names by itself.
const HOOKS: &str = "compareTo compare equals hashCode toString valueOf iterator hasNext next close \
    run from default clone drop fmt cmp partial_cmp eq hash";

impl Inliner<'_> {
    /// Runs the whole script, or one function among the globals that it can see.
    pub(super) fn start(&mut self, inputs: &Inputs) -> Inlined {
        let (code, entry) = (self.code, inputs.routine);
        let (routine, span) = (&code.routines[entry], &code.routines[entry].span);
        self.body(&code.defaults)?;
        if entry == TOP {
            self.body(&routine.body)?;
            self.check_uncalled();
            self.check_missed(entry);
            return Ok(());
        }
        self.add_globals(inputs);
        self.marked(Mark::Setup, span, |this| this.body(&code.setup))?;
        self.flat.reached.clear();
        self.facts.get_or_insert_default();
        let receiver = routine.receiver.map(|var| self.given(var));
        let argument = |var: &Var| {
            let is_given = inputs.parameters.contains(var);
            if is_given {
                self.given(*var)
            } else {
                Operand::Null
            }
        };
        let arguments = routine.parameters.iter().map(argument).collect();
        let result = self.run(entry, 0, receiver, arguments, span)?;
        if let Some(Known::Routine(..)) = result.and_then(|(var, _)| self.known(&Operand::Var(var)))
        {
            self.stop(
                span,
                "this returns a function, whose runs are not supported",
            );
        }
        self.check_missed(entry);
        Ok(())
    }

    /// A function that takes time, but that the program was not seen to call, may run after all.
    fn check_uncalled(&mut self) {
        let has_loop = |body| {
            flatten(body)
                .iter()
                .any(|step| matches!(step.action, Action::Loop(_)))
        };
        for (id, routine) in self.code.routines.iter().enumerate().skip(1) {
            let is_hook = HOOKS
                .split_ascii_whitespace()
                .any(|hook| hook == routine.name);
            let is_named = self
                .flat
                .external
                .values()
                .any(|called| is_same_name(called, &routine.name));
            if (is_hook || is_named) && !self.flat.reached.contains(&id) && has_loop(&routine.body)
            {
                let reason = "this takes time, and may be run in a way that is not supported; call it by its own name";
                self.prologue
                    .push(Step::new(Action::Stop(reason.into()), &routine.span));
            }
        }
    }

    /// A function inside the code that ran, but that nothing was seen to call, is there for other code to call.
    fn check_missed(&mut self, entry: RoutineId) {
        let is_work = |step: &&Step| matches!(step.action, Action::Loop(_) | Action::Call(_));
        for (id, inner) in self.code.routines.iter().enumerate().skip(1) {
            let is_inside = match inner.parent {
                TOP => entry == TOP && inner.name.is_empty() && inner.receiver.is_none(),
                parent => {
                    parent == entry || inner.name.is_empty() && self.flat.reached.contains(&parent)
                }
            };
            if is_inside
                && !self.flat.reached.contains(&id)
                && flatten(&inner.body).iter().any(is_work)
            {
                let reason = "nothing here calls this function; paste it alone, or with its caller";
                self.prologue
                    .push(Step::new(Action::Stop(reason.into()), &inner.span));
            }
        }
    }

    fn given(&mut self, like: Var) -> Operand {
        Operand::Var(self.add(self.like(like, Origin::Given), 0))
    }

    /// The globals that the setup does not set may hold anything.
    fn add_globals(&mut self, inputs: &Inputs) {
        let code = &inputs.code;
        let setup = [flatten(&code.defaults), flatten(&code.setup)].concat();
        let set = Vec::from_iter(setup.iter().flat_map(|step| step.action.targets()));
        for &var in &code.routines[TOP].locals {
            let variable = &code.variables[var];
            let is_global = variable.is_shared && !variable.name.is_empty() && !variable.is_field;
            if is_global && !variable.is_read_in && !set.contains(&var) {
                let local = Local {
                    shape: variable.shape.clone(),
                    ..self.like(var, Origin::Undeclared)
                };
                let given = self.add(local, 0);
                self.frames[0].variables.insert(var, given);
                self.flat
                    .state
                    .extend((!variable.is_undeclared).then_some(given));
            }
        }
    }
}
