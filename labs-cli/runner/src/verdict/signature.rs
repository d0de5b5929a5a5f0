//! Notices a changed signature. The compiler reports one where the function is called, which is
//! in a file that the student got right, or never wrote.
//!
//! It goes by tokens, since a student's file may not parse.

use labs_course::source::words;

/// Says how a public function of `starter` differs in `source`, if one plainly does.
pub fn changed_signature(starter: &str, source: &str) -> Option<String> {
    let (given, written) = (functions(starter), functions(source));
    let source = words(source);
    // With these, a function or a type can be spelled in ways that only the compiler can compare.
    let has_aliases = source
        .windows(3)
        .any(|three| three[0] == "type" && ["=", "<"].contains(&three[2]))
        && source.iter().filter(|word| **word == "type").count() > associated_types(starter);
    let may_be_elsewhere =
        source.windows(2).any(|two| two == ["pub", "use"]) || source.contains(&"macro_rules");

    let differs = |expected: &&Function| {
        let namesakes = || {
            written
                .iter()
                .filter(|it| it.is_public && it.name == expected.name)
        };
        let mut candidates = namesakes()
            .filter(|it| it.owner == expected.owner)
            .peekable();
        if candidates.peek().is_none() {
            return !(may_be_elsewhere || has_aliases && namesakes().next().is_some());
        }
        let is_plainly_other = |found: &Function| {
            found.generics.len() == expected.generics.len() && found.types() != expected.types()
        };
        !has_aliases && candidates.all(is_plainly_other)
    };
    let changed = given.iter().filter(|it| it.is_public).find(differs)?;
    Some(format!(
        "`{}` is missing, or its signature has changed. It must be:\n\n    {}",
        changed.name, changed.text
    ))
}

fn associated_types(starter: &str) -> usize {
    words(starter)
        .iter()
        .filter(|word| **word == "type")
        .count()
}

/// How a function differs between two starters.
#[derive(Debug, PartialEq)]
pub struct Change<'a> {
    pub name: &'a str,
    /// Its signature in each starter that has it.
    pub old: Option<&'a str>,
    pub new: Option<&'a str>,
}

/// The functions that `new` adds to `old`, drops from it, or gives other types.
pub fn changes<'a>(old: &'a str, new: &'a str) -> Vec<Change<'a>> {
    let (mut old, mut new) = (functions(old), functions(new));
    let is_namesake = |a: &Function, b: &Function| a.name == b.name && a.owner == b.owner;
    old.retain(|before| {
        let same = new
            .iter()
            .position(|it| is_namesake(it, before) && it.contract() == before.contract());
        same.map(|index| new.remove(index)).is_none()
    });
    let mut changes = Vec::new();
    for before in &old {
        let after = new
            .iter()
            .position(|it| is_namesake(it, before))
            .map(|index| new.remove(index));
        changes.push(Change {
            name: before.name,
            old: Some(before.text),
            new: after.map(|it| it.text),
        });
    }
    changes.extend(new.iter().map(|added| Change {
        name: added.name,
        old: None,
        new: Some(added.text),
    }));
    changes
}

struct Function<'a> {
    name: &'a str,
    is_public: bool,
    /// The type or trait that it is a member of. It is empty for a free function.
    owner: &'a str,
    /// The type parameters of its `impl`, and then its own.
    generics: Vec<&'a str>,
    /// From `fn` up to its body.
    header: Vec<&'a str>,
    /// Such as `const`.
    qualifiers: Vec<&'a str>,
    /// The signature, as it is written.
    text: &'a str,
}

