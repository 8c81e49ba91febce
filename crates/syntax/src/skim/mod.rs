//! The skim: finds a file's types and members from its tokens, and rates each member's interest.
//!
//! It looks only at brackets and at the words of headers, so broken code inside one member does
//! not hide the others.

mod declarations;
mod interest;

use crate::Span;
use crate::cursor::Code;
use crate::lexer::{self, Token};
use crate::outline::Outline;

pub(crate) use declarations::MAX_SCOPES;

/// `inactive` has, for each set of `#if` symbols, the ranges of text that it leaves out.
pub(crate) fn outline(text: &str, tokens: &mut [Token], inactive: &[Vec<Span>]) -> Outline {
    let mut builder = declarations::Builder::default();
    let conditional = inactive.len() > 1;
    for (configuration, inactive) in inactive.iter().enumerate() {
        let mut active: Vec<Token>;
        let tokens = if inactive.is_empty() && !conditional {
            &mut *tokens
        } else {
            let shown = tokens.iter().filter(|token| !token.span.starts_in(inactive));
            active = shown.map(|&token| Token { partner: 0, ..token }).collect();
            &mut active
        };
        lexer::pair(text, tokens);
        builder.add(&Code { text, tokens }, configuration as u8, conditional);
    }
    builder.finish()
}
