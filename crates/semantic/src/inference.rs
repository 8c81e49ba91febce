//! The types of a member's expressions, worked out on demand from the source, from the table of
//! library types and, for a resolver with assemblies, from metadata.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use caplint_syntax::ast::*;
use caplint_syntax::outline::MemberKind;
use caplint_syntax::{ParseError, TypeRef};
use rustc_hash::FxHashMap;

use crate::metadata::Assemblies;
use crate::types::TypeScope;
use crate::{Bindings, Call, MemberId, Project, Ty, TypeCache, VariableId, VariableKind};

/// What is known of code outside the project. It decides between a project's name and a library's.
pub trait Library {
    fn has_type(&self, name: &str) -> bool;
    fn has_method(&self, ty: &str, name: &str) -> bool;
    /// Whether a call of this name on a value of unknown type is most likely the library's.
    fn has_common_method(&self, name: &str) -> bool;
    fn is_collection(&self, ty: &str) -> bool;
    /// Whether it is a collection that is not safe to change from several threads.
    fn is_unsynchronised(&self, ty: &str) -> bool;
}

/// A member, parsed and bound.
#[derive(Debug)]
pub struct BoundMember {
    pub id: MemberId,
    pub tree: Tree,
    pub bindings: Bindings,
}

impl BoundMember {
    pub fn new(project: &Project, id: MemberId) -> Result<Self, ParseError> {
        let tree = project.parse(id)?;
        Ok(Self { id, bindings: Bindings::new(&tree, project), tree })
    }

    /// The call of which an expression is the callee.
    pub fn call_of(&self, id: ExprId) -> Option<ExprId> {
        let parent = self.bindings.parent(id)?;
        matches!(self.tree[parent].kind, Expr::Call { callee, .. } if callee == id)
            .then_some(parent)
    }
}

/// Answers questions about the types and callees in one member, and remembers the answers.
pub struct Resolver<'a> {
    pub project: &'a Project,
    pub member: &'a BoundMember,
    pub library: &'a dyn Library,
    pub cache: &'a TypeCache,
    pub(crate) assemblies: Option<&'a Assemblies>,
    pub(crate) answers: Rc<Answers>,
    /// What [`Self::with_assemblies`] reads, without and with the described libraries.
    pub(crate) views: [OnceCell<Option<Box<Assemblies>>>; 2],
}

#[derive(Default)]
pub(crate) struct Answers {
    types: RefCell<FxHashMap<ExprId, Option<Ty>>>,
    pub calls: RefCell<FxHashMap<ExprId, Rc<Call>>>,
    /// They hold only if a lambda goes to the overload that is being tried.
    is_trial: bool,
}

impl<'a> Resolver<'a> {
    pub fn new(
        project: &'a Project,
        member: &'a BoundMember,
        library: &'a dyn Library,
        cache: &'a TypeCache,
    ) -> Self {
        Self {
            project,
            member,
            library,
            cache,
            assemblies: None,
            answers: Rc::default(),
            views: Default::default(),
        }
    }

    pub(crate) fn scope(&self) -> TypeScope {
        self.scope_of_member(self.member.id, None)
    }

    /// A type as it is written in this member.
    pub fn written(&self, ty: Option<&TypeRef>) -> Option<Ty> {
        self.resolve(ty?, &self.scope())
    }

    pub fn this_type(&self) -> Option<Ty> {
        self.project.owner(self.member.id).map(|owner| self.declared_type(owner))
    }

    pub(crate) fn base_type(&self) -> Option<Ty> {
        let this = self.this_type()?;
        self.hierarchy(&this)
            .iter()
            .find(|&ty| {
                (&ty.name, ty.arguments.len()) != (&this.name, this.arguments.len())
                    && !self.is_interface(ty)
            })
            .cloned()
    }

    pub fn type_of(&self, id: ExprId) -> Option<Ty> {
        if let Some(known) = self.answers.types.borrow().get(&id) {
            return known.clone();
        }
        // Broken code can define a variable by itself: `var x = x.Next;`
        self.answers.types.borrow_mut().insert(id, None);
        let ty = self.infer(id);
        self.answers.types.borrow_mut().insert(id, ty.clone());
        ty
    }

    /// The type of an expression in a function, if that has parameters of these types. A trial
    /// starts no other, which keeps nested lambdas from taking exponential time.
    pub(crate) fn type_given(
        &self,
        id: ExprId,
        function: &Function,
        parameters: &[Option<Ty>],
    ) -> Option<Ty> {
        if self.answers.is_trial {
            return None;
        }
        let declarations = function.parameters.iter().map(|parameter| parameter.declaration);
        let is_implicit = |id: ExprId| matches!(self.member.tree[id].kind, Expr::Declare(_, None));
        let given = declarations.zip(parameters.iter().cloned()).filter(|pair| is_implicit(pair.0));
        let types = RefCell::new(FxHashMap::from_iter(given));
        let answers = Rc::new(Answers { types, is_trial: true, ..Answers::default() });
        Resolver { answers, views: Default::default(), ..*self }.type_of(id)
    }

