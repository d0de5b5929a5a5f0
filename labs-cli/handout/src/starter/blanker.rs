//! Decides which items of a file a starter keeps, and puts them together.

use std::ops::Range;

use labs_course::source::{extent, tokens, words};
use labs_course::{Entry, Problem};
use ra_ap_rustc_lexer::TokenKind;
use syn::spanned::Spanned;
use syn::{AttrStyle, Attribute, Item, ItemMod, Visibility};

use super::names::{Mentions, Names, declaration};
use super::surroundings::Surroundings;

pub(super) const INDENT: &str = "    ";

const ALLOW_DEAD_CODE: &str =
    "#![allow(dead_code)] // Hides the warnings about unused code. Delete it when you finish.";

/// A module of the part.
#[derive(Clone)]
pub(super) struct Module {
    /// Where the files of its own modules are, with a closing `/`.
    folder: String,
    /// Where it is declared.
    pub line: usize,
    is_main: bool,
    is_crate_root: bool,
    /// Whether all that is public in it can be reached from outside the part.
    is_exposed: bool,
    pub indent: String,
}

impl Module {
    pub fn main(entry: &Entry) -> Module {
        Module {
            folder: entry.folder.clone(),
            is_crate_root: entry.is_crate_root,
            line: 1,
            is_main: true,
            is_exposed: true,
            indent: String::new(),
        }
    }

    /// The module that `item` declares in this one, whose file has the words `file`.
    pub fn child(&self, item: &ItemMod, file: &[&str]) -> Module {
        let name = syn::ext::IdentExt::unraw(&item.ident).to_string();
        let is_exported_whole = file.split(|word| *word == ";").any(|statement| {
            statement.ends_with(&[&name, ":", ":", "*"])
                && statement.windows(2).any(|two| two == ["pub", "use"])
        });
        Module {
            folder: format!("{}{name}/", self.folder),
            line: item.ident.span().start().line,
            is_main: false,
            is_crate_root: false,
            is_exposed: self.is_exposed && (is_public(&item.vis) || is_exported_whole),
            indent: match item.content {
                Some(_) => self.indent.clone() + INDENT,
                None => String::new(),
            },
        }
    }

    /// The module at `path` below this one, of which nothing more is known.
    pub fn below(&self, path: &str) -> Module {
        Module {
            folder: format!("{}{path}/", self.folder),
            is_main: false,
            is_crate_root: false,
            ..self.clone()
        }
    }

    /// The two paths that its file may have.
    pub fn places(&self) -> [String; 2] {
        [
            format!("{}.rs", self.folder.trim_end_matches('/')),
            format!("{}mod.rs", self.folder),
        ]
    }
}

pub(super) fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

/// Makes the starter of one file.
pub(super) struct Blanker<'a> {
    pub around: &'a Surroundings<'a>,
    /// The names that the starter is known to mention.
    pub needed: &'a Names,
    pub path: &'a str,
    pub source: &'a str,
    /// The modules that it keeps, and that have files of their own.
    pub children: Vec<Module>,
    pub problems: Vec<Problem>,
    /// Whether it keeps something that perhaps only a solution uses.
    pub may_be_unused: bool,
    /// Whether it keeps a body, which may use an imported trait without naming it.
    pub has_given_code: bool,
}

