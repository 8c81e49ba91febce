//! Decides from tokens whether a member can have a finding, so that most members are never parsed.
//!
//! A member is a candidate when a closure names something that looks declared outside it, and that
//! looks written, changed or disposed at a time that can matter. Every doubt counts for parsing.

use rustc_hash::FxHashMap;

use super::closures::{Closure, closures, expression_end, follows_type};
use crate::cursor::Code;
use crate::lexer::Kind;
use crate::outline::{Interest, MemberKind};

/// The methods that end an object's life.
pub const DISPOSERS: [&str; 2] = ["Dispose", "DisposeAsync"];

/// The methods that change a `List`, `Dictionary`, `HashSet`, `Queue`, `Stack` or `StringBuilder`.
pub const COLLECTION_MUTATORS: [&str; 29] = [
    "Add",
    "AddRange",
    "AddFirst",
    "AddLast",
    "Append",
    "AppendFormat",
    "AppendJoin",
    "AppendLine",
    "Clear",
    "Dequeue",
    "Enqueue",
    "ExceptWith",
    "Insert",
    "InsertRange",
    "IntersectWith",
    "Pop",
    "Push",
    "Remove",
    "RemoveAll",
    "RemoveAt",
    "RemoveRange",
    "RemoveWhere",
    "Replace",
    "Sort",
    "TryAdd",
    "TryDequeue",
    "TryPop",
    "UnionWith",
    "SymmetricExceptWith",
];

/// Rates the member whose name, body and end are at these token indices.
pub(super) fn rate(
    code: &Code,
    kind: MemberKind,
    is_test: bool,
    name: usize,
    body: usize,
    end: usize,
) -> Interest {
    let start = if kind == MemberKind::TopLevel { name } else { name + 1 };
    let closures = closures(code, kind, start, body, end);
    if closures.is_empty() {
        return Interest::None;
    }
    let mut scan = Scan {
        code,
        variables: FxHashMap::default(),
        blocks: Vec::new(),
        declaring: Vec::new(),
        inside: Vec::new(),
        end,
        loops: Vec::new(),
        is_test,
        is_brief_test: is_test
            && kind == MemberKind::Method
            && !(start..end).any(|at| matches!(code.word(at), "while" | "return")),
    };
    for implicit in ["value", "args"] {
        scan.variables
            .insert(implicit, Variable { declared: 0, expires: end, ..Variable::default() });
    }
    if scan.finds_hazard(start, &closures) { Interest::Candidate } else { Interest::HasClosure }
}

#[derive(Clone, Copy, Default)]
struct Variable {
    declared: usize,
    expires: usize,
    captured: bool,
    /// It is written or disposed at a time that matters even to a closure further down.
    changes: bool,
    /// It is written somewhere after its declaration.
    written: bool,
    /// A closure made before this token can come before a write seen so far: the closure is in the
    /// assignment itself, or in a loop with it.
    exposed_until: usize,
    /// Its latest mention in a closure within another, or the member's end after one in a local function.
    nested_at: usize,
}

struct Scan<'a> {
    code: &'a Code<'a>,
    variables: FxHashMap<&'a str, Variable>,
    /// The open brackets around the current token.
    blocks: Vec<usize>,
    /// The brackets, or the lack of any, directly in which a declaration is under way.
    declaring: Vec<Option<usize>>,
    inside: Vec<Closure>,
    end: usize,
    /// Where the body of each loop around the current token starts and ends.
    loops: Vec<(usize, usize)>,
    is_test: bool,
    /// A test that returns nothing and starts nothing endless, and so is done with its closures when it ends.
    is_brief_test: bool,
}

