//! The one question behind CAP001 to CAP003: can a closure use its variable after some event?

use caplint_analysis::{Analysis, Closure};
use caplint_flow::*;
use caplint_semantic::{Callee, VariableId, VariableKind};
use caplint_syntax::ast::{Assignment, Expr, ExprId, FunctionId, FunctionKind};
use rustc_hash::FxHashSet;

use crate::Rule;
use crate::context::{Captured, Context};
use crate::policy::{self, Verdict};

/// One closure over one variable, as one rule sees it.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub analysis: &'a Analysis<'a>,
    pub rule: Rule,
    pub variable: &'a Captured<'a>,
    pub closure: &'a Closure,
    /// All the closures that the host makes over the variable.
    pub siblings: &'a [Closure],
}

/// A path on which the closure is made, the event comes, and nothing orders the use before it.
#[derive(Clone)]
pub(crate) struct Hazard {
    /// The write or the disposal. For CAP004 and CAP006, the node at which the fault shows.
    pub event: NodeId,
    /// Why the closure can still run.
    pub cause: Cause,
    /// Where the host itself runs the closure, if that is how the path ends.
    pub run: Option<Site>,
    /// The closure is running or kept elsewhere, so that a wait could have covered it.
    pub is_pending: bool,
    /// What holds it is something that lives for good, as far as is known.
    pub is_in_world: bool,
    pub before: History,
}

/// What has happened on a path between the making of the closure and the event.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct History {
    /// The closure has had a chance to run.
    pub has_run: bool,
    /// The host has awaited, slept or blocked while the closure was running.
    pub has_paused: bool,
    /// A test has run code that may be a wait.
    pub has_opaque_call: bool,
    /// The host has waited for the closure or a timeout, whichever came first.
    pub has_timed_out: bool,
    /// The host has told the object itself to stop, as `server.Stop()` does.
    pub has_stopped: bool,
    /// A test has shown the variable to be null, so that a write gives it its first value.
    pub is_null: bool,
    /// At the event, the closure was part of a deferred query.
    pub in_query: bool,
    /// At the event, the closure was running, or was in a queue.
    pub was_due: bool,
    /// The jump that led to the event, where other paths finish or release the closure.
    pub exit: Option<NodeId>,
}

impl Hazard {
    pub fn at(event: NodeId, cause: Cause) -> Self {
        Self {
            event,
            cause,
            run: None,
            is_pending: false,
            is_in_world: false,
            before: History::default(),
        }
    }
}

impl Subject<'_> {
    pub fn graph(&self) -> &Graph {
        self.analysis.graph(self.closure.host)
    }

    pub fn is_counter(&self) -> bool {
        self.analysis.bindings[self.variable.id].kind == VariableKind::Counter
    }

    /// Only a counter's closure is followed past a lost trail, unless all that is possible is wanted.
    pub fn life(&self) -> Life<'_> {
        let life = self.closure.life(self.analysis);
        let is_wanted = self.is_counter() || self.analysis.threshold() == Confidence::Possible;
        if is_wanted { life } else { life.at_least(Confidence::Likely) }
    }
}

/// The hazard that the policy takes most seriously. `is_event` picks among the accesses of the variable.
pub(crate) fn find(
    context: &Context,
    subject: Subject,
    shortcuts: Option<&mut Shortcuts>,
    mut is_event: impl FnMut(NodeId) -> bool,
) -> Option<(Hazard, Verdict)> {
    if context.rules_out(subject) {
        return None;
    }
    // Reading the closure's signals is dear, and matters only if there is a hazard without them.
    // They can show that what looked like a pause gives the closure no time.
    let found = search(subject, subject.life().doing(None), shortcuts, &mut is_event)
        .filter(|found| context.shows(&found.1) || found.0.before.has_paused)?;
    let found = match subject.life() {
        life if life.is_signalling() => search(subject, life, None, &mut is_event)?,
        _ => found,
    };
    context.shows(&found.1).then_some(found)
}

