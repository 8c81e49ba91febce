//! The variables that each closure names, which is what its author can see of its captures.

use std::collections::BTreeSet;

use caplint_semantic::{Resolver, VariableKind};
use caplint_syntax::Name;

/// For each function of the tree, the locals and parameters that are declared outside it and named
/// inside it. The parameters of a primary constructor count, although they are reached through `this`.
pub fn named_captures(resolver: &Resolver) -> Vec<BTreeSet<Name>> {
    let (tree, bindings) = (&resolver.member.tree, &resolver.member.bindings);
    let mut captures = vec![BTreeSet::new(); tree.functions.len()];
    for variable in
        bindings.variables.iter().filter(|v| v.kind != VariableKind::Const && v.name != "_")
    {
        for mention in &variable.uses {
            let outward = bindings.outward(mention.function);
            for function in outward.take_while(|&function| function != variable.function) {
                captures[function.index()].insert(variable.name.clone());
            }
        }
    }
    for (name, id) in resolver.primary_parameters() {
        for (function, captures) in tree.functions.iter().zip(&mut captures) {
            if function.kind.is_closure() && function.span.contains(tree[id].span) {
                captures.insert(name.clone());
            }
        }
    }
    captures
}
