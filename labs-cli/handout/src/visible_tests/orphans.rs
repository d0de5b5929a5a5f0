//! Removes the helpers that only hidden tests used. They would give those tests away, and the
//! compiler would warn of them.

use std::collections::BTreeMap;
use std::ops::Range;

use labs_course::Sources;
use labs_course::source::{extent, splice, words};
use syn::{Item, ItemMacro, Type};

use super::cuts::cut_out;

/// Cuts from `tests` what nothing but the `hidden` text mentions, and adds it to that text.
pub(super) fn remove(tests: &mut Sources, hidden: &mut String) {
    if hidden.is_empty() {
        return;
    }
    while let Some((path, cuts)) = first_orphan(tests, hidden) {
        hidden.extend(
            cuts.iter()
                .map(|cut| format!("\n{}", &tests[&path][cut.clone()])),
        );
        let rest = cut_out(&tests[&path], cuts);
        tests.insert(path, rest);
    }
    for source in tests.values_mut() {
        let mut edits = Vec::new();
        if let Ok(file) = syn::parse_file(source) {
            allow_unused_imports(&file.items, source, hidden, &mut edits);
        }
        *source = splice(source, edits);
    }
}

/// How often `name` stands in `text`. Strings count, since a format string can name a constant.
fn mentions(text: &str, name: &str) -> usize {
    let code = words(text).into_iter();
    let pieces = code.flat_map(|word| word.split(|c: char| !c.is_alphanumeric() && c != '_'));
    pieces.filter(|piece| *piece == name).count()
}

fn first_orphan(tests: &Sources, hidden: &str) -> Option<(String, Vec<Range<usize>>)> {
    tests.iter().find_map(|(path, source)| {
        let mut helpers = BTreeMap::new();
        gather(&syn::parse_file(source).ok()?.items, &mut helpers);
        let is_orphan = |(name, places): &(String, Vec<Range<usize>>)| {
            let in_itself: usize = places
                .iter()
                .map(|it| mentions(&source[it.clone()], name))
                .sum();
            let is_shared = |it: &Range<usize>| {
                words(&source[it.clone()]).contains(&"pub")
                    || source[it.clone()].contains("macro_rules")
            };
            let users = tests.iter().filter(|(other, text)| {
                *other == path
                    || places.iter().any(is_shared)
                    || text.contains("super::")
                    || text.contains("crate::")
            });
            mentions(hidden, name) > 0
                && users.map(|(_, text)| mentions(text, name)).sum::<usize>() == in_itself
        };
        let (_, places) = helpers.into_iter().find(is_orphan)?;
        Some((path.clone(), places))
    })
}

/// Each helper among `items` by name, with where it and its implementations stand.
fn gather(items: &[Item], helpers: &mut BTreeMap<String, Vec<Range<usize>>>) {
    let is_test = |it: &syn::Attribute| {
        let last = it.path().segments.last();
        last.is_some_and(|last| last.ident.to_string().contains("test"))
    };
    for item in items {
        let name = match item {
            Item::Fn(it) if !it.attrs.iter().any(is_test) => &it.sig.ident,
            Item::Const(it) => &it.ident,
            Item::Enum(it) => &it.ident,
            Item::Macro(ItemMacro {
                ident: Some(name), ..
            }) => name,
            Item::Static(it) => &it.ident,
            Item::Struct(it) => &it.ident,
            Item::Type(it) => &it.ident,
            Item::Mod(module) => {
                module
                    .content
                    .iter()
                    .for_each(|(_, inner)| gather(inner, helpers));
                continue;
            }
            _ => continue,
        };
        helpers
            .entry(name.to_string())
            .or_default()
            .push(extent(item));
    }
    for item in items {
        if let Item::Impl(implementation) = item
            && let Type::Path(owner) = &*implementation.self_ty
            && let Some(last) = owner.path.segments.last()
            && let Some(places) = helpers.get_mut(&last.ident.to_string())
        {
            places.push(extent(item));
        }
    }
}

/// Allows each import that may have lost its user. One of a trait is used without being named, so
/// none is cut.
fn allow_unused_imports(
    items: &[Item],
    source: &str,
    hidden: &str,
    edits: &mut Vec<(Range<usize>, String)>,
) {
    let code = items
        .iter()
        .filter(|item| !matches!(item, Item::Use(_) | Item::Mod(_)));
    let code: String = code
        .map(|item| format!("{}\n", &source[extent(item)]))
        .collect();
    for item in items {
        match item {
            Item::Mod(module) => {
                module
                    .content
                    .iter()
                    .for_each(|(_, inner)| allow_unused_imports(inner, source, hidden, edits));
            }
            Item::Use(import) if import.attrs.is_empty() => {
                let tree = [words(&source[extent(&import.tree)]), vec![","]].concat();
                let mut leaves = tree
                    .windows(2)
                    .filter(|two| [",", "}"].contains(&two[1]))
                    .map(|two| two[0]);
                let is_idle = |leaf: &str| match leaf {
                    "," | "}" => false,
                    "*" => code.is_empty(),
                    name => {
                        mentions(&code, name) == 0
                            && (mentions(hidden, name) > 0 || name.starts_with(char::is_uppercase))
                    }
                };
                if leaves.any(is_idle) {
                    let start = extent(item).start;
                    let line = source[..start].rsplit('\n').next().unwrap_or_default();
                    let indent = &line[..line.len() - line.trim_start().len()];
                    edits.push((start..start, format!("#[allow(unused_imports)]\n{indent}")));
                }
            }
            _ => {}
        }
    }
}
