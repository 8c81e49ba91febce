//! Finds the closures that a later iteration of their loop may run.
//!
//! ```csharp
//! for (var round = 0; round < 3; round++) { Ticked += () => Show(round); Ticked(); }
//! ```

use std::cell::RefCell;
use std::rc::Rc;

use caplint_analysis::Closure;
use caplint_flow::{Fact, Next, NodeId, Shortcuts, Slot};
use caplint_semantic::{BoundMember, Callee, MemberId};
use caplint_syntax::Name;
use caplint_syntax::ast::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Code, within};
use super::iteration::Iteration;
use super::mutation::whole_place;
use super::needs::Shared;
use crate::hazard;

pub(super) fn find(shared: &Shared, iteration: &Iteration) -> FxHashSet<FunctionId> {
    let (code, analysis, variable) = (shared.code, shared.code.analysis, shared.variable.id);
    let owner = analysis.bindings[variable].function;
    let is_outside = |node: NodeId| {
        let at = analysis.expression(analysis.graph(owner)[node].site);
        at.is_some_and(|id| !iteration.span.contains(analysis.tree[id].span))
    };
    let is_watched = |node| is_outside(node) || hazard::is_watched(analysis, owner, variable, node);
    let mut shortcuts = Shortcuts::new(&is_watched);
    let (mut used, callees) = (FxHashMap::default(), Callees::default());
    let is_rerun = |closure: &Closure| {
        let (mut runs, mut stores) = (false, FxHashSet::default());
        closure.life(analysis).doing(None).search_by(
            Some(&mut shortcuts),
            false,
            |step, is_stale| {
                if is_outside(step.node) {
                    return Next::Prune;
                }
                stores.extend(step.escaped().and_then(|cause| analysis.expression(cause.site)));
                runs = is_stale && step.ran().is_some();
                let writes = analysis.change_at(owner, step.node, variable).is_write();
                let is_local = |slot| matches!(slot, Slot::Variable(_) | Slot::Temporary(_));
                match () {
                    _ if runs => Next::Stop,
                    _ if step.holders().any(|holder| is_local(holder.0)) => {
                        Next::Continue(is_stale || writes)
                    }
                    _ => Next::Prune,
                }
            },
        );
        // The search cannot tell when a closure in a field or a library runs, so names decide.
        let mut holders =
            stores.into_iter().flat_map(|store| holders(code, iteration, &callees, store));
        runs || analysis.is_exhausted()
            || holders.any(|h| {
                *used
                    .entry(h)
                    .or_insert_with_key(|h: &Holder| h.is_used(shared, iteration, &callees))
            })
    };
    let mut closures = analysis.closures(owner, variable);
    closures.retain(is_rerun);
    closures.iter().map(|closure| closure.function).collect()
}

/// What keeps a closure: the `bus` of `bus.Subscribe(…)`, or the left side of `+=`.
#[derive(PartialEq, Eq, Hash)]
struct Holder<'a> {
    name: Name,
    /// The method that it was given the closure by.
    method: Option<&'a str>,
    is_collection: bool,
    /// The part of it that is this iteration's own, as `slots[i]` is.
    own_part: Option<Vec<&'a str>>,
}

