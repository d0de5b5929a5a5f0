//! Runs a pasted function in place, once for each call of it.

use complexity_syntax::Span;
use complexity_syntax::tree::{Class, Function, FunctionRole, Language, Parameter, StmtKind};

use super::object::{ObjectId, Origin};
use super::scope::{ScopeId, SlotId};
use super::value::Value;
use super::{END, Lowerer};
use crate::program::{self, Label, Stmt, assigned, flatten};

const MAX_CALL_DEPTH: usize = 12;

/// A pasted function, with what its body can see.
#[derive(Clone, Copy)]
pub(super) struct Callable<'a> {
    pub function: &'a Function,
    pub scope: ScopeId,
    pub class: Option<&'a Class>,
    pub receiver: Option<ObjectId>,
}

impl<'a> Callable<'a> {
    pub fn plain(function: &'a Function, scope: ScopeId) -> Callable<'a> {
        Callable {
            function,
            scope,
            class: None,
            receiver: None,
        }
    }

    pub fn accepts(&self, count: usize) -> bool {
        let parameters = &self.function.parameters;
        let is_needed = |one: &&Parameter| one.default.is_none() && !one.is_variadic;
        count >= parameters.iter().filter(is_needed).count()
            && (count <= parameters.len() || parameters.iter().any(|one| one.is_variadic))
    }
}

/// One argument of a call.
#[derive(Clone)]
pub(super) struct Passed<'a> {
    pub name: Option<&'a str>,
    pub value: Value<'a>,
    /// The variable that it is, for a parameter that is a reference.
    pub slot: Option<SlotId>,
    pub span: Span,
}

impl<'a> Passed<'a> {
    pub fn all(values: Vec<Value<'a>>, span: &Span) -> Vec<Passed<'a>> {
        let passed = |value| Passed {
            name: None,
            value,
            slot: None,
            span: span.clone(),
        };
        values.into_iter().map(passed).collect()
    }
}

/// A call that is being run.
pub(super) struct Frame<'a> {
    function: &'a Function,
    end: Label,
    /// The objects from this one on were made during the call.
    first_object: ObjectId,
    /// Holds the value, once there is more than one way to return.
    result: Option<SlotId>,
}

/// Whether running `body` may take more than a fixed number of steps.
pub(super) fn takes_time(body: &[Stmt]) -> bool {
    use program::Kind::{Loop, Spend, Stop};
    flatten(body)
        .iter()
        .any(|kind| matches!(kind, Loop(_) | Spend(..) | Stop(_)))
}

impl<'a> Lowerer<'a> {
    /// Calls the one of the `namesakes` that takes these arguments.
    pub(super) fn call_pasted(
        &mut self,
        namesakes: &[Callable<'a>],
        arguments: Vec<Passed<'a>>,
        span: &Span,
    ) -> Value<'a> {
        let fitting: Vec<_> = namesakes
            .iter()
            .filter(|callable| callable.accepts(arguments.len()))
            .collect();
        let is_lenient = self.language == Language::JavaScript;
        match (&fitting[..], namesakes) {
            (&[only], _) => self.inline(*only, Some(arguments), span),
            ([], [only]) if is_lenient => self.inline(*only, Some(arguments), span),
            _ => {
                self.reached
                    .extend(namesakes.iter().map(|one| one.function.span.start));
                self.unfollowed(
                    span,
                    "no one pasted function fits this call; check its name and arguments",
                )
            }
        }
    }

