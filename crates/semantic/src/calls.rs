//! Finds what a call runs: a method of the project, a local function, a delegate or a library.

use std::rc::Rc;

use caplint_syntax::Name;
use caplint_syntax::ast::*;
use caplint_syntax::outline::{MemberKind, TypeKind, UsingKind};

use crate::index::Methods;
use crate::{Binding, MemberId, Resolver, Ty};

/// With an unknown receiver, a name that more methods share than this says nothing.
const MAX_NAMESAKES: usize = 48;

#[derive(Debug)]
pub struct Call {
    /// The method's name, or for a constructor the type's.
    pub name: Name,
    pub receiver: Receiver,
    pub callee: Callee,
    /// The library types that the receiver is or derives from.
    pub library_types: Vec<Name>,
    /// The position of each argument that is `true`, `false` or `null`, and whether it is `true`.
    pub constants: Vec<(usize, bool)>,
}

#[derive(Clone, Debug)]
pub enum Receiver {
    /// A bare name: `this`, or nothing.
    Implicit,
    Value(ExprId, Option<Ty>),
    Static(Ty),
    /// The object that a constructor initialises.
    New(Option<Ty>),
}

#[derive(Debug)]
pub enum Callee {
    Method(Method),
    /// The receiver's type is unknown, and these methods of the project have the name and fit.
    Namesakes(Vec<Method>),
    LocalFunction(FunctionId),
    /// The value of the called expression.
    Delegate,
    Library,
}

#[derive(Clone, Debug)]
pub struct Method {
    pub member: MemberId,
    /// The receiver is passed as the first argument.
    pub as_extension: bool,
    /// For each written argument, the index of its parameter.
    pub parameters: Vec<usize>,
    pub(crate) owner: Option<Ty>,
}

impl Receiver {
    pub fn ty(&self) -> Option<&Ty> {
        match self {
            Self::Implicit => None,
            Self::Value(_, ty) | Self::New(ty) => ty.as_ref(),
            Self::Static(ty) => Some(ty),
        }
    }
}

