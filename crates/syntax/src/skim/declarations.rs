//! Cuts tokens into usings, namespaces, types and members.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::interest;
use crate::cursor::Code;
use crate::lexer::Kind;
use crate::outline::*;
use crate::{Name, Span, name_of};

/// Types and namespaces nested deeper than this are not read.
pub(crate) const MAX_SCOPES: u32 = 128;

#[derive(Default)]
pub(super) struct Builder {
    outline: Outline,
    configuration: u8,
    /// Types by the place of their name, which stays the same under every set of symbols.
    types: FxHashMap<u32, u32>,
    /// The place and a digest of the tokens of each member seen under an earlier set of symbols.
    members: FxHashSet<(Span, Span, u64)>,
    /// Whether tokens are left out of the text, so that members can repeat.
    conditional: bool,
}

#[derive(Clone, Default)]
struct Scope {
    namespace: Name,
    owner: Option<u32>,
    extension_block: Option<Span>,
    depth: u32,
}

/// Token indices of one declaration.
#[derive(Clone, Copy)]
struct Parts {
    attributes: usize,
    start: usize,
    /// The first token after the modifiers.
    keyword: usize,
    /// The `{`, `=`, `=>` or `;` that ends the header.
    body: usize,
    end: usize,
}

impl Builder {
    pub fn add(&mut self, code: &Code, configuration: u8, conditional: bool) {
        (self.configuration, self.conditional) = (configuration, conditional);
        self.declarations(code, 0, code.tokens.len(), Scope::default());
    }

    pub fn finish(mut self) -> Outline {
        self.outline.usings.shrink_to_fit();
        self.outline.types.shrink_to_fit();
        self.outline.members.shrink_to_fit();
        self.outline
    }

    fn declarations(&mut self, code: &Code, mut at: usize, end: usize, mut scope: Scope) {
        let mut top_level: Option<Parts> = None;
        scope.depth += 1;
        while at < end {
            let parts = cut(code, at, end);
            at = parts.end;
            if matches!(code.kind(parts.start), Kind::Semicolon | Kind::CloseBrace | Kind::End) {
                continue;
            }
            let inside = (parts.body + 1, code.partner(parts.body).min(end));
            let is_named = code.kind(parts.keyword + 1) == Kind::Word;
            // `record next = null;` is a field.
            let is_type = match code.word(parts.keyword) {
                "class" | "struct" | "interface" | "enum" => is_named,
                "record" | "union" => is_named && code.kind(parts.body) != Kind::Assign,
                _ => false,
            };
            let nests =
                is_type || matches!(code.word(parts.keyword), "namespace" | "extension" | "");
            match code.word(parts.keyword) {
                _ if nests && scope.depth > MAX_SCOPES => {
                    self.outline.too_deep.push(code.span(parts.start, parts.end));
                }
                "using" | "global" if scope.owner.is_none() && self.using(code, parts) => {}
                "alias" if is_named => {}
                "namespace" if is_named => {
                    let name = dotted(&scope.namespace, code, parts.keyword + 1, parts.body);
                    if code.kind(parts.body) == Kind::OpenBrace {
                        let inner = Scope { namespace: name, ..scope.clone() };
                        self.declarations(code, inside.0, inside.1, inner);
                    } else {
                        scope.namespace = name;
                    }
                }
                _ if is_type => {
                    let owner = self.type_declaration(code, parts, &scope);
                    if self.outline.types[owner as usize].kind != TypeKind::Enum {
                        let inner = Scope { owner: Some(owner), ..scope.clone() };
                        self.declarations(code, inside.0, inside.1, inner);
                    }
                }
                "delegate"
                    if !matches!(code.kind(parts.keyword + 1), Kind::Star | Kind::OpenBrace) =>
                {
                    let (_, name) = classify(code, parts);
                    let owner = self.add_type(code, parts, name, TypeKind::Delegate, &scope);
                    let scope = Scope { owner: Some(owner), ..Scope::default() };
                    self.add_member(code, parts, MemberKind::Invoke, name, &scope);
                }
                "extension" if !is_named && scope.owner.is_some() => {
                    let extension_block = Some(code.span(parts.keyword, parts.body));
                    let inner = Scope { extension_block, ..scope.clone() };
                    self.declarations(code, inside.0, inside.1, inner);
                }
                // What is left of `#if A namespace One #elif B namespace Two #endif { … }` with neither symbol.
                "" if self.conditional
                    && scope.owner.is_none()
                    && top_level.is_none()
                    && parts.body == parts.start =>
                {
                    self.declarations(code, inside.0, inside.1, scope.clone());
                }
                _ if scope.owner.is_none() => top_level.get_or_insert(parts).end = parts.end,
                _ => self.member(code, parts, &scope),
            }
        }
        if let Some(parts) = top_level {
            let parts = Parts { keyword: parts.start, body: parts.start, ..parts };
            self.add_member(code, parts, MemberKind::TopLevel, parts.start, &scope);
        }
    }

