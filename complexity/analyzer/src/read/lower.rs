//! Turns the statements of each language into those of a [`Program`].

use std::collections::{BTreeMap, BTreeSet};

use super::token::{Kind as TokenKind, everything, span};
use super::{Form, Function, Language, MAX_DEPTH, Node, Tokens, too_deep};
use crate::program::{
    Doubt, Expr, Kind, Label, Loop, Program, Role, Site, SiteId, Span, Stmt, Var,
};

const MAX_STATEMENTS: usize = 4000;
const MAX_LOOP_DEPTH: usize = 12;

/// Where `break` and `continue` go for one loop.
pub(super) struct Exits<'a> {
    pub name: Option<&'a str>,
    pub on_break: Label,
    pub on_continue: Label,
}

pub(super) struct Lowerer<'a> {
    pub language: Language,
    pub program: Program,
    /// The statements of the block that is being built.
    out: Vec<Stmt>,
    /// The names in each enclosing block, outermost first.
    pub scopes: Vec<BTreeMap<String, Var>>,
    /// The variable that holds the length of a container, or of its first row.
    pub lengths: BTreeMap<(Var, bool), Var>,
    /// Variables whose values can never be trusted.
    pub spoiled: BTreeMap<Var, Doubt>,
    pub declared_whole: BTreeSet<Var>,
    pub unsigned: BTreeSet<Var>,
    pub loops: Vec<Exits<'a>>,
    pub functions: Vec<&'a Function<'a>>,
    /// The functions that are being run, each with where its `return` goes.
    pub calls: Vec<(&'a str, Label)>,
    /// Whether nothing but straight-line code has come so far.
    pub is_preamble: bool,
    pub expression_depth: usize,
    depth: usize,
    pub loop_depth: usize,
    statements: usize,
    labels: usize,
}

/// The label of the block that holds the whole program.
pub(super) const END: Label = 0;

pub(super) fn lower<'a>(
    nodes: &'a [Node<'a>],
    language: Language,
) -> Result<(Program, BTreeMap<Var, Doubt>), Doubt> {
    let mut lowerer = Lowerer {
        language,
        program: Program::default(),
        out: Vec::new(),
        scopes: vec![BTreeMap::new()],
        lengths: BTreeMap::new(),
        spoiled: BTreeMap::new(),
        declared_whole: BTreeSet::new(),
        unsigned: BTreeSet::new(),
        loops: Vec::new(),
        functions: Vec::new(),
        calls: Vec::new(),
        is_preamble: true,
        expression_depth: 0,
        depth: 0,
        loop_depth: 0,
        statements: 0,
        labels: END,
    };
    lowerer.whole_text(nodes)?;
    lowerer.program.body = vec![Kind::Block(END, lowerer.out).into()];
    Ok((lowerer.program, lowerer.spoiled))
}

impl<'a> Lowerer<'a> {
    pub fn emit(&mut self, kind: Kind) {
        self.statements += 1;
        self.out.push(kind.into());
    }

    /// The statements so far of the block that is being built.
    pub fn emitted(&self) -> &[Stmt] {
        &self.out
    }

    /// Takes back the placeholder in `int n = 0;`, once it turns out that n is read from outside.
    pub fn unset(&mut self, var: Var) {
        self.out
            .retain(|stmt| !matches!(stmt.kind, Kind::Assign(other, _) if other == var));
    }

    pub fn stop(&mut self, span: &Span, reason: impl Into<String>) {
        self.emit(Kind::Stop(Doubt::new(span, reason)));
    }

    /// The statements that `fill` emits.
    pub fn collect(
        &mut self,
        span: &Span,
        fill: impl FnOnce(&mut Self) -> Result<(), Doubt>,
    ) -> Result<Vec<Stmt>, Doubt> {
        if self.depth > 2 * MAX_DEPTH {
            return Err(too_deep(span));
        }
        let outer = std::mem::take(&mut self.out);
        self.depth += 1;
        fill(self)?;
        self.depth -= 1;
        Ok(std::mem::replace(&mut self.out, outer))
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        self.labels
    }

    pub fn new_variable(&mut self, name: &str) -> Var {
        self.program.variables.push(name.into());
        self.program.variables.len() - 1
    }

    /// Makes a variable of the innermost block, which hides any other of that name.
    pub fn declare(&mut self, name: &str) -> Var {
        let var = self.new_variable(name);
        self.scopes
            .last_mut()
            .map(|scope| scope.insert(name.into(), var));
        var
    }

    /// The variable that `name` means here. An undeclared name is global.
    pub fn variable(&mut self, name: &str) -> Var {
        self.scopes
            .iter()
            .rev()
            .find_map(|scope| scope.get(name).copied())
            .unwrap_or_else(|| {
                let var = self.new_variable(name);
                self.scopes[0].insert(name.into(), var);
                var
            })
    }

    /// The variable that assigning to `name` sets. In a Python function that is a local one.
    pub fn target(&mut self, name: &str) -> Var {
        let is_new_local = self.language == Language::Python
            && !name.contains('.')
            && self
                .scopes
                .last()
                .is_some_and(|scope| !scope.contains_key(name));
        if is_new_local {
            self.declare(name)
        } else {
            self.variable(name)
        }
    }

    /// A function that is called twice has one site for each statement, not two.
    pub fn site(&mut self, span: Span, role: Role) -> SiteId {
        let (sites, is_in_loop) = (
            &mut self.program.sites,
            self.loop_depth > 0 || role == Role::Loop,
        );
        let known = sites
            .iter()
            .rposition(|site| site.span == span)
            .filter(|_| !self.calls.is_empty());
        let site = known.unwrap_or_else(|| {
            sites.push(Site {
                span,
                role,
                is_in_loop,
                doubt: None,
            });
            sites.len() - 1
        });
        sites[site].is_in_loop |= is_in_loop;
        site
    }

