//! Gives the resolver the types and members of compiled assemblies.
//!
//! Only a resolver [with assemblies](Resolver::with_assemblies) opens one, and only its types have
//! a definition. With any other, everything here finds nothing.

use std::rc::Rc;

use caplint_assembly::read::{Signature, Type};
use caplint_assembly::{self as assembly, Assembly, MethodDef, References, TypeDef, is_described};
use caplint_syntax::TypeRef;
use caplint_syntax::ast::*;
use caplint_syntax::outline::UsingKind;

use crate::inference::Answers;
use crate::library_types::{is_implicitly_imported, keyword};
use crate::overloads::Formal;
use crate::types::{TypeScope, remembered};
use crate::{Receiver, Resolver, Ty, TypeCache};

/// With an unknown receiver, a name that more methods share than this says nothing.
const MAX_NAMESAKES: usize = 24;

/// The assemblies that one member sees, and what has been worked out with them.
pub(crate) struct Assemblies {
    references: References,
    /// Whether to look in the libraries that the bundled table describes, too.
    described: bool,
    cache: TypeCache,
    answers: Rc<Answers>,
}

/// A compiled method that suits the arguments of a call.
pub(crate) struct Candidate<'a> {
    overload: assembly::Overload<'a>,
    signature: Signature,
    owner: Option<Ty>,
    score: i32,
}

/// The compiled methods that suit a call equally well, and better than any other.
struct Best<'a> {
    /// At least one.
    candidates: Vec<Candidate<'a>>,
    /// The type of the receiver, if they are its own methods.
    near: Option<TypeDef<'a>>,
    /// The types lead to them, and not just their name.
    is_sure: bool,
}

impl<'a> Best<'a> {
    fn of(mut all: Vec<Candidate<'a>>, near: Option<TypeDef<'a>>, is_sure: bool) -> Option<Self> {
        let best = all.iter().map(|candidate| candidate.score).max()?;
        all.retain(|candidate| candidate.score == best);
        Some(Self { candidates: all, near, is_sure })
    }
}

