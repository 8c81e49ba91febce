//! Whether a wait covers a closure that is running or kept.
//!
//! A use is in time if the closure goes on to a signal that the function waits for:
//!
//! ```csharp
//! Task.Run(() => { Use(reader); done.Set(); });  done.Wait();     // covers the use
//! Task.Run(() => { started.Set(); Use(reader); });  started.Wait();  // does not
//! ```

use std::cell::OnceCell;

use crate::life::Start;
use crate::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cover {
    No,
    Maybe,
    Yes,
}

/// A closure's code, with the variable whose uses in it matter.
pub struct Work<'a> {
    pub graph: &'a Graph,
    pub variable: Slot,
    pub signals: &'a OnceCell<Signals>,
}

/// What a closure signals, each with what a wait for it covers.
#[derive(Default)]
pub struct Signals(Vec<Signal>);

struct Signal {
    act: Act,
    path: Path,
    cover: Cover,
    /// The closure gives it itself, not somewhere inside a method that it calls.
    is_direct: bool,
}

impl Signals {
    /// The paths are in the terms of `host`.
    fn of(work: &Work, host: &Graph, callees: &dyn Callees) -> Self {
        let graph = work.graph;
        let is_use = |id: &NodeId| match &graph[*id].instruction {
            Instruction::Access(slot, _) => *slot == work.variable,
            Instruction::Closure { captures, .. } => captures.contains(&work.variable),
            _ => false,
        };
        let uses: Vec<_> = graph.mentions(work.variable).iter().copied().filter(is_use).collect();
        let cover = |node: NodeId| {
            // The mark of `done.Set()` on `done` itself comes just after the call.
            let is_later =
                |id| uses.binary_search(&id).is_ok() && graph[id].site != graph[node].site;
            match graph.reaches(node, is_later, |_| false) {
                false => Cover::Yes,
                true if uses.iter().any(|&before| graph.may_follow(before, node)) => Cover::Maybe,
                true => Cover::No,
            }
        };
        let mut deeds = graph.all_deeds(callees, Reach::Code);
        let locks = Locks::among(graph, &deeds, callees);
        deeds.retain(|deed| deed.act == Act::Signal && !locks.accounts_for(deed));
        for id in graph.ids() {
            let written = match graph[id].instruction {
                Instruction::Closure { function, .. } => {
                    deeds.extend(graph.nested_deeds(function, Act::Signal, id, callees));
                    continue;
                }
                Instruction::Access(_, Access::Read | Access::Declare) => continue,
                Instruction::Access(slot, _) => slot,
                _ => continue,
            };
            let path = Path { root: written, fields: Fields::new() };
            deeds.push(Deed { act: Act::Poll, node: id, slot: written, path });
        }
        let signal = |Deed { act, node, path, .. }| {
            let is_own = matches!(path.root, Slot::Argument(_) | Slot::Temporary(_));
            let path =
                if is_own { path } else { host.path(path.root, callees).extended(&path.fields) };
            let is_direct = !matches!(graph[node].instruction, Instruction::Call { .. })
                || !graph.deeds(node, callees, Reach::Table).is_empty();
            Signal { act, path, cover: cover(node), is_direct }
        };
        Self(deeds.into_iter().map(signal).collect())
    }

    /// The signals that come after a use.
    fn late(&self) -> impl Iterator<Item = &Signal> {
        self.0.iter().filter(|signal| signal.act == Act::Signal && signal.cover > Cover::No)
    }

    /// What a wait for one of these objects covers. `None` if the closure signals none of them.
    fn cover(&self, act: Act, waited: &[Path]) -> Option<Cover> {
        let is_met = |signal: &&Signal| {
            (signal.act == act || act == Act::Poll)
                && waited.iter().any(|path| path.touches(&signal.path))
        };
        self.0.iter().filter(is_met).map(|signal| signal.cover).max()
    }
}

