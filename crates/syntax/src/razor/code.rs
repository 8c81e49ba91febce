//! Reads C#: what follows an `@`, up to where the markup goes on, with the markup inside it.

use super::markup::Until;
use super::{Hidden, Reader, identifier};
use crate::lexer::{self, Kind};
use crate::{Span, Trivia, TriviaKind};

/// A C# comment between `}` and `else` is looked through if it is no longer than this.
const MAX_LOOKAHEAD: usize = 4096;

/// An open bracket, or a statement such as `@if` that is not in one.
#[derive(Clone, Copy)]
struct Frame<'a> {
    /// A statement has none.
    closer: Option<Kind>,
    open: Span,
    content: Content,
    /// The first word of the current statement.
    first: &'a str,
    /// The current statement has a `new`, an `=` or the like, so a brace starts no block.
    in_value: bool,
    /// The parentheses of an `if`, a loop or the like, which a statement follows.
    is_header: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Statements,
    /// Between braces that seem to belong to an initialiser or a pattern.
    Members,
    Expressions,
}

impl Frame<'_> {
    fn new(closer: Option<Kind>, open: Span, content: Content) -> Self {
        Self { closer, open, content, first: "", in_value: false, is_header: false }
    }
}

impl<'a> Reader<'a> {
    /// Reads what starts with the `@` here. A value is passed to `call`, in the name of `owner`.
    pub(super) fn transition(&mut self, call: Hidden, owner: Option<Span>) {
        if self.escape_or_comment() {
            return;
        }
        let sign = self.ahead(1);
        self.at += 1;
        let word = identifier(self.rest());
        if self.peek(0) == b'{' {
            self.block();
        } else if self.starts_statement(word) {
            // On lines of its own, as in the markup, so that a fix can lay out a new block.
            let indent = self.indent();
            self.glue(&format!("{}{indent}", self.newline));
            self.statement(word);
            self.glue(self.newline);
        } else if (self.depth > 1 && !matches!(word, "section" | "inject")) || !self.directive(word)
        {
            let call = self.out.open(call, owner.unwrap_or(sign), "(");
            self.expression();
            self.out.close(call, ");", self.at);
        }
    }

