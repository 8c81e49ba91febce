//! Looks ahead where one token does not tell what comes. The rules are those of the C# standard
//! and of Roslyn's `LanguageParser.cs`.

use super::Parser;
use super::types::Position;
use crate::cursor::Cursor;
use crate::keywords::{is_predefined_type, is_query_keyword};
use crate::lexer::Kind;

/// How many tokens and bracketed groups are searched for the `:` of a `?`. With no limit,
/// `a?[0]?[0]…` would take quadratic time.
const MAX_BRANCH: usize = 256;

impl Parser<'_> {
    /// Whether a lambda starts here, with its attributes, modifiers and return type.
    pub(super) fn is_lambda(&self) -> bool {
        let mut ahead = self.cursor;
        ahead.skip_attributes();
        while ahead.is_lambda_modifier() {
            ahead.at += 1;
        }
        if self.is_lambda_parameters(ahead) {
            return true;
        }
        ahead.eat_word("ref");
        ahead.eat_word("readonly");
        let Some(list) = ahead.past_type(Position::Declaration) else { return false };
        list.kind() == Kind::OpenParen
            && self.is_lambda_parameters(list)
            // `ready ? () => 1 : null` has no return type.
            && !(self.code.kind(list.at - 1) == Kind::Question && self.has_own_colon(list.at - 1))
    }

    pub(super) fn is_lambda_parameters(&self, start: Cursor) -> bool {
        let arrow = self.code.after(start.at);
        self.code.kind(arrow) == Kind::Arrow
            && matches!(start.kind(), Kind::Word | Kind::OpenParen)
            && arrow != self.context.arm_arrow
    }

    /// Whether the `?` here is that of `a?.b` or `a?[0]`, not of `a ? [0] : [1]`.
    pub(super) fn is_conditional_access(&self) -> bool {
        match self.peek(1) {
            Kind::Dot => true,
            Kind::OpenBracket => !self.has_own_colon(self.at),
            _ => false,
        }
    }

    /// Whether the expression has a `:` for the `?` at `question`, beyond those that other
    /// conditionals need. Past the limit, a space before the `?` decides.
    fn has_own_colon(&self, question: usize) -> bool {
        use Kind::*;
        let (mut at, mut needed) = (question + 1, self.context.open_conditionals);
        for _ in 0..MAX_BRANCH {
            match self.code.kind(at) {
                Comma | Semicolon | CloseParen | CloseBracket | CloseBrace | End => return false,
                Colon if needed == 0 => return true,
                Colon => needed -= 1,
                Question if self.starts_conditional(at) => needed += 1,
                _ => {}
            }
            at = self.code.after_group(at);
        }
        self.follows_space(question)
    }

    fn follows_space(&self, at: usize) -> bool {
        self.code.tokens[at].span.start > self.code.tokens[at - 1].span.end
    }

    /// A later `?` that surely opens a conditional: not that of `a?.b`, `a?[0]` or `new int?()`.
    fn starts_conditional(&self, at: usize) -> bool {
        let is_access = self.code.kind(at + 1) == Kind::OpenBracket && !self.follows_space(at);
        !is_access
            && !is_predefined_type(self.code.word(at - 1))
            && self.code.starts_expression(at + 1)
    }

    /// Whether the `(` here starts a cast: `(T)x` and `(int)-1`, but not `(a) - 1`.
    pub(super) fn is_cast(&self) -> bool {
        let close = self.code.partner(self.at);
        let next = close + 1;
        if !self.starts_operand(next)
            || (self.code.cursor(self.at + 1).past_type(Position::Declaration))
                .is_none_or(|end| end.at != close)
        {
            return false;
        }
        let is_surely_type =
            self.code.kind(close - 1) != Kind::CloseParen && !self.code.is_identifier(close - 1);
        match self.code.kind(next) {
            _ if is_surely_type => true,
            Kind::OpenBracket => self.code.cursor(next).is_rank(0),
            // `(a)!.b`
            Kind::Bang => self.starts_operand(next + 1),
            Kind::Word => !self.code.cursor(next).is_with() && !self.joins_patterns(next),
            Kind::Number | Kind::String | Kind::Char | Kind::Interpolated => true,
            Kind::OpenParen | Kind::Tilde => true,
            _ => false,
        }
    }

    /// Whether an expression starts at `at`, rather than the next clause of a query.
    pub(super) fn starts_operand(&self, at: usize) -> bool {
        self.code.starts_expression(at)
            && !(self.context.in_query && is_query_keyword(self.code.word(at)))
    }

    /// Whether the word at `at` is `and`, `or` or `when` with something after it, and so no name.
    pub(super) fn joins_patterns(&self, at: usize) -> bool {
        use Kind::*;
        matches!(self.code.word(at), "and" | "or" | "when")
            && (self.code.starts_expression(at + 1)
                || matches!(self.code.kind(at + 1), OpenBrace | Less | Greater | Comparison))
    }

    /// Whether the `<` here opens type arguments: `F<A, B>(x)`, but not `F(a < b, c > d)`.
    pub(super) fn is_type_arguments(&self) -> bool {
        use Kind::*;
        self.code.after_type_arguments(self.at).is_some_and(|next| match self.code.kind(next) {
            OpenParen | OpenBracket | Caret | Ampersand => true,
            Greater => false,
            _ => !self.starts_operand(next),
        })
    }

    /// Whether `await` here is the operator, not a variable of that name.
    pub(super) fn is_await(&self) -> bool {
        use Kind::*;
        self.word() == "await"
            && self.code.starts_expression(self.at + 1)
            && matches!(self.peek(1), Word | OpenParen | Number | String | Interpolated)
    }

    /// `from x in` or `from T x in`.
    pub(super) fn is_query(&self) -> bool {
        let next = self.code.cursor(self.at + 1);
        self.word() == "from"
            && (next.is_identifier() && next.peek_word(1) == "in"
                || next.past_declaration().is_some_and(|end| end.word() == "in"))
    }

    /// Whether the `(` at `open` starts what a deconstruction assigns to.
    pub(super) fn is_deconstruction(&self, open: usize) -> bool {
        let next = self.code.after(open);
        self.code.kind(open) == Kind::OpenParen
            && (self.code.kind(next) == Kind::Assign || self.code.word(next) == "in")
    }
}

impl Cursor<'_> {
    /// In `async => 1` the word is a parameter.
    pub(super) fn is_lambda_modifier(&self) -> bool {
        matches!(self.word(), "async" | "static")
            && matches!(self.peek(1), Kind::Word | Kind::OpenParen)
    }

    pub(super) fn is_with(&self) -> bool {
        self.peek(1) == Kind::OpenBrace && self.word() == "with"
    }
}