impl Life<'_> {
    fn signals(&self) -> Option<&Signals> {
        let work = self.work.as_ref()?;
        Some(work.signals.get_or_init(|| Signals::of(work, self.graph, self.callees)))
    }

    /// Whether any wait can cover the closure, other than one for its task.
    pub fn is_signalling(&self) -> bool {
        self.signals().is_some_and(|signals| !signals.0.is_empty())
    }

    /// What the node covers of a closure that has escaped. `None` if it waits for nothing of the closure's.
    pub(crate) fn cover(&self, step: &Step) -> Option<Cover> {
        let is_wait = matches!(
            step.instruction(),
            Instruction::Call { .. }
                | Instruction::Await { .. }
                | Instruction::Load { .. }
                | Instruction::Operate(Act::Wait | Act::Poll, _)
        );
        match self.start {
            Start::Given(..) if is_wait && step.escaped().is_some() => {
                self.may_wait_for_parameter(step).then_some(Cover::Maybe)
            }
            Start::Made(..) if is_wait && step.held().is_some() => {
                self.cover_by(self.signals().filter(|signals| !signals.0.is_empty())?, step)
            }
            _ => None,
        }
    }

    fn cover_by(&self, signals: &Signals, step: &Step) -> Option<Cover> {
        let (graph, callees) = (self.graph, self.callees);
        let paths = |slot| -> Vec<_> {
            graph.sources(slot).into_iter().map(|source| graph.path(source, callees)).collect()
        };
        let signals_late = signals.late().next().is_some();
        let reach = if signals_late { Reach::Code } else { Reach::Table };
        // Two paths can lead to one object. But where both are deep inside other methods, as in two
        // calls of `client.SendAsync`, each is that method's own affair. So is a wait in the method
        // that takes the closure, whose summary has told what it covers.
        let takes_it = step.held().is_some_and(|cause| cause.site == step.site());
        let may_meet = || {
            !takes_it && signals.late().any(|signal| signal.is_direct)
                || signals.late().any(|signal| signal.path.root != Slot::World)
                    && self.waits(step.node, Reach::Table).next().is_some()
        };
        let of_wait = |deed: Deed| {
            let mut waited = paths(deed.slot);
            waited[0] = deed.path;
            match deed.act {
                Act::Poll => signals.cover(Act::Poll, &waited[..1]),
                _ => (signals.cover(Act::Signal, &waited))
                    .or((waited[0].root != Slot::World && may_meet()).then_some(Cover::Maybe)),
            }
        };
        let waits = self.waits(step.node, reach).filter_map(of_wait).max();
        let other = match step.instruction() {
            &Instruction::Await { from: Some(slot), .. } => {
                let mut waited = paths(slot);
                // `await Task.Run(() => done.Wait())`
                for id in
                    graph.sources(slot).into_iter().filter_map(|source| graph.definition(source))
                {
                    if let Instruction::Closure { function, .. } = graph[id].instruction {
                        let waits = graph.nested_deeds(function, Act::Wait, id, callees);
                        waited.extend(waits.into_iter().map(|deed| deed.path));
                    }
                }
                signals.cover(Act::Signal, &waited)
            }
            // A method that is not known may wait for the signal that it is given.
            Instruction::Call { receiver, arguments, .. } if signals_late => {
                let given = arguments.iter().chain([receiver]).flatten();
                let given: Vec<_> = given.map(|&slot| graph.path(slot, callees)).collect();
                let cover = signals.cover(Act::Signal, &given);
                cover
                    .filter(|_| !callees.is_known(step.site()))
                    .map(|cover| cover.min(Cover::Maybe))
            }
            _ => None,
        };
        waits.max(other)
    }

    /// A helper cannot see its parameter's code, but if it hands that on and then blocks, that is
    /// likely what it is waiting for.
    fn may_wait_for_parameter(&self, step: &Step) -> bool {
        let (graph, callees) = (self.graph, self.callees);
        let is_own = |slot| matches!(graph.path(slot, callees).root, root @ Slot::Variable(_) if !graph.is_shared(root));
        let waits = match step.instruction() {
            // `await completion.Task`, but not `await Task.Delay(100, cancellation.Token)`
            &Instruction::Await { from: Some(slot), .. } => {
                let is_part = |&source: &Slot| {
                    let is_token = |field: &Field| field.matches("Token");
                    is_own(source)
                        && graph.path(source, callees).fields.last().is_some_and(|f| !is_token(f))
                };
                !self.is_handover(slot, step) && graph.sources(slot).iter().any(is_part)
            }
            // `item.Block()`
            Instruction::Call { receiver, arguments, .. }
                if arguments.iter().chain([receiver]).flatten().any(|&slot| is_own(slot)) =>
            {
                let is_for_own = |deed: Deed| is_own(deed.slot);
                self.waits(step.node, Reach::Table).next().is_some()
                    || self.waits(step.node, Reach::Code).any(is_for_own)
            }
            _ => self.waits(step.node, Reach::Table).next().is_some(),
        };
        let is_holder = |cause: &Cause| cause.site == step.site();
        waits && !step.escaped().is_some_and(is_holder)
    }

    fn waits(&self, node: NodeId, reach: Reach) -> impl Iterator<Item = Deed> {
        self.graph.deeds(node, self.callees, reach).into_iter().filter(|deed| {
            matches!(deed.act, Act::Wait | Act::Poll)
                && !self.graph.locks(self.callees).accounts_for(deed)
        })
    }

    /// Whether a task only tells that the closure has been handed over, or nothing at all:
    /// `channel.WriteAsync(job)`, `Task.CompletedTask`.
    pub(crate) fn is_handover(&self, task: Slot, step: &Step) -> bool {
        let graph = self.graph;
        let stores = |source: Slot| {
            let site = graph.definition(source).map(|id| graph[id].site);
            step.escaped().is_some_and(|cause| Some(cause.site) == site)
        };
        let is_static = |source| {
            matches!(graph.path(source, self.callees).root, Slot::World | Slot::Temporary(_))
        };
        let sources = graph.sources(task);
        sources.iter().copied().any(stores) || sources.into_iter().all(is_static)
    }
}
