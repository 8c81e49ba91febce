//! Chooses among overloads by the number, names and types of the arguments, and infers the type
//! arguments of a generic method, in source and in metadata. An unknown type fits everything.

use caplint_syntax::ast::*;
use caplint_syntax::outline::TypeKind;
use smallvec::SmallVec;

use crate::library_types::{Kind, keyword};
use crate::types::TypeScope;
use crate::{Binding, MemberId, Method, Receiver, Resolver, Ty};

/// How well an argument suits a parameter. `None` rules the overload out.
type Fit = Option<i32>;

/// A parameter, without its type.
pub(crate) struct Formal<'a> {
    pub name: &'a str,
    pub is_optional: bool,
    pub is_params: bool,
}

impl Resolver<'_> {
    /// The project's method that fits best; of equals, the first.
    pub(crate) fn best(
        &self,
        candidates: impl Iterator<Item = (MemberId, Option<Ty>)>,
        extended: Option<ExprId>,
        arguments: &[Argument],
    ) -> Option<Method> {
        let fitting = candidates.filter_map(|(member, owner)| {
            let all = &self.project.signature(member).parameters;
            let formals = all.iter().map(|parameter| Formal {
                name: &parameter.name,
                is_optional: parameter.is_optional,
                is_params: parameter.is_params,
            });
            let scope = self.scope_of_member(member, owner.as_ref());
            let ty = |index: usize| self.resolve(&all[index].ty, &scope);
            let (score, parameters) = self.score(formals, ty, extended, arguments)?;
            // An overload that calls its own name nearly always means another overload.
            let score = score - 4 * i32::from(member == self.member.id);
            Some((score, Method { member, as_extension: extended.is_some(), parameters, owner }))
        });
        fitting.min_by_key(|(score, _)| -score).map(|(_, method)| method)
    }

    /// How well a method suits a call, and the index of each argument's parameter. `None` if the
    /// arguments rule it out.
    pub(crate) fn score<'f>(
        &self,
        formals: impl Iterator<Item = Formal<'f>>,
        type_of_parameter: impl Fn(usize) -> Option<Ty>,
        extended: Option<ExprId>,
        arguments: &[Argument],
    ) -> Option<(i32, Vec<usize>)> {
        let (all, first) =
            (SmallVec::<[_; 8]>::from_iter(formals), usize::from(extended.is_some()));
        let parameters = assign(&all, first, arguments)?;
        let mut score = 0;
        for (value, index) in passed(extended, arguments, &parameters) {
            let (is_params, ty) = (all.get(index)?.is_params, type_of_parameter(index));
            let element = ty.as_ref().filter(|_| is_params).and_then(|ty| ty.arguments.first());
            let as_element = element.and_then(|ty| self.fit(value, ty.clone()));
            score += 8 * self.fit(value, ty).max(as_element)?;
        }
        // Of two that fit alike, the language prefers the one with nothing left to its default.
        score -= i32::from(all.len() != first + parameters.len());
        score -= i32::from(all.last().is_some_and(|last| last.is_params));
        Some((score, parameters))
    }

    fn fit(&self, value: ExprId, expected: Option<Ty>) -> Fit {
        let Some(expected) = expected else { return Some(0) };
        let function = match (&self.member.tree[value].kind, self.member.bindings.binding(value)) {
            (&Expr::Lambda(function), _) | (_, Some(Binding::Function(function))) => Some(function),
            (Expr::New { ty: None, .. } | Expr::Collection { ty: None, .. }, _) => {
                return (!expected.is_plain()).then_some(0);
            }
            _ => None,
        };
        match (function, self.type_of(value)) {
            (Some(function), _) => self.fit_function(function, &expected),
            (None, Some(actual)) => self.fit_type(&actual, &expected),
            (None, None) => Some(0),
        }
    }

    fn fit_function(&self, id: FunctionId, expected: &Ty) -> Fit {
        let Some((parameters, result)) = self.delegate(expected) else {
            let is_other = expected.is_plain()
                || expected.is_task()
                || expected.declaration.is_some()
                || expected.definition.is_some() && !expected.is(Kind::AnyFunction)
                || matches!(expected.name.as_str(), "Array" | "IEnumerable")
                || self.is_unsynchronised(expected);
            return (!is_other).then_some(0);
        };
        let function = &self.member.tree[id];
        let takes_any =
            function.kind == FunctionKind::AnonymousMethod && function.parameters.is_empty();
        let is_clause = matches!(function.kind, FunctionKind::QueryClause(_));
        if parameters.len() != function.parameters.len() && !takes_any && !is_clause {
            return None;
        }
        let returned = self.member.bindings.returned(id).first().copied();
        let wants_void = result.as_ref().is_some_and(|ty| ty.name == "void");
        let wants_task = result.as_ref().is_some_and(Ty::is_task);
        let is_block = matches!(function.body, Body::Block(_));
        // `async void Work()` is no `Func<Task>`.
        let declared = self.written(function.return_type.as_ref());
        if declared.as_ref().is_some_and(|ty| ty.name == "void") {
            return (wants_void || result.is_none()).then_some(if wants_void { 3 } else { -3 });
        }
        if function.is_async {
            let wants_value = result.as_ref().is_some_and(|ty| !ty.arguments.is_empty());
            return match result {
                // A library can have a task type of its own, such as `GDTask`.
                Some(ty) if wants_task || ty.name.ends_with("Task") => {
                    Some(3 + i32::from(is_block && wants_value == returned.is_some()))
                }
                _ if wants_void => Some(1),
                Some(ty) => (!ty.is_plain()).then_some(-1),
                None => Some(2),
            };
        }
        // A body that only throws suits any result.
        let Some(returned) = returned else { return Some(if wants_void { 3 } else { -3 }) };
        let ty = match declared {
            Some(ty) => Some(ty),
            None if function.parameters.is_empty() => self.type_of(returned),
            // In `job => job.Start()`, the type of `job` depends on the overload.
            None if wants_task => self.type_given(returned, function, &parameters),
            None => None,
        };
        let body = &self.member.tree[returned].kind;
        let is_async_call = matches!(body, Expr::Call { callee, .. } if matches!(
            &self.member.tree[*callee].kind,
            Expr::Name(name, _) | Expr::Member { name, .. } if name.ends_with("Async")
        ));
        // The value of `() => task` cannot be dropped, as that of `() => Start()` can.
        let is_value = matches!(
            body,
            Expr::Name(..)
                | Expr::Member { .. }
                | Expr::Index { .. }
                | Expr::Literal(_)
                | Expr::Binary { .. }
                | Expr::Conditional { .. }
                | Expr::Not(_)
                | Expr::Is(..)
        );
        match ty {
            _ if wants_void && (is_block || is_value) => None,
            Some(ty) if ty.name == "void" => wants_void.then_some(3),
            Some(ty) if wants_task => ty.is_task().then_some(4),
            None if wants_task => Some(if is_async_call { 4 } else { 1 }),
            _ if wants_void => Some(2),
            Some(_) => Some(3),
            None => Some(2),
        }
    }

    fn fit_type(&self, actual: &Ty, expected: &Ty) -> Fit {
        let bases = self.hierarchy(actual);
        let same = |ty: &&Ty| {
            keyword(&ty.name) == keyword(&expected.name)
                && ty.arguments.len() == expected.arguments.len()
        };
        if let Some(base) = bases.iter().find(same) {
            let name =
                |ty: &Ty| ty.arguments.last().cloned().flatten().map(|ty| (ty.is_task(), ty.name));
            let arguments = match (name(base), name(expected)) {
                (Some(a), Some(b)) if a == b => 1,
                (Some(a), Some(b)) if a.0 != b.0 => -2,
                (None, Some((true, _))) => -1,
                _ => 0,
            };
            return Some(3 + i32::from(base.name == actual.name) + arguments);
        }
        let is_interface = crate::is_named_like_an_interface(&expected.name);
        let has_library_base = bases.iter().any(|ty| ty.declaration.is_none());
        match () {
            _ if (actual.is_number() || actual.name == "char") && expected.is_number() => Some(2),
            _ if actual.is_task() && actual.name == expected.name => Some(2),
            _ if self.is_delegate(actual)
                && expected.is(Kind::AnyFunction)
                && !self.is_delegate(expected) =>
            {
                Some(2)
            }
            _ if self.is_delegate(actual) || self.is_delegate(expected) => None,
            _ if actual.is_plain() && expected.is_plain() => None,
            // Only a user-defined conversion could make these fit.
            _ if expected.is_plain() || expected.declaration.is_some() => (self.kind(expected)
                == Some(TypeKind::Struct)
                || self.kind(actual) == Some(TypeKind::Struct)
                || actual.is_plain()
                || actual.definition.is_some() && expected.is_plain())
            .then_some(-2),
            // `Optional<T>` may have a conversion from `T`.
            _ if !has_library_base => {
                (expected.definition.is_some() && !self.is_interface(expected)).then_some(-2)
            }
            _ if expected.name.ends_with("Enumerable") && expected.name != "IEnumerable" => None,
            _ if expected.is(Kind::Query) => {
                (actual.name.ends_with("Queryable") || actual.is(Kind::QuerySource)).then_some(1)
            }
            _ if is_interface => Some(1),
            _ if expected.is_task()
                || expected.name == "Array"
                || self.is_unsynchronised(expected) =>
            {
                None
            }
            _ => Some(-1),
        }
    }

    /// The scope of a called method's signature, with the type arguments that the call gives it.
    pub(crate) fn scope_of_call(&self, id: ExprId, method: &Method) -> TypeScope {
        let mut scope = self.scope_of_member(method.member, method.owner.as_ref());
        let signature = self.project.signature(method.member);
        let count = signature.type_parameters.len();
        let put = |scope: &mut TypeScope, own: &[Option<Ty>]| {
            scope.parameters.iter_mut().zip(own).for_each(|(slot, ty)| slot.1.clone_from(ty));
        };
        let passing = (method.as_extension, &*method.parameters);
        let own = self.method_type_arguments(id, count, passing, |index, own| {
            let mut scope = scope.clone();
            put(&mut scope, own);
            self.resolve(&signature.parameters[index].ty, &scope)
        });
        put(&mut scope, &own);
        scope
    }

    /// The type arguments of a called method: as they are written, or as the arguments imply.
    /// `type_of_parameter` gives the type at an index, with some type arguments put in.
    pub(crate) fn method_type_arguments(
        &self,
        id: ExprId,
        count: usize,
        (as_extension, parameters): (bool, &[usize]),
        type_of_parameter: impl Fn(usize, &[Option<Ty>]) -> Option<Ty>,
    ) -> Vec<Option<Ty>> {
        let Expr::Call { callee, arguments } = &self.member.tree[id].kind else {
            return vec![None; count];
        };
        let written = self.type_arguments(*callee);
        let mut own: Vec<_> = (0..count).map(|index| self.written(written.get(index))).collect();
        let receiver = match self.call(id).receiver {
            Receiver::Value(receiver, _) if as_extension => Some(receiver),
            _ => None,
        };
        let variable = |index: usize| Some(Ty::library(&index.to_string(), Vec::new()));
        let variables: Vec<_> = (0..count).map(variable).collect();
        for (value, index) in passed(receiver, arguments, parameters) {
            if own.contains(&None) {
                self.unify(type_of_parameter(index, &variables), self.type_of(value), &mut own);
            }
        }
        own
    }

    /// In `formal`, a type variable is named by its index.
    fn unify(&self, formal: Option<Ty>, actual: Option<Ty>, into: &mut [Option<Ty>]) {
        let (Some(formal), Some(actual)) = (formal, actual) else { return };
        if let Some(variable) = formal.name.parse().ok().and_then(|i: usize| into.get_mut(i)) {
            variable.get_or_insert(actual);
            return;
        }
        // `IEnumerable<T>` for a `class Rows : IEnumerable<Row>`
        let bases = self.hierarchy(&actual);
        let has_arity = |ty: &&Ty| ty.arguments.len() == formal.arguments.len();
        let named = bases.iter().filter(has_arity).find(|base| base.name == formal.name);
        let Some(base) = named.or(Some(&actual).filter(has_arity)) else { return };
        for (formal, actual) in formal.arguments.iter().zip(base.arguments.iter()) {
            self.unify(formal.clone(), actual.clone(), into);
        }
    }
}

/// Each value that a call passes, with the index of its parameter.
fn passed(
    extended: Option<ExprId>,
    arguments: &[Argument],
    parameters: &[usize],
) -> impl Iterator<Item = (ExprId, usize)> {
    let values = arguments.iter().map(|argument| argument.value).zip(parameters.iter().copied());
    extended.map(|receiver| (receiver, 0)).into_iter().chain(values)
}

/// The parameter of each argument, if the arguments and the parameters from `first` on pair up.
fn assign(parameters: &[Formal], first: usize, arguments: &[Argument]) -> Option<Vec<usize>> {
    let rest = parameters.last().filter(|last| last.is_params).map(|_| parameters.len() - 1);
    let place = |(position, argument): (usize, &Argument)| match &argument.name {
        Some(name) => parameters.iter().position(|parameter| parameter.name == name),
        None => Some(first + position).filter(|&index| index < parameters.len()).or(rest),
    };
    let assigned: Vec<usize> = arguments.iter().enumerate().map(place).collect::<Option<_>>()?;
    let is_served = |(index, parameter): (usize, &Formal)| {
        parameter.is_optional || parameter.is_params || assigned.contains(&index)
    };
    parameters.iter().enumerate().skip(first).all(is_served).then_some(assigned)
}
