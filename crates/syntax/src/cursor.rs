//! Looking at tokens: by index with [`Code`], and in order with a [`Cursor`]. The skim, the headers
//! of members, types and bodies are all read through these.

use crate::Span;
use crate::keywords::{is_contextual_modifier, is_modifier, is_reserved};
use crate::lexer::{Kind, Token};
use crate::parse::{ParseError, Parsed};

/// Tokens whose brackets are paired, with the text that they are in.
#[derive(Clone, Copy)]
pub(crate) struct Code<'a> {
    pub text: &'a str,
    pub tokens: &'a [Token],
}

impl<'a> Code<'a> {
    pub fn kind(self, at: usize) -> Kind {
        self.tokens.get(at).map_or(Kind::End, |token| token.kind)
    }

    /// The word at `at`, or the empty string.
    pub fn word(self, at: usize) -> &'a str {
        match self.tokens.get(at) {
            Some(token) if token.kind == Kind::Word => token.span.of(self.text),
            _ => "",
        }
    }

    pub fn is_identifier(self, at: usize) -> bool {
        self.kind(at) == Kind::Word && !is_reserved(self.word(at))
    }

    /// In `async Task Run()` and `required (int, int) Size`, but not in `file file;` or `async()`.
    pub fn is_modifier(self, at: usize) -> bool {
        use Kind::*;
        let word = self.word(at);
        is_modifier(word)
            || is_contextual_modifier(word)
                && match (self.kind(at + 1), self.kind(self.after(at + 1))) {
                    (Word, Semicolon | Assign | Comma | CloseParen | OpenBrace | Arrow) => false,
                    (Word, _) | (OpenParen, Word | Question | OpenBracket) => true,
                    _ => false,
                }
    }

    /// For a bracket, the index of its other half; for any other token, its own.
    pub fn partner(self, at: usize) -> usize {
        self.tokens.get(at).map_or(at, |token| at.wrapping_add_signed(token.partner as isize))
    }

    /// The index after the token at `at`, or after the group that it opens.
    pub fn after(self, at: usize) -> usize {
        self.partner(at).max(at) + 1
    }

    /// The index after `<…>`, if a list of types starts at `at`.
    pub fn after_type_arguments(self, at: usize) -> Option<usize> {
        let mut cursor = self.cursor(at);
        cursor.type_arguments::<()>().map(|_| cursor.at)
    }

    /// As [`after`](Self::after), with `<…>` as a group too.
    pub fn after_group(self, at: usize) -> usize {
        let generic = (self.kind(at) == Kind::Less).then(|| self.after_type_arguments(at));
        generic.flatten().unwrap_or_else(|| self.after(at))
    }

    /// Whether an expression can start with the token at `at`.
    pub fn starts_expression(self, at: usize) -> bool {
        use Kind::*;
        match self.kind(at) {
            Word => !matches!(self.word(at), "is" | "as" | "switch" | "in"),
            Number | String | Char | Interpolated | OpenParen | OpenBracket | Range => true,
            Bang | Tilde | Plus | Minus | Step | Star | Ampersand | Caret => true,
            _ => false,
        }
    }

    pub fn cursor(self, at: usize) -> Cursor<'a> {
        Cursor { code: self, at }
    }

    /// From the token at `first` to the one before `end`.
    pub fn span(self, first: usize, end: usize) -> Span {
        let Some(last) = self.tokens.len().checked_sub(1) else { return Span::default() };
        self.tokens[first.min(last)].span.to(self.tokens[(end.max(first + 1) - 1).min(last)].span)
    }
}

/// A place in some code. Looking ahead is done on a copy.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    pub code: Code<'a>,
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn kind(&self) -> Kind {
        self.code.kind(self.at)
    }

    /// The kind of the token that is `ahead` tokens on.
    pub fn peek(&self, ahead: usize) -> Kind {
        self.code.kind(self.at + ahead)
    }

    /// The kind of the token after this one, or after the group that this one opens.
    pub fn kind_after_group(&self) -> Kind {
        self.code.kind(self.code.after(self.at))
    }

    /// The word here, or the empty string.
    pub fn word(&self) -> &'a str {
        self.code.word(self.at)
    }

    pub fn peek_word(&self, ahead: usize) -> &'a str {
        self.code.word(self.at + ahead)
    }

    pub fn is_identifier(&self) -> bool {
        self.code.is_identifier(self.at)
    }

    /// From the token at `start` to the last one that was passed.
    pub fn since(&self, start: usize) -> Span {
        self.code.span(start, self.at)
    }

    /// Moves past one token, and gives its text.
    pub fn bump(&mut self) -> &'a str {
        self.at += 1;
        self.since(self.at - 1).of(self.code.text)
    }

    /// Moves past one token, or past a whole bracketed group.
    pub fn skip(&mut self) {
        self.at = self.code.after(self.at);
    }

    pub fn eat(&mut self, kind: Kind) -> bool {
        let found = self.kind() == kind;
        self.at += usize::from(found);
        found
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.word() == word;
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, kind: Kind) -> Parsed<()> {
        if self.eat(kind) { Ok(()) } else { Err(self.expected(kind.describe())) }
    }

    /// `keyword` is in backticks, as the error shows it.
    pub fn expect_word(&mut self, keyword: &'static str) -> Parsed<()> {
        if self.eat_word(keyword.trim_matches('`')) { Ok(()) } else { Err(self.expected(keyword)) }
    }

    pub fn identifier(&mut self) -> Parsed<Span> {
        if !self.is_identifier() {
            return Err(self.expected("a name"));
        }
        self.at += 1;
        Ok(self.since(self.at - 1))
    }

    /// The error for the token here, or at the end for the last one.
    #[cold]
    pub fn expected(&self, what: &'static str) -> ParseError {
        ParseError::Expected(what, self.code.span(self.at, self.at))
    }
}
