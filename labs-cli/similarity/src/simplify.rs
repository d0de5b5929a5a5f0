//! Rewrites a tree so that the usual disguises of it come out the same. The result need not run:
//! it is enough that a copy and its source are treated alike.

use std::collections::{HashMap, HashSet};

use crate::tree::{Function, Label, Node};

/// A chain of names is undone only up to this many nodes, so that the tree stays shallow.
const LARGEST_INLINED: usize = 100;

/// Simplifies `functions`, and drops those that are not reached from the `given` ones.
pub(crate) fn simplify(functions: &mut Vec<Function>, given: &HashSet<String>) {
    for Function { body, .. } in functions.iter_mut() {
        body.rewrite(&mut respell);
        drop_dead_statements(body);
        body.rewrite(&mut turn_while_into_for);
        body.rewrite(&mut name_the_items);
        inline_variables_used_once(body);
        body.rewrite(&mut respell);
    }
    let mut pending = Vec::from_iter(functions.iter().filter(|it| given.contains(&it.name)));
    if pending.is_empty() {
        return;
    }
    let mut reached = given.clone();
    while let Some(function) = pending.pop() {
        function.body.each(&mut |node| {
            if let Label::Own(name) = &node.label
                && reached.insert(name.clone())
            {
                pending.extend(functions.iter().filter(|it| it.name == *name));
            }
        });
    }
    functions.retain(|it| reached.contains(&it.name));
}

/// Picks one of the ways to write the same thing.
fn respell(node: &mut Node) {
    let plus_one = |end: &Node| Node::form("+", [end.clone(), Node::word("1")]);
    let simpler = match node.parts() {
        (">", [a, b]) => Node::form("<", [b.clone(), a.clone()]),
        (">=", [a, b]) => Node::form("<=", [b.clone(), a.clone()]),
        ("..=", [start, end]) => Node::form("..", [start.clone(), plus_one(end)]),
        ("!", [inner]) if !negation(inner).is("!") => negation(inner),
        ("==", [a, truth] | [truth, a]) if truth.is("true") => a.clone(),
        ("==", [a, truth] | [truth, a]) if truth.is("false") => negation(a),
        ("+", [a, zero] | [zero, a]) if zero.is("0") => a.clone(),
        ("*", [a, one] | [one, a]) if one.is("1") => a.clone(),
        ("=", [target, value]) => match value.parts() {
            ("+", [a, b] | [b, a]) if a == target => Node::form("+=", [a.clone(), b.clone()]),
            ("-", [a, b]) if a == target => Node::form("-=", [a.clone(), b.clone()]),
            _ => return,
        },
        ("call", [new, ..]) if new.is("Vec::new") || new.is("Vec::with_capacity") => {
            Node::form("call", [Node::word("vec")])
        }
        ("if", [condition, then, other]) if matches!(condition.parts().0, "!" | "!=" | "<=") => {
            Node::form("if", [negation(condition), other.clone(), then.clone()])
        }
        ("if", [always, then, ..]) if always.is("true") => then.clone(),
        ("while", [always, body]) if always.is("true") => {
            match body.children.first().map(Node::parts) {
                Some(("if", [stop, then])) if then.children == [Node::form("break", [])] => {
                    Node::form(
                        "while",
                        [negation(stop), Node::form("block", &body.children[1..])],
                    )
                }
                _ => return,
            }
        }
        ("return", [value]) => value.clone(),
        ("block", statements) if statements.iter().any(|it| it.is("block")) => {
            let spread = |it: Node| {
                if it.is("block") {
                    it.children
                } else {
                    vec![it]
                }
            };
            node.children = std::mem::take(&mut node.children)
                .into_iter()
                .flat_map(spread)
                .collect();
            return;
        }
        (form @ ("+" | "*" | "&&" | "||"), operands) if operands.iter().any(|it| it.is(form)) => {
            let spread = |it: &Node| {
                if it.is(form) {
                    it.children.clone()
                } else {
                    vec![it.clone()]
                }
            };
            node.children = operands.iter().flat_map(spread).collect();
            return;
        }
        _ => return,
    };
    node.set(simpler);
}

fn negation(node: &Node) -> Node {
    match node.parts() {
        ("!", [inner]) => inner.clone(),
        ("==", both) => Node::form("!=", both),
        ("!=", both) => Node::form("==", both),
        ("<", [a, b]) => Node::form("<=", [b.clone(), a.clone()]),
        ("<=", [a, b]) => Node::form("<", [b.clone(), a.clone()]),
        ("&&", all) => Node::form("||", Vec::from_iter(all.iter().map(negation))),
        ("||", all) => Node::form("&&", Vec::from_iter(all.iter().map(negation))),
        _ => Node::form("!", [node.clone()]),
    }
}

/// The variables that a statement does nothing but give values to.
fn targets(statement: &Node) -> Vec<usize> {
    let calls_own =
        || statement.count(|it| it.is("call") && matches!(it.children[0].label, Label::Own(_))) > 0;
    match statement.parts() {
        ("let", [pattern] | [pattern, _]) if !calls_own() => pattern.variables(),
        ("=" | "+=" | "-=" | "*=" | "/=" | "op=", [target, _]) => Vec::from_iter(target.variable()),
        ("call", [method, target, _]) if method.is("push") => Vec::from_iter(target.variable()),
        _ => Vec::new(),
    }
}

