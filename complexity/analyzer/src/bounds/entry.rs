//! Chooses the code whose time is wanted, and finds what it is given from outside.

use std::collections::BTreeSet;

use complexity_syntax::{Doubt, Span};

use crate::library::{self, Cost, Kind, Operation};
use crate::machine::code::{
    Action, Code, Operand, Primitive, RoutineId, Step, TOP, Var, Variable, flatten,
};
use crate::machine::shape::Shape;
use crate::program::is_size_name;

/// A list or a string that is written out with this many items may stand for one of any length.
const SHORTEST_SAMPLE: usize = 3;

pub(super) struct Entry {
    pub routine: RoutineId,
    pub span: Span,
    /// The routines that can run.
    pub reached: BTreeSet<RoutineId>,
    pub inputs: Vec<Var>,
    pub remark: Option<String>,
}

impl Entry {
    pub fn steps<'c>(&self, code: &'c Code) -> Vec<&'c Step> {
        self.reached
            .iter()
            .flat_map(|&id| flatten(&code.routines[id].body))
            .collect()
    }
}

/// For each routine, those that it may call, at any depth.
fn callees(code: &Code) -> Vec<BTreeSet<RoutineId>> {
    let all = || {
        code.routines
            .iter()
            .flat_map(|routine| flatten(&routine.body))
    };
    let held: Vec<_> = all()
        .filter_map(|step| match step.action {
            Action::Set(var, Operand::Routine(id)) => Some((var, id)),
            _ => None,
        })
        .collect();
    let direct = |body: &[Step]| {
        let mut found = BTreeSet::new();
        for step in flatten(body)
            .into_iter()
            .filter(|step| !matches!(step.action, Action::Set(_, Operand::Routine(_))))
        {
            for operand in step.action.operands() {
                match *operand {
                    Operand::Routine(id) => found.extend([id]),
                    Operand::Var(var) => {
                        found.extend(held.iter().filter(|each| each.0 == var).map(|each| each.1))
                    }
                    _ => {}
                }
            }
        }
        found
    };
    let direct: Vec<_> = code
        .routines
        .iter()
        .map(|routine| direct(&routine.body))
        .collect();
    let closed = |first: &BTreeSet<RoutineId>| {
        let (mut reached, mut waiting) = (first.clone(), Vec::from_iter(first.iter().copied()));
        while let Some(next) = waiting.pop() {
            waiting.extend(direct[next].iter().filter(|&&id| reached.insert(id)));
        }
        reached
    };
    direct.iter().map(closed).collect()
}

pub(super) fn has_recursion(code: &Code) -> bool {
    callees(code)
        .iter()
        .enumerate()
        .any(|(id, reached)| reached.contains(&id))
}

fn has_loop(body: &[Step]) -> bool {
    flatten(body)
        .iter()
        .any(|step| matches!(step.action, Action::Loop(_)))
}

fn takes_time(code: &Code, body: &[Step]) -> bool {
    flatten(body).iter().any(|step| match step.action {
        Action::Loop(_) | Action::Stop(_) | Action::Apply(_, Primitive::Make, _) => true,
        Action::Call(ref call) => call.callee.var().is_some(),
        Action::Apply(_, Primitive::Library(Operation::Print | Operation::Format), _) => false,
        Action::Apply(_, Primitive::Library(operation), _) => !matches!(
            library::cost(code.language, operation, Kind::List),
            Cost::Constant | Cost::Amortised
        ),
        _ => false,
    })
}

/// That is the top level and `main`, if they depend on something from outside. If they only try out
/// a function on fixed data, or are not there, it is the one function that takes time and that no
/// other calls. Failing that, the fixed data stand for any.
pub(super) fn choose(code: &mut Code) -> Result<Entry, Doubt> {
    let callees = callees(code);
    let is_script = |id: RoutineId| id == TOP || code.routines[id].name == "main";
    let roots = roots(code, &callees, &is_script);
    let scripts: Vec<_> = (0..code.routines.len())
        .filter(|&id| is_script(id))
        .collect();
    let script = entered(code, TOP, &callees);
    let has_own_loop = scripts.iter().any(|&id| has_loop(&code.routines[id].body));
    let are_all_used = roots.iter().all(|root| script.reached.contains(root));
    let is_from_outside =
        |&var: &Var| code.variables[var].name != "args" && !code.variables[var].is_unset;
    if script.inputs.iter().any(is_from_outside) && (has_own_loop || are_all_used) {
        return Ok(script);
    }
    let fixes_size = scripts
        .iter()
        .flat_map(|&id| flatten(&code.routines[id].body))
        .any(|step| fixed_size(code, step).is_some());
    match roots[..] {
        [root] if !(are_all_used && has_own_loop && fixes_size) => {
            let name = &code.routines[root].name;
            let remark = format!(
                "The time is that of one call of `{name}`, and not of the code that tries it out."
            );
            Ok(Entry {
                remark: are_all_used.then_some(remark),
                ..entered(code, root, &callees)
            })
        }
        [first, second, ..] if !are_all_used => {
            let name = &code.routines[first].name;
            let reason = format!(
                "`{name}` and this function both take time, and neither calls the other; paste one at a time"
            );
            Err(Doubt::new(&code.routines[second].span, reason))
        }
        _ => {
            let before = code.variables.len();
            for id in scripts {
                let mut body = std::mem::take(&mut code.routines[id].body);
                open_samples(code, &mut body);
                code.routines[id].body = body;
            }
            let remark = "The data that are written out stand for any of their kind.".to_string();
            let remark = (code.variables.len() > before).then_some(remark);
            let inputs = script
                .inputs
                .iter()
                .copied()
                .chain(before..code.variables.len())
                .collect();
            Ok(Entry {
                inputs,
                remark,
                ..script
            })
        }
    }
}

