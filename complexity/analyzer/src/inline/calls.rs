//! Runs a function in place, once for each call of it.

use complexity_syntax::Span;

use super::{Frame, Inlined, Inliner, Known};
use crate::machine::code::{Call, Mark, Operand, Primitive, RoutineId, Var};

const MAX_CALL_DEPTH: usize = 12;

impl Inliner<'_> {
    pub(super) fn call(&mut self, call: &Call, span: &Span) -> Inlined {
        if let Some(reason) = &call.ambiguity {
            self.flat.left_to_bounds.push(span.clone());
            self.stop(span, reason);
        }
        let callee = self.operand(&call.callee);
        let receiver = call.receiver.as_ref().map(|each| self.operand(each));
        let arguments: Vec<_> = call
            .arguments
            .iter()
            .map(|each| self.operand(each))
            .collect();
        let result = self.var(call.result);
        match self.known(&callee) {
            Some(Known::Routine(id, parent)) => {
                if let Some((value, last)) = self.run(id, parent, receiver, arguments, span)? {
                    for &(position, var) in &call.written_back {
                        let var = self.var(var);
                        self.set(var, Operand::Var(last[position]), span);
                    }
                    self.set(result, Operand::Var(value), span);
                    return Ok(());
                }
            }
            _ => self.stop(span, "which function this calls is not known"),
        }
        self.apply(result, Primitive::Data, Vec::new(), span);
        Ok(())
    }

    /// Runs a routine in place. Gives the variables of its result and its parameters, unless it stops.
    pub(super) fn run(
        &mut self,
        id: RoutineId,
        parent: usize,
        receiver: Option<Operand>,
        arguments: Vec<Operand>,
        span: &Span,
    ) -> Inlined<Option<(Var, Vec<Var>)>> {
        let routine = &self.code.routines[id];
        self.flat.reached.insert(id);
        if self
            .stack
            .iter()
            .any(|&frame| self.frames[frame].routine == id)
        {
            self.flat.left_to_bounds.push(span.clone());
            self.stop(span, "this call is recursive");
            return Ok(None);
        }
        if self.stack.len() > MAX_CALL_DEPTH {
            self.stop(
                span,
                format!("calls are nested more than {MAX_CALL_DEPTH} deep here"),
            );
            return Ok(None);
        }
        if routine.is_cached {
            self.flat.left_to_bounds.push(routine.span.clone());
            self.stop(
                &routine.span,
                "a cache changes what a call costs, which is not counted",
            );
        }
        // A function among the arguments sees the caller's variables.
        let known: Vec<_> = arguments.iter().map(|each| self.known(each)).collect();
        self.stack.push(self.frames.len());
        self.frames.push(Frame {
            routine: id,
            parent,
            began: self.births.len() + 1,
            given: arguments
                .iter()
                .map(|each| *each != Operand::Null)
                .collect(),
            ..Frame::default()
        });
        if let Some((var, receiver)) = routine.receiver.zip(receiver) {
            let var = self.var(var);
            self.set(var, receiver, span);
        }
        let parameters: Vec<Var> = routine
            .parameters
            .iter()
            .map(|&var| self.var(var))
            .collect();
        for (position, &var) in parameters.iter().enumerate() {
            let argument = arguments.get(position).cloned().unwrap_or(Operand::Null);
            let is_function = matches!(argument, Operand::Routine(_));
            self.set(var, argument, span);
            if is_function {
                self.learn(var, known[position].clone());
            }
        }
        self.body(&routine.body)?;
        let result = self.var(routine.result);
        self.stack.pop();
        Ok(Some((result, parameters)))
    }

    /// Runs a function that other code may call any number of times, to see what one call does.
    pub(super) fn call_back(
        &mut self,
        function: &Operand,
        subject: &Operand,
        span: &Span,
    ) -> Inlined {
        let Some(Known::Routine(id, parent)) = self.known(function) else {
            return Ok(());
        };
        self.marked(Mark::Callback, span, |this| {
            let [item, receiver] = [(); 2].map(|()| this.temporary());
            let source = if subject.var().is_some() {
                Primitive::Item
            } else {
                Primitive::Data
            };
            this.apply(item, source, vec![subject.clone()], span);
            let arguments = vec![Operand::Var(item); this.code.routines[id].parameters.len()];
            this.apply(receiver, Primitive::Data, Vec::new(), span);
            this.run(id, parent, Some(Operand::Var(receiver)), arguments, span)
                .map(drop)
        })
    }
}