/// What an expression stores into, if that is the same in each iteration.
fn holders<'a>(
    code: &Code<'a>,
    iteration: &Iteration,
    callees: &Callees,
    store: ExprId,
) -> Vec<Holder<'a>> {
    let (tree, resolver) = (code.tree, &code.analysis.resolver);
    let method = code.analysis.name_of(store);
    let place = match tree[store].kind {
        Expr::Assign { target, .. } => target,
        Expr::Call { callee, .. } => match tree[callee].kind {
            Expr::Member { target, .. } => target,
            // `Register(…)` stores into one of the fields that its body names.
            _ => {
                let names = callees.names(code, store);
                let fields = names.iter().filter(|name| resolver.named_member(name).is_some());
                let holder = |name| Holder { name, method, is_collection: false, own_part: None };
                return fields.cloned().map(holder).collect();
            }
        },
        _ => return Vec::new(),
    };
    // `Task.Run` and `Task.Delay` have nothing in common.
    let is_object = |&&root: &&ExprId| {
        !iteration.varies(root) && resolver.as_type(root).is_none_or(|ty| ty.declaration.is_some())
    };
    let root = code.names_in(tree[place].span).first().filter(is_object);
    let is_collection = resolver.type_of(place).is_some_and(|ty| resolver.is_unsynchronised(&ty));
    let own_part = iteration.varies(place).then(|| code.spelling(place));
    let holder = |&root| Holder { name: code.name(root).into(), method, is_collection, own_part };
    root.map(holder).into_iter().collect()
}

impl Holder<'_> {
    /// Whether the loop calls it, calls another of its methods, runs through it, passes it on, or
    /// calls a helper that names it.
    fn is_used(&self, shared: &Shared, iteration: &Iteration, callees: &Callees) -> bool {
        let (code, analysis) = (shared.code, shared.code.analysis);
        let (tree, bindings, member) = (code.tree, analysis.bindings, analysis.resolver.member);
        let only_stores = |callee: ExprId| {
            let is_own =
                self.own_part.as_ref().is_some_and(|part| code.spelling(callee).starts_with(part));
            is_own
                || analysis.name_of(callee).is_some_and(|method| {
                    let is_plain = analysis.facts_by_name(method).has(Fact::Mutates)
                        || method.starts_with("Contains");
                    Some(method) == self.method || (self.is_collection && is_plain)
                })
        };
        let uses = |name: ExprId| {
            let (place, is_holder) = (whole_place(member, name), code.name(name) == self.name);
            match (member.call_of(place), bindings.parent(place).map(|id| &tree[id].kind)) {
                (Some(_), _) if only_stores(place) => false,
                (Some(call), _) => {
                    is_holder || (place == name && callees.names(code, call).contains(&self.name))
                }
                (None, Some(&Expr::Call { callee, .. })) => {
                    is_holder && place == name && !only_stores(callee)
                }
                (None, _) => {
                    is_holder
                        && matches!(bindings.statement(name).map(|id| &tree[id].kind),
                    Some(&Stmt::Foreach { source, .. }) if source == place)
                }
            }
        };
        let is_in_closure = |name: ExprId| {
            let captures = code.function_at(tree[name].span).map(|id| bindings.captures(id));
            captures.is_some_and(|all| all.iter().any(|one| one.variable == shared.variable.id))
        };
        code.names_in(iteration.span).iter().any(|&name| uses(name) && !is_in_closure(name))
    }
}

/// The names in each method that has been asked about.
#[derive(Default)]
struct Callees(RefCell<FxHashMap<MemberId, Rc<[Name]>>>);

impl Callees {
    /// The names in the method or local function that a call runs.
    fn names(&self, code: &Code, call: ExprId) -> Rc<[Name]> {
        let resolver = &code.analysis.resolver;
        let name = |expression: &Expression| match &expression.kind {
            Expr::Name(name, _) | Expr::Member { name, .. } => Some(name.clone()),
            _ => None,
        };
        match &resolver.call(call).callee {
            Callee::Method(method) => {
                let read = || {
                    let member = BoundMember::new(resolver.project, method.member);
                    member
                        .iter()
                        .flat_map(|member| &member.tree.expressions)
                        .filter_map(name)
                        .collect()
                };
                self.0.borrow_mut().entry(method.member).or_insert_with(read).clone()
            }
            Callee::LocalFunction(function) => {
                let words = within(&code.words.words, code.tree[*function].span, |word| word.start);
                words.iter().map(|word| word.of(code.text).trim_start_matches('@').into()).collect()
            }
            _ => Rc::default(),
        }
    }
}
