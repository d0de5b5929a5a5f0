//! Scalar replacement: the fields of a known record, and the parts of a known tuple, become variables.

use complexity_syntax::Span;

use super::{Inlined, Inliner, Known, Local, Origin};
use crate::machine::code::{Operand, Primitive, Var};

impl Inliner<'_> {
    pub(super) fn primitive(
        &mut self,
        result: Var,
        primitive: Primitive,
        operands: Vec<Operand>,
        span: &Span,
    ) -> Inlined {
        let subject = operands.first().and_then(|first| self.known(first));
        match (primitive, subject, &operands[..]) {
            (Primitive::New, ..) => {
                self.apply(result, primitive, operands, span);
                self.births[result] = self.births.len();
                self.learn(result, Some(Known::Record(result)));
            }
            (Primitive::Load(field), Some(Known::Record(record) | Known::Input(record)), _) => {
                let var = self.field(record, field);
                self.flat.locals[var].guess = self.flat.locals[var]
                    .guess
                    .or(self.flat.locals[result].guess);
                self.set(result, Operand::Var(var), span);
            }
            (
                Primitive::Store(field),
                Some(Known::Record(record) | Known::Input(record)),
                [_, value],
            ) => {
                let var = self.field(record, field);
                self.set(var, value.clone(), span);
            }
            (Primitive::Store(field), _, [Operand::Null, value]) => {
                let var = self.var(field);
                self.constants.insert(field, var);
                self.set(var, value.clone(), span);
            }
            (Primitive::Store(_), Some(Known::Null), _) => {}
            (Primitive::Store(field), ..) => {
                self.apply(result, primitive, operands, span);
                self.clobbered.insert(field);
                let namesakes = self.fields.iter().filter(|((_, other), _)| *other == field);
                for var in namesakes.map(|(_, &var)| var).collect::<Vec<_>>() {
                    self.apply(var, Primitive::Load(field), Vec::new(), span);
                }
            }
            (Primitive::Tuple, ..) => {
                let parts: Vec<Var> = operands.iter().map(|_| self.temporary()).collect();
                for (&part, value) in parts.iter().zip(&operands) {
                    self.set(part, value.clone(), span);
                }
                self.apply(result, primitive, operands, span);
                self.learn(result, Some(Known::Tuple(parts)));
            }
            (Primitive::Part, Some(Known::Tuple(parts)), &[_, Operand::Whole(index)])
                if !self.code.sets_parts
                    && let Some(&part) = parts.get(index as usize) =>
            {
                self.set(result, Operand::Var(part), span);
            }
            (Primitive::Unset, ..) => self.flat.locals[result].origin = Origin::Undeclared,
            (Primitive::Callback, known, _) if known.as_ref().is_none_or(|known| matches!(*known, Known::Input(var) if self.flat.locals[var].field.is_some())) => self.stop(
                span,
                "which function this is, and what it costs, is not known",
            ),
            (Primitive::Callback, _, [function, subject]) => {
                self.call_back(function, subject, span)?
            }
            (Primitive::External | Primitive::Uncosted, ..) => {
                for function in &operands {
                    self.call_back(function, &Operand::Null, span)?;
                }
                self.apply(result, primitive, operands, span);
            }
            _ => self.apply(result, primitive, operands, span),
        }
        Ok(())
    }

    /// The fields of a record from outside come from outside too, apart from those that are constant.
    fn field(&mut self, record: Var, field: Var) -> Var {
        if let Some(&var) = self.fields.get(&(record, field)) {
            return var;
        }
        let owner = &self.flat.locals[record];
        let is_input = owner.origin != Origin::Code && !self.clobbered.contains(&field);
        let variable = &self.code.variables[field];
        if let Some(&constant) = self.constants.get(&field).filter(|_| is_input) {
            return constant;
        }
        let origin = if is_input {
            Origin::Given
        } else {
            Origin::Code
        };
        let mut local = Local {
            field: Some(field),
            ..self.like(field, origin)
        };
        if is_input {
            local.shape = variable.shape.clone();
        }
        if !matches!(&owner.name[..], "" | "this") {
            local.name = format!("{}.{}", owner.name, local.name);
        }
        let is_state = origin == Origin::Given && owner.name == "this";
        let var = self.add(local, self.births[record]);
        self.flat.state.extend(is_state.then_some(var));
        self.fields.insert((record, field), var);
        var
    }
}
