//! Lexes long text fast. Four tokens in five are a plain word or a single mark: those are found 64
//! bytes at a time, with no branch on their kind. Every other one is left to [`Tokens`].

use wide::u8x16;

use super::{Kind, Token, Tokens};
use crate::Span;

const BLOCK: usize = 64;

/// What a byte is as the first of a token, and as the one after it.
#[derive(Clone, Copy)]
struct Class {
    kind: Kind,
    /// The token is longer, or of another kind, if the next byte has one of these bits in `joins`.
    takes: u8,
    joins: u8,
}

const ANY: u8 = 1;
/// A letter beyond ASCII, or the start of an escape for one.
const LETTER: u8 = 2;
const DIGIT: u8 = 4;
const OPERATOR: u8 = 8;

static CLASSES: [Class; 256] = {
    let mut classes = [Class { kind: Kind::Unknown, takes: ANY, joins: ANY }; 256];
    let mut index = 0;
    while index < 256 {
        let (kind, takes) = match index as u8 {
            b'A'..=b'Z' | b'a'..=b'z' | b'_' => (Kind::Word, LETTER),
            b'(' => (Kind::OpenParen, 0),
            b')' => (Kind::CloseParen, 0),
            b'{' => (Kind::OpenBrace, 0),
            b'}' => (Kind::CloseBrace, 0),
            b'[' => (Kind::OpenBracket, 0),
            b']' => (Kind::CloseBracket, 0),
            b';' => (Kind::Semicolon, 0),
            b',' => (Kind::Comma, 0),
            b'.' => (Kind::Dot, OPERATOR | DIGIT),
            b'=' => (Kind::Assign, OPERATOR),
            b'<' => (Kind::Less, OPERATOR),
            b'>' => (Kind::Greater, OPERATOR),
            b':' => (Kind::Colon, OPERATOR),
            _ => (Kind::Unknown, ANY),
        };
        let joins = match index as u8 {
            b'\\' | 0x80.. => LETTER,
            b'0'..=b'9' => DIGIT,
            b'.' | b'=' | b'<' | b'>' | b':' => OPERATOR,
            _ => 0,
        };
        classes[index] = Class { kind, takes, joins: joins | ANY };
        index += 1;
    }
    classes
};

/// Adds the tokens of a piece of `text` to `tokens`, and gives its comments and directives to `trivia`.
pub(super) fn lex(text: &str, piece: Span, tokens: &mut Vec<Token>, mut trivia: impl FnMut(Token)) {
    let bytes = &text.as_bytes()[..piece.end as usize];
    let mut others = Tokens::new(text, piece);
    let mut keep = |token: Token, tokens: &mut Vec<Token>| match token.kind {
        Kind::Comment | Kind::Directive => trivia(token),
        _ => tokens.push(token),
    };
    let mut base = piece.start as usize;
    // The byte after the block is looked at too.
    'blocks: while let Some(block) = bytes[base..].first_chunk::<{ BLOCK + 1 }>() {
        let (words, spaces) = masks(block);
        let mut starts = words & !(words << 1) | !(words | spaces);
        while starts != 0 {
            let start = starts.trailing_zeros() as usize % BLOCK;
            let end = start + ((words >> start).trailing_ones() as usize).max(1);
            let class = CLASSES[usize::from(block[start])];
            if end < BLOCK && class.takes & CLASSES[usize::from(block[end])].joins == 0 {
                tokens.push(Token::new(class.kind, base + start..base + end));
                starts &= starts - 1;
                continue;
            }
            // A word that the block cuts short starts the next one.
            if end == BLOCK && start > 0 {
                base += start;
                continue 'blocks;
            }
            let after = others.whole_token(base + start, |token| keep(token, tokens)) - base;
            if after >= BLOCK {
                base += after;
                continue 'blocks;
            }
            starts = (starts | words & 1 << after) & u64::MAX << after;
        }
        base += BLOCK;
    }
    while base < bytes.len() {
        base = others.whole_token(base, |token| keep(token, tokens));
    }
}

/// A bit for each byte that can be in an ASCII word, and one for each that is ASCII white space.
#[inline(always)]
fn masks(block: &[u8; BLOCK + 1]) -> (u64, u64) {
    let (mut words, mut spaces) = (0, 0);
    for (index, &chunk) in block.as_chunks::<16>().0.iter().enumerate() {
        let bytes = u8x16::from_array(chunk);
        let among = |bytes: u8x16, first: u8, last: u8| {
            let offset = bytes - u8x16::splat(first);
            offset.min(u8x16::splat(last - first)).simd_eq(offset)
        };
        let letters = among(bytes | u8x16::splat(0x20), b'a', b'z');
        let word = letters | among(bytes, b'0', b'9') | bytes.simd_eq(u8x16::splat(b'_'));
        words |= u64::from(word.to_bitmask()) << (16 * index);
        spaces |= u64::from(among(bytes, 0, b' ').to_bitmask()) << (16 * index);
    }
    (words, spaces)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tokens_are_those_of_the_plain_lexer() {
        let long = "a".repeat(70);
        let parts = [
            "word", "_x1", "é", "\\u0041", "@", "1", ".", "5", "=", ">", "<", ":", "?", "-", "(",
            ")", "{", "}", ";", ",", " ", "\n", "\u{a0}", "\"", "'", "$\"", "//", "/*", "*/", "#",
            "   ", &long,
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let text: String = (0..120).map(|_| parts[random.usize(..parts.len())]).collect();
            let (whole, mut tokens, mut trivia) = (Span::from(0..text.len()), vec![], vec![]);
            lex(&text, whole, &mut tokens, |token| trivia.push(token));
            let is_code = |token: &Token| !matches!(token.kind, Kind::Comment | Kind::Directive);
            assert_eq!((tokens, trivia), Tokens::new(&text, whole).partition(is_code), "{text}");
        }
    }
}
