//! Conditions of `==`, `!=`, `Exists`, `!`, `and` and `or`. `None` is an answer that depends on the build.

use std::path::Path;

use super::locate;
use super::properties::{Properties, find_outside, unquote};
use super::value::Value;

/// A condition with more parentheses around a part than this is not decided.
const MAX_NESTING: usize = 32;

pub(super) fn and(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    if a == Some(false) || b == Some(false) { Some(false) } else { a.and(b) }
}

pub(super) fn not(answer: Option<bool>) -> Option<bool> {
    answer.map(|answer| !answer)
}

pub(super) struct Conditions<'a> {
    pub properties: &'a Properties,
    pub file: &'a Path,
    /// Where the paths of `Exists` start.
    pub folder: &'a Path,
}

impl Conditions<'_> {
    pub fn decide(&self, condition: &str) -> Option<bool> {
        if condition.trim().is_empty() { Some(true) } else { self.any(condition, 0) }
    }

    fn any(&self, text: &str, depth: usize) -> Option<bool> {
        let all =
            |text| split(text, "and").map(|text| self.term(text, depth)).fold(Some(true), and);
        not(split(text, "or").map(all).map(not).fold(Some(true), and))
    }

    fn term(&self, text: &str, depth: usize) -> Option<bool> {
        let text = Some(text.trim()).filter(|_| depth < MAX_NESTING)?;
        if let Some(rest) = text.strip_prefix('!') {
            return not(self.term(rest, depth + 1));
        }
        if let Some(at) = find_outside(text, |c| matches!(c, '=' | '!' | '<' | '>')) {
            let (operator, right) = text[at..].split_at_checked(2)?;
            let wants_equal = matches!(operator, "==" | "!=").then_some(operator == "==")?;
            let right = self.operand(right);
            let equal = self.operand(&text[..at]).decide(|left| right.decide(|r| equal(left, r)));
            return equal.map(|equal| equal == wants_equal);
        }
        let call = text.strip_suffix(')').and_then(|text| text.split_once('('));
        match call.map(|(name, inside)| (name.trim(), inside)) {
            Some(("", inside)) => self.any(inside, depth + 1),
            Some((name, path)) if name.eq_ignore_ascii_case("exists") => self
                .operand(path)
                .decide(|path| Some(!path.is_empty() && locate(self.folder, path).exists())),
            _ => self.operand(text).decide(boolean),
        }
    }

    fn operand(&self, text: &str) -> Value {
        self.properties.expand(unquote(text), self.file)
    }
}

/// MSBuild compares numbers as numbers, and truth values as such: `'1.0' == '1'` and `'on' == 'true'`.
fn equal(left: &str, right: &str) -> Option<bool> {
    let number = |text: &str| text.parse::<f64>().ok();
    let same = left.eq_ignore_ascii_case(right)
        || number(left).is_some_and(|left| Some(left) == number(right))
        || boolean(left).is_some_and(|left| Some(left) == boolean(right));
    Some(same)
}

fn boolean(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "on" | "yes" => Some(true),
        "false" | "off" | "no" => Some(false),
        _ => None,
    }
}

/// The parts between the uses of a word, which needs no space around it in `'a'=='b'and'c'=='d'`.
fn split<'a>(text: &'a str, word: &str) -> impl Iterator<Item = &'a str> {
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(skipped) = find_outside(&text[at..], char::is_alphanumeric) {
        let from = at + skipped;
        at = text[from..].find(|c: char| !c.is_alphanumeric()).map_or(text.len(), |end| from + end);
        if text[from..at].eq_ignore_ascii_case(word) {
            parts.push(&text[start..from]);
            start = at;
        }
    }
    parts.into_iter().chain([&text[start..]])
}