/// The functions of `source`, other than those inside another's body.
fn functions(source: &str) -> Vec<Function<'_>> {
    let words = words(source);
    let offset = |word: &str| word.as_ptr().addr() - source.as_ptr().addr();
    let mut functions = Vec::new();
    // For each brace that is open, the words that lead up to it.
    let mut openers: Vec<&[&str]> = Vec::new();
    let (mut start, mut brackets) = (0, 0_usize);
    for (at, &word) in words.iter().enumerate() {
        match word {
            "[" | "(" => brackets += 1,
            "]" | ")" => brackets = brackets.saturating_sub(1),
            _ => {}
        }
        let is_attribute_end = word == "]" && words[start] == "#";
        if brackets > 0 || !["{", "}", ";"].contains(&word) && !is_attribute_end {
            continue;
        }
        let lead = &words[start..at];
        let keyword = lead
            .iter()
            .position(|word| *word == "fn")
            .filter(|_| !is_attribute_end);
        if let Some(keyword) = keyword
            && let Some(&name) = lead.get(keyword + 1).filter(|name| **name != "(")
            && !openers.iter().any(|opener| opener.contains(&"fn"))
        {
            let (owner, mut generics) = openers.last().map(|it| owner_of(it)).unwrap_or_default();
            generics.extend(parameters(&lead[keyword + 2..]).0);
            let last = lead[lead.len() - 1];
            functions.push(Function {
                name,
                is_public: lead[0] == "pub" && lead[1] != "(",
                owner,
                generics,
                header: lead[keyword..].to_vec(),
                qualifiers: lead[..keyword].to_vec(),
                text: &source[offset(lead[0])..offset(last) + last.len()],
            });
        }
        match word {
            "{" => openers.push(lead),
            "}" => _ = openers.pop(),
            _ => {}
        }
        start = at + 1;
    }
    functions
}

/// The name of the type or trait whose members follow `opener`, and its type parameters.
fn owner_of<'a>(opener: &[&'a str]) -> (&'a str, Vec<&'a str>) {
    match opener
        .iter()
        .position(|word| ["impl", "trait"].contains(word))
    {
        Some(at) if opener[at] == "impl" => {
            let (generics, rest) = parameters(&opener[at + 1..]);
            let rest = rest.split(|word| *word == "where").next().unwrap_or(rest);
            let owner = rest.rsplit(|word| *word == "for").next().unwrap_or(rest);
            let name = owner.iter().take_while(|word| **word != "<").last();
            (name.copied().unwrap_or_default(), generics)
        }
        Some(at) => (opener.get(at + 1).copied().unwrap_or_default(), Vec::new()),
        None => Default::default(),
    }
}

/// The type parameters in the `<…>` with which `words` may start, and the words after that.
fn parameters<'a, 'b>(words: &'b [&'a str]) -> (Vec<&'a str>, &'b [&'a str]) {
    let (mut names, mut depth, mut previous) = (Vec::new(), 0, "");
    if words.first() != Some(&"<") {
        return (names, words);
    }
    for (at, &word) in words.iter().enumerate() {
        let is_name = word != "const" && word.starts_with(char::is_alphabetic);
        if depth == 1 && is_name && ["<", ",", "const"].contains(&previous) {
            names.push(word);
        }
        match word {
            "<" | "(" => depth += 1,
            ">" | ")" if previous != "-" => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return (names, &words[at + 1..]);
        }
        previous = word;
    }
    (names, &[])
}

impl Function<'_> {
    /// The types that it takes and gives, without what a student is free to spell otherwise.
    fn types(&self) -> Vec<String> {
        let after_name = parameters(&self.header[2..]).1;
        let before_bounds = after_name
            .split(|word| *word == "where")
            .next()
            .unwrap_or_default();
        let kept = without_names(before_bounds);
        let (mut types, mut rest) = (Vec::new(), &kept[..]);
        while let [word, after @ ..] = rest {
            rest = after;
            if *word == self.owner {
                rest = parameters(rest).1;
                types.push("Self".into());
            } else if let Some(place) = self.generics.iter().position(|name| name == word) {
                types.push(format!("parameter {place}"));
            } else if !word.starts_with('\'') && !["<", ">", ","].contains(word) {
                types.push(word.to_string());
            }
        }
        types
    }

    /// All that a caller relies on: its types, and its bounds and qualifiers too.
    fn contract(&self) -> (Vec<String>, Vec<&str>) {
        let own = &self.header[2..self.header.len() - parameters(&self.header[2..]).1.len()];
        let clause = self.header.iter().skip_while(|word| **word != "where");
        let bounds = self.qualifiers.iter().chain(own).chain(clause);
        (self.types(), bounds.copied().collect())
    }
}

