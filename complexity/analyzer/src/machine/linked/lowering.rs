//! Puts each language's way to make, pass and test a node into the same few steps.

use std::collections::BTreeSet;
use std::rc::Rc;

use complexity_syntax::tree::Language;

use super::sorts::{Sorts, field_named, steps};
use super::{Structures, attributes, holders};
use crate::library::{self, Kind, Operation};
use crate::machine::code::{Action, Code, Operand, Primitive, Step, Test, Var, Variable};
use crate::machine::shape::Shape;

struct Lowering<'c> {
    code: &'c Code,
    /// Whether the text has JavaScript's `?.`, so that any field may be asked of null.
    reads_null: bool,
    /// Whether Rust's `clone` of a node copies only a pointer.
    counts_references: bool,
    /// The last label that is in use.
    labels: usize,
    /// Takes the results that nothing reads.
    unused: Var,
}

/// The code with its nodes found, if it has any. A method of a node takes it as its first argument.
pub(crate) fn lowered(source: &Code, text: &str) -> Option<Code> {
    let with_attributes = attributes::as_fields(source);
    let source = with_attributes.as_ref().unwrap_or(source);
    let keys = keys_as_fields(source);
    if keys.is_empty() && !source.variables.iter().any(|variable| variable.is_field) {
        return None;
    }
    let mut lowered = source.clone();
    let code = &mut lowered;
    code.variables.extend(keys);
    let sorts = Sorts::find(code);
    let is_any = |fields: &Vec<_>| !fields.is_empty();
    let followed = Some(sorts.followed(code))
        .filter(is_any)
        .or_else(|| Some(sorts.only_built()).filter(is_any))?;
    let structures = Structures::of(code, &sorts, followed);
    holders::make_sole(code, &sorts, &structures);
    for &var in structures.sorts.keys() {
        let variable = &mut code.variables[var];
        (variable.shape, variable.is_sole) = (Shape::Unknown, false);
    }
    code.structures = structures;
    code.variables.push(Variable::default());
    let before = code.clone();
    let labels = steps(code).filter_map(|(_, step)| match step.action {
        Action::Block(label, _) => Some(label),
        _ => None,
    });
    let mut lowering = Lowering {
        code: &before,
        reads_null: code.language == Language::JavaScript && text.contains("?."),
        counts_references: text.contains("Rc<") || text.contains("Arc<"),
        labels: labels.max().unwrap_or(0),
        unused: code.variables.len() - 1,
    };
    lowering.lower(&mut code.setup);
    for routine in &mut code.routines {
        lowering.lower(&mut routine.body);
        if let Some(node) = routine.receiver.take_if(|&mut var| lowering.is_node(var)) {
            routine.parameters.insert(0, node);
            routine.required += 1;
        }
    }
    Some(lowered)
}

/// A field for each name in JavaScript's `{ value: x }`, as the object may turn out to be a node.
fn keys_as_fields(code: &Code) -> Vec<Variable> {
    let keys = steps(code).filter_map(|(_, step)| match &step.action {
        Action::Apply(_, Primitive::Library(Operation::Get | Operation::Set), operands)
            if let Some(key @ Operand::Text(name)) = operands.get(1) =>
        {
            let is_new = code.language == Language::JavaScript && field_named(code, key).is_none();
            is_new.then_some(name)
        }
        _ => None,
    });
    let field = |name: &Rc<str>| Variable {
        name: name.to_string(),
        is_field: true,
        is_shared: true,
        ..Variable::default()
    };
    BTreeSet::from_iter(keys).into_iter().map(field).collect()
}