fn search(
    subject: Subject,
    life: Life,
    shortcuts: Option<&mut Shortcuts>,
    is_event: &mut impl FnMut(NodeId) -> bool,
) -> Option<(Hazard, Verdict)> {
    let (analysis, variable) = (subject.analysis, Slot::Variable(subject.variable.id.0));
    let (is_disposal, is_test) = (subject.rule == Rule::DisposedCapture, analysis.is_test());
    let (mut best, mut judged) = (None::<(Hazard, Verdict)>, FxHashSet::default());
    life.search_by(shortcuts, (None, History::default()), |step, (mut event, mut before)| {
        match (step.instruction(), event) {
            // The closure keeps the old variable, which nothing can change any more.
            (&Instruction::Access(slot, Access::Declare), None) if slot == variable => {
                return Next::Prune;
            }
            (Instruction::Store { how: Storing::Subscribe, .. }, None)
                if is_disposal && is_own_handler(subject, step) =>
            {
                return Next::Prune;
            }
            // The closure goes on with the new object.
            (&Instruction::Access(slot, Access::Write), _) if slot == variable && is_disposal => {
                event = None;
            }
            (Instruction::Access(..) | Instruction::Closure { .. }, None)
                if is_event(step.node) =>
            {
                event =
                    Some(step.node).filter(|_| is_disposal || !std::mem::take(&mut before.is_null));
                before.in_query = step.holders().any(|(_, shape, _)| shape.core == Core::Query);
                before.was_due = step.started().is_some()
                    || step.holders().any(|(_, _, cause)| cause.why.hold == Hold::Queued);
            }
            (_, None) => before.note(subject, step, is_test),
            _ => {}
        }
        let Some(event) = event else { return Next::Continue((None, before)) };
        let is_late = !is_disposal || has_moved_on(subject, step);
        let finished = step
            .event(|kind| matches!(kind, EffectKind::Finishes | EffectKind::MayFinish))
            .filter(|cause| is_disposal && cause.why.hold != Hold::Passed);
        let pending = step.escaped().filter(|_| is_late).into_iter().chain(finished);
        let ran = step.ran().filter(|_| !(is_disposal && disposes(analysis, step)));
        let ends = (ran.map(|cause| (cause, Some(step.site()), false)).into_iter())
            .chain(step.returned().map(|cause| (cause, None, false)))
            .chain(pending.map(|cause| (cause, None, true)));
        for (cause, run, is_pending) in ends {
            if judged.insert((event, before, cause.site, cause.why.confidence, run, is_pending)) {
                let is_in_world =
                    step.holders().any(|held| held.0 == Slot::World && std::ptr::eq(held.2, cause));
                let hazard =
                    Hazard { event, cause: cause.clone(), run, is_pending, is_in_world, before };
                let verdict = policy::judge(subject, &hazard);
                if best.as_ref().is_none_or(|best| verdict.outranks(&best.1)) {
                    best = Some((hazard, verdict));
                }
            }
        }
        match &best {
            Some((_, verdict)) if verdict.is_warning() => Next::Stop,
            _ => Next::Continue((Some(event), before)),
        }
    });
    best
}

impl History {
    fn note(&mut self, subject: Subject, step: &Step, is_test: bool) {
        let (analysis, closure) = (subject.analysis, subject.closure);
        let (at, variable) =
            (analysis.expression(step.site()), Slot::Variable(subject.variable.id.0));
        let pauses =
            || !step.waits_too_early && analysis.pauses(closure.host, step.node, Reach::Table);
        self.has_run |= step.ran().is_some() && !analysis.advances(step.site());
        match *step.instruction() {
            Instruction::AssumeEmpty(slot) if slot == variable => {
                self.is_null = subject.rule != Rule::DisposedCapture;
            }
            Instruction::Leave => self.exit = Some(step.node),
            _ if subject.rule == Rule::LoopCapture && (subject.is_counter() || !is_test) => {}
            _ if step.held().is_none_or(|cause| cause.site == step.site()) => {}
            ref instruction => {
                let is_started = step.started().is_some();
                self.has_paused |= is_started && pauses();
                self.has_timed_out |= is_started && at.is_some_and(|id| analysis.is_timeout(id));
                self.has_opaque_call |=
                    is_test && (!step.waits_too_early && is_opaque(analysis, step) || pauses());
                self.has_stopped |= matches!(instruction, Instruction::Access(slot, Access::Call) if *slot == variable)
                    && at
                        .and_then(|id| analysis.name_of(id))
                        .is_some_and(|name| Evidence::of_name(name).suggests_stopping());
                // A message loop, or a method of this object, runs what its fields hold.
                let own = step.holders().find(|holder| holder.0 == Slot::This);
                if let Some((_, shape, _)) = own.filter(|_| subject.rule == Rule::DisposedCapture) {
                    let runs = |effect: &Effect| matches!(effect.kind, EffectKind::Runs(_));
                    let serves = step.graph.loop_around(step.node).is_some_and(|(first, last)| {
                        let pauses = |id| analysis.pauses(closure.host, NodeId(id), Reach::Table);
                        first == step.node && first > closure.node && (first.0..last.0).any(pauses)
                    });
                    self.has_run |= serves
                        || matches!(
                            instruction,
                            Instruction::Call { receiver: Some(Slot::This), .. }
                        ) && analysis
                            .effects(step.site(), Role::Receiver, shape)
                            .iter()
                            .any(runs);
                }
            }
        }
    }
}