    pub fn type_of_variable(&self, variable: VariableId) -> Option<Ty> {
        self.type_of(self.member.bindings[variable].declaration)
    }

    fn infer(&self, id: ExprId) -> Option<Ty> {
        let plain = |name| Some(Ty::library(name, Vec::new()));
        match &self.member.tree[id].kind {
            Expr::Declare(_, Some(ty)) | Expr::Cast(Some(ty), _) => self.written(Some(ty)),
            Expr::Declare(_, None) => self.inferred_variable(self.member.bindings.variable(id)?),
            Expr::Name(name, _) => match self.member.bindings.variable(id) {
                Some(variable) => self.type_of_variable(variable),
                None => match self.named_member(name) {
                    Some((member, owner)) => self.type_of_member(member, &owner, name),
                    None => self.compiled_member_type(&self.this_type()?, name),
                },
            },
            Expr::This => self.this_type(),
            Expr::Base => self.base_type(),
            Expr::Literal(Literal::Bool(_)) | Expr::Not(_) | Expr::Is(..) => plain("bool"),
            Expr::Literal(Literal::Integer(_)) => plain("int"),
            Expr::Literal(Literal::Real) => plain("double"),
            Expr::Literal(Literal::Char) => plain("char"),
            Expr::Literal(Literal::String) | Expr::Interpolated(_) | Expr::NameOf(_) => {
                plain("string")
            }
            Expr::Member { target, name, .. } => {
                let target = self.type_of(*target).or_else(|| self.as_type(*target))?;
                match self.data_member(&target, name) {
                    Some((member, owner)) => self.type_of_member(member, &owner, name),
                    None => self.compiled_member_type(&target, name).or_else(|| {
                        self.hierarchy(&target).iter().find_map(|ty| self.listed_property(ty, name))
                    }),
                }
            }
            Expr::Index { target, .. } => {
                let target = self.type_of(*target)?;
                match self.data_member(&target, "this") {
                    Some((member, owner)) => self.type_of_member(member, &owner, "this"),
                    None => self
                        .compiled_member_type(&target, "Item")
                        .or_else(|| target.arguments.last()?.clone()),
                }
            }
            Expr::Call { .. } => self.result_type(id),
            Expr::New { ty: None, .. } => self.target_type(id),
            Expr::Collection { ty: None, items, .. } => {
                Some(Ty::library("Array", vec![items.first().and_then(|&item| self.type_of(item))]))
            }
            Expr::New { ty, .. } | Expr::Collection { ty, .. } => self.written(ty.as_ref()),
            Expr::Tuple(parts) => Some(Ty::library(
                "ValueTuple",
                parts.iter().map(|p| self.type_of(p.value)).collect(),
            )),
            Expr::Await(task) => self
                .type_of(*task)
                .filter(|ty| ty.is_task() || ty.definition.is_some())?
                .argument(0),
            Expr::Assign { target: inner, .. }
            | Expr::Step { target: inner, .. }
            | Expr::With { value: inner, .. }
            | Expr::Ref(inner) => self.type_of(*inner),
            Expr::Conditional { then, otherwise, .. } => {
                self.type_of(*then).or_else(|| self.type_of(*otherwise))
            }
            Expr::Binary { operator, left, right } => match operator.as_str() {
                "??" => self.type_of(*left).or_else(|| self.type_of(*right)),
                "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => plain("bool"),
                _ => self.type_of(*left).filter(|ty| ty.is_number() || ty.name == "string"),
            },
            _ => None,
        }
    }

    fn inferred_variable(&self, id: VariableId) -> Option<Ty> {
        let variable = &self.member.bindings[id];
        match variable.kind {
            VariableKind::Foreach => self.element(&self.type_of(variable.value?)?),
            VariableKind::Parameter(_) => {
                let parameters = &self.member.tree[variable.function].parameters;
                let index =
                    parameters.iter().position(|p| p.declaration == variable.declaration)?;
                self.lambda_parameter(self.member.bindings.lambda(variable.function)?, index)
            }
            _ => self.type_of(variable.value?),
        }
    }

