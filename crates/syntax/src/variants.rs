//! A file's members, each under the sets of `#if` symbols that make it read differently.

use crate::ast::Tree;
use crate::cursor::Code;
use crate::faults::ends_like_code;
use crate::lexer::{self, Lexed, Token};
use crate::outline::{Interest, Member, MemberKind, Outline, TypeDecl};
use crate::{ParseError, Signature, Span, TypeSignature, conditional, parse, skim};

#[derive(Clone, Debug)]
pub(crate) struct Variants {
    pub outline: Outline,
    /// For each set of `#if` symbols, the sorted ranges of text that it leaves out.
    pub hidden: Vec<Vec<Span>>,
}

impl Variants {
    /// Also gives the first branch that a limit kept from being seen.
    pub fn of(text: &str, lexed: &mut Lexed) -> (Self, Option<Span>) {
        let configurations = conditional::configurations(text, &lexed.directives);
        let mut variants = Self::under(text, lexed, configurations.inactive);
        let is_conditional =
            |member: &Member| member.span.without(&configurations.branches).ne([member.span]);
        if !configurations.branches.is_empty() {
            let broken = variants.broken(text, is_conditional);
            if !broken.is_empty() {
                variants = variants.retry(text, lexed, &broken);
            }
        }
        (variants, configurations.unseen)
    }

    fn under(text: &str, lexed: &mut Lexed, hidden: Vec<Vec<Span>>) -> Self {
        Self { outline: skim::outline(text, &mut lexed.tokens, &hidden), hidden }
    }

    fn is_broken(&self, text: &str, member: &Member) -> bool {
        member.interest == Interest::MayCapture && self.parse(text, member).is_err()
    }

    fn broken(&self, text: &str, among: impl Fn(&Member) -> bool) -> Vec<Span> {
        let members = self.outline.members.iter();
        members.filter(|&m| among(m) && self.is_broken(text, m)).map(|m| m.span).collect()
    }

    /// Branches that are on together may be no C#, and one of them may be prose. So each branch of a
    /// broken member is tried alone, and a variant that fails is kept only for code that no other reads.
    ///
    /// ```csharp
    /// #if WINDOWS
    ///     Run(path,
    /// #endif
    /// #if LINUX
    ///     Run(link,
    /// #endif
    ///         () => i);
    /// ```
    fn retry(mut self, text: &str, lexed: &mut Lexed, broken: &[Span]) -> Self {
        let by_default = self.hidden.len();
        self.hidden.extend(conditional::one_by_one(text, &lexed.directives, broken));
        let mut unread = Vec::new();
        for hidden in &self.hidden {
            unread.push(Self::under(text, lexed, vec![hidden.clone()]).broken(text, |_| true));
        }
        let mut all = Self::under(text, lexed, self.hidden);
        let is_lost = |token: &Token| {
            let line = text[token.span.start as usize..].lines().next().unwrap_or_default();
            let is_unread = |(hidden, unread): (&Vec<Span>, &Vec<Span>)| {
                token.span.starts_in(hidden) || unread.iter().any(|span| span.contains(token.span))
            };
            all.hidden.iter().zip(&unread).all(is_unread)
                && (!token.span.starts_in(&all.hidden[by_default]) || ends_like_code(line))
        };
        let is_needless = |member: &Member| {
            all.is_broken(text, member)
                && !all.tokens(text, member, [member.span]).iter().any(is_lost)
        };
        let mut needless =
            all.outline.members.iter().map(is_needless).collect::<Vec<_>>().into_iter();
        all.outline.retain_members(|_| needless.next() == Some(false));
        all
    }

    /// The tokens of some spans, as the member's `#if` symbols leave them.
    fn tokens(
        &self,
        text: &str,
        member: &Member,
        spans: impl IntoIterator<Item = Span>,
    ) -> Vec<Token> {
        let hidden = &self.hidden[usize::from(member.configuration)];
        lexer::code(text, spans.into_iter().flat_map(|span| span.without(hidden)))
    }

    pub fn signature<'a>(&self, text: &str, member: &'a Member) -> &'a Signature {
        let read = |span| {
            Signature::read(Code { text, tokens: &self.tokens(text, member, [span]) }.cursor(0))
        };
        member.signature.get_or_init(|| {
            let mut signature = read(match member.kind {
                MemberKind::PrimaryConstructor => Span::new(member.name.start, member.body),
                _ => Span::new(member.attributes, member.body),
            });
            if let Some(block) = member.extension_block.filter(|_| member.is_extension).map(read) {
                signature.parameters.splice(0..0, block.parameters);
                signature.type_parameters.extend(block.type_parameters);
            }
            Box::new(signature)
        })
    }

    pub fn type_signature(&self, text: &str, ty: &TypeDecl) -> TypeSignature {
        let members = ty.members.iter().map(|&index| &self.outline.members[index as usize]);
        let end = members.map(|member| member.body).next().unwrap_or(ty.span.end);
        let hidden = self.hidden.iter().find(|hidden| !ty.span.starts_in(hidden));
        let header = Span::new(ty.span.start, end).without(hidden.map_or(&[], Vec::as_slice));
        TypeSignature::read(Code { text, tokens: &lexer::code(text, header) }.cursor(0))
    }

    pub fn parse(&self, text: &str, member: &Member) -> Result<Tree, ParseError> {
        let Outline { types, members, .. } = &self.outline;
        let mut end = member.span.end;
        let tokens = match (member.kind, member.owner) {
            (MemberKind::PrimaryConstructor, Some(owner)) => {
                let ty = &types[owner as usize];
                let own = ty.members.iter().map(|&index| &members[index as usize]);
                let values = own.filter(|m| {
                    matches!(m.kind, MemberKind::Field | MemberKind::Property)
                        && !text[m.body as usize..].starts_with("=>")
                });
                end = ty.span.end;
                self.tokens(
                    text,
                    member,
                    [member.span].into_iter().chain(apart(values.map(|m| m.span))),
                )
            }
            // A script can have types between its statements.
            (MemberKind::TopLevel, _) => self.tokens(
                text,
                member,
                member.span.without(&apart(types.iter().map(|ty| ty.span))),
            ),
            _ => self.tokens(text, member, [member.span]),
        };
        let receiver = member.extension_block.filter(|_| member.is_extension);
        let receiver = receiver.and_then(|_| self.signature(text, member).parameters.first());
        parse::member(Code { text, tokens: &tokens }, member, end, receiver)
    }
}

/// The spans in order, with those that overlap joined.
fn apart(spans: impl Iterator<Item = Span>) -> Vec<Span> {
    let mut spans: Vec<_> = spans.collect();
    spans.sort_unstable();
    spans.dedup_by(|next, last| {
        let overlaps = next.start < last.end;
        *last = if overlaps { last.cover(*next) } else { *last };
        overlaps
    });
    spans
}
