//! Turns Rust into plain trees, leaving out what a copier changes freely: names, types, comments,
//! layout, borrows, casts, messages and tests.

use std::collections::HashSet;
use std::ops::Range;

use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Lit, Pat, Stmt, Token, UnOp};

use crate::tree::{Function, Label, Node};

/// Methods that only change how a value is held.
const CONVERSIONS: [&str; 9] = [
    "clone",
    "iter",
    "into_iter",
    "iter_mut",
    "copied",
    "cloned",
    "to_vec",
    "to_owned",
    "into",
];

/// Macros that do nothing for the answer.
const ASIDES: [&str; 9] = [
    "println",
    "eprintln",
    "print",
    "eprint",
    "dbg",
    "assert",
    "assert_eq",
    "debug_assert",
    "debug_assert_eq",
];

/// The names of the items, methods and fields that `files` declare.
pub(crate) fn declared(files: &[(usize, syn::File)]) -> HashSet<String> {
    struct Names(HashSet<String>);
    impl<'ast> Visit<'ast> for Names {
        fn visit_item(&mut self, item: &'ast syn::Item) {
            let name = match item {
                syn::Item::Const(it) => Some(&it.ident),
                syn::Item::Static(it) => Some(&it.ident),
                syn::Item::Struct(it) => Some(&it.ident),
                syn::Item::Enum(it) => Some(&it.ident),
                _ => None,
            };
            self.0.extend(name.map(ToString::to_string));
            visit::visit_item(self, item);
        }
        fn visit_signature(&mut self, it: &'ast syn::Signature) {
            self.0.insert(it.ident.to_string());
        }
        fn visit_variant(&mut self, it: &'ast syn::Variant) {
            self.0.insert(it.ident.to_string());
        }
    }
    let mut names = Names(HashSet::new());
    files.iter().for_each(|(_, file)| names.visit_file(file));
    names.0
}

/// The functions of `files`, each of which comes after its first line. `own` are the student's
/// names.
pub(crate) fn functions(files: &[(usize, syn::File)], own: &HashSet<String>) -> Vec<Function> {
    let mut lowering = Lowering {
        own,
        first_line: 0,
        scope: Vec::new(),
        bindings: 0,
        siblings: Vec::new(),
        functions: Vec::new(),
    };
    for (first_line, file) in files {
        lowering.first_line = *first_line;
        lowering.visit_file(file);
    }
    lowering.functions
}

struct Lowering<'a> {
    own: &'a HashSet<String>,
    first_line: usize,
    scope: Vec<(String, usize)>,
    bindings: usize,
    /// The children found so far of the node that is being built.
    siblings: Vec<Node>,
    functions: Vec<Function>,
}