    /// Records a using directive. A `using` statement at the top level is none.
    fn using(&mut self, code: &Code, parts: Parts) -> bool {
        let is_global = code.word(parts.keyword) == "global";
        let mut cursor = code.cursor(parts.keyword + usize::from(is_global));
        if !cursor.eat_word("using") {
            return false;
        }
        cursor.at += usize::from(cursor.word() == "unsafe");
        let first = cursor.at;
        let kind = if cursor.word() == "static" {
            cursor.at += 1 + usize::from(cursor.peek_word(1) == "unsafe");
            cursor.type_ref().ok().map(UsingKind::Static)
        } else if code.kind(first + 1) == Kind::Assign {
            cursor.at += 2;
            cursor.type_ref().ok().map(|ty| UsingKind::Alias(name_of(code.word(first)), ty))
        } else {
            let plain = cursor.kind() == Kind::Word && code.kind(parts.body) == Kind::Semicolon;
            plain.then(|| UsingKind::Namespace(dotted("", code, first, parts.body)))
        };
        let Some(kind) = kind else { return false };
        let using = Using { is_global, kind };
        if self.configuration == 0 || !self.outline.usings.contains(&using) {
            self.outline.usings.push(using);
        }
        true
    }

    fn type_declaration(&mut self, code: &Code, parts: Parts, scope: &Scope) -> u32 {
        let is_record = code.word(parts.keyword) == "record";
        let keyword = parts.keyword
            + usize::from(is_record && matches!(code.word(parts.keyword + 1), "class" | "struct"));
        let kind = match code.word(keyword) {
            "struct" | "union" => TypeKind::Struct,
            "interface" => TypeKind::Interface,
            "enum" => TypeKind::Enum,
            _ => TypeKind::Class,
        };
        let owner = self.add_type(code, parts, keyword + 1, kind, scope);
        let mut cursor = code.cursor(code.after_type_arguments(keyword + 2).unwrap_or(keyword + 2));
        // What `union Pet(Cat, Dog)` lists are its cases, not parameters.
        if code.word(keyword) == "union" {
            cursor.skip();
        } else if cursor.kind() == Kind::OpenParen {
            let scope = Scope { owner: Some(owner), ..Scope::default() };
            let header = Parts { attributes: parts.start, end: parts.body, ..parts };
            self.add_member(code, header, MemberKind::PrimaryConstructor, keyword + 1, &scope);
            cursor.skip();
        }
        let ty = &mut self.outline.types[owner as usize];
        ty.is_record = is_record;
        while cursor.eat(Kind::Colon) || cursor.eat(Kind::Comma) {
            ty.bases.extend(cursor.type_ref().ok().filter(|base| !ty.bases.contains(base)));
            if cursor.kind() == Kind::OpenParen {
                cursor.skip();
            }
        }
        owner
    }

    fn add_type(
        &mut self,
        code: &Code,
        parts: Parts,
        name: usize,
        kind: TypeKind,
        scope: &Scope,
    ) -> u32 {
        let types = &mut self.outline.types;
        *self.types.entry(code.span(name, name).start).or_insert_with(|| {
            types.push(TypeDecl {
                name: name_of(code.word(name)),
                kind,
                is_record: false,
                is_partial: (parts.start..parts.keyword).any(|at| code.word(at) == "partial"),
                namespace: scope.namespace.clone(),
                parent: scope.owner,
                type_parameters: code.cursor(name + 1).type_parameters().unwrap_or_default(),
                bases: Vec::new(),
                span: code.span(parts.attributes, parts.end),
                members: Vec::new(),
                by_name: OnceLock::new(),
            });
            types.len() as u32 - 1
        })
    }

    fn member(&mut self, code: &Code, parts: Parts, scope: &Scope) {
        let (kind, name) = classify(code, parts);
        self.add_member(code, parts, kind, name, scope);
        let mut at = name;
        while matches!(kind, MemberKind::Field | MemberKind::Event) && at < parts.end {
            if code.kind(at) == Kind::Comma && code.kind(at + 1) == Kind::Word {
                self.add_member(code, parts, MemberKind::FurtherField, at + 1, scope);
            }
            at = code.after_group(at);
        }
    }