fn drop_dead_statements(body: &mut Node) {
    /// Each round drops what only dead statements read.
    const MOST_ROUNDS: usize = 20;
    for _ in 0..MOST_ROUNDS {
        let (mut unread, mut reads) = (HashMap::new(), HashMap::<usize, isize>::new());
        body.each(&mut |node| {
            if let Some(variable) = node.variable() {
                *reads.entry(variable).or_default() += 1;
            }
            for statement in node.children.iter().filter(|_| node.is("block")) {
                for target in targets(statement) {
                    *unread.entry(target).or_insert(false) |= statement.is("let");
                    *reads.entry(target).or_default() -=
                        statement.count(|it| it.variable() == Some(target)) as isize;
                }
            }
        });
        unread.retain(|variable, is_local| *is_local && reads[variable] == 0);
        let is_dead = |statement: &Node| match statement.parts() {
            ("if" | "while", [never, _]) if never.is("false") => true,
            ("if" | "for", [.., block]) if block.is("block") && block.children.is_empty() => {
                statement
                    .children
                    .iter()
                    .filter(|it| it.is("block"))
                    .all(|it| it.children.is_empty())
            }
            ("+=" | "-=", [_, zero]) if zero.is("0") => true,
            ("=", [target, value]) if target == value => true,
            _ => Some(targets(statement))
                .is_some_and(|all| !all.is_empty() && all.iter().all(|it| unread.contains_key(it))),
        };
        let mut has_dropped = false;
        body.rewrite(&mut |node| {
            let before = node.children.len();
            if node.is("block") {
                node.children.retain(|statement| !is_dead(statement));
            }
            has_dropped |= node.children.len() < before;
        });
        if !has_dropped {
            return;
        }
    }
}

/// Finds `let mut i = a; while i < b { …; i += 1 }`, its like downwards, and
/// `while let … = it.next()`.
fn turn_while_into_for(block: &mut Node) {
    for at in (0..block.children.len()).rev() {
        let Some(("while", [condition, body])) = block
            .children
            .get(at)
            .filter(|_| block.is("block"))
            .map(Node::parts)
        else {
            continue;
        };
        if let ("is", [pattern, value]) = condition.parts()
            && let (("variant", [item]), ("call", [next, items])) = (pattern.parts(), value.parts())
            && next.is("next")
        {
            let each = Node::form("for", [item.clone(), items.clone(), body.clone()]);
            block.children[at].set(each);
            continue;
        }
        let ("<" | "<=" | "!=", [low, high]) = condition.parts() else {
            continue;
        };
        let step = |form, counter: &Node| Node::form(form, [counter.clone(), Node::word("1")]);
        let steps = [step("+=", low), step("-=", high), step("+=", high)];
        let Some(step) = steps.into_iter().find(|step| body.children.contains(step)) else {
            continue;
        };
        let counter = &step.children[0];
        let is_start =
            |it: &Node| matches!(it.parts(), ("let", [variable, _]) if variable == counter);
        let Some(declared) = block.children[..at].iter().rposition(is_start) else {
            continue;
        };
        let start = block.children[declared].children[1].clone();
        let bound = if counter == low { high } else { low }.clone();
        let items = match step.is("+=") {
            true => Node::form(
                if condition.is("<=") { "..=" } else { ".." },
                [start, bound],
            ),
            false => Node::form(
                "call",
                [Node::word("rev"), Node::form("..", [bound, start])],
            ),
        };
        let mut each = Node::form("for", [counter.clone(), items, body.clone()]);
        each.rewrite(&mut |node| node.children.retain(|it| *it != step));
        each.rewrite(&mut respell);
        block.children[at].set(each);
        block.children[declared] = Node::form("block", []);
    }
    respell(block);
}

/// Turns `for i in 0..v.len() { let x = v[i]; … }` into `for x in v { … }`.
fn name_the_items(node: &mut Node) {
    if let ("for", [counter, range, body]) = node.parts()
        && matches!(range.parts(), ("..", [zero, _]) if zero.is("0"))
        && let Some(("let", [item, value])) = body.children.first().map(Node::parts)
        && let ("index", [items, index]) = value.parts()
        && index == counter
    {
        let (pattern, items) = match body.count(|it| it == counter) {
            1 => (item.clone(), items.clone()),
            _ => (
                Node::form("tuple", [counter.clone(), item.clone()]),
                Node::form("call", [Node::word("enumerate"), items.clone()]),
            ),
        };
        node.children = vec![pattern, items, Node::form("block", &body.children[1..])];
    }
}

/// Undoes the naming of a value, and the giving of a second name to a variable.
fn inline_variables_used_once(body: &mut Node) {
    let (mut uses, mut changed) = (HashMap::<usize, usize>::new(), HashSet::new());
    body.each(&mut |node| {
        if let Some(variable) = node.variable() {
            *uses.entry(variable).or_default() += 1;
        }
        changed.extend(targets(node).into_iter().filter(|_| !node.is("let")));
    });
    let mut values = HashMap::<usize, Node>::new();
    body.rewrite(&mut |node| {
        if let Some(value) = node.variable().and_then(|it| values.get(&it)) {
            let lines = if node.lines.is_empty() {
                &value.lines
            } else {
                &node.lines
            }
            .clone();
            *node = Node {
                lines,
                ..value.clone()
            };
        } else if let ("let", [pattern, value]) = node.parts()
            && let Some(variable) = pattern.variable().filter(|it| !changed.contains(it))
            && (uses[&variable] == 2 || value.variable().is_some())
            && value.count(|it| it.is("block")) == 0
            && value.count(|_| true) <= LARGEST_INLINED
        {
            let lines = node.lines.clone();
            values.insert(
                variable,
                Node {
                    lines,
                    ..value.clone()
                },
            );
            node.set(Node::form("block", []));
        }
    });
}
