//! Lets the many closures of one function share the work of passing code that leaves them alone.
//!
//! A thousand closures that are added to one list are in the same state from there on. The first
//! to cross the rest of the loop notes where something next happens, and the others jump there.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use crate::life::State;
use crate::*;

/// A node with more next stops than this is a stop itself.
const MAX_STOPS: usize = 4;

type Stops = SmallVec<[NodeId; 2]>;

/// A state, without its causes.
type Signature = (Vec<(Slot, Shape, Confidence)>, Option<Confidence>, Known);

/// It serves one graph, one kind of visitor, and lives that take no account of [`Work`].
pub struct Shortcuts<'a> {
    /// The nodes that the visitor must see, even if nothing happens to the closure there.
    watched: &'a dyn Fn(NodeId) -> bool,
    known: FxHashMap<Signature, FxHashMap<NodeId, Stops>>,
}

impl<'a> Shortcuts<'a> {
    pub fn new(watched: &'a dyn Fn(NodeId) -> bool) -> Self {
        Self { watched, known: FxHashMap::default() }
    }

    /// The first nodes from `first` on at which something happens to a closure in this state.
    pub(crate) fn stops(&mut self, life: &Life, first: NodeId, state: &State) -> Stops {
        if state.holders.iter().any(|holder| matches!(holder.slot, Slot::Temporary(_))) {
            return smallvec![first];
        }
        let own = signature(state);
        let known = self.known.entry(own.clone()).or_default();
        let mut pending = vec![(first, false)];
        while let Some((id, is_quiet)) = pending.pop() {
            let successors = &life.graph[id].successors;
            if is_quiet {
                let mut stops: Stops =
                    successors.iter().flat_map(|next| known[next].iter().copied()).collect();
                stops.sort_unstable();
                stops.dedup();
                known.insert(id, if stops.len() > MAX_STOPS { smallvec![id] } else { stops });
            } else if let Entry::Vacant(entry) = known.entry(id) {
                if (self.watched)(id) || is_eventful(life, id, state, &own) {
                    entry.insert(smallvec![id]);
                } else {
                    pending.push((id, true));
                    pending.extend(successors.iter().map(|&next| (next, false)));
                }
            }
        }
        known[&first].clone()
    }
}

fn signature(state: &State) -> Signature {
    let holders =
        state.holders.iter().map(|held| (held.slot, held.shape, held.cause.why.confidence));
    (holders.collect(), state.started.as_ref().map(|cause| cause.why.confidence), state.known)
}

fn is_eventful(life: &Life, id: NodeId, state: &State, before: &Signature) -> bool {
    let node = &life.graph[id];
    // What these do depends on more than the signature.
    let is_particular = match node.instruction {
        Instruction::Exit => true,
        Instruction::Store { into, how: Storing::Replace, .. } => {
            state.holders.iter().any(|held| held.slot == into)
        }
        _ => false,
    };
    is_particular
        || node.successors.iter().any(|&next| next <= id)
        || life
            .step(id, state.clone())
            .is_none_or(|step| !step.events.is_empty() || signature(&step.state) != *before)
}