impl Lowering<'_> {
    fn is_node(&self, var: Var) -> bool {
        self.code.structures.holds_node(var)
    }

    /// Whether it comes of arithmetic on some variable.
    fn is_worked_out(&self, value: &Operand) -> bool {
        steps(self.code).any(|(_, step)| {
            matches!(&step.action, Action::Apply(var, Primitive::Number(_), operands)
                if value.var() == Some(*var) && operands.iter().any(|each| each.var().is_some()))
        })
    }

    fn has_zero_pointer(&self) -> bool {
        matches!(self.code.language, Language::Cpp | Language::CFamily)
    }

    fn names_node(&self, operand: &Operand) -> bool {
        operand.var().is_some_and(|var| self.is_node(var))
    }

    fn lower(&mut self, body: &mut Vec<Step>) {
        for mut step in std::mem::take(body) {
            if let Action::Block(_, inner) | Action::Loop(inner) = &mut step.action {
                self.lower(inner);
                body.push(step);
            } else {
                let actions = self.actions(&step);
                body.extend(actions.into_iter().map(|action| step.with(action)));
            }
        }
    }

    fn actions(&mut self, step: &Step) -> Vec<Action> {
        const ZERO: Operand = Operand::Whole(0);
        let has_zero_pointer = self.has_zero_pointer();
        vec![match step.action.clone() {
            Action::Set(var, _)
                if self.is_node(var) && self.code.variables[var].is_written_through =>
            {
                let name = &self.code.variables[var].name;
                Action::Stop(format!("what `*{name} = …` changes is not supported"))
            }
            Action::Set(var, ZERO) if has_zero_pointer && self.is_node(var) => {
                Action::Set(var, Operand::Null)
            }
            Action::Set(var, Operand::Var(from))
                if self.is_node(var) && self.code.variables[from].is_unset =>
            {
                Action::Set(var, Operand::Null)
            }
            Action::JumpIf(Test::Equal(node, ZERO) | Test::Equal(ZERO, node), outcome, label)
                if has_zero_pointer && self.names_node(&node) =>
            {
                Action::JumpIf(Test::IsNull(node), outcome, label)
            }
            Action::Apply(var, Primitive::Store(field), operands)
                if has_zero_pointer && self.is_node(field) && operands[1] == ZERO =>
            {
                store(var, field, operands[0].clone(), Operand::Null)
            }
            Action::Apply(var, primitive, operands) => {
                return self.applied(step, var, primitive, operands);
            }
            Action::Call(mut call) => {
                if let Operand::Routine(id) = call.callee
                    && let Some(receiver) = self.code.routines[id].receiver
                    && self.is_node(receiver)
                {
                    let node = call.receiver.take().unwrap_or(Operand::Null);
                    call.arguments.insert(0, node);
                    call.ambiguity = None;
                    call.written_back.iter_mut().for_each(|back| back.0 += 1);
                }
                Action::Call(call)
            }
            other => other,
        }]
    }

    fn applied(
        &mut self,
        step: &Step,
        result: Var,
        primitive: Primitive,
        operands: Vec<Operand>,
    ) -> Vec<Action> {
        use Operation::*;
        let is_on_node = operands.first().is_some_and(|first| self.names_node(first));
        let is_handed_node = operands.iter().any(|each| self.names_node(each));
        let named = operands.get(1).and_then(|key| field_named(self.code, key));
        let stop = |reason: &str| Action::Stop(reason.into());
        vec![match (primitive, &operands[..]) {
            (Primitive::Reserve | Primitive::Make, [length, ..])
                if self.is_node(result) && self.is_worked_out(length) =>
            {
                stop("a node with room for more than its fields is not supported")
            }
            (Primitive::Reserve | Primitive::Make | Primitive::Library(Of(Kind::HashMap)), _)
                if self.is_node(result) =>
            {
                Action::Apply(result, Primitive::New, Vec::new())
            }
            // A pointer that has not been set leads nowhere.
            (Primitive::Data | Primitive::Unset, [])
                if self.is_node(result) && self.has_zero_pointer() =>
            {
                Action::Set(result, Operand::Null)
            }
            (Primitive::Library(Set), [node, _, value]) if is_on_node => match named {
                Some(field) => store(result, field, node.clone(), value.clone()),
                None => Action::Apply(result, Primitive::Keep, vec![value.clone()]),
            },
            (Primitive::Library(Get), [node, _]) if is_on_node && let Some(field) = named => {
                return self.applied(step, result, Primitive::Load(field), vec![node.clone()]);
            }
            (Primitive::Load(_), [node]) if is_on_node && self.reads_null => {
                self.labels += 1;
                let guarded = [
                    Action::Set(result, Operand::Null),
                    Action::JumpIf(Test::IsNull(node.clone()), true, self.labels),
                    Action::Apply(result, primitive, operands.clone()),
                ];
                Action::Block(self.labels, guarded.map(|each| step.with(each)).into())
            }
            (Primitive::Library(Copy), [node]) if is_on_node && self.counts_references => {
                Action::Set(result, node.clone())
            }
            (Primitive::Library(Copy), _) if is_on_node => {
                stop("this may copy a whole list or tree, which is not supported")
            }
            (Primitive::External, _) if let Some(name) = self.code.external.get(&result) => {
                if self.is_node(result) && library::makes_record(name) {
                    return self.constructed(result, &operands);
                } else if is_handed_node && !library::only_looks(name) {
                    stop(&format!(
                        "`{name}` is passed a whole list or tree, and its code is not shown; paste it too"
                    ))
                } else {
                    Action::Apply(result, primitive, operands)
                }
            }
            _ => Action::Apply(result, primitive, operands),
        }]
    }

    /// A constructor that is not shown takes an item, and then perhaps the links in their order.
    fn constructed(&self, node: Var, arguments: &[Operand]) -> Vec<Action> {
        let structures = &self.code.structures;
        let fields = structures.sort(node).map(|sort| &sort.fields);
        let (links, data): (Vec<Var>, Vec<Var>) =
            (fields.into_iter().flatten()).partition(|&&field| self.is_node(field));
        let (item, rest) = match arguments {
            [first, rest @ ..] if !self.names_node(first) => (first.clone(), rest),
            _ => (Operand::Whole(0), arguments),
        };
        let is_link = |given: &Operand| *given == Operand::Null || self.names_node(given);
        if !rest.is_empty() && (rest.len() != links.len() || !rest.iter().all(is_link)) {
            let reason = "it is not known which fields this constructor sets; paste its class too";
            return vec![Action::Stop(reason.into())];
        }
        let values = data.into_iter().map(|field| (field, item.clone()));
        let values = values.chain(links.into_iter().zip(rest.iter().cloned()));
        let stores =
            values.map(|(field, value)| store(self.unused, field, Operand::Var(node), value));
        std::iter::once(Action::Apply(node, Primitive::New, Vec::new()))
            .chain(stores)
            .collect()
    }
}

fn store(result: Var, field: Var, node: Operand, value: Operand) -> Action {
    Action::Apply(result, Primitive::Store(field), vec![node, value])
}
