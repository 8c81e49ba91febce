//! `#if`: picks a few sets of symbols so that every branch that can be compiled is seen in one.
//!
//! Each set is consistent, so code from `#if A` never meets code from `#if !A`.

pub(crate) mod builds;

use rustc_hash::FxHashMap;

use crate::Span;

/// More sets of symbols than this for one file are not tried.
const MAX_CONFIGURATIONS: usize = 64;
/// Steps spent looking for symbols that enable one branch.
const MAX_SEARCH: u32 = 4096;
/// A branch that depends on more `#if` and `#elif` lines than this is not read.
const MAX_CHAIN: usize = 256;
/// A condition nested deeper than this is taken as unknown.
const MAX_NESTING: u32 = 64;

pub(crate) struct Configurations {
    /// For each set of symbols, the sorted ranges of text that it leaves out.
    pub inactive: Vec<Vec<Span>>,
    /// The first branch that a limit kept from being seen.
    pub unseen: Option<Span>,
    /// The text of each outermost branch, in order.
    pub branches: Vec<Span>,
}

pub(crate) fn configurations(text: &str, directives: &[Span]) -> Configurations {
    let file = Branches::read(text, directives);
    let (mut pending, beyond): (Vec<_>, Vec<_>) =
        (0..file.branches.len()).partition(|&branch| file.branches[branch].chain <= MAX_CHAIN);
    let first = |branches: &[usize]| branches.first().map(|&branch| file.branches[branch].text);
    let mut inactive = Vec::new();
    let outermost = file.branches.iter().filter(|branch| branch.parent.is_none());
    let branches = outermost.map(|branch| branch.text).collect();
    while inactive.len() < MAX_CONFIGURATIONS {
        let mut symbols = vec![None; file.symbols.len()];
        let before = pending.len();
        pending.retain(|&branch| !file.enable(branch, &mut symbols, &mut { MAX_SEARCH }));
        if pending.len() == before && !inactive.is_empty() {
            return Configurations { inactive, unseen: first(&beyond), branches };
        }
        inactive.push(file.left_out(&symbols));
    }
    Configurations { inactive, unseen: first(&pending).or(first(&beyond)), branches }
}

/// The sorted ranges of text that a build with no symbols leaves out.
pub(crate) fn left_out_by_default(text: &str, directives: &[Span]) -> Vec<Span> {
    let file = Branches::read(text, directives);
    file.left_out(&vec![None; file.symbols.len()])
}

/// As [`Configurations::inactive`]: with no symbols, and then with just enough for each branch that
/// overlaps one of `places`.
pub(crate) fn one_by_one(text: &str, directives: &[Span], places: &[Span]) -> Vec<Vec<Span>> {
    let file = Branches::read(text, directives);
    let none = vec![None; file.symbols.len()];
    let wanted = file.branches.iter().enumerate().filter(|(_, branch)| {
        branch.chain <= MAX_CHAIN && places.iter().any(|place| place.overlaps(branch.text))
    });
    let alone = wanted.filter_map(|(branch, _)| {
        let mut symbols = none.clone();
        file.enable(branch, &mut symbols, &mut { MAX_SEARCH }).then_some(symbols)
    });
    let all = [none.clone()].into_iter().chain(alone.take(MAX_CONFIGURATIONS));
    all.map(|symbols| file.left_out(&symbols)).collect()
}

enum Condition {
    Constant(bool),
    Symbol(usize),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Equal(Vec<Condition>),
}

/// The value of a condition, or the first undecided symbol that it depends on.
type Outcome = Result<bool, usize>;

fn all(outcomes: impl Iterator<Item = Outcome>) -> Outcome {
    let mut result = Ok(true);
    for outcome in outcomes {
        match outcome {
            Ok(false) => return outcome,
            Err(_) if result.is_ok() => result = outcome,
            _ => {}
        }
    }
    result
}

fn not(outcome: Outcome) -> Outcome {
    outcome.map(|value| !value)
}

impl Condition {
    fn value(&self, symbols: &[Option<bool>]) -> Outcome {
        match self {
            Self::Constant(value) => Ok(*value),
            Self::Symbol(symbol) => symbols[*symbol].ok_or(*symbol),
            Self::Not(inner) => not(inner.value(symbols)),
            Self::All(parts) => all(parts.iter().map(|part| part.value(symbols))),
            Self::Any(parts) => not(all(parts.iter().map(|part| not(part.value(symbols))))),
            Self::Equal(parts) => parts.iter().try_fold(true, |a, b| Ok(a == b.value(symbols)?)),
        }
    }
}

struct Branch {
    condition: Condition,
    parent: Option<usize>,
    /// The `#if` or `#elif` before this one in its group.
    previous: Option<usize>,
    /// How many conditions decide whether it is compiled.
    chain: usize,
    text: Span,
}

#[derive(Default)]
struct Branches<'a> {
    branches: Vec<Branch>,
    symbols: FxHashMap<&'a str, usize>,
    defined: FxHashMap<&'a str, bool>,
}

