//! Edits a few lines of a copy, and leaves the rest of its text alone. It shares no code with what
//! it tests.

use std::ops::Range;

use fastrand::Rng;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr};

/// Writes an expression in another way on up to `count` lines of `source`.
pub fn touch_up(source: &str, count: usize, random: &mut Rng) -> String {
    let mut editor = Editor {
        source,
        edits: Vec::new(),
    };
    editor.visit_file(&syn::parse_file(source).unwrap());
    random.shuffle(&mut editor.edits);
    let mut chosen: Vec<Edit> = Vec::new();
    for edit in editor.edits {
        if chosen.len() < count && chosen.iter().all(|it| it.line != edit.line) {
            chosen.push(edit);
        }
    }
    chosen.sort_by_key(|edit| std::cmp::Reverse(edit.line));
    let mut copy = source.to_string();
    for Edit { bytes, text, .. } in chosen {
        copy.replace_range(bytes, &text);
    }
    copy
}

struct Edit {
    line: usize,
    bytes: Range<usize>,
    text: String,
}

struct Editor<'a> {
    source: &'a str,
    edits: Vec<Edit>,
}

impl Editor<'_> {
    /// Another spelling of `expr`, of a kind that no rewriting into one form undoes.
    fn respelled(&self, expr: &Expr) -> Option<String> {
        let text = |inner: &Expr| &self.source[inner.span().byte_range()];
        Some(match expr {
            Expr::Range(range) => {
                let (start, end) = (text(range.start.as_ref()?), text(range.end.as_ref()?));
                let dots = if matches!(range.limits, syn::RangeLimits::Closed(_)) {
                    "..="
                } else {
                    ".."
                };
                format!("({start} + 1{dots}{end} + 1).map(|k| k - 1)")
            }
            Expr::Binary(syn::ExprBinary {
                left, op, right, ..
            }) => {
                let (left, right) = (text(left), text(right));
                match op {
                    BinOp::Eq(_) => format!("({left}).eq(&({right}))"),
                    BinOp::Lt(_) => format!("({left} + 1 <= {right})"),
                    BinOp::Add(_) => format!("({left}).saturating_add({right})"),
                    BinOp::Sub(_) => format!("({left}).saturating_sub({right})"),
                    _ => return None,
                }
            }
            Expr::Index(it) => format!("(*{}.get({}).unwrap())", text(&it.expr), text(&it.index)),
            Expr::MethodCall(call) => {
                let items = text(&call.receiver);
                match &*call.method.to_string() {
                    "len" => format!("{items}.iter().count()"),
                    "is_empty" => format!("({items}.len() == 0)"),
                    "last" => format!("{items}.get({items}.len() - 1)"),
                    "pop" => format!("{items}.remove({items}.len() - 1)"),
                    "push" => format!("{items}.insert({items}.len(), {})", text(&call.args[0])),
                    _ => return None,
                }
            }
            _ => return None,
        })
    }
}

impl Visit<'_> for Editor<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        let (span, line) = (expr.span(), expr.span().start().line);
        if let Some(text) = self.respelled(expr).filter(|_| span.end().line == line) {
            let bytes = span.byte_range();
            self.edits.push(Edit { line, bytes, text });
        }
        visit::visit_expr(self, expr);
    }
}
