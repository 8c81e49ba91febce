//! A type's members as the compiler lists them. A method's place in that list is part of the name of
//! everything generated for it (`MethodCompiler.cs`, `SourceMemberContainerSymbol.cs`).

use caplint_semantic::{
    BoundMember, MemberId, Project, Resolver, TypeId, is_named_like_an_interface,
};
use caplint_syntax::ast::*;
use caplint_syntax::outline::{MemberKind, TypeDecl, TypeKind};
use caplint_syntax::{Modifiers, Span, TypeSignature, Words};
use rustc_hash::{FxHashMap, FxHashSet};

/// The ordinals of one type's methods.
pub(crate) struct Layout {
    /// For a property or an event, that of its first accessor.
    ordinals: FxHashMap<(u32, Span), u32>,
    /// The instance constructors that run the initialisers, in order.
    pub constructors: Vec<MemberId>,
    pub static_constructor: Option<MemberId>,
    pub implicit_constructor: u32,
    pub implicit_static_constructor: u32,
    pub is_struct: bool,
    /// The members that a build with no `#if` symbols lacks.
    pub left_out: FxHashSet<MemberId>,
    /// Why the ordinals may be off.
    pub doubt: Option<&'static str>,
}

enum Entry {
    Member(MemberId),
    /// A nested type, or an `extension` block.
    Type,
}

impl Layout {
    /// For the type of the resolver's member.
    pub fn of(resolver: &Resolver) -> Self {
        let project = resolver.project;
        let owner = crate::names::owner(resolver);
        let mut layout = Self {
            ordinals: FxHashMap::default(),
            constructors: Vec::new(),
            static_constructor: None,
            implicit_constructor: 0,
            implicit_static_constructor: 0,
            is_struct: owner.is_some_and(|ty| project.declaration(ty).kind == TypeKind::Struct),
            left_out: FxHashSet::default(),
            doubt: None,
        };
        let Some(owner) = owner else { return layout };
        let ty = project.declaration(owner);
        let mut next = u32::from(
            !layout.is_struct && ty.is_record && !has_primary_constructor(project, owner),
        ) * 2;
        let (mut has_constructor, mut has_parameterless) = (false, false);
        for (entry, is_compiled) in layout.entries(project, owner) {
            let Entry::Member(id) = entry else {
                next += u32::from(is_compiled);
                continue;
            };
            let member = project.member(id);
            let (before, count) = symbols(resolver, id);
            layout.ordinals.entry((id.file.0, member.name)).or_insert(next + before);
            if !is_compiled {
                layout.left_out.insert(id);
                continue;
            }
            next += count;
            match member.kind {
                MemberKind::Constructor if member.is_static => layout.static_constructor = Some(id),
                MemberKind::Constructor | MemberKind::PrimaryConstructor
                    if !is_copy_constructor(project, id) =>
                {
                    has_constructor = true;
                    has_parameterless |= project.signature(id).parameters.is_empty();
                    layout
                        .constructors
                        .extend(Some(id).filter(|&id| !project.signature(id).chains_to_own));
                }
                _ => {}
            }
        }
        layout.implicit_constructor = next + record_methods(resolver, owner);
        let is_static = project
            .parts(owner)
            .into_iter()
            .any(|part| type_signature(project, part).modifiers.is_static);
        let has_implicit = match ty.kind {
            TypeKind::Class => !has_constructor && !is_static,
            TypeKind::Struct => !has_parameterless,
            _ => false,
        };
        layout.implicit_static_constructor = layout.implicit_constructor + u32::from(has_implicit);
        layout
    }

    pub fn ordinal(&self, project: &Project, id: MemberId) -> u32 {
        let id = partial_definition(project, id).unwrap_or(id);
        self.ordinals.get(&(id.file.0, project.member(id).name)).copied().unwrap_or(0)
    }

