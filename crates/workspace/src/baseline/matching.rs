//! Decides which entries of a baseline stand for which findings of one file.

use std::collections::BTreeMap;

use caplint_rules::Finding;
use caplint_syntax::outline::Member;
use caplint_syntax::{SourceFile, Span, TriviaKind, TypeRef};
use sha2::{Digest, Sha256};

use super::{Code, Entry};
use crate::CheckedFile;

/// How many characters of code an entry shows.
const CODE_LIMIT: usize = 200;

/// How many bytes on each side of a finding a recorded line is looked for in.
const REACH: usize = 4096;

pub(super) struct Matcher<'a> {
    source: &'a SourceFile,
    findings: Vec<&'a Finding>,
    comments: Vec<Span>,
    /// The entry for each finding.
    pub found: Vec<Entry>,
}

impl<'a> Matcher<'a> {
    pub fn new(file: &'a CheckedFile, path: &str) -> Self {
        let source = &*file.source;
        let comments = source.trivia().into_iter().filter(|t| t.kind == TriviaKind::Comment);
        let mut matcher = Self {
            source,
            findings: file.diagnostics.iter().map(|diagnostic| &diagnostic.finding).collect(),
            comments: comments.map(|comment| comment.span).collect(),
            found: Vec::new(),
        };
        let entry = |finding: &&Finding| Entry {
            path: path.to_owned(),
            rule: finding.rule.id().to_owned(),
            member: finding.member.clone(),
            variable: finding.variable.clone(),
            code: Code::Closure {
                parameters: matcher.member(finding).map(|m| matcher.types(m)).unwrap_or_default(),
                closure: shortened(matcher.bare(finding.code)),
            },
        };
        matcher.found = matcher.findings.iter().map(entry).collect();
        matcher
    }

    /// For each finding, the index of the entry that excuses it. No entry excuses two, and the closer
    /// matches are made first.
    pub fn excuses(&self, known: &[Entry]) -> Vec<Option<usize>> {
        fn name(entry: &Entry) -> (&str, &str, Option<&str>) {
            (&entry.rule, &entry.member, entry.variable.as_deref())
        }
        let mut free: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, entry) in known.iter().enumerate() {
            free.entry(name(entry)).or_default().push(index);
        }
        let mut excuses = vec![None; self.found.len()];
        for fits in [Self::is_unchanged, Self::has_same_closure] {
            for (at, excuse) in excuses.iter_mut().enumerate().filter(|(_, e)| e.is_none()) {
                let Some(free) = free.get_mut(&name(&self.found[at])) else { continue };
                let first = free.iter().position(|&entry| fits(self, at, &known[entry].code));
                *excuse = first.map(|first| free.remove(first));
            }
        }
        excuses
    }

    fn is_unchanged(&self, at: usize, known: &Code) -> bool {
        match known {
            Code::Closure { .. } => *known == self.found[at].code,
            Code::Line { code } => self.surrounds(at, code),
        }
    }

    /// The closure is the same, though the member's parameters or the rest of its line are not.
    fn has_same_closure(&self, at: usize, known: &Code) -> bool {
        let finding = self.findings[at];
        match (known, &self.found[at].code) {
            (Code::Closure { parameters, closure }, Code::Closure { closure: own, .. }) => {
                closure == own && !self.has_overload(finding, parameters)
            }
            (Code::Line { code }, _) => {
                let uncommented = code.split("//").next().unwrap_or_default();
                ascii(code).contains(&ascii(&self.bare(finding.code)))
                    || self.surrounds(at, uncommented)
            }
            _ => false,
        }
    }

    /// Whether `line` is the code around a finding, however that is laid out now.
    fn surrounds(&self, at: usize, line: &str) -> bool {
        let finding = self.findings[at];
        let (text, place) = (self.source.text(), finding.primary.span.start as usize);
        let wanted = ascii(line);
        let is_around = |before: String, after: String| {
            let from = before.len().saturating_sub(wanted.len().saturating_sub(1));
            // A line that was cut short may end before the finding.
            line.chars().count() >= CODE_LIMIT && before.contains(&wanted)
                || (from..=before.len()).any(|start| {
                    wanted
                        .strip_prefix(&before[start..])
                        .is_some_and(|rest| after.starts_with(rest))
                })
        };
        let line_start = text[..place].rfind(['\r', '\n']).unwrap_or(0);
        let before = Span::from(text.floor_char_boundary(line_start.saturating_sub(REACH))..place);
        let after = Span::from(place..text.floor_char_boundary(place + REACH));
        is_around(ascii(before.of(text)), ascii(after.of(text)))
            || is_around(ascii(&self.bare(before)), ascii(&self.bare(after)))
    }

    /// The code without its comments and white space.
    fn bare(&self, span: Span) -> String {
        let pieces = span.without(&self.comments).map(|piece| piece.of(self.source.text()));
        pieces.flat_map(str::split_whitespace).collect()
    }

    fn member(&self, finding: &Finding) -> Option<&'a Member> {
        let members = self.source.outline().members.iter();
        let own = members.filter(|member| member.span.contains(finding.primary.span));
        own.min_by_key(|member| member.span.range().len()).filter(|_| self.source.razor().is_none())
    }

    fn has_overload(&self, finding: &Finding, parameters: &str) -> bool {
        self.member(finding).is_some_and(|own| {
            self.source.outline().members.iter().any(|other| {
                (other.owner, other.name_hash) == (own.owner, own.name_hash)
                    && self.types(other) == parameters
            })
        })
    }

    fn types(&self, member: &Member) -> String {
        listed(self.source.signature(member).parameters.iter().map(|parameter| &parameter.ty))
    }
}

fn listed<'a>(types: impl Iterator<Item = &'a TypeRef>) -> String {
    let written = |ty: &TypeRef| match &*ty.arguments {
        [] => ty.name.to_string(),
        arguments => format!("{}<{}>", ty.name, listed(arguments.iter())),
    };
    types.map(written).collect::<Vec<_>>().join(",")
}

/// Long code is cut short, and a digest stands for the whole.
fn shortened(code: String) -> String {
    let Some((end, _)) = code.char_indices().nth(CODE_LIMIT) else { return code };
    let digest = Sha256::digest(&code);
    let digest: String = digest[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{}…{digest}", &code[..end])
}

/// The characters that read the same whichever encoding the file is taken to have.
fn ascii(code: &str) -> String {
    code.chars().filter(char::is_ascii_graphic).collect()
}
