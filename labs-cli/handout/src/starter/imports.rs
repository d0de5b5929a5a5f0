//! Cuts the imports of a module down to what its starter uses.

use labs_course::source::{extent, words};
use syn::{Item, UseTree, Visibility};

use super::blanker::{Blanker, is_public};
use super::names::Names;

impl Blanker<'_> {
    /// The imports among `items` that are not public, in their original groups. The module's own
    /// code has `used` some names, and the items called `dropped` are gone.
    pub fn imports(
        &self,
        items: &[Item],
        used: &Names,
        dropped: &Names,
        has_children: bool,
        indent: &str,
    ) -> String {
        let mut text = String::new();
        let mut last_end = 0;
        for item in items {
            let Item::Use(import) = item else { continue };
            let is_shared = matches!(import.vis, Visibility::Restricted(_));
            // Whether another module gets a name through this import is the compiler's knowledge.
            let may_be_used = |name: &str| {
                used.contains(name)
                    || self.around.called.contains(name)
                    || self.has_given_code && name.starts_with(char::is_uppercase)
                    || (has_children || is_shared) && self.needed.contains(name)
                    || is_shared && self.around.outside.contains(name)
            };
            let Some(tree) =
                prune(&import.tree, "", &may_be_used).filter(|_| !is_public(&import.vis))
            else {
                continue;
            };
            let is_glob = tree.contains('*');
            if is_glob && words(&tree).iter().any(|word| dropped.contains(*word)) {
                continue;
            }
            if self.source[last_end..extent(item).start].contains("\n\n") {
                text += "\n";
            }
            if is_glob
                || prune(&import.tree, "", &|name| used.contains(name)).as_ref() != Some(&tree)
            {
                text += &format!("{indent}#[allow(unused_imports)]\n");
            }
            let opening = self.text(extent(item).start..import.use_token.span.byte_range().end);
            let root = if import.leading_colon.is_some() {
                "::"
            } else {
                ""
            };
            text += &format!("{indent}{opening} {root}{tree};\n");
            last_end = extent(item).end;
        }
        text.trim_matches('\n').into()
    }
}

fn prune(tree: &UseTree, parent: &str, used: &dyn Fn(&str) -> bool) -> Option<String> {
    let is_used = |name: String| used(if name == "self" { parent } else { &name });
    match tree {
        UseTree::Glob(_) => Some("*".into()),
        UseTree::Name(name) => is_used(name.ident.to_string()).then(|| name.ident.to_string()),
        UseTree::Rename(pair) => {
            is_used(pair.rename.to_string()).then(|| format!("{} as {}", pair.ident, pair.rename))
        }
        UseTree::Path(path) => {
            let name = path.ident.to_string();
            let rest = prune(&path.tree, &name, used)?;
            Some(match rest.strip_prefix("self") {
                Some(alias) if alias.is_empty() || alias.starts_with(' ') => name + alias,
                _ => format!("{name}::{rest}"),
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
