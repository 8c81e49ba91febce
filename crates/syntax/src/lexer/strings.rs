//! The tokens that run until a closing mark: comments and strings.

use memchr::{memchr, memchr2, memmem};

use super::{Kind, Lexer, Token};

pub(super) fn rest_of_line(lexer: &mut Lexer) {
    let rest = lexer.remainder();
    lexer.bump(memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
}

/// Takes `length` more bytes as a token of this kind. With no length, nothing closes it.
fn take(lexer: &mut Lexer, length: Option<usize>, kind: Kind) -> Kind {
    lexer.bump(length.unwrap_or(lexer.remainder().len()));
    if length.is_some() { kind } else { Kind::Unclosed }
}

pub(super) fn block_comment(lexer: &mut Lexer) -> Kind {
    take(lexer, memmem::find(lexer.remainder(), b"*/").map(|at| at + 2), Kind::Comment)
}

pub(super) fn string(lexer: &mut Lexer) -> Kind {
    let rest = lexer.remainder();
    let mut at = 0;
    while let Some(&byte) = rest.get(at).filter(|byte| !matches!(byte, b'\r' | b'\n')) {
        at += 1 + usize::from(byte == b'\\' && rest.get(at + 1).is_some_and(|&next| next >= b' '));
        if byte == b'"' {
            return take(lexer, Some(at), Kind::String);
        }
    }
    take(lexer, Some(at), Kind::Unclosed)
}

pub(super) fn verbatim_string(lexer: &mut Lexer) -> Kind {
    let length = after_quotes(lexer.remainder(), |count| count % 2 == 1);
    take(lexer, length, Kind::String)
}

pub(super) fn raw_string(lexer: &mut Lexer) -> Kind {
    let quotes = lexer.slice().len();
    take(lexer, after_quotes(lexer.remainder(), |count| count >= quotes), Kind::String)
}

/// The offset after the first run of quotes that `closes` the string.
fn after_quotes(text: &[u8], closes: impl Fn(usize) -> bool) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr(b'"', &text[at..])?;
        let count = run(&text[at..], b'"');
        at += count;
        if closes(count) {
            return Some(at);
        }
    }
}

fn run(bytes: &[u8], of: u8) -> usize {
    bytes.iter().take_while(|&&byte| byte == of).count()
}

/// An interpolated string whose end has not been reached.
pub(super) struct Interpolation {
    pub start: usize,
    dollars: usize,
    quotes: usize,
    verbatim: bool,
    /// Brackets that are open in the current hole.
    depth: usize,
}

impl Interpolation {
    pub fn open(lexer: &mut Lexer) -> Self {
        let verbatim = lexer.slice().contains(&b'@');
        let dollars = lexer.slice().len() - 1 - usize::from(verbatim);
        let more = run(lexer.remainder(), b'"');
        let quotes = if more >= 2 && !verbatim { more + 1 } else { 1 };
        lexer.bump(quotes - 1);
        Self { start: lexer.span().start, dollars, quotes, verbatim, depth: 0 }
    }

    /// A colon ends the code of a hole too: what follows is a format, which is skipped as text.
    pub fn hole_ends_at(&mut self, kind: Kind) -> bool {
        match kind {
            Kind::CloseBrace | Kind::Colon if self.depth == 0 => return true,
            Kind::OpenBrace | Kind::OpenParen | Kind::OpenBracket => self.depth += 1,
            Kind::CloseBrace | Kind::CloseParen | Kind::CloseBracket => {
                self.depth = self.depth.saturating_sub(1);
            }
            _ => {}
        }
        false
    }

    /// Skips text, and gives the token after it: the start of a hole, or the end of the string.
    pub fn resume(&self, lexer: &mut Lexer) -> Token {
        let rest = lexer.remainder();
        let raw = self.quotes > 1;
        let mut at = 0;
        let kind = loop {
            let Some(&byte) = rest.get(at) else { break Kind::Unclosed };
            let count = if matches!(byte, b'"' | b'{') { run(&rest[at..], byte) } else { 1 };
            at += count;
            match byte {
                b'"' if self.verbatim && count % 2 == 0 => {}
                b'"' if count >= self.quotes => break Kind::InterpolatedEnd,
                b'\r' | b'\n' if !raw && !self.verbatim => break Kind::Unclosed,
                b'\\' if !raw && !self.verbatim => at += 1,
                b'{' if (raw && count >= self.dollars) || (!raw && count % 2 == 1) => {
                    break Kind::OpenParen;
                }
                _ => {}
            }
        };
        let from = lexer.span().end;
        lexer.bump(at.min(rest.len()));
        let end = lexer.span().end;
        Token::new(kind, if kind == Kind::Unclosed { from..end } else { end - 1..end })
    }
}
