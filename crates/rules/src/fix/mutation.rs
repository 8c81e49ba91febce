//! Whether a mention changes its variable in place, with no assignment to it in sight.
//!
//! ```csharp
//! point.Offset(1, 1);   // a method of a struct
//! n.Bump();             // void Bump(this ref int n)
//! int* p = &n;
//! ```

use caplint_semantic::{BoundMember, Callee, MemberId, Ty, is_named_like_an_interface};
use caplint_syntax::Passing;
use caplint_syntax::ast::*;
use caplint_syntax::outline::{MemberKind, TypeKind};

use super::code::Code;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mutation {
    No,
    Maybe,
    Yes,
}

pub(super) fn of(code: &Code, name: ExprId) -> Mutation {
    let (tree, resolver) = (code.tree, &code.analysis.resolver);
    let mut place = name;
    while let Some(parent) = code.analysis.bindings.parent(place) {
        let ty = resolver.type_of(place);
        match &tree[parent].kind {
            _ if is_aliased(code, place, parent) => return Mutation::Maybe,
            Expr::Assign { target, .. } | Expr::Step { target, .. } if *target == place => {
                return if place == name { Mutation::No } else { Mutation::Maybe };
            }
            Expr::Member { target, .. } | Expr::Index { target, .. } if *target == place => {
                if ty.as_ref().is_some_and(|ty| is_reference(code, ty))
                    || starts_as_null(code, place)
                {
                    break;
                }
                if let Some(call) = resolver.member.call_of(parent) {
                    return of_call(code, call, ty.as_ref());
                }
                let member = code.analysis.name_of(parent).unwrap_or("this");
                if ty.is_some_and(|ty| changes_this(code, &ty, member) != Mutation::No) {
                    return Mutation::Maybe;
                }
            }
            // `(point.X, point.Y) = …`
            Expr::Tuple(_) if place != name => {}
            _ => break,
        }
        place = parent;
    }
    Mutation::No
}

/// `&place`, `ref place`, or `out` with a field.
fn is_aliased(code: &Code, place: ExprId, parent: ExprId) -> bool {
    let parent = &code.tree[parent].kind;
    matches!(parent, Expr::AddressOf(_)) || takes_reference(parent, place)
}

fn takes_reference(parent: &Expr, place: ExprId) -> bool {
    match parent {
        Expr::Call { arguments, .. } | Expr::New { arguments, .. } => {
            arguments.iter().any(|a| a.value == place && a.passing != Passing::Value)
        }
        other => matches!(other, Expr::Ref(_)),
    }
}

/// Whether a copy of a value of the type is the same object.
fn is_reference(code: &Code, ty: &Ty) -> bool {
    let resolver = &code.analysis.resolver;
    match resolver.kind(ty) {
        Some(kind) => !matches!(kind, TypeKind::Struct | TypeKind::Enum),
        None => {
            matches!(ty.name.as_str(), "string" | "String" | "Array" | "Task")
                || resolver.is_unsynchronised(ty)
                || resolver.is_delegate(ty)
                || is_named_like_an_interface(&ty.name)
        }
    }
}

/// Such a variable is a reference, or a nullable struct, whose methods are called on a copy.
fn starts_as_null(code: &Code, name: ExprId) -> bool {
    let bindings = code.analysis.bindings;
    let value = bindings.variable(name).and_then(|id| bindings[id].value);
    value.is_some_and(|id| matches!(code.tree[id].kind, Expr::Literal(Literal::Null)))
}

fn of_call(code: &Code, call: ExprId, receiver: Option<&Ty>) -> Mutation {
    let resolver = &code.analysis.resolver;
    let call = resolver.call(call);
    let name = call.name.as_str();
    let only_reads = matches!(name, "Equals" | "CompareTo" | "GetHashCode" | "GetType" | "HasFlag")
        || name.strip_prefix("To").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    match (&call.callee, receiver) {
        (Callee::Method(method), _) if method.as_extension => {
            let receiver = resolver.project.signature(method.member).parameters.first();
            let is_by_value = receiver.is_none_or(|receiver| receiver.passing == Passing::Value);
            if is_by_value { Mutation::No } else { Mutation::Yes }
        }
        (Callee::Method(_), Some(ty)) => changes_this(code, ty, name),
        (Callee::Delegate, _) => Mutation::No,
        (_, Some(ty)) if ty.name == "Enumerator" && name == "MoveNext" => Mutation::Yes,
        (Callee::Library, Some(ty)) if ty.is_plain() && !ty.is_number() => Mutation::No,
        (Callee::Library, _) if only_reads => Mutation::No,
        _ => Mutation::Maybe,
    }
}

