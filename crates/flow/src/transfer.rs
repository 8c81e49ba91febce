//! What one instruction does to the holders of a closure.

use smallvec::SmallVec;

use crate::life::{Holder, Start, State, surer};
use crate::ordering::Cover;
use crate::*;

impl<'a> Life<'a> {
    pub(crate) fn first_step(&self) -> Step<'a> {
        let node = if let Start::Made(node, _) = self.start { node } else { NodeId(0) };
        let (suspended, known) = (self.graph.flavor == Flavor::Iterator, self.graph.known_at(node));
        let state = State { suspended, known, ..State::default() };
        let mut step = Step { is_first: true, ..Step::new(self.graph, node, state) };
        let cause = Cause::at(step.site(), Why::certain(Hold::Passed));
        match self.start {
            Start::Made(_, seed) => {
                let source = Holder { slot: Slot::World, shape: Core::Delegate.into(), cause };
                self.apply(&mut step, &source, seed.iter().cloned());
            }
            Start::Given(slot, shape) => self.hold(&mut step, slot, shape, cause),
        }
        step
    }

    /// `None` where the path cannot be taken.
    pub(crate) fn step(&self, node: NodeId, mut state: State) -> Option<Step<'a>> {
        if !self.callees.may_step() {
            return None;
        }
        let instruction = &self.graph[node].instruction;
        state.known = self.graph.knowing(node, state.known, self.arguments)?;
        let (before, earlier) = (state.holders.clone(), state.started.clone());
        let held =
            |slot: Option<Slot>| before.iter().filter(move |holder| Some(holder.slot) == slot);
        state.holders.retain(|holder| Some(holder.slot) != instruction.defines());
        state.suspended |= matches!(instruction, Instruction::Await { .. });
        let mut step = Step::new(self.graph, node, state);
        let site = step.site();
        let mut each = |slot, effects: &dyn Fn(Shape) -> Effects| {
            held(slot).for_each(|holder| self.apply(&mut step, holder, effects(holder.shape)));
        };
        match instruction {
            Instruction::Copy { from, .. } => each(*from, &behaviour::passed),
            Instruction::Load { from: Slot::World, .. } => {}
            // The `Task` of `Task.WaitAll(…)` is a type, not a task that `this` wraps.
            Instruction::Load { from: Slot::This, name: Some(name), .. }
                if name == "Task" && self.callees.is_static(site) => {}
            Instruction::Load { from, name, .. } => each(Some(*from), &|shape| {
                let is_other =
                    |field: Field| name.as_ref().is_some_and(|name| !field.matches(name));
                let has_other_field =
                    matches!(shape.outer(), Some(Layer::Field(field)) if is_other(field));
                let loaded = behaviour::loaded(shape, name.as_deref());
                let is_unexplained =
                    shape.is_callable() || shape.outer() == Some(Layer::Item) && loaded.is_empty();
                let getter =
                    (has_other_field || is_unexplained).then(|| self.callees.getter(site, shape));
                getter.flatten().unwrap_or(loaded)
            }),
            Instruction::Await { from, .. } => each(*from, &behaviour::waited),
            Instruction::Enumerate { from, .. } => each(Some(*from), &behaviour::enumerated),
            Instruction::Unsubscribe { value } => {
                each(Some(*value), &|_| behaviour::only(EffectKind::Releases))
            }
            Instruction::Closure { to, function, captures } => {
                for &slot in captures.iter().filter(|&&slot| !self.only_keeps(slot)) {
                    each(Some(slot), &|shape| {
                        let mut effects = self.callees.captured(*function, slot, shape);
                        // `() => { task.Start(); task.Wait(); }` runs a task that has not begun.
                        if shape.core == Core::Thread && earlier.is_none() {
                            let ends =
                                effects.iter_mut().filter(|e| e.kind == EffectKind::Finishes);
                            ends.for_each(|end| end.kind = EffectKind::Runs(Manner::Plain));
                        }
                        when_called(&effects)
                    });
                }
                // Two delegates of one local function are equal: `Changed += Handle; Changed -= Handle;`
                if let Start::Made(first, _) = self.start
                    && first != node
                    && matches!(self.graph[first].instruction, Instruction::Closure { function: own, .. } if own == *function)
                {
                    self.hold(
                        &mut step,
                        *to,
                        Core::Handle.into(),
                        Cause::at(site, Why::certain(Hold::Passed)),
                    );
                }
            }
            Instruction::Call { receiver, arguments, .. } => {
                each(receiver.filter(|&slot| slot != Slot::World), &|shape| {
                    let mut effects = self.callees.effects(site, Role::Receiver, shape);
                    if receiver.is_some_and(|slot| self.only_keeps(slot)) {
                        effects.retain(|effect| {
                            matches!(
                                effect.kind,
                                EffectKind::Empties
                                    | EffectKind::Releases
                                    | EffectKind::Finishes
                                    | EffectKind::MayFinish
                            )
                        });
                    }
                    effects
                });
                for (&argument, role) in arguments.iter().zip((0..).map(Role::Argument)) {
                    let argument = argument.filter(|&slot| !self.only_keeps(slot));
                    each(argument, &|shape| self.callees.effects(site, role, shape));
                }
            }
            &Instruction::Store { into, field, value, how } => {
                let layer = field.map_or(Layer::Item, Layer::Field);
                // That two slots hold one object is often only a may, so another closure stored in one proves nothing.
                let is_closure = |slot| {
                    self.graph.mentions(slot).first().is_some_and(|&first| {
                        matches!(self.graph[first].instruction, Instruction::Closure { .. })
                    })
                };
                // `items = [.. items, more]` is compiled to a copy that is hard to follow.
                let is_grown = |slot| {
                    self.graph.mentions(slot).iter().take(8).any(|&id| {
                        matches!(self.graph[id].instruction, Instruction::Store { into, field: None, .. } if into == slot)
                    }) && matches!(slot, Slot::Variable(_))
                };
                let replaces = |holder: &Holder| {
                    how == Storing::Replace
                        && !value.is_some_and(is_grown)
                        && (holder.cause.site == site || !value.is_some_and(is_closure))
                };
                for holder in
                    held(Some(into)).filter(|h| replaces(h) && h.shape.outer() == Some(layer))
                {
                    self.apply(&mut step, holder, [EffectKind::Empties.into()]);
                }
                held(value).for_each(|holder| self.store(&mut step, holder, into, layer, how));
            }
            Instruction::AssumeEmpty(slot) => {
                if held(Some(*slot)).any(|holder| holder.shape != Core::Query.into()) {
                    return None;
                }
            }
            Instruction::Return(value) => {
                let results =
                    held(Some(*value)).map(|h| (EffectKind::Result(h.shape), h.cause.clone()));
                step.events.extend(results);
            }
            Instruction::Yield(value) => {
                let result = |h: &Holder| {
                    (EffectKind::Result(h.shape.wrap(Layer::Produced)), h.cause.clone())
                };
                step.events.extend(held(*value).map(result));
                if matches!(self.start, Start::Made(..)) {
                    // The caller has it from here on, while this function goes on.
                    for holder in held(*value) {
                        self.apply(
                            &mut step,
                            holder,
                            [EffectKind::Stored(Place::World, holder.shape).because(Hold::Stored)],
                        );
                    }
                }
            }
            Instruction::Nothing
            | Instruction::Access(..)
            | Instruction::Fresh { .. }
            | Instruction::Operate(..)
            | Instruction::Assume(..)
            | Instruction::Leave
            | Instruction::Exit => {}
        }
        match self.cover(&step) {
            None => {}
            Some(Cover::No) => step.waits_too_early = true,
            Some(Cover::Maybe) => self.may_finish(&mut step),
            Some(Cover::Yes) => self.finish(&mut step, Core::Signal, Confidence::Certain),
        }
        let races = self.restart(&step, earlier);
        step.events.extend(races.map(|cause| (EffectKind::Races, cause)));
        Some(step)
    }

    /// Once the closure is put into `this` it has escaped, and all that matters is whether it is
    /// taken out again.
    fn only_keeps(&self, slot: Slot) -> bool {
        slot == Slot::World
            || (slot == Slot::This && !matches!(self.start, Start::Given(Slot::This, _)))
    }

    fn store(&self, step: &mut Step, value: &Holder, into: Slot, layer: Layer, how: Storing) {
        let is_static = into == Slot::This && self.callees.is_static(step.site());
        let place = if is_static { Place::World } else { Place::Captured(into) };
        let stored = EffectKind::Stored(place, value.shape.wrap(layer));
        let mut accessor = self.callees.setter(step.site(), value.shape);
        let runs = |effect: &Effect| matches!(effect.kind, EffectKind::Runs(_));
        let only_runs = !accessor.is_empty() && accessor.iter().all(runs);
        for effect in &mut accessor {
            effect.move_store(|to| if to == Place::Role(Role::Receiver) { place } else { to });
        }
        if only_runs {
            return self.apply(step, value, accessor);
        } else if how != Storing::Subscribe {
            self.apply(step, value, [stored.because(Hold::Stored)]);
        } else {
            let kept = EffectKind::Stored(Place::World, value.shape).because(Hold::Subscribed);
            let kept = self
                .callees
                .is_self_raising(step.site())
                .map(|confidence| kept.at_most(confidence));
            self.apply(step, value, [stored.because(Hold::Subscribed)].into_iter().chain(kept));
        }
        self.apply(step, value, accessor);
    }

    /// Carries out what the step's instruction does with `source`.
    fn apply(&self, step: &mut Step, source: &Holder, effects: impl IntoIterator<Item = Effect>) {
        let node = &self.graph[step.node];
        for Effect { kind, why } in effects {
            let cause = source.cause.then(node.site, &why);
            if cause.why.confidence < self.threshold {
                continue;
            }
            match kind {
                EffectKind::Runs(_) if self.graph.locks(self.callees).guard(step.node) => {
                    step.events.push((EffectKind::Runs(Manner::Guarded), cause))
                }
                EffectKind::Starts => {
                    step.events.push((kind, cause.clone()));
                    step.state.started = surer(Some(cause), step.state.started.take());
                }
                EffectKind::Runs(_)
                | EffectKind::Races
                | EffectKind::RacesWithSiblings
                | EffectKind::Repeats => {
                    step.events.push((kind, cause));
                }
                // That a queue's task ends with the work that it was given is only a habit.
                EffectKind::Finishes if source.shape.core == Core::Signal => self.may_finish(step),
                EffectKind::MayFinish => self.may_finish(step),
                EffectKind::Finishes => self.finish(step, source.shape.core, why.confidence),
                EffectKind::Releases => {
                    let keeps = |holder: &Holder| {
                        holder.slot == Slot::World
                            || holder.shape.has_field()
                            || holder.shape.is(Core::Object)
                    };
                    step.state.holders.retain(|holder| !keeps(holder));
                    // Disposing an object stops the work that it has started.
                    step.state.started.take_if(|_| !source.shape.is_callable());
                    step.events.push((kind, cause));
                }
                EffectKind::Empties => {
                    let aliases = self.containers(step.node, source.slot, source.shape);
                    step.state.holders.retain(|holder| {
                        !aliases
                            .iter()
                            .any(|alias| (alias.slot, alias.shape) == (holder.slot, holder.shape))
                    });
                }
                EffectKind::Result(shape) => {
                    if let Some(to) =
                        node.instruction.defines().or(slot_of(node, Place::Role(Role::Receiver)))
                    {
                        self.hold(step, to, shape, cause);
                    }
                }
                EffectKind::Assigned(place, shape) => {
                    slot_of(node, place)
                        .into_iter()
                        .for_each(|to| self.hold(step, to, shape, cause.clone()));
                }
                EffectKind::Stored(_, shape) if !self.follows(shape) => {}
                EffectKind::Stored(place, shape) => {
                    let into = slot_of(node, place).unwrap_or(Slot::World);
                    let slots = [into].into_iter().chain(self.later_aliases(step.node, into));
                    for alias in slots
                        .flat_map(|slot| self.containers(step.node, slot, shape))
                        .collect::<SmallVec<[_; 4]>>()
                    {
                        let cause = cause.doubted(node.site, alias.confidence, Doubt::UnknownOwner);
                        self.hold(step, alias.slot, alias.shape, cause);
                    }
                }
            }
        }
    }

    fn follows(&self, shape: Shape) -> bool {
        self.enters_objects
            || !shape.is_object()
            || shape.is_receipt()
            || shape.core == Core::Thread
    }

    fn hold(&self, step: &mut Step, slot: Slot, mut shape: Shape, cause: Cause) {
        if cause.why.confidence < self.threshold {
            return;
        }
        if shape.is_running() && step.state.started.is_none() {
            step.state.started = Some(cause.clone());
        }
        if !self.follows(shape) {
            return;
        }
        if slot == Slot::World {
            if shape.is_receipt() {
                return;
            }
            shape = Core::Object.into();
        }
        step.state.hold(Holder { slot, shape, cause });
    }

    /// Whether the step starts the delegate on another thread while its last start there still runs.
    fn restart(&self, step: &Step, earlier: Option<Cause>) -> Option<Cause> {
        let again = step.event(|kind| kind == EffectKind::Starts)?;
        let earlier = earlier
            .filter(|earlier| earlier.site == again.site && earlier.why.hold == Hold::Threaded)?;
        let (first, last) = self.graph.loop_around(step.node)?;
        // A helper that awaits in its loop is serving requests as they come, not fanning out.
        let awaits = |id| matches!(self.graph[NodeId(id)].instruction, Instruction::Await { .. });
        let is_server = matches!(self.start, Start::Given(..)) && (first.0..last.0).any(awaits);
        (!is_server).then_some(earlier)
    }

    /// Whether a holder can still run the closure after a wait on a value with this core.
    fn outlasts(&self, holder: &Holder, waited_on: Core) -> bool {
        let is_given = matches!(self.start, Start::Given(slot, shape) if (slot, shape) == (holder.slot, holder.shape));
        match holder.shape.core {
            Core::Task => !holder.shape.is_receipt(),
            Core::Thread | Core::Signal => false,
            _ if waited_on != Core::Signal || is_given => true,
            _ => {
                holder.shape.is_callable() && !matches!(holder.slot, Slot::This | Slot::Argument(_))
            }
        }
    }

    /// What a sure wait would end is only possible from here on.
    fn may_finish(&self, step: &mut Step) {
        let site = step.site();
        let doubted = |cause: &Cause| cause.doubted(site, Confidence::Possible, Doubt::Wait);
        let is_followed = self.threshold == Confidence::Possible;
        let cause = step.escaped().cloned();
        step.state.started = step.state.started.as_ref().map(doubted).filter(|_| is_followed);
        step.state.holders.retain_mut(|holder| {
            self.outlasts(holder, Core::Signal) || {
                holder.cause = doubted(&holder.cause);
                is_followed
            }
        });
        let cause = cause.unwrap_or(Cause::at(site, Why::certain(Hold::Passed)));
        step.events.push((EffectKind::MayFinish, cause));
    }

    /// The closure has run to its end, as a wait on a value with this core shows.
    fn finish(&self, step: &mut Step, waited_on: Core, confidence: Confidence) {
        let cause = step.state.started.take();
        step.state.holders.retain(|holder| self.outlasts(holder, waited_on));
        let cause = cause.unwrap_or(Cause::at(step.site(), Why::certain(Hold::Passed)));
        // Seeing that it is over is no wait: `if (task.IsCompleted) … else Forget(task);`
        if confidence == Confidence::Certain {
            step.events.push((EffectKind::Finishes, cause));
        }
    }
}

/// The caller's slot for a place that a summary names. `None` is a static receiver.
pub(crate) fn slot_of(node: &Node, place: Place) -> Option<Slot> {
    match (place, &node.instruction) {
        (Place::Captured(slot), _) => Some(slot),
        (Place::Role(Role::Receiver), Instruction::Call { receiver, .. }) => *receiver,
        (Place::Role(Role::Argument(index)), Instruction::Call { arguments, .. }) => {
            *arguments.get(index as usize)?
        }
        _ => None,
    }
}