    /// The type that the place of `new(…)` gives it.
    fn target_type(&self, id: ExprId) -> Option<Ty> {
        let BoundMember { tree, bindings, .. } = self.member;
        if let Some(parent) = bindings.parent(id) {
            return match tree[parent].kind {
                Expr::Assign { target, .. } => self.type_of(target),
                _ => None,
            };
        }
        if let Some(Stmt::Local { variables, .. }) = bindings.statement(id).map(|s| &tree[s].kind) {
            return self.type_of(variables.first()?.0);
        }
        let returns = |&function: &FunctionId| bindings.returned(function).contains(&id);
        self.written(tree[tree.roots.iter().copied().find(returns)?].return_type.as_ref())
    }

    pub(crate) fn element(&self, collection: &Ty) -> Option<Ty> {
        let bases = self.hierarchy(collection);
        let is_sequence = |ty: &&Ty| {
            ty.declaration.is_none() && (ty.definition.is_none() || ty.name == "IEnumerable")
        };
        bases.iter().filter(is_sequence).find_map(Ty::library_element)
    }

    /// The field, property or event that a bare name stands for.
    pub fn named_member(&self, name: &str) -> Option<(MemberId, Ty)> {
        let mut types = self.project.nesting(self.project.owner(self.member.id));
        types.find_map(|ty| self.data_member(&self.declared_type(ty), name))
    }

    /// A member that has a value. For a primary constructor's parameter, that constructor.
    pub fn data_member(&self, ty: &Ty, name: &str) -> Option<(MemberId, Ty)> {
        let has_value = |id: MemberId| match self.project.member(id).kind {
            MemberKind::PrimaryConstructor => self.project.name(id) != name,
            MemberKind::Method | MemberKind::Constructor | MemberKind::Invoke => false,
            _ => true,
        };
        self.members_named(ty, name).iter().find(|member| has_value(member.0)).cloned()
    }

    fn type_of_member(&self, member: MemberId, owner: &Ty, name: &str) -> Option<Ty> {
        let signature = self.project.signature(member);
        let written = match self.project.member(member).kind {
            MemberKind::PrimaryConstructor => {
                &signature.parameters.iter().find(|p| p.name == name)?.ty
            }
            _ => signature.ty.as_ref()?,
        };
        self.resolve(written, &self.scope_of_member(member, Some(owner)))
    }

    /// The type that an expression names, as `Task` does in `Task.Run(…)`.
    pub fn as_type(&self, id: ExprId) -> Option<Ty> {
        let tree = &self.member.tree;
        let is_free = |id: ExprId| match &tree[id].kind {
            Expr::Name(name, _) => {
                self.member.bindings.binding(id).is_none() && self.named_member(name).is_none()
            }
            _ => false,
        };
        let (name, arguments, qualifier) = match &tree[id].kind {
            Expr::Name(name, arguments) if is_free(id) => (name, arguments, None),
            Expr::Member { target, name, type_arguments, .. } => {
                let chain = std::iter::successors(Some(*target), |&id| match tree[id].kind {
                    Expr::Member { target, .. } => Some(target),
                    _ => None,
                });
                chain.take(8).last().filter(|&first| is_free(first))?;
                let (Expr::Name(before, _) | Expr::Member { name: before, .. }) =
                    &tree[*target].kind
                else {
                    return None;
                };
                (name, type_arguments, Some(before.clone()))
            }
            _ => return None,
        };
        let written = TypeRef { qualifier, ..TypeRef::generic(name, arguments.clone()) };
        let ty = self.written(Some(&written))?;
        // In `settings.Hub`, a type `Hub` of some other namespace is not meant.
        let is_compiled = ty.definition.is_some() && !(ty.is_guess && written.qualifier.is_some());
        let is_library = is_compiled || ty.is_plain() || self.library.has_type(&ty.name);
        (ty.declaration.is_some() || is_library).then_some(ty)
    }

    /// The parameter types and result of a delegate type.
    pub(crate) fn delegate(&self, ty: &Ty) -> Option<(Vec<Option<Ty>>, Option<Ty>)> {
        let Some(id) = ty.declaration else {
            let inner = if ty.name == "Expression" { ty.argument(0)? } else { ty.clone() };
            if inner.declaration.is_some() {
                return self.delegate(&inner);
            }
            let mut parameters =
                self.listed_delegate(&inner).or_else(|| self.compiled_delegate(&inner))?;
            let result = parameters.pop()?;
            return Some((parameters, result));
        };
        let invoke = self
            .project
            .members(id)
            .find(|&m| self.project.member(m).kind == MemberKind::Invoke)?;
        let (signature, scope) = (self.project.signature(invoke), self.scope_of_type(id, Some(ty)));
        let parameters = signature.parameters.iter().map(|p| self.resolve(&p.ty, &scope)).collect();
        Some((parameters, signature.ty.as_ref().and_then(|ty| self.resolve(ty, &scope))))
    }

    pub fn is_delegate(&self, ty: &Ty) -> bool {
        self.delegate(ty).is_some()
    }
}
