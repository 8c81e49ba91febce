//! What each closure needs from the functions around it, given what its own code mentions.

use std::collections::BTreeSet;
use std::hash::Hash;

use caplint_syntax::Name;
use caplint_syntax::ast::{ExprId, FunctionId};
use rustc_hash::FxHashSet;

use crate::{Bindings, Resolver, VariableId};

/// A variable of an enclosing function that a closure needs.
#[derive(Clone, Copy, Debug)]
pub struct Capture<V = VariableId> {
    pub variable: V,
    /// The first mention in the closure, or with none there, in a local function that it calls.
    pub first_use: ExprId,
}

impl Bindings {
    /// The captures of each function of the tree. A function captures what it mentions, and what its inner
    /// functions and the local functions that it names capture, unless it is the variable's `home`.
    ///
    /// `references` tell who names which local function.
    pub fn find_captures<V: Copy + Eq + Hash>(
        &self,
        mentions: impl IntoIterator<Item = (FunctionId, Capture<V>)>,
        references: &[(FunctionId, FunctionId)],
        home: impl Fn(V) -> FunctionId,
    ) -> Vec<Vec<Capture<V>>> {
        let mut captures = vec![Vec::new(); self.function_count()];
        let mut known = FxHashSet::default();
        // Tells whether the function lacked the capture.
        let mut add = |captures: &mut [Vec<_>], mut function, capture: Capture<V>| {
            let (home, before) = (home(capture.variable), known.len());
            while let Some(outer) = self.enclosing(function)
                && function != home
                && known.insert((function, capture.variable))
            {
                captures[function.index()].push(capture);
                function = outer;
            }
            known.len() > before
        };
        for (function, capture) in mentions {
            add(&mut captures, function, capture);
        }
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &(function, named) in references.iter().rev() {
                for capture in captures[named.index()].clone() {
                    changed |= add(&mut captures, function, capture);
                }
            }
        }
        captures
    }
}

impl Resolver<'_> {
    /// For each function of the tree, the captured variables that it names, which is what its author can see. The
    /// parameters of a primary constructor count, although they are reached through `this`.
    pub fn named_captures(&self) -> Vec<BTreeSet<&Name>> {
        let (tree, bindings) = (&self.member.tree, &self.member.bindings);
        let mut primary: Vec<_> =
            self.primary_parameters().map(|(name, id)| (tree[id].span, name)).collect();
        primary.sort_unstable();
        let named = |id: FunctionId| {
            let span = tree[id].span;
            let own =
                bindings.captures(id).iter().filter(|own| span.contains(tree[own.first_use].span));
            let variables = own.map(|own| &bindings[own.variable].name).filter(|name| *name != "_");
            let rest = &primary[primary.partition_point(|mention| mention.0.start < span.start)..];
            let parameters = rest
                .iter()
                .take_while(|mention| tree[id].kind.is_closure() && span.contains(mention.0));
            variables.chain(parameters.map(|mention| mention.1)).collect()
        };
        (0..tree.functions.len() as u32).map(FunctionId).map(named).collect()
    }
}