    /// In the compiler's order, each with whether a build with no `#if` symbols has it.
    fn entries(&mut self, project: &Project, owner: TypeId) -> Vec<(Entry, bool)> {
        let mut parts = project.parts(owner);
        parts.sort_unstable();
        if project.declaration(owner).is_partial {
            self.doubt = Some(
                "the type is partial, so the method's number depends on the order of the build's files, and on generated parts",
            );
        }
        let mut entries = Vec::new();
        let mut nested_types = FxHashSet::default();
        for part in parts {
            let (file, ty) = (project.file(part.file), project.declaration(part));
            let is_conditional = !Words::of(file.csharp(), ty.span).conditionals.is_empty();
            let left_out = if is_conditional { file.left_out_by_default() } else { Vec::new() };
            if is_conditional {
                self.doubt = self.doubt.or(Some(
                    "the type has `#if`, and its members are counted as in a build with no symbols",
                ));
            }
            let mut add = |at: Span, entry| {
                let is_left_out =
                    left_out.iter().any(|out| out.contains(at) && !out.contains(ty.span));
                entries.push(((part.file, at.start), entry, !is_left_out));
            };
            for id in project.members_in(part.file) {
                let member = project.member(id);
                if member.owner == Some(part.index)
                    || is_program(ty) && member.kind == MemberKind::TopLevel
                {
                    add(member.name, Entry::Member(id));
                    member.extension_block.into_iter().for_each(|block| add(block, Entry::Type));
                }
            }
            for nested in
                file.outline().types.iter().filter(|nested| nested.parent == Some(part.index))
            {
                if nested_types.insert((&nested.name, nested.type_parameters.len())) {
                    add(nested.span, Entry::Type);
                }
            }
        }
        entries.sort_by_key(|entry| entry.0);
        entries.dedup_by_key(|entry| entry.0);
        entries.into_iter().map(|(_, entry, is_compiled)| (entry, is_compiled)).collect()
    }
}

/// How many of a member's symbols come before its first method, and how many it has in all.
fn symbols(resolver: &Resolver, id: MemberId) -> (u32, u32) {
    let project = resolver.project;
    let member = project.member(id);
    match member.kind {
        _ if partial_definition(project, id).is_some() => (0, 0),
        _ if is_event(project, id) => (1, 3),
        MemberKind::Property | MemberKind::Indexer => {
            let Ok(tree) = project.file(id.file).parse(member) else { return (1, 2) };
            let accessors: Vec<_> =
                tree.functions.iter().filter(|f| f.kind == FunctionKind::Accessor).collect();
            if member.extension_block.is_some() {
                return (0, accessors.len() as u32);
            }
            let in_interface = project
                .owner(id)
                .is_some_and(|ty| project.declaration(ty).kind == TypeKind::Interface);
            let Modifiers { is_abstract, is_extern, is_partial, .. } =
                project.signature(id).modifiers;
            let is_declaration =
                in_interface && !member.is_static || is_abstract || is_extern || is_partial;
            let has_field = !is_declaration
                && accessors.iter().any(|f| matches!(f.body, Body::None))
                || tree
                    .expressions
                    .iter()
                    .any(|e| matches!(&e.kind, Expr::Name(name, _) if name == "field"))
                    && names_backing_field(project, id);
            let before = 1 + u32::from(has_field);
            (before, before + accessors.len() as u32)
        }
        MemberKind::PrimaryConstructor => (0, 1 + positional_members(resolver, id)),
        _ => (0, 1),
    }
}

/// `field` is a keyword in an accessor, unless it is the name of a variable there.
fn names_backing_field(project: &Project, id: MemberId) -> bool {
    BoundMember::new(project, id)
        .is_ok_and(|member| member.bindings.variables.iter().all(|v| v.name != "field"))
}

/// The members that the parameters of a primary constructor add, right after it.
fn positional_members(resolver: &Resolver, constructor: MemberId) -> u32 {
    let project = resolver.project;
    let (Some(owner), Some(this)) = (project.owner(constructor), resolver.this_type()) else {
        return 0;
    };
    let (ty, parameters) = (project.declaration(owner), &project.signature(constructor).parameters);
    if !ty.is_record {
        return parameters.iter().filter(|p| resolver.is_kept_in_field(&p.name)).count() as u32;
    }
    let hierarchy = resolver.hierarchy(&this);
    let classes = hierarchy.iter().filter(|ty| resolver.kind(ty) != Some(TypeKind::Interface));
    let others: Vec<_> = classes
        .filter_map(|ty| ty.declaration)
        .flat_map(|ty| project.members(ty))
        .filter(|&id| id != constructor)
        .collect();
    let is_declared = |name: &str| {
        others.iter().any(|&id| match project.member(id).kind {
            MemberKind::PrimaryConstructor => {
                project.signature(id).parameters.iter().any(|p| p.name == name)
            }
            _ => project.name(id) == name && !project.signature(id).modifiers.is_abstract,
        })
    };
    // Each is a field, a property and two accessors. A record class has `EqualityContract` too.
    let properties = parameters.iter().filter(|p| !is_declared(&p.name)).count() as u32;
    4 * properties + 2 * u32::from(ty.kind == TypeKind::Class)
}

