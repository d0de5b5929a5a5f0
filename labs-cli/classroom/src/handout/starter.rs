//! Turns the solution of a part into its starter.
//!
//! What is public keeps its signature and its documentation, and so do trait implementations.
//! Everything else is the solution: bodies, private items and fields, and plain comments.

use std::ops::Range;

use syn::{Block, FnArg, ImplItem, Item, ItemImpl, ItemStruct, Signature, UseTree, Visibility};

use crate::course::Part;
use crate::error::{Error, Result};
use crate::source::{extent, parse, tokens, words};

pub(crate) fn starter(part: &Part, source: &str) -> Result<String> {
    let file = parse(&part.file(), source)?;
    let blanker = Blanker {
        part,
        source,
        private_types: file.items.iter().filter_map(private_type).collect(),
    };
    let mut items = Vec::new();
    for item in &file.items {
        items.extend(blanker.item(item)?);
    }

    let code = items.join("\n\n");
    let header = file
        .attrs
        .iter()
        .map(|attribute| &source[extent(attribute)]);
    let header = header.collect::<Vec<_>>().join("\n");
    let imports = blanker.imports(&file.items, &words(&code));
    let blocks = [header, imports, code]
        .into_iter()
        .filter(|block| !block.is_empty());
    Ok(blocks.collect::<Vec<_>>().join("\n\n") + "\n")
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn private_type(item: &Item) -> Option<String> {
    let (visibility, name) = match item {
        Item::Struct(item) => (&item.vis, &item.ident),
        Item::Enum(item) => (&item.vis, &item.ident),
        Item::Trait(item) => (&item.vis, &item.ident),
        _ => return None,
    };
    (!is_public(visibility)).then(|| name.to_string())
}

struct Blanker<'a> {
    part: &'a Part,
    source: &'a str,
    private_types: Vec<String>,
}

impl Blanker<'_> {
    fn item(&self, item: &Item) -> Result<Option<String>> {
        let whole = extent(item);
        Ok(match item {
            Item::Fn(f) if is_public(&f.vis) => Some(self.function(whole, &f.sig, &f.block, "")?),
            Item::Struct(item) if is_public(&item.vis) => Some(self.structure(item)),
            Item::Impl(item) => self.implementation(item)?,
            Item::Enum(syn::ItemEnum { vis, .. })
            | Item::Type(syn::ItemType { vis, .. })
            | Item::Use(syn::ItemUse { vis, .. }) => is_public(vis).then(|| self.text(whole)),
            Item::Const(syn::ItemConst { vis, .. })
            | Item::Static(syn::ItemStatic { vis, .. })
            | Item::Mod(syn::ItemMod { vis, .. })
            | Item::Trait(syn::ItemTrait { vis, .. })
                if is_public(vis) =>
            {
                return Err(self.cannot_blank("a public constant, static, module or trait"));
            }
            _ => None,
        })
    }

    fn function(
        &self,
        whole: Range<usize>,
        signature: &Signature,
        body: &Block,
        indent: &str,
    ) -> Result<String> {
        if words(&self.source[extent(&signature.output)]).contains(&"impl") {
            return Err(self.cannot_blank("a function that returns `impl Trait`"));
        }
        let mut parameters = Vec::new();
        for input in &signature.inputs {
            match input {
                FnArg::Typed(typed) => match &*typed.pat {
                    syn::Pat::Ident(name) if name.mutability.is_some() => {
                        parameters.push(format!("&mut {}", name.ident));
                    }
                    pattern => parameters.push(self.text(extent(pattern))),
                },
                FnArg::Receiver(_) => {}
            }
        }
        parameters.retain(|name| name != "_");

        let mut lines = vec![self.text(whole.start..extent(body).start + 1)];
        let remark = "// Hides the warnings about unused names. Delete it when you start.";
        match &parameters[..] {
            [] => {}
            [one] => lines.push(format!("    let _ = {one}; {remark}")),
            many => lines.push(format!("    let _ = ({}); {remark}", many.join(", "))),
        }
        let (name, file) = (&signature.ident, self.part.file());
        lines.push(format!(
            "    todo!(\"not started: write `{name}` in {file}\")"
        ));
        lines.push("}".into());
        Ok(indent.to_string() + &lines.join(&format!("\n{indent}")))
    }

    fn structure(&self, item: &ItemStruct) -> String {
        if item.fields.iter().all(|field| is_public(&field.vis)) {
            return self.text(extent(item));
        }
        let mut text = self
            .text(extent(item).start..extent(&item.fields).start)
            .trim_end()
            .to_string();
        text += " {\n";
        for field in item.fields.iter().filter(|field| is_public(&field.vis)) {
            text += &format!("    {},\n", self.text(extent(field)));
        }
        text + "    // Your private fields go here.\n}"
    }

    fn implementation(&self, item: &ItemImpl) -> Result<Option<String>> {
        let header = self.text(extent(item).start..item.brace_token.span.open().byte_range().end);
        if words(&header)
            .iter()
            .any(|word| self.private_types.iter().any(|name| name == word))
        {
            return Ok(None);
        }
        let of_trait = item.trait_.is_some();
        let mut members = Vec::new();
        for member in &item.items {
            match member {
                ImplItem::Fn(f) if of_trait || is_public(&f.vis) => {
                    members.push(self.function(extent(member), &f.sig, &f.block, "    ")?);
                }
                ImplItem::Type(_) => members.push(format!("    {}", self.text(extent(member)))),
                ImplItem::Const(constant) if of_trait || is_public(&constant.vis) => {
                    return Err(self.cannot_blank("a public constant"));
                }
                _ => {}
            }
        }
        Ok((of_trait || !members.is_empty())
            .then(|| format!("{header}\n{}\n}}", members.join("\n\n"))))
    }

    /// The private imports, cut down to the names in `used`, and in their original groups.
    fn imports(&self, items: &[Item], used: &[&str]) -> String {
        let mut text = String::new();
        let mut last_end = 0;
        for item in items {
            if let Item::Use(import) = item
                && !is_public(&import.vis)
                && let Some(tree) = prune(&import.tree, "", used)
            {
                if self.source[last_end..extent(item).start].contains("\n\n") {
                    text += "\n";
                }
                if tree.contains('*') {
                    text += "#[allow(unused_imports)]\n";
                }
                text += &format!("use {tree};\n");
                last_end = extent(item).end;
            }
        }
        text.trim().into()
    }

    /// Some of the source, without its plain comments.
    fn text(&self, range: Range<usize>) -> String {
        let is_plain_comment = |text: &str| {
            text.starts_with("//") && !text.starts_with("///")
                || text.starts_with("/*") && !text.starts_with("/**")
        };
        let kept = tokens(&self.source[range])
            .map(|(_, text)| text)
            .filter(|text| !is_plain_comment(text));
        let kept: String = kept.collect();
        kept.lines()
            .filter(|line| !line.trim().is_empty())
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn cannot_blank(&self, what: &str) -> Error {
        let problem =
            format!("{what} cannot be left blank in a starter; move it to the given code");
        Error::in_file(self.part.file(), problem)
    }
}

