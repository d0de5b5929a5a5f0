//! Functions: which one to count, and what a call to another does.

use std::collections::BTreeMap;

use super::lower::{END, Lowerer};
use super::token::{Token, everything, split, split_once};
use super::{Function, Language, Node, Tokens};
use crate::program::{Doubt, Kind};

const MAX_FUNCTIONS: usize = 40;
const RESIZES_ARGUMENT: &str = "heappush heappop insort addAll getline";

/// Every node outside the bodies of functions, and every function.
fn survey<'a>(
    nodes: &'a [Node<'a>],
    outside: &mut Vec<&'a Node<'a>>,
    functions: &mut Vec<&'a Function<'a>>,
) {
    for node in nodes {
        match node {
            Node::Block(inner) => survey(inner, outside, functions),
            Node::Function(function) => {
                functions.push(function);
                survey(&function.body, &mut Vec::new(), functions);
            }
            _ => outside.push(node),
        }
    }
}

fn has_loop(node: &Node) -> bool {
    match node {
        Node::Simple(tokens) => mentions_loop(tokens),
        Node::Block(nodes) => nodes.iter().any(has_loop),
        Node::If(_, then, otherwise) => has_loop(then) || has_loop(otherwise),
        Node::Loop { .. } | Node::Unsupported(_) => true,
        Node::Function(_) => false,
    }
}

fn mentions_loop(tokens: Tokens) -> bool {
    everything(tokens)
        .iter()
        .any(|token| token.is_any("for while do loop goto for_each forEach .. ..= range"))
}

fn calls(tokens: Tokens, callee: &Function) -> bool {
    everything(tokens)
        .windows(2)
        .any(|pair| names(pair[0], callee) && pair[1].inside('(').is_some())
}

fn names(token: &Token, function: &Function) -> bool {
    token.is_word() && token.text().rsplit(['.', '>']).next() == Some(function.name.text())
}