impl Lowering<'_> {
    fn lines(&self, from: &impl Spanned, to: &impl Spanned) -> Range<usize> {
        let first = from.span().start().line.saturating_sub(1);
        self.first_line + first..self.first_line + to.span().end().line
    }

    fn gather(&mut self, visit: impl FnOnce(&mut Self)) -> Vec<Node> {
        let outer = std::mem::take(&mut self.siblings);
        visit(self);
        std::mem::replace(&mut self.siblings, outer)
    }

    fn scoped(&mut self, form: &'static str, visit: impl FnOnce(&mut Self)) -> Node {
        let depth = self.scope.len();
        let children = self.gather(visit);
        self.scope.truncate(depth);
        Node::form(form, children)
    }

    fn name(&self, name: String) -> Node {
        Node::leaf(match self.own.contains(&name) || name == "Self" {
            true => Label::Own(name),
            false => Label::Word(name),
        })
    }

    fn function(&mut self, signature: &syn::Signature, block: &syn::Block) {
        let outer = std::mem::take(&mut self.scope);
        let inputs = self.scoped_inputs(signature);
        let body = self.gather(|this| this.visit_block(block)).remove(0);
        let (name, lines) = (
            signature.ident.to_string(),
            self.lines(signature, &block.brace_token.span.close()),
        );
        self.functions.push(Function {
            name,
            parameters: inputs,
            body,
            lines,
        });
        self.scope = outer;
    }

    fn scoped_inputs(&mut self, signature: &syn::Signature) -> Vec<usize> {
        let inputs =
            self.gather(|this| signature.inputs.iter().for_each(|it| this.visit_fn_arg(it)));
        inputs.iter().flat_map(Node::variables).collect()
    }

    fn expression(&mut self, expr: &Expr) -> Node {
        let below = |this: &mut Self| this.gather(|this| visit::visit_expr(this, expr));
        let form = match expr {
            Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Reference(syn::ExprReference { expr, .. })
            | Expr::Cast(syn::ExprCast { expr, .. })
            | Expr::Unary(syn::ExprUnary {
                op: UnOp::Deref(_),
                expr,
                ..
            }) => return self.expression(expr),
            Expr::MethodCall(call) if CONVERSIONS.iter().any(|it| call.method == it) => {
                return self.expression(&call.receiver);
            }
            Expr::MethodCall(call) => {
                let mut children = below(self);
                children.insert(0, self.name(call.method.to_string()));
                return Node::form("call", children);
            }
            Expr::Path(path) => {
                let names =
                    Vec::from_iter(path.path.segments.iter().map(|it| it.ident.to_string()));
                let bound = self.scope.iter().rfind(|(name, _)| names == [&**name]);
                // The `new` of `Vec::new` is not the student's, though they have a `new` too.
                let is_foreign = |owner: &String| {
                    owner.starts_with(char::is_uppercase)
                        && owner != "Self"
                        && !self.own.contains(owner)
                };
                return match (bound, &names[..]) {
                    (Some(&(_, number)), _) => Node::leaf(Label::Variable(number)),
                    (_, [.., owner, name]) if is_foreign(owner) => {
                        Node::word(&format!("{owner}::{name}"))
                    }
                    _ => self.name(names.last().cloned().unwrap_or_default()),
                };
            }
            Expr::Lit(literal) => {
                return Node::word(&match &literal.lit {
                    Lit::Int(number) => number.base10_digits().into(),
                    Lit::Bool(truth) => truth.value.to_string(),
                    _ => "text".into(),
                });
            }
            Expr::ForLoop(it) => {
                return self.scoped("for", |this| {
                    let items = this.expression(&it.expr);
                    this.visit_pat(&it.pat);
                    this.siblings.push(items);
                    this.visit_block(&it.body);
                });
            }
            Expr::Let(it) => {
                let value = self.expression(&it.expr);
                let mut children = self.gather(|this| this.visit_pat(&it.pat));
                children.push(value);
                return Node::form("is", children);
            }
            Expr::Loop(_) => {
                return Node::form("while", [vec![Node::word("true")], below(self)].concat());
            }
            Expr::Block(_) | Expr::Macro(_) | Expr::Group(_) => {
                return below(self).pop().unwrap_or(Node::form("block", []));
            }
            Expr::Unary(it) if matches!(it.op, UnOp::Not(_)) => "!",
            Expr::Unary(_) => "negative",
            Expr::Binary(it) => operator(&it.op),
            Expr::Range(it) if matches!(it.limits, syn::RangeLimits::Closed(_)) => "..=",
            Expr::Range(_) => "..",
            Expr::If(_) => "if",
            Expr::While(_) => "while",
            Expr::Match(_) => "match",
            Expr::Closure(_) => "closure",
            Expr::Call(_) => "call",
            Expr::Assign(_) => "=",
            Expr::Index(_) => "index",
            Expr::Field(_) => "field",
            Expr::Tuple(_) => "tuple",
            Expr::Array(_) => "array",
            Expr::Repeat(_) => "repeat",
            Expr::Struct(_) => "struct",
            Expr::Return(_) => "return",
            Expr::Break(_) => "break",
            Expr::Continue(_) => "continue",
            Expr::Try(_) => "?",
            _ => "other",
        };
        match form {
            "if" | "while" | "closure" => self.scoped(form, |this| visit::visit_expr(this, expr)),
            _ => Node::form(form, below(self)),
        }
    }
}

