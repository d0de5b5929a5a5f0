//! Tells a macro that only helps the solution from one that makes some of the interface.

use labs_course::source::{extent, words};
use syn::{Item, ItemMacro};

use super::blanker::Blanker;

impl Blanker<'_> {
    /// A macro that only helps the solution is left out with it. Any other is a problem.
    pub fn require_private(&mut self, item: &ItemMacro) {
        match &item.ident {
            Some(name) => {
                let is_exported = item
                    .attrs
                    .iter()
                    .any(|it| it.path().is_ident("macro_export"));
                if is_exported || self.needed.contains(&name.to_string()) {
                    self.cannot_blank(
                        name,
                        &format!("the macro `{name}!` is part of the interface"),
                    );
                }
            }
            None if self.makes_interface(&item.mac) => {
                let name = &self.source[extent(&item.mac.path)];
                self.cannot_blank(
                    &item.mac,
                    &format!("`{name}!` makes items that callers may need"),
                );
            }
            None => {}
        }
    }

    pub fn makes_interface(&self, call: &syn::Macro) -> bool {
        let mut text = call.tokens.to_string();
        for (_, item) in self.around.library_items() {
            if let Item::Macro(ItemMacro {
                ident: Some(name),
                mac,
                ..
            }) = item
                && call
                    .path
                    .segments
                    .last()
                    .is_some_and(|last| last.ident == *name)
            {
                text += &format!(" {}", mac.tokens);
            }
        }
        let words = words(&text);
        let is_for_private_type = words.iter().any(|word| {
            self.around.private_types.contains_key(*word) && !self.needed.contains(*word)
        });
        let is_for_public_type = words.iter().any(|word| {
            self.around.types.contains(*word) && !self.around.private_types.contains_key(*word)
        });
        call.path.is_ident("include")
            || words.contains(&"pub")
            || words.contains(&"impl") && (is_for_public_type || !is_for_private_type)
    }
}
