//! Finds a type for a blank function to return as its `impl Trait`, which `todo!` alone is not.

use std::ops::Range;

use labs_course::source::{extent, splice, words};
use syn::visit::Visit;
use syn::{GenericArgument, Item, PathArguments, PathSegment, Type, TypeImplTrait, TypeParamBound};

use super::blanker::Blanker;

/// The traits that say little about a type. `String` has them all, and so do most stand-ins.
const COMMON_TRAITS: [&str; 14] = [
    "Clone",
    "Debug",
    "Default",
    "Display",
    "Eq",
    "Hash",
    "Ord",
    "PartialEq",
    "PartialOrd",
    "Send",
    "Sized",
    "Sync",
    "ToString",
    "Unpin",
];

impl Blanker<'_> {
    /// The text of `output`, with a type that fits in place of each `impl Trait`.
    pub fn stand_in(&self, output: &Type) -> Option<String> {
        let mut opaque = Opaque::default();
        opaque.visit_type(output);
        self.replaced(extent(output), &opaque)
    }

    fn replaced(&self, whole: Range<usize>, opaque: &Opaque) -> Option<String> {
        let mut edits = Vec::new();
        for &inner in &opaque.0 {
            let Range { start, end } = extent(inner);
            edits.push((
                start - whole.start..end - whole.start,
                self.implementor(inner)?,
            ));
        }
        Some(splice(&self.source[whole], edits))
    }

    fn implementor(&self, opaque: &TypeImplTrait) -> Option<String> {
        let traits = opaque.bounds.iter().filter_map(|bound| match bound {
            TypeParamBound::Trait(bound) => bound.path.segments.last(),
            _ => None,
        });
        let (common, telling): (Vec<&PathSegment>, Vec<_>) =
            traits.partition(|it| COMMON_TRAITS.iter().any(|name| it.ident == name));
        let with_arguments = telling.iter().find(|it| !it.arguments.is_none());
        let is_copy = |it: &&&PathSegment| it.ident == "Copy";
        let Some(&main) = with_arguments.or(telling.iter().find(|it| !is_copy(it))) else {
            let is_copied = !telling.is_empty() || common.is_empty();
            return Some(if is_copied { "u8" } else { "String" }.into());
        };
        if let Some(known) = self.implementor_in_the_lab(main) {
            return Some(known);
        }
        let inner = || self.first_argument(main);
        Some(match &*main.ident.to_string() {
            "Iterator"
            | "IntoIterator"
            | "DoubleEndedIterator"
            | "ExactSizeIterator"
            | "FusedIterator" => format!("std::iter::Empty<{}>", inner()?),
            "Future" | "IntoFuture" => format!("std::future::Pending<{}>", inner()?),
            "AsRef" | "AsMut" | "Borrow" | "BorrowMut" | "Deref" | "DerefMut" => {
                format!("Box<{}>", inner()?)
            }
            "Into" => inner()?,
            "Fn" | "FnMut" | "FnOnce" => {
                let mut opaque = Opaque::default();
                opaque.visit_path_arguments(&main.arguments);
                format!("fn{}", self.replaced(extent(&main.arguments), &opaque)?)
            }
            "Write" if self.source[extent(opaque)].contains("fmt") => "String".into(),
            "Read" | "BufRead" | "Seek" | "Write" => "std::io::Empty".into(),
            "Error" => "std::fmt::Error".into(),
            _ => return None,
        })
    }

    /// The `T` of `Trait<T>` or `Trait<Item = T>`.
    fn first_argument(&self, bound: &PathSegment) -> Option<String> {
        let PathArguments::AngleBracketed(arguments) = &bound.arguments else {
            return Some("()".into());
        };
        match arguments.args.first()? {
            GenericArgument::Type(it)
            | GenericArgument::AssocType(syn::AssocType { ty: it, .. }) => self.stand_in(it),
            _ => None,
        }
    }

    /// For a trait of the lab's own, a type that this file knows and that implements it.
    fn implementor_in_the_lab(&self, bound: &PathSegment) -> Option<String> {
        let items = || self.around.library_items();
        items().find(|(_, item)| matches!(item, Item::Trait(it) if it.ident == bound.ident))?;
        let known = words(self.source);
        let implementors = items().filter_map(|(text, item)| {
            let Item::Impl(item) = item else { return None };
            if item.trait_.as_ref()?.0.segments.last()?.ident != bound.ident {
                return None;
            }
            let mut name = text[extent(&item.self_ty)].to_string();
            if !item.generics.params.is_empty() {
                // The arguments of the trait must then settle those of the type.
                let Type::Path(path) = &*item.self_ty else {
                    return None;
                };
                let last = path.path.segments.last()?;
                let is_parameter = item.generics.type_params().any(|it| it.ident == last.ident);
                let is_open = item.generics.type_params().count() > 0 && bound.arguments.is_none();
                let PathArguments::AngleBracketed(given) = &last.arguments else {
                    return None;
                };
                if is_parameter || is_open {
                    return None;
                }
                let holes = given.args.iter().map(|it| match it {
                    GenericArgument::Lifetime(_) => "'_",
                    _ => "_",
                });
                name = format!("{}<{}>", last.ident, holes.collect::<Vec<_>>().join(", "));
            }
            let first = words(&name).first()?.to_string();
            let is_private = self.around.private_types.contains_key(&first);
            known.contains(&&*first).then_some((is_private, name))
        });
        implementors.min().map(|(_, name)| name)
    }
}

/// The outermost `impl Trait`s in a type.
#[derive(Default)]
struct Opaque<'a>(Vec<&'a TypeImplTrait>);

impl<'a> Visit<'a> for Opaque<'a> {
    fn visit_type_impl_trait(&mut self, opaque: &'a TypeImplTrait) {
        self.0.push(opaque);
    }
}