/// Some words without the names of parameters, and without paths.
fn without_names<'a>(header: &[&'a str]) -> Vec<&'a str> {
    let mut kept: Vec<&str> = Vec::new();
    for &word in header {
        match (word, kept.last().copied()) {
            (":", Some("(" | "," | "&" | "<" | ">" | "=" | "[" | "+" | "impl" | "dyn" | "mut")) => {
            }
            (":", Some(last)) if last.starts_with('\'') => {}
            (":", _) => _ = kept.pop(),
            ("mut", Some("(" | ",")) => {}
            _ => kept.push(word),
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    const STARTER: &str = "pub fn step(at: Square, out: &mut impl Write) -> usize { todo!() }";

    #[rstest]
    #[case(
        "pub fn step(mut here: crate::Square, w: &mut impl std::io::Write,) -> usize {}",
        false
    )]
    #[case("pub fn step<W: Write>(at: Square, out: &mut W) -> usize {}", false)]
    #[case(
        "type N = usize; pub fn step(at: Square, out: &mut impl Write) -> N {}",
        false
    )]
    #[case("mod inner; pub use inner::step;", false)]
    #[case("pub fn step(at: Square, out: &mut impl Write) -> u32 {}", true)]
    #[case("pub fn step(at: &Square, out: &mut impl Write) -> usize {}", true)]
    #[case("fn step(at: Square, out: &mut impl Write) -> usize {}", true)]
    #[case("} ) pub fn { impl < fn ; pub fn step", true)]
    fn only_a_change_that_callers_would_notice_counts(#[case] source: &str, #[case] changed: bool) {
        assert_eq!(changed_signature(STARTER, source).is_some(), changed);
    }

    const TWO_TYPES: &str = "impl<T> Stack<T> { pub const fn new() -> Self { todo!() } }
        impl<T: Ord> Ring<T> { #[must_use] pub fn new(all: [T; 2]) -> Ring<T> { todo!() } }
        impl Iterator for Iter { type Item = u8; fn next(&mut self) -> Option<u8> { todo!() } }";

    #[rstest]
    #[case("-> Ring<T>", "-> Self", None)]
    #[case("T", "Element", None)]
    #[case("[T; 2]", "Vec<T>", Some("pub fn new(all: [T; 2]) -> Ring<T>"))]
    #[case("new() ->", "new(size: usize) ->", Some("pub const fn new() -> Self"))]
    fn methods_of_one_name_are_told_apart(
        #[case] old: &str,
        #[case] new: &str,
        #[case] wanted: Option<&str>,
    ) {
        let message = changed_signature(TWO_TYPES, &TWO_TYPES.replace(old, new));
        assert_eq!(
            message.as_deref().and_then(|it| it.split("    ").nth(1)),
            wanted
        );
    }

    #[test]
    fn two_starters_differ_in_what_callers_rely_on() {
        let old = "pub fn a(x: u8) {} pub fn b<T>(x: T) {} pub fn c() {} trait T { fn d(&self); }";
        let new =
            "pub fn a(y: u8) {} pub fn b<T: Ord>(x: T) {} pub fn e() {} trait T { fn d(self); }";
        let found: Vec<_> = changes(old, new)
            .iter()
            .map(|it| (it.name, it.old, it.new))
            .collect();
        let expected = [
            (
                "b",
                Some("pub fn b<T>(x: T)"),
                Some("pub fn b<T: Ord>(x: T)"),
            ),
            ("c", Some("pub fn c()"), None),
            ("d", Some("fn d(&self)"), Some("fn d(self)")),
            ("e", None, Some("pub fn e()")),
        ];
        assert_eq!(found, expected);
    }
}
