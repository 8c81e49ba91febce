//! Asks three things of a member's tokens: is there a closure, may one capture a variable, and to
//! which methods are they handed. Every doubt counts as a yes.

use crate::cursor::Code;
use crate::keywords::{is_predefined_type, is_reserved};
use crate::lexer::Kind;
use crate::outline::{Interest, Member, MemberKind};

/// A member that seems to declare more variables than this is not looked at further.
const MAX_VARIABLES: usize = 256;

/// The tokens of one member, from its parameters on.
pub(super) struct Body<'a> {
    pub code: Code<'a>,
    pub kind: MemberKind,
    pub start: usize,
    /// The token that ends the header.
    pub body: usize,
    pub end: usize,
}

/// A closure whose end has not been reached. It is taken to end no sooner than it does.
#[derive(Clone, Copy)]
struct Open {
    start: usize,
    /// The token after its parameters.
    body: usize,
    /// How many brackets are around it.
    depth: usize,
    is_query: bool,
    /// It has passed a token that can end it: `ready ? x => 1 : Make(out var x)`.
    may_have_ended: bool,
}

/// A word that may be the declaration of a variable.
struct Declared<'a> {
    word: &'a str,
    at: usize,
    /// The start of the lambda whose parameter it is.
    owner: Option<usize>,
}

impl<'a> Body<'a> {
    /// `takers` gets the [hash](Member::hash_of) of each method that has a closure in its arguments.
    pub fn rate(&self, takers: &mut Vec<u32>) -> Interest {
        match (self.start..self.end).any(|at| self.closure_at(at).is_some()) {
            false => Interest::None,
            true if self.may_capture(takers) => Interest::MayCapture,
            true => Interest::HasClosure,
        }
    }

    /// If a closure may start at `at`, the token after its parameters. The arm of a `switch` looks the same.
    #[inline(always)]
    fn closure_at(&self, at: usize) -> Option<usize> {
        let (code, token) = (self.code, self.code.tokens[at]);
        let next = code.after(at);
        let (length, follower) = (token.span.range().len(), code.kind(next));
        // Nearly every token fails this test, which has no branch to guess wrong.
        let may_be_keyword = (token.kind == Kind::Word)
            & ((length == 4) | (length == 8))
            & matches!(code.text.as_bytes().get(token.span.start as usize), Some(b'f' | b'd'));
        let may_be_list =
            (token.kind == Kind::OpenParen) & matches!(follower, Kind::OpenBrace | Kind::Word);
        (may_be_keyword | may_be_list | (follower == Kind::Arrow))
            .then_some(next)
            .filter(|&next| self.is_closure(at, next))
    }

    #[inline(never)]
    fn is_closure(&self, at: usize, next: usize) -> bool {
        let (code, token) = (self.code, self.code.tokens[at]);
        match code.kind(next) {
            _ if !matches!(token.kind, Kind::Word | Kind::OpenParen) => false,
            _ if next == self.body => false,
            Kind::Arrow => !self.is_accessor(at),
            Kind::Word if token.kind == Kind::OpenParen => {
                code.word(next) == "where" && code.kind(next + 2) == Kind::Colon
            }
            Kind::OpenBrace if token.kind == Kind::OpenParen => self.names_function(at),
            Kind::Word | Kind::OpenParen | Kind::OpenBrace => {
                matches!(code.word(at), "delegate" | "from")
            }
            _ => false,
        }
    }

    /// In `{ get => a; set => a = value; }`.
    fn is_accessor(&self, at: usize) -> bool {
        matches!(self.kind, MemberKind::Property | MemberKind::Indexer | MemberKind::Event)
            && matches!(self.code.word(at), "get" | "set" | "init" | "add" | "remove")
            && (at - 1 == self.body || self.code.kind(at - 1) == Kind::Semicolon)
    }

    /// Whether `(…) {` follows the name of a local function, as it does not in `if (a) {` or `new A() {`.
    fn names_function(&self, open: usize) -> bool {
        let (code, name) = (self.code, open.wrapping_sub(1));
        code.kind(name) == Kind::Greater || code.is_identifier(name) && self.follows_type(name)
    }

    fn follows_type(&self, at: usize) -> bool {
        let before = at.wrapping_sub(1);
        match self.code.kind(before) {
            Kind::Word => {
                let word = self.code.word(before);
                !is_reserved(word) || is_predefined_type(word)
            }
            Kind::Greater | Kind::CloseBracket | Kind::CloseParen | Kind::Question | Kind::Star => {
                true
            }
            _ => false,
        }
    }