    fn add_member(
        &mut self,
        code: &Code,
        parts: Parts,
        kind: MemberKind,
        name: usize,
        scope: &Scope,
    ) {
        let span = code.span(parts.start, parts.end);
        let name_span = code.span(name, name);
        if self.conditional {
            let tokens = code.tokens[parts.start..parts.end].iter();
            let digest = tokens.fold(0u64, |sum, token| sum + u64::from(token.span.start));
            if !self.members.insert((span, name_span, digest)) {
                return;
            }
        }
        let has =
            |words: &[&str]| (parts.start..parts.keyword).any(|at| words.contains(&code.word(at)));
        let is_static = has(&["static", "const"]);
        let mut takers = Vec::new();
        let start = if kind == MemberKind::TopLevel { name } else { name + 1 };
        let body = if kind == MemberKind::TopLevel { usize::MAX } else { parts.body };
        let interest = match kind {
            MemberKind::FurtherField | MemberKind::Invoke => Interest::None,
            _ => {
                interest::Body { code: *code, kind, start, body, end: parts.end }.rate(&mut takers)
            }
        };
        // The receiver of an `extension` block is a variable that is declared outside the member.
        let has_receiver = scope.extension_block.is_some() && interest > Interest::None;
        takers.sort_unstable();
        takers.dedup();
        let mut first = code.after_type_arguments(name + 1).unwrap_or(name + 1) + 1;
        while code.kind(first) == Kind::OpenBracket || matches!(code.word(first), "ref" | "in") {
            first = code.after(first);
        }
        let owner = scope.owner.map(|owner| &mut self.outline.types[owner as usize]);
        let in_interface = owner.as_ref().is_some_and(|ty| ty.kind == TypeKind::Interface);
        if let Some(ty) = owner {
            ty.members.push(self.outline.members.len() as u32);
        }
        self.outline.members.push(Member {
            kind,
            owner: scope.owner,
            name: name_span,
            name_hash: Member::hash_of(name_span.of(code.text)),
            span,
            attributes: code.span(parts.attributes, parts.attributes).start,
            body: code.tokens.get(parts.body).map_or(span.end, |t| t.span.start.min(span.end)),
            is_static,
            is_virtual: in_interface || has(&["virtual", "abstract", "override"]),
            is_extension: match scope.extension_block {
                Some(_) => !is_static,
                None => kind == MemberKind::Method && is_static && code.word(first) == "this",
            },
            is_bodiless: code.kind(parts.body) == Kind::Semicolon,
            extension_block: scope.extension_block,
            interest: if has_receiver { Interest::MayCapture } else { interest },
            takers: takers.into(),
            configuration: self.configuration,
            signature: OnceLock::new(),
        });
    }
}

/// Finds the extent of the declaration or statement that starts at `attributes`.
fn cut(code: &Code, attributes: usize, limit: usize) -> Parts {
    let skip_while = |mut at: usize, go: &dyn Fn(usize) -> bool| {
        while at < limit && go(at) {
            at = code.after(at);
        }
        at.min(limit)
    };
    let start = skip_while(attributes, &|at| code.kind(at) == Kind::OpenBracket);
    let keyword = skip_while(start, &|at| code.is_modifier(at));
    let body = skip_while(keyword, &|at| {
        !matches!(
            code.kind(at),
            Kind::OpenBrace | Kind::CloseBrace | Kind::Semicolon | Kind::Assign | Kind::Arrow
        )
    });
    let mut end = code.after(body);
    if matches!(code.kind(body), Kind::Assign | Kind::Arrow) || code.kind(end) == Kind::Assign {
        // An access modifier starts the next member, where this one lacks its semicolon.
        let is_next = |at| matches!(code.word(at), "public" | "private" | "protected" | "internal");
        end = skip_while(end, &|at| code.kind(at) != Kind::Semicolon && !is_next(at));
        end += usize::from(code.kind(end) == Kind::Semicolon);
    }
    Parts { attributes, start, keyword, body, end: end.min(limit) }
}

/// The kind of a member, and the index of its name.
fn classify(code: &Code, parts: Parts) -> (MemberKind, usize) {
    let mut name = parts.keyword;
    let mut at = parts.keyword;
    while at < parts.body {
        match code.kind(at) {
            Kind::Word if code.word(at) == "operator" => return (MemberKind::Operator, at),
            Kind::Word if code.word(at) == "this" => return (MemberKind::Indexer, at),
            Kind::Word => name = at,
            Kind::Tilde if at == parts.keyword => return (MemberKind::Operator, at),
            // A parenthesis before any name opens a tuple type.
            Kind::OpenParen if at == parts.keyword || code.word(name) == "delegate" => {}
            Kind::OpenParen if name == parts.keyword => return (MemberKind::Constructor, name),
            Kind::OpenParen => return (MemberKind::Method, name),
            Kind::Comma => break,
            _ => {}
        }
        at = code.after_group(at);
    }
    let kind = match code.kind(parts.body) {
        _ if code.word(parts.keyword) == "event" => MemberKind::Event,
        Kind::OpenBrace | Kind::Arrow => MemberKind::Property,
        _ => MemberKind::Field,
    };
    (kind, name)
}

fn dotted(prefix: &str, code: &Code, first: usize, end: usize) -> Name {
    let mut name = Name::new(prefix);
    for word in (first..end).map(|at| code.word(at)).filter(|&w| !w.is_empty() && w != "global") {
        if !name.is_empty() {
            name.push('.');
        }
        name.push_str(word);
    }
    name
}
