//! Which entry of the bundled tables is the one for a call, and how sure that is.

use caplint_flow::*;
use caplint_semantic::{Call, Callee, Receiver, VariableKind};
use caplint_syntax::Name;
use caplint_syntax::ast::*;

use crate::Analysis;
use crate::library::table_name;

/// A chain of calls is followed back this far.
const MAX_LINKS: usize = 24;

impl Analysis<'_> {
    /// The entry for a call. Only one for the receiver's own type, or for any type, is certain.
    pub(crate) fn listing(&self, call: &Call, with_runtime: bool) -> Option<(Entry, Confidence)> {
        let (table, name) = (Table::bundled(), table_name(call));
        let runtime = Some(Table::runtime()).filter(|_| with_runtime);
        let named = |types: &[Name]| {
            let listed = |table: &Table| types.iter().find_map(|ty| table.naming(ty, name));
            listed(table).or_else(|| listed(runtime?))
        };
        let certain = |entry: Option<Entry>| Some((entry?, Confidence::Certain));
        let likely = |entry: Option<Entry>| Some((entry?, Confidence::Likely));
        let unnamed = || call.library_types.iter().find_map(|ty| table.of_type(ty, name));
        let lent = || table.lent(name, |namespace| self.resolver.sees_namespace(namespace));
        let of_any_type = || match table.of_any_type(name) {
            entry if table.is_foreign(name) && lent().is_empty() => likely(entry),
            entry => certain(entry),
        };
        if let Some(own) = certain(named(&call.library_types)) {
            return Some(own);
        }
        // The project may declare a library's type itself, with no bodies.
        let namesake = || likely(table.of_type(&call.receiver.ty()?.name, name));
        let target = match call.receiver {
            Receiver::New(_) => return certain(unnamed()).or_else(namesake),
            Receiver::Static(_) => {
                return certain(unnamed()).or_else(namesake).or_else(of_any_type);
            }
            Receiver::Implicit => None,
            Receiver::Value(target, _) => Some(target),
        };
        let untyped = target
            .filter(|&target| call.receiver.ty().is_none() || self.configured_by(target).is_some());
        let related = untyped.and_then(|target| named(&self.related_types(target)));
        likely(related.filter(|_| related != table.of_any_type(name)))
            // The `Select` of `text.Select(…)` is not among "every method" of a string.
            .or_else(of_any_type)
            .or_else(|| certain(unnamed()))
            .or_else(namesake)
            .or_else(|| likely(Entry::agreed(&lent()).or_else(|| runtime?.of_any_type(name))))
    }

    /// Whether the tables have an entry that is more than a guess.
    pub(crate) fn has_entry(&self, call: &Call, role: Role) -> bool {
        let is_for_any_type = || {
            !matches!(call.receiver, Receiver::New(_))
                && Table::bundled().of_any_type(&call.name).is_some()
        };
        self.listing(call, role != Role::Receiver)
            .is_some_and(|(_, confidence)| confidence == Confidence::Certain || is_for_any_type())
    }

    /// The types whose methods a value of unknown type is likely to have, the likeliest first.
    ///
    /// A chain such as `Policy.Handle<T>().Retry(…)` stays within the library that it starts in,
    /// and a member is often named for its type: `window.Dispatcher`, `AnsiConsole.Status()`.
    fn related_types(&self, mut id: ExprId) -> Vec<Name> {
        let mut types = Vec::new();
        for _ in 0..MAX_LINKS {
            id = self.configured_by(id).unwrap_or(id);
            if let Some(ty) = self.resolver.type_of(id).or_else(|| self.resolver.as_type(id)) {
                types.extend(self.resolver.library_types(&ty));
                break;
            }
            let earlier = match (&self.tree[id].kind, self.bindings.variable(id)) {
                (_, Some(variable)) => {
                    let variable = &self.bindings[variable];
                    variable.value.filter(|_| variable.kind == VariableKind::Local)
                }
                (Expr::Name(name, _), _) => {
                    types.push(name.clone());
                    None
                }
                (Expr::Member { target, name, .. }, _) => {
                    types.push(name.clone());
                    Some(*target)
                }
                (Expr::Call { .. }, _) => {
                    let call = self.resolver.call(id);
                    types.push(call.name.clone());
                    match call.receiver {
                        _ if leaves_library(&call) => None,
                        Receiver::Value(target, None) => Some(target),
                        _ => {
                            types.extend(call.library_types.iter().cloned());
                            None
                        }
                    }
                }
                _ => None,
            };
            let Some(earlier) = earlier else { break };
            id = earlier;
        }
        types
    }

    /// The call that gives a lambda's parameter a builder of its library, and not an element or a
    /// result: `model.Entity<Order>(order => order.HasKey(…))`.
    fn configured_by(&self, id: ExprId) -> Option<ExprId> {
        let variable = &self.bindings[self.bindings.variable(id)?];
        let (VariableKind::Parameter(_), Expr::Declare(_, None)) =
            (variable.kind, &self.tree[variable.declaration].kind)
        else {
            return None;
        };
        let outer = self.bindings.parent(self.bindings.lambda(variable.function)?)?;
        let (table, call) = (Table::bundled(), self.resolver.call(outer));
        let is_operator = table.of_any_type(&call.name).is_some() && !table.is_foreign(&call.name)
            || !table.lent(&call.name, |_| false).is_empty();
        let is_library_call = matches!(self.tree[outer].kind, Expr::Call { .. })
            && !matches!(call.callee, Callee::Method(_))
            && self.resolver.type_of(outer).is_none();
        (is_library_call && !is_operator).then_some(outer)
    }
}

/// Whether the call gives an element or a collection, as `First` and `ToLookup` do.
fn leaves_library(call: &Call) -> bool {
    let behaviour = Table::bundled().of_any_type(&call.name).and_then(|entry| entry.usual);
    matches!(behaviour, Some(Behaviour::Picks | Behaviour::Collects))
}
