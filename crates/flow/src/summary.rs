//! Condenses the life of a closure inside a function into what the function's caller sees.

use compact_str::CompactString;

use crate::life::Start;
use crate::*;

/// A message names this many calls of a chain at most.
const MAX_TRAIL: usize = 6;

impl Life<'_> {
    pub fn summary(&self) -> Effects {
        let mut effects = Effects::new();
        let given =
            if let Start::Given(slot, shape) = self.start { Some((slot, shape)) } else { None };
        let was_running =
            given.is_some_and(|(_, shape)| shape.is_receipt() || shape.core == Core::Thread);
        let (mut exits, mut still_held, mut still_running) = (false, false, None);
        self.search((), |step, ()| {
            let mut add = |kind, cause: &Cause| {
                Effect { kind, why: self.explain(cause) }.add_to(&mut effects)
            };
            for (kind, cause) in &step.events {
                self.event(*kind, cause, step, was_running, &mut add);
            }
            // `queue.Add(work); return done.Task;`
            if let &(Instruction::Return(task) | Instruction::Await { from: Some(task), .. }) =
                step.instruction()
                && given.is_some()
                && let Some(cause) = step.escaped().filter(|_| !self.is_handover(task, step))
            {
                add(
                    EffectKind::Result(Core::Signal.into()),
                    &Cause::at(cause.site, Why::certain(Hold::Passed)),
                );
            }
            if matches!(step.instruction(), Instruction::Exit) {
                exits = true;
                still_running = still_running.max(step.started().map(|cause| cause.why.confidence));
                step.started()
                    .filter(|_| !given.is_some_and(|g| g.1.is_running()))
                    .into_iter()
                    .for_each(|cause| add(EffectKind::Starts, cause));
                for (slot, shape, cause) in step.holders() {
                    match self.outliving(slot, shape) {
                        _ if given == Some((slot, shape)) => still_held = true,
                        Some(kind) => add(kind, cause),
                        None => {}
                    }
                }
            }
            Next::Continue(())
        });
        if let Some((_, shape)) = given.filter(|_| exits && !still_held)
            && matches!(shape.outer(), Some(Layer::Item | Layer::Field(_)))
            && !shape.is_receipt()
        {
            Effect::from(EffectKind::Empties).add_to(&mut effects);
        }
        if exits
            && still_running <= Some(Confidence::Possible)
            && (self.graph.flavor == Flavor::Plain
                || self.graph.flavor == Flavor::Async && effects.is_empty())
            && given.is_some_and(|(_, shape)| shape.is_running())
        {
            let kind =
                if still_running.is_none() { EffectKind::Finishes } else { EffectKind::MayFinish };
            Effect::from(kind).add_to(&mut effects);
        }
        // An object that goes to several threads is taken to look after its own locking.
        if given.is_some_and(|(_, shape)| shape.is_object()) {
            effects.retain(|effect| {
                !matches!(effect.kind, EffectKind::Races | EffectKind::RacesWithSiblings)
            });
            for effect in &mut effects {
                if effect.why.hold == Hold::Threaded {
                    effect.why.hold = Hold::Queued;
                }
                if matches!(effect.kind, EffectKind::Runs(_)) {
                    effect.kind = EffectKind::Runs(Manner::Guarded);
                }
            }
        }
        if effects.iter().any(|effect| effect.kind == EffectKind::Runs(Manner::Plain)) {
            effects.retain(|effect| effect.kind != EffectKind::Runs(Manner::Guarded));
        }
        effects
    }

    fn event(
        &self,
        kind: EffectKind,
        cause: &Cause,
        step: &Step,
        was_running: bool,
        add: &mut impl FnMut(EffectKind, &Cause),
    ) {
        let flavor = if step.state.suspended { self.graph.flavor } else { Flavor::Plain };
        let later = |hold| Cause::at(step.site(), Why { hold, trail: None, ..cause.why.clone() });
        let kind = if kind == EffectKind::MayFinish { EffectKind::Finishes } else { kind };
        match (kind, flavor) {
            (EffectKind::Runs(_) | EffectKind::Finishes, Flavor::Iterator) => {
                add(EffectKind::Result(Core::Query.into()), &later(Hold::Deferred));
            }
            (EffectKind::Runs(_) | EffectKind::Finishes, Flavor::Async) => {
                add(EffectKind::Result(Core::Task.into()), &later(Hold::Suspended));
            }
            (EffectKind::Runs(_) | EffectKind::Finishes, Flavor::AsyncVoid) if !was_running => {
                add(EffectKind::Starts, &later(Hold::Suspended));
            }
            (EffectKind::Finishes, Flavor::Plain) if !was_running => {
                add(EffectKind::Runs(Manner::Plain), cause)
            }
            (EffectKind::Finishes, Flavor::AsyncVoid) => {}
            // A wait for a task counts only if no path to the exit goes round it.
            (EffectKind::Finishes, Flavor::Plain) if matches!(self.start, Start::Given(_, shape) if shape.is_running()) =>
                {}
            // What is started counts only if it is still running at the exit.
            (EffectKind::Starts, _) => {}
            (EffectKind::Releases, _) if !matches!(self.start, Start::Given(..)) => {}
            (EffectKind::Result(shape), _) if self.graph.flavor == Flavor::Async => {
                add(EffectKind::Result(shape.wrap(Layer::Awaited)), cause);
            }
            _ => add(kind, cause),
        }
    }

    /// The effect of a holder that is left in `slot` at the exit.
    pub(crate) fn outliving(&self, slot: Slot, shape: Shape) -> Option<EffectKind> {
        Some(match (slot, self.graph.reference_parameter(slot)) {
            (Slot::World, _) => EffectKind::Stored(Place::World, shape),
            (Slot::This, _) => EffectKind::Stored(Place::Role(Role::Receiver), shape),
            (Slot::Argument(index), _) => {
                EffectKind::Stored(Place::Role(Role::Argument(index)), shape)
            }
            (_, Some(index)) => EffectKind::Assigned(Place::Role(Role::Argument(index)), shape),
            _ if !self.graph.is_shared(slot) => return None,
            _ if matches!(shape.outer(), Some(Layer::Item | Layer::Field(_))) => {
                EffectKind::Stored(Place::Captured(slot), shape)
            }
            _ => EffectKind::Assigned(Place::Captured(slot), shape),
        })
    }

    fn explain(&self, cause: &Cause) -> Why {
        if cause.why.hold == Hold::Passed {
            return cause.why.clone();
        }
        let inner = cause.why.trail.iter().flat_map(|trail| trail.iter().cloned());
        let mut trail: Vec<CompactString> = [self.callees.describe(cause.site)]
            .into_iter()
            .chain(inner)
            .filter(|step| !step.is_empty())
            .collect();
        if trail.len() > MAX_TRAIL {
            trail.splice(MAX_TRAIL - 2..trail.len() - 1, ["…".into()]);
        }
        Why { trail: Some(trail.into()), ..cause.why.clone() }
    }
}

