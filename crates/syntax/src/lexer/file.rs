//! The tokens of a whole file, in every `#if` branch at once.

use super::{Kind, Token, batch};
use crate::{LineIndex, Span};

pub(crate) struct Lexed {
    /// Their brackets are not yet paired.
    pub tokens: Vec<Token>,
    pub directives: Vec<Span>,
}

impl Lexed {
    /// Comments go to `comment`.
    pub fn of(text: &str, mut comment: impl FnMut(Span)) -> Self {
        let mut comments = Vec::new();
        let mut lexed = Self::in_pieces(text, [(0..text.len()).into()], &mut comments);
        // The compiler does not lex a branch that is off, so a `/*` in one hides no `#endif`.
        if lexed.directives.iter().map(|line| nesting(line.of(text)).unwrap_or(0)).sum::<i32>() > 0
        {
            comments.clear();
            lexed = Self::in_pieces(text, between_conditionals(text), &mut comments);
        }
        comments.into_iter().for_each(&mut comment);
        lexed
    }

    fn in_pieces(
        text: &str,
        pieces: impl IntoIterator<Item = Span>,
        comments: &mut Vec<Span>,
    ) -> Self {
        let mut lexed = Self { tokens: Vec::with_capacity(text.len() / 8), directives: Vec::new() };
        for piece in pieces {
            batch::lex(text, piece, &mut lexed.tokens, |trivia| match trivia.kind {
                Kind::Comment => comments.push(trivia.span),
                _ => lexed.directives.push(trivia.span),
            });
        }
        lexed
    }
}

/// For a line of a conditional, how many `#if` it opens.
fn nesting(line: &str) -> Option<i32> {
    let line = line.trim_start().strip_prefix('#')?.trim_start();
    let keywords = [("if", 1), ("el", 0), ("endif", -1)];
    keywords.into_iter().find(|(keyword, _)| line.starts_with(keyword)).map(|(_, opens)| opens)
}

/// The text, cut before each line that looks like one of a conditional.
fn between_conditionals(text: &str) -> Vec<Span> {
    let index = LineIndex::new(text);
    let lines = (1..).map_while(|line| index.line(line));
    let cuts = lines.filter(|line| nesting(line.of(text)).is_some()).map(|line| line.start);
    let cuts: Vec<_> = [0].into_iter().chain(cuts).chain([text.len() as u32]).collect();
    cuts.windows(2).map(|pair| Span::new(pair[0], pair[1])).collect()
}
