//! Splits a file into its items by their brackets alone, so that any text can be split.

use std::ops::Range;

use super::live::{Word, is_name, starts_with};

/// An item of a module, with its attributes.
#[derive(Clone, Debug)]
pub struct Item<'a> {
    pub words: &'a [Word<'a>],
    /// The inline modules around it, outermost first.
    pub modules: Vec<&'a str>,
}

/// The items of a file of these `words`. An inline module comes just before the items in it.
pub fn items<'a>(words: &'a [Word<'a>]) -> Vec<Item<'a>> {
    /// No honest file nests its modules deeper.
    const DEEPEST: usize = 32;

    let mut found = Vec::new();
    let mut pending = vec![(words, Vec::new())];
    while let Some((words, modules)) = pending.pop() {
        if words.is_empty() {
            continue;
        }
        let (words, rest) = words.split_at(length_of_first(words));
        pending.push((rest, modules.clone()));
        let item = Item { words, modules };
        if let Some((name, inside)) = item
            .inline_module()
            .filter(|_| item.modules.len() < DEEPEST)
        {
            pending.push((inside, [&item.modules[..], &[name]].concat()));
        }
        found.push(item);
    }
    found
}

/// How many of `words` are their first item.
pub(super) fn length_of_first(words: &[Word]) -> usize {
    let head = &words[after_attributes(words)..];
    let has_value = match head {
        [first, second, ..] if first.text == "const" => {
            !["fn", "unsafe", "async"].contains(&second.text)
        }
        [first, ..] => ["use", "static", "type"].contains(&first.text),
        [] => false,
    };
    let is_inner_attribute = starts_with(words, &["#", "!"]);
    let is_end = |(at, word): (usize, &Word)| {
        let next = words.get(at + 1).map_or("", |word| word.text);
        word.depth <= words[0].depth
            && match word.text {
                ";" => true,
                "]" => is_inner_attribute,
                "}" => !has_value && ![">", ","].contains(&next),
                _ => false,
            }
    };
    let end = words.iter().enumerate().position(is_end);
    end.map_or(words.len(), |end| end + 1)
}

/// How many of `words` are outer attributes and a visibility.
fn after_attributes(words: &[Word]) -> usize {
    let mut at = 0;
    while starts_with(&words[at..], &["#", "["]) {
        at += 1 + length_of_brackets(&words[at + 1..]);
    }
    if starts_with(&words[at..], &["pub", "("]) {
        at + 1 + length_of_brackets(&words[at + 1..])
    } else {
        at + usize::from(starts_with(&words[at..], &["pub"]))
    }
}

/// How many of `words` are the bracket that they start with, what it holds, and its partner.
fn length_of_brackets(words: &[Word]) -> usize {
    let inside = words[1..].iter().take_while(|it| it.depth > words[0].depth);
    words.len().min(inside.count() + 2)
}

impl<'a> Item<'a> {
    /// Where it stands in its file, with its documentation.
    pub fn range(&self) -> Range<usize> {
        self.words[0].lead..self.words[self.words.len() - 1].end
    }

    /// Its words after its attributes and its visibility.
    pub fn head(&self) -> &'a [Word<'a>] {
        &self.words[after_attributes(self.words)..]
    }

    /// What is between the square brackets of each of its outer attributes.
    pub fn attributes(&self) -> impl Iterator<Item = &'a [Word<'a>]> + use<'a> {
        let mut rest = self.words;
        std::iter::from_fn(move || {
            let brackets = rest.get(1..).filter(|_| starts_with(rest, &["#", "["]))?;
            let attribute;
            (attribute, rest) = brackets.split_at(length_of_brackets(brackets));
            attribute.get(1..attribute.len() - 1)
        })
    }

    /// The name after `keyword`, if this is an item of that kind.
    pub fn name_after(&self, keyword: &str) -> Option<&'a str> {
        let qualifiers = ["async", "const", "unsafe"];
        let mut words = self.head().iter().map(|word| word.text);
        words
            .find(|word| !qualifiers.contains(word))
            .filter(|word| *word == keyword)?;
        words.next()
    }

    /// The name of the module that this is, and the words between its braces.
    pub fn inline_module(&self) -> Option<(&'a str, &'a [Word<'a>])> {
        match self.head() {
            [keyword, name, brace, inside @ .., _]
                if (keyword.text, brace.text) == ("mod", "{") =>
            {
                Some((name.text, inside))
            }
            _ => None,
        }
    }

    /// The name of the macro that this calls, and the words after the `!`.
    pub fn macro_call(&self) -> Option<(&'a str, &'a [Word<'a>])> {
        let head = self.head();
        let bang = head.iter().position(|word| word.text == "!")?;
        let is_path = head[..bang]
            .chunks(3)
            .all(|three| is_name(three[0].text) && three[1..].iter().all(|word| word.text == ":"));
        let name = head.get(bang.checked_sub(1)?)?.text;
        (is_path && name != "macro_rules").then(|| (name, &head[bang + 1..]))
    }
}

#[cfg(test)]
mod tests {
    use super::super::all_words;
    use super::*;

    #[test]
    fn a_file_is_split_at_the_end_of_each_item() {
        let source = "#![a] use a::{b, c}; /// D.\n#[e] pub(crate) mod f { const G: H = H { i: 1 }; \
                      const fn j() {} } impl K<{ 1 }> {} l::m! { n } fn broken( {";
        let words = all_words(source);
        let described = items(&words).into_iter().map(|item| {
            let text = &source[item.range()];
            format!(
                "{}|{}",
                item.modules.join("::"),
                &text[..text.len().min(24)]
            )
        });
        let expected = [
            "|#![a]",
            "|use a::{b, c};",
            "|/// D.\n#[e] pub(crate) m",
            "f|const G: H = H { i: 1 };",
            "f|const fn j() {}",
            "|impl K<{ 1 }> {}",
            "|l::m! { n }",
            "|fn broken( {",
        ];
        assert_eq!(Vec::from_iter(described), expected);
    }
}
