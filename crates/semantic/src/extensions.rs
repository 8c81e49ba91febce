//! Finds the extension method that a call runs.
//!
//! Generated code can have thousands of one name, and as many calls. Those are filed under the
//! types of their parameters, and a call skips only the ones that an argument's type rules out.

use std::sync::{Arc, Mutex, PoisonError};

use caplint_syntax::Name;
use caplint_syntax::ast::{Argument, ExprId};
use caplint_syntax::outline::{Member, TypeKind};
use rustc_hash::FxHashMap;

use crate::index::{Index, Methods};
use crate::{MemberId, Method, Resolver, Ty};

/// Up to so many methods of one name are all tried.
const MAX_UNFILED: usize = 64;

#[derive(PartialEq, Eq, Hash)]
enum Heading {
    /// The parameter at this position has a type of this name.
    Takes(usize, Name),
    /// It has a library's type, from which other types may derive unseen.
    Library(usize),
    /// It may take any type: it is `object`, a type parameter or a struct with conversions.
    Any(usize),
    /// It has a `params` parameter, so positions tell nothing.
    Variadic,
}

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
        let best = |tried| self.best_extension(tried, receiver, name, arguments);
        let all = || self.project.methods_named(name, Methods::Extension).collect();
        let Some(filed) = self.filed(name) else { return best(all()) };
        let under = |heading| filed.get(&heading).map_or(&[][..], Vec::as_slice);
        let positional = arguments.iter().take_while(|argument| argument.name.is_none());
        let values = [receiver].into_iter().chain(positional.map(|argument| argument.value));
        let left = values.enumerate().filter_map(|(position, value)| {
            let bases = self.hierarchy(&self.type_of(value).filter(|ty| self.tells(position, ty))?);
            let named = bases.iter().map(|ty| Heading::Takes(position, ty.name.clone()));
            let open = [Heading::Library(position), Heading::Any(position), Heading::Variadic];
            Some(named.chain(open).map(under).collect::<Vec<_>>())
        });
        let count = |lists: &[&[MemberId]]| lists.iter().map(|list| list.len()).sum::<usize>();
        let Some(fewest) = left.min_by_key(|lists| count(lists)) else { return best(all()) };
        // A library's type may derive from any other, but a method for a base type is never better
        // than one that fits and extends the receiver's own.
        let own = self.type_of(receiver).map_or(&[][..], |ty| under(Heading::Takes(0, ty.name)));
        let rivals = [own, under(Heading::Any(0)), under(Heading::Variadic)];
        let first = (count(&rivals) < count(&fewest)).then(|| best(rivals.concat())).flatten();
        first.filter(|method| own.contains(&method.member)).or_else(|| best(fewest.concat()))
    }

    fn best_extension(
        &self,
        tried: Vec<MemberId>,
        receiver: ExprId,
        name: &str,
        arguments: &[Argument],
    ) -> Option<Method> {
        let (project, scope) = (self.project, self.scope());
        let is_common = self.library.has_common_method(name);
        let ranked = |id: MemberId| {
            let namespace = &project.declaration(project.owner(id)?).namespace;
            let rank =
                self.namespace_rank(namespace, &scope).or((!is_common).then_some(usize::MAX))?;
            Some((rank, id.file.0.abs_diff(scope.file.0), id))
        };
        let mut candidates: Vec<_> = tried.into_iter().filter_map(ranked).collect();
        candidates.sort_unstable();
        candidates.dedup();
        // A polyfill or an overload of `Where` must not stand in for the library's own.
        candidates.retain(|&(_, _, id)| !is_common || id != self.member.id);
        self.best(candidates.into_iter().map(|(_, _, id)| (id, None)), Some(receiver), arguments)
    }

    /// `None` if the methods of this name are few.
    fn filed(&self, name: &str) -> Option<Arc<Filed>> {
        let project = self.project;
        let all = project.entries(Index::Methods(Methods::Extension), Member::hash_of(name));
        (all.len() > MAX_UNFILED).then(|| {
            let mut known = project.extensions.0.lock().unwrap_or_else(PoisonError::into_inner);
            known.entry(name.into()).or_insert_with(|| self.file(name).into()).clone()
        })
    }

    /// Whether an argument of this type suits none of the project's types but its own bases.
    /// A conversion that the project defines never applies to the receiver.
    fn tells(&self, position: usize, ty: &Ty) -> bool {
        position == 0 || self.kind(ty).is_some_and(|kind| kind != TypeKind::Struct)
    }

    fn file(&self, name: &str) -> Filed {
        let mut filed = Filed::default();
        for id in self.project.methods_named(name, Methods::Extension) {
            let parameters = &self.project.signature(id).parameters;
            if parameters.last().is_some_and(|last| last.is_params) {
                filed.entry(Heading::Variadic).or_default().push(id);
                continue;
            }
            let scope = self.scope_of_member(id, None);
            for (position, parameter) in parameters.iter().enumerate() {
                let mut add = |heading| filed.entry(heading).or_default().push(id);
                match self.resolve(&parameter.ty, &scope) {
                    Some(ty) if ty.declaration.is_none() => {
                        add(Heading::Library(position));
                        add(Heading::Takes(position, ty.name));
                    }
                    Some(ty) if self.tells(position, &ty) => add(Heading::Takes(position, ty.name)),
                    _ => add(Heading::Any(position)),
                }
            }
        }
        filed
    }
}