/// The functions that take time and that only tests call. Of those that call each other, the first.
fn roots(
    code: &Code,
    callees: &[BTreeSet<RoutineId>],
    is_script: &impl Fn(RoutineId) -> bool,
) -> Vec<RoutineId> {
    let is_dear =
        |id: RoutineId| takes_time(code, &code.routines[id].body) || callees[id].contains(&id);
    let is_test = |id: RoutineId| {
        let routine = &code.routines[id];
        routine.parameters.is_empty() && routine.name.to_lowercase().contains("test")
    };
    let is_candidate = |&id: &RoutineId| {
        code.routines[id].can_be_entry
            && !is_script(id)
            && !is_test(id)
            && (is_dear(id) || callees[id].iter().any(|&each| is_dear(each)))
    };
    let candidates: Vec<_> = (0..code.routines.len()).filter(is_candidate).collect();
    let is_above = |caller: RoutineId, callee: RoutineId| {
        callees[caller].contains(&callee) && (!callees[callee].contains(&caller) || caller < callee)
    };
    candidates
        .iter()
        .copied()
        .filter(|&callee| !candidates.iter().any(|&caller| is_above(caller, callee)))
        .collect()
}

fn entered(code: &Code, id: RoutineId, callees: &[BTreeSet<RoutineId>]) -> Entry {
    let routine = &code.routines[id];
    let mut reached = callees[id].clone();
    reached.insert(id);
    let before = if id == TOP {
        &routine.body
    } else {
        &code.setup
    };
    let first = || flatten(before).into_iter().chain(flatten(&code.defaults));
    let prepared: BTreeSet<_> = first().flat_map(|step| step.action.targets()).collect();
    let mut globals: BTreeSet<_> = reached
        .iter()
        .flat_map(|&each| code.routines[each].read_first.iter().copied())
        .collect();
    globals.extend(
        first()
            .flat_map(|step| step.action.operands())
            .filter_map(Operand::var),
    );
    globals.retain(|var| {
        let is_read_first =
            id == TOP && routine.read_first.contains(var) && !code.variables[*var].name.is_empty();
        code.variables[*var].owner == TOP
            && *var != code.routines[TOP].result
            && (!prepared.contains(var) || is_read_first)
    });
    let is_given = |&(position, &var): &(usize, &Var)| {
        position < routine.required || is_size_name(&code.variables[var].name)
    };
    let parameters = routine
        .parameters
        .iter()
        .enumerate()
        .filter(is_given)
        .map(|(_, &var)| var);
    let is_loop = |step: &&Step| matches!(step.action, Action::Loop(_));
    let first_loop = flatten(&routine.body)
        .into_iter()
        .find(is_loop)
        .map(|step| step.span.clone());
    Entry {
        routine: id,
        span: first_loop
            .filter(|_| id == TOP)
            .unwrap_or(routine.span.clone()),
        reached,
        inputs: parameters.chain(globals).collect(),
        remark: None,
    }
}

/// The variable, if the step says `n = 100`.
fn fixed_size(code: &Code, step: &Step) -> Option<Var> {
    match step.action {
        Action::Set(var, Operand::Whole(2..)) if is_size_name(&code.variables[var].name) => {
            Some(var)
        }
        _ => None,
    }
}

/// Makes inputs of the sizes, lists and strings that are written out before any loop.
fn open_samples(code: &mut Code, body: &mut [Step]) {
    for index in 0..body.len() {
        let target = body
            .get(index + 1)
            .and_then(|next| next.action.targets().first().copied());
        let step = &mut body[index];
        let (var, named, shape) = match (fixed_size(code, step), &mut step.action) {
            (Some(var), _) => (var, var, Shape::Whole),
            (_, Action::Block(_, inner)) => {
                open_samples(code, inner);
                continue;
            }
            (_, Action::Set(var, Operand::Text(text))) if text.len() >= SHORTEST_SAMPLE => {
                (*var, *var, Shape::of_kind(Kind::Text))
            }
            (_, Action::Apply(var, Primitive::Library(Operation::Of(kind)), items))
                if items.len() >= SHORTEST_SAMPLE
                    && items.iter().all(|item| item.var().is_none()) =>
            {
                (*var, target.unwrap_or(*var), Shape::of_kind(*kind))
            }
            _ => continue,
        };
        let name = Some(code.variables[named].name.clone()).filter(|name| !name.is_empty());
        step.action = Action::Set(var, Operand::Var(code.variables.len()));
        code.variables.push(Variable {
            name: name.unwrap_or("the sample".into()),
            owner: TOP,
            is_shared: true,
            shape,
            ..Variable::default()
        });
    }
}