impl<'a> Scan<'a> {
    fn finds_hazard(&mut self, start: usize, mut closures: &[Closure]) -> bool {
        let code = self.code;
        let mut removing = false;
        let mut using = false;
        // The end of the `(a, b) =` or `var (a, b)` that the current token is in.
        let mut deconstruction = 0;
        for at in start..self.end {
            while self.inside.pop_if(|closure| closure.end <= at).is_some() {}
            while self.loops.pop_if(|body| body.1 <= at).is_some() {}
            while let Some(closure) = closures.first().filter(|closure| closure.start <= at) {
                if removing {
                    return true;
                }
                self.inside.push(*closure);
                closures = &closures[1..];
            }
            match code.kind(at) {
                Kind::OpenParen | Kind::OpenBrace | Kind::OpenBracket => {
                    let before = code.word(at.wrapping_sub(1));
                    // `Field(x) = 1` and `map[x] = 1` only read `x`.
                    let is_tuple = code.kind(at) == Kind::OpenParen
                        && matches!(before, "" | "else" | "do" | "return");
                    if before == "var" || (is_tuple && code.kind(code.after(at)) == Kind::Assign) {
                        deconstruction = deconstruction.max(code.after(at));
                    }
                    using &= code.kind(at) != Kind::OpenBrace
                        || code.kind(at.wrapping_sub(1)) != Kind::CloseParen;
                    self.blocks.push(at);
                }
                Kind::CloseParen | Kind::CloseBrace | Kind::CloseBracket => {
                    while let Some(open) = self.blocks.pop_if(|open| code.partner(*open) <= at) {
                        self.declaring.pop_if(|block| *block == Some(open));
                    }
                }
                Kind::MinusAssign => removing = true,
                Kind::Semicolon => {
                    (removing, using) = (false, false);
                    self.declaring.pop_if(|block| *block == self.blocks.last().copied());
                }
                Kind::Word => match code.word(at) {
                    "RemoveListener" => removing = true,
                    "using" => using = !(self.is_brief_test && self.lasts_to_the_end(at)),
                    "for" | "foreach" | "while" | "do" => self.loops.push(self.loop_body(at)),
                    "goto" => return true,
                    _ if code.kind(at.wrapping_sub(1)) == Kind::Dot => {}
                    word if self.name_is_hazard(word, at, using, at < deconstruction) => {
                        return true;
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        false
    }

    /// The end is that of the enclosing block where no brace tells it.
    fn loop_body(&self, keyword: usize) -> (usize, usize) {
        let code = self.code;
        let has_header = code.kind(keyword + 1) == Kind::OpenParen;
        let start = if has_header { code.after(keyword + 1) } else { keyword + 1 };
        match code.kind(start) {
            Kind::OpenBrace if has_header => (start, code.after(start)),
            _ => (start, self.blocks.last().map_or(self.end, |&open| code.after(open))),
        }
    }

    /// Whether only the ends of blocks follow what the `using` at `keyword` covers.
    fn lasts_to_the_end(&self, mut keyword: usize) -> bool {
        let code = self.code;
        let mut end = self.blocks.last().map_or(0, |&open| code.after(open));
        while code.word(keyword) == "using" && code.kind(keyword + 1) == Kind::OpenParen {
            keyword = code.after(keyword + 1);
            end = if code.kind(keyword) == Kind::OpenBrace { code.after(keyword) } else { 0 };
        }
        self.inside.is_empty()
            && self.loops.is_empty()
            && (end..self.end).all(|at| code.kind(at) == Kind::CloseBrace)
    }

    fn name_is_hazard(
        &mut self,
        word: &'a str,
        at: usize,
        using: bool,
        deconstructed: bool,
    ) -> bool {
        let code = self.code;
        let word = word.strip_prefix('@').unwrap_or(word);
        let (before, next) = (code.kind(at.wrapping_sub(1)), code.kind(at + 1));
        let closure = self.inside.last().copied();
        let parameter_of = closure.filter(|closure| at < closure.body && next != Kind::Word);
        let enclosing = self.blocks.last().copied();
        let is_listed = self.declaring.last() == Some(&enclosing);
        if !is_listed && matches!(next, Kind::Assign | Kind::Comma) && follows_type(code, at) {
            self.declaring.push(enclosing);
        }
        // `int a, b;` and `for (int i = 0, n = 9; …)`, or a name after a pattern: `is { } x`.
        let may_declare = !matches!(next, Kind::Dot | Kind::OpenParen | Kind::OpenBracket)
            && (follows_type(code, at)
                || deconstructed
                || before == Kind::CloseBrace
                || (before == Kind::Comma && is_listed));
        let known = self.variables.get(word).is_some_and(|variable| at < variable.expires);
        if parameter_of.is_some() || may_declare {
            let mut braces = self.blocks.iter().filter(|&&open| code.kind(open) == Kind::OpenBrace);
            // The outermost brace but one: an initialiser or a pattern has braces and is no scope.
            let block = braces.nth(1).filter(|_| before == Kind::Word && next == Kind::Assign);
            let expires = match parameter_of {
                Some(closure) if !closure.is_local_function => closure.end,
                _ => block.map_or(self.end, |&open| code.after(open)),
            };
            let variable = self.variables.entry(word).or_default();
            if !known {
                *variable = Variable { declared: at, ..Variable::default() };
            }
            variable.expires = variable.expires.max(expires);
        } else if !known {
            return false;
        }
        let change = self.change(at, deconstructed);
        let Some(variable) = self.variables.get_mut(word) else { return false };
        let outer = closure.is_some_and(|closure| variable.declared < closure.start);
        variable.captured |= outer && parameter_of.is_none();
        let disposed = using
            && (next == Kind::Assign || (before, next) == (Kind::OpenParen, Kind::CloseParen));
        // A local function runs where it is called, which its place in the text does not tell.
        let around = self.inside.iter().filter(|closure| variable.declared < closure.start);
        let is_hoisted = around.clone().any(|closure| closure.is_local_function);
        // What a test's callback merely assigns matters only to the closures that the callback makes.
        let hands_out = self.is_test
            && change == Change::Assignment
            && closure
                .is_some_and(|closure| outer && !is_hoisted && variable.nested_at < closure.start);
        if is_hoisted || around.count() > 1 {
            variable.nested_at = variable.nested_at.max(if is_hoisted { self.end } else { at });
        }
        let was_exposed = at < variable.exposed_until;
        variable.changes |= disposed
            || match change {
                Change::None => false,
                Change::Contents => outer,
                Change::Assignment | Change::Write => {
                    (known || deconstructed) && variable.captured && !hands_out
                }
                Change::Dispose => !self.is_test,
            };
        if matches!(change, Change::Assignment | Change::Write) && (known || deconstructed) {
            let from = if deconstructed {
                self.blocks.last().map_or(at, |&open| code.after(open))
            } else {
                at
            };
            let around = self.loops.iter().find(|body| variable.declared < body.0);
            let until = around.map_or_else(|| expression_end(code, from, self.end, false), |b| b.1);
            variable.exposed_until = variable.exposed_until.max(until);
            variable.written = true;
        }
        variable.captured
            && (variable.changes
                || (at < variable.exposed_until && (was_exposed || !hands_out))
                || (variable.written && is_hoisted))
    }

    fn change(&self, at: usize, deconstructed: bool) -> Change {
        let code = self.code;
        let mut before = at.wrapping_sub(1);
        let mut next = at + 1;
        while (code.kind(before), code.kind(next)) == (Kind::OpenParen, Kind::CloseParen)
            && !matches!(code.kind(before.wrapping_sub(1)), Kind::Word | Kind::Greater)
        {
            (before, next) = (before.wrapping_sub(1), next + 1);
        }
        let first = next;
        let mut indexed = false;
        loop {
            match code.kind(next) {
                Kind::Question | Kind::Bang if code.kind(next + 1) != Kind::Word => next += 1,
                Kind::Dot if code.kind(next + 2) == Kind::OpenParen => {
                    let method = code.word(next + 1);
                    let direct = !indexed && next <= first + 1;
                    return match method {
                        _ if direct && DISPOSERS.contains(&method) => Change::Dispose,
                        _ if direct && COLLECTION_MUTATORS.contains(&method) => Change::Contents,
                        _ => Change::None,
                    };
                }
                Kind::Dot => next += 2,
                Kind::OpenBracket => (indexed, next) = (true, code.after(next)),
                _ => break,
            }
        }
        // `Thing? x = …` and `List<Thing> x = …`, but not `done ? x = 1 : 2`.
        let mut rest = (at..self.end).map(|at| code.kind(at)).take_while(|&k| k != Kind::Semicolon);
        let declares = match code.kind(before) {
            Kind::Word => follows_type(code, at),
            Kind::Greater | Kind::CloseBracket => true,
            Kind::Question => code.kind(next) == Kind::Assign && !rest.any(|k| k == Kind::Colon),
            _ => false,
        };
        let written = match code.kind(next) {
            Kind::Assign => !declares,
            Kind::CompoundAssign | Kind::MinusAssign | Kind::Step => true,
            Kind::Word => false,
            _ => {
                deconstructed
                    || code.kind(before) == Kind::Step
                    || matches!(code.word(before), "ref" | "out")
            }
        };
        match (written, indexed) {
            (false, _) => Change::None,
            (true, true) => Change::Contents,
            (true, false) if code.kind(next) == Kind::Assign && !deconstructed => {
                Change::Assignment
            }
            (true, false) => Change::Write,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Change {
    None,
    /// The variable, or a field of it, is given a value with `=`.
    Assignment,
    /// It is written in another way.
    Write,
    /// The collection in it is changed.
    Contents,
    Dispose,
}
