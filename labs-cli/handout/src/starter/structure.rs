//! Takes the private fields out of a struct.

use labs_course::source::{extent, words};
use syn::{Field, Fields, ItemStruct};

use super::blanker::{Blanker, INDENT, Module, is_public};

const MARKER: &str = "std::marker::PhantomData";

impl Blanker<'_> {
    pub fn structure(&mut self, item: &ItemStruct, module: &Module) -> String {
        if item
            .fields
            .iter()
            .all(|field| self.keeps_field(item, field))
        {
            self.may_be_unused |= item
                .fields
                .iter()
                .any(|field| matches!(field.vis, syn::Visibility::Inherited));
            return self.text(extent(item));
        }
        let kept: Vec<&Field> = item
            .fields
            .iter()
            .filter(|it| self.keeps_field(item, it))
            .collect();
        self.may_be_unused |= kept.iter().any(|field| !is_public(&field.vis));
        let marker = self.marker(item);
        let (indent, fields) = (&module.indent, extent(&item.fields));
        let header = self.text(extent(item).start..fields.start);
        let after = self.text(fields.end..extent(item).end);

        // The fields of a tuple are known by their places, so each must keep its own.
        if matches!(item.fields, Fields::Unnamed(_)) && !kept.is_empty() {
            let gap = marker.map_or("()".into(), |marked| format!("{MARKER}<{marked}>"));
            let fields = item
                .fields
                .iter()
                .map(|field| match self.keeps_field(item, field) {
                    true => self.text(extent(field)),
                    false => format!("/* Your private field goes here. */ {gap}"),
                });
            return format!("{header}({}){after}", fields.collect::<Vec<_>>().join(", "));
        }

        let mut lines: Vec<String> = kept.iter().map(|it| self.text(extent(it)) + ",").collect();
        lines.push("// Your private fields go here.".into());
        if let Some(marked) = marker {
            lines.push(
                "// Rust requires a use of each type parameter. Delete this when your fields use them."
                    .into(),
            );
            lines.push(format!("_marker: {MARKER}<{marked}>,"));
        }
        let lines: String = lines
            .iter()
            .map(|line| format!("{indent}{INDENT}{line}\n"))
            .collect();
        format!(
            "{header}{} {{\n{lines}{indent}}}",
            after.trim_end_matches(';')
        )
    }

    fn keeps_field(&self, item: &ItemStruct, field: &Field) -> bool {
        let is_named = match &field.ident {
            Some(name) => {
                let name = name.to_string();
                // A derive macro may print it, as in `#[error("{name} is missing")]`.
                let mut attributes = item.attrs.iter().filter(|it| !it.path().is_ident("doc"));
                let gaps = [format!("{{{name}}}"), format!("{{{name}:")];
                attributes.any(|it| gaps.iter().any(|gap| self.source[extent(it)].contains(gap)))
                    || self.around.is_given(Some(&item.ident), &name)
                    || self.around.fields.contains(&name)
            }
            None => self.around.fields.contains(&item.ident.to_string()),
        };
        if is_named {
            return true;
        }
        let is_named_outside = |name: &syn::Ident| self.around.outside.contains(&name.to_string());
        match field.vis {
            syn::Visibility::Restricted(_) => field.ident.as_ref().is_some_and(is_named_outside),
            _ => is_public(&field.vis),
        }
    }

    /// A value of the blank form of `item`, given a way to make one for each field that is kept.
    pub fn blank_value(
        &self,
        item: &ItemStruct,
        zero: impl Fn(&syn::Type) -> Option<String>,
    ) -> Option<String> {
        let kept = || {
            item.fields
                .iter()
                .filter(|field| self.keeps_field(item, field))
        };
        let is_closed = kept().count() < item.fields.len();
        let marker = self.marker(item).filter(|_| is_closed).map(|_| MARKER);
        if matches!(item.fields, Fields::Unnamed(_)) && kept().count() > 0 {
            let values = item
                .fields
                .iter()
                .map(|field| match self.keeps_field(item, field) {
                    true => zero(&field.ty),
                    false => Some(marker.unwrap_or("()").into()),
                });
            return Some(format!(
                "{}({})",
                item.ident,
                values.collect::<Option<Vec<_>>>()?.join(", ")
            ));
        }
        let values =
            kept().map(|field| Some(format!("{}: {}", field.ident.as_ref()?, zero(&field.ty)?)));
        let mut values = values.collect::<Option<Vec<_>>>()?;
        values.extend(marker.map(|marker| format!("_marker: {marker}")));
        Some(match values.is_empty() {
            true => format!("{} {{}}", item.ident),
            false => format!("{} {{ {} }}", item.ident, values.join(", ")),
        })
    }

    /// A type that uses the parameters of `item` as its private fields did, if it needs one.
    fn marker(&self, item: &ItemStruct) -> Option<String> {
        let fields: Vec<_> = item
            .fields
            .iter()
            .map(|field| {
                (
                    self.keeps_field(item, field),
                    words(&self.source[extent(&field.ty)]),
                )
            })
            .collect();
        let is_in = |names: &[&str], kept: bool| {
            let mut fields = fields.iter().filter(|field| field.0 == kept);
            fields.any(|(_, words)| names.iter().all(|name| words.contains(name)))
        };
        let types: Vec<String> = item
            .generics
            .type_params()
            .map(|it| it.ident.to_string())
            .collect();
        let mut marked = Vec::new();
        let mut borrowed = Vec::new();
        for lifetime in item.generics.lifetimes().map(|it| it.lifetime.to_string()) {
            // From `&'a T` the compiler infers `T: 'a`, on which the implementations rely.
            let lent: Vec<_> = types
                .iter()
                .filter(|it| is_in(&[&lifetime, it], false))
                .collect();
            marked.extend(lent.iter().map(|name| format!("&{lifetime} {name}")));
            if lent.is_empty() && !is_in(&[&lifetime], true) {
                marked.push(format!("&{lifetime} ()"));
            }
            borrowed.extend(lent);
        }
        let may_be_unsized = words(&self.source[extent(item)]).contains(&"?");
        for name in types
            .iter()
            .filter(|it| !borrowed.contains(it) && !is_in(&[it], true))
        {
            marked.push(if may_be_unsized {
                format!("Box<{name}>")
            } else {
                name.clone()
            });
        }
        match &marked[..] {
            [] => None,
            [one] => Some(one.clone()),
            many => Some(format!("({})", many.join(", "))),
        }
    }
}