    pub fn scoped(
        &mut self,
        fill: impl FnOnce(&mut Self) -> Result<(), Doubt>,
    ) -> Result<(), Doubt> {
        let outer = self.scopes.len();
        self.scopes
            .extend((self.language != Language::Python).then(BTreeMap::new));
        fill(self)?;
        self.scopes.truncate(outer);
        Ok(())
    }

    pub fn node(&mut self, node: &'a Node<'a>) -> Result<(), Doubt> {
        if self.statements > MAX_STATEMENTS {
            let last = self
                .program
                .sites
                .last()
                .map_or(0..0, |site| site.span.clone());
            return Err(Doubt::new(
                &last,
                format!(
                    "the code is over the limit of {MAX_STATEMENTS} steps by here; paste only the loops"
                ),
            ));
        }
        match node {
            Node::Simple(tokens) => self.simple(tokens)?,
            Node::Block(nodes) => {
                self.scoped(|this| nodes.iter().try_for_each(|node| this.node(node)))?
            }
            Node::If(test, then, otherwise) => {
                let (test, place) = (self.test(test)?, span(test));
                let was_preamble = std::mem::take(&mut self.is_preamble);
                let then = self.collect(&place, |this| this.node(then))?;
                let otherwise = self.collect(&place, |this| this.node(otherwise))?;
                self.is_preamble = was_preamble
                    && self
                        .program
                        .sites
                        .iter()
                        .all(|site| site.role != Role::Loop);
                self.emit(Kind::If(test, then, otherwise));
            }
            Node::Loop {
                header,
                label,
                form,
                body,
            } => self.scoped(|this| {
                this.repetition(header, *label, form, &mut |this| this.node(body))
            })?,
            Node::Function(_) => {}
            Node::Unsupported(doubt) => self.emit(Kind::Stop(doubt.clone())),
        }
        Ok(())
    }

    /// Emits the side effects of a test, and gives its value.
    pub fn test(&mut self, tokens: Tokens<'a>) -> Result<Expr, Doubt> {
        if tokens.is_empty() {
            return Ok(Expr::Number(1));
        }
        let is_atom = |kind: &TokenKind| matches!(kind, TokenKind::Word(_) | TokenKind::Whole(_));
        let is_keyword =
            |k: usize| tokens[k].is_any("and or not in is if else as let mut instanceof new int");
        let run_together = (1..tokens.len()).find(|&k| {
            is_atom(&tokens[k - 1].kind)
                && is_atom(&tokens[k].kind)
                && !is_keyword(k - 1)
                && !is_keyword(k)
        });
        if let Some(k) =
            run_together.or(Some(tokens.len() - 1).filter(|&last| !tokens[last].ends_operand()))
        {
            return Err(Doubt::new(
                &tokens[k].span,
                "this test is missing an operator or a value here; retype it",
            ));
        }
        self.effects(tokens)?;
        Ok(self.whole(tokens))
    }

    pub fn repetition(
        &mut self,
        header: &Span,
        name: Option<&'a str>,
        form: &Form<'a>,
        body: &mut dyn FnMut(&mut Self) -> Result<(), Doubt>,
    ) -> Result<(), Doubt> {
        if self.loop_depth == MAX_LOOP_DEPTH {
            return Err(Doubt::new(
                header,
                format!(
                    "loops are nested more than {MAX_LOOP_DEPTH} deep here; paste a smaller part"
                ),
            ));
        }
        self.is_preamble = false;
        let walk = match *form {
            Form::For { start, .. } => self.assignments(start).map(|_| None)?,
            Form::Each { pattern, sequence } => Some(self.start_walk(pattern, sequence)?),
            Form::DoWhile(_) => None,
        };
        let (site, on_break, on_continue) = (
            self.site(header.clone(), Role::Loop),
            self.label(),
            self.label(),
        );
        let leave_unless = |this: &mut Self, test: Expr| {
            this.emit(Kind::If(
                test,
                Vec::new(),
                vec![Kind::Jump(on_break).into()],
            ))
        };
        self.loop_depth += 1;
        let body = self.collect(header, |this| {
            if let Form::For { test, .. } = *form {
                if let Some(call) = everything(test).into_iter().find(|token| token.is("strlen")) {
                    this.stop(&call.span, "`strlen` is a loop of its own, run at every test; call it once, before this loop");
                }
                this.test(test).map(|test| leave_unless(this, test))?;
            }
            if let Some(walk) = &walk {
                leave_unless(this, walk.test.clone());
                walk.bindings.iter().for_each(|binding| this.emit(binding.clone()));
            }
            this.emit(Kind::Count(site));
            this.loops.push(Exits { name, on_break, on_continue });
            let inner = this.collect(header, &mut *body)?;
            this.loops.pop();
            this.emit(Kind::Block(on_continue, inner));
            match *form {
                Form::For { step, .. } => this.assignments(step).map(drop),
                Form::DoWhile(test) => this.test(test).map(|test| leave_unless(this, test)),
                Form::Each { .. } => {
                    walk.iter().for_each(|walk| this.emit(walk.advance.clone()));
                    Ok(())
                }
            }
        })?;
        self.loop_depth -= 1;
        self.emit(Kind::Block(
            on_break,
            vec![
                Kind::Loop(Loop {
                    site,
                    body,
                    carried: Vec::new(),
                })
                .into(),
            ],
        ));
        Ok(())
    }
}