impl<'a> Lowerer<'a> {
    /// Counts the loops outside all functions if there are any, and otherwise the one main function.
    pub(super) fn whole_text(&mut self, nodes: &'a [Node<'a>]) -> Result<(), Doubt> {
        let mut outside = Vec::new();
        survey(nodes, &mut outside, &mut self.functions);
        if let Some(extra) = self.functions.get(MAX_FUNCTIONS) {
            return Err(Doubt::new(
                &extra.name.span,
                format!(
                    "there are more than {MAX_FUNCTIONS} functions; paste only the one to count"
                ),
            ));
        }
        let is_driver =
            |function: &Function| function.name.is("main") && !mentions_loop(function.text);
        let mut candidates: Vec<_> = self
            .functions
            .iter()
            .copied()
            .filter(|function| self.repeats(function) && !is_driver(function))
            .collect();
        if candidates.is_empty() {
            candidates.extend(self.functions.first());
        }
        let is_called = |callee: &Function| {
            candidates
                .iter()
                .any(|caller| !std::ptr::eq(*caller, callee) && calls(caller.text, callee))
        };
        let roots: Vec<_> = candidates
            .iter()
            .copied()
            .filter(|function| !is_called(function))
            .collect();
        if self.functions.is_empty() || outside.iter().any(|node| has_loop(node)) {
            for unused in roots {
                self.program.remarks.insert(format!(
                    "`{}` counts only where it is called.",
                    unused.name.text()
                ));
            }
            return nodes.iter().try_for_each(|node| self.node(node));
        }
        for node in outside {
            if matches!(node, Node::Simple(tokens) if !self.functions.iter().any(|function| calls(tokens, function)))
            {
                self.node(node)?;
            }
        }
        if let [first, second, ..] = roots[..] {
            self.stop(&second.name.span, format!("`{}` and `{}` both have loops, and neither calls the other; paste one at a time", first.name.text(), second.name.text()));
        }
        let entry = roots.first().unwrap_or(&candidates[0]);
        self.scopes.push(BTreeMap::new());
        for (name, kind) in self.parameters(entry) {
            self.declare_as(name, kind);
        }
        self.calls.push((entry.name.text(), END));
        entry.body.iter().try_for_each(|node| self.node(node))
    }

    /// Whether a call to `function` may take more than a fixed number of steps.
    fn repeats(&self, function: &Function) -> bool {
        mentions_loop(function.text)
            || self
                .functions
                .iter()
                .any(|callee| calls(function.text, callee))
    }

    /// Each parameter's name, and the tokens that give its type.
    fn parameters(&self, function: &'a Function<'a>) -> Vec<(&'a Token, Tokens<'a>)> {
        let named = |parameter: Tokens<'a>| {
            let mut before_type = parameter.iter().take_while(|token| !token.is_any(": ="));
            let name = if self.language == Language::CFamily {
                before_type.filter(|token| token.is_word()).last()
            } else {
                before_type.find(|token| token.is_word() && !token.is("mut"))
            };
            name.filter(|name| !name.is_any("self void"))
                .map(|name| (name, parameter))
        };
        split(function.parameters, ",")
            .into_iter()
            .filter_map(named)
            .collect()
    }

    /// Runs a pasted function in place, if it has loops. Any other call only forgets what it may set.
    pub(super) fn call_effects(
        &mut self,
        name: &Token,
        arguments: Tokens<'a>,
        is_sure: bool,
    ) -> Result<(), Doubt> {
        let mut arguments = split(arguments, ",");
        arguments.retain(|argument| !argument.is_empty());
        let namesakes: Vec<_> = self
            .functions
            .iter()
            .copied()
            .filter(|function| names(name, function))
            .collect();
        for (k, argument) in arguments.iter().enumerate() {
            let [variable] = argument else { continue };
            let is_reference = |function: &&'a Function<'a>| {
                self.parameters(function)
                    .get(k)
                    .is_some_and(|(_, kind)| split_once(kind, "&").is_some())
            };
            if (name.is("swap") && arguments.len() == 2 && self.language == Language::CFamily)
                || namesakes.iter().any(is_reference)
            {
                self.forget(
                    variable,
                    "is passed by reference, so this call may change it",
                );
            }
            let resizes = |function: &&Function| {
                everything(function.text).iter().any(|token| token.is_any("add append push push_back pop pop_back remove insert erase clear del extend"))
            };
            if name.is_any(RESIZES_ARGUMENT) || namesakes.iter().any(resizes) {
                let var = self.variable(variable.text());
                self.resize(var, variable, false);
            }
        }
        match namesakes[..] {
            _ if !namesakes.iter().any(|function| self.repeats(function)) => namesakes
                .iter()
                .for_each(|function| self.forget_globals(function)),
            [function]
                if self
                    .calls
                    .iter()
                    .any(|(running, _)| function.name.is(running)) =>
            {
                self.stop(
                    &name.span,
                    "this call is recursive, and only loops are counted",
                );
            }
            [function]
                if is_sure
                    && self.calls.len() < 8
                    && self.parameters(function).len() == arguments.len() =>
            {
                self.inline(name, function, &arguments)?
            }
            _ => self.stop(
                &name.span,
                "this calls a function with loops, in a way that is not followed",
            ),
        }
        Ok(())
    }

    fn forget_globals(&mut self, function: &'a Function<'a>) {
        let (all, parameters) = (everything(function.text), self.parameters(function));
        let is_local = |name: &Token| {
            parameters
                .iter()
                .any(|(parameter, _)| parameter.is(name.text()))
        };
        for pair in all.windows(2) {
            let changed = if pair[1].is_assignment() || pair[1].is_any("++ --") {
                pair[0]
            } else {
                pair[1]
            };
            let is_changed =
                pair[1].is_assignment() || pair.iter().any(|mark| mark.is_any("++ --"));
            if is_changed && changed.is_word() && !is_local(changed) {
                let inner = self.scopes.split_off(1);
                self.forget(changed, "is changed by this function");
                self.scopes.extend(inner);
            }
        }
    }

    fn inline(
        &mut self,
        name: &Token,
        function: &'a Function<'a>,
        arguments: &[Tokens],
    ) -> Result<(), Doubt> {
        let passed: Vec<_> = arguments
            .iter()
            .map(|argument| (self.whole(argument), self.size_of(argument)))
            .collect();
        let (outer_scopes, outer_loops, label) = (
            self.scopes.split_off(1),
            std::mem::take(&mut self.loops),
            self.label(),
        );
        self.is_preamble = false;
        self.scopes.push(BTreeMap::new());
        self.calls.push((function.name.text(), label));
        for ((parameter, kind), (value, length)) in
            self.parameters(function).into_iter().zip(passed)
        {
            let var = self.declare_as(parameter, kind);
            self.emit(Kind::Assign(var, value));
            [false, true]
                .into_iter()
                .for_each(|is_row| self.resize(var, parameter, is_row));
            let own_length = self.length_variable(var, false);
            length
                .into_iter()
                .for_each(|length| self.emit(Kind::Assign(own_length, length)));
        }
        let body = self.collect(&name.span, |this| {
            function.body.iter().try_for_each(|node| this.node(node))
        })?;
        self.emit(Kind::Block(label, body));
        self.calls.pop();
        self.scopes.truncate(1);
        self.scopes.extend(outer_scopes);
        self.loops = outer_loops;
        Ok(())
    }
}
