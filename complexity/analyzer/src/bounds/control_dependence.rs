//! Which values can change how long the code takes, and which come from the items of its data.

use std::collections::BTreeSet;

use crate::entry::flow::{Flow, copies, reachable};
use crate::library::{Cost, Kind, Operation, cost};
use crate::machine::code::{Action, Code, Operand, Primitive, Step, Var};

pub(super) struct ControlDependence {
    /// The numbers, and the collections with their items, that a test or a cost depends on.
    values: BTreeSet<Var>,
    /// The collections whose lengths one depends on.
    lengths: BTreeSet<Var>,
    /// The same as `values`, less the collections that are only copied, whatever their items are.
    inspected: BTreeSet<Var>,
    from_items: BTreeSet<Var>,
}

impl ControlDependence {
    pub fn of(code: &Code, steps: &[&Step]) -> ControlDependence {
        let (mut tested, mut lengths, mut read) = (Vec::new(), BTreeSet::new(), Vec::new());
        let (mut flows, mut copied) = (Vec::new(), Vec::new());
        for step in steps {
            let operands = step.action.operands();
            let vars = || operands.iter().filter_map(|operand| operand.var());
            let Action::Apply(result, primitive, _) = step.action else {
                match &step.action {
                    Action::JumpIf(..) => tested.extend(vars()),
                    Action::Call(call) if call.callee.var().is_some() => {
                        tested.extend(vars());
                        // It may be any closure.
                        let routines = code.routines.iter();
                        flows.extend(routines.map(|each| Flow {
                            from: each.result,
                            to: call.result,
                        }));
                    }
                    other => flows.extend(copies(code, other)),
                }
                continue;
            };
            let subject = operands.first().and_then(|first| first.var());
            let kind = subject.and_then(|var| code.variables[var].shape.kind());
            use Operation::*;
            match primitive {
                Primitive::Library(Length) => {
                    lengths.extend(subject);
                    continue;
                }
                Primitive::Library(Print) => continue,
                Primitive::Library(Format | Of(_)) => {}
                Primitive::Library(operation) => {
                    let cost = cost(code.language, operation, kind.unwrap_or(Kind::HashMap));
                    let copies = matches!(
                        operation,
                        Copy | Slice | Join | Extend | Collect(Kind::List | Kind::Text)
                    ) && kind.is_some_and(|kind| !kind.is_unique());
                    if copies {
                        let (lists, ends): (Vec<_>, Vec<_>) =
                            vars().partition(|&var| is_collection(code, var));
                        copied.extend(lists);
                        tested.extend(ends);
                    } else if !matches!(cost, Cost::Constant | Cost::Amortised) {
                        tested.extend(vars());
                    }
                    if matches!(operation, Set | Push | PushFront) {
                        flows.extend(
                            subject
                                .iter()
                                .flat_map(|&to| vars().map(move |from| Flow { from, to })),
                        );
                    }
                }
                Primitive::Load(field) => {
                    flows.push(Flow {
                        from: field,
                        to: result,
                    });
                    read.push(result);
                }
                Primitive::Store(field) => {
                    let value = operands[1].var();
                    flows.extend(value.map(|from| Flow { from, to: field }));
                }
                Primitive::Make | Primitive::Reserve => tested.extend(subject),
                Primitive::View => tested.extend(vars()),
                Primitive::Number(_) | Primitive::Append
                    if is_collection(code, result)
                        || vars().any(|var| is_collection(code, var)) =>
                {
                    tested.extend(vars().filter(|&var| !is_collection(code, var)));
                }
                _ => {}
            }
            if matches!(
                primitive,
                Primitive::Item
                    | Primitive::Part
                    | Primitive::External
                    | Primitive::Data
                    | Primitive::Library(Get | First | Last | Pop | PopFront | HeapPop | RemoveAt)
            ) {
                read.push(result);
            }
            flows.extend(vars().map(|from| Flow { from, to: result }));
        }
        // A collection is changed through any of its names.
        let is_shared =
            |flow: &&Flow| is_collection(code, flow.from) && is_collection(code, flow.to);
        let backward = flows.iter().map(|flow| (flow.to, flow.from));
        let shared = flows
            .iter()
            .filter(is_shared)
            .map(|flow| (flow.from, flow.to));
        let edges = backward.chain(shared).collect();
        ControlDependence {
            inspected: reachable(tested.clone(), &edges),
            values: reachable([tested, copied].concat(), &edges),
            lengths,
            from_items: reachable(
                read,
                &flows.iter().map(|flow| (flow.from, flow.to)).collect(),
            ),
        }
    }

    pub fn steers(&self, var: Var) -> bool {
        self.values.contains(&var)
    }

    pub fn is_inspected(&self, var: Var) -> bool {
        self.inspected.contains(&var)
    }

    /// The same as `steers`, but a collection also counts if only its length matters.
    pub fn is_tested(&self, var: Var) -> bool {
        self.steers(var) || self.lengths.contains(&var)
    }

    pub fn is_from_items(&self, operand: &Operand) -> bool {
        operand
            .var()
            .is_some_and(|var| self.from_items.contains(&var))
    }
}

fn is_collection(code: &Code, var: Var) -> bool {
    code.variables[var].shape.kind().is_some()
}