impl<'a> Blanker<'a> {
    pub fn new(
        around: &'a Surroundings<'a>,
        needed: &'a Names,
        path: &'a str,
        source: &'a str,
    ) -> Blanker<'a> {
        Blanker {
            around,
            needed,
            path,
            source,
            children: Vec::new(),
            problems: Vec::new(),
            may_be_unused: false,
            has_given_code: false,
        }
    }

    pub fn file(&mut self, file: &syn::File, module: &Module) -> String {
        let mut body = self.items(&file.items, module);
        if body.is_empty() {
            body = "// Your code goes here.".into();
        }
        let allowance = if self.may_be_unused {
            ALLOW_DEAD_CODE
        } else {
            ""
        };
        paragraphs([
            self.inner_attributes(&file.attrs, ""),
            allowance.into(),
            body,
        ]) + "\n"
    }

    fn inner_attributes(&self, attributes: &[Attribute], indent: &str) -> String {
        let inner = attributes
            .iter()
            .filter(|it| matches!(it.style, AttrStyle::Inner(_)));
        let lines = inner.map(|it| format!("{indent}{}", &self.source[extent(it)]));
        lines.collect::<Vec<_>>().join("\n")
    }

    fn items(&mut self, items: &[Item], module: &Module) -> String {
        let (mut declared, mut code, mut dropped) = (Vec::new(), Vec::new(), Names::new());
        let mut has_children = false;
        for item in items {
            let Some(text) = self.item(item, module) else {
                dropped.extend(declaration(item).map(|(_, name)| name));
                continue;
            };
            has_children |= matches!(item, Item::Mod(_));
            match item {
                Item::Mod(ItemMod { content: None, .. }) => &mut declared,
                _ => &mut code,
            }
            .push(module.indent.clone() + &text);
        }
        let code = code.join("\n\n");
        let used = Mentions::in_text(&code, &self.around.modules).in_scope;
        let imports = self.imports(items, &used, &dropped, has_children, &module.indent);
        paragraphs([declared.join("\n"), imports, code])
    }

    /// Tells whether code outside `module` is meant to use what has this visibility and name.
    pub fn is_interface(&self, visibility: &Visibility, name: &str, module: &Module) -> bool {
        let is_named_outside = self.around.outside.contains(name);
        self.around.called.contains(name)
            || match visibility {
                Visibility::Public(_) => true,
                Visibility::Restricted(_) => !module.is_main || is_named_outside,
                // Every module can see what is private to the root of its crate.
                Visibility::Inherited => {
                    module.is_crate_root && (name == "main" || is_named_outside)
                }
            }
    }

    /// The source of an item that is given, comments and all.
    pub fn whole(&mut self, item: &impl Spanned) -> String {
        (self.may_be_unused, self.has_given_code) = (true, true);
        self.source[extent(item)].into()
    }

    fn keeps(&self, item: &Item, visibility: &Visibility, name: &str, module: &Module) -> bool {
        let is_interface = self.is_interface(visibility, name, module);
        let is_needed = self.needed.contains(name);
        match item {
            Item::Fn(_) => is_interface,
            // A constant comes with its value, which in a private module may be half the solution.
            Item::Const(_) | Item::Static(_) => {
                is_needed
                    || is_interface && (module.is_exposed || self.around.outside.contains(name))
            }
            Item::Mod(ItemMod { content: None, .. }) => true,
            _ => is_interface || is_needed,
        }
    }

    fn item(&mut self, item: &Item, module: &Module) -> Option<String> {
        if let Some((visibility, name)) = declaration(item) {
            if self.around.is_given(None, &name)
                && !matches!(item, Item::Mod(ItemMod { content: None, .. }))
            {
                return Some(self.whole(item));
            }
            if !self.keeps(item, visibility, &name, module) {
                return None;
            }
            let is_exported = self.around.is_exported_whole || self.around.outside.contains(&name);
            let is_used_anyway =
                module.is_crate_root && (name == "main" || matches!(item, Item::Mod(_)));
            self.may_be_unused |=
                !is_used_anyway && (!is_public(visibility) || module.is_main && !is_exported);
        }
        let (whole, indent) = (extent(item), &module.indent);
        match item {
            Item::Fn(it) => Some(self.function(whole, &it.sig, &it.block, indent)),
            Item::Struct(it) => Some(self.structure(it, module)),
            Item::Const(it) => Some(self.constant(whole, &it.ident, &it.ty, &it.expr, None)),
            Item::Static(it) => Some(self.constant(whole, &it.ident, &it.ty, &it.expr, None)),
            Item::Trait(it) => Some(self.trait_definition(it, indent)),
            Item::Impl(it) => self.implementation(it, module),
            Item::Mod(it) => Some(self.module(it, module)),
            Item::Enum(_) | Item::Type(_) | Item::Union(_) => Some(self.text(whole)),
            Item::Use(it) => is_public(&it.vis).then(|| self.text(whole)),
            Item::Macro(it)
                if it
                    .ident
                    .as_ref()
                    .is_some_and(|name| self.around.is_given(None, &name.to_string())) =>
            {
                Some(self.whole(item))
            }
            Item::Macro(it) => {
                self.require_private(it);
                None
            }
            Item::ExternCrate(_) if module.is_crate_root => {
                Some(format!("#[allow(unused)]\n{}", self.text(whole)))
            }
            Item::ExternCrate(_) | Item::ForeignMod(_) => None,
            _ => {
                self.cannot_blank(item, "this kind of item is not understood");
                None
            }
        }
    }

    fn module(&mut self, item: &ItemMod, parent: &Module) -> String {
        let module = parent.child(item, &words(self.source));
        let Some((braces, items)) = &item.content else {
            match item.attrs.iter().find(|it| it.path().is_ident("path")) {
                Some(path) => self.problems.push(Problem::at(
                    self.path,
                    path.span().start().line,
                    format!(
                        "a part cannot use `#[path]`; move the file to {}",
                        module.places()[0]
                    ),
                )),
                None => self.children.push(module),
            }
            return self.text(extent(item));
        };
        let members = [
            self.inner_attributes(&item.attrs, &module.indent),
            self.items(items, &module),
        ];
        self.braced(item, braces, paragraphs(members), &parent.indent)
    }

    /// `item` as far as its opening brace, then `members`, then the closing one.
    pub fn braced(
        &self,
        item: &impl Spanned,
        braces: &syn::token::Brace,
        members: String,
        indent: &str,
    ) -> String {
        let header = self.text(extent(item).start..braces.span.open().byte_range().end);
        match members.is_empty() {
            true => header + "}",
            false => format!("{header}\n{members}\n{indent}}}"),
        }
    }

    /// Some of the source, without its plain comments and its blank lines.
    pub fn text(&self, range: Range<usize>) -> String {
        let (mut text, mut gap) = (String::new(), String::new());
        for (kind, token) in tokens(&self.source[range]) {
            match kind {
                TokenKind::Whitespace => gap += token,
                TokenKind::LineComment { .. }
                    if !token.starts_with("///") || token.starts_with("////") => {}
                TokenKind::BlockComment { .. } if !token.starts_with("/**") => gap += " ",
                _ => {
                    text += &gap[gap.rfind('\n').unwrap_or(0)..];
                    text += token;
                    gap.clear();
                }
            }
        }
        text
    }

    pub fn cannot_blank(&mut self, place: &impl Spanned, cause: &str) {
        let by_hand = self.around.part.hand_written_file(self.path);
        self.problems.push(Problem::at(
            self.path,
            place.span().start().line,
            format!("{cause}, so no starter can be generated; write one by hand in {by_hand}"),
        ));
    }
}

pub(super) fn paragraphs(blocks: impl IntoIterator<Item = String>) -> String {
    let blocks: Vec<String> = blocks.into_iter().filter(|it| !it.is_empty()).collect();
    blocks.join("\n\n")
}
