//! What a call into a compiled library does, read from the library's assembly.
//!
//! The resolver knows a library's types by name only, and nothing of their members. So the types of
//! expressions that lead through a library are worked out here, for the few calls that need them.

use std::cell::{Cell, RefCell};

use caplint_assembly::{self as assembly, Given, Instance, Lookup, References, Returns, Target};
use caplint_flow::*;
use caplint_semantic::{Binding, Call, Callee, FileId, MemberId, Receiver, Ty, VariableKind};
use caplint_syntax::TypeRef;
use caplint_syntax::ast::*;
use rustc_hash::FxHashMap;

use crate::Analysis;

/// So many expressions are looked at to find the type of one receiver.
const MAX_STEPS: u32 = 200;

/// What does this call do with a holder of this shape in this role?
type Question = (MemberId, ExprId, Role, Shape);

/// What one session has asked of assemblies.
#[derive(Default)]
pub(crate) struct Compiled {
    references: RefCell<FxHashMap<FileId, References>>,
    effects: RefCell<FxHashMap<Question, Option<Effects>>>,
}

struct Typer<'a, 'b> {
    analysis: &'a Analysis<'b>,
    lookup: &'a Lookup<'a>,
    steps: Cell<u32>,
}

impl Analysis<'_> {
    /// `None` leaves the call to the bundled table and to its evidence.
    pub(crate) fn compiled_effects(
        &self,
        id: ExprId,
        call: &Call,
        role: Role,
        shape: Shape,
    ) -> Option<Effects> {
        let (known, key) =
            (&self.session.compiled.effects, (self.resolver.member.id, id, role, shape));
        if let Some(effects) = known.borrow().get(&key) {
            return effects.clone();
        }
        let is_listed = self.listed_behaviour(call).is_some();
        // Of the libraries that the table describes, only delegate arguments are left to ask about.
        let is_open = !is_listed && role != Role::Receiver && shape.is_callable();
        let generated = is_open.then(|| generated_behaviour(call)).flatten();
        let read = |callee: &assembly::Callee| {
            // The base library has an extension method of nearly every name.
            let counts = match callee.is_described() {
                true => is_open && callee.is_sure,
                false => callee.is_sure || !is_listed,
            };
            let is_rivalled = !callee.is_sure && matches!(call.callee, Callee::Namesakes(_));
            (counts && !is_rivalled).then(|| callee.effects(role, shape))?
        };
        let effects = self
            .with_callee(id, is_open && generated.is_none(), read)
            .or_else(|| Some(generated?.effects(role, shape, &|_| None)));
        known.borrow_mut().insert(key, effects.clone());
        effects
    }

    /// What the getter of a compiled type's property does with its object.
    pub(crate) fn compiled_getter(
        &self,
        target: ExprId,
        name: &str,
        shape: Shape,
    ) -> Option<Effects> {
        self.with_typer(false, |typer| {
            let getter = typer.lookup.callee(
                Target::Types(typer.types_of(target)),
                &format!("get_{name}"),
                &[],
            )?;
            getter.effects(Role::Receiver, shape)
        })
    }

    pub(crate) fn compiled_returns_fresh(&self, id: ExprId) -> bool {
        self.with_callee(id, false, |callee| Some(callee.is_sure && callee.returns_fresh()))
            == Some(true)
    }

    /// Whether a compiled method only reads the `ref` argument at this position.
    pub(crate) fn compiled_only_reads(&self, id: ExprId, position: usize) -> bool {
        self.with_callee(id, false, |callee| Some(callee.only_reads(position))) == Some(true)
    }

    fn with_callee<T>(
        &self,
        id: ExprId,
        described: bool,
        ask: impl FnOnce(&assembly::Callee) -> Option<T>,
    ) -> Option<T> {
        self.with_typer(described, |typer| ask(&typer.callee(id)?))
    }

    fn with_typer<T>(&self, described: bool, ask: impl FnOnce(&Typer) -> Option<T>) -> Option<T> {
        let (project, file) = (self.resolver.project, self.resolver.member.id.file);
        let cache = &self.session.compiled.references;
        let references =
            cache.borrow_mut().entry(file).or_insert_with(|| project.references(file)).clone();
        let sees = |namespace: &str| self.resolver.sees_namespace(namespace);
        let lookup = Lookup { references: &references, sees: &sees, described };
        if lookup.is_empty() {
            return None;
        }
        ask(&Typer { analysis: self, lookup: &lookup, steps: Cell::new(0) })
    }
}

