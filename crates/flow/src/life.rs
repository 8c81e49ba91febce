//! Follows one closure, from the node that makes it, along every path.
//!
//! A state is a node with the set of slots that hold that one closure object. Paths are kept apart,
//! since awaiting a task on one of them says nothing about another. Only at a node with very many
//! states are they merged, which keeps the search linear in the size of the graph.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::*;

const MAX_STATES_PER_NODE: usize = 12;

/// One closure in one function.
pub struct Life<'a> {
    pub graph: &'a Graph,
    pub callees: &'a dyn Callees,
    pub(crate) start: Start<'a>,
    /// The closure's own code, from which its signals are read.
    pub(crate) work: Option<Work<'a>>,
    /// The arguments that the caller gives as constants.
    pub(crate) arguments: Known,
    /// Holders less sure than this are not followed.
    pub(crate) threshold: Confidence,
    pub(crate) enters_objects: bool,
}

pub(crate) enum Start<'a> {
    /// It is made at this [`Instruction::Closure`], with these effects.
    Made(NodeId, &'a [Effect]),
    /// It is in this slot on entry.
    Given(Slot, Shape),
}

/// What a visitor wants after a step.
pub enum Next<T> {
    /// Go on along this path, with this value.
    Continue(T),
    /// This path is of no more interest.
    Prune,
    Stop,
}

#[derive(Clone, Debug)]
pub(crate) struct Holder {
    pub slot: Slot,
    pub shape: Shape,
    pub cause: Cause,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct State {
    pub holders: SmallVec<[Holder; 2]>,
    /// The closure is running, or is queued to.
    pub started: Option<Cause>,
    /// The function has given control back to its caller, at an `await` or as an iterator.
    pub suspended: bool,
    pub known: Known,
}

/// One node on one path, after it has had its effect.
pub struct Step<'a> {
    pub graph: &'a Graph,
    pub node: NodeId,
    /// This is the step that makes the closure.
    pub is_first: bool,
    /// It waits for a signal that the closure gives before its use of the variable.
    pub waits_too_early: bool,
    /// What happens to the closure here. Stores are not listed, and a result is a returned value.
    pub events: SmallVec<[(EffectKind, Cause); 1]>,
    pub(crate) state: State,
}

impl<'a> Life<'a> {
    /// The closure that `node` makes. In `seed`, the result is the delegate.
    pub fn made(
        graph: &'a Graph,
        callees: &'a dyn Callees,
        node: NodeId,
        seed: &'a [Effect],
    ) -> Self {
        Self::new(graph, callees, Start::Made(node, seed))
    }

    /// A closure that the caller passes in.
    pub fn given(graph: &'a Graph, callees: &'a dyn Callees, slot: Slot, shape: Shape) -> Self {
        Self::new(graph, callees, Start::Given(slot, shape))
    }

    fn new(graph: &'a Graph, callees: &'a dyn Callees, start: Start<'a>) -> Self {
        let (arguments, threshold) = (Known::default(), callees.threshold());
        Self { graph, callees, start, work: None, arguments, threshold, enters_objects: true }
    }

    /// Lets a wait for one of the closure's signals finish it.
    pub fn doing(self, work: Option<Work<'a>>) -> Self {
        Self { work, ..self }
    }

    /// Takes only the paths that these arguments allow.
    pub fn with_arguments(self, arguments: Known) -> Self {
        Self { arguments, ..self }
    }

    /// Drops the holders that are less sure than `least`.
    pub fn at_least(self, least: Confidence) -> Self {
        Self { threshold: least.max(self.threshold), ..self }
    }

    /// Does not follow the closure into the fields of objects, which is the costly part.
    pub fn outside_objects(self) -> Self {
        Self { enters_objects: false, ..self }
    }

    /// Visits the steps, nearest first, until nothing holds the closure. `T` is the visitor's own
    /// memory of the path.
    pub fn search<T: Copy + Eq + Hash>(&self, initial: T, visit: impl FnMut(&Step, T) -> Next<T>) {
        self.search_by(None, initial, visit);
    }

    /// As [`Self::search`], but with shortcuts the visitor sees only the steps where something
    /// happens, and those that it watches.
    pub fn search_by<T: Copy + Eq + Hash>(
        &self,
        mut shortcuts: Option<&mut Shortcuts>,
        initial: T,
        mut visit: impl FnMut(&Step, T) -> Next<T>,
    ) {
        let mut seen: FxHashMap<(NodeId, T), Vec<State>> = FxHashMap::default();
        let mut pending = VecDeque::from([(self.first_step(), initial)]);
        while let Some((mut step, memory)) = pending.pop_front() {
            let memory = match visit(&step, memory) {
                Next::Continue(memory) => memory,
                Next::Prune => continue,
                Next::Stop => return,
            };
            step.state.holders.retain(|holder| self.graph.is_live_after(holder.slot, step.node));
            let is_given = matches!(self.start, Start::Given(..));
            if step.state.holders.is_empty() && step.state.started.is_none() && !is_given {
                continue;
            }
            let mut nodes = self.graph[step.node].successors.clone();
            if let Some(shortcuts) = &mut shortcuts {
                nodes = nodes
                    .iter()
                    .flat_map(|&next| shortcuts.stops(self, next, &step.state))
                    .collect();
            }
            let branches = nodes.len() > 1;
            for node in nodes {
                // Paths meet only at nodes that do nothing, or right after they part.
                let meets = branches
                    || node.0 != step.node.0 + 1
                    || matches!(
                        self.graph[node].instruction,
                        Instruction::Nothing | Instruction::Exit
                    );
                let state = match meets {
                    true => admit(seen.entry((node, memory)).or_default(), &step.state),
                    false => Some(step.state.clone()),
                };
                pending.extend(
                    state.and_then(|state| self.step(node, state)).map(|next| (next, memory)),
                );
            }
        }
    }
}

