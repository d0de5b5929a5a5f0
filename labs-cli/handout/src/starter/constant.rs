//! Constants and statics. The compiler works out their values, so none can be a `todo!`.
//!
//! A value that is simply stated is given. One that is computed is the student's to compute, and
//! the starter holds a zero of its type.

use std::ops::Range;

use labs_course::source::{extent, words};
use syn::visit::{self, Visit};
use syn::{Expr, Item, Type};

use super::blanker::Blanker;
use super::surroundings::Surroundings;

impl Blanker<'_> {
    /// `owner` is the type that it is a member of.
    pub fn constant(
        &mut self,
        whole: Range<usize>,
        name: &syn::Ident,
        kind: &Type,
        value: &Expr,
        owner: Option<&Type>,
    ) -> String {
        let mut work = SolutionFinder {
            around: self.around,
            owner: owner.and_then(name_of).unwrap_or_default(),
            is_found: false,
        };
        work.visit_expr(value);
        if !work.is_found {
            return self.text(whole);
        }
        let zero = self.zero(kind, &work.owner).unwrap_or_else(|| {
            let cause =
                format!("the solution computes `{name}`, and its type has no simple default value");
            self.cannot_blank(name, &cause);
            "todo!()".into()
        });
        let declaration = self.text(whole.start..extent(kind).end);
        format!("{declaration} = {zero}; // Not started: give this its real value.")
    }

    fn zero(&self, kind: &Type, owner: &str) -> Option<String> {
        Some(match kind {
            Type::Array(array) => {
                let (one, count) = (
                    self.zero(&array.elem, owner)?,
                    self.text(extent(&array.len)),
                );
                match one.contains('{') || one == "None" || one.contains("::") {
                    true => format!("[const {{ {one} }}; {count}]"),
                    false => format!("[{one}; {count}]"),
                }
            }
            Type::Tuple(tuple) => {
                let all = tuple
                    .elems
                    .iter()
                    .map(|it| Some(self.zero(it, owner)? + ","));
                format!("({})", all.collect::<Option<Vec<_>>>()?.join(" "))
            }
            Type::Reference(reference) => match &*reference.elem {
                Type::Slice(_) => "&[]".into(),
                inner if name_of(inner).is_some_and(|name| name == "str") => "\"\"".into(),
                inner => format!("&{}", self.zero(inner, owner)?),
            },
            _ => match &*name_of(kind)? {
                "bool" => "false".into(),
                "char" => "' '".into(),
                "f32" | "f64" => "0.0".into(),
                "i8" | "i16" | "i32" | "i64" | "i128" | "isize" => "0".into(),
                "u8" | "u16" | "u32" | "u64" | "u128" | "usize" => "0".into(),
                "Option" => "None".into(),
                name @ ("String" | "Vec") => format!("{name}::new()"),
                "LazyLock" => "std::sync::LazyLock::new(|| todo!())".into(),
                name => {
                    let name = if name == "Self" { owner } else { name };
                    let mut items = self.around.library_items();
                    items.find_map(|(text, item)| match item {
                        Item::Struct(it) if it.ident == name && text == self.source => {
                            self.blank_value(it, |field| match field {
                                // A struct may refer to its own kind, and would have no end.
                                Type::Reference(it)
                                    if name_of(&it.elem).is_some_and(|it| it != "str") =>
                                {
                                    None
                                }
                                _ => self.zero(field, name),
                            })
                        }
                        Item::Enum(it) if it.ident == name => {
                            let plain = it.variants.iter().find(|it| it.fields.is_empty())?;
                            Some(format!("{name}::{}", plain.ident))
                        }
                        _ => None,
                    })?
                }
            },
        })
    }
}

fn name_of(kind: &Type) -> Option<String> {
    match kind {
        Type::Path(path) => Some(path.path.segments.last()?.ident.to_string()),
        _ => None,
    }
}

/// Looks in a value for the solution's work: statements, its functions, or its private fields.
struct SolutionFinder<'a> {
    around: &'a Surroundings<'a>,
    owner: String,
    is_found: bool,
}

impl Visit<'_> for SolutionFinder<'_> {
    fn visit_expr(&mut self, value: &Expr) {
        self.is_found |= match value {
            Expr::Block(_) | Expr::Const(_) | Expr::Unsafe(_) | Expr::Closure(_) => true,
            Expr::Macro(call) => {
                let arguments = call.mac.tokens.to_string();
                words(&arguments)
                    .iter()
                    .any(|word| self.around.functions.contains(*word))
            }
            Expr::Path(syn::ExprPath { path, .. }) | Expr::Struct(syn::ExprStruct { path, .. }) => {
                self.is_the_solutions(path)
            }
            _ => false,
        };
        visit::visit_expr(self, value);
    }
}

impl SolutionFinder<'_> {
    fn is_the_solutions(&self, path: &syn::Path) -> bool {
        let names: Vec<String> = path
            .segments
            .iter()
            .map(|it| it.ident.to_string())
            .collect();
        let around = self.around;
        let is_inside = |name: &String| {
            ["Self", "self", "super"].contains(&&**name)
                || around.types.contains(name)
                || around.modules.contains(name)
        };
        match &names[..] {
            [name] if name == "Self" => around.closed_structs.contains(&self.owner),
            [.., parent, _] if !is_inside(parent) => false,
            [.., name] => around.functions.contains(name) || around.closed_structs.contains(name),
            [] => false,
        }
    }
}
