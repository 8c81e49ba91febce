//! Why the rules have found no hazard for a closure and a variable.

use std::collections::VecDeque;

use caplint_analysis::{Analysis, Change, Closure};
use caplint_flow::{Access, Instruction, NodeId, Shortcuts, Site, Slot};
use caplint_semantic::VariableId;
use caplint_syntax::ast::{FunctionId, FunctionKind};
use rustc_hash::FxHashMap;

use crate::{Fate, Label, wording};

pub enum Safety {
    /// Nothing overwrites or disposes the variable once the closure is made.
    Unchanged,
    /// From then on, only closures change it. The label is on one such change.
    Unraced(Label),
    /// The closure does not run after this change, for this reason if there is one to point at.
    Finished { change: Label, by: Option<Label> },
}

/// Answers for the closures of one member, and shares the work between them.
pub struct Safeties<'a> {
    analysis: &'a Analysis<'a>,
    variables: FxHashMap<VariableId, Changes>,
    hosts: FxHashMap<FunctionId, Host>,
}

struct Host {
    predecessors: FxHashMap<NodeId, Vec<NodeId>>,
    shortcuts: Shortcuts<'static>,
}

/// What happens to one variable.
#[derive(Default)]
struct Changes {
    /// The closures that a write or a disposal can follow, and those that they make or call.
    exposed: FxHashMap<FunctionId, Exposure>,
    /// The closures that the host of a change makes.
    closures: FxHashMap<(FunctionId, FunctionId), Vec<Closure>>,
    by_closure: Option<Label>,
}

#[derive(Clone, Copy)]
struct Exposure {
    host: FunctionId,
    /// The closure that the host itself makes.
    outermost: FunctionId,
    change: NodeId,
}

impl<'a> Safeties<'a> {
    pub fn new(analysis: &'a Analysis<'a>) -> Self {
        Self { analysis, variables: FxHashMap::default(), hosts: FxHashMap::default() }
    }

    /// It holds only if a check has found no hazard, not even an exempt or a possible one.
    pub fn of(&mut self, function: FunctionId, variable: VariableId) -> Safety {
        let Self { analysis, variables, hosts } = self;
        let changes =
            variables.entry(variable).or_insert_with(|| Changes::new(analysis, variable, hosts));
        let Some(&Exposure { host, outermost, change }) = changes.exposed.get(&function) else {
            return changes.by_closure.clone().map_or(Safety::Unchanged, Safety::Unraced);
        };
        let mut fate = Fate::default();
        let closures = [function, outermost].map(|own| changes.closures.get(&(host, own)));
        for closure in closures.into_iter().flatten().next().into_iter().flatten() {
            let can_share = analysis.tree[outermost].kind != FunctionKind::LocalFunction;
            let shortcuts = hosts.get_mut(&host).filter(|_| can_share);
            fate.follow(&closure.life(analysis), shortcuts.map(|host| &mut host.shortcuts));
        }
        let by = |site: Option<Site>, what: &str| {
            let text = match &*analysis.quote(site?) {
                "" => format!("the method {what}"),
                code => format!("`{code}` {what}"),
            };
            Some(wording::label(analysis, site?, text))
        };
        let is_disposal = analysis.change_at(host, change, variable) == Change::Dispose;
        let what = if is_disposal { "disposed" } else { "overwritten" };
        Safety::Finished {
            change: wording::label(analysis, analysis.graph(host)[change].site, what),
            by: by(fate.wait, "waits for it")
                .or_else(|| by(fate.release, "lets go of it"))
                .or_else(|| by(fate.run, "runs it")),
        }
    }
}

impl Changes {
    fn new(
        analysis: &Analysis,
        variable: VariableId,
        hosts: &mut FxHashMap<FunctionId, Host>,
    ) -> Self {
        let (declared, mut changes) = (&analysis.bindings[variable], Self::default());
        let mut changers = vec![declared.function];
        for mention in declared.uses.iter().filter(|own| own.function != declared.function) {
            if analysis.change(variable, mention.expression).0 != Change::None {
                let span = analysis.tree[mention.expression].span;
                changes.by_closure.get_or_insert(Label { span, text: "changed".to_owned() });
                changers.push(mention.function);
            }
        }
        changers.sort();
        changers.dedup();
        for host in changers {
            let own = hosts.entry(host).or_insert_with(|| Host::new(analysis, host));
            let next = own.next_changes(analysis, host, variable);
            for (node, outermost) in made_over(analysis, host, variable) {
                if let Some(&change) = next.get(&node) {
                    changes.expose(analysis, variable, Exposure { host, outermost, change });
                }
            }
            for closure in analysis.closures(host, variable) {
                changes.closures.entry((host, closure.function)).or_default().push(closure);
            }
        }
        changes
    }

    fn expose(&mut self, analysis: &Analysis, variable: VariableId, exposure: Exposure) {
        let mut pending = vec![exposure.outermost];
        while let Some(function) = pending.pop() {
            self.exposed.entry(function).or_insert_with(|| {
                pending.extend(made_over(analysis, function, variable).map(|(_, inner)| inner));
                exposure
            });
        }
    }
}

impl Host {
    fn new(analysis: &Analysis, host: FunctionId) -> Self {
        let (graph, mut predecessors) = (analysis.graph(host), FxHashMap::<_, Vec<_>>::default());
        for node in graph.ids() {
            for &next in &graph[node].successors {
                predecessors.entry(next).or_default().push(node);
            }
        }
        Self { predecessors, shortcuts: Shortcuts::new(&|_| false) }
    }

    /// For each node that a write or a disposal of the same variable can follow, the nearest one.
    fn next_changes(
        &self,
        analysis: &Analysis,
        host: FunctionId,
        variable: VariableId,
    ) -> FxHashMap<NodeId, NodeId> {
        let (graph, slot) = (analysis.graph(host), Slot::Variable(variable.0));
        let is_change = |&&node: &&NodeId| {
            analysis.overwrites(host, node, variable)
                || analysis.change_at(host, node, variable) == Change::Dispose
        };
        let changes = graph.mentions(slot).iter().filter(is_change);
        let mut pending: VecDeque<_> = changes.map(|&id| (id, id)).collect();
        let mut next = FxHashMap::default();
        while let Some((node, change)) = pending.pop_front() {
            // What comes before a declaration has the variable of an earlier iteration.
            if matches!(graph[node].instruction, Instruction::Access(own, Access::Declare) if own == slot)
            {
                continue;
            }
            for &earlier in self.predecessors.get(&node).into_iter().flatten() {
                next.entry(earlier).or_insert_with(|| {
                    pending.push_back((earlier, change));
                    change
                });
            }
        }
        next
    }
}

/// Where `host` makes or calls a closure over the variable.
fn made_over<'a>(
    analysis: &Analysis<'a>,
    host: FunctionId,
    variable: VariableId,
) -> impl Iterator<Item = (NodeId, FunctionId)> + use<'a> {
    let graph = analysis.graph(host);
    graph.mentions(Slot::Variable(variable.0)).iter().filter_map(|&node| {
        match graph[node].instruction {
            Instruction::Closure { function, .. } => Some((node, FunctionId(function))),
            _ => None,
        }
    })
}