impl<'a> Resolver<'a> {
    /// This resolver, reading the assemblies of its file too; `None` if there are none. Without
    /// `described`, those of the libraries that the bundled table describes stay closed.
    pub fn with_assemblies(&self, described: bool) -> Option<Resolver<'_>> {
        let assemblies = self.views[usize::from(described)].get_or_init(|| {
            let file = self.member.id.file;
            let references =
                remembered(&self.cache.references, file, || self.project.references(file));
            let has_any = references.searched(described).next().is_some();
            let (cache, answers) = Default::default();
            has_any.then(|| Box::new(Assemblies { references, described, cache, answers }))
        });
        let assemblies = assemblies.as_deref()?;
        Some(Resolver {
            assemblies: Some(assemblies),
            answers: assemblies.answers.clone(),
            ..Resolver::new(self.project, self.member, self.library, &assemblies.cache)
        })
    }

    /// The compiled methods that an [`Expr::Call`] or an [`Expr::New`] can mean.
    pub fn compiled_callee(&self, id: ExprId) -> Option<assembly::Callee<'a>> {
        self.callee_of(self.best_compiled(id)?)
    }

    /// The getter of a compiled type's property.
    pub fn compiled_getter(&self, target: ExprId, name: &str) -> Option<assembly::Callee<'a>> {
        let types = self.hierarchy(&self.type_of(target)?);
        self.callee_of(self.own_methods(&types, &format!("get_{name}"), &[])?)
    }

    fn callee_of(&self, best: Best<'a>) -> Option<assembly::Callee<'a>> {
        let overloads = best.candidates.into_iter().map(|candidate| candidate.overload).collect();
        Some(assembly::Callee::new(
            &self.assemblies?.references,
            overloads,
            best.near,
            best.is_sure,
        ))
    }

    /// The type of the parameter that takes the argument at a position, or without one that of the
    /// result, if the call is surely of a compiled method.
    pub(crate) fn compiled_call_type(&self, id: ExprId, position: Option<usize>) -> Option<Ty> {
        let best = self.best_compiled(id).filter(|best| best.is_sure)?;
        let Candidate { overload, signature, owner, .. } = &best.candidates[0];
        let convert =
            |ty, own: &[_]| self.convert(overload.method.assembly, ty, owner.as_ref(), own);
        let own = self.method_type_arguments(
            id,
            // A damaged signature can claim any number.
            signature.generic_count.min(u8::MAX.into()) as usize,
            (overload.as_extension, &overload.parameters),
            |index, own| convert(signature.parameters.get(index)?, own),
        );
        let parameter = |position: usize| &signature.parameters[overload.parameters[position]];
        convert(position.map_or(&signature.result, parameter), &own)
    }

    fn best_compiled(&self, id: ExprId) -> Option<Best<'a>> {
        self.assemblies?;
        let (Expr::Call { arguments, .. } | Expr::New { arguments, .. }) =
            &self.member.tree[id].kind
        else {
            return None;
        };
        let call = self.call(id);
        let mut roots = Vec::from_iter(call.receiver.ty().cloned());
        match call.receiver {
            Receiver::New(_) => return self.own_methods(&roots, ".ctor", arguments),
            Receiver::Implicit => {
                let usings = self.project.usings(self.member.id.file);
                let opened = usings.filter_map(|using| match &using.kind {
                    UsingKind::Static(ty) => self.written(Some(ty)),
                    _ => None,
                });
                roots.extend(self.this_type().into_iter().chain(opened));
            }
            _ => {}
        }
        let types: Vec<_> = roots.iter().flat_map(|ty| self.hierarchy(ty).to_vec()).collect();
        self.own_methods(&types, &call.name, arguments).or_else(|| match call.receiver {
            Receiver::Value(value, _) => self.other_methods(value, &types, &call.name, arguments),
            _ => None,
        })
    }

    /// The nearest type that has a method that fits hides the others.
    fn own_methods(&self, types: &[Ty], name: &str, arguments: &[Argument]) -> Option<Best<'a>> {
        let near = types.iter().find_map(|ty| self.definition(ty));
        types.iter().find_map(|owner| {
            let methods = self.definition(owner)?.visible_methods(name);
            let fitting = methods.filter_map(|m| self.candidate(m, Some(owner), None, arguments));
            Best::of(fitting.collect(), near, !owner.is_guess)
        })
    }

    /// Extension methods, and for a receiver of unknown type the methods of any type in scope.
    fn other_methods(
        &self,
        receiver: ExprId,
        types: &[Ty],
        name: &str,
        arguments: &[Argument],
    ) -> Option<Best<'a>> {
        let (Assemblies { references, described, .. }, scope) = (self.assemblies?, self.scope());
        let sees = |namespace: &str| self.sees(namespace, &scope);
        let classes = references.static_classes(*described, &sees);
        let methods = classes.flat_map(|class| class.visible_methods(name));
        let (mut sure, mut unsure) = (Vec::new(), Vec::new());
        for method in methods.filter(|method| method.is_extension()) {
            let list = match self.extends(method, types) {
                Some(true) => &mut sure,
                None => &mut unsure,
                Some(false) => continue,
            };
            list.extend(self.candidate(method, None, Some(receiver), arguments));
        }
        if !sure.is_empty() {
            return Best::of(sure, None, true);
        }
        if types.is_empty() {
            let methods = references.types_in_scope(&sees).flat_map(|ty| ty.visible_methods(name));
            let methods = methods.filter(|method| !method.is_static());
            unsure.extend(methods.filter_map(|m| self.candidate(m, None, None, arguments)));
        }
        (unsure.len() <= MAX_NAMESAKES).then(|| Best::of(unsure, None, false))?
    }

    /// Whether a method extends one of the types; `None` if that cannot be told.
    fn extends(&self, method: MethodDef, types: &[Ty]) -> Option<bool> {
        let name = keyword(method.assembly.short_name(method.signature()?.parameters.first()?));
        let is_sequence = |ty: &Ty| {
            ty.definition.is_none() && (ty.name == "Array" || self.library.is_collection(&ty.name))
        };
        let is_it = |ty: &Ty| {
            matches!(name, "" | "object")
                || ty.name == name
                || name == "IEnumerable" && is_sequence(ty)
        };
        // A type that was not found may derive from anything.
        let are_found = !types.is_empty() && types.iter().all(|ty| ty.definition.is_some());
        if types.iter().any(is_it) { Some(true) } else { are_found.then_some(false) }
    }

    fn candidate(
        &self,
        method: MethodDef<'a>,
        owner: Option<&Ty>,
        extended: Option<ExprId>,
        arguments: &[Argument],
    ) -> Option<Candidate<'a>> {
        let signature = method.signature()?;
        let all = method.parameters(signature.parameters.len());
        let rest = all.len().checked_sub(1).filter(|&last| method.is_params(all[last]));
        let formals = all.iter().enumerate().map(|(index, parameter)| Formal {
            name: parameter.name,
            is_optional: parameter.is_optional,
            is_params: rest == Some(index),
        });
        let ty =
            |index: usize| self.convert(method.assembly, &signature.parameters[index], owner, &[]);
        let (score, parameters) = self.score(formals, ty, extended, arguments)?;
        let overload =
            assembly::Overload { method, as_extension: extended.is_some(), parameters, rest };
        Some(Candidate { overload, signature, owner: owner.cloned(), score })
    }

    fn sees(&self, namespace: &str, scope: &TypeScope) -> bool {
        self.namespace_rank(namespace, scope).is_some()
            || is_described(namespace) && is_implicitly_imported(namespace)
    }

    pub(crate) fn definition(&self, ty: &Ty) -> Option<TypeDef<'a>> {
        self.assemblies?.references.type_of(ty.definition?)
    }

    /// Gives a type that the project does not declare its definition, if an assembly has one.
    pub(crate) fn defined(&self, ty: Ty, written: &TypeRef, scope: &TypeScope) -> Ty {
        let Some(Assemblies { references, described, .. }) = self.assemblies else { return ty };
        if ty.declaration.is_some() || ty.is_plain() {
            return ty;
        }
        let namesakes = references.types_named(*described, &ty.name, ty.arguments.len());
        let is_meant = |ty: &&TypeDef| match (written.qualifier.as_deref(), ty.enclosing()) {
            (Some(qualifier), Some(outer)) => outer.short_name() == qualifier,
            (Some(qualifier), None) => ty.namespace().rsplit('.').next() == Some(qualifier),
            (None, outer) => outer.is_none() && self.sees(ty.namespace(), scope),
        };
        let meant = namesakes.iter().find(is_meant).copied();
        let guess = match namesakes[..] {
            [only] if !is_described(only.namespace()) && !self.library.has_type(&ty.name) => {
                Some(only)
            }
            _ => None,
        };
        let definition = meant.or(guess).and_then(|found| references.key(found));
        Ty { definition, is_guess: meant.is_none() && definition.is_some(), ..ty }
    }

    /// A type in a signature, with the type arguments of `owner` and of a method put in.
    fn convert(
        &self,
        assembly: &Assembly,
        ty: &Type,
        owner: Option<&Ty>,
        own: &[Option<Ty>],
    ) -> Option<Ty> {
        let Assemblies { references, described, .. } = self.assemblies?;
        let (name, inner) = (assembly.short_name(ty), |ty| self.convert(assembly, ty, owner, own));
        let (definition, arguments) = match ty.referent() {
            Type::ClassParameter(index) => return owner?.argument(*index as usize),
            Type::MethodParameter(index) => return own.get(*index as usize)?.clone(),
            Type::Primitive("object") => return None,
            Type::Array(element, _) => (None, vec![inner(element)]),
            // In source too, `int?` counts as `int`.
            Type::Named { arguments, .. } if name == "Nullable" => {
                return inner(arguments.first()?);
            }
            Type::Named { token, arguments, .. } => {
                let is_wanted = *described || !is_described(assembly.namespace(*token));
                let found = is_wanted.then(|| references.resolve_type(assembly, *token)).flatten();
                (found.and_then(|ty| references.key(ty)), arguments.iter().map(inner).collect())
            }
            _ => (None, Vec::new()),
        };
        let is_guess = owner.is_some_and(|owner| owner.is_guess);
        Some(Ty { definition, is_guess, ..Ty::library(keyword(name), arguments) })
    }

    pub(crate) fn compiled_bases(&self, ty: &Ty) -> Vec<Ty> {
        let Some(definition) = self.definition(ty) else { return Vec::new() };
        let assembly = definition.assembly;
        let bases = definition.bases().filter(|base| assembly.short_name(base) != "Object");
        bases.filter_map(|base| self.convert(assembly, &base, Some(ty), &[])).collect()
    }

    /// The type of a field or a property; that of an indexer is under `Item`.
    pub(crate) fn compiled_member_type(&self, ty: &Ty, name: &str) -> Option<Ty> {
        self.assemblies?;
        self.hierarchy(ty).iter().find_map(|owner| {
            let definition = self.definition(owner)?;
            self.convert(definition.assembly, &definition.member_type(name)?, Some(owner), &[])
        })
    }

    /// The types of a delegate's parameters, then that of its result.
    pub(crate) fn compiled_delegate(&self, ty: &Ty) -> Option<Vec<Option<Ty>>> {
        let definition = self.definition(ty)?;
        let invoke = definition.invocation()?;
        let all = invoke.parameters.iter().chain([&invoke.result]);
        Some(all.map(|part| self.convert(definition.assembly, part, Some(ty), &[])).collect())
    }
}