/// A call that the tables do not describe, or a setter.
fn is_opaque(analysis: &Analysis, step: &Step) -> bool {
    let Some(at) = analysis.expression(step.site()) else { return false };
    match step.instruction() {
        Instruction::Call { .. } => {
            matches!(analysis.tree[at].kind, Expr::Call { .. })
                && !analysis.is_listed(at)
                && !disposes(analysis, step)
        }
        Instruction::Store { how: Storing::Replace, .. } => step.started().is_none(),
        _ => false,
    }
}

/// What holds the closure may be disposed a moment later, at the end of the same block. So a closure
/// is late only once the host gives others a turn.
fn has_moved_on(subject: Subject, step: &Step) -> bool {
    let (analysis, closure) = (subject.analysis, subject.closure);
    let raises = || {
        let call = analysis.expression(step.site()).map(|id| analysis.resolver.call(id));
        call.is_some_and(|call| matches!(call.callee, Callee::Delegate) || call.name == "Invoke")
    };
    let loops_back = || step.graph[step.node].successors.iter().any(|&next| next <= closure.node);
    match step.instruction() {
        Instruction::Exit => true,
        _ if disposes(analysis, step) => false,
        Instruction::Call { .. } if raises() => true,
        _ => {
            analysis.pauses(closure.host, step.node, Reach::Table)
                || step.node > closure.node && loops_back()
        }
    }
}

/// `control.Click += handler;`, where `handler` is only ever subscribed or unsubscribed. Disposing
/// `control` lets go of it, whatever is called in between.
fn is_own_handler(Subject { analysis, variable, .. }: Subject, step: &Step) -> bool {
    let own = Slot::Variable(variable.id.0);
    let is_subscription = |name: ExprId| {
        let parent = analysis.bindings.parent(name).map(|id| &analysis.tree[id].kind);
        matches!(parent, Some(Expr::Assign { operator, .. }) if *operator != Assignment::Plain)
    };
    let is_spent = |slot| match slot {
        Slot::Variable(id) => {
            let local = &analysis.bindings[VariableId(id)];
            let mut uses = local.uses.iter().map(|mention| mention.expression);
            uses.all(|name| name == local.declaration || is_subscription(name))
        }
        _ => matches!(slot, Slot::Temporary(_) | Slot::World),
    };
    step.started().is_none()
        && step.holders().any(|(slot, shape, _)| slot == own && shape.is_object())
        && step.holders().all(|(slot, ..)| slot == own || is_spent(slot))
}

fn disposes(analysis: &Analysis, step: &Step) -> bool {
    analysis.expression(step.site()).is_some_and(|id| analysis.does(id, Fact::Disposes))
}

/// The nodes that a search for a write must see, for its [`Shortcuts`].
pub(crate) fn is_watched(
    analysis: &Analysis,
    host: FunctionId,
    variable: VariableId,
    node: NodeId,
) -> bool {
    let is_counter = analysis.bindings[variable].kind == VariableKind::Counter;
    match analysis.graph(host)[node].instruction {
        Instruction::Access(slot, access) => {
            slot == Slot::Variable(variable.0) && !access.is_read()
        }
        Instruction::AssumeEmpty(slot) => slot == Slot::Variable(variable.0),
        // It may be the same delegate once more, about to be unsubscribed.
        Instruction::Closure { function, .. } => {
            analysis.tree[FunctionId(function)].kind == FunctionKind::LocalFunction
                || analysis.is_child_content(FunctionId(function)) && !is_counter
        }
        Instruction::Call { .. } | Instruction::Store { .. } if analysis.is_test() => !is_counter,
        _ => !is_counter && analysis.pauses(host, node, Reach::Table),
    }
}
