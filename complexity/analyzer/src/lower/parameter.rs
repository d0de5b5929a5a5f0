//! Gives a function's parameters their values: from a call, by default, or from outside.

use complexity_syntax::tree::{Function, Language, Parameter, Pattern};
use complexity_syntax::{Doubt, Span};

use super::Lowerer;
use super::inline::Passed;
use super::object::{Origin, Samples};
use super::scope::Meaning;
use super::value::Value;
use crate::library::Kind;
use crate::program::{self};

impl<'a> Lowerer<'a> {
    pub(super) fn pass_arguments(
        &mut self,
        function: &'a Function,
        mut arguments: Vec<Passed<'a>>,
        span: &Span,
    ) {
        for parameter in &function.parameters {
            let own_name = match &parameter.pattern {
                Pattern::Name(name) => Some(&name[..]),
                _ => None,
            };
            if parameter.is_variadic
                && matches!(&arguments[..], [only] if self.is_array(&only.value))
            {
                self.bind(
                    &parameter.pattern,
                    arguments.remove(0).value,
                    &parameter.span,
                );
                continue;
            }
            if parameter.is_variadic {
                let rest = arguments.drain(..).map(|passed| passed.value).collect();
                let rest = self.listed(Kind::List, rest, span);
                self.bind(
                    &parameter.pattern,
                    self.value_of(rest, span),
                    &parameter.span,
                );
                continue;
            }
            let at = (arguments
                .iter()
                .position(|passed| passed.name.is_some() && passed.name == own_name))
            .or_else(|| arguments.iter().position(|passed| passed.name.is_none()));
            let passed = at.map(|at| arguments.remove(at));
            let is_alias = parameter.is_reference && self.language != Language::Rust;
            match (own_name, passed) {
                (
                    Some(name),
                    Some(Passed {
                        slot: Some(slot), ..
                    }),
                ) if is_alias => self.define(self.scope, name, Meaning::Slot(slot)),
                (_, Some(passed)) => self.set_parameter(parameter, passed.value),
                (_, None) => self.default_parameter(parameter),
            }
        }
    }

    fn default_parameter(&mut self, parameter: &'a Parameter) {
        let missing = || {
            Value::Data(Doubt::new(
                &parameter.span,
                "this parameter is given no value that is known",
            ))
        };
        let mut value = parameter
            .default
            .as_ref()
            .map_or_else(missing, |default| self.value(default));
        // Python makes a default once, so a list keeps what earlier calls put in it.
        if self.language == Language::Python && self.loop_depth > 0 && self.is_collection(&value) {
            value = missing();
        }
        self.set_parameter(parameter, value);
    }

    fn set_parameter(&mut self, parameter: &'a Parameter, value: Value<'a>) {
        let span = &parameter.span;
        match &parameter.pattern {
            Pattern::Name(name) => {
                let slot = self.declare(name, Origin::Made, span);
                self.fill(
                    slot,
                    parameter.ty.as_ref(),
                    parameter.is_reference,
                    Some(value),
                    span,
                );
            }
            pattern => drop(self.bind(pattern, value, span)),
        }
    }

    /// Any parameter of the function that is counted may be a size.
    pub(super) fn give_parameter(&mut self, parameter: &'a Parameter) {
        let Pattern::Name(name) = &parameter.pattern else {
            return self.set_parameter(parameter, Value::Input(None));
        };
        if parameter.default.is_some()
            && !program::is_size_name(name)
            && self.lessons.samples == Samples::None
        {
            self.remark(format!("`{name}` has its default value."));
            return self.default_parameter(parameter);
        }
        let slot = self.declare(name, Origin::Given, &parameter.span);
        self.slots[slot].is_new = false;
        self.program.variables[self.slots[slot].number].is_given = true;
        if parameter.is_variadic {
            self.as_collection(self.slots[slot].object);
        } else {
            self.fill(
                slot,
                parameter.ty.as_ref(),
                parameter.is_reference,
                None,
                &parameter.span,
            );
        }
    }
}
