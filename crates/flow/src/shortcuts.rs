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
        // The quiet nodes of one loop lead to each other, and so have the same stops. This is the
        // path-based search for strongly connected components: `starts` cuts `open` into them.
        let (mut open, mut starts, mut places) = (Vec::new(), Vec::new(), FxHashMap::default());
        let mut pending = vec![(first, false)];
        while let Some((id, is_explored)) = pending.pop() {
            if is_explored {
                let Some(start) = starts.pop_if(|start| *start == places[&id]) else { continue };
                let successors = open[start..].iter().flat_map(|&id| &life.graph[id].successors);
                let mut stops: Stops =
                    successors.filter_map(|next| known.get(next)).flatten().copied().collect();
                stops.sort_unstable();
                stops.dedup();
                for id in open.drain(start..) {
                    let is_stop = stops.len() > MAX_STOPS;
                    known.insert(id, if is_stop { smallvec![id] } else { stops.clone() });
                }
            } else if let Entry::Vacant(entry) = known.entry(id) {
                if let Some(&place) = places.get(&id) {
                    starts.truncate(starts.partition_point(|&start| start <= place));
                } else if (self.watched)(id) || is_eventful(life, id, state, &own) {
                    entry.insert(smallvec![id]);
                } else {
                    places.insert(id, open.len());
                    starts.push(open.len());
                    open.push(id);
                    pending.push((id, true));
                    pending.extend(life.graph[id].successors.iter().map(|&next| (next, false)));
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
    // What these do depends on more than the signature.
    let is_particular = match life.graph[id].instruction {
        Instruction::Exit => true,
        Instruction::Store { into, how: Storing::Replace, .. } => {
            state.holders.iter().any(|held| held.slot == into)
        }
        _ => false,
    };
    is_particular
        || life
            .step(id, state.clone())
            .is_none_or(|step| !step.events.is_empty() || signature(&step.state) != *before)
}
