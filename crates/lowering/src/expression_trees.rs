//! Whether a lambda becomes a delegate or an expression tree, which the type of its target decides.

use caplint_flow::{Fact, Table};
use caplint_semantic::{Callee, Receiver, Resolver, Ty};
use caplint_syntax::ast::*;

/// `None` if the target is not known.
pub fn is_expression_tree(resolver: &Resolver, lambda: ExprId) -> Option<bool> {
    let (tree, bindings) = (&resolver.member.tree, &resolver.member.bindings);
    let Expr::Lambda(function) = tree[lambda].kind else { return Some(false) };
    // No expression tree has statements, an assignment or an `await`.
    match tree[function].body {
        Body::Expression(value) if !tree[function].is_async => {
            if matches!(tree[value].kind, Expr::Assign { .. } | Expr::Step { .. }) {
                return Some(false);
            }
        }
        _ => return Some(false),
    }
    if let Some(ty) = target_type(resolver, lambda) {
        return Some(matches!(ty.name.as_str(), "Expression" | "LambdaExpression"));
    }
    match bindings.parent(lambda).map(|parent| (parent, &tree[parent].kind)) {
        Some((call, Expr::Call { .. } | Expr::New { .. })) => library_takes_tree(resolver, call),
        _ => Some(false),
    }
}

fn library_takes_tree(resolver: &Resolver, id: ExprId) -> Option<bool> {
    let call = resolver.call(id);
    let table = Table::bundled();
    let is_operator =
        table.facts("Queryable", call.name.trim_end_matches("Async")).has(Fact::Quotes);
    match (&call.callee, &call.receiver) {
        (Callee::Method(_) | Callee::LocalFunction(_) | Callee::Delegate, _) => Some(false),
        (_, Receiver::Static(ty)) if ty.name == "Queryable" => Some(true),
        (_, &Receiver::Value(target, _)) if is_operator => is_queryable(resolver, target),
        _ => {
            let library = resolver.library;
            let is_known = call.library_types.iter().any(|ty| library.has_type(ty));
            // Assertion libraries have overloads of both kinds.
            let is_assertion = call.name.starts_with("Should") || call.name.contains("Contain");
            let takes_tree = match call.library_types.first() {
                Some(ty) if !library.has_common_method(&call.name) => table.facts(ty, &call.name),
                _ => table.facts_by_name(&call.name),
            }
            .has(Fact::Quotes);
            ((is_known || library.has_common_method(&call.name)) && !is_assertion)
                .then_some(takes_tree)
        }
    }
}

/// Inference loses the type along a chain of operators, so this goes back to where it is known.
fn is_queryable(resolver: &Resolver, id: ExprId) -> Option<bool> {
    if let Expr::Call { .. } = resolver.member.tree[id].kind {
        let call = resolver.call(id);
        let leaves = call.name.starts_with("To")
            || call.name.ends_with("Enumerable")
            || call.name == "AsParallel";
        match (&call.callee, &call.receiver) {
            _ if call.name == "AsQueryable" => return Some(true),
            (Callee::Library, _) if leaves => return Some(false),
            (Callee::Library, Receiver::Static(ty)) => return Some(ty.name == "Queryable"),
            (Callee::Library, Receiver::Value(_, Some(_))) if call.name == "Set" => {
                return Some(true);
            }
            (Callee::Library, &Receiver::Value(target, _)) => {
                return is_queryable(resolver, target);
            }
            _ => {}
        }
    }
    let Some(ty) = resolver.type_of(id) else {
        let variable = &resolver.member.bindings[resolver.member.bindings.variable(id)?];
        let value = variable
            .value
            .filter(|&value| value < id && variable.kind == caplint_semantic::VariableKind::Local);
        return is_queryable(resolver, value?);
    };
    Some(
        resolver
            .hierarchy(&ty)
            .iter()
            .any(|ty| ty.name.ends_with("Queryable") || ty.name == "DbSet"),
    )
}

/// The type that the place of an expression converts it to.
pub(crate) fn target_type(resolver: &Resolver, id: ExprId) -> Option<Ty> {
    let (tree, bindings) = (&resolver.member.tree, &resolver.member.bindings);
    let Some(parent) = bindings.parent(id) else {
        if let Some(Stmt::Local { variables, .. }) = bindings.statement(id).map(|s| &tree[s].kind) {
            let Expr::Declare(_, ty) = &tree[variables.first()?.0].kind else { return None };
            return resolver.written(ty.as_ref());
        }
        let mut functions = (0..tree.functions.len() as u32).map(FunctionId);
        let function = functions.find(|&function| bindings.returned(function).contains(&id))?;
        return resolver.written(tree[function].return_type.as_ref());
    };
    match &tree[parent].kind {
        Expr::Cast(ty, _) => resolver.written(ty.as_ref()),
        Expr::Assign { target, .. } => match &tree[*target].kind {
            Expr::Slot(Some(name), _) => {
                let owner = resolver.type_of(bindings.parent(bindings.parent(parent)?)?)?;
                resolver.written(
                    resolver.project.signature(resolver.data_member(&owner, name)?.0).ty.as_ref(),
                )
            }
            _ => resolver.type_of(*target),
        },
        Expr::Conditional { .. } | Expr::Switch { .. } | Expr::Binary { .. } => {
            target_type(resolver, parent)
        }
        Expr::Collection { ty: Some(ty), .. } => element(resolver.written(Some(ty))?),
        Expr::Collection { .. } => element(target_type(resolver, parent)?),
        Expr::Initializer(_) => element(match bindings.parent(parent) {
            Some(creation) => resolver.type_of(creation)?,
            None => target_type(resolver, parent)?,
        }),
        Expr::Call { arguments, .. } | Expr::New { arguments, .. } => {
            let position = arguments.iter().position(|argument| argument.value == id)?;
            parameter_type(resolver, parent, position)
        }
        _ => None,
    }
}

fn element(collection: Ty) -> Option<Ty> {
    collection.arguments.last().cloned().flatten()
}

fn parameter_type(resolver: &Resolver, id: ExprId, position: usize) -> Option<Ty> {
    let (tree, call) = (&resolver.member.tree, resolver.call(id));
    let method = match &call.callee {
        Callee::Method(method) => method,
        Callee::Namesakes(methods) if methods.len() == 1 => &methods[0],
        Callee::LocalFunction(function) => {
            return resolver.type_of(tree[*function].parameters.get(position)?.declaration);
        }
        Callee::Library if matches!(call.name.as_str(), "Add" | "Enqueue" | "Push") => {
            return element(call.receiver.ty()?.clone());
        }
        _ => return None,
    };
    let parameter =
        &resolver.project.signature(method.member).parameters[*method.parameters.get(position)?];
    let ty = resolver.written(Some(&parameter.ty))?;
    if parameter.is_params { element(ty) } else { Some(ty) }
}
