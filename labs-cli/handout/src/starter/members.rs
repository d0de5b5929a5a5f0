//! Blanks the members of traits and implementations.

use labs_course::source::extent;
use syn::{ImplItem, ItemImpl, ItemTrait, TraitItem, Visibility};

use super::blanker::{Blanker, INDENT, Module, is_public, paragraphs};
use super::names::Mentions;

impl Blanker<'_> {
    pub fn trait_definition(&mut self, item: &ItemTrait, outer: &str) -> String {
        let indent = format!("{outer}{INDENT}");
        let mut members = Vec::new();
        for member in &item.items {
            let whole = extent(member);
            let text = match member {
                TraitItem::Fn(it)
                    if self
                        .around
                        .is_given(Some(&item.ident), &it.sig.ident.to_string()) =>
                {
                    self.whole(it)
                }
                TraitItem::Fn(syn::TraitItemFn {
                    sig,
                    default: Some(body),
                    ..
                }) => self.function(whole, sig, body, &indent),
                TraitItem::Const(syn::TraitItemConst {
                    ident,
                    ty,
                    default: Some((_, value)),
                    ..
                }) => self.constant(whole, ident, ty, value, None),
                TraitItem::Fn(_) | TraitItem::Const(_) | TraitItem::Type(_) => self.text(whole),
                _ => {
                    self.cannot_blank(member, "a macro makes items of this trait");
                    continue;
                }
            };
            members.push(indent.clone() + &text);
        }
        self.braced(item, &item.brace_token, paragraphs(members), outer)
    }

    pub fn implementation(&mut self, item: &ItemImpl, module: &Module) -> Option<String> {
        let header = self.braced(item, &item.brace_token, String::new(), "");
        let is_left_out = |name: &String| {
            let visibility = self.around.private_types.get(name);
            visibility.is_some_and(|it| !self.is_interface(it, name, module))
                && !self.needed.contains(name)
        };
        if Mentions::in_text(&header, &self.around.modules)
            .everywhere
            .iter()
            .any(is_left_out)
        {
            return None;
        }
        let of_trait = item
            .trait_
            .as_ref()
            .and_then(|(path, _)| path.segments.last());
        let indent = format!("{}{INDENT}", module.indent);
        let keeps = |this: &mut Self, visibility: &Visibility, name: &syn::Ident| {
            let is_interface = this.is_interface(visibility, &name.to_string(), module);
            this.may_be_unused |= is_interface && !is_public(visibility);
            is_interface || of_trait.is_some()
        };
        let owner = match &*item.self_ty {
            syn::Type::Path(it) => it.path.segments.last().map(|last| &last.ident),
            _ => None,
        };
        let is_given =
            |this: &Self, name: &syn::Ident| this.around.is_given(owner, &name.to_string());
        let mut members = Vec::new();
        for member in &item.items {
            let whole = extent(member);
            let text = match member {
                ImplItem::Fn(it) if is_given(self, &it.sig.ident) => self.whole(it),
                ImplItem::Const(it) if is_given(self, &it.ident) => self.whole(it),
                ImplItem::Fn(it) if of_trait.is_some_and(|name| name.ident == "Drop") => {
                    self.destructor(whole, &it.block, &indent)
                }
                ImplItem::Fn(it) if keeps(self, &it.vis, &it.sig.ident) => {
                    self.function(whole, &it.sig, &it.block, &indent)
                }
                ImplItem::Const(it)
                    if keeps(self, &it.vis, &it.ident)
                        || self.needed.contains(&it.ident.to_string()) =>
                {
                    self.constant(whole, &it.ident, &it.ty, &it.expr, Some(&item.self_ty))
                }
                ImplItem::Type(_) => self.text(whole),
                ImplItem::Macro(it) if of_trait.is_some() || self.makes_interface(&it.mac) => {
                    self.cannot_blank(member, "a macro makes methods here");
                    continue;
                }
                _ => continue,
            };
            members.push(indent.clone() + &text);
        }
        (of_trait.is_some() || !members.is_empty())
            .then(|| self.braced(item, &item.brace_token, paragraphs(members), &module.indent))
    }
}
