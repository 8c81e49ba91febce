//! Pairs up brackets, and in code whose braces do not balance, lets indentation decide.

use super::{Kind, Token};

/// Sets [`Token::partner`].
pub(crate) fn pair(text: &str, tokens: &mut [Token]) {
    if pair_by(tokens, |_| None) {
        return;
    }
    // Each token gets the indentation of its line, and a mark if it is the first there.
    let mut indentation = 0;
    let mut end = 0;
    let layout: Vec<(usize, bool)> = (tokens.iter_mut())
        .map(|token| {
            let gap = text.as_bytes().get(end..token.span.start as usize).unwrap_or_default();
            (end, token.partner) = (token.span.end as usize, 0);
            let line = memchr::memrchr2(b'\n', b'\r', gap);
            indentation = line.map_or(indentation, |line| gap.len() - line - 1);
            (indentation, line.is_some())
        })
        .collect();
    pair_by(tokens, |at| Some(layout[at]));
}

/// Whether the braces balance.
fn pair_by(tokens: &mut [Token], layout: impl Fn(usize) -> Option<(usize, bool)>) -> bool {
    let mut open: Vec<usize> = Vec::new();
    let mut balanced = true;
    let indentation = |at: usize| layout(at).map(|layout| layout.0);
    for at in 0..tokens.len() {
        let opener = match tokens[at].kind {
            Kind::OpenBrace | Kind::OpenParen | Kind::OpenBracket => {
                open.push(at);
                continue;
            }
            Kind::CloseParen => Kind::OpenParen,
            Kind::CloseBracket => Kind::OpenBracket,
            Kind::CloseBrace => Kind::OpenBrace,
            _ => continue,
        };
        if opener == Kind::OpenBrace {
            let own = layout(at).filter(|layout| layout.1).map(|layout| layout.0);
            while let Some(&top) = open.last() {
                if tokens[top].kind == Kind::OpenBrace {
                    if own.is_none() || indentation(top) <= own {
                        break;
                    }
                    tokens[top].partner = (at - 1 - top) as i32;
                }
                open.pop();
            }
            // A brace that is further in than the block it would close is one too many.
            if open.last().is_some_and(|&top| own.is_some() && indentation(top) < own) {
                continue;
            }
        }
        match open.pop_if(|top| tokens[*top].kind == opener) {
            Some(top) => {
                tokens[top].partner = (at - top) as i32;
                tokens[at].partner = -tokens[top].partner;
            }
            None => balanced &= opener != Kind::OpenBrace,
        }
    }
    for top in open {
        if tokens[top].kind == Kind::OpenBrace {
            tokens[top].partner = (tokens.len() - top) as i32;
            balanced = false;
        }
    }
    balanced
}