impl<'a> Branches<'a> {
    fn read(text: &'a str, directives: &[Span]) -> Self {
        let mut file = Self::default();
        let mut open: Vec<usize> = Vec::new();
        for &span in directives {
            let line = span.of(text)[1..].trim_start();
            let (keyword, mut rest) = split_word(line.split("//").next().unwrap_or(line));
            let ends = matches!(keyword, "elif" | "else" | "endif");
            let previous = if ends { open.pop() } else { None };
            if let Some(previous) = previous {
                file.branches[previous].text.end = span.start;
            }
            let condition = match keyword {
                "if" | "elif" => file.any(&mut rest, 0),
                "else" => Condition::Constant(true),
                "define" | "undef" if open.is_empty() => {
                    file.defined.insert(rest.trim(), keyword == "define");
                    continue;
                }
                _ => continue,
            };
            let text = Span::new(span.end, text.len() as u32);
            let parent = open.last().copied();
            let chain = previous.or(parent).map_or(0, |before| file.branches[before].chain) + 1;
            file.branches.push(Branch { condition, parent, previous, chain, text });
            open.push(file.branches.len() - 1);
        }
        file
    }

    fn any(&mut self, rest: &mut &'a str, depth: u32) -> Condition {
        let mut any = Vec::new();
        let mut all = Vec::new();
        loop {
            let mut equal = vec![self.operand(rest, depth)];
            while let Some(same) = [true, false].into_iter().find(|&s| eat(rest, EQUAL[s as usize]))
            {
                equal.extend([self.operand(rest, depth), Condition::Constant(same)]);
            }
            all.push(Condition::Equal(equal));
            if !eat(rest, "&&") {
                any.push(Condition::All(std::mem::take(&mut all)));
                if !eat(rest, "||") {
                    return Condition::Any(any);
                }
            }
        }
    }

    fn operand(&mut self, rest: &mut &'a str, depth: u32) -> Condition {
        if depth < MAX_NESTING && eat(rest, "!") {
            return Condition::Not(Box::new(self.operand(rest, depth + 1)));
        }
        if depth < MAX_NESTING && eat(rest, "(") {
            let inner = self.any(rest, depth + 1);
            eat(rest, ")");
            return inner;
        }
        let (word, after) = split_word(rest.trim_start());
        *rest = after;
        match (word, self.defined.get(word)) {
            ("true" | "false", _) => Condition::Constant(word == "true"),
            (_, Some(&value)) => Condition::Constant(value),
            _ => {
                let next = self.symbols.len();
                Condition::Symbol(*self.symbols.entry(word).or_insert(next))
            }
        }
    }

    fn is_active(&self, branch: usize, symbols: &[Option<bool>]) -> Outcome {
        let chain = |first, link: fn(&Branch) -> Option<usize>| {
            std::iter::successors(Some(first), move |&b| link(&self.branches[b]))
        };
        all(chain(branch, |b| b.parent).flat_map(|chosen| {
            chain(chosen, |b| b.previous).map(move |b| {
                self.branches[b].condition.value(symbols).map(|value| value == (b == chosen))
            })
        }))
    }

    /// Decides more symbols so that the branch is compiled, or leaves them as they were.
    fn enable(&self, branch: usize, symbols: &mut [Option<bool>], steps: &mut u32) -> bool {
        let symbol = match self.is_active(branch, symbols) {
            Ok(active) => return active,
            Err(symbol) => symbol,
        };
        for value in [true, false] {
            if *steps > 0 {
                *steps -= 1;
                symbols[symbol] = Some(value);
                if self.enable(branch, symbols, steps) {
                    return true;
                }
            }
        }
        symbols[symbol] = None;
        false
    }

    fn left_out(&self, symbols: &[Option<bool>]) -> Vec<Span> {
        let symbols: Vec<_> = symbols.iter().map(|value| value.or(Some(false))).collect();
        let mut spans: Vec<Span> = Vec::new();
        for (index, branch) in self.branches.iter().enumerate() {
            let covered = spans.last().is_some_and(|last| last.contains(branch.text));
            if !covered && (branch.chain > MAX_CHAIN || self.is_active(index, &symbols) != Ok(true))
            {
                spans.push(branch.text);
            }
        }
        spans
    }
}

const EQUAL: [&str; 2] = ["!=", "=="];

fn eat(rest: &mut &str, prefix: &str) -> bool {
    rest.trim_start().strip_prefix(prefix).map(|after| *rest = after).is_some()
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The one-letter lines that each configuration keeps.
    fn seen(text: &str) -> Vec<String> {
        let crate::lexer::Lexed { tokens, directives } = crate::lexer::Lexed::of(text, |_| {});
        let keeps = |inactive: &Vec<Span>| {
            let kept = tokens.iter().filter(|t| !inactive.iter().any(|s| s.contains(t.span)));
            kept.map(|token| token.span.of(text)).collect()
        };
        configurations(text, &directives).inactive.iter().map(keeps).collect()
    }

    #[test]
    fn branches_that_exclude_each_other_never_meet() {
        assert_eq!(seen("#if A\na\n#else\nb\n#endif\n#if !A\nc\n#endif\nd"), ["ad", "bcd"]);
    }

    #[test]
    fn independent_symbols_share_one_configuration() {
        assert_eq!(seen("#if A\na\n#endif\n#if B && !(C || D != true)\nb\n#endif"), ["ab"]);
    }

    #[test]
    fn impossible_branches_are_left_out() {
        let text = "#undef B\n#if false\na\n#elif A && !A\nb\n#elif B\nc\n#else\nd\n#endif";
        assert_eq!(seen(text), ["d"]);
    }
}