    /// The blanks before the `@` that was just read.
    fn indent(&self) -> &'a str {
        let before = &self.text[..self.at - 1];
        &before[before.trim_end_matches([' ', '\t']).len()..]
    }

    /// Skips `@@` or a Razor comment.
    pub(super) fn escape_or_comment(&mut self) -> bool {
        let start = self.at;
        if !self.eat("@*") {
            return self.eat("@@");
        }
        self.skip_past("*@", self.since(start));
        let span = self.since(start);
        let inner = self.text[start + 2..self.at].trim_start();
        // Markup has no place for a directive, so a pragma can stand in a comment.
        let pragma = inner.strip_suffix("*@").filter(|inner| inner.starts_with("#pragma"));
        self.trivia.push(match pragma {
            Some(pragma) => {
                let start = self.at - inner.len();
                Trivia { kind: TriviaKind::Directive, span: (start..start + pragma.len()).into() }
            }
            None => Trivia { kind: TriviaKind::Comment, span },
        });
        true
    }

    fn starts_statement(&self, word: &str) -> bool {
        let after = || self.rest()[word.len()..].trim_start();
        match word {
            "if" | "for" | "foreach" | "while" | "do" | "switch" | "try" | "lock" => true,
            "using" => after().starts_with('('),
            "await" => matches!(identifier(after()), "foreach" | "using"),
            _ => false,
        }
    }

    /// Copies what is between the brace here and its partner.
    pub(super) fn block(&mut self) {
        self.inside(Kind::CloseBrace, Content::Statements);
    }

    fn inside(&mut self, closer: Kind, content: Content) {
        let frame = Frame::new(Some(closer), self.ahead(1), content);
        self.at += 1;
        self.nested(|reader| reader.code(frame));
    }

    /// Copies the parenthesis or square bracket here, up to and with its partner.
    pub(super) fn group(&mut self) {
        let closer = if self.peek(0) == b'(' { Kind::CloseParen } else { Kind::CloseBracket };
        self.out.copy(self.text, self.ahead(1));
        self.inside(closer, Content::Expressions);
        self.out.glue(closing(closer), self.ahead(0));
    }

    /// Copies the `(…)` or the `a.b(c)[d]` after an `@`.
    pub(super) fn expression(&mut self) {
        if self.peek(0) == b'(' {
            return self.inside(Kind::CloseParen, Content::Expressions);
        }
        let mut start = self.at;
        if identifier(self.rest()) == "await" {
            self.at += "await".len();
            self.skip_space();
        }
        self.at += identifier(self.rest()).len();
        while self.at > start || self.text[..start].ends_with([')', ']']) {
            let rest = self.rest();
            let after = rest.strip_prefix('!').unwrap_or(rest);
            let after = after.strip_prefix('?').filter(|a| !a.starts_with('(')).unwrap_or(after);
            let name = after.strip_prefix('.').map_or("", identifier);
            if after.starts_with(['(', '[']) {
                self.at += rest.len() - after.len();
                self.copy_since(start);
                self.group();
                start = self.at;
            } else if name.is_empty() {
                break;
            } else {
                self.at += rest.len() - after.len() + 1 + name.len();
            }
        }
        self.copy_since(start);
    }

    /// Copies a statement with all its clauses.
    pub(super) fn statement(&mut self, keyword: &str) {
        let frame = Frame::new(None, self.ahead(keyword.len()), Content::Statements);
        let mut clauses: &[&str] = match keyword {
            "if" => &["else"],
            "try" => &["catch", "finally"],
            "do" => &["while"],
            _ => &[],
        };
        loop {
            self.nested(|reader| reader.code(frame));
            if clauses.is_empty() || !clauses.contains(&identifier(past_comments(self.rest()))) {
                break;
            }
            if keyword == "do" {
                clauses = &[];
            }
        }
    }

    /// Copies code to the end of `outer`. Its closing bracket is read but not copied.
    fn code(&mut self, outer: Frame<'a>) {
        let mut frame = outer;
        let mut around: Vec<Frame> = Vec::new();
        let mut start = self.at;
        let mut at_statement = outer.content == Content::Statements;
        let mut previous = "";
        while let Some(token) = lexer::token_at(self.text, self.at) {
            let word = token.span.of(self.text);
            self.at = token.span.start as usize;
            if word.starts_with(['@', '<']) && self.leaves_code(&frame, at_statement) {
                self.copy_since(start);
                let is_statement = at_statement && self.peek(1) != b'*';
                match previous {
                    _ if !is_statement => self.interlude(false, None),
                    ")" | "else" | "do" => self.body(),
                    _ => {
                        let seat = self.out.seat_in_code(self.at);
                        self.interlude(true, Some(seat));
                    }
                }
                if is_statement && frame.closer.is_none() {
                    return;
                }
                previous = if is_statement { ";" } else { previous };
                start = self.at;
                continue;
            }
            self.at = token.span.end as usize;
            if matches!(token.kind, Kind::Comment | Kind::Directive) {
                continue;
            }
            if std::mem::take(&mut at_statement) {
                (frame.first, frame.in_value) = (word, false);
            }
            let mut enter = |frame: &mut Frame<'a>, closer, content| {
                around.push(std::mem::replace(frame, Frame::new(Some(closer), token.span, content)))
            };
            match token.kind {
                Kind::OpenParen => {
                    enter(&mut frame, Kind::CloseParen, Content::Expressions);
                    frame.is_header =
                        matches!(previous, "if" | "for" | "foreach" | "while" | "using" | "lock");
                }
                Kind::OpenBracket => enter(&mut frame, Kind::CloseBracket, Content::Expressions),
                Kind::OpenBrace => {
                    let content = match previous {
                        "switch" => Content::Expressions,
                        "=>" => Content::Statements,
                        _ if frame.in_value || frame.content == Content::Members => {
                            Content::Members
                        }
                        _ => Content::Statements,
                    };
                    at_statement = content != Content::Expressions;
                    enter(&mut frame, Kind::CloseBrace, content);
                }
                Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace => {
                    // A brace also ends the parentheses that were left open inside it.
                    while token.kind == Kind::CloseBrace && frame.closer != Some(token.kind) {
                        self.unclosed(frame.open);
                        let Some(outer) = around.pop() else {
                            self.at -= 1;
                            return self.copy_since(start);
                        };
                        frame = outer;
                    }
                    if frame.closer == Some(token.kind) {
                        at_statement = frame.content == Content::Statements || frame.is_header;
                        let Some(outer) = around.pop() else {
                            return self.out.copy(self.text, (start..self.at - 1).into());
                        };
                        frame = outer;
                        at_statement |= token.kind == Kind::CloseBrace && !frame.in_value;
                        at_statement &= frame.content == Content::Statements;
                    }
                }
                Kind::Semicolon if frame.content != Content::Expressions => {
                    (frame.content, at_statement) = (Content::Statements, true);
                }
                Kind::Colon if frame.content == Content::Statements => {
                    at_statement = frame.first == "case" || frame.first == previous;
                }
                Kind::Assign => frame.in_value = true,
                Kind::Word if previous != "." => {
                    match word {
                        "new" | "with" | "is" | "case" => frame.in_value = true,
                        "else" | "do" => at_statement = true,
                        "delegate" => frame.in_value = false,
                        _ => {}
                    }
                    self.words.insert(word.trim_start_matches('@'));
                }
                _ => {}
            }
            if at_statement && frame.closer.is_none() && matches!(word, ";" | "}") {
                return self.copy_since(start);
            }
            previous = word;
        }
        self.at = self.text.len();
        self.copy_since(start);
        self.glue("\n");
        self.unclosed(frame.open);
        around.push(frame);
        for open in around[1..].iter().rev() {
            self.glue(open.closer.map_or("", closing));
        }
    }

    /// Whether the `@` or `<` here is Razor's, and not C#'s as in `new { @class = "a" }`.
    fn leaves_code(&self, frame: &Frame, at_statement: bool) -> bool {
        match (self.peek(0), self.peek(1)) {
            (b'<', _) => at_statement && self.starts_tag(),
            (_, b'"' | b'$') => false,
            (_, b'*' | b'<' | b':' | b'(' | b'{' | b'@') => true,
            _ => at_statement && frame.content == Content::Statements,
        }
    }

    /// Reads the markup or `@` that is the body of an `if` or a loop with no braces.
    fn body(&mut self) {
        let is_markup = self.peek(0) == b'<' || matches!(self.peek(1), b'<' | b':');
        self.glue(if is_markup { "{" } else { "" });
        self.interlude(true, None);
        self.glue(if is_markup { "}" } else { "" });
    }

    /// Reads the markup, comment or `@` that interrupts code.
    fn interlude(&mut self, at_statement: bool, seat: Option<usize>) {
        let around = std::mem::replace(&mut self.outer_seat, seat);
        match (self.peek(0), self.peek(1)) {
            (b'<', _) => self.markup(Until::ElementEnd),
            (_, b'*') => {
                self.escape_or_comment();
                self.glue(" ");
            }
            (_, b'<' | b':') if at_statement => self.element_or_line(),
            (_, b'<' | b':') => {
                let opening = if self.is_component { "__builder=>{" } else { "item=>{" };
                let call = self.out.open(Hidden::Template, self.ahead(2), opening);
                self.element_or_line();
                self.out.close(call, "})", self.at);
            }
            (_, b'@') => {
                let name = 1 + identifier(&self.rest()[2..]).len();
                self.at += 1;
                self.out.copy(self.text, self.ahead(name));
                self.at += name;
            }
            _ if at_statement => self.transition(Hidden::Write, None),
            _ => self.at += 1,
        }
        self.outer_seat = around;
    }

    fn element_or_line(&mut self) {
        self.at += 1;
        let until = if self.eat(":") { Until::LineEnd } else { Until::ElementEnd };
        self.markup(until);
    }
}

fn closing(closer: Kind) -> &'static str {
    match closer {
        Kind::CloseParen => ")",
        Kind::CloseBracket => "]",
        _ => "}",
    }
}

fn past_comments(mut text: &str) -> &str {
    let mut budget = MAX_LOOKAHEAD;
    loop {
        text = text.trim_start();
        let near = &text[..text.floor_char_boundary(budget)];
        let end = match text.get(..2) {
            Some("@*") => text[2..].find("*@").map(|at| at + 4),
            Some("/*") => near.find("*/").map(|at| at + 2),
            Some("//") => near.find(['\r', '\n']),
            _ => None,
        };
        let Some(end) = end else { return text };
        budget = budget.saturating_sub(end);
        text = &text[end..];
    }
}