fn prune(tree: &UseTree, parent: &str, used: &[&str]) -> Option<String> {
    let is_used = |name: String| used.contains(&if name == "self" { parent } else { &name });
    match tree {
        UseTree::Glob(_) => Some("*".into()),
        UseTree::Name(name) => is_used(name.ident.to_string()).then(|| name.ident.to_string()),
        UseTree::Rename(pair) => {
            is_used(pair.rename.to_string()).then(|| format!("{} as {}", pair.ident, pair.rename))
        }
        UseTree::Path(path) => {
            let name = path.ident.to_string();
            let rest = prune(&path.tree, &name, used)?;
            Some(if rest == "self" {
                name
            } else {
                format!("{name}::{rest}")
            })
        }
        UseTree::Group(group) => {
            let kept: Vec<_> = group
                .items
                .iter()
                .filter_map(|item| prune(item, parent, used))
                .collect();
            match &kept[..] {
                [] => None,
                [one] => Some(one.clone()),
                many => Some(format!("{{{}}}", many.join(", "))),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    fn blank(source: &str) -> Result<String> {
        let mut part: Part = toml::from_str("name = 'tally'\npoints = 1").unwrap();
        part.lab = "demo".into();
        starter(&part, source)
    }

    #[test]
    fn only_signatures_and_documentation_are_kept() {
        let solution = "//! Keeps a tally ≥ 0.

use std::collections::HashMap;
use std::fmt::{self, Write};

use crate::{Limit, secret};

// The secret is to count in fives.
const SECRET: u32 = 5;

struct Secret;

impl Default for Secret {
    fn default() -> Secret { Secret }
}

/// A tally.
#[derive(Debug)]
pub struct Tally {
    /// A secret.
    fives: u32,
}

impl Tally {
    /// Adds `more`.
    // In secret.
    pub fn add(&mut self, mut more: u32, limit: Limit) { secret(more) }

    fn secret(&self) {}
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result { secret() }
}
";
        let starter = blank(solution).unwrap();
        assert!(!starter.to_lowercase().contains("secret"));
        insta::assert_snapshot!(starter);
    }

    #[rstest]
    #[case("pub const ANSWER: u32 = 42;")]
    #[case("pub fn all() -> impl Iterator<Item = u32> { 0..42 }")]
    fn what_cannot_be_blanked_is_refused(#[case] source: &str) {
        assert!(
            blank(source)
                .unwrap_err()
                .to_string()
                .contains("cannot be left blank")
        );
    }
}
