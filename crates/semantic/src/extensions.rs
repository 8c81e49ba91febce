//! Finds the extension method that a call runs.
//!
//! Generated code can have thousands of one name, and as many calls. Those are filed under what
//! can tell them apart, and a call tries the nearest few under each heading that suits it.

use std::sync::{Arc, Mutex, PoisonError};

use caplint_syntax::Name;
use caplint_syntax::ast::{Argument, ExprId};
use caplint_syntax::outline::{Member, UsingKind};
use rustc_hash::FxHashMap;

use crate::index::{Index, Methods};
use crate::{FileId, MemberId, Method, Project, Resolver};

/// Up to so many methods of one name are all tried.
const MAX_UNFILED: usize = 256;
/// So many are tried under one heading.
const MAX_TRIED: usize = 48;

#[derive(PartialEq, Eq, Hash)]
enum Heading {
    /// The number of its parameters.
    Arity(usize),
    /// The type of one of its parameters.
    Takes(Name),
    /// It extends a type parameter.
    Generic,
    /// The last word of its namespace.
    Namespace(Name),
}

/// The methods under each heading, in order.
type Filed = FxHashMap<Heading, Vec<MemberId>>;

/// The names that have been filed so far, for one state of a project.
#[derive(Default)]
pub(crate) struct Extensions(Mutex<FxHashMap<Name, Arc<Filed>>>);

impl Resolver<'_> {
    pub(crate) fn extension(
        &self,
        receiver: ExprId,
        name: &str,
        arguments: &[Argument],
    ) -> Option<Method> {
        let project = self.project;
        let scope = self.scope();
        let is_common = self.library.has_common_method(name);
        let mut candidates: Vec<_> = (self
            .extensions_to_try(receiver, name, arguments)
            .into_iter())
        .filter_map(|id| {
            let namespace = &project.declaration(project.owner(id)?).namespace;
            let rank =
                self.namespace_rank(namespace, &scope).or((!is_common).then_some(usize::MAX))?;
            Some((rank, id.file.0.abs_diff(scope.file.0), id))
        })
        .collect();
        candidates.sort_unstable();
        candidates.dedup();
        // A polyfill or an overload of `Where` must not stand in for the library's own.
        candidates.retain(|&(_, _, id)| !is_common || id != self.member.id);
        self.best(candidates.into_iter().map(|(_, _, id)| (id, None)), Some(receiver), arguments)
    }

    fn extensions_to_try(
        &self,
        receiver: ExprId,
        name: &str,
        arguments: &[Argument],
    ) -> Vec<MemberId> {
        let (project, id) = (self.project, self.member.id);
        let all = project.entries(Index::Methods(Methods::Extension), Member::hash_of(name));
        if all.len() <= MAX_UNFILED {
            return project.methods_named(name, Methods::Extension).collect();
        }
        let mut headings = vec![Heading::Arity(arguments.len() + 1), Heading::Generic];
        let values = arguments.iter().map(|argument| argument.value).chain([receiver]);
        for ty in values.filter_map(|value| self.type_of(value)) {
            headings.extend(self.hierarchy(&ty).iter().map(|ty| Heading::Takes(ty.name.clone())));
        }
        let own = project.owner(id).map_or("", |owner| &project.declaration(owner).namespace);
        let imported = project.usings(id.file).filter_map(|using| match &using.kind {
            UsingKind::Namespace(name) => Some(last_word(name)),
            _ => None,
        });
        let in_view = own.split('.').chain([""]).chain(imported);
        headings.extend(in_view.map(|word| Heading::Namespace(word.into())));
        let filed = project.extensions.filed(project, name);
        let lists = headings.iter().filter_map(|heading| filed.get(heading));
        lists.flat_map(|list| nearest(list, id.file)).copied().collect()
    }
}

impl Extensions {
    fn filed(&self, project: &Project, name: &str) -> Arc<Filed> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(name.into()).or_insert_with(|| file(project, name).into()).clone()
    }
}

fn file(project: &Project, name: &str) -> Filed {
    let mut filed = Filed::default();
    for id in project.methods_named(name, Methods::Extension) {
        let (signature, owner) = (project.signature(id), project.owner(id));
        let namespace = owner.map_or("", |owner| &project.declaration(owner).namespace);
        let types = signature.parameters.iter().map(|parameter| &parameter.ty.name);
        let is_generic =
            types.clone().next().is_some_and(|ty| signature.type_parameters.contains(ty));
        let headings = types
            .map(|ty| Heading::Takes(ty.clone()))
            .chain(is_generic.then_some(Heading::Generic))
            .chain([
                Heading::Arity(signature.parameters.len()),
                Heading::Namespace(last_word(namespace).into()),
            ]);
        headings.for_each(|heading| filed.entry(heading).or_default().push(id));
    }
    filed
}

fn last_word(namespace: &str) -> &str {
    namespace.rsplit('.').next().unwrap_or(namespace)
}

fn nearest(list: &[MemberId], file: FileId) -> &[MemberId] {
    let middle = list.partition_point(|id| id.file < file);
    let end = list.len().min(middle.saturating_sub(MAX_TRIED / 2) + MAX_TRIED);
    &list[end.saturating_sub(MAX_TRIED)..end]
}
