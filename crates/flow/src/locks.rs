//! Which locks a function holds where.

use rustc_hash::FxHashSet;

use crate::*;

/// The locks that one function takes and releases again.
#[derive(Debug, Default)]
pub struct Locks(Vec<Held>);

#[derive(Debug)]
struct Held {
    lock: Path,
    /// The nodes that take and release it.
    ends: Vec<NodeId>,
    /// The nodes between them. Empty for a semaphore that lets in several threads.
    inside: FxHashSet<NodeId>,
}

impl Locks {
    pub fn of(graph: &Graph, callees: &dyn Callees, reach: Reach) -> Self {
        Self::among(graph, &graph.all_deeds(callees, reach), callees)
    }

    /// `gate.Wait()` takes a lock only if something releases it; otherwise it waits for a signal.
    pub(crate) fn among(graph: &Graph, deeds: &[Deed], callees: &dyn Callees) -> Self {
        let endings: Vec<_> =
            deeds.iter().filter(|deed| matches!(deed.act, Act::Release | Act::Dispose)).collect();
        let held = |taken: &Deed| {
            let releases = |deed: &&&Deed| {
                match deed.act {
                Act::Release => deed.path.touches(&taken.path),
                // `using (await gate.LockAsync())`
                _ => graph.sources(deed.slot).iter().any(|&source| {
                    matches!(graph[taken.node].instruction, Instruction::Call { to, .. } if to == source)
                }),
            }
            };
            let later = &endings[endings.partition_point(|deed| deed.node < taken.node)..];
            let mut ends: Vec<_> = later.iter().filter(releases).map(|deed| deed.node).collect();
            ends.first()?;
            let inside = match callees.is_exclusive(&taken.path) {
                true => graph.after(taken.node, |id| ends.binary_search(&id).is_ok()).collect(),
                false => FxHashSet::default(),
            };
            ends.push(taken.node);
            Some(Held { lock: taken.path.clone(), ends, inside })
        };
        Self(deeds.iter().filter(|deed| deed.act == Act::Acquire).filter_map(held).collect())
    }

    pub fn held_at(&self, node: NodeId) -> impl Iterator<Item = &Path> {
        self.0.iter().filter(move |held| held.inside.contains(&node)).map(|held| &held.lock)
    }

    pub fn guard(&self, node: NodeId) -> bool {
        self.held_at(node).next().is_some()
    }

    /// Whether the operation only takes or releases one of these.
    pub(crate) fn accounts_for(&self, deed: &Deed) -> bool {
        self.0.iter().any(|held| held.ends.contains(&deed.node) && held.lock.touches(&deed.path))
    }
}
