//! The tokens and `#if` lines of a piece of code, for edits that must suit every set of symbols.

use crate::Span;
use crate::lexer::{Kind, Lexed};

pub struct Words {
    /// Every token of every branch, in order. Comments and directives are none.
    tokens: Vec<Span>,
    /// Identifiers and keywords in every branch, outside comments and literals, in order.
    pub words: Vec<Span>,
    /// In order.
    pub conditionals: Vec<(Span, Conditional)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conditional {
    If,
    /// `#else` or `#elif`.
    Else,
    EndIf,
}

impl Words {
    /// Reads the code at `span` of `text`. The spans that come out are in `text` too.
    pub fn of(text: &str, span: Span) -> Self {
        let Lexed { tokens, directives } = Lexed::of(span.of(text), |_| {});
        let placed = |inner: Span| Span::new(inner.start + span.start, inner.end + span.start);
        let conditional = |directive: Span| {
            let kind = match directive.of(text)[1..].trim_start() {
                line if line.starts_with("if") => Conditional::If,
                line if line.starts_with("el") => Conditional::Else,
                line if line.starts_with("endif") => Conditional::EndIf,
                _ => return None,
            };
            Some((directive, kind))
        };
        let words = tokens.iter().filter(|token| token.kind == Kind::Word);
        Self {
            tokens: tokens.iter().map(|token| placed(token.span)).collect(),
            words: words.map(|token| placed(token.span)).collect(),
            conditionals: directives.into_iter().map(placed).filter_map(conditional).collect(),
        }
    }

    /// The tokens that start before an offset.
    pub fn before(&self, offset: u32) -> &[Span] {
        &self.tokens[..self.tokens.partition_point(|token| token.start < offset)]
    }

    /// The tokens that start at an offset or after it.
    pub fn after(&self, offset: u32) -> &[Span] {
        &self.tokens[self.before(offset).len()..]
    }
}