    /// A variable is declared before it is used, so a capture shows as a word in a closure that may
    /// have been declared before the closure started. A `-=` counts too, since it can take a closure.
    fn may_capture(&self, takers: &mut Vec<u32>) -> bool {
        let code = self.code;
        let implicit: &[_] = match self.kind {
            MemberKind::Method | MemberKind::Field => &[],
            // A script can have a property among its statements.
            MemberKind::TopLevel => &["args", "value"],
            _ => &["value"],
        };
        let mut declared: Vec<_> =
            implicit.iter().map(|word| Declared { word, at: 0, owner: None }).collect();
        let mut closures: Vec<Open> = Vec::new();
        // The brackets that are open, and how many of them have been given to `takers`.
        let (mut brackets, mut taken) = (Vec::new(), 0);
        // The commas of `Pair<A, B>` end nothing.
        let mut generic_until = 0;
        for at in self.start..self.end {
            if let Some(body) = self.closure_at(at) {
                let is_query = code.word(at) == "from";
                let depth = brackets.len();
                closures.push(Open { start: at, body, depth, is_query, may_have_ended: false });
                takers
                    .extend(brackets[taken..].iter().filter_map(|&open| self.method_before(open)));
                taken = brackets.len();
            }
            let kind = code.kind(at);
            match kind {
                Kind::MinusAssign => return true,
                Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace => brackets.push(at),
                Kind::Less if at >= generic_until && !closures.is_empty() => {
                    generic_until = code.after_type_arguments(at).unwrap_or(0);
                }
                Kind::Comma | Kind::Colon if kind == Kind::Colon || at < generic_until => {
                    if let Some(open) = closures.last_mut().filter(|o| o.depth == brackets.len()) {
                        open.may_have_ended = true;
                    }
                }
                Kind::Comma | Kind::Semicolon => {
                    let ends = |open: &mut Open| {
                        open.depth == brackets.len()
                            && (kind == Kind::Semicolon || !open.is_query)
                            && code.word(open.body) != "where"
                    };
                    while let Some(open) = closures.pop_if(ends) {
                        declared.retain(|name| name.owner != Some(open.start));
                    }
                }
                Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace => {
                    // In broken code, the brackets do not tell where a closure ends.
                    if brackets.pop().is_none_or(|open| code.partner(open) != at) {
                        return true;
                    }
                    taken = taken.min(brackets.len());
                    while let Some(open) = closures.pop_if(|open| open.depth > brackets.len()) {
                        declared.retain(|name| name.owner != Some(open.start));
                    }
                }
                Kind::Word if code.kind(at.wrapping_sub(1)) != Kind::Dot => {
                    let word = code.word(at).trim_start_matches('@');
                    let inner = closures.last();
                    match declared.iter().position(|name| name.word == word) {
                        Some(known)
                            if inner.is_some_and(|o| declared[known].at < o.start.max(1)) =>
                        {
                            return true;
                        }
                        Some(known)
                            if inner.is_some_and(|o| o.may_have_ended) && self.may_declare(at) =>
                        {
                            declared[known].owner = None;
                        }
                        None if declared.len() == MAX_VARIABLES => return true,
                        None if self.may_declare(at) => {
                            // `new List<T>(Size(out var n)) { … }` looks like a local function.
                            let lambda = inner.filter(|open| code.kind(open.body) == Kind::Arrow);
                            let owner = lambda.filter(|open| at < open.body).map(|open| open.start);
                            declared.push(Declared { word, at, owner });
                        }
                        _ => {}
                    }
                }
                Kind::Unclosed | Kind::Unknown => return true,
                _ => {}
            }
        }
        !brackets.is_empty()
    }

    /// As in `T x`, `int a, x`, `var (x, y)`, `is { } x` and `x => …`.
    fn may_declare(&self, at: usize) -> bool {
        use Kind::*;
        let (before, next) = (self.code.kind(at.wrapping_sub(1)), self.code.kind(at + 1));
        !matches!(next, Dot | OpenParen | Less | Greater)
            && (next == Arrow
                || matches!(before, Comma | OpenParen | CloseBrace)
                || self.follows_type(at)
                || matches!(self.code.word(at.wrapping_sub(1)), "ref" | "out" | "in"))
            && self.code.is_identifier(at)
    }

    /// The hash of the name in `Name(` or `Name<T>(`.
    fn method_before(&self, open: usize) -> Option<u32> {
        let code = self.code;
        let name = match code.kind(open.checked_sub(1)?) {
            Kind::Greater => (self.start..open).rev().take(64).find(|&less| {
                code.kind(less) == Kind::Less && code.after_type_arguments(less) == Some(open)
            })?,
            _ => open,
        };
        let name = code.word(name.checked_sub(1)?);
        (code.kind(open) == Kind::OpenParen && !name.is_empty()).then(|| Member::hash_of(name))
    }
}