/// Turns what running a nested function does into what making its delegate does.
///
/// What the function would run or return, its delegate holds. What it would store or start is
/// taken as done at once, since a closure is made in order to be run.
pub fn when_called(effects: &[Effect]) -> Effects {
    let convert = |effect: &Effect| {
        let mut effect = effect.clone();
        effect.kind = match effect.kind {
            EffectKind::Runs(manner) => {
                effect.why.hold = Hold::Passed;
                EffectKind::Result(
                    if manner == Manner::Guarded { Core::Guarded } else { Core::Delegate }.into(),
                )
            }
            EffectKind::Result(shape) => EffectKind::Result(shape.wrap(Layer::Factory)),
            // The task that the function returns accounts for what it starts.
            EffectKind::Starts
                if effects
                    .iter()
                    .any(|e| matches!(e.kind, EffectKind::Result(s) if s.is_running())) =>
            {
                return None;
            }
            EffectKind::Stored(Place::Role(Role::Receiver), shape) => {
                EffectKind::Stored(Place::Captured(Slot::This), shape)
            }
            EffectKind::Stored(Place::Role(_), shape) => {
                effect = effect.at_most(Confidence::Likely);
                EffectKind::Stored(Place::World, shape)
            }
            EffectKind::Assigned(Place::Role(_), _) | EffectKind::Releases => return None,
            other => other,
        };
        Some(effect)
    };
    effects.iter().filter_map(convert).collect()
}
