//! What becomes of a closure's delegate: who holds it, who runs it, and whether it outlives its maker.

use caplint_analysis::{Analysis, Closure, Part};
use caplint_flow::*;
use caplint_semantic::VariableId;
use caplint_syntax::ast::{FunctionId, FunctionKind};
use rustc_hash::FxHashMap;

use crate::wording::why_alive;

#[derive(Default)]
pub struct Fate {
    /// Why it is still held when the function that made it has returned.
    pub(crate) kept: Option<Cause>,
    pub(crate) is_returned: bool,
    /// The first thing that holds it, other than a variable.
    held: Option<Cause>,
    pub(crate) run: Option<Site>,
    /// The first wait that it does not outlast.
    pub(crate) wait: Option<Site>,
    pub(crate) release: Option<Site>,
}

/// Follows the closures of one member, and shares the work between them.
pub struct Fates<'a> {
    analysis: &'a Analysis<'a>,
    hosts: FxHashMap<FunctionId, Host>,
}

/// A function that makes delegates.
struct Host {
    /// The nodes that make each function's delegate.
    nodes: FxHashMap<FunctionId, Vec<NodeId>>,
    /// The closures over each variable, by their function.
    closures: FxHashMap<VariableId, Vec<Closure>>,
    shortcuts: Shortcuts<'static>,
}

impl Host {
    fn new(graph: &Graph) -> Self {
        let mut nodes: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for node in graph.ids() {
            if let Instruction::Closure { function, .. } = graph[node].instruction {
                nodes.entry(FunctionId(function)).or_default().push(node);
            }
        }
        Self { nodes, closures: FxHashMap::default(), shortcuts: Shortcuts::new(&|_| false) }
    }
}

impl<'a> Fates<'a> {
    pub fn new(analysis: &'a Analysis<'a>) -> Self {
        Self { analysis, hosts: FxHashMap::default() }
    }

    /// `hosts` are the functions that make a delegate of it, or call it by name.
    pub fn of(&mut self, function: FunctionId, hosts: &[FunctionId]) -> Fate {
        let (analysis, mut fate) = (self.analysis, Fate::default());
        let seed = [EffectKind::Result(Core::Delegate.into()).into()];
        // In `Ticked += Show; Ticked -= Show;` the second `Show` matters to no other closure.
        let can_share = analysis.tree[function].kind != FunctionKind::LocalFunction;
        for &host in hosts {
            let graph = analysis.graph(host);
            let Host { nodes, closures, shortcuts } =
                self.hosts.entry(host).or_insert_with(|| Host::new(graph));
            let mut follow = |life| fate.follow(&life, can_share.then_some(shortcuts));
            let Some(capture) = analysis.bindings.captures(function).first() else {
                for &node in nodes.get(&function).into_iter().flatten() {
                    follow(Life::made(graph, analysis, node, &seed));
                }
                continue;
            };
            let closures = closures.entry(capture.variable).or_insert_with(|| {
                let mut closures = analysis.closures(host, capture.variable);
                closures.retain(|closure| closure.part == Part::Whole);
                closures.sort_by_key(|closure| closure.function);
                closures
            });
            let rest = &closures[closures.partition_point(|other| other.function < function)..];
            for closure in rest.iter().take_while(|own| own.function == function) {
                follow(closure.life(analysis));
            }
        }
        fate
    }
}

impl Fate {
    pub(crate) fn follow(&mut self, life: &Life, shortcuts: Option<&mut Shortcuts>) {
        // A wait for a signal ends only the closure that gives it.
        let shortcuts = shortcuts.filter(|_| !life.is_signalling());
        life.search_by(shortcuts, (), |step, ()| {
            let at_exit =
                step.escaped().filter(|_| matches!(step.instruction(), Instruction::Exit));
            for (cause, is_returned) in [(step.returned(), true), (at_exit, false)] {
                if cause.map(|cause| cause.why.confidence)
                    > self.kept.as_ref().map(|kept| kept.why.confidence)
                {
                    (self.kept, self.is_returned) = (cause.cloned(), is_returned);
                }
            }
            if self.held.is_none() {
                let mut causes =
                    step.started().into_iter().chain(step.holders().map(|(_, _, cause)| cause));
                self.held = causes.find(|cause| cause.why.hold != Hold::Passed).cloned();
            }
            let site_of = |wanted| step.event(|kind| kind == wanted).map(|_| step.site());
            self.run = self.run.or(step.ran().map(|_| step.site()));
            self.wait = self.wait.or(site_of(EffectKind::Finishes));
            self.release = self.release.or(site_of(EffectKind::Releases));
            Next::Continue(())
        });
    }

    /// A phrase such as ``kept by `actions.Add`, and run by `actions.ForEach` ``.
    pub fn describe(&self, analysis: &Analysis) -> String {
        let run = self.run.map(|site| match &*analysis.quote(site) {
            "" => "run here".to_owned(),
            runner => format!("run by `{runner}`"),
        });
        match (&self.kept, &self.held, run) {
            _ if analysis.is_exhausted() => {
                "not known: the method is too large to follow".to_owned()
            }
            (Some(cause), ..) if self.is_returned && cause.why.hold == Hold::Passed => {
                "returned to the caller".to_owned()
            }
            (Some(cause), ..) if self.is_returned => {
                format!("{}, and returned to the caller", why_alive(analysis, cause))
            }
            (Some(cause), ..) => {
                format!("{}, past the end of the call", why_alive(analysis, cause))
            }
            (None, Some(cause), Some(run)) => format!("{}, and {run}", why_alive(analysis, cause)),
            (None, Some(cause), None) => {
                format!("{}, until the call ends", why_alive(analysis, cause))
            }
            (None, None, Some(run)) => format!("{run}, and not kept"),
            (None, None, None) => "not kept past the end of the call".to_owned(),
        }
    }
}
