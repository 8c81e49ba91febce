//! Cuts C# into tokens. It never fails: what is not C# becomes a token that says so.

mod batch;
mod brackets;
mod file;
mod kind;
mod strings;

use std::ops::Range;

use logos::Logos;

pub(crate) use self::brackets::pair;
pub(crate) use self::file::Lexed;
pub(crate) use self::kind::Kind;
use self::strings::Interpolation;
use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub kind: Kind,
    pub span: Span,
    /// How many tokens away the other half of a bracket is, once they are [paired](pair).
    pub partner: i32,
}

impl Token {
    fn new(kind: Kind, span: Range<usize>) -> Self {
        Self { kind, span: span.into(), partner: 0 }
    }
}

type Lexer<'a> = logos::Lexer<'a, Kind>;

/// The tokens of a piece of text, comments and directives among them.
struct Tokens<'a> {
    lexer: Lexer<'a>,
    /// The interpolated strings around the lexer's place, the innermost last.
    strings: Vec<Interpolation>,
    /// The lexer is in the text of the last of those, not in a hole.
    in_text: bool,
}

impl<'a> Tokens<'a> {
    /// Spans count from the start of `text`.
    fn new(text: &'a str, span: Span) -> Self {
        let mut lexer = Kind::lexer(&text.as_bytes()[..span.end as usize]);
        lexer.bump(span.start as usize);
        Self { lexer, strings: Vec::new(), in_text: false }
    }

    /// Gives `keep` the first token from offset `at` on, or all those of an interpolated string, and
    /// tells where they end. `at` is not before the lexer's place.
    fn whole_token(&mut self, at: usize, mut keep: impl FnMut(Token)) -> usize {
        self.lexer.bump(at - self.lexer.span().end);
        while let Some(token) = self.next() {
            keep(token);
            if self.strings.is_empty() {
                break;
            }
        }
        self.lexer.span().end
    }

    fn next_in_string(&mut self) -> Option<Token> {
        let string = self.strings.last_mut()?;
        if std::mem::take(&mut self.in_text) {
            let token = string.resume(&mut self.lexer);
            self.strings.pop_if(|_| token.kind != Kind::OpenParen);
            return Some(token);
        }
        let Some(kind) = self.lexer.next().filter(|&kind| kind != Ok(Kind::Directive)) else {
            let start = self.strings.drain(..).next()?.start;
            return Some(Token::new(Kind::Unclosed, start..self.lexer.span().end));
        };
        let kind = kind.unwrap_or(Kind::Unknown);
        self.in_text = string.hole_ends_at(kind);
        Some(self.token(if self.in_text { Kind::CloseParen } else { kind }))
    }

    #[inline(always)]
    fn token(&mut self, kind: Kind) -> Token {
        if kind == Kind::Interpolated {
            self.strings.push(Interpolation::open(&mut self.lexer));
            self.in_text = true;
        }
        Token::new(kind, self.lexer.span())
    }
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        if !self.strings.is_empty() {
            return self.next_in_string();
        }
        let kind = self.lexer.next()?.unwrap_or(Kind::Unknown);
        Some(self.token(kind))
    }
}

/// The tokens of the code in these pieces of `text`, with their brackets paired.
pub(crate) fn code(text: &str, pieces: impl IntoIterator<Item = Span>) -> Vec<Token> {
    let mut tokens = Vec::new();
    for piece in pieces {
        tokens.reserve(piece.range().len() / 4);
        batch::lex(text, piece, &mut tokens, |_| {});
    }
    pair(text, &mut tokens);
    tokens
}

/// The first token from offset `at` on, comments included. An interpolated string is one token.
pub(crate) fn token_at(text: &str, at: usize) -> Option<Token> {
    let mut first = None;
    let end = Tokens::new(text, (at..text.len()).into()).whole_token(at, |token| {
        first.get_or_insert(token);
    });
    first.map(|first| Token::new(first.kind, first.span.start as usize..end))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all(text: &str, kind: Kind) -> Vec<&str> {
        let tokens = Tokens::new(text, (0..text.len()).into());
        tokens.filter(|token| token.kind == kind).map(|t| t.span.of(text)).collect()
    }

    #[test]
    fn strings_and_comments_hide_code() {
        let text = r#"a "b\"c" @"d""e\" '"' /* f */ """ g " h """ i // j"#;
        assert_eq!(all(text, Kind::Word), ["a", "i"]);
    }

    #[test]
    fn white_space_beyond_ascii_parts_words() {
        let text = "\u{feff}a\u{a0}größe\u{3000}表2\u{feff}";
        assert_eq!(all(text, Kind::Word), ["a", "größe", "表2"]);
    }

    #[test]
    fn holes_of_interpolated_strings_are_code() {
        let words = |text| all(text, Kind::Word);
        assert_eq!(words(r#"$"x{{y}} {a:yyyy//MM} {f($"{b}", "}")}" c"#), ["a", "f", "b", "c"]);
        assert_eq!(words(r#"$$"""{ "x": {{a}} }""" $@"""{b}""\" $"" c"#), ["a", "b", "c"]);
    }

    #[test]
    fn a_dot_belongs_to_a_number_only_before_a_digit() {
        let numbers = all("1.5e-3f .5 1..2 3.ToString() 0x1e+7 1e+2", Kind::Number);
        assert_eq!(numbers, ["1.5e-3f", ".5", "1", "2", "3", "0x1e", "7", "1e+2"]);
    }

    #[test]
    fn what_is_left_open_is_one_token() {
        for open in ["/* a\nb", "@\"a\nb", "\"\"\"a\"\"\nb", "$\"{a(\nb"] {
            assert_eq!(all(open, Kind::Unclosed), [open]);
        }
        assert_eq!(all("\"a\n'b\nc", Kind::Unclosed), ["\"a", "'b"]);
    }
}
