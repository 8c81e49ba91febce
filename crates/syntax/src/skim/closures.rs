//! Finds among the tokens of a member everything that may be a closure.

use crate::cursor::Code;
use crate::lexer::Kind;
use crate::outline::MemberKind;

/// Token indices of something that may be a closure.
#[derive(Clone, Copy)]
pub(super) struct Closure {
    pub start: usize,
    /// The end of its parameters.
    pub body: usize,
    pub end: usize,
    pub is_local_function: bool,
}

pub(super) fn closures(
    code: &Code,
    kind: MemberKind,
    start: usize,
    body: usize,
    end: usize,
) -> Vec<Closure> {
    let mut closures = Vec::new();
    let has_accessors =
        matches!(kind, MemberKind::Property | MemberKind::Indexer | MemberKind::Event);
    // The arrows of `switch` arms that are still to come, the next one last.
    let mut arms = Vec::new();
    // The latest lambda's arrow and end.
    let mut last = (end, end);
    for (at, token) in code.tokens.iter().enumerate().take(end).skip(start) {
        let before = at.wrapping_sub(1);
        let mut add = |start, body, end, is_local_function| {
            closures.push(Closure { start, body, end, is_local_function });
        };
        match token.kind {
            Kind::Arrow if at == body || at == 0 || arms.pop_if(|arm| *arm == at).is_some() => {}
            Kind::OpenBrace if code.word(before) == "switch" => {
                arms.extend(arm_arrows(code, at).into_iter().rev());
            }
            Kind::Arrow if has_accessors && code.word(before) == "get" => {}
            Kind::Arrow => {
                let start = code.partner(before).min(before);
                // In `a => b => c` both end at one place.
                let curried = Some(last).filter(|last| last.0 + 1 == start).map(|last| last.1);
                last = (at, curried.unwrap_or_else(|| expression_end(code, at + 1, end, true)));
                add(start, at, last.1, names_function(code, start));
            }
            Kind::OpenBrace if at != body && code.kind(before) == Kind::CloseParen => {
                let start = code.partner(before);
                if names_function(code, start) {
                    add(start, at, code.after(at), true);
                }
            }
            Kind::Word => {
                match &code.text.as_bytes()[token.span.range()] {
                    b"delegate" => {
                        let has_parameters = code.kind(at + 1) == Kind::OpenParen;
                        let body = if has_parameters { code.after(at + 1) } else { at + 1 };
                        add(at, body, code.after(body), false);
                    }
                    b"from" if matches!(code.kind(at + 1), Kind::Word | Kind::OpenParen) => {
                        add(at, at, expression_end(code, at, end, false), false);
                    }
                    // The constraints of a generic local function: `void F<T>(T x) where T : new()`.
                    b"where" if at > body && code.kind(at + 2) == Kind::Colon => {
                        add(code.partner(before), at, end, true);
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
    closures.sort_by_key(|closure| closure.start);
    closures
}

/// In `when n > limit => 1` and `when Has(limit) => 1`, `limit` is no parameter.
fn arm_arrows(code: &Code, open: usize) -> Vec<usize> {
    let (mut arrows, mut at, end) = (Vec::new(), open + 1, code.partner(open));
    while at < end {
        if code.kind(at) == Kind::Arrow {
            arrows.push(at);
            at = expression_end(code, at + 1, end, true);
        }
        at = code.after(at);
    }
    arrows
}

/// Whether the parenthesis at `open` follows the return type and name of a local function.
fn names_function(code: &Code, open: usize) -> bool {
    let mut name = open.wrapping_sub(1);
    if code.kind(open) != Kind::OpenParen {
        return false;
    }
    if code.kind(name) == Kind::Greater {
        while matches!(code.kind(name), Kind::Greater | Kind::Word | Kind::Comma) {
            name = name.wrapping_sub(1);
        }
        name = name.wrapping_sub(1);
    }
    let is_statement = matches!(
        code.word(name),
        "if" | "while"
            | "for"
            | "foreach"
            | "switch"
            | "using"
            | "lock"
            | "fixed"
            | "when"
            | "new"
            | "async"
            | "static"
            | "delegate"
            | "return"
    );
    code.kind(name) == Kind::Word && !is_statement && follows_type(code, name)
}

/// Whether the token before `at` can be the end of a type.
pub(super) fn follows_type(code: &Code, at: usize) -> bool {
    let before = at.wrapping_sub(1);
    match code.kind(before) {
        Kind::Word => !matches!(
            code.word(before),
            "new"
                | "return"
                | "else"
                | "do"
                | "in"
                | "await"
                | "ref"
                | "out"
                | "throw"
                | "select"
                | "where"
                | "when"
                | "is"
                | "as"
                | "case"
        ),
        Kind::Greater | Kind::CloseBracket | Kind::Question | Kind::Star | Kind::CloseParen => true,
        _ => false,
    }
}

pub(super) fn expression_end(
    code: &Code,
    mut at: usize,
    limit: usize,
    mut comma_ends: bool,
) -> usize {
    while at < limit {
        match code.kind(at) {
            Kind::Semicolon | Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace => break,
            Kind::Comma if comma_ends => break,
            Kind::Word if code.word(at) == "orderby" => comma_ends = false,
            _ => {}
        }
        at = code.after_group(at);
    }
    at
}