/// The state to go on with, unless the node has already seen it.
fn admit(known: &mut Vec<State>, state: &State) -> Option<State> {
    let is_full = known.len() >= MAX_STATES_PER_NODE;
    if known.iter().any(|old| old.covers(state) && (is_full || state.covers(old))) {
        return None;
    }
    match known.last_mut() {
        Some(merged) if is_full => {
            state.holders.iter().for_each(|holder| merged.hold(holder.clone()));
            merged.started = surer(merged.started.take(), state.started.clone());
            merged.suspended |= state.suspended;
            merged.known = merged.known.common(state.known);
        }
        _ => known.push(state.clone()),
    }
    known.last().cloned()
}

pub(crate) fn surer(first: Option<Cause>, second: Option<Cause>) -> Option<Cause> {
    if confidence(&second) > confidence(&first) { second } else { first }
}

fn confidence(cause: &Option<Cause>) -> Option<Confidence> {
    cause.as_ref().map(|cause| cause.why.confidence)
}

impl State {
    fn covers(&self, other: &State) -> bool {
        let has = |wanted: &Holder| {
            self.holders.iter().any(|holder| {
                (holder.slot, holder.shape) == (wanted.slot, wanted.shape)
                    && holder.cause.why.confidence >= wanted.cause.why.confidence
            })
        };
        self.suspended >= other.suspended
            && self.known.common(other.known) == self.known
            && confidence(&self.started) >= confidence(&other.started)
            && other.holders.iter().all(has)
    }

    pub(crate) fn hold(&mut self, new: Holder) {
        match self.holders.iter_mut().find(|old| (old.slot, old.shape) == (new.slot, new.shape)) {
            Some(old) if old.cause.why.confidence < new.cause.why.confidence => *old = new,
            Some(_) => {}
            None => self.holders.push(new),
        }
    }
}

impl<'a> Step<'a> {
    pub(crate) fn new(graph: &'a Graph, node: NodeId, state: State) -> Self {
        Self {
            graph,
            node,
            is_first: false,
            waits_too_early: false,
            events: SmallVec::new(),
            state,
        }
    }

    pub fn instruction(&self) -> &Instruction {
        &self.graph[self.node].instruction
    }

    pub fn site(&self) -> Site {
        self.graph[self.node].site
    }

    /// Why the closure is running in the background now, if it is.
    pub fn started(&self) -> Option<&Cause> {
        self.state.started.as_ref()
    }

    /// The surest reason why code outside this function can run the closure now, if there is one.
    pub fn escaped(&self) -> Option<&Cause> {
        let at_exit = matches!(self.instruction(), Instruction::Exit);
        let outlives = |holder: &&Holder| match holder.slot {
            _ if holder.shape.is_receipt() => false,
            Slot::World | Slot::This | Slot::Argument(_) => true,
            slot => at_exit && self.graph.is_shared(slot),
        };
        let kept = self.state.holders.iter().filter(outlives).map(|holder| &holder.cause);
        self.started().into_iter().chain(kept).rev().max_by_key(|cause| cause.why.confidence)
    }

    /// As [`Self::escaped`], or else why an object of this function holds the closure.
    pub fn held(&self) -> Option<&Cause> {
        let in_object =
            || self.holders().find(|holder| holder.1.is_object()).map(|holder| holder.2);
        self.escaped().or_else(in_object)
    }

    /// Why the closure runs at this step, if it does.
    pub fn ran(&self) -> Option<&Cause> {
        self.event(|kind| matches!(kind, EffectKind::Runs(_)))
    }

    /// Why the function's caller gets hold of the closure at this step, if it does.
    pub fn returned(&self) -> Option<&Cause> {
        self.event(|kind| matches!(kind, EffectKind::Result(shape) if !shape.is_receipt()))
    }

    pub fn event(&self, wanted: impl Fn(EffectKind) -> bool) -> Option<&Cause> {
        let causes = self.events.iter().filter(|event| wanted(event.0)).map(|event| &event.1);
        causes.max_by_key(|cause| cause.why.confidence)
    }

    /// Each slot that holds the closure now, and how.
    pub fn holders(&self) -> impl Iterator<Item = (Slot, Shape, &Cause)> {
        self.state.holders.iter().map(|holder| (holder.slot, holder.shape, &holder.cause))
    }
}
