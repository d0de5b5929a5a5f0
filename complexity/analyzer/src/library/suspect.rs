//! Names that are in no table, but that say that their code is more than one step.
//!
//! Code that is not shown is taken to cost O(1). Nobody means that of `binarySearch` or `zfill`.

use complexity_syntax::tree::Language;

use super::kind_named;

/// A function with one of these words in its name goes through data, or counts up to a number.
const SLOW_WORDS: &str = "sort sorted search find index contains includes lookup scan traverse \
    walk copy clone dup reverse reversed rotate shuffle fill zeros ones repeat merge partition \
    split join concat replace match filter reduce flatten unique distinct insert unshift splice \
    slice substring remove delete erase extract heapify sift percolate union intersection \
    intersect difference subset subsets superset disjoint permutation permutations permute \
    combinations mean median average prime primes sieve fib fibonacci factorial palindrome gcd \
    dfs bfs dijkstra quicksort mergesort heapsort bubblesort linear quadratic logarithmic pad";

/// The rest of the standard libraries' functions and methods that are more than one step.
const SLOW_NAMES: &str = "\
    zfill ljust rjust center expandtabs translate maketrans rpartition removeprefix removesuffix \
    istitle isascii issubset issuperset isdisjoint most_common elements extendleft fromkeys tolist \
    choices islice starmap pairwise batched zip_longest takewhile dropwhile compress tee stdev \
    variance fmean mode findall finditer fullmatch dumps loads arange linspace argsort argmax \
    argmin cumsum dot matmul transpose ascii vars to_bytes from_bytes \
    bzero bcopy memchr strrchr strspn strcspn strpbrk strrev strlwr strupr strcasecmp stricmp \
    strncasecmp strnlen strndup wcslen is_heap mismatch minmax_element inner_product generate \
    generate_n equal_range none_of for_each_n swap_ranges lexicographical_compare exchange \
    inclusive_scan make_shared next prev shrink_to_fit rehash \
    toArray nCopies setAll retainAll cardinality ensureCapacity trimToSize getChars intern \
    headSet tailSet subSet headMap tailMap subMap stripLeading stripTrailing contentEquals \
    alloc stringify toSpliced flatMap normalize \
    drain truncate dedup_by dedup_by_key nth to_ascii_lowercase to_ascii_uppercase";

/// The last word in the name of a type that holds many items.
const COLLECTION_WORDS: &str = "list array vector set map dict dictionary table tree trie heap \
    queue deque buffer matrix view span bitset valarray ndarray multiset multimap \
    stringstream ostringstream istringstream";

fn is_among(words: &str, word: &str) -> bool {
    words
        .split_ascii_whitespace()
        .any(|listed| listed.eq_ignore_ascii_case(word))
}

/// The words of `binarySearch`, `binary_search` or `BINARY-SEARCH`.
fn words(name: &str) -> Vec<String> {
    let (mut words, mut before) = (Vec::<String>::new(), ' ');
    for letter in name.chars() {
        let starts_word = !before.is_alphabetic() || before.is_lowercase() && letter.is_uppercase();
        match words.last_mut() {
            _ if !letter.is_alphabetic() => {}
            Some(word) if !starts_word => word.push(letter),
            _ => words.push(letter.into()),
        }
        before = letter;
    }
    words
}

/// Whether two names differ only in their capitals and in how their words are joined.
pub(crate) fn is_same_name(one: &str, other: &str) -> bool {
    let letters = |name: &str| name.to_lowercase().replace(['_', '-'], "");
    letters(one) == letters(other)
}

/// Whether a function, a method or a constructor of this name cannot be taken for one step.
pub(crate) fn sounds_slow(name: &str) -> bool {
    // Such as C#'s `Max`, which is Java's `max` by another spelling.
    let is_respelled =
        name.starts_with(char::is_uppercase) && is_among("sum min max any all", name);
    is_respelled
        || is_among(SLOW_NAMES, name)
        || words(name).iter().any(|word| is_among(SLOW_WORDS, word))
}

/// Whether code of this name that is not shown can be taken to make one new record.
pub(crate) fn makes_record(name: &str) -> bool {
    let words = words(name);
    let is_about_node = words.last().is_some_and(|word| is_among("node cell", word));
    let is_maker = |word: &String| is_among("new make create allocate list tree link bst", word);
    is_about_node && words[..words.len() - 1].iter().all(is_maker)
}

/// Whether code of this name can be taken for one step, even if it is handed a node.
pub(crate) fn only_looks(name: &str) -> bool {
    let is_step = |word: &String| is_among("visit process output free dispose node key", word);
    words(name).iter().all(is_step)
}

/// Whether a function of this name is there to try out others.
pub(crate) fn sounds_like_demo(name: &str) -> bool {
    let is_demo = |word: &String| is_among("test tests benchmark demo example examples", word);
    words(name).iter().any(is_demo)
}

/// Whether a type of this name is a collection whose costs are in no table.
pub(crate) fn is_unlisted_collection(language: Language, name: &str) -> bool {
    words(name)
        .last()
        .is_some_and(|word| is_among(COLLECTION_WORDS, word))
        && kind_named(language, name).is_none()
}