/// The methods that the compiler adds to a record, after all that are written.
fn record_methods(resolver: &Resolver, owner: TypeId) -> u32 {
    let project = resolver.project;
    let ty = project.declaration(owner);
    if !ty.is_record {
        return 0;
    }
    let members = || project.all_members(owner);
    let is_positional = members().any(|id| {
        project.member(id).kind == MemberKind::PrimaryConstructor
            && !project.signature(id).parameters.is_empty()
    });
    let lacks = |name| members().all(|id| project.name(id) != name);
    let is_class = ty.kind == TypeKind::Class;
    let has_base = ty.bases.first().is_some_and(|base| !is_named_like_an_interface(&base.name));
    let optional = [
        lacks("ToString"),
        lacks("PrintMembers"),
        lacks("GetHashCode"),
        lacks("Equals"),
        is_positional && lacks("Deconstruct"),
        // `<Clone>$`, the copy constructor, and `Equals` of the base.
        is_class,
        is_class && !members().any(|id| is_copy_constructor(project, id)),
        is_class && has_base,
    ];
    // `==`, `!=` and `Equals(object)` are always there.
    3 + optional.into_iter().map(u32::from).sum::<u32>()
}

fn has_primary_constructor(project: &Project, owner: TypeId) -> bool {
    let mut members = project.all_members(owner);
    members.any(|id| project.member(id).kind == MemberKind::PrimaryConstructor)
}

fn is_copy_constructor(project: &Project, id: MemberId) -> bool {
    let Some(ty) = project.owner(id).map(|owner| project.declaration(owner)) else { return false };
    ty.is_record
        && project.member(id).kind == MemberKind::Constructor
        && matches!(&project.signature(id).parameters[..], [only] if only.ty.name == ty.name)
}

/// The two halves of a partial member are one symbol, at the place of the half with no body.
fn partial_definition(project: &Project, id: MemberId) -> Option<MemberId> {
    let member = project.member(id);
    let is_half = |id| project.signature(id).modifiers.is_partial;
    let has_body = |id: MemberId| {
        let member = project.member(id);
        let has_code =
            |f: &Function| f.kind == FunctionKind::Accessor && !matches!(f.body, Body::None);
        match member.kind {
            MemberKind::Property | MemberKind::Indexer => project
                .file(id.file)
                .parse(member)
                .is_ok_and(|tree| tree.functions.iter().any(has_code)),
            _ => !member.is_bodiless,
        }
    };
    if !is_half(id) || !has_body(id) {
        return None;
    }
    let mut members = project.all_members(project.owner(id)?);
    members.find(|&other| {
        (project.name(other), project.member(other).kind) == (project.name(id), member.kind)
            && is_half(other)
            && !has_body(other)
            && project.signature(other).parameters.len() == project.signature(id).parameters.len()
    })
}

fn type_signature(project: &Project, id: TypeId) -> TypeSignature {
    project.file(id.file).type_signature(project.declaration(id))
}

/// Whether this is a part of the class that top-level statements go into.
pub(crate) fn is_program(ty: &TypeDecl) -> bool {
    ty.name == "Program" && ty.is_partial && ty.namespace.is_empty()
}

pub(crate) fn is_event(project: &Project, id: MemberId) -> bool {
    project.signature(id).modifiers.is_event
}

/// Every instance constructor of a class calls another, whether or not it says so.
pub(crate) fn calls_constructor(resolver: &Resolver, id: FunctionId) -> bool {
    let (project, member) = (resolver.project, resolver.member);
    let in_class =
        project.owner(member.id).is_some_and(|ty| project.declaration(ty).kind == TypeKind::Class);
    member.tree[id].initializer.is_some() || in_class && !project.member(member.id).is_static
}

/// The name and the value of each instance initialiser in `block`, the body of a primary constructor.
pub(crate) fn instance_initializers<'a>(
    resolver: &'a Resolver,
    block: StatementId,
) -> impl Iterator<Item = (&'a str, ExprId)> {
    let tree = &resolver.member.tree;
    let statements = if let Stmt::Block(all) = &tree[block].kind { &all[..] } else { &[] };
    statements.iter().filter_map(move |&statement| {
        let Stmt::Expression(assignment) = tree[statement].kind else { return None };
        let Expr::Assign { target, value, .. } = tree[assignment].kind else { return None };
        let Expr::Member { name, .. } = &tree[target].kind else { return None };
        (!is_static_at(resolver, tree[value].span)).then_some((name.as_str(), value))
    })
}

/// Whether the initialiser at `span`, in the type of a primary constructor, is that of a static member.
fn is_static_at(resolver: &Resolver, span: Span) -> bool {
    let project = resolver.project;
    let mut members =
        project.owner(resolver.member.id).into_iter().flat_map(|ty| project.members(ty));
    members.any(|id| project.member(id).is_static && project.member(id).span.contains(span))
}

pub(crate) fn in_variant_interface(resolver: &Resolver) -> bool {
    let project = resolver.project;
    project.owner(resolver.member.id).is_some_and(|id| {
        project.declaration(id).kind == TypeKind::Interface
            && type_signature(project, id).is_variant
    })
}
