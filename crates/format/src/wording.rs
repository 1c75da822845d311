//! Puts the parsers' messages in the words of the file, and not of Rust.

/// What a parser may expect, and what a user calls it.
const EXPECTED: [(&str, &str); 10] = [
    ("u16", "a whole number from 0 to 65535"),
    ("u32", "a whole number from 0 to 4294967295"),
    ("u64", "a whole number of 0 or more"),
    ("usize", "a whole number of 0 or more"),
    ("i64", "a whole number"),
    ("f64", "a number"),
    ("a boolean", "true or false"),
    ("a character", "one letter or digit"),
    ("a sequence", "a list"),
    ("a map", "keys with values"),
];

/// The same for the beginning of what it found.
const FOUND: [(&str, &str); 6] = [
    ("integer ", ""),
    ("floating point ", ""),
    ("boolean ", ""),
    ("string ", "the string "),
    ("sequence", "a list"),
    ("map", "keys with values"),
];

pub(super) fn in_plain_words(message: &str) -> String {
    let (fault, expected) = message.rsplit_once(", expected ").unwrap_or((message, ""));
    let after = |prefix| fault.strip_prefix(prefix);
    if let Some(found) = after("invalid type: ").or(after("invalid value: ")) {
        let known = FOUND
            .iter()
            .find_map(|(word, plain)| Some((*plain, found.strip_prefix(word)?)));
        let (kind, value) = known.unwrap_or(("", found));
        format!(
            "expected {}, but found {kind}{value:.80}",
            expectation(expected)
        )
    } else if let Some(length) = after("invalid length ") {
        format!(
            "expected {}, but found a list of {length}",
            expectation(expected)
        )
    } else if let Some(key) = after("unknown field ") {
        format!(
            "the key {key:.80} is unknown; the keys here are {}",
            expected.trim_start_matches("one of ")
        )
    } else if let Some(key) = after("missing field ") {
        format!("the key {key} is missing")
    } else if let Some(key) = after("duplicate field ") {
        format!("the key {key} is given twice")
    } else {
        format!("{message:.240}")
    }
}

/// Whether `typed` is `name` in any letter case, with `-` and `_` alike.
pub(super) fn is_spelling_of(name: &str, typed: &str) -> bool {
    let plain = |mark: u8| {
        if mark == b'_' {
            b'-'
        } else {
            mark.to_ascii_lowercase()
        }
    };
    name.bytes().map(plain).eq(typed.bytes().map(plain))
}

/// The one of `choices` that has this `name`, or what is wrong. `what` says what they are.
pub(super) fn choose<T: Copy>(
    what: &str,
    name: &str,
    choices: &[T],
    name_of: fn(T) -> &'static str,
) -> Result<T, String> {
    let names = choices.iter().map(|&choice| name_of(choice));
    match names.clone().position(|known| is_spelling_of(known, name)) {
        Some(index) => Ok(choices[index]),
        None => Err(format!(
            "the {what} \"{name:.80}\" is none of {}",
            Vec::from_iter(names).join(", ")
        )),
    }
}

fn expectation(word: &str) -> &str {
    EXPECTED
        .iter()
        .find(|(known, _)| *known == word)
        .map_or(word, |(_, plain)| plain)
}