impl Resolver<'_> {
    /// Resolves an [`Expr::Call`] or an [`Expr::New`].
    pub fn call(&self, id: ExprId) -> Rc<Call> {
        if let Some(known) = self.answers.calls.borrow().get(&id) {
            return known.clone();
        }
        let tree = &self.member.tree;
        let mut call = match &tree[id].kind {
            Expr::Call { callee, arguments } => self.invocation(*callee, arguments),
            Expr::New { arguments, .. } => self.construction(self.type_of(id), arguments),
            _ => self.resolved("", Receiver::Implicit, Callee::Library),
        };
        if let Expr::Call { arguments, .. } | Expr::New { arguments, .. } = &tree[id].kind {
            let constant =
                |(position, argument): (usize, &Argument)| match tree[argument.value].kind {
                    Expr::Literal(Literal::Bool(value)) => Some((position, value)),
                    Expr::Literal(Literal::Null) => Some((position, false)),
                    _ => None,
                };
            call.constants = arguments.iter().enumerate().filter_map(constant).collect();
        }
        let call = Rc::new(call);
        self.answers.calls.borrow_mut().insert(id, call.clone());
        call
    }

    fn resolved(&self, name: &str, receiver: Receiver, callee: Callee) -> Call {
        let ty = match receiver {
            Receiver::Implicit => self.this_type(),
            _ => receiver.ty().cloned(),
        };
        let library_types = ty.map(|ty| self.library_types(&ty)).unwrap_or_default();
        Call { name: name.into(), receiver, callee, library_types, constants: Vec::new() }
    }

    pub fn library_types(&self, ty: &Ty) -> Vec<Name> {
        self.hierarchy(ty)
            .iter()
            .filter(|ty| ty.declaration.is_none())
            .map(|ty| ty.name.clone())
            .collect()
    }

    fn construction(&self, ty: Option<Ty>, arguments: &[Argument]) -> Call {
        let project = self.project;
        let parts = ty.iter().flat_map(|ty| ty.declaration).flat_map(|id| project.parts(id));
        let constructors = parts.flat_map(|part| project.members(part)).filter(|&id| {
            let member = project.member(id);
            matches!(member.kind, MemberKind::Constructor | MemberKind::PrimaryConstructor)
                && !member.is_static
        });
        let best = self.best(constructors.map(|id| (id, ty.clone())), None, arguments);
        let name = ty.as_ref().map(|ty| ty.name.clone()).unwrap_or_default();
        self.resolved(&name, Receiver::New(ty), best.map_or(Callee::Library, Callee::Method))
    }

    fn invocation(&self, callee: ExprId, arguments: &[Argument]) -> Call {
        match &self.member.tree[callee].kind {
            Expr::This => self.construction(self.this_type(), arguments),
            Expr::Base => self.construction(self.base_type(), arguments),
            Expr::Name(name, _) => {
                let target = match self.member.bindings.binding(callee) {
                    Some(Binding::Function(function)) => Callee::LocalFunction(function),
                    Some(Binding::Variable(_)) => Callee::Delegate,
                    None => return self.bare_call(name, arguments),
                };
                self.resolved(name, Receiver::Implicit, target)
            }
            Expr::Member { target, name, .. } => self.member_call(*target, name, arguments),
            _ => self.resolved("", Receiver::Implicit, Callee::Delegate),
        }
    }

    fn bare_call(&self, name: &str, arguments: &[Argument]) -> Call {
        for ty in self.project.nesting(self.project.owner(self.member.id)) {
            if let Some(callee) = self.instance_callee(&self.declared_type(ty), name, arguments) {
                return self.resolved(name, Receiver::Implicit, callee);
            }
        }
        for using in self.project.usings(self.member.id.file) {
            let UsingKind::Static(written) = &using.kind else { continue };
            let Some(ty) = self.written(Some(written)) else { continue };
            let library = self.library.has_method(&ty.name, name).then_some(Callee::Library);
            if let Some(callee) = self.instance_callee(&ty, name, arguments).or(library) {
                return self.resolved(name, Receiver::Static(ty), callee);
            }
        }
        self.resolved(name, Receiver::Implicit, Callee::Library)
    }

    fn instance_callee(&self, ty: &Ty, name: &str, arguments: &[Argument]) -> Option<Callee> {
        let members = self.members_named(ty, name);
        let methods =
            members.iter().filter(|(id, _)| self.project.member(*id).kind == MemberKind::Method);
        match self.best(methods.map(|(id, owner)| (*id, Some(owner.clone()))), None, arguments) {
            Some(method) => Some(Callee::Method(method)),
            None => {
                let (member, _) = self.data_member(ty, name)?;
                // `items.Count()` is no call of the property `Count`.
                let written = self.project.signature(member).ty.as_ref();
                let is_plain = self.written(written).is_some_and(|ty| ty.is_plain());
                (!is_plain).then_some(Callee::Delegate)
            }
        }
    }

    fn member_call(&self, target: ExprId, name: &str, arguments: &[Argument]) -> Call {
        let ty = self.type_of(target);
        if let Some(ty) = ty.is_none().then(|| self.as_type(target)).flatten() {
            let callee = self.instance_callee(&ty, name, arguments).unwrap_or(Callee::Library);
            return self.resolved(name, Receiver::Static(ty), callee);
        }
        if let Some(method) = self.static_abstract(target, name, arguments) {
            return self.resolved(name, Receiver::Value(target, None), Callee::Method(method));
        }
        let own = ty.as_ref().and_then(|ty| self.instance_callee(ty, name, arguments));
        let mut call = self.resolved(name, Receiver::Value(target, ty.clone()), Callee::Library);
        let in_library = match ty {
            Some(_) => call.library_types.iter().any(|ty| self.library.has_method(ty, name)),
            None => self.library.has_common_method(name),
        };
        call.callee = match own {
            Some(callee) => callee,
            None if in_library => Callee::Library,
            None => match self.extension(target, name, arguments) {
                Some(method) => Callee::Method(method),
                None if ty.is_none() => self.namesakes(name, arguments),
                None => Callee::Library,
            },
        };
        call
    }

    /// The member of an interface that `T.Create()` names, where `T` is a type parameter.
    fn static_abstract(
        &self,
        target: ExprId,
        name: &str,
        arguments: &[Argument],
    ) -> Option<Method> {
        let Expr::Name(ty, _) = &self.member.tree[target].kind else { return None };
        if self.member.bindings.binding(target).is_some()
            || self.scope().parameters.iter().all(|p| p.0 != *ty)
        {
            return None;
        }
        let methods = self.project.methods_named(name, Methods::StaticVirtual);
        self.best(methods.map(|id| (id, None)), None, arguments)
    }

    fn namesakes(&self, name: &str, arguments: &[Argument]) -> Callee {
        let methods = self.project.methods_named(name, Methods::Instance);
        let methods: Vec<_> = methods.take(MAX_NAMESAKES + 1).collect();
        if methods.len() > MAX_NAMESAKES {
            return Callee::Library;
        }
        let by_type = methods.chunk_by(|&a, &b| self.project.owner(a) == self.project.owner(b));
        let fitting: Vec<_> = by_type
            .filter_map(|overloads| {
                self.best(overloads.iter().map(|&id| (id, None)), None, arguments)
            })
            .collect();
        if fitting.is_empty() { Callee::Library } else { Callee::Namesakes(fitting) }
    }

    /// The members with a body that a call of `method` can end up in.
    pub fn implementations(&self, method: &Method, receiver: &Receiver) -> Vec<MemberId> {
        let project = self.project;
        let (member, name) = (project.member(method.member), project.name(method.member));
        let wanted = &project.signature(method.member).parameters;
        let matches = |&id: &MemberId| {
            project.member(id).kind == member.kind && {
                let parameters = &project.signature(id).parameters;
                // A type parameter of the base has another name, or a type, in the override.
                let same = |a: &Name, b: &Name| a == b || b.len() == 1 || b.starts_with('T');
                parameters.len() == wanted.len()
                    && parameters.iter().zip(wanted).all(|(a, b)| {
                        same(&a.ty.name, &b.ty.name)
                            && (a.ty.name != b.ty.name
                                || a.ty.arguments.len() == b.ty.arguments.len())
                    })
            }
        };
        let mut all = vec![method.member];
        let Some(owner) = project.owner(method.member) else { return all };
        let on_base = matches!(receiver, Receiver::Value(target, _) if matches!(self.member.tree[*target].kind, Expr::Base));
        if member.is_virtual && !on_base {
            let lowest = receiver.ty().and_then(|ty| ty.declaration).unwrap_or(owner);
            let is_interface = project.declaration(owner).kind == TypeKind::Interface;
            for &ty in self.descendants(lowest).iter() {
                let own = project.members_named(ty, name).find(matches);
                // A class can take the implementation of its interface from its base.
                let inherited = || {
                    let members = self.members_named(&self.declared_type(ty), name);
                    members.iter().map(|&(id, _)| id).find(matches)
                };
                all.extend(
                    own.or_else(|| is_interface.then(inherited).flatten())
                        .filter(|id| !all.contains(id)),
                );
            }
        } else if member.is_bodiless {
            // The other half of a partial method.
            all.extend(
                project
                    .parts(owner)
                    .into_iter()
                    .flat_map(|ty| project.members_named(ty, name))
                    .filter(matches),
            );
        }
        all.retain(|&id| {
            let member = project.member(id);
            !member.is_bodiless || member.kind == MemberKind::PrimaryConstructor
        });
        all
    }

    pub(crate) fn result_type(&self, id: ExprId) -> Option<Ty> {
        let tree = &self.member.tree;
        let Expr::Call { callee, .. } = tree[id].kind else { return None };
        let call = self.call(id);
        let result = |method: &Method| {
            let written = self.project.signature(method.member).ty.as_ref()?;
            self.resolve(written, &self.scope_of_call(id, method))
        };
        match &call.callee {
            Callee::Method(method) => result(method),
            Callee::Namesakes(methods) => (self.compiled_call_type(id, None))
                .or_else(|| result(&methods[0]).filter(|_| methods.len() == 1)),
            Callee::LocalFunction(function) => self.written(tree[*function].return_type.as_ref()),
            Callee::Delegate => self.delegate(&self.type_of(callee)?)?.1,
            Callee::Library => self.compiled_call_type(id, None).or_else(|| {
                let receiver = call.receiver.ty();
                if call.name == "Invoke" {
                    return self.delegate(receiver?)?.1;
                }
                let written = self.written(self.type_arguments(callee).first());
                self.listed_result(receiver, &call.name, written.as_ref())
            }),
        }
    }

    pub(crate) fn type_arguments(&self, callee: ExprId) -> &[caplint_syntax::TypeRef] {
        match &self.member.tree[callee].kind {
            Expr::Name(_, types) | Expr::Member { type_arguments: types, .. } => types,
            _ => &[],
        }
    }

    /// The type of a lambda's parameter, from the place where the lambda is passed.
    pub(crate) fn lambda_parameter(&self, lambda: ExprId, index: usize) -> Option<Ty> {
        let parent = self.member.bindings.parent(lambda)?;
        let parameter_of = |ty: &Ty| self.delegate(ty)?.0.get(index)?.clone();
        let expected = match &self.member.tree[parent].kind {
            Expr::Assign { target, .. } => self.type_of(*target)?,
            Expr::Call { arguments, .. } | Expr::New { arguments, .. } => {
                let call = self.call(parent);
                let position = arguments.iter().position(|argument| argument.value == lambda);
                let Callee::Method(method) = &call.callee else {
                    let compiled = position.and_then(|_| self.compiled_call_type(parent, position));
                    if let Some(ty) = compiled.and_then(|ty| parameter_of(&ty)) {
                        return Some(ty);
                    }
                    // `items.ForEach(item => …)` and `Parallel.ForEach(items, item => …)`
                    let sequence = match &call.receiver {
                        Receiver::Static(_) => self.type_of(arguments.first()?.value),
                        receiver => receiver.ty().cloned(),
                    };
                    return self.element(&sequence.filter(|_| index == 0)?);
                };
                let parameter =
                    &self.project.signature(method.member).parameters[method.parameters[position?]];
                self.resolve(&parameter.ty, &self.scope_of_call(parent, method))?
            }
            _ => return None,
        };
        parameter_of(&expected)
    }
}