impl<'ast> Visit<'ast> for Lowering<'_> {
    fn visit_attribute(&mut self, _: &'ast syn::Attribute) {}

    fn visit_type(&mut self, _: &'ast syn::Type) {}

    fn visit_item_mod(&mut self, module: &'ast syn::ItemMod) {
        if !module.attrs.iter().any(|it| it.path().is_ident("cfg")) {
            visit::visit_item_mod(self, module);
        }
    }

    fn visit_item_fn(&mut self, it: &'ast syn::ItemFn) {
        self.function(&it.sig, &it.block);
    }

    fn visit_impl_item_fn(&mut self, it: &'ast syn::ImplItemFn) {
        self.function(&it.sig, &it.block);
    }

    fn visit_item_const(&mut self, it: &'ast syn::ItemConst) {
        let lines = self.lines(&it.ident, &it.semi_token);
        let value = Node {
            lines: lines.clone(),
            ..self.expression(&it.expr)
        };
        let (name, body) = (it.ident.to_string(), Node::form("block", [value]));
        self.functions.push(Function {
            name,
            parameters: Vec::new(),
            body,
            lines,
        });
    }

    fn visit_block(&mut self, block: &'ast syn::Block) {
        let node = self.scoped("block", |this| visit::visit_block(this, block));
        self.siblings.push(node);
    }

    fn visit_arm(&mut self, arm: &'ast syn::Arm) {
        let node = self.scoped("arm", |this| visit::visit_arm(this, arm));
        self.siblings.push(node);
    }

    fn visit_stmt(&mut self, statement: &'ast Stmt) {
        let node = match statement {
            Stmt::Local(local) => {
                let value =
                    self.gather(|this| local.init.iter().for_each(|it| this.visit_local_init(it)));
                let pattern = self.gather(|this| this.visit_pat(&local.pat));
                Some(Node::form("let", [pattern, value].concat()))
            }
            _ => self.gather(|this| visit::visit_stmt(this, statement)).pop(),
        };
        let lines = self.lines(statement, statement);
        self.siblings
            .extend(node.map(|node| Node { lines, ..node }));
    }

    fn visit_expr(&mut self, expr: &'ast Expr) {
        let node = self.expression(expr);
        self.siblings.push(node);
    }

    fn visit_member(&mut self, member: &'ast syn::Member) {
        if let syn::Member::Unnamed(place) = member {
            self.siblings.push(Node::word(&place.index.to_string()));
        }
    }

    fn visit_pat(&mut self, pattern: &'ast Pat) {
        let node = match pattern {
            Pat::Type(it) => return self.visit_pat(&it.pat),
            Pat::Reference(it) => return self.visit_pat(&it.pat),
            Pat::Paren(it) => return self.visit_pat(&it.pat),
            Pat::Ident(it) if it.ident == "None" => Node::word("None"),
            Pat::Ident(_) | Pat::Wild(_) => {
                self.bindings += 1;
                if let Pat::Ident(it) = pattern {
                    self.scope.push((it.ident.to_string(), self.bindings));
                }
                Node::leaf(Label::Variable(self.bindings))
            }
            Pat::TupleStruct(_) => Node::form(
                "variant",
                self.gather(|this| visit::visit_pat(this, pattern)),
            ),
            _ => Node::form("tuple", self.gather(|this| visit::visit_pat(this, pattern))),
        };
        self.siblings.push(node);
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        let name = call
            .path
            .segments
            .last()
            .map(|it| it.ident.to_string())
            .unwrap_or_default();
        if ASIDES.contains(&&*name) {
            return;
        }
        let listed = call
            .parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
            .map(Vec::from_iter);
        let repeated = |_| {
            call.parse_body_with(Punctuated::<Expr, Token![;]>::parse_terminated)
                .map(Vec::from_iter)
        };
        let mut children = vec![Node::word(&name)];
        for argument in listed.or_else(repeated).unwrap_or_default() {
            children.push(self.expression(&argument));
        }
        self.siblings.push(Node::form("call", children));
    }
}

fn operator(operator: &BinOp) -> &'static str {
    match operator {
        BinOp::Add(_) => "+",
        BinOp::Sub(_) => "-",
        BinOp::Mul(_) => "*",
        BinOp::Div(_) => "/",
        BinOp::Rem(_) => "%",
        BinOp::And(_) => "&&",
        BinOp::Or(_) => "||",
        BinOp::BitXor(_) => "^",
        BinOp::BitAnd(_) => "&",
        BinOp::BitOr(_) => "|",
        BinOp::Shl(_) => "<<",
        BinOp::Shr(_) => ">>",
        BinOp::Eq(_) => "==",
        BinOp::Ne(_) => "!=",
        BinOp::Lt(_) => "<",
        BinOp::Le(_) => "<=",
        BinOp::Gt(_) => ">",
        BinOp::Ge(_) => ">=",
        BinOp::AddAssign(_) => "+=",
        BinOp::SubAssign(_) => "-=",
        BinOp::MulAssign(_) => "*=",
        BinOp::DivAssign(_) => "/=",
        _ => "op=",
    }
}