    /// Runs a function. With no `arguments` at all, its parameters come from outside.
    pub(super) fn inline(
        &mut self,
        callable: Callable<'a>,
        arguments: Option<Vec<Passed<'a>>>,
        span: &Span,
    ) -> Value<'a> {
        let function = callable.function;
        self.reached.insert(function.span.start);
        if self
            .frames
            .iter()
            .any(|frame| std::ptr::eq(frame.function, function))
        {
            return self.stop_counting(span, "this call is recursive");
        }
        if self.frames.len() == MAX_CALL_DEPTH {
            return self.unfollowed(
                span,
                format!("calls are nested more than {MAX_CALL_DEPTH} deep here"),
            );
        }
        if let Some(decorator) = function.decorators.first() {
            self.stop_counting(
                &decorator.span,
                "a decorator may change what a call costs, which is not followed",
            );
        }
        let (exits, first_object) = (std::mem::take(&mut self.exits), self.objects.len());
        let value = self.block(|this, end| {
            this.in_scope(callable.scope, |this| {
                let scope = &mut this.scopes[this.scope];
                (scope.function, scope.class, scope.receiver) =
                    (Some(this.region), callable.class, callable.receiver);
                let result = None;
                this.frames.push(Frame {
                    function,
                    end,
                    first_object,
                    result,
                });
                if let (FunctionRole::Constructor, Some(object)) =
                    (function.role, callable.receiver)
                {
                    this.objects[object].region = this.region;
                }
                match arguments {
                    Some(arguments) => this.pass_arguments(function, arguments, span),
                    None => function
                        .parameters
                        .iter()
                        .for_each(|one| this.give_parameter(one)),
                }
                let value = this.function_body(function);
                this.frames.pop();
                value
            })
        });
        self.exits = exits;
        for object in &mut self.objects {
            // The parameters are gone, so they share nothing any more.
            object.sharers.retain(|place| {
                !function
                    .parameters
                    .iter()
                    .any(|one| one.span.start == *place)
            });
        }
        // What the call made is moved out of it, and not copied.
        if let Value::Object(_, object) = value
            && object >= first_object
            && self.objects[object].sharers.is_empty()
            && !self.objects[object].is_item
            && !self.is_field(object)
        {
            self.objects[object].name.clear();
        }
        value
    }

    fn function_body(&mut self, function: &'a Function) -> Value<'a> {
        self.hoist(&function.body);
        self.hoist_variables(&function.body);
        let (last, earlier) = match function.body.split_last() {
            Some((last, earlier)) if let StmtKind::Return(Some(value)) = &last.kind => {
                (Some(value), earlier)
            }
            _ => (None, &function.body[..]),
        };
        earlier.iter().for_each(|stmt| self.statement(stmt));
        let value = last.map(|last| self.value(last));
        if let (Some(last), [], "") = (last, earlier, &function.name[..]) {
            self.count_work(&last.span);
        }
        match (self.frames.last().and_then(|frame| frame.result), value) {
            (None, value) => self.returned(value.unwrap_or(Value::Null), &function.span),
            (Some(result), value) => {
                let value = self.returned(value.unwrap_or(Value::Null), &function.span);
                let is_reached = last.is_some() || function.returns.is_none();
                if is_reached {
                    self.store(result, value, &function.span);
                }
                self.read_slot(result)
            }
        }
    }

    /// `value` as the type that the running function returns.
    fn returned(&mut self, value: Value<'a>, span: &Span) -> Value<'a> {
        let Some(&Frame {
            function,
            first_object,
            ..
        }) = self.frames.last()
        else {
            return value;
        };
        let is_reference = self.text[..function.span.start].trim_end().ends_with('&');
        match (&function.returns, &value) {
            // C++ moves what the call made, and copies anything else.
            (ty, &Value::Object(_, object))
                if ty
                    .as_ref()
                    .map_or(self.language == Language::Cpp, |ty| self.is_value_type(ty))
                    && !is_reference
                    && (object < first_object
                        || self.is_field(object)
                        || self.objects[object].is_item)
                    && self.is_collection(&value) =>
            {
                let copy = self.copy(object, span);
                self.value_of(copy, span)
            }
            (Some(ty), _) if self.language != Language::Python && !matches!(value, Value::Null) => {
                self.cast(ty, value, span)
            }
            _ => value,
        }
    }

    pub(super) fn leave_function(&mut self, value: Option<Value<'a>>, span: &Span) {
        let Some(frame) = self.frames.len().checked_sub(1) else {
            value
                .into_iter()
                .for_each(|value| self.hand_on(value, span));
            return self.emit(program::Kind::Jump(END));
        };
        let result = self.frames[frame]
            .result
            .unwrap_or_else(|| self.result_slot(span));
        self.frames[frame].result = Some(result);
        let value = self.returned(value.unwrap_or(Value::Null), span);
        self.store(result, value, span);
        self.emit(program::Kind::Jump(self.frames[frame].end));
    }

    /// A slot without a name, for a value that any of several branches may give.
    pub(super) fn result_slot(&mut self, span: &Span) -> SlotId {
        let nowhere = self.next_number();
        let slot = self.new_slot("", Origin::Made, nowhere, span);
        self.christen(self.slots[slot].object, "the result");
        self.slots[slot].is_new = false;
        slot
    }

    /// Calls a value that is handed to the library as a function.
    pub(super) fn apply(
        &mut self,
        callback: &Value<'a>,
        arguments: Vec<Value<'a>>,
        span: &Span,
    ) -> Value<'a> {
        let arguments = Passed::all(arguments, span);
        match callback {
            Value::Function(namesakes) if let [only] = namesakes[..] => {
                self.inline(only, Some(arguments), span)
            }
            Value::Function(namesakes) => self.call_pasted(namesakes, arguments, span),
            Value::Object(_, object) => {
                let name = self.objects[*object].name.clone();
                self.call_by_name(&name, arguments, span)
            }
            Value::Null => arguments
                .into_iter()
                .next()
                .map_or(Value::Null, |first| first.value),
            _ => self.unfollowed(span, "which function this calls is not known"),
        }
    }

    pub(super) fn is_one_step(
        &mut self,
        callback: &Value<'a>,
        arguments: Vec<Value<'a>>,
        span: &Span,
    ) -> bool {
        !takes_time(
            &self
                .rehearse(|this| this.apply(callback, arguments, span))
                .0,
        )
    }

    /// Stops the counting unless `callback` is one step that changes nothing, however often it runs.
    pub(super) fn require_one_step(
        &mut self,
        callback: &Value<'a>,
        arguments: Vec<Value<'a>>,
        span: &Span,
    ) {
        let older = self.program.variables.len();
        let (body, _) = self.rehearse(|this| this.apply(callback, arguments, span));
        if takes_time(&body) {
            return self.stop(span, "the function that is handed over here is more than one step, and how often it runs is not known");
        }
        for &var in assigned(&body).range(..older) {
            self.set(
                var,
                program::Expr::opaque(span, "the function that is handed over here changes this"),
            );
        }
    }
}
