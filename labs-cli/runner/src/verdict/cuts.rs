//! Takes out of a file the items that do not compile, so that the rest of its tests can run.

use std::ops::Range;

use labs_course::source::{Item, Word, all_words, blank_out, items};

/// An item to take out. It is known by its number, which a witness in the file does not change.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Cut {
    pub file: String,
    item: usize,
    /// Of an import with several names, only these of its words.
    words: Option<Range<usize>>,
}

/// What is known of an item that is cut.
pub(super) struct CutItem {
    pub cut: Cut,
    /// The inline modules around it, and then its name.
    pub path: Vec<String>,
}

/// The innermost item of `source` at `offset`.
pub(super) fn item_at(file: &str, source: &str, offset: usize) -> Option<CutItem> {
    let words = all_words(source);
    let all = items(&words);
    let number = all
        .iter()
        .rposition(|item| item.range().contains(&offset))?;
    let item = &all[number];
    let name = item
        .name_after("fn")
        .or(item.name_after("mod"))
        .unwrap_or("_");
    Some(CutItem {
        cut: Cut {
            file: file.into(),
            item: number,
            words: name_in_import(item, offset),
        },
        path: item
            .modules
            .iter()
            .chain([&name])
            .map(|name| name.to_string())
            .collect(),
    })
}

/// The words of the name at `offset`, with its comma, if `item` imports several between braces.
fn name_in_import(item: &Item, offset: usize) -> Option<Range<usize>> {
    item.name_after("use")?;
    let at = item.words.iter().position(|word| word.end > offset)?;
    let depth = Some(item.words[at].depth).filter(|&depth| depth > item.words[0].depth)?;
    let is_boundary = |word: &Word| word.depth < depth || word.depth == depth && word.text == ",";
    let start = item.words[..at].iter().rposition(is_boundary)? + 1;
    let end = at + item.words[at..].iter().position(is_boundary)?;
    Some(start..end + usize::from(item.words[end].text == ",")).filter(|words| !words.is_empty())
}

/// `source` with white space in place of each of `cuts`.
pub(super) fn without<'a>(source: &str, cuts: impl Iterator<Item = &'a Cut>) -> String {
    let words = all_words(source);
    let (all, mut rest) = (items(&words), source.to_string());
    for (cut, item) in cuts.filter_map(|cut| Some((cut, all.get(cut.item)?))) {
        let range = match cut.words.clone().and_then(|words| item.words.get(words)) {
            Some(words) => words[0].start..words[words.len() - 1].end,
            None => item.range(),
        };
        blank_out(&mut rest, range);
    }
    rest
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("use a::{b, bad::{c, d}, e};", "use a::{b, e};")]
    #[case("use bad::{b, c}; fn f() {}", "fn f() {}")]
    #[case("mod m { #[test] fn a() { bad } fn b() {} }", "mod m { fn b() {} }")]
    fn only_the_item_with_the_error_goes(#[case] source: &str, #[case] rest: &str) {
        let cut = item_at("a.rs", source, source.find("bad").unwrap())
            .unwrap()
            .cut;
        let left = without(source, [&cut].into_iter());
        assert_eq!(left.len(), source.len());
        assert_eq!(Vec::from_iter(left.split_whitespace()).join(" "), rest);
    }
}
