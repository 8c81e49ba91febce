//! The name of an `.editorconfig` section, as the compiler reads it (`AnalyzerConfig.SectionNameMatching.cs` in
//! Roslyn). That differs from the EditorConfig specification: `{cs}` is a choice, `?` matches a slash, and `a/**/b`
//! needs a folder between the two.

use std::fmt::Write;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use regex_lite::Regex;

pub(super) struct Section {
    regex: Regex,
    /// For each group of the regex, the numbers that it may hold.
    ranges: Vec<RangeInclusive<i32>>,
    /// Nothing in it can match a slash, so the folders of a path need no look.
    is_file_name: bool,
}

impl Section {
    /// `None` for a name that is not valid, and so matches no file.
    pub fn new(name: &str) -> Option<Self> {
        let name = one_char_per_unit(name);
        let start = match name.find('/') {
            None => "^.*/",
            Some(0) => "^",
            Some(_) => "^/",
        };
        let (mut regex, mut ranges, mut open_choices) = (start.to_owned(), Vec::new(), 0u32);
        let mut rest = name.as_str();
        while let Some(c) = next(&mut rest) {
            match c {
                '*' if eat(&mut rest, '*') => regex += ".*",
                '*' => regex += "[^/]*",
                '?' => regex += ".",
                '[' => class(&mut rest, &mut regex)?,
                '{' if let Some((whole, [from, to])) =
                    NUMBERS.captures(rest).map(|c| c.extract()) =>
                {
                    let (from, to): (i32, i32) = (from.parse().ok()?, to.parse().ok()?);
                    ranges.push(from.min(to)..=from.max(to));
                    regex += "(-?[0-9]+)";
                    rest = &rest[whole.len()..];
                }
                '{' => {
                    open_choices += 1;
                    regex += "(?:";
                }
                ',' if open_choices == 0 => return None,
                ',' => regex += "|",
                '}' => {
                    open_choices = open_choices.checked_sub(1)?;
                    regex += ")";
                }
                '\\' => literal(next(&mut rest)?, &mut regex),
                _ => literal(c, &mut regex),
            }
        }
        let is_file_name = !name.contains(['/', '?', '[']) && !name.contains("**");
        Some(Self { regex: Regex::new(&(regex + "$")).ok()?, ranges, is_file_name })
    }

    /// `path` leads from the config's folder, and starts with a slash.
    pub fn matches(&self, path: &str) -> bool {
        let start = path.rfind('/').filter(|_| self.is_file_name).unwrap_or(0);
        let path = one_char_per_unit(&path[start..]);
        if self.ranges.is_empty() {
            return self.regex.is_match(&path);
        }
        // A range in a choice that was not taken fails too: `{a,{1..3}}` does not match `a`.
        self.regex.captures(&path).is_some_and(|groups| {
            let numbers = groups.iter().skip(1).map(|group| group?.as_str().parse().ok());
            numbers
                .zip(&self.ranges)
                .all(|(number, range)| number.is_some_and(|n| range.contains(&n)))
        })
    }
}

static NUMBERS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(-?[0-9]+)\.\.(-?[0-9]+)\}").expect("valid pattern"));

/// What follows `[`. The compiler hands it to .NET's regexes, so a `]` at its start is a member, and `\d` is a digit.
fn class(rest: &mut &str, regex: &mut String) -> Option<()> {
    *regex += if eat(rest, '!') { "[^" } else { "[" };
    loop {
        if let Some(set) =
            rest.get(..2).filter(|set| [r"\d", r"\w", r"\s"].contains(&&*set.to_lowercase()))
        {
            *regex += set;
            *rest = &rest[2..];
        } else {
            literal(member(rest)?, regex);
            if !rest.starts_with("-]") && eat(rest, '-') {
                *regex += "-";
                literal(member(rest)?, regex);
            }
        }
        if eat(rest, ']') {
            *regex += "]";
            return Some(());
        }
    }
}

fn member(rest: &mut &str) -> Option<char> {
    eat(rest, '\\');
    next(rest)
}

fn literal(c: char, regex: &mut String) {
    write!(regex, r"\x{{{:x}}}", u32::from(c)).expect("a string takes any text");
}

fn next(rest: &mut &str) -> Option<char> {
    let c = rest.chars().next()?;
    *rest = &rest[c.len_utf8()..];
    Some(c)
}

fn eat(rest: &mut &str, wanted: char) -> bool {
    rest.strip_prefix(wanted).map(|after| *rest = after).is_some()
}

/// To .NET an emoji is two characters, so it takes `??`. Each half becomes a character of the first astral plane.
fn one_char_per_unit(text: &str) -> String {
    let char_of = |unit: u32| char::from_u32(unit).or(char::from_u32(unit + 0x10000));
    text.encode_utf16().map(u32::from).filter_map(char_of).collect()
}