fn generated_behaviour(call: &Call) -> Option<Behaviour> {
    let name = crate::library::table_name(call);
    call.library_types.iter().find_map(|ty| assembly::runtime_table().of_type(ty, name))
}

impl<'a> Typer<'a, '_> {
    fn callee(&self, id: ExprId) -> Option<assembly::Callee<'a>> {
        let Analysis { tree, resolver, .. } = self.analysis;
        let (Expr::Call { arguments, .. } | Expr::New { arguments, .. }) = &tree[id].kind else {
            return None;
        };
        let call = resolver.call(id);
        let target = match (&call.receiver, &tree[id].kind) {
            (Receiver::New(_), Expr::New { ty: Some(written), .. }) => {
                Target::New(self.written(written)?)
            }
            (Receiver::New(ty), _) => Target::New(self.instance(ty.as_ref()?)),
            (Receiver::Implicit, _) => {
                let opened = resolver.opened_types().filter_map(|ty| self.written(ty));
                Target::Types(self.this().into_iter().chain(opened).collect())
            }
            (Receiver::Static(ty), Expr::Call { callee, .. }) => match tree[*callee].kind {
                Expr::Member { target, .. } if ty.declaration.is_none() => {
                    Target::Types(vec![self.named_type(target)?])
                }
                _ => Target::Types(self.hierarchy(ty)),
            },
            (&Receiver::Value(target, _), _) => match self.types_of(target) {
                types if !types.is_empty() => Target::Value(types),
                _ => self
                    .named_type(target)
                    .map_or(Target::Value(Vec::new()), |ty| Target::Types(vec![ty])),
            },
            _ => return None,
        };
        let argument = |argument: &Argument| assembly::Argument {
            name: argument.name.clone(),
            given: self.given(argument.value),
        };
        self.lookup.callee(target, &call.name, &arguments.iter().map(argument).collect::<Vec<_>>())
    }

    fn given(&self, value: ExprId) -> Given {
        let Analysis { tree, bindings, resolver, .. } = self.analysis;
        let id = match (&tree[value].kind, bindings.binding(value)) {
            (&Expr::Lambda(id), _) | (_, Some(Binding::Function(id))) => id,
            _ => return Given::Value(resolver.type_of(value).map(|ty| ty.name)),
        };
        let function = &tree[id];
        let takes_any =
            function.kind == FunctionKind::AnonymousMethod && function.parameters.is_empty();
        let is_task = |returned| match resolver.type_of(returned) {
            Some(ty) => ty.is_task(),
            None => self.analysis.name_of(returned).is_some_and(|name| name.ends_with("Async")),
        };
        let returns = match bindings.returned(id).first() {
            _ if function.is_async => Returns::Task,
            None => Returns::Nothing,
            Some(&returned) if is_task(returned) => Returns::Task,
            Some(&returned) => match tree[returned].kind {
                _ if matches!(function.body, Body::Block(_)) => Returns::Value,
                Expr::Call { .. } | Expr::Assign { .. } | Expr::Step { .. } => {
                    match resolver.type_of(returned) {
                        Some(ty) if ty.name == "void" => Returns::Nothing,
                        Some(_) => Returns::SpareValue,
                        None => Returns::Perhaps,
                    }
                }
                _ => Returns::Value,
            },
        };
        Given::Function((!takes_any).then_some(function.parameters.len()), returns)
    }

    fn instance(&self, ty: &Ty) -> Instance<'a> {
        let arguments = ty.arguments.iter().map(|ty| Some(self.instance(ty.as_ref()?))).collect();
        match ty.declaration.is_some() || ty.is_plain() {
            true => Instance::named(&ty.name, arguments),
            false => self.lookup.type_named(None, &ty.name, arguments),
        }
    }

    fn hierarchy(&self, ty: &Ty) -> Vec<Instance<'a>> {
        self.analysis.resolver.hierarchy(ty).iter().map(|ty| self.instance(ty)).collect()
    }

    fn this(&self) -> Vec<Instance<'a>> {
        self.analysis.resolver.this_type().map(|ty| self.hierarchy(&ty)).unwrap_or_default()
    }

    fn written(&self, written: &TypeRef) -> Option<Instance<'a>> {
        let resolver = &self.analysis.resolver;
        let written = resolver
            .aliased_type(&written.name)
            .filter(|_| written.qualifier.is_none())
            .unwrap_or(written);
        let ty = resolver.written(Some(written))?;
        let instance = self.instance(&ty);
        Some(match written.qualifier.as_deref().filter(|_| ty.declaration.is_none()) {
            Some(qualifier) => {
                self.lookup.type_named(Some(qualifier), &ty.name, instance.arguments)
            }
            None => instance,
        })
    }

    /// The compiled type that an expression names, as `Hub` and `Vendor.Hub` do.
    fn named_type(&self, id: ExprId) -> Option<Instance<'a>> {
        let Analysis { tree, bindings, resolver, .. } = self.analysis;
        let (name, arguments, qualifier) = match &tree[id].kind {
            Expr::Name(name, arguments)
                if bindings.binding(id).is_none() && resolver.named_member(name).is_none() =>
            {
                (name, arguments, None)
            }
            Expr::Member { target, name, type_arguments, .. }
                if bindings.binding(*target).is_none() =>
            {
                (name, type_arguments, Some(self.analysis.name_of(*target)?.into()))
            }
            _ => return None,
        };
        let is_qualified = qualifier.is_some();
        let ty =
            self.written(&TypeRef { qualifier, ..TypeRef::generic(name, arguments.clone()) })?;
        (ty.is_compiled() && !(is_qualified && ty.is_guess)).then_some(ty)
    }

    /// The type of an expression, with the bases that the source gives it. Empty if it is unknown.
    fn types_of(&self, id: ExprId) -> Vec<Instance<'a>> {
        if self.steps.replace(self.steps.get() + 1) > MAX_STEPS {
            return Vec::new();
        }
        let known = self.analysis.resolver.type_of(id);
        // The resolver guesses at what a library returns, and forgets a type's namespace.
        match known
            .as_ref()
            .filter(|ty| ty.declaration.is_some())
            .is_none()
            .then(|| self.through_library(id))
        {
            Some(Some(ty)) => vec![ty],
            _ => known.map(|ty| self.hierarchy(&ty)).unwrap_or_default(),
        }
    }

    fn type_of(&self, id: ExprId) -> Option<Instance<'a>> {
        self.types_of(id).into_iter().next()
    }

    fn through_library(&self, id: ExprId) -> Option<Instance<'a>> {
        let Analysis { tree, bindings, resolver, .. } = self.analysis;
        match &tree[id].kind {
            Expr::New { ty: Some(ty), .. }
            | Expr::Cast(Some(ty), _)
            | Expr::Declare(_, Some(ty)) => self.written(ty),
            Expr::Name(name, _) => match bindings.variable(id) {
                Some(variable) => self.type_of(bindings[variable].declaration),
                None if resolver.named_member(name).is_some() => None,
                None => self.lookup.member_type(self.this(), name),
            },
            Expr::Declare(_, None) => {
                let variable = &bindings[bindings.variable(id)?];
                match variable.kind {
                    VariableKind::Foreach => {
                        self.lookup.element_type(self.type_of(variable.value?)?)
                    }
                    VariableKind::Parameter(_) => self.lambda_parameter(variable.function, id),
                    _ => self.type_of(variable.value?),
                }
            }
            Expr::Member { target, name, .. } => {
                let mut types = self.types_of(*target);
                types.extend(types.is_empty().then(|| self.named_type(*target)).flatten());
                self.lookup.member_type(types, name)
            }
            Expr::Index { target, .. } => {
                let types = self.types_of(*target);
                let last = types.first().and_then(|ty| ty.arguments.last()?.clone());
                self.lookup.member_type(types, "Item").or(last)
            }
            Expr::Await(task) => self.type_of(*task)?.arguments.pop()?,
            Expr::Call { callee, .. } if !matches!(resolver.call(id).callee, Callee::Method(_)) => {
                let (Expr::Name(_, written) | Expr::Member { type_arguments: written, .. }) =
                    &tree[*callee].kind
                else {
                    return None;
                };
                self.callee(id)?
                    .result_type(&written.iter().map(|ty| self.written(ty)).collect::<Vec<_>>())
            }
            _ => None,
        }
    }

    fn lambda_parameter(&self, function: FunctionId, declaration: ExprId) -> Option<Instance<'a>> {
        let Analysis { tree, bindings, .. } = self.analysis;
        let index =
            tree[function].parameters.iter().position(|own| own.declaration == declaration)?;
        let lambda = bindings.lambda(function)?;
        let call = bindings.parent(lambda)?;
        let (Expr::Call { arguments, .. } | Expr::New { arguments, .. }) = &tree[call].kind else {
            return None;
        };
        let position = arguments.iter().position(|argument| argument.value == lambda)?;
        self.callee(call)?.lambda_parameter(position, index)
    }
}
