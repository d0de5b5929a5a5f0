//! Which names a piece of a starter declares, and which it mentions.

use std::collections::BTreeSet;

use labs_course::source::words;
use syn::visit::{self, Visit};
use syn::{Item, UseTree, Visibility};

pub(super) type Names = BTreeSet<String>;

/// The visibility and the name of an item that has both.
pub(super) fn declaration(item: &Item) -> Option<(&Visibility, String)> {
    let (visibility, name) = match item {
        Item::Const(item) => (&item.vis, &item.ident),
        Item::Enum(item) => (&item.vis, &item.ident),
        Item::Fn(item) => (&item.vis, &item.sig.ident),
        Item::Mod(item) => (&item.vis, &item.ident),
        Item::Static(item) => (&item.vis, &item.ident),
        Item::Struct(item) => (&item.vis, &item.ident),
        Item::Trait(item) => (&item.vis, &item.ident),
        Item::Type(item) => (&item.vis, &item.ident),
        Item::Union(item) => (&item.vis, &item.ident),
        _ => return None,
    };
    Some((visibility, name.to_string()))
}

/// The names that some code needs from its part. The `Error` of `fmt::Error` is not one of them.
pub(super) struct Mentions<'a> {
    /// Those that must be in scope at its top level.
    pub in_scope: Names,
    /// Those, and the ones that it reaches by a path or mentions in a module of its own.
    pub everywhere: Names,
    modules: &'a Names,
    in_module: bool,
    in_body: bool,
}

impl<'a> Mentions<'a> {
    /// Looks through the items in `text`. The part's own modules are `modules`.
    pub fn in_text(text: &str, modules: &'a Names) -> Mentions<'a> {
        let mut mentions = Mentions {
            in_scope: Names::new(),
            everywhere: Names::new(),
            modules,
            in_module: false,
            in_body: false,
        };
        if let Ok(file) = syn::parse_file(text) {
            mentions.visit_file(&file);
        }
        mentions
    }

    fn note(&mut self, name: String) {
        if !self.in_module {
            self.in_scope.insert(name.clone());
        }
        self.everywhere.insert(name);
    }

    fn note_all(&mut self, tokens: &proc_macro2::TokenStream) {
        for word in words(&tokens.to_string()) {
            self.note(word.into());
        }
    }

    fn leads_into_the_part(&self, first: &str) -> bool {
        ["self", "super", "crate"].contains(&first) || self.modules.contains(first)
    }
}

impl Visit<'_> for Mentions<'_> {
    fn visit_path(&mut self, path: &syn::Path) {
        let mut names = path
            .segments
            .iter()
            .map(|segment| segment.ident.to_string());
        if let Some(first) = names.next() {
            if self.leads_into_the_part(&first) {
                self.everywhere.extend(names);
            }
            self.note(first);
        }
        visit::visit_path(self, path);
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        if let UseTree::Path(path) = &item.tree {
            self.note(path.ident.to_string());
            if !self.leads_into_the_part(&path.ident.to_string()) {
                return;
            }
        }
        visit::visit_item_use(self, item);
    }

    fn visit_use_tree(&mut self, tree: &UseTree) {
        if let UseTree::Path(syn::UsePath { ident, .. })
        | UseTree::Name(syn::UseName { ident })
        | UseTree::Rename(syn::UseRename { ident, .. }) = tree
        {
            self.everywhere.insert(ident.to_string());
        }
        visit::visit_use_tree(self, tree);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        let outer = std::mem::replace(&mut self.in_module, true);
        visit::visit_item_mod(self, item);
        self.in_module = outer;
    }

    fn visit_block(&mut self, block: &syn::Block) {
        let outer = std::mem::replace(&mut self.in_body, true);
        visit::visit_block(self, block);
        self.in_body = outer;
    }

    // The only values in a blank body are its parameters.
    fn visit_expr_path(&mut self, value: &syn::ExprPath) {
        if !self.in_body || value.path.segments.len() > 1 {
            visit::visit_expr_path(self, value);
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.note_all(&call.tokens);
    }

    fn visit_meta_list(&mut self, list: &syn::MetaList) {
        self.visit_path(&list.path);
        self.note_all(&list.tokens);
    }
}