/// What the members of this name do to a struct of the project, with the members that they use.
fn changes_this(code: &Code, ty: &Ty, name: &str) -> Mutation {
    let resolver = &code.analysis.resolver;
    let named = |name: &str| -> Vec<MemberId> {
        let members = resolver.members_named(ty, name);
        let has_code = |&id: &MemberId| {
            let member = resolver.project.member(id);
            !member.is_static
                && matches!(
                    member.kind,
                    MemberKind::Method | MemberKind::Property | MemberKind::Indexer
                )
        };
        members.iter().map(|member| member.0).filter(has_code).collect()
    };
    let (mut members, mut next, mut found) = (named(name), 0, Mutation::No);
    while let Some(&id) = members.get(next) {
        next += 1;
        let Ok(member) = BoundMember::new(resolver.project, id) else { return Mutation::Maybe };
        let BoundMember { tree, bindings, .. } = &member;
        let setters: Vec<_> = (tree.roots.iter().map(|&root| &tree[root]))
            .filter(|root| root.kind == FunctionKind::Accessor && root.name != "get")
            .collect();
        for id in (0..tree.expressions.len() as u32).map(ExprId) {
            let own = match &tree[id].kind {
                _ if setters.iter().any(|setter| setter.span.contains(tree[id].span)) => continue,
                Expr::Name(name, _) if bindings.binding(id).is_none() => name,
                Expr::Member { target, name, .. } if matches!(tree[*target].kind, Expr::This) => {
                    name
                }
                Expr::This if whole_place(&member, id) == id && is_written(&member, id) => {
                    return Mutation::Yes;
                }
                _ => continue,
            };
            let field = resolver.data_member(ty, own).map(|field| field.0);
            let field = field.filter(|&field| !resolver.project.member(field).is_static);
            let written = field.and_then(|id| resolver.project.signature(id).ty.as_ref());
            let ty_of_field = resolver.written(written);
            let is_shared_object = || {
                whole_place(&member, id) != id
                    && ty_of_field.as_ref().is_some_and(|ty| is_reference(code, ty))
            };
            let is_inner_call =
                || is_called_on(&member, id) && !ty_of_field.as_ref().is_some_and(Ty::is_plain);
            match field {
                // `items[0] = 1` changes an array, and not the struct that holds it.
                Some(_) if is_shared_object() => {}
                Some(_) if is_written(&member, id) => return Mutation::Yes,
                Some(_) if is_inner_call() => found = Mutation::Maybe,
                _ => {}
            }
            let new: Vec<_> = named(own).into_iter().filter(|id| !members.contains(id)).collect();
            members.extend(new);
        }
    }
    found
}

/// The longest `name.a.b[c]` that starts at `name`.
pub(super) fn whole_place(member: &BoundMember, name: ExprId) -> ExprId {
    let outer = |&inner: &ExprId| {
        member.bindings.parent(inner).filter(|&parent| {
            matches!(member.tree[parent].kind,
                Expr::Member { target, .. } | Expr::Index { target, .. } if target == inner)
        })
    };
    std::iter::successors(Some(name), outer).last().unwrap_or(name)
}

/// Whether the name, or a member or an element of it, is assigned or passed by reference.
pub(super) fn is_written(member: &BoundMember, name: ExprId) -> bool {
    let (tree, bindings) = (&member.tree, &member.bindings);
    let place = whole_place(member, name);
    let tuples = bindings.ancestors(place).skip(1);
    let place =
        tuples.take_while(|&id| matches!(tree[id].kind, Expr::Tuple(_))).last().unwrap_or(place);
    bindings.parent(place).is_some_and(|parent| match &tree[parent].kind {
        Expr::Assign { target, .. } | Expr::Step { target, .. } => *target == place,
        other => takes_reference(other, place),
    })
}

/// Whether a method is called on the name, or on a member or an element of it.
pub(super) fn is_called_on(member: &BoundMember, name: ExprId) -> bool {
    let place = whole_place(member, name);
    place != name && member.call_of(place).is_some()
}
